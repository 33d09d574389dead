//! Linear blend skinning, with a whole matrix in two vectors.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};
use glam::{Affine3A, Vec3, Vec3A, Vec4};

use super::vertices::normal_matrix;
use super::weights::Four;
use super::{Vertices, Weights};
use crate::base::simd::{self, each};

/// How far a joint's matrix may be from the one for its normals, for its size, and still serve for both.
const SAME_MATRIX: f32 = 1e-3;

/// The x and y axes, then the z axis and the translation.
#[derive(Clone, Default)]
#[repr(align(64))]
struct PackedMatrix([[f32; 8]; 2]);

impl From<&Affine3A> for PackedMatrix {
    fn from(matrix: &Affine3A) -> Self {
        let pair = |a: Vec3A, b: Vec3A| [a.x, a.y, a.z, 0.0, b.x, b.y, b.z, 0.0];
        Self([pair(matrix.x_axis, matrix.y_axis), pair(matrix.z_axis, matrix.translation)])
    }
}

/// `normals` may be empty.
pub(super) fn skin(palette: &[Affine3A], weights: &Weights, positions: &[Vec3], normals: &[Vec3]) -> Vertices {
    let mut columns: Vec<PackedMatrix> = palette.iter().map(PackedMatrix::from).collect();
    let alone = |columns: &[PackedMatrix], points| dispatch!(simd::level(), simd => points_under(simd, columns, weights, points));
    if normals.is_empty() {
        return Vertices { positions: alone(&columns, positions), normals: Vec::new() };
    }
    let for_normals: Vec<Affine3A> = palette.iter().map(for_normals).collect();
    let is_same = |(a, b): (&Affine3A, &Affine3A)| a.matrix3.abs_diff_eq(b.matrix3, SAME_MATRIX * size(a));
    if let Some(fours) = weights.fours()
        && palette.iter().zip(&for_normals).all(is_same)
    {
        columns.resize(256, PackedMatrix::default());
        let columns = columns.first_chunk().expect("it has just been resized");
        return dispatch!(simd::level(), simd => both_under(simd, columns, fours, positions, normals));
    }
    let for_normals: Vec<PackedMatrix> = for_normals.iter().map(PackedMatrix::from).collect();
    Vertices { positions: alone(&columns, positions), normals: alone(&for_normals, normals) }
}

/// The root mean square of its scales.
fn size(matrix: &Affine3A) -> f32 {
    ((matrix.x_axis.length_squared() + matrix.y_axis.length_squared() + matrix.z_axis.length_squared()) / 3.0).sqrt()
}

/// Scaled so that, unless the joint is squashed, it equals the joint's own matrix: then one blend serves for both.
fn for_normals(matrix: &Affine3A) -> Affine3A {
    Affine3A { matrix3: normal_matrix(matrix) * (1.0 / size(matrix).max(1e-20)), translation: Vec3A::ZERO }
}

#[inline(always)]
fn points_under<S: Simd>(simd: S, palette: &[PackedMatrix], weights: &Weights, points: &[Vec3]) -> Vec<Vec3A> {
    let mut moved = vec![Vec3A::ZERO; points.len()];
    for ((influences, point), moved) in weights.iter().zip(points).zip(&mut moved) {
        let mut matrix = [f32x8::splat(simd, 0.0); 2];
        for &(joint, weight) in influences {
            matrix = add(matrix, weighted(simd, &palette[joint as usize], weight));
        }
        *moved = times::<S, true>(matrix, point);
    }
    moved
}

#[inline(always)]
fn both_under<S: Simd>(
    simd: S,
    palette: &[PackedMatrix; 256],
    fours: &[Four],
    points: &[Vec3],
    normals: &[Vec3],
) -> Vertices {
    let mut vertices =
        Vertices { positions: vec![Vec3A::ZERO; points.len()], normals: vec![Vec3A::ZERO; points.len()] };
    let results = vertices.positions.iter_mut().zip(&mut vertices.normals);
    for (((point, normal), Four { joints, weights }), (moved, turned)) in
        points.iter().zip(normals).zip(fours).zip(results)
    {
        let [a, b, c, d] = each!(slot in ..4 => weighted(simd, &palette[usize::from(joints[slot])], weights[slot]));
        let matrix = add(add(a, b), add(c, d));
        *moved = times::<S, true>(matrix, point);
        *turned = times::<S, false>(matrix, normal);
    }
    vertices
}

#[inline(always)]
fn weighted<S: Simd>(simd: S, PackedMatrix([first, second]): &PackedMatrix, weight: f32) -> [f32x8<S>; 2] {
    [f32x8::load_array_ref(simd, first) * weight, f32x8::load_array_ref(simd, second) * weight]
}

#[inline(always)]
fn add<S: Simd>(a: [f32x8<S>; 2], b: [f32x8<S>; 2]) -> [f32x8<S>; 2] {
    [a[0] + b[0], a[1] + b[1]]
}

#[inline(always)]
fn times<S: Simd, const IS_POINT: bool>(matrix: [f32x8<S>; 2], vector: &Vec3) -> Vec3A {
    let (x_axis, y_axis) = matrix[0].split();
    let (z_axis, translation) = matrix[1].split();
    let last = if IS_POINT { z_axis * vector.z + translation } else { z_axis * vector.z };
    Vec3A::from_vec4(Vec4::from_array((x_axis * vector.x + y_axis * vector.y + last).to_array()))
}
