//! Coverage and depth within one tile, sixteen samples (four pixels) at a time.
//!
//! Edge tests are integers and depth uses no fused multiply-add, so every SIMD level gives the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};
use glam::IVec2;

use super::TILE;
use super::setup::{Line, SUBPIXELS, Triangle};

pub(super) const SAMPLES: usize = 4;
pub(super) const LANES: usize = 16;
/// Runs of four pixels in a row of a tile, and in a whole one.
pub(super) const RUNS_ACROSS: usize = TILE * SAMPLES / LANES;
pub(super) const RUNS: usize = RUNS_ACROSS * TILE;

/// What a sample shows: nothing, a triangle's index, or a line's index with every bit flipped.
pub(super) const NOTHING: i32 = i32::MIN;

/// A grid rotated so that no two samples share a row or a column, in subpixels.
const ROTATED_GRID: [[i32; 2]; SAMPLES] = [[6, 2], [14, 6], [2, 10], [10, 14]];

/// Where the samples of a run of four pixels are, in subpixels from its corner.
#[derive(Clone, Copy)]
pub(super) struct Pattern([[i32; LANES]; 2]);

impl Pattern {
    pub fn new(hard_edges: bool) -> Self {
        let offset =
            |lane: usize, axis: usize| if hard_edges { SUBPIXELS / 2 } else { ROTATED_GRID[lane % SAMPLES][axis] };
        Self([
            std::array::from_fn(|lane| (lane / SAMPLES) as i32 * SUBPIXELS + offset(lane, 0)),
            std::array::from_fn(|lane| offset(lane, 1)),
        ])
    }
}

/// A tile's place on the screen, and its samples as vectors.
#[derive(Clone, Copy)]
pub(super) struct Raster<S: Simd> {
    simd: S,
    origin: IVec2,
    x: i32x16<S>,
    y: i32x16<S>,
}

impl<S: Simd> Raster<S> {
    #[inline(always)]
    pub fn new(simd: S, origin: IVec2, pattern: &Pattern) -> Self {
        Self { simd, origin, x: i32x16::from_slice(simd, &pattern.0[0]), y: i32x16::from_slice(simd, &pattern.0[1]) }
    }

    /// The rows and runs of the tile within some pixel bounds.
    #[inline(always)]
    fn window(&self, (low, high): (IVec2, IVec2)) -> [std::ops::Range<i32>; 2] {
        let (low, high) =
            ((low - self.origin).max(IVec2::ZERO), (high - self.origin).min(IVec2::splat(TILE as i32 - 1)));
        [low.y..high.y + 1, low.x >> 2..(high.x >> 2) + 1]
    }

    /// Calls `visit` with the index, the coverage and the depths of each run that a triangle may touch.
    #[inline(always)]
    pub fn triangle(&self, triangle: &Triangle, mut visit: impl FnMut(usize, mask32x16<S>, f32x16<S>)) {
        let corners = triangle.corners.map(|corner| corner - self.origin * SUBPIXELS);
        let [rows, runs] = self.window(triangle.pixel_bounds());
        let (first, second, third) =
            (self.edge(corners[0], corners[1]), self.edge(corners[1], corners[2]), self.edge(corners[2], corners[0]));

        let (to_b, to_c) = ((corners[1] - corners[0]).as_vec2(), (corners[2] - corners[0]).as_vec2());
        let (rise_b, rise_c) = (triangle.depths[1] - triangle.depths[0], triangle.depths[2] - triangle.depths[0]);
        let slope = (to_b.perp() * rise_c - to_c.perp() * rise_b) / triangle.double_area() as f32;
        let from_corner = |samples: i32x16<S>, corner: i32| (samples - corner).to_float::<f32x16<S>>();

        for row in rows {
            let y = row * SUBPIXELS;
            let row_depth = from_corner(self.y, corners[0].y - y) * slope.y + triangle.depths[0];
            for run in runs.clone() {
                let x = run * 4 * SUBPIXELS;
                let outside = (first.0 + first.1.dot(IVec2::new(x, y)))
                    | (second.0 + second.1.dot(IVec2::new(x, y)))
                    | (third.0 + third.1.dot(IVec2::new(x, y)));
                let depth = from_corner(self.x, corners[0].x - x) * slope.x + row_depth;
                visit((row as usize * RUNS_ACROSS + run as usize) % RUNS, outside.simd_ge(0), depth);
            }
        }
    }

    /// An edge's function at the first run, which is negative outside it, and its change per subpixel.
    #[inline(always)]
    fn edge(&self, from: IVec2, to: IVec2) -> (i32x16<S>, IVec2) {
        let step = (to - from).perp();
        // A sample exactly on an edge belongs to just one of the two triangles that share it.
        let owns_samples = step.x > 0 || step.x == 0 && step.y > 0;
        let at_origin =
            -i64::from(step.x) * i64::from(from.x) - i64::from(step.y) * i64::from(from.y) - i64::from(!owns_samples);
        (self.x * step.x + self.y * step.y + at_origin.clamp(-1 << 30, 1 << 30) as i32, step)
    }

    /// Like [`Self::triangle`], for a line.
    #[inline(always)]
    pub fn line(&self, line: &Line, mut visit: impl FnMut(usize, mask32x16<S>, f32x16<S>)) {
        let [rows, runs] = self.window(line.pixel_bounds());
        let (start, along) = (line.ends[0], line.ends[1] - line.ends[0]);
        let per_length = 1.0 / (along.x * along.x + along.y * along.y).max(1e-12);
        let [x, y] = [
            self.x.to_float::<f32x16<S>>() * (1.0 / SUBPIXELS as f32),
            self.y.to_float::<f32x16<S>>() * (1.0 / SUBPIXELS as f32),
        ];
        for row in rows {
            let y = y + ((self.origin.y + row) as f32 - start.y);
            for run in runs.clone() {
                let x = x + ((self.origin.x + run * 4) as f32 - start.x);
                let share = ((x * along.x + y * along.y) * per_length).max(0.0).min(1.0);
                let (off_x, off_y) = (x - share * along.x, y - share * along.y);
                let covered = (off_x * off_x + off_y * off_y).simd_le(line.radius * line.radius);
                visit((row as usize * RUNS_ACROSS + run as usize) % RUNS, covered, share * along.z + start.z);
            }
        }
    }

    /// Keeps the covered samples that are at least as near as what a run already shows.
    #[inline(always)]
    pub fn keep_nearest(
        &self,
        (depths, ids): (&mut [f32; LANES], &mut [i32; LANES]),
        covered: mask32x16<S>,
        depth: f32x16<S>,
        id: i32,
    ) {
        let present = f32x16::from_slice(self.simd, depths);
        let wins = covered & depth.simd_ge(present);
        wins.select(depth, present).store_slice(depths);
        wins.select(i32x16::splat(self.simd, id), i32x16::from_slice(self.simd, ids)).store_slice(ids);
    }
}
