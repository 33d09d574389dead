//! Draws one tile: visibility, then shading, then whatever must be painted over it.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, i32x8, mask32x8, u8x32};
use glam::{IVec2, Vec4};

use super::TILE;
use super::bins::Bin;
use super::composite::{ColorBuffer, GroupStack};
use super::equations::Equations;
use super::groups::Segments;
use super::lanes::{
    BLOCK, BLOCKS, BLOCKS_ACROSS, Blocks, Colors, FULL, LANE_X, LANE_Y, LANES, Packed, block_corner, each, pack, splat,
    unpack,
};
use super::pattern::{SAMPLES, SamplePattern};
use super::raster::{Raster, SampleBuffer};
use super::setup::{DrawList, Id, is_ink};
use super::shade::Shader;
use crate::mesh::Alpha;

/// Slots in the cache of inks. A tile seldom shows more, and one that is evicted only costs a second entry.
const RECENT_INKS: usize = 16;

/// An opaque triangle or an ink, with the blocks where it was nearest for a while. Something nearer may have come since.
#[derive(Clone, Copy, Default)]
struct Contender {
    id: Id,
    blocks: Blocks,
}

/// What all the tiles of a picture share.
pub(super) struct RenderContext<'a> {
    pub list: &'a DrawList,
    pub shader: Shader<'a>,
    pub pattern: SamplePattern,
    /// Premultiplied.
    pub background: Vec4,
    /// The supersampling: 1, 2 or 4.
    pub scale: usize,
}

#[derive(Default)]
pub(super) struct Tile {
    pub raster: Raster,
    colors: ColorBuffer,
    stack: GroupStack,
    segments: Segments,
    contenders: Vec<Contender>,
    /// Contenders that are still gathering blocks: many triangles share an ink.
    inks: [Contender; RECENT_INKS],
    /// The four channels of each block, summed over its pixels' samples.
    sums: SampleBuffer<f32>,
    /// The result, of which supersampling leaves only the top left.
    pub pixels: [[[u8; 4]; TILE]; TILE],
}

