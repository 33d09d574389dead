//! Turning a joint, and a share of those above it, to face a point.

use glam::{Quat, Vec3};

use super::{JointId, JointSlice, Skeleton, Transform};
use crate::base::math;

pub struct LookAt<'a> {
    /// The joints that share the turn, ending in the one that looks.
    pub joints: &'a [JointId],
    /// The way that joint faces, and the top of it, in its own space.
    pub forward: Vec3,
    pub up: Vec3,
    /// In figure space.
    pub target: Vec3,
    /// The farthest that it turns from where it would otherwise face, in radians.
    pub cone: f32,
}

impl LookAt<'_> {
    pub fn solve(&self, skeleton: &Skeleton, locals: &mut JointSlice<Transform>) {
        let Some(&eye) = self.joints.last() else { return };
        let start = skeleton.rotation(locals, eye);
        let ahead = start * self.forward;
        let up = start * self.up;
        for (index, &joint) in self.joints.iter().enumerate() {
            let Some(toward) = (self.target - skeleton.position(locals, eye)).try_normalize() else { return };
            let angle = math::angle_between(ahead, toward);
            // Past the cone it gives up gradually, so a target that passes behind makes no jump.
            let beyond = (angle - self.cone) / (std::f32::consts::PI - self.cone).max(1e-6);
            let given_up = math::smoothstep(2.0 * beyond - 1.0);
            let allowed = angle.min(self.cone * (1.0 - given_up));
            let toward = Quat::from_axis_angle(math::perpendicular(ahead.cross(toward), ahead), allowed) * ahead;
            // Yaw, then pitch, keeps the head level; straight up, where yaw means nothing, it fades out.
            let level = math::smoothstep(4.0 * toward.cross(up).length());
            let yaw = Quat::from_axis_angle(up, level * math::angle_about(ahead, toward, up));
            let goal = math::arc(yaw * ahead, toward) * yaw * start;
            let remaining = goal * skeleton.rotation(locals, eye).conjugate();
            let share = 1.0 / (self.joints.len() - index) as f32;
            skeleton.turn(locals, joint, math::slerp(Quat::IDENTITY, remaining, share));
        }
    }
}
