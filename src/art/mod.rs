//! Two-dimensional art: drawings in layers, and text.

mod bitmap;
pub mod cutout;
pub mod grid;
mod layer;
mod pixmap;
mod raster;
pub mod text;

pub use bitmap::{Bitmap, MaskBitmap};
pub use layer::{
    ArtLayer, Artwork, Cel, Clipping, Conventions, FrameTag, GroupMask, LayerContent, LayerGroup, Medium, check_layers,
};
pub use pixmap::{blank_pixmap, to_image};
pub use raster::Raster;
