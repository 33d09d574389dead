//! Finds spots among the samples.

use glam::IVec2;

use super::{LEAST_AREA, Spot, fit};
use crate::art::grid::{ALL_STEPS, Grid, Mask, SIDE_STEPS};
use crate::render::pixel_art::Dot;
use crate::render::pixel_art::palette::{Palette, Swatch};
use crate::render::pixel_art::samples::Samples;
use crate::render::pixel_art::tally::Tally;

/// A kind of spot.
#[derive(Clone, Copy)]
struct Kind {
    /// What has no outline, on a thing that has one, is painted there. So it is sure to be a mark.
    is_painted: bool,
    /// The lightness under which colors make one spot together. Without one, each color is a spot of its own.
    darker_than: Option<f32>,
    /// Its longest side, in pixels.
    longest: f32,
    /// The share of its rim that must be the surface that it lies on.
    enclosed: f32,
}

/// In the order in which they are sought.
const KINDS: [Kind; 4] = [
    Kind { is_painted: true, darker_than: Some(0.75), longest: 8.5, enclosed: 0.3 },
    Kind { is_painted: true, darker_than: None, longest: 6.5, enclosed: 0.45 },
    Kind { is_painted: false, darker_than: Some(0.4), longest: 4.5, enclosed: 0.7 },
    Kind { is_painted: false, darker_than: None, longest: 4.5, enclosed: 0.9 },
];
/// How much lighter its surface is, for a dark spot; and how far off in Oklab, for another.
const CONTRASTS: [f32; 2] = [0.2, 0.15];
/// The pixels in depth by which the surface around it may be off.
const FLUSH: f32 = 2.0;

impl Kind {
    /// Samples that touch and give the same answer make one spot.
    fn group_of(&self, sample: &Option<Dot>, palette: &Palette) -> Option<Swatch> {
        let color = sample.filter(|dot| !(self.is_painted && dot.is_outlined))?.base;
        self.darker_than.map_or(Some(color), |limit| (palette.lightness(color) < limit).then_some(0))
    }

    fn stands_out(&self, color: Swatch, under: Swatch, palette: &Palette) -> bool {
        match self.darker_than {
            _ if self.is_painted => true,
            Some(_) => palette.lightness(under) - palette.lightness(color) >= CONTRASTS[0],
            None => palette.distance(under, color) >= CONTRASTS[1],
        }
    }
}

/// Some samples with all that they enclose, in a box that has a margin.
struct Patch {
    mask: Mask,
    corner: IVec2,
}

impl Patch {
    /// In samples. The rim is this far out, past the blur of a texture.
    const MARGIN: i32 = 2;

    /// Nothing if it is more than `longest` samples long.
    fn new(region: &[IVec2], longest: f32) -> Option<Self> {
        let corner = region.iter().copied().reduce(IVec2::min)? - Self::MARGIN;
        let size = region.iter().copied().reduce(IVec2::max)? + 1 + Self::MARGIN - corner;
        if (size.max_element() - 2 * Self::MARGIN) as f32 > longest {
            return None;
        }
        let mut open = Mask::filled(size, true);
        region.iter().for_each(|&sample| open[sample - corner] = false);
        let mut mask = Mask::filled(size, true);
        open.pieces(&SIDE_STEPS)[0].iter().for_each(|&outside| mask[outside] = false);
        Some(Self { mask, corner })
    }

    fn samples(&self) -> impl Iterator<Item = IVec2> {
        self.mask.cells().filter(|&cell| self.mask[cell]).map(|cell| cell + self.corner)
    }

    /// The surface that it lies on, if it stands out from one that has an outline. So a drawing has no spots: its strokes
    /// are blurred, and would come apart.
    fn host(&self, samples: &Samples, enclosed: f32, stands_out: impl Fn(Swatch) -> bool) -> Option<Dot> {
        let mut rim = Tally::default();
        for sample in self.samples() {
            for step in SIDE_STEPS.into_iter().filter(|&step| !self.mask.has(sample - self.corner + step)) {
                let beside = samples.at(sample + step * Self::MARGIN);
                let flush = beside.filter(|dot| (dot.depth - samples.depth(sample)).abs() < FLUSH);
                let surface = flush.filter(|dot| dot.is_outlined && stands_out(dot.base));
                rim.add(surface.map(|dot| (dot.base, dot.tone)), 1.0);
            }
        }
        let (base, tone) = rim.winner(|surface| f32::from(surface.is_some()))??;
        let is_enclosed = rim.sum(|surface| surface.is_some()) >= enclosed * rim.total();
        is_enclosed.then_some(Dot { base, tone, is_outlined: true, is_feature: false, depth: 0.0 })
    }

    /// The color of each of its samples, in its box without the margin.
    fn colors(&self, samples: &Samples) -> Grid<Option<Swatch>> {
        let color = |cell: IVec2| Some(samples.at(self.corner + cell).filter(|_| self.mask[cell])?.base);
        Grid::from_fn(self.mask.size() - 2 * Self::MARGIN, |cell| color(cell + Self::MARGIN))
    }
}

/// Takes the spots out of the samples, and leaves in their place what they lay on.
pub fn lift(samples: &mut Samples, palette: &Palette) -> Vec<Spot> {
    let mut spots = Vec::new();
    for kind in KINDS {
        for region in samples.dots.regions(&ALL_STEPS, |sample| kind.group_of(sample, palette)) {
            let Some(patch) = Patch::new(&region, kind.longest * samples.scale as f32) else { continue };
            let colors = Tally::of(region.iter().filter_map(|&sample| Some(samples.at(sample)?.base)), 1.0);
            let Some(main) = colors.winner(|color| (1.05 - palette.lightness(color)).powi(2)) else { continue };
            let Some(host) = patch.host(samples, kind.enclosed, |under| kind.stands_out(main, under, palette)) else {
                continue;
            };
            let scale = samples.scale as f32;
            let area = patch.samples().count() as f32 / (scale * scale);
            // A speck of a texture may be a piece of a blurred eye, which the vote can still save.
            if area < LEAST_AREA && !kind.is_painted {
                continue;
            }
            if area >= LEAST_AREA {
                spots.push(Spot {
                    pixels: fit::pixels(&patch.colors(samples), scale, main),
                    middle: (patch.corner.as_vec2() + patch.mask.size().as_vec2() / 2.0) / scale,
                    extent: (patch.mask.size() - 2 * Patch::MARGIN).as_vec2() / scale,
                    area,
                    host: host.base,
                    is_dark: kind.darker_than.is_some(),
                    is_brow: false,
                });
            }
            for sample in patch.samples() {
                samples.dots[sample] = samples.dots[sample].map(|dot| Dot { depth: dot.depth, ..host });
            }
        }
    }
    spots.sort_by(|a, b| b.is_dark.cmp(&a.is_dark).then(b.area.total_cmp(&a.area)));
    for index in 0..spots.len() {
        spots[index].is_brow = spots[..index].iter().any(|larger| spots[index].is_brow_of(larger));
    }
    spots
}
