//! Rigid bodies and ragdolls, as a script asks for them.

use glam::Vec3;

use crate::base::Origin;
use crate::sim::{JointKind, PhysicsMaterial};

#[derive(Clone)]
pub struct RigidSpec {
    pub material: PhysicsMaterial,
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

#[derive(Clone, Copy)]
pub struct RagdollSpec {
    pub start: f64,
    /// A velocity that its top gains, and its lowest bone half of.
    pub push: Vec3,
}
