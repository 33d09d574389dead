//! The pixel style, drawn as a pixel artist would reduce a larger drawing.
//!
//! The frame is drawn larger, twice: its plain colors, and its tones. The samples of each pixel vote for a color of the
//! palette and a step of that color's ramp. Lines are then laid on the pixels themselves, so that they are one wide.

mod lines;
mod palette;
mod votes;

use glam::IVec2;

use super::finish::over;
use super::picture::draw_with_depth;
use crate::art::grid::Grid;
use crate::base::{Color, Image};
use crate::frame::{Frame, Pass, Stroke, Style};
use palette::{Palette, Swatch, Tone};

/// The most samples along a pixel's side, and along the picture's.
const SAMPLES: usize = 4;
const MOST_SAMPLES: usize = 640;

/// A pixel that shows something.
#[derive(Clone, Copy)]
struct Dot {
    base: Swatch,
    tone: Tone,
    is_outlined: bool,
    /// Whether it is an eye or the like, which no line or tidying may touch.
    is_feature: bool,
    /// In meters from the eye.
    depth: f32,
}

type Dots = Grid<Option<Dot>>;

pub(super) fn draw(frame: &Frame, whole: &Frame, background: Color, size: [usize; 2]) -> Image {
    let scale = (MOST_SAMPLES / size[0].max(size[1])).clamp(1, SAMPLES);
    // A stroke's width is in pixels of a picture 512 high, and it must fill one of these.
    let least_width = 512.0 / size[1] as f32;
    let mut large = Frame {
        items: frame.items.clone(),
        strokes: frame
            .strokes
            .iter()
            .map(|stroke| Stroke { width: stroke.width.max(least_width), ..*stroke })
            .collect(),
        ..Frame::empty(
            frame.camera,
            Color::CLEAR,
            Style { outline: Some(0.0), pass: Pass::Albedo, ..frame.style.clone() },
        )
    };
    let (colors, depths) = draw_with_depth(&large, whole, size.map(|side| side * scale));
    large.style.pass = Pass::Tone;
    let tones = super::picture::draw(&large, whole, Color::CLEAR, size.map(|side| side * scale));

    let mut palette = Palette::new(&frame.style);
    let samples = votes::Samples::new(&colors, &tones, &depths, scale, &mut palette);
    let mut dots = samples.elect(&palette);
    votes::tidy(&mut dots);
    let width = frame.style.outline_width(0).round() as usize;
    let ink = palette.nearest(frame.style.outline_color.to_bytes());
    if width > 0 {
        lines::mark_overlaps(&mut dots, &samples, frame.camera.height_at_focus() / size[1] as f32);
        lines::add_outline(&mut dots, ink, width);
    }

    let background = background.to_bytes();
    let pixel = |cell: IVec2| match (dots[cell], samples.middle(cell)) {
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
    Image { width: size[0], height: size[1], pixels: dots.cells().map(pixel).collect() }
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
