//! The timeline that animated values are read against.

use std::cell::Cell;

/// The length of a clip or shot that has functions and nothing else to go by.
pub const FUNCTION_SECONDS: f64 = 1.0;

/// Functions must be sampled over the final duration, which depends on the keys beside them. So a
/// table is read once to measure it, and again if it had functions.
pub struct Timebase {
    duration: Option<f64>,
    /// Whether its end runs into its start, so that springs must close.
    pub loops: bool,
    /// The seconds after which what is read starts again, if it repeats by itself.
    pub period: Option<f64>,
    last_time: Cell<f64>,
    met_function: Cell<bool>,
}

impl Timebase {
    pub fn measuring() -> Self {
        Self::lasting(None)
    }

    pub fn lasting(duration: Option<f64>) -> Self {
        Self { duration, loops: false, period: None, last_time: Cell::new(0.0), met_function: Cell::new(false) }
    }

    pub fn repeating(period: f64) -> Self {
        Self { loops: true, period: Some(period), ..Self::lasting(Some(period)) }
    }

    pub fn looping(self, loops: bool) -> Self {
        Self { loops, ..self }
    }

    /// The duration, or 0 while it is being measured; then the table will be read again.
    pub fn need_duration(&self) -> f64 {
        self.met_function.set(true);
        self.duration.unwrap_or(0.0)
    }

    /// Notes a time that the whole should last until.
    pub fn reach(&self, time: f64) {
        self.last_time.set(self.last_time.get().max(time));
    }

    pub fn last_time(&self) -> f64 {
        self.last_time.get()
    }

    /// Whether a function was met while the duration was unknown.
    pub fn must_read_again(&self) -> bool {
        self.duration.is_none() && self.met_function.get()
    }
}
