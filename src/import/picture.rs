//! Decodes pictures, within the limits.

use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::tga::TgaDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::Orientation;
use image::{AnimationDecoder, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbaImage};

use super::ktx2;
use crate::base::{Error, Image, Result, limits};

/// A PNG, JPEG, WebP or GIF, turned upright if it says that it is on its side.
pub fn decode_picture(bytes: &[u8]) -> Result<Image> {
    decode(bytes, true)
}

/// A picture or a KTX2 texture as it is stored: glTF ignores orientation tags.
pub fn decode_texture(bytes: &[u8]) -> Result<Image> {
    if bytes.starts_with(ktx2::SIGNATURE) { ktx2::decode(bytes) } else { decode(bytes, false) }
}

/// A TGA file has no signature to be known by.
pub fn decode_tga(bytes: &[u8]) -> Result<Image> {
    let unreadable = |cause| Error::new(format!("not a readable TGA picture ({cause})"));
    let decoder = TgaDecoder::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    limits::check_picture(width as usize, height as usize)?;
    Ok(to_image(&DynamicImage::from_decoder(decoder).map_err(unreadable)?.into_rgba8()))
}

/// The size of what [`decode_picture`] gives, from the header alone.
pub fn picture_size(bytes: &[u8]) -> Result<[usize; 2]> {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let mut decoder = open(bytes)?;
    let (width, height) = decoder.dimensions();
    let is_on_its_side = matches!(decoder.orientation(), Ok(Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH));
    Ok(if is_on_its_side { [height, width] } else { [width, height] }.map(|side| side as usize))
}

/// Each whole frame of a GIF, or of an animated PNG or WebP, with its seconds. Nothing for any other picture.
pub fn decode_frames(bytes: &[u8]) -> Result<Option<impl Iterator<Item = Result<(Image, f64)>>>> {
    open(bytes)?;
    let frames = match image::guess_format(bytes).map_err(fault)? {
        ImageFormat::Gif => {
            let mut decoder = GifDecoder::new(Cursor::new(bytes)).map_err(fault)?;
            // A frame has a size of its own, which may be far more than the picture's.
            decoder.set_limits(Limits::default()).map_err(fault)?;
            Some(decoder.into_frames())
        }
        ImageFormat::Png => {
            let decoder = PngDecoder::with_limits(Cursor::new(bytes), Limits::default()).map_err(fault)?;
            let is_animated = decoder.is_apng().map_err(fault)?;
            is_animated.then(|| decoder.apng()).transpose().map_err(fault)?.map(AnimationDecoder::into_frames)
        }
        ImageFormat::WebP => {
            let decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(fault)?;
            decoder.has_animation().then(|| decoder.into_frames())
        }
        _ => None,
    };
    let timed = |frame: image::Frame| {
        let (milliseconds, divisor) = frame.delay().numer_denom_ms();
        (to_image(&frame.into_buffer()), f64::from(milliseconds) / f64::from(divisor) / 1000.0)
    };
    Ok(frames.map(|frames| frames.map(move |frame| frame.map(timed).map_err(fault))))
}

fn fault(cause: ImageError) -> Error {
    Error::new(format!("not a readable PNG, JPEG, WebP or GIF picture ({cause})"))
}

fn open(bytes: &[u8]) -> Result<impl ImageDecoder> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|cause| fault(cause.into()))?;
    let decoder = reader.into_decoder().map_err(fault)?;
    let (width, height) = decoder.dimensions();
    limits::check_picture(width as usize, height as usize)?;
    Ok(decoder)
}

fn decode(bytes: &[u8], upright: bool) -> Result<Image> {
    let mut decoder = open(bytes)?;
    let orientation = decoder.orientation().ok().filter(|_| upright);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(fault)?;
    if let Some(orientation) = orientation {
        picture.apply_orientation(orientation);
    }
    Ok(to_image(&picture.into_rgba8()))
}

fn to_image(picture: &RgbaImage) -> Image {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    Image { width, height, pixels: picture.as_chunks().0.to_vec() }
}
