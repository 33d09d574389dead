//! Eight particles, and their step.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::Affine3A;

use super::flight::{Course, LinearDrag};
use super::impact::{Gathered, Impact};
use super::{Emitter, Particle};
use crate::base::simd::LANES;
use crate::sim::Tick;
use crate::sim::lanes::{Stored, Vectors};

/// The fields of [`Particle`]. A lane with no particle is infinitely old.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Block {
    position: Stored,
    velocity: Stored,
    age: [f32; LANES],
    flight: [f32; LANES],
    id: [u32; LANES],
}

impl Block {
    pub fn of(particles: impl Iterator<Item = Particle>) -> Self {
        let mut block = Self { age: [f32::INFINITY; LANES], ..Self::default() };
        for (lane, particle) in particles.enumerate() {
            block.position.set(lane, particle.position.into());
            block.velocity.set(lane, particle.velocity.into());
            block.age[lane] = particle.age;
            block.flight[lane] = particle.flight;
            block.id[lane] = particle.id;
        }
        block
    }

    #[inline]
    pub fn particles(&self) -> impl Iterator<Item = Particle> {
        (0..LANES).filter(|&lane| self.age[lane] < f32::INFINITY).map(|lane| Particle {
            position: self.position.get(lane).into(),
            velocity: self.velocity.get(lane).into(),
            age: self.age[lane],
            flight: self.flight[lane],
            id: self.id[lane],
        })
    }

    pub fn carry(&mut self, motion: &Affine3A) {
        for lane in 0..LANES {
            self.position.set(lane, motion.transform_point3a(self.position.get(lane)));
            self.velocity.set(lane, motion.transform_vector3a(self.velocity.get(lane)));
        }
    }
}

/// What all blocks share in a step.
pub(super) struct BlockStep<'a> {
    emitter: &'a Emitter,
    step: &'a Tick<'a>,
    drag: LinearDrag,
}

impl<'a> BlockStep<'a> {
    pub fn new(emitter: &'a Emitter, step: &'a Tick) -> Self {
        Self { emitter, step, drag: LinearDrag::new(emitter.drag, step.seconds) }
    }

    #[inline(always)]
    pub fn advance<S: Simd>(&self, simd: S, blocks: &mut [Block]) {
        let Self { emitter, step, drag } = self;
        let mut gathered = Gathered::new();
        let shared = step.to.gravity + step.wind.steady * emitter.drag;
        let never = f32x8::splat(simd, f32::INFINITY);
        for block in blocks {
            let age = f32x8::load_array_ref(simd, &block.age);
            let is_alive = age.simd_le(emitter.life);
            let seconds = age.min(0.0) + step.seconds;
            let age = is_alive.select(age.max(0.0), never);
            let start = (block.position.load(simd), block.velocity.load(simd));
            let pull = emitter.pull(&block.id, age, shared);
            let mut end = drag.fly(start, pull, seconds);
            let mut age = age + seconds;
            let mut flight = f32x8::load_array_ref(simd, &block.flight) + seconds;
            if let Some(impact) =
                Impact::find([start.0, end.0], is_alive, emitter.radius, &step.obstacles, &mut gathered)
            {
                let hits = impact.share.simd_lt(f32::MAX);
                if let Some(bounce) = emitter.bounce {
                    let left = seconds - impact.share.min(1.0) * seconds;
                    let (position, velocity) = self.rebound(start, pull, &impact, [seconds, left], bounce);
                    end = (position.when(hits, end.0), velocity.when(hits, end.1));
                    flight = hits.select(left, flight);
                } else {
                    age = hits.select(never, age);
                }
            }
            block.position = end.0.store();
            block.velocity = end.1.store();
            block.age = age.to_array();
            block.flight = flight.to_array();
        }
    }

    /// Flies to the first surface, and on from it for the time that is `left`.
    #[inline(always)]
    fn rebound<S: Simd>(
        &self,
        start: Course<S>,
        pull: Vectors<S>,
        impact: &Impact<S>,
        [seconds, left]: [f32x8<S>; 2],
        bounce: f32,
    ) -> Course<S> {
        let &Emitter { radius, friction, .. } = self.emitter;
        let normal = impact.first.normal;
        let (position, velocity) = self.drag.fly(start, pull, seconds - left);
        let relative = velocity - impact.first.motion * f32x8::splat(left.simd, 1.0 / self.step.seconds.max(1e-9));
        let closing = -relative.dot(normal);
        let pressing = (-pull.dot(normal)).max(0.0);
        // A bounce too low to last a step is a rest, on which the surface bears its weight.
        let rests = (closing * bounce).simd_lt(pressing * seconds);
        let push = rests.select(closing, closing.max(0.0) * (1.0 + bounce));
        let support = rests.select(pressing, f32x8::splat(left.simd, 0.0));
        let sliding = relative + normal * closing;
        let grip = (push.max(0.0) + support * left) * friction;
        let stopped = (grip / (sliding.dot(sliding) + 1e-20).sqrt()).min(1.0);
        let velocity = velocity + normal * push - sliding * stopped;
        let (position, velocity) = self.drag.fly((position, velocity), pull + normal * support, left);
        (impact.first.pushed_out(impact.second.pushed_out(position, radius), radius), velocity)
    }
}
