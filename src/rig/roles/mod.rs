//! Finds the humanoid in a skeleton: from its joints' names where they help, and from its shape where not.

mod by_name;
mod by_shape;
mod trunk;

use glam::{Quat, Vec3};

use super::topology::Topology;
use super::{JointId, JointVertices, LimbJoints, LimbKind, PerJoint, SIDES, Skeleton, Transform, stand_ins};
use crate::base::{Result, bail, names};

/// The roles that are found in a picture or a bare mesh, and that can be given there. `_L` is the figure's own left.
pub const FOUND_ROLES: [&str; 15] = [
    "pelvis",
    "neck",
    "head",
    "shoulder_L",
    "elbow_L",
    "wrist_L",
    "shoulder_R",
    "elbow_R",
    "wrist_R",
    "hip_L",
    "knee_L",
    "ankle_L",
    "hip_R",
    "knee_R",
    "ankle_R",
];
const ARM_ROLES: [&str; 3] = ["shoulder", "elbow", "wrist"];
const LEG_ROLES: [&str; 3] = ["hip", "knee", "ankle"];
const TRUNK_ROLES: [&str; 5] = ["pelvis", "spine", "chest", "neck", "head"];
const TOE: &str = "toe";
/// The roles that a humanoid can do without, less their sides.
const OPTIONAL_ROLES: [&str; 4] = ["spine", "chest", "neck", TOE];
/// The roles that some rigs keep outside the body's tree, as IK handles, less their sides.
const LOOSE_ROLES: [&str; 3] = ["ankle", TOE, "wrist"];
/// A skeleton with this many joints named after roles uses the role names themselves, and needs no guessing.
const ENOUGH_OWN_NAMES: usize = 12;

/// Leg lengths by which the feet must point backward for the names of the sides to be doubted.
const BACKWARD_FEET: f32 = 0.03;

#[derive(Clone, Debug)]
pub struct Roles {
    pub pelvis: JointId,
    pub head: JointId,
    /// Shoulder, elbow and wrist.
    pub arms: [LimbJoints; 2],
    /// Hip, knee and ankle.
    pub legs: [LimbJoints; 2],
    /// Turns the canonical axes (up +y, facing +z) into the figure's at rest.
    pub facing: Quat,
    /// Every joint's local transform in the canonical pose. The rig fills this in.
    pub canonical: PerJoint<Transform>,
    /// The bones of the fingers, where a file declares them. Their names are the same in all such files.
    pub fingers: Vec<(String, JointId)>,
    named: Vec<(String, JointId)>,
}

impl Roles {
    pub fn named(&self) -> impl Iterator<Item = (&str, JointId)> + Clone {
        self.named.iter().map(|(name, joint)| (name.as_str(), *joint))
    }

    pub fn find(&self, role: &str) -> Option<JointId> {
        self.named().find(|named| named.0 == role).map(|named| named.1)
    }

    /// The joints from the pelvis to the chest.
    pub fn torso(&self, skeleton: &Skeleton) -> Vec<JointId> {
        skeleton.path(self.pelvis, self.find("chest").unwrap_or(self.pelvis)).unwrap_or_else(|_| vec![self.pelvis])
    }

    /// The name of every role that a joint can have.
    pub fn all_names() -> Vec<String> {
        let paired = [&ARM_ROLES[..], &LEG_ROLES, &[TOE]].concat();
        let paired = SIDES.iter().flat_map(|side| paired.iter().map(move |role| format!("{role}{side}")));
        TRUNK_ROLES.iter().map(|&role| role.to_owned()).chain(paired).collect()
    }

    /// Whether a name is that of a toe on either side, such as `toe_L` or `toe_big_R`, which a humanoid may lack.
    pub fn is_toe(name: &str) -> bool {
        name.split_once('_').is_some_and(|(stem, _)| stem == TOE) && names::other_side(name).is_some()
    }

