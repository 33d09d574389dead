//! A [`Frame`] to pixels, on the CPU.
//!
//! Triangles and lines are sorted into tiles. Each tile first finds, with integer edge tests at four
//! samples a pixel, what is nearest; only then is each visible surface shaded, once a pixel.

mod palette;
mod raster;
mod setup;
mod shade;
mod shadow;
mod tile;
mod view;

use rayon::prelude::*;

use crate::base::Image;
use crate::scene::{Frame, Style};

/// The side of a tile, in pixels of the picture being rasterised.
const TILE: usize = 32;

/// Small pictures are rasterised larger and averaged down: their every pixel is an edge.
fn supersampling(frame: &Frame, [width, height]: [usize; 2]) -> usize {
    match width.max(height) {
        _ if frame.look.style == Style::Pixel => 1,
        ..=64 => 4,
        65..=256 => 2,
        _ => 1,
    }
}

pub fn render(frame: &Frame, size: [usize; 2]) -> Image {
    let scale = supersampling(frame, size);
    let view = view::View::new(&frame.camera, size.map(|side| side * scale));
    let outline = frame.look.outline_width(size[0].min(size[1])) * scale as f32;
    let list = setup::DrawList::new(frame, &view, outline, scale);
    let shader = shade::Shader::new(frame, &list, shadow::ShadowMask::new(frame, view.size));

    let mut image = Image::filled(size[0], size[1], frame.background.to_bytes());
    let rows =
        image.pixels.par_chunks_mut(size[0] * TILE / scale).zip(list.tiles.par_chunks(view.size[0].div_ceil(TILE)));
    rows.enumerate().for_each(|(row, (pixels, bins))| {
        let mut tile = None;
        for (column, bin) in bins.iter().enumerate().filter(|(_, bin)| !bin.is_empty()) {
            let tile = tile.get_or_insert_with(|| tile::Tile::new(frame.look.style == Style::Pixel));
            tile.draw([column * TILE, row * TILE], bin, &list, &shader);
            tile.write(pixels, size[0], scale);
        }
    });
    if frame.look.style == Style::Pixel && !frame.look.normals {
        palette::restrict(&mut image, frame);
    }
    image
}
