//! Flight between bounces: the exact solution under a steady pull and linear drag.
//!
//! With a drag k and a pull a, v′ = a − kv. After a time t, v = v₀ kept + a run and x = x₀ + v₀ run + a fall, where
//!
//! ```text
//! kept = exp(−kt)    run = (1 − kept) / k    fall = (t − run) / k
//! ```
//!
//! Their series in −kt hold when there is no drag, and each is the one after it with one more step of Horner's rule.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};
use glam::Vec3A;

use super::{Emitter, Particle};
use crate::base::simd::{self, LANES, each};
use crate::sim::Surroundings;
use crate::sim::lanes::Vectors;

/// Up to this product of drag and time, the series of the solution is exact in single precision.
const MOST_SLOWING: f32 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct LinearDrag {
    per_second: f32,
    /// A flight is solved for this share of its time, and then doubled so many times.
    share: f32,
    doublings: u32,
}

/// Position and velocity.
pub(super) type Course<S> = (Vectors<S>, Vectors<S>);

impl LinearDrag {
    /// For flights of up to some seconds.
    pub fn new(per_second: f32, seconds: f32) -> Self {
        let mut drag = Self { per_second, share: 1.0, doublings: 0 };
        while per_second * seconds * drag.share > MOST_SLOWING {
            drag.share /= 2.0;
            drag.doublings += 1;
        }
        drag
    }

    #[inline(always)]
    pub fn fly<S: Simd>(self, (position, velocity): Course<S>, pull: Vectors<S>, seconds: f32x8<S>) -> Course<S> {
        let seconds = seconds * self.share;
        let slowing = seconds * -self.per_second;
        let fall = slowing * (slowing * (slowing * (1.0 / 120.0) + 1.0 / 24.0) + 1.0 / 6.0) + 0.5;
        let run = slowing * fall + 1.0;
        let mut kept = slowing * run + 1.0;
        let mut run = run * seconds;
        let mut fall = fall * seconds * seconds;
        for _ in 0..self.doublings {
            // One such flight after another. Each line needs the old values of those below it.
            fall = fall * 2.0 + run * run;
            run *= kept + 1.0;
            kept *= kept;
        }
        (position + velocity * run + pull * fall, velocity * kept + pull * run)
    }
}

/// [`crate::sim::wave`] in each lane.
#[inline(always)]
fn waves<S: Simd>(turns: f32x8<S>) -> f32x8<S> {
    let share = turns - (turns + 0.5).floor();
    share * (share.abs() - 0.5) * -16.0
}

impl Emitter {
    /// What pulls them all, with each one's own eddies.
    #[inline(always)]
    pub(super) fn pull<S: Simd>(&self, ids: &[u32; LANES], age: f32x8<S>, shared: Vec3A) -> Vectors<S> {
        let Vectors([x, y, z]) = Vectors::splat(age.simd, shared);
        if self.flutter == 0.0 {
            return Vectors([x, y, z]);
        }
        let phases = each!(lane in ..8 => (ids[lane].wrapping_mul(0x9e37_79b9) >> 16) as f32 / 65536.0);
        let phase = f32x8::load_array_ref(age.simd, &phases);
        let turns = age * (phase * 0.6 + 0.7) + phase * 17.0;
        let strength = self.flutter * self.drag.max(4.0);
        Vectors([x + waves(turns) * strength, y, z + waves(turns * 0.8 + phase * 5.0) * strength])
    }

    /// Where a particle was a moment ago, if it has touched nothing since.
    pub fn earlier(&self, particle: &Particle, seconds: f32, at: &Surroundings) -> Vec3A {
        // Going back against drag grows exponentially.
        let seconds = seconds.min(2.0 / self.drag.max(1e-6));
        dispatch!(simd::level(), simd => {
        let age = f32x8::splat(simd, particle.age);
        let shared = at.gravity + at.wind * self.drag;
                let now = (Vectors::splat(simd, particle.position.into()), Vectors::splat(simd, particle.velocity.into()));
                let pull = self.pull(&[particle.id; LANES], age, shared);
                LinearDrag::new(self.drag, seconds).fly(now, pull, f32x8::splat(simd, -seconds)).0.store().get(0)
            })
    }
}
