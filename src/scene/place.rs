//! Named things and points, found in a shot.

use glam::{Affine3A, Vec3};

use super::actor::{Actor, ActorId, ActorSlice, ActorState};
use super::state::ShotState;
use crate::base::{Result, names};
use crate::curve::Curve;
use crate::figure::PointSpec;
use crate::rig::{Rig, Socket};

/// Something in the shot: an actor, or a joint or socket of one.
#[derive(Clone)]
pub struct Place {
    pub actor: ActorId,
    pub socket: Option<Socket>,
}

/// The actor that a name starts with, if any, and what follows the dot.
pub fn split_actor<'a>(actors: &ActorSlice<Actor>, name: &'a str) -> Option<(ActorId, &'a str)> {
    let (first, rest) = name.split_once('.').unwrap_or((name, ""));
    Some((actors.position(|actor| actor.spec.name == first)?, rest))
}

impl Place {
    /// `name` or `name.joint`, split at the first dot.
    pub fn find(actors: &ActorSlice<Actor>, name: &str) -> Result<Self> {
        let (name, joint) = name.split_once('.').map_or((name, None), |(name, joint)| (name, Some(joint)));
        let valid = actors.iter().map(|actor| actor.spec.name.as_str());
        let actor = ActorId::from(names::position("thing in the shot", name, valid)?);
        Ok(Self { actor, socket: joint.map(|joint| actors[actor].rig().place(joint)).transpose()? })
    }

    /// The same, except that a joint or a socket of the actor `own` needs no actor in front.
    pub fn find_from(actors: &ActorSlice<Actor>, own: ActorId, name: &str) -> Result<Self> {
        match actors[own].rig().place(name) {
            Ok(socket) => Ok(Self { actor: own, socket: Some(socket) }),
            Err(_) if split_actor(actors, name).is_some() => Self::find(actors, name),
            Err(error) => Err(error),
        }
    }

    pub fn position(&self, actors: &ActorSlice<Actor>, state: &ShotState) -> Vec3 {
        self.placement(actors, state).translation.into()
    }

    pub fn placement(&self, actors: &ActorSlice<Actor>, state: &ShotState) -> Affine3A {
        self.placement_on(actors[self.actor].rig(), &state.actors[self.actor])
    }

    /// Where it is, given the state of its own actor.
    pub fn placement_on(&self, rig: &Rig, posed: &ActorState) -> Affine3A {
        self.socket.as_ref().map_or(posed.placement, |socket| posed.socket(rig, socket))
    }
}

/// A moving point, or an offset from a place.
#[derive(Clone)]
pub struct BoundPoint {
    pub place: Option<Place>,
    pub offset: Curve<Vec3>,
}

impl BoundPoint {
    pub fn new(spec: &PointSpec, actors: &ActorSlice<Actor>) -> Result<Self> {
        let place = spec.of.as_ref().map(|name| Place::find(actors, name)).transpose();
        Ok(Self { place: place.map_err(|error| error.at(&spec.origin))?, offset: spec.offset.clone() })
    }

    /// In the shot's space. The offset is in `space`, and `locate` finds the place.
    pub fn locate(&self, time: f64, space: &Affine3A, locate: impl FnOnce(&Place) -> Vec3) -> Vec3 {
        match &self.place {
            Some(place) => locate(place) + space.transform_vector3(self.offset.at(time)),
            None => space.transform_point3(self.offset.at(time)),
        }
    }
}
