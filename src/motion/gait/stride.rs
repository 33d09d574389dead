//! The plan of a walk or a run: a clock whose rate follows the speed, and a footprint for each tick of it.
//!
//! The clock never stops. A standing figure's footprints coincide, so its steps have no length and no height.

use std::f32::consts::TAU;

use glam::Vec2;

use super::{Effort, GRAVITY, Plan, Route, Spot, Step, homes, leg_named};
use crate::base::{Origin, Result, bail, limits, math};
use crate::curve::Curve;
use crate::motion::{Stage, Timing};
use crate::rig::Rig;

/// Samples a second of distance and phase while the speed changes.
const RATE: f64 = 240.0;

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
struct Build {
    /// Of the hips above the ankles.
    height: f32,
    foot: f32,
    /// How far a foot can be before or behind its place at rest.
    excursion: f32,
    /// In the figure's own units, which are taken for metres unless that makes it a giant or an insect.
    gravity: f32,
}

struct StridePlan {
    stride: Stride,
    speed: Curve<f32>,
    build: Build,
    homes: Vec<Vec2>,
    phases: Vec<f64>,
    /// Distance and phase at each sample from time 0, until nothing changes any more.
    clock: Vec<[f64; 2]>,
    /// A factor on the cadence that makes a looping shot hold a whole number of cycles.
    fit: f64,
}

impl Build {
    fn of(rig: &Rig) -> Self {
        let locals = &rig.stance.pose.joints;
        let mut build = Self { height: 0.0, foot: 0.0, excursion: f32::MAX, gravity: GRAVITY };
        for (_, leg, foot) in rig.legs() {
            let span = rig.skeleton.position(locals, leg.upper) - rig.skeleton.position(locals, leg.end);
            let length = leg.length(&rig.skeleton, locals);
            let slack = (length * length - span.length_squared()).max(0.0).sqrt();
            build.height = build.height.max(span.y).max(0.3 * length);
            build.foot = build.foot.max(foot.length().min(0.5 * length));
            build.excursion = build.excursion.min(0.4 * slack + 0.4 * span.y.max(0.1 * length) + 0.4 * build.foot);
        }
        Self { gravity: GRAVITY * build.height / build.height.clamp(0.05, 3.0), ..build }
    }

    /// The speed at which the Froude number is 1.
    fn unit_speed(&self) -> f32 {
        (self.gravity * self.height).sqrt()
    }
}

impl Stride {
    pub(super) fn plan(&self, stage: &Stage) -> Result<Box<dyn Plan>> {
        let (build, homes) = (Build::of(&stage.rig), homes(&stage.rig));
        let easy = build.unit_speed() * math::lerp(0.4, 1.0, self.run.at(0.0));
        let speed = self.speed.clone().unwrap_or_else(|| Curve::constant(easy));
        let mut phases = default_phases(&homes, self.run.at(0.0) > 0.5, stage.mirror);
        for (name, phase, origin) in &self.phases {
            phases[leg_named(stage, name, origin)?] = f64::from(*phase);
        }
        let mut plan =
            StridePlan { stride: self.clone(), speed, build, homes, phases, clock: vec![[0.0; 2]], fit: 1.0 };
        if plan.speed.track().values().iter().any(|speed| speed.x.abs() > 20.0 * build.unit_speed()) {
            bail!("these legs cannot go faster than {:.1}", 20.0 * build.unit_speed());
        }
        plan.wind();
        let lap = self.route.as_ref().filter(|route| route.closed).map(|_| plan.timing().duration);
        if let Some(period) = stage.period.or(lap).filter(|&period| period > 0.0) {
            let cycles = plan.read(period)[1];
            plan.fit = cycles.round().max(1.0) / cycles;
            plan.wind();
        }
        Ok(Box::new(plan))
    }
}

