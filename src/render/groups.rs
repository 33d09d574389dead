//! A frame's groups, numbered, and the order in which a tile draws what is in them.

use std::ops::Range;
use std::sync::Arc;

use super::bins::Bin;
use crate::frame::{BlendMode, Composite, Frame, Group, ItemKind, Pass};

pub(super) struct ListedGroup {
    pub parent: Option<usize>,
    pub opacity: f32,
    pub composite: Composite,
    /// Whether it shows only where a mask is drawn, and so not at all in a tile that has none of the mask.
    pub needs_reveal: bool,
    /// Whether it has solids, which hide each other but nothing outside it.
    pub has_solids: bool,
}

/// Empty for a frame with no groups.
#[derive(Default)]
pub(super) struct GroupList {
    pub groups: Vec<ListedGroup>,
    /// Each item's innermost group.
    of_items: Vec<Option<usize>>,
    /// What the tiles' painted lists index, in place of triangles.
    steps: Vec<PaintStep>,
}

/// One thing to draw, in a frame that has groups.
#[derive(Clone, Copy)]
pub(super) struct PaintStep {
    pub primitive: Primitive,
    /// Of the triangle or the line.
    pub index: u32,
    pub item: u32,
}

/// In the order in which a group of solids draws them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Primitive {
    Solid,
    Line,
    Painted,
}

/// A stretch of a tile's work that lies in one group.
struct Segment {
    group: Option<usize>,
    /// Its solids, lines and painted triangles among [`Segments::indices`].
    lists: [Range<usize>; 3],
}

#[derive(Default)]
pub(super) struct Segments {
    segments: Vec<Segment>,
    indices: Vec<u32>,
}

impl GroupList {
    pub fn new(frame: &Frame) -> Self {
        let mut list = Self::default();
        if frame.items.iter().all(|item| item.group.is_none()) {
            return list;
        }
        // The groups of the item before, from the outermost inward, each with its number.
        let mut open: Vec<(&Arc<Group>, usize)> = Vec::new();
        let mut last_kind = None;
        for item in &frame.items {
            let mut own: Vec<&Arc<Group>> = item.groups().collect();
            own.reverse();
            // Particles share their shape's groups, and are told apart by where they are.
            let is_same_thing = last_kind.replace(item.kind) == Some(item.kind);
            let shared = own.iter().zip(&open).take_while(|(group, open)| is_same_thing && Arc::ptr_eq(group, open.0));
            open.truncate(shared.count());
            for group in &own[open.len()..] {
                let number = list.add(group, open.last().map(|parent| parent.1), frame);
                open.push((group, number));
            }
            let innermost = open.last().map(|group| group.1);
            if let (Some(group), ItemKind::Solid) = (innermost, item.kind) {
                list.groups[group].has_solids = true;
            }
            list.of_items.push(innermost);
        }
        list
    }

    fn add(&mut self, group: &Group, parent: Option<usize>, frame: &Frame) -> usize {
        // Normals are no colors to be mixed.
        let composite = match group.composite {
            Composite::Over(_) if frame.style.pass == Pass::Normals => Composite::Over(BlendMode::Normal),
            Composite::Atop(_) if frame.style.pass == Pass::Normals => Composite::Atop(BlendMode::Normal),
            composite => composite,
        };
        if let (Some(parent), Composite::Reveal) = (parent, composite) {
            self.groups[parent].needs_reveal = true;
        }
        self.groups.push(ListedGroup {
            parent,
            opacity: group.opacity,
            composite,
            needs_reveal: false,
            has_solids: false,
        });
        self.groups.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// The group of an item that is a solid, if it is in one.
    pub fn solid_group(&self, item: usize) -> Option<usize> {
        self.of_items.get(item).copied().flatten().filter(|&group| self.groups[group].has_solids)
    }

    /// What a tile's painted list holds for a step.
    pub fn enlist(&mut self, step: PaintStep) -> u32 {
        if self.is_empty() {
            return step.index;
        }
        self.steps.push(step);
        self.steps.len() as u32 - 1
    }

    /// Splits a tile's painted list wherever the group changes.
    pub fn split(&self, painted: &[u32], into: &mut Segments) {
        into.segments.clear();
        into.indices.clear();
        let step = |entry: &u32| self.steps[*entry as usize];
        let group = |entry: &u32| self.of_items[step(entry).item as usize];
        for run in painted.chunk_by(|a, b| group(a) == group(b)) {
            let lists = [Primitive::Solid, Primitive::Line, Primitive::Painted].map(|primitive| {
                let start = into.indices.len();
                into.indices
                    .extend(run.iter().map(step).filter(|step| step.primitive == primitive).map(|step| step.index));
                start..into.indices.len()
            });
            into.segments.push(Segment { group: group(&run[0]), lists });
        }
    }
}

impl Segments {
    pub fn iter(&self) -> impl Iterator<Item = (Option<usize>, Bin<'_>)> {
        self.segments.iter().map(|segment| {
            let [solid, lines, painted] = segment.lists.clone().map(|list| &self.indices[list]);
            (segment.group, Bin { solid, lines, painted })
        })
    }
}
