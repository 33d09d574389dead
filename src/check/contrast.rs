//! A figure that is lost on dark or on light chat.

use glam::IVec2;

use super::threshold::{Measurement, Threshold};
use super::{Finding, Severity};
use crate::art::grid::{Grid, SIDE_STEPS};
use crate::base::{Color, Image, Result};
use crate::overlay::Overlaid;
use crate::render::render;
use crate::scene::{Output, Rule, Shot};

const LOST: Threshold =
    Threshold { rule: Rule::LostInChat, limit: 0.3, minor: 0.0, unit: "of its area", fault: "", cure: "" };

/// What shows through a clear picture: a chat window, dark and light.
pub const BACKDROPS: [Color; 2] = [Color::hex(0x313338), Color::WHITE];
/// What to say of each.
const ADVICE: [(&str, &str); 2] = [
    ("merges with dark chat over", "give it a light border, with --border or finish = { border = true }"),
    ("merges with light chat over", "give it a dark border, with --border=black or finish = { border = \"black\" }"),
];
/// The pixels on the longer side of the picture that is looked at.
const SIDE: usize = 64;
/// The most that a color can differ from the backdrop, in any channel, and still be taken for it.
const ALIKE: f32 = 0.15;

/// It is a fault in what is staged for chat, and minor in any other clear picture.
pub fn lost_in_chat(shot: &Shot) -> Result<Option<Finding>> {
    let output = shot.output();
    if !shot.spec().has_clear_background() || shot.spec().waived.contains(&LOST.rule) {
        return Ok(None);
    }
    let size = output.size_within(SIDE);
    let small = shot.with_output(Output { size, ..output.clone() });
    let time = shot.analysis()?.poster;
    let picture = render(&Overlaid::new(&small).frame(time)?, size);
    let judge = |(backdrop, (fault, cure))| {
        let measurement = Measurement { time, value: lost_share(&picture, backdrop) };
        Threshold { fault, cure, ..LOST }.judge(shot, None, None, Some(measurement))
    };
    let severity = if output.style.is_for_chat { Severity::Fault } else { Severity::Minor };
    Ok(BACKDROPS.into_iter().zip(ADVICE).find_map(judge).map(|finding| Finding { severity, ..finding }))
}

/// The share of a figure that looks like the backdrop and runs into it. An outline that shows keeps what it encloses.
fn lost_share(picture: &Image, backdrop: Color) -> f32 {
    let pixels = Grid::of_image(picture);
    let is_drawn = |cell: &IVec2| pixels[*cell][3] >= 128;
    let is_alike = pixels.map(|&pixel| {
        let color = Color::from_bytes(pixel);
        (color.0 - backdrop.0).truncate().abs().max_element() * color.alpha() < ALIKE
    });
    let reached = is_alike.pieces(&SIDE_STEPS).into_iter().filter(|piece| !piece.iter().all(is_drawn));
    // A dark line round a light figure merges too, but nothing is lost with it.
    let is_inner = |cell: &IVec2| SIDE_STEPS.iter().all(|step| is_alike.has(cell + step));
    reached.flatten().filter(is_drawn).filter(is_inner).count() as f32
        / pixels.cells().filter(is_drawn).count().max(1) as f32
}
