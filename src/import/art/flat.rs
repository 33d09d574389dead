//! One picture, still or animated, as a drawing of one layer.

use super::animation;
use crate::art::Artwork;
use crate::base::Result;
use crate::import::files::{InputFile, stem};
use crate::import::picture::{decode_frames, decode_picture};

pub fn read(file: &InputFile) -> Result<Artwork> {
    match decode_frames(&file.bytes)? {
        Some(frames) => animation::read(stem(file.path), frames, &file.notes),
        None => Ok(Artwork::of(stem(file.path), &decode_picture(&file.bytes)?)),
    }
}
