//! Which joint is the mirror image of which.

use glam::Vec3;

use super::{JointId, JointSlice, PerJoint, Skeleton, Transform};
use crate::base::names;

/// A joint with more children than this is a scene's root, whose children are paired by name alone.
const MOST_CHILDREN: usize = 64;

/// For each joint its counterpart on the other side, or itself. `neutral` is a pose that is much the same on both
/// sides of a plane of constant x.
pub fn counterparts(skeleton: &Skeleton, neutral: &JointSlice<Transform>) -> PerJoint<JointId> {
    // Joints that start at one point differ in where their branches lie.
    let mut sums: PerJoint<Vec3> = skeleton.matrices(neutral).iter().map(|joint| joint.translation.into()).collect();
    let sizes = skeleton.subtree_sizes();
    for &joint in skeleton.order().iter().rev() {
        if let Some(parent) = skeleton.parent(joint) {
            sums[parent] = sums[parent] + sums[joint];
        }
    }
    let mut others: PerJoint<JointId> = skeleton.ids().collect();
    for &joint in skeleton.order() {
        let by_name = names::opposites(skeleton.name(joint)).iter().find_map(|name| skeleton.find(name));
        let by_place = || {
            let parent = skeleton.parent(joint)?;
            let branch =
                |joint: JointId, from: JointId| sums[joint] / sizes[joint] as f32 - skeleton.position(neutral, from);
            let image = branch(joint, parent) * Vec3::new(-1.0, 1.0, 1.0);
            let miss = |other: JointId| branch(other, others[parent]).distance(image);
            let children =
                Some(skeleton.children(others[parent])).filter(|children| children.len() <= MOST_CHILDREN)?;
            let alike = children.iter().copied().filter(|&other| sizes[other] == sizes[joint]);
            alike.min_by(|&a, &b| miss(a).total_cmp(&miss(b)).then((a != joint).cmp(&(b != joint))))
        };
        others[joint] = by_name.or_else(by_place).unwrap_or(joint);
    }
    skeleton.ids().map(|joint| if others[others[joint]] == joint { others[joint] } else { joint }).collect()
}
