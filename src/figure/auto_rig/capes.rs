//! Keeps a humanoid's limbs from dragging a cape, which hangs against them but is not worn on them.

use super::surface::Surface;
use super::weights::{Armature, Influences};

/// A cape is a loose piece that reaches from above the chest to below the pelvis, and there is all behind the body.
/// It gets a joint of its own, `cape`, on the chest.
pub fn free_capes(weights: &mut [Influences], surface: &Surface, armature: &mut Armature, names: &mut Vec<String>) {
    let joint = |name: &str| names.iter().position(|own| own == name).unwrap_or(0);
    let [pelvis, chest] = ["pelvis", "chest"].map(|name| armature.positions[joint(name)]);
    let pieces = surface.pieces(&surface.welded());
    let mut spans = vec![Span::default(); pieces.len()];
    for (point, &piece) in surface.points.iter().zip(&pieces) {
        let span = &mut spans[piece as usize];
        span.is_high |= point.y > chest.y;
        span.is_low |= point.y < pelvis.y;
        span.is_ahead |= point.y < pelvis.y && point.z > pelvis.z;
    }
    let is_cape =
        |&point: &usize| matches!(spans[pieces[point] as usize], Span { is_high: true, is_low: true, is_ahead: false });
    let points: Vec<usize> = (0..pieces.len()).filter(is_cape).collect();
    if points.is_empty() {
        return;
    }
    for &point in &points {
        weights[point] = Influences::default();
        weights[point][0] = (names.len() as u32, 1.0);
    }
    let top = points.iter().map(|&point| surface.points[point].y).fold(f32::MIN, f32::max);
    armature.parents.push(Some(joint("chest")));
    armature.positions.push(armature.positions[joint("neck")].with_y(top));
    names.push("cape".into());
}

#[derive(Clone, Copy, Default)]
struct Span {
    is_high: bool,
    is_low: bool,
    is_ahead: bool,
}
