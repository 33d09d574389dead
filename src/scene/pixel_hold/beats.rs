//! A shot's poses at about twelve even times a second: the drawings of an animation on twos.

use glam::{Affine3A, Vec3};

use crate::base::{Lazy, Result};
use crate::rig::PerJoint;

const PER_SECOND: f64 = 12.0;
/// The beats that are sampled together. A part's past is traced no further back, so a long shot costs no more a frame.
const RUN: usize = 360;

pub struct Beat {
    /// What the shot's camera looks at.
    pub focus: Vec3,
    /// Those of each actor, in the shot's space.
    pub joints: Vec<PerJoint<Affine3A>>,
}

pub struct Beats {
    /// Seconds from one to the next.
    length: f64,
    last: usize,
    runs: Vec<Lazy<Result<Vec<Beat>>>>,
}

impl Beats {
    pub fn new(duration: f64) -> Self {
        let last = (duration * PER_SECOND).floor().max(1.0) as usize;
        let runs = (0..=last / RUN).map(|_| Lazy::default()).collect();
        Self { length: duration.max(1e-6) / last as f64, last, runs }
    }

    /// Those of a run, up to the one after the nearest to a time. `sample` makes the one at a time.
    pub fn until(&self, time: f64, sample: impl Fn(f64) -> Result<Beat>) -> Result<&[Beat]> {
        // Frames often fall exactly between two beats.
        let nearest = ((time / self.length + 0.499) as usize).min(self.last);
        let first = nearest - nearest % RUN;
        let beat = |index: usize| sample(index.min(self.last) as f64 * self.length);
        let run =
            self.runs[nearest / RUN].get_or_make(|| (first..=(first + RUN).min(self.last + 1)).map(beat).collect());
        Ok(&run.as_ref().map_err(Clone::clone)?[..nearest - first + 2])
    }
}
