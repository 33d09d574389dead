//! A stiff cape, which swings back from its collar so as not to pass through the floor.

use glam::{Quat, Vec3};

use super::skin_point::SkinPoint;
use super::topology::words;
use super::{JointId, Pose, Skeleton};
use crate::base::{Bounds, math};

const CAPE_WORDS: [&str; 2] = ["cape", "cloak"];
/// The share of a cape's height, from its top, that is its collar.
const COLLAR: f32 = 0.1;
/// Radians that a hem may hang forward for each of its own lengths that it is clear of the floor. Without this lead, one
/// that hung forward would leap behind the body as it touched.
const LEAD: f32 = 4.0;
/// The cosines of the body's tilt between which it is lying down, and the cape is left under it.
const LYING: [f32; 2] = [0.4, 0.7];

#[derive(Clone, Debug)]
pub struct Cape {
    joint: JointId,
    /// In the joint's own space.
    collar: Vec3,
    points: Vec<SkinPoint>,
}

/// The top joint of the cape that a joint is part of.
pub fn cape_joint(skeleton: &Skeleton, joint: JointId) -> Option<JointId> {
    let is_cape = |&joint: &JointId| words(skeleton.name(joint)).iter().any(|word| CAPE_WORDS.contains(&word.as_str()));
    skeleton.lineage(joint).take_while(is_cape).last()
}

impl Cape {
    /// `points` is not empty.
    pub fn new(skeleton: &Skeleton, joint: JointId, points: Vec<SkinPoint>) -> Self {
        let rest = skeleton.matrices(skeleton.rest());
        let places = || points.iter().map(|point| point.at(&rest));
        let whole = Bounds::around(places());
        let collar = Bounds::around(places().filter(|place| place.y >= whole.max.y - COLLAR * whole.size().y));
        Self { joint, collar: math::safe_inverse(&rest[joint]).transform_point3(collar.center()), points }
    }

    /// `amount` is from 0 to 1.
    pub fn keep_off_floor(&self, skeleton: &Skeleton, pose: &mut Pose, amount: f32) {
        let joints = skeleton.matrices(&pose.joints);
        let collar = joints[self.joint].transform_point3(self.collar);
        let body = pose.body.rotation();
        let left = (body * Vec3::X).with_y(0.0).normalize_or(Vec3::X);
        // A point r from a collar at height h is on the floor when it is acos(h / r) from hanging straight down.
        let lacking = |point: &SkinPoint| {
            let lever = point.at(&joints) - collar;
            let [behind, below] = [lever.dot(Vec3::Y.cross(left)), -lever.y];
            let height = collar.y.max(0.0) / libm::hypotf(behind, below).max(1e-9);
            // That is ever steeper toward h = r, so it goes on as its tangent of slope LEAD, which lies above it.
            let joined = height.min((1.0 - 1.0 / (LEAD * LEAD)).sqrt());
            let least = libm::acosf(joined) - LEAD * (height - joined);
            least - libm::atan2f(behind, below)
        };
        let upright = math::smoothstep(((body * Vec3::Y).y - LYING[0]) / (LYING[1] - LYING[0]));
        let swing = self.points.iter().map(lacking).fold(0.0, f32::max) * upright * amount;
        if swing > 0.0 {
            skeleton.turn(&mut pose.joints, self.joint, Quat::from_axis_angle(left, swing));
            let moved = skeleton.matrix(&pose.joints, self.joint).transform_point3(self.collar);
            skeleton.shift(&mut pose.joints, self.joint, collar - moved);
        }
    }
}
