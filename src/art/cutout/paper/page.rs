//! A photo of paper, as it would be under even light, and the ink on it.

use glam::{IVec2, Vec3};

use super::light::Light;
use super::{ruling, table};
use crate::art::cutout::filter::{border, extreme, flood, inset, median_color, quantile, share, tabulate, window};
use crate::art::cutout::reduced::luma;
use crate::art::grid::{Grid, Mask};

/// The least roughness of paper, in levels. A gradient's rounding has less.
const GRAIN: f32 = 0.3;
/// The least darkness that is ink, and the least that is ink even in a broad patch, which may otherwise be a shadow.
const FAINT_INK: f32 = 0.07;
const STRONG_INK: f32 = 0.3;
/// Ink is also this many times darker than the paper's usual grain.
const OVER_GRAIN: f32 = 4.5;
/// Half the width of a faint stroke, in cells.
const STROKE: i32 = 3;
/// With more of the picture's middle off the page than this, it is a photo of something else.
const MOST_TABLE: f32 = 0.25;

pub struct Page {
    pub light: Light,
    /// The share of the light that each cell reflects.
    pub reflected: Grid<Vec3>,
    /// The table and the ruled lines.
    pub erased: Mask,
    /// The share of the light that each cell takes from its darkest channel; 0 where it is erased.
    darkness: Grid<f32>,
}

impl Page {
    /// Nothing if the picture is not one of paper.
    pub fn find(colors: &Grid<Vec3>) -> Option<Self> {
        let size = colors.size();
        let light = Light::find(colors)?;
        let reflected = tabulate(size, |cell| colors[cell] / light.colors[cell]);
        let darkness = reflected.map(|color| (1.0 - color.min_element()).max(0.0));
        let table = table::find(&darkness, &light);
        let middle = table.cells().filter(|&cell| inset(cell, size) >= size.min_element() / 4);
        if share(middle, |cell| table[cell]) > MOST_TABLE {
            return None;
        }
        let rules = ruling::find(&darkness, &table);
        let erased = tabulate(size, |cell| table[cell] || rules[cell]);
        let darkness = tabulate(size, |cell| if erased[cell] { 0.0 } else { darkness[cell] });
        Some(Self { light, reflected, erased, darkness })
    }

    /// Strokes and patches of color, without the paper's grain or what is left of shadows.
    pub fn ink(&self) -> Mask {
        let (darkness, bare) = (&self.darkness, &self.light.bare);
        let broad = extreme(&extreme(darkness, STROKE, f32::min), STROKE, f32::max);
        let stroke = |cell: IVec2| darkness[cell] - broad[cell];
        let grain = quantile(bare.cells().filter(|&cell| bare[cell]).map(stroke), 0.5);
        let faint = FAINT_INK.max(OVER_GRAIN * grain);
        let is_over = |cell: IVec2, least: f32| {
            // A shadow is gray, so a patch of any other color is ink however pale it is.
            let is_colored = self.reflected[cell].max_element() - self.reflected[cell].min_element() > least;
            let least_patch = if bare[cell] && !is_colored { STRONG_INK } else { least + FAINT_INK / 2.0 };
            stroke(cell) > least || darkness[cell] > least_patch
        };
        // Faint ink counts only where it continues ink that is plain to see.
        let mut ink = bare.map(|_| false);
        flood(&mut ink, darkness.cells().filter(|&cell| is_over(cell, 2.0 * faint)), |cell| is_over(cell, faint));
        ink
    }

    /// Whether some cells are mostly bare paper.
    pub fn is_blank(&self, region: &[IVec2]) -> bool {
        share(region, |&cell| self.darkness[cell] < FAINT_INK) > 0.5
    }
}

/// Whether even the smoothest parts of a picture are rough, as they are in a photo.
pub fn has_grain(colors: &Grid<Vec3>) -> bool {
    const PATCH: i32 = 12;
    const STEP: i32 = 2;
    let border = border(colors.size());
    let usual = median_color(colors, &border);
    if share(border, |cell| colors[cell] == usual) > 0.5 {
        return false;
    }
    let level = |cell: IVec2| luma(colors[cell]);
    let bend = |cell: IVec2, step: IVec2| (level(cell) - level(cell - step).midpoint(level(cell + step))).abs();
    let roughness = |patch: IVec2| {
        let cells = window(PATCH / 2 - STEP - 1).map(|step| patch * PATCH + PATCH / 2 + step);
        let bends = cells.clone().map(|cell| bend(cell, IVec2::X * STEP).min(bend(cell, IVec2::Y * STEP)));
        2.0 * bends.sum::<f32>() / cells.count() as f32
    };
    let patches = Grid::from_fn(colors.size() / PATCH, roughness);
    quantile(patches.values().iter().copied(), 0.3) >= GRAIN
}
