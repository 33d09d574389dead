//! The vector rasterizer's pictures, within Limber's limits.

use resvg::tiny_skia;
use resvg::tiny_skia::Pixmap;

use crate::base::{Error, Image, Result, limits};

pub fn blank_pixmap(width: f32, height: f32) -> Result<Pixmap> {
    limits::check_picture(width as usize, height as usize)?;
    Pixmap::new(width as u32, height as u32).ok_or_else(|| Error::new("the picture is too large"))
}

pub fn to_image(pixmap: &Pixmap) -> Image {
    let straight = |pixel: tiny_skia::ColorU8| [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()];
    let pixels = pixmap.pixels().iter().map(|pixel| straight(pixel.demultiply())).collect();
    Image { width: pixmap.width() as usize, height: pixmap.height() as usize, pixels }
}
