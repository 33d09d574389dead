//! Measurements, and the limits that turn them into findings.

use super::{Finding, Severity};
use crate::scene::{Rule, Shot};

/// One measurement of one rule.
#[derive(Clone, Copy)]
pub struct Measurement {
    pub time: f64,
    pub value: f32,
}

/// The measurement with the greatest value; the earliest, of equals.
pub fn worst(measurements: impl IntoIterator<Item = Measurement>) -> Option<Measurement> {
    measurements.into_iter().reduce(|worst, next| if next.value > worst.value { next } else { worst })
}

/// A limit, and what to say when it is passed.
#[derive(Clone, Copy)]
pub struct Threshold {
    pub rule: Rule,
    /// Up to the first nothing is said, and up to the second it is minor.
    pub limit: f32,
    pub minor: f32,
    pub unit: &'static str,
    /// Goes between the joint's name and the amount.
    pub fault: &'static str,
    pub cure: &'static str,
}

pub const LEG_LENGTHS: &str = "leg lengths";

impl Threshold {
    /// The same for motion that is known less exactly, or that is stylised.
    pub fn eased(self, slack: f32, minor: f32) -> Self {
        Self { limit: self.limit + slack, minor, ..self }
    }

    pub fn judge(
        &self,
        shot: &Shot,
        actor: Option<&str>,
        joint: Option<&str>,
        measurement: Option<Measurement>,
    ) -> Option<Finding> {
        self.judge_as(self.fault, shot, actor, joint, measurement)
    }

    /// The same, with other words for the fault.
    pub fn judge_as(
        &self,
        fault: &str,
        shot: &Shot,
        actor: Option<&str>,
        joint: Option<&str>,
        measurement: Option<Measurement>,
    ) -> Option<Finding> {
        let Measurement { time, value } = measurement.filter(|measurement| measurement.value > self.limit)?;
        let severity = if value > self.minor { Severity::Fault } else { Severity::Minor };
        let rounded = |value: f64| (value * 1e4).round() / 1e4;
        let value = rounded(value.into());
        let limit = rounded(self.limit.into());
        let subject = joint.or(actor).unwrap_or("the picture");
        Some(Finding {
            rule: self.rule,
            shot: shot.name().to_owned(),
            actor: actor.map(str::to_owned),
            joint: joint.map(str::to_owned),
            t: rounded(time),
            value,
            limit,
            unit: self.unit,
            message: format!("{subject} {fault} {value:.3} {} (limit {limit}); {}", self.unit, self.cure),
            severity,
            cure: self.cure,
            place: None,
        })
    }
}
