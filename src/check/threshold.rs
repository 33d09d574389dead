//! Measurements, and the limits that turn them into findings.

use super::Finding;
use crate::scene::Shot;

/// One measurement of one rule.
#[derive(Clone, Copy)]
pub struct Reading {
    pub time: f64,
    pub value: f32,
}

/// The reading with the greatest value; the earliest, of equals.
pub fn worst(readings: impl IntoIterator<Item = Reading>) -> Option<Reading> {
    readings.into_iter().reduce(|worst, next| if next.value > worst.value { next } else { worst })
}

/// A limit, and what to say when it is passed.
pub struct Rule {
    pub name: &'static str,
    pub limit: f32,
    pub unit: &'static str,
    /// Goes between the joint's name and the amount.
    pub fault: &'static str,
    pub cure: &'static str,
}

pub const LEG_LENGTHS: &str = "leg lengths";

impl Rule {
    pub fn judge(
        &self,
        shot: &Shot,
        actor: Option<&str>,
        joint: Option<&str>,
        reading: Option<Reading>,
    ) -> Option<Finding> {
        let Reading { time, value } = reading.filter(|reading| reading.value > self.limit)?;
        let rounded = |value: f64| (value * 1e4).round() / 1e4;
        let value = rounded(value.into());
        let limit = rounded(self.limit.into());
        let subject = joint.or(actor).unwrap_or("the picture");
        Some(Finding {
            rule: self.name,
            shot: shot.name().to_owned(),
            actor: actor.map(str::to_owned),
            joint: joint.map(str::to_owned),
            t: rounded(time),
            value,
            limit,
            unit: self.unit,
            message: format!("{subject} {} {value:.3} {} (limit {limit}); {}", self.fault, self.unit, self.cure),
        })
    }
}
