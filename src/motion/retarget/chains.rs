//! Passes turns from one skeleton's chains to another's, which may have other numbers of joints.

use glam::Quat;

use crate::base::math;
use crate::rig::{JointId, JointSlice, Skeleton, Transform};

/// A turn part of the way between those of two of the source's joints.
#[derive(Clone, Copy)]
pub struct JointSource {
    joints: [JointId; 2],
    share: f32,
}

/// Lays two chains side by side, end to end. A joint that has a source already keeps it.
pub fn link(sources: &mut JointSlice<Option<JointSource>>, from: &[JointId], to: &[JointId]) {
    for (index, &joint) in to.iter().enumerate().filter(|_| !from.is_empty()) {
        let place = index as f32 * (from.len() - 1) as f32 / (to.len() - 1).max(1) as f32;
        let joints = [place.floor(), place.ceil()].map(|place| from[place as usize]);
        sources[joint].get_or_insert(JointSource { joints, share: place.fract() });
    }
}

/// Turns each joint from its `neutral` orientation as its source has turned. One with no source follows its parent.
pub fn copy_turns(
    sources: &JointSlice<Option<JointSource>>,
    turns: &JointSlice<Quat>,
    neutral: &JointSlice<Quat>,
    skeleton: &Skeleton,
    locals: &mut JointSlice<Transform>,
) {
    let mut rotations = neutral.to_vec();
    for &joint in skeleton.order() {
        let parent = skeleton.parent(joint).map_or(Quat::IDENTITY, |parent| rotations[parent]);
        if let Some(JointSource { joints: [from, to], share }) = sources[joint] {
            let turn = math::slerp(turns[from], turns[to], share);
            locals[joint].rotation = (parent.conjugate() * turn * neutral[joint]).normalize();
        }
        rotations[joint] = parent * locals[joint].rotation;
    }
}
