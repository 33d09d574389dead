//! The pixels of Aseprite's cels and tiles.

use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::tileset::TilesetChunk;
use glam::IVec2;

use crate::art::Bitmap;
use crate::base::{Result, bail, limits};
use crate::import::art::binary::{Bytes, cut_short, inflate};
use crate::import::art::draft::Window;

/// How stored pixels become colors.
pub struct Colors<'a> {
    /// Four for RGBA, two for gray and alpha, or one for an index.
    pub pixel_bytes: usize,
    pub palette: &'a [[u8; 4]; 256],
    /// The index that is clear. A background layer has none.
    pub clear: Option<u8>,
}

impl Colors<'_> {
    fn at(&self, pixels: &[u8], index: usize) -> [u8; 4] {
        match pixels.get(index * self.pixel_bytes..(index + 1) * self.pixel_bytes) {
            Some(&[red, green, blue, alpha]) => [red, green, blue, alpha],
            Some(&[gray, alpha]) => [gray, gray, gray, alpha],
            Some(&[index]) if Some(index) != self.clear => self.palette[usize::from(index)],
            _ => [0; 4],
        }
    }
}

pub struct Tileset {
    size: [usize; 2],
    /// One tile after another, as they are stored.
    pixels: Vec<u8>,
}

impl Tileset {
    /// Its pixels, which are to be checked before it is decoded.
    pub fn area(chunk: &TilesetChunk) -> usize {
        (usize::from(chunk.width) * usize::from(chunk.height)).saturating_mul(chunk.number_of_tiles as usize)
    }

    /// Nothing if its tiles are in another file.
    pub fn decode(chunk: &TilesetChunk, pixel_bytes: usize) -> Result<Option<Self>> {
        let Some(tiles) = &chunk.tiles else { return Ok(None) };
        let size = [chunk.width, chunk.height].map(usize::from);
        limits::check_picture(size[0], size[1])?;
        Ok(Some(Self { size, pixels: inflate(tiles.data, Self::area(chunk) * pixel_bytes)? }))
    }
}

/// The pixels that decoding a cel unpacks or fills.
pub fn cost(cel: &CelChunk, tileset: Option<&Tileset>, canvas: Window) -> usize {
    match (&cel.content, tileset) {
        (CelContent::Image(image), _) => usize::from(image.width) * usize::from(image.height),
        (&CelContent::CompressedTilemap { width, height, .. }, Some(tileset)) => {
            let tiles = usize::from(width) * usize::from(height);
            tiles + canvas.area().min(tiles * tileset.size[0] * tileset.size[1])
        }
        _ => 0,
    }
}

/// As much of a cel as is on the canvas, with its opacity in its alpha.
pub fn decode(cel: &CelChunk, colors: &Colors, tileset: Option<&Tileset>, canvas: Window) -> Result<Bitmap> {
    match (&cel.content, tileset) {
        (CelContent::Image(image), _) => {
            let [width, height] = [image.width, image.height].map(usize::from);
            let length = width * height * colors.pixel_bytes;
            let pixels =
                if image.compressed { inflate(image.data, length)? } else { Bytes(image.data).take(length)?.to_vec() };
            Ok(paint(cel, [width, height], canvas, |x, y| colors.at(&pixels, y * width + x)))
        }
        (CelContent::CompressedTilemap { .. }, Some(tileset)) => tilemap(cel, colors, tileset, canvas),
        (CelContent::CompressedTilemap { .. }, None) => Ok(Window::default().filled([0; 4])),
        _ => bail!("it has a cel of an unknown kind; export an APNG instead"),
    }
}

fn tilemap(cel: &CelChunk, colors: &Colors, tileset: &Tileset, canvas: Window) -> Result<Bitmap> {
    // The crate gives each of the first two flips the name of the other.
    let CelContent::CompressedTilemap {
        width,
        height,
        bits_per_tile: 32,
        bitmask_tile_id: number,
        bitmask_y_flip: flips_x,
        bitmask_x_flip: flips_y,
        bitmask_diagonal_flip: transposes,
        data,
    } = cel.content
    else {
        return Err(cut_short());
    };
    let [columns, rows] = [width, height].map(usize::from);
    let [width, height] = tileset.size;
    let tiles = inflate(data, 4 * columns * rows)?;
    let tiles = tiles.as_chunks().0;
    Ok(paint(cel, [columns * width, rows * height], canvas, |x, y| {
        let tile = u32::from_le_bytes(tiles[y / height * columns + x / width]);
        let x = if tile & flips_x != 0 { width - 1 - x % width } else { x % width };
        let y = if tile & flips_y != 0 { height - 1 - y % height } else { y % height };
        let (x, y) = if tile & transposes != 0 { (y, x) } else { (x, y) };
        if x >= width || y >= height {
            return [0; 4];
        }
        colors.at(&tileset.pixels, ((tile & number) as usize * height + y) * width + x)
    }))
}

/// `color` is given a pixel's place in the cel.
fn paint(cel: &CelChunk, size: [usize; 2], canvas: Window, color: impl Fn(usize, usize) -> [u8; 4]) -> Bitmap {
    let corner = IVec2::new(cel.x.into(), cel.y.into());
    let window = Window::new(corner, size).within(canvas);
    let mut bitmap = window.filled([0; 4]);
    for (y, row) in (window.low.y..).zip(bitmap.image.pixels.chunks_mut(window.size()[0].max(1))) {
        for (x, pixel) in (window.low.x..).zip(row) {
            *pixel = color((x - corner.x) as usize, (y - corner.y) as usize);
            pixel[3] = ((u32::from(pixel[3]) * u32::from(cel.opacity) + 127) / 255) as u8;
        }
    }
    bitmap
}
