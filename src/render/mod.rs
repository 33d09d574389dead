//! A [`Frame`] to pixels, on the CPU.
//!
//! Triangles and lines are sorted into tiles. Each tile first finds, with integer edge tests at four
//! samples a pixel, what is nearest; only then is each visible triangle shaded, once a pixel. Both
//! steps work on eight pixels at a time.

mod bins;
mod composite;
mod equations;
mod finish;
mod groups;
mod lanes;
mod layers;
mod lighting;
mod palette;
mod pattern;
mod picture;
mod project;
mod raster;
mod sampler;
mod setup;
mod shade;
mod shadow;
mod tile;
mod view;

use crate::base::Image;
use crate::frame::{Frame, Shading};

/// The side of a tile, in pixels of the picture being rasterised.
const TILE: usize = 32;

pub fn render(frame: &Frame, size: [usize; 2]) -> Image {
    if frame.style.normals {
        return picture::draw(frame, frame, frame.background, size);
    }
    let mut image = layers::draw(frame, size);
    if frame.style.shading == Shading::Pixel {
        palette::restrict(&mut image, frame);
    }
    image
}
