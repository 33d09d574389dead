//! What is simulated and drawn but has no skeleton: particles, cloth, hair and fur.

mod cloth;
mod cloth_fit;
mod cloth_surface;
mod context;
mod fur;
mod hair;
mod particles;

use glam::{Affine3A, Vec3, Vec3A};
use rustc_hash::FxHashSet;

use super::actor::ActorId;
use super::holding::is_ever_held;
use super::place::Place;
use super::sim_space::{SimSpace, Sizing, ends_as_it_began};
use super::state::ShotState;
use super::world::World;
use crate::base::{Error, Result, limits, math};
use crate::figure::{EffectKind, EffectSpec};
use crate::frame::Frame;
use crate::sim::{Floor, Surroundings, SurroundingsAt};
use cloth::ClothInstance;
use context::{DrawContext, EffectContext};
use fur::FurInstance;
use hair::HairInstance;
use particles::ParticleInstance;

enum Instance {
    Particles(ParticleInstance),
    Cloth(ClothInstance),
    Hair(HairInstance),
    Fur(FurInstance),
}

pub struct Effect {
    pub spec: EffectSpec,
    place: Option<Place>,
    instance: Instance,
}

/// The shot's own effects, and then those that its actors wear. Emitters that never fire are left out.
pub fn bind_effects(world: &World) -> Result<Vec<Effect>> {
    let worn = world.actors.iter_enumerated().flat_map(|(index, actor)| {
        actor.spec.wear.iter().map(move |spec| (spec.worn_by(&actor.spec.name), Some(index)))
    });
    let mut names: FxHashSet<String> = world.actors.iter().map(|actor| actor.spec.name.clone()).collect();
    let mut totals = EffectTotals::default();
    let mut effects = Vec::new();
    for (spec, wearer) in world.spec.effects.iter().map(|spec| (spec.clone(), None)).chain(worn) {
        let origin = spec.origin.clone();
        if names.contains(&spec.name) {
            return Err(Error::new(format!("two things in the shot are named '{}'", spec.name)).at(&origin));
        }
        if let Some(effect) = Effect::new(spec, wearer, world).map_err(|error| error.at(&origin))? {
            totals.add(&effect).map_err(|error| error.at(&origin))?;
            names.insert(effect.spec.name.clone());
            effects.push(effect);
        }
    }
    Ok(effects)
}

/// Effects that are each within their limits could still fill the memory together.
#[derive(Default)]
struct EffectTotals {
    effects: usize,
    particles: usize,
    masses: usize,
    links: usize,
}

impl EffectTotals {
    fn add(&mut self, effect: &Effect) -> Result<()> {
        self.effects += 1;
        match (&effect.spec.kind, &effect.instance) {
            (_, Instance::Particles(particles)) => self.particles += particles.most,
            (EffectKind::Cloth(cloth), _) => self.masses += cloth.panel.columns * cloth.panel.rows,
            (EffectKind::Hair(hair), _) => self.links += hair.guides * hair.links * (hair.children + 1),
            _ => {}
        }
        limits::check(self.effects, limits::EFFECTS, "emitters, cloths, hairs and furs in a shot")?;
        limits::check(self.particles, limits::PARTICLES, "particles at once in a shot")?;
        limits::check(self.masses, limits::CLOTH_MASSES, "masses of cloth in a shot")?;
        limits::check(self.links, limits::HAIR_LINKS, "links of hair in a shot, children included,")
    }
}

/// Whether an effect loops: if the shot says so, or says nothing and its wearer ends as it began.
fn loops(spec: &EffectSpec, wearer: Option<ActorId>, world: &World) -> bool {
    let closes = |wearer: ActorId| {
        let actor = &world.actors[wearer];
        // Particles from the end of one performance do not belong at the start of the next.
        let needs_repeats = matches!(spec.kind, EffectKind::Particles(_));
        (actor.motion.timing().endless || !needs_repeats)
            && !is_ever_held(&world.constraints.holds, wearer)
            && ends_as_it_began(actor, world.duration)
    };
    world.spec.looping.unwrap_or_else(|| wearer.is_some_and(closes))
}

impl Effect {
    fn new(mut spec: EffectSpec, wearer: Option<ActorId>, world: &World) -> Result<Option<Self>> {
        let mut place = spec.on.as_ref().map(|name| Place::find(&world.actors, name)).transpose()?;
        if let EffectKind::Cloth(cloth) = &mut spec.kind {
            cloth_fit::cut(cloth, &mut place, &world.actors)?;
        }
        let scale = place.as_ref().map_or(1.0, |place| world.actors[place.actor].spec.steady_scale());
        let looped = loops(&spec, wearer, world);
        let context = EffectContext { world, spec: &spec, place: place.as_ref(), scale, looped };
        let instance = match &spec.kind {
            EffectKind::Particles(own) => match ParticleInstance::new(own, &context)? {
                Some(particles) => Instance::Particles(particles),
                None => return Ok(None),
            },
            EffectKind::Cloth(own) => Instance::Cloth(ClothInstance::new(own, &context)?),
            EffectKind::Hair(own) => Instance::Hair(HairInstance::new(own, &context)),
            EffectKind::Fur(own) => Instance::Fur(FurInstance::new(own, &context)?),
        };
        Ok(Some(Self { spec, place, instance }))
    }

