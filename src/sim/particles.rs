//! Particles. Each is born from a seed and flies by itself, exactly between bounces.

use std::collections::VecDeque;

use glam::{Affine3A, Vec3, Vec3A};
use rayon::prelude::*;

use super::obstacles::Contact;
use super::{Schedule, Solver, State, Step, Surroundings, wave};
use crate::base::{math, noise};

/// Particles in one piece of work for a thread.
const BATCH: usize = 8192;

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

/// When particles are born.
pub struct Births {
    /// How many the steady stream has made by each tick.
    made: Vec<f64>,
    /// How many it makes in each tick of a lead-in.
    before: f64,
    /// Each burst's time in ticks, and its count.
    bursts: Vec<(f64, usize)>,
}

impl Births {
    pub fn new(schedule: &Schedule, rate: impl Fn(f64) -> f64, bursts: &[(f64, usize)], lead_in: bool) -> Self {
        let in_tick = |tick: usize| rate((tick as f64 + 0.5) * schedule.seconds).max(0.0) * schedule.seconds;
        let mut made = vec![0.0];
        (0..schedule.ticks).for_each(|tick| made.push(made[tick] + in_tick(tick)));
        let total = made[schedule.ticks];
        if schedule.looped && total > 0.0 {
            // A whole number in each cycle, so that the stream is even across the seam.
            made.iter_mut().for_each(|made| *made = *made / total * total.round().max(1.0));
        }
        let ticks = |time: f64| if schedule.looped { time % schedule.duration } else { time } / schedule.seconds;
        let bursts = bursts.iter().map(|&(time, count)| (ticks(time), count)).collect();
        Self { made, before: if lead_in { in_tick(0) } else { 0.0 }, bursts }
    }

    /// A bound on how many are born in any `ticks` in a row.
    pub fn most_in(&self, ticks: usize, looped: bool) -> f64 {
        let last = self.made.len() - 1;
        let steady = self.made.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
        let span = if looped || self.before > 0.0 { ticks } else { ticks.min(last) };
        // How often a burst fires in the ticks up to another.
        let firings = |ago: f64| match looped {
            true => ((ticks as f64 - ago.rem_euclid(last as f64)) / last as f64).ceil().max(0.0),
            false => f64::from((0.0..ticks as f64).contains(&ago)),
        };
        let alive = |at: f64| self.bursts.iter().map(|&(time, count)| count as f64 * firings(at - time)).sum();
        steady * span as f64 + self.bursts.iter().map(|burst| alive(burst.0)).fold(0.0, f64::max)
    }

    /// The id of each one born in the first `share` of a tick, and the share of the tick gone by then.
    fn during(&self, tick: i64, share: f32) -> Vec<(u32, f32)> {
        let made = |tick: i64| usize::try_from(tick).map_or(tick as f64 * self.before, |tick| self.made[tick]);
        let (from, to) = (made(tick), made(tick + 1));
        let steady = (from.ceil() as i64..to.ceil() as i64).map(|id| (id as u32, (id as f64 - from) / (to - from)));
        let mut born: Vec<(u32, f64)> = steady.collect();
        let mut first = 1u32 << 30;
        for &(ticks, count) in &self.bursts {
            if ticks.floor() as i64 == tick {
                born.extend((0..count as u32).map(|index| (first.wrapping_add(index), ticks.fract())));
            }
            first = first.wrapping_add(count as u32);
        }
        born.into_iter().map(|(id, when)| (id, when as f32)).filter(|birth| birth.1 < share || share == 1.0).collect()
    }
}

/// The exact solution of flight under a steady pull and linear drag, for a length of time.
#[derive(Clone, Copy)]
struct Flight {
    kept: f32,
    run: f32,
    fall: f32,
}

impl Flight {
    #[inline]
    fn new(seconds: f32, drag: f32) -> Self {
        let slowing = drag * seconds;
        if slowing.abs() < 0.1 {
            // The series of the same, which is as exact here and quicker.
            let fall = 0.5 - slowing * (1.0 / 6.0 - slowing * (1.0 / 24.0 - slowing * (1.0 / 120.0)));
            let run = 1.0 - slowing * fall;
            return Self { kept: 1.0 - slowing * run, run: run * seconds, fall: fall * seconds * seconds };
        }
        let (seconds, drag) = (f64::from(seconds), f64::from(drag));
        let lost = -libm::expm1(-drag * seconds);
        Self { kept: (1.0 - lost) as f32, run: (lost / drag) as f32, fall: ((seconds - lost / drag) / drag) as f32 }
    }

    #[inline]
    fn fly(&self, position: Vec3A, velocity: Vec3A, pull: Vec3A) -> (Vec3A, Vec3A) {
        (position + velocity * self.run + pull * self.fall, velocity * self.kept + pull * self.run)
    }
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

    /// Where a particle was a moment ago, if it has touched nothing since.
    pub fn earlier(&self, particle: &Particle, seconds: f32, at: &Surroundings) -> Vec3A {
        let pull = self.pull(particle, at.gravity + at.wind * self.drag);
        // Going back against drag grows exponentially.
        let seconds = seconds.min(2.0 / self.drag.max(1e-6));
        Flight::new(-seconds, self.drag).fly(particle.position.into(), particle.velocity.into(), pull).0
    }

