//! A body that sinks into the ground.

use super::Finding;
use super::threshold::{LEG_LENGTHS, Threshold};
use super::trace::Trace;
use crate::base::math;
use crate::scene::Rule;

const PENETRATION: Threshold = Threshold {
    rule: Rule::GroundPenetration,
    limit: 0.02,
    minor: 0.04,
    unit: LEG_LENGTHS,
    fault: "sinks into the ground by",
    cure: "raise that part or the actor, or crouch with body lift, which keeps the feet planted",
};

/// Leg lengths by which a floor that is only estimated may be off, and by which drawn bones are thicker than lines.
const SLACK: f32 = 0.06;
/// The depth up to which it is minor for either.
const ROUGH_MINOR: f32 = 0.15;

fn threshold(trace: &Trace) -> Threshold {
    let is_bare = trace.rig.has_bare_feet();
    let written = if is_bare { PENETRATION.eased(SLACK, ROUGH_MINOR) } else { PENETRATION };
    trace.threshold(written, if is_bare { 0.0 } else { SLACK }, ROUGH_MINOR)
}

/// The depth in leg lengths from which sinking is a finding.
pub fn limit(trace: &Trace) -> f32 {
    threshold(trace).limit
}

/// A game's clip for sitting has the seat at its origin, and not the floor.
pub fn is_on_seat(trace: &Trace) -> bool {
    let is_sunk =
        |sample| trace.floor().and_then(|floor| floor.bottom(sample)).is_some_and(|(_, height)| -height > limit(trace));
    trace.is_recorded && trace.samples().all(|sample| !trace.is_on_feet(sample) && is_sunk(sample))
}

pub(super) fn check(trace: &Trace) -> Vec<Finding> {
    let deepest = || {
        let floor = trace.floor()?;
        let depth = trace.worst(|sample| floor.bottom(sample).map_or(0.0, |(_, height)| -height))?;
        let (joint, _) = floor.bottom(trace.sample_of(&depth))?;
        let mut threshold = threshold(trace);
        // A foot that dips for a moment is style. Standing in the floor all along is not.
        let standing_depth =
            |sample| floor.bottom(sample).filter(|_| trace.is_on_feet(sample)).map_or(0.0, |(_, height)| -height);
        if trace.is_recorded && math::median(trace.samples().map(standing_depth))? > 2.0 * threshold.limit {
            threshold.minor = 0.0;
        }

        trace.judge(
            &if is_on_seat(trace) { threshold.eased(0.0, f32::INFINITY) } else { threshold },
            Some(joint),
            Some(depth),
        )
    };
    Vec::from_iter(deepest())
}
