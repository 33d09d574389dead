//! The small copy of a picture that is analyzed, and colors as numbers. A pixel is of the picture, a cell of the copy.

use glam::{IVec2, Vec2, Vec3};

use super::filter::tabulate;
use crate::art::grid::{Grid, center_of};
use crate::base::Image;

/// The most cells on a side.
const SIDE: usize = 512;
/// The share of each channel in brightness, as JPEG has it.
const LUMA: Vec3 = Vec3::new(0.299, 0.587, 0.114);

pub struct Reduced {
    /// In sRGB levels, from 0 to 255.
    pub colors: Grid<Vec3>,
    /// Pixels along the side of a cell.
    pub factor: i32,
}

impl Reduced {
    pub fn of(image: &Image) -> Self {
        let factor = image.width.max(image.height).div_ceil(SIDE).max(1) as i32;
        let size = size_of_image(image);
        let mean = |cell| {
            let pixels = pixels_of(cell, factor, size);
            let add = |(sum, count), pixel| (sum + color_of(pixel_at(image, pixel)), count + 1.0);
            let (sum, count): (Vec3, f32) = pixels.fold((Vec3::ZERO, 0.0), add);
            sum / count
        };
        Self { colors: tabulate((size + factor - 1) / factor, mean), factor }
    }

    /// Where a pixel's center is among the cells.
    pub fn point_of(&self, pixel: IVec2) -> Vec2 {
        center_of(pixel) / self.factor as f32
    }
}

/// The pixels that a cell covers, in a picture of some size.
pub fn pixels_of(cell: IVec2, factor: i32, size: IVec2) -> impl Iterator<Item = IVec2> {
    let (low, high) = (cell * factor, ((cell + 1) * factor).min(size));
    (low.y..high.y).flat_map(move |y| (low.x..high.x).map(move |x| IVec2::new(x, y)))
}

pub fn size_of_image(image: &Image) -> IVec2 {
    IVec2::new(image.width as i32, image.height as i32)
}

pub fn pixel_at(image: &Image, pixel: IVec2) -> [u8; 4] {
    image.pixels[pixel.y as usize * image.width + pixel.x as usize]
}

pub fn color_of([red, green, blue, _]: [u8; 4]) -> Vec3 {
    Vec3::new(red.into(), green.into(), blue.into())
}

/// `alpha` is from 0 to 1.
pub fn to_pixel(color: Vec3, alpha: f32) -> [u8; 4] {
    color.extend(alpha * 255.0).to_array().map(|level| (level + 0.5) as u8)
}

pub fn luma(color: Vec3) -> f32 {
    color.dot(LUMA)
}

/// A color's luma and its two color differences. Those count for less, because JPEG keeps them badly.
pub fn to_luma_chroma(color: Vec3) -> Vec3 {
    let luma = luma(color);
    Vec3::new(luma, 0.4 * (color.z - luma), 0.5 * (color.x - luma))
}

/// How unlike two colors are, in levels of gray.
pub fn difference(a: Vec3, b: Vec3) -> f32 {
    to_luma_chroma(a - b).length()
}
