//! Lists the triangles and lines that a frame draws, for each tile.

use std::hint::select_unpredictable;

use glam::{IVec2, Vec3A, Vec4};

use super::bins::{BinList, Bins, Sorter};
use super::groups::{GroupList, PaintStep, Primitive};
use super::lanes::each;
use super::lighting::Lighting;
use super::outline::Pen;
use super::project::{Projected, SUBPIXELS, snap};
use super::view::View;
use crate::base::Color;
use crate::frame::{Frame, ItemKind, Pass, Presence, Style};
use crate::mesh::{Alpha, Material};

/// In a picture that drops detail, the pixels across which an item must reach to be drawn.
const LEAST_DETAIL: f32 = 1.5;
/// Pixels: more than any picture has, and few enough to be snapped.
const MOST_REACH: f32 = 65536.0;
/// A stroke's width is in pixels of a picture this high.
const STROKE_HEIGHT: f32 = 512.0;
/// A depth that is nearer than any surface.
const ON_TOP: f32 = 1e30;

/// In a map of normals.
const FACING_THE_EYE: Vec4 = Vec4::new(0.5, 0.5, 1.0, 1.0);

/// What a sample shows: the index of a triangle to be shaded, or that of an ink with every bit flipped.
pub(super) type Id = i32;

#[inline(always)]
pub(super) fn is_ink(id: Id) -> bool {
    id < 0
}

/// A triangle on the screen, wound so that its area is positive.
#[derive(Clone, Copy)]
pub(super) struct Triangle {
    pub corners: [IVec2; 3],
    pub depths: [f32; 3],
    pub item: u32,
    /// Its index in the item's mesh.
    pub face: u32,
    pub is_front: bool,
    /// If it is all on one side of the light.
    pub is_shaded: Option<bool>,
    /// Negative if it has one color all over.
    pub ink: Id,
}

/// A line with round ends, in pixels, with a depth at each end.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub ends: [Vec3A; 2],
    pub radius: f32,
    /// The depth by which its sides lie behind its middle.
    pub fall: f32,
    pub id: Id,
    /// The first and last that it can touch.
    pub pixels: (IVec2, IVec2),
}

pub(super) struct DrawList {
    pub triangles: Vec<Triangle>,
    pub lines: Vec<Line>,
    /// Whether any of those is an outline.
    pub has_ink: bool,
    /// Opaque colors that need no shading.
    pub inks: Vec<Vec4>,
    /// Each item's vertices in clip space.
    pub clips: Vec<Vec<Vec4>>,
    pub bins: Bins,
    sorter: Sorter,
    pub groups: GroupList,
    /// What is painted, each with the key that orders it.
    queue: Vec<(f32, PaintStep)>,
    /// The item being listed, and whether it is a solid in a group, and so is painted too.
    item: u32,
    is_grouped: bool,
}

