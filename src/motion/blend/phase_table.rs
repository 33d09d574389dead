//! The shared phase and the distance gone, summed in advance so that any time can be looked up.

use glam::{DVec4, Vec3};

use super::Mixture;
use crate::base::limits;

/// Rows a second while a parameter changes.
const RATE: f64 = 240.0;

/// Each row is the travel in x, y and z and the phase in w. Before the first and after the last, their rates hold.
pub struct PhaseTable {
    rows: Vec<DVec4>,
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

impl PhaseTable {
    /// With a `period`, the cadence is changed a little so that a whole number of cycles fits it.
    pub fn new(mixture: &Mixture, period: Option<f64>) -> Self {
        let phases = Self::integrate(mixture, 1.0);
        match period.map(|period| phases.read(period).0).filter(|&cycles| cycles > 0.0) {
            Some(cycles) => Self::integrate(mixture, cycles.round().max(1.0) / cycles),
            None => phases,
        }
    }

    fn integrate(mixture: &Mixture, fit: f64) -> Self {
        let changing = mixture.parameters.iter().map(|curve| curve.track()).filter(|track| !track.is_constant());
        let settled = changing.map(|track| track.end()).fold(0.0, f64::max).min(limits::SECONDS);
        let mut rows = vec![DVec4::ZERO];
        for tick in 0..=(settled * RATE).ceil() as usize {
            rows.push(rows[tick] + rates(mixture, (tick as f64 + 0.5) / RATE, fit) / RATE);
        }
        Self { rows }
    }

    /// The phase, in cycles, and the travel.
    pub fn read(&self, time: f64) -> (f64, Vec3) {
        let tick = ((time * RATE) as usize).min(self.rows.len() - 2);
        let (from, to) = (self.rows[tick], self.rows[tick + 1]);
        let row = from + (to - from) * (time * RATE - tick as f64);
        (row.w, row.truncate().as_vec3())
    }

    /// The time at which the phase has a value.
    pub fn when(&self, phase: f64) -> f64 {
        let tick = self.rows.partition_point(|row| row.w <= phase).clamp(1, self.rows.len() - 1) - 1;
        let (from, to) = (self.rows[tick].w, self.rows[tick + 1].w);
        (tick as f64 + (phase - from) / (to - from)) / RATE
    }
}
