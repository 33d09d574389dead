//! Everything in a shot at one time.

use glam::{Affine3A, Vec3};

use super::actor::{ActorState, PerActor};
use crate::rig::Swivel;

#[derive(Clone)]
pub struct ShotState {
    pub actors: PerActor<ActorState>,
    /// One for each IK chain in the shot.
    pub iks: Vec<IkState>,
    /// One for each hold in the shot.
    pub holds: Vec<HoldState>,
}

/// Points are in the shot's space.
#[derive(Clone, Copy, Default)]
pub struct IkState {
    pub target: Option<Vec3>,
    pub pole: Option<Vec3>,
    /// The plane in which a two-bone limb was bent.
    pub swivel: Option<Swivel>,
}

/// The socket and the thing in the shot's space, as they were just before the hold applied.
#[derive(Clone, Copy, Default)]
pub struct HoldState {
    pub socket: Affine3A,
    pub thing: Affine3A,
}
