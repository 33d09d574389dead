//! Says how much a body with some joints looks like a humanoid, and not like an animal or a chair.

use glam::Vec3;

use super::arms::Arm;
use super::body::{Body, ramp};
use super::legs::Legs;
use super::neck::Neck;
use super::roles::Joints;

/// The score of legs that cannot be seen, as under a gown. The rest must then be plain.
const GOWN: f32 = 0.3;
/// The score of a head that is no wider than its neck.
const NO_NECK: f32 = 0.6;
/// The score of a body with more that could be arms, such as pigtails or a spider's legs.
const RIVALS: f32 = 0.42;
/// The share of its height by which a body may lean off its middle.
const LEAN: f32 = 0.035;

/// The product of the evidence, from 0 to 1, and what its weakest part says.
pub fn judge(
    body: &Body,
    joints: &Joints<Vec3>,
    arms: &[Option<Arm>; 2],
    legs: &Legs,
    neck: Option<&Neck>,
) -> (f32, &'static str) {
    let height = body.height();
    let [left, right] = arms.each_ref().map(|arm| arm.as_ref().map_or(0.0, |arm| arm.score));
    let back = joints.arms[0][0].midpoint(joints.arms[1][0]) - joints.pelvis;
    let has_neck = neck.is_some_and(Neck::is_clear);
    let head = neck.map_or(0.0, |neck| ramp(neck.head_radius / height, 0.015, 0.04));
    let stance = ramp((legs.crotch - body.floor) / height, 0.03, 0.09)
        * ramp(leg_slant(joints), 0.8, 0.5)
        * ramp(legs.roundness(body), 0.25, 0.5);
    let astray = share_of(body, |point| (point.z - joints.pelvis.z).abs() > 0.3 * height);
    let is_near_solid = |point: Vec3| {
        [0.0, LEAN, -LEAN].into_iter().any(|aside| body.volume.at(point + Vec3::X * aside * height).is_some())
    };
    let mirrored = share_of(body, |point| is_near_solid(body.mirrored(point)));
    let has_rivals = arms.iter().flatten().any(|arm| arm.has_rival);
    let evidence = [
        (ramp(astray, 0.2, 0.08), "it is too long from front to back"),
        ((left * right).sqrt(), "no two arms stand clear of its body"),
        (
            if has_neck && legs.crotch < body.floor + 0.09 * height { stance.max(GOWN) } else { stance },
            "it does not stand on two legs",
        ),
        (if has_neck { head } else { NO_NECK * head }, "it has no head above its shoulders"),
        (ramp(back.z.abs() / back.y.max(1.0), 0.7, 0.35), "its back is not upright"),
        (ramp(mirrored, 0.65, 0.88), "its two sides are not alike"),
        (ramp(limb_mismatch(body, joints) / height, 0.12, 0.05), "its limbs are not in pairs"),
        (if has_rivals { RIVALS } else { 1.0 }, "it has too many limbs"),
        (ramp(arm_span(joints) / height, 2.0, 1.4), "its arms are too long"),
    ];
    let weakest = evidence.iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or("", |weakest| weakest.1);
    (evidence.iter().map(|part| part.0).product(), weakest)
}

fn share_of(body: &Body, is_counted: impl Fn(Vec3) -> bool) -> f32 {
    let count = body.volume.count();
    (0..count).filter(|&voxel| is_counted(body.volume.center(voxel))).count() as f32 / count as f32
}

/// How far the shoulders or the hips are from being each other's mirror images.
fn limb_mismatch(body: &Body, joints: &Joints<Vec3>) -> f32 {
    let [arms, legs] = [joints.arms, joints.legs].map(|[left, right]| left[0].distance(body.mirrored(right[0])));
    arms.max(legs)
}

/// The sine of the largest angle that a thigh or a shin makes with the vertical.
fn leg_slant(joints: &Joints<Vec3>) -> f32 {
    let bones = joints.legs.into_iter().flat_map(|[hip, knee, ankle]| [knee - hip, ankle - knee]);
    bones.map(|bone| bone.normalize_or_zero().with_y(0.0).length()).fold(0.0, f32::max)
}

/// From wrist to wrist, by way of the joints between.
fn arm_span(joints: &Joints<Vec3>) -> f32 {
    let [left, right] = joints.arms.map(|[shoulder, elbow, wrist]| shoulder.distance(elbow) + elbow.distance(wrist));
    left + right + joints.arms[0][0].distance(joints.arms[1][0])
}
