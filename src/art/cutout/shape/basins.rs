//! The regions that ink encloses, even if their outline has small breaks.
//!
//! This is a watershed of the distance from ink. Regions grow from their widest places, and two that meet are one,
//! unless they meet in a passage that is narrow, and much narrower than both.

use glam::IVec2;

use super::{Ground, Sheet};
use crate::art::cutout::filter::{border, bounds, extreme, flood, is_corner};
use crate::art::grid::{Grid, Mask, SIDE_STEPS};

/// Half the width of the widest break in an outline, as a share of the figure's size.
const PLAIN_BREAK: f32 = 0.014;
const PAPER_BREAK: f32 = 0.022;
/// How many times wider than a break the region behind it is.
const WIDENING: f32 = 1.5;
/// The longest stretch of the border that closes an outline, as a share of the figure's size.
const CLOSING_BORDER: f32 = 0.04;
/// A portrait's body, cut by the bottom of the picture, is at least this tall and wide as a share of the figure's size,
/// and fills this share of its box. The space between two legs is narrower, or tapers.
const BODY_HEIGHT: f32 = 0.25;
const BODY_WIDTH: f32 = 0.2;
const BODY_FULLNESS: f32 = 0.55;
/// Distances are sorted in steps of a cell divided by this.
const STEPS_PER_CELL: f32 = 4.0;
const UNSEEN: u32 = u32::MAX;
const OUTSIDE: u32 = 0;

pub struct Basin {
    pub cells: Vec<IVec2>,
    /// Whether it meets the outside, through a break.
    pub is_breached: bool,
}

/// Regions that may have been joined, as a union-find forest. The first is the outside.
struct Regions {
    parents: Vec<u32>,
    /// The greatest distance from ink in each.
    peaks: Vec<f32>,
}

impl Regions {
    fn add(&mut self, peak: f32) -> u32 {
        let region = self.parents.len() as u32;
        self.parents.push(region);
        self.peaks.push(peak);
        region
    }

    fn root(&mut self, mut region: u32) -> u32 {
        while self.parents[region as usize] != region {
            self.parents[region as usize] = self.parents[self.parents[region as usize] as usize];
            region = self.parents[region as usize];
        }
        region
    }

    /// Joins two regions, unless both have a peak of at least `apart_from`.
    fn meet(&mut self, a: u32, b: u32, apart_from: f32) {
        // Older regions have higher peaks.
        let (a, b) = (self.root(a), self.root(b));
        let (older, younger) = (a.min(b), a.max(b) as usize);
        if self.peaks[younger] < apart_from {
            self.parents[younger] = older;
        }
    }
}

/// `size` is the figure's, in cells.
pub fn enclosed(sheet: &Sheet, size: f32) -> Vec<Basin> {
    let widest_break = size * if sheet.ground == Ground::Paper { PAPER_BREAK } else { PLAIN_BREAK };
    let labels = watershed(sheet.ink, &open_border(sheet.ink, size), widest_break);
    let inside = labels.map(|&label| label != OUTSIDE && label != UNSEEN);
    let meets_outside = |cell: &IVec2| SIDE_STEPS.iter().any(|&step| labels.get(cell + step) == Some(&OUTSIDE));
    let basin = |cells: Vec<IVec2>| Basin { is_breached: cells.iter().any(meets_outside), cells };
    inside.pieces(&SIDE_STEPS).into_iter().map(basin).collect()
}

/// The cells of the border that are surely outside the figure.
fn open_border(ink: &Mask, size: f32) -> Mask {
    let border = border(ink.size());
    let has_corner = |run: &[IVec2]| run.iter().any(|&cell| is_corner(cell, ink.size()));
    let is_underneath = |run: &[IVec2]| !has_corner(run) && run.iter().all(|cell| cell.y == ink.size().y - 1);
    let runs = || border.split(|&cell| ink[cell]).filter(|run| !run.is_empty());
    let is_portrait = runs().any(|run| is_underneath(run) && opens_into_body(ink, run, size));
    let is_open = |run: &&[IVec2]| {
        has_corner(run) || run.len() as f32 > CLOSING_BORDER * size && !(is_portrait && is_underneath(run))
    };
    let mut open = ink.map(|_| false);
    for &cell in runs().filter(is_open).flatten() {
        open[cell] = true;
    }
    open
}

fn opens_into_body(ink: &Mask, run: &[IVec2], size: f32) -> bool {
    if (run.len() as f32) < BODY_WIDTH * size {
        return false;
    }
    // Thickened, so that the flood does not escape by a break in the outline.
    let walls = extreme(ink, (PLAIN_BREAK * size / 2.0) as i32, |a, b| a | b);
    let mut reached = ink.map(|_| false);
    flood(&mut reached, run.iter().copied(), |cell| !walls[cell]);
    let cells: Vec<IVec2> = reached.cells().filter(|&cell| reached[cell]).collect();
    let (low, extent) = bounds(&cells);
    let is_shut = low.min_element() > 0 && low.x + extent.x < ink.size().x;
    let is_full = cells.len() as f32 >= BODY_FULLNESS * extent.element_product() as f32;
    is_shut && is_full && extent.y as f32 >= BODY_HEIGHT * size
}

/// The region of each cell that is not ink.
fn watershed(ink: &Mask, open: &Mask, widest_break: f32) -> Grid<u32> {
    // Beyond this, a greater distance decides nothing.
    let widest = WIDENING * widest_break + 2.0;
    let distances = ink.distances().map(|distance| distance.min(widest));
    let mut levels = vec![Vec::new(); (widest * STEPS_PER_CELL) as usize + 1];
    for cell in ink.cells().filter(|&cell| !ink[cell]) {
        levels[(distances[cell] * STEPS_PER_CELL) as usize].push(cell);
    }
    let mut regions = Regions { parents: vec![OUTSIDE], peaks: vec![widest] };
    let mut labels = ink.map(|_| UNSEEN);
    for &cell in levels.iter().rev().flatten() {
        let distance = distances[cell];
        let beside = SIDE_STEPS.map(|step| cell + step);
        let seen = beside.iter().copied().filter(|&next| labels.get(next).is_some_and(|&label| label != UNSEEN));
        let uphill = seen.clone().max_by(|&a, &b| distances[a].total_cmp(&distances[b]));
        let own = uphill.map_or_else(|| regions.add(distance), |next| labels[next]);
        let apart_from = if distance <= widest_break { WIDENING * distance + 1.0 } else { f32::INFINITY };
        for next in seen.filter(|&next| labels[next] != own) {
            regions.meet(own, labels[next], apart_from);
        }
        if open[cell] {
            regions.meet(own, OUTSIDE, f32::INFINITY);
        }
        labels[cell] = own;
    }
    labels.map(|&label| if label == UNSEEN { UNSEEN } else { regions.root(label) })
}
