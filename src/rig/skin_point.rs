//! One vertex of a skin, to be posed by itself.

use glam::{Affine3A, Vec3};

use super::{JointId, JointSlice};

/// A vertex, as each joint that moves it has it. The heaviest comes first.
#[derive(Clone, Debug)]
pub struct SkinPoint(pub Vec<Influence>);

#[derive(Clone, Copy, Debug)]
pub struct Influence {
    pub joint: JointId,
    /// In the joint's own space.
    pub point: Vec3,
    pub weight: f32,
}

impl SkinPoint {
    pub(super) fn at(&self, joints: &JointSlice<Affine3A>) -> Vec3 {
        self.0.iter().map(|each| joints[each.joint].transform_point3(each.point) * each.weight).sum()
    }
}
