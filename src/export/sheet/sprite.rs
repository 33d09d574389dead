//! A rendered frame without its clear border.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::base::{Image, PixelRect};
use crate::export::color::pixel::Rgba;
use crate::export::encode::patch::cut;

pub struct Sprite {
    /// Where the pixels lie in the cell.
    pub area: PixelRect,
    /// The colors, and then the other layers.
    pub layers: Vec<Vec<Rgba>>,
    /// Of the colors.
    pub hash: u64,
}

impl Sprite {
    pub fn trimmed(pictures: &[Image]) -> Self {
        let drawn = |own: &Image| PixelRect::around(own.width, &own.pixels, &own.pixels, |pixel, _| pixel[3] != 0);
        let area =
            pictures.iter().map(drawn).reduce(PixelRect::union).unwrap_or(PixelRect::of_size([1, 1])).or_one_pixel();
        let layers: Vec<_> = pictures.iter().map(|layer| cut(layer.width, area, &layer.pixels)).collect();
        Self { area, hash: FxBuildHasher.hash_one(layers[0].as_flattened()), layers }
    }

    /// Paints row `y` of the part `area` of the cell, which holds all of the sprite, over clear pixels.
    pub fn paint_row(&self, layer: usize, area: PixelRect, y: usize, row: &mut [Rgba]) {
        if (self.area.top..self.area.bottom).contains(&(area.top + y)) {
            let width = self.area.width();
            let pixels = &self.layers[layer][(area.top + y - self.area.top) * width..][..width];
            row[self.area.left - area.left..][..width].copy_from_slice(pixels);
        }
    }
}
