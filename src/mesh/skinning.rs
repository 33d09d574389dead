//! Moving vertices with their joints.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A, Vec4};

use super::Mesh;
use crate::base::math;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Skinning {
    /// What engines and glTF do; it loses volume where joints bend or twist far.
    #[default]
    Linear,
    /// Keeps volume.
    DualQuaternion,
}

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

/// A joint's motion split for blending: first a stretch about the origin, then a rigid motion.
struct DualQuaternion {
    stretch: Affine3A,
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
        Self { stretch: rigid.inverse() * *matrix, real: rotation.into(), dual }
    }
}

#[inline]
fn blend_linear<'a>(influences: &[(u32, f32)], matrix: impl Fn(u32) -> &'a Affine3A) -> Affine3A {
    if let &[(joint, _)] = influences {
        return *matrix(joint);
    }
    influences.iter().fold(Affine3A::ZERO, |sum, &(joint, weight)| {
        let Affine3A { matrix3, translation } = matrix(joint);
        Affine3A { matrix3: sum.matrix3 + *matrix3 * weight, translation: sum.translation + translation * weight }
    })
}

#[inline]
fn blend_dual(influences: &[(u32, f32)], joints: &[DualQuaternion]) -> Affine3A {
    let heaviest = joints[influences[0].0 as usize].real;
    let (real, dual) = influences.iter().fold((Vec4::ZERO, Vec4::ZERO), |(real, dual), &(joint, weight)| {
        let joint = &joints[joint as usize];
        // q and -q are one rotation; take the one on the heaviest joint's side.
        let weight = weight.copysign(joint.real.dot(heaviest));
        (real + joint.real * weight, dual + joint.dual * weight)
    });
    let norm = 1.0 / real.length();
    let rotation = Quat::from_vec4(real * norm);
    let translation = (Quat::from_vec4(dual * (2.0 * norm)) * rotation.conjugate()).xyz();
    Affine3A::from_rotation_translation(rotation, translation)
        * blend_linear(influences, |joint| &joints[joint as usize].stretch)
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
        let linear = |influences: &[(u32, f32)]| blend_linear(influences, |joint| &placed[joint as usize]);
        match skinning {
            Skinning::Linear => self.deformed(morphs, with_normals, linear),
            Skinning::DualQuaternion => {
                let joints: Vec<_> =
                    palette.iter().zip(pivots).map(|(matrix, &pivot)| DualQuaternion::new(matrix, pivot)).collect();
                self.deformed(morphs, with_normals, |influences| match influences {
                    [_] => linear(influences),
                    _ => *placement * blend_dual(influences, &joints),
                })
            }
        }
    }

    fn deformed(&self, morphs: &[f32], with_normals: bool, blend: impl Fn(&[(u32, f32)]) -> Affine3A) -> Vertices {
        let positions = self.morphed(&self.positions, morphs, |morph| &morph.positions);
        let vertices = self.weights.iter().zip(positions.iter());
        if !with_normals || self.normals.is_empty() {
            let positions =
                vertices.map(|(influences, &position)| blend(influences).transform_point3a(position.into()));
            return Vertices { positions: positions.collect(), normals: Vec::new() };
        }
        let normals = self.morphed(&self.normals, morphs, |morph| &morph.normals);
        let deformed = vertices.zip(normals.iter()).map(|((influences, &position), &normal)| {
            let matrix = blend(influences);
            (matrix.transform_point3a(position.into()), normal_matrix(&matrix) * Vec3A::from(normal))
        });
        let (positions, normals) = deformed.unzip();
        Vertices { positions, normals }
    }
}
