//! What a node has recorded of the past, one value for each tick.

/// Ticks a second at which a node can record what it needs of the past.
pub const TICK_RATE: f64 = 120.0;

/// The value at the last tick that is known at a time, and the seconds since.
pub fn last_tick<T: Copy>(ticks: &[T], time: f64) -> Option<(T, f32)> {
    let tick = ((time * TICK_RATE).max(0.0) as usize).min(ticks.len().checked_sub(1)?);
    Some((ticks[tick], (time - tick as f64 / TICK_RATE).max(0.0) as f32))
}
