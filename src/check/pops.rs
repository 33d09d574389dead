//! Motion that happens within one frame and that the frames around it do not lead to: a jump, or a spin.
//!
//! A signal is cut into frames of some width, and each frame's change is compared with what its neighbors predict. A
//! step is one frame that is off. A spike is two that are off in opposite ways.

use std::ops::Range;

use glam::Vec3A;
use rayon::prelude::*;

use super::Finding;
use super::path::{JointPath, probes};
use super::threshold::{LEG_LENGTHS, Measurement, Threshold};
use super::trace::Trace;
use crate::motion::detect::{frame_time, lead_in};
use crate::rig::JointId;
use crate::scene::Rule;

const JUMP: Threshold = Threshold {
    rule: Rule::Jump,
    limit: 0.1,
    minor: 0.15,
    unit: LEG_LENGTHS,
    fault: "jumps in one frame, beyond its pace just before and after, by",
    cure: "spread the change over more time or give it a fade; if it is meant, use ease = \"step\"",
};
const SPIN: Threshold = Threshold {
    rule: Rule::Spin,
    limit: 80.0,
    minor: 0.0,
    unit: "degrees",
    fault: "spins in one frame by",
    cure: "look for two keys that are a half or a whole turn apart, as 179 and -179 degrees are",
};

/// The widths of a frame that are tried, in samples: from 120 to 24 frames a second. The last is left out for a clip
/// whose own frames are shorter than these seconds, where it would take in a move that was drawn over two of them.
const WIDTHS: [usize; 4] = [1, 2, 4, 5];
const SHORT_FRAME: f64 = 1.0 / 29.0;
/// The frames on each side that predict one, and how many times their own roughness it must be off by.
const NEIGHBORS: usize = 3;
const STANDS_OUT: f32 = 2.5;
/// A strike or a recoil is nearly as sudden. A pop is a fault only if it stands out by this much.
const STANDS_ALONE: f32 = 7.0;

/// Degrees in one frame that no strike accounts for.
const FLIP: f32 = 115.0;
/// Leg lengths under which what a joint moves is too small for its spin to show.
const SHORTEST_LEVER: f32 = 0.1;
/// Samples within which pops are one event.
const SAME_EVENT: usize = 8;

pub struct Pop {
    pub joint: JointId,
    /// See [`JointPath`].
    pub links: Vec<JointId>,
    pub is_top: bool,
    /// From the last sound sample before it to the first after it.
    pub samples: Range<usize>,
    threshold: Threshold,
    size: f32,
}

/// The frames that are off: one for a step, and two for a spike.
#[derive(Clone, Copy)]
struct Window {
    start: usize,
    width: usize,
    frames: usize,
}

/// A window that is off, by how much, and how many times the roughness nearby that is.
#[derive(Clone, Copy)]
struct Outlier {
    window: Window,
    excess: f32,
    prominence: f32,
}

fn distance_to_segment(point: Vec3A, from: Vec3A, to: Vec3A) -> f32 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(1e-12);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

impl Window {
    fn end(self) -> usize {
        self.start + self.frames * self.width
    }

    fn meets(self, samples: Range<usize>) -> bool {
        samples.start <= self.end() && self.start <= samples.end
    }

    /// The change in each frame before it and after it, outward. Beyond an end, it is taken to be as on the other side.
    fn neighbors(self, signal: &[Vec3A]) -> Option<[[Vec3A; NEIGHBORS]; 2]> {
        let change = |start: usize| Some(*signal.get(start + self.width)? - signal[start]);
        let [mut earlier, mut later] = [[Vec3A::ZERO; NEIGHBORS]; 2];
        for (away, sides) in earlier.iter_mut().zip(&mut later).enumerate() {
            let before = self.start.checked_sub((away + 1) * self.width).and_then(change);
            let after = change(self.end() + away * self.width);
            (*sides.0, *sides.1) = (before.or(after)?, after.or(before)?);
        }
        Some([earlier, later])
    }

    /// How far the signal is from the nearest of the ways in which sound motion could go on.
    ///
    /// Those ways are a cubic through both sides, either side going on by itself, and any pace between the two sides'.
    /// So neither a smooth peak, a hard start, nor a bounce counts.
    fn excess(self, signal: &[Vec3A], least: f32) -> Option<Outlier> {
        let first = signal[self.start + self.width] - signal[self.start];
        // Nearly every frame is much like the one before it.
        if self.start >= self.width
            && first.distance_squared(signal[self.start] - signal[self.start - self.width]) <= least * least
        {
            return None;
        }
        let [before, after] = self.neighbors(signal)?;
        let excess = if self.frames == 1 {
            let between = distance_to_segment(first, before[0], after[0]);
            if between <= least {
                return None;
            }
            let cubic = (4.0 * (before[0] + after[0]) - before[1] - after[1]) / 6.0;
            let going_on = distance_to_segment(first, 2.0 * before[0] - before[1], 2.0 * after[0] - after[1]);
            between.min(first.distance(cubic)).min(going_on)
        } else {
            let second = signal[self.end()] - signal[self.start + self.width];
            if (first - before[0]).dot(second - after[0]) >= 0.0 {
                return None;
            }
            let off_cubic = (first - second) / 2.0 + (after[0] - before[0]) / 6.0;
            off_cubic.length().min(first.distance(before[0])).min(second.distance(after[0]))
        };
        let roughness = |side: [Vec3A; NEIGHBORS]| (side[0] - 2.0 * side[1] + side[2]).length();
        let is_at_end = self.start < self.width || self.end() + self.width >= signal.len();
        // At a clip's end there is only one side to go by, so the pace there counts as roughness.
        let pace = if is_at_end { before[0].length() } else { 0.0 };
        let roughness = pace.max((roughness(before) + roughness(after)) / 2.0);
        (excess > least).then_some(Outlier { window: self, excess, prominence: excess / roughness })
    }
}

