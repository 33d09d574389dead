//! Simulated things in a loop: they close by themselves, unless what they are tied to does not.

use super::Finding;
use super::threshold::{Measurement, Threshold};
use crate::base::Result;
use crate::scene::{Rule, Shot};

const SEAM: Threshold = Threshold {
    rule: Rule::LoopSeam,
    limit: 0.005,
    minor: 0.0,
    unit: "of the largest thing's size",
    fault: "cannot close its loop: it, or what it is tied to, ends away from where it began by",
    cure: "pin loose cloth, and bring its position, its pins and the joint that it is on back to where they start",
};

pub(super) fn check(shot: &Shot) -> Result<Vec<Finding>> {
    if shot.spec().looping != Some(true) {
        return Ok(Vec::new());
    }
    let unit = shot.analysis()?.unit;
    let time = shot.duration();
    let shown =
        shot.effects().iter().filter(|effect| effect.shows(shot.world(), 0.0) && effect.shows(shot.world(), time));
    let judge = |effect: &crate::scene::Effect| {
        SEAM.judge(
            shot,
            Some(&effect.spec.name),
            None,
            Some(Measurement { time, value: effect.gap_at_seam(shot.world()) / unit }),
        )
    };
    Ok(shown.filter_map(judge).collect())
}
