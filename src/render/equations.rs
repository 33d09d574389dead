//! Works out the edge and depth equations of eight triangles at once, a lane for each.
//!
//! Most triangles cover only a few pixels, so that this, done one at a time, would cost more than drawing them.
//!
//! For a side s that leaves a corner c, the edge function E(p) = s × (p − c) is positive inside the triangle (Pineda,
//! 1988). It is linear: E(p) = c × s − s.y p.x + s.x p.y. Positions are whole subpixels, so it is exact. Depth is linear
//! on the screen too, and its slopes follow from its rise along two sides by Cramer's rule.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use glam::IVec2;

use super::TILE;
use super::lanes::{BLOCK, LANES, each};
use super::pattern::{SAMPLES, SamplePattern};
use super::project::SUBPIXELS;
use super::setup::Triangle;

/// An edge's function is cut off here. So far out, it keeps its sign over the whole tile.
const FAR: f32 = (1 << 30) as f32;

/// A linear function on the screen, for each triangle.
pub(super) struct Plane<T> {
    /// At the samples of the first pixel of the triangle's first block.
    pub samples: [[T; LANES]; SAMPLES],
    /// The change for a pixel across, and for one down.
    pub slopes: [[T; LANES]; 2],
}

#[repr(align(32))]
pub(super) struct Equations {
    /// The column and row of the first and of the last block that each may touch.
    pub first: [[i32; LANES]; 2],
    pub last: [[i32; LANES]; 2],
    /// Negative outside the edge.
    pub edges: [Plane<i32>; 3],
    pub depth: Plane<f32>,
}

impl Equations {
    /// For up to eight of `triangles`, in the tile whose first pixel is `origin`.
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        triangles: &[Triangle],
        chosen: &[u32],
        origin: IVec2,
        pattern: &SamplePattern,
    ) -> Self {
        let own = each!(lane in ..8 => &triangles[chosen[lane.min(chosen.len() - 1)] as usize]);
        let depths = each!(at in ..3 => f32x8::load_array(simd, each!(lane in ..8 => own[lane].depths[at])));
        let corners = each!(at in ..3 => each!(axis in ..2 => {
            i32x8::load_array(simd, each!(lane in ..8 => own[lane].corners[at][axis])) - origin[axis] * SUBPIXELS
        }));
        let [a, b, c] = corners;
        // The bounding box, cut to the tile, in blocks.
        let shift = |axis: usize| (BLOCK[axis] * SUBPIXELS).ilog2();
        let first = each!(axis in ..2 => a[axis].min(b[axis]).min(c[axis]).max(0) >> shift(axis));
        let last =
            each!(axis in ..2 => a[axis].max(b[axis]).max(c[axis]).min(TILE as i32 * SUBPIXELS - 1) >> shift(axis));
        // From here on, positions count from the corner of the first block.
        let corners = each!(at in ..3 => each!(axis in ..2 => corners[at][axis] - (first[axis] << shift(axis))));

        let sides = each!(at in ..3 => each!(axis in ..2 => corners[(at + 1) % 3][axis] - corners[at][axis]));
        let edges = each!(at in ..3 => {
            let slopes = [-sides[at][1], sides[at][0]];
            // A sample exactly on an edge belongs to just one of the two triangles that share it. Their slopes are
            // opposite, so this is −1 for one and 0 for the other: by the sign of the slope across, or else of that down.
            let disowned = ((slopes[0] << 1) + slopes[1].max(0).min(1) - 1) >> 31;
            let (exact, rough) = perp_dot(corners[at], sides[at]);
            let start = rough.abs().simd_lt(FAR).select(exact + disowned, rough.max(-FAR).min(FAR).to_int::<i32x8<S>>());
            Plane {
                samples: each!(sample in ..4 => {
                    let [x, y] = pattern.offsets[sample];
                    (start + slopes[0] * x + slopes[1] * y).to_array()
                }),
                slopes: each!(axis in ..2 => (slopes[axis] * SUBPIXELS).to_array()),
            }
        });

        // Twice the area: the determinant of the two sides that meet at the first corner.
        let (exact, rough) = perp_dot(sides[2], sides[0]);
        let per_area = rough.simd_lt(FAR).select(exact.to_float::<f32x8<S>>(), rough).recip();
        let (rise_b, rise_c) = (depths[1] - depths[0], depths[2] - depths[0]);
        let across = each!(axis in ..2 => {
            (sides[0][axis].to_float::<f32x8<S>>() * rise_c + sides[2][axis].to_float::<f32x8<S>>() * rise_b) * per_area
        });
        let slopes = [-across[1], across[0]];
        let depth = Plane {
            samples: each!(sample in ..4 => {
                let [x, y] = each!(axis in ..2 => (-corners[0][axis] + pattern.offsets[sample][axis]).to_float::<f32x8<S>>());
                (x * slopes[0] + y * slopes[1] + depths[0]).to_array()
            }),
            slopes: each!(axis in ..2 => (slopes[axis] * SUBPIXELS as f32).to_array()),
        };
        Self {
            first: each!(axis in ..2 => first[axis].to_array()),
            last: each!(axis in ..2 => last[axis].to_array()),
            edges,
            depth,
        }
    }
}

/// In integers that wrap, which is exact if the result fits; and in floats, which tell whether it does.
#[inline(always)]
fn perp_dot<S: Simd>(a: [i32x8<S>; 2], b: [i32x8<S>; 2]) -> (i32x8<S>, f32x8<S>) {
    let [rough_a, rough_b] = each!(at in ..2 => each!(axis in ..2 => [a, b][at][axis].to_float::<f32x8<S>>()));
    (a[0] * b[1] - a[1] * b[0], rough_a[0] * rough_b[1] - rough_a[1] * rough_b[0])
}
