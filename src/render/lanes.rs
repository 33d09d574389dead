//! Blocks of four by two pixels, with a lane of a vector for each pixel.
//!
//! Whatever takes a vector is always inlined: only so is it compiled for the instructions chosen at run time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use glam::{IVec2, Vec3A, Vec4};

use super::TILE;
pub(super) use crate::base::simd::{LANES, each};

pub(super) const BLOCK: IVec2 = IVec2::new(4, 2);
pub(super) const BLOCKS_ACROSS: usize = TILE / BLOCK.x as usize;
pub(super) const BLOCKS: usize = TILE * TILE / LANES;
/// Each lane's pixel within its block.
pub(super) const LANE_X: [i32; LANES] = [0, 1, 2, 3, 0, 1, 2, 3];
pub(super) const LANE_Y: [i32; LANES] = [0, 0, 0, 0, 1, 1, 1, 1];

/// A block's first pixel within its tile.
#[inline(always)]
pub(super) fn block_corner(block: usize) -> IVec2 {
    IVec2::new((block % BLOCKS_ACROSS) as i32, (block / BLOCKS_ACROSS) as i32) * BLOCK
}

#[inline(always)]
pub(super) fn block_at(column: i32, row: i32) -> usize {
    (row as usize * BLOCKS_ACROSS + column as usize) % BLOCKS
}

/// Some of a tile's blocks.
#[derive(Clone, Copy, Default)]
pub(super) struct Blocks(u128);

impl Blocks {
    /// From one column and row to another, both included.
    #[inline(always)]
    pub fn between(low: IVec2, high: IVec2) -> Self {
        let columns = (u8::MAX << low.x) & (u8::MAX >> (BLOCKS_ACROSS as i32 - 1 - high.x));
        let [before, after] = [low.y as usize * BLOCKS_ACROSS, BLOCKS - (high.y as usize + 1) * BLOCKS_ACROSS];
        Self(u128::from_le_bytes([columns; BLOCKS / BLOCKS_ACROSS]) & (u128::MAX << before) & (u128::MAX >> after))
    }

    #[inline(always)]
    pub fn common(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline(always)]
    pub fn add_if(&mut self, block: usize, condition: bool) {
        self.0 |= u128::from(condition) << block;
    }

    /// `columns` has a bit for each block of the row, and may go on into the next.
    #[inline(always)]
    pub fn add_row(&mut self, row: i32, columns: u32) {
        self.0 |= u128::from(columns) << (row as usize * BLOCKS_ACROSS % BLOCKS);
    }

    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    #[inline(always)]
    pub fn first(self) -> Option<usize> {
        (self.0 != 0).then_some(self.0.trailing_zeros() as usize % BLOCKS)
    }
}

impl Iterator for Blocks {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let block = self.first()?;
        self.0 &= self.0 - 1;
        Some(block)
    }
}

#[inline(always)]
pub(super) fn dot<S: Simd>(lanes: [f32x8<S>; 3], with: Vec3A) -> f32x8<S> {
    lanes[0] * with.x + lanes[1] * with.y + lanes[2] * with.z
}

/// From 0 to 1; what is not a number becomes 0.
#[inline(always)]
pub(super) fn saturate<S: Simd>(value: f32x8<S>) -> f32x8<S> {
    value.max_precise(0.0).min(1.0)
}

#[inline(always)]
pub(super) fn smoothstep<S: Simd>(value: f32x8<S>) -> f32x8<S> {
    let value = saturate(value);
    value * value * (value * -2.0 + 3.0)
}

#[inline(always)]
pub(super) fn lerp<S: Simd>(from: f32x8<S>, to: f32x8<S>, share: f32x8<S>) -> f32x8<S> {
    from + (to - from) * share
}

/// Premultiplied red, green, blue and alpha.
pub(super) type Colors<S> = [f32x8<S>; 4];

#[inline(always)]
pub(super) fn splat<S: Simd>(simd: S, color: Vec4) -> Colors<S> {
    each!(channel in ..4 => f32x8::splat(simd, color[channel]))
}

/// Colors as 16-bit integers, which add up exactly: red under blue, and green under alpha.
pub(super) type Packed<S> = [i32x8<S>; 2];

/// A packed channel at full strength. Four samples of it still fit.
pub(super) const FULL: f32 = 255.0 * 64.0;

#[inline(always)]
pub(super) fn pack<S: Simd>(colors: Colors<S>) -> Packed<S> {
    let alpha = saturate(colors[3]);
    let parts =
        each!(channel in ..4 => (colors[channel].max_precise(0.0).min(alpha) * FULL + 0.5).to_int::<i32x8<S>>());
    each!(word in ..2 => parts[word] | parts[word + 2] << 16)
}

/// The four integers, unscaled.
#[inline(always)]
pub(super) fn unpack<S: Simd>(words: Packed<S>) -> Colors<S> {
    each!(channel in ..4 => (words[channel % 2] >> (channel as u32 / 2 * 16) & 0xffff).to_float::<f32x8<S>>())
}
