//! The kinds of value that can be keyed, all packed into four numbers so that one sampler serves them.

use glam::{Quat, Vec3, Vec4, Vec4Swizzles};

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
            Self::Rotation => Slerp::new(amount).between(from, to),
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

/// Slerp by one amount, for any number of pairs. Neighboring keys are mostly close, and then a short series for
/// sin(tθ) / sin θ in cos θ − 1 is as exact as an `f32`, with no trigonometry (Eberly, 2011).
#[derive(Clone, Copy, Default)]
pub(super) struct Slerp {
    pub amount: f32,
    /// For the weight of the first rotation in x, and of the second in y.
    series: [Vec4; 4],
}

impl Slerp {
    const LEAST_COSINE: f32 = 0.95;

    #[inline]
    pub fn new(amount: f32) -> Self {
        let shares = Vec4::new(1.0 - amount, amount, 0.0, 0.0);
        let factor = |term: f32| (shares * shares - term * term) * (1.0 / (term * (2.0 * term + 1.0)));
        let (first, second) = (shares * factor(1.0), factor(2.0));
        Self { amount, series: [shares, first, first * second, first * second * factor(3.0)] }
    }

    #[inline(always)]
    pub fn between(&self, from: Vec4, to: Vec4) -> Vec4 {
        if from == to {
            return from;
        }
        let cosine = from.dot_into_vec(to);
        if cosine.x.abs() < Self::LEAST_COSINE {
            return math::slerp(Quat::from_vec4(from), Quat::from_vec4(to), self.amount).into();
        }
        let gap = cosine.abs() - 1.0;
        let [a, b, c, d] = self.series;
        let weights = (a + b * gap) + (c + d * gap) * (gap * gap);
        from * weights.xxxx() + (to * Vec4::ONE.copysign(cosine)) * weights.yyyy()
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
