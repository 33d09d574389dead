//! Draws a frame's items and strokes, tile by tile.

use std::cell::RefCell;

use fearless_simd::dispatch;
use glam::IVec2;
use rayon::prelude::*;

use super::TILE;
use super::lighting::Lighting;
use super::pattern::SamplePattern;
use super::setup::DrawList;
use super::shade::Shader;
use super::shadow::ShadowMask;
use super::sharpen::sharpen;
use super::tile::{RenderContext, Tile};
use super::view::View;
use crate::base::{Color, Image, simd};
use crate::frame::{Frame, Pass, Shading};

thread_local! {
    static SCRATCH: RefCell<Box<Tile>> = RefCell::default();
}

/// With no finish. Shadows are cast by the items of `whole`, of which `frame` may have only some.
pub(super) fn draw(frame: &Frame, whole: &Frame, background: Color, size: [usize; 2]) -> Image {
    rasterize(frame, whole, background, size, None)
}

/// The same on a clear background, with no supersampling; and for each pixel, the meters to the nearest opaque thing.
pub(super) fn draw_with_depth(frame: &Frame, whole: &Frame, size: [usize; 2]) -> (Image, Vec<f32>) {
    let mut depths = vec![f32::INFINITY; size[0] * size[1]];
    (rasterize(frame, whole, Color::CLEAR, size, Some(&mut depths)), depths)
}

fn rasterize(frame: &Frame, whole: &Frame, background: Color, size: [usize; 2], depths: Option<&mut [f32]>) -> Image {
    let scale = if depths.is_some() { 1 } else { frame.style.supersampling(size) };
    let view = View::new(&frame.camera, size.map(|side| side * scale));
    let outline = frame.style.outline_width(size[0].min(size[1])) * scale as f32;
    let lighting = Lighting::new(frame, whole, view.size);
    let list = DrawList::new(frame, &view, &lighting, outline, scale);
    let shader = Shader::new(frame, &list, &lighting, ShadowMask::new(whole, view.size));

    let background = background.to_bytes();
    let context = RenderContext {
        list: &list,
        shader,
        pattern: SamplePattern::new(frame.style.shading == Shading::Pixel),
        background: Color::from_bytes(background).premultiplied(),
        scale,
    };

    let mut image = Image::filled(size[0], size[1], background);
    let side = TILE / scale;
    let columns = view.size[0].div_ceil(TILE);
    let mut depth_bands = depths.unwrap_or_default().chunks_mut(size[0] * side);
    let bands = image.pixels.chunks_mut(size[0] * side).map(|pixels| (pixels, depth_bands.next().unwrap_or_default()));
    Vec::from_iter(bands).into_par_iter().enumerate().with_max_len(1).for_each(|(row, (pixels, depths))| {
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
                for (y, depths) in (0..).zip(depths.chunks_mut(size[0])) {
                    for (x, depth) in (0..).zip(&mut depths[left..left + width]) {
                        let nearest = tile.raster.nearest_at(IVec2::new(x, y));
                        *depth = if nearest == f32::MIN { f32::INFINITY } else { view.meters(nearest) };
                    }
                }
            }
        });
    });
    if list.has_ink && frame.style.pass == Pass::Color && frame.style.antialias.is_none() {
        sharpen(&mut image, background);
    }
    image
}
