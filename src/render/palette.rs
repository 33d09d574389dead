//! The pixel style's colors.

use rustc_hash::FxHashMap;

use crate::base::{Color, Image};
use crate::frame::Frame;

/// How much a difference in red, in green and in blue counts to the eye.
const CHANNEL_WEIGHTS: [u32; 3] = [3, 4, 2];

/// Ramps from dark to light, each shifting toward violet in its shadows: neutrals, skin and wood,
/// red, orange and yellow, green, teal, blue, violet and pink.
const BUILT_IN: [u32; 32] = [
    0x2b1d3a, 0x4a4462, 0x777592, 0xa6a6bd, 0xd5cbdf, 0xffffff, 0x57302f, 0x8a5238, 0xbd7f57, 0xdba295, 0xffd6b3,
    0xfff1d6, 0x8c2347, 0xd23f52, 0xff7a6e, 0xd9702f, 0xffa53f, 0xffdb5c, 0x25613f, 0x4a9c4a, 0x9bd86b, 0xc7e8b4,
    0x22838c, 0x4fd1c0, 0x2c3a82, 0x3f6fd1, 0x74b8ff, 0xbfe6ff, 0x5d3591, 0x9a66db, 0xd6589f, 0xffa3c9,
];

/// Moves every pixel to its nearest color of the palette, and makes it either opaque or clear. The background stays.
pub(super) fn restrict(image: &mut Image, frame: &Frame) {
    let colors = frame.style.palette.clone().unwrap_or_else(|| BUILT_IN.map(Color::hex).to_vec());
    let palette: Vec<[u8; 4]> = colors.iter().map(|color| color.with_alpha(1.0).to_bytes()).collect();
    let distance = |a: [u8; 4], b: [u8; 4]| {
        CHANNEL_WEIGHTS
            .iter()
            .zip(a.iter().zip(b))
            .map(|(weight, (&a, b))| weight * u32::from(a.abs_diff(b)).pow(2))
            .sum::<u32>()
    };
    let background = frame.background.to_bytes();
    let mut nearest = FxHashMap::default();
    for pixel in image.pixels.iter_mut().filter(|pixel| **pixel != background) {
        let find = || palette.iter().copied().min_by_key(|&color| distance(color, *pixel)).unwrap_or(*pixel);
        *pixel = if pixel[3] < 128 { [0; 4] } else { *nearest.entry(*pixel).or_insert_with(find) };
    }
}
