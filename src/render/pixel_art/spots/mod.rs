//! Eyes, brows, mouths and badges: small marks on a surface, which a vote among each pixel's samples would mangle.
//!
//! Each is lifted out of the samples and fitted to whole pixels, as a font's letters are hinted. So it has one shape
//! wherever it falls. It is put back last, where it runs into no line and no other spot.

mod find;
mod fit;

use glam::{IVec2, Vec2};

use super::palette::{Palette, Swatch, Tone};
use super::{Dot, Dots, dot_at};
use crate::art::grid::SIDE_STEPS;
pub use find::lift;

/// In pixels: the least area of a spot that is drawn, and of a brow.
const LEAST_AREA: f32 = 0.3;
const LEAST_BROW: f32 = 0.6;
/// The share of its pixels that a thin stroke really covers, at most.
const THIN: f32 = 0.7;
/// The squared pixels that a spot moves to be rid of a full clash, and the clash at which a brow is left out.
const CLASH_COST: f32 = 6.0;
const BROW_CLASH: f32 = 0.6;

pub struct Spot {
    /// From its top left corner.
    pixels: Vec<(IVec2, Swatch)>,
    /// Where its middle belongs, and the size and area that it had, in pixels.
    middle: Vec2,
    extent: Vec2,
    area: f32,
    host: Swatch,
    is_dark: bool,
    /// Whether it is a thin stroke over a larger spot. That is the one to be seen, so this is paler and gives way.
    is_brow: bool,
}

impl Spot {
    /// How badly it would sit with its corner on a pixel: the share of it that is off its surface or runs into a line.
    fn clash(&self, dots: &Dots, corner: IVec2) -> f32 {
        let clash = |&(pixel, _): &(IVec2, Swatch)| {
            let is_free = |step: IVec2| {
                dot_at(dots, corner + pixel + step).is_some_and(|dot| !dot.is_feature && dot.tone != Tone::Ink)
            };
            let is_on_host = dot_at(dots, corner + pixel).is_some_and(|dot| dot.base == self.host);
            let is_apart = !self.is_dark || SIDE_STEPS.into_iter().all(is_free);
            f32::from(!is_on_host) + f32::from(!is_apart)
        };
        self.pixels.iter().map(clash).sum::<f32>() / self.pixels.len() as f32
    }

    fn is_brow_of(&self, eye: &Self) -> bool {
        let way = eye.middle - self.middle;
        let is_over = way.x.abs() < 0.6 * eye.extent.x && way.y > 0.0 && way.y < 1.3 * eye.extent.max_element() + 0.5;
        self.is_dark && is_over && self.area < THIN * self.pixels.len() as f32
    }

    /// It may move by a pixel or two.
    pub fn stamp(&self, dots: &mut Dots, palette: &Palette) {
        let size = self.pixels.iter().fold(IVec2::ZERO, |size, &(pixel, _)| size.max(pixel + 1));
        let ideal = self.middle - size.as_vec2() / 2.0;
        let nearest = ideal.round().as_ivec2();
        let cost =
            |corner: IVec2| corner.as_vec2().distance_squared(ideal) + CLASH_COST * self.clash(dots, corner).sqrt();
        let places = (-2..=2).flat_map(|y| (-2..=2).map(move |x| nearest + IVec2::new(x, y)));
        let best = places.map(|corner| (corner, cost(corner))).min_by(|a, b| a.1.total_cmp(&b.1));
        let corner = best.map_or(nearest, |best| best.0);
        if self.is_brow && (self.area < LEAST_BROW || self.clash(dots, corner) > BROW_CLASH) {
            return;
        }
        for &(pixel, color) in &self.pixels {
            if let Some(under) = dot_at(dots, corner + pixel).filter(|dot| !dot.is_feature && dot.tone != Tone::Ink) {
                let base = if self.is_brow { palette.between(color, self.host) } else { color };
                dots[corner + pixel] = Some(Dot { base, tone: Tone::Base, is_feature: true, ..under });
            }
        }
    }
}
