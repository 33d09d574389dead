//! The color that bare paper would have at each cell, under the room's light and shadows.

use std::cmp::Reverse;

use glam::{IVec2, Vec3};

use crate::art::cutout::filter::{blurred, clamped, extreme, inpaint, inset, median_color, paint, share, tabulate};
use crate::art::cutout::reduced::luma;
use crate::art::grid::{Grid, Mask, SIDE_STEPS};

/// Half the width of the widest stroke, as a share of the picture's longer side. What is wider is a patch of color.
const WIDEST_STROKE: f32 = 0.02;
/// Light changes by less than this share over two cells. A steeper change is the edge of a patch, or of the page.
const STEEP: f32 = 0.06;
/// Paper has at least this luma, a tint within this of gray, and this share of the picture.
const LEAST_LUMA: f32 = 80.0;
const MOST_TINT: f32 = 0.3;
const LEAST_PAGE: f32 = 0.2;
/// A shadow leaves at least this share of the light, and changes its tint by no more than this.
const DEEPEST_SHADOW: f32 = 0.42;
const SHADOW_TINT: f32 = 0.14;
/// The least share of the picture that is taken for a shadow with no border to come from.
const LEAST_SHADOW: f32 = 0.01;
/// An area inside the drawing is paper if this share of it has that share of the light around the drawing.
const LIT_AREA: f32 = 0.3;
const LIT: f32 = 0.92;
/// Half the width of a hard shadow's edge, in cells.
const SHADOW_EDGE: i32 = 4;

pub struct Light {
    /// No channel is under 1.
    pub colors: Grid<Vec3>,
    /// Where there is paper, with no more than strokes on it.
    pub bare: Mask,
    /// Half the width of the widest stroke, in cells.
    pub stroke: i32,
}

impl Light {
    /// Nothing if the picture shows no page.
    pub fn find(colors: &Grid<Vec3>) -> Option<Self> {
        let stroke = (WIDEST_STROKE * colors.size().max_element() as f32).ceil() as i32;
        // A closing takes strokes away, and leaves the edges of shadows where they are.
        let unmarked = extreme(&extreme(&blurred(colors), stroke, Vec3::max), stroke, Vec3::min);
        let bare = bare_paper(&unmarked)?;
        Some(Self { colors: inpaint(&unmarked, &bare).map(|color| color.max(Vec3::ONE)), bare, stroke })
    }
}

/// A color whatever its brightness. Gray is 1 in each channel.
fn tint(color: Vec3) -> Vec3 {
    (color + 1.0) / (luma(color) + 1.0)
}

fn bare_paper(unmarked: &Grid<Vec3>) -> Option<Mask> {
    let size = unmarked.size();
    let is_even = |cell: IVec2| {
        let change = |axis: IVec2| (clamped(unmarked, cell + axis) - clamped(unmarked, cell - axis)).abs();
        change(IVec2::X).max(change(IVec2::Y)).max_element() < STEEP * luma(unmarked[cell])
    };
    let mut areas = tabulate(size, is_even).pieces(&SIDE_STEPS);
    areas.sort_by_key(|area| Reverse(area.len()));
    let colors: Vec<Vec3> = areas.iter().map(|area| median_color(unmarked, area)).collect();

    // The table may be larger than the page, but it is darker or farther out.
    let could_be_paper = |color: Vec3| luma(color) >= LEAST_LUMA && tint(color).abs_diff_eq(Vec3::ONE, MOST_TINT);
    let weight = |area: &[IVec2], color: Vec3| {
        let central: i64 = area.iter().map(|&cell| i64::from(inset(cell, size).min(size.min_element() / 8))).sum();
        central * (luma(color) * luma(color)) as i64
    };
    let candidates = areas.iter().zip(&colors).filter(|(_, color)| could_be_paper(**color));
    let (page, &paper) = candidates.max_by_key(|(area, color)| weight(area, **color))?;
    let is_like_paper =
        |color: Vec3| luma(color) >= DEEPEST_SHADOW * luma(paper) && tint(color).abs_diff_eq(tint(paper), SHADOW_TINT);

    let mut bare = Mask::filled(size, false);
    paint(&mut bare, page, true);
    // A hard shadow parts the page, and comes from beyond it. A gray patch in the drawing does not.
    for (area, _) in areas.iter().zip(&colors).filter(|(_, color)| is_like_paper(**color)) {
        let is_on_border = area.iter().any(|&cell| inset(cell, size) == 0);
        let is_large = area.len() as f32 >= LEAST_SHADOW * size.element_product() as f32;
        if is_on_border || is_large && !is_surrounded(area, &bare) {
            paint(&mut bare, area, true);
        }
    }
    let around = inpaint(unmarked, &tabulate(size, |cell| bare[cell] && is_like_paper(unmarked[cell])));
    for area in &areas {
        let is_as_light = |&cell: &IVec2| (unmarked[cell] / around[cell].max(Vec3::ONE)).min_element() > LIT;
        if share(area, is_as_light) > LIT_AREA {
            paint(&mut bare, area, true);
        }
    }
    let bare = extreme(&extreme(&bare, SHADOW_EDGE, |a, b| a | b), SHADOW_EDGE, |a, b| a & b);
    let bare = tabulate(size, |cell| bare[cell] && is_like_paper(unmarked[cell]));
    (share(bare.values(), |&is_bare| is_bare) >= LEAST_PAGE).then_some(bare)
}

/// Whether most of an area has paper somewhere on all four sides.
fn is_surrounded(area: &[IVec2], bare: &Mask) -> bool {
    const SAMPLES: usize = 50;
    let meets_paper = |from: IVec2, step: IVec2| (1..).map_while(|count| bare.get(from + step * count)).any(|&is| is);
    let samples = area.iter().step_by(area.len().div_ceil(SAMPLES));
    share(samples, |&cell| SIDE_STEPS.iter().all(|&step| meets_paper(cell, step))) > 0.5
}
