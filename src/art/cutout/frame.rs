//! A photo that was pasted on a larger page, or has bars at its sides, is itself what a first cut finds.

use glam::IVec2;

use super::filter::{share, tabulate};
use super::paper::has_grain;
use super::reduced::{Reduced, pixel_at, size_of_image};
use crate::art::Bitmap;
use crate::art::grid::Grid;
use crate::base::Image;

/// The least share of its box that a photo fills, and its least side in pixels.
const FULL: f32 = 0.97;
const LEAST_SIDE: i32 = 100;
/// Pixels left off each side of the photo, in which the frame is mixed.
const MARGIN: i32 = 3;

/// If what was cut out is a rectangle of photo, what `cut` makes of that, in its place.
pub fn cut_within(first: &Image, cut: impl FnOnce(&Image) -> Option<Image>) -> Option<Image> {
    let size = size_of_image(first);
    let is_drawn = |pixel: &[u8; 4]| pixel[3] >= 128;
    let [low, high] = Bitmap { image: first.clone(), corner: IVec2::ZERO }.drawn_within([IVec2::ZERO, size])?;
    let (low, extent) = (low + MARGIN, high - low - 2 * MARGIN);
    if extent.min_element() < LEAST_SIDE {
        return None;
    }
    let inner = tabulate(extent, |pixel| pixel_at(first, low + pixel)).into_image();
    if share(&inner.pixels, is_drawn) < FULL || !has_grain(&Reduced::of(&inner).colors) {
        return None;
    }
    let figure = Grid::of_image(&cut(&inner)?);
    Some(tabulate(size, |pixel| figure.get(pixel - low).copied().unwrap_or_default()).into_image())
}
