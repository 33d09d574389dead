//! The band of shine that is drawn across hair: a jagged ring round the crown, which tapers off to the sides.
//!
//! It goes mostly by where a point is on the head, and a little by its normal, so that each lock shifts its own piece.

use std::f32::consts::FRAC_1_SQRT_2;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{Mat3A, Vec2, Vec3A, Vec3Swizzles};

use super::lanes::saturate;
use crate::base::Bounds;
use crate::frame::Item;

/// The cosine to the ring's axis at its middle, and half its width in that measure.
const RING: f32 = 0.8;
const HALF_WIDTH: f32 = 0.04;
/// How far the ring's axis leans toward the camera, which bows it as the eye expects.
const LEAN: f32 = 0.27;
const NORMAL_SHARE: f32 = 0.18;
/// Across the head, in radii: half the ring's length, how far its middle is toward the light, and one tooth.
const HALF_LENGTH: f32 = 0.56;
const TOWARD_LIGHT: f32 = 0.35;
const TOOTH: f32 = 0.17;

pub(super) struct Sheen {
    center: Vec3A,
    axis: Vec3A,
    right: Vec3A,
    shift: f32,
}

impl Sheen {
    /// Long hair is taken for a ball at the top of it.
    pub fn new(item: &Item, axes: &Mat3A, light: Vec3A) -> Self {
        let bounds = Bounds::around(item.vertices.positions.iter().copied());
        let radius = bounds.size().x.min(bounds.size().z) / 2.0;
        // The top is judged from where the ball is 45° steep, which leaves out a tuft or a knot.
        let is_outer = |point: &&Vec3A| (point.xz() - bounds.center().xz()).length_squared() > 0.5 * radius * radius;
        let slope = item.vertices.positions.iter().filter(is_outer).fold(bounds.min.y, |top, point| top.max(point.y));
        let center = bounds.center().with_y(slope - FRAC_1_SQRT_2 * radius);
        let axis = (axes.y_axis + axes.z_axis * LEAN).normalize();
        Self { center: center.into(), axis, right: axes.x_axis, shift: TOWARD_LIGHT * light.dot(axes.x_axis) }
    }

    /// How far across the ring a vertex is, and how far above it.
    #[inline]
    pub fn place(&self, item: &Item, vertex: usize) -> Vec2 {
        let outward = (item.vertices.positions[vertex] - self.center).normalize_or_zero();
        let normal = item.vertices.normals.get(vertex).map_or(outward, |normal| normal.normalize_or_zero());
        Vec2::new(outward.dot(self.right) - self.shift, outward.lerp(normal, NORMAL_SHARE).dot(self.axis) - RING)
    }

    /// Whether a triangle whose corners are so far above it may have some of it.
    #[inline]
    pub fn may_cross(rises: [f32; 3]) -> bool {
        let rises = Vec3A::from(rises);
        rises.min_element() < 2.0 * HALF_WIDTH && rises.max_element() > -2.0 * HALF_WIDTH
    }

    /// How much of some pixels it covers. `sharpness` is the pixels in a unit of rise.
    #[inline(always)]
    pub fn cover<S: Simd>([across, rise]: [f32x8<S>; 2], sharpness: f32) -> f32x8<S> {
        let teeth = across * (1.0 / TOOTH) + 64.0;
        let tooth = (teeth.fract() - 0.5).abs() * 2.0;
        let taper = across * across * (-1.0 / (HALF_LENGTH * HALF_LENGTH)) + 1.0;
        let half = (taper * (tooth * 0.8 + 0.45)) * HALF_WIDTH;
        saturate((half - (rise + half * 0.3).abs()) * sharpness + 0.5) * saturate(taper * 16.0)
    }
}
