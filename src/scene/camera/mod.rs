//! The automatic camera. It works from geometry alone, on a fixed time grid, so that no frame rate changes it.

mod auto;
mod follow;
mod framing;

pub use auto::{AutoCamera, Subject};
pub use follow::{Follow, TimedState};
pub use framing::framed_points;