impl Tile {
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, origin: IVec2, bin: &Bin, context: &RenderContext) {
        self.raster.clear(origin, context.pattern);
        let background = pack(splat(simd, context.background));
        for (words, word) in self.colors.iter_mut().zip(background) {
            words.0.as_flattened_mut().fill(word.to_array());
        }
        let groups = &context.list.groups;
        let mut segments = std::mem::take(&mut self.segments);
        // With no groups, the whole bin is one segment.
        let (outside, grouped) = if groups.is_empty() { (bin.painted, &[][..]) } else { (&[][..], bin.painted) };
        groups.split(grouped, &mut segments);
        for (group, bin) in std::iter::once((None, Bin { painted: outside, ..*bin })).chain(segments.iter()) {
            if !groups.is_empty() {
                self.stack.enter(group, &groups.groups, &mut self.colors, &mut self.raster);
            }
            self.find_nearest(simd, &bin, context);
            self.color_contenders(simd, context);
            self.paint_over(simd, &bin, context);
        }
        if !groups.is_empty() {
            self.stack.enter(None, &groups.groups, &mut self.colors, &mut self.raster);
        }
        self.segments = segments;
        self.resolve(simd, context.scale);
    }

    /// Finds what opaque thing each sample shows, and lists all that may show anywhere.
    #[inline(always)]
    fn find_nearest<S: Simd>(&mut self, simd: S, bin: &Bin, context: &RenderContext) {
        self.contenders.clear();
        for chosen in bin.solid.chunks(LANES) {
            let equations = Equations::new(simd, &context.list.triangles, chosen, self.raster.origin, &context.pattern);
            for (lane, &index) in (0..LANES).zip(chosen) {
                let ink = context.list.triangles[index as usize].ink;
                let id = if is_ink(ink) { ink } else { index as Id };
                let blocks = self.raster.triangle::<S, true>(simd, &equations, lane, id);
                self.add_contender(Contender { id, blocks });
            }
        }
        if !bin.lines.is_empty() {
            self.raster.update_farthest(simd);
        }
        for line in bin.lines.iter().map(|&index| &context.list.lines[index as usize]) {
            let blocks = self.raster.line(simd, line);
            self.add_contender(Contender { id: line.id, blocks });
        }
        for cached in std::mem::take(&mut self.inks) {
            if is_ink(cached.id) {
                self.contenders.push(cached);
            }
        }
    }

    /// Lists a triangle at once. An ink waits in a cache, where the many triangles and lines that share it pool their
    /// blocks so that each is filled once. It is listed when another ink takes its slot, or when all are drawn.
    #[inline(always)]
    fn add_contender(&mut self, new: Contender) {
        let slot = &mut self.inks[new.id as usize % RECENT_INKS];
        if new.id == slot.id && is_ink(new.id) {
            slot.blocks.add(new.blocks);
            return;
        }
        let finished = if is_ink(new.id) { std::mem::replace(slot, new) } else { new };
        // A hidden triangle and an unused slot have no blocks. That is hard to predict, so instead of a branch,
        // everything is pushed and what is empty is taken back.
        let is_empty = finished.blocks.first().is_none();
        self.contenders.push(finished);
        self.contenders.truncate(self.contenders.len() - usize::from(is_empty));
    }

    /// Colors the samples that each contender has kept.
    #[inline(always)]
    fn color_contenders<S: Simd>(&mut self, simd: S, context: &RenderContext) {
        for index in 0..self.contenders.len() {
            let Contender { id, blocks } = self.contenders[index];
            if is_ink(id) {
                let color = pack(splat(simd, context.list.inks[!id as usize]));
                for block in blocks {
                    self.put(simd, block, self.raster.showing(simd, block, id), color);
                }
                continue;
            }
            // Shading is dear, so the blocks that it has since lost are left out first.
            let mut shown = Blocks::default();
            for block in blocks {
                shown.add_if(block, self.raster.showing_any(simd, block, id).any_true());
            }
            self.shade(simd, id, shown, &context.shader);
        }
    }

    /// Draws triangles with holes or translucency, each shaded at once since the next may blend with it.
    #[inline(always)]
    fn paint_over<S: Simd>(&mut self, simd: S, bin: &Bin, context: &RenderContext) {
        for chosen in bin.painted.chunks(LANES) {
            let equations = Equations::new(simd, &context.list.triangles, chosen, self.raster.origin, &context.pattern);
            for (lane, &index) in (0..LANES).zip(chosen) {
                let shown = self.raster.triangle::<S, false>(simd, &equations, lane, index as Id);
                self.shade(simd, index as Id, shown, &context.shader);
            }
        }
    }

    #[inline(always)]
    fn shade<S: Simd>(&mut self, simd: S, id: Id, blocks: Blocks, shader: &Shader) {
        if let Some(first) = blocks.first() {
            self.shade_apart(simd, id, first, blocks, shader);
        }
    }

    /// The shader is large. One copy of it, in a function of its own, saves minutes of compiling.
    #[inline(never)]
    fn shade_apart<S: Simd>(&mut self, simd: S, id: Id, first: usize, blocks: Blocks, shader: &Shader) {
        simd.vectorize(
            #[inline(always)]
            || self.shade_blocks(simd, id, first, blocks, shader),
        );
    }

    #[inline(always)]
    fn shade_blocks<S: Simd>(&mut self, simd: S, id: Id, first: usize, blocks: Blocks, shader: &Shader) {
        let lane = self.raster.showing_any(simd, first, id).to_bitmask().trailing_zeros() as usize % LANES;
        let pixel = self.raster.origin + block_corner(first) + IVec2::new(LANE_X[lane], LANE_Y[lane]);
        let interpolants = shader.interpolants(id as usize, pixel.as_vec2() + 0.5);
        let lanes = each!(axis in ..2 => i32x8::load_array(simd, [LANE_X, LANE_Y][axis]) + self.raster.origin[axis]);
        for block in blocks {
            let centers = each!(axis in ..2 => (lanes[axis] + block_corner(block)[axis]).to_float::<f32x8<S>>() + 0.5);
            let color = shader.shade(simd, &interpolants, centers);
            let shown = self.raster.showing(simd, block, id);
            match interpolants.alpha() {
                Alpha::Opaque => self.put(simd, block, shown, pack(color)),
                Alpha::Mask(cutoff) => self.cut_out(simd, block, shown, color, cutoff, interpolants.is_holdout()),
                Alpha::Blend => self.blend(simd, block, shown, pack(color)),
            }
        }
    }

    #[inline(always)]
    fn put<S: Simd>(&mut self, simd: S, block: usize, shown: [mask32x8<S>; SAMPLES], color: Packed<S>) {
        for (words, word) in self.colors.iter_mut().zip(color) {
            for (words, shown) in words.0[block].iter_mut().zip(shown) {
                shown.select(word, i32x8::load_array(simd, *words)).store_array(words);
            }
        }
    }

    /// Draws the pixels whose alpha reaches `cutoff` as opaque ones.
    #[inline(always)]
    fn cut_out<S: Simd>(
        &mut self,
        simd: S,
        block: usize,
        shown: [mask32x8<S>; SAMPLES],
        color: Colors<S>,
        cutoff: f32,
        is_holdout: bool,
    ) {
        let shown = each!(sample in ..4 => shown[sample] & color[3].simd_ge(cutoff));
        let [red, green, blue] = each!(channel in ..3 => color[channel] / color[3].max(1e-6));
        self.put(simd, block, shown, pack([red, green, blue, f32x8::splat(simd, f32::from(!is_holdout))]));
        let Raster { depths, pending, .. } = &mut self.raster;
        for ((depths, pending), shown) in depths.0[block].iter_mut().zip(pending.0[block]).zip(shown) {
            shown.select(f32x8::load_array(simd, pending), f32x8::load_array(simd, *depths)).store_array(depths);
        }
    }

    #[inline(always)]
    fn blend<S: Simd>(&mut self, simd: S, block: usize, shown: [mask32x8<S>; SAMPLES], color: Packed<S>) {
        if (color[0] | color[1]).simd_eq(0).all_true() {
            return;
        }
        // The share of what is behind that shows through, in 65,536ths.
        let through = (unpack(color)[3] * (-65536.0 / FULL) + 65536.5).to_int::<i32x8<S>>();
        for (words, word) in self.colors.iter_mut().zip(color) {
            for (words, shown) in words.0[block].iter_mut().zip(shown) {
                let behind = i32x8::load_array(simd, *words);
                // Each word holds two channels. Adding 0x8000, a half, makes the shift round to nearest.
                let (low, high) = ((behind & 0xffff) * through + 0x8000, (behind >> 16) * through + 0x8000);
                shown.select(word + (low >> 16 | high & !0xffff), behind).store_array(words);
            }
        }
    }

    /// Averages the samples of each pixel of the picture, and takes the alpha out of its color.
    #[inline(always)]
    fn resolve<S: Simd>(&mut self, simd: S, scale: usize) {
        for block in 0..BLOCKS {
            let sums = unpack(each!(word in ..2 => {
                let [a, b, c, d] = each!(sample in ..4 => i32x8::load_array(simd, self.colors[word].0[block][sample]));
                a + b + c + d
            }));
            self.sums.0[block] = each!(channel in ..4 => sums[channel].to_array());
        }
        let mut size = [BLOCKS_ACROSS, BLOCKS / BLOCKS_ACROSS];
        for _ in 0..scale.ilog2() {
            size = [size[0] / 2, size[1] / 2];
            self.halve(simd, size);
        }
        let per_sample = 255.0 / (FULL * (SAMPLES * scale * scale) as f32);
        for (row, pixels) in self.pixels.as_chunks_mut::<{ BLOCK.y as usize }>().0[..size[1]].iter_mut().enumerate() {
            for column in 0..size[0] {
                let sums = each!(at in ..4 => f32x8::load_array(simd, self.sums.0[row * BLOCKS_ACROSS + column][at]));
                let alpha = (sums[3] * per_sample + 0.5).to_int::<i32x8<S>>();
                let straighten = f32x8::splat(simd, 255.0) / sums[3].max(1.0);
                let [red, green, blue] = each!(at in ..3 => (sums[at] * straighten + 0.5).to_int::<i32x8<S>>());
                let words = alpha.simd_eq(0).select(alpha, red | green << 8 | blue << 16 | alpha << 24);
                let (top, bottom) = words.bitcast::<u8x32<S>>().split();
                top.store_slice(pixels[0][column * BLOCK.x as usize..][..BLOCK.x as usize].as_flattened_mut());
                bottom.store_slice(pixels[1][column * BLOCK.x as usize..][..BLOCK.x as usize].as_flattened_mut());
            }
        }
    }

    /// Sums each two by two pixels into one, leaving so many columns and rows of blocks.
    #[inline(always)]
    fn halve<S: Simd>(&mut self, simd: S, [columns, rows]: [usize; 2]) {
        for row in 0..rows {
            for column in 0..columns {
                self.sums.0[row * BLOCKS_ACROSS + column] = each!(channel in ..4 => {
                    let [top, bottom]: [f32x4<S>; 2] = each!(down in ..2 => {
                        let [left, right] = each!(across in ..2 => {
                            let block = (2 * row + down) * BLOCKS_ACROSS + 2 * column + across;
                            let (upper, lower) = f32x8::load_array(simd, self.sums.0[block][channel]).split();
                            upper + lower
                        });
                        left.unzip_low(right) + left.unzip_high(right)
                    });
                    top.combine(bottom).to_array()
                });
            }
        }
    }
}
