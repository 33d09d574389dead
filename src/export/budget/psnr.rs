//! How near an encoded film is to its pictures, found by decoding it.

use std::io::Cursor;

use image::AnimationDecoder;
use image::codecs::{png::PngDecoder, webp::WebPDecoder};

use crate::base::{PixelRect, Result};
use crate::export::codec::Codec;
use crate::export::color::pixel::{CLEAR, Rgba, distance, over, premultiplied};
use crate::export::encode::gif::Cutout;
use crate::export::encode::video;
use crate::export::file::unwritten;
use crate::export::frame_source::FrameSource;
use crate::export::options::ExportOptions;

/// Peak signal to noise ratio in decibels, over the pixels that show in either; infinite if they are equal.
/// Errors of alpha count, but not what the format cannot hold: a GIF's soft edges, an MP4's clear parts.
pub fn psnr(bytes: &[u8], format: Codec, film: &FrameSource, options: &ExportOptions) -> Result<f64> {
    let (cutout, backdrop) = (Cutout::new(options), video::backdrop(options).to_bytes());
    let (mut frame, mut error, mut count) = (0, 0, 0);
    let mut compare = |shown: &[Rgba]| {
        let source = film.image(frame.min(film.frames() - 1))?;
        for (&source, &shown) in source.pixels.iter().zip(shown).filter(|(a, b)| a[3] != 0 || b[3] != 0) {
            let wanted = match format {
                Codec::Gif => cutout.apply(source),
                Codec::Mp4 => over(source, backdrop),
                _ => premultiplied(source),
            };
            error += u64::from(distance(wanted, premultiplied(shown)));
            count += u64::from(source[3] != 0);
        }
        frame += 1;
        Ok(())
    };
    let mut compare_all = |mut frames: image::Frames| {
        frames.try_for_each(|frame| compare(frame.map_err(unwritten)?.buffer().as_chunks().0))
    };
    match format {
        _ if film.is_still() => compare(image::load_from_memory(bytes).map_err(unwritten)?.into_rgba8().as_chunks().0),
        Codec::Apng => compare_all(
            PngDecoder::new(Cursor::new(bytes)).and_then(PngDecoder::apng).map_err(unwritten)?.into_frames(),
        ),
        Codec::Webp => compare_all(WebPDecoder::new(Cursor::new(bytes)).map_err(unwritten)?.into_frames()),
        Codec::Gif => decode_gif(bytes, film.size(), compare),
        Codec::Webm | Codec::Mp4 => video::decode(bytes, format, film, compare),
    }?;
    Ok(10.0 * libm::log10(255.0 * 255.0 * 3.0 * count.max(1) as f64 / error as f64))
}

fn decode_gif(bytes: &[u8], [width, height]: [usize; 2], mut visit: impl FnMut(&[Rgba]) -> Result<()>) -> Result<()> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    options.set_memory_limit(gif::MemoryLimit::Unlimited);
    let mut reader = options.read_info(bytes).map_err(unwritten)?;
    let mut canvas = vec![CLEAR; width * height];
    while let Some(frame) = reader.read_next_frame().map_err(unwritten)? {
        let [left, top, across, down] = [frame.left, frame.top, frame.width, frame.height].map(usize::from);
        let area = PixelRect { left, top, right: left + across, bottom: top + down };
        let painted = area.rows(width).flatten().zip(frame.buffer.as_chunks::<4>().0);
        painted.filter(|(_, pixel)| pixel[3] != 0).for_each(|(place, pixel)| canvas[place] = *pixel);
        visit(&canvas)?;
        if frame.dispose == gif::DisposalMethod::Background {
            area.rows(width).for_each(|row| canvas[row].fill(CLEAR));
        }
    }
    Ok(())
}
