//! Pictures to bytes: one encoder for each codec.

mod apng;
pub mod gif;
pub mod patch;
pub mod png;
pub mod video;
mod webp;

use super::Progress;
use super::codec::{Codec, Quality};
use super::file::Sink;
use super::frame_source::FrameSource;
use super::options::ExportOptions;
use crate::base::Result;

pub fn encode(
    codec: Codec,
    source: &FrameSource,
    quality: Quality,
    options: &ExportOptions,
    out: &mut dyn Sink,
    progress: Progress,
) -> Result<()> {
    match codec {
        Codec::Gif => gif::encode(source, quality, options, out, progress),
        Codec::Apng => apng::encode(source, quality, options, out, progress),
        Codec::Webp => webp::encode(source, quality, options, out, progress),
        Codec::Webm | Codec::Mp4 => video::encode(source, codec, quality, options, out, progress),
    }
}
