//! GIF's LZW, with a choice of index for some pixels: whichever lets the current string go on.

use std::cell::RefCell;

use fearless_simd::dispatch;

use super::choices::{Freedom, Pixels, Set, Substitutes, run_length};
use crate::base::simd;

const CODES: usize = 4096;

/// The strings that have codes, as a tree.
struct Dictionary {
    /// The indices that can follow each code.
    followers: Vec<Set>,
    /// The code that an index leads to from a code. Only entries in `followers` are valid, so it is never wiped.
    next: Vec<u16>,
    /// For each index, the codes of one, two, three and more of it: a way down the tree in one step.
    runs: Vec<Vec<u16>>,
}

thread_local! {
    static DICTIONARY: RefCell<Dictionary> = RefCell::new(Dictionary {
        followers: vec![Set::default(); CODES],
        next: vec![0; 256 * CODES],
        runs: (0..256).map(|index| vec![index]).collect(),
    });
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
            self.pending >>= 32;
            self.count -= 32;
        }
    }

    fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(&self.pending.to_le_bytes()[..self.count.div_ceil(8) as usize]);
        self.bytes
    }
}

/// The minimum code size, then the codes. There must be a pixel, and every index must be under `colors`.
pub fn compress(pixels: &Pixels, colors: usize, substitutes: &Substitutes) -> Vec<u8> {
    let depth = colors.next_power_of_two().ilog2().max(2);
    // No vectors, but newer processors also count and shift bits faster.
    DICTIONARY
        .with_borrow_mut(|dictionary| dispatch!(simd::level(), _ => dictionary.compress(pixels, depth, substitutes)))
}

impl Dictionary {
    #[inline(always)]
    fn compress(&mut self, pixels: &Pixels, depth: u32, substitutes: &Substitutes) -> Vec<u8> {
        let clear = 1 << depth;
        let mut bits = Bits { bytes: vec![depth as u8], pending: 0, count: 0 };
        let mut free = clear + 2;
        let mut width = depth + 1;
        bits.push(clear, width);
        self.forget(clear);
        let mut place = 0;
        let mut first = pixels.indices[0];
        loop {
            let (code, last) = self.longest(pixels, &mut place, first, substitutes);
            bits.push(code, width);
            let Some(&index) = pixels.indices.get(place) else { break };
            first = if pixels.freedoms[place] == Freedom::shown(last) && last != 0 { last } else { index };
            if free < CODES {
                self.learn(code, first, free);
                width += u32::from(free == 1 << width);
                free += 1;
            } else {
                bits.push(clear, width);
                self.forget(clear);
                free = clear + 2;
                width = depth + 1;
            }
        }
        // A decoder adds a string after the last code too, and may widen for it.
        bits.push(clear + 1, width + u32::from(free == 1 << width && free < CODES));
        bits.finish()
    }

    /// Passes over the longest known string that opens with `first`. Returns its code and its last index.
    #[inline(always)]
    fn longest(&self, pixels: &Pixels, place: &mut usize, first: u8, substitutes: &Substitutes) -> (usize, u8) {
        let indices = &pixels.indices[..];
        let freedoms = &pixels.freedoms[..pixels.indices.len()];
        let mut code = usize::from(first);
        let mut last = first;
        let mut end = *place + 1;
        if indices[*place..].first_chunk() == Some(&[first; 8]) {
            let runs = &self.runs[usize::from(first)];
            let length = run_length(&indices[*place..indices.len().min(*place + runs.len())]);
            code = usize::from(runs[length - 1]);
            end = *place + length;
        }
        while let Some(&index) = indices.get(end) {
            let offered = &self.followers[code];
            let goes_on = (freedoms[end] == Freedom::shown(last)) & (last != 0) & offered.contains(last);
            let wanted = if goes_on { last } else { index };
            last = if offered.contains(wanted) {
                wanted
            } else {
                let Some(other) = substitutes.pick(index, freedoms[end], offered) else { break };
                other
            };
            code = usize::from(self.next[usize::from(last) * CODES + code]);
            end += 1;
        }
        *place = end;
        (code, last)
    }

    #[inline(always)]
    fn learn(&mut self, code: usize, index: u8, longer: usize) {
        self.followers[code].insert(index);
        self.followers[longer] = Set::default();
        self.next[usize::from(index) * CODES + code] = longer as u16;
        let runs = &mut self.runs[usize::from(index)];
        if runs.last() == Some(&(code as u16)) {
            runs.push(longer as u16);
        }
    }

    /// Leaves only the strings of one index.
    fn forget(&mut self, indices: usize) {
        self.followers[..indices].fill(Set::default());
        for runs in &mut self.runs {
            runs.truncate(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every length up to several changes of code width, and one that fills the dictionary many times.
    #[test]
    fn another_decoder_reads_back_every_length() {
        for (colors, length) in (1..700).map(|length| (4, length)).chain([(256, 255), (256, 60_000), (17, 60_000)]) {
            let noise = |i: usize| (i as u64 * i as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
            // Noise and long runs by turns.
            let stretch = |i: usize| [1, 1, 1, 37][i / 500 % 4];
            let indices: Vec<u8> = (0..length).map(|i| (noise(i / stretch(i)) % colors as u64) as u8).collect();
            let pixels = Pixels { indices: indices.clone(), freedoms: vec![Freedom::NONE; length] };
            let bytes = compress(&pixels, colors, &Substitutes::none());
            let mut decoded = Vec::new();
            let mut decoder = weezl::decode::Decoder::new(weezl::BitOrder::Lsb, bytes[0]);
            decoder.into_vec(&mut decoded).decode_all(&bytes[1..]).status.expect("an end code");
            assert_eq!(decoded, indices, "{length} pixels");
        }
    }
}
