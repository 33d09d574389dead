//! How particles leave, and what is each one's own.

use glam::Vec3;

use crate::base::{math, noise};
use crate::sim::Tick;

#[derive(Clone, Copy)]
pub struct Particle {
    pub position: Vec3,
    pub velocity: Vec3,
    /// Seconds; infinite once it has vanished.
    pub age: f32,
    /// Seconds since it was born or last touched something.
    pub flight: f32,
    pub id: u32,
}

/// How particles leave and fly. Lengths and directions are in the anchor's space.
#[derive(Clone)]
pub struct Emitter {
    pub seed: u64,
    /// The size of the box that they are born in.
    pub area: Vec3,
    pub velocity: Vec3,
    /// Radians from `velocity` to the edge of their cone.
    pub spread: f32,
    /// The share of the anchor's velocity that they take.
    pub inherit: f32,
    pub life: f32,
    /// The share by which speed, size and life may each fall short.
    pub vary: f32,
    /// Per second.
    pub drag: f32,
    /// The speed of each one's own eddies.
    pub flutter: f32,
    pub radius: f32,
    /// `None` to vanish on touching anything.
    pub bounce: Option<f32>,
    pub friction: f32,
}

impl Emitter {
    /// One of a particle's own random numbers, from 0 up to 1.
    pub fn random(&self, id: u32, which: u8) -> f32 {
        noise::random(self.seed, i64::from(id) << 8 | i64::from(which)) as f32
    }

    /// A particle's own factor on something that varies.
    pub fn varied(&self, id: u32, which: u8) -> f32 {
        if self.vary > 0.0 { 1.0 - self.vary * self.random(id, which) } else { 1.0 }
    }

    /// How much of its life a particle has had; 1 or more once it is gone.
    pub fn share_lived(&self, particle: &Particle) -> f32 {
        particle.age / (self.life * self.varied(particle.id, 6))
    }

    /// Whether [`Self::share_lived`] is under 1, which for the young needs no random number.
    #[inline]
    pub fn is_alive(&self, particle: &Particle) -> bool {
        particle.age < self.life * (1.0 - self.vary) || self.share_lived(particle) < 1.0
    }

    /// As it leaves, when `share` of the step has gone. Its age is as at the start of the step, and so below 0.
    pub(super) fn launch(&self, id: u32, share: f32, step: &Tick) -> Particle {
        let random = |which| self.random(id, which);
        let within = (Vec3::new(random(0), random(1), random(2)) - 0.5) * self.area;
        let height = math::lerp(1.0, libm::cosf(self.spread), random(3));
        let (sine, cosine) = libm::sincosf(std::f32::consts::TAU * random(4));
        let radius = (1.0 - height * height).max(0.0).sqrt();
        let aim = self.velocity.normalize_or(Vec3::Y);
        let (across, other) = aim.any_orthonormal_pair();
        let direction = aim * height + (across * cosine + other * sine) * radius;
        let velocity = direction * self.velocity.length() * self.varied(id, 5);
        let [from, to] = [step.from, step.to].map(|at| at.anchor.transform_point3(within));
        let [early, late] = [step.from, step.to].map(|at| at.anchor.transform_vector3(velocity));
        let velocity = early.lerp(late, share) + (to - from) * (self.inherit / step.seconds.max(1e-4));
        Particle { position: from.lerp(to, share), velocity, age: -share * step.seconds, flight: 0.0, id }
    }
}
