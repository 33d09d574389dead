//! Gives three joints to a limb that has fewer. The added ones move no vertex, so the file's own clips are unchanged.

use glam::Vec3;

use super::topology::Topology;
use super::{JointId, JointVertices, Limb, LimbJoints, LimbKind, Reparenting, Skeleton};
use crate::base::Result;

/// The share of the way along an arm's last bone at which its hand is taken to start.
const WRIST_SHARE: f32 = 0.75;
/// A leg within this cosine of the vertical stands straight under its hip, whatever its shoe sticks out by.
const UPRIGHT_COSINE: f32 = 0.8;
/// The share of a limb's length before a stand-in end whose surface counts as that end's.
const BORROWED_SHARE: f32 = 0.25;

/// The bones of a humanoid's limb that has only one or two, from the top down.
pub fn short_limb(topology: &Topology, kind: LimbKind, side: usize) -> Option<Vec<JointId>> {
    let words: &[&str] = if kind == LimbKind::Arm { &["arm", "hand"] } else { &["leg", "thigh", "shin", "foot"] };
    let is_own = |joint: &JointId| {
        topology.is_bone(*joint)
            && !topology.is_helper(*joint)
            && topology.side(*joint) == Some(side)
            && topology.says(*joint, words)
            && !topology.says(*joint, &["armor", "armour", "armature"])
            && !topology.vertices.of(*joint).is_empty()
    };
    let top = topology.skeleton.order().iter().copied().find(is_own)?;
    Some(topology.body_under(top).into_iter().filter(is_own).collect()).filter(|bones: &Vec<_>| bones.len() < 3)
}

/// Adds what a limb of one or two bones lacks.
pub fn complete(
    skeleton: &Skeleton,
    vertices: &JointVertices,
    bones: &[JointId],
    kind: LimbKind,
) -> Result<(Skeleton, LimbJoints)> {
    let topology = Topology::new(skeleton, vertices);
    let upper = bones[0];
    let parts = if kind == LimbKind::Arm { ["elbow", "wrist"] } else { ["knee", "ankle"] };
    let names = parts.map(|part| format!("{}_{part}", skeleton.name(upper)));
    let last = bones[bones.len() - 1];
    let top = topology.positions[upper];
    if last != upper && topology.says(last, &["hand", "foot", "paw"]) {
        let (skeleton, lower) = skeleton.with_stand_in(&names[0], upper, top.midpoint(topology.positions[last]))?;
        let skeleton = skeleton.reparented(&[Reparenting { joint: last, parent: lower }])?;
        return Ok((skeleton, LimbJoints { upper, lower, end: last }));
    }
    let tip = tip_of(&topology, last, kind);
    let (skeleton, lower) = if last == upper {
        skeleton.with_stand_in(&names[0], upper, top.midpoint(tip))?
    } else {
        (skeleton.clone(), last)
    };
    let (skeleton, end) = skeleton.with_stand_in(&names[1], lower, tip)?;
    Ok((skeleton, LimbJoints { upper, lower, end }))
}

/// Where the surface of a limb's last bone puts its wrist or its sole.
fn tip_of(topology: &Topology, bone: JointId, kind: LimbKind) -> Vec3 {
    let start = topology.positions[bone];
    let ways: Vec<Vec3> = topology.points_under(bone).map(|point| point - start).collect();
    let longest = ways.iter().map(|way| way.length()).fold(0.0, f32::max);
    let far: Vec3 = ways.iter().filter(|way| way.length() > 0.6 * longest).sum();
    let along = far.normalize_or(Vec3::NEG_Y);
    let along = if kind == LimbKind::Leg && -along.y > UPRIGHT_COSINE { Vec3::NEG_Y } else { along };
    let length = ways.iter().map(|way| way.dot(along)).fold(0.0, f32::max);
    start + along * length * if kind == LimbKind::Arm { WRIST_SHARE } else { 1.0 }
}

/// Lets each stand-in at the end of a limb be measured by the surface around it.
pub fn lend_points<'a>(vertices: &mut JointVertices, skeleton: &Skeleton, limbs: impl Iterator<Item = &'a Limb>) {
    for limb in limbs.filter(|limb| skeleton.joints()[limb.end].is_stand_in) {
        let [root, tip] = [limb.upper, limb.end].map(|joint| skeleton.position(skeleton.rest(), joint));
        let is_near = |point: &&Vec3| (tip - **point).dot(tip - root) < BORROWED_SHARE * tip.distance_squared(root);
        let near = vertices.of(limb.upper).iter().chain(vertices.of(limb.lower)).filter(is_near).copied().collect();
        vertices.0.resize(skeleton.len(), Vec::new());
        vertices.0[limb.end] = near;
    }
}
