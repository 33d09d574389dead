//! From the samples of each pixel to its one color and tone.

use glam::IVec2;

use super::palette::{Palette, Swatch, Tone};
use super::samples::Samples;
use super::tally::Tally;
use super::{Dot, Dots, dot_at};
use crate::art::grid::{ALL_STEPS, Grid, SIDE_STEPS};

/// The share of a pixel that must be covered for it to be drawn. It is under a half, to keep thin things whole.
const COVERED: f32 = 0.4;
/// A feature is this much darker than what is around it. It needs only these shares of a pixel: as a stroke, and as a dot.
const FEATURE_CONTRAST: f32 = 0.3;
const STROKE_SHARE: f32 = 0.3;
const DOT_SHARE: f32 = 0.18;
/// The share at which dark colors win a pixel together, as the lash, the iris and the pupil of an eye do.
const MASS_SHARE: f32 = 0.4;
/// For the line around a drawing: its greatest lightness, its least contrast, and the share that it needs.
const CONTOUR_LIGHTNESS: f32 = 0.45;
const CONTOUR_CONTRAST: f32 = 0.15;
const CONTOUR_SHARE: f32 = 0.08;
/// What a dark sample's vote is worth, beside a light one's.
const DARK_VOTE: f32 = 1.15;

/// A pixel in one of its colors.
fn dot(samples: &Samples, pixel: IVec2, base: Swatch) -> Dot {
    let own = samples.within(pixel).filter(|sample| sample.base == base);
    let middle = samples.at(samples.middle_of(pixel)).filter(|sample| sample.base == base);
    Dot {
        base,
        tone: Tally::of(own.clone().map(|sample| sample.tone), 1.0).most().unwrap_or(Tone::Base),
        is_outlined: samples.within(pixel).any(|sample| sample.is_outlined),
        is_feature: false,
        depth: middle.map_or_else(|| own.map(|sample| sample.depth).fold(f32::INFINITY, f32::min), |dot| dot.depth),
    }
}

struct Election<'a> {
    palette: &'a Palette,
    /// Each color's share of each pixel, and the one that won it.
    tallies: Grid<Tally<Swatch>>,
    winners: Grid<Option<Swatch>>,
}

impl Election<'_> {
    fn winner(&self, pixel: IVec2) -> Option<Swatch> {
        self.winners.get(pixel).copied().flatten()
    }

    fn is_darker(&self, swatch: Swatch, than: Swatch, contrast: f32) -> bool {
        self.palette.lightness(swatch) < self.palette.lightness(than) - contrast
    }

    /// A dark feature that is no spot may win no pixel at all. It then gets the fullest one at each step along it.
    fn feature(&self, pixel: IVec2, winner: Swatch) -> Option<Swatch> {
        let is_dark = |swatch: Swatch| self.is_darker(swatch, winner, FEATURE_CONTRAST);
        let darkness = |step: IVec2| self.tallies.get(pixel + step).map_or(0.0, |tally| tally.sum(is_dark));
        let own = darkness(IVec2::ZERO);
        let is_better = |step: IVec2| {
            self.winner(pixel + step).is_some_and(is_dark) || (darkness(step), step.to_array()) > (own, [0, 0])
        };
        let sides = |step: IVec2| darkness(step) + darkness(-step);
        let across = || if sides(IVec2::Y) <= sides(IVec2::X) { IVec2::Y } else { IVec2::X };
        let is_stroke = own >= STROKE_SHARE && !is_better(across()) && !is_better(-across());
        let is_dot = own >= DOT_SHARE && !ALL_STEPS.into_iter().any(is_better);
        self.tallies[pixel]
            .winner(|swatch| f32::from(is_dark(swatch)))
            .filter(|_| own >= MASS_SHARE || is_stroke || is_dot)
    }

    /// What a clear pixel takes to close a drawing's own outline, where that was too thin to win the pixel inside it.
    fn contour(&self, dots: &Dots, pixel: IVec2) -> Option<Dot> {
        let closing = |step: IVec2| {
            let inside = dot_at(dots, pixel + step).filter(|dot| !dot.is_outlined)?;
            let tallies = [&self.tallies[pixel], &self.tallies[pixel + step]];
            let lightness = |swatch: &Swatch| self.palette.lightness(*swatch);
            let base =
                tallies.into_iter().flat_map(Tally::things).min_by(|a, b| lightness(a).total_cmp(&lightness(b)))?;
            let dark = tallies.map(|tally| tally.sum(|swatch| self.is_darker(swatch, inside.base, CONTOUR_CONTRAST)));
            (dark[0] + dark[1] >= CONTOUR_SHARE && lightness(&base) < CONTOUR_LIGHTNESS).then_some(Dot {
                base,
                is_feature: true,
                ..inside
            })
        };
        SIDE_STEPS.into_iter().find_map(closing)
    }
}

pub fn elect(samples: &Samples, palette: &Palette) -> Dots {
    let one = 1.0 / samples.scale.pow(2) as f32;
    let tallies =
        Grid::from_fn(samples.size_in_pixels(), |pixel| Tally::of(samples.within(pixel).map(|dot| dot.base), one));
    let worth = |swatch: Swatch| DARK_VOTE + (1.0 - DARK_VOTE) * palette.lightness(swatch);
    let winners = tallies.map(|tally| tally.winner(worth).filter(|_| tally.total() >= COVERED));
    let election = Election { palette, tallies, winners };
    let dots = Grid::from_fn(samples.size_in_pixels(), |pixel| {
        let winner = election.winner(pixel)?;
        let feature = election.feature(pixel, winner);
        Some(Dot { is_feature: feature.is_some(), ..dot(samples, pixel, feature.unwrap_or(winner)) })
    });
    Grid::from_fn(dots.size(), |pixel| dots[pixel].or_else(|| election.contour(&dots, pixel)))
}

/// A pixel that sticks out of a straight edge goes. One that is alone in its tone takes its neighbors', and on a solid
/// so does one that is alone in its color.
pub fn tidy(dots: &mut Dots) {
    let before = dots.clone();
    for cell in before.cells() {
        let shows = |step: IVec2| dot_at(&before, cell + step).is_some();
        let is_bump = |inward: IVec2| {
            let along = inward.perp();
            (-1..=1).all(|step| shows(inward + along * step)) && ![along, -along, -inward].into_iter().any(shows)
        };
        if SIDE_STEPS.into_iter().any(is_bump) {
            dots[cell] = None;
        }
        let Some(dot) = dots[cell].as_mut().filter(|dot| !dot.is_feature) else { continue };
        let beside = SIDE_STEPS.into_iter().filter_map(|step| dot_at(&before, cell + step));
        let is_stray =
            ALL_STEPS.into_iter().filter_map(|step| dot_at(&before, cell + step)).all(|other| other.base != dot.base);
        if is_stray && dot.is_outlined {
            dot.base = Tally::of(beside.clone().map(|other| other.base), 1.0).most().unwrap_or(dot.base);
        }
        let tones = Tally::of(beside.filter(|other| other.base == dot.base).map(|other| other.tone), 1.0);
        if tones.things().all(|tone| tone != dot.tone) {
            dot.tone = tones.most().unwrap_or(dot.tone.min(Tone::Base));
        }
    }
}
