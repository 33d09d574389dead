//! A frame as palette indices, and how it differs from the one before.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::choices::run_length;
use crate::base::{Image, PixelRect};
use crate::export::color::palette::{Palette, for_each_run};
use crate::export::color::pixel::{Rgba, over};
use crate::export::options::ExportOptions;

/// A color that the palette lacks is added to a frame if its patches make up one part in this many of the figure.
const LOCAL_COLOR_SHARE: usize = 20;
const LEAST_LOCAL_COLOR_PIXELS: usize = 16;
/// A frame with as large a share of pixels this far from the palette shows something that the probes missed.
const FAR_FROM_PALETTE: u32 = 48 * 48;

/// Pixels that are compared at once.
const CHUNK: usize = 8;

/// Reduces alpha to one bit.
#[derive(Clone, Copy)]
pub struct Cutout {
    threshold: u8,
    matte: Option<Rgba>,
}

impl Cutout {
    pub fn new(options: &ExportOptions) -> Self {
        Self { threshold: options.alpha_threshold.max(1), matte: options.matte.map(|matte| matte.to_bytes()) }
    }

    #[inline(always)]
    pub fn apply(self, pixel: Rgba) -> Rgba {
        let word = u32::from_le_bytes(pixel);
        let is_shown = word >> 24 >= u32::from(self.threshold);
        match self.matte {
            Some(matte) if is_shown && word >> 24 < 255 => over(pixel, matte),
            _ => if is_shown { word | 0xff00_0000 } else { 0 }.to_le_bytes(),
        }
    }

    /// From this alpha up, a pixel shows in its own color.
    pub fn least_unchanged_alpha(self) -> u32 {
        if self.matte.is_some() { 255 } else { self.threshold.into() }
    }
}

pub struct Indexed {
    pub source: Arc<Image>,
    pub indices: Vec<u8>,
    /// How many of the palette's entries it uses: all, or only the clear one.
    pub shared: usize,
    /// Colors of this frame that the palette lacks. Their indices follow the shared ones.
    pub local_colors: Vec<Rgba>,
    /// What is not clear: its extent in each row, and in all.
    pub spans: Vec<Range<usize>>,
    pub solid: PixelRect,
}

impl Indexed {
    pub fn new(source: Arc<Image>, palette: &Palette, cutout: Cutout) -> Self {
        let mut indices = vec![0; source.pixels.len()];
        let mut missing: FxHashMap<Rgba, usize> = FxHashMap::default();
        let mut plain_areas = [0; 256];
        let mut detailed = 0;
        let mut far_pixels = 0;
        let too_far = FAR_FROM_PALETTE + palette.highest_toll;
        for (y, indices) in indices.chunks_mut(source.width).enumerate() {
            let row = source.row(y);
            let above = source.row(y.saturating_sub(1));
            let mut x = 0;
            while x < row.len() {
                let length =
                    CHUNK * row[x..].as_chunks().0.iter().take_while(|&&chunk| chunk == [row[x]; CHUNK]).count();
                if length > 0 {
                    let color = cutout.apply(row[x]);
                    let (index, error) = palette.find(color);
                    indices[x..x + length].fill(index);
                    plain_areas[usize::from(index)] += length;
                    far_pixels += if error > too_far { length } else { 0 };
                    if error > 0 && (palette.is_complete || above[x + length / 2] == row[x]) {
                        *missing.entry(color).or_default() += length;
                    }
                    x += length;
                    continue;
                }
                // Pixel by pixel: telling short runs apart would cost more in mispredicted branches than it saves.
                for (&pixel, place) in row[x..].iter().zip(&mut indices[x..]).take(CHUNK) {
                    let (index, error) = palette.find(cutout.apply(pixel));
                    *place = index;
                    detailed += usize::from(index != 0);
                    far_pixels += usize::from(error > too_far);
                    if palette.is_complete && error > 0 {
                        *missing.entry(cutout.apply(pixel)).or_default() += 1;
                    }
                }
                x += CHUNK;
            }
        }
        let figure = detailed + plain_areas[1..].iter().sum::<usize>() - plain_areas[1..].iter().max().unwrap_or(&0);
        let much = (figure / LOCAL_COLOR_SHARE).max(LEAST_LOCAL_COLOR_PIXELS);
        let mut shared = palette.colors.len();
        let all_fit = palette.is_complete && shared + missing.len() <= 256;
        let local_colors = if !all_fit && far_pixels >= much {
            let own = Palette::choose(std::slice::from_ref(&source), 256, 0, |pixel| cutout.apply(pixel));
            indices = source.pixels.iter().map(|&pixel| own.index(cutout.apply(pixel))).collect();
            shared = 1;
            own.colors[1..].to_vec()
        } else {
            let local_colors = largest(missing, if all_fit { 0 } else { much }, 256 - shared);
            assign_local_colors(&local_colors, shared, &source, cutout, &mut indices);
            local_colors
        };
        let spans: Vec<_> = indices.chunks(source.width).map(span).collect();
        let row =
            |(span, y): (&Range<usize>, usize)| PixelRect { left: span.start, top: y, right: span.end, bottom: y + 1 };
        let solid =
            spans.iter().zip(0..).map(row).filter(|row| !row.is_empty()).fold(PixelRect::EMPTY, PixelRect::union);
        Self { source, indices, shared, local_colors, spans, solid }
    }

