//! Reads a picture without its background.

use std::path::{Path, PathBuf};

use glam::{IVec2, Vec2};
use serde::Serialize;

use super::read::read_art;
use crate::art::cutout::{apply_mask, cut_out, is_opaque};
use crate::art::grid::{Grid, center_of};
use crate::art::{ArtLayer, Artwork, Cel, LayerContent, Medium, Raster};
use crate::base::{Error, Image, Notes, Result, bail};
use crate::import::{Files, decode_picture};

/// Whether a picture's background is removed, and how.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Cutout {
    Never,
    /// Only from a still, opaque picture. One in which no figure is found stays whole, with a note.
    IfOpaque,
    Always,
    /// By the picture in this file. A batch goes by the file's contents, so its name is not serialized.
    Mask(#[serde(skip)] PathBuf),
}

/// As [`read_art`]. The canvas keeps its size.
pub fn read_art_cut_out(path: &Path, cutout: &Cutout, files: &Files) -> Result<Artwork> {
    let mut artwork = read_art(path, files)?;
    let notes = Notes::default();
    let outcome = match cutout {
        Cutout::Never => Ok(()),
        Cutout::IfOpaque => {
            cut_if_opaque(&mut artwork, &notes);
            Ok(())
        }
        Cutout::Always => cut_pictures(&mut artwork, &notes, |image| cut_out(image, &notes)),
        Cutout::Mask(mask) => {
            let mask = files.read(mask, |file| decode_picture(&file.bytes))?;
            cut_pictures(&mut artwork, &notes, |image| apply_mask(image, &mask))
        }
    };
    files.notes.extend(notes.about(path.display()).list());
    outcome.map(|()| artwork).map_err(|cause| Error::file("cut out", path, cause))
}

fn cut_if_opaque(artwork: &mut Artwork, notes: &Notes) {
    let canvas = artwork.pixels;
    let Ok(LayerContent::Picture(Some(raster))) = only_layer(artwork) else { return };
    let Some(image) = on_canvas(raster, canvas).ok().filter(is_opaque) else { return };
    match cut_out(&image, notes).and_then(|figure| to_raster(&figure)) {
        Ok(figure) => *raster = figure,
        Err(cause) => notes.add(format!("the whole picture is used: {cause}")),
    }
}

/// Replaces a drawing's one picture, or each frame of it.
fn cut_pictures(artwork: &mut Artwork, notes: &Notes, cut: impl Fn(&Image) -> Result<Image>) -> Result<()> {
    let canvas = artwork.pixels;
    let cut = |raster: &Raster| to_raster(&cut(&on_canvas(raster, canvas)?)?);
    match only_layer(artwork)? {
        LayerContent::Picture(Some(raster)) => *raster = cut(raster)?,
        LayerContent::Cels(cels) => *cels = cut_frames(cels, notes, cut)?,
        _ => bail!("nothing is drawn in it"),
    }
    Ok(())
}

/// A figure may leave the picture for some frames, so it is an error only if none can be cut.
fn cut_frames(cels: &[Cel], notes: &Notes, cut: impl Fn(&Raster) -> Result<Raster>) -> Result<Vec<Cel>> {
    let mut kept = Vec::new();
    let mut failure = None;
    for Cel { raster, frames } in cels {
        match cut(raster) {
            Ok(raster) => kept.push(Cel { raster, frames: frames.clone() }),
            Err(cause) => failure = Some(cause),
        }
    }
    match failure {
        Some(cause) if kept.is_empty() => return Err(cause),
        Some(_) => notes.add("the frames in which no figure was found are left empty"),
        None => {}
    }
    Ok(kept)
}

fn only_layer(artwork: &mut Artwork) -> Result<&mut LayerContent> {
    match &mut artwork.layers[..] {
        _ if artwork.medium == Medium::Vector => bail!("it is a vector drawing; delete or hide its background instead"),
        [] | [_, _, ..] | [ArtLayer { content: LayerContent::Group(_), .. }] => {
            bail!("it has layers; hide its background layer instead, or export it as one PNG")
        }
        [layer] => Ok(&mut layer.content),
    }
}

/// A layer as a picture of the whole canvas.
fn on_canvas(raster: &Raster, [width, height]: [usize; 2]) -> Result<Image> {
    if raster.density != 1.0 {
        bail!("a layered file of this size is not kept pixel for pixel; export it as a PNG");
    }
    let size = IVec2::new(width as i32, height as i32);
    Ok(Grid::from_fn(size, |pixel| raster.color_at(center_of(pixel))).into_image())
}

fn to_raster(figure: &Image) -> Result<Raster> {
    Raster::new(figure, Vec2::ZERO, 1.0).ok_or_else(|| Error::new("nothing is left of it"))
}
