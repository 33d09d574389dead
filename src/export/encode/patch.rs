//! What APNG and WebP share: a palette with full alpha, and frames cut down to what changes.

use crate::base::{Image, PixelRect, Result};
use crate::export::color::palette::{Palette, for_each_run};
use crate::export::color::pixel::{Rgba, premultiplied, straight};
use crate::export::frame_source::FrameSource;

pub struct Posterizer {
    /// Premultiplied.
    palette: Palette,
    /// The same entries with straight alpha.
    pub colors: Vec<Rgba>,
}

impl Posterizer {
    pub fn new(source: &FrameSource, size: usize) -> Result<Self> {
        let palette = Palette::choose(&source.probes()?, size, 0, premultiplied);
        Ok(Self { colors: palette.colors.iter().copied().map(straight).collect(), palette })
    }

    pub fn indices(&self, image: &Image) -> Vec<u8> {
        let mut indices = vec![0; image.pixels.len()];
        for_each_run(image, |start, length, pixel, _| {
            indices[start..start + length].fill(self.palette.index(premultiplied(pixel)));
        });
        indices
    }
}

/// Around the pixels that differ between two frames `width` wide.
pub fn changed<T: PartialEq>(width: usize, before: &[T], now: &[T]) -> PixelRect {
    PixelRect::around(width, before, now, |before, now| before != now).or_one_pixel()
}

pub fn cut<T: Copy>(width: usize, area: PixelRect, now: &[T]) -> Vec<T> {
    let mut pixels = Vec::with_capacity(area.width() * area.height());
    for row in area.rows(width) {
        pixels.extend_from_slice(&now[row]);
    }
    pixels
}

/// An area with its unchanged pixels clear, if blending that over `before` gives exactly `now`.
/// The default value of `T` is the clear one.
pub fn overlay<T: Copy + Default + PartialEq>(
    width: usize,
    area: PixelRect,
    [before, now]: [&[T]; 2],
    is_opaque: impl Fn(T) -> bool,
) -> Option<Vec<T>> {
    let pixel = |i: usize| if before[i] == now[i] { Some(T::default()) } else { is_opaque(now[i]).then_some(now[i]) };
    area.rows(width).flatten().map(pixel).collect()
}
