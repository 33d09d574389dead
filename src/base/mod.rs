//! What every other module needs: errors, names, colors, pictures, limits and a little mathematics.

pub mod bounds;
mod cache;
pub mod color;
pub mod error;
pub mod image;
mod index;
mod lazy;
pub mod limits;
pub mod lookalike;
pub mod math;
pub mod names;
pub mod noise;
mod notes;
pub mod origin;
mod rect;
mod say;
pub mod simd;

pub use bounds::Bounds;
pub use cache::AgedCache;
pub use color::Color;
pub(crate) use error::bail;
pub use error::{Error, Result};
pub use image::Image;
pub(crate) use index::typed_index;
pub use lazy::Lazy;
pub use names::Reference;
pub use notes::Notes;
pub use origin::Origin;
pub use rect::PixelRect;
pub(crate) use say::say;
