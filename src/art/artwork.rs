//! An artist's drawing as layers, whatever file it came from.

use glam::Vec2;

use crate::base::{Image, Result, limits};

/// Clear pixels kept around a layer, so that filtering fades its edge instead of cutting it.
const PADDING: usize = 4;

/// Positions are in the drawing's own pixels, from its top left.
#[derive(Default)]
pub struct Artwork {
    pub size: Vec2,
    /// From the back to the front. Empty ones are left out.
    pub layers: Vec<ArtLayer>,
}

pub struct ArtLayer {
    pub name: String,
    pub image: Image,
    /// The picture's top left corner on the canvas.
    pub corner: Vec2,
    /// Pixels of the picture to one of the canvas.
    pub density: f32,
    pub visible: bool,
}

impl ArtLayer {
    /// The part of a picture that is not clear, or nothing if all is.
    pub fn cropped(name: String, image: &Image, corner: Vec2, density: f32) -> Option<Self> {
        let rows = || image.pixels.chunks(image.width);
        let is_drawn = |pixel: &[u8; 4]| pixel[3] > 0;
        let (top, bottom) =
            (rows().position(|row| row.iter().any(is_drawn))?, rows().rposition(|row| row.iter().any(is_drawn))?);
        let left = rows().filter_map(|row| row.iter().position(is_drawn)).min()?;
        let right = rows().filter_map(|row| row.iter().rposition(is_drawn)).max()?;
        let mut cropped = Image::filled(right - left + 1 + 2 * PADDING, bottom - top + 1 + 2 * PADDING, [0; 4]);
        for (to, from) in cropped.pixels.chunks_mut(cropped.width).skip(PADDING).zip(rows().take(bottom + 1).skip(top))
        {
            to[PADDING..][..=right - left].copy_from_slice(&from[left..=right]);
        }
        let corner = corner + (Vec2::new(left as f32, top as f32) - PADDING as f32) / density;
        Some(Self { name, image: cropped, corner, density, visible: true })
    }

    /// The corners of what is drawn, on the canvas.
    pub fn drawn(&self) -> [Vec2; 2] {
        [Vec2::splat(PADDING as f32), extent_of(&self.image) - PADDING as f32]
            .map(|corner| self.corner + corner / self.density)
    }
}

/// Holds a drawing of `count` layers, each of some size, to the limits. Layers are read one at a time.
pub fn check_layers(count: usize, size: Vec2) -> Result<()> {
    limits::check(count, limits::LAYERS, "layers")?;
    limits::check(count.saturating_mul(size.element_product() as usize), limits::LAYER_PIXELS, "pixels in all layers")
}

impl Artwork {
    pub fn of(name: String, image: &Image) -> Self {
        Self {
            size: extent_of(image),
            layers: ArtLayer::cropped(name, image, Vec2::ZERO, 1.0).into_iter().collect(),
            ..Self::default()
        }
    }
}

pub fn extent_of(image: &Image) -> Vec2 {
    Vec2::new(image.width as f32, image.height as f32)
}
