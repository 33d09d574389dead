//! Colors for the clear pixels of a picture, for a codec that stores color and alpha apart.
//!
//! Left black, they would make the silhouette a second edge to pay for, and darken it where chroma is averaged.

use glam::{Vec3A, Vec4};

use super::pixel::Rgba;
use crate::base::Image;

/// Colors multiplied by how well each is known, which is in `w`, from 0 to 1.
struct Level {
    width: usize,
    height: usize,
    cells: Vec<Vec4>,
}

/// The picture with the colors of its rim spread smoothly over what is clear. No alpha changes.
pub fn bleed(image: &Image) -> Image {
    let Image { width, height, ref pixels } = *image;
    let is_clear = |x: usize, y: usize| x < width && y < height && pixels[y * width + x][3] == 0;
    let rim = |(place, &[red, green, blue, alpha]): (usize, &Rgba)| {
        let x = place % width;
        let y = place / width;
        let beside = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
        let is_rim = alpha != 0 && beside.into_iter().any(|(x, y)| is_clear(x, y));
        if is_rim { Vec4::from([red, green, blue, 1].map(f32::from)) } else { Vec4::ZERO }
    };
    let filled = Level { width, height, cells: pixels.iter().enumerate().map(rim).collect() }.filled();
    let paint = |(&pixel, &color): (&Rgba, &Vec4)| {
        let [red, green, blue] = (Vec3A::from_vec4(color) + 0.5).to_array().map(|channel| channel as u8);
        if pixel[3] == 0 { [red, green, blue, 0] } else { pixel }
    };
    Image { width, height, pixels: pixels.iter().zip(&filled.cells).map(paint).collect() }
}

impl Level {
    /// What a cell does not know, it takes from a copy of half the size.
    fn filled(mut self) -> Self {
        if self.cells.len() > 1 {
            let coarse = self.halved().filled();
            for (y, row) in self.cells.chunks_mut(self.width).enumerate() {
                for (x, cell) in row.iter_mut().enumerate() {
                    *cell += coarse.doubled_at(x, y) * (1.0 - cell.w);
                }
            }
        }
        self
    }

    fn halved(&self) -> Self {
        let width = self.width.div_ceil(2);
        let height = self.height.div_ceil(2);
        let mut cells = vec![Vec4::ZERO; width * height];
        for (y, row) in self.cells.chunks(self.width).enumerate() {
            for (x, cell) in row.iter().enumerate() {
                cells[y / 2 * width + x / 2] += cell;
            }
        }
        for cell in &mut cells {
            *cell /= cell.w.max(1.0);
        }
        Self { width, height, cells }
    }

    /// Bilinear, at a cell of the level twice as large.
    fn doubled_at(&self, x: usize, y: usize) -> Vec4 {
        let second_nearest =
            |at: usize, size: usize| if at % 2 == 1 { (at / 2 + 1).min(size - 1) } else { (at / 2).saturating_sub(1) };
        let row = |row: usize| {
            let cells = &self.cells[row * self.width..];
            cells[x / 2] * 0.75 + cells[second_nearest(x, self.width)] * 0.25
        };
        row(y / 2) * 0.75 + row(second_nearest(y, self.height)) * 0.25
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_clear_takes_the_color_of_the_rim_and_stays_clear() {
        let outline = [40, 30, 60, 255];
        let fill = [250, 200, 0, 255];
        let at = |place: usize| match (place % 21).abs_diff(7).max((place / 21).abs_diff(6)) {
            0..3 => fill,
            3 => outline,
            _ => [0; 4],
        };
        let image = Image { width: 21, height: 13, pixels: (0..21 * 13).map(at).collect() };
        for (before, after) in image.pixels.iter().zip(bleed(&image).pixels) {
            assert_eq!(after, if before[3] == 0 { [40, 30, 60, 0] } else { *before });
        }
    }
}
