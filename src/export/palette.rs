//! One palette for a whole film: its flat colours exactly, and the rest as nearly as there is room for.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerU8x3, WuU8x3};
use quantette::{PaletteCounts, PaletteSize};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::pixel::{CLEAR, Rgba, distance};
use crate::base::Image;

/// A colour is flat if its patches make up one part in this many of the figure; or in the second number, if
/// nearly every picture has some. The facets of a lit mesh are patches too, but change as they turn.
const FLAT_SHARES: [u64; 2] = [60, 1000];
const REFINEMENTS: usize = 5;
/// The most distinct colours that refinement looks at.
const SAMPLE: usize = 24_000;
/// Added to the distance between an opaque colour and one that is not, so that no figure turns faintly clear.
const OPACITY_GAP: u32 = 400;
const MEMO_BITS: u32 = 16;

/// Entry 0 is clear; the flat colours follow it.
pub struct Palette {
    pub colors: Vec<Rgba>,
    pub flats: usize,
    /// Whether it has every colour that was seen.
    pub is_complete: bool,
    search: Search,
    /// Answers found so far, each a colour over its index. It saves time and changes no answer.
    memo: Vec<AtomicU64>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    pixels: u64,
    in_patches: u64,
    /// How many pictures have a patch of it, and the number of the last, from 1.
    pictures: usize,
    last_picture: usize,
}

impl Palette {
    /// At most `size` entries for the pixels of some pictures, as `shown` changes them.
    pub fn choose(pictures: &[Arc<Image>], size: usize, shown: impl Fn(Rgba) -> Rgba + Sync) -> Self {
        let mut seen = census(pictures, shown);
        let is_complete = seen.len() < size;
        // The commonest colour may be a backdrop, which says nothing of how large the figure is.
        let pixels = || seen.iter().map(|(_, tally)| tally.pixels);
        let figure = pixels().sum::<u64>() - pixels().max().unwrap_or(0);
        let is_flat = |tally: &Tally| {
            let is_lasting = 8 * tally.pictures >= 7 * pictures.len();
            is_complete || tally.in_patches * FLAT_SHARES[usize::from(is_lasting)] > figure
        };
        let mut flats: Vec<_> = seen.iter().filter(|(_, tally)| is_flat(tally)).copied().collect();
        flats.sort_by_key(|(_, tally)| Reverse(tally.in_patches));
        flats.truncate(if is_complete { size } else { size * 3 / 4 });
        let mut colors: Vec<Rgba> = [CLEAR].into_iter().chain(flats.iter().map(|flat| flat.0)).collect();
        if !is_complete {
            seen.retain(|(color, tally)| !is_flat(tally) || !colors.contains(color));
            let sample = thinned(&seen);
            colors.extend(first_guess(&sample, size - colors.len()));
            let rounds = if sample.iter().all(|(color, _)| color[3] == 255) { REFINEMENTS } else { 2 * REFINEMENTS };
            (0..rounds).for_each(|_| refine(&mut colors, 1 + flats.len(), size, &sample));
        }
        let memo = (0..1 << MEMO_BITS).map(|_| AtomicU64::new(0)).collect();
        Self { search: Search::new(&colors), colors, flats: flats.len(), is_complete, memo }
    }

    /// The nearest entry. It depends on nothing but the colour, so what stands still cannot flicker.
    #[inline]
    pub fn index(&self, color: Rgba) -> u8 {
        if color == CLEAR {
            return 0;
        }
        let key = u32::from_le_bytes(color);
        let slot = &self.memo[(scrambled(color) >> (32 - MEMO_BITS)) as usize];
        let known = slot.load(Relaxed);
        if known >> 8 == u64::from(key) {
            return known as u8;
        }
        let index = self.search.nearest(color).0;
        slot.store(u64::from(key) << 8 | u64::from(index), Relaxed);
        index
    }
}

#[inline]
fn scrambled(color: Rgba) -> u32 {
    u32::from_le_bytes(color).wrapping_mul(0x9e37_79b1)
}

/// Calls `visit` with the start, length and colour of each run of equal pixels in a row, and whether
/// the run is part of a patch: one of some width that continues the row above.
#[inline]
pub fn for_each_run(image: &Image, mut visit: impl FnMut(usize, usize, Rgba, bool)) {
    for (y, row) in image.pixels.chunks(image.width).enumerate() {
        let mut x = 0;
        while let Some(&color) = row.get(x) {
            let mut end = x + 1;
            if row.get(end) == Some(&color) {
                end += 8 * row[end..].as_chunks::<8>().0.iter().take_while(|&&block| block == [color; 8]).count();
                end += row[end..].iter().take_while(|&&pixel| pixel == color).count();
            }
            let is_patch = end - x >= 3 && y > 0 && image.pixels[(y - 1) * image.width + (x + end) / 2] == color;
            visit(y * image.width + x, end - x, color, is_patch);
            x = end;
        }
    }
}

