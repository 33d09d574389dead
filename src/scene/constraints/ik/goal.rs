//! The points that a chain reaches for, found in the shot.

use glam::{Affine3A, Vec3};

use crate::base::{Error, Result};
use crate::figure::PointSpec;
use crate::scene::actor::{Actor, ActorId, ActorSlice};
use crate::scene::graph::{GraphInputs, NodeContext, Slot};
use crate::scene::holding::{Holding, is_ever_held};
use crate::scene::place::{BoundPoint, Place};
use crate::scene::spec::IkSpec;
use crate::scene::state::ShotState;

#[derive(Clone)]
pub struct Goal {
    actor: ActorId,
    in_actor_space: bool,
    target: Option<BoundPoint>,
    pole: Option<BoundPoint>,
    through: Vec<BoundPoint>,
    /// The target, if it is a thing as it is held.
    held_target: Option<Place>,
    /// What the actor holds at any time. Otherwise a hand reaches for such a thing where it would lie by itself.
    held: Vec<ActorId>,
}

impl Goal {
    pub fn new(spec: &IkSpec, actor: ActorId, actors: &ActorSlice<Actor>, holds: &[Holding]) -> Result<Self> {
        let bind = |point: &PointSpec| BoundPoint::new(point, actors);
        let target = spec.target.as_ref().map(bind).transpose()?;
        let held_target = target.as_ref().and_then(|target| target.place.clone()).filter(|_| spec.is_target_held);
        if let Some(place) = held_target.as_ref().filter(|place| !is_ever_held(holds, place.actor)) {
            let name = &actors[place.actor].spec.name;
            return Err(
                Error::new(format!("nobody holds '{name}'; add it to a hold, or leave out held")).at(&spec.origin)
            );
        }
        Ok(Self {
            actor,
            in_actor_space: spec.in_actor_space,
            target,
            pole: spec.pole.as_ref().map(bind).transpose()?,
            through: spec.through().iter().map(bind).collect::<Result<_>>()?,
            held_target,
            held: holds.iter().filter(|hold| hold.holder == actor).map(|hold| hold.thing).collect(),
        })
    }

    pub fn reads(&self) -> Vec<Slot> {
        let places = self.target.iter().chain(&self.pole).chain(&self.through).filter_map(|point| point.place.as_ref());
        let moving = places.filter(|place| !self.held.contains(&place.actor));
        moving.map(Slot::position_of).chain(self.held_target.iter().map(Slot::of)).collect()
    }

    /// Whether it goes wherever the actor's own body goes.
    pub fn is_on_own_body(&self) -> bool {
        let is_carried = self.held_target.as_ref().is_some_and(|place| self.held.contains(&place.actor));
        is_carried || self.target.iter().flat_map(|target| &target.place).any(|place| place.actor == self.actor)
    }

    /// The placement of the target, if it is a thing as it is held.
    pub fn held_placement(&self, context: &NodeContext, state: &ShotState) -> Option<Affine3A> {
        Some(self.held_target.as_ref()?.placement(context.inputs.actors, state))
    }

    /// This and the next two are in the shot's space.
    pub fn target(&self, context: &NodeContext, state: &ShotState) -> Option<Vec3> {
        let target = self.target.as_ref()?;
        Some(match self.held_placement(context, state) {
            Some(thing) => thing.transform_point3(target.offset.at(context.time)),
            None => self.locate(target, context, state),
        })
    }

    pub fn pole(&self, context: &NodeContext, state: &ShotState) -> Option<Vec3> {
        Some(self.locate(self.pole.as_ref()?, context, state))
    }

    pub fn through(&self, context: &NodeContext, state: &ShotState) -> Vec<Vec3> {
        self.through.iter().map(|point| self.locate(point, context, state)).collect()
    }

    fn locate(&self, point: &BoundPoint, context: &NodeContext, state: &ShotState) -> Vec3 {
        let GraphInputs { actors, duration, .. } = context.inputs;
        let own_box = &actors[self.actor].spec;
        let space = if self.in_actor_space { own_box.placement(context.time) } else { Affine3A::IDENTITY };
        point.locate(context.time, &space, |place| {
            if self.held.contains(&place.actor) {
                let thing = &actors[place.actor];
                place.placement_on(thing.rig(), &thing.posed(context.time, duration)).translation.into()
            } else {
                place.position(actors, state)
            }
        })
    }
}
