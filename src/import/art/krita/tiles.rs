//! Krita's pixels: a few lines of text, and then tiles, each packed with LZF.

use glam::{IVec2, Vec4};

use crate::base::{Color, Error, Result};
use crate::import::art::binary::{Bytes, cut_short, narrow};
use crate::import::art::draft::Window;

const TILE_SIDE: usize = 64;
const TILE_PIXELS: usize = TILE_SIDE * TILE_SIDE;
/// No tile is this far from the canvas, so sums of places cannot overflow.
const FARTHEST: u32 = 1 << 24;

/// How a layer's pixels are stored.
#[derive(Clone, Copy)]
pub struct PixelFormat {
    /// Blue, green, red and alpha; or gray and alpha.
    pub channels: usize,
    pub sample_bytes: usize,
    pub is_linear: bool,
}

impl PixelFormat {
    /// From the name of one of Krita's color spaces.
    pub fn named(name: &str, is_linear: bool) -> Option<Self> {
        let (channels, sample_bytes) = match name {
            "RGBA" => (4, 1),
            "RGBA16" => (4, 2),
            "GRAYA" => (2, 1),
            "GRAYAU16" | "GRAYA16" => (2, 2),
            _ => return None,
        };
        Some(Self { channels, sample_bytes, is_linear })
    }

    pub fn bytes(self) -> usize {
        self.channels * self.sample_bytes
    }

    pub fn color(self, pixel: &[u8]) -> [u8; 4] {
        let order = if self.channels == 4 { [2, 1, 0, 3] } else { [0, 0, 0, 1] };
        // A byte that is taken twice is the same fraction of 16 bits.
        let sample = |channel: usize| {
            u16::from_le_bytes([pixel[channel * self.sample_bytes], pixel[(channel + 1) * self.sample_bytes - 1]])
        };
        let samples = order.map(sample);
        if self.is_linear && samples[3] > 0 {
            return Color::from_linear(Vec4::from(samples.map(f32::from)) / 65535.0).to_bytes();
        }
        samples.map(narrow)
    }
}

/// The tiles of one layer or mask, still packed.
pub struct Tiles<'a> {
    pixel_bytes: usize,
    tiles: Vec<(Window, &'a [u8])>,
}

fn line<'a>(bytes: &mut Bytes<'a>) -> Result<&'a str> {
    let length = bytes.0.iter().position(|&byte| byte == b'\n').ok_or_else(cut_short)?;
    Ok(str::from_utf8(bytes.take(length + 1)?).map_err(|_| cut_short())?.trim_end())
}

impl<'a> Tiles<'a> {
    /// `offset` is how far the layer has been moved.
    pub fn parse(data: &'a [u8], pixel_bytes: usize, offset: IVec2) -> Result<Self> {
        let mut bytes = Bytes(data);
        for wanted in ["VERSION 2", "TILEWIDTH 64", "TILEHEIGHT 64", &format!("PIXELSIZE {pixel_bytes}")] {
            if line(&mut bytes)? != wanted {
                return Err(Error::new("its tiles are of an unknown kind; save it again, or export a PSD"));
            }
        }
        let count = line(&mut bytes)?.strip_prefix("DATA ").and_then(|count| count.parse::<usize>().ok());
        let tile = |_| {
            let fields: Vec<&str> = line(&mut bytes)?.splitn(4, ',').collect();
            let [x, y, "LZF", length] = fields[..] else { return Err(cut_short()) };
            let place = |text: &str| text.parse::<i32>().ok().filter(|place| place.unsigned_abs() < FARTHEST);
            let (Some(x), Some(y), Ok(length)) = (place(x), place(y), length.parse()) else { return Err(cut_short()) };
            Ok((Window::new(IVec2::new(x, y) + offset, [TILE_SIDE; 2]), bytes.take(length)?))
        };
        Ok(Self { pixel_bytes, tiles: (0..count.ok_or_else(cut_short)?).map(tile).collect::<Result<_>>()? })
    }

    /// The part of the canvas that has tiles.
    pub fn extent(&self, canvas: Window) -> Window {
        let parts = self.tiles.iter().map(|tile| tile.0.within(canvas)).filter(|part| part.area() > 0);
        parts.reduce(|a, b| Window { low: a.low.min(b.low), high: a.high.max(b.high) }).unwrap_or_default()
    }

    /// The pixels of a window, row after row. Where there is no tile they are `default`.
    pub fn decode<T: Copy>(&self, window: Window, default: T, convert: impl Fn(&[u8]) -> T) -> Result<Vec<T>> {
        let mut pixels = vec![default; window.area()];
        for &(tile, packed) in self.tiles.iter().filter(|tile| tile.0.within(window).area() > 0) {
            let part = tile.within(window);
            let bytes = self.unpack(packed)?;
            for y in part.low.y..part.high.y {
                let stored = bytes[tile.index(part.low.x, y) * self.pixel_bytes..].chunks_exact(self.pixel_bytes);
                let row = &mut pixels[window.index(part.low.x, y)..][..part.size()[0]];
                row.iter_mut().zip(stored).for_each(|(pixel, stored)| *pixel = convert(stored));
            }
        }
        Ok(pixels)
    }

    /// A tile's pixels, one after another.
    fn unpack(&self, packed: &[u8]) -> Result<Vec<u8>> {
        let length = TILE_PIXELS * self.pixel_bytes;
        let planes = match packed {
            [0, plain @ ..] if plain.len() == length => return Ok(plain.to_vec()),
            [1, packed @ ..] => lzf::decompress(packed, length).ok().filter(|planes| planes.len() == length),
            _ => None,
        };
        // A packed tile has the first bytes of all its pixels, then the second bytes, and so on.
        let mut pixels = vec![0; length];
        for (index, plane) in planes.ok_or_else(cut_short)?.chunks_exact(TILE_PIXELS).enumerate() {
            pixels.chunks_exact_mut(self.pixel_bytes).zip(plane).for_each(|(pixel, &byte)| pixel[index] = byte);
        }
        Ok(pixels)
    }
}
