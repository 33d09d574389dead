//! Rigs any art as a humanoid: by its layers' names where they tell, and else by what it shows.

use std::sync::Arc;

use glam::Vec2;

use super::settings::{Settings, ViewChoice};
use crate::art::cutout::{cut_out, is_opaque};
use crate::art::{ArtLayer, Artwork, LayerContent, Medium, Raster};
use crate::base::{Notes, Origin, Result};
use crate::figure::{Figure, Puppet, PuppetSpec, names_a_head, rig_picture};
use crate::overlay::Overlaid;
use crate::render::render;
use crate::scene::{ActorSpec, Framing, Shot, ShotSpec};

/// The pixels on the longer side of a vector drawing that is made one picture, and the most for a painted one.
const VECTOR_SIDE: usize = 1024;
const MOST_SIDE: usize = 2048;

/// `finish` may add to the puppet before it finishes it.
pub fn rig_art(
    artwork: &Artwork,
    spec: &PuppetSpec,
    notes: &Notes,
    finish: impl FnOnce(Puppet) -> Result<Figure>,
) -> Result<Figure> {
    let is_unchanged = artwork.layers.iter().all(|layer| layer.visible && layer.opacity == 1.0);
    let is_plain = is_unchanged
        && artwork.medium != Medium::Vector
        && artwork.only_picture().is_some_and(|raster| raster.density == 1.0);
    let rigged = if is_plain {
        rig_picture(artwork, spec, notes)?
    } else if artwork.only_picture().is_none() && names_a_head(artwork) {
        return finish(Puppet::new(artwork, spec, true, notes)?);
    } else {
        rig_picture(&flattened(artwork, notes)?, spec, notes)?
    };
    finish(Puppet::new(&rigged.artwork, &rigged.spec, false, notes)?)
}

/// A shot of a figure's canvas, at its own size unless one is given.
pub fn canvas_shot(figure: Arc<Figure>, settings: Settings) -> Result<Shot> {
    let actor = ActorSpec::new("drawing".to_owned(), figure, Origin::default());
    let settings = Settings { view: Some(ViewChoice::Framed(Framing::Canvas)), ..settings };
    Shot::new(settings.apply(vec![ShotSpec::of("canvas".to_owned(), actor)])?.remove(0))
}

/// What an artwork shows at its start, as one layer on the same canvas, and with no background.
fn flattened(artwork: &Artwork, notes: &Notes) -> Result<Artwork> {
    if !artwork.frame_seconds.is_empty() {
        notes.add("only the first frame is rigged");
    } else if artwork.medium != Medium::Vector && artwork.only_picture().is_none() {
        notes.add("the layers are rigged as one picture, since none is named as a head or a part of one");
    }
    let figure = Puppet::new(artwork, &PuppetSpec::plain(1.0, None), false, notes)?.finish()?;
    let longer = artwork.pixels[0].max(artwork.pixels[1]);
    let side = if artwork.medium == Medium::Vector { VECTOR_SIDE } else { longer.min(MOST_SIDE) };
    let size = artwork.pixels.map(|own| ((own * side + longer / 2) / longer).max(1));
    let shot = canvas_shot(Arc::new(figure), Settings { size: Some(size), ..Settings::default() })?;
    let mut image = render(&Overlaid::new(&shot).frame(0.0)?, size);
    if is_opaque(&image) {
        match cut_out(&image, notes) {
            Ok(figure) => image = figure,
            Err(cause) => notes.add(format!("the whole picture is used: {cause}")),
        }
    }
    let raster = Raster::new(&image, Vec2::ZERO, side as f32 / artwork.size.max_element());
    let layers = vec![ArtLayer::new("picture", LayerContent::Picture(raster))];
    Ok(Artwork { size: artwork.size, medium: artwork.medium, ..Artwork::new(artwork.pixels, layers) })
}
