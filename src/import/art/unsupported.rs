//! Painting programs whose own files are not read, and the way out of each.

use crate::art::Artwork;
use crate::base::{Result, bail};
use crate::import::files::InputFile;

pub fn procreate(_: &InputFile) -> Result<Artwork> {
    bail!("Procreate's own files are not read; export a PSD, with Actions > Share > PSD")
}

pub fn clip_studio(_: &InputFile) -> Result<Artwork> {
    bail!("Clip Studio's own files are not read; export a PSD, with File > Save Duplicate > .psd")
}

pub fn gimp(_: &InputFile) -> Result<Artwork> {
    bail!("GIMP's own files are not read; export a PSD, with File > Export As and a name that ends in .psd")
}
