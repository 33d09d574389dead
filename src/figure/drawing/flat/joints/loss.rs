//! Turns an error into a cost. A `spread` is the error that is usual: one standard deviation.

use super::shape::greater;

/// A squared error that grows only linearly far out, since some drawing breaks every rule (the Huber loss).
pub fn deviation(error: f32, spread: f32) -> f32 {
    let size = error.abs() / spread;
    if size < 2.0 { 0.5 * size * size } else { 2.0 * size - 2.0 }
}

/// As [`deviation`], of a value over its usual one. 2(a − b)/(a + b) is close to ln(a/b), and cheaper.
pub fn misproportion(value: f32, usual: f32, spread: f32) -> f32 {
    deviation(2.0 * (value - usual), spread * (value + usual + 0.01))
}

/// As [`deviation`], of an error that counts only when it is positive.
pub fn excess(error: f32, spread: f32) -> f32 {
    deviation(greater(error, 0.0), spread)
}
