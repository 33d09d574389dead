//! Dual quaternion skinning (Kavan and others, 2008), eight vertices at a time.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x4, f32x8};
use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A, Vec4};

use super::vertices::normal_matrix;
use super::{Vertices, Weights, linear};
use crate::base::math;
use crate::base::simd::{self, LANES, each};

/// One coordinate of eight vectors in each.
type Vectors<S> = [f32x8<S>; 3];

/// The rigid motions of the joints.
struct Palette {
    /// The real part, then the dual part.
    motions: Vec<[f32; 8]>,
    /// For each pair, 1 or -1: q and -q are one rotation, and a blend must take those that lie on one side.
    /// It is only made for weights that fit in fours, which have at most 256 joints.
    signs: Vec<f32>,
}

/// A joint's motion, as a stretch that leaves `pivot` in place and then a rigid motion.
fn split(matrix: &Affine3A, pivot: Vec3) -> (Affine3A, [f32; 8]) {
    let rotation = math::rotation_of(matrix);
    let translation = matrix.transform_point3(pivot) - rotation * pivot;
    let stretch = Mat3A::from_quat(rotation.conjugate()) * matrix.matrix3;
    let dual = Vec4::from(Quat::from_vec4(translation.extend(0.0)) * rotation) * 0.5;
    let motion = [rotation.x, rotation.y, rotation.z, rotation.w, dual.x, dual.y, dual.z, dual.w];
    (Affine3A { matrix3: stretch, translation: (pivot - stretch * pivot).into() }, motion)
}

/// `pivots` are the joints in the bind pose. `normals` may be empty.
pub(super) fn skin(
    palette: &[Affine3A],
    pivots: &[Vec3],
    placement: &Affine3A,
    weights: &Weights,
    positions: &[Vec3],
    normals: &[Vec3],
) -> Vertices {
    let used = weights.joints();
    let mut stretches = vec![Affine3A::IDENTITY; palette.len()];
    let mut motions = vec![[0.0; 8]; palette.len()];
    for &joint in used {
        (stretches[joint], motions[joint]) = split(&palette[joint], pivots[joint]);
    }
    let side = |a: &[f32; 8], b: &[f32; 8]| Vec4::from_slice(a).dot(Vec4::from_slice(b)).signum();
    let mut signs = Vec::new();
    if weights.fours().is_some() {
        motions.truncate(used.last().map_or(0, |last| last + 1));
        signs = motions.iter().flat_map(|a| motions.iter().map(move |b| side(a, b))).collect();
    }
    // By more than rounding explains.
    let mut vertices = if stretches.iter().any(|stretch| !stretch.matrix3.abs_diff_eq(Mat3A::IDENTITY, 2e-6)) {
        linear::skin(&stretches, weights, positions, normals)
    } else {
        let widened = |vectors: &[Vec3]| vectors.iter().map(|&vector| vector.into()).collect();
        Vertices { positions: widened(positions), normals: widened(normals) }
    };
    let palette = Palette { motions, signs };
    dispatch!(simd::level(), simd => palette.carry(simd, weights, placement, &mut vertices));
    vertices
}

impl Palette {
    #[inline(always)]
    fn blend<S: Simd>(&self, simd: S, weights: &Weights, vertex: usize) -> f32x8<S> {
        let count = self.motions.len();
        if let Some(four) = weights.fours().map(|fours| &fours[vertex]) {
            let signs = &self.signs[usize::from(four.joints[0]) * count..][..count];
            let [a, b, c, d] = each!(slot in ..4 => {
                let joint = usize::from(four.joints[slot]);
                let weight = if slot == 0 { four.weights[0] } else { four.weights[slot] * signs[joint] };
                f32x8::load_array_ref(simd, &self.motions[joint]) * weight
            });
            return (a + b) + (c + d);
        }
        let influences = weights.of(vertex);
        let heaviest = Vec4::from_slice(&self.motions[influences[0].0 as usize]);
        let mut sum = f32x8::splat(simd, 0.0);
        for &(joint, weight) in influences {
            let motion = &self.motions[joint as usize];
            sum += f32x8::load_array_ref(simd, motion) * weight.copysign(heaviest.dot(Vec4::from_slice(motion)));
        }
        sum
    }

