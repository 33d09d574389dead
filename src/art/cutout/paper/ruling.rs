//! The printed lines of ruled or squared paper.

use glam::IVec2;

use crate::art::cutout::filter::{clamped, extreme_along, quantile, share, tabulate};
use crate::art::grid::{Grid, Mask};

/// The least darkness by which a rule stands out, and how far to either side of it there is paper again, in cells.
const FAINTEST: f32 = 0.05;
const BESIDE: i32 = 3;
/// A rule runs straight for at least this many cells each way, and may drift by one meanwhile.
const RUN: i32 = 7;
/// A page is ruled if this share of its width has so many evenly spaced lines.
const RULED_WIDTH: f32 = 0.5;
const LEAST_RULES: usize = 7;
/// What is this many times darker than the usual rule was drawn.
const DRAWN: f32 = 1.55;
/// How many lines across the page are searched.
const SCANS: i32 = 40;

/// The cells that have a rule and nothing else. There are none on blank paper.
pub fn find(darkness: &Grid<f32>, table: &Mask) -> Mask {
    let axes = [IVec2::X, IVec2::Y];
    let Some(usual) = axes.iter().find_map(|&along| rule_darkness(darkness, table, along)) else {
        return darkness.map(|_| false);
    };
    // A margin's line, or the other lines of a grid, cross the rules.
    let lines = axes.map(|along| {
        let wide = extreme_along(darkness, IVec2::ONE - along, 1, f32::max);
        extreme_along(&extreme_along(&wide, along, RUN, f32::min), along, RUN, f32::max)
    });
    let is_thin = |cell: IVec2, across: IVec2| {
        [across, -across].iter().any(|&step| clamped(darkness, cell + step * BESIDE) < 0.5 * usual)
    };
    tabulate(darkness.size(), |cell| {
        let is_on = [0, 1].map(|axis| lines[axis][cell] > 0.4 * usual);
        let is_crossing = is_on[0] && is_on[1] && is_thin(cell, IVec2::ONE);
        let is_rule = is_crossing || is_on[0] && is_thin(cell, IVec2::Y) || is_on[1] && is_thin(cell, IVec2::X);
        is_rule && darkness[cell] < DRAWN * usual
    })
}

/// How dark the rules that run along an axis are, if there are any.
fn rule_darkness(darkness: &Grid<f32>, table: &Mask, along: IVec2) -> Option<f32> {
    let across = IVec2::ONE - along;
    let size = darkness.size();
    let is_ridge = |&cell: &IVec2| {
        let at = |steps: i32| clamped(darkness, cell + across * steps);
        !table[cell] && at(0) > at(-1) && at(0) >= at(1) && at(0) - at(-BESIDE).max(at(BESIDE)) > FAINTEST
    };
    let mut peaks = Vec::new();
    let ruled = share(0..SCANS, |scan| {
        let start = along * (size.dot(along) * scan / SCANS);
        let ridges: Vec<IVec2> = (0..size.dot(across)).map(|step| start + across * step).filter(is_ridge).collect();
        let gap = |pair: &[IVec2]| (pair[1] - pair[0]).dot(across) as f32;
        let spacing = quantile(ridges.windows(2).map(gap), 0.5);
        let even = ridges.windows(2).filter(|pair| (gap(pair) - spacing).abs() <= 1.0 + 0.1 * spacing);
        let found: Vec<f32> = even.map(|pair| darkness[pair[0]]).collect();
        let is_ruled = found.len() >= LEAST_RULES && 2 * found.len() >= ridges.len();
        if is_ruled {
            peaks.extend(found);
        }
        is_ruled
    });
    (ruled >= RULED_WIDTH).then(|| quantile(peaks, 0.7))
}
