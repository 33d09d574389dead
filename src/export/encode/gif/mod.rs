//! GIF: one palette, no dither, and frames cropped to what changes.
//!
//! A frame's bytes depend on the pictures before and after it but not on how they were encoded, so
//! frames compress in parallel. Loss touches only pixels that differ from both neighbours in time.

mod choices;
mod indexed;
mod lzw;

use std::sync::Arc;

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::patch::cut;
use crate::base::{Result, bail, simd};
use crate::export::codec::Quality;
use crate::export::color::palette::Palette;
use crate::export::color::pixel::Rgba;
use crate::export::file::{Sink, unwritten};
use crate::export::frame_source::Film;
use crate::export::rect::Rect;
use crate::export::{Options, Progress};
use choices::{Freedom, Pixels, Substitutes};
pub use indexed::Cutout;
use indexed::Indexed;

/// Places left free in the largest palette for flat colours that the probes missed.
const GUEST_PLACES: usize = 6;

pub fn encode(film: &Film, quality: Quality, options: &Options, out: &mut dyn Sink, progress: Progress) -> Result<()> {
    let cutout = Cutout::new(options);
    let size = quality.colors.unwrap_or(256).min(256 - GUEST_PLACES);
    let palette = Palette::choose(&film.probes()?, size, quality.worth_of_a_bit(), |pixel| cutout.apply(pixel));
    let substitutes = Substitutes::new(&palette, quality.loss());
    let coder = Coder { palette, substitutes, cutout, is_lossy: quality.loss() > 0 };
    let [width, height] = film.size().map(|side| side as u16);
    let mut writer = gif::Encoder::new(out, width, height, &table(&coder.palette.colors)).map_err(unwritten)?;
    if !options.once {
        writer.set_repeat(gif::Repeat::Infinite).map_err(unwritten)?;
    }

    let frames = film.frames();
    let index = |frame: usize| Ok(Arc::new(Indexed::new(film.image(frame % frames)?, &coder.palette, cutout)));
    // A batch with the frame before it and the frame after. The ends are each other's neighbours.
    let mut window: Vec<Arc<Indexed>> = [frames - 1, 0].into_par_iter().map(index).collect::<Result<_>>()?;
    let mut wiped = Rect::of_size(film.size());
    for batch in film.batches() {
        window.drain(..window.len() - 2);
        window.extend((batch.start + 1..batch.end + 1).into_par_iter().map(index).collect::<Result<Vec<_>>>()?);
        let measure = |near: &[Arc<Indexed>]| (near[1].changed_from(&near[0]), near[1].vanishing_in(&near[2]));
        let changes: Vec<(Rect, Rect)> = window.par_windows(3).map(measure).collect();
        let mut patches = Vec::new();
        for ((frame, (changed, vanishing)), now) in batch.clone().zip(changes).zip(&window[1..]) {
            // Only disposal makes a pixel clear again, and it wipes the frame's whole rectangle.
            let is_wiped = !(vanishing.is_empty() || options.once && frame + 1 == frames);
            let area = changed.union(vanishing).union(wiped.intersection(now.solid)).or_one_pixel();
            patches.push(Patch { area, wiped_before: wiped, is_wiped, delay: delay(film, frame)? });
            wiped = if is_wiped { area } else { Rect::EMPTY };
        }
        let coded: Vec<_> = window.par_windows(3).zip(patches).map(|(near, patch)| coder.frame(near, &patch)).collect();
        coded.iter().try_for_each(|frame| writer.write_lzw_pre_encoded_frame(frame)).map_err(unwritten)?;
        progress(batch.end, frames);
    }
    writer.into_inner().map(drop).map_err(unwritten)
}

fn table(colors: &[Rgba]) -> Vec<u8> {
    colors.iter().flat_map(|color| &color[..3]).copied().collect()
}

