//! What a model's file says of its rig, beyond joints and blend shapes.

use std::collections::BTreeMap;

use glam::Vec3;

use super::colliders::JointCollider;
use super::effects::SpringSpec;
use super::face::FaceControl;
use crate::rig::{DialId, Expression, JointId};

#[derive(Default)]
pub struct Declared {
    pub roles: Vec<(String, JointId)>,
    /// By names that every such file shares, with a side at the end.
    pub fingers: Vec<(String, JointId)>,
    pub expressions: Vec<Expression>,
    pub face: Vec<FaceControl>,
    pub blink: Option<DialId>,
    pub springs: Vec<SpringSpec>,
    pub chains: DeclaredChains,
    /// The names of the clips that repeat.
    pub loops: Vec<String>,
}

/// The shape of a file's own spring bones, which is otherwise worked out from the skeleton and the mesh.
#[derive(Clone, Default)]
pub struct DeclaredChains {
    pub bones: BTreeMap<JointId, DeclaredBone>,
    pub collider_sets: Vec<Vec<JointCollider>>,
}

#[derive(Clone, Copy)]
pub struct DeclaredBone {
    /// In the joint's space.
    pub tip: Vec3,
    /// Which set it stays out of.
    pub colliders: usize,
}
