//! Keeps a humanoid's limbs from dragging a cape, which hangs against them but is not worn on them.

use super::surface::Surface;
use super::weights::{Armature, Influences};

/// A cape is a loose piece that reaches from above the chest to below the pelvis, and there is all behind the body.
/// What a limb had of it goes to the joint of the trunk that carries that limb.
pub fn free_capes(weights: &mut [Influences], surface: &Surface, armature: &Armature, names: &[String]) {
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
    let is_in_trunk = |joint: &usize| !names[*joint].contains('_');
    let carrier = |joint: usize| armature.lineage(joint).find(is_in_trunk);
    for (influences, &piece) in weights.iter_mut().zip(&pieces) {
        let Span { is_high, is_low, is_ahead } = spans[piece as usize];
        if is_high && is_low && !is_ahead {
            for influence in influences {
                influence.0 = carrier(influence.0 as usize).unwrap_or(0) as u32;
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Span {
    is_high: bool,
    is_low: bool,
    is_ahead: bool,
}
