//! What a joint cannot do: stretch its bone, or bend off its hinge.

use glam::Vec3;

use super::Finding;
use super::threshold::Threshold;
use super::trace::Trace;
use crate::base::math;
use crate::motion::{Recording, TrackTarget};
use crate::rig::{JointId, JointSlice, Limb, Roles};
use crate::scene::Rule;

const LENGTH: Threshold = Threshold {
    rule: Rule::BoneLength,
    limit: 0.01,
    minor: 0.05,
    unit: "of its length",
    fault: "ends a bone whose length changes by",
    cure: "turn its parent instead of keying its position, or use reach",
};
const OFF_HINGE: Threshold = Threshold {
    rule: Rule::OffHinge,
    limit: 12.0,
    minor: 20.0,
    unit: "degrees",
    fault: "bends sideways, off its hinge, by",
    cure: "fold the limb with stretch, and turn it from its root",
};
const BACKWARD: Threshold = Threshold {
    rule: Rule::BentBackward,
    limit: 8.0,
    minor: 15.0,
    unit: "degrees",
    fault: "bends backward by",
    cure: "reverse the angle's sign, or fold the limb with stretch",
};

/// How much more a recorded limb may stray, in degrees: its hinge is only an estimate.
const RECORDED_SLACK: f32 = 15.0;
const RECORDED_MINOR: f32 = 45.0;

/// Leg lengths under which a bone is too short for a change in it to show.
const SHORTEST_BONE: f32 = 0.02;
/// A limb bends no clear way if it is folded past these degrees, or lies this near its hinge's axis (a cosine).
const FOLDED: f32 = 170.0;
const ALONG_HINGE: f32 = 0.9;

pub(super) fn check(trace: &Trace) -> Vec<Finding> {
    let mut findings = bone_lengths(trace);
    findings.extend(trace.rig.limbs.iter().flat_map(|limb| hinge(trace, limb)).flatten());

    findings
}

/// Scale and reach are deliberate. Joints that hang from nothing visible, such as a root's child, are not the ends of bones.
fn bone_lengths(trace: &Trace) -> Vec<Finding> {
    let rig = trace.rig;
    let skeleton = &trace.rig.skeleton;
    let figure = &trace.actor.spec.figure;
    let ends_bone = |&joint: &JointId| {
        // Shoulders really do slide, on the collar bones.
        let is_fixed = |roles: &Roles| {
            joint != roles.pelvis
                && roles.arms.iter().all(|arm| arm.upper != joint)
                && roles.named().any(|role| role.1 == joint)
        };
        let is_in_limb = rig.limbs.iter().any(|limb| limb.joints().skip(1).any(|own| own == joint));
        // A model's jaw or tail may be made to slide, and a model whose clips stretch a bone is in a stretchy style.
        let is_stretchy = || figure.clips.iter().filter(|clip| stretches(clip, joint)).count() > 1;
        let is_made_so = trace.is_recorded && (!is_in_limb || is_stretchy());
        let hangs_from_bone = skeleton.parent(joint).is_some_and(|parent| trace.body.deforming.contains(&parent));
        rig.roles.as_ref().is_none_or(is_fixed)
            && hangs_from_bone
            && skeleton.joints()[joint].is_bone
            && !figure.is_flat()
            && !is_made_so
    };
    trace.body.deforming.iter().copied().filter(ends_bone).filter_map(|joint| bone_length(trace, joint)).collect()
}

fn stretches(clip: &Recording, joint: JointId) -> bool {
    let moves = clip.tracks.iter().filter(|track| track.target == TrackTarget::Translation(joint));
    let lengths = || moves.clone().flat_map(|moves| moves.track.values()).map(|offset| offset.truncate().length());
    lengths().fold(0.0, f32::max) > (1.0 + LENGTH.limit) * lengths().fold(f32::MAX, f32::min)
}

/// Of the bone that a joint ends.
fn bone_length(trace: &Trace, joint: JointId) -> Option<Finding> {
    let skeleton = &trace.rig.skeleton;
    let rest = skeleton.rest()[joint].translation.length();
    let in_shot = trace.position(0, joint).distance(trace.position(0, skeleton.parent(joint)?));
    let shows = rest > 0.0 && in_shot > SHORTEST_BONE * trace.unit;
    if !shows {
        return None;
    }
    let limb = trace.rig.limbs.position(|limb| {
        joint != limb.upper && skeleton.is_within(joint, limb.upper) && skeleton.is_within(limb.end, joint)
    });
    let length = |sample: usize| {
        let pose = &trace.posed(sample).pose;
        pose.joints[joint].translation.length() / limb.map_or(1.0, |limb| pose.limbs[limb].reach.max(1e-6))
    };
    // A clip may give a bone another length than it has at rest, so long as it keeps to that.
    let usual = trace.samples().map(length).min_by(|a, b| (a - rest).abs().total_cmp(&(b - rest).abs()))?;
    let drift = trace.worst(|sample| (length(sample) - usual).abs() / rest);
    trace.judge(&trace.threshold(LENGTH, 0.0, f32::INFINITY), Some(joint), drift)
}

fn hinge(trace: &Trace, limb: &Limb) -> [Option<Finding>; 2] {
    let skeleton = &trace.rig.skeleton;
    // Both bones in the upper one's own space.
    let bones = |joints: &JointSlice<_>| {
        limb.bones(skeleton, joints).map(|bone| joints[limb.upper].rotation.conjugate() * bone.normalize_or_zero())
    };
    let shapes: Vec<[Vec3; 2]> = trace.samples().map(|sample| bones(&trace.posed(sample).pose.joints)).collect();
    let declared = skeleton.rest()[limb.upper].rotation.conjugate() * limb.carried_hinge(skeleton.rest());
    let observed = shapes.iter().map(|[upper, lower]| upper.cross(*lower)).sum::<Vec3>().normalize_or(declared);
    let axis = match trace.is_recorded {
        true if observed.dot(declared) > -0.5 => observed,
        true => -observed,
        false => declared,
    };
    let sideways = |[_, lower]: [Vec3; 2]| libm::asinf(lower.dot(axis).clamp(-1.0, 1.0)).abs().to_degrees();
    let at_rest = if trace.is_recorded { 0.0 } else { sideways(bones(skeleton.rest())) };
    let backward = |[upper, lower]: [Vec3; 2]| {
        let angle = -math::angle_about(upper, lower, axis).to_degrees();
        if angle < FOLDED && lower.dot(axis).abs() < ALONG_HINGE { angle } else { 0.0 }
    };
    let eased = |threshold: Threshold| {
        if trace.is_recorded { threshold.eased(RECORDED_SLACK, RECORDED_MINOR) } else { threshold }
    };
    [
        trace.judge(&eased(OFF_HINGE), Some(limb.lower), trace.worst(|sample| sideways(shapes[sample]) - at_rest)),
        trace.judge(&eased(BACKWARD), Some(limb.lower), trace.worst(|sample| backward(shapes[sample]))),
    ]
}
