//! The pictures of one sprite: its colors, and whichever of its normals, its depth and its parts are wanted.

use std::collections::BTreeMap;

use super::SheetOptions;
use super::cell::SpriteCell;
use crate::base::{Color, Image, Result, names};
use crate::frame::{Frame, Item, Pass, Presence, Shading};
use crate::render::{depths, render};
use crate::scene::Shot;

/// Where a map has no value of its own for a pixel that shows.
const FACING_THE_EYE: [u8; 4] = [128, 128, 255, 255];

/// A picture of each page, after the first.
#[derive(Clone, PartialEq)]
pub enum Layer {
    Normals,
    Depth,
    /// A part of a figure, or a whole prop, by its name.
    Part(String),
}

impl Layer {
    pub fn all(options: &SheetOptions, shots: &[Shot]) -> Result<Vec<Self>> {
        let actors = || shots.iter().flat_map(Shot::actors).map(|actor| &actor.spec);
        let mut known: Vec<&str> =
            actors().flat_map(|actor| &actor.figure.parts).map(|part| part.name.as_str()).collect();
        known.extend(actors().map(|actor| actor.name.as_str()));
        let mut parts = BTreeMap::new();
        for pattern in names::split_lists(&options.parts, known.iter().copied()) {
            for index in names::matching("part or prop", pattern, known.iter().copied())? {
                parts.insert(known[index], Self::Part(known[index].to_owned()));
            }
        }
        let maps = [(options.normals, Self::Normals), (options.depth, Self::Depth)];
        Ok(maps.into_iter().filter(|map| map.0).map(|map| map.1).chain(parts.into_values()).collect())
    }

    /// What its files have after the page's name.
    pub fn suffix(&self) -> String {
        match self {
            Self::Normals => "_n".to_owned(),
            Self::Depth => "_d".to_owned(),
            Self::Part(name) => format!("_part_{}", names::file_safe(name)),
        }
    }
}

/// The colors, and then each layer. The parts that have layers are left out of the colors and the maps. In its own
/// layer, a part is cut by what is in the colors, but not by other parts, of which a game may show any.
pub fn draw(frame: &mut Frame, shot: &Shot, cell: &SpriteCell, layers: &[Layer]) -> Vec<Image> {
    let layer_of = |item: &Item| {
        let actor = &shot.spec().actors[item.actor?];
        let part = item.part.map(|part| &actor.figure.parts[part].name);
        let is_it = |layer: &Layer| matches!(layer, Layer::Part(name) if Some(name) == part || *name == actor.name);
        layers.iter().position(is_it)
    };
    let owners: Vec<Option<usize>> = frame.items.iter().map(layer_of).collect();
    let show = |frame: &mut Frame, shown: Option<usize>| {
        for (item, &owner) in frame.items.iter_mut().zip(&owners) {
            item.presence = match owner {
                _ if owner == shown => Presence::Drawn,
                None => Presence::Holdout,
                Some(_) => Presence::Absent,
            };
        }
    };
    show(frame, None);
    let mut pictures = vec![render(frame, cell.size)];
    let background = std::mem::replace(&mut frame.background, Color::CLEAR);
    for (index, layer) in layers.iter().enumerate() {
        show(frame, matches!(layer, Layer::Part(_)).then_some(index));
        pictures.push(match layer {
            Layer::Normals => normals(frame, cell, &pictures[0]),
            Layer::Depth => depth(frame, cell, &pictures[0]),
            Layer::Part(_) => render(frame, cell.size),
        });
    }
    frame.background = background;
    pictures
}

fn normals(frame: &mut Frame, cell: &SpriteCell, colors: &Image) -> Image {
    frame.style.pass = Pass::Normals;
    let mut normals = render(frame, cell.size);
    frame.style.pass = Pass::Color;
    // The pixel style chooses its own silhouette.
    if frame.style.shading == Shading::Pixel {
        for (normal, color) in normals.pixels.iter_mut().zip(&colors.pixels) {
            *normal = if color[3] == 0 {
                [0; 4]
            } else if normal[3] == 0 {
                FACING_THE_EYE
            } else {
                *normal
            };
        }
    }
    normals
}

/// Gray, with the alpha of the colors: 128 at the pivot, and lighter toward the viewer.
fn depth(frame: &Frame, cell: &SpriteCell, colors: &Image) -> Image {
    let depths = depths(frame, cell.size);
    let gray = |(index, color): (usize, &[u8; 4])| {
        // A soft edge or a pixel of outline may have no sample of its own.
        let around = [index.wrapping_sub(1), index + 1, index.wrapping_sub(colors.width), index + colors.width];
        let nearest = || around.iter().filter_map(|&other| depths.get(other).copied()).fold(f32::INFINITY, f32::min);
        let meters = if depths[index].is_finite() { depths[index] } else { nearest() };
        let level =
            if meters.is_finite() { (128.5 - 127.0 * meters / cell.depth).clamp(1.0, 255.0) as u8 } else { 128 };
        if color[3] == 0 { [0; 4] } else { [level, level, level, color[3]] }
    };
    Image { pixels: colors.pixels.iter().enumerate().map(gray).collect(), ..*colors }
}
