//! The frames of a GIF, WebP or APNG, as one layer of cels.

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::FRAME_PIXELS;
use crate::art::{Artwork, Cel, LayerContent, Raster};
use crate::base::{Error, Image, Notes, Result, limits};

/// Browsers show a frame that asks for the first or less for the second, and files are made to look right there.
const TINY_SECONDS: f64 = 0.010;
const USUAL_SECONDS: f64 = 0.1;

/// `frames` gives each whole picture, with the seconds that it asks for.
pub fn read(name: String, mut frames: impl Iterator<Item = Result<(Image, f64)>>, notes: &Notes) -> Result<Artwork> {
    let first = frames.next().ok_or_else(|| Error::new("it has no frames"))??;
    let mut artwork = Artwork::of(name, &first.0);
    let mut cels = Vec::<Cel>::new();
    let mut seconds = Vec::new();
    let mut cel_of_hash = FxHashMap::default();
    let mut kept_pixels = 0;
    let too_long = |error: Error| Error::new(format!("{error}; make the animation shorter or smaller"));
    for (index, frame) in std::iter::once(Ok(first)).chain(frames).enumerate() {
        let Ok((image, asked)) = frame else {
            notes.add(format!("it is damaged after frame {index}, and ends there; save it again"));
            break;
        };
        limits::check(index + 1, limits::FRAMES, "frames").map_err(too_long)?;
        limits::check((index + 1) * image.pixels.len(), limits::LAYER_PIXELS, "pixels in all frames")
            .map_err(too_long)?;
        seconds.push(if asked <= TINY_SECONDS { USUAL_SECONDS } else { asked });
        let cel = *cel_of_hash.entry(blake3::hash(image.pixels.as_flattened())).or_insert_with(|| {
            let raster = Raster::new(&image, Vec2::ZERO, 1.0)?;
            kept_pixels += raster.image.pixels.len();
            cels.push(Cel { raster, frames: Vec::new() });
            Some(cels.len() - 1)
        });
        limits::check(cels.len(), limits::LAYERS, "different frames").map_err(too_long)?;
        limits::check(kept_pixels, FRAME_PIXELS, "pixels in different frames").map_err(too_long)?;
        if let Some(cel) = cel {
            cels[cel].frames.push(index);
        }
    }
    if seconds.len() > 1 {
        artwork.layers[0].content = LayerContent::Cels(cels);
        artwork.frame_seconds = seconds;
    }
    Ok(artwork)
}
