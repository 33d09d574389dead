//! The paper, the type and the pasting that labelled pictures share.

use super::color::pixel::over;
use crate::art::text;
use crate::base::{Color, Image, Result};

pub const PAPER: Color = Color::hex(0xffffff);
pub const CARD: Color = Color::hex(0xe9e7ef);
const INK: Color = Color::hex(0x2b1d3a);
/// The space around a frame, in pixels.
pub const GAP: usize = 4;

pub fn label(words: &str, height: f32) -> Result<Image> {
    text::label(words, height, INK)
}

/// Blends a picture onto an opaque one, as far as it fits.
pub fn stamp(paper: &mut Image, picture: &Image, [left, top]: [usize; 2]) {
    for (row, pixels) in paper.pixels.chunks_mut(paper.width).skip(top).zip(picture.pixels.chunks(picture.width)) {
        for (below, &pixel) in row.iter_mut().skip(left).zip(pixels) {
            *below = over(pixel, *below);
        }
    }
}
