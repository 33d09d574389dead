//! Eight vectors at once. All is inlined: only so is it compiled for the instructions chosen at run time.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};
use glam::Vec3A;

use crate::base::simd::{LANES, each};

/// The x of each, then the y, then the z.
#[derive(Clone, Copy, Default)]
pub(super) struct Stored(pub [[f32; LANES]; 3]);

impl Stored {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3A {
        Vec3A::from_array(each!(axis in ..3 => self.0[axis][lane]))
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, vector: Vec3A) {
        (self.0[0][lane], self.0[1][lane], self.0[2][lane]) = vector.into();
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vectors<S> {
        Vectors(each!(axis in ..3 => f32x8::load_array_ref(simd, &self.0[axis])))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Vectors<S: Simd>(pub [f32x8<S>; 3]);

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn splat(simd: S, vector: Vec3A) -> Self {
        Self(each!(axis in ..3 => f32x8::splat(simd, vector[axis])))
    }

    #[inline(always)]
    pub fn store(self) -> Stored {
        Stored(each!(axis in ..3 => self.0[axis].to_array()))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    /// These in the lanes of the mask, and the others elsewhere.
    #[inline(always)]
    pub fn when(self, mask: mask32x8<S>, otherwise: Self) -> Self {
        Self(each!(axis in ..3 => mask.select(self.0[axis], otherwise.0[axis])))
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(each!(axis in ..3 => self.0[axis] + other.0[axis]))
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(each!(axis in ..3 => self.0[axis] - other.0[axis]))
    }
}

impl<S: Simd> Mul<f32x8<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        Self(each!(axis in ..3 => self.0[axis] * factor))
    }
}
