//! Where copied rotations alone leave the target, before its feet are put right.

use glam::{Quat, Vec3};

use super::SUPPORTS;
use super::source_motion::{Sole, SourceMotion};
use super::transfer::Transfer;
use crate::rig::{JointId, Volume};

/// One instant of the performer (in leg lengths), and of the target with its rotations (from between its hips).
#[derive(Clone, Copy)]
pub struct Copied {
    pub hips: Vec3,
    pub soles: [Sole; 2],
    pub undersides: [Vec3; SUPPORTS],
    pub supports: [Vec3; SUPPORTS],
    pub hip_joints: [Vec3; 2],
    pub ankles: [Vec3; 2],
    pub tips: [Quat; 2],
    /// The height of the lowest point of the head and the torso.
    pub underside: f32,
}

impl Copied {
    /// `lean` turns the whole target further.
    pub fn at(source: &SourceMotion, transfer: &Transfer, time: f64, lean: Quat) -> Self {
        let target = &transfer.target;
        let source_pose = source.at(time);
        let skeleton = &target.rig.skeleton;
        let mut pose = transfer.pose(&source_pose);
        if lean != Quat::IDENTITY {
            skeleton.turn(&mut pose.joints, target.roles.pelvis, lean);
        }
        let from_hips = |joint: JointId| skeleton.position(&pose.joints, joint) - target.hips(&pose);
        let tip =
            |side: usize| skeleton.rotation(&pose.joints, target.leg(side).end) * target.feet[side].flat.conjugate();
        let underside =
            |volume: &Volume| volume.lowest(&skeleton.matrix(&pose.joints, volume.joint)) - target.hips(&pose).y;
        Self {
            hips: source_pose.hips,
            soles: source_pose.feet,
            undersides: source_pose.supports,
            supports: target.supports().map(|(joint, _)| from_hips(joint)),
            hip_joints: [0, 1].map(|side| from_hips(target.leg(side).upper)),
            ankles: [0, 1].map(|side| from_hips(target.leg(side).end)),
            tips: [0, 1].map(tip),
            underside: target.rig.volumes.iter().map(underside).fold(0.0, f32::min),
        }
    }

    pub fn moved(&self, offset: Vec3) -> Self {
        let soles = self.soles.map(|sole| Sole { heel: sole.heel + offset, toe: sole.toe + offset, ..sole });
        Self { hips: self.hips + offset, soles, undersides: self.undersides.map(|point| point + offset), ..*self }
    }
}
