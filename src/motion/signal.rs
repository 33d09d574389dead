//! Filters over evenly spaced samples. Widths are in samples.

use std::ops::Range;

use glam::Vec4;

use crate::curve::{Space, Value};

/// A Gaussian blur. Beyond its ends the signal is taken to turn over through its end value, so ends and straight lines stay.
pub fn smoothed<T: Value>(values: &[T], sigma: f64) -> Vec<T> {
    let packed: Vec<Vec4> = values.iter().map(|value| value.pack()).collect();
    smoothed_in(T::SPACE, &packed, sigma).into_iter().map(T::unpack).collect()
}

pub fn smoothed_in(space: Space, values: &[Vec4], sigma: f64) -> Vec<Vec4> {
    let last = values.len() as isize - 1;
    let radius = ((3.0 * sigma).floor() as isize).min(last);
    if radius < 1 {
        return values.to_vec();
    }
    let weight = |offset: isize| libm::exp(-0.5 * (offset as f64 / sigma) * (offset as f64 / sigma)) as f32;
    let kernel: Vec<f32> = (-radius..=radius).map(weight).collect();
    let total: f32 = kernel.iter().sum();
    let blur = |center: isize| {
        if space == Space::Linear && (radius..=last - radius).contains(&center) {
            let own = values[center as usize];
            let near = &values[(center - radius) as usize..];
            return own
                + near.iter().zip(&kernel).map(|(value, weight)| (*value - own) * *weight).sum::<Vec4>() / total;
        }
        let to = |index: isize| space.difference(values[center as usize], values[index as usize]);
        let change = |index: isize| match index.clamp(0, last) {
            end if end == index => to(index),
            end => 2.0 * to(end) - to(2 * end - index),
        };
        let sum: Vec4 = (center - radius..).zip(&kernel).map(|(index, weight)| change(index) * *weight).sum();
        space.advance(values[center as usize], sum / total)
    };
    (0..=last).map(blur).collect()
}

