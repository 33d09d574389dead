//! Translation, rotation and scale, kept apart so that each can be interpolated properly.

use glam::{Affine3A, Quat, Vec3, Vec3A, Vec4, Vec4Swizzles};

use crate::base::{Result, bail, math};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub rotation: Quat,
    pub translation: Vec3,
    pub scale: Vec3,
}

/// The largest cosine between two axes that is put down to rounding rather than shear.
const SHEAR_TOLERANCE: f32 = 2e-3;

impl Transform {
    pub const IDENTITY: Self = Self { rotation: Quat::IDENTITY, translation: Vec3::ZERO, scale: Vec3::ONE };

    pub fn at(translation: Vec3) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    #[inline]
    pub fn matrix(&self) -> Affine3A {
        // By whole columns, which is half the instructions of working out each entry.
        let q = Vec4::from(self.rotation);
        let twice = Vec4::from(self.rotation) * 2.0;
        let a = Vec3A::from_vec4(q.zwxx()) * Vec3A::new(-1.0, 1.0, 1.0);
        let b = Vec3A::from_vec4(q.yxww()) * Vec3A::new(1.0, -1.0, 1.0);
        let c = Vec3A::from_vec4(q.wzyy()) * Vec3A::new(1.0, 1.0, -1.0);
        Affine3A::from_cols(
            (Vec3A::X + (a * twice.z - b * twice.y)) * self.scale.x,
            (Vec3A::Y + (b * twice.x - c * twice.z)) * self.scale.y,
            (Vec3A::Z + (c * twice.y - a * twice.x)) * self.scale.z,
            self.translation.into(),
        )
    }

    /// Splits a matrix exactly, or says that it cannot be done.
    pub fn split(matrix: &Affine3A) -> Result<Self> {
        let [x, y, z] = [0, 1, 2].map(|axis| matrix.matrix3.col(axis).normalize_or_zero());
        if [x.dot(y), y.dot(z), z.dot(x)].iter().any(|cosine| cosine.abs() > SHEAR_TOLERANCE) {
            bail!("the matrix has shear, so it cannot be split into translation, rotation and scale");
        }
        Ok(Self::nearest(matrix))
    }

    /// Splits a matrix, dropping any shear.
    pub fn nearest(matrix: &Affine3A) -> Self {
        let rotation = math::rotation_of(matrix);
        let axes = [Vec3::X, Vec3::Y, Vec3::Z];
        let scale = Vec3::from([0, 1, 2].map(|axis| (rotation * axes[axis]).dot(matrix.matrix3.col(axis).into())));
        Self { rotation, translation: matrix.translation.into(), scale }
    }

    pub fn blend(&self, other: &Self, amount: f32) -> Self {
        Self {
            rotation: math::slerp(self.rotation, other.rotation, amount),
            translation: self.translation.lerp(other.translation, amount),
            scale: self.scale.lerp(other.scale, amount),
        }
    }

    /// Adds a share of the change from `from` to `to`.
    pub fn plus(&self, from: &Self, to: &Self, amount: f32) -> Self {
        let turn = math::slerp(Quat::IDENTITY, to.rotation * from.rotation.conjugate(), amount);
        let growth = Vec3::select(from.scale.cmpeq(Vec3::ZERO), Vec3::ONE, to.scale / from.scale);
        Self {
            rotation: (turn * self.rotation).normalize(),
            translation: self.translation + (to.translation - from.translation) * amount,
            scale: self.scale * Vec3::ONE.lerp(growth, amount),
        }
    }
}
