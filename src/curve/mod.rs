//! Values over time: keys, the splines between them, and easing.

mod bezier;
mod ease;
mod keys;
mod sampled;
mod spring;
mod track;
mod value;

use std::marker::PhantomData;
use std::sync::Arc;

use crate::base::math;
pub use ease::Ease;
pub use keys::{Interpolation, Key, KeyHandle, Keys};
pub use sampled::sample_function;
pub use spring::{Follower, Integrator, Spring};
pub use track::{Playhead, Track};
pub use value::{Space, Value};

/// A [`Track`] whose values have a type. Cloning shares the keys.
#[derive(Clone, Debug)]
pub struct Curve<T> {
    track: Arc<Track>,
    /// Seconds after which it starts again.
    period: Option<f64>,
    value: PhantomData<T>,
}

impl<T: Value> Curve<T> {
    pub fn new(track: Track) -> Self {
        Self { track: Arc::new(track), period: None, value: PhantomData }
    }

    pub fn repeating(self, period: Option<f64>) -> Self {
        Self { period, ..self }
    }

    pub fn constant(value: T) -> Self {
        Self::new(Track::constant(value.pack(), T::SPACE))
    }

    #[inline]
    pub fn at(&self, time: f64) -> T {
        T::unpack(self.track.at(self.period.map_or(time, |period| math::within_cycle(time, period))))
    }

    pub fn track(&self) -> &Track {
        &self.track
    }
}
