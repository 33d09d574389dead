//! Finding a cycle in a capture, and making its end meet its start.

use glam::Vec3;

use super::Frames;
use crate::base::{Result, bail};
use crate::motion::TrackTarget;
use crate::motion::signal::closed;

/// The most frames that are each compared with every other.
const CANDIDATES: usize = 500;
/// Seconds: how far ahead a pose is looked at to know which way it moves, and over how long a kink at the join is eased.
const MOMENT: f64 = 0.1;

/// The first and the last frame of the cycle whose ends are most alike, for how much happens between them.
pub(super) fn find(frames: &Frames, shortest: f64) -> Result<(usize, usize)> {
    let least = ((shortest / frames.step).ceil() as usize).max(2);
    let last = frames.poses.len() - 1;
    if least > last {
        bail!("a clip of {:.2} s holds no loop of {shortest} s or more", last as f64 * frames.step);
    }
    let skeleton = &frames.rig.skeleton;
    let shape = |pose: &crate::rig::Pose| -> Vec<Vec3> {
        let under = frames.whereabouts(pose);
        let joints = skeleton.matrices(&pose.joints);
        let bones = joints.iter().zip(skeleton.joints()).filter(|joint| joint.1.is_bone);
        bones.map(|joint| Vec3::from(joint.0.translation) - under).collect()
    };
    let shapes: Vec<Vec<Vec3>> = frames.poses.iter().map(shape).collect();
    let apart = |a: usize, b: usize| shapes[a].iter().zip(&shapes[b]).map(|(a, b)| a.distance_squared(*b)).sum::<f32>();
    let moment = ((MOMENT / frames.step) as usize).max(1);
    let cost = |&(from, to): &(usize, usize)| {
        let (before, after) = (moment.min(from), moment.min(last - to));
        let mismatch = apart(from, to) + apart(from - before, to - before) + apart(from + after, to + after);
        // Ends with nothing beyond them to compare cannot show that they move alike.
        let doubt = if before + after < moment { 4.0 } else { 1.0 };
        (mismatch * doubt + 1e-6 * frames.rig.leg_length * frames.rig.leg_length)
            / apart(from, from.midpoint(to)).max(1e-20)
    };
    let best = |pairs: Vec<(usize, usize)>| {
        let valid = pairs.into_iter().filter(|&(from, to)| from + least <= to && to <= last);
        valid.map(|pair| (pair, cost(&pair))).min_by(|a, b| a.1.total_cmp(&b.1)).map_or((0, last), |best| best.0)
    };
    let stride = last.div_ceil(CANDIDATES);
    let coarse = || (0..=last).step_by(stride);
    let (from, to) = best(coarse().flat_map(|from| coarse().map(move |to| (from, to))).collect());
    let near = |frame: usize| frame.saturating_sub(stride)..=frame + stride;
    Ok(best(near(from).flat_map(|from| near(to).map(move |to| (from, to))).collect()))
}

pub(super) fn close(frames: &mut Frames) {
    let ease = 2.0 * MOMENT / frames.step;
    frames.filter(|target, values| match target {
        TrackTarget::Travel => values.to_vec(),
        _ => closed(target.space(), values, ease),
    });
}
