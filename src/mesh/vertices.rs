//! Deformed vertices, and how normals follow a deformation.

use glam::{Affine3A, Mat3A, Vec3A};

/// A mesh's vertices after deformation. Normals are not of unit length, and may be left out.
#[derive(Clone, Debug, Default)]
pub struct Vertices {
    pub positions: Vec<Vec3A>,
    pub normals: Vec<Vec3A>,
}

/// The inverse transpose, up to a positive factor: the cofactors need no division, so a zero scale is harmless.
#[inline]
pub(super) fn normal_matrix(matrix: &Affine3A) -> Mat3A {
    let Mat3A { x_axis, y_axis, z_axis } = matrix.matrix3;
    let cofactors = Mat3A::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
    if cofactors.x_axis.dot(x_axis) < 0.0 { -cofactors } else { cofactors }
}
