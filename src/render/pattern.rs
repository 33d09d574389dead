//! Where in a pixel coverage and depth are sampled.

use std::array::from_fn;

use super::lanes::{LANE_X, LANE_Y, LANES, each};
use super::project::SUBPIXELS;

pub(super) const SAMPLES: usize = 4;

/// A grid rotated so that no two samples share a row or a column, in subpixels.
const ROTATED_GRID: [[i32; 2]; SAMPLES] = [[6, 2], [14, 6], [2, 10], [10, 14]];

/// Where the samples lie.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct SamplePattern {
    /// The x and y of each pair of samples of a block, in pixels from its corner.
    pub pixels: [[[f32; 2 * LANES]; 2]; 2],
    /// The x and y of each sample, in subpixels from its own pixel's corner.
    pub offsets: [[i32; 2]; SAMPLES],
}

impl SamplePattern {
    pub fn new(hard_edges: bool) -> Self {
        let offsets = if hard_edges { [[SUBPIXELS / 2; 2]; SAMPLES] } else { ROTATED_GRID };
        let place = |sample: usize, lane: usize, axis: usize| {
            [LANE_X, LANE_Y][axis][lane] as f32 + offsets[sample][axis] as f32 / SUBPIXELS as f32
        };
        let pixels =
            each!(pair in ..2 => each!(axis in ..2 => from_fn(|at| place(2 * pair + at / LANES, at % LANES, axis))));
        Self { pixels, offsets }
    }
}
