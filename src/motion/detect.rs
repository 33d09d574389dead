//! What can be told of a motion from outside: its frames, a leading T-pose, and which way is up.

use glam::Vec3;

use crate::base::math;
use crate::motion::{MarkKind, Motion};
use crate::rig::{JointId, Pose, Rig};

/// Keys further apart than this many seconds were set by hand, not captured.
const LONGEST_FRAME: f64 = 0.051;

/// The width in seconds of the blur that tells travel from sway.
pub const SWAY: f64 = 0.3;

/// No body turns a joint by this many radians in one frame.
pub const LEAP: f32 = 0.7;

/// The seconds between keys, if they come evenly and densely.
pub fn frame_time(motion: &dyn Motion) -> Option<f64> {
    let marks = motion.marks(motion.timing().duration.min(1.0));
    let mut keys: Vec<f64> = marks.iter().filter(|mark| mark.kind == MarkKind::Key).map(|mark| mark.time).collect();
    keys.sort_by(f64::total_cmp);
    keys.dedup_by(|a, b| *a - *b < 1e-5);
    let step = (keys.last()? - keys[0]) / (keys.len() - 1).max(1) as f64;
    let is_even = keys.len() > 2 && keys.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() < 0.01 * step);
    (is_even && step < LONGEST_FRAME).then_some(step)
}

/// The radians that each joint turns from one pose to another.
fn turns(from: &Pose, to: &Pose) -> impl Iterator<Item = f32> {
    from.joints
        .iter()
        .zip(&to.joints)
        .map(|(from, to)| math::rotation_vector(from.rotation.conjugate() * to.rotation).length())
}

pub fn largest_turn(from: &Pose, to: &Pose) -> f32 {
    turns(from, to).fold(0.0, f32::max)
}

/// The length of a first frame that is no part of the motion, as the T-pose that leads many captures; or else 0.
pub fn lead_in(motion: &dyn Motion) -> f64 {
    let Some(step) = frame_time(motion) else { return 0.0 };
    let poses = [0.0, 1.0, 2.0].map(|frame| motion.pose(frame * step));
    let [first, second] = [0, 1].map(|frame| turns(&poses[frame], &poses[frame + 1]).sum::<f32>());
    let is_deliberate = motion.marks(1.5 * step).iter().any(|mark| mark.kind == MarkKind::Jump);
    if largest_turn(&poses[0], &poses[1]) > LEAP && first > 2.5 * second && !is_deliberate { step } else { 0.0 }
}

/// The direction that is up in a motion. A capture's root may stand upright a skeleton that lies down at rest.
pub fn up_axis(rig: &Rig, motion: &dyn Motion) -> Vec3 {
    let Some(roles) = &rig.roles else { return Vec3::Y };
    let at_rest = if motion.scope().standing { Vec3::Y } else { roles.facing * Vec3::Y };
    let stature = |sample: u32| {
        let pose = motion.pose(motion.timing().duration * f64::from(sample) / 32.0);
        let at = |joint: JointId| rig.skeleton.position(&pose.joints, joint);
        (at(roles.arms[0].upper) + at(roles.arms[1].upper) - at(roles.legs[0].end) - at(roles.legs[1].end))
            .normalize_or_zero()
    };
    let statures: Vec<Vec3> = (0..=32).map(stature).collect();
    let is_modelled = rig.legs().any(|(_, _, foot)| !foot.is_bare);
    let stands = is_modelled || statures.iter().any(|stature| stature.dot(at_rest) > 0.8);
    let way: Vec3 = if stands { at_rest } else { statures.iter().sum() };
    let axis = way.abs().max_position();
    Vec3::AXES[axis] * way[axis].signum()
}
