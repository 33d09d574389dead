//! Cuts a drawing from a photo or a scan of paper, as scissors would, and takes the room's light out of its colors.

mod light;
mod page;
mod ruling;
mod table;

pub use page::{Page, has_grain};

use glam::{IVec2, Vec3};

use super::filter::{blurred, bounds, quantile, sample, tabulate};
use super::reduced::{Reduced, color_of, pixel_at, size_of_image, to_pixel};
use super::shape::{self, Ground, Likeness, Sheet};
use crate::art::grid::{Grid, Mask};
use crate::base::{Image, Notes};

/// The paper that is left around the figure, so that dark lines show on a dark page: as a share of the figure's size,
/// and at least, in cells.
const RIM: f32 = 0.007;
const LEAST_RIM: f32 = 1.5;
/// What reflects this share of the paper's light is made white.
const WHITE_POINT: f32 = 0.9;
/// Glare lifts all of a photo's inks. This share of the darkest is taken off them again, up to a limit.
const GLARE: f32 = 0.7;
const MOST_GLARE: f32 = 0.3;

pub fn cut_out(image: &Image, reduced: &Reduced, page: &Page, notes: &Notes) -> Option<Image> {
    let ink = page.ink();
    let sheet = Sheet { ink: &ink, colors: &page.reflected.map(|&color| color * 255.0), ground: Ground::Paper };
    let likeness = |region: &[IVec2]| if page.is_blank(region) { Likeness::Common } else { Likeness::Other };
    let figure = shape::find(&sheet, likeness, notes)?;

    let inked = figure.cells().filter(|&cell| figure[cell] && ink[cell]);
    let darkest = quantile(inked.map(|cell| page.reflected[cell].min_element()), 0.05);
    let black_point = (GLARE * darkest).min(MOST_GLARE);
    let erased = page.erased.map(|&is_erased| f32::from(is_erased));
    let depths = depths(&figure);
    let draw = |pixel: IVec2| {
        if depths[pixel / reduced.factor] < -1.5 {
            return [0; 4];
        }
        let point = reduced.point_of(pixel);
        let reflected = color_of(pixel_at(image, pixel)) / sample(&page.light.colors, point);
        let restored = ((reflected - black_point) / (WHITE_POINT - black_point)).clamp(Vec3::ZERO, Vec3::ONE);
        let color = restored.lerp(Vec3::ONE, sample(&erased, point));
        to_pixel(color * 255.0, (sample(&depths, point) + 0.5).clamp(0.0, 1.0))
    };
    Some(tabulate(size_of_image(image), draw).into_image())
}

/// How far each cell is inside the cut, in cells; negative outside it.
fn depths(figure: &Mask) -> Grid<f32> {
    let cells: Vec<IVec2> = figure.cells().filter(|&cell| figure[cell]).collect();
    let rim = (RIM * bounds(&cells).1.max_element() as f32).max(LEAST_RIM);
    // Smoothed, so that the cut does not follow each cell's corners.
    blurred(&figure.distances().map(|distance| rim + 0.5 - distance))
}