/// Left and right alternate. On four legs each forefoot follows its hind foot by a quarter cycle (a
/// walk) or by half (a trot); on more, neighbours alternate.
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

    fn wind(&mut self) {
        self.clock.truncate(1);
        for sample in 0..(self.settled() * RATE).ceil() as usize {
            let (last, rates) = (self.clock[sample], self.rates((sample as f64 + 0.5) / RATE));
            self.clock.push([0, 1].map(|hand| last[hand] + rates[hand] / RATE));
        }
    }

    fn run(&self, time: f64) -> f32 {
        self.stride.run.at(time).clamp(0.0, 1.0) * self.vigor(time)
    }

    fn vigor(&self, time: f64) -> f32 {
        math::smoothstep(self.speed.at(time).abs() / (0.25 * self.build.unit_speed()))
    }

    fn duty(&self, time: f64) -> f32 {
        let pace = self.speed.at(time).abs() / self.build.unit_speed();
        let running = (0.44 - 0.1 * pace).max(0.22);
        self.stride.duty.unwrap_or_else(|| math::lerp(0.6, running, self.run(time)))
    }

    /// Metres and cycles a second. Stride length follows Alexander's rule for animals of every size:
    /// 2.3 hip heights times the Froude number to the power 0.3.
    fn rates(&self, time: f64) -> [f64; 2] {
        let (build, speed) = (&self.build, self.speed.at(time));
        let pace = speed.abs().max(0.15 * build.unit_speed()) / build.unit_speed();
        let natural =
            2.3 * (build.height + 0.3 * build.foot) * libm::powf(pace, 0.6) * self.stride.stride.at(time).max(0.05);
        let longest = 2.0 * build.excursion / self.duty(time);
        [f64::from(speed), f64::from(pace * build.unit_speed() / natural.min(longest)) * self.fit]
    }

    /// The distance and the phase at a time.
    fn read(&self, time: f64) -> [f64; 2] {
        let last = self.clock.len() - 1;
        let sample = ((time * RATE).max(0.0) as usize).min(last);
        let rates = match self.clock.get(sample + 1) {
            Some(next) if time >= 0.0 => [0, 1].map(|hand| (next[hand] - self.clock[sample][hand]) * RATE),
            _ => self.rates(sample as f64 / RATE),
        };
        [0, 1].map(|hand| self.clock[sample][hand] + rates[hand] * (time - sample as f64 / RATE))
    }

    /// The time at which one hand of the clock, which must not run backwards, shows a value.
    fn when(&self, hand: usize, value: f64) -> f64 {
        let sample = self.clock.partition_point(|reading| reading[hand] <= value).max(1) - 1;
        let rate = match self.clock.get(sample + 1) {
            Some(next) if value >= 0.0 => (next[hand] - self.clock[sample][hand]) * RATE,
            _ => self.rates(sample as f64 / RATE)[hand],
        };
        sample as f64 / RATE + (value - self.clock[sample][hand]) / rate
    }

    /// When a leg lands for the `cycle`th time, when it lifts again, and where it stands meanwhile.
    fn stance(&self, leg: usize, cycle: f64) -> (f64, f64, Spot) {
        let phase = cycle + self.phases[leg];
        let land = self.when(1, phase);
        let lift = self.when(1, phase + f64::from(self.duty(land)));
        // The hip passes over the ankle early: the heel's rise lengthens the leg behind, and a runner lands under the body.
        let share = 0.5 - 0.08 * self.run(land) - 0.34 * self.build.foot / self.build.height;
        (land, lift, self.root(land + (lift - land) * f64::from(share)).beside(self.homes[leg]))
    }
}

impl Plan for StridePlan {
    fn root(&self, time: f64) -> Spot {
        let distance = self.read(time)[0];
        self.stride
            .route
            .as_ref()
            .map_or(Spot { at: Vec2::Y * distance as f32, heading: 0.0 }, |route| route.at(distance))
    }

    fn steps(&self, leg: usize, time: f64) -> [Step; 2] {
        let cycle = (self.read(time)[1] - self.phases[leg]).floor();
        let [before, now, next] = [-1.0, 0.0, 1.0].map(|offset| self.stance(leg, cycle + offset));
        [(before, now), (now, next)].map(|(from, to)| Step {
            lift: from.1,
            land: to.0,
            from: from.2,
            to: to.2,
            hop: 0.0,
        })
    }

    fn effort(&self, time: f64) -> Effort {
        // Averaged over a moment, so that a speed that steps does not make the posture step.
        let around =
            |read: &dyn Fn(f64) -> f32| (-4..=4).map(|step| read(time + f64::from(step) * 0.04)).sum::<f32>() / 9.0;
        let moment = 0.2;
        let speed = ((self.read(time + moment)[0] - self.read(time - moment)[0]) / (2.0 * moment)) as f32;
        let vigor = math::smoothstep(speed.abs() / (0.25 * self.build.unit_speed()));
        let run = around(&|time| self.stride.run.at(time).clamp(0.0, 1.0)) * vigor;
        let turning = (self.root(time + moment).heading - self.root(time - moment).heading) / (2.0 * moment as f32);

        // A walker is lowest as both feet are down, a runner in the middle of a stance.
        let lowest = math::lerp(0.05, self.duty(time) / 2.0, run);
        let beat = libm::cosf(2.0 * TAU * ((self.read(time)[1] - self.phases[0]).fract() as f32 - lowest));
        let rise = math::lerp(-0.008 * (1.0 + beat), -0.035 - 0.06 * beat, run) * vigor;
        let lean = (speed / self.build.unit_speed()).clamp(-1.0, 1.6) * math::lerp(6.0, 11.0, run);
        let bank = -libm::atanf(speed * turning / self.build.gravity).to_degrees().clamp(-25.0, 25.0) * 0.6;
        Effort { vigor, run, rise, lean, bank, arms_back: 0.0 }
    }

    fn timing(&self) -> Timing {
        let arrival = self
            .stride
            .route
            .as_ref()
            .map(|route| self.when(0, route.length()))
            .filter(|time| (0.0..limits::SECONDS).contains(time));
        let keyed = self.speed.track().key_times().last().copied().filter(|&end| end > 0.0);
        // A figure that stops needs a last step to bring its feet together.
        let closing = if self.speed.at(self.settled()) == 0.0 { 1.0 / self.rates(self.settled())[1] } else { 0.0 };
        let duration = arrival.or(keyed.map(|end| end + closing)).unwrap_or_else(|| self.when(1, 1.0));
        Timing { duration, endless: true, sustain: None }
    }
}
