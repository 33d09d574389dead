//! The gray checkerboard that stands for transparency, painted into a picture that was saved from a screen.

use glam::{IVec2, Vec2, Vec3};

use crate::art::cutout::filter::{border, quantile, share};
use crate::art::cutout::reduced::{color_of, difference, luma, pixel_at, size_of_image};
use crate::art::grid::center_of;
use crate::base::Image;

/// The least difference between the two grays, in levels.
const LEAST_CONTRAST: f32 = 8.0;
/// How far a pixel may be from its gray, as a share of that difference.
const TONE_TOLERANCE: f32 = 0.33;
/// The least side of a square, in pixels, and the fewest lines between squares along each axis.
const LEAST_SQUARE: f32 = 3.5;
const LEAST_SEAMS: usize = 4;
/// Pixels on either side of a seam that may be a blend of the two grays.
const SEAM_BLUR: f32 = 1.5;
/// The least share of the border that the pattern explains. One color would explain half.
const LEAST_FIT: f32 = 0.7;
/// The least share of a gap that each gray has.
const LEAST_TONE: f32 = 0.2;
/// Pixels from the border at which the pattern is tested too.
const INSET: IVec2 = IVec2::splat(3);
/// How many lines across the picture are searched for seams.
const SCANS: i32 = 200;

pub struct Checker {
    /// Of the squares whose column and row add up to an even number, and of the others.
    tones: [Vec3; 2],
    /// A corner of a square, and its sides, in pixels.
    corner: Vec2,
    square: Vec2,
}

impl Checker {
    pub fn find(image: &Image) -> Option<Self> {
        let color_at = |pixel: IVec2| color_of(pixel_at(image, pixel));
        let border = border(size_of_image(image));
        let is_gray = |color: &Vec3| color.max_element() - color.min_element() < LEAST_CONTRAST;
        let grays = || border.iter().map(|&pixel| color_at(pixel)).filter(is_gray).map(luma);
        let [dark, light] = [0.25, 0.75].map(|share| quantile(grays(), share));
        if light - dark < LEAST_CONTRAST {
            return None;
        }
        let (left, width) = fit_seams(&seams(image, IVec2::X, [dark, light]))?;
        let (top, height) = fit_seams(&seams(image, IVec2::Y, [dark, light]))?;
        let (corner, square) = (Vec2::new(left, top), Vec2::new(width, height));
        // The border itself may lie along seams.
        let last = size_of_image(image) - 1;
        let rim = border.iter().flat_map(|&pixel| [pixel, pixel.max(INSET).min(last - INSET).max(IVec2::ZERO)]);
        let fits = |checker: &Self| {
            let clear_of_seams = rim.clone().filter(|&pixel| !checker.is_on_seam(pixel));
            let misfit = |pixel: IVec2| difference(color_at(pixel), checker.tones[checker.parity(pixel)]);
            share(clear_of_seams, |pixel| misfit(pixel) < TONE_TOLERANCE * checker.contrast()) >= LEAST_FIT
        };
        [[dark, light], [light, dark]]
            .map(|tones| Self { tones: tones.map(Vec3::splat), corner, square })
            .into_iter()
            .find(fits)
    }

    /// Between its two grays, in levels.
    pub fn contrast(&self) -> f32 {
        difference(self.tones[0], self.tones[1])
    }

    /// In squares from the corner.
    fn place(&self, pixel: IVec2) -> Vec2 {
        (center_of(pixel) - self.corner) / self.square
    }

    fn parity(&self, pixel: IVec2) -> usize {
        (self.place(pixel).floor().as_ivec2().element_sum() & 1) as usize
    }

    fn is_on_seam(&self, pixel: IVec2) -> bool {
        let place = self.place(pixel);
        ((place - place.round()).abs() * self.square).min_element() < SEAM_BLUR
    }

    /// On a seam, the blend of the two grays that is nearest to the pixel's color.
    pub fn behind(&self, pixel: IVec2, color: Vec3) -> Vec3 {
        let [a, b] = self.tones;
        if self.is_on_seam(pixel) {
            Vec3::splat(luma(color)).clamp(a.min(b), a.max(b))
        } else {
            self.tones[self.parity(pixel)]
        }
    }

    /// Whether some pixels, with their colors, have both grays in the right places.
    pub fn shows_in(&self, pixels: impl Iterator<Item = (IVec2, Vec3)> + Clone) -> bool {
        let tolerance = TONE_TOLERANCE * self.contrast();
        let clear_of_seams = pixels.filter(|&(pixel, _)| !self.is_on_seam(pixel));
        (0..2).all(|parity| {
            let has_tone =
                |(pixel, color)| self.parity(pixel) == parity && difference(color, self.tones[parity]) < tolerance;
            share(clear_of_seams.clone(), has_tone) > LEAST_TONE
        })
    }
}

/// The places along an axis at which many lines of pixels change from one gray to the other.
fn seams(image: &Image, axis: IVec2, [dark, light]: [f32; 2]) -> Vec<f32> {
    let size = size_of_image(image);
    let across = IVec2::ONE - axis;
    let is_tone = |level: f32, tone: f32| (level - tone).abs() < TONE_TOLERANCE * (light - dark);
    let changes_at = |place: i32| {
        let lines = (0..size.dot(across)).step_by((size.dot(across) / SCANS + 1) as usize);
        share(lines, |line| {
            let level = |place: i32| luma(color_of(pixel_at(image, axis * place + across * line)));
            let [before, after] = [level(place - 1), level(place + 1)];
            is_tone(before.min(after), dark) && is_tone(before.max(after), light)
        })
    };
    let changes: Vec<(i32, f32)> = (1..size.dot(axis) - 1).map(|place| (place, changes_at(place))).collect();
    let least = 0.25 * changes.iter().map(|change| change.1).fold(0.0, f32::max);
    let runs = changes.split(|change| change.1 <= least).filter(|run| !run.is_empty());
    runs.map(|run| (run[0].0 + run[run.len() - 1].0 + 1) as f32 / 2.0).collect()
}

/// The first of some evenly spaced places, and their spacing. The figure may hide some of them.
fn fit_seams(seams: &[f32]) -> Option<(f32, f32)> {
    let gaps = || seams.windows(2).map(|pair| pair[1] - pair[0]);
    let usual = quantile(gaps(), 0.5);
    if seams.len() < LEAST_SEAMS || usual < LEAST_SQUARE {
        return None;
    }
    // A picture that was scaled has squares of a fractional size, which only the mean shows.
    let single: Vec<f32> = gaps().filter(|gap| (gap - usual).abs() <= 1.0).collect();
    let rough = single.iter().sum::<f32>() / single.len() as f32;
    let span = seams[seams.len() - 1] - seams[0];
    let spacing = span / (span / rough).round();
    let slips = seams.iter().map(|seam| (seam - seams[0]) / spacing).map(|place| place - place.round());
    Some((seams[0] + quantile(slips, 0.5) * spacing, spacing))
}
