//! A humanoid's head, chest, hand or foot that is turned further than a body allows.

use glam::{Quat, Vec3};

use super::Finding;
use super::threshold::Threshold;
use super::trace::Trace;
use crate::base::math;
use crate::rig::JointId;
use crate::scene::Rule;

const TWISTED: Threshold = Threshold {
    rule: Rule::JointRange,
    limit: 0.0,
    minor: 0.0,
    unit: "degrees",
    fault: "is twisted further than a body allows, to",
    cure: "share the turn with the joints above it, and look for a key that is a half turn off",
};
const BENT: Threshold = Threshold { fault: "is bent further than a body allows, to", ..TWISTED };

/// The degrees of twist and of bend that are a finding, against the joint above. Each is a supple person's range and
/// some more. The wrist's twist includes the forearm's, and the way that a palm faces at rest is not known.
const HEAD_RANGE: [f32; 2] = [100.0, 90.0];
const CHEST_RANGE: [f32; 2] = [100.0, 120.0];
const WRIST_RANGE: [f32; 2] = [125.0, 110.0];
const ANKLE_RANGE: [f32; 2] = [80.0, 100.0];
/// Degrees past those that are minor.
const STRAIN: f32 = 15.0;

/// A joint that is out of its range at some time.
pub struct Strained {
    pub joint: JointId,
    /// The joint that it turns against.
    pub above: JointId,
    /// From that one to this, in the canonical pose.
    pub axis: Vec3,
    /// At each sample, its turn from the canonical pose, in that pose's axes.
    pub turns: Vec<Quat>,
    /// Degrees of twist about the axis, and of bend away from it.
    pub limits: [f32; 2],
    finding: Finding,
}

pub fn find(trace: &Trace) -> Vec<Strained> {
    let Some(roles) = &trace.rig.roles else { return Vec::new() };
    let chest = roles.find("chest").or(roles.find("spine")).unwrap_or(roles.pelvis);
    let mut joints = vec![(roles.pelvis, chest, CHEST_RANGE), (chest, roles.head, HEAD_RANGE)];
    joints.extend(roles.arms.map(|arm| (arm.lower, arm.end, WRIST_RANGE)));
    joints.extend(roles.legs.map(|leg| (leg.lower, leg.end, ANKLE_RANGE)));
    joints.into_iter().filter_map(|(above, joint, limits)| measure(trace, above, joint, limits)).collect()
}

fn measure(trace: &Trace, above: JointId, joint: JointId, limits: [f32; 2]) -> Option<Strained> {
    let (skeleton, canonical) = (&trace.rig.skeleton, &trace.rig.roles.as_ref()?.canonical);
    let axis = (skeleton.position(canonical, joint) - skeleton.position(canonical, above)).try_normalize()?;
    let uprights = [above, joint].map(|joint| trace.rig.upright(joint));
    let turn = |sample: usize| {
        let rotation = |joint| skeleton.rotation(&trace.posed(sample).pose.joints, joint);
        (rotation(above) * uprights[0]).conjugate() * rotation(joint) * uprights[1]
    };
    let turns: Vec<Quat> = trace.samples().map(turn).collect();
    let judge = |threshold: Threshold, limit: f32, angle: &dyn Fn(Quat) -> f32| {
        let minor = limit + if trace.is_recorded { 2.0 } else { 1.0 } * STRAIN;
        trace.judge(
            &threshold.eased(limit, minor),
            Some(joint),
            trace.worst(|sample| angle(turns[sample]).to_degrees()),
        )
    };
    let twisted = judge(TWISTED, limits[0], &|turn| math::twist_angle(turn, axis).abs());
    let bent = judge(BENT, limits[1], &|turn| math::angle_between(axis, turn * axis));
    let finding = twisted.into_iter().chain(bent).max_by(|a, b| (a.value - a.limit).total_cmp(&(b.value - b.limit)))?;
    Some(Strained { joint, above, axis, turns, limits, finding })
}

pub(super) fn check(trace: &Trace) -> Vec<Finding> {
    find(trace).into_iter().map(|strained| strained.finding).collect()
}
