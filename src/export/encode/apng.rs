//! Animated PNG, in full color or with a palette; both have full alpha.

use png::chunk::{IDAT, acTL, fcTL, fdAT};

use super::patch::{Posterizer, changed, cut, overlay};
use super::png::{SMALLEST, THOROUGH, deflate, start};
use crate::base::{PixelRect, Result, bail};
use crate::export::Progress;
use crate::export::codec::Quality;
use crate::export::color::pixel::Rgba;
use crate::export::file::{Sink, unwritten};
use crate::export::frame_source::FrameSource;
use crate::export::options::ExportOptions;

struct ApngPatch {
    area: PixelRect,
    /// Whether it is laid over the canvas, and not put in its place.
    blends: bool,
    data: Vec<u8>,
}

pub fn encode(
    source: &FrameSource,
    quality: Quality,
    options: &ExportOptions,
    out: &mut dyn Sink,
    progress: Progress,
) -> Result<()> {
    let size = source.size();
    let posterizer = quality.colors.map(|colors| Posterizer::new(source, colors)).transpose()?;
    let mut writer = start(out, size, posterizer.as_ref().map(|posterizer| &posterizer.colors[..]))?;
    let counts = [source.frames() as u32, u32::from(options.once)].map(u32::to_be_bytes);
    if !source.is_still() {
        writer.write_chunk(acTL, counts.as_flattened()).map_err(unwritten)?;
    }

    // Every chunk of a frame has a number, but for the data of the first, which is also the plain picture.
    let emit = |frame: usize, patch: ApngPatch| {
        let number = (2 * frame as u32).saturating_sub(1);
        if !source.is_still() {
            writer.write_chunk(fcTL, &control(number, &patch, source.delay(frame, 1000.0))?).map_err(unwritten)?;
        }
        match frame {
            0 => writer.write_chunk(IDAT, &patch.data),
            _ => writer.write_chunk(fdAT, &[&(number + 1).to_be_bytes()[..], &patch.data].concat()),
        }
        .map_err(unwritten)
    };
    match &posterizer {
        Some(posterizer) => source.stream_pairs(
            progress,
            |image| posterizer.indices(&image),
            |before, now| {
                let is_opaque = |index: u8| posterizer.colors[usize::from(index)][3] == 255;
                smallest_patch(size, before.map(Vec::as_slice), now, is_opaque, compress_indices)
            },
            emit,
        ),
        None => source.stream_pairs(
            progress,
            |image| image,
            |before, now| {
                smallest_patch(size, before.map(|image| image.pixels()), &now.pixels, |pixel| pixel[3] == 255, compress)
            },
            emit,
        ),
    }?;
    writer.finish().map_err(unwritten)
}

fn smallest_patch<T: Copy + Default + PartialEq>(
    size: [usize; 2],
    before: Option<&[T]>,
    now: &[T],
    is_opaque: impl Fn(T) -> bool,
    compress: fn(&[T], usize) -> Result<Vec<u8>>,
) -> Result<ApngPatch> {
    let area = before.map_or(PixelRect::of_size(size), |before| changed(size[0], before, now));
    let whole = ApngPatch { area, blends: false, data: compress(&cut(size[0], area, now), area.width())? };
    let Some(pixels) = before.and_then(|before| overlay(size[0], area, [before, now], is_opaque)) else {
        return Ok(whole);
    };
    let data = compress(&pixels, area.width())?;
    Ok(if data.len() < whole.data.len() { ApngPatch { area, blends: true, data } } else { whole })
}

/// Each pixel is stored as its difference from the one on its left.
fn compress(pixels: &[Rgba], width: usize) -> Result<Vec<u8>> {
    const SUB: u8 = 1;
    let mut lines = Vec::with_capacity(4 * pixels.len() + pixels.len() / width);
    for row in pixels.chunks(width).map(<[Rgba]>::as_flattened) {
        lines.push(SUB);
        lines.extend(&row[..4]);
        lines.extend(row[4..].iter().zip(row).map(|(byte, left)| byte.wrapping_sub(*left)));
    }
    deflate(&lines, THOROUGH)
}

/// Differences between indices mean nothing, so the rows are not filtered.
fn compress_indices(indices: &[u8], width: usize) -> Result<Vec<u8>> {
    let lines: Vec<u8> = indices.chunks(width).flat_map(|row| [&[0], row]).flatten().copied().collect();
    deflate(&lines, SMALLEST)
}

fn control(number: u32, patch: &ApngPatch, milliseconds: u64) -> Result<Vec<u8>> {
    let fraction = |units: u16| Some([u16::try_from(milliseconds * u64::from(units) / 1000).ok()?, units]);
    let Some(delay) = fraction(1000).or(fraction(10)) else {
        bail!("an APNG cannot show one frame for so long: raise the frame rate");
    };
    let area = patch.area;
    let mut bytes = number.to_be_bytes().to_vec();
    bytes.extend([area.width(), area.height(), area.left, area.top].iter().flat_map(|&x| (x as u32).to_be_bytes()));
    bytes.extend(delay.into_iter().flat_map(u16::to_be_bytes));
    bytes.extend([png::DisposeOp::None as u8, u8::from(patch.blends)]);
    Ok(bytes)
}
