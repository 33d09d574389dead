//! A joint or a limb as the numbers that an emote would give it.

use glam::{EulerRot, Quat, Vec3};

use crate::base::{Result, bail, math};
use crate::rig::{JointId, JointSlice, LimbId, LimbPose, Rig, Transform};

/// `rx`, `ry` and `rz` as an emote would give them, and for a limb its `stretch`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Angles {
    pub degrees: Vec3,
    pub stretch: Option<f32>,
    /// Degrees that a limb's middle joint turns outward, after the angles.
    pub swivel: f32,
    /// An angle that is not given is as it is in the stance.
    pub is_given: [bool; 3],
}

/// A member's orientation in its parent's space, and for a limb its fold in radians.
pub(super) struct MemberPose {
    pub rotation: Quat,
    pub fold: f32,
}

/// Something that has [`Angles`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PoseTarget {
    Limb(LimbId),
    Joint(JointId),
}

impl PoseTarget {
    /// The limb that turns a joint's bone, or else the joint itself.
    pub fn turning(rig: &Rig, joint: JointId) -> Self {
        rig.limbs.position(|limb| limb.upper == joint || limb.lower == joint).map_or(Self::Joint(joint), Self::Limb)
    }

    pub fn named(rig: &Rig, name: &str, angles: &Angles) -> Result<Self> {
        match (rig.limb(name), rig.find_joint(name), angles.stretch) {
            (Ok(limb), None, _) | (Ok(limb), _, Some(_)) => Ok(Self::Limb(limb)),
            (_, Some(joint), None) => Ok(Self::Joint(joint)),
            (_, Some(_), Some(_)) => bail!("'{name}' is a joint, and only a limb has a stretch"),
            (_, None, _) => Err(rig.unknown_target(name)),
        }
    }

    /// A humanoid's joint goes by its role.
    pub fn name(self, rig: &Rig) -> &str {
        match self {
            Self::Limb(limb) => &rig.limbs[limb].name,
            Self::Joint(joint) => rig.joint_names().filter(|named| named.1 == joint).last().map_or("", |named| named.0),
        }
    }

    pub(super) fn shape(self, rig: &Rig, joints: &JointSlice<Transform>) -> MemberPose {
        match self {
            Self::Limb(limb) => {
                let shape = rig.limbs[limb].read(&rig.skeleton, joints);
                MemberPose { rotation: shape.frame(), fold: shape.fold }
            }
            Self::Joint(joint) => MemberPose { rotation: joints[joint].rotation, fold: 0.0 },
        }
    }

    /// The shape that some angles stand for. A limb that is given no stretch keeps `fold`.
    pub(super) fn shape_for(self, rig: &Rig, angles: &Angles, fold: f32) -> MemberPose {
        let stance = &rig.stance;
        let turn = math::from_degrees(Vec3::select(
            angles.is_given.into(),
            angles.degrees,
            self.angles(rig, &stance.pose.joints).degrees,
        ));
        match self {
            Self::Limb(limb) => {
                let limb = &rig.limbs[limb];
                let (aim, side) = if limb.is_mirrored() { (math::mirrored(turn), -1.0) } else { (turn, 1.0) };
                let aim = aim * limb.swivelling(side * angles.swivel);
                MemberPose {
                    rotation: limb.aimed(stance, aim, 1.0).frame(),
                    fold: angles.stretch.map_or(fold, LimbPose::fold_for),
                }
            }
            Self::Joint(joint) => {
                let axes = stance.axes(joint);
                MemberPose { rotation: axes.conjugate() * turn * axes * stance.pose.joints[joint].rotation, fold: 0.0 }
            }
        }
    }

    pub fn angles(self, rig: &Rig, joints: &JointSlice<Transform>) -> Angles {
        let stance = &rig.stance;
        let (turn, stretch) = match self {
            Self::Limb(limb) => {
                let shape = rig.limbs[limb].read(&rig.skeleton, joints);
                let limb = &rig.limbs[limb];
                let aim = limb.aim(stance, &shape);
                (if limb.is_mirrored() { math::mirrored(aim) } else { aim }, Some(shape.stretch().clamp(0.0, 1.0)))
            }
            Self::Joint(joint) => {
                let change = joints[joint].rotation * stance.pose.joints[joint].rotation.conjugate();
                (stance.axes(joint) * change * stance.axes(joint).conjugate(), None)
            }
        };
        let (z, y, x) = turn.normalize().to_euler(EulerRot::ZYX);
        Angles { degrees: Vec3::new(x, y, z) * 1f32.to_degrees(), stretch, swivel: 0.0, is_given: [true; 3] }
    }
}
