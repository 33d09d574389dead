//! From the samples of each pixel to its one color and tone.

use glam::IVec2;

use super::palette::{Palette, Swatch, Tone};
use super::samples::Samples;
use super::tally::Tally;
use super::{Dot, Dots, dot_at};
use crate::art::grid::{ALL_STEPS, Grid, SIDE_STEPS};

/// The share of a pixel that must be covered for it to be drawn. It is under a half, to keep thin things whole.
const COVERED: f32 = 0.4;
/// A stroke is this much darker than what is around it, and needs only this share of each pixel along it.
const STROKE_CONTRAST: f32 = 0.3;
const STROKE_SHARE: f32 = 0.3;
/// What a dark sample's vote is worth, beside a light one's.
const DARK_VOTE: f32 = 1.15;

/// A pixel in one of its colors.
fn dot(samples: &Samples, pixel: IVec2, base: Swatch, is_feature: bool) -> Dot {
    let own = samples.within(pixel).filter(|sample| sample.base == base);
    let middle = samples.at(samples.middle_of(pixel)).filter(|sample| sample.base == base);
    Dot {
        base,
        tone: Tally::of(own.clone().map(|sample| sample.tone), 1.0).most().unwrap_or(Tone::Base),
        is_outlined: samples.within(pixel).any(|sample| sample.is_outlined),
        is_feature,
        depth: middle.map_or_else(|| own.map(|sample| sample.depth).fold(f32::INFINITY, f32::min), |dot| dot.depth),
    }
}

pub fn elect(samples: &Samples, palette: &Palette) -> Dots {
    let one = 1.0 / samples.scale.pow(2) as f32;
    let tallies =
        Grid::from_fn(samples.size_in_pixels(), |pixel| Tally::of(samples.within(pixel).map(|dot| dot.base), one));
    let worth = |swatch: Swatch| DARK_VOTE + (1.0 - DARK_VOTE) * palette.lightness(swatch);
    let winners = tallies.map(|tally| tally.winner(worth).filter(|_| tally.total() >= COVERED));
    // A thin dark stroke may win no pixel at all. At each step along it, it is then given the one that it has most of.
    let stroke = |pixel: IVec2, winner: Swatch| {
        let is_dark = |swatch: Swatch| palette.lightness(swatch) < palette.lightness(winner) - STROKE_CONTRAST;
        let darkness = |step: IVec2| tallies.get(pixel + step).map_or(0.0, |tally| tally.sum(is_dark));
        let own = darkness(IVec2::ZERO);
        let is_better = |step: IVec2| {
            let has_won = winners.get(pixel + step).copied().flatten().is_some_and(is_dark);
            has_won || (darkness(step), step.to_array()) > (own, [0, 0])
        };
        let sides = |step: IVec2| darkness(step) + darkness(-step);
        let across = if sides(IVec2::Y) <= sides(IVec2::X) { IVec2::Y } else { IVec2::X };
        let is_stroke = own >= STROKE_SHARE && !is_better(across) && !is_better(-across);
        tallies[pixel].winner(|swatch| f32::from(is_dark(swatch))).filter(|_| is_stroke)
    };
    Grid::from_fn(tallies.size(), |pixel| {
        let winner = winners[pixel]?;
        let stroke = stroke(pixel, winner);
        Some(dot(samples, pixel, stroke.unwrap_or(winner), stroke.is_some()))
    })
}

/// A pixel that sticks out of a straight edge goes. One that is alone in its color, or in its tone, takes its neighbors'.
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
        let Some(dot) = &mut dots[cell] else { continue };
        let beside = SIDE_STEPS.into_iter().filter_map(|step| dot_at(&before, cell + step));
        let is_stray =
            ALL_STEPS.into_iter().filter_map(|step| dot_at(&before, cell + step)).all(|other| other.base != dot.base);
        if is_stray {
            dot.base = Tally::of(beside.clone().map(|other| other.base), 1.0).most().unwrap_or(dot.base);
        }
        let tones = Tally::of(beside.filter(|other| other.base == dot.base).map(|other| other.tone), 1.0);
        if tones.things().all(|tone| tone != dot.tone) {
            dot.tone = tones.most().unwrap_or(dot.tone.min(Tone::Base));
        }
    }
}
