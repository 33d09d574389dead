//! What can only be known from a shot's whole motion: its extent, its framing, its poster, and whether it closes.

mod composition;
mod motion;
mod picture_frame;
mod poster;
mod sampling;
mod view;

pub use composition::Composition;
pub use motion::Analysis;
