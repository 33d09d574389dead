//! The figure's edge at the full size: how much of each pixel is figure, and its color without the background's.

use glam::{IVec2, Vec3};

use super::backdrop::Backdrop;
use super::key::Key;
use crate::art::cutout::filter::{paint, tabulate, window};
use crate::art::cutout::reduced::{Reduced, color_of, pixel_at, size_of_image, to_luma_chroma, to_pixel};
use crate::art::grid::{Mask, SIDE_STEPS};
use crate::base::Image;

/// How many pixels deep the background may be mixed into the figure.
const EDGE_DEPTH: usize = 3;
/// A slit narrower than a pixel, as between fingers, is followed this deep while it has less of the figure than that.
const SLIT_DEPTH: usize = 16;
const SLIT: f32 = 0.75;
/// How far from a pixel its pure color is looked for, in pixels.
const REACH: i32 = 2;
/// What a color loses as a pixel's pure color, for each level of the pixel that it cannot explain.
const MISFIT_COST: f32 = 3.0;
/// A pixel with more of the figure than this is all figure.
const SOLID: f32 = 0.92;

/// `figure` is of cells.
pub fn draw(image: &Image, reduced: &Reduced, backdrop: &Backdrop, key: &Key, figure: &Mask) -> Image {
    let mut inside = tabulate(size_of_image(image), |pixel| figure[pixel / reduced.factor]);
    let mut edge = edge_of(&inside);
    // A cell on the outline holds some pixels of background too.
    for _ in 0..2 * (reduced.factor - 1) {
        let (ink, bare): (Vec<IVec2>, Vec<IVec2>) = edge.iter().partition(|&&pixel| key.is_ink(pixel));
        edge = [ink, peel(&mut inside, &bare)].concat();
        edge.sort_unstable_by_key(|pixel| (pixel.y, pixel.x));
        edge.dedup();
    }
    let mut result = tabulate(inside.size(), |pixel| if inside[pixel] { pixel_at(image, pixel) } else { [0; 4] });
    if key.is_hard {
        return result.into_image();
    }
    let mut unseen = inside.clone();
    for depth in 0..SLIT_DEPTH {
        let mut mixed = Vec::new();
        for &pixel in &edge {
            let behind = backdrop.behind(reduced, pixel, color_of(pixel_at(image, pixel)));
            let (pure, alpha) = unmix(image, &inside, pixel, behind);
            // Alpha never falls on the way in, or a pale fill would fade behind a faint outline.
            let outer = SIDE_STEPS.iter().map(|&step| pixel + step).filter(|&next| unseen.get(next) == Some(&false));
            let alpha = alpha.max(f32::from(outer.map(|next| result[next][3]).min().unwrap_or(0)) / 255.0);
            if alpha < if depth < EDGE_DEPTH { SOLID } else { SLIT } {
                result[pixel] = to_pixel(pure, alpha);
                mixed.push(pixel);
            }
        }
        paint(&mut unseen, &edge, false);
        edge = peel(&mut unseen, &mixed);
        edge.retain(|&pixel| key.is_ink(pixel));
    }
    result.into_image()
}

/// The pixels of a shape that are beside one outside it.
fn edge_of(shape: &Mask) -> Vec<IVec2> {
    let is_exposed = |pixel: IVec2| SIDE_STEPS.iter().any(|&step| shape.get(pixel + step) == Some(&false));
    shape.cells().filter(|&pixel| shape[pixel] && is_exposed(pixel)).collect()
}

/// Takes some pixels from a shape, and gives those that this lays bare.
fn peel(shape: &mut Mask, pixels: &[IVec2]) -> Vec<IVec2> {
    paint(shape, pixels, false);
    let beside = pixels.iter().flat_map(|&pixel| SIDE_STEPS.map(|step| pixel + step));
    let mut bare: Vec<IVec2> = beside.filter(|&pixel| shape.has(pixel)).collect();
    bare.sort_unstable_by_key(|pixel| (pixel.y, pixel.x));
    bare.dedup();
    bare
}

/// A pixel as a blend of the background and a color nearby: that color, and its share.
///
/// Of the colors that explain the pixel, the farthest from the background is taken to be the pure one.
fn unmix(image: &Image, inside: &Mask, pixel: IVec2, behind: Vec3) -> (Vec3, f32) {
    let color = color_of(pixel_at(image, pixel));
    let offset = to_luma_chroma(color - behind);
    let mut best = (color, 1.0);
    let mut best_score = offset.length();
    for near in window(REACH).map(|step| pixel + step).filter(|&near| inside.has(near)) {
        let pure = color_of(pixel_at(image, near));
        let full = to_luma_chroma(pure - behind);
        let alpha = (offset.dot(full) / full.length_squared().max(1.0)).clamp(0.0, 1.0);
        let score = full.length() - MISFIT_COST * offset.distance(full * alpha);
        if score > best_score {
            best = (pure, alpha);
            best_score = score;
        }
    }
    best
}
