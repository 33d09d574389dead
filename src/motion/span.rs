//! A stretch of time during which something applies.

use super::{Mark, MarkKind};
use crate::base::math;
use crate::curve::Curve;

#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    pub start: f64,
    pub stop: Option<f64>,
    /// Seconds to fade in after the start and out before the stop.
    pub fade: [f64; 2],
}

/// Rounding in a frame's time must not put it on the wrong side of a span's end.
const ON_EDGE: f64 = 1e-6;

impl Span {
    /// From 0 outside the span to 1 between its fades.
    pub fn weight(&self, time: f64) -> f32 {
        let stop = self.stop.unwrap_or(f64::INFINITY);
        if time + ON_EDGE < self.start || time + ON_EDGE >= stop {
            return 0.0;
        }
        // Fades that would overlap are shortened to meet.
        let squeeze = ((stop - self.start) / (self.fade[0] + self.fade[1])).min(1.0);
        let ramp = |seconds: f64, fade: f64| {
            if fade > 0.0 { math::smoothstep((seconds / (fade * squeeze)) as f32) } else { 1.0 }
        };
        ramp(time - self.start, self.fade[0]).min(ramp(stop - time, self.fade[1]))
    }

    /// The same times a keyed weight, kept from 0 to 1.
    pub fn weigh(&self, weight: &Curve<f32>, time: f64) -> f32 {
        (self.weight(time) * weight.at(time)).clamp(0.0, 1.0)
    }

    /// The ends that have no fade.
    pub fn jumps(&self) -> impl Iterator<Item = Mark> {
        let ends = [(self.start > 0.0).then_some(self.start), self.stop].into_iter().zip(self.fade);
        ends.filter(|(_, fade)| *fade == 0.0).filter_map(|(time, _)| Some(Mark { time: time?, kind: MarkKind::Jump }))
    }
}