    /// Maps a skeleton, with `given` roles taken as they are. The error names the roles that were not found.
    pub fn detect(skeleton: &Skeleton, vertices: &JointVertices, given: &[(String, JointId)]) -> Result<Self> {
        let all = Self::all_names();
        for (role, _) in given {
            names::position("role", role, all.iter().map(String::as_str))?;
        }
        let topology = Topology::new(skeleton, vertices);
        let mut found = RoleMap(given.to_vec());
        let own = |role: &String| Some((role.clone(), skeleton.joints().position(|joint| &joint.name == role)?));
        let own: Vec<(String, JointId)> = all.iter().filter_map(own).collect();
        let is_guessed = own.len() < ENOUGH_OWN_NAMES;
        if is_guessed {
            found.guess(&topology);
        } else {
            for (role, joint) in own {
                found.offer(role, joint);
            }
        }
        let optional = |role: &str| OPTIONAL_ROLES.contains(&without_side(role));
        let missing: Vec<&str> =
            all.iter().map(String::as_str).filter(|role| !optional(role) && found.get(role).is_none()).collect();
        let (Some(pelvis), Some(head), Some(arms), Some(legs)) =
            (found.get("pelvis"), found.get("head"), found.pair(LimbKind::Arm), found.pair(LimbKind::Leg))
        else {
            bail!("found no joint for {}", missing.join(", "));
        };
        if is_guessed && given.is_empty() && !topology.is_upright(arms, legs) {
            bail!("its back does not rise from its legs, so it seems to stand on all fours");
        }
        let mut named = found.0;
        named.sort_by_key(|(role, _)| all.iter().position(|name| name == role));
        if is_guessed {
            check(skeleton, &named, pelvis)?;
        }
        let facing = topology.facing(arms, legs);
        Ok(Self { pelvis, head, arms, legs, facing, canonical: PerJoint::new(), fingers: Vec::new(), named })
    }

    /// As [`Self::detect`], for a skeleton with too few joints in some limbs. It is returned with stand-ins for those.
    pub fn detect_with_stand_ins(
        skeleton: &Skeleton,
        vertices: &JointVertices,
        given: &[(String, JointId)],
    ) -> Option<(Skeleton, Self)> {
        let (whole, mut known) = with_whole_limbs(skeleton, vertices).ok().filter(|(_, added)| !added.is_empty())?;
        known.retain(|own| given.iter().all(|other| other.0 != own.0 && other.1 != own.1));
        let roles = Self::detect(&whole, vertices, &[given, &known].concat()).ok()?;
        Topology::new(&whole, vertices).is_upright(roles.arms, roles.legs).then_some((whole, roles))
    }

    /// The same with its sides exchanged, if its feet point away from the way that the names say it faces. Some riggers
    /// name the sides as they see them from the front.
    pub fn facing_as_its_feet(mut self, skeleton: &Skeleton, vertices: &JointVertices) -> Self {
        let topology = Topology::new(skeleton, vertices);
        let forward = |leg: &LimbJoints| {
            let ahead = |point: Vec3| (point - topology.positions[leg.end]).dot(self.facing * Vec3::Z);
            let extent = topology
                .points_under(leg.end)
                .map(ahead)
                .fold([0f32; 2], |[back, front], at| [back.min(at), front.max(at)]);
            (extent[0] + extent[1]) / 2.0 / topology.positions[leg.upper].distance(topology.positions[leg.end])
        };
        if self.legs.iter().all(|leg| forward(leg) < -BACKWARD_FEET) {
            self.arms.reverse();
            self.legs.reverse();
            self.facing *= Quat::from_rotation_y(std::f32::consts::PI);
            let all = Self::all_names();
            for (role, _) in &mut self.named {
                *role = names::other_side(role).unwrap_or_else(|| role.clone());
            }
            self.named.sort_by_key(|(role, _)| all.iter().position(|name| name == role));
        }
        self
    }
}

