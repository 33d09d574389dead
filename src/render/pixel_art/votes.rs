//! From the samples of each pixel to its one color and tone.

use glam::IVec2;

use super::palette::{Palette, Swatch, Tone};
use super::{Dot, Dots};
use crate::art::grid::{ALL_STEPS, Grid, SIDE_STEPS};
use crate::base::Image;

/// The share of a pixel that must be covered for it to be drawn. It is under a half, to keep thin things whole.
const COVERED: f32 = 0.4;
/// How much less a slit is covered than the pixels on both sides. Along a level edge, cover wavers by less.
const SLIT_DIP: f32 = 0.18;
/// A feature is this much darker than what is around it, and needs only this share of a pixel.
const FEATURE_CONTRAST: f32 = 0.3;
const FEATURE_SHARE: f32 = 0.18;
/// The share that a dark stroke needs, of each pixel along it.
const STROKE_SHARE: f32 = 0.3;
/// The share at which dark colors win a pixel together, as the lash, the iris and the pupil of an eye do.
const MASS_SHARE: f32 = 0.4;
/// What a dark sample's vote is worth, beside a light one's.
const DARK_VOTE: f32 = 1.15;

#[derive(Clone, Copy)]
struct Sample {
    base: Swatch,
    tone: Tone,
    is_outlined: bool,
}

pub struct Samples<'a> {
    colors: &'a Image,
    depths: &'a [f32],
    /// Nothing where less than half shows.
    samples: Vec<Option<Sample>>,
    /// Along a pixel's side.
    pub scale: usize,
}

impl<'a> Samples<'a> {
    /// `tones` is a picture in [`crate::frame::Pass::Tone`].
    pub fn new(colors: &'a Image, tones: &Image, depths: &'a [f32], scale: usize, palette: &mut Palette) -> Self {
        let sample = |(&color, &[tone, outlined, lit, _]): (&[u8; 4], &[u8; 4])| {
            let tone = match tone {
                ..64 if lit >= 128 => Tone::Shade,
                192.. if lit >= 128 => Tone::Highlight,
                _ => Tone::Base,
            };
            (color[3] >= 128).then(|| Sample { base: palette.nearest(color), tone, is_outlined: outlined >= 128 })
        };
        Self { colors, depths, samples: colors.pixels.iter().zip(&tones.pixels).map(sample).collect(), scale }
    }

    fn index(&self, sample: IVec2) -> usize {
        sample.y as usize * self.colors.width + sample.x as usize
    }

    pub fn middle_of(&self, cell: IVec2) -> IVec2 {
        cell * self.scale as i32 + self.scale as i32 / 2
    }

    pub fn middle(&self, cell: IVec2) -> [u8; 4] {
        self.colors.pixels[self.index(self.middle_of(cell))]
    }

    pub fn depth(&self, sample: IVec2) -> f32 {
        let last = IVec2::new(self.colors.width as i32, self.colors.height as i32) - 1;
        self.depths[self.index(sample.clamp(IVec2::ZERO, last))]
    }

    /// Those of a pixel that show something, each with its depth.
    fn within(&self, cell: IVec2) -> impl Iterator<Item = (Sample, f32)> + Clone {
        let first = self.index(cell * self.scale as i32);
        let indices =
            (0..self.scale * self.scale).map(move |at| first + at / self.scale * self.colors.width + at % self.scale);
        indices.filter_map(|index| Some((self.samples[index]?, self.depths[index])))
    }

    /// Each color in a pixel, with its share of that.
    fn tally(&self, cell: IVec2) -> Vec<(Swatch, f32)> {
        let one = 1.0 / (self.scale * self.scale) as f32;
        let mut shares: Vec<(Swatch, f32)> = Vec::new();
        for (sample, _) in self.within(cell) {
            match shares.iter_mut().find(|share| share.0 == sample.base) {
                Some(share) => share.1 += one,
                None => shares.push((sample.base, one)),
            }
        }
        shares
    }

    fn dot(&self, cell: IVec2, base: Swatch, is_feature: bool) -> Dot {
        let own = self.within(cell).filter(|(sample, _)| sample.base == base);
        let votes = |tone: &Tone| own.clone().filter(|(sample, _)| sample.tone == *tone).count();
        Dot {
            base,
            tone: [Tone::Highlight, Tone::Shade, Tone::Base].into_iter().max_by_key(votes).unwrap_or(Tone::Base),
            is_outlined: self.within(cell).any(|(sample, _)| sample.is_outlined),
            is_feature,
            depth: own.clone().map(|(_, depth)| depth).fold(f32::INFINITY, f32::min),
        }
    }

