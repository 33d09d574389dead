//! The seam of a loop: a gap between its end and its start, or a sudden change of velocity there.

use glam::Vec3;

use super::Finding;
use super::path::JointPath;
use super::threshold::{LEG_LENGTHS, Measurement, Threshold, worst};
use super::trace::Trace;
use crate::base::{Result, math};
use crate::frame::Camera;
use crate::rig::JointId;
use crate::scene::Rule;

const SEAM: Threshold = Threshold {
    rule: Rule::LoopSeam,
    limit: 0.01,
    minor: 0.03,
    unit: LEG_LENGTHS,
    fault: "ends the loop away from where it began by",
    cure: "make the last key equal the first, and the duration a whole number of cycles",
};
const SEAM_SPEED: Threshold = Threshold {
    rule: Rule::LoopSeam,
    limit: 0.5,
    minor: 1.0,
    unit: "leg lengths a second",
    fault: "changes velocity across the loop's seam by",
    cure: "ease into and out of the seam, or use interpolate = \"spline\" with closed = true",
};

/// The share of a joint's top speed by which its velocity may change across a seam.
const SEAM_SHARE: f32 = 0.4;

/// Leg lengths from a joint to the probe that shows it turning.
const PROBE_DISTANCE: f32 = 0.15;
/// How near to a whole number of cycles a shot must last to repeat.
const WHOLE_CYCLES: f64 = 1e-4;

/// The joint and a point beside it, which shows it turning; in leg lengths.
fn probes(trace: &Trace, sample: usize, joint: JointId) -> [Vec3; 2] {
    let matrix = &trace.joints[sample][joint];
    let center = Vec3::from(matrix.translation) / trace.unit;
    [center, center + matrix.transform_vector3(Vec3::ONE).normalize_or_zero() * PROBE_DISTANCE]
}

pub fn check(trace: &Trace) -> Result<Vec<Finding>> {
    let last = trace.times.len() - 1;
    if last < 4
        || !trace.shows(0)
        || !trace.shows(last)
        || trace.is_cut[last - 1]
        || trace.is_cut[last]
        || !loops(trace)?
    {
        return Ok(Vec::new());
    }
    let seam = Seam::new(trace)?;
    let gap = worst_joint(trace, |joint| seam.gap(joint))
        .and_then(|(joint, gap)| trace.judge(&trace.threshold(SEAM, 0.0, 0.05), Some(cause(trace, joint)), Some(gap)));
    let kink = || {
        let (joint, change) = worst_joint(trace, |joint| seam.velocity_change(joint))?;
        trace.judge(&trace.threshold(SEAM_SPEED, 0.0, f32::INFINITY), Some(joint), Some(change))
    };
    Ok(Vec::from_iter(gap.or_else(kink)))
}

/// One fault moves every joint below it, so only the worst is reported.
fn worst_joint(trace: &Trace, measure: impl Fn(JointId) -> Option<Measurement>) -> Option<(JointId, Measurement)> {
    let has_role =
        |joint: &JointId| trace.rig.roles.as_ref().is_none_or(|roles| roles.named().any(|role| role.1 == *joint));
    let measurements =
        trace.body.deforming.iter().copied().filter(has_role).filter_map(|joint| Some((joint, measure(joint)?)));
    measurements.reduce(|worst, next| if next.1.value > worst.1.value { next } else { worst })
}

/// Of a joint and those above it, the one whose own channels end furthest from where they began.
fn cause(trace: &Trace, joint: JointId) -> JointId {
    let gap = |joint: JointId| {
        let path = JointPath::new(trace, joint);
        let ends = [0, trace.times.len() - 1].map(|sample| &trace.posed(sample).pose.joints);
        let turn = |&link: &JointId| {
            math::rotation_vector(ends[0][link].rotation.conjugate() * ends[1][link].rotation).length()
        };
        let moved = path.moved[path.moved.len() - 1];
        // A walk rightly ends somewhere else.
        path.links.iter().map(turn).sum::<f32>() * path.lever
            + if path.is_top { moved.y.abs() + SEAM.limit } else { moved.length() }
    };
    let above = trace.rig.skeleton.lineage(joint).filter(|above| trace.body.deforming.contains(above));
    above.map(|joint| (joint, gap(joint))).max_by(|a, b| a.1.total_cmp(&b.1)).map_or(joint, |worst| worst.0)
}

/// Whether the shot or the model's file says that it loops, or else it holds whole cycles of an endless motion.
pub fn loops(trace: &Trace) -> Result<bool> {
    let timing = trace.actor.motion.timing();
    let cycles = trace.shot.duration() / timing.duration;
    let repeats = timing.endless && (cycles - cycles.round()).abs() < WHOLE_CYCLES && trace.shot.composition()?.closes;

    Ok(trace.shot.spec().looping.unwrap_or(repeats || trace.shot.plays_declared_loop(trace.actor)))
}

/// A loop's two ends as the camera sees them, so that a walk that is followed loops, and one that leaves does not.
struct Seam<'a, 'b> {
    trace: &'a Trace<'b>,
    /// At each sample.
    cameras: Vec<Camera>,
    last: usize,
}

impl<'a, 'b> Seam<'a, 'b> {
    fn new(trace: &'a Trace<'b>) -> Result<Self> {
        let camera = |sample: usize| trace.shot.camera(&trace.states[sample], trace.times[sample]);
        let cameras = trace.samples().map(camera).collect::<Result<_>>()?;
        Ok(Self { trace, cameras, last: trace.times.len() - 1 })
    }

    /// A probe in the camera's space, in leg lengths.
    fn seen(&self, sample: usize, joint: JointId, probe: usize) -> Vec3 {
        let camera = &self.cameras[sample];
        camera.rotation.conjugate() * (probes(self.trace, sample, joint)[probe] - camera.eye / self.trace.unit)
    }

    fn worse_probe(&self, measure: impl Fn(usize) -> f32) -> Option<Measurement> {
        worst([0, 1].map(|probe| Measurement { time: self.trace.shot.duration(), value: measure(probe) }))
    }

    fn gap(&self, joint: JointId) -> Option<Measurement> {
        self.worse_probe(|probe| self.seen(0, joint, probe).distance(self.seen(self.last, joint, probe)))
    }

    fn velocity_change(&self, joint: JointId) -> Option<Measurement> {
        // A knee that locks straight always stops short, however gently the hips arrive.
        if self.trace.rig.legs().any(|(_, leg, _)| joint == leg.upper || joint == leg.lower) {
            return None;
        }
        self.worse_probe(|probe| self.sudden_change(joint, probe))
    }

    /// The change of a probe's velocity across the seam, or zero if the motion nearby accounts for it.
    fn sudden_change(&self, joint: JointId, probe: usize) -> f32 {
        let step = self.trace.step() as f32;
        let velocity = |sample: usize| (self.seen(sample + 1, joint, probe) - self.seen(sample, joint, probe)) / step;
        let [first, second] = [0, 1].map(velocity);
        let [last, before_last] = [self.last - 1, self.last - 2].map(velocity);
        // Each side's velocity carried on to the seam itself, so that a steady acceleration is no fault.
        let change = (1.5 * first - 0.5 * second).distance(1.5 * last - 0.5 * before_last);
        let nearby = first.distance(second).max(last.distance(before_last));
        let top_speed = (0..self.last).map(|sample| velocity(sample).length()).fold(0.0, f32::max);
        if change > 2.0 * nearby + SEAM_SHARE * top_speed { change } else { 0.0 }
    }
}
