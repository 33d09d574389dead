//! What a limb cannot do: pass through the body or through the other leg, or reach further than it is long.

use glam::Vec3;

use super::Finding;
use super::threshold::{LEG_LENGTHS, Threshold};
use super::trace::Trace;
use crate::rig::{JointId, Roles};
use crate::scene::{IkKind, Rule};

const HAND_INSIDE: Threshold = Threshold {
    rule: Rule::HandInside,
    limit: 0.03,
    minor: 0.06,
    unit: LEG_LENGTHS,
    fault: "is inside the head or torso by",
    cure: "use touch to rest it on a socket, or give the emote avoid = true",
};
const OUT_OF_REACH: Threshold = Threshold {
    rule: Rule::OutOfReach,
    limit: 0.01,
    minor: 0.03,
    unit: "of the chain's length",
    fault: "misses its IK target by",
    cure: "bring the target or the body nearer, or widen the joints' limits",
};

const CROSSED: Threshold = Threshold {
    rule: Rule::CrossedLegs,
    limit: 0.05,
    minor: 0.1,
    unit: LEG_LENGTHS,
    fault: "crosses through the other leg by",
    cure: "put one leg well in front of the other, or turn them out with rz",
};

/// Leg lengths between the middles of two legs that have no surface, when they touch.
const BARE_THICKNESS: f32 = 0.1;
/// The points along each leg that are tried, from halfway down the thigh.
const LEG_POINTS: usize = 13;
/// The weight above which a constraint is expected to reach its target.
const FULL_WEIGHT: f32 = 0.999;

pub(super) fn check(trace: &Trace) -> Vec<Finding> {
    let mut findings = targets(trace);
    if let Some(roles) = trace.rig.roles.as_ref().filter(|_| !trace.actor.spec.figure.is_flat()) {
        let threshold = trace.threshold(HAND_INSIDE, 0.0, 0.1);
        let hand = |wrist: JointId| {
            trace.judge(
                &threshold,
                Some(wrist),
                trace.worst(|sample| way_out(trace, wrist, sample, Vec3::ZERO).length()),
            )
        };
        findings.extend(roles.arms.iter().filter_map(|arm| hand(arm.end)));
        findings.extend(crossed_legs(trace, roles));
    }
    findings
}

/// At each sample, whether a hand is far enough inside the head or the torso to be a finding.
pub fn is_inside(trace: &Trace, wrist: JointId) -> Vec<bool> {
    let is_solid = !trace.actor.spec.figure.is_flat();
    trace
        .samples()
        .map(|sample| is_solid && way_out(trace, wrist, sample, Vec3::ZERO).length() > HAND_INSIDE.limit)
        .collect()
}

/// For the deepest of the wrist, the palm and the middle of a hand that has been moved by an offset; zero if all are
/// outside. Both are in leg lengths along the shot's axes.
pub fn way_out(trace: &Trace, wrist: JointId, sample: usize, offset: Vec3) -> Vec3 {
    let palms = trace.rig.sockets.iter().filter(|socket| socket.joint == wrist).map(|socket| socket.local.translation);
    let points = palms.chain([Vec3::ZERO, trace.body.centers[wrist]]);
    let joints = &trace.joints[sample];
    let ways = points
        .map(|point| joints[wrist].transform_point3(point) + offset * trace.unit)
        .flat_map(|point| trace.rig.volumes.iter().map(move |volume| volume.way_out(&joints[volume.joint], point)));
    let ways = ways.filter(|(_, is_inside)| *is_inside).map(|(way, _)| way / trace.unit);
    ways.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
}

/// A dancer crosses one leg in front of the other. It is a fault only if they are in the same place as they cross.
fn crossed_legs(trace: &Trace, roles: &Roles) -> Option<Finding> {
    let radii: f32 = trace.rig.legs().map(|(_, leg, _)| leg.radius / trace.rig.leg_length).sum();
    let apart = 0.5 * if radii > 0.0 { radii } else { BARE_THICKNESS };
    let legs = |sample: usize| roles.legs.map(|leg| leg.all().map(|joint| trace.position(sample, joint) / trace.unit));
    let to_left = |sample: usize| (legs(sample)[0][0] - legs(sample)[1][0]).normalize_or_zero();
    let crossing = |sample: usize| {
        let [left, right] = legs(sample);
        let swapped =
            [1, 2].map(|joint| (right[joint] - left[joint]).dot(to_left(sample))).into_iter().fold(0.0, f32::max);
        let points = |[hip, knee, ankle]: [Vec3; 3]| {
            let along = (0..LEG_POINTS).map(|point| 0.5 + 1.5 * point as f32 / (LEG_POINTS - 1) as f32);
            along.map(move |at| if at < 1.0 { hip.lerp(knee, at) } else { knee.lerp(ankle, at - 1.0) })
        };
        let meet = || points(left).any(|one| points(right).any(|other| one.distance(other) < apart));
        if swapped > CROSSED.limit && meet() { swapped } else { 0.0 }
    };
    let worst = trace.worst(crossing)?;
    // The one that is further over the body's middle.
    let [left, right] = legs(trace.sample_of(&worst));
    let is_left = (left[2] - left[0] + right[2] - right[0]).dot(to_left(trace.sample_of(&worst))) < 0.0;
    trace.judge(&trace.threshold(CROSSED, 0.0, 0.15), Some(roles.legs[usize::from(!is_left)].lower), Some(worst))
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
