//! Reads a texture for a block of pixels, filtered so that it neither shimmers nor turns blocky.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};

use super::lanes::{Colors, each, lerp, saturate, unpack};
use crate::base::Image;
use crate::mesh::{Texture, Wrap};

/// A texture at one level of detail.
#[derive(Clone, Copy)]
pub(super) struct TextureSampler<'a> {
    finer: &'a Image,
    /// With its share, if it has any.
    coarser: Option<(&'a Image, f32)>,
    wrap: [Wrap; 2],
    is_crisp: bool,
}

impl<'a> TextureSampler<'a> {
    /// `detail` is log₂ of the texture pixels that one screen pixel spans.
    #[inline]
    pub fn new(texture: &'a Texture, detail: f32) -> Self {
        let detail = detail + texture.doublings() as f32;
        let finer = detail as usize;
        // Blending only near the changeover keeps most pixels at one level: sharper, and half the work.
        let share = (detail - finer as f32 - 0.5) * 2.5 + 0.5;
        Self {
            finer: texture.level(finer.saturating_add(usize::from(share >= 1.0))),
            coarser: (share > 0.0 && share < 1.0).then(|| (texture.level(finer + 1), share)),
            wrap: texture.wrap,
            is_crisp: texture.crisp && detail <= 0.0,
        }
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, uv: [f32x8<S>; 2]) -> Colors<S> {
        let uv = each!(axis in ..2 => saturate(match self.wrap[axis] {
            Wrap::Clamp => uv[axis],
            Wrap::Repeat => uv[axis] - uv[axis].floor(),
            Wrap::Mirror => (uv[axis] - (uv[axis] * 0.5 + 0.5).floor() * 2.0).abs(),
        }));
        let finer = self.bilinear(simd, self.finer, uv);
        let Some((image, share)) = self.coarser else { return finer };
        let coarser = self.bilinear(simd, image, uv);
        each!(channel in ..4 => lerp(finer[channel], coarser[channel], f32x8::splat(simd, share)))
    }

    #[inline(always)]
    fn bilinear<S: Simd>(&self, simd: S, image: &Image, [u, v]: [f32x8<S>; 2]) -> Colors<S> {
        let (columns, across) = self.neighbors(simd, u, image.width as i32, self.wrap[0]);
        let (rows, down) = self.neighbors(simd, v, image.height as i32, self.wrap[1]);
        let [top, bottom] = each!(row in ..2 => {
            let start = rows[row] * image.width as i32;
            let [left, right] = each!(column in ..2 => gather(simd, &image.pixels, start + columns[column]));
            // Two channels in each word, so that one multiplication weights both.
            unpack(each!(word in ..2 => {
                let (left, right) = (left >> (8 * word as u32) & 0x00ff_00ff, right >> (8 * word as u32) & 0x00ff_00ff);
                (left << 8) + (right - left) * across
            }))
        });
        let down = down.to_float::<f32x8<S>>() * (1.0 / 256.0);
        each!(channel in ..4 => lerp(top[channel], bottom[channel], down) * (1.0 / (255.0 * 256.0)))
    }

    /// The two pixels that a coordinate from 0 to 1 lies between, and how far toward the second it is, in 256ths.
    #[inline(always)]
    fn neighbors<S: Simd>(&self, simd: S, coordinate: f32x8<S>, size: i32, wrap: Wrap) -> ([i32x8<S>; 2], i32x8<S>) {
        let fixed = if self.is_crisp {
            (coordinate * size as f32).to_int::<i32x8<S>>() << 8
        } else {
            (coordinate * (size as f32 * 256.0) + 0.5).to_int::<i32x8<S>>() - 128
        };
        let first = (fixed >> 8).min(size - 1);
        let [before, beyond] = if wrap == Wrap::Repeat { [size - 1, 0] } else { [0, size - 1] };
        let pixels = [
            first.simd_lt(0).select(i32x8::splat(simd, before), first),
            first.simd_eq(size - 1).select(i32x8::splat(simd, beyond), first + 1),
        ];
        (pixels, fixed & 255)
    }
}

#[inline(always)]
fn gather<S: Simd>(simd: S, pixels: &[[u8; 4]], places: i32x8<S>) -> i32x8<S> {
    let places = places.to_array();
    let texels = each!(lane in ..8 => i32::from_le_bytes(pixels[places[lane] as u32 as usize]));
    i32x8::load_array(simd, texels)
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;

    /// A black pixel and a white one, whose centers are at 0.25 and 0.75.
    #[test]
    fn it_blends_between_centers_and_wraps_as_told() {
        let across = [0.25, 0.375, 0.75, 1.0, 1.25, -0.125, -0.75, 2.5];
        for (wrap, crisp, wanted) in [
            (Wrap::Clamp, false, [0.0, 0.25, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0]),
            (Wrap::Repeat, false, [0.0, 0.25, 1.0, 0.5, 0.0, 0.75, 0.0, 0.5]),
            (Wrap::Mirror, false, [0.0, 0.25, 1.0, 1.0, 1.0, 0.0, 1.0, 0.5]),
            (Wrap::Repeat, true, [0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0, 1.0]),
        ] {
            let image = Image { width: 2, height: 1, pixels: vec![[0, 0, 0, 255], [255; 4]] };
            let texture = Texture::new(image, [wrap; 2], crisp);
            let reds = dispatch!(crate::base::simd::level(), simd => {
                let uv = [f32x8::load_array(simd, across), f32x8::splat(simd, f32::NAN)];
                TextureSampler::new(&texture, 0.0).at(simd, uv)[0].to_array()
            });
            assert!(reds.iter().zip(wanted).all(|(red, wanted)| (red - wanted).abs() < 1e-5), "{wrap:?}: {reds:?}");
        }
    }
}
