//! One frame of a GIF, compressed with what is known of the frames before and after it.

use std::sync::Arc;

use fearless_simd::dispatch;

use super::choices::{Freedom, Pixels, Substitutes};
use super::indexed::{Cutout, Indexed};
use super::lzw;
use crate::base::{PixelRect, simd};
use crate::export::color::palette::Palette;
use crate::export::color::pixel::Rgba;
use crate::export::encode::patch::cut;

/// What a frame paints.
pub struct GifPatch {
    pub area: PixelRect,
    /// What the frame before left clear.
    pub wiped_before: PixelRect,
    /// Whether `area` is cleared once it has been shown.
    pub is_wiped: bool,
    pub delay: u16,
}

pub struct Coder {
    pub palette: Palette,
    pub substitutes: Substitutes,
    pub cutout: Cutout,
    pub is_lossy: bool,
}

impl Coder {
    /// `near` is the frame with one on each side.
    pub fn frame(&self, near: &[Arc<Indexed>], patch: &GifPatch) -> gif::Frame<'static> {
        let area = patch.area;
        let local_colors = &near[1].local_colors;
        let colors = [&self.palette.colors[..near[1].shared], local_colors].concat();
        let pixels = dispatch!(simd::level(), _ => self.pixels(near, patch));
        gif::Frame {
            delay: patch.delay,
            dispose: if patch.is_wiped { gif::DisposalMethod::Background } else { gif::DisposalMethod::Keep },
            transparent: Some(0),
            left: area.left as u16,
            top: area.top as u16,
            width: area.width() as u16,
            height: area.height() as u16,
            palette: (!local_colors.is_empty()).then(|| table(&colors)),
            buffer: lzw::compress(&pixels, colors.len(), &self.substitutes).into(),
            ..gif::Frame::default()
        }
    }

    /// A pixel that the next frame may leave on the canvas is never loose, so the canvas is always known.
    #[inline(always)]
    fn pixels(&self, near: &[Arc<Indexed>], patch: &GifPatch) -> Pixels {
        let area = patch.area;
        let wiped = patch.wiped_before;
        let width = near[1].source.width;
        let common = near[1].common_with(&near[0]);
        let is_lossy = self.is_lossy && near[1].shared > 1;
        let count = area.width() * area.height();
        let least_alpha = self.cutout.least_unchanged_alpha();
        let mut pixels = Pixels { indices: cut(width, area, &near[1].indices), freedoms: vec![Freedom::NONE; count] };
        let mut shown = vec![0; count];
        let rows = pixels.freedoms.chunks_mut(area.width()).zip(shown.chunks_mut(area.width()));
        for ((freedoms, shown), y) in rows.zip(area.top..) {
            let left = near[1].spans[y].start.max(area.left);
            let right = near[1].spans[y].end.min(area.right);
            if right <= left {
                continue;
            }
            let length = right - left;
            let freedoms = &mut freedoms[left - area.left..][..length];
            let shown = &mut shown[left - area.left..][..length];
            let [before, now, after] = [0, 1, 2].map(|frame| &near[frame].indices[y * width + left..][..length]);
            let [was, is, will_be] = [0, 1, 2].map(|frame| &near[frame].source.pixels[y * width + left..][..length]);
            let pictures = was.iter().zip(is).zip(will_be).zip(now.iter().zip(after));
            for ((((was, is), will_be), (now, after)), freedom) in pictures.zip(freedoms) {
                let color = u32::from_le_bytes(*is);
                let is_still = (color == u32::from_le_bytes(*was)) | (color == u32::from_le_bytes(*will_be));
                let stays = is_still | !patch.is_wiped & (after == now);
                let is_loose = is_lossy & !stays & (color >> 24 >= least_alpha);
                *freedom = if is_loose { Freedom::loose(color) } else { Freedom::NONE };
            }
            for ((before, now), shown) in before.iter().zip(now).zip(&mut *shown) {
                *shown = u8::from((before == now) & (*now != 0) & (*now <= common));
            }
            if (wiped.top..wiped.bottom).contains(&y) {
                shown[wiped.left.clamp(left, right) - left..wiped.right.clamp(left, right) - left].fill(0);
            }
        }
        pixels.skip(&shown);
        pixels
    }
}

/// A color table: three bytes for each entry.
pub fn table(colors: &[Rgba]) -> Vec<u8> {
    colors.iter().flat_map(|color| &color[..3]).copied().collect()
}
