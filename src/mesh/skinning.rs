//! Moving vertices with their joints.

use glam::{Affine3A, Vec3, Vec3A};

use super::vertices::normal_matrix;
use super::{Mesh, Vertices, dual_quaternion, linear};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Skinning {
    /// What engines and glTF do; it loses volume where joints bend or twist far.
    #[default]
    Linear,
    /// Keeps volume.
    DualQuaternion,
}

impl Mesh {
    /// The vertices under one matrix.
    pub fn carried(&self, morphs: &[f32], matrix: &Affine3A, with_normals: bool) -> Vertices {
        let positions = self.morphed(&self.positions, morphs, |morph| &morph.positions);
        let normals = self.morphed(if with_normals { &self.normals } else { &[] }, morphs, |morph| &morph.normals);
        let normal_matrix = normal_matrix(matrix);
        Vertices {
            positions: positions.iter().map(|&position| matrix.transform_point3a(position.into())).collect(),
            normals: normals.iter().map(|&normal| normal_matrix * Vec3A::from(normal)).collect(),
        }
    }

    /// The vertices under their weighted joints, then under `placement`.
    /// `palette` takes each joint from the bind pose, where it is at its point in `pivots`, to figure space.
    pub fn skinned(
        &self,
        morphs: &[f32],
        (palette, pivots): (&[Affine3A], &[Vec3]),
        placement: &Affine3A,
        skinning: Skinning,
        with_normals: bool,
    ) -> Vertices {
        let positions = self.morphed(&self.positions, morphs, |morph| &morph.positions);
        let normals = self.morphed(if with_normals { &self.normals } else { &[] }, morphs, |morph| &morph.normals);
        match skinning {
            Skinning::Linear => {
                let placed: Vec<Affine3A> = palette.iter().map(|matrix| *placement * *matrix).collect();
                linear::skin(&placed, &self.weights, &positions, &normals)
            }
            Skinning::DualQuaternion => {
                dual_quaternion::skin(palette, pivots, placement, &self.weights, &positions, &normals)
            }
        }
    }
}
