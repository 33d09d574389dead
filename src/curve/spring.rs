//! A damped spring that follows a track.
//!
//! With ω its frequency and ζ its damping, it obeys x″ = ω² (goal − x) − 2ζω x′.

use glam::Vec4;

use super::{Ease, Space, Track};
use crate::base::{Result, bail, limits, math};

/// Samples a second in the result, and steps in each unless the spring needs more.
const SAMPLE_RATE: f64 = 300.0;
const LEAST_SUBSTEPS: f64 = 4.0;
/// The most steps that one spring may take.
const MOST_STEPS: f64 = 2e8;
/// How many times a disturbance must fall by e to have settled, with room for the slow start of a critical spring.
const TIME_CONSTANTS: f32 = 6.0;
/// Steps in the longest stable one: a step that is only just stable is far from accurate.
const STEPS_IN_BOUND: f64 = 8.0;
/// The most seconds of settling before a loop.
const LONGEST_LEAD: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spring {
    /// Radians a second, undamped.
    pub omega: f32,
    /// 1 is critical.
    pub damping: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Integrator {
    #[default]
    SemiImplicit,
    /// Gains energy at any step. It is here to be plotted beside the other.
    Explicit,
}

impl Spring {
    /// The spring that, from rest, covers half the way to a new value in `seconds`.
    ///
    /// ω only scales time, so the half life is measured once at ω = 1, and ω is that over the one wanted.
    pub fn with_half_life(seconds: f32, damping: f32) -> Self {
        let unit = Self { omega: 1.0, damping };
        let step = 1e-3;
        let mut left = 1.0;
        let mut speed = 0.0;
        let mut time = 0.0;
        while left > 0.5 {
            speed += step * unit.acceleration(-left, speed);
            left += step * speed;
            time += f64::from(step);
        }
        Self { omega: time as f32 / seconds, damping }
    }

    /// Semi-implicit Euler is stable for steps shorter than this.
    ///
    /// A step h multiplies the state by a matrix whose eigenvalue passes −1 when (ωh)² + 4ζ(ωh) = 4. The positive
    /// root is ωh = 2 (√(1 + ζ²) − ζ), written here as a quotient so that heavy damping cancels no digits.
    pub fn stable_step(&self) -> f32 {
        2.0 / ((1.0 + self.damping * self.damping).sqrt() + self.damping) / self.omega
    }

    /// Seconds until a disturbance has fallen to about a hundredth.
    pub fn settling_time(&self) -> f64 {
        // Disturbances decay as exp(−ωt (ζ ± √(ζ² − 1))), where the root counts only above critical damping.
        let slowest = self.damping - (self.damping * self.damping - 1.0).max(0.0).sqrt();
        f64::from(TIME_CONSTANTS / (slowest * self.omega).max(1e-6))
    }

    pub fn acceleration<T>(&self, to_goal: T, velocity: T) -> T
    where
        T: std::ops::Mul<f32, Output = T> + std::ops::Sub<Output = T>,
    {
        to_goal * (self.omega * self.omega) - velocity * (2.0 * self.damping * self.omega)
    }
}

/// How a spring follows a track.
pub struct Follower {
    pub spring: Spring,
    /// Where it starts, at rest; by default on the track.
    pub from: Option<Vec4>,
    pub integrator: Integrator,
    /// Seconds, in place of a step chosen from the stability bound.
    pub step: Option<f64>,
}

/// What a track gains in a loop that it runs straight through, as a wheel's angle does. One that stops, and jumps
/// back at the seam, gains nothing.
fn gain_in_a_cycle(track: &Track, space: Space, duration: f64) -> Vec4 {
    let moment = 1e-3 * duration;
    let (leaving, arriving) = (track.at(moment) - track.at(0.0), track.at(duration) - track.at(duration - moment));
    let runs_through = space == Space::Linear && leaving.distance(arriving) < 0.1 * leaving.length();
    if runs_through { track.at(duration) - track.at(0.0) } else { Vec4::ZERO }
}

impl Follower {
    /// The spring's motion from 0 to `duration`. In a loop it ends as it began, in value and in rate.
    pub fn follow(&self, goal: &Track, space: Space, duration: f64, looped: bool) -> Result<Track> {
        let bound = f64::from(self.spring.stable_step());
        if let Some(step) = self.step.filter(|&step| step >= bound && self.integrator == Integrator::SemiImplicit) {
            bail!("a step of {step} s is unstable for this spring: it must be under {bound:.4} s, or left out");
        }
        let looped = looped && duration > 0.0;
        let wanted = self.step.unwrap_or(1.0 / SAMPLE_RATE);
        let count = (duration / wanted - 1e-9).ceil().max(1.0);
        let interval = if looped { duration / count } else { wanted };
        let substeps =
            if self.step.is_some() { 1.0 } else { (STEPS_IN_BOUND * interval / bound).ceil().max(LEAST_SUBSTEPS) };
        let lead = if looped { count + (self.spring.settling_time().min(LONGEST_LEAD) / interval).ceil() } else { 0.0 };
        limits::check((count + lead) as usize, limits::KEYS, "samples of one spring")?;
        if (count + lead) * substeps > MOST_STEPS {
            bail!("this spring needs steps under {bound:.1e} s, too many for {duration} s; lower its frequency");
        }

        let gain = if looped { gain_in_a_cycle(goal, space, duration) } else { Vec4::ZERO };
        let goal_at = |sample: f64| {
            if looped {
                goal.at(sample.rem_euclid(count) * interval) + gain * sample.div_euclid(count) as f32
            } else {
                goal.at(sample * interval)
            }
        };
        let step = (interval / substeps) as f32;
        let mut value = self.from.unwrap_or(goal_at(-lead));
        let mut velocity = Vec4::ZERO;
        let mut values = vec![value];
        for sample in -lead as i64..count as i64 {
            for substep in 0..substeps as usize {
                let to_goal = space.difference(value, goal_at(sample as f64 + substep as f64 / substeps));
                let before = velocity;
                velocity += self.spring.acceleration(to_goal, velocity) * step;
                let moving = if self.integrator == Integrator::Explicit { before } else { velocity };
                value = space.advance(value, moving * step);
            }
            if space == Space::Rotation {
                value = value.normalize();
            }
            if !velocity.is_finite() || f64::from(value.abs().max_element()) > limits::NUMBER {
                bail!("the spring grew without bound by {:.2} s; shorten its step", sample as f64 * interval);
            }
            values.push(value);
        }

        let lead = lead as usize;
        let count = count as usize;
        // Fading into the cycle before, whose end is this one's start, closes even a spring that never settles.
        let closed = |sample: usize| {
            if looped {
                let share = math::smoothstep(2.0 * sample as f32 / count as f32 - 1.0);
                space.blend(values[lead + sample], values[lead + sample - count] + gain, share)
            } else {
                values[sample]
            }
        };
        let (times, values) = (0..=count).map(|sample| (sample as f64 * interval, closed(sample))).unzip();
        Ok(Track { sampled: true, ..Track::uniform(times, values, space, Ease::Linear) })
    }
}
