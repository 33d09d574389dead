//! PNG: stills, numbered frames, and the parts that APNG and sheets share with them.

use std::io::Write;
use std::path::Path;

use libdeflater::{CompressionLvl, Compressor};

use crate::base::{Image, Notes, Result, limits};
use crate::export::color::pixel::{CLEAR, Rgba};
use crate::export::file::{PendingFiles, sweep_unfinished, unwritten};
use crate::export::frame_source::FrameSource;
use crate::export::{Progress, Written};

const CHUNK_BYTES: usize = 1 << 16;
/// In the name of a numbered frame.
const LEAST_DIGITS: usize = 4;
/// Levels of [`deflate`], from 1 to 12.
pub const THOROUGH: i32 = 7;
pub const SMALLEST: i32 = 11;

pub fn encode(image: &Image) -> Result<Vec<u8>> {
    encode_rows([image.width, image.height], |y, row| row.copy_from_slice(image.row(y)))
}

/// A picture whose rows `fill` paints one at a time, each over clear pixels. They are compressed as they come,
/// by a method that skips quickly over clear space.
pub fn encode_rows([width, height]: [usize; 2], mut fill: impl FnMut(usize, &mut [Rgba])) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut writer = start(&mut bytes, [width, height], None)?;
    let mut rows = writer.stream_writer_with_size(CHUNK_BYTES).map_err(unwritten)?;
    let mut row = vec![CLEAR; width];
    for y in 0..height {
        row.fill(CLEAR);
        fill(y, &mut row);
        rows.write_all(row.as_flattened()).map_err(unwritten)?;
    }
    rows.finish().and_then(|()| writer.finish()).map_err(unwritten)?;
    Ok(bytes)
}

/// Writes the header of a picture in full color, or with a palette.
pub fn start<W: Write>(out: W, [width, height]: [usize; 2], palette: Option<&[Rgba]>) -> Result<png::Writer<W>> {
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(if palette.is_some() { png::ColorType::Indexed } else { png::ColorType::Rgba });
    // These two are for rows that the writer compresses itself.
    encoder.set_filter(png::Filter::Sub);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    if let Some(colors) = palette {
        encoder.set_palette(colors.iter().flat_map(|color| &color[..3]).copied().collect::<Vec<u8>>());
        encoder.set_trns(colors.iter().map(|color| color[3]).collect::<Vec<u8>>());
    }
    encoder.write_header().map_err(unwritten)
}

pub fn deflate(lines: &[u8], level: i32) -> Result<Vec<u8>> {
    let mut compressor = Compressor::new(CompressionLvl::new(level).unwrap_or_default());
    let mut data = vec![0; compressor.zlib_compress_bound(lines.len())];
    let length = compressor.zlib_compress(lines, &mut data).map_err(unwritten)?;
    data.truncate(length);
    data.shrink_to_fit();
    Ok(data)
}

/// Writes `0000.png`, `0001.png` and so on, with enough digits that the names sort in order.
pub fn write_sequence(source: &FrameSource, folder: &Path, progress: Progress) -> Result<Written> {
    let digits_for = |frames: usize| (frames - 1).to_string().len().max(LEAST_DIGITS);
    // A killed render of another length began with another name.
    let first_names = (LEAST_DIGITS..=digits_for(limits::FRAMES + 1)).map(|digits| "0".repeat(digits) + ".png");
    sweep_unfinished(first_names.map(|name| folder.join(name)));
    let digits = digits_for(source.frames());
    let path = |frame: usize| folder.join(format!("{frame:0digits$}.png"));
    let mut written = Written { frames: source.frames(), bytes: 0, notes: Notes::default() };
    let mut pending = PendingFiles::default();
    source.stream(
        progress,
        |image| encode(&image),
        |frame, bytes| {
            written.bytes += bytes.len() as u64;
            pending.add(&path(frame), &bytes)
        },
    )?;
    pending.publish()?;
    let next = path(source.frames());
    if next.exists() {
        written.notes.add(format!("{} and any after it are not of this render", next.display()));
    }
    Ok(written)
}
