//! Readers of pictures and layered files. Each gives an `Artwork`.

pub mod flat;
pub mod folder;
pub mod open_raster;
pub mod svg;
mod xml;
