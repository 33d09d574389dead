//! Warps a layer by pins: each goes exactly where it is told, and the picture follows smoothly around it.

use glam::Vec2;

use super::spec::{Warp, WarpPin};

/// Sweeps of the solver. Each pin outweighs its neighbors, so few are needed.
const SWEEPS: usize = 200;
/// By default a pin reaches this many times as far as the nearest other, or as it moves.
const REACH: f32 = 2.0;
const LONE_REACH: f32 = 4.0;

/// The displacement at p is Σ wᵢ φ(|p - pinᵢ| / radius), with Wendland's φ(r) = (1 - r)⁴ (4r + 1), which is smooth and
/// ends at 1. Asking that each pin gets its own displacement gives a positive definite system for the weights w, which
/// Gauss-Seidel solves.
pub struct WarpField<'a> {
    pins: &'a [WarpPin],
    weights: Vec<Vec2>,
    radius: f32,
}

impl<'a> WarpField<'a> {
    pub fn new(warp: &'a Warp) -> Self {
        let reach = |pin: &WarpPin| {
            let gaps = warp.pins.iter().map(|other| other.from.distance(pin.from)).filter(|&gap| gap > 0.0);
            (REACH * gaps.reduce(f32::min).unwrap_or(0.0)).max(LONE_REACH * pin.from.distance(pin.to))
        };
        let radius = warp.radius.unwrap_or_else(|| warp.pins.iter().map(reach).fold(1e-6, f32::max));
        let mut field = Self { pins: &warp.pins, weights: vec![Vec2::ZERO; warp.pins.len()], radius };
        for _ in 0..SWEEPS {
            for (index, pin) in warp.pins.iter().enumerate() {
                let missing = pin.to - pin.from - field.displacement(pin.from);
                field.weights[index] += missing;
            }
        }
        field
    }

    pub fn displacement(&self, point: Vec2) -> Vec2 {
        let pull = |(pin, weight): (&WarpPin, &Vec2)| {
            let far = (point.distance(pin.from) / self.radius).min(1.0);
            let near = (1.0 - far) * (1.0 - far);
            weight * (near * near * (4.0 * far + 1.0))
        };
        self.pins.iter().zip(&self.weights).map(pull).sum()
    }
}
