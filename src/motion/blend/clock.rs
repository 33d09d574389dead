//! The shared phase and the distance gone, summed in advance so that any time can be looked up.

use glam::{DVec4, Vec3};

use super::Mixture;
use crate::base::limits;

/// Readings a second while a parameter changes.
const RATE: f64 = 240.0;

/// Each reading is the travel in x, y and z and the phase in w. Before the first and after the last, their rates hold.
pub struct Clock {
    readings: Vec<DVec4>,
}

fn rates(mixture: &Mixture, time: f64, fit: f64) -> DVec4 {
    let weights = mixture.weights(time);
    let cadence = fit / mixture.mean(&weights, |_, cycle| cycle.duration);
    let velocity = mixture.active(&weights).map(|(_, cycle, weight)| {
        let rate = if cycle.is_shared() { cadence } else { 1.0 / cycle.duration.max(1e-9) };
        cycle.advance.as_dvec3() * f64::from(weight) * rate
    });
    velocity.sum::<glam::DVec3>().extend(cadence)
}

impl Clock {
    /// With a `period`, the cadence is changed a little so that a whole number of cycles fits it.
    pub fn new(mixture: &Mixture, period: Option<f64>) -> Self {
        let clock = Self::wound(mixture, 1.0);
        match period.map(|period| clock.read(period).0).filter(|&cycles| cycles > 0.0) {
            Some(cycles) => Self::wound(mixture, cycles.round().max(1.0) / cycles),
            None => clock,
        }
    }

    fn wound(mixture: &Mixture, fit: f64) -> Self {
        let changing = mixture.parameters.iter().map(|curve| curve.track()).filter(|track| !track.is_constant());
        let settled = changing.map(|track| track.end()).fold(0.0, f64::max).min(limits::SECONDS);
        let mut readings = vec![DVec4::ZERO];
        for tick in 0..=(settled * RATE).ceil() as usize {
            readings.push(readings[tick] + rates(mixture, (tick as f64 + 0.5) / RATE, fit) / RATE);
        }
        Self { readings }
    }

    /// The phase, in cycles, and the travel.
    pub fn read(&self, time: f64) -> (f64, Vec3) {
        let tick = ((time * RATE) as usize).min(self.readings.len() - 2);
        let (from, to) = (self.readings[tick], self.readings[tick + 1]);
        let reading = from + (to - from) * (time * RATE - tick as f64);
        (reading.w, reading.truncate().as_vec3())
    }

    /// The time at which the phase has a value.
    pub fn when(&self, phase: f64) -> f64 {
        let tick = self.readings.partition_point(|reading| reading.w <= phase).clamp(1, self.readings.len() - 1) - 1;
        let (from, to) = (self.readings[tick].w, self.readings[tick + 1].w);
        (tick as f64 + (phase - from) / (to - from)) / RATE
    }
}
