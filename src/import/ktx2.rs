//! KTX2 textures in Basis Universal's compression.

use basisu::{DecodeFlags, TargetFormat, Transcoder};

use crate::base::{Error, Image, Result, bail, limits};

pub const SIGNATURE: &[u8] = b"\xabKTX 20\xbb";
/// Where the header has the width, the height, and the size of the largest level once it is inflated.
const WIDTH_AT: usize = 20;
const HEIGHT_AT: usize = 24;
const INFLATED_SIZE_AT: usize = 96;

/// The largest level of detail.
pub fn decode(bytes: &[u8]) -> Result<Image> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let [Some(width), Some(height), Some(inflated), Some(high_word)] =
        [WIDTH_AT, HEIGHT_AT, INFLATED_SIZE_AT, INFLATED_SIZE_AT + 4].map(word)
    else {
        bail!("the KTX2 picture is cut short, at {} bytes", bytes.len());
    };
    limits::check_picture(width, height)?;
    // No compression takes more than plain pixels would, once they are padded to whole blocks.
    if high_word != 0 || inflated > 4 * (width + 12) * (height + 12) {
        bail!("the KTX2 picture claims more data than {width}x{height} pixels have");
    }
    let unreadable = |cause| Error::new(format!("not a readable KTX2 picture of Basis Universal ({cause:?})"));
    let transcoder = Transcoder::new(bytes).map_err(unreadable)?;
    let pixels = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(unreadable)?;
    if pixels.len() != 4 * width * height {
        bail!("the KTX2 picture does not have the {width}x{height} pixels that it claims");
    }
    Ok(Image { width, height, pixels: pixels.as_chunks().0.to_vec() })
}
