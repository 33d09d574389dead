//! Draws one tile: visibility, then shading, then whatever must be painted over it.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::{IVec2, Vec2, Vec4};

use super::TILE;
use super::raster::{LANES, NOTHING, Pattern, RUNS, Raster, SAMPLES};
use super::setup::{Bin, DrawList};
use super::shade::{Shader, Surface};
use crate::base::Color;
use crate::mesh::Alpha;

pub(super) struct Tile {
    pattern: Pattern,
    origin: IVec2,
    depths: Box<[[f32; LANES]; RUNS]>,
    ids: Box<[[i32; LANES]; RUNS]>,
    /// Premultiplied: each pixel's mean, and its samples where something is painted over them.
    colors: Vec<Vec4>,
    samples: Vec<[Vec4; SAMPLES]>,
}

impl Tile {
    pub fn new(hard_edges: bool) -> Self {
        let (depths, ids) = (Box::new([[0.0; LANES]; RUNS]), Box::new([[0; LANES]; RUNS]));
        Self {
            pattern: Pattern::new(hard_edges),
            origin: IVec2::ZERO,
            depths,
            ids,
            colors: vec![Vec4::ZERO; TILE * TILE],
            samples: Vec::new(),
        }
    }

    pub fn draw(&mut self, origin: [usize; 2], bin: &Bin, list: &DrawList, shader: &Shader) {
        self.origin = IVec2::from(origin.map(|side| side as i32));
        let level = Level::new();
        dispatch!(level, simd => self.find_nearest(simd, bin, list));
        let mut cache = shader.cache();
        let pixels = self.ids.as_flattened().as_chunks::<SAMPLES>().0.iter().enumerate();
        if bin.painted.is_empty() {
            for ((pixel, ids), color) in pixels.zip(&mut self.colors) {
                let center = pixel_center(self.origin, pixel);
                *color = if *ids == [ids[0]; SAMPLES] {
                    shader.color(ids[0], center, &mut cache)
                } else {
                    mean(&shade_samples(ids, center, shader, &mut cache))
                };
            }
            return;
        }
        self.samples.clear();
        self.samples.extend(
            pixels.map(|(pixel, ids)| shade_samples(ids, pixel_center(self.origin, pixel), shader, &mut cache)),
        );
        dispatch!(level, simd => self.paint(simd, bin, list, shader));
        self.colors.iter_mut().zip(&self.samples).for_each(|(color, samples)| *color = mean(samples));
    }

    #[inline(always)]
    fn find_nearest<S: Simd>(&mut self, simd: S, bin: &Bin, list: &DrawList) {
        self.depths.fill([f32::MIN; LANES]);
        self.ids.fill([NOTHING; LANES]);
        let raster = Raster::new(simd, self.origin, &self.pattern);
        for &id in &bin.solid {
            raster.triangle(
                &list.triangles[id as usize],
                #[inline(always)]
                |run, covered, depth| {
                    raster.keep_nearest((&mut self.depths[run], &mut self.ids[run]), covered, depth, id as i32)
                },
            );
        }
        for &id in &bin.lines {
            raster.line(
                &list.lines[id as usize],
                #[inline(always)]
                |run, covered, depth| {
                    raster.keep_nearest((&mut self.depths[run], &mut self.ids[run]), covered, depth, !id as i32)
                },
            );
        }
    }

    #[inline(always)]
    fn paint<S: Simd>(&mut self, simd: S, bin: &Bin, list: &DrawList, shader: &Shader) {
        let raster = Raster::new(simd, self.origin, &self.pattern);
        for &id in &bin.painted {
            let mut surface = None;
            raster.triangle(
                &list.triangles[id as usize],
                #[inline(always)]
                |run, covered, depth| {
                    let shown = (covered & depth.simd_ge(fearless_simd::f32x16::from_slice(simd, &self.depths[run])))
                        .to_bitmask();
                    if shown != 0 {
                        self.paint_run(run, shown, &depth.to_array(), (id, &mut surface), shader);
                    }
                },
            );
        }
    }

    /// `shown` has a bit for each sample of the run that the triangle is in front at.
    fn paint_run<'a>(
        &mut self,
        run: usize,
        shown: u64,
        depths: &[f32; LANES],
        (id, surface): (u32, &mut Option<Surface<'a>>),
        shader: &Shader<'a>,
    ) {
        for step in (0..LANES / SAMPLES).filter(|step| shown >> (step * SAMPLES) & 15 != 0) {
            let pixel = run * LANES / SAMPLES + step;
            let center = pixel_center(self.origin, pixel);
            let surface = surface.get_or_insert_with(|| shader.surface(id as usize, center));
            let color = shader.shade(surface, center);
            for lane in (step * SAMPLES..(step + 1) * SAMPLES).filter(|lane| shown >> lane & 1 != 0) {
                let sample = &mut self.samples[pixel][lane % SAMPLES];
                match surface.alpha {
                    Alpha::Mask(cutoff) if color.w < cutoff => {}
                    Alpha::Mask(_) => {
                        (*sample, self.depths[run][lane]) =
                            (Color::from_premultiplied(color).0.with_w(1.0), depths[lane])
                    }
                    _ => *sample = color + *sample * (1.0 - color.w),
                }
            }
        }
    }

    /// Averages the tile down by `scale` into the rows of the picture that it lies in.
    pub fn write(&self, rows: &mut [[u8; 4]], width: usize, scale: usize) {
        let (left, share) = (self.origin.x as usize / scale, 1.0 / (scale * scale) as f32);
        for (row, colors) in rows.chunks_mut(width).zip(self.colors.chunks(TILE * scale)) {
            let mut last = (Vec4::NAN, [0; 4]);
            for (x, pixel) in row[left..].iter_mut().take(TILE / scale).enumerate() {
                let color = match scale {
                    1 => colors[x],
                    _ => colors.chunks(TILE).flat_map(|row| &row[x * scale..][..scale]).sum::<Vec4>() * share,
                };
                if color != last.0 {
                    last = (color, Color::from_premultiplied(color).to_bytes());
                }
                *pixel = last.1;
            }
        }
    }
}

#[inline]
fn pixel_center(origin: IVec2, pixel: usize) -> Vec2 {
    (origin + IVec2::new((pixel % TILE) as i32, (pixel / TILE) as i32)).as_vec2() + 0.5
}

#[inline]
fn mean(samples: &[Vec4; SAMPLES]) -> Vec4 {
    ((samples[0] + samples[1]) + (samples[2] + samples[3])) * 0.25
}

/// Shades each surface in a pixel once, however many of its triangles share the pixel.
#[inline]
fn shade_samples<'a>(
    ids: &[i32; SAMPLES],
    center: Vec2,
    shader: &Shader<'a>,
    cache: &mut super::shade::Cache<'a>,
) -> [Vec4; SAMPLES] {
    let mut colors = [Vec4::ZERO; SAMPLES];
    for sample in 0..SAMPLES {
        let earlier = ids[..sample]
            .iter()
            .position(|&id| id == ids[sample])
            .or_else(|| ids[..sample].iter().position(|&id| shader.are_one_surface(id, ids[sample])));
        colors[sample] = earlier.map_or_else(|| shader.color(ids[sample], center, cache), |earlier| colors[earlier]);
    }
    colors
}
