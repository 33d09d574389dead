//! Motion that should flow and does not: single-frame jumps, and the seam of a loop.

use glam::Vec3;

use super::Finding;
use super::threshold::{LEG_LENGTHS, Measurement, Threshold, worst};
use super::trace::Trace;
use crate::base::Result;
use crate::frame::Camera;
use crate::motion::MarkKind;
use crate::rig::JointId;
use crate::scene::Rule;

const JUMP: Threshold = Threshold {
    rule: Rule::Jump,
    limit: 0.1,
    unit: LEG_LENGTHS,
    fault: "jumps in one frame, beyond its pace just before and after, by",
    cure: "spread the change over more time or give it a fade; if it is meant, use ease = \"step\"",
};
const SEAM: Threshold = Threshold {
    rule: Rule::LoopSeam,
    limit: 0.01,
    unit: LEG_LENGTHS,
    fault: "ends the loop away from where it began by",
    cure: "make the last key equal the first, and the duration a whole number of cycles",
};
const SEAM_SPEED: Threshold = Threshold {
    rule: Rule::LoopSeam,
    limit: 0.5,
    unit: "leg lengths a second",
    fault: "changes velocity across the loop's seam by",
    cure: "ease into and out of the seam, or use interpolate = \"spline\" with closed = true",
};

/// Seconds that count as one frame.
const FRAME: f64 = 1.0 / 25.0;
/// How many times faster than its surroundings a frame may be: the start of a hard ease-out is about three.
const BURST: f32 = 4.0;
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

pub(super) fn check(trace: &Trace) -> Result<Vec<Finding>> {
    let jumps = Jumps::new(trace)?;
    let mut findings = Vec::from_iter(worst_joint(trace, &JUMP, |joint| jumps.worst_at(joint)));

    let last = jumps.last;
    let visible = &trace.actor.spec.visible;
    let shows = visible.at(0.0) && visible.at(trace.times[last]);
    if last < 4 || !shows || !jumps.loops || jumps.is_meant[last - 1] {
        return Ok(findings);
    }
    let seam = Seam::new(trace)?;
    let gap = worst_joint(trace, &SEAM, |joint| seam.gap(joint));
    findings.extend(gap.or_else(|| worst_joint(trace, &SEAM_SPEED, |joint| seam.velocity_change(joint))));
    Ok(findings)
}

/// One fault moves every joint below it, so only the worst is reported.
fn worst_joint(
    trace: &Trace,
    threshold: &Threshold,
    measure: impl Fn(JointId) -> Option<Measurement>,
) -> Option<Finding> {
    let skeleton = &trace.rig.skeleton;
    let bones: Vec<JointId> = match &trace.rig.roles {
        Some(roles) => roles.named().map(|(_, joint)| joint).collect(),
        None => skeleton.ids().filter(|&joint| skeleton.joints()[joint].is_bone).collect(),
    };
    let measurements = bones.into_iter().filter_map(|joint| Some((joint, measure(joint)?)));
    let (joint, measurement) =
        measurements.reduce(|worst, next| if next.1.value > worst.1.value { next } else { worst })?;
    trace.judge(threshold, Some(joint), Some(measurement))
}

/// Whether the shot says that it loops, or else holds whole cycles of an endless motion.
fn loops(trace: &Trace) -> Result<bool> {
    let timing = trace.actor.motion.timing();
    let cycles = trace.shot.duration() / timing.duration;
    let repeats = timing.endless && (cycles - cycles.round()).abs() < WHOLE_CYCLES && trace.shot.composition()?.closes;
    Ok(trace.shot.spec().looping.unwrap_or(repeats))
}

/// For each sample, whether the `frame` samples from it hold a jump that the script asks for.
fn meant_jumps(trace: &Trace, frame: usize) -> Vec<bool> {
    let shot = trace.shot;
    let leaders = if shot.world().is_led(trace.index) { &shot.actors().raw } else { std::slice::from_ref(trace.actor) };
    let mut is_meant = vec![false; trace.times.len()];
    for mark in leaders.iter().flat_map(|actor| actor.marks(shot.duration())).filter(|mark| mark.kind == MarkKind::Jump)
    {
        let sample = (mark.time / trace.step()) as usize;
        for meant in is_meant.iter_mut().take(sample + 2).skip(sample.saturating_sub(frame + 1)) {
            *meant = true;
        }
    }
    is_meant
}

/// Compares each frame's movement with that of the frames around it. Distances are in leg lengths.
struct Jumps<'a> {
    trace: &'a Trace<'a>,
    /// The last sample.
    last: usize,
    /// Samples in a frame.
    frame: usize,
    loops: bool,
    is_meant: Vec<bool>,
}

impl<'a> Jumps<'a> {
    fn new(trace: &'a Trace<'a>) -> Result<Self> {
        let frame = ((FRAME / trace.step()).round() as usize).max(1);
        Ok(Self {
            trace,
            last: trace.times.len() - 1,
            frame,
            loops: loops(trace)?,
            is_meant: meant_jumps(trace, frame),
        })
    }

    fn worst_at(&self, joint: JointId) -> Option<Measurement> {
        let is_too_short = self.last < 4 * self.frame;
        self.trace.worst(|sample| {
            let excess = |probe| self.moved(sample, joint, probe) - BURST * self.pace_around(sample, joint, probe);
            if self.is_meant[sample] || is_too_short { 0.0 } else { excess(0).max(excess(1)) }
        })
    }

    /// How far a probe moves in the frame that starts at a sample.
    fn moved(&self, sample: usize, joint: JointId, probe: usize) -> f32 {
        let at = |sample: usize| probes(self.trace, sample.min(self.last), joint)[probe];
        at(sample + self.frame).distance(at(sample))
    }

    /// The most that a probe moves in a frame, of the three on each side.
    fn pace_around(&self, sample: usize, joint: JointId, probe: usize) -> f32 {
        let moved = |start: Option<usize>| start.map_or(0.0, |start| self.moved(start, joint, probe));
        let [next, second, third] = [1, 2, 3].map(|frames| self.neighbors(sample, frames).map(moved));
        // Only the quieter next frame counts, so that a joint that jumps out and straight back does not excuse itself.
        second.into_iter().chain(third).fold(next[0].min(next[1]), f32::max)
    }

    /// The samples so many frames after and before one.
    /// Beyond an end, a loop goes round again, and anything else is taken to be as it is on the other side.
    fn neighbors(&self, sample: usize, frames: usize) -> [Option<usize>; 2] {
        let Self { last, frame, loops, .. } = *self;
        let ahead = sample + frames * frame;
        let behind = sample.checked_sub(frames * frame);
        let after = if ahead + frame <= last { Some(ahead) } else { loops.then(|| ahead.saturating_sub(last)) };
        let before = behind.or(loops.then(|| (sample + last - frames * frame).min(last - frame)));
        [after.or(before), before.or(after)]
    }
}

/// A loop's two ends as the camera sees them, so that a walk that is followed loops, and one that leaves does not.
struct Seam<'a> {
    trace: &'a Trace<'a>,
    /// At each sample.
    cameras: Vec<Camera>,
    last: usize,
}

impl<'a> Seam<'a> {
    fn new(trace: &'a Trace<'a>) -> Result<Self> {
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
