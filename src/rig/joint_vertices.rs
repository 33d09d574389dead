//! What a rig needs to know of a figure's surface: which points go with which joint.

use glam::Vec3;

use super::{JointId, JointSlice, PerJoint, Skeleton, Transform};
use crate::base::math;

/// For each joint, the surface points that it carries most, in figure space at rest.
#[derive(Clone, Default)]
pub struct JointVertices(pub PerJoint<Vec<Vec3>>);

impl JointVertices {
    pub fn of(&self, joint: JointId) -> &[Vec3] {
        self.0.get(joint).map_or(&[], Vec::as_slice)
    }

    pub fn all_points(&self) -> impl Iterator<Item = Vec3> {
        self.0.iter().flatten().copied()
    }

    /// The points of some joints, where a pose puts them.
    pub fn posed(&self, skeleton: &Skeleton, locals: &JointSlice<Transform>, joints: &[JointId]) -> Vec<Vec3> {
        let moved = |&joint: &JointId| {
            let motion = skeleton.matrix(locals, joint) * math::safe_inverse(&skeleton.matrix(skeleton.rest(), joint));
            self.of(joint).iter().map(move |&point| motion.transform_point3(point))
        };
        joints.iter().flat_map(moved).collect()
    }
}