    #[inline]
    fn pull(&self, particle: &Particle, shared: Vec3A) -> Vec3A {
        if self.flutter == 0.0 {
            return shared;
        }
        let phase = (particle.id.wrapping_mul(0x9e37_79b9) >> 16) as f32 / 65536.0;
        let turns = particle.age * (0.7 + 0.6 * phase) + 17.0 * phase;
        shared + Vec3A::new(wave(turns), 0.0, wave(0.8 * turns + 5.0 * phase)) * (self.flutter * self.drag.max(4.0))
    }

    fn launch(&self, id: u32, share: f32, step: &Step) -> Particle {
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
        Particle { position: from.lerp(to, share), velocity, age: 0.0, flight: 0.0, id }
    }

    #[inline(always)]
    fn advance(&self, particle: &mut Particle, seconds: f32, flight: &Flight, step: &Step) {
        let pull = self.pull(particle, step.to.gravity + step.wind.steady * self.drag);
        let start = (Vec3A::from(particle.position), Vec3A::from(particle.velocity));
        let mut end = flight.fly(start.0, start.1, pull);
        (particle.age, particle.flight) = (particle.age + seconds, particle.flight + seconds);
        // The first surface that it enters, the share of the step gone by then, and the next surface.
        let (mut first, mut share, mut second): (Option<Contact>, f32, Option<Contact>) = (None, f32::MAX, None);
        step.obstacles.contacts(start.0, end.0, self.radius, |contact| {
            let (before, after) = (contact.height(start.0, 0.0), contact.height(end.0, 1.0));
            // One that is born inside something, or is leaving it, goes on its way.
            if after < self.radius && after < before && before >= -1e-3 * self.radius {
                let gap = before - self.radius;
                match if gap < 0.01 * (before - after) { 0.0 } else { gap / (before - after) } {
                    own if own < share => (second, share) = (first.replace(contact), own),
                    _ => second = Some(contact),
                }
            }
        });
        if let Some(contact) = first {
            let Some(bounce) = self.bounce else {
                particle.age = f32::INFINITY;
                return;
            };
            let left = (1.0 - share) * seconds;
            let ((position, velocity), flight) = match share {
                0.0 => (start, *flight),
                _ => {
                    (Flight::new(share * seconds, self.drag).fly(start.0, start.1, pull), Flight::new(left, self.drag))
                }
            };
            let relative = velocity - contact.motion * (1.0 / step.seconds);
            let (closing, pressing) = (-relative.dot(contact.normal), (-pull.dot(contact.normal)).max(0.0));
            // A bounce too low to last a step is a rest, on which the surface bears its weight.
            let rests = bounce * closing < pressing * seconds;
            let (push, support) = if rests { (closing, pressing) } else { ((1.0 + bounce) * closing.max(0.0), 0.0) };
            let sliding = relative + contact.normal * closing;
            let grip = self.friction * (push.max(0.0) + support * left);
            let velocity = velocity + contact.normal * push - sliding.clamp_length_max(grip);
            end = flight.fly(position, velocity, pull + contact.normal * support);
            let out_of = |contact: Contact, point: Vec3A| {
                point + contact.normal * (self.radius - contact.height(point, 1.0)).max(0.0)
            };
            end.0 = out_of(contact, second.map_or(end.0, |second| out_of(second, end.0)));
            particle.flight = left;
        }
        (particle.position, particle.velocity) = (end.0.into(), end.1.into());
    }
}

pub struct Particles {
    pub emitter: Emitter,
    pub births: Births,
    /// A bound on how many there are at once.
    pub most: usize,
}

/// Oldest first. Those that die young stay until they are at the front.
impl State for VecDeque<Particle> {
    fn bytes(&self) -> usize {
        self.len() * size_of::<Particle>()
    }

    fn carry(&mut self, motion: &Affine3A) {
        for particle in self {
            particle.position = motion.transform_point3(particle.position);
            particle.velocity = motion.transform_vector3(particle.velocity);
        }
    }

    /// Those born in a lead-in have left their emitter, and do not travel with it.
    fn boost(&mut self, _: Vec3A) {}
}

impl Solver for Particles {
    type State = VecDeque<Particle>;
    const RATE: f64 = 60.0;

    fn start(&self, _: &Surroundings) -> Self::State {
        VecDeque::new()
    }

    fn is_heavy(&self) -> bool {
        self.most > 2 * BATCH
    }

    fn memory(&self) -> Option<f64> {
        Some(self.emitter.life.into())
    }

    fn step(&self, particles: &mut Self::State, step: &Step) {
        let emitter = &self.emitter;
        let flight = Flight::new(step.seconds, emitter.drag);
        let fly = |batch: &mut [Particle]| {
            let alive = batch.iter_mut().filter(|particle| particle.age <= emitter.life);
            alive.for_each(|particle| emitter.advance(particle, step.seconds, &flight, step));
        };
        let bear = |&(id, when): &(u32, f32)| {
            let gone = when / step.share.max(1e-9);
            let (mut particle, left) = (emitter.launch(id, gone, step), (1.0 - gone) * step.seconds);
            emitter.advance(&mut particle, left, &Flight::new(left, emitter.drag), step);
            particle
        };
        let (births, (old, young)) = (self.births.during(step.tick, step.share), particles.as_mut_slices());
        if self.is_heavy() {
            old.par_chunks_mut(BATCH).chain(young.par_chunks_mut(BATCH)).for_each(fly);
            particles.extend(births.par_iter().with_min_len(BATCH / 8).map(bear).collect::<Vec<_>>());
        } else {
            [old, young].into_iter().for_each(fly);
            particles.extend(births.iter().map(bear));
        }
        while particles.front().is_some_and(|oldest| oldest.age > emitter.life) {
            particles.pop_front();
        }
    }
}
