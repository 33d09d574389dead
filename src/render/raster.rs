//! Coverage and depth within one tile, a block at a time.
//!
//! Edge tests are integers and depth uses no fused multiply-add, so every SIMD level gives the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, i32x8, i32x16, mask32x8};
use glam::IVec2;

use super::TILE;
use super::equations::Equations;
use super::lanes::{BLOCK, BLOCKS, Blocks, LANE_X, LANE_Y, LANES, block_at, block_corner, each};
use super::pattern::{SAMPLES, SamplePattern};
use super::setup::{Id, Line};

/// A value for each sample of a tile.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct SampleBuffer<T>(pub [[[T; LANES]; SAMPLES]; BLOCKS]);

impl<T: Copy + Default> Default for SampleBuffer<T> {
    fn default() -> Self {
        Self([[[T::default(); LANES]; SAMPLES]; BLOCKS])
    }
}

impl<T> SampleBuffer<T> {
    /// The first two samples of a block's pixels, or the last two. They fill the widest vectors.
    #[inline(always)]
    fn pair(&mut self, block: usize, pair: usize) -> &mut [T] {
        self.0[block][2 * pair..2 * pair + 2].as_flattened_mut()
    }
}

const NOTHING: Id = Id::MIN;

/// For each block, two rows of them at a time.
#[derive(Default)]
#[repr(align(64))]
struct Coarse([[f32; 2 * LANES]; BLOCKS / (2 * LANES)]);

/// What is nearest at each sample of a tile.
#[derive(Default)]
pub(super) struct Raster {
    /// The tile's first pixel on the screen.
    pub origin: IVec2,
    pattern: SamplePattern,
    pub depths: SampleBuffer<f32>,
    /// The depths of the last triangle that did not hide what is behind it.
    pub pending: SampleBuffer<f32>,
    ids: SampleBuffer<Id>,
    /// The least of each block's depths, as of [`Self::update_farthest`].
    farthest: Coarse,
}

impl Raster {
    #[inline(always)]
    pub fn clear(&mut self, origin: IVec2, pattern: SamplePattern) {
        self.origin = origin;
        self.pattern = pattern;
        self.depths.0.as_flattened_mut().as_flattened_mut().fill(f32::MIN);
        self.forget_ids();
    }

    /// Keeps the depths, but no longer says what is at them: what is drawn next may share an ink with that.
    pub fn forget_ids(&mut self) {
        self.ids.0.as_flattened_mut().as_flattened_mut().fill(NOTHING);
    }

    /// The first and last block within some pixel bounds that reach into the tile.
    #[inline(always)]
    fn window(&self, (low, high): (IVec2, IVec2)) -> [IVec2; 2] {
        let low = (low - self.origin).max(IVec2::ZERO);
        let high = (high - self.origin).min(IVec2::splat(TILE as i32 - 1));
        each!(end in ..2 => IVec2::from(each!(axis in ..2 => [low, high][end][axis] >> BLOCK[axis].ilog2())))
    }

