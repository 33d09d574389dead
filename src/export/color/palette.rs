//! One palette for a whole film: its flat colors exactly, and the rest as nearly as there is room for.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerU8x3, WuU8x3};
use quantette::{PaletteCounts, PaletteSize};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::nearest::Nearest;
use super::pixel::{CLEAR, Rgba, distance};
use crate::base::Image;

/// A color is flat if its patches make up one part in this many of the figure; or in the second number, if
/// nearly every picture has some. The facets of a lit mesh are patches too, but change as they turn.
const FLAT_SHARES: [u64; 2] = [60, 1000];
/// So are the steps of a gradient, but each has a rival: a color this near, with one part in so many of its area.
const NEXT_SHADE: u32 = 6;
const RIVAL: u64 = 4;
const REFINEMENTS: usize = 6;
const TOLLED_REFINEMENTS: usize = 3;
/// The most distinct colors that refinement looks at.
const SAMPLE: usize = 24_000;
const MEMO_BITS: u32 = 16;

/// Entry 0 is clear; the flat colors follow it.
pub struct Palette {
    pub colors: Vec<Rgba>,
    pub flats: usize,
    /// Whether it has every color that was seen.
    pub is_complete: bool,
    /// The most squared error that a color takes on for the sake of a commoner entry.
    pub highest_toll: u32,
    nearest: Nearest,
    /// Answers found so far, each a color over its error over its index. It saves time and changes no answer.
    memo: Vec<AtomicU64>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    pixels: u64,
    runs: u64,
    in_patches: u64,
    /// How many pictures have a patch of it, and the number of the last, from 1.
    pictures: usize,
    last_picture: usize,
}

impl Palette {
    /// At most `size` entries for the pixels of some pictures, as `shown` changes them.
    /// `worth_of_a_bit` is the squared error to accept for an entry that is twice as common, and so compresses better.
    pub fn choose(
        pictures: &[Arc<Image>],
        size: usize,
        worth_of_a_bit: u32,
        shown: impl Fn(Rgba) -> Rgba + Sync,
    ) -> Self {
        let mut seen = census(pictures, shown);
        let is_complete = seen.len() < size;
        let mut flats = if is_complete { seen.clone() } else { flats(&seen, pictures.len()) };
        flats.sort_by_key(|(_, tally)| Reverse(tally.in_patches));
        flats.truncate(if is_complete { size } else { size * 3 / 4 });
        let mut colors: Vec<Rgba> = [CLEAR].into_iter().chain(flats.iter().map(|flat| flat.0)).collect();
        let mut tolls = Vec::new();
        if !is_complete {
            seen.retain(|(color, tally)| tally.in_patches == 0 || !colors.contains(color));
            let sample = thinned(&seen);
            colors.extend(first_guess(&sample, size - colors.len()));
            let rounds = if sample.iter().all(|seen| seen.color[3] == 255) { REFINEMENTS } else { 2 * REFINEMENTS };
            for round in 0..rounds {
                // Tolls come last: they would starve an entry that has only just been placed.
                let worth = if round + TOLLED_REFINEMENTS >= rounds { worth_of_a_bit } else { 0 };
                tolls = refine(&mut colors, &tolls, (1 + flats.len(), size), &sample, worth);
            }
        }
        Self {
            nearest: Nearest::new(&colors, &tolls),
            colors,
            flats: flats.len(),
            is_complete,
            highest_toll: tolls.into_iter().max().unwrap_or(0),
            memo: (0..1 << MEMO_BITS).map(|_| AtomicU64::new(0)).collect(),
        }
    }

    /// The best entry. It depends on nothing but the color, so what stands still cannot flicker.
    #[inline]
    pub fn index(&self, color: Rgba) -> u8 {
        self.find(color).0
    }

    /// The best entry, and its squared distance.
    #[inline(always)]
    pub fn find(&self, color: Rgba) -> (u8, u32) {
        let slot = &self.memo[(scrambled(color) >> (32 - MEMO_BITS)) as usize];
        let mut known = slot.load(Relaxed);
        if (known >> 32) as u32 != u32::from_le_bytes(color) {
            known = self.search(u32::from_le_bytes(color));
            slot.store(known, Relaxed);
        }
        (known as u8, known as u32 >> 8)
    }

    #[inline(never)]
    fn search(&self, word: u32) -> u64 {
        let color = word.to_le_bytes();
        let exact = self.colors[..=self.flats].iter().position(|&flat| u32::from_le_bytes(flat) == word);
        let index = exact.unwrap_or_else(|| self.nearest.index(color).into());
        u64::from(word) << 32 | u64::from(distance(self.colors[index], color)) << 8 | index as u64
    }
}

#[inline]
fn scrambled(color: Rgba) -> u32 {
    u32::from_le_bytes(color).wrapping_mul(0x9e37_79b1)
}

/// Calls `visit` with the start, length and color of each run of equal pixels in a row, and whether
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

