//! A folder of PNGs, one for each layer.

use std::path::Path;

use glam::IVec2;

use super::draft::{self, Content, Draft, Packed};
use crate::art::{Artwork, Bitmap, check_layers};
use crate::base::{Result, bail};
use crate::import::files::{Files, stem};
use crate::import::picture::{decode_picture, picture_size};

/// The number that a file's name starts with, which orders the layers, and the rest, which is the layer's name.
fn number_and_name(file: &Path) -> (Option<u64>, String) {
    let stem = stem(file);
    let rest = stem.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let number = stem[..stem.len() - rest.len()].parse().ok();
    let name = rest.trim_start_matches(['_', '-', ' ', '.']);
    (number, if name.is_empty() { stem.clone() } else { name.to_owned() })
}

pub fn read(folder: &Path, files: &Files) -> Result<Artwork> {
    let mut paths = files.list(folder)?;
    let is_png = |path: &Path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
    paths.retain(|path| is_png(path) && !stem(path).starts_with('.'));
    paths.sort_by_key(|path| number_and_name(path));
    if paths.is_empty() {
        bail!(
            "{} is a folder with no PNGs to use as layers; a folder of scripts is for `limber batch`",
            folder.display()
        );
    }
    check_layers(paths.len(), 0)?;
    let mut drafts = Vec::new();
    let mut sizes = Vec::new();
    for path in &paths {
        let (size, bytes) = files.read(path, |file| Ok((picture_size(&file.bytes)?, file.bytes.clone())))?;
        let decode = move || Ok(Bitmap { image: decode_picture(&bytes)?, corner: IVec2::ZERO });
        drafts.push(Draft::new(number_and_name(path).1, Content::Picture(Packed::new(size[0] * size[1], decode))));
        sizes.push(size);
    }
    let canvas = [0, 1].map(|axis| sizes.iter().map(|size| size[axis]).max().unwrap_or(0));
    let mut artwork = draft::decode(canvas, drafts).map_err(|error| error.within(folder.display()))?;
    artwork.conventions.rigs_on_demand = true;
    let describe = |index: usize| format!("{} is {}x{}", paths[index].display(), sizes[index][0], sizes[index][1]);
    let misfit = sizes.iter().position(|&size| size != sizes[0]);
    artwork.unplaced = misfit.map(|misfit| format!("{} but {}", describe(misfit), describe(0)));
    Ok(artwork)
}
