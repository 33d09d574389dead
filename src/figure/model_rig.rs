//! The rig of a model: a humanoid, an animal or neither, on a tree that is put right where the file's will not do.

use super::declared::Declared;
use crate::base::{Notes, Result};
use crate::mesh::{self, Binding, Part};
use crate::rig::{self, JointId, JointVertices, LimbJoints, Reparenting, Rig, RigSpec, Roles, Skeleton};

/// Forearm lengths from the wrist within which a branch of the forearm is a finger.
const FINGER_DISTANCE: f32 = 0.4;

/// And within which the origin of a loose part is in the hand.
const PROP_DISTANCE: f32 = 1.2;

pub struct Anatomy {
    /// The file's joints at their own indices, and then any stand-ins.
    pub skeleton: Skeleton,
    pub roles: Option<Roles>,
}

impl Anatomy {
    /// Roles that are `given` must lead to a humanoid. The file's own come next, and a guess that fails leaves none.
    pub fn find(
        own: &Skeleton,
        parts: &[Part],
        vertices: &JointVertices,
        given: &[(String, JointId)],
        declared: &Declared,
        notes: &Notes,
    ) -> Result<Self> {
        let rejoined = rig::rejoined(own, vertices, &mesh::weighted_joints(parts, own))?;
        let skeleton = rejoined.as_ref().unwrap_or(own);
        let is_free = |own: &&(String, JointId)| given.iter().all(|other| other.0 != own.0 && other.1 != own.1);
        let known: Vec<_> = given.iter().chain(declared.roles.iter().filter(is_free)).cloned().collect();
        let mut found = humanoid(skeleton, vertices, &known);
        if let Err(error) = &found
            && known.len() > given.len()
        {
            notes.add(format!("the humanoid that it declares is not used: {error}"));
            found = humanoid(skeleton, vertices, given);
        }
        match found {
            Ok((skeleton, mut roles)) => {
                roles.fingers = declared.fingers.clone();
                Ok(Self { skeleton, roles: Some(roles) })
            }
            Err(_) if given.is_empty() => Ok(Self { skeleton: rig::with_whole_legs(skeleton, vertices)?, roles: None }),
            Err(error) => Err(error),
        }
    }
}

fn humanoid(skeleton: &Skeleton, vertices: &JointVertices, given: &[(String, JointId)]) -> Result<(Skeleton, Roles)> {
    let (skeleton, mut roles) = match Roles::detect(skeleton, vertices, given) {
        Ok(roles) => (skeleton.clone(), roles),
        Err(error) => Roles::detect_with_stand_ins(skeleton, vertices, given).ok_or(error)?,
    };
    if given.iter().all(|(role, _)| crate::base::names::other_side(role).is_none()) {
        roles = roles.facing_as_its_feet(&skeleton, vertices);
    }
    let loose = roles.legs.iter().chain(&roles.arms).filter(|limb| !skeleton.is_within(limb.end, limb.lower));
    let ends = loose.map(|limb| Reparenting { joint: limb.end, parent: limb.lower });
    let fingers = roles.arms.iter().flat_map(|&arm| fingers_on_forearm(&skeleton, arm));
    let props = loose_props(&skeleton, vertices, &roles);
    Ok((skeleton.reparented(&ends.chain(fingers).chain(props).collect::<Vec<_>>())?, roles))
}

/// A weapon may be tied to a hand by a constraint, which no file keeps. It is then outside the body, but lies in the hand.
fn loose_props(skeleton: &Skeleton, vertices: &JointVertices, roles: &Roles) -> Vec<Reparenting> {
    let at = |joint: JointId| skeleton.position(skeleton.rest(), joint);
    let in_hand = |joint: JointId| {
        let is_near = |arm: &&LimbJoints| {
            let reach = PROP_DISTANCE * at(arm.lower).distance(at(arm.end));
            arm.end != joint && at(joint).distance(at(arm.end)) < reach
        };
        roles.arms.iter().find(is_near).map(|arm| Reparenting { joint, parent: arm.end })
    };
    let is_loose = |&joint: &JointId| {
        !vertices.of(joint).is_empty()
            && skeleton.children(joint).is_empty()
            && !skeleton.is_within(joint, roles.pelvis)
    };
    skeleton.ids().filter(is_loose).filter_map(in_hand).collect()
}

/// Where fingers hang straight from a forearm, the middle one is the wrist, and must carry the others.
fn fingers_on_forearm(
    skeleton: &Skeleton,
    LimbJoints { lower: elbow, end: wrist, .. }: LimbJoints,
) -> Vec<Reparenting> {
    let at = |joint: JointId| skeleton.position(skeleton.rest(), joint);
    let is_finger = |&joint: &JointId| {
        joint != wrist
            && skeleton.joints()[joint].is_bone
            && !skeleton.children(joint).is_empty()
            && at(joint).distance(at(wrist)) < FINGER_DISTANCE * at(elbow).distance(at(wrist))
    };
    let fingers = skeleton.children(elbow).iter().copied().filter(is_finger);
    let fingers: Vec<_> = fingers.map(|joint| Reparenting { joint, parent: wrist }).collect();
    if skeleton.parent(wrist) == Some(elbow) && (2..=5).contains(&fingers.len()) { fingers } else { Vec::new() }
}

/// The parts that a skinned humanoid holds or wears, such as a sword or a stiff cape. No motion can bend them.
pub fn accessories(parts: &[Part], skeleton: &Skeleton, roles: &Roles) -> Vec<usize> {
    let has_weights = mesh::weighted_joints(parts, skeleton);
    let is_skinned = |top: JointId| skeleton.subtree(top).into_iter().any(|joint| has_weights[joint]);
    let is_accessory = |&index: &usize| {
        let Binding::Rigid(node) = parts[index].binding else { return false };
        let is_under = |top: JointId| skeleton.is_within(node, top);
        let bone = skeleton.lineage(node).find(|&joint| skeleton.joints()[joint].is_bone);
        let is_held = roles.arms.iter().any(|arm| is_under(arm.end) && is_skinned(arm.end));
        is_held || bone.is_some_and(|bone| has_weights[bone]) && !roles.legs.iter().any(|leg| is_under(leg.upper))
    };
    (0..parts.len()).filter(is_accessory).collect()
}

/// A rig that is measured on the model's own surface.
pub fn build(skeleton: Skeleton, mut spec: RigSpec, parts: &[Part], vertices: &JointVertices) -> Result<Rig> {
    if let Some(roles) = &spec.roles {
        let worn = accessories(parts, &skeleton, roles);
        let is_cape =
            |part: &Part| matches!(part.binding, Binding::Rigid(node) if rig::cape_joint(&skeleton, node).is_some());
        let body = parts.iter().enumerate().filter(|(index, part)| !worn.contains(index) || is_cape(part));
        spec.skin_points = body.flat_map(|(_, part)| part.skin_points()).collect();
        spec.surface = mesh::joint_surface(parts, &skeleton);
    }
    Rig::new(skeleton, RigSpec { finds_legs: true, ..spec }, vertices)
}
