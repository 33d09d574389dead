//! Pictures on surfaces, filtered so that they neither shimmer nor turn blocky.

use std::sync::OnceLock;

use glam::{Vec2, Vec4};

use crate::base::Image;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Debug)]
pub struct Texture {
    /// Premultiplied, so that filtering takes no colour from clear pixels.
    full: Image,
    /// Each half the size of the one before, made when first needed.
    smaller: OnceLock<Vec<Image>>,
    pub wrap: [Wrap; 2],
    /// Whether enlarged pixels stay square.
    pub crisp: bool,
}

impl Texture {
    pub fn new(mut image: Image, wrap: [Wrap; 2], crisp: bool) -> Self {
        for pixel in image.pixels.iter_mut().filter(|pixel| pixel[3] < 255) {
            let alpha = u32::from(pixel[3]);
            pixel[..3].iter_mut().for_each(|channel| *channel = ((u32::from(*channel) * alpha + 127) / 255) as u8);
        }
        Self { full: image, smaller: OnceLock::new(), wrap, crisp }
    }

    /// Width and height in pixels.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.full.width as f32, self.full.height as f32)
    }

    /// The picture at full size, premultiplied.
    pub fn premultiplied(&self) -> &Image {
        &self.full
    }

    /// The premultiplied colour at `uv`. `detail` is log₂ of the texture pixels that one screen pixel spans.
    #[inline]
    pub fn sample(&self, uv: Vec2, detail: f32) -> Vec4 {
        if detail <= 0.0 {
            let snapped = || ((uv * self.size()).floor() + 0.5) / self.size();
            return self.bilinear(&self.full, if self.crisp { snapped() } else { uv });
        }
        let smaller = self.smaller.get_or_init(|| std::iter::successors(halved(&self.full), halved).collect());
        let level = |level: usize| level.min(smaller.len()).checked_sub(1).map_or(&self.full, |level| &smaller[level]);
        let finer = detail as usize;
        // Blending only near the changeover keeps most pixels at one level: sharper, and half the work.
        match (detail - finer as f32 - 0.5) * 2.5 + 0.5 {
            share if share <= 0.0 => self.bilinear(level(finer), uv),
            share if share >= 1.0 => self.bilinear(level(finer + 1), uv),
            share => self.bilinear(level(finer), uv).lerp(self.bilinear(level(finer + 1), uv), share),
        }
    }

    #[inline]
    fn bilinear(&self, image: &Image, uv: Vec2) -> Vec4 {
        let (columns, across) = neighbours(uv.x, image.width, self.wrap[0]);
        let (rows, down) = neighbours(uv.y, image.height, self.wrap[1]);
        // Four 16-bit channels in one word, so that one multiplication weights them all.
        let texel = |row: usize, column: usize| {
            let packed = u64::from(u32::from_le_bytes(image.pixels[row * image.width + column]));
            (packed | packed << 24) & 0x00ff_00ff_00ff_00ff
        };
        let row = |row: usize| texel(row, columns[0]) * (256 - across) + texel(row, columns[1]) * across;
        let unpack = |word: u64| Vec4::from([0, 32, 16, 48].map(|shift| f32::from((word >> shift) as u16)));
        let (top, bottom) = (unpack(row(rows[0])), unpack(row(rows[1])));
        (top + (bottom - top) * (down as f32 / 256.0)) * (1.0 / (255.0 * 256.0))
    }
}

/// The two pixels that a coordinate lies between, and how far toward the second it is, in 256ths.
#[inline]
fn neighbours(coordinate: f32, size: usize, wrap: Wrap) -> ([usize; 2], u64) {
    let fixed = i64::from((coordinate * size as f32 * 256.0 + 0.5) as i32) - 128;
    let (first, size) = (fixed >> 8, size as i64);
    let wrapped = |index: i64| match wrap {
        _ if (0..size).contains(&index) => index,
        Wrap::Repeat => index.rem_euclid(size),
        Wrap::Clamp => index.clamp(0, size - 1),
        Wrap::Mirror => index.rem_euclid(2 * size).min((-1 - index).rem_euclid(2 * size)),
    };
    ([wrapped(first) as usize, wrapped(first + 1) as usize], (fixed & 255) as u64)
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