    fn surroundings(&self, world: &World, time: f64) -> Surroundings {
        let mut state = world.state(time);
        let sizing = if self.is_free() { Sizing::AsShown } else { Sizing::Steady };
        let space = match self.owner() {
            Some(owner) => SimSpace::enter(&world.actors[owner], owner, sizing, &mut state, time),
            None => SimSpace::default(),
        };
        let wind = self.spec.wind.as_ref().unwrap_or(&world.spec.wind).at(time);
        let mut around = space.surroundings(self.spec.gravity.given(world.spec.gravity), wind);
        around.anchor = self.anchor(world, &state, time);
        if self.spec.collides {
            self.add_obstacles(&mut around, world, &state, time);
        }
        match &self.instance {
            Instance::Cloth(cloth) => {
                around.targets = cloth.targets(world, &state, time, &around.anchor, &space.from_shot)
            }
            Instance::Hair(hair) => around.solids.extend(hair.scalp(&around.anchor).map(Some)),
            Instance::Particles(_) | Instance::Fur(_) => {}
        }
        around
    }

    fn add_obstacles(&self, around: &mut Surroundings, world: &World, state: &ShotState, time: f64) {
        let wearer = if self.is_free() { None } else { self.owner() };
        // A figure with legs stands on something, even if it is not drawn.
        let has_legs = wearer.is_some_and(|wearer| world.actors[wearer].rig().legs().next().is_some());
        let stands = has_legs && around.carrier.translation.y > -1e-3;
        around.floor = world.spec.floor().or(stands.then_some(Floor::Level));
        for ((index, actor), posed) in world.actors.iter_enumerated().zip(&state.actors) {
            if Some(index) == wearer {
                // What is worn rests on its wearer even while that is hidden, or is solid to nothing else.
                around.solids.extend(actor.placed_colliders(posed).map(Some));
            } else {
                around.solids.extend(actor.solids(posed, time));
            }
        }
    }

    /// The actor that carries it.
    pub fn owner(&self) -> Option<ActorId> {
        self.place.as_ref().map(|place| place.actor)
    }

    /// Whether the camera should take it in. Particles may fly out of a picture that has something else to show.
    pub fn is_framed(&self, world: &World) -> bool {
        !self.is_free() || self.owner().is_none() && world.actors.iter().all(|actor| actor.rig().skeleton.len() == 1)
    }

    pub fn shows(&self, world: &World, time: f64) -> bool {
        self.spec.visible.at(time) && self.owner().is_none_or(|owner| world.actors[owner].spec.visible.at(time))
    }

    pub fn anchor(&self, world: &World, state: &ShotState, time: f64) -> Affine3A {
        let own = Affine3A::from_rotation_translation(self.spec.rotation.at(time), self.spec.position.at(time));
        self.place.as_ref().map_or(own, |place| place.placement(&world.actors, state) * own)
    }

    /// Whether it leaves its anchor for good, as particles do.
    fn is_free(&self) -> bool {
        matches!(self.instance, Instance::Particles(_))
    }

    /// What its points are relative to: its anchor, or for what is free, its carrier.
    fn base(&self, world: &World, state: &ShotState, time: f64) -> Affine3A {
        let carrier = |owner: ActorId| world.actors[owner].steady_placement(&state.actors[owner], time);
        if self.is_free() { self.owner().map_or(Affine3A::IDENTITY, carrier) } else { self.anchor(world, state, time) }
    }

    /// How far what it is tied to, or loose cloth itself, ends the shot from where it began, travel aside.
    pub fn gap_at_seam(&self, world: &World) -> f32 {
        let [first, last] = [0.0, (world.duration - 1e-6).max(0.0)].map(|time| {
            let around = self.surroundings(world, time);
            let to_carrier = math::safe_inverse(&around.carrier);
            let points = [around.anchor.translation, around.anchor.transform_point3a(Vec3A::splat(0.1))];
            let mut points: Vec<Vec3A> =
                points.iter().chain(&around.targets).map(|&point| to_carrier.transform_point3a(point)).collect();
            if let Instance::Cloth(cloth) = &self.instance
                && !cloth.cache.schedule.looped
            {
                points.extend(cloth.cache.positions(time, &|time| self.surroundings(world, time)));
            }
            points
        });
        first.iter().zip(last).map(|(first, last)| first.distance(last)).fold(0.0, f32::max)
    }

    /// Its particles, masses or guide hairs in the shot; for fur, about the tips of it.
    pub fn points(&self, world: &World, state: &ShotState, time: f64) -> Vec<Vec3> {
        if !self.shows(world, time) {
            return Vec::new();
        }
        let anchor = self.base(world, state, time);
        let surroundings: SurroundingsAt = &|time| self.surroundings(world, time);
        let placed = |points: Vec<Vec3A>| points.iter().map(|&point| anchor.transform_point3a(point).into()).collect();
        match &self.instance {
            Instance::Particles(particles) => particles.positions(time, anchor, surroundings),
            Instance::Cloth(cloth) => placed(cloth.cache.positions(time, surroundings)),
            Instance::Hair(hair) => placed(hair.cache.positions(time, surroundings)),
            Instance::Fur(fur) => fur.tips(world, state, time),
        }
    }

    pub fn draw(&self, world: &World, state: &ShotState, time: f64, frame: &mut Frame) {
        if !self.shows(world, time) {
            return;
        }
        let anchor = self.base(world, state, time);
        let surroundings: SurroundingsAt = &|time| self.surroundings(world, time);
        let view = DrawContext { time, anchor, camera: frame.camera, surroundings };
        match &self.instance {
            Instance::Particles(particles) => particles.draw(&view, frame),
            Instance::Cloth(cloth) => cloth.draw(&view, frame),
            Instance::Hair(hair) => hair.draw(&view, frame),
            Instance::Fur(fur) => fur.draw(world, state, &view, frame),
        }
    }
}