/// Every colour but clear, in an order that does not depend on threads.
fn census(pictures: &[Arc<Image>], shown: impl Fn(Rgba) -> Rgba + Sync) -> Vec<(Rgba, Tally)> {
    type Tallies = FxHashMap<u32, Tally>;
    let count = |mut tallies: Tallies, (image, number): (&Arc<Image>, usize)| {
        for_each_run(image, |_, length, color, is_patch| {
            let tally = tallies.entry(u32::from_le_bytes(shown(color))).or_default();
            tally.pixels += length as u64;
            if is_patch {
                tally.in_patches += length as u64;
                tally.pictures += usize::from(std::mem::replace(&mut tally.last_picture, number) != number);
            }
        });
        tallies
    };
    let merge = |mut all: Tallies, part: Tallies| {
        for (color, more) in part {
            let tally = all.entry(color).or_default();
            tally.pixels += more.pixels;
            tally.in_patches += more.in_patches;
            tally.pictures += more.pictures;
        }
        all
    };
    let share = pictures.len().div_ceil(rayon::current_num_threads()).max(1);
    let parts = pictures.par_chunks(share).map(|pictures| pictures.iter().zip(1..).fold(Tallies::default(), count));
    let tallies = parts.reduce_with(merge).unwrap_or_default();
    let mut seen: Vec<_> = tallies.into_iter().map(|(color, tally)| (color.to_le_bytes(), tally)).collect();
    seen.retain(|(color, _)| *color != CLEAR);
    seen.sort_unstable_by_key(|(color, _)| scrambled(*color));
    seen
}

/// Colours and their weights. Of too many, rare ones are passed over and their weight is handed on.
fn thinned(seen: &[(Rgba, Tally)]) -> Vec<(Rgba, u32)> {
    let total: u64 = seen.iter().map(|(_, tally)| tally.pixels).sum();
    let step = if seen.len() > SAMPLE { total.div_ceil(2 * SAMPLE as u64) } else { 1 };
    let mut passed = 0;
    let weigh = |(color, tally): &(Rgba, Tally)| {
        let steps = (passed + tally.pixels) / step - passed / step;
        passed += tally.pixels;
        (steps > 0).then_some((*color, steps as u32))
    };
    seen.iter().filter_map(weigh).collect()
}

/// Wu's method. It knows no alpha and has coarse bins, so it may give too few; refinement adds the rest.
fn first_guess(sample: &[(Rgba, u32)], count: usize) -> Vec<Rgba> {
    let opaque = sample.iter().filter(|(color, _)| color[3] == 255);
    let (colors, weights): (Vec<_>, _) =
        opaque.map(|&([red, green, blue, _], weight)| (Srgb::new(red, green, blue), weight)).unzip();
    let count = if colors.len() < sample.len() { count / 2 } else { count };
    let counts = PaletteCounts::new(colors, weights).ok().filter(|_| count > 0);
    let Some(wu) = counts.and_then(|counts| WuU8x3::run_palette_counts(&counts, BinnerU8x3::rgb())) else {
        return Vec::new();
    };
    let colors = wu.palette(PaletteSize::from_usize_clamped(count));
    colors.iter().map(|color| [color.red, color.green, color.blue, 255]).collect()
}

/// One round of k-means on all but the first `fixed` entries. Free places go to the worst served colours.
fn refine(colors: &mut Vec<Rgba>, fixed: usize, size: usize, sample: &[(Rgba, u32)]) {
    #[derive(Clone, Default)]
    struct Cluster {
        sums: [u64; 4],
        weight: u64,
        error: u64,
        worst: (u64, Rgba),
    }
    let search = Search::new(colors);
    let nearest: Vec<(u8, u32)> =
        sample.par_iter().with_min_len(1024).map(|(color, _)| search.nearest(*color)).collect();
    let mut clusters = vec![Cluster::default(); colors.len()];
    for (&(color, weight), (index, distance)) in sample.iter().zip(nearest) {
        let (cluster, weight) = (&mut clusters[usize::from(index)], u64::from(weight));
        cluster.sums.iter_mut().zip(color).for_each(|(sum, part)| *sum += weight * u64::from(part));
        cluster.weight += weight;
        cluster.error += weight * u64::from(distance);
        cluster.worst = cluster.worst.max((weight * u64::from(distance), color));
    }
    colors.truncate(fixed);
    let used = clusters[fixed..].iter().filter(|cluster| cluster.weight > 0);
    colors.extend(used.map(|cluster| cluster.sums.map(|sum| ((sum + cluster.weight / 2) / cluster.weight) as u8)));
    clusters.sort_by_key(|cluster| Reverse(cluster.error));
    let free = size - colors.len();
    colors.extend(clusters.iter().filter(|cluster| cluster.error > 0).take(free).map(|cluster| cluster.worst.1));
}

/// The entries that are not clear, in order of brightness: one far off in that cannot be the nearest.
struct Search(Vec<(u32, Rgba, u8)>);

impl Search {
    fn brightness(color: Rgba) -> u32 {
        color[..3].iter().map(|&part| u32::from(part)).sum()
    }

    fn new(colors: &[Rgba]) -> Self {
        let entries = colors.iter().zip(0..=255).skip(1).map(|(&color, index)| (Self::brightness(color), color, index));
        let mut entries: Vec<_> = entries.collect();
        entries.sort_unstable();
        Self(entries)
    }

    /// An index, the lowest of equals, and its distance.
    fn nearest(&self, color: Rgba) -> (u8, u32) {
        let brightness = Self::brightness(color);
        let (darker, lighter) = self.0.split_at(self.0.partition_point(|entry| entry.0 < brightness));
        // The distance, over the index in the low byte.
        let mut best = u32::MAX << 8;
        let mut try_entry = |entry: Option<&(u32, Rgba, u8)>| {
            let Some(entry) = entry.filter(|entry| entry.0.abs_diff(brightness).pow(2) <= 3 * (best >> 8)) else {
                return false;
            };
            let crossing = if (entry.1[3] == 255) == (color[3] == 255) { 0 } else { OPACITY_GAP };
            best = best.min((distance(entry.1, color) + crossing) << 8 | u32::from(entry.2));
            true
        };
        let (mut down, mut up) = (darker.iter().rev(), lighter.iter());
        while try_entry(down.next()) | try_entry(up.next()) {}
        (best as u8, best >> 8)
    }
}
