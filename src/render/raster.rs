//! Coverage and depth within one tile, a block at a time.
//!
//! Edge tests are integers and depth uses no fused multiply-add, so every SIMD level gives the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8};
use glam::IVec2;

use super::TILE;
use super::lanes::{BLOCK, BLOCKS, Blocks, LANE_X, LANE_Y, LANES, block_at, each};
use super::plan::Plans;
use super::setup::{Id, Line, SUBPIXELS};

pub(super) const SAMPLES: usize = 4;

/// A value for each sample of a tile.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Samples<T>(pub [[[T; LANES]; SAMPLES]; BLOCKS]);

impl<T: Copy + Default> Default for Samples<T> {
    fn default() -> Self {
        Self([[[T::default(); LANES]; SAMPLES]; BLOCKS])
    }
}

const NOTHING: Id = Id::MIN;

/// A grid rotated so that no two samples share a row or a column, in subpixels.
const ROTATED_GRID: [[i32; 2]; SAMPLES] = [[6, 2], [14, 6], [2, 10], [10, 14]];

/// The x and y of each sample of a block, in subpixels from its corner.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Pattern([[[i32; LANES]; 2]; SAMPLES]);

impl Pattern {
    pub fn new(hard_edges: bool) -> Self {
        let offsets = if hard_edges { [[SUBPIXELS / 2; 2]; SAMPLES] } else { ROTATED_GRID };
        Self(offsets.map(|[x, y]| [LANE_X.map(|at| at * SUBPIXELS + x), LANE_Y.map(|at| at * SUBPIXELS + y)]))
    }

    /// Within its pixel.
    #[inline(always)]
    pub fn offset(&self, sample: usize) -> [i32; 2] {
        [self.0[sample][0][0], self.0[sample][1][0]]
    }

    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S, sample: usize) -> [i32x8<S>; 2] {
        each!(axis in ..2 => i32x8::load_array(simd, self.0[sample][axis]))
    }
}

/// What is nearest at each sample of a tile.
#[derive(Default)]
pub(super) struct Raster {
    /// The tile's first pixel on the screen.
    pub origin: IVec2,
    pattern: Pattern,
    pub depths: Samples<f32>,
    /// The depths of the last triangle that did not hide what is behind it.
    pub pending: Samples<f32>,
    ids: Samples<Id>,
}

impl Raster {
    #[inline(always)]
    pub fn clear(&mut self, origin: IVec2, pattern: Pattern) {
        (self.origin, self.pattern) = (origin, pattern);
        self.depths.0.as_flattened_mut().as_flattened_mut().fill(f32::MIN);
        self.ids.0.as_flattened_mut().as_flattened_mut().fill(NOTHING);
    }

    /// The first and last block within some pixel bounds that reach into the tile.
    #[inline(always)]
    fn window(&self, (low, high): (IVec2, IVec2)) -> [IVec2; 2] {
        let (low, high) =
            ((low - self.origin).max(IVec2::ZERO), (high - self.origin).min(IVec2::splat(TILE as i32 - 1)));
        each!(end in ..2 => IVec2::from(each!(axis in ..2 => [low, high][end][axis] >> BLOCK[axis].ilog2())))
    }

    /// Gives the triangle in a lane the samples at which nothing is nearer, and returns the blocks where it got any.
    /// Unless it `HIDES` what comes later and farther, its depths go to `pending`.
    #[inline(always)]
    pub fn triangle<S: Simd, const HIDES: bool>(&mut self, simd: S, plans: &Plans, lane: usize, id: Id) -> Blocks {
        let [low, high] =
            each!(end in ..2 => IVec2::from(each!(axis in ..2 => [&plans.first, &plans.last][end][axis][lane])));
        let (x, y) = (i32x8::load_array(simd, LANE_X), i32x8::load_array(simd, LANE_Y));
        let slopes =
            each!(edge in ..3 => each!(axis in ..2 => i32x8::splat(simd, plans.edges[edge].slopes[axis][lane])));
        let slope = each!(axis in ..2 => f32x8::splat(simd, plans.depth.slopes[axis][lane]));
        let mut row_start = each!(edge in ..3 => x * slopes[edge][0] + y * slopes[edge][1]);
        let mut row_rise = x.to_float::<f32x8<S>>() * slope[0] + y.to_float::<f32x8<S>>() * slope[1];

        // For a narrow triangle, a mispredicted branch costs more than the work that it saves.
        let is_wide = high.x - low.x > 1;
        let mut won = Blocks::default();
        for row in low.y..high.y + 1 {
            let (mut here, mut rise, mut columns) = (row_start, row_rise, 0);
            for column in low.x..high.x + 1 {
                let outside = each!(sample in ..4 => {
                    let [a, b, c] = each!(edge in ..3 => here[edge] + plans.edges[edge].samples[sample][lane]);
                    a | b | c
                });
                if !is_wide || (outside[0] & outside[1] & outside[2] & outside[3]).simd_lt(0).any_false() {
                    let depths = each!(sample in ..4 => {
                        let depth = rise + plans.depth.samples[sample][lane];
                        outside[sample].simd_lt(0).select(f32x8::splat(simd, f32::NEG_INFINITY), depth)
                    });
                    columns |= u32::from(self.claim::<S, HIDES>(simd, block_at(column, row), depths, id)) << column;
                }
                here = each!(edge in ..3 => here[edge] + slopes[edge][0] * BLOCK.x);
                rise += slope[0] * BLOCK.x as f32;
            }
            won.add_row(row, columns);
            row_start = each!(edge in ..3 => row_start[edge] + slopes[edge][1] * BLOCK.y);
            row_rise += slope[1] * BLOCK.y as f32;
        }
        won
    }

