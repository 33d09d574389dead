//! The pelvis, the back, the neck and the head: what joins the limbs.

use crate::rig::JointId;
use crate::rig::topology::Topology;

/// As many of the trunk's roles as follow from the shoulders and hips that are known.
pub fn roles(
    topology: &Topology,
    shoulders: Option<[JointId; 2]>,
    hips: Option<[JointId; 2]>,
) -> Vec<(&'static str, JointId)> {
    let skeleton = topology.skeleton;
    let fork = |pair: Option<[JointId; 2]>| pair.and_then(|[left, right]| topology.common_ancestor(left, right));
    let top = fork(shoulders);
    let joining = fork(hips).and_then(|bottom| topology.common_ancestor(bottom, top.unwrap_or(bottom)));
    // A 3ds Max biped hangs its thighs from the spine, and its arms from the neck.
    let is_pelvis = |joint: &JointId| topology.is_bone(*joint) && topology.says(*joint, &["hip", "pelvis"]);
    let pelvis = joining.map(|joint| skeleton.lineage(joint).take(2).find(is_pelvis).unwrap_or(joint));
    let mut found = Vec::from_iter(pelvis.map(|pelvis| ("pelvis", pelvis)));

    let back = pelvis.zip(top).and_then(|(pelvis, top)| skeleton.path(pelvis, top).ok()).unwrap_or_default();
    let mut back: Vec<JointId> = back.into_iter().skip(1).collect();
    let carrying_neck = if back.len() > 1 { back.pop_if(|joint| topology.says(*joint, &["neck"])) } else { None };
    found.extend(back.pop().map(|chest| ("chest", chest)));
    found.extend(back.iter().find(|joint| !is_pelvis(joint)).map(|&spine| ("spine", spine)));

    let is_head = |&joint: &JointId| {
        let says_head = topology.says(joint, &["head"]) && !topology.says(joint, &["forehead"]);
        topology.is_bone(joint) && !topology.is_helper(joint) && says_head
    };
    let named = top.map_or_else(|| skeleton.order().to_vec(), |top| skeleton.subtree(top)).into_iter().find(is_head);
    if let Some(head) = named.or_else(|| head_by_shape(topology, top?, shoulders?, hips?)) {
        found.push(("head", head));
        let first_above = top.and_then(|top| skeleton.path(top, head).ok()?.get(1).copied());
        found.extend(carrying_neck.or(first_above).map(|neck| ("neck", neck)));
    }
    found
}

/// The second bone of the highest branch that is no limb, or its only one. Blender numbers a neck and a head on from
/// the spine, and then it is the last of those.
fn head_by_shape(topology: &Topology, top: JointId, shoulders: [JointId; 2], hips: [JointId; 2]) -> Option<JointId> {
    let up = topology.middle(shoulders) - topology.middle(hips);
    let is_limb = |start: JointId| shoulders.iter().chain(&hips).any(|&limb| topology.skeleton.is_within(limb, start));
    let others = topology.branches[top].iter().copied().filter(|&start| !is_limb(start));
    let highest = others.max_by(|&a, &b| topology.tip(a).dot(up).total_cmp(&topology.tip(b).dot(up)))?;
    let bones: Vec<JointId> = topology.chain(highest).into_iter().filter(|&joint| topology.is_bone(joint)).collect();
    bones.iter().rfind(|&&joint| topology.says(joint, &["spine"])).or(bones.get(1)).or(bones.first()).copied()
}
