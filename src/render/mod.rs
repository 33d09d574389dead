//! A [`Frame`] to pixels, on the CPU.
//!
//! Triangles and lines are sorted into tiles. Each tile first finds, with integer edge tests at four
//! samples a pixel, what is nearest; only then is each visible triangle shaded, once a pixel. Both
//! steps work on eight pixels at a time.

mod bins;
mod cast_shadows;
mod composite;
mod equations;
mod finish;
mod gradient;
mod groups;
mod lanes;
mod layers;
mod lighting;
mod outline;
mod pattern;
mod picture;
mod pixel_art;
mod project;
mod raster;
mod sampler;
mod setup;
mod shade;
mod shadow;
mod sharpen;
mod sheen;
mod tile;
mod view;

use crate::base::Image;
use crate::frame::{Frame, Pass, Shading};

/// The side of a tile, in pixels of the picture being rasterised.
const TILE: usize = 32;

pub fn render(frame: &Frame, size: [usize; 2]) -> Image {
    if frame.style.pass != Pass::Color {
        return picture::draw(frame, frame, frame.background, size);
    }
    let mut image = layers::draw(frame, size);
    if frame.style.shading == Shading::Pixel && (frame.finish.is_some() || !frame.layers.is_empty()) {
        pixel_art::restrict(&mut image, frame);
    }
    image
}

/// For each pixel, the meters from the eye to the nearest opaque thing in it, or infinity.
pub fn depths(frame: &Frame, size: [usize; 2]) -> Vec<f32> {
    picture::draw_with_depth(frame, frame, size).1
}
