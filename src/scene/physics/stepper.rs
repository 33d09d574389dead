//! The world of rigid bodies as it is stepped: what is driven, what is let go, and when.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::plan::BodyPlan;
use super::ragdoll::Ragdoll;
use super::rates::{RATE, rates};
use super::scenery::Scenery;
use crate::base::Bounds;
use crate::mesh::joint_vertices;
use crate::rig::Transform;
use crate::scene::actor::{Actor, ActorId, ActorSlice};
use crate::scene::place::Place;
use crate::scene::state::ShotState;
use crate::sim::{BodySpec, Collider, JointSpec, PhysicsMaterial, RigidWorld, Solid};

/// Seconds for which a thrown thing passes through its thrower, who may be following through.
const FOLLOW_THROUGH: f64 = 0.3;

/// The shot's state at a time, given where the bodies are.
pub type Reaction<'a> = &'a dyn Fn(f64, &[Transform]) -> ShotState;

pub struct Stepper {
    world: RigidWorld,
    /// For each tick, every loose body: the rigid ones, then the ragdolls'.
    pub record: Vec<Arc<[Transform]>>,
    /// The number of each of those in the world; 0 until it is made.
    loose: Vec<usize>,
    is_driven: Vec<bool>,
    has_been_free: Vec<bool>,
    scenery: Scenery,
    /// Driven bodies that joints hang from.
    hooks: Vec<(usize, Place)>,
    /// Pairs that ignore each other until a time, and then until they are apart.
    excused: Vec<([usize; 2], f64)>,
    /// The last two ticks, the later one last.
    states: [ShotState; 2],
}

fn colliders(actor: &Actor, scale: Vec3) -> Vec<Collider> {
    let figure = &actor.spec.figure;
    let of_part = |(index, part): (usize, _)| match figure.shapes.get(index) {
        Some(&Some(solid)) => Collider::Solid(Solid { place: Affine3A::from_scale(scale) * solid.place, ..solid }),
        _ => {
            let points: Vec<Vec3> =
                joint_vertices([part], &figure.rig.skeleton).all_points().map(|point| point * scale).collect();
            // A drawing is given some depth, so that it has a volume.
            let depth = Vec3::Z * 0.01 * Bounds::around(points.iter().copied()).size().max_element();
            Collider::Hull(points.iter().flat_map(|&point| [point - depth, point + depth]).collect())
        }
    };
    let left_out = actor.spec.parts_left_out();
    figure.parts.iter().enumerate().filter(|(index, _)| !left_out.contains(index)).map(of_part).collect()
}

/// Bodies cannot change size, so each has the one that it ends with; or its largest, if it shrinks away.
fn lasting_scale(actor: &Actor, duration: f64) -> Vec3 {
    let last = actor.spec.scale.at(duration).abs();
    let largest = actor.spec.steady_scale();
    if last.y > 0.1 * largest { last } else { Vec3::splat(largest) }
}

/// The size of the smallest body, to which the solver's tolerances are scaled.
fn length_unit(plan: &BodyPlan, actors: &ActorSlice<Actor>) -> f32 {
    let size =
        |actor: ActorId| actors[actor].rig().leg_length * lasting_scale(&actors[actor], plan.duration).max_element();
    let sizes = plan.rigid.iter().map(|rigid| 2.0 * size(rigid.actor));
    sizes.chain(plan.ragdolls.iter().map(|ragdoll| size(ragdoll.actor))).fold(f32::MAX, f32::min).clamp(0.05, 100.0)
}

impl Stepper {
    pub fn new(plan: &BodyPlan, actors: &ActorSlice<Actor>, react: Reaction) -> Self {
        let start = react(0.0, &[]);
        let mut world = RigidWorld::new(plan.gravity, 1.0 / RATE as f32, length_unit(plan, actors));
        if let Some(floor) = &plan.floor {
            world.add_ground(floor);
        }
        let mut loose = Vec::new();
        for rigid in &plan.rigid {
            let actor = &actors[rigid.actor];
            let Some(spec) = &actor.spec.rigid else { continue };
            let place = actor.split_placement(&start.actors[rigid.actor], 0.0);
            let mirror = if place.scale.x < 0.0 { Vec3::new(-1.0, 1.0, 1.0) } else { Vec3::ONE };
            let colliders = &colliders(actor, lasting_scale(actor, plan.duration) * mirror);
            loose.push(world.add(&BodySpec { colliders, place, material: spec.material }));
        }
        loose.resize(loose.len() + plan.ragdolls.iter().map(Ragdoll::len).sum::<usize>(), 0);
        let mut stepper = Self {
            world,
            record: Vec::new(),
            loose,
            is_driven: vec![true; plan.rigid.len()],
            has_been_free: vec![false; plan.rigid.len()],
            scenery: Scenery::new(actors),
            hooks: Vec::new(),
            excused: Vec::new(),
            states: [start.clone(), start],
        };
        stepper.add_joints(plan, actors);
        stepper.drive_scenery(actors, 0.0);
        stepper.record_tick();
        stepper
    }

    fn add_joints(&mut self, plan: &BodyPlan, actors: &ActorSlice<Actor>) {
        for (slot, rigid) in plan.rigid.iter().enumerate() {
            for (link, place) in actors[rigid.actor].spec.rigid.iter().flat_map(|spec| &spec.joints).zip(&rigid.links) {
                let (other, usual_pivot) = match place {
                    Some(place) => {
                        let there = place.placement(actors, &self.states[1]);
                        (self.body_at(plan, place, &there), there)
                    }
                    None => (0, self.states[1].actors[rigid.actor].placement),
                };
                let at = link.at.unwrap_or(usual_pivot.translation.into());
                let spec = JointSpec { kind: link.kind, at, axis: link.axis, friction: link.friction };
                self.world.join([other, self.loose[slot]], &spec);
            }
        }
    }

