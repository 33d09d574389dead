//! A layer's pixels as a file stores them: a rectangle anywhere on the canvas, or beyond it.

use glam::IVec2;

use crate::base::Image;

pub struct Bitmap {
    pub image: Image,
    /// Its top left pixel on the canvas.
    pub corner: IVec2,
}

/// A mask's pixels, from 0 for hidden to 255 for shown.
pub struct MaskBitmap {
    pub values: Vec<u8>,
    pub width: usize,
    pub corner: IVec2,
    /// Its value beyond its rectangle.
    pub outside: u8,
}

impl MaskBitmap {
    fn at(&self, pixel: IVec2) -> u8 {
        let inside = pixel - self.corner;
        if inside.min_element() < 0 || inside.x as usize >= self.width {
            return self.outside;
        }
        self.values.get(inside.y as usize * self.width + inside.x as usize).copied().unwrap_or(self.outside)
    }

    /// Whether [`Self::to_bitmap`] is drawn where the mask hides, instead of where it shows.
    pub fn conceals(&self) -> bool {
        self.outside >= 128
    }

    /// As the alpha of a picture that is clear beyond its rectangle.
    pub fn to_bitmap(&self) -> Bitmap {
        let alpha = |&value: &u8| [0, 0, 0, if self.conceals() { 255 - value } else { value }];
        let pixels: Vec<[u8; 4]> = self.values.iter().map(alpha).collect();
        Bitmap {
            image: Image { width: self.width, height: pixels.len() / self.width.max(1), pixels },
            corner: self.corner,
        }
    }
}

impl Bitmap {
    /// Multiplies its alpha by a mask. It then bends with the layer, and costs nothing to draw.
    pub fn apply_mask(&mut self, mask: &MaskBitmap) {
        for (y, row) in self.image.pixels.chunks_mut(self.image.width.max(1)).enumerate() {
            for (x, pixel) in row.iter_mut().enumerate().filter(|(_, pixel)| pixel[3] > 0) {
                let value = mask.at(self.corner + IVec2::new(x as i32, y as i32));
                pixel[3] = ((u32::from(pixel[3]) * u32::from(value) + 127) / 255) as u8;
            }
        }
    }

    /// The part of a row of the canvas, from one column up to another, that it covers; and that part's first column.
    fn row(&self, y: i32, [left, right]: [i32; 2]) -> (i32, &[[u8; 4]]) {
        let Image { width, height, pixels } = &self.image;
        let row = y - self.corner.y;
        let [from, to] = [left, right].map(|x| (x - self.corner.x).clamp(0, *width as i32) as usize);
        let is_covered = row >= 0 && (row as usize) < *height && from < to;
        (self.corner.x + from as i32, if is_covered { &pixels[row as usize * width..][from..to] } else { &[] })
    }

    /// The first pixel and the one past the last of what is drawn within a box of the canvas.
    pub(super) fn drawn_within(&self, [low, high]: [IVec2; 2]) -> Option<[IVec2; 2]> {
        let mut drawn = [IVec2::MAX, IVec2::MIN];
        for y in low.y.max(self.corner.y)..high.y.min(self.corner.y + self.image.height as i32) {
            let (start, row) = self.row(y, [low.x, high.x]);
            let is_drawn = |pixel: &[u8; 4]| pixel[3] > 0;
            if let Some(first) = row.iter().position(is_drawn) {
                let last = row.iter().rposition(is_drawn).unwrap_or(first);
                drawn[0] = drawn[0].min(IVec2::new(start + first as i32, y));
                drawn[1] = drawn[1].max(IVec2::new(start + last as i32, y) + 1);
            }
        }
        (drawn[0].x < drawn[1].x).then_some(drawn)
    }

    /// What it has in the box `drawn`, as a picture of `area` halved so many times. The area's sides divide evenly.
    pub(super) fn reduced(&self, drawn: [IVec2; 2], area: [IVec2; 2], halvings: usize) -> Image {
        let size = (area[1] - area[0]) >> halvings as u32;
        let mut image = Image::filled(size.x as usize, size.y as usize, [0; 4]);
        // Color is weighted by alpha, so that clear pixels lend none.
        let mut sums = vec![[0u32; 4]; image.width];
        for (index, reduced) in image.pixels.chunks_mut(image.width).enumerate() {
            let top = area[0].y + ((index as i32) << halvings);
            sums.fill([0; 4]);
            for y in top.max(drawn[0].y)..(top + (1 << halvings)).min(drawn[1].y) {
                let (start, row) = self.row(y, [drawn[0].x, drawn[1].x]);
                for (column, &[red, green, blue, alpha]) in ((start - area[0].x) as usize..).zip(row) {
                    let weighted = [red, green, blue, 1].map(|channel| u32::from(channel) * u32::from(alpha));
                    let sum = &mut sums[column >> halvings];
                    *sum = std::array::from_fn(|channel| sum[channel] + weighted[channel]);
                }
            }
            for (pixel, &[red, green, blue, alpha]) in reduced.iter_mut().zip(&sums).filter(|(_, sum)| sum[3] > 0) {
                let [red, green, blue] = [red, green, blue].map(|sum| ((sum + alpha / 2) / alpha) as u8);
                *pixel = [red, green, blue, ((alpha + (1 << (2 * halvings) >> 1)) >> (2 * halvings)) as u8];
            }
        }
        image
    }
}
