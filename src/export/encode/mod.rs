//! Pictures to bytes: one encoder for each codec.

mod apng;
pub mod gif;
pub mod patch;
pub mod png;
pub mod video;
mod webp;

use super::Progress;
use super::codec::{Format, Quality};
use super::file::Sink;
use super::frame_source::Film;
use super::options::Options;
use crate::base::Result;

pub fn encode(
    format: Format,
    film: &Film,
    quality: Quality,
    options: &Options,
    out: &mut dyn Sink,
    progress: Progress,
) -> Result<()> {
    match format {
        Format::Gif => gif::encode(film, quality, options, out, progress),
        Format::Apng => apng::encode(film, quality, options, out, progress),
        Format::Webp => webp::encode(film, quality, options, out, progress),
        Format::Webm | Format::Mp4 => video::encode(film, format, quality, options, out, progress),
    }
}
