//! Which separate pieces belong to the figure, and which are specks, captions and other drawings.

use glam::IVec2;

use super::Ground;
use crate::art::cutout::filter::{bounds, paint};
use crate::art::grid::{ALL_STEPS, Mask};
use crate::base::Notes;

/// How far from the figure a piece of it may float, as a share of its size.
const PLAIN_REACH: f32 = 0.08;
const PAPER_REACH: f32 = 0.035;
/// A large piece, such as a head with no neck, may float farther by this share of its own width.
const OWN_REACH: f32 = 0.4;
/// How many pieces in a row may hang on each other, as a hand does on a loose arm.
const CHAIN: usize = 3;
/// A speck is shorter than this share of the figure's size.
const SPECK: f32 = 0.015;
/// A caption's letters are lower than this share of the figure's size.
const LETTER: f32 = 0.12;
/// As shares of the area of all pieces: the least that a figure has, and the least whose loss gets a note.
const LEAST_AREA: f32 = 0.3;
const NOTED_AREA: f32 = 0.15;

/// The largest piece and those near it. Nothing if that is only one of many, as in a pattern or a page of text.
pub fn keep_figure(all: &Mask, ground: Ground, notes: &Notes) -> Option<Mask> {
    let mut pieces = all.pieces(&ALL_STEPS);
    let whole_area: usize = pieces.iter().map(Vec::len).sum();
    pieces.sort_by_key(Vec::len);
    let main = pieces.pop()?;
    let (corner, extent) = bounds(&main);
    let size = extent.max_element() as f32;
    let is_stray = |piece: &[IVec2]| {
        let (own_corner, own_extent) = bounds(piece);
        let is_speck = ground != Ground::Pixels && (own_extent.max_element() as f32) < SPECK * size;
        is_speck || own_corner.y > corner.y + extent.y && (own_extent.y as f32) < LETTER * size && pieces.len() > 2
    };
    let mut loose: Vec<&Vec<IVec2>> = pieces.iter().filter(|piece| !is_stray(piece)).collect();

    let mut figure = all.map(|_| false);
    paint(&mut figure, &main, true);
    let reach = (size * if ground == Ground::Paper { PAPER_REACH } else { PLAIN_REACH }).max(3.0);
    for _ in 0..CHAIN {
        if loose.is_empty() {
            break;
        }
        let distances = figure.distances();
        let is_near = |piece: &[IVec2]| {
            let reach = reach + OWN_REACH * (piece.len() as f32).sqrt();
            piece.iter().any(|&cell| distances[cell] <= reach)
        };
        let joined: Vec<_> = loose.extract_if(.., |piece| is_near(piece)).collect();
        if joined.is_empty() {
            break;
        }
        joined.into_iter().for_each(|piece| paint(&mut figure, piece, true));
    }

    let kept = figure.values().iter().filter(|&&is_in| is_in).count() as f32 / whole_area as f32;
    if kept < LEAST_AREA {
        return None;
    }
    if kept < 1.0 - NOTED_AREA {
        notes.add("only its largest figure was kept; crop the picture or give a mask to keep another");
    }
    Some(figure)
}
