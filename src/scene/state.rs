//! Everything in a shot at one time.

use glam::{Affine3A, Quat, Vec3};

use super::actor::{ActorState, PerActor};
use crate::rig::{Lean, Swivel};

#[derive(Clone)]
pub struct ShotState {
    pub actors: PerActor<ActorState>,
    /// One for each IK chain in the shot.
    pub iks: Vec<IkState>,
    /// One for each hold in the shot.
    pub holds: Vec<HoldState>,
    /// One for each driver in the shot.
    pub drivers: Vec<DriverState>,
    /// One for each actor that reaches with its whole body, while it does.
    pub leans: Vec<Option<Lean>>,
}

/// Points are in the shot's space.
#[derive(Clone, Copy, Default)]
pub struct IkState {
    pub target: Option<Vec3>,
    pub pole: Option<Vec3>,
    pub memory: Option<IkMemory>,
}

/// What a chain keeps from one tick to the next, so that it goes on the way it has been.
#[derive(Clone, Copy)]
pub enum IkMemory {
    /// The plane in which a two-bone limb was bent.
    Swivel(Swivel),
    /// The local rotation of a spline's first bone.
    Roll(Quat),
}

#[derive(Clone, Copy, Default)]
pub struct DriverState {
    /// The number that it read, before its map.
    pub input: f32,
    /// The number that it gave its channel.
    pub output: f32,
    /// Where the thing is whose speed or travel it reads; or if it reads an angle, all three.
    pub point: Vec3,
}

/// The socket and the thing in the shot's space, as they were just before the hold applied.
#[derive(Clone, Copy, Default)]
pub struct HoldState {
    pub socket: Affine3A,
    pub thing: Affine3A,
}
