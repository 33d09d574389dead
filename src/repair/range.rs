//! Keeping a head, a hand or a foot within what a body can do.

use glam::Quat;

use super::edit::Edit;
use crate::base::{Result, math};
use crate::check::range::{self, Strained};

/// The degrees before its limit over which a joint slows.
const CUSHION: f32 = 20.0;

/// The angle itself until it nears the limit, which it then never reaches.
fn cushioned(degrees: f32, limit: f32) -> f32 {
    let beyond = (degrees.abs() - (limit - CUSHION)).max(0.0);
    degrees - degrees.signum() * beyond * beyond / (beyond + 0.9 * CUSHION)
}

pub fn limit(edit: &mut Edit) -> Result<bool> {
    let rig = edit.trace.rig;
    let mut has_changed = false;
    for Strained { joint, above, axis, turns, limits, .. } in range::find(edit.trace) {
        let mut twists: Vec<f32> = turns.iter().map(|&turn| math::twist_angle(turn, axis).to_degrees()).collect();
        (1..twists.len()).for_each(|sample| twists[sample] = math::nearest_turn(twists[sample], twists[sample - 1]));
        // What goes right round, as a robot's head may, has no nearer way.
        if twists[twists.len() - 1].abs() > 180.0 {
            continue;
        }
        has_changed = true;
        for ((pose, turn), twist) in edit.poses.iter_mut().zip(turns).zip(twists) {
            let bend = math::rotation_vector(math::arc(axis, turn * axis));
            let bend = bend.clamp_length_max(cushioned(bend.length().to_degrees(), limits[1]).to_radians());
            let within =
                Quat::from_scaled_axis(bend) * Quat::from_axis_angle(axis, cushioned(twist, limits[0]).to_radians());
            let axes = rig.skeleton.rotation(&pose.joints, above) * rig.upright(above);
            rig.skeleton.turn(&mut pose.joints, joint, axes * within * turn.conjugate() * axes.conjugate());
        }
    }
    Ok(has_changed)
}
