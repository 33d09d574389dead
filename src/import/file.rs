//! Reading bytes, text and pictures, within the limits.

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};

use crate::base::{Error, Image, Result, limits};

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    super::witness::tell(path);
    let metadata = std::fs::metadata(path).map_err(|cause| Error::file("read", path, cause))?;
    // A pipe or a device may never end.
    if !metadata.is_file() {
        return Err(Error::file("read", path, "it is not a regular file"));
    }
    let size = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    limits::check(size, limits::FILE_BYTES, "bytes").map_err(|cause| Error::file("read", path, cause))?;
    std::fs::read(path).map_err(|cause| Error::file("read", path, cause))
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode_text(&read_bytes(path)?))
}

/// UTF-8, UTF-16 with a byte-order mark, or else Windows-1252; every line ends in `\n`.
pub(super) fn decode_text(bytes: &[u8]) -> String {
    let unmarked = if std::str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    let (text, ..) = unmarked.decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() }
}

/// A PNG, JPEG or WebP, turned upright if it says that it is on its side.
pub fn decode_picture(bytes: &[u8]) -> Result<Image> {
    decode(bytes, true)
}

/// A picture as it is stored: glTF ignores orientation tags.
pub(super) fn decode_texture(bytes: &[u8]) -> Result<Image> {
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