/// The windows that are off by more than `least` and stand out. None overlap.
fn outliers(signal: &[Vec3A], widths: &[usize], least: f32) -> Vec<Outlier> {
    let mut found = Vec::new();
    for (width, frames) in widths.iter().flat_map(|&width| [(width, 1), (width, 2)]) {
        let windows = (0..signal.len().saturating_sub(frames * width)).map(|start| Window { start, width, frames });
        found.extend(
            windows.filter_map(|window| window.excess(signal, least)).filter(|found| found.prominence > STANDS_OUT),
        );
    }
    // The largest first, and of nearly equal ones the narrowest.
    let merit = |outlier: &Outlier| outlier.excess * (1.0 - 0.01 * outlier.window.width as f32);
    found.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    let mut kept: Vec<Outlier> = Vec::new();
    for outlier in found {
        if kept.iter().all(|other| !outlier.window.meets(other.window.start..other.window.end())) {
            kept.push(outlier);
        }
    }
    kept
}

/// How far the surface is off in a window, in leg lengths.
fn shown(trace: &Trace, joint: JointId, window: Window) -> f32 {
    let margin = NEIGHBORS * window.width;
    let samples = window.start.saturating_sub(margin)..(window.end() + margin + 1).min(trace.times.len());
    let within = Window { start: window.start - samples.start, ..window };
    let excesses = probes(trace, joint, samples).into_iter().filter_map(|path| within.excess(&path, 0.0));
    excesses.map(|outlier| outlier.excess).fold(0.0, f32::max)
}

fn pops_of(trace: &Trace, joint: JointId, widths: &[usize], leads_with_pose: bool) -> Vec<Pop> {
    let path = JointPath::new(trace, joint);
    let pop = |Outlier { window, prominence, .. }: Outlier, threshold: Threshold, size: f32| {
        // A game's clip for a hit or a dodge snaps into its pose, so that it answers at once.
        let is_start = window.start < window.width;
        let is_style = if is_start && trace.is_recorded {
            !leads_with_pose
        } else {
            prominence < STANDS_ALONE || trace.is_in_gait(joint)
        };
        // A script's keys are exact, so they show every bounce, and every knee that unlocks as its foot lands.
        let is_knee = trace.rig.legs().any(|(_, leg, _)| joint == leg.upper || joint == leg.lower);
        let slack = if !trace.is_recorded && threshold.rule == Rule::Jump && (is_style || is_knee) {
            threshold.limit
        } else {
            0.0
        };
        let threshold =
            threshold.eased(slack, if is_style { f32::INFINITY } else { threshold.minor.max(trace.emote_allowance()) });
        Pop {
            joint,
            links: path.links.clone(),
            is_top: path.is_top,
            samples: window.start..window.end(),
            threshold,
            size,
        }
    };
    let mut pops = Vec::new();
    if path.lever > SHORTEST_LEVER * trace.body.stature {
        let spins = outliers(&path.turned, widths, SPIN.limit.to_radians());
        for spin in spins {
            let prominence = if spin.excess.to_degrees() > FLIP { f32::MAX } else { spin.prominence };
            pops.push(pop(Outlier { prominence, ..spin }, SPIN, spin.excess.to_degrees()));
        }
    }
    let jump = trace.threshold(JUMP, JUMP.limit * (trace.body.stature - 1.0), JUMP.minor);
    for (signal, size) in path.signals() {
        for outlier in outliers(signal, widths, jump.limit / size) {
            let size = (outlier.excess * size).min(shown(trace, joint, outlier.window));
            let pop = pop(outlier, jump, size);
            if size > pop.threshold.limit && !pops.iter().any(|known| outlier.window.meets(known.samples.clone())) {
                pops.push(pop);
            }
        }
    }
    pops
}

pub fn find(trace: &Trace) -> Vec<Pop> {
    let motion = &*trace.actor.motion;
    let has_short_frames = trace.is_recorded && frame_time(motion).is_some_and(|seconds| seconds < SHORT_FRAME);
    let widths = &WIDTHS[..WIDTHS.len() - usize::from(has_short_frames)];
    let leads_with_pose = lead_in(motion) > 0.0;
    trace.body.animated.par_iter().flat_map_iter(|&joint| pops_of(trace, joint, widths, leads_with_pose)).collect()
}

/// Where many joints pop at once, only the worst is reported.
pub(super) fn check(trace: &Trace) -> Vec<Finding> {
    let mut pops = find(trace);
    let weight = |pop: &Pop| match pop.threshold.rule {
        Rule::Spin => pop.size.to_radians() * trace.body.levers[pop.joint],
        _ => pop.size,
    };
    let is_fault = |pop: &Pop| pop.size > pop.threshold.minor;
    pops.sort_by(|a, b| is_fault(b).cmp(&is_fault(a)).then(weight(b).total_cmp(&weight(a))));
    let middle = |pop: &Pop| pop.samples.start.midpoint(pop.samples.end);
    let mut kept: Vec<Pop> = Vec::new();
    for pop in pops {
        let repeats = |other: &Pop| other.joint == pop.joint && other.threshold.rule == pop.threshold.rule;
        if !kept.iter().any(|other| repeats(other) || middle(other).abs_diff(middle(&pop)) <= SAME_EVENT) {
            kept.push(pop);
        }
    }
    let judge = |pop: &Pop| {
        trace.judge(
            &pop.threshold,
            Some(pop.joint),
            Some(Measurement { time: trace.times[middle(pop)], value: pop.size }),
        )
    };
    kept.iter().filter_map(judge).collect()
}