    /// Gives the triangle in a lane the samples at which nothing is nearer, and returns the blocks where it got any.
    /// Unless it `HIDES` what comes later and farther, its depths go to `pending`.
    #[inline(always)]
    pub fn triangle<S: Simd, const HIDES: bool>(
        &mut self,
        simd: S,
        equations: &Equations,
        lane: usize,
        id: Id,
    ) -> Blocks {
        let [low, high] = each!(end in ..2 => IVec2::from(each!(axis in ..2 => [&equations.first, &equations.last][end][axis][lane])));
        let [x, y] = each!(axis in ..2 => i32x8::load_array(simd, [LANE_X, LANE_Y][axis]));
        let (x, y) = (x.combine(x), y.combine(y));
        let slopes =
            each!(edge in ..3 => each!(axis in ..2 => i32x16::splat(simd, equations.edges[edge].slopes[axis][lane])));
        let slope = each!(axis in ..2 => f32x16::splat(simd, equations.depth.slopes[axis][lane]));
        let mut row_start = each!(edge in ..3 => x * slopes[edge][0] + y * slopes[edge][1]);
        let mut row_rise = x.to_float::<f32x16<S>>() * slope[0] + y.to_float::<f32x16<S>>() * slope[1];
        let edges = each!(edge in ..3 => each!(pair in ..2 => {
            let samples = &equations.edges[edge].samples;
            i32x8::splat(simd, samples[2 * pair][lane]).combine(samples[2 * pair + 1][lane])
        }));
        let samples = &equations.depth.samples;
        let depths =
            each!(pair in ..2 => f32x8::splat(simd, samples[2 * pair][lane]).combine(samples[2 * pair + 1][lane]));

        // For a narrow triangle, a mispredicted branch costs more than the work that it saves.
        let is_wide = high.x - low.x > 1;
        let mut won = Blocks::default();
        for row in low.y..high.y + 1 {
            let mut here = row_start;
            let mut rise = row_rise;
            let mut columns = 0;
            for column in low.x..high.x + 1 {
                let outside = each!(pair in ..2 => {
                    // The sign bit of the three together is set if the sample is outside any edge.
                    let [a, b, c] = each!(edge in ..3 => here[edge] + edges[edge][pair]);
                    a | b | c
                });
                if !is_wide || (outside[0] & outside[1]).simd_lt(0).any_false() {
                    let depths = each!(pair in ..2 => {
                        outside[pair].simd_lt(0).select(f32x16::splat(simd, f32::NEG_INFINITY), rise + depths[pair])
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

    /// Notes how far each block is, before lines are drawn: most of an outline lies behind its own figure.
    #[inline(always)]
    pub fn update_farthest<S: Simd>(&mut self, simd: S) {
        for (farthest, samples) in self.farthest.0.as_flattened_mut().iter_mut().zip(&self.depths.0) {
            let [a, b, c, d] = each!(sample in ..4 => f32x8::load_array(simd, samples[sample]));
            *farthest = a.min(b).min(c.min(d)).reduce_min();
        }
    }

    /// Like [`Self::triangle`], for a line that reaches into the tile.
    #[inline(always)]
    pub fn line<S: Simd>(&mut self, simd: S, line: &Line) -> Blocks {
        let start = line.ends[0];
        let along = line.ends[1] - line.ends[0];
        let nearest = start.z.max(start.z + along.z);
        let mut open = Blocks::default();
        for (rows, &farthest) in (0..).step_by(2).zip(&self.farthest.0) {
            open.add_row(rows, f32x16::load_array(simd, farthest).simd_le(nearest).to_bitmask() as u32);
        }
        let [low, high] = self.window(line.pixels);
        let mut won = Blocks::default();
        let toward = along * (1.0 / (along.x * along.x + along.y * along.y).max(1e-12));
        let fall = line.fall / (line.radius * line.radius).max(1e-12);
        let from_origin = self.origin.as_vec2() - start.truncate();
        for block in open.common(Blocks::between(low, high)) {
            let corner = from_origin + block_corner(block).as_vec2();
            let depths = each!(pair in ..2 => {
                let [x, y] = each!(axis in ..2 => f32x16::load_array(simd, self.pattern.pixels[pair][axis]) + corner[axis]);
                // The nearest point of the segment, as a share of the way along it; the clamp rounds its ends.
                let share = (x * toward.x + y * toward.y).max(0.0).min(1.0);
                let (off_x, off_y) = (x - share * along.x, y - share * along.y);
                let squared = off_x * off_x + off_y * off_y;
                squared.simd_le(line.radius * line.radius).select(share * along.z + start.z - squared * fall, f32x16::splat(simd, f32::NEG_INFINITY))
            });
            won.add_if(block, self.claim::<S, true>(simd, block, depths, line.id));
        }
        won
    }

    /// Takes the samples that are at least as near as what a block already shows, and says if there were any.
    /// Those not covered are infinitely far: a choice between depths would compile to a masked store, which is slow.
    #[inline(always)]
    fn claim<S: Simd, const HIDES: bool>(&mut self, simd: S, block: usize, depths: [f32x16<S>; 2], id: Id) -> bool {
        let [a, b] = each!(pair in ..2 => {
            let before = f32x16::from_slice(simd, self.depths.pair(block, pair));
            let wins = depths[pair].simd_ge(before);
            depths[pair].max(before).store_slice(if HIDES { &mut self.depths } else { &mut self.pending }.pair(block, pair));
            let ids = self.ids.pair(block, pair);
            wins.select(i32x16::splat(simd, id), i32x16::from_slice(simd, ids)).store_slice(ids);
            wins
        });
        (a | b).any_true()
    }

    /// The nearest depth among the samples of a pixel of the tile.
    pub fn nearest_at(&self, pixel: IVec2) -> f32 {
        let lane = (pixel.y % BLOCK.y * BLOCK.x + pixel.x % BLOCK.x) as usize;
        let samples = &self.depths.0[block_at(pixel.x / BLOCK.x, pixel.y / BLOCK.y)];
        samples.iter().map(|depths| depths[lane]).fold(f32::MIN, f32::max)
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
