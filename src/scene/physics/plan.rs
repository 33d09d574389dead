//! Which actors have bodies, and what those are joined to.

use glam::Vec3;

use super::ragdoll::Ragdoll;
use crate::base::{Result, bail, limits};
use crate::scene::actor::{Actor, ActorId, ActorSlice};
use crate::scene::holding::Holding;
use crate::scene::place::Place;
use crate::scene::spec::{LinkSpec, SceneSpec};
use crate::sim::Floor;

pub struct RigidActor {
    pub actor: ActorId,
    /// What each of its joints goes to; nothing for the world.
    pub links: Vec<Option<Place>>,
}

/// Each body has a slot: first the rigid actors', then the ragdolls'.
pub struct BodyPlan {
    pub rigid: Vec<RigidActor>,
    pub ragdolls: Vec<Ragdoll>,
    pub holds: Vec<Holding>,
    pub gravity: Vec3,
    pub floor: Option<Floor>,
    pub duration: f64,
}

impl BodyPlan {
    pub fn new(actors: &ActorSlice<Actor>, spec: &SceneSpec, duration: f64, holds: &[Holding]) -> Result<Self> {
        let mut rigid = Vec::new();
        for (index, actor) in actors.iter_enumerated() {
            let Some(spec) = &actor.spec.rigid else { continue };
            let find = |link: &LinkSpec| {
                let place = link.to.as_ref().map(|name| match Place::find(actors, name)? {
                    place if place.actor == index => bail!("a body cannot be joined to itself"),
                    place => Ok(place),
                });
                place.transpose().map_err(|error| error.at(&link.origin))
            };
            rigid.push(RigidActor { actor: index, links: spec.joints.iter().map(find).collect::<Result<_>>()? });
        }
        let mut slots = rigid.len();
        let mut ragdolls = Vec::new();
        for (index, actor) in actors.iter_enumerated() {
            if let Some(spec) = actor.spec.ragdoll {
                let ragdoll = Ragdoll::new(spec, index, actor, slots);
                slots += ragdoll.len();
                ragdolls.push(ragdoll);
            }
        }
        limits::check(slots, limits::BODIES, "rigid bodies")?;
        if slots as f64 * duration > limits::BODY_SECONDS {
            bail!("{slots} rigid bodies for {duration} s is over the limit of {} body-seconds", limits::BODY_SECONDS);
        }
        Ok(Self { rigid, ragdolls, holds: holds.to_vec(), gravity: spec.gravity, floor: spec.floor(), duration })
    }

    /// The slot of an actor that is a rigid body.
    pub fn slot_of(&self, actor: ActorId) -> Option<usize> {
        self.rigid.binary_search_by_key(&actor, |rigid| rigid.actor).ok()
    }
}
