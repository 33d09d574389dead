//! A rendered frame without its clear border.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::base::Image;
use crate::export::color::pixel::Rgba;
use crate::export::encode::patch::cut;
use crate::export::rect::PixelRect;

pub struct Sprite {
    /// Where the pixels lie in the cell.
    pub area: PixelRect,
    /// The colors, then the normals if there are any.
    pub layers: Vec<Vec<Rgba>>,
    /// Of the colors.
    pub hash: u64,
}

impl Sprite {
    pub fn trimmed(image: &Image, normals: Option<&Image>) -> Self {
        let area =
            PixelRect::around(image.width, &image.pixels, &image.pixels, |pixel, _| pixel[3] != 0).or_one_pixel();
        let layers: Vec<_> =
            [image].into_iter().chain(normals).map(|layer| cut(image.width, area, &layer.pixels)).collect();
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
