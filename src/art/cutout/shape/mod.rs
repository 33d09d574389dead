//! From the cells that are ink to the figure: what its outline encloses, without gaps, specks or captions.

mod basins;
mod gaps;
mod pieces;

use glam::{IVec2, Vec3};

use super::filter::{bounds, paint, share};
use crate::art::grid::{ALL_STEPS, Grid, Mask};
use crate::base::Notes;

/// The least size of a figure, as a share of the picture's longer side.
const LEAST_SIZE: f32 = 0.06;
/// The greatest share of the picture that a figure covers.
const MOST_AREA: f32 = 0.97;

/// A picture, as cells.
pub struct Sheet<'a> {
    pub ink: &'a Mask,
    pub colors: &'a Grid<Vec3>,
    pub ground: Ground,
}

/// What a figure is drawn on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ground {
    Plain,
    /// Plain, and with no antialiasing.
    Pixels,
    Paper,
}

/// How much a region that the figure encloses looks like the background.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    Other,
    /// It has the background's color, but that is a white or a black, which many figures have too.
    Common,
    /// It has the background's color, which a figure seldom has by chance.
    Telling,
    /// It has the background's pattern.
    Certain,
}

/// The figure's cells, or nothing if there is no one figure.
pub fn find(sheet: &Sheet, likeness: impl Fn(&[IVec2]) -> Likeness, notes: &Notes) -> Option<Mask> {
    let marks = sheet.ink.pieces(&ALL_STEPS);
    // In cells. Gaps, lines and limbs are all measured against it.
    let size = bounds(marks.iter().max_by_key(|mark| mark.len())?).1.max_element() as f32;
    if size < LEAST_SIZE * sheet.ink.size().max_element() as f32 {
        return None;
    }
    let basins = basins::enclosed(sheet, size);
    let mut figure = sheet.ink.clone();
    for basin in &basins {
        paint(&mut figure, &basin.cells, true);
    }
    gaps::open(&mut figure, sheet, &basins, size, likeness);
    let figure = pieces::keep_figure(&figure, sheet.ground, notes)?;
    (share(figure.values(), |&is_in| is_in) <= MOST_AREA).then_some(figure)
}