fn delay(film: &Film, frame: usize) -> Result<u16> {
    match u16::try_from(film.delay(frame, 100.0).max(2)) {
        Ok(delay) => Ok(delay),
        Err(_) => bail!("a GIF cannot show one frame for over 655 s: raise the frame rate"),
    }
}

/// What a frame paints.
struct Patch {
    area: Rect,
    /// What the frame before left clear.
    wiped_before: Rect,
    /// Whether `area` is cleared once it has been shown.
    is_wiped: bool,
    delay: u16,
}

struct Coder {
    palette: Palette,
    substitutes: Substitutes,
    cutout: Cutout,
    is_lossy: bool,
}

impl Coder {
    /// `near` is the frame with one on each side.
    fn frame(&self, near: &[Arc<Indexed>], patch: &Patch) -> gif::Frame<'static> {
        let (area, guests) = (patch.area, &near[1].guests);
        let colors = [&self.palette.colors[..near[1].shared], guests].concat();
        let pixels = dispatch!(simd::level(), _ => self.pixels(near, patch));
        gif::Frame {
            delay: patch.delay,
            dispose: if patch.is_wiped { gif::DisposalMethod::Background } else { gif::DisposalMethod::Keep },
            transparent: Some(0),
            left: area.left as u16,
            top: area.top as u16,
            width: area.width() as u16,
            height: area.height() as u16,
            palette: (!guests.is_empty()).then(|| table(&colors)),
            buffer: lzw::compress(&pixels, colors.len(), &self.substitutes).into(),
            ..gif::Frame::default()
        }
    }

    /// A pixel that the next frame may leave on the canvas is never loose, so the canvas is always known.
    #[inline(always)]
    fn pixels(&self, near: &[Arc<Indexed>], patch: &Patch) -> Pixels {
        let (area, wiped, width) = (patch.area, patch.wiped_before, near[1].source.width);
        let (common, is_lossy) = (near[1].common_with(&near[0]), self.is_lossy && near[1].shared > 1);
        let (count, least_alpha) = (area.width() * area.height(), self.cutout.least_unchanged_alpha());
        let mut pixels = Pixels { indices: cut(width, area, &near[1].indices), freedoms: vec![Freedom::NONE; count] };
        let mut shown = vec![0; count];
        let rows = pixels.freedoms.chunks_mut(area.width()).zip(shown.chunks_mut(area.width()));
        for ((freedoms, shown), y) in rows.zip(area.top..) {
            let (left, right) = (near[1].spans[y].start.max(area.left), near[1].spans[y].end.min(area.right));
            let Some(length) = right.checked_sub(left).filter(|&length| length > 0) else { continue };
            let (freedoms, shown) =
                (&mut freedoms[left - area.left..][..length], &mut shown[left - area.left..][..length]);
            let [before, now, after] = [0, 1, 2].map(|frame| &near[frame].indices[y * width + left..][..length]);
            let [was, is, will_be] = [0, 1, 2].map(|frame| &near[frame].source.pixels[y * width + left..][..length]);
            let pictures = was.iter().zip(is).zip(will_be).zip(now.iter().zip(after));
            for ((((was, is), will_be), (now, after)), freedom) in pictures.zip(freedoms) {
                let color = u32::from_le_bytes(*is);
                let is_still = (color == u32::from_le_bytes(*was)) | (color == u32::from_le_bytes(*will_be));
                let stays = is_still | !patch.is_wiped & (after == now);
                let is_loose = is_lossy & !stays & (color >> 24 >= least_alpha);
                *freedom = if is_loose { Freedom::loose(color) } else { Freedom::NONE };
            }
            for ((before, now), shown) in before.iter().zip(now).zip(&mut *shown) {
                *shown = u8::from((before == now) & (*now != 0) & (*now <= common));
            }
            if (wiped.top..wiped.bottom).contains(&y) {
                shown[wiped.left.clamp(left, right) - left..wiped.right.clamp(left, right) - left].fill(0);
            }
        }
        pixels.skip(&shown);
        pixels
    }
}
