//! GIF's LZW, with a choice of index for some pixels: whichever lets the current string go on.

use std::cell::RefCell;

use crate::export::pixel::{Rgba, distance};

const CODES: usize = 4096;

/// What may be written for one pixel.
#[derive(Clone, Copy)]
pub struct Pixel {
    pub index: u8,
    pub freedom: Freedom,
    /// The colour that `index` stands in for.
    pub color: [u8; 3],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Freedom {
    Exact,
    /// The canvas has this colour already, so the transparent index does as well.
    Shown,
    /// A similar colour will do.
    Loose,
}

/// A set of indices.
type Set = [u64; 4];

#[inline]
fn contains(set: &Set, index: u8) -> bool {
    set[usize::from(index >> 6)] >> (index & 63) & 1 != 0
}

#[inline]
fn insert(set: &mut Set, index: u8) {
    set[usize::from(index >> 6)] |= 1 << (index & 63);
}

/// Which colours of a palette may stand in for which.
pub struct Substitutes {
    colors: [Rgba; 256],
    similar: [Set; 256],
    /// The squared error that a pixel may gain.
    loss: u32,
}

impl Substitutes {
    pub fn new(palette: &[Rgba], loss: u32) -> Self {
        let mut substitutes = Self { colors: [[0; 4]; 256], similar: [[0; 4]; 256], loss };
        substitutes.colors[..palette.len()].copy_from_slice(palette);
        for (color, similar) in palette.iter().zip(&mut substitutes.similar) {
            // Wider than the loss: the true colour may lie between the two entries.
            let near = palette.iter().zip(0..=255).skip(1).filter(|(other, _)| distance(*color, **other) <= 4 * loss);
            near.for_each(|(_, index)| insert(similar, index));
        }
        substitutes
    }

    /// The best of `offered` for a pixel, if one is good enough.
    #[inline]
    fn pick(&self, pixel: Pixel, offered: &Set) -> Option<u8> {
        let similar = &self.similar[usize::from(pixel.index)];
        let candidates: Set = std::array::from_fn(|word| offered[word] & similar[word]);
        if candidates == [0; 4] {
            return None;
        }
        let error = |index: u8| {
            distance(self.colors[usize::from(index)], [pixel.color[0], pixel.color[1], pixel.color[2], 255])
        };
        let mut best = (error(pixel.index) + self.loss + 1, None);
        for (word, mut bits) in candidates.into_iter().enumerate() {
            while bits != 0 {
                let index = (word as u32 * 64 + bits.trailing_zeros()) as u8;
                bits &= bits - 1;
                if error(index) < best.0 {
                    best = (error(index), Some(index));
                }
            }
        }
        best.1
    }
}

/// The strings that have codes, as a tree.
struct Dictionary {
    /// The indices that can follow each code.
    followers: Vec<Set>,
    /// The code that an index leads to from a code. Only entries in `followers` are valid, so it is never wiped.
    next: Vec<[u16; CODES]>,
}

thread_local! {
    static DICTIONARY: RefCell<Dictionary> =
        RefCell::new(Dictionary { followers: vec![[0; 4]; CODES], next: vec![[0; CODES]; 256] });
}

struct Bits {
    bytes: Vec<u8>,
    pending: u64,
    count: u32,
}

impl Bits {
    #[inline]
    fn push(&mut self, code: usize, width: u32) {
        self.pending |= (code as u64) << self.count;
        self.count += width;
        if self.count >= 32 {
            self.bytes.extend((self.pending as u32).to_le_bytes());
            (self.pending, self.count) = (self.pending >> 32, self.count - 32);
        }
    }

    fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(&self.pending.to_le_bytes()[..self.count.div_ceil(8) as usize]);
        self.bytes
    }
}

/// The minimum code size, then the codes. There must be a pixel, and every index must be under `colors`.
pub fn compress(pixels: &[Pixel], colors: usize, substitutes: &Substitutes) -> Vec<u8> {
    let depth = colors.next_power_of_two().ilog2().max(2);
    let clear = 1 << depth;
    let mut bits = Bits { bytes: vec![depth as u8], pending: 0, count: 0 };
    let (mut free, mut width) = (clear + 2, depth + 1);
    bits.push(clear, width);
    DICTIONARY.with_borrow_mut(|Dictionary { followers, next }| {
        followers[..clear].fill([0; 4]);
        let opening = |pixel: Pixel| if pixel.freedom == Freedom::Shown { 0 } else { pixel.index };
        let mut last = opening(pixels[0]);
        let mut code = usize::from(last);
        for &pixel in &pixels[1..] {
            let offered = &followers[code];
            let choice = match pixel.freedom {
                Freedom::Shown => {
                    let order = if last == pixel.index { [pixel.index, 0] } else { [0, pixel.index] };
                    order.into_iter().find(|&index| contains(offered, index))
                }
                _ if contains(offered, pixel.index) => Some(pixel.index),
                Freedom::Loose => substitutes.pick(pixel, offered),
                Freedom::Exact => None,
            };
            if let Some(index) = choice {
                (code, last) = (usize::from(next[usize::from(index)][code]), index);
                continue;
            }
            bits.push(code, width);
            last = if last == pixel.index { last } else { opening(pixel) };
            if free < CODES {
                insert(&mut followers[code], last);
                next[usize::from(last)][code] = free as u16;
                followers[free] = [0; 4];
                width += u32::from(free == 1 << width);
                free += 1;
            } else {
                bits.push(clear, width);
                followers[..clear].fill([0; 4]);
                (free, width) = (clear + 2, depth + 1);
            }
            code = usize::from(last);
        }
        bits.push(code, width);
    });
    // A decoder adds a string after the last code too, and may widen for it.
    bits.push(clear + 1, width + u32::from(free == 1 << width && free < CODES));
    bits.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every length up to several changes of code width, and one that fills the dictionary many times.
    #[test]
    fn another_decoder_reads_back_every_length() {
        for (colors, length) in (1..700).map(|length| (4, length)).chain([(256, 255), (256, 60_000), (17, 60_000)]) {
            let noise = |i: usize| (i as u64 * i as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
            let indices: Vec<u8> = (0..length).map(|i| (noise(i) % colors as u64) as u8).collect();
            let exact = |&index: &u8| Pixel { index, freedom: Freedom::Exact, color: [0; 3] };
            let pixels: Vec<Pixel> = indices.iter().map(exact).collect();
            let bytes = compress(&pixels, colors, &Substitutes::new(&[], 0));
            let mut decoded = Vec::new();
            let mut decoder = weezl::decode::Decoder::new(weezl::BitOrder::Lsb, bytes[0]);
            decoder.into_vec(&mut decoded).decode_all(&bytes[1..]).status.expect("an end code");
            assert_eq!(decoded, indices, "{length} pixels");
        }
    }
}
