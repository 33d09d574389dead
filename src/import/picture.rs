//! Decodes pictures, within the limits.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};

use crate::base::{Error, Image, Result, limits};

/// A PNG, JPEG or WebP, turned upright if it says that it is on its side.
pub fn decode_picture(bytes: &[u8]) -> Result<Image> {
    decode(bytes, true)
}

/// A picture as it is stored: glTF ignores orientation tags.
pub fn decode_texture(bytes: &[u8]) -> Result<Image> {
    decode(bytes, false)
}

fn decode(bytes: &[u8], upright: bool) -> Result<Image> {
    let fault = |cause: ImageError| Error::new(format!("not a readable PNG, JPEG or WebP picture ({cause})"));
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|cause| fault(cause.into()))?;
    let mut decoder = reader.into_decoder().map_err(fault)?;
    let (width, height) = decoder.dimensions();
    limits::check_picture(width as usize, height as usize)?;
    let orientation = decoder.orientation().ok().filter(|_| upright);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(fault)?;
    if let Some(orientation) = orientation {
        picture.apply_orientation(orientation);
    }
    let picture = picture.into_rgba8();
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    Ok(Image { width, height, pixels: picture.as_chunks().0.to_vec() })
}
