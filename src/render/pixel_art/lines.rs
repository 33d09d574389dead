//! Lines one pixel wide: around everything, and where one thing lies in front of another.

use glam::IVec2;

use super::palette::{Swatch, Tone};
use super::votes::Samples;
use super::{Dot, Dots};
use crate::art::grid::{ALL_STEPS, Grid, SIDE_STEPS};

/// The step in depth, in pixels, that gets a line.
const OVERLAP: f32 = 1.0;
/// The lower step at which another color above, such as a fringe, shades a pixel.
const OVERHANG: f32 = 0.3;
/// The fewest pixels in a line inside a figure. A shorter one is a stray dot.
const SHORTEST_LINE: usize = 3;

fn dot_at(dots: &Dots, cell: IVec2) -> Option<Dot> {
    dots.get(cell).copied().flatten()
}

/// Darkens the pixel behind each step in depth to the darkest of its own ramp, and shades the one under an overhang.
/// `pixel` is a pixel's side in meters.
pub fn mark_overlaps(dots: &mut Dots, samples: &Samples, pixel: f32) {
    // A slope may be as deep as a step, but it goes on to the next sample.
    let has_step = |from: IVec2, step: IVec2, least: f32| {
        let depth = |along: usize| samples.depth(samples.middle_of(from) + step * along as i32);
        let drop = |along: usize| depth(along) - depth(along + 1);
        (0..samples.scale).any(|along| drop(along) - drop(along + 1).max(0.0) > 0.75 * least * pixel)
    };
    let is_behind = |cell: IVec2| {
        let Some(own) = dots[cell].filter(|dot| !dot.is_feature && dot.is_outlined) else { return false };
        let covers = |step: IVec2| {
            dot_at(dots, cell + step)
                .is_some_and(|other| other.is_outlined && own.depth - other.depth > OVERLAP * pixel)
                && has_step(cell, step, OVERLAP)
        };
        SIDE_STEPS.into_iter().any(covers)
    };
    let is_overhung = |cell: IVec2| {
        let (Some(own), Some(above)) = (dots[cell], dot_at(dots, cell - IVec2::Y)) else { return false };
        let is_other = above.base != own.base && above.is_outlined && !above.is_feature;
        is_other && !own.is_feature && has_step(cell, IVec2::NEG_Y, OVERHANG)
    };
    let shades = Grid::from_fn(dots.size(), is_overhung);
    let mut lines = Grid::from_fn(dots.size(), is_behind);
    for cell in lines.cells() {
        // The corner of an L, whose two arms touch without it.
        let is_corner = |way: IVec2| {
            let across = way.perp();
            lines.has(cell + way)
                && lines.has(cell + across)
                && [-way, -across, -way - across].iter().all(|&step| !lines.has(cell + step))
        };
        // Beside the outline, a line would only double it.
        let is_at_edge = SIDE_STEPS.into_iter().filter(|&step| dot_at(dots, cell + step).is_none()).count() > 1;
        if lines[cell] && (is_at_edge || SIDE_STEPS.into_iter().any(is_corner)) {
            lines[cell] = false;
        }
    }
    for (marks, tone) in [(shades, Tone::Shade), (lines, Tone::Line)] {
        for cell in marks.pieces(&ALL_STEPS).into_iter().filter(|piece| piece.len() >= SHORTEST_LINE).flatten() {
            dots[cell] = dots[cell].map(|dot| Dot { tone, ..dot });
        }
    }
}

/// Each clear pixel that has a figure on one of its four sides. Such a line steps diagonally, with no doubled corner,
/// but for the inside of a square corner of the figure: that is filled in first.
pub fn add_outline(dots: &mut Dots, ink: Swatch, width: usize) {
    let outlined = |dots: &Dots, cell: IVec2| dot_at(dots, cell).filter(|dot| dot.is_outlined);
    let touches = |dots: &Dots, cell: IVec2| {
        dot_at(dots, cell).is_none() && SIDE_STEPS.into_iter().any(|step| outlined(dots, cell + step).is_some())
    };
    let before = dots.clone();
    for cell in before.cells().filter(|&cell| touches(&before, cell)) {
        let filling = |way: IVec2| {
            let across = way.perp();
            let is_corner = outlined(&before, cell - across).is_some()
                && [way, across].iter().all(|&arm| touches(&before, cell + arm));
            let is_open = dot_at(&before, cell + way + across).is_none() && !touches(&before, cell + way + across);
            outlined(&before, cell - way).filter(|_| is_corner && is_open)
        };
        dots[cell] = SIDE_STEPS.into_iter().find_map(filling);
    }
    let line = Dot { base: ink, tone: Tone::Base, is_outlined: true, is_feature: false, depth: 0.0 };
    for _ in 0..width {
        *dots = Grid::from_fn(dots.size(), |cell| if touches(dots, cell) { Some(line) } else { dots[cell] });
    }
}
