//! What may be written for each pixel of a frame, and which colors may stand in for which.

use crate::export::color::palette::Palette;
use crate::export::color::pixel::{Rgba, distance};

/// The pixels of a frame's rectangle, row after row.
pub struct Pixels {
    pub indices: Vec<u8>,
    pub freedoms: Vec<Freedom>,
}

/// What will do in place of a pixel's index. It is one word, so that a row of them is worked out in vectors.
#[derive(Clone, Copy, PartialEq)]
pub struct Freedom(u32);

impl Freedom {
    pub const NONE: Self = Self(0);

    /// The index is the transparent one because the canvas has this one already, which therefore does as well.
    #[inline]
    pub fn shown(index: u8) -> Self {
        Self(u32::from(index))
    }

    /// Any color near this one will do.
    #[inline]
    pub fn loose(color: u32) -> Self {
        Self(color | 0xff00_0000)
    }
}

/// A set of indices.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Set([u64; 4]);

impl Set {
    #[inline]
    pub fn contains(&self, index: u8) -> bool {
        self.0[usize::from(index >> 6)] >> (index & 63) & 1 != 0
    }

    #[inline]
    pub fn insert(&mut self, index: u8) {
        self.0[usize::from(index >> 6)] |= 1 << (index & 63);
    }
}

pub struct Substitutes {
    colors: [Rgba; 256],
    similar: [Set; 256],
    flats: usize,
    /// The squared error that a pixel may gain.
    loss: u32,
}

impl Substitutes {
    pub fn none() -> Self {
        Self { colors: [[0; 4]; 256], similar: [Set::default(); 256], flats: 0, loss: 0 }
    }

    pub fn new(palette: &Palette, loss: u32) -> Self {
        let mut substitutes = Self { flats: palette.flats, loss, ..Self::none() };
        substitutes.colors[..palette.colors.len()].copy_from_slice(&palette.colors);
        for (color, similar) in palette.colors.iter().zip(&mut substitutes.similar).skip(1) {
            // Wider than the loss: the true color may lie between the two entries.
            let others = palette.colors.iter().zip(0..=255).skip(1);
            for (_, at) in others.filter(|(other, _)| distance(*color, **other) <= 6 * loss) {
                similar.insert(at);
            }
        }
        substitutes
    }

    /// The best of `offered` for a pixel whose own index is not among them, if one is good enough.
    #[inline(always)]
    pub fn pick(&self, index: u8, Freedom(word): Freedom, offered: &Set) -> Option<u8> {
        if word < 256 {
            return (offered.contains(word as u8) & (word != 0)).then_some(word as u8);
        }
        let similar = &self.similar[usize::from(index)];
        let candidates: [u64; 4] = std::array::from_fn(|at| offered.0[at] & similar.0[at]);
        let mut words = (0..4).fold(0u32, |words, at| words | u32::from(candidates[at] != 0) << at);
        let error = |index: u8| distance(self.colors[usize::from(index)], word.to_le_bytes());
        if words == 0 {
            return None;
        }
        let own = error(index);
        if own == 0 && usize::from(index) <= self.flats {
            return None;
        }
        // The error, over the index in the low byte.
        let mut best = u32::MAX;
        while words != 0 {
            let at = words.trailing_zeros() % 4;
            let mut bits = candidates[at as usize];
            while bits != 0 {
                let other = at * 64 + bits.trailing_zeros();
                best = best.min(error(other as u8) << 8 | other);
                bits &= bits - 1;
            }
            words &= words - 1;
        }
        (best >> 8 <= own + self.loss).then_some(best as u8)
    }
}

/// How many of the first bytes equal the very first.
#[inline(always)]
pub fn run_length(bytes: &[u8]) -> usize {
    let Some(&first) = bytes.first() else { return 0 };
    let (words, rest) = bytes.as_chunks::<8>();
    for (place, word) in words.iter().enumerate() {
        let difference = u64::from_le_bytes(*word) ^ u64::from_le_bytes([first; 8]);
        if difference != 0 {
            return 8 * place + difference.trailing_zeros() as usize / 8;
        }
    }
    8 * words.len() + rest.iter().take_while(|&&byte| byte == first).count()
}

impl Pixels {
    /// Leaves out what the canvas shows already; `shown` is 1 for those pixels. That pays only where it has detail:
    /// a plain span costs less as part of the run around it.
    pub fn skip(&mut self, shown: &[u8]) {
        let mut start = 0;
        while start < shown.len() {
            let span = start..start + run_length(&shown[start..]);
            let indices = &mut self.indices[span.clone()];
            let freedoms = &mut self.freedoms[span.clone()];
            if shown[start] != 0 {
                let rest = &indices[run_length(indices)..];
                if run_length(rest) == rest.len() {
                    freedoms.fill(Freedom::NONE);
                } else {
                    for (freedom, &index) in freedoms.iter_mut().zip(&*indices) {
                        *freedom = Freedom::shown(index);
                    }
                    indices.fill(0);
                }
            }
            start = span.end;
        }
    }
}
