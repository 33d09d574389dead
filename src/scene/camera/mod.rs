//! The automatic camera. It works from geometry alone, on a fixed time grid, so that no frame rate changes it.

mod auto;
mod canvas;
mod follow;
mod framing;

pub use auto::{AutoCamera, Room, Subject};
pub use canvas::{canvas_corners, fit_canvas};
pub use follow::{Follow, TimedState};
pub use framing::{framed_points, staged_points};