/// Every color but clear, in an order that does not depend on threads.
fn census(pictures: &[Arc<Image>], shown: impl Fn(Rgba) -> Rgba + Sync) -> Vec<(Rgba, Tally)> {
    type Tallies = FxHashMap<u32, Tally>;
    let count = |mut tallies: Tallies, (image, number): (&Arc<Image>, usize)| {
        for_each_run(image, |_, length, color, is_patch| {
            let tally = tallies.entry(u32::from_le_bytes(shown(color))).or_default();
            tally.pixels += length as u64;
            tally.runs += 1;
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
            tally.runs += more.runs;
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

/// The colors that must be exact.
fn flats(seen: &[(Rgba, Tally)], pictures: usize) -> Vec<(Rgba, Tally)> {
    // The commonest color may be a backdrop, which says nothing of how large the figure is.
    let pixels = || seen.iter().map(|(_, tally)| tally.pixels);
    let figure = pixels().sum::<u64>() - pixels().max().unwrap_or(0);
    let patchy: Vec<_> = seen.iter().filter(|(_, tally)| tally.in_patches * FLAT_SHARES[1] * RIVAL > figure).collect();
    let is_flat = |(color, tally): &(Rgba, Tally)| {
        let is_rival = |(other, theirs): &&(Rgba, Tally)| {
            (1..=NEXT_SHADE).contains(&distance(*color, *other)) && theirs.in_patches * RIVAL >= tally.in_patches
        };
        let is_lasting = 8 * tally.pictures >= 7 * pictures;
        tally.in_patches * FLAT_SHARES[0] > figure
            || is_lasting && tally.in_patches * FLAT_SHARES[1] > figure && !patchy.iter().any(is_rival)
    };
    patchy.iter().copied().copied().filter(is_flat).collect()
}

/// A color that stands for some of those seen.
struct Seen {
    color: Rgba,
    weight: u32,
    /// In 256ths of the weight's units. A file's size follows runs more than pixels.
    runs: u64,
}

/// Of too many colors, rare ones are passed over and their weight is handed on.
fn thinned(seen: &[(Rgba, Tally)]) -> Vec<Seen> {
    let total: u64 = seen.iter().map(|(_, tally)| tally.pixels).sum();
    let step = if seen.len() > SAMPLE { total.div_ceil(2 * SAMPLE as u64) } else { 1 };
    let mut passed = 0;
    let weigh = |(color, tally): &(Rgba, Tally)| {
        let steps = (passed + tally.pixels) / step - passed / step;
        passed += tally.pixels;
        (steps > 0).then(|| Seen { color: *color, weight: steps as u32, runs: 256 * steps * tally.runs / tally.pixels })
    };
    seen.iter().filter_map(weigh).collect()
}

/// Wu's method. It knows no alpha and has coarse bins, so it may give too few; refinement adds the rest.
fn first_guess(sample: &[Seen], count: usize) -> Vec<Rgba> {
    let opaque = sample.iter().filter(|seen| seen.color[3] == 255);
    let (colors, weights): (Vec<_>, _) =
        opaque.map(|&Seen { color: [red, green, blue, _], weight, .. }| (Srgb::new(red, green, blue), weight)).unzip();
    let count = if colors.len() < sample.len() { count / 2 } else { count };
    let counts = PaletteCounts::new(colors, weights).ok().filter(|_| count > 0);
    let Some(wu) = counts.and_then(|counts| WuU8x3::run_palette_counts(&counts, BinnerU8x3::rgb())) else {
        return Vec::new();
    };
    let colors = wu.palette(PaletteSize::from_usize_clamped(count));
    colors.iter().map(|color| [color.red, color.green, color.blue, 255]).collect()
}

/// One round of k-means on all but the first `fixed` of up to `size` entries. If a bit is worth anything, it returns
/// tolls that send colors to the commoner entries. If not, free places go to the worst served colors.
fn refine(
    colors: &mut Vec<Rgba>,
    tolls: &[u32],
    (fixed, size): (usize, usize),
    sample: &[Seen],
    worth_of_a_bit: u32,
) -> Vec<u32> {
    #[derive(Clone, Default)]
    struct Cluster {
        sums: [u64; 4],
        weight: u64,
        runs: u64,
        error: u64,
        worst: (u64, u32),
    }
    let nearest = Nearest::new(colors, tolls);
    let indices: Vec<u8> = sample.par_iter().with_min_len(2048).map(|seen| nearest.index(seen.color)).collect();
    let mut clusters = vec![Cluster::default(); colors.len()];
    for (seen, index) in sample.iter().zip(indices.into_iter().map(usize::from)) {
        let (cluster, weight) = (&mut clusters[index], u64::from(seen.weight));
        let error = weight * u64::from(distance(colors[index], seen.color));
        cluster.sums.iter_mut().zip(seen.color).for_each(|(sum, part)| *sum += weight * u64::from(part));
        cluster.weight += weight;
        cluster.runs += seen.runs;
        cluster.error += error;
        cluster.worst = cluster.worst.max((error, u32::from_le_bytes(seen.color)));
    }
    colors.truncate(fixed);
    let used = clusters[fixed..].iter().filter(|cluster| cluster.weight > 0);
    let mean = |cluster: &Cluster| cluster.sums.map(|sum| ((sum + cluster.weight / 2) / cluster.weight) as u8);
    colors.extend(used.clone().map(mean));
    if worth_of_a_bit > 0 {
        let most = clusters.iter().map(|cluster| cluster.runs).max().unwrap_or(0);
        let bits = |cluster: &Cluster| libm::log2((most + 1) as f64 / (cluster.runs + 1) as f64);
        // The flat colors are not in the sample, and are common.
        let tolls = used.map(|cluster| (f64::from(worth_of_a_bit) * bits(cluster)) as u32);
        return std::iter::repeat_n(0, fixed).chain(tolls).collect();
    }
    clusters.sort_by_key(|cluster| Reverse(cluster.error));
    let worst = clusters.iter().filter(|cluster| cluster.error > 0).take(size - colors.len());
    colors.extend(worst.map(|cluster| cluster.worst.1.to_le_bytes()));
    Vec::new()
}
