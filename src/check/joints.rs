//! What a body cannot do: stretch a bone, bend a hinge the wrong way, put a hand through itself, or reach too far.

use glam::Vec3;

use super::Finding;
use super::threshold::{LEG_LENGTHS, Threshold};
use super::trace::Trace;
use crate::base::math;
use crate::mesh::joint_vertices;
use crate::rig::{JointId, JointSlice, Limb, Roles};
use crate::scene::{IkKind, Rule};

const LENGTH: Threshold = Threshold {
    rule: Rule::BoneLength,
    limit: 0.01,
    unit: "of its length",
    fault: "ends a bone whose length changes by",
    cure: "turn its parent instead of keying its position, or use reach",
};
const OFF_HINGE: Threshold = Threshold {
    rule: Rule::OffHinge,
    limit: 12.0,
    unit: "degrees",
    fault: "bends sideways, off its hinge, by",
    cure: "fold the limb with stretch, and turn it from its root",
};
const BACKWARD: Threshold = Threshold {
    rule: Rule::BentBackward,
    limit: 8.0,
    unit: "degrees",
    fault: "bends backward by",
    cure: "reverse the angle's sign, or fold the limb with stretch",
};
const HAND_INSIDE: Threshold = Threshold {
    rule: Rule::HandInside,
    limit: 0.03,
    unit: LEG_LENGTHS,
    fault: "is inside the head or torso by",
    cure: "use touch to rest it on a socket, or give the emote avoid = true",
};
const OUT_OF_REACH: Threshold = Threshold {
    rule: Rule::OutOfReach,
    limit: 0.01,
    unit: "of the chain's length",
    fault: "misses its IK target by",
    cure: "bring the target or the body nearer, or widen the joints' limits",
};

/// How much more a recorded limb may stray, in degrees: its hinge is only an estimate.
const RECORDED_SLACK: f32 = 15.0;

/// Leg lengths under which a bone is too short for a change in it to show.
const SHORTEST_BONE: f32 = 0.02;
/// A limb bends no clear way if it is folded past these degrees, or lies this near its hinge's axis (a cosine).
const FOLDED: f32 = 170.0;
const ALONG_HINGE: f32 = 0.9;
/// The weight above which a constraint is expected to reach its target.
const FULL_WEIGHT: f32 = 0.999;

pub(super) fn check(trace: &Trace) -> Vec<Finding> {
    let mut findings = bone_lengths(trace);
    findings.extend(trace.rig.limbs.iter().flat_map(|limb| hinge(trace, limb)).flatten());
    findings.extend(hands(trace));
    findings.extend(targets(trace));
    findings
}

/// Scale and reach are deliberate. Joints that hang from nothing visible, such as a root's child, are not the ends of bones.
fn bone_lengths(trace: &Trace) -> Vec<Finding> {
    let rig = trace.rig;
    let skeleton = &trace.rig.skeleton;
    let vertices = joint_vertices(trace.actor.spec.figure.hull(), skeleton);
    let ends_bone = |&joint: &JointId| {
        // Shoulders really do slide, on the collar bones.
        let is_fixed = |roles: &Roles| {
            joint != roles.pelvis
                && roles.arms.iter().all(|arm| arm.upper != joint)
                && roles.named().any(|role| role.1 == joint)
        };
        let is_in_body = rig.roles.as_ref().is_none_or(is_fixed);
        let hangs_from_bone = skeleton
            .parent(joint)
            .is_some_and(|parent| skeleton.joints()[parent].is_bone && !vertices.of(parent).is_empty());
        is_in_body && hangs_from_bone && skeleton.joints()[joint].is_bone && !trace.actor.spec.figure.is_flat()
    };
    skeleton.ids().filter(ends_bone).filter_map(|joint| bone_length(trace, joint)).collect()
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
    let drift = trace.worst(|sample| {
        let pose = &trace.posed(sample).pose;
        let reach = limb.map_or(1.0, |limb| pose.limbs[limb].reach.max(1e-6));
        (pose.joints[joint].translation.length() / (rest * reach) - 1.0).abs()
    });
    trace.judge(&LENGTH, Some(joint), drift)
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
    let (axis, slack) = if trace.is_recorded {
        (if observed.dot(declared) > -0.5 { observed } else { -observed }, RECORDED_SLACK)
    } else {
        (declared, 0.0)
    };
    let sideways = |[_, lower]: [Vec3; 2]| libm::asinf(lower.dot(axis).clamp(-1.0, 1.0)).abs().to_degrees();
    let at_rest = if trace.is_recorded { 0.0 } else { sideways(bones(skeleton.rest())) };
    let backward = |[upper, lower]: [Vec3; 2]| {
        let angle = -math::angle_about(upper, lower, axis).to_degrees();
        if angle < FOLDED && lower.dot(axis).abs() < ALONG_HINGE { angle } else { 0.0 }
    };
    [
        trace.judge(
            &Threshold { limit: OFF_HINGE.limit + slack, ..OFF_HINGE },
            Some(limb.lower),
            trace.worst(|sample| sideways(shapes[sample]) - at_rest),
        ),
        trace.judge(
            &Threshold { limit: BACKWARD.limit + slack, ..BACKWARD },
            Some(limb.lower),
            trace.worst(|sample| backward(shapes[sample])),
        ),
    ]
}

fn hands(trace: &Trace) -> Vec<Finding> {
    if trace.actor.spec.figure.is_flat() {
        return Vec::new();
    }
    let wrists = trace.rig.roles.iter().flat_map(|roles| roles.arms.map(|arm| arm.end));
    let finding = |wrist: JointId| {
        let palms =
            trace.rig.sockets.iter().filter(|socket| socket.joint == wrist).map(|socket| socket.local.translation);
        let points: Vec<Vec3> = palms.chain([Vec3::ZERO]).collect();
        let depth = |sample: usize| {
            let points = points.iter().map(|&point| trace.joints[sample][wrist].transform_point3(point));
            let ways = points.flat_map(|point| {
                trace.rig.volumes.iter().map(move |volume| volume.way_out(&trace.joints[sample][volume.joint], point))
            });
            ways.filter(|(_, is_inside)| *is_inside).map(|(way, _)| way.length() / trace.unit).fold(0.0, f32::max)
        };
        trace.judge(&HAND_INSIDE, Some(wrist), trace.worst(depth))
    };
    wrists.filter_map(finding).collect()
}

fn targets(trace: &Trace) -> Vec<Finding> {
    let own =
        trace.shot.world().constraints.iks.iter().enumerate().filter(|(_, constraint)| constraint.actor == trace.index);
    own.filter_map(|(index, constraint)| {
        let softening = match constraint.spec.kind {
            IkKind::Look { .. } | IkKind::Spline(_) => return None,
            // A softened limb falls short of a target at full reach by this much on purpose.
            IkKind::TwoBone { soften, .. } => soften / std::f32::consts::E,
            IkKind::Chain(_) => 0.0,
        };
        let miss = trace.worst(|sample| {
            let target = match trace.states[sample].iks[index].target {
                Some(target) if constraint.spec.weight_at(trace.times[sample]) > FULL_WEIGHT => target,
                _ => return 0.0,
            };
            let bone = |ends: &[JointId]| trace.position(sample, ends[0]).distance(trace.position(sample, ends[1]));
            let length: f32 = constraint.spec.joints.windows(2).map(bone).sum();
            target.distance(trace.position(sample, constraint.spec.end())) / length.max(1e-9) - softening
        });
        trace.judge(&OUT_OF_REACH, Some(constraint.spec.end()), miss)
    })
    .collect()
}
