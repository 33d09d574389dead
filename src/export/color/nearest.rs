//! Finds the palette entry that serves a color best, by trying all of them eight at a time.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i32x8};

use super::pixel::Rgba;
use crate::base::simd::{self, LANES};

/// Added to the distance between an opaque color and one that is not, so that no figure turns faintly clear.
const OPACITY_GAP: i32 = 400;

/// An entry's squared distance to a color, less a term that all entries share, is linear in that color.
/// It is kept times 256, with the entry's index in the low byte.
#[derive(Default)]
#[repr(align(32))]
struct Entries {
    factors: [[i32; LANES]; 4],
    /// For a translucent color, and for an opaque one, whose alpha is then included.
    constants: [[i32; LANES]; 2],
}

pub struct Nearest(Vec<Entries>);

impl Nearest {
    /// Each entry's toll is added to its squared distance. Entry 0 is clear, and is chosen only if there is no other.
    pub fn new(colors: &[Rgba], tolls: &[u32]) -> Self {
        let unused = || Entries { constants: [[1 << 30; LANES]; 2], ..Entries::default() };
        let mut groups: Vec<Entries> = std::iter::repeat_with(unused).take(colors.len().div_ceil(LANES)).collect();
        for (index, color) in colors.iter().map(|color| color.map(i32::from)).enumerate().skip(1) {
            let group = &mut groups[index / LANES];
            let lane = index % LANES;
            for (factors, part) in group.factors.iter_mut().zip(color) {
                factors[lane] = -512 * part;
            }
            let own =
                color.iter().map(|part| part * part).sum::<i32>() + tolls.get(index).map_or(0, |&toll| toll as i32);
            let gaps = if color[3] == 255 { [OPACITY_GAP, 0] } else { [0, OPACITY_GAP] };
            group.constants[0][lane] = 256 * (own + gaps[0]) + index as i32;
            group.constants[1][lane] = 256 * (own + gaps[1] - 2 * 255 * color[3]) + index as i32;
        }
        Self(groups)
    }

    /// The lowest index of equals.
    pub fn index(&self, color: Rgba) -> u8 {
        dispatch!(simd::level(), simd => self.search(simd, u32::from_le_bytes(color) as i32))
    }

    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, color: i32) -> u8 {
        let [red, green, blue, alpha] = [color & 255, color >> 8 & 255, color >> 16 & 255, color >> 24 & 255];
        let mut best = i32x8::splat(simd, i32::MAX);
        for Entries { factors, constants } in &self.0 {
            let rest = match alpha {
                255 => i32x8::load_array(simd, constants[1]),
                _ => i32x8::load_array(simd, constants[0]) + i32x8::load_array(simd, factors[3]) * alpha,
            };
            let first = i32x8::load_array(simd, factors[0]) * red + i32x8::load_array(simd, factors[1]) * green;
            best = best.min(first + i32x8::load_array(simd, factors[2]) * blue + rest);
        }
        best.reduce_min() as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::export::color::pixel::distance;

    #[test]
    fn it_agrees_with_measuring_every_distance() {
        let color = |seed: u32| (seed.wrapping_mul(0x9e37_79b1) | (seed % 2 * 0xff00_0000)).to_le_bytes();
        for size in [2, 9, 256] {
            let (colors, tolls): (Vec<Rgba>, Vec<u32>) = (0..size).map(|seed| (color(seed), seed * 37 % 900)).unzip();
            let nearest = Nearest::new(&colors, &tolls);
            for wanted in (1000..3000).map(color) {
                let gap = |entry: Rgba| OPACITY_GAP as u32 * u32::from((entry[3] == 255) != (wanted[3] == 255));
                let cost = |&at: &usize| distance(colors[at], wanted) + tolls[at] + gap(colors[at]);
                assert_eq!(Some(usize::from(nearest.index(wanted))), (1..colors.len()).min_by_key(cost));
            }
        }
    }
}
