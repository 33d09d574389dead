//! A material's pictures as textures.

use std::sync::Arc;

use glam::Vec4;

use crate::base::{Color, Image, Result};
use crate::import::model::allowance::Allowance;
use crate::import::picture::decode_texture;
use crate::mesh::{ImageContent, SourceImage, SourceTexture, Texture, Wrap};

const NEAREST: f64 = 9728.0;
const CLAMP_TO_EDGE: f64 = 33071.0;
const MIRRORED_REPEAT: f64 = 33648.0;

/// A picture with its alpha and without. Colors are multiplied by alpha, so one texture cannot serve as both.
#[derive(Clone)]
pub struct TexturePair {
    pub whole: Arc<Texture>,
    pub solid: Arc<Texture>,
}

impl TexturePair {
    /// Both are one if the picture is opaque, or if its alpha is not wanted.
    pub fn new(mut picture: Image, source: &SourceTexture, keeps_alpha: bool) -> Self {
        let setting = |name: &str| source.sampler[name].as_f64();
        let wrap = ["wrapS", "wrapT"].map(|axis| match setting(axis) {
            Some(CLAMP_TO_EDGE) => Wrap::Clamp,
            Some(MIRRORED_REPEAT) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let texture = |picture| Arc::new(Texture::new(picture, wrap, setting("magFilter") == Some(NEAREST)));
        let has_alpha = keeps_alpha && picture.pixels.iter().any(|pixel| pixel[3] < 255);
        let whole = has_alpha.then(|| texture(picture.clone()));
        picture.pixels.iter_mut().for_each(|pixel| pixel[3] = 255);
        let solid = texture(picture);
        Self { whole: whole.unwrap_or_else(|| solid.clone()), solid }
    }
}

pub fn decode(image: &SourceImage, allowance: &Allowance) -> Result<Image> {
    let picture = match &image.content {
        ImageContent::Encoded(bytes) => decode_texture(bytes).map_err(|error| error.within(&image.label))?,
        ImageContent::Pixels(picture) => picture.clone(),
    };
    allowance.spend(4 * picture.pixels.len())?;
    Ok(picture)
}

/// Mixes two pictures that cover the same surface, at the size of the larger. With no `first`, that is white.
pub fn combined(first: Option<Image>, second: &Image, mix: impl Fn(Vec4, Vec4) -> Vec4) -> Image {
    let first = first.unwrap_or_else(|| Image::filled(1, 1, [255; 4]));
    let Image { width, height, .. } = *if first.pixels.len() > second.pixels.len() { &first } else { second };
    let mixed = |index: usize| {
        let nearest = |image: &Image| {
            let column = index % width * image.width / width;
            let row = index / width * image.height / height;
            Color::from_bytes(image.pixels[row * image.width + column]).0
        };
        Color(mix(nearest(&first), nearest(second))).to_bytes()
    };
    Image { width, height, pixels: (0..width * height).map(mixed).collect() }
}
