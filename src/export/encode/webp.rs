//! Animated WebP. libwebp compresses the frames, in parallel; the container is written here, as they come.

use std::io::SeekFrom;
use std::sync::Arc;

use super::patch::{Posterizer, changed, cut, overlay};
use crate::base::{Error, Image, PixelRect, Result, bail, limits};
use crate::export::Progress;
use crate::export::codec::Quality;
use crate::export::color::pixel::Rgba;
use crate::export::file::{Sink, unwritten};
use crate::export::frame_source::FrameSource;
use crate::export::options::ExportOptions;

const LONGEST_SIDE: usize = 16_383;
/// Flags of the file, and of a frame.
const ANIMATED_WITH_ALPHA: u8 = 0x12;
const REPLACES: u8 = 0x02;
/// The lengths of the `RIFF` header, and of the `VP8X` chunk that may follow it.
const HEADER: usize = 12;
const EXTENDED_HEADER: usize = 18;

struct WebpPatch {
    area: PixelRect,
    flags: u8,
    chunks: Vec<u8>,
}

pub fn encode(
    source: &FrameSource,
    quality: Quality,
    options: &ExportOptions,
    out: &mut dyn Sink,
    progress: Progress,
) -> Result<()> {
    let size = source.size();
    limits::check(size[0].max(size[1]), LONGEST_SIDE, "pixels on a side of a WebP")?;
    let posterizer = quality.colors.map(|colors| Posterizer::new(source, colors)).transpose()?;
    let config = config(quality)?;
    let prepare = |image: Arc<Image>| match &posterizer {
        Some(posterizer) => {
            let pixels =
                posterizer.indices(&image).iter().map(|&index| posterizer.colors[usize::from(index)]).collect();
            Arc::new(Image { pixels, ..*image })
        }
        None => image,
    };
    if source.is_still() {
        return out
            .write_all(&whole_file(&prepare(source.image(0)?).pixels, PixelRect::of_size(size), &config)?)
            .map_err(unwritten);
    }
    let canvas = [&[ANIMATED_WITH_ALPHA, 0, 0, 0][..], &numbers([size[0] - 1, size[1] - 1])].concat();
    let head =
        [b"RIFF\0\0\0\0WEBP", &chunk(b"VP8X", &canvas)[..], &chunk(b"ANIM", &[0, 0, 0, 0, options.once.into(), 0])];
    out.write_all(&head.concat()).map_err(unwritten)?;

    let emit = |frame: usize, WebpPatch { area, flags, chunks }| {
        let delay = source.delay(frame, 1000.0) as usize;
        limits::check(delay, (1 << 24) - 1, "milliseconds for one frame of a WebP")?;
        let place = numbers([area.left / 2, area.top / 2, area.width() - 1, area.height() - 1, delay]);
        out.write_all(&chunk(b"ANMF", &[place, vec![flags], chunks].concat())).map_err(unwritten)
    };
    source.stream_pairs(progress, prepare, |before, now| patch(before.map(Arc::as_ref), now, &config), emit)?;

    let Ok(length) = u32::try_from(out.stream_position().map_err(unwritten)? - 8) else {
        bail!("a WebP cannot be larger than 4 GiB");
    };
    out.seek(SeekFrom::Start(4)).and_then(|_| out.write_all(&length.to_le_bytes())).map_err(unwritten)
}

/// A palette is kept exactly, as are the pixels at level 100; the other levels are libwebp's lossy ones.
fn config(quality: Quality) -> Result<webp::WebPConfig> {
    let mut config = webp::WebPConfig::new().map_err(|()| Error::new("libwebp does not start"))?;
    if quality.level == 100 || quality.colors.is_some() {
        config.lossless = 1;
        config.method = 2;
        config.quality = 50.0;
    } else {
        config.use_sharp_yuv = 1;
        config.method = 3;
        config.quality = quality.level.into();
    }
    Ok(config)
}

fn patch(before: Option<&Image>, now: &Image, config: &webp::WebPConfig) -> Result<WebpPatch> {
    let width = now.width;
    let area =
        before.map_or(PixelRect::of_size([width, now.height]), |before| changed(width, &before.pixels, &now.pixels));
    // Offsets are stored halved.
    let area = PixelRect { left: area.left & !1, top: area.top & !1, ..area };
    let whole = WebpPatch { area, flags: REPLACES, chunks: compress(&cut(width, area, &now.pixels), area, config)? };
    let laid_over = |before: &Image| overlay(width, area, [&before.pixels, &now.pixels], |pixel| pixel[3] == 255);
    if config.lossless != 1 {
        return Ok(whole);
    }
    let Some(pixels) = before.and_then(laid_over) else { return Ok(whole) };
    let chunks = compress(&pixels, area, config)?;
    Ok(if chunks.len() < whole.chunks.len() { WebpPatch { area, flags: 0, chunks } } else { whole })
}

fn whole_file(pixels: &[Rgba], area: PixelRect, config: &webp::WebPConfig) -> Result<webp::WebPMemory> {
    let encoder = webp::Encoder::from_rgba(pixels.as_flattened(), area.width() as u32, area.height() as u32);
    encoder.encode_advanced(config).map_err(|cause| unwritten(format!("libwebp says {cause:?}")))
}

/// The chunks of a still picture, without its headers.
fn compress(pixels: &[Rgba], area: PixelRect, config: &webp::WebPConfig) -> Result<Vec<u8>> {
    let still = whole_file(pixels, area, config)?;
    let chunks = &still[HEADER..];
    Ok(chunks[if chunks.starts_with(b"VP8X") { EXTENDED_HEADER } else { 0 }..].to_vec())
}

fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

/// Three bytes each.
fn numbers<const N: usize>(numbers: [usize; N]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes().into_iter().take(3)).collect()
}
