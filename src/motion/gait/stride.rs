//! The plan of a walk or a run: a clock whose rate follows the speed, and a footprint for each tick of it.
//!
//! The clock never stops. A standing figure's footprints coincide, so its steps have no length and no height.

use std::f32::consts::TAU;

use glam::Vec2;

use super::{GRAVITY, GaitPlan, Posture, Route, Spot, Swing, bank, gravity_for, homes, leg_named};
use crate::base::{Origin, Result, bail, limits, math};
use crate::curve::Curve;
use crate::motion::{BindContext, Timing};
use crate::rig::Rig;

/// Samples a second of distance and phase while the speed changes.
const RATE: f64 = 240.0;
/// The share of a cycle that a foot is on the ground in a walk, and the least in a run.
const WALK_DUTY: f32 = 0.6;
const SPRINT_DUTY: f32 = 0.22;
/// A pace is a speed over [`Proportions::unit_speed`]. Below this one the cadence falls no further, so the clock never stops.
const IDLE_PACE: f32 = 0.15;
/// The pace from which the body is carried as in full stride.
const FULL_STRIDE_PACE: f32 = 0.25;
/// A comfortable walk. A comfortable run has a pace of 1.
const WALK_PACE: f32 = 0.4;
/// The most that a script may ask for.
const FASTEST_PACE: f32 = 20.0;

#[derive(Clone)]
pub struct Stride {
    /// From 0 walking to 1 running.
    pub run: Curve<f32>,
    /// By default, a comfortable speed for the legs.
    pub speed: Option<Curve<f32>>,
    /// A factor on the length of a stride.
    pub stride: Curve<f32>,
    /// The share of a cycle that a foot is on the ground.
    pub duty: Option<f32>,
    /// When in the cycle each leg lands, from 0 to 1.
    pub phases: Vec<(String, f32, Origin)>,
    pub route: Option<Route>,
}

/// The proportions that set a figure's natural stride.
#[derive(Clone, Copy)]
struct Proportions {
    /// Of the hips above the ankles.
    height: f32,
    foot: f32,
    /// How far a foot can be before or behind its place at rest.
    excursion: f32,
    /// As [`gravity_for`] gives it.
    gravity: f32,
}

/// How far a walk has got, or the rate of that in a second.
#[derive(Clone, Copy, Default)]
struct Progress {
    distance: f64,
    /// In cycles of steps.
    phase: f64,
}

/// One foot's time on the ground, and where it stands meanwhile.
#[derive(Clone, Copy)]
struct Footprint {
    land: f64,
    lift: f64,
    spot: Spot,
}

struct StridePlan {
    stride: Stride,
    speed: Curve<f32>,
    proportions: Proportions,
    homes: Vec<Vec2>,
    phases: Vec<f64>,
    /// At each sample from time 0, until nothing changes any more.
    progress: Vec<Progress>,
    /// A factor on the cadence that makes a looping shot hold a whole number of cycles.
    fit: f64,
}

impl Proportions {
    fn of(rig: &Rig) -> Self {
        let locals = &rig.stance.pose.joints;
        let mut proportions = Self { height: 0.0, foot: 0.0, excursion: f32::MAX, gravity: GRAVITY };
        for (_, leg, foot) in rig.legs() {
            let span = rig.skeleton.position(locals, leg.upper) - rig.skeleton.position(locals, leg.end);
            let length = leg.length(&rig.skeleton, locals);
            let slack = (length * length - span.length_squared()).max(0.0).sqrt();
            proportions.height = proportions.height.max(span.y).max(0.3 * length);
            proportions.foot = proportions.foot.max(foot.length().min(0.5 * length));
            proportions.excursion =
                proportions.excursion.min(0.4 * slack + 0.4 * span.y.max(0.1 * length) + 0.4 * proportions.foot);
        }
        Self { gravity: gravity_for(proportions.height), ..proportions }
    }

    /// The speed at which the Froude number is 1.
    fn unit_speed(&self) -> f32 {
        (self.gravity * self.height).sqrt()
    }
}

