//! Restates a pose in three dimensions as one in a drawing's plane, so that it reads from the front.
//!
//! A plain projection loses all that points at the viewer. Here each such motion is turned aside, into the plane that
//! [`Planes`] chooses for it. A pose that is in the plane already is left as it is.

mod limb_shape;
mod limbs;
mod planes;
mod whole_body;

use glam::{Affine3A, Vec2, Vec3, Vec3A};

use super::spec::PictureRig;
use crate::base::math;
use crate::rig::{JointId, JointSlice, PerJoint, Pose, Rig, Roles};
use limbs::LimbStager;
pub use planes::Planes;
pub use whole_body::stage_whole_body;

/// The sine of the largest turn that a flat head shows by parallax.
const MOST_LEAN: f32 = 0.6;
/// How far in front of its pivot a head is taken to be, as a share of its half width.
const HEAD_DEPTH: f32 = 0.22;
/// The cosine of the tilt from which a joint is shown from the side in any case.
const TIPPING: f32 = 0.55;
/// The shares of its length and of its width that a trunk keeps when it is seen edge on.
const SHORTEST_TRUNK: f32 = 0.7;
const NARROWEST_TRUNK: f32 = 0.7;

/// A humanoid's joints in the plane, from those in figure space. A z axis says how what has depth slides.
pub fn stage_humanoid(
    rig: &Rig,
    roles: &Roles,
    pose: &Pose,
    joints: &JointSlice<Affine3A>,
    planes: Planes,
    picture: Option<&PictureRig>,
) -> PerJoint<Affine3A> {
    let skeleton = &rig.skeleton;
    // Whatever is not staged itself goes with its parent, as hair does with the head.
    let carried = |staged: &JointSlice<Affine3A>, joint: JointId| {
        skeleton.parent(joint).map_or(joints[joint], |parent| staged[parent] * pose.joints[joint].matrix())
    };
    let mut staged = joints.to_vec();
    for &joint in skeleton.order() {
        let mut position = carried(&staged, joint).translation.truncate();
        if joint == roles.pelvis {
            position.x += planes.legs * joints[joint].translation.z;
        }
        staged[joint] = if joint == roles.head {
            let half_width = rig.volumes[0].shape.matrix3.x_axis.length();
            let slide = lean(&joints[joint]) * HEAD_DEPTH * half_width;
            upright(&joints[joint], planes.trunk, 0.0, position + slide)
        } else if skeleton.is_within(roles.head, joint) && skeleton.is_within(joint, roles.pelvis) {
            upright(&joints[joint], planes.trunk, 1.0, position)
        } else {
            carried(&staged, joint)
        };
    }
    let suppleness = picture.map_or(1.0, |picture| picture.leg_suppleness);
    let stager = LimbStager { rig, roles, pose, joints, planes, suppleness };
    for (index, limb) in rig.limbs.iter_enumerated() {
        let Some(placed) = stager.stage(index, &staged) else { continue };
        for joint in skeleton.subtree(limb.upper) {
            let own = [limb.upper, limb.lower, limb.end].iter().position(|&own| own == joint);
            staged[joint] = own.map_or_else(|| carried(&staged, joint), |own| placed[own]);
        }
    }
    if let Some(crotch) = picture.and_then(|picture| picture.crotch) {
        let at_rest = |joint: JointId| skeleton.position(skeleton.rest(), joint);
        let [left, right] =
            roles.legs.map(|leg| staged[leg.upper].transform_point3(at_rest(crotch) - at_rest(leg.upper)));
        staged[crotch].translation = left.midpoint(right).into();
    }
    staged
}

/// Which way a joint faces, across the picture. It eases toward its limit, where features would fold over the rim.
fn lean(joint: &Affine3A) -> Vec2 {
    let lean = joint.matrix3.z_axis.normalize_or_zero().truncate();
    let excess = lean.length_squared() / (MOST_LEAN * MOST_LEAN);
    lean / (1.0 + excess * excess).sqrt().sqrt()
}

/// A joint that points where its y axis is seen to, when forward counts as so far to the picture's right.
/// `foreshortening` is from 0, for a joint that keeps its shape, to 1.
fn upright(joint: &Affine3A, forward: f32, foreshortening: f32, position: Vec2) -> Affine3A {
    let [across, up] = [joint.matrix3.x_axis, joint.matrix3.y_axis];
    // Whatever tips right over must do so sideways, or it would flip in one frame.
    let tipped = math::smoothstep((TIPPING - up.normalize_or_zero().y) / TIPPING);
    let forward = forward + (1.0 - forward.abs()) * tipped * 1f32.copysign(forward);
    let seen_up = (up.truncate() + Vec2::X * forward * up.z).normalize_or(Vec2::Y);
    let shown = |axis: Vec3A, least: f32| {
        let lost = 1.0 - axis.truncate().length() / axis.length().max(1e-9);
        axis.length() * math::lerp(1.0, least, lost * foreshortening)
    };
    let mirror = joint.matrix3.determinant().signum();
    let scale = Vec2::new(shown(across, NARROWEST_TRUNK) * mirror, shown(up, SHORTEST_TRUNK));
    let mut flat = planar(-seen_up.perp(), scale, position);
    flat.matrix3.z_axis = lean(joint).extend(1.0).into();
    flat
}

/// `turn` is the unit vector to which x is turned.
fn planar(turn: Vec2, scale: Vec2, position: Vec2) -> Affine3A {
    let [x, y, position] = [turn * scale.x, turn.perp() * scale.y, position].map(|vector| vector.extend(0.0).into());
    Affine3A::from_cols(x, y, Vec3::Z.into(), position)
}
