//! Making motion flow: taking out pops and jitter, and closing a loop.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::edit::Edit;
use crate::base::{Result, math};
use crate::check::{jitter, pops, seam};
use crate::curve::Space;
use crate::motion::TrackTarget;
use crate::motion::signal::{closed, envelope, smoothed_in};
use crate::rig::{Pose, Rig, Transform};

/// Seconds on each side of a pop over which a lasting change is spread.
const SPREAD: f64 = 0.15;
/// Seconds of blur against jitter, and over which it is faded in.
const BLUR: f64 = 0.033;
const BLUR_FADE: f64 = 0.1;
/// Seconds beside a loop's seam over which a change of velocity is eased.
const SEAM_EASE: f64 = 0.2;
/// Leg lengths within which a joint ends where it began.
const SAME_PLACE: f32 = 0.005;
/// Leg lengths between a loop's ends from which the figure is going somewhere, and is not brought back.
const TRAVELLING: f32 = 0.5;

pub fn remove_pops(edit: &mut Edit) -> Result<bool> {
    let pops = pops::find(edit.trace);
    let spread = edit.samples_in(SPREAD) as usize;
    for pop in &pops {
        for &link in &pop.links {
            let mut values: Vec<Transform> = edit.poses.iter().map(|pose| pose.joints[link]).collect();
            bridge(&mut values, pop.samples.clone(), spread);
            edit.poses.iter_mut().zip(values).for_each(|(pose, value)| pose.joints[link] = value);
        }
        if pop.is_top {
            let mut values: Vec<Transform> =
                edit.poses.iter().map(|pose| Transform::at(pose.travel.position)).collect();
            bridge(&mut values, pop.samples.clone(), spread);
            edit.poses.iter_mut().zip(values).for_each(|(pose, value)| pose.travel.position = value.translation);
        }
    }
    Ok(!pops.is_empty())
}

/// Carries the motion on each side of a pop through it, and spreads what is then missing over the samples around.
/// After a spike nothing is missing, so nothing else changes.
fn bridge(values: &mut [Transform], pop: Range<usize>, spread: usize) {
    let (start, end, last) = (pop.start, pop.end, values.len() - 1);
    let before = start.checked_sub(1).map(|earlier| [values[earlier], values[start]]);
    let after = values.get(end + 1).map(|&later| [values[end], later]);
    let (Some(before), Some(after)) = (before.or(after), after.or(before)) else { return };
    let (first, arrival) = (values[start], values[end]);
    // The pace changes evenly from one side's to the other's, so the second's share of the way is u² / 2n.
    let carried = |samples: usize| {
        let later = (samples * samples) as f32 / (2 * (end - start)) as f32;
        first.plus(&before[0], &before[1], samples as f32 - later).plus(&after[0], &after[1], later)
    };
    let reached = carried(end - start);
    // With next to nothing on one side, such as a T-pose that leads a capture, that side takes all of the change.
    let (from, to) = (start.saturating_sub(spread), (end + spread).min(last));
    let share = |index: usize| match index {
        _ if start < 2 => 1.0,
        _ if end + 2 > last => 0.0,
        _ => math::smoothstep((index - from) as f32 / (to - from) as f32),
    };
    for (index, value) in (from..).zip(&mut values[from..=to]) {
        *value = match index {
            _ if index <= start => value.plus(&reached, &arrival, share(index)),
            _ if index < end => carried(index - start).plus(&reached, &arrival, share(index)),
            _ => value.plus(&reached, &arrival, share(index) - 1.0),
        };
    }
}

pub fn remove_jitter(edit: &mut Edit) -> Result<bool> {
    let jitters = jitter::find(edit.trace);
    let (blur, fade) = (edit.samples_in(BLUR), edit.samples_in(BLUR_FADE) as usize);
    for jitter in &jitters {
        let shakes: Vec<f32> = edit.trace.samples().map(|sample| f32::from(jitter.shakes(sample))).collect();
        let weights = envelope(&envelope(&shakes, fade), fade);
        for target in jitter.links.iter().flat_map(|&link| TrackTarget::of_joint(link)) {
            let space = target.space();
            target.filter(edit.poses, |values| {
                // A blur also shrinks what is slow. Blurring what it took away, and putting that back, restores it.
                let blurred = smoothed_in(space, values, blur);
                let taken: Vec<Vec4> =
                    blurred.iter().zip(values).map(|(&to, &from)| space.difference(to, from)).collect();
                let slow = smoothed_in(Space::Linear, &taken, blur);
                let calm = |sample: usize| space.advance(blurred[sample], slow[sample]);
                (0..values.len()).map(|sample| space.blend(values[sample], calm(sample), weights[sample])).collect()
            });
        }
    }
    Ok(!jitters.is_empty())
}

pub fn close_loop(edit: &mut Edit) -> Result<bool> {
    let is_open = !seam::check(edit.trace)?.is_empty();
    if is_open {
        join_ends(edit, SEAM_EASE);
    }
    Ok(is_open)
}

/// Other stages may have moved one end of a cycle a little more than the other.
pub fn keep_cycle(edit: &mut Edit) -> Result<bool> {
    let has_opened = !ends_as_it_began(edit.trace.rig, edit.poses);
    if has_opened {
        join_ends(edit, 0.0);
    }
    Ok(has_opened)
}

pub fn ends_as_it_began(rig: &Rig, poses: &[Pose]) -> bool {
    let [first, last] = [0, poses.len() - 1].map(|end| rig.skeleton.matrices(&poses[end].joints));
    first
        .iter()
        .zip(last)
        .all(|(first, last)| first.translation.distance(last.translation) < SAME_PLACE * rig.leg_length)
}

/// `ease` is in seconds.
fn join_ends(edit: &mut Edit, ease: f64) {
    let trace = edit.trace;
    let last = edit.poses.len() - 1;
    let hips = |sample: usize| trace.rig.pivot_in(&edit.poses[sample].joints);
    let up = trace.floor().map_or(Vec3::Y, |floor| floor.in_shot(Vec3::Y).normalize());
    let way = (hips(last) - hips(0)).reject_from_normalized(up);
    let way = if trace.has_legs() && way.length() > TRAVELLING * trace.rig.leg_length { way } else { Vec3::ZERO };
    let carry = |edit: &mut Edit, way: Vec3| {
        for (sample, pose) in edit.poses.iter_mut().enumerate() {
            trace.rig.shift_body(&mut pose.joints, way * sample as f32 / last as f32);
        }
    };
    carry(edit, -way);
    let ease = edit.samples_in(ease);
    let joints = trace.rig.skeleton.ids().flat_map(TrackTarget::of_joint);
    for target in joints.chain(trace.rig.dials.keys().map(TrackTarget::Dial)) {
        target.filter(edit.poses, |values| closed(target.space(), values, ease));
    }
    carry(edit, way);
}
