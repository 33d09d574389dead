//! What is behind the figure at each pixel, judged from the picture's border.

use glam::{IVec2, Vec3};

use super::checker::Checker;
use crate::art::cutout::filter::{border, clamped, flood, inpaint, median_color, quantile, sample, share};
use crate::art::cutout::reduced::{Reduced, difference, luma};
use crate::art::cutout::shape::Likeness;
use crate::art::grid::{Grid, Mask, SIDE_STEPS};
use crate::base::Image;

/// Differences, in levels: within one flat color; from one cell of a gradient to the next; and between a gradient and
/// its continuation beyond a limb that reaches the border.
const FLAT: f32 = 4.0;
const SMOOTH: f32 = 2.5;
const CONTINUED: f32 = 16.0;
/// The least share of the border that shows the background.
const LEAST_BORDER: f32 = 0.4;
/// A background is shaded if this share of it is not of its usual color.
const LEAST_SHADED: f32 = 0.03;
/// If this share of the border has the usual color, it takes that share instead.
const FLAT_BORDER: f32 = 0.95;
const LEAST_VIGNETTE: f32 = 0.65;
/// How many of the border's colors are tried as the background's.
const CANDIDATES: usize = 64;
/// Eyes, teeth and pupils are grays at least this near to white or black.
const NEAR_WHITE_OR_BLACK: f32 = 20.0;

pub enum Backdrop {
    Flat(Vec3),
    /// A color for each cell.
    Shaded(Grid<Vec3>),
    Checker(Checker),
}

impl Backdrop {
    pub fn checkered(image: &Image) -> Option<Self> {
        Checker::find(image).map(Self::Checker)
    }

    /// One color or a gradient. Nothing if the border is busy.
    pub fn smooth(colors: &Grid<Vec3>) -> Option<Self> {
        let border = border(colors.size());
        let usual = usual_color(colors, &border)?;
        let is_usual = |cell: IVec2| difference(colors[cell], usual) <= FLAT;
        let is_smooth = |cell: IVec2| {
            SIDE_STEPS.iter().all(|&step| difference(colors[cell], clamped(colors, cell + step)) <= SMOOTH)
        };
        let mut open = Mask::filled(colors.size(), false);
        flood(&mut open, border.iter().copied().filter(|&cell| is_usual(cell)), is_smooth);
        let shaded = share(open.cells().filter(|&cell| open[cell]), |cell| !is_usual(cell));
        let flat_border = share(border.iter().copied(), is_usual);
        // Within a border of one color, other colors are more likely a pale figure that the flood has run into.
        if shaded < LEAST_SHADED || flat_border > FLAT_BORDER && shaded < LEAST_VIGNETTE {
            return (flat_border >= LEAST_BORDER).then_some(Self::Flat(usual));
        }
        let guess = inpaint(colors, &open);
        let continues = |&cell: &IVec2| difference(colors[cell], guess[cell]) <= CONTINUED;
        flood(&mut open, border.iter().copied().filter(continues), is_smooth);
        (share(border, |cell| open[cell]) >= LEAST_BORDER).then(|| Self::Shaded(inpaint(colors, &open)))
    }

    /// Of its own edges, which JPEG rings around, in levels.
    pub fn contrast(&self) -> f32 {
        if let Self::Checker(checker) = self { checker.contrast() } else { 0.0 }
    }

    /// The background at a pixel, whose own color decides where a checkerboard's squares meet.
    pub fn behind(&self, reduced: &Reduced, pixel: IVec2, color: Vec3) -> Vec3 {
        match self {
            Self::Flat(flat) => *flat,
            Self::Shaded(colors) => sample(colors, reduced.point_of(pixel)),
            Self::Checker(checker) => checker.behind(pixel, color),
        }
    }

    /// How much some cells that the figure encloses look like the background.
    pub fn likeness(&self, reduced: &Reduced, region: &[IVec2]) -> Likeness {
        let colors = &reduced.colors;
        let pixel_of = |cell: IVec2| cell * reduced.factor + reduced.factor / 2;
        if let Self::Checker(checker) = self {
            let shows_through = checker.shows_in(region.iter().map(|&cell| (pixel_of(cell), colors[cell])));
            return if shows_through { Likeness::Certain } else { Likeness::Other };
        }
        let behind = |cell: IVec2| self.behind(reduced, pixel_of(cell), colors[cell]);
        let offsets = |channel: usize| region.iter().map(move |&cell| (colors[cell] - behind(cell))[channel]);
        let offset = Vec3::from([0, 1, 2].map(|channel| quantile(offsets(channel), 0.5)));
        let tolerance = if matches!(self, Self::Shaded(_)) { 2.0 * FLAT } else { FLAT };
        if difference(offset, Vec3::ZERO) > tolerance {
            return Likeness::Other;
        }
        let color = median_color(colors, region);
        let extreme = Vec3::splat(if luma(color) > 127.0 { 255.0 } else { 0.0 });
        if difference(color, extreme) <= NEAR_WHITE_OR_BLACK { Likeness::Common } else { Likeness::Telling }
    }
}

/// The color that most of the border has. The bottom counts for less, since a portrait's shirt may fill it.
fn usual_color(colors: &Grid<Vec3>, border: &[IVec2]) -> Option<Vec3> {
    let like = |color: Vec3| border.iter().copied().filter(move |&cell| difference(colors[cell], color) <= FLAT);
    let weight = |cell: IVec2| if 3 * cell.y > 2 * colors.size().y { 1 } else { 3 };
    let candidates = border.iter().step_by(border.len().div_ceil(CANDIDATES).max(1)).map(|&cell| colors[cell]);
    let best = candidates.max_by_key(|&color| like(color).map(weight).sum::<i32>())?;
    Some(median_color(colors, &like(best).collect::<Vec<_>>()))
}