impl Stride {
    pub(super) fn plan(&self, context: &BindContext) -> Result<Box<dyn GaitPlan>> {
        let proportions = Proportions::of(&context.rig);
        let homes = homes(&context.rig);
        let easy = proportions.unit_speed() * math::lerp(WALK_PACE, 1.0, self.run.at(0.0));
        let speed = self.speed.clone().unwrap_or_else(|| Curve::constant(easy));
        let mut phases = default_phases(&homes, self.run.at(0.0) > 0.5, context.mirror);
        for (name, phase, origin) in &self.phases {
            phases[leg_named(context, name, origin)?] = f64::from(*phase);
        }
        let mut plan = StridePlan {
            stride: self.clone(),
            speed,
            proportions,
            homes,
            phases,
            progress: vec![Progress::default()],
            fit: 1.0,
        };
        if plan.speed.track().values().iter().any(|speed| speed.x.abs() > FASTEST_PACE * proportions.unit_speed()) {
            bail!("these legs cannot go faster than {:.1}", FASTEST_PACE * proportions.unit_speed());
        }
        plan.integrate();
        let lap = self.route.as_ref().filter(|route| route.closed).map(|_| plan.timing().duration);
        if let Some(period) = context.period.or(lap).filter(|&period| period > 0.0) {
            let cycles = plan.progress_at(period).phase;
            plan.fit = cycles.round().max(1.0) / cycles;
            plan.integrate();
        }
        Ok(Box::new(plan))
    }
}

/// Left and right alternate. On four legs each forefoot follows its hind foot by a quarter cycle (a
/// walk) or by half (a trot); on more, neighbors alternate.
fn default_phases(homes: &[Vec2], running: bool, mirror: bool) -> Vec<f64> {
    let lag = if homes.len() == 4 && !running { 0.25 } else { 0.5 };
    let phase = |home: &Vec2| {
        let behind = homes.iter().filter(|other| (other.x < 0.0) == (home.x < 0.0) && other.y < home.y).count();
        (behind as f64 * lag + if (home.x < 0.0) != mirror { 0.5 } else { 0.0 }).fract()
    };
    homes.iter().map(phase).collect()
}

impl StridePlan {
    /// The time after which speed, stride and manner of going stay as they are.
    fn settled(&self) -> f64 {
        let changing = [&self.speed, &self.stride.stride, &self.stride.run]
            .into_iter()
            .filter(|curve| !curve.track().is_constant());
        changing.map(|curve| curve.track().end()).fold(0.0, f64::max).min(limits::SECONDS)
    }

    /// Sums the rates by the midpoint rule.
    fn integrate(&mut self) {
        self.progress.truncate(1);
        for sample in 0..(self.settled() * RATE).ceil() as usize {
            let last = self.progress[sample];
            let rates = self.rates((sample as f64 + 0.5) / RATE);
            self.progress.push(Progress {
                distance: last.distance + rates.distance / RATE,
                phase: last.phase + rates.phase / RATE,
            });
        }
    }

    fn run(&self, time: f64) -> f32 {
        self.stride.run.at(time).clamp(0.0, 1.0) * self.vigor(time)
    }

    fn vigor(&self, time: f64) -> f32 {
        math::smoothstep(self.speed.at(time).abs() / (FULL_STRIDE_PACE * self.proportions.unit_speed()))
    }

    fn duty(&self, time: f64) -> f32 {
        let pace = self.speed.at(time).abs() / self.proportions.unit_speed();
        // The faster a run, the less of it is spent on the ground.
        let running = (0.44 - 0.1 * pace).max(SPRINT_DUTY);
        self.stride.duty.unwrap_or_else(|| math::lerp(WALK_DUTY, running, self.run(time)))
    }

    /// Stride length follows Alexander's rule for animals of every size: 2.3 hip heights times the Froude number to
    /// the power 0.3. That number is the square of the pace.
    fn rates(&self, time: f64) -> Progress {
        let proportions = &self.proportions;
        let speed = self.speed.at(time);
        let pace = speed.abs().max(IDLE_PACE * proportions.unit_speed()) / proportions.unit_speed();
        // Rolling over a foot adds some of its length to the leg's.
        let hip_height = proportions.height + 0.3 * proportions.foot;
        let natural = 2.3 * hip_height * libm::powf(pace, 0.6) * self.stride.stride.at(time).max(0.05);
        // While a foot is down, the body passes over it by `duty` of a stride, which the leg must span.
        let longest = 2.0 * proportions.excursion / self.duty(time);
        let cadence = pace * proportions.unit_speed() / natural.min(longest);
        Progress { distance: f64::from(speed), phase: f64::from(cadence) * self.fit }
    }

    /// The rates from one sample to the next. Outside the samples, those at the nearer end hold.
    fn rates_after(&self, sample: usize, has_started: bool) -> Progress {
        let here = self.progress[sample];
        match self.progress.get(sample + 1) {
            Some(next) if has_started => {
                Progress { distance: (next.distance - here.distance) * RATE, phase: (next.phase - here.phase) * RATE }
            }
            _ => self.rates(sample as f64 / RATE),
        }
    }

