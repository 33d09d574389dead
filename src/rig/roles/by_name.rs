//! Limbs from the names that Mixamo, CMU, Blender, 3ds Max, Unreal and VRM rigs use.

use crate::rig::topology::Topology;
use crate::rig::{JointId, LimbJoints, LimbKind};

/// Words for the upper, lower and end joints. "Arm", "leg", "hip" and "shoulder" mean different joints in different rigs.
fn words(kind: LimbKind) -> [&'static [&'static str]; 3] {
    match kind {
        LimbKind::Arm => [&["upperarm", "uparm"], &["elbow", "forearm", "lowerarm", "lowarm"], &["wrist", "hand"]],
        LimbKind::Leg => {
            [&["thigh", "upperleg", "upleg"], &["knee", "shin", "calf", "lowerleg", "lowleg"], &["ankle", "foot"]]
        }
    }
}

/// The upper, lower and end joints of one limb.
pub fn limb(topology: &Topology, kind: LimbKind, side: usize) -> Option<LimbJoints> {
    let skeleton = topology.skeleton;
    let [upper_words, lower_words, end_words] = words(kind);
    let is_body = |joint: &JointId| topology.is_bone(*joint) && !topology.is_helper(*joint);
    let is_own = |joint: &JointId| is_body(joint) && topology.side(*joint) == Some(side);
    let named = |words: &'static [&str]| {
        skeleton.order().iter().copied().filter(is_own).filter(move |&joint| topology.says(joint, words))
    };
    let above = |joint: JointId| skeleton.lineage(joint).skip(1).find(is_body).filter(is_own);
    let from_lower = |lower: JointId| {
        // The first of its name, since some rigs cut each bone in two.
        let upper = named(upper_words).find(|&upper| upper != lower && skeleton.is_within(lower, upper));
        let below = named(end_words).find(|&end| end != lower && skeleton.is_within(end, lower));
        // Some rigs keep their feet outside the legs, as IK handles.
        let loose = || named(end_words).find(|&end| !skeleton.is_within(lower, end));
        let end = below.or_else(|| next_bone(topology, lower)).or_else(loose);
        Some(LimbJoints {
            upper: upper.or_else(|| above(lower))?,
            lower,
            end: end.or_else(|| topology.chain(lower).get(1).copied())?,
        })
    };
    let lowers = named(lower_words).chain(named(end_words).take(1).filter_map(above));
    let limbs: Vec<LimbJoints> = lowers.take(16).filter_map(from_lower).collect();
    // A control rig repeats each limb; the one that moves the skin is the one wanted.
    limbs.iter().find(|limb| !topology.vertices.of(limb.lower).is_empty()).or(limbs.first()).copied()
}

/// The child in the midst of the others: where fingers hang from a forearm, the middle one.
fn next_bone(topology: &Topology, joint: JointId) -> Option<JointId> {
    let bones = || topology.branches[joint].iter().copied().filter(|&child| topology.is_bone(child));
    let spread = |child: JointId| {
        bones().map(|other| topology.positions[child].distance(topology.positions[other])).sum::<f32>()
    };
    bones().take(16).min_by(|&a, &b| spread(a).total_cmp(&spread(b)))
}

pub fn toe(topology: &Topology, ankle: JointId) -> Option<JointId> {
    let below = topology.skeleton.subtree(ankle).into_iter().skip(1).filter(|&joint| topology.is_bone(joint));
    let named = below.into_iter().find(|&joint| topology.says(joint, &["toe", "ball"]) && !topology.is_helper(joint));
    named.or_else(|| topology.chain(ankle).get(1).copied().filter(|&joint| topology.is_bone(joint)))
}
