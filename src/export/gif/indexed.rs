//! A frame as palette indices, and how it differs from the one before.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::Image;
use crate::export::Options;
use crate::export::palette::{Palette, for_each_run};
use crate::export::pixel::{CLEAR, Rgba, distance, over};
use crate::export::rect::Rect;

/// A colour that the palette lacks is added to a frame if its patches make up one part in this many of the figure.
const GUEST_SHARE: usize = 20;
const LEAST_GUEST_PIXELS: usize = 16;
/// A frame with as large a share of pixels this far from the palette shows something that the probes missed.
const FOREIGN: u32 = 48 * 48;

/// Reduces alpha to one bit.
#[derive(Clone, Copy)]
pub struct Cutout {
    threshold: u8,
    matte: Option<Rgba>,
}

impl Cutout {
    pub fn new(options: &Options) -> Self {
        Self { threshold: options.alpha_threshold.max(1), matte: options.matte.map(|matte| matte.to_bytes()) }
    }

    #[inline]
    pub fn apply(self, pixel: Rgba) -> Rgba {
        let [red, green, blue, alpha] = pixel;
        match self.matte {
            _ if alpha < self.threshold => CLEAR,
            Some(matte) if alpha < 255 => over(pixel, matte),
            _ => [red, green, blue, 255],
        }
    }
}

pub struct Indexed {
    pub source: Arc<Image>,
    pub indices: Vec<u8>,
    /// How many of the palette's entries it uses: all, or only the clear one.
    pub shared: usize,
    /// Colours of this frame that the palette lacks. Their indices follow the shared ones.
    pub guests: Vec<Rgba>,
    /// Around all that is not clear.
    pub solid: Rect,
}

impl Indexed {
    pub fn new(source: Arc<Image>, palette: &Palette, cutout: Cutout) -> Self {
        let mut indices = vec![0; source.pixels.len()];
        let mut missing: FxHashMap<Rgba, usize> = FxHashMap::default();
        let (mut areas, mut foreign) = ([0; 256], 0);
        for_each_run(&source, |start, length, pixel, is_patch| {
            let color = cutout.apply(pixel);
            let index = palette.index(color);
            match length {
                1 => indices[start] = index,
                _ => indices[start..start + length].fill(index),
            }
            areas[usize::from(index)] += length;
            let error = distance(palette.colors[usize::from(index)], color);
            if error > 0 && (is_patch || palette.is_complete) {
                *missing.entry(color).or_default() += length;
            }
            foreign += if error > FOREIGN { length } else { 0 };
        });
        let figure = areas[1..].iter().sum::<usize>() - areas[1..].iter().max().unwrap_or(&0);
        let much = (figure / GUEST_SHARE).max(LEAST_GUEST_PIXELS);
        let mut shared = palette.colors.len();
        let all_fit = palette.is_complete && shared + missing.len() <= 256;
        let guests = if !all_fit && foreign >= much {
            let own = Palette::choose(std::slice::from_ref(&source), 256, |pixel| cutout.apply(pixel));
            indices = source.pixels.iter().map(|&pixel| own.index(cutout.apply(pixel))).collect();
            shared = 1;
            own.colors[1..].to_vec()
        } else {
            let guests = largest(missing, if all_fit { 0 } else { much }, 256 - shared);
            seat(&guests, shared, &source, cutout, &mut indices);
            guests
        };
        let solid = Rect::around(source.width, &indices, &indices, |&index, _| index != 0);
        Self { source, indices, shared, guests, solid }
    }

    /// The highest index that is the same colour here and in another frame.
    pub fn common_with(&self, other: &Self) -> u8 {
        let is_same = (self.shared, &self.guests) == (other.shared, &other.guests);
        if is_same { u8::MAX } else { (self.shared.min(other.shared) - 1) as u8 }
    }

    /// Around what must be painted over `before`.
    pub fn changed_from(&self, before: &Self) -> Rect {
        let common = self.common_with(before);
        let differs = |&then: &u8, &now: &u8| (now != 0) & ((now != then) | (now > common));
        Rect::around(self.source.width, &before.indices, &self.indices, differs)
    }

    /// Around what shows now and is clear in `after`.
    pub fn vanishing_in(&self, after: &Self) -> Rect {
        Rect::around(self.source.width, &self.indices, &after.indices, |&now, &next| (now != 0) & (next == 0))
    }
}

/// Up to `room` of the colours that cover at least `least` pixels.
fn largest(areas: FxHashMap<Rgba, usize>, least: usize, room: usize) -> Vec<Rgba> {
    let mut colors: Vec<(Rgba, usize)> = areas.into_iter().filter(|&(_, area)| area >= least).collect();
    colors.sort_unstable_by_key(|&(color, area)| (Reverse(area), color));
    colors.iter().take(room).map(|entry| entry.0).collect()
}

/// Gives the pixels that have the guests' colours the indices from `first` on.
fn seat(guests: &[Rgba], first: usize, source: &Image, cutout: Cutout, indices: &mut [u8]) {
    if guests.is_empty() {
        return;
    }
    for_each_run(source, |start, length, pixel, _| {
        if let Some(guest) = guests.iter().position(|&guest| guest == cutout.apply(pixel)) {
            indices[start..start + length].fill((first + guest) as u8);
        }
    });
}
