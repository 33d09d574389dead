//! What shows around the page.

use glam::IVec2;

use super::light::Light;
use crate::art::cutout::filter::{border, extreme, flood, inset, is_corner};
use crate::art::grid::{Grid, Mask};

/// The least darkness of a table. A lighter one passes for paper, which is removed as well.
const DARK: f32 = 0.15;
/// The least stretch of the border that a table takes, as a share of the shorter side: along a side, or at a corner.
/// A figure that touches the border takes less.
const ALONG_SIDE: f32 = 0.4;
const AT_CORNER: f32 = 0.08;
/// Cells of the page that go with the table, for its blurred edge and its shadow.
const MARGIN: i32 = 4;

pub fn find(darkness: &Grid<f32>, light: &Light) -> Mask {
    let size = darkness.size();
    // A sliver of table is as thin as a stroke, so it was taken for a mark on paper.
    let is_off_page = |cell: IVec2| !light.bare[cell] || darkness[cell] > DARK && inset(cell, size) <= light.stroke;
    let is_long = |run: &&[IVec2]| {
        let least = if run.iter().any(|&cell| is_corner(cell, size)) { AT_CORNER } else { ALONG_SIDE };
        run.len() as f32 >= least * size.min_element() as f32
    };
    let border = border(size);
    let seeds = border.split(|&cell| !is_off_page(cell)).filter(is_long).flatten();
    let mut table = Mask::filled(size, false);
    flood(&mut table, seeds.copied(), is_off_page);
    extreme(&table, MARGIN, |a, b| a | b)
}
