//! Finds the fingers below a wrist: by what a file declares, by their names, or by where they start.

use glam::{Mat3, Vec3};

use super::{Finger, FingerKind, Hand, Phalanx};
use crate::base::math;
use crate::rig::JointId;
use crate::rig::topology::{Topology, words};

const NAMES: [(FingerKind, &[&str]); 5] = [
    (FingerKind::Thumb, &["thumb"]),
    (FingerKind::Index, &["index", "pointer"]),
    (FingerKind::Middle, &["middle"]),
    (FingerKind::Ring, &["ring"]),
    (FingerKind::Little, &["little", "pinky", "pinkie", "small"]),
];
/// Words for the bones between the wrist and a knuckle, and for those that only mark a place.
const PALM_WORDS: [&str; 2] = ["carpal", "palm"];
const MARKER_WORDS: [&str; 8] = ["weapon", "prop", "item", "socket", "attach", "hold", "sword", "shield"];
/// A finger that starts within this share of the others' distance from the wrist is a thumb.
const THUMB_DISTANCE: f32 = 0.8;
/// The length of a last bone that nothing ends, as a share of the one before.
const LAST_BONE: f32 = 0.8;
/// More branches than this are a wing's feathers or a rig's controls.
const MOST_FINGERS: usize = 8;

/// The joints from a knuckle to a fingertip.
struct FingerChain {
    kind: Option<FingerKind>,
    joints: Vec<JointId>,
}

impl Hand {
    /// `declared` are the finger bones that a file names. `ahead` is the figure's front as the hanging hand has it, in
    /// figure space at rest, which is where a thumb usually is. `side` is 0 for the left hand.
    pub(in crate::rig) fn find(
        topology: &Topology,
        wrist: JointId,
        side: usize,
        ahead: Vec3,
        declared: &[(String, JointId)],
    ) -> Option<Self> {
        let mut chains = declared_chains(topology, wrist, declared);
        if chains.is_empty() {
            chains = branches(topology, wrist);
        }
        if chains.is_empty() {
            return None;
        }
        find_thumb(topology, wrist, &mut chains);
        let knuckle = |chain: &FingerChain| topology.positions[chain.joints[0]];
        let (thumbs, mut others): (Vec<_>, Vec<_>) =
            chains.into_iter().partition(|chain| chain.kind == Some(FingerKind::Thumb));
        let thumb = thumbs.into_iter().next();
        let middle = others.iter().map(knuckle).sum::<Vec3>() / others.len().max(1) as f32;
        let along = (middle - topology.positions[wrist]).try_normalize().filter(|_| !others.is_empty())?;
        let to_thumb = thumb.as_ref().map_or(ahead, |thumb| topology.tip(thumb.joints[0]) - middle);
        let to_thumb = math::perpendicular(to_thumb, along);
        others.sort_by(|a, b| knuckle(b).dot(to_thumb).total_cmp(&knuckle(a).dot(to_thumb)));
        // The row of knuckles lies in the plane of the palm, which a thumb does not.
        let row = knuckle(&others[0]) - knuckle(&others[others.len() - 1]);
        let across = row.reject_from_normalized(along).try_normalize().unwrap_or(to_thumb);
        let out_of_palm = along.cross(across) * if side == 0 { 1.0 } else { -1.0 };

        let count = others.len();
        let by_place = |place: usize| match place {
            0 => FingerKind::Index,
            1 => FingerKind::Middle,
            _ if place + 1 < count => FingerKind::Ring,
            _ => FingerKind::Little,
        };
        let others = others.iter().enumerate().map(|(place, chain)| (chain.kind.unwrap_or(by_place(place)), chain));
        let finger = |(kind, chain): (FingerKind, &FingerChain)| Finger {
            kind,
            phalanges: phalanges(topology, wrist, &chain.joints),
        };
        let fingers = thumb.iter().map(|thumb| (FingerKind::Thumb, thumb)).chain(others).map(finger).collect();
        let to_wrist = topology.skeleton.rotation(topology.skeleton.rest(), wrist).conjugate();
        let axes = Mat3::from_quat(to_wrist) * Mat3::from_cols(across, along, out_of_palm);
        Some(Self { wrist, axes, fingers, has_own_shapes: false })
    }
}

fn kind_named(name: &str) -> Option<FingerKind> {
    let words = words(name);
    let says = |names: &[&str]| words.iter().any(|word| names.iter().any(|name| word.starts_with(name)));
    NAMES.iter().rfind(|(_, names)| says(names)).map(|(kind, _)| *kind)
}

fn declared_chains(topology: &Topology, wrist: JointId, declared: &[(String, JointId)]) -> Vec<FingerChain> {
    let of_kind = |&(kind, _): &(FingerKind, _)| {
        let is_own =
            |joint: &JointId| declared.iter().any(|bone| bone.1 == *joint && kind_named(&bone.0) == Some(kind));
        let joints: Vec<JointId> = topology.skeleton.subtree(wrist).into_iter().skip(1).filter(is_own).collect();
        (!joints.is_empty()).then_some(FingerChain { kind: Some(kind), joints })
    };
    NAMES.iter().filter_map(of_kind).collect()
}

