//! Taking hands out of the head and the torso.

use glam::{Quat, Vec3};

use super::edit::Edit;
use crate::base::{Result, math};
use crate::check::Trace;
use crate::check::limbs::{is_inside, way_out};
use crate::motion::signal::{envelope, runs, smoothed};
use crate::rig::JointId;

/// Seconds before and after in which a hand gives way, and of blur on its way out.
const FADE: f64 = 0.1;
const BLUR: f64 = 0.03;
/// A blurred way out falls short where it turns, so it is taken several times.
const PASSES: usize = 2;
/// The leg lengths of each step by which a way out is looked for, and the most steps.
const STRIDE: f32 = 0.02;
const MOST_STRIDES: usize = 100;

/// At each sample, the leg lengths that take a hand to the surface. The nearest way out swings round as the hand passes
/// the middle of the body, so the way turns evenly instead, from the side where it goes in to that where it comes out.
fn ways_round(trace: &Trace, wrist: JointId, inside: &[bool]) -> Vec<Vec3> {
    let mut ways = vec![Vec3::ZERO; inside.len()];
    for run in runs(inside) {
        let [entry, exit] = [run.start, run.end - 1].map(|end| way_out(trace, wrist, end, Vec3::ZERO).normalize());
        for sample in run.clone() {
            let share = (sample - run.start) as f32 / run.len() as f32;
            let direction = math::slerp(Quat::IDENTITY, math::arc(entry, exit), share) * entry;
            let mut tries = (1..MOST_STRIDES).map(|strides| direction * STRIDE * strides as f32);
            ways[sample] = tries.find(|&way| way_out(trace, wrist, sample, way) == Vec3::ZERO).unwrap_or_default();
        }
    }
    ways
}

pub fn take_out(edit: &mut Edit) -> Result<bool> {
    let trace = edit.trace;
    let rig = trace.rig;
    let is_arm = |end| rig.roles.iter().flat_map(|roles| roles.arms).any(|arm| arm.end == end);
    let mut has_moved = false;
    for arm in rig.limbs.iter().filter(|limb| is_arm(limb.end)) {
        let inside = is_inside(trace, arm.end);
        if !inside.contains(&true) {
            continue;
        }
        has_moved = true;
        let ways = smoothed(&ways_round(trace, arm.end, &inside), edit.samples_in(BLUR));
        ways.into_iter().enumerate().for_each(|(sample, way)| edit.shift_end(sample, arm, way * trace.unit));
        let weights = envelope(&Vec::from_iter(inside.into_iter().map(f32::from)), edit.samples_in(FADE) as usize);
        for _ in 0..PASSES {
            let rest_of_way = |sample: usize| {
                if weights[sample] == 0.0 {
                    return Vec3::ZERO;
                }
                let own = &edit.poses[sample].joints;
                let mut cleared = own.clone();
                rig.keep_out(&mut cleared, arm);
                let way = rig.skeleton.position(&cleared, arm.end) - rig.skeleton.position(own, arm.end);
                trace.posed(sample).to_shot().transform_vector3(way) * weights[sample]
            };
            let ways = smoothed(&trace.samples().map(rest_of_way).collect::<Vec<_>>(), edit.samples_in(BLUR));
            ways.into_iter().enumerate().for_each(|(sample, way)| edit.shift_end(sample, arm, way));
        }
    }
    Ok(has_moved)
}