    /// The body that a joint to a place goes to: its actor's own, or a new hook.
    fn body_at(&mut self, plan: &BodyPlan, place: &Place, there: &Affine3A) -> usize {
        if let Some(slot) = plan.slot_of(place.actor) {
            return self.loose[slot];
        }
        let spec = BodySpec { colliders: &[], place: Transform::nearest(there), material: PhysicsMaterial::default() };
        let hook = self.world.add(&spec);
        self.world.set_ghost(hook, true);
        self.hooks.push((hook, place.clone()));
        hook
    }

    pub fn step(&mut self, plan: &BodyPlan, actors: &ActorSlice<Actor>, react: Reaction) {
        let tick = self.record.len() - 1;
        let next = (tick + 1) as f64 / RATE;
        for ragdoll in plan.ragdolls.iter().filter(|ragdoll| ragdoll.first_tick() == tick) {
            self.let_go(ragdoll, &actors[ragdoll.actor], tick);
        }
        self.states.swap(0, 1);
        self.states[1] = react(next, &self.record[tick]);
        self.drive_scenery(actors, next);
        for slot in 0..plan.rigid.len() {
            self.drive_or_release(plan, actors, slot, tick);
        }
        self.excuse_loads(plan, next);
        let world = &mut self.world;
        self.excused.retain(|&(pair, until)| {
            let lasts = next < until || world.overlap(pair);
            world.ignore(pair, lasts);
            lasts
        });
        self.world.step();
        self.record_tick();
    }

    fn let_go(&mut self, ragdoll: &Ragdoll, actor: &Actor, tick: usize) {
        let mut places = self.record[tick].to_vec();
        let posed = self.states.each_ref().map(|state| &state.actors[ragdoll.actor]);
        for (slot, body) in ragdoll.let_go(actor, posed, &mut self.world) {
            self.loose[slot] = body;
            places[slot] = self.world.place(body);
        }
        self.record[tick] = places.into();
    }

    /// A rigid body is driven while it is held or still follows its keys, and is then let go at the speed it had.
    fn drive_or_release(&mut self, plan: &BodyPlan, actors: &ActorSlice<Actor>, slot: usize, tick: usize) {
        let index = plan.rigid[slot].actor;
        let actor = &actors[index];
        let Some(spec) = &actor.spec.rigid else { return };
        let next = (tick + 1) as f64 / RATE;
        let body = self.loose[slot];
        let holder =
            plan.holds.iter().rfind(|hold| hold.thing == index && hold.is_active(next)).map(|hold| hold.holder);
        let is_driven = holder.is_some() || (tick as f64 / RATE) < spec.start;
        if is_driven {
            let mut posed = self.states[1].actors[index].clone();
            if holder.is_none() {
                posed.placement = actor.spec.placement(next);
            }
            self.world.drive(body, Some(&actor.split_placement(&posed, next)));
            for solid in holder.iter().flat_map(|&holder| self.scenery.bodies(holder)) {
                self.excused.retain(|excused| excused.0 != [body, solid]);
                self.excused.push(([body, solid], next + FOLLOW_THROUGH));
                self.world.ignore([body, solid], true);
            }
        } else if self.is_driven[slot] {
            let (velocity, spin) = rates(&self.record[tick.saturating_sub(1)][slot], &self.record[tick][slot]);
            // Its own velocity is for the first time that it is let go, and not for each time that it is thrown.
            let own = f32::from(!std::mem::replace(&mut self.has_been_free[slot], true));
            self.world.release(body, velocity + spec.velocity * own, spin + spec.spin * own);
        }
        self.is_driven[slot] = is_driven;
        self.world.set_ghost(body, is_driven && !actor.spec.visible.at(next));
    }

    fn drive_scenery(&mut self, actors: &ActorSlice<Actor>, time: f64) {
        let state = &self.states[1];
        self.scenery.drive(&mut self.world, actors, state, time);
        for (hook, place) in &self.hooks {
            self.world.drive(*hook, Some(&Transform::nearest(&place.placement(actors, state))));
        }
    }

    /// What a ragdoll holds follows it, and so must not push it.
    fn excuse_loads(&mut self, plan: &BodyPlan, time: f64) {
        for hold in plan.holds.iter().filter(|hold| hold.spec.span.start <= time) {
            let Some(ragdoll) = plan.ragdolls.iter().find(|ragdoll| ragdoll.actor == hold.holder) else { continue };
            let rigid = plan.slot_of(hold.thing).map(|slot| self.loose[slot]);
            for load in self.scenery.bodies(hold.thing).chain(rigid) {
                for &limb in self.loose[ragdoll.slots()].iter().filter(|&&limb| limb != 0) {
                    self.world.ignore([load, limb], true);
                }
            }
        }
    }

    fn record_tick(&mut self) {
        let places: Arc<[Transform]> = self.loose.iter().map(|&body| self.world.place(body)).collect();
        // While everything sleeps, the ticks share one list.
        let unchanged = self.record.last().filter(|last| **last == places);
        self.record.push(unchanged.cloned().unwrap_or(places));
    }
}
