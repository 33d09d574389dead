//! Stills and numbered frames.

use std::path::Path;

use super::file::{unwritten, write_file};
use super::{Film, Progress, Written};
use crate::base::{Image, Result};

pub fn encode(image: &Image) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width as u32, image.height as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::Sub);
    let mut writer = encoder.write_header().map_err(unwritten)?;
    writer.write_image_data(image.pixels.as_flattened()).map_err(unwritten)?;
    writer.finish().map_err(unwritten)?;
    Ok(bytes)
}

/// Writes `0000.png`, `0001.png` and so on, with enough digits that the names sort in order.
pub fn write_sequence(film: &Film, folder: &Path, progress: Progress) -> Result<Written> {
    let digits = (film.frames() - 1).to_string().len().max(4);
    let path = |frame: usize| folder.join(format!("{frame:0digits$}.png"));
    let mut written = Written { frames: film.frames(), bytes: 0, notes: Vec::new() };
    film.stream(
        progress,
        |_, image| encode(&image),
        |frame, bytes| {
            written.bytes += bytes.len() as u64;
            write_file(&path(frame), &bytes)
        },
    )?;
    let next = path(film.frames());
    written.notes.extend(next.exists().then(|| format!("{} and any after it are not of this render", next.display())));
    Ok(written)
}
