//! Curves as straight keys. A file has one curve for each Euler angle, and turns about pivots, so that even its
//! straight keys make curved motion.

use glam::Vec4;
use ufbx::{AnimCurve, AnimProp, ExtrapolationMode, Interpolation};

use crate::base::{Result, bail, limits};
use crate::curve::{Ease, Space, Track};

/// Where a gap between keys is checked. They are uneven, so that neither an S nor whole turns can pass as straight.
const PROBES: [f64; 3] = [0.5, 0.21, 0.77];
/// Seconds: the shortest gap that is halved, and the time that a step takes.
const SHORTEST_GAP: f64 = 1e-3;
const STEP: f64 = 1e-5;
/// Keys this close were sampled frame by frame.
const FRAME: f64 = 1.0 / 19.5;
/// Radians off the short way within one frame, which means that the Euler angles have wrapped or flipped.
const FLIP: f32 = 0.5;
/// Samples a second of a curve that goes on beyond its keys.
const EXTRAPOLATION_RATE: f64 = 30.0;

/// One of the values that are sampled together.
#[derive(Clone, Copy)]
pub struct Lane {
    pub space: Space,
    /// How far straight keys may stray from it.
    pub tolerance: f32,
}

#[derive(Clone, Copy)]
struct Key<const N: usize> {
    time: f64,
    values: [Vec4; N],
}

pub fn changes(prop: &AnimProp) -> bool {
    prop.anim_value.curves.iter().flatten().any(|curve| curve.min_value != curve.max_value)
}

/// The times within a span at which some curves have keys or steps, with both ends of the span.
pub fn key_times(curves: &[&AnimCurve], [start, end]: [f64; 2]) -> Vec<f64> {
    let mut times = Vec::new();
    for curve in curves {
        times.extend(curve.keyframes.iter().map(|key| key.time));
        for pair in curve.keyframes.windows(2).filter(|pair| pair[0].value != pair[1].value) {
            match pair[0].interpolation {
                Interpolation::ConstantPrev => times.push(pair[1].time - STEP),
                Interpolation::ConstantNext => times.push(pair[0].time + STEP),
                Interpolation::Linear | Interpolation::Cubic => {}
            }
        }
    }
    let mut modes = curves.iter().flat_map(|curve| [curve.pre_extrapolation.mode, curve.post_extrapolation.mode]);
    if modes.any(|mode| mode != ExtrapolationMode::Constant) {
        let steps = ((end - start) * EXTRAPOLATION_RATE) as u32;
        times.extend((1..steps).map(|step| start + f64::from(step) / EXTRAPOLATION_RATE));
    }
    times.retain(|&time| start < time && time < end);
    times.extend([start, end]);
    times.sort_by(f64::total_cmp);
    times.dedup_by(|next, last| *next - *last < STEP / 2.0);
    times
}

/// A track for each lane, which starts at 0. It has keys at `times`, and between them wherever the values need more.
pub fn bake<const N: usize>(times: &[f64], lanes: [Lane; N], at: impl Fn(f64) -> [Vec4; N]) -> Result<[Track; N]> {
    let sampler = Sampler { lanes, at };
    let mut keys = vec![sampler.key(times[0])];
    for &time in &times[1..] {
        sampler.reach(sampler.key(time), true, &mut keys);
        limits::check(keys.len(), limits::KEYS, "keys")?;
    }
    if let Some(key) = keys.iter().find(|key| key.values.iter().any(|value| !value.is_finite())) {
        bail!("its value at {:.3} s is not finite", key.time);
    }
    let times: Vec<f64> = keys.iter().map(|key| key.time - keys[0].time).collect();
    Ok(std::array::from_fn(|lane| {
        let Lane { space, tolerance } = lanes[lane];
        let values: Vec<Vec4> = keys.iter().map(|key| key.values[lane]).collect();
        // Most bones only turn, and exporters key all nine channels.
        if values.iter().all(|value| value.abs_diff_eq(values[0], tolerance / 64.0)) {
            return Track::constant(values[0], space);
        }
        Track::uniform(times.clone(), values, space, Ease::Linear)
    }))
}

struct Sampler<const N: usize, F> {
    lanes: [Lane; N],
    at: F,
}

impl<const N: usize, F: Fn(f64) -> [Vec4; N]> Sampler<N, F> {
    fn key(&self, time: f64) -> Key<N> {
        Key { time, values: (self.at)(time) }
    }

    /// Adds `to`, and before it the keys that are needed since the last. `is_whole_gap` is for two of the file's own.
    fn reach(&self, to: Key<N>, is_whole_gap: bool, keys: &mut Vec<Key<N>>) {
        let from = keys[keys.len() - 1];
        let gap = to.time - from.time;
        if gap >= SHORTEST_GAP {
            let middle = self.key(from.time + gap * PROBES[0]);
            let strays = |probe: &Key<N>, is_too_far: fn(Lane, f32) -> bool| {
                let share = ((probe.time - from.time) / gap) as f32;
                self.lanes.iter().enumerate().any(|(index, &lane)| {
                    let straight = lane.space.blend(from.values[index], to.values[index], share);
                    is_too_far(lane, lane.space.difference(straight, probe.values[index]).length())
                })
            };
            let is_curved = |probe: &Key<N>| strays(probe, |lane, error| error > lane.tolerance);
            let is_flip = is_whole_gap
                && gap <= FRAME
                && strays(&middle, |lane, error| lane.space == Space::Rotation && error > FLIP);
            let mut others = PROBES[1..].iter().map(|share| self.key(from.time + gap * share));
            if !is_flip && (is_curved(&middle) || others.any(|probe| is_curved(&probe))) {
                self.reach(middle, false, keys);
                self.reach(to, false, keys);
                return;
            }
        }
        keys.push(to);
    }
}
