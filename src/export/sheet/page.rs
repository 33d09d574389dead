//! One picture of a sheet: it takes animations until it is full, and is then laid out and painted.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::SheetOptions;
use super::cell::SpriteCell;
use super::layers::Layer;
use super::pack::{self, PageLayout};
use super::sprite::Sprite;
use crate::base::{PixelRect, Result};
use crate::export::encode::png;

/// What is known of a frame beside its pixels.
#[derive(Clone)]
pub struct FrameInfo {
    pub milliseconds: u64,
    pub events: Vec<String>,
    /// In the order of the tag's names.
    pub sockets: Vec<Vec3>,
}

#[derive(Clone)]
pub struct Tag {
    pub name: String,
    /// From 0; an animation too long for a page has several, each with a name of its own.
    pub part: usize,
    pub loops: bool,
    pub fps: f64,
    pub socket_names: Vec<String>,
}

/// The files of one page.
pub struct PageFiles {
    pub picture: String,
    /// The picture of each layer.
    pub layers: Vec<(Layer, String)>,
    pub description: String,
}

/// One shot from one direction.
pub struct SheetAnimation {
    pub tag: Tag,
    pub frames: Vec<(Arc<Sprite>, FrameInfo)>,
}

/// One frame of an animation, as a page holds it.
pub struct PageFrame {
    /// An index into the page's sprites.
    sprite: usize,
    /// The part of the cell that the page holds.
    pub area: PixelRect,
    pub info: FrameInfo,
}

pub struct Page<'a> {
    options: &'a SheetOptions,
    cell: &'a SpriteCell,
    sprites: Vec<Arc<Sprite>>,
    /// The first sprite with each hash of pixels.
    known: FxHashMap<u64, usize>,
    pub animations: Vec<(Tag, Vec<PageFrame>)>,
}

impl<'a> Page<'a> {
    pub fn new(options: &'a SheetOptions, cell: &'a SpriteCell) -> Self {
        Self { options, cell, sprites: Vec::new(), known: FxHashMap::default(), animations: Vec::new() }
    }

    fn area(&self, sprite: &Sprite) -> PixelRect {
        if self.options.packed {
            return sprite.area;
        }
        let SpriteCell { size, slot, .. } = *self.cell;
        let own = sprite.area;
        let start = |axis: usize, ends: usize| (ends.saturating_sub(slot[axis]) / 2).min(size[axis] - slot[axis]);
        let [left, top] = [start(0, own.left + own.right), start(1, own.top + own.bottom)];
        // A sprite is larger than its slot only by a thick line, which is then kept.
        PixelRect {
            left: left.min(own.left),
            top: top.min(own.top),
            right: (left + slot[0]).max(own.right),
            bottom: (top + slot[1]).max(own.bottom),
        }
    }

    /// With the extruded border.
    fn footprint(&self, sprite: &Sprite) -> [usize; 2] {
        let area = self.area(sprite);
        [area.width(), area.height()].map(|side| side + 2 * self.options.extrude)
    }

    fn limit(&self) -> [usize; 2] {
        let options = self.options;
        let side = self.options.max_page;
        let pitch = self.cell.slot[0] + 2 * options.extrude + options.padding;
        [options.columns.map_or(side, |columns| side.min(columns.saturating_mul(pitch) - options.padding)), side]
    }

    /// Takes all of the frames if there is room for them, and else none.
    pub fn add(&mut self, tag: &Tag, frames: &[(Arc<Sprite>, FrameInfo)]) -> bool {
        let count = self.sprites.len();
        let entry = |(sprite, info): &(Arc<Sprite>, FrameInfo)| PageFrame {
            area: self.area(sprite),
            sprite: self.store(sprite),
            info: info.clone(),
        };
        let entries = frames.iter().map(entry).collect();
        let fits = pack::shelve(&self.footprints(), self.options.padding, self.limit()[0]).fits(self.limit());
        if fits {
            self.animations.push((tag.clone(), entries));
        } else {
            self.sprites.truncate(count);
            self.known.retain(|_, sprite| *sprite < count);
        }
        fits
    }

    /// A packed page holds equal pixels once, wherever in their cells they lie.
    fn store(&mut self, sprite: &Arc<Sprite>) -> usize {
        if self.options.packed {
            let twin = *self.known.entry(sprite.hash).or_insert(self.sprites.len());
            let is_equal =
                |other: &Arc<Sprite>| other.area.width() == sprite.area.width() && other.layers == sprite.layers;
            if self.sprites.get(twin).is_some_and(is_equal) {
                return twin;
            }
        }
        self.sprites.push(sprite.clone());
        self.sprites.len() - 1
    }

    fn footprints(&self) -> Vec<[usize; 2]> {
        self.sprites.iter().map(|sprite| self.footprint(sprite)).collect()
    }

    pub fn frames(&self) -> usize {
        self.animations.iter().map(|(_, entries)| entries.len()).sum()
    }

    pub fn layout(&self) -> PageLayout {
        let sizes = self.footprints();
        let gap = self.options.padding;
        let limit = self.limit();
        if self.options.columns.is_some() {
            pack::shelve(&sizes, gap, limit[0])
        } else {
            pack::squarest(&sizes, gap, limit)
        }
    }

    /// Where on the page an entry's pixels start.
    pub fn corner(&self, layout: &PageLayout, entry: &PageFrame) -> [usize; 2] {
        layout.places[entry.sprite].map(|side| side + self.options.extrude)
    }

    /// A PNG of the colors (layer 0), or of one of the other layers.
    pub fn picture(&self, layout: &PageLayout, layer: usize) -> Result<Vec<u8>> {
        let extrude = self.options.extrude;
        png::encode_rows(layout.size, |y, row| {
            for (sprite, &[left, top]) in self.sprites.iter().zip(&layout.places).filter(|(_, place)| place[1] <= y) {
                let area = self.area(sprite);
                let [width, height] = self.footprint(sprite);
                if y < top + height {
                    let row = &mut row[left..left + width];
                    let inner_y = (y - top).saturating_sub(extrude).min(area.height() - 1);
                    sprite.paint_row(layer, area, inner_y, &mut row[extrude..]);
                    let first = row[extrude];
                    let last = row[width - extrude - 1];
                    row[..extrude].fill(first);
                    row[width - extrude..].fill(last);
                }
            }
        })
    }
}
