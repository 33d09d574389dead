//! How far IK may turn a joint from rest.

use glam::{Quat, Vec3};

use crate::base::math;

/// Axes are unit vectors in the joint's parent's space; angles are radians from rest.
#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Hinge {
        axis: Vec3,
        min: f32,
        max: f32,
    },
    /// `axis` is the bone at rest.
    Cone {
        axis: Vec3,
        angle: f32,
    },
}

impl Limit {
    /// The allowed local rotation nearest to `rotation`.
    pub fn apply(&self, rest: Quat, rotation: Quat) -> Quat {
        let turn = rotation * rest.conjugate();
        match *self {
            Self::Hinge { axis, min, max } => {
                // Measured from the middle of the range, so that an angle outside it goes to the nearer end.
                let middle = (min + max) / 2.0;
                let turn = Quat::from_axis_angle(axis, -middle) * turn;
                let angle = math::twist_angle(turn, axis);
                Quat::from_axis_angle(axis, (middle + angle).clamp(min, max)) * rest
            }
            Self::Cone { axis, angle } => {
                let bone = turn * axis;
                let excess = math::angle_between(axis, bone) - angle;
                if excess <= 0.0 {
                    return rotation;
                }
                Quat::from_axis_angle(math::perpendicular(bone.cross(axis), axis), excess) * rotation
            }
        }
    }
}
