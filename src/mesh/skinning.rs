//! Moving vertices with their joints.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A, Vec4};

use super::vertices::normal_matrix;
use super::{Mesh, Vertices, linear};
use crate::base::math;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Skinning {
    /// What engines and glTF do; it loses volume where joints bend or twist far.
    #[default]
    Linear,
    /// Keeps volume.
    DualQuaternion,
}

/// A joint's motion split for blending: first a stretch about the origin, then a rigid motion.
struct DualQuaternion {
    stretch: Affine3A,
    /// By more than rounding explains.
    is_stretched: bool,
    real: Vec4,
    dual: Vec4,
}

impl DualQuaternion {
    /// `pivot` is the joint in the bind pose: the point that the stretch leaves in place.
    fn new(matrix: &Affine3A, pivot: Vec3) -> Self {
        let rotation = math::rotation_of(matrix);
        let translation = matrix.transform_point3(pivot) - rotation * pivot;
        let rigid = Affine3A::from_rotation_translation(rotation, translation);
        let dual = Vec4::from(Quat::from_vec4(translation.extend(0.0)) * rotation) * 0.5;
        let stretch = rigid.inverse() * *matrix;
        Self { stretch, is_stretched: !stretch.matrix3.abs_diff_eq(Mat3A::IDENTITY, 2e-6), real: rotation.into(), dual }
    }
}

/// A position and its normal under some joints.
#[inline]
fn blend_dual(
    influences: &[(u32, f32)],
    joints: &[DualQuaternion],
    [mut position, mut normal]: [Vec3A; 2],
) -> [Vec3A; 2] {
    let heaviest = joints[influences[0].0 as usize].real;
    let mut real = Vec4::ZERO;
    let mut dual = Vec4::ZERO;
    let mut is_stretched = false;
    for &(joint, weight) in influences {
        let joint = &joints[joint as usize];
        // q and -q are one rotation; take the one on the heaviest joint's side.
        let weight = weight.copysign(joint.real.dot(heaviest));
        real += joint.real * weight;
        dual += joint.dual * weight;
        is_stretched |= joint.is_stretched;
    }
    if is_stretched {
        let stretch = influences.iter().fold(Affine3A::ZERO, |sum, &(joint, weight)| {
            let Affine3A { matrix3, translation } = joints[joint as usize].stretch;
            Affine3A { matrix3: sum.matrix3 + matrix3 * weight, translation: sum.translation + translation * weight }
        });
        position = stretch.transform_point3a(position);
        normal = normal_matrix(&stretch) * normal;
    }
    // For a quaternion (a, w) of any length n, a vector turns to v + 2 a × (a × v + w v) / n², and the translation is
    // the vector part of 2 dual real* / n². So the blend needs no root to normalise it.
    let axis = Vec3A::from_vec4(real);
    let shift = Vec3A::from_vec4(dual);
    let factor = 2.0 / real.length_squared();
    let turn = |vector: Vec3A| axis.cross(axis.cross(vector) + vector * real.w);
    let translation = shift * real.w - axis * dual.w + axis.cross(shift);
    [position + (turn(position) + translation) * factor, normal + turn(normal) * factor]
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
        let placed: Vec<Affine3A> = palette.iter().map(|matrix| *placement * *matrix).collect();
        let positions = self.morphed(&self.positions, morphs, |morph| &morph.positions);
        let normals = self.morphed(if with_normals { &self.normals } else { &[] }, morphs, |morph| &morph.normals);
        if skinning == Skinning::Linear {
            return linear::skin(&placed, &self.weights, &positions, &normals);
        }
        let joints: Vec<_> =
            palette.iter().zip(pivots).map(|(matrix, &pivot)| DualQuaternion::new(matrix, pivot)).collect();
        let rigid: Vec<_> = placed.iter().map(|matrix| (*matrix, normal_matrix(matrix))).collect();
        let mut vertices =
            Vertices { positions: Vec::with_capacity(positions.len()), normals: Vec::with_capacity(normals.len()) };
        let whole = (*placement, normal_matrix(placement));
        for (vertex, (influences, &position)) in self.weights.iter().zip(positions.iter()).enumerate() {
            let bound = [position.into(), normals.get(vertex).map_or(Vec3A::ZERO, |&normal| normal.into())];
            let ((matrix, for_normals), [position, normal]) = match influences {
                &[(joint, _)] => (&rigid[joint as usize], bound),
                _ => (&whole, blend_dual(influences, &joints, bound)),
            };
            vertices.positions.push(matrix.transform_point3a(position));
            if !normals.is_empty() {
                vertices.normals.push(*for_normals * normal);
            }
        }
        vertices
    }
}
