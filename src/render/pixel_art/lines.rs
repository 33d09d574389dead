//! Lines one pixel wide: around everything, where one thing lies in front of another, and where two meet.

use glam::IVec2;

use super::palette::Tone;
use super::samples::Samples;
use super::{Dot, Dots, dot_at};
use crate::art::grid::{ALL_STEPS, Grid, Mask, SIDE_STEPS};

/// The step in depth, in pixels, that gets a line.
const OVERLAP: f32 = 1.0;
/// The lower step at which the edge of another color, such as a fringe or a hem, is darkened.
const OVERHANG: f32 = 0.2;
/// How deep a groove must be, a pixel from its middle: for a shade, and for a line.
/// Only an upright one is shaded, as between locks of hair. A level one is a wrinkle.
const GROOVES: [f32; 2] = [0.2, 0.5];
/// The fewest pixels in a shade and in a line of ink. A shorter one is a stray dash.
const SHORTEST_SHADE: usize = 3;
const SHORTEST_LINE: usize = 5;

struct Relief<'a> {
    dots: &'a Dots,
    samples: &'a Samples,
}

impl Relief<'_> {
    fn lined(&self, cell: IVec2) -> Option<Dot> {
        dot_at(self.dots, cell).filter(|dot| dot.is_outlined && !dot.is_feature)
    }

    /// The most by which the surface comes nearer at once, on the way to the next pixel.
    fn step(&self, from: IVec2, way: IVec2) -> f32 {
        let depth = |along: i32| self.samples.depth(self.samples.middle_of(from) + way * along);
        let drop = |along: i32| depth(along) - depth(along + 1);
        // A slope may be as deep as a step, but it has begun a sample earlier.
        (0..self.samples.scale).map(|along| drop(along) - drop(along - 1).max(0.0)).fold(0.0, f32::max)
    }

    fn is_behind(&self, cell: IVec2) -> bool {
        let covers = |way: IVec2| {
            let gap = self.lined(cell).zip(self.lined(cell + way)).map(|(own, other)| own.depth - other.depth);
            gap.is_some_and(|gap| gap > OVERLAP) && self.step(cell, way) > 0.75 * OVERLAP
        };
        SIDE_STEPS.into_iter().any(covers)
    }

    fn overhangs(&self, cell: IVec2) -> bool {
        let is_other =
            self.lined(cell).zip(self.lined(cell + IVec2::Y)).is_some_and(|(own, under)| own.base != under.base);
        is_other && self.step(cell + IVec2::Y, IVec2::NEG_Y) > OVERHANG
    }

    /// How far the deepest point of a pixel lies behind those a pixel to both sides. A slit has no bottom.
    fn groove(&self, cell: IVec2, across: IVec2) -> f32 {
        let scale = self.samples.scale;
        let depth = |along: i32| self.samples.depth(self.samples.middle_of(cell) + across * (along - scale / 2));
        (0..scale).map(|along| depth(along) - depth(along - scale).max(depth(along + scale))).fold(0.0, f32::max)
    }

    fn is_groove(&self, cell: IVec2, across: IVec2, least: f32, lines: &Mask) -> bool {
        let is_bank = |way: IVec2| self.lined(cell + way).is_some() && !lines.has(cell + way);
        let is_bottom = |own: f32| {
            own > least && own > self.groove(cell - across, across) && own >= self.groove(cell + across, across)
        };
        self.lined(cell).is_some() && is_bank(across) && is_bank(-across) && is_bottom(self.groove(cell, across))
    }
}

/// Leaves out the corner of each L, whose two arms touch without it, and what would only double the outline.
fn thin(lines: &mut Mask, dots: &Dots) {
    for cell in lines.cells() {
        let is_corner = |way: IVec2| {
            let across = way.perp();
            lines.has(cell + way)
                && lines.has(cell + across)
                && [-way, -across, -way - across].iter().all(|&step| !lines.has(cell + step))
        };
        let is_at_edge = || SIDE_STEPS.into_iter().filter(|&step| dot_at(dots, cell + step).is_none()).count() > 1;
        if lines[cell] && (is_at_edge() || SIDE_STEPS.into_iter().any(is_corner)) {
            lines[cell] = false;
        }
    }
}

/// Inks the pixel behind each step in depth and the bottom of each deep groove, and shades shallower ones.
pub fn mark_relief(dots: &mut Dots, samples: &Samples) {
    let relief = Relief { dots, samples };
    let steps = Grid::from_fn(dots.size(), |cell| relief.is_behind(cell));
    let lines = Grid::from_fn(dots.size(), |cell| {
        steps[cell] || IVec2::AXES.into_iter().any(|across| relief.is_groove(cell, across, GROOVES[1], &steps))
    });
    let is_shaded = |cell: IVec2| {
        lines[cell]
            || relief.overhangs(cell) && !lines.has(cell + IVec2::Y)
            || relief.is_groove(cell, IVec2::X, GROOVES[0], &lines)
    };
    let shades = Grid::from_fn(dots.size(), is_shaded);
    for (mut marks, tone, shortest) in [(shades, Tone::Shade, SHORTEST_SHADE), (lines, Tone::Ink, SHORTEST_LINE)] {
        thin(&mut marks, dots);
        for cell in marks.pieces(&ALL_STEPS).into_iter().filter(|piece| piece.len() >= shortest).flatten() {
            dots[cell] = dots[cell].map(|dot| Dot { tone, ..dot });
        }
    }
}

/// Each clear pixel that has a figure on one of its four sides. Such a line steps diagonally, with no doubled corner,
/// but for the inside of a square corner of the figure: that is filled in first.
pub fn add_outline(dots: &mut Dots, width: usize) {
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
    let line = Dot { base: 0, tone: Tone::Ink, is_outlined: true, is_feature: false, depth: 0.0 };
    for _ in 0..width {
        *dots = Grid::from_fn(dots.size(), |cell| if touches(dots, cell) { Some(line) } else { dots[cell] });
    }
}
