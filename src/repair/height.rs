//! Putting a body at the right height: out of the floor, down on it, or on the arc of its flight.

use glam::Vec3;

use super::edit::Edit;
use crate::base::Result;
use crate::check::floor::{Floor, lowest};
use crate::check::{flight, ground};
use crate::motion::signal::{envelope, runs, smoothed};
use crate::rig::{JointId, Limb};

/// A person's leg lengths under which hanging in the air is standing too high, and no slow jump.
const HOVERING: f32 = 0.6;
/// Leg lengths within which a point is on the floor, and within which a foot stands on it.
const ON_FLOOR: f32 = 0.002;
const STANDING: f32 = 0.03;
/// The share of a sinking for which some foot must be standing, for the fault to be the limb's and not the body's.
const MOSTLY: f32 = 0.7;
/// Seconds of blur on a lift.
const BLUR: f64 = 0.025;

pub fn land(edit: &mut Edit) -> Result<bool> {
    let trace = edit.trace;
    let Some(floor) = trace.floor() else { return Ok(false) };
    let hovers = flight::find(trace)
        .into_iter()
        .filter(|flight| flight.hangs && !flight.is_excused && flight.peak.value < HOVERING * trace.body.stature);
    let hovers: Vec<usize> = hovers.map(|flight| flight.samples.start).collect();
    let heights: Vec<f32> = trace.samples().map(|sample| floor.bottom(sample).map_or(0.0, |bottom| bottom.1)).collect();
    let drops = episodes(&heights, |sample| hovers.contains(&sample));
    for (sample, drop) in smoothed(&drops, edit.samples_in(BLUR)).into_iter().enumerate() {
        edit.shift_body(sample, floor.in_shot(Vec3::NEG_Y * drop));
    }
    Ok(!hovers.is_empty())
}

pub fn follow_arcs(edit: &mut Edit) -> Result<bool> {
    let flights = flight::find(edit.trace);
    for (sample, &way) in flights.iter().flat_map(|flight| flight.samples.clone().zip(&flight.to_arc)) {
        edit.shift_body(sample, way * edit.trace.unit);
    }
    Ok(flights.iter().any(|flight| !flight.to_arc.is_empty()))
}

/// The distances in each run where they are above nothing and some sample `counts`; zero elsewhere.
fn episodes(distances: &[f32], counts: impl Fn(usize) -> bool) -> Vec<f32> {
    let mut kept = vec![0.0; distances.len()];
    for run in runs(&distances.iter().map(|&distance| distance > ON_FLOOR).collect::<Vec<_>>()) {
        if run.clone().any(&counts) {
            kept[run.clone()].copy_from_slice(&distances[run]);
        }
    }
    kept
}

/// A smooth lift that is nowhere less than some depths, and little more.
fn covering(edit: &Edit, depths: &[f32]) -> Vec<f32> {
    let blur = edit.samples_in(BLUR);
    let lifts = smoothed(depths, blur);
    let left: Vec<f32> = depths.iter().zip(&lifts).map(|(depth, lift)| (depth - lift).max(0.0)).collect();
    lifts.iter().zip(envelope(&left, (2.0 * blur) as usize)).map(|(lift, more)| lift + more).collect()
}

/// At each sample, how deep the lowest of some joints' surface is.
fn depths(floor: &Floor, joints: &[JointId]) -> Vec<f32> {
    floor.heights().iter().map(|heights| joints.iter().map(|&joint| -heights[joint]).fold(0.0, f32::max)).collect()
}

/// A hand or a foot that dips is lifted by itself. The body is lifted for the rest, and when nothing stands on the floor.
pub fn lift(edit: &mut Edit) -> Result<bool> {
    let trace = edit.trace;
    let Some(floor) = trace.floor() else { return Ok(false) };
    let (skeleton, limit) = (&trace.rig.skeleton, ground::limit(trace));
    let whole = depths(floor, &Vec::from_iter(skeleton.ids()));
    if whole.iter().all(|&depth| depth <= limit) || ground::is_on_seat(trace) {
        return Ok(false);
    }
    let bends = |limb: &&Limb| !limb.is_stiff;
    let ends: Vec<(&Limb, Vec<JointId>)> =
        trace.rig.limbs.iter().filter(bends).map(|limb| (limb, skeleton.subtree(limb.lower))).collect();
    let is_trunk = |joint: &JointId| ends.iter().all(|(_, joints)| !joints.contains(joint));
    let trunk = depths(floor, &Vec::from_iter(skeleton.ids().filter(is_trunk)));

    let mut of_body = episodes(&whole, |sample| whole[sample] > limit);
    let stands = |sample: &usize| floor.soles.iter().any(|sole| lowest(&sole[*sample]).abs() < STANDING);
    for run in runs(&of_body.iter().map(|&depth| depth > 0.0).collect::<Vec<_>>()) {
        let deep = || run.clone().filter(|&sample| whole[sample] > limit);
        if deep().filter(stands).count() as f32 > MOSTLY * deep().count() as f32 {
            of_body[run.clone()]
                .copy_from_slice(&episodes(&trunk[run.clone()], |sample| trunk[run.start + sample] > limit));
        }
    }
    let of_body = covering(edit, &of_body);
    for (sample, &lift) in of_body.iter().enumerate() {
        edit.shift_body(sample, floor.in_shot(Vec3::Y * lift));
    }
    for (limb, joints) in ends {
        let left: Vec<f32> = depths(floor, &joints).iter().zip(&of_body).map(|(depth, lift)| depth - lift).collect();
        for (sample, lift) in covering(edit, &episodes(&left, |sample| left[sample] > limit)).into_iter().enumerate() {
            edit.shift_end(sample, limb, floor.in_shot(Vec3::Y * lift));
        }
    }
    Ok(true)
}
