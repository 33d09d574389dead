//! Faults in motion, measured: each with its joint, its time, its size and a likely cure.

mod contact;
mod continuity;
mod effects;
mod floor;
mod joints;
mod picture;

mod threshold;
mod trace;

use rayon::prelude::*;
use serde::Serialize;

use crate::base::Result;
use crate::scene::{Rule, Shot};
pub use picture::flashing;
use trace::Trace;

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
}

/// The worst case of each fault at each joint, in time order, without those that the shot waives.
pub fn check(shot: &Shot) -> Result<Vec<Finding>> {
    let mut findings = picture::flashing(shot)?.into_iter().collect::<Vec<_>>();
    let times = trace::times(shot);
    let states: Vec<_> = times.par_iter().map(|&time| shot.state(time)).collect();
    for actor in shot.actors().keys() {
        let spec = &shot.actors()[actor].spec;
        let whole = Trace::new(shot, actor, &times, &states);
        let is_simulated = spec.rigid.is_some() || spec.ragdoll.is_some();
        // A collision is rightly sudden.
        findings.extend(
            continuity::check(&whole)?
                .into_iter()
                .filter(|found| !(found.rule == Rule::Jump && spec.is_loose(found.t))),
        );
        findings.extend(picture::out_of_frame(&whole)?);
        // Feet and hinges are the animator's only until physics takes over.
        let animated = times.partition_point(|&time| !spec.is_loose(time));
        let trace = if is_simulated { Trace::new(shot, actor, &times[..animated], &states[..animated]) } else { whole };
        if animated > 0 {
            findings.extend(contact::check(&trace));
            findings.extend(joints::check(&trace));
        }
    }
    findings.extend(effects::check(shot)?);
    findings.retain(|finding| !shot.spec().waived.contains(&finding.rule));
    findings.sort_by(|a, b| a.t.total_cmp(&b.t));
    Ok(findings)
}