impl DrawList {
    /// `outline` is a width in pixels; `scale` is the supersampling.
    pub fn new(frame: &Frame, view: &View, lighting: &Lighting, outline: f32, scale: usize) -> Self {
        let expected = frame.items.iter().map(|item| item.mesh.triangles.len()).sum::<usize>();
        let mut list = Self {
            triangles: Vec::with_capacity(expected),
            lines: Vec::with_capacity(if outline > 0.0 { expected / 2 } else { 0 }),
            has_ink: false,
            inks: Vec::new(),
            clips: Vec::new(),
            bins: Bins::default(),
            sorter: Sorter::new(IVec2::from(view.size.map(|side| side as i32)), expected),
            groups: GroupList::new(frame),
            queue: Vec::new(),
            item: 0,
            is_grouped: false,
        };
        let style = &frame.style;
        let line_color = |color: Color| match style.pass {
            Pass::Normals => FACING_THE_EYE,
            Pass::Tone => Vec4::W,
            Pass::Color | Pass::Albedo => color.with_alpha(1.0).0,
        };
        let drops_detail = style.drops_detail(view.size[0].min(view.size[1]) / scale);
        let pen = Pen::new(view, style, outline, scale);
        let outline_ink = list.add_ink(line_color(style.outline_color));
        // A shot that chooses a color for outlines has the last word.
        let has_own_inks = style.pass == Pass::Color && style.outline_color == Style::OUTLINE;
        let mut queued = 0;
        for (index, (item, materials)) in frame.items.iter().zip(&lighting.materials).enumerate() {
            let group = list.groups.solid_group(index);
            list.item = index as u32;
            list.is_grouped = group.is_some();
            let projected = Projected::new(item, materials, view, lighting, outline);
            let is_speck = drops_detail && projected.span() < LEAST_DETAIL * scale as f32;
            let is_drawn = !is_speck && item.presence != Presence::Absent;
            if is_drawn {
                list.add_triangles(&projected, view, lighting);
            }
            if is_drawn && outline > 0.0 && (0..materials.len()).any(|material| projected.outline(material) > 0.0) {
                let ink = |material: &Material| match material.outline_color {
                    _ if item.presence == Presence::Holdout => list.add_ink(Vec4::ZERO),
                    Some(color) if has_own_inks => list.add_ink(line_color(color)),
                    _ => outline_ink,
                };
                let inks: Vec<Id> = item.mesh.materials.iter().map(ink).collect();
                pen.draw(&projected, |stroke| {
                    list.add_line(stroke.ends, [stroke.radius, stroke.fall], inks[stroke.material])
                });
            }
            list.clips.push(projected.clips);
            if group.is_none() {
                queued = list.queue.len();
            } else if group != list.groups.solid_group(index + 1) {
                list.gather_solids(queued);
                queued = list.queue.len();
            }
        }
        list.is_grouped = false;
        list.has_ink = !list.lines.is_empty();
        for stroke in &frame.strokes {
            let radius = (stroke.width * view.size[1] as f32 / STROKE_HEIGHT).max(scale as f32) / 2.0;
            if let [from, to, ..] | [from @ to] = view.cut(&stroke.ends.map(|end| view.clip(end.into())))[..] {
                let ends = [from, to].map(|end| Vec3A::from_vec4(if stroke.on_top { end.with_z(ON_TOP) } else { end }));
                let color = line_color(stroke.color);
                let id = if list.inks.last() == Some(&color) { -(list.inks.len() as i32) } else { list.add_ink(color) };
                list.add_line(ends, [radius, 0.0], id);
            }
        }
        list.queue.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, step) in std::mem::take(&mut list.queue) {
            let bounds = match step.primitive {
                Primitive::Line => list.lines[step.index as usize].pixels,
                _ => list.triangles[step.index as usize].pixel_bounds(),
            };
            list.sorter.add(BinList::Painted, bounds, list.groups.enlist(step));
        }
        list.bins = list.sorter.sort();
        list
    }

    /// Puts the end of the queue, which is one group of solids, in its own order, and all at its mean depth.
    fn gather_solids(&mut self, first: usize) {
        let steps = &mut self.queue[first..];
        steps.sort_by(|a, b| a.1.primitive.cmp(&b.1.primitive).then(a.0.total_cmp(&b.0)));
        let triangles = steps.iter().filter(|(_, step)| step.primitive != Primitive::Line);
        let depths: Vec<f32> = triangles.map(|(_, step)| self.triangles[step.index as usize].depths[0]).collect();
        let mean = depths.iter().sum::<f32>() / depths.len().max(1) as f32;
        for (key, _) in steps {
            *key = mean;
        }
    }

    fn enqueue(&mut self, key: f32, primitive: Primitive, index: u32) {
        self.queue.push((key, PaintStep { primitive, index, item: self.item }));
    }

    fn add_ink(&mut self, color: Vec4) -> Id {
        self.inks.push(color);
        !(self.inks.len() as i32 - 1)
    }

    fn add_triangles(&mut self, projected: &Projected, view: &View, lighting: &Lighting) {
        let Projected { item, materials, clips, points, fronts, .. } = projected;
        let mesh = &item.mesh;
        let first_ink = !(self.inks.len() as i32);
        self.inks.extend(materials.iter().flat_map(|material| [material.lit, material.shaded]));
        let layer_depth = match item.kind {
            ItemKind::Drawing(anchor) => Some(view.screen(view.clip(anchor.into())).z),
            ItemKind::ShadowCatcher => Some(f32::MIN / 2.0),
            _ => None,
        };
        let patches = lighting.patches(self.item as usize, item);
        for face in projected.faces_in_sight() {
            let corners = mesh.triangles[face as usize];
            let is_front = fronts[face as usize];
            let slot = mesh.triangle_materials[face as usize];
            let material = &materials[usize::from(slot)];
            if !(is_front | material.double_sided) | material.is_skipped {
                continue;
            }
            let [a, b, c] = each!(at in ..3 => &points[corners[at] as usize]);
            let mut is_shaded = material.is_shaded((a.tones & b.tones & c.tones) * u8::from(is_front));
            if is_shaded == Some(false) && patches.as_ref().is_some_and(|patches| patches.may_touch(corners, material))
            {
                is_shaded = None;
            }
            // Each material has two inks, lit then shaded, and the ids of inks count downward.
            let ink = first_ink - 2 * i32::from(slot) - i32::from(is_shaded == Some(true));
            let whole = Triangle {
                corners: [a.snapped, b.snapped, c.snapped],
                depths: [a.screen.z, b.screen.z, c.screen.z],
                item: self.item,
                face,
                is_front,
                is_shaded,
                ink: select_unpredictable(material.is_plain & is_shaded.is_some(), ink, 0),
            };
            if projected.is_whole([a, b, c]) {
                self.add_triangle(whole, material.alpha, layer_depth);
                continue;
            }
            let polygon = view.cut(&corners.map(|corner| clips[corner as usize]));
            for fan in (2..polygon.len()).map(|last| [polygon[0], polygon[last - 1], polygon[last]]) {
                let piece = Triangle { corners: fan.map(snap), depths: fan.map(|point| point.z), ..whole };
                self.add_triangle(piece, material.alpha, layer_depth);
            }
        }
    }

    #[inline(always)]
    fn add_triangle(&mut self, triangle: Triangle, alpha: Alpha, layer_depth: Option<f32>) {
        let Triangle { corners: [a, b, c], depths: [near_a, near_b, near_c], .. } = triangle;
        let id = self.triangles.len() as u32;
        let area = triangle.double_area();
        let bounds = triangle.pixel_bounds();
        let is_seen = area != 0
            && match alpha {
                Alpha::Opaque if !self.is_grouped => self.sorter.add(BinList::Solid, bounds, id),
                _ => self.sorter.clamp(bounds).is_some(),
            };
        if !is_seen {
            return;
        }
        let (b, c) = select_unpredictable(area < 0, (c, b), (b, c));
        let (near_b, near_c) = select_unpredictable(area < 0, (near_c, near_b), (near_b, near_c));
        self.triangles.push(Triangle { corners: [a, b, c], depths: [near_a, near_b, near_c], ..triangle });
        match alpha {
            Alpha::Opaque if self.is_grouped => self.enqueue(0.0, Primitive::Solid, id),
            Alpha::Opaque => {}
            Alpha::Mask(_) => self.enqueue(f32::MIN, Primitive::Painted, id),
            Alpha::Blend => {
                self.enqueue(layer_depth.unwrap_or(triangle.depths.iter().sum::<f32>() / 3.0), Primitive::Painted, id)
            }
        }
    }

    #[inline(always)]
    fn add_line(&mut self, ends: [Vec3A; 2], [radius, fall]: [f32; 2], id: Id) {
        let reach = radius.min(MOST_REACH);
        let corners = [ends[0].min(ends[1]) - reach, ends[0].max(ends[1]) + reach];
        let [low, high] = each!(end in ..2 => snap(corners[end].extend(0.0)) >> SUBPIXELS.ilog2());
        let index = self.lines.len() as u32;
        if self.is_grouped {
            self.enqueue(0.0, Primitive::Line, index);
        } else if !self.sorter.add(BinList::Lines, (low, high), index) {
            return;
        }
        self.lines.push(Line { ends, radius, fall, id, pixels: (low, high) });
    }
}

impl Triangle {
    #[inline]
    pub fn double_area(&self) -> i64 {
        let (first, second) = (self.corners[1] - self.corners[0], self.corners[2] - self.corners[0]);
        i64::from(first.x) * i64::from(second.y) - i64::from(first.y) * i64::from(second.x)
    }

    /// The first and last pixel that it can touch.
    #[inline]
    pub fn pixel_bounds(&self) -> (IVec2, IVec2) {
        let [a, b, c] = self.corners;
        (a.min(b).min(c) >> SUBPIXELS.ilog2(), a.max(b).max(c) >> SUBPIXELS.ilog2())
    }
}
