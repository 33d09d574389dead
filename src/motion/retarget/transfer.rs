//! Copies rotations. Each joint turns from its own canonical pose as its counterpart does from its own,
//! which takes care of T-poses, A-poses and bone roll at once.

use glam::Quat;

use super::Humanoid;
use super::performer::{Performer, Reading};
use crate::base::math;
use crate::rig::{Pose, Transform};

/// A turn part of the way between those of two of the performer's joints.
#[derive(Clone, Copy)]
struct Link {
    joints: [usize; 2],
    share: f32,
}

pub struct Transfer {
    pub target: Humanoid,
    /// For each joint of the target. One with no link follows its parent.
    links: Vec<Option<Link>>,
    canonical: Vec<Quat>,
    /// The performer's dials and the target's of the same names.
    pub dials: Vec<(usize, usize)>,
}

impl Humanoid {
    fn chest(&self) -> usize {
        self.roles.find("chest").unwrap_or(self.roles.pelvis)
    }

    fn between(&self, top: usize, bottom: usize) -> Vec<usize> {
        self.rig.skeleton.path(top, bottom).unwrap_or_else(|_| vec![bottom])
    }

    fn collar_bone(&self, side: usize) -> Option<usize> {
        let skeleton = &self.rig.skeleton;
        skeleton.parent(self.roles.arms[side][0]).filter(|&joint| !skeleton.is_within(self.roles.head, joint))
    }
}

impl Transfer {
    pub fn new(performer: &Performer, target: Humanoid) -> Self {
        let source = &performer.humanoid;
        let mut links = vec![None; target.rig.skeleton.len()];
        // Chains of different lengths are laid side by side, end to end.
        let mut link = |from: &[usize], to: &[usize]| {
            for (index, &joint) in to.iter().enumerate() {
                let place = index as f32 * (from.len() - 1) as f32 / (to.len() - 1).max(1) as f32;
                let joints = [place.floor(), place.ceil()].map(|place| from[place as usize]);
                links[joint].get_or_insert(Link { joints, share: place.fract() });
            }
        };
        link(
            &source.between(source.roles.pelvis, source.chest()),
            &target.between(target.roles.pelvis, target.chest()),
        );
        link(&source.between(source.chest(), source.roles.head), &target.between(target.chest(), target.roles.head));
        for side in 0..2 {
            let other = side ^ usize::from(performer.mirror);
            link(&source.roles.arms[other], &target.roles.arms[side]);
            link(&source.roles.legs[other], &target.roles.legs[side]);
            if let (Some(from), Some(to)) = (source.collar_bone(other), target.collar_bone(side)) {
                link(&[from], &[to]);
            }
        }
        let same = |(index, dial): (usize, &crate::rig::Dial)| Some((index, target.rig.dial(&dial.name).ok()?));
        let dials = source.rig.dials.iter().enumerate().filter_map(same).collect();
        Self { canonical: target.rotations(&target.roles.canonical), target, links, dials }
    }

    /// The target turned as the performer is, with its pelvis where it stands.
    pub fn pose(&self, reading: &Reading) -> Pose {
        let rig = &self.target.rig;
        let mut rotations = self.canonical.clone();
        let mut pose = rig.stance.pose.clone();
        for &joint in rig.skeleton.order() {
            let parent = rig.skeleton.parent(joint).map_or(Quat::IDENTITY, |parent| rotations[parent]);
            let Transform { rotation, .. } = &mut pose.joints[joint];
            if let Some(Link { joints: [from, to], share }) = self.links[joint] {
                let turn = math::slerp(reading.turns[from], reading.turns[to], share);
                *rotation = (parent.conjugate() * turn * self.canonical[joint]).normalize();
            }
            rotations[joint] = parent * *rotation;
        }
        for &(from, to) in &self.dials {
            pose.dials[to] = reading.pose.dials[from];
        }
        pose.body.squash = reading.pose.body.squash;
        pose
    }
}
