//! Pictures on surfaces, with smaller copies for when they are far away.

use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec4};

use crate::base::{Color, Image};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

/// A way to get a picture more finely than it is kept.
#[derive(Clone)]
pub struct Detail {
    /// How many times its sides can be doubled.
    pub doublings: usize,
    /// Gives it with its sides doubled so many times, with straight alpha.
    pub draw: Arc<dyn Fn(usize) -> Option<Image> + Send + Sync>,
}

pub struct Texture {
    /// Premultiplied, so that filtering takes no color from clear pixels.
    full: Image,
    /// Each half the size of the one before, made when first needed.
    smaller: OnceLock<Vec<Image>>,
    /// Each twice the size of the one before, made when first needed.
    larger: Vec<OnceLock<Option<Image>>>,
    detail: Option<Detail>,
    pub wrap: [Wrap; 2],
    /// Whether enlarged pixels stay square.
    pub crisp: bool,
}

/// Two textures are the same only if they are one.
impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a texture of {}", self.size())
    }
}

impl Texture {
    pub fn new(image: Image, wrap: [Wrap; 2], crisp: bool) -> Self {
        Self { full: premultiply(image), smaller: OnceLock::new(), larger: Vec::new(), detail: None, wrap, crisp }
    }

    pub fn with_detail(self, detail: Option<Detail>) -> Self {
        Self { larger: vec![OnceLock::new(); detail.as_ref().map_or(0, |detail| detail.doublings)], detail, ..self }
    }

    /// As it is printed on white, so that what was clear takes a material's own color.
    pub fn on_white(&self) -> Self {
        let opaque = |mut image: Image| {
            image.pixels.iter_mut().for_each(|pixel| *pixel = pixel.map(|level| level + (255 - pixel[3])));
            image
        };
        let detail = self.detail.clone().map(|Detail { doublings, draw }| Detail {
            doublings,
            draw: Arc::new(move |level| draw(level).map(premultiply).map(opaque)),
        });
        Self::new(opaque(self.full.clone()), self.wrap, self.crisp).with_detail(detail)
    }

    /// How many levels there are above the size at which it is kept.
    #[inline]
    pub fn doublings(&self) -> usize {
        self.larger.len()
    }

    /// Width and height in pixels.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.full.width as f32, self.full.height as f32)
    }

    /// The picture at full size, premultiplied.
    pub fn premultiplied(&self) -> &Image {
        &self.full
    }

    /// The premultiplied color of the pixel at `uv`, with no filtering.
    pub fn color_at(&self, uv: Vec2) -> Vec4 {
        let [x, y] = [0, 1].map(|axis| {
            let size = self.size()[axis] as i64;
            let index = i64::from((uv * self.size())[axis].floor() as i32);
            match self.wrap[axis] {
                Wrap::Repeat => index.rem_euclid(size),
                Wrap::Clamp => index.clamp(0, size - 1),
                Wrap::Mirror => index.rem_euclid(2 * size).min((-1 - index).rem_euclid(2 * size)),
            }
        });
        Color::from_bytes(self.full.pixels[y as usize * self.full.width + x as usize]).0
    }

    /// The picture at its very finest, halved so many times; premultiplied.
    #[inline]
    pub fn level(&self, level: usize) -> &Image {
        let halvings = match level.checked_sub(self.doublings()) {
            Some(0) => return &self.full,
            Some(halvings) => halvings,
            None => return self.doubled(self.doublings() - level),
        };
        let smaller = self.smaller.get_or_init(|| std::iter::successors(halved(&self.full), halved).collect());
        smaller.get(halvings - 1).or(smaller.last()).unwrap_or(&self.full)
    }

    #[cold]
    fn doubled(&self, doublings: usize) -> &Image {
        let draw = || (self.detail.as_ref()?.draw)(doublings).map(premultiply);
        self.larger[doublings - 1].get_or_init(draw).as_ref().unwrap_or(&self.full)
    }
}

fn premultiply(mut image: Image) -> Image {
    for pixel in image.pixels.iter_mut().filter(|pixel| pixel[3] < 255) {
        let alpha = u32::from(pixel[3]);
        for channel in &mut pixel[..3] {
            *channel = ((u32::from(*channel) * alpha + 127) / 255) as u8;
        }
    }
    image
}

fn halved(image: &Image) -> Option<Image> {
    if image.width == 1 && image.height == 1 {
        return None;
    }
    let (width, height) = (image.width.div_ceil(2), image.height.div_ceil(2));
    // The first of the two source pixels under each new one; an odd size spreads its overlap evenly.
    let source = |index: usize, new: usize, old: usize| {
        let first = (((2 * index + 1) * old).saturating_sub(new) / (2 * new)).min(old - 1);
        [first, (first + 1).min(old - 1)]
    };
    let columns: Vec<[usize; 2]> = (0..width).map(|x| source(x, width, image.width)).collect();
    let mut pixels = Vec::with_capacity(width * height);
    for y in 0..height {
        let rows = source(y, height, image.height).map(|row| &image.pixels[row * image.width..][..image.width]);
        pixels.extend(columns.iter().map(|&[left, right]| {
            let block = [rows[0][left], rows[0][right], rows[1][left], rows[1][right]];
            [0, 1, 2, 3]
                .map(|channel| ((block.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>() + 2) / 4) as u8)
        }));
    }
    Some(Image { width, height, pixels })
}