    pub fn elect(&self, palette: &Palette) -> Dots {
        let size = IVec2::new(self.colors.width as i32, self.colors.height as i32) / self.scale as i32;
        let tallies = Grid::from_fn(size, |cell| self.tally(cell));
        let worth =
            |&(swatch, share): &(Swatch, f32)| share * (DARK_VOTE + (1.0 - DARK_VOTE) * palette.lightness(swatch));
        let covers = tallies.map(|shares| shares.iter().map(|share| share.1).sum::<f32>());
        // A slit between two legs is kept open, however narrow, so that the outline runs up it.
        let is_slit = |cell: IVec2| {
            let [left, right] = [IVec2::NEG_X, IVec2::X].map(|step| covers.get(cell + step).copied().unwrap_or(0.0));
            let least = (covers[cell] + SLIT_DIP).max(COVERED);
            left >= least && right >= least
        };
        let winners = Grid::from_fn(size, |cell| {
            let winner = tallies[cell].iter().max_by(|a, b| worth(a).total_cmp(&worth(b)));
            winner.filter(|_| covers[cell] >= COVERED && !is_slit(cell)).map(|share| share.0)
        });
        // A small dark spot may win no pixel at all. It is then given the one that it has most of, and a stroke one at each step.
        let feature = |cell: IVec2, winner: Swatch| {
            let is_dark = |swatch: Swatch| palette.lightness(swatch) < palette.lightness(winner) - FEATURE_CONTRAST;
            let darkness = |cell: IVec2| {
                tallies
                    .get(cell)
                    .into_iter()
                    .flatten()
                    .filter(|share| is_dark(share.0))
                    .map(|share| share.1)
                    .sum::<f32>()
            };
            let own = darkness(cell);
            let is_better = |step: IVec2| {
                let has_won = winners.get(cell + step).copied().flatten().is_some_and(is_dark);
                has_won || (darkness(cell + step), step.to_array()) > (own, [0, 0])
            };
            let darkest = || tallies[cell].iter().filter(|share| is_dark(share.0)).max_by(|a, b| a.1.total_cmp(&b.1));
            let fall = |step: IVec2| 2.0 * own - darkness(cell + step) - darkness(cell - step);
            let across = if fall(IVec2::Y) >= fall(IVec2::X) { IVec2::Y } else { IVec2::X };
            let is_stroke = own >= STROKE_SHARE && !is_better(across) && !is_better(-across);
            let is_spot = own >= FEATURE_SHARE && !ALL_STEPS.into_iter().any(is_better);
            (own >= MASS_SHARE || is_stroke || is_spot).then(darkest).flatten().map(|share| share.0)
        };
        Grid::from_fn(size, |cell| {
            let winner = winners[cell]?;
            Some(feature(cell, winner).map_or_else(|| self.dot(cell, winner, false), |dark| self.dot(cell, dark, true)))
        })
    }
}

/// A pixel that sticks out of a straight edge goes. One whose tone none of its own color beside it shares takes theirs.
pub fn tidy(dots: &mut Dots) {
    let before = dots.clone();
    for cell in before.cells() {
        let shows = |step: IVec2| before.get(cell + step).is_some_and(Option::is_some);
        let is_bump = |inward: IVec2| {
            let along = inward.perp();
            (-1..=1).all(|step| shows(inward + along * step)) && ![along, -along, -inward].into_iter().any(shows)
        };
        if SIDE_STEPS.into_iter().any(is_bump) {
            dots[cell] = None;
        }
        let Some(dot) = &mut dots[cell] else { continue };
        let beside =
            SIDE_STEPS.map(|step| before.get(cell + step).copied().flatten().filter(|other| other.base == dot.base));
        let tones = || beside.iter().flatten().map(|other| other.tone);
        if tones().all(|tone| tone != dot.tone) {
            dot.tone = tones()
                .max_by_key(|&tone| (tones().filter(|&other| other == tone).count(), tone))
                .unwrap_or(dot.tone.min(Tone::Base));
        }
    }
}
