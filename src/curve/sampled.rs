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

type Sample = (f64, Vec4);

/// Samples `function` from 0 to `duration`, more finely wherever a straight line would miss it.
pub fn sample_function(function: &mut dyn FnMut(f64) -> Result<Vec4>, duration: f64, space: Space) -> Result<Track> {
    let steps = (duration * GRID_RATE - 1e-6).ceil().max(0.0) as usize;
    let times = (0..=steps).map(|step| (step as f64 / GRID_RATE).min(duration));
    let grid: Vec<Sample> = times.map(|time| Ok((time, function(time)?))).collect::<Result<_>>()?;
    for &(time, value) in [&grid[0], &grid[steps / 2], &grid[steps / 3]] {
        if function(time)? != value {
            bail!(
                "the function gave two different values for time {time}; for randomness that replays, use noise {{}}"
            );
        }
    }
    let range = grid.iter().map(|sample| space.difference(grid[0].1, sample.1).length()).fold(0.0, f32::max);
    // The second term is the rounding of the values themselves.
    let tolerance = range * TOLERANCE + 1e-6 * grid[0].1.length();
    let mut sampler = Sampler { function, space, tolerance, samples: vec![grid[0]], jumps: Vec::new() };
    for pair in grid.windows(2) {
        sampler.refine(pair[0], pair[1])?;
    }
    let (times, values) = sampler.samples.into_iter().unzip();
    Ok(Track { jumps: sampler.jumps, sampled: true, ..Track::uniform(times, values, space, Ease::Linear) })
}

struct Sampler<'a> {
    function: &'a mut dyn FnMut(f64) -> Result<Vec4>,
    space: Space,
    tolerance: f32,
    samples: Vec<Sample>,
    jumps: Vec<f64>,
}

impl Sampler<'_> {
    /// Adds the samples after `from`, up to and including `to`.
    fn refine(&mut self, from: Sample, to: Sample) -> Result<()> {
        limits::check(self.samples.len(), limits::KEYS, "samples of one function")?;
        if to.0 - from.0 < JUMP_WIDTH {
            self.jumps.push(to.0);
            self.samples.push(to);
            return Ok(());
        }
        let time = (from.0 + to.0) / 2.0;
        let middle = (time, (self.function)(time)?);
        let is_straight = match self.space {
            Space::Discrete => from.1 == middle.1 && middle.1 == to.1,
            space => space.difference(space.blend(from.1, to.1, 0.5), middle.1).length() <= self.tolerance,
        };
        if is_straight {
            self.samples.extend([middle, to]);
            return Ok(());
        }
        self.refine(from, middle)?;
        self.refine(middle, to)
    }
}
