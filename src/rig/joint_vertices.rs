//! What a rig needs to know of a figure's surface: which points go with which joint.

use glam::{Affine3A, Vec3};

use super::{JointId, JointSlice, PerJoint, Skeleton, Transform};
use crate::base::{Bounds, math};

/// For each joint, the surface points that it carries most, in figure space at rest.
#[derive(Default)]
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

/// An ellipsoid that a joint carries.
#[derive(Clone, Debug)]
pub struct Volume {
    pub joint: JointId,
    /// From the unit ball to the joint's own space.
    pub shape: Affine3A,
}

impl Volume {
    /// The ellipsoid that fills a box given in figure space, in a pose.
    pub fn filling(bounds: Bounds, joint: JointId, skeleton: &Skeleton, locals: &JointSlice<Transform>) -> Self {
        let shape = Affine3A::from_translation(bounds.center()) * Affine3A::from_scale(bounds.size() / 2.0);
        Self { joint, shape: math::safe_inverse(&skeleton.matrix(locals, joint)) * shape }
    }

    /// The offset that takes a point to the surface, away from the center, and whether the point is inside.
    /// `joint` is the carrying joint, in the space of the point.
    pub fn way_out(&self, joint: &Affine3A, point: Vec3) -> (Vec3, bool) {
        let shape = *joint * self.shape;
        let local = math::safe_inverse(&shape).transform_point3(point);
        (shape.transform_point3(local.normalize_or(Vec3::Z)) - point, local.length_squared() < 1.0)
    }
}
