//! A shot's rigid bodies and ragdolls. They are stepped once, as far as has been asked, and every tick is kept.

mod ragdoll;
mod run;
mod scenery;

use std::sync::{Mutex, PoisonError};

use glam::{Affine3A, Vec3};

use super::hold::Hold;
use super::{Actor, Moment, Place, Posed, ShotSpec};
use crate::base::{Origin, Result, bail, limits};
use crate::rig::Transform;
use crate::sim::{Floor, JointKind, Substance};
use ragdoll::Ragdoll;
pub use ragdoll::RagdollSpec;
use run::Run;

/// Steps a second.
const RATE: f64 = 240.0;
/// What is keyed to move faster than this many metres a second has been cut to a new place.
const CUT_SPEED: f32 = 60.0;

#[derive(Clone)]
pub struct RigidSpec {
    pub substance: Substance,
    /// Until then it follows its keys.
    pub start: f64,
    /// Added at the start to what its keys give it. `spin` is in radians a second.
    pub velocity: Vec3,
    pub spin: Vec3,
    pub joints: Vec<LinkSpec>,
}

/// A joint from a rigid body to another, to a place on a figure, or to the world.
#[derive(Clone)]
pub struct LinkSpec {
    pub to: Option<String>,
    pub kind: JointKind,
    /// In the shot, at time 0. By default it is the origin of what it is joined to, or its own.
    pub at: Option<Vec3>,
    pub axis: Vec3,
    pub friction: f32,
    pub origin: Origin,
}

/// The moment at a time, given where the bodies are.
pub(super) type Staging<'a> = &'a dyn Fn(f64, &[Transform]) -> Moment;

#[derive(Default)]
pub(super) struct Physics {
    /// Each rigid body's actor, and what each of its joints goes to.
    rigid: Vec<(usize, Vec<Option<Place>>)>,
    ragdolls: Vec<Ragdoll>,
    gravity: Vec3,
    floor: Option<Floor>,
    duration: f64,
    run: Mutex<Option<Run>>,
}

impl Physics {
    pub fn new(actors: &[Actor], shot: &ShotSpec, duration: f64) -> Result<Self> {
        let mut physics = Self { gravity: shot.gravity, floor: shot.floor(), duration, ..Self::default() };
        for (index, actor) in actors.iter().enumerate() {
            let Some(spec) = &actor.spec.rigid else { continue };
            let find = |link: &LinkSpec| {
                let place = link.to.as_ref().map(|name| match Place::find(actors, name)? {
                    place if place.actor == index => bail!("a body cannot be joined to itself"),
                    place => Ok(place),
                });
                place.transpose().map_err(|error| error.at(&link.origin))
            };
            physics.rigid.push((index, spec.joints.iter().map(find).collect::<Result<_>>()?));
        }
        let mut slots = physics.rigid.len();
        for (index, actor) in actors.iter().enumerate() {
            if let Some(spec) = actor.spec.ragdoll {
                physics.ragdolls.push(Ragdoll::new(spec, index, actor, slots));
                slots += physics.ragdolls.last().map_or(0, Ragdoll::len);
            }
        }
        limits::check(slots, limits::BODIES, "rigid bodies")?;
        if slots as f64 * duration > limits::BODY_SECONDS {
            bail!("{slots} rigid bodies for {duration} s is over the limit of {} body-seconds", limits::BODY_SECONDS);
        }
        Ok(physics)
    }

    /// Where every body is. It is empty if there are none.
    pub fn bodies(&self, time: f64, actors: &[Actor], holds: &[Hold], staging: Staging) -> Vec<Transform> {
        if self.rigid.is_empty() && self.ragdolls.is_empty() {
            return Vec::new();
        }
        let ticks = time.clamp(0.0, self.duration) * RATE;
        let mut run = self.run.lock().unwrap_or_else(PoisonError::into_inner);
        let run = run.get_or_insert_with(|| Run::new(self, actors, staging));
        while run.record.len() <= ticks.ceil() as usize {
            run.step(self, actors, holds, staging);
        }
        let [from, to] = [ticks.floor(), ticks.ceil()].map(|tick| &run.record[tick as usize]);
        from.iter().zip(to.iter()).map(|(from, to)| from.blend(to, ticks.fract() as f32)).collect()
    }

    /// Whether an actor is a ragdoll by now, and so beyond IK and holds.
    pub fn is_limp(&self, actor: usize, time: f64) -> bool {
        self.ragdolls.iter().any(|ragdoll| ragdoll.actor == actor && time * RATE > ragdoll.first_tick() as f64)
    }

    /// Puts the actors that are loose by now where their bodies are.
    pub fn apply(&self, bodies: &[Transform], time: f64, actors: &[Actor], posed: &mut [Posed]) {
        for ((actor, _), body) in self.rigid.iter().zip(bodies) {
            if actors[*actor].spec.is_loose(time) {
                let scale = actors[*actor].split_placement(&posed[*actor], time).scale;
                posed[*actor].placement =
                    Affine3A::from_scale_rotation_translation(scale, body.rotation, body.translation);
            }
        }
        for ragdoll in self.ragdolls.iter().filter(|_| !bodies.is_empty()) {
            ragdoll.apply(bodies, time, actors[ragdoll.actor].rig(), &mut posed[ragdoll.actor]);
        }
    }
}
