//! The pixel style, drawn as a pixel artist would reduce a larger drawing.
//!
//! The frame is drawn larger. The samples of each pixel vote for a color of the palette and a step of that color's ramp.
//! Lines are then laid on the pixels themselves, so that they are one wide, and small features are drawn in last.

mod lines;
mod palette;
mod samples;
mod spots;
mod tally;
mod votes;

use glam::IVec2;

use super::finish::over;
use crate::art::grid::Grid;
use crate::base::{Color, Image};
use crate::frame::Frame;
use palette::{Palette, Swatch, Tone};
use samples::Samples;

/// A pixel or a sample that shows something.
#[derive(Clone, Copy)]
struct Dot {
    base: Swatch,
    tone: Tone,
    is_outlined: bool,
    /// Whether it is an eye or the like, which no line or tidying may recolor.
    is_feature: bool,
    /// In pixels from the eye.
    depth: f32,
}

type Dots = Grid<Option<Dot>>;

fn dot_at(dots: &Dots, cell: IVec2) -> Option<Dot> {
    dots.get(cell).copied().flatten()
}

pub(super) fn draw(frame: &Frame, whole: &Frame, background: Color, size: [usize; 2]) -> Image {
    let mut palette = Palette::new(&frame.style);
    let mut samples = Samples::new(frame, whole, size, &mut palette);
    let spots = spots::lift(&mut samples, &palette);
    let mut dots = votes::elect(&samples, &palette);
    votes::tidy(&mut dots);
    let width = frame.style.outline_width(0).round() as usize;
    if width > 0 {
        lines::mark_relief(&mut dots, &samples);
        lines::add_outline(&mut dots, width);
    }
    spots.iter().for_each(|spot| spot.stamp(&mut dots, &palette));

    let background = background.to_bytes();
    let pixel = |cell: IVec2| match (dot_at(&dots, cell - samples.corner), samples.color_of(cell)) {
        (Some(dot), _) => {
            let swatch = palette.toned(dot.base, dot.tone);
            palette.color(swatch)
        }
        // A shadow on the background.
        (None, faint @ [.., 1..128]) if background[3] >= 128 => {
            let swatch = palette.nearest(over(faint, background));
            palette.color(swatch)
        }
        (None, _) => background,
    };
    Grid::from_fn(IVec2::from(size.map(|side| side as i32)), pixel).into_image()
}

/// Moves every pixel to its nearest color of the palette, and makes it either opaque or clear. The background stays.
pub(super) fn restrict(image: &mut Image, frame: &Frame) {
    let mut palette = Palette::new(&frame.style);
    let background = frame.background.to_bytes();
    for pixel in image.pixels.iter_mut().filter(|pixel| **pixel != background) {
        let swatch = palette.nearest(*pixel);
        *pixel = if pixel[3] < 128 { [0; 4] } else { palette.color(swatch) };
    }
}
