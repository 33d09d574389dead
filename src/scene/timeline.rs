//! Which instants of a shot become frames.

use crate::base::{Result, limits};

#[derive(Clone, Copy, Debug)]
pub struct Timeline {
    pub duration: f64,
    pub fps: f64,
    /// Whether the last instant is the first again, and so is left out.
    pub closed: bool,
    steps: usize,
}

impl Timeline {
    pub fn new(duration: f64, fps: f64, closed: bool) -> Result<Self> {
        let steps = if duration > 0.0 { ((duration * fps).round() as usize).max(1) } else { 0 };
        limits::check(steps, limits::FRAMES, "frames")?;
        Ok(Self { duration, fps, closed, steps })
    }

    pub fn frames(&self) -> usize {
        (self.steps + usize::from(!self.closed)).max(1)
    }

    pub fn time(&self, frame: usize) -> f64 {
        self.duration * frame as f64 / self.steps.max(1) as f64
    }

    /// When a frame goes up, in whole `units` of a second. Rounding each start, not each length, keeps the total exact.
    pub fn shown_at(&self, frame: usize, units: f64) -> u64 {
        let seconds = if self.steps == 0 { frame as f64 / self.fps } else { self.time(frame) };
        (seconds * units + 1e-6).round() as u64
    }
}
