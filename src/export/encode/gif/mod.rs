//! GIF: one palette, no dither, and frames cropped to what changes.
//!
//! A frame's bytes depend on the pictures before and after it but not on how they were encoded, so
//! frames compress in parallel. Loss touches only pixels that differ from both neighbors in time.

mod blank;
mod choices;
mod frame;
mod indexed;
mod lzw;

use std::sync::Arc;

use rayon::prelude::*;

use crate::base::{PixelRect, Result, bail};
use crate::export::Progress;
use crate::export::codec::Quality;
use crate::export::color::palette::Palette;
use crate::export::file::{Sink, unwritten};
use crate::export::frame_source::FrameSource;
use crate::export::options::ExportOptions;
pub use blank::blank_note;
use choices::Substitutes;
use frame::{Coder, GifPatch, table};
pub use indexed::Cutout;
use indexed::Indexed;

/// Places left free in the largest palette for flat colors that the probes missed.
const LOCAL_COLOR_PLACES: usize = 6;

pub fn encode(
    source: &FrameSource,
    quality: Quality,
    options: &ExportOptions,
    out: &mut dyn Sink,
    progress: Progress,
) -> Result<()> {
    let cutout = Cutout::new(options);
    let size = quality.colors.unwrap_or(256).min(256 - LOCAL_COLOR_PLACES);
    let palette = Palette::choose(&source.probes()?, size, quality.worth_of_a_bit(), |pixel| cutout.apply(pixel));
    let substitutes = Substitutes::new(&palette, quality.loss());
    let coder = Coder { palette, substitutes, cutout, is_lossy: quality.loss() > 0 };
    let [width, height] = source.size().map(|side| side as u16);
    let mut writer = gif::Encoder::new(out, width, height, &table(&coder.palette.colors)).map_err(unwritten)?;
    if !options.once {
        writer.set_repeat(gif::Repeat::Infinite).map_err(unwritten)?;
    }

    let frames = source.frames();
    let index = |frame: usize| Ok(Arc::new(Indexed::new(source.image(frame % frames)?, &coder.palette, cutout)));
    // A batch with the frame before it and the frame after. The ends are each other's neighbors.
    let mut window: Vec<Arc<Indexed>> = [frames - 1, 0].into_par_iter().map(index).collect::<Result<_>>()?;
    let mut wiped = PixelRect::of_size(source.size());
    for batch in source.batches() {
        window.drain(..window.len() - 2);
        window.extend((batch.start + 1..batch.end + 1).into_par_iter().map(index).collect::<Result<Vec<_>>>()?);
        let measure = |near: &[Arc<Indexed>]| (near[1].changed_from(&near[0]), near[1].vanishing_in(&near[2]));
        let changes: Vec<(PixelRect, PixelRect)> = window.par_windows(3).map(measure).collect();
        let mut patches = Vec::new();
        for ((frame, (changed, vanishing)), now) in batch.clone().zip(changes).zip(&window[1..]) {
            // Only disposal makes a pixel clear again, and it wipes the frame's whole rectangle.
            let is_wiped = !(vanishing.is_empty() || options.once && frame + 1 == frames);
            let area = changed.union(vanishing).union(wiped.intersection(now.solid)).or_one_pixel();
            patches.push(GifPatch { area, wiped_before: wiped, is_wiped, delay: delay(source, frame)? });
            wiped = if is_wiped { area } else { PixelRect::EMPTY };
        }
        let coded: Vec<_> = window.par_windows(3).zip(patches).map(|(near, patch)| coder.frame(near, &patch)).collect();
        coded.iter().try_for_each(|frame| writer.write_lzw_pre_encoded_frame(frame)).map_err(unwritten)?;
        progress(batch.end, frames);
    }
    writer.into_inner().map(drop).map_err(unwritten)
}

fn delay(source: &FrameSource, frame: usize) -> Result<u16> {
    match u16::try_from(source.delay(frame, 100.0).max(2)) {
        Ok(delay) => Ok(delay),
        Err(_) => bail!("a GIF cannot show one frame for over 655 s: raise the frame rate"),
    }
}
