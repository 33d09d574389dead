//! Copies rotations. Each joint turns from its own canonical pose as its counterpart does from its own,
//! which takes care of T-poses, A-poses and bone roll at once.

use std::sync::Arc;

use glam::Quat;

use super::Humanoid;
use super::chains::{self, JointSource, copy_turns};
use super::source_motion::{SourceMotion, SourcePose};

use crate::rig::{DialId, JointId, PerJoint, Pose, Rig};

pub struct Transfer {
    original: Arc<Rig>,
    mirror: bool,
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
        let mut link = |from: &[JointId], to: &[JointId]| chains::link(&mut joint_sources, from, to);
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

        let same = |(index, dial): (DialId, &crate::rig::Dial)| Some((index, target.rig.dial(&dial.name).ok()?));
        let dials = original.rig.dials.iter_enumerated().filter_map(same).collect();
        Self {
            canonical: target.rig.skeleton.rotations(&target.roles.canonical),
            original: original.rig.clone(),
            mirror: source.mirror,
            target,
            joint_sources,
            dials,
        }
    }

    /// The target turned as the performer is, with its pelvis where it stands.
    pub fn pose(&self, source_pose: &SourcePose) -> Pose {
        let rig = &self.target.rig;
        let mut pose = rig.stance.pose.clone();
        copy_turns(&self.joint_sources, &source_pose.turns, &self.canonical, &rig.skeleton, &mut pose.joints);
        for (side, hand) in rig.hands.iter().enumerate() {
            if let (Some(hand), Some(model)) = (hand, &self.original.hands[side ^ usize::from(self.mirror)]) {
                let shape = model.read(&self.original.skeleton, &source_pose.pose.joints);
                hand.copy(model, &shape, &rig.skeleton, &mut pose.joints);
            }
        }
        for &(from, to) in &self.dials {
            pose.dials[to] = source_pose.pose.dials[from];
        }
        pose.body.squash = source_pose.pose.body.squash;
        pose
    }
}