    /// The highest index that is the same color here and in another frame.
    pub fn common_with(&self, other: &Self) -> u8 {
        let is_same = (self.shared, &self.local_colors) == (other.shared, &other.local_colors);
        if is_same { u8::MAX } else { (self.shared.min(other.shared) - 1) as u8 }
    }

    /// Around what must be painted over `before`.
    pub fn changed_from(&self, before: &Self) -> PixelRect {
        let common = self.common_with(before);
        let differs = |&then: &u8, &now: &u8| (now != 0) & ((now != then) | (now > common));
        self.around(&before.indices, &self.indices, differs)
    }

    /// Around what shows now and is clear in `after`.
    pub fn vanishing_in(&self, after: &Self) -> PixelRect {
        self.around(&self.indices, &after.indices, |&now, &next| (now != 0) & (next == 0))
    }

    /// For a test that fails wherever this frame is clear.
    fn around(&self, a: &[u8], b: &[u8], test: impl Fn(&u8, &u8) -> bool) -> PixelRect {
        let width = self.source.width;
        let top = self.solid.top.min(self.solid.bottom);
        let rows = top * width..self.solid.bottom * width;
        let found = PixelRect::around(width, &a[rows.clone()], &b[rows], test);
        if found.is_empty() {
            PixelRect::EMPTY
        } else {
            PixelRect { top: found.top + top, bottom: found.bottom + top, ..found }
        }
    }
}

/// From the first index of a row that is not clear to the last.
fn span(row: &[u8]) -> Range<usize> {
    let start = if row[0] == 0 { run_length(row) } else { 0 };
    let clear_words = row[start..].as_rchunks::<8>().1.iter().rev().take_while(|&&word| word == [0; 8]).count();
    let last = row[start..row.len() - 8 * clear_words].iter().rposition(|&index| index != 0);
    start..start + last.map_or(0, |last| last + 1)
}

/// Up to `room` of the colors that cover at least `least` pixels.
fn largest(areas: FxHashMap<Rgba, usize>, least: usize, room: usize) -> Vec<Rgba> {
    let mut colors: Vec<(Rgba, usize)> = areas.into_iter().filter(|&(_, area)| area >= least).collect();
    colors.sort_unstable_by_key(|&(color, area)| (Reverse(area), color));
    colors.iter().take(room).map(|entry| entry.0).collect()
}

/// Gives the pixels that have the local colors the indices from `first` on.
fn assign_local_colors(local_colors: &[Rgba], first: usize, source: &Image, cutout: Cutout, indices: &mut [u8]) {
    if local_colors.is_empty() {
        return;
    }
    for_each_run(source, |start, length, pixel, _| {
        if let Some(local) = local_colors.iter().position(|&local| local == cutout.apply(pixel)) {
            indices[start..start + length].fill((first + local) as u8);
        }
    });
}
