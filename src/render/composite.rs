//! Draws a group off screen: what the tile shows is set aside as the group opens, and the two are mixed as it closes.

use glam::Vec4;

use super::groups::ListedGroup;
use super::lanes::{BLOCKS, FULL, LANES};
use super::pattern::SAMPLES;
use super::raster::{Raster, SampleBuffer};
use crate::frame::Composite;

/// The two words of each sample's packed color.
pub(super) type ColorBuffer = [SampleBuffer<i32>; 2];

/// A tile as it was when a group opened.
#[derive(Default)]
struct Backdrop {
    group: usize,
    colors: ColorBuffer,
    /// Only under a group of solids.
    depths: SampleBuffer<f32>,
    is_revealed: bool,
}

#[derive(Default)]
pub(super) struct GroupStack {
    /// From the outermost group inward. Those past `depth` are kept only for their memory.
    backdrops: Vec<Backdrop>,
    depth: usize,
}

impl GroupStack {
    /// Closes and opens groups until what is drawn next goes into `target`.
    pub fn enter(
        &mut self,
        target: Option<usize>,
        groups: &[ListedGroup],
        colors: &mut ColorBuffer,
        raster: &mut Raster,
    ) {
        let mut path: Vec<usize> = std::iter::successors(target, |&group| groups[group].parent).collect();
        path.reverse();
        let shared =
            path.iter().zip(&self.backdrops[..self.depth]).take_while(|(group, open)| **group == open.group).count();
        while self.depth > shared {
            self.close(groups, colors, raster);
        }
        for &group in &path[shared..] {
            self.open(group, &groups[group], colors, raster);
        }
    }

    fn open(&mut self, number: usize, group: &ListedGroup, colors: &mut ColorBuffer, raster: &mut Raster) {
        if self.backdrops.len() == self.depth {
            self.backdrops.push(Backdrop::default());
        }
        let backdrop = &mut self.backdrops[self.depth];
        self.depth += 1;
        backdrop.group = number;
        backdrop.is_revealed = false;
        for (saved, words) in backdrop.colors.iter_mut().zip(colors) {
            saved.0 = words.0;
            if group.composite != Composite::PassThrough {
                words.0.as_flattened_mut().as_flattened_mut().fill(0);
            }
        }
        if group.has_solids {
            backdrop.depths.0 = raster.depths.0;
            raster.forget_ids();
        }
    }

    fn close(&mut self, groups: &[ListedGroup], colors: &mut ColorBuffer, raster: &mut Raster) {
        self.depth -= 1;
        let (outer, own) = self.backdrops.split_at_mut(self.depth);
        let own = &own[0];
        let group = &groups[own.group];
        if group.has_solids {
            raster.depths.0 = own.depths.0;
        }
        let opacity = if group.needs_reveal && !own.is_revealed { 0.0 } else { group.opacity };
        match group.composite {
            Composite::Over(blend) => mix(colors, &own.colors, true, &|top, under| blend.over(under, top * opacity)),
            Composite::Atop(blend) => mix(colors, &own.colors, true, &|top, under| blend.atop(under, top * opacity)),
            Composite::PassThrough => mix(colors, &own.colors, false, &|top, under| under.lerp(top, opacity)),
            Composite::Reveal | Composite::Conceal => {
                let Some(parent) = outer.last_mut() else { return };
                parent.is_revealed = true;
                let passes_through = groups[parent.group].composite == Composite::PassThrough;
                apply_mask(colors, group.composite, &own.colors, passes_through.then_some(&parent.colors));
            }
        }
    }
}

/// Where a sample is in a buffer.
#[derive(Clone, Copy)]
struct SampleIndex {
    block: usize,
    sample: usize,
    lane: usize,
}

impl SampleIndex {
    /// Pixel by pixel, so that samples which are likely to be equal follow each other.
    fn within(block: usize) -> impl Iterator<Item = Self> {
        (0..LANES * SAMPLES).map(move |at| Self { block, sample: at % SAMPLES, lane: at / SAMPLES })
    }

    fn get(self, colors: &ColorBuffer) -> [i32; 2] {
        [colors[0].0[self.block][self.sample][self.lane], colors[1].0[self.block][self.sample][self.lane]]
    }

    fn set(self, colors: &mut ColorBuffer, words: [i32; 2]) {
        colors[0].0[self.block][self.sample][self.lane] = words[0];
        colors[1].0[self.block][self.sample][self.lane] = words[1];
    }
}

fn unpack([red_blue, green_alpha]: [i32; 2]) -> Vec4 {
    glam::IVec4::new(red_blue & 0xffff, green_alpha & 0xffff, red_blue >> 16, green_alpha >> 16).as_vec4() / FULL
}

fn pack(color: Vec4) -> [i32; 2] {
    let parts = (color.min(Vec4::splat(color.w.min(1.0))).max(Vec4::ZERO) * FULL + 0.5).as_ivec4();
    [parts.x | parts.z << 16, parts.y | parts.w << 16]
}

/// Replaces each sample of `top` by a function of it and of the one `under` it. If `skips_clear`, a clear one simply
/// gives way.
fn mix(top: &mut ColorBuffer, under: &ColorBuffer, skips_clear: bool, function: &dyn Fn(Vec4, Vec4) -> Vec4) {
    // Most of a pixel's samples are alike, so the last result is kept. No sample is negative.
    let mut last_inputs = [[-1; 2]; 2];
    let mut last_result = [0; 2];
    for block in 0..BLOCKS {
        if skips_clear && top[1].0[block] == [[0; LANES]; SAMPLES] {
            top[0].0[block] = under[0].0[block];
            top[1].0[block] = under[1].0[block];
            continue;
        }
        for at in SampleIndex::within(block) {
            let inputs = [at.get(top), at.get(under)];
            if inputs != last_inputs {
                last_inputs = inputs;
                last_result = pack(function(unpack(inputs[0]), unpack(inputs[1])));
            }
            at.set(top, last_result);
        }
    }
}

/// Replaces a mask by the content that it lets through. The rest is clear, or the backdrop of a pass-through group.
fn apply_mask(mask: &mut ColorBuffer, kind: Composite, content: &ColorBuffer, backdrop: Option<&ColorBuffer>) {
    for at in (0..BLOCKS).flat_map(SampleIndex::within) {
        let alpha = (at.get(mask)[1] >> 16) as f32 / FULL;
        let shown = if kind == Composite::Reveal { alpha } else { 1.0 - alpha };
        let rest = backdrop.map_or([0; 2], |backdrop| at.get(backdrop));
        let words = match shown {
            0.0 => rest,
            1.0 => at.get(content),
            _ => pack(unpack(rest).lerp(unpack(at.get(content)), shown)),
        };
        at.set(mask, words);
    }
}
