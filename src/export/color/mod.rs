//! Arithmetic on colors, and choosing a palette for them.

pub mod bleed;
mod nearest;
pub mod palette;
pub mod pixel;
