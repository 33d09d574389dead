//! A joint that shakes faster than anything is acted, for longer than an impact rings.

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use super::Finding;
use super::path::{JointPath, probes};
use super::threshold::{LEG_LENGTHS, Threshold};
use super::trace::Trace;
use crate::motion::signal::smoothed;
use crate::rig::JointId;
use crate::scene::Rule;

const JITTER: Threshold = Threshold {
    rule: Rule::Jitter,
    limit: 0.01,
    minor: 0.02,
    unit: LEG_LENGTHS,
    fault: "jitters from frame to frame by",
    cure: "smooth it, as clean { smooth = 0.03 } does, or slow the shaking down",
};

/// Seconds of blur. Taking the blur out twice leaves 1% of a swing at 3 Hz, 5% at 5 Hz, 35% at 10 Hz and 75% at 15 Hz.
const BLUR: f64 = 0.021;
/// Makes the median of what is left about the amplitude of a shake at 12 Hz.
const GAIN: f32 = 4.0;
/// Brisk acting has overtones. They are under this share of what twice the blur leaves.
const OVERTONES: f32 = 0.25;
/// Seconds for most of which the shaking must last, and the share of them that is.
const SPAN: f64 = 0.4;
const MOST: f32 = 0.6;
/// The samples that share one level.
const STRIDE: usize = 6;

pub struct Jitter {
    pub joint: JointId,
    /// See [`JointPath`].
    pub links: Vec<JointId>,
    /// At each sample, in leg lengths.
    pub levels: Vec<f32>,
    threshold: Threshold,
}

impl Jitter {
    pub fn shakes(&self, sample: usize) -> bool {
        self.levels[sample] > 0.6 * self.threshold.limit
    }
}

fn levels(trace: &Trace, signal: &[Vec3A], size: f32, least: f32) -> Option<Vec<f32>> {
    let quick = |blur: f64| {
        let less_blur = |values: Vec<Vec3>| {
            let slow = smoothed(&values, blur / trace.step());
            values.iter().zip(slow).map(|(value, slow)| *value - slow).collect::<Vec<Vec3>>()
        };
        let left = less_blur(less_blur(signal.iter().map(|&value| value.into()).collect()));
        left.iter().map(|value| GAIN * size * value.length()).collect::<Vec<f32>>()
    };
    let span = (SPAN / trace.step()) as usize;
    let sizes = quick(BLUR);
    let rank = ((1.0 - MOST) * span as f32) as usize;
    if span < 8 || sizes.len() < span || sizes.iter().filter(|&&size| size > least).count() < span - rank {
        return None;
    }
    let level = |sizes: &[f32], sample: usize| {
        let start = sample.saturating_sub(span / 2).min(sizes.len() - span);
        *sizes[start..start + span].to_vec().select_nth_unstable_by(rank, f32::total_cmp).1
    };
    let acted = quick(2.0 * BLUR);
    let held =
        |sample: usize| [level(&sizes, sample + STRIDE / 2) - OVERTONES * level(&acted, sample + STRIDE / 2); STRIDE];
    Some(trace.samples().step_by(STRIDE).flat_map(held).take(sizes.len()).collect())
}

/// The greater at each sample.
fn highest(all: impl Iterator<Item = Vec<f32>>) -> Option<Vec<f32>> {
    all.reduce(|most, next| most.iter().zip(next).map(|(most, next)| most.max(next)).collect())
}

pub fn find(trace: &Trace) -> Vec<Jitter> {
    let threshold = trace.threshold(JITTER, JITTER.limit * (trace.body.stature - 1.0), 0.03);
    let of_joint = |&joint: &JointId| {
        let path = Some(JointPath::new(trace, joint)).filter(|_| !trace.is_in_gait(joint))?;
        let own = highest(path.signals().filter_map(|(signal, size)| levels(trace, signal, size, threshold.limit)))?;
        own.iter().find(|&&level| level > threshold.limit)?;
        let paths = probes(trace, joint, trace.samples());
        let shown = highest(paths.iter().filter_map(|path| levels(trace, path, 1.0, threshold.limit)))?;
        let levels: Vec<f32> = own.iter().zip(shown).map(|(own, shown)| own.min(shown)).collect();
        levels.iter().any(|&level| level > threshold.limit).then_some(Jitter {
            joint,
            links: path.links,
            levels,
            threshold,
        })
    };
    trace.body.animated.par_iter().filter_map(of_joint).collect()
}

/// A noisy capture shakes all over, so only the worst joint is reported.
pub(super) fn check(trace: &Trace) -> Vec<Finding> {
    let judge = |jitter: Jitter| {
        trace.judge(&jitter.threshold, Some(jitter.joint), trace.worst(|sample| jitter.levels[sample]))
    };
    Vec::from_iter(find(trace).into_iter().filter_map(judge).max_by(|a, b| a.value.total_cmp(&b.value)))
}
