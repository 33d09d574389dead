//! Readers of other people's files. Each yields plain data; `formats` says which reader an ending calls for.

pub mod art;
mod confinement;
mod encoding;
mod files;
mod ktx2;
pub mod model;
mod picture;
pub mod take;

pub use encoding::{decode_text, is_binary, replace_text};
pub use files::{Files, InputFile, stem};
pub use picture::decode_picture;
