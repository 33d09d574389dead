//! One picture, as a drawing of one layer.

use crate::art::Artwork;
use crate::base::Result;
use crate::import::files::{InputFile, stem};
use crate::import::picture::decode_picture;

pub fn read(file: &InputFile) -> Result<Artwork> {
    Ok(Artwork::of(stem(file.path), &decode_picture(&file.bytes)?))
}
