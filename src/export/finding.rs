//! The picture of a finding: its frame, with the joint ringed and a caption.

use std::path::Path;

use super::encode::png;
use super::file::write_file;
use super::paper::{CARD, GAP, PAPER, label, stamp};
use crate::base::{Image, Result};
use crate::check::Finding;
use crate::overlay::pointer_strokes;
use crate::render::render;
use crate::scene::Shot;

/// In pixels: the size of type, and the height of each of the caption's two lines.
const TYPE: f32 = 14.0;
const LINE: usize = 20;
const LONGEST_NAME: usize = 60;

pub fn write_finding(shot: &Shot, finding: &Finding, path: &Path) -> Result<()> {
    let time = finding.t.min(shot.duration());
    let state = shot.state(time);
    let camera = shot.camera(&state, time)?;
    let strokes = finding.place.map(|place| pointer_strokes(shot, place, time, &camera)).unwrap_or_default();
    let [width, height] = shot.output().size;
    let mut card = Image::filled(width, height, CARD.to_bytes());
    stamp(&mut card, &render(&shot.frame(camera, state, time, |_| strokes)?, [width, height]), [0, 0]);

    let short = |name: &str| name.chars().take(LONGEST_NAME).collect::<String>();
    let subject = finding.joint.as_deref().or(finding.actor.as_deref()).unwrap_or("the picture");
    let lines = [
        label(&format!("{} at {time:.2} s: {}", short(&finding.shot), finding.label()), TYPE)?,
        label(&format!("{}: {:.2} {}", short(subject), finding.value, finding.unit), TYPE)?,
    ];
    let widest = lines.iter().map(|line| line.width + 2 * GAP).fold(width, usize::max);
    let mut paper = Image::filled(widest, height + 2 * LINE + GAP, PAPER.to_bytes());
    stamp(&mut paper, &card, [(widest - width) / 2, 0]);
    for (row, line) in lines.iter().enumerate() {
        stamp(&mut paper, line, [GAP, height + GAP / 2 + row * LINE]);
    }
    write_file(path, &png::encode(&paper)?)
}
