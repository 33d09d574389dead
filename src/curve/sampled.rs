//! Turns a function of time into a [`Track`], so that nothing has to call the function again.

use glam::Vec4;

use super::{Ease, Space, Track};
use crate::base::{Result, bail, limits};

/// The coarsest sampling, per second. Every common frame rate divides it or its double.
const GRID_RATE: f64 = 300.0;
/// The error allowed between samples, as a share of the function's range.
const TOLERANCE: f32 = 1e-4;
/// A change that stays in an interval this short, in seconds, is a jump.
const JUMP_WIDTH: f64 = 2e-7;

#[derive(Clone, Copy)]
struct TimedValue {
    time: f64,
    value: Vec4,
}

/// Samples `function` from 0 to `duration`, more finely wherever a straight line would miss it.
pub fn sample_function(function: &mut dyn FnMut(f64) -> Result<Vec4>, duration: f64, space: Space) -> Result<Track> {
    let steps = (duration * GRID_RATE - 1e-6).ceil().max(0.0) as usize;
    let times = (0..=steps).map(|step| (step as f64 / GRID_RATE).min(duration));
    let grid: Vec<TimedValue> =
        times.map(|time| Ok(TimedValue { time, value: function(time)? })).collect::<Result<_>>()?;
    for &TimedValue { time, value } in [&grid[0], &grid[steps / 2], &grid[steps / 3]] {
        if function(time)? != value {
            bail!(
                "the function gave two different values for time {time}; for randomness that replays, use noise {{}}"
            );
        }
    }
    let range = grid.iter().map(|sample| space.difference(grid[0].value, sample.value).length()).fold(0.0, f32::max);
    // The second term is the rounding of the values themselves.
    let tolerance = range * TOLERANCE + 1e-6 * grid[0].value.length();
    let mut refiner = Refiner { function, space, tolerance, samples: vec![grid[0]], jumps: Vec::new() };
    for pair in grid.windows(2) {
        refiner.refine(pair[0], pair[1])?;
    }
    let (times, values) = refiner.samples.into_iter().map(|sample| (sample.time, sample.value)).unzip();
    Ok(Track { jumps: refiner.jumps, sampled: true, ..Track::uniform(times, values, space, Ease::Linear) })
}

struct Refiner<'a> {
    function: &'a mut dyn FnMut(f64) -> Result<Vec4>,
    space: Space,
    tolerance: f32,
    samples: Vec<TimedValue>,
    jumps: Vec<f64>,
}

impl Refiner<'_> {
    /// Adds the samples after `from`, up to and including `to`.
    fn refine(&mut self, from: TimedValue, to: TimedValue) -> Result<()> {
        limits::check(self.samples.len(), limits::KEYS, "samples of one function")?;
        if to.time - from.time < JUMP_WIDTH {
            self.jumps.push(to.time);
            self.samples.push(to);
            return Ok(());
        }
        let time = (from.time + to.time) / 2.0;
        let middle = TimedValue { time, value: (self.function)(time)? };
        let is_straight = match self.space {
            Space::Discrete => from.value == middle.value && middle.value == to.value,
            space => space.difference(space.blend(from.value, to.value, 0.5), middle.value).length() <= self.tolerance,
        };
        if is_straight {
            self.samples.extend([middle, to]);
            return Ok(());
        }
        self.refine(from, middle)?;
        self.refine(middle, to)
    }
}
