//! The kinds of value that can be keyed, all packed into four numbers so that one sampler serves them.

use glam::{Quat, Vec3, Vec4};

use crate::base::{Color, math};

/// How packed values combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Linear,
    /// Unit quaternions, blended along the shortest arc.
    Rotation,
    /// Values with nothing in between.
    Discrete,
}

impl Space {
    #[inline]
    pub fn blend(self, from: Vec4, to: Vec4, amount: f32) -> Vec4 {
        match self {
            Self::Linear => from + (to - from) * amount,
            Self::Rotation => math::slerp(Quat::from_vec4(from), Quat::from_vec4(to), amount).into(),
            Self::Discrete => from,
        }
    }

    /// The change from one value to another; for rotations, axis times radians in the frame of either end.
    pub fn difference(self, from: Vec4, to: Vec4) -> Vec4 {
        match self {
            Self::Rotation => {
                math::rotation_vector(Quat::from_vec4(from).conjugate() * Quat::from_vec4(to)).extend(0.0)
            }
            _ => to - from,
        }
    }

    /// The inverse of [`Self::difference`].
    pub fn advance(self, from: Vec4, change: Vec4) -> Vec4 {
        match self {
            Self::Rotation => (Quat::from_vec4(from) * Quat::from_scaled_axis(change.truncate())).into(),
            _ => from + change,
        }
    }
}

pub trait Value: Copy {
    const SPACE: Space = Space::Linear;
    fn pack(self) -> Vec4;
    fn unpack(packed: Vec4) -> Self;
}

impl Value for f32 {
    fn pack(self) -> Vec4 {
        Vec4::new(self, 0.0, 0.0, 0.0)
    }

    fn unpack(packed: Vec4) -> Self {
        packed.x
    }
}

impl Value for Vec3 {
    fn pack(self) -> Vec4 {
        self.extend(0.0)
    }

    fn unpack(packed: Vec4) -> Self {
        packed.truncate()
    }
}

impl Value for Quat {
    const SPACE: Space = Space::Rotation;

    fn pack(self) -> Vec4 {
        self.into()
    }

    fn unpack(packed: Vec4) -> Self {
        Self::from_vec4(packed)
    }
}

/// Blended premultiplied, so that fading to `transparent` does not pass through grey.
impl Value for Color {
    fn pack(self) -> Vec4 {
        self.premultiplied()
    }

    fn unpack(packed: Vec4) -> Self {
        Self(Self::from_premultiplied(packed).0.clamp(Vec4::ZERO, Vec4::ONE))
    }
}

impl Value for bool {
    const SPACE: Space = Space::Discrete;

    fn pack(self) -> Vec4 {
        Vec4::splat(f32::from(self))
    }

    fn unpack(packed: Vec4) -> Self {
        packed.x > 0.5
    }
}

/// An index into a list of choices.
impl Value for usize {
    const SPACE: Space = Space::Discrete;

    fn pack(self) -> Vec4 {
        Vec4::splat(self as f32)
    }

    fn unpack(packed: Vec4) -> Self {
        packed.x as usize
    }
}