/// Each value replaced by the most central of the seven around it: glitches go, and steady change stays.
pub fn despiked<T: Value>(values: &[T]) -> Vec<T> {
    let central = |index: usize| {
        let radius = index.min(values.len() - 1 - index).min(3);
        let near = &values[index - radius..=index + radius];
        let spread =
            |value: &T| near.iter().map(|other| T::SPACE.difference(value.pack(), other.pack()).length()).sum::<f32>();
        near.iter()
            .map(|value| (*value, spread(value)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(values[index], |best| best.0)
    };
    (0..values.len()).map(central).collect()
}

/// A smooth curve that is nowhere under the signal.
pub fn envelope(values: &[f32], radius: usize) -> Vec<f32> {
    let around = |index: usize| index.saturating_sub(radius)..(index + radius + 1).min(values.len());
    let peaks: Vec<f32> =
        (0..values.len()).map(|index| values[around(index)].iter().copied().fold(f32::MIN, f32::max)).collect();
    let mean = |index: usize| {
        let weight =
            |other: usize| crate::base::math::smoothstep(1.0 - other.abs_diff(index) as f32 / (radius + 1) as f32);
        around(index).map(|other| peaks[other] * weight(other)).sum::<f32>() / around(index).map(weight).sum::<f32>()
    };
    (0..values.len()).map(mean).collect()
}

/// The runs of `true`.
pub fn runs(flags: &[bool]) -> Vec<Range<usize>> {
    let mut start = 0;
    let run = |chunk: &[bool]| {
        start += chunk.len();
        chunk[0].then_some(start - chunk.len()..start)
    };
    flags.chunk_by(|a, b| a == b).filter_map(run).collect()
}

/// The number of samples from one to the nearest of some runs, which are in order.
pub fn samples_away(runs: &[Range<usize>], index: usize) -> Option<usize> {
    let next = runs.partition_point(|run| run.end <= index);
    let ahead = runs.get(next).map(|run| run.start.saturating_sub(index));
    let behind = next.checked_sub(1).map(|last| index + 1 - runs[last].end);
    ahead.into_iter().chain(behind).min()
}

/// The first or the last sample of a known run.
#[derive(Clone, Copy)]
struct RunEnd {
    index: usize,
    value: Vec4,
    /// The change for each sample outward from the run.
    slope: Vec4,
}

/// Fills in the values outside the `known` runs, with no jump in value or slope. A slope dies away over `ease` samples.
pub fn bridge<T: Value>(values: &mut [T], known: &[Range<usize>], ease: f32) {
    let edge = |values: &[T], index: usize, inner: usize| {
        let value = values[index].pack();
        RunEnd { index, value, slope: value - values[inner].pack() }
    };
    for gap in 0..=known.len() {
        let before = gap.checked_sub(1).map(|run| &known[run]);
        let before = before.map(|run| edge(values, run.end - 1, run.end.saturating_sub(2).max(run.start)));
        let after = known.get(gap).map(|run| edge(values, run.start, (run.start + 1).min(run.end - 1)));
        let (Some(from), Some(to)) = (before.or(after), after.or(before)) else { return };
        let length = if from.index == to.index { f32::INFINITY } else { (to.index - from.index) as f32 };
        for index in before.map_or(0, |edge| edge.index + 1)..after.map_or(values.len(), |edge| edge.index) {
            let coast = |end: RunEnd| {
                let away = index.abs_diff(end.index) as f32;
                let left = (1.0 - away / ease.min(length)).max(0.0);
                end.slope * away * left * left
            };
            let across =
                from.value.lerp(to.value, crate::base::math::smoothstep(index.abs_diff(from.index) as f32 / length));
            values[index] = T::unpack(across + before.into_iter().chain(after).map(coast).sum::<Vec4>());
        }
    }
}

/// The signal as a loop. The difference between its ends is spread over the whole, and that between their slopes over
/// `ease` samples beside them.
pub fn closed(space: Space, values: &[Vec4], ease: f64) -> Vec<Vec4> {
    let last = values.len() - 1;
    if last < 2 {
        return values.to_vec();
    }
    let ease = (ease as f32).clamp(1.0, last as f32 / 2.0);
    let gap = space.difference(values[last], values[0]);
    let joined: Vec<Vec4> =
        (0..=last).map(|index| space.advance(values[index], gap * index as f32 / last as f32)).collect();
    let kink = space.difference(joined[0], joined[1]) - space.difference(joined[last - 1], joined[last]);
    let bump = |away: usize| {
        let left = (1.0 - away as f32 / ease).max(0.0);
        away as f32 * left * left
    };
    (0..=last).map(|index| space.advance(joined[index], -kink / 2.0 * (bump(index) + bump(last - index)))).collect()
}

/// The keys that straight lines need to pass within `tolerance` of all the others (Douglas and Peucker's method).
pub fn reduced(space: Space, times: &[f64], values: &[Vec4], tolerance: f32) -> Vec<usize> {
    let apart = |a: Vec4, b: Vec4| space.difference(a, b).length();
    if values.iter().all(|&value| apart(values[0], value) <= tolerance) {
        return vec![0];
    }
    let mut kept = vec![0];
    let mut goals = vec![values.len() - 1];
    while let (Some(&from), Some(&to)) = (kept.last(), goals.last()) {
        let error = |key: usize| {
            let share = (times[key] - times[from]) / (times[to] - times[from]);
            (key, apart(space.blend(values[from], values[to], share as f32), values[key]))
        };
        match (from + 1..to).map(error).max_by(|a, b| a.1.total_cmp(&b.1)) {
            // A long span is halved instead, or a signal that repeats would be peeled one peak at a time.
            Some((key, error)) if error > tolerance => {
                goals.push(if to - from > 4096 { from.midpoint(to) } else { key })
            }
            _ => kept.extend(goals.pop()),
        }
    }
    kept
}

/// Zero within `width` of zero, and beyond that the value itself, a little less; smooth throughout.
pub fn dead_zone(value: f32, width: f32) -> f32 {
    let beyond = (value.abs() - width).max(0.0);
    value.signum() * if beyond < width { beyond * beyond / (2.0 * width) } else { beyond - width / 2.0 }
}
