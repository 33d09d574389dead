//! A shot's rigid bodies and ragdolls. They are stepped once, as far as has been asked, and every tick is kept.

mod plan;
mod ragdoll;
mod rates;
mod scenery;
mod stepper;

use std::sync::{Mutex, PoisonError};

use glam::Affine3A;

use super::actor::{Actor, ActorId, ActorSlice, ActorState};
use super::holding::Holding;
use super::place::Place;
use super::spec::SceneSpec;
use crate::base::Result;
use crate::rig::Transform;
use plan::{BodyPlan, RigidActor};
use ragdoll::Ragdoll;
use rates::RATE;
use stepper::{Reaction, Stepper};

pub struct Physics {
    plan: BodyPlan,
    stepper: Mutex<Option<Stepper>>,
}

impl Physics {
    pub fn new(actors: &ActorSlice<Actor>, spec: &SceneSpec, duration: f64, holds: &[Holding]) -> Result<Self> {
        Ok(Self { plan: BodyPlan::new(actors, spec, duration, holds)?, stepper: Mutex::default() })
    }

    /// The actors that it moves.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        let ragdolls = self.plan.ragdolls.iter().map(|ragdoll| ragdoll.actor);
        self.plan.rigid.iter().map(|rigid| rigid.actor).chain(ragdolls)
    }

    /// The places that rigid bodies are held at, or joined to.
    pub fn attachments(&self) -> impl Iterator<Item = Place> {
        let held = self.plan.holds.iter().filter(|hold| self.plan.slot_of(hold.thing).is_some()).map(Holding::place);
        held.chain(self.plan.rigid.iter().flat_map(|rigid| rigid.links.iter().flatten().cloned()))
    }

    /// Forgets every step taken.
    pub fn reset(&mut self) {
        self.stepper = Mutex::default();
        self.plan.ragdolls.iter_mut().for_each(Ragdoll::reset);
    }

    /// Where every body is, by slot.
    pub fn bodies(&self, time: f64, actors: &ActorSlice<Actor>, react: Reaction) -> Vec<Transform> {
        let ticks = time.clamp(0.0, self.plan.duration) * RATE;
        let mut stepper = self.stepper.lock().unwrap_or_else(PoisonError::into_inner);
        let stepper = stepper.get_or_insert_with(|| Stepper::new(&self.plan, actors, react));
        while stepper.record.len() <= ticks.ceil() as usize {
            stepper.step(&self.plan, actors, react);
        }
        let [from, to] = [ticks.floor(), ticks.ceil()].map(|tick| &stepper.record[tick as usize]);
        from.iter().zip(to.iter()).map(|(from, to)| from.blend(to, ticks.fract() as f32)).collect()
    }

    /// Puts the actors that are loose by now where their bodies are. Before the first step there are no bodies.
    pub fn apply(
        &self,
        bodies: &[Transform],
        time: f64,
        actors: &ActorSlice<Actor>,
        posed: &mut ActorSlice<ActorState>,
    ) {
        for (&RigidActor { actor, .. }, body) in self.plan.rigid.iter().zip(bodies) {
            if actors[actor].spec.is_loose(time) {
                let scale = actors[actor].split_placement(&posed[actor], time).scale;
                posed[actor].placement =
                    Affine3A::from_scale_rotation_translation(scale, body.rotation, body.translation);
            }
        }
        for ragdoll in self.plan.ragdolls.iter().filter(|ragdoll| time * RATE > ragdoll.first_tick() as f64) {
            if !bodies.is_empty() {
                ragdoll.apply(bodies, actors[ragdoll.actor].rig(), &mut posed[ragdoll.actor]);
            }
            posed[ragdoll.actor].is_limp = true;
            posed[ragdoll.actor].pose.limbs.iter_mut().for_each(|limb| limb.touches.clear());
        }
    }
}
