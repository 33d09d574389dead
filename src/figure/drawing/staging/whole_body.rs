//! Stages a picture with no limbs, which acts as one soft thing.

use glam::{Affine3A, Vec2};

use super::upright;
use crate::rig::{JointId, JointSlice, PerJoint, Pose, Rig};

/// The share of a trunk's foreshortening that a round thing shows.
const ROUNDNESS: f32 = 0.8;
/// The share of its height that it loses when its body is lowered by a whole leg's length.
const SINKING: f32 = 0.27;

/// About the leg lengths at which it has lost half of that.
const HALF_SUNK: f32 = 0.3;

/// It keeps its shape as it turns, and is squashed against the floor where a humanoid would bend its knees.
pub fn stage_whole_body(rig: &Rig, pose: &Pose, joints: &JointSlice<Affine3A>) -> PerJoint<Affine3A> {
    let floor = joints[JointId::FIRST].translation.truncate();
    let lowered = (-pose.body.shift.y).clamp(0.0, 1.0);
    // Steep at first and then leveling off, so that a small dip of the knees shows.
    let height = 1.0 - SINKING * lowered * (1.0 + HALF_SUNK) / (lowered + HALF_SUNK);
    let sunk = Affine3A::from_translation(floor.with_y(floor.y.max(0.0)).extend(0.0))
        * Affine3A::from_scale(Vec2::new(1.0 / height.sqrt(), height).extend(1.0))
        * Affine3A::from_translation(-floor.extend(0.0));
    let mut staged = joints.to_vec();
    for &joint in rig.skeleton.order() {
        let carried =
            rig.skeleton.parent(joint).map_or(joints[joint], |parent| staged[parent] * pose.joints[joint].matrix());
        staged[joint] = upright(&joints[joint], 0.0, ROUNDNESS, carried.translation.truncate());
    }
    staged.iter().map(|joint| sunk * *joint).collect()
}
