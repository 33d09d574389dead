//! Sprite sheets. All shots are measured first, for one scale and pivot; then each is rendered, and
//! pages are written as they fill.

mod cell;
mod extent;
mod godot;
mod json;
mod layers;
mod pack;
mod page;
mod shot;
mod sprite;
mod writer;

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use super::{Progress, Written};
use crate::base::{Notes, Result, bail, limits, names};
use crate::scene::Shot;
use cell::SpriteCell;
use extent::Extent;
use layers::Layer;
use page::Page;
use shot::SheetShot;
use writer::SheetWriter;

/// The pixels of one shot in all directions, which are in memory together.
const SHOT_PIXELS: usize = 1 << 30;

#[derive(Clone, Serialize)]
pub struct SheetOptions {
    /// Without any, each shot is seen from where its own camera starts.
    pub directions: Option<usize>,
    pub pitch: Option<f32>,
    pub in_place: bool,
    /// Patterns for the names of shots that repeat, beside those that say so.
    pub loops: Vec<String>,
    /// Of a frame; by default the first shot's, or the least that holds the motion at `pixels_per_meter`.
    pub size: Option<[usize; 2]>,
    pub pixels_per_meter: Option<f32>,
    /// Whether frames are trimmed and merged, and not in a grid.
    pub packed: bool,
    pub columns: Option<usize>,
    pub padding: usize,
    pub extrude: usize,
    pub max_page: usize,
    /// The joints and sockets whose positions are listed; by default the first actor's sockets.
    pub sockets: Vec<String>,
    pub normals: bool,
    pub depth: bool,
    /// Patterns of the parts that get pictures of their own.
    pub parts: Vec<String>,
    /// Whether the size is that of the largest single frame, and not of the whole motion.
    pub tight: bool,
    pub godot: bool,
}

/// Told of each file before it is written, which it may forbid.
type Announce<'a> = &'a mut (dyn FnMut(&Path) -> Result<()> + Send);

/// `path` is the first page.
pub fn write_sheet(
    shots: &[Shot],
    path: &Path,
    options: &SheetOptions,
    announce: Announce,
    progress: Progress,
) -> Result<Written> {
    if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")) {
        bail!("a sheet is a PNG: {} must end with .png", path.display());
    }
    let sheet_shots = sheet_shots(shots, options)?;
    let animation_names = animation_names(&sheet_shots)?;
    let notes = Notes::default();
    let cell = cell(&sheet_shots, options, &notes)?;
    let layers = Layer::all(options, shots)?;
    if shots.iter().flat_map(Shot::actors).any(|actor| actor.spec.pin.is_some()) {
        notes.add("a sprite has no edge to pin a caption to, so the caption is left out");
    }
    let frames_of = |sheet_shot: &SheetShot| sheet_shot.timeline.frames() * sheet_shot.directions.len();
    let total = sheet_shots.iter().map(frames_of).sum();
    for sheet_shot in &sheet_shots {
        limits::check(
            frames_of(sheet_shot) * cell.slot[0] * cell.slot[1],
            SHOT_PIXELS,
            "pixels in one shot of a sheet",
        )?;
    }

    let mut writer = SheetWriter::new(path, options, &cell, &layers, animation_names, announce);
    let mut page = Page::new(options, &cell);
    let mut full = Vec::new();
    let mut done = 0;
    for sheet_shot in &sheet_shots {
        let (written, rendered) = rayon::join(|| writer.write_pages(&full), || sheet_shot.render(&cell, &layers));
        written?;
        full.clear();
        for animation in rendered? {
            writer.place(animation, &mut page, &mut full)?;
        }
        done += frames_of(sheet_shot);
        progress(done, total);
    }
    full.push(page);
    writer.write_pages(&full)?;
    writer.finish().inspect(|written| written.notes.extend(notes.list()))
}

fn sheet_shots(shots: &[Shot], options: &SheetOptions) -> Result<Vec<SheetShot>> {
    let mut looping = BTreeSet::new();
    for pattern in names::split_lists(&options.loops, shots.iter().map(Shot::name)) {
        looping.extend(names::matching("shot or clip", pattern, shots.iter().map(Shot::name))?);
    }
    let sheet_shot = |(index, shot)| SheetShot::new(shot, options, looping.contains(&index));
    let sheet_shots: Vec<Result<SheetShot>> = shots.par_iter().enumerate().map(sheet_shot).collect();
    sheet_shots.into_iter().collect()
}

fn animation_names(sheet_shots: &[SheetShot]) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for direction in sheet_shots.iter().flat_map(|sheet_shot| &sheet_shot.directions) {
        if !names.insert(direction.name.clone()) {
            bail!("two animations would be named '{}'", direction.name);
        }
    }
    Ok(names)
}

fn cell(sheet_shots: &[SheetShot], options: &SheetOptions, notes: &Notes) -> Result<SpriteCell> {
    let Some(first) = sheet_shots.first() else { bail!("there are no shots for a sheet") };
    let extents: Vec<(&str, Extent)> =
        sheet_shots.par_iter().map(|own| Ok((own.shot().name(), own.extent()?))).collect::<Result<_>>()?;
    let extent = extents.iter().map(|own| own.1).fold(Extent::EMPTY, Extent::union);
    let size = options.size.unwrap_or(first.shot().output().size);
    let looks: Vec<&Shot> = sheet_shots.iter().map(SheetShot::shot).collect();
    if !options.parts.is_empty() && cell::finish_room(&looks) > 0.0 {
        bail!("a border, glow or shadow would go round each part, and cover its neighbors: drop it, or --part");
    }
    match options.pixels_per_meter {
        Some(scale) => SpriteCell::at_scale(extent.whole, scale, options.size, &looks),
        None if options.tight => SpriteCell::tight(extent, size, &looks),
        None => {
            notes.extend(extent::advice(&extents, size));
            SpriteCell::fitting(extent.whole, size, &looks)
        }
    }
}
