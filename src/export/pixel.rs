//! Arithmetic on pixels of four bytes.

use crate::base::Image;

pub type Rgba = [u8; 4];

pub const CLEAR: Rgba = [0; 4];

/// The squared distance between two colours.
#[inline]
pub fn distance(a: Rgba, b: Rgba) -> u32 {
    a.iter().zip(b).map(|(&a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}

/// A pixel blended onto an opaque colour.
#[inline]
pub fn over(pixel: Rgba, backdrop: Rgba) -> Rgba {
    let alpha = u32::from(pixel[3]);
    let mix = |i: usize| ((u32::from(pixel[i]) * alpha + u32::from(backdrop[i]) * (255 - alpha) + 127) / 255) as u8;
    [mix(0), mix(1), mix(2), 255]
}

/// With alpha multiplied in, so that distance counts the colour of a faint pixel for little.
#[inline]
pub fn premultiplied(pixel: Rgba) -> Rgba {
    let [red, green, blue, _] = if pixel[3] == 255 { pixel } else { over(pixel, CLEAR) };
    [red, green, blue, pixel[3]]
}

pub fn straight(pixel: Rgba) -> Rgba {
    let alpha = u32::from(pixel[3]).max(1);
    let part = |i: usize| ((u32::from(pixel[i]) * 255 + alpha / 2) / alpha).min(255) as u8;
    [part(0), part(1), part(2), pixel[3]]
}

impl Image {
    pub(super) fn row(&self, y: usize) -> &[Rgba] {
        &self.pixels[y * self.width..][..self.width]
    }
}
