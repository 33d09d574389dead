//! A contact sheet: a labelled row of frames for each shot, on one picture.

use std::path::Path;

use rayon::prelude::*;

use super::Progress;
use super::encode::png;
use super::file::write_file;
use super::paper::{CARD, GAP, PAPER, label, stamp};
use crate::base::{Image, Result, bail, limits};
use crate::overlay::Overlaid;
use crate::render::render;
use crate::scene::Shot;

/// In pixels: the band that holds a row's title, and the sizes of type.
const HEADING: usize = 26;
const TITLE_TYPE: f32 = 15.0;
const TIME_TYPE: f32 = 11.0;
const LONGEST_TITLE: usize = 100;

/// Each shot gets `count` evenly spaced frames, scaled so that their longer side is `side`.
pub fn write_filmstrip(shots: &[Shot], path: &Path, count: usize, side: usize, progress: Progress) -> Result<()> {
    if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")) {
        bail!("a filmstrip is a PNG: {} must end with .png", path.display());
    }
    let size = |shot: &Shot| {
        shot.output().size.map(|own| (own * side / shot.output().size[0].max(shot.output().size[1])).max(1))
    };
    let width = GAP + count * (GAP + shots.iter().map(|shot| size(shot)[0]).max().unwrap_or(0));
    let height = GAP + shots.iter().map(|shot| HEADING + size(shot)[1]).sum::<usize>();
    limits::check_picture(width, height).map_err(|error| error.within("choose fewer shots, or a smaller --size"))?;

    let mut paper = Image::filled(width, height, PAPER.to_bytes());
    let mut top = 0;
    for (index, shot) in shots.iter().enumerate() {
        // A loop's last pose is its first, and is left out.
        let steps = (count - usize::from(!shot.timeline(shot.output().fps)?.closed)).max(1);
        shot.composition()?;
        let overlaid = Overlaid::new(shot);
        let at_step = |step: usize| card(&overlaid, shot.duration() * step as f64 / steps as f64, size(shot));
        let shown = if shot.duration() > 0.0 { count } else { 1 };
        let cards: Vec<Image> = (0..shown).into_par_iter().map(at_step).collect::<Result<_>>()?;
        let name: String = shot.name().chars().take(LONGEST_TITLE).collect();
        stamp(&mut paper, &label(&format!("{name}   {:.2} s", shot.duration()), TITLE_TYPE)?, [GAP, top + GAP]);
        for (step, card) in cards.iter().enumerate() {
            stamp(&mut paper, card, [GAP + step * (GAP + card.width), top + HEADING]);
        }
        top += HEADING + size(shot)[1];
        progress(index + 1, shots.len());
    }
    write_file(path, &png::encode(&paper)?)
}

fn card(shot: &Overlaid, time: f64, size: [usize; 2]) -> Result<Image> {
    let mut card = Image::filled(size[0], size[1], CARD.to_bytes());
    stamp(&mut card, &render(&shot.frame(time)?, size), [0, 0]);
    let time = label(&format!("{time:.2}"), TIME_TYPE)?;
    stamp(&mut card, &Image::filled(time.width + GAP, time.height, CARD.to_bytes()), [0, 0]);
    stamp(&mut card, &time, [GAP / 2, 0]);
    Ok(card)
}
