//! Two-dimensional art: drawings in layers, and text.

mod artwork;
mod pixmap;
pub mod text;

pub use artwork::{ArtLayer, Artwork, check_layers, extent_of};
pub use pixmap::{blank_pixmap, to_image};
