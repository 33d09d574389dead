//! Poses stored for single frames, over whatever else an actor plays.
//!
//! What is carried from one pose to the next is its difference from the motion below. On a figure that stands still
//! this is animation from pose to pose; on one that moves, it is a correction that keeps the motion.

use std::collections::BTreeMap;
use std::f32::consts::PI;
use std::sync::Arc;

use glam::{EulerRot, Quat, Vec3};

use super::{BindContext, Mark, MarkKind, Motion, Scope, Timing};
use crate::base::{Origin, Result, bail, math};
use crate::rig::{JointId, JointSlice, LimbId, LimbPose, Pose, Rig, Transform};

#[derive(Clone, Debug)]
pub struct StoredPose {
    pub time: f64,
    /// Seconds before and after over which it gives way, where no other pose of the same target follows on.
    pub fade: f64,
    pub targets: BTreeMap<String, Angles>,
    pub origin: Origin,
}

/// `rx`, `ry` and `rz` as an emote would give them, and for a limb its `stretch`.
#[derive(Clone, Copy, Debug)]
pub struct Angles {
    pub degrees: Vec3,
    pub stretch: Option<f32>,
}

/// A member's orientation in its parent's space, and for a limb its fold in radians.
struct MemberPose {
    rotation: Quat,
    fold: f32,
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

    fn named(rig: &Rig, name: &str, angles: &Angles) -> Result<Self> {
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

    fn shape(self, rig: &Rig, joints: &JointSlice<Transform>) -> MemberPose {
        match self {
            Self::Limb(limb) => {
                let shape = rig.limbs[limb].read(&rig.skeleton, joints);
                MemberPose { rotation: shape.frame(), fold: shape.fold }
            }
            Self::Joint(joint) => MemberPose { rotation: joints[joint].rotation, fold: 0.0 },
        }
    }

    /// The shape that some angles stand for. A limb that is given no stretch keeps `fold`.
    fn shape_for(self, rig: &Rig, angles: &Angles, fold: f32) -> MemberPose {
        let stance = &rig.stance;
        let turn = math::from_degrees(angles.degrees);
        match self {
            Self::Limb(limb) => {
                let limb = &rig.limbs[limb];
                let aim = if limb.is_mirrored() { math::mirrored(turn) } else { turn };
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
        Angles { degrees: Vec3::new(x, y, z) * 1f32.to_degrees(), stretch }
    }
}

/// A pose of one member, as its difference from the motion below.
#[derive(Clone, Copy)]
struct Correction {
    time: f64,
    fade: f64,
    turn: Quat,
    fold: f32,
}

struct Corrected {
    below: Arc<dyn Motion>,
    rig: Arc<Rig>,
    period: Option<f64>,
    /// Each list is in time order.
    members: BTreeMap<PoseTarget, Vec<Correction>>,
}

/// A motion that passes exactly through some poses.
pub fn through(poses: &[StoredPose], below: Arc<dyn Motion>, context: &BindContext) -> Result<Arc<dyn Motion>> {
    if poses.is_empty() {
        return Ok(below);
    }
    let rig = &context.rig;
    let mut members = BTreeMap::<PoseTarget, Vec<Correction>>::new();
    for StoredPose { time, fade, targets, origin } in poses {
        let joints = below.pose(*time).joints;
        for (name, angles) in targets {
            let member = PoseTarget::named(rig, name, angles).map_err(|error| error.at(origin))?;
            let from = member.shape(rig, &joints);
            let to = member.shape_for(rig, angles, from.fold);
            let correction = Correction {
                time: *time,
                fade: *fade,
                turn: to.rotation * from.rotation.conjugate(),
                fold: to.fold - from.fold,
            };
            members.entry(member).or_default().push(correction);
        }
    }
    for corrections in members.values_mut() {
        corrections.sort_by(|a, b| a.time.total_cmp(&b.time));
    }
    Ok(Arc::new(Corrected { below, rig: rig.clone(), period: context.period, members }))
}

/// What a list of corrections asks for at one time.
struct Adjustment {
    turn: Quat,
    fold: f32,
    weight: f32,
}

fn adjustment_at(corrections: &[Correction], time: f64) -> Adjustment {
    let next = corrections.partition_point(|correction| correction.time <= time);
    let [from, to] = [next.max(1) - 1, next.min(corrections.len() - 1)].map(|index| corrections[index]);
    if from.time < to.time {
        let share = math::smoothstep(((time - from.time) / (to.time - from.time)) as f32);
        return Adjustment {
            turn: math::slerp(from.turn, to.turn, share),
            fold: math::lerp(from.fold, to.fold, share),
            weight: 1.0,
        };
    }
    // Times in a file are rounded, and a pose with no fade must still reach its frame.
    let away = ((time - to.time).abs() - 1e-4).max(0.0);
    Adjustment { turn: to.turn, fold: to.fold, weight: 1.0 - math::smoothstep((away / to.fade.max(1e-9)) as f32) }
}

impl Motion for Corrected {
    fn pose(&self, time: f64) -> Pose {
        let mut pose = self.below.pose(time);
        let rig = &*self.rig;
        // In a loop, a pose near one end fades across the seam.
        let times = [time - self.period.unwrap_or(0.0), time + self.period.unwrap_or(0.0), time];
        for (&member, corrections) in &self.members {
            let strongest = times
                .map(|time| adjustment_at(corrections, time))
                .into_iter()
                .max_by(|a, b| a.weight.total_cmp(&b.weight));
            let Some(Adjustment { turn, fold, weight }) = strongest.filter(|strongest| strongest.weight > 0.0) else {
                continue;
            };
            let below = member.shape(rig, &pose.joints);
            let rotation = (math::slerp(Quat::IDENTITY, turn, weight) * below.rotation).normalize();
            match member {
                PoseTarget::Joint(joint) => pose.joints[joint].rotation = rotation,
                PoseTarget::Limb(limb) => {
                    let fold = (below.fold + fold * weight).clamp(below.fold.min(0.0), PI);
                    rig.limbs[limb].write(&rig.skeleton, &mut pose.joints, LimbPose::from_frame(rotation, fold));
                    pose.limbs[limb].contact.weight *= 1.0 - weight;
                    pose.limbs[limb].blend_touches(&[], 1.0 - weight, 0.0);
                }
            }
        }
        pose
    }

    fn timing(&self) -> Timing {
        let below = self.below.timing();
        let later = self
            .members
            .values()
            .flatten()
            .map(|correction| correction.time)
            .filter(|&time| time > below.duration + 1e-3);
        Timing { duration: later.fold(below.duration, f64::max), ..below }
    }

    fn scope(&self) -> Scope {
        self.below.scope()
    }

    fn marks(&self, until: f64) -> Vec<Mark> {
        let keys =
            self.members.values().flatten().map(|correction| Mark { time: correction.time, kind: MarkKind::Key });
        keys.filter(|mark| mark.time <= until).chain(self.below.marks(until)).collect()
    }
}
