//! A [`Frame`] to pixels, on the CPU.
//!
//! Triangles and lines are sorted into tiles. Each tile first finds, with integer edge tests at four
//! samples a pixel, what is nearest; only then is each visible triangle shaded, once a pixel. Both
//! steps work on eight pixels at a time.

mod bins;
mod composite;
mod equations;
mod groups;
mod lanes;
mod lighting;
mod palette;
mod pattern;
mod project;
mod raster;
mod sampler;
mod setup;
mod shade;
mod shadow;
mod tile;
mod view;

use std::cell::RefCell;

use fearless_simd::dispatch;
use glam::IVec2;
use rayon::prelude::*;

use crate::base::{Color, Image, simd};
use crate::frame::{Frame, Shading};

/// The side of a tile, in pixels of the picture being rasterised.
const TILE: usize = 32;

thread_local! {
    static SCRATCH: RefCell<Box<tile::Tile>> = RefCell::default();
}

pub fn render(frame: &Frame, size: [usize; 2]) -> Image {
    let scale = frame.style.supersampling(size);
    let view = view::View::new(&frame.camera, size.map(|side| side * scale));
    let outline = frame.style.outline_width(size[0].min(size[1])) * scale as f32;
    let lighting = lighting::Lighting::new(frame);
    let list = setup::DrawList::new(frame, &view, &lighting, outline, scale);
    let shader = shade::Shader::new(frame, &list, &lighting, shadow::ShadowMask::new(frame, view.size));

    let background = frame.background.to_bytes();
    let context = tile::RenderContext {
        list: &list,
        shader,
        pattern: pattern::SamplePattern::new(frame.style.shading == Shading::Pixel),
        background: Color::from_bytes(background).premultiplied(),
        scale,
    };

    let mut image = Image::filled(size[0], size[1], background);
    let side = TILE / scale;
    let columns = view.size[0].div_ceil(TILE);
    image.pixels.par_chunks_mut(size[0] * side).enumerate().with_max_len(1).for_each(|(row, pixels)| {
        SCRATCH.with_borrow_mut(|tile| {
            for column in 0..columns {
                let Some(bin) = &list.bins.get(row * columns + column) else { continue };
                let origin = IVec2::new(column as i32, row as i32) * TILE as i32;
                dispatch!(simd::level(), simd => tile.draw(simd, origin, bin, &context));
                let left = column * side;
                let width = side.min(size[0] - column * side);
                for (to, from) in pixels.chunks_mut(size[0]).zip(&tile.pixels) {
                    to[left..left + width].copy_from_slice(&from[..width]);
                }
            }
        });
    });
    if frame.style.shading == Shading::Pixel && !frame.style.normals {
        palette::restrict(&mut image, frame);
    }
    image
}
