//! Pictures to bytes: one encoder for each codec.

pub mod apng;
pub mod gif;
pub mod patch;
pub mod png;
pub mod video;
pub mod webp;
