//! Arithmetic on pixels of four bytes.

use crate::base::Image;

pub type Rgba = [u8; 4];

pub const CLEAR: Rgba = [0; 4];

/// The squared distance between two colors.
#[inline]
pub fn distance(a: Rgba, b: Rgba) -> u32 {
    let [a, b] = [a, b].map(i32::from_le_bytes);
    let part = |shift: u32| (a >> shift & 255) - (b >> shift & 255);
    (part(0) * part(0) + part(8) * part(8) + part(16) * part(16) + part(24) * part(24)) as u32
}

/// A pixel blended onto an opaque color.
#[inline]
pub fn over(pixel: Rgba, backdrop: Rgba) -> Rgba {
    let alpha = u32::from(pixel[3]);
    let mix = |i: usize| ((u32::from(pixel[i]) * alpha + u32::from(backdrop[i]) * (255 - alpha) + 127) / 255) as u8;
    [mix(0), mix(1), mix(2), 255]
}

/// With alpha multiplied in, so that distance counts the color of a faint pixel for little.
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
    pub(in crate::export) fn row(&self, y: usize) -> &[Rgba] {
        &self.pixels[y * self.width..][..self.width]
    }
}
