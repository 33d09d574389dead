//! The world of rigid bodies as it is stepped: what is driven, what is let go, and when.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::scenery::Scenery;
use super::{CUT_SPEED, Physics, RATE, Staging};
use crate::base::{Bounds, math};
use crate::mesh::flesh_of;
use crate::rig::Transform;
use crate::scene::hold::Hold;
use crate::scene::{Actor, Moment, Place};
use crate::sim::{BodySpec, Collider, JointSpec, RigidWorld, Solid, Substance};

/// Seconds for which a thrown thing passes through its thrower, who may be following through.
const FOLLOW_THROUGH: f64 = 0.3;

pub(super) struct Run {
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
    moments: [Moment; 2],
}

/// The velocity and spin that take something from one place to the next in a tick.
pub(super) fn rates(from: &Transform, to: &Transform) -> (Vec3, Vec3) {
    let turn = math::rotation_vector(to.rotation * from.rotation.conjugate());
    let velocity = (to.translation - from.translation) * RATE as f32;
    if velocity.length() > CUT_SPEED || turn.length() > 1.0 {
        (Vec3::ZERO, Vec3::ZERO)
    } else {
        (velocity, turn * RATE as f32)
    }
}

fn colliders(actor: &Actor, scale: Vec3) -> Vec<Collider> {
    let figure = &actor.spec.figure;
    let of_part = |(index, part): (usize, _)| match figure.shapes.get(index) {
        Some(&Some(solid)) => Collider::Solid(Solid { place: Affine3A::from_scale(scale) * solid.place, ..solid }),
        _ => {
            let points: Vec<Vec3> =
                flesh_of([part], &figure.rig.skeleton).all_points().map(|point| point * scale).collect();
            // A drawing is given some depth, so that it has a volume.
            let depth = Vec3::Z * 0.01 * Bounds::around(points.iter().copied()).size().max_element();
            Collider::Hull(points.iter().flat_map(|&point| [point - depth, point + depth]).collect())
        }
    };
    figure.parts.iter().enumerate().map(of_part).collect()
}

/// Bodies cannot change size, so each has the one that it ends with; or its largest, if it shrinks away.
fn lasting_scale(actor: &Actor, duration: f64) -> Vec3 {
    let (last, largest) = (actor.spec.scale.at(duration).abs(), actor.steady_scale());
    if last.y > 0.1 * largest { last } else { Vec3::splat(largest) }
}

impl Run {
    pub fn new(physics: &Physics, actors: &[Actor], staging: Staging) -> Self {
        let start = staging(0.0, &[]);
        let size = |actor: usize| {
            actors[actor].rig().leg_length * lasting_scale(&actors[actor], physics.duration).max_element()
        };
        let sizes = physics.rigid.iter().map(|rigid| 2.0 * size(rigid.0));
        let unit = sizes.chain(physics.ragdolls.iter().map(|ragdoll| size(ragdoll.actor))).fold(f32::MAX, f32::min);
        let unit = unit.clamp(0.05, 100.0);
        let mut world = RigidWorld::new(physics.gravity, 1.0 / RATE as f32, unit);
        physics.floor.iter().for_each(|floor| world.add_ground(floor));
        let mut loose = Vec::new();
        for (actor, spec) in
            physics.rigid.iter().filter_map(|rigid| Some((rigid.0, actors[rigid.0].spec.rigid.as_ref()?)))
        {
            let place = actors[actor].split_placement(&start.actors[actor], 0.0);
            let mirror = if place.scale.x < 0.0 { Vec3::new(-1.0, 1.0, 1.0) } else { Vec3::ONE };
            let colliders = &colliders(&actors[actor], lasting_scale(&actors[actor], physics.duration) * mirror);
            loose.push(world.add(&BodySpec { colliders, place, substance: spec.substance }));
        }
        let (is_driven, has_been_free) = (vec![true; loose.len()], vec![false; loose.len()]);
        loose.resize(loose.len() + physics.ragdolls.iter().map(|ragdoll| ragdoll.len()).sum::<usize>(), 0);
        let scenery = Scenery::new(actors);
        let (record, hooks, excused, moments) = (Vec::new(), Vec::new(), Vec::new(), [start.clone(), start]);
        let mut run = Self { world, record, loose, is_driven, has_been_free, scenery, hooks, excused, moments };
        run.add_joints(physics, actors);
        run.drive_scenery(actors, 0.0);
        run.note();
        run
    }