/// The unbranched chains that end below a wrist, if they look like fingers.
fn branches(topology: &Topology, wrist: JointId) -> Vec<FingerChain> {
    let skeleton = topology.skeleton;
    let tips = topology.body_under(wrist).into_iter().filter(|&joint| topology.branches[joint].is_empty());
    let chain = |tip: JointId| {
        let alone = skeleton.lineage(tip).take_while(|&joint| joint != wrist && topology.branches[joint].len() <= 1);
        let mut joints: Vec<JointId> = alone.filter(|&joint| topology.is_bone(joint)).collect();
        joints.reverse();
        let kind = joints.iter().rev().find_map(|&joint| kind_named(skeleton.name(joint)));

        joints.retain(|&joint| {
            !topology.says(joint, &MARKER_WORDS)
                && !is_plain_hand(topology, joint)
                && !topology.has_word(joint, &["org"])
        });
        if !joints.is_empty() && kind != Some(FingerKind::Thumb) && is_metacarpal(topology, wrist, &joints) {
            joints.remove(0);
        }
        (!joints.is_empty()).then_some(FingerChain { kind, joints })
    };
    let mut chains: Vec<FingerChain> = tips.filter_map(chain).collect();
    // A control rig repeats each finger; the one that moves the skin is the one wanted.
    let is_bare = topology.vertices.all_points().next().is_none();
    chains.retain(|chain| is_bare || chain.joints.iter().any(|&joint| !topology.vertices.of(joint).is_empty()));
    let deforms = |chain: &FingerChain| topology.has_word(chain.joints[0], &["def"]);
    if chains.iter().any(deforms) {
        chains.retain(deforms);
    }
    // Captures often have a stub of a thumb and of one finger, with nothing but noise on them.
    let is_stub = is_bare && chains.iter().map(|chain| chain.joints.len()).sum::<usize>() < 4;
    let is_named = chains.iter().any(|chain| chain.kind.is_some() || topology.says(chain.joints[0], &["finger"]));
    let is_hand = (is_named || chains.len() > 1) && !is_stub && chains.len() <= MOST_FINGERS;
    if is_hand { chains } else { Vec::new() }
}

/// Whether a name says "hand" and no finger, as that of a bone which follows a separate wrist does.
fn is_plain_hand(topology: &Topology, joint: JointId) -> bool {
    topology.has_word(joint, &["hand"])
        && kind_named(topology.skeleton.name(joint)).is_none()
        && !topology.says(joint, &["finger"])
}

fn is_metacarpal(topology: &Topology, wrist: JointId, joints: &[JointId]) -> bool {
    let apart = |a: JointId, b: JointId| topology.positions[a].distance(topology.positions[b]);
    topology.says(joints[0], &PALM_WORDS)
        || joints.len() > 3 && apart(wrist, joints[0]) < 0.7 * apart(joints[0], joints[1])
}

fn find_thumb(topology: &Topology, wrist: JointId, chains: &mut [FingerChain]) {
    let distance = |chain: &FingerChain| topology.positions[chain.joints[0]].distance(topology.positions[wrist]);
    chains.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    let has_thumb = chains.iter().any(|chain| chain.kind == Some(FingerKind::Thumb));
    if let [nearest, next, ..] = chains
        && !has_thumb
        && nearest.kind.is_none()
        && distance(nearest) < THUMB_DISTANCE * distance(next)
    {
        nearest.kind = Some(FingerKind::Thumb);
    }
}

/// A last bone with no child lies along the same axis of its joint as the one before. One that only marks the fingertip is left out.
fn phalanges(topology: &Topology, wrist: JointId, joints: &[JointId]) -> Vec<Phalanx> {
    let skeleton = topology.skeleton;
    let at = |joint: JointId| topology.positions[joint];
    let is_marker = |joint: JointId| topology.has_word(joint, &["end", "leaf", "nub"]) && joint != joints[0];
    let phalanx = |(index, &joint): (usize, &JointId)| {
        let next = joints.get(index + 1).or(topology.branches[joint].first());
        let to_own = math::safe_inverse(&skeleton.matrix(skeleton.rest(), joint));
        let bone = match next {
            Some(&next) => to_own.transform_point3(at(next)),
            None if index > 0 => LAST_BONE * skeleton.rest()[joint].translation,
            None => LAST_BONE * to_own.transform_vector3(at(joint) - at(wrist)),
        };
        Phalanx { joint, bone }
    };
    joints.iter().enumerate().filter(|(_, joint)| !is_marker(**joint)).take(3).map(phalanx).collect()
}