    /// For a quaternion (a, w) of any length n, a vector turns to v + 2 a × (a × v + w v) / n², and the translation is
    /// the vector part of 2 dual real* / n². So the blend needs no root to normalise it.
    #[inline(always)]
    fn carry<S: Simd>(&self, simd: S, weights: &Weights, placement: &Affine3A, vertices: &mut Vertices) {
        let (count, for_normals) = (vertices.positions.len(), normal_matrix(placement));
        for first in (0..count).step_by(LANES) {
            let mut blends = [[0.0; 8]; LANES];
            for (blend, vertex) in blends.iter_mut().zip(first..count) {
                *blend = self.blend(simd, weights, vertex).to_array();
            }
            let halves = each!(lane in ..8 => f32x8::load_array(simd, blends[lane]).split());
            let [x, y, z, w] = transposed(each!(lane in ..8 => halves[lane].0));
            let [shift @ .., shift_w] = transposed(each!(lane in ..8 => halves[lane].1));
            let axis = [x, y, z];
            let factor = f32x8::splat(simd, 2.0) / (x * x + y * y + z * z + w * w);

            let points = &mut vertices.positions[first..];
            let own = load(simd, points);
            let inner = cross(axis, own);
            let turn = cross(axis, each!(at in ..3 => inner[at] + own[at] * w + shift[at]));
            let moved = each!(at in ..3 => own[at] + (turn[at] + shift[at] * w - axis[at] * shift_w) * factor);
            let placed = times(&placement.matrix3, moved);
            store(each!(at in ..3 => placed[at] + placement.translation[at]), points);

            if let Some(normals) = vertices.normals.get_mut(first..).filter(|normals| !normals.is_empty()) {
                let own = load(simd, normals);
                let inner = cross(axis, own);
                let turn = cross(axis, each!(at in ..3 => inner[at] + own[at] * w));
                store(times(&for_normals, each!(at in ..3 => own[at] + turn[at] * factor)), normals);
            }
        }
    }
}

#[inline(always)]
fn cross<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    each!(at in ..3 => a[(at + 1) % 3] * b[(at + 2) % 3] - a[(at + 2) % 3] * b[(at + 1) % 3])
}

#[inline(always)]
fn times<S: Simd>(matrix: &Mat3A, [x, y, z]: Vectors<S>) -> Vectors<S> {
    each!(at in ..3 => x * matrix.x_axis[at] + y * matrix.y_axis[at] + z * matrix.z_axis[at])
}

#[inline(always)]
fn transposed_four<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let [ac_low, ac_high, bd_low, bd_high] = [a.zip_low(c), a.zip_high(c), b.zip_low(d), b.zip_high(d)];
    [ac_low.zip_low(bd_low), ac_low.zip_high(bd_low), ac_high.zip_low(bd_high), ac_high.zip_high(bd_high)]
}

#[inline(always)]
fn transposed<S: Simd>(rows: [f32x4<S>; 8]) -> [f32x8<S>; 4] {
    let [low, high] = each!(half in ..2 => transposed_four(each!(row in ..4 => rows[4 * half + row])));
    each!(column in ..4 => low[column].combine(high[column]))
}

/// The first eight, with zeros for any that are missing.
#[inline(always)]
fn load<S: Simd>(simd: S, vectors: &[Vec3A]) -> Vectors<S> {
    let mut padded = [Vec3A::ZERO; LANES];
    let vectors = vectors.first_chunk::<LANES>().unwrap_or_else(|| {
        padded[..vectors.len()].copy_from_slice(vectors);
        &padded
    });
    let [x, y, z, _] = transposed(each!(lane in ..8 => f32x4::load_array(simd, vectors[lane].extend(0.0).to_array())));
    [x, y, z]
}

#[inline(always)]
fn store<S: Simd>(vectors: Vectors<S>, into: &mut [Vec3A]) {
    let [x, y, z] = each!(at in ..3 => vectors[at].split());
    let halves = [transposed_four([x.0, y.0, z.0, z.0]), transposed_four([x.1, y.1, z.1, z.1])];
    let results = each!(lane in ..8 => Vec3A::from_vec4(Vec4::from_array(halves[lane / 4][lane % 4].to_array())));
    match into.first_chunk_mut() {
        Some(into) => *into = results,
        None => into.copy_from_slice(&results[..into.len()]),
    }
}
