//! From posed joints to the matrices that move a figure's parts.

use glam::{Affine3A, Mat3, Mat3A, Quat, Vec3};

use crate::base::math;
use crate::rig::{JointId, JointSlice, PerJoint, Pose, Rig, Skeleton};

/// The share of its length that a drawn limb keeps when it points straight at the viewer.
const SHORTEST_SEEN: f32 = 0.35;

/// In a drawing, an extra node for the parts that foreshorten with a bone.
#[derive(Clone, Copy, Debug)]
pub struct StretchNode {
    pub node: JointId,
    /// The joint that it follows.
    pub joint: JointId,
    /// The joint that it stretches to.
    pub end: JointId,
}

/// A bone as it looks in the picture's plane.
struct ProjectedBone {
    /// Turns and moves the bone at rest to where it is seen.
    placement: Affine3A,
    rest_direction: Vec3,
    /// Its apparent length, as a share of that at rest.
    length: f32,
}

/// The joints' own matrices, with limb bones lengthened by their reach.
pub fn in_space(rig: &Rig, pose: &Pose, joints: &JointSlice<Affine3A>) -> PerJoint<Affine3A> {
    let mut matrices = joints.to_vec();
    for (limb, state) in rig.limbs.iter().zip(&pose.limbs).filter(|(_, state)| state.reach != 1.0) {
        for (joint, next) in [(limb.upper, limb.lower), (limb.lower, limb.end)] {
            matrices[joint] *= stretch_along(rest_bone(&rig.skeleton, joint, next).normalize_or_zero(), state.reach);
        }
    }
    matrices
}

/// A drawing's matrices: turns in the picture's plane, whatever its joints do out of it.
pub fn in_plane(rig: &Rig, stretch_nodes: &[StretchNode], joints: &JointSlice<Affine3A>) -> PerJoint<Affine3A> {
    let keeps_shape = rig.roles.is_some();
    let mut matrices: PerJoint<Affine3A> = joints.iter().map(|joint| flatten(joint, keeps_shape)).collect();
    for limb in &rig.limbs {
        matrices[limb.upper] = project(&rig.skeleton, joints, limb.upper, limb.lower).placement;
        matrices[limb.lower] = project(&rig.skeleton, joints, limb.lower, limb.end).placement;
    }
    for &StretchNode { node, joint, end } in stretch_nodes {
        let bone = project(&rig.skeleton, joints, joint, end);
        matrices[node] = bone.placement * stretch_along(bone.rest_direction, bone.length.max(SHORTEST_SEEN));
    }
    // What has depth slides across the picture as its joint's z axis leans, and stays as deep as it was.
    for (matrix, joint) in matrices.iter_mut().zip(joints) {
        matrix.matrix3.z_axis = joint.matrix3.z_axis.with_z(1.0);
    }
    matrices
}

fn rest_bone(skeleton: &Skeleton, joint: JointId, end: JointId) -> Vec3 {
    skeleton.relative(skeleton.rest(), end, Some(joint)).translation.into()
}

fn position_in_plane(joint: &Affine3A) -> Vec3 {
    Vec3::from(joint.translation).with_z(0.0)
}

/// A humanoid's head, hands and feet keep their shape through a turn that a drawing cannot make.
fn flatten(joint: &Affine3A, keeps_shape: bool) -> Affine3A {
    let Mat3A { x_axis: x, y_axis: y, .. } = joint.matrix3;
    let position = position_in_plane(joint);
    if !keeps_shape {
        return Affine3A::from_cols(x.with_z(0.0), y.with_z(0.0), Vec3::Z.into(), position.into());
    }
    // The rotation nearest to the upper 2x2 block. The small term settles it when the joint is seen edge on.
    let turn = Quat::from_rotation_z(libm::atan2f(x.y - y.x, x.x + y.y + 1e-3));
    Affine3A::from_scale_rotation_translation(Vec3::new(x.length(), y.length(), 1.0), turn, position)
}

fn project(skeleton: &Skeleton, joints: &JointSlice<Affine3A>, joint: JointId, end: JointId) -> ProjectedBone {
    let rest = rest_bone(skeleton, joint, end);
    let start = position_in_plane(&joints[joint]);
    let seen = position_in_plane(&joints[end]) - start;
    let turn = Quat::from_rotation_z(math::angle_about(rest, seen, Vec3::Z));
    ProjectedBone {
        placement: Affine3A::from_rotation_translation(turn, start),
        rest_direction: rest.normalize_or_zero(),
        length: seen.length() / rest.length().max(1e-9),
    }
}

/// Scales by `factor` along a unit direction d, and not across it: I + (factor - 1) d dᵀ.
fn stretch_along(direction: Vec3, factor: f32) -> Affine3A {
    let added = direction * (factor - 1.0);
    Affine3A::from_mat3(Mat3::IDENTITY + Mat3::from_cols(added * direction.x, added * direction.y, added * direction.z))
}