/// The skeleton with stand-ins for the elbows, knees, hands and feet that its limbs lack, and those limbs' roles.
fn with_whole_limbs(skeleton: &Skeleton, vertices: &JointVertices) -> Result<(Skeleton, Vec<(String, JointId)>)> {
    let topology = Topology::new(skeleton, vertices);
    let mut whole = skeleton.clone();
    let mut roles = Vec::new();
    for (kind, side) in LimbKind::ALL.into_iter().flat_map(|kind| [(kind, 0), (kind, 1)]) {
        let Some(bones) = stand_ins::short_limb(&topology, kind, side) else { continue };
        let is_whole = |limb: LimbJoints| limb.lower != bones[0] && bones.contains(&limb.upper);
        if by_name::limb(&topology, kind, side).is_some_and(is_whole) {
            continue;
        }
        let names = RoleMap::limb_roles(kind, side);
        let joints;
        (whole, joints) = stand_ins::complete(&whole, vertices, &bones, kind)?;
        roles.extend(names.into_iter().zip(joints.all()));
    }
    Ok((whole, roles))
}

fn without_side(role: &str) -> &str {
    SIDES.iter().find_map(|side| role.strip_suffix(side)).unwrap_or(role)
}

/// No joint has two roles, and the pelvis carries all but the ends of limbs, which some rigs keep loose.
fn check(skeleton: &Skeleton, named: &[(String, JointId)], pelvis: JointId) -> Result<()> {
    for (index, (role, joint)) in named.iter().enumerate() {
        if let Some((other, _)) = named[..index].iter().find(|other| other.1 == *joint) {
            bail!("'{}' cannot be both {other} and {role}", skeleton.name(*joint));
        }
        if !LOOSE_ROLES.contains(&without_side(role)) {
            skeleton.path(pelvis, *joint).map_err(|error| error.within(format!("the pelvis must carry {role}")))?;
        } else if let Some((other, _)) = named.iter().find(|(other, top)| {
            let is_opposite = SIDES.iter().any(|side| other.ends_with(side) && !role.ends_with(side));
            is_opposite && skeleton.is_within(*joint, *top)
        }) {
            bail!("'{}' cannot be {role}, since it hangs from {other}", skeleton.name(*joint));
        }
    }
    Ok(())
}

/// The roles known so far. The first joint offered for a role keeps it.
struct RoleMap(Vec<(String, JointId)>);

impl RoleMap {
    fn get(&self, role: &str) -> Option<JointId> {
        self.0.iter().find(|found| found.0 == role).map(|found| found.1)
    }

    fn offer(&mut self, role: String, joint: JointId) {
        if self.0.iter().all(|found| found.0 != role && found.1 != joint) {
            self.0.push((role, joint));
        }
    }

    fn limb_roles(kind: LimbKind, side: usize) -> [String; 3] {
        (if kind == LimbKind::Leg { LEG_ROLES } else { ARM_ROLES }).map(|role| format!("{role}{}", SIDES[side]))
    }

    fn limb(&self, kind: LimbKind, side: usize) -> Option<LimbJoints> {
        let [upper, lower, end] = Self::limb_roles(kind, side).map(|role| self.get(&role));
        Some(LimbJoints { upper: upper?, lower: lower?, end: end? })
    }

    fn pair(&self, kind: LimbKind) -> Option<[LimbJoints; 2]> {
        Some([self.limb(kind, 0)?, self.limb(kind, 1)?])
    }

    /// Limbs first, by name or else by shape; the trunk is then what joins them.
    fn guess(&mut self, topology: &Topology) {
        let shapes = by_shape::limbs(topology);
        for (kind, shapes) in LimbKind::ALL.into_iter().zip(shapes) {
            for side in 0..2 {
                let joints = by_name::limb(topology, kind, side).or(shapes.map(|pair| pair[side]));
                for (role, joint) in
                    Self::limb_roles(kind, side).into_iter().zip(joints.into_iter().flat_map(LimbJoints::all))
                {
                    self.offer(role, joint);
                }
            }
        }
        for (side, suffix) in SIDES.into_iter().enumerate() {
            if let Some(toe) = self.limb(LimbKind::Leg, side).and_then(|leg| by_name::toe(topology, leg.end)) {
                self.offer(format!("{TOE}{suffix}"), toe);
            }
        }
        let tops = |kind| self.pair(kind).map(|pair| pair.map(|limb| limb.upper));
        for (role, joint) in trunk::roles(topology, tops(LimbKind::Arm), tops(LimbKind::Leg)) {
            self.offer(role.to_owned(), joint);
        }
    }
}
