//! A layer's picture, cropped to what is drawn, and kept only as finely as is usually needed.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::bitmap::Bitmap;
use crate::base::{Image, Result};
use crate::mesh::{Detail, Texture, Wrap};

/// Clear pixels kept around a layer, so that filtering fades its edge instead of cutting it.
const PADDING: i32 = 4;
/// A canvas with a side over the first is kept at the second or less, until a picture needs more of it.
const LARGE_CANVAS: usize = 1024;
const KEPT_SIDE: usize = 512;
/// The most times that a vector layer is drawn again twice as finely, and the most pixels that it then has.
const MOST_DOUBLINGS: usize = 4;
const MOST_VECTOR_PIXELS: usize = 1 << 24;

#[derive(Clone)]
pub struct Raster {
    pub image: Arc<Image>,
    /// The picture's top left corner on the canvas.
    pub corner: Vec2,
    /// Pixels of the picture to one unit of the canvas.
    pub density: f32,
    /// The corners of what is drawn, on the canvas.
    pub drawn: [Vec2; 2],
    detail: Option<Detail>,
}

impl Raster {
    /// The part of a picture that is not clear, or nothing if all is. Its top left is at `corner` on the canvas.
    pub fn new(image: &Image, corner: Vec2, density: f32) -> Option<Self> {
        let bitmap = Bitmap { image: image.clone(), corner: IVec2::ZERO };
        let drawn = bitmap.drawn_within([IVec2::ZERO, IVec2::MAX])?;
        let area = [drawn[0] - PADDING, drawn[1] + PADDING];
        let place = |pixel: IVec2| corner + pixel.as_vec2() / density;
        let image = Arc::new(bitmap.reduced(drawn, area, 0));
        Some(Self { image, corner: place(area[0]), density, drawn: drawn.map(place), detail: None })
    }

    /// What `decode` gives, as far as it lies on a canvas of some pixels. On a large canvas it is kept smaller, and
    /// `decode` is called again if a picture needs it finer: so that must not use the thread pool, or change its result.
    pub fn decoded(
        canvas: [usize; 2],
        decode: impl Fn() -> Result<Bitmap> + Send + Sync + 'static,
    ) -> Result<Option<Self>> {
        let bitmap = decode()?;
        let Some(drawn) = bitmap.drawn_within([IVec2::ZERO, IVec2::new(canvas[0] as i32, canvas[1] as i32)]) else {
            return Ok(None);
        };
        let side = canvas[0].max(canvas[1]);
        let halvings = if side > LARGE_CANVAS { side.div_ceil(KEPT_SIDE).next_power_of_two().ilog2() } else { 0 };
        // On one grid for the whole canvas, so that the edges of layers still meet when they are halved.
        let area = [(drawn[0] >> halvings) - PADDING, ((drawn[1] - 1) >> halvings) + 1 + PADDING]
            .map(|corner| corner << halvings);
        let halvings = halvings as usize;
        let image = Arc::new(bitmap.reduced(drawn, area, halvings));
        let draw = move |doublings: usize| Some(decode().ok()?.reduced(drawn, area, halvings - doublings));
        Ok(Some(Self {
            image,
            corner: area[0].as_vec2(),
            density: 1.0 / (1 << halvings) as f32,
            drawn: drawn.map(|corner| corner.as_vec2()),
            detail: (halvings > 0).then(|| Detail { doublings: halvings, draw: Arc::new(draw) }),
        }))
    }

    /// Lets a picture that needs it finer have it drawn again. `draw` is given the top left corner on the canvas, the
    /// pixels to a unit and the size in pixels. It must not use the thread pool.
    pub fn redrawn_by(self, draw: impl Fn(Vec2, f32, [usize; 2]) -> Option<Image> + Send + Sync + 'static) -> Self {
        let Self { corner, density, .. } = self;
        let size = [self.image.width, self.image.height];
        let fits = |doublings: &usize| (size[0] * size[1]) << (2 * doublings) <= MOST_VECTOR_PIXELS;
        let doublings = (0..=MOST_DOUBLINGS).rfind(fits).unwrap_or(0);
        let draw =
            move |doublings: usize| draw(corner, density * (1 << doublings) as f32, size.map(|side| side << doublings));
        Self { detail: Some(Detail { doublings, draw: Arc::new(draw) }), ..self }
    }

    pub fn texture(&self, crisp: bool) -> Texture {
        Texture::new(Image::clone(&self.image), [Wrap::Clamp; 2], crisp).with_detail(self.detail.clone())
    }

    /// The pixel at a point of the canvas; clear beyond the picture.
    pub fn color_at(&self, point: Vec2) -> [u8; 4] {
        let pixel = ((point - self.corner) * self.density).floor();
        let is_inside = pixel.min_element() >= 0.0
            && (pixel.x as usize) < self.image.width
            && (pixel.y as usize) < self.image.height;
        if is_inside { self.image.pixels[pixel.y as usize * self.image.width + pixel.x as usize] } else { [0; 4] }
    }

    pub fn shift(&mut self, offset: Vec2) {
        self.corner += offset;
        self.drawn = self.drawn.map(|corner| corner + offset);
    }
}
