//! Faults in motion, measured: each with its joint, its time, its size and a likely cure.
//!
//! The modules that are public also tell `repair` where each fault lies.

mod body;
mod contrast;
mod effects;
pub mod feet;
pub mod flight;
pub mod floor;
pub mod ground;
mod intersection;
pub mod jitter;
mod joints;
pub mod limbs;
mod path;
mod picture;
pub mod pops;
pub mod range;
pub mod seam;
mod threshold;
mod trace;

use rayon::prelude::*;
use serde::Serialize;

use crate::base::Result;
use crate::scene::{ActorJoint, Rule, Shot};
pub use contrast::lost_in_chat;
pub use picture::flashing;
pub use trace::{Trace, sample_times};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Real, but slight. It does not fail a run.
    Minor,
    Fault,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub rule: Rule,
    pub shot: String,
    pub actor: Option<String>,
    pub joint: Option<String>,
    /// When it is worst.
    pub t: f64,
    pub value: f64,
    pub limit: f64,
    /// What `value` and `limit` are in.
    pub unit: &'static str,
    pub message: String,
    pub severity: Severity,
    /// The end of the message.
    #[serde(skip)]
    pub cure: &'static str,
    /// Where to point in a picture.
    #[serde(skip)]
    pub place: Option<ActorJoint>,
}

impl Finding {
    pub fn is_fault(&self) -> bool {
        self.severity == Severity::Fault
    }

    /// Its rule, and whether it is minor.
    pub fn label(&self) -> String {
        format!("{}{}", self.rule.name(), if self.is_fault() { "" } else { " (minor)" })
    }
}

/// The worst case of each fault at each joint, in time order, without those that the shot waives.
pub fn check(shot: &Shot) -> Result<Vec<Finding>> {
    let mut findings = Vec::from_iter(picture::flashing(shot)?);
    findings.extend(lost_in_chat(shot)?);
    let times = sample_times(shot.duration(), trace::MOST_SAMPLES);
    let states: Vec<_> = times.par_iter().map(|&time| shot.state(time)).collect();
    for (index, actor) in shot.actors().iter_enumerated().filter(|(_, actor)| !actor.spec.is_decoration()) {
        let whole = Trace::new(shot, index, &times, &states);
        findings.extend(picture::out_of_frame(&whole)?);
        findings.extend(seam::check(&whole)?);
        // The motion is the animator's only until physics takes over. A collision is rightly sudden.
        match times.partition_point(|&time| !actor.spec.is_loose(time)) {
            0 => {}
            // A stage throws its figure about as a picture, and shows no floor.
            _ if actor.spec.cropped_stage().is_some() => {}
            all if all == times.len() => findings.extend(check_body(&whole)),
            some => findings.extend(check_body(&Trace::new(shot, index, &times[..some], &states[..some]))),
        }
    }
    findings.extend(intersection::check(shot, &times, &states));
    findings.extend(effects::check(shot)?);
    findings.retain(|finding| !finding.rule.is_among(&shot.spec().waived));
    findings.sort_by(|a, b| a.t.total_cmp(&b.t));
    Ok(findings)
}

/// The faults that a clip has by itself, wherever it is played and however it is framed.
pub fn check_motion(trace: &Trace) -> Result<Vec<Finding>> {
    Ok([seam::check(trace)?, check_body(trace)].concat())
}

fn check_body(trace: &Trace) -> Vec<Finding> {
    let rules = [
        pops::check,
        jitter::check,
        ground::check,
        flight::check,
        feet::check,
        joints::check,
        range::check,
        limbs::check,
    ];
    rules.into_iter().flat_map(|check| check(trace)).collect()
}
