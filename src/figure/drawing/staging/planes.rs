//! Chooses, for a whole motion, the plane in which each part of a drawn humanoid reads best.

use glam::Vec3;

use crate::base::math;
use crate::motion::Motion;
use crate::rig::{Rig, Roles};

/// Poses looked at for each second, and in all.
const RATE: f64 = 16.0;
const MOST_POSES: f64 = 240.0;
/// Feet stride if each gets this many leg lengths ahead of the other, and each moves that far itself.
const STRIDE: f32 = 0.25;
/// A trunk is shown from the side as the sine of its greatest tilt goes from the first of these to the second.
const DEEP_TILT: [f32; 2] = [0.3, 0.42];

/// How far each part is shown from the side: 1 if forward is to the picture's right, and -1 if to its left.
/// At 0, a trunk only foreshortens, and a limb that comes forward goes out to its own side.
#[derive(Clone, Copy, Debug, Default)]
pub struct Planes {
    pub trunk: f32,
    pub arms: f32,
    pub legs: f32,
}

impl Planes {
    /// A walk is shown from the side, and so are a bow and the lean of a kick. All else stays frontal.
    pub fn of(rig: &Rig, roles: &Roles, motion: &dyn Motion) -> Self {
        let duration = motion.timing().duration;
        let count = (duration * RATE).clamp(1.0, MOST_POSES) as u32;
        // How far each foot gets ahead of the other.
        let mut leads = [0f32; 2];
        let mut depths = [[f32::MAX, f32::MIN]; 2];
        let mut tilt = 0f32;
        let mut travel = 0.0;
        for step in 0..=count {
            let mut pose = motion.pose(duration * f64::from(step) / f64::from(count));
            rig.settle(&mut pose);
            let [left, right] = roles.legs.map(|leg| rig.skeleton.position(&pose.joints, leg.end).z / rig.leg_length);
            leads = [leads[0].max(left - right), leads[1].max(right - left)];
            for (range, depth) in depths.iter_mut().zip([left, right]) {
                *range = [range[0].min(depth), range[1].max(depth)];
            }
            travel = pose.travel.position.x / rig.leg_length;
            let chest = roles.find("chest").unwrap_or(roles.pelvis);
            tilt = tilt.max((rig.skeleton.rotation(&pose.joints, chest) * Vec3::Y).z.abs());
        }
        if leads[0].min(leads[1]) > STRIDE && depths.iter().all(|[back, front]| front - back > STRIDE) {
            let side = if travel < -STRIDE { -1.0 } else { 1.0 };
            return Self { trunk: side, arms: side, legs: side };
        }
        let side = if leads[1] > STRIDE { -1.0 } else { 1.0 };
        let trunk = side * math::smoothstep((tilt - DEEP_TILT[0]) / (DEEP_TILT[1] - DEEP_TILT[0]));
        Self { trunk, arms: trunk, legs: 0.0 }
    }
}