    /// Like [`Self::triangle`], for a line.
    #[inline(always)]
    pub fn line<S: Simd>(&mut self, simd: S, line: &Line) -> Blocks {
        let (start, along) = (line.ends[0], line.ends[1] - line.ends[0]);
        let toward = along * (1.0 / (along.x * along.x + along.y * along.y).max(1e-12));
        let nearest = start.z.max(start.z + along.z);
        let from_start = each!(sample in ..4 => each!(axis in ..2 => {
            let subpixels = self.pattern.lanes(simd, sample)[axis] + self.origin[axis] * SUBPIXELS;
            subpixels.to_float::<f32x8<S>>() * (1.0 / SUBPIXELS as f32) - start[axis]
        }));

        let ([low, high], mut won) = (self.window(line.pixel_bounds()), Blocks::default());
        for row in low.y..high.y + 1 {
            let mut columns = 0;
            for column in low.x..high.x + 1 {
                let block = block_at(column, row);
                // Most of an outline lies behind its own figure.
                let [a, b, c, d] = each!(sample in ..4 => f32x8::load_array(simd, self.depths.0[block][sample]));
                if a.min(b).min(c.min(d)).simd_gt(nearest).all_true() {
                    continue;
                }
                let corner = (IVec2::new(column, row) * BLOCK).as_vec2();
                let depths = each!(sample in ..4 => {
                    let (x, y) = (from_start[sample][0] + corner.x, from_start[sample][1] + corner.y);
                    let share = (x * toward.x + y * toward.y).max(0.0).min(1.0);
                    let (off_x, off_y) = (x - share * along.x, y - share * along.y);
                    let covered = (off_x * off_x + off_y * off_y).simd_le(line.radius * line.radius);
                    covered.select(share * along.z + start.z, f32x8::splat(simd, f32::NEG_INFINITY))
                });
                columns |= u32::from(self.claim::<S, true>(simd, block, depths, line.id)) << column;
            }
            won.add_row(row, columns);
        }
        won
    }

    /// Takes the samples that are at least as near as what a block already shows, and says if there were any.
    /// Those not covered are infinitely far: a choice between depths would compile to a masked store, which is slow.
    #[inline(always)]
    fn claim<S: Simd, const HIDES: bool>(
        &mut self,
        simd: S,
        block: usize,
        depths: [f32x8<S>; SAMPLES],
        id: Id,
    ) -> bool {
        let [a, b, c, d] = each!(sample in ..4 => {
            let (present, ids) = (&mut self.depths.0[block][sample], &mut self.ids.0[block][sample]);
            let before = f32x8::load_array(simd, *present);
            let wins = depths[sample].simd_ge(before);
            depths[sample].max(before).store_array(if HIDES { present } else { &mut self.pending.0[block][sample] });
            wins.select(i32x8::splat(simd, id), i32x8::load_array(simd, *ids)).store_array(ids);
            wins
        });
        (a | b | c | d).any_true()
    }

    /// The samples of a block that show something.
    #[inline(always)]
    pub fn showing<S: Simd>(&self, simd: S, block: usize, id: Id) -> [mask32x8<S>; SAMPLES] {
        each!(sample in ..4 => i32x8::load_array(simd, self.ids.0[block][sample]).simd_eq(id))
    }

    /// The pixels of a block with any such sample.
    #[inline(always)]
    pub fn showing_any<S: Simd>(&self, simd: S, block: usize, id: Id) -> mask32x8<S> {
        let [a, b, c, d] = self.showing(simd, block, id);
        a | b | c | d
    }
}