    fn add_joints(&mut self, physics: &Physics, actors: &[Actor]) {
        let start = &self.moments[1];
        for (slot, (actor, places)) in physics.rigid.iter().enumerate() {
            for (link, place) in actors[*actor].spec.rigid.iter().flat_map(|spec| &spec.joints).zip(places) {
                let there =
                    place.as_ref().map(|place| place.placement(actors[place.actor].rig(), &start.actors[place.actor]));
                let other = place.as_ref().zip(there).map_or(0, |(place, there)| {
                    let rigid = physics.rigid.iter().position(|rigid| rigid.0 == place.actor);
                    rigid.map(|slot| self.loose[slot]).unwrap_or_else(|| {
                        let substance = Substance::default();
                        let hook =
                            self.world.add(&BodySpec { colliders: &[], place: Transform::nearest(&there), substance });
                        self.world.set_ghost(hook, true);
                        self.hooks.push((hook, place.clone()));
                        hook
                    })
                });
                let at = link.at.unwrap_or(there.unwrap_or(start.actors[*actor].placement).translation.into());
                let spec = JointSpec { kind: link.kind, at, axis: link.axis, friction: link.friction };
                self.world.join([other, self.loose[slot]], &spec);
            }
        }
    }

    fn note(&mut self) {
        let places: Arc<[Transform]> = self.loose.iter().map(|&body| self.world.place(body)).collect();
        // While everything sleeps, the ticks share one list.
        let unchanged = self.record.last().filter(|last| **last == places);
        self.record.push(unchanged.cloned().unwrap_or(places));
    }

    fn drive_scenery(&mut self, actors: &[Actor], time: f64) {
        let moment = &self.moments[1];
        self.scenery.drive(&mut self.world, actors, moment, time);
        for (hook, place) in &self.hooks {
            let there = place.placement(actors[place.actor].rig(), &moment.actors[place.actor]);
            self.world.drive(*hook, Some(&Transform::nearest(&there)));
        }
    }

    /// What a ragdoll holds follows it, and so must not push it.
    fn excuse_loads(&mut self, physics: &Physics, holds: &[Hold], time: f64) {
        for hold in holds.iter().filter(|hold| hold.spec.span.start <= time) {
            let Some(ragdoll) = physics.ragdolls.iter().find(|ragdoll| ragdoll.actor == hold.holder) else { continue };
            let rigid = physics.rigid.iter().position(|rigid| rigid.0 == hold.thing).map(|slot| self.loose[slot]);
            for load in self.scenery.bodies(hold.thing).chain(rigid) {
                let limbs = self.loose[ragdoll.slots()].iter().filter(|&&limb| limb != 0);
                limbs.for_each(|&limb| self.world.ignore([load, limb], true));
            }
        }
    }

    pub fn step(&mut self, physics: &Physics, actors: &[Actor], holds: &[Hold], staging: Staging) {
        let tick = self.record.len() - 1;
        let (now, next) = (tick as f64 / RATE, (tick + 1) as f64 / RATE);
        let mut places = self.record[tick].to_vec();
        for ragdoll in physics.ragdolls.iter().filter(|ragdoll| ragdoll.first_tick() == tick) {
            let posed = self.moments.each_ref().map(|moment| &moment.actors[ragdoll.actor]);
            for (slot, body) in ragdoll.let_go(&actors[ragdoll.actor], posed, &mut self.world) {
                (self.loose[slot], places[slot]) = (body, self.world.place(body));
            }
            self.record[tick] = places.clone().into();
        }
        self.moments.swap(0, 1);
        self.moments[1] = staging(next, &places);
        self.drive_scenery(actors, next);
        for (slot, &(actor, _)) in physics.rigid.iter().enumerate() {
            let Some(spec) = &actors[actor].spec.rigid else { continue };
            let holding = |hold: &&Hold| {
                hold.thing == actor
                    && hold.spec.span.start <= next
                    && hold.spec.span.stop.is_none_or(|stop| next < stop)
            };
            let (body, holder) = (self.loose[slot], holds.iter().rfind(holding).map(|hold| hold.holder));
            let is_driven = holder.is_some() || now < spec.start;
            if is_driven {
                let mut posed = self.moments[1].actors[actor].clone();
                if holder.is_none() {
                    posed.placement = actors[actor].spec.placement(next);
                }
                self.world.drive(body, Some(&actors[actor].split_placement(&posed, next)));
                for solid in holder.iter().flat_map(|&holder| self.scenery.bodies(holder)) {
                    self.excused.retain(|excused| excused.0 != [body, solid]);
                    self.excused.push(([body, solid], next + FOLLOW_THROUGH));
                    self.world.ignore([body, solid], true);
                }
            } else if self.is_driven[slot] {
                let (velocity, spin) = rates(&self.record[tick.saturating_sub(1)][slot], &places[slot]);
                // Its own velocity is for the first time that it is let go, and not for each time that it is thrown.
                let own = f32::from(!std::mem::replace(&mut self.has_been_free[slot], true));
                self.world.release(body, velocity + spec.velocity * own, spin + spec.spin * own);
            }
            self.is_driven[slot] = is_driven;
            self.world.set_ghost(body, is_driven && !actors[actor].spec.visible.at(next));
        }
        self.excuse_loads(physics, holds, next);
        let world = &mut self.world;
        self.excused.retain(|&(pair, until)| {
            let lasts = next < until || world.overlap(pair);
            world.ignore(pair, lasts);
            lasts
        });
        self.world.step();
        self.note();
    }
}
