//! Motion smear, as an animator draws it: the trailing side of a fast thing is pulled out into streaks.
//!
//! It moves vertices, so it is opaque, keeps its outline, and looks the same at any size and frame rate.

use std::sync::Arc;

use glam::{Vec3, Vec3A};

use crate::base::{Bounds, math, noise};
use crate::frame::{Camera, Item, ItemKind};

/// How far back a smear of 1 reaches.
pub const SMEAR_SECONDS: f64 = 0.04;
/// The travel in that time, in heights of the picture, at which a smear begins and is full; and that of a cut.
const SPEEDS: [f32; 2] = [0.035, 0.1];
const CUT: f32 = 0.6;
/// The cosine to the way back beyond which a surface trails.
const TRAILING: f32 = 0.5;
/// Streaks in the height of the picture, and the share of the smear that the gaps between them lack.
const STREAKS: f32 = 26.0;
const RAGGEDNESS: f32 = 0.45;

/// `earlier` is the same actor [`SMEAR_SECONDS`] before, and `carried` is how far the camera has gone since.
pub fn smear(items: &mut [Item], earlier: &[Item], carried: Vec3, camera: &Camera, amount: f32) {
    // A decal would come off its surface.
    for item in items.iter_mut().filter(|item| !item.is_decal()) {
        if let Some(before) = earlier.iter().find(|before| Arc::ptr_eq(&before.mesh, &item.mesh)) {
            smear_item(item, before, carried.into(), camera, amount);
        }
    }
}

fn smear_item(item: &mut Item, before: &Item, carried: Vec3A, camera: &Camera, amount: f32) {
    let bounds = Bounds::around(item.points());
    let height = 2.0 * camera.half_height(bounds.center());
    let axis = camera.rotation * Vec3A::Z;
    // Only across the picture: a surface that trailed toward the camera would cover its own face.
    let way_back = |(now, then): (&Vec3A, &Vec3A)| (then + carried - now).reject_from_normalized(axis);
    let ways: Vec<Vec3A> = item.vertices.positions.iter().zip(&before.vertices.positions).map(way_back).collect();
    let fastest = ways.iter().map(|way| way.length()).fold(0.0, f32::max) / height;
    if !(SPEEDS[0]..CUT).contains(&fastest) {
        return;
    }
    let outward: Vec<Vec3> = match item.kind {
        ItemKind::Drawing(_) => item.points().map(|point| (point - bounds.center()).normalize_or_zero()).collect(),
        _ => item.mesh.seamless_normals(&Vec::from_iter(item.points()), item.mirrored),
    };
    for ((position, way), outward) in item.vertices.positions.iter_mut().zip(ways).zip(outward) {
        let back = way.normalize_or_zero();
        let fast = math::smoothstep((way.length() / height - SPEEDS[0]) / (SPEEDS[1] - SPEEDS[0]));
        let trails = math::smoothstep((back.dot(outward.into()) - TRAILING) / (0.9 - TRAILING));
        let across = (*position - Vec3A::from(bounds.center())).dot(back.cross(axis)) / height;
        let gap = 0.5 + 0.5 * noise::smooth(0, [f64::from(across * STREAKS), 0.5], None) as f32;
        *position += way * (amount * fast * trails * (1.0 - RAGGEDNESS * gap));
    }
}
