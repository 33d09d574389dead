//! Readers of pictures and layered files. Each gives an `Artwork`.

mod animation;
mod archive;
pub mod aseprite;
mod binary;
mod draft;
pub mod flat;
pub mod folder;
pub mod krita;
mod omissions;
pub mod open_raster;
pub mod psd;
pub mod svg;
pub mod unsupported;
mod xml;

/// The most pixels in all the different frames of an animation, which are all kept at their full size.
const FRAME_PIXELS: usize = 1 << 27;
