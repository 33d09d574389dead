//! Copies rotations. Each joint turns from its own canonical pose as its counterpart does from its own,
//! which takes care of T-poses, A-poses and bone roll at once.

use glam::Quat;

use super::Humanoid;
use super::source_motion::{SourceMotion, SourcePose};
use crate::base::{math, names};
use crate::rig::{DialId, JointId, PerJoint, Pose, Transform};

/// A turn part of the way between those of two of the performer's joints.
#[derive(Clone, Copy)]
struct JointSource {
    joints: [JointId; 2],
    share: f32,
}

pub struct Transfer {
    pub target: Humanoid,
    /// For each joint of the target. One with none follows its parent.
    joint_sources: PerJoint<Option<JointSource>>,
    canonical: PerJoint<Quat>,
    /// The performer's dials and the target's of the same names.
    pub dials: Vec<(DialId, DialId)>,
}

impl Humanoid {
    fn chest(&self) -> JointId {
        self.roles.find("chest").unwrap_or(self.roles.pelvis)
    }

    fn between(&self, top: JointId, bottom: JointId) -> Vec<JointId> {
        self.rig.skeleton.path(top, bottom).unwrap_or_else(|_| vec![bottom])
    }

    fn collar_bone(&self, side: usize) -> Option<JointId> {
        let skeleton = &self.rig.skeleton;
        skeleton.parent(self.roles.arms[side].upper).filter(|&joint| !skeleton.is_within(self.roles.head, joint))
    }
}

impl Transfer {
    pub fn new(source: &SourceMotion, target: Humanoid) -> Self {
        let original = &source.humanoid;
        let mut joint_sources = target.rig.skeleton.per_joint(None);
        // Chains of different lengths are laid side by side, end to end.
        let mut link = |from: &[JointId], to: &[JointId]| {
            for (index, &joint) in to.iter().enumerate() {
                let place = index as f32 * (from.len() - 1) as f32 / (to.len() - 1).max(1) as f32;
                let joints = [place.floor(), place.ceil()].map(|place| from[place as usize]);
                joint_sources[joint].get_or_insert(JointSource { joints, share: place.fract() });
            }
        };
        link(
            &original.between(original.roles.pelvis, original.chest()),
            &target.between(target.roles.pelvis, target.chest()),
        );
        link(
            &original.between(original.chest(), original.roles.head),
            &target.between(target.chest(), target.roles.head),
        );
        for side in 0..2 {
            let other = side ^ usize::from(source.mirror);
            link(&original.roles.arms[other].all(), &target.roles.arms[side].all());
            link(&original.roles.legs[other].all(), &target.roles.legs[side].all());
            if let (Some(from), Some(to)) = (original.collar_bone(other), target.collar_bone(side)) {
                link(&[from], &[to]);
            }
        }
        for (name, to) in &target.roles.fingers {
            let name = if source.mirror { names::other_side(name) } else { Some(name.clone()) };
            if let Some((_, from)) = original.roles.fingers.iter().find(|finger| Some(&finger.0) == name.as_ref()) {
                link(&[*from], &[*to]);
            }
        }
        let same = |(index, dial): (DialId, &crate::rig::Dial)| Some((index, target.rig.dial(&dial.name).ok()?));
        let dials = original.rig.dials.iter_enumerated().filter_map(same).collect();
        Self { canonical: target.rotations(&target.roles.canonical), target, joint_sources, dials }
    }

    /// The target turned as the performer is, with its pelvis where it stands.
    pub fn pose(&self, source_pose: &SourcePose) -> Pose {
        let rig = &self.target.rig;
        let mut rotations = self.canonical.clone();
        let mut pose = rig.stance.pose.clone();
        for &joint in rig.skeleton.order() {
            let parent = rig.skeleton.parent(joint).map_or(Quat::IDENTITY, |parent| rotations[parent]);
            let Transform { rotation, .. } = &mut pose.joints[joint];
            if let Some(JointSource { joints: [from, to], share }) = self.joint_sources[joint] {
                let turn = math::slerp(source_pose.turns[from], source_pose.turns[to], share);
                *rotation = (parent.conjugate() * turn * self.canonical[joint]).normalize();
            }
            rotations[joint] = parent * *rotation;
        }
        for &(from, to) in &self.dials {
            pose.dials[to] = source_pose.pose.dials[from];
        }
        pose.body.squash = source_pose.pose.body.squash;
        pose
    }
}
