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
    value: PhantomData<T>,
}

impl<T: Value> Curve<T> {
    pub fn new(track: Track) -> Self {
        Self { track: Arc::new(track), value: PhantomData }
    }

    pub fn constant(value: T) -> Self {
        Self::new(Track::constant(value.pack(), T::SPACE))
    }

    #[inline]
    pub fn at(&self, time: f64) -> T {
        T::unpack(self.track.at(time))
    }

    pub fn track(&self) -> &Track {
        &self.track
    }
}