    fn progress_at(&self, time: f64) -> Progress {
        let sample = ((time * RATE).max(0.0) as usize).min(self.progress.len() - 1);
        let here = self.progress[sample];
        let rates = self.rates_after(sample, time >= 0.0);
        let since = time - sample as f64 / RATE;
        Progress { distance: here.distance + rates.distance * since, phase: here.phase + rates.phase * since }
    }

    /// The time at which a measure of progress, which must not run backwards, has a value.
    fn when(&self, measure: impl Fn(&Progress) -> f64, value: f64) -> f64 {
        let sample = self.progress.partition_point(|progress| measure(progress) <= value).max(1) - 1;
        let rate = measure(&self.rates_after(sample, value >= 0.0));
        sample as f64 / RATE + (value - measure(&self.progress[sample])) / rate
    }

    fn time_of_phase(&self, phase: f64) -> f64 {
        self.when(|progress| progress.phase, phase)
    }

    /// That of a leg's `cycle`th landing.
    fn footprint(&self, leg: usize, cycle: f64) -> Footprint {
        let phase = cycle + self.phases[leg];
        let land = self.time_of_phase(phase);
        let lift = self.time_of_phase(phase + f64::from(self.duty(land)));
        // The hip passes over the ankle early: the heel's rise lengthens the leg behind, and a runner lands under the body.
        let share = 0.5 - 0.08 * self.run(land) - 0.34 * self.proportions.foot / self.proportions.height;
        let passing = land + (lift - land) * f64::from(share);
        Footprint { land, lift, spot: self.root(passing).beside(self.homes[leg]) }
    }
}

impl GaitPlan for StridePlan {
    fn root(&self, time: f64) -> Spot {
        let distance = self.progress_at(time).distance;
        self.stride
            .route
            .as_ref()
            .map_or(Spot { at: Vec2::Y * distance as f32, heading: 0.0 }, |route| route.at(distance))
    }

    fn steps(&self, leg: usize, time: f64) -> [Swing; 2] {
        let cycle = (self.progress_at(time).phase - self.phases[leg]).floor();
        let [before, now, next] = [-1.0, 0.0, 1.0].map(|offset| self.footprint(leg, cycle + offset));
        [(before, now), (now, next)].map(|(from, to)| Swing {
            lift: from.lift,
            land: to.land,
            from: from.spot,
            to: to.spot,
            hop: 0.0,
        })
    }

    fn posture(&self, time: f64) -> Posture {
        // Averaged over a moment, so that a speed that steps does not make the posture step.
        let around =
            |read: &dyn Fn(f64) -> f32| (-4..=4).map(|step| read(time + f64::from(step) * 0.04)).sum::<f32>() / 9.0;
        let moment = 0.2;
        let speed = ((self.progress_at(time + moment).distance - self.progress_at(time - moment).distance)
            / (2.0 * moment)) as f32;
        let vigor = math::smoothstep(speed.abs() / (FULL_STRIDE_PACE * self.proportions.unit_speed()));
        let run = around(&|time| self.stride.run.at(time).clamp(0.0, 1.0)) * vigor;
        let turning = (self.root(time + moment).heading - self.root(time - moment).heading) / (2.0 * moment as f32);

        // A walker is lowest as both feet are down, a runner in the middle of a stance.
        let lowest = math::lerp(0.05, self.duty(time) / 2.0, run);
        let beat = libm::cosf(2.0 * TAU * ((self.progress_at(time).phase - self.phases[0]).fract() as f32 - lowest));
        let rise = math::lerp(-0.008 * (1.0 + beat), -0.035 - 0.06 * beat, run) * vigor;
        let lean = (speed / self.proportions.unit_speed()).clamp(-1.0, 1.6) * math::lerp(6.0, 11.0, run);
        let bank = bank(speed * turning, self.proportions.gravity);
        Posture { vigor, run, rise, lean, bank, arms_back: 0.0 }
    }

    fn timing(&self) -> Timing {
        let arrival = self
            .stride
            .route
            .as_ref()
            .map(|route| self.when(|progress| progress.distance, route.length()))
            .filter(|time| (0.0..limits::SECONDS).contains(time));
        let keyed = self.speed.track().key_times().last().copied().filter(|&end| end > 0.0);
        // A figure that stops needs a last step to bring its feet together.
        let closing = if self.speed.at(self.settled()) == 0.0 { 1.0 / self.rates(self.settled()).phase } else { 0.0 };
        let duration = arrival.or(keyed.map(|end| end + closing)).unwrap_or_else(|| self.time_of_phase(1.0));
        Timing { duration, endless: true, sustain: None }
    }
}
