//! Which pixels differ from the background by more than its noise.

use glam::IVec2;

use super::backdrop::Backdrop;
use crate::art::cutout::filter::{border, clamped, extreme, quantile, share, tabulate};
use crate::art::cutout::reduced::{Reduced, color_of, difference, pixel_at, pixels_of, size_of_image};
use crate::art::grid::{ALL_STEPS, Grid, Mask, SIDE_STEPS};
use crate::base::Image;

/// Contrasts, in levels: the most that is the very same color, and the most that is noise far from any edge.
const EXACT: u8 = 1;
const NOISE: f32 = 4.0;
/// JPEG rings around an edge, by up to this share of its contrast and for about so many pixels.
const RINGING: f32 = 0.16;
const RINGING_PIXELS: i32 = 6;
/// With fewer faint pixels than this share of an outline, the picture is not antialiased.
const MOST_FAINT: f32 = 0.12;

pub struct Key {
    /// How far each pixel is from the background, in levels.
    contrast: Grid<u8>,
    /// For each cell, the greatest contrast in it, and the greatest that is still background.
    peaks: Grid<u8>,
    thresholds: Grid<u8>,
    factor: i32,
    /// Whether each pixel is all figure or all background, as in pixel art.
    pub is_hard: bool,
}

impl Key {
    pub fn new(image: &Image, reduced: &Reduced, backdrop: &Backdrop) -> Self {
        let (size, factor) = (size_of_image(image), reduced.factor);
        let contrast = tabulate(size, |pixel| {
            let given = pixel_at(image, pixel);
            let color = color_of(given);
            if given[3] == 0 { 0 } else { (difference(color, backdrop.behind(reduced, pixel, color)) + 0.5) as u8 }
        });
        let peak = |cell| pixels_of(cell, factor, size).map(|pixel| contrast[pixel]).fold(0, u8::max);
        let peaks = tabulate(reduced.colors.size(), peak);
        let is_hard = has_hard_edges(&contrast);
        let thresholds = if is_hard { peaks.map(|_| EXACT) } else { thresholds(&peaks, factor, backdrop) };
        Self { contrast, peaks, thresholds, factor, is_hard }
    }

    /// The cells with any pixel that is not background, so that the thinnest outline stays closed.
    pub fn ink(&self) -> Mask {
        tabulate(self.peaks.size(), |cell| self.peaks[cell] > self.thresholds[cell])
    }

    pub fn is_ink(&self, pixel: IVec2) -> bool {
        self.contrast[pixel] > self.thresholds[pixel / self.factor]
    }
}

fn thresholds(peaks: &Grid<u8>, factor: i32, backdrop: &Backdrop) -> Grid<u8> {
    let grain = quantile(border(peaks.size()).iter().map(|&cell| f32::from(peaks[cell])), 0.3);
    let noise = NOISE.max(4.0 * grain) + RINGING * backdrop.contrast();
    let nearby = extreme(peaks, (RINGING_PIXELS / factor).max(1), u8::max);
    nearby.map(|&peak| (noise + RINGING * f32::from(peak)) as u8)
}

/// Antialiasing and JPEG both leave pixels along an outline that are far fainter than their neighbors.
fn has_hard_edges(contrast: &Grid<u8>) -> bool {
    let is_on_outline = |&pixel: &IVec2| {
        contrast[pixel] > EXACT && SIDE_STEPS.iter().any(|&step| clamped(contrast, pixel + step) <= EXACT)
    };
    let is_faint = |pixel: IVec2| {
        f32::from(contrast[pixel]) < NOISE
            || ALL_STEPS.iter().any(|&step| clamped(contrast, pixel + step) / 4 > contrast[pixel])
    };
    share(contrast.cells().filter(is_on_outline), is_faint) < MOST_FAINT
}
