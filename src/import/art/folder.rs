//! A folder of PNGs, one for each layer.

use std::path::Path;

use glam::Vec2;

use crate::art::{ArtLayer, Artwork, check_layers, extent_of};
use crate::base::{Result, bail};
use crate::import::files::{Files, stem};
use crate::import::picture::decode_picture;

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
    let mut artwork = Artwork::default();
    for path in &paths {
        let image = files.read(path, |file| decode_picture(&file.bytes))?;
        let size = extent_of(&image);
        if artwork.size != Vec2::ZERO && artwork.size != size {
            bail!(
                "{} is {}x{} but the layers before it are {}x{}; export each at the size of the whole canvas",
                path.display(),
                size.x,
                size.y,
                artwork.size.x,
                artwork.size.y
            );
        }
        artwork.size = size;
        check_layers(paths.len(), size)?;
        artwork.layers.extend(ArtLayer::cropped(number_and_name(path).1, &image, Vec2::ZERO, 1.0));
    }
    Ok(artwork)
}
