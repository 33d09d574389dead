//! The ink of an item: a line wherever its surface turns away or ends, and along creases and borders if those are wanted.
//!
//! A line lies on its edge in the middle, and falls away behind it toward its sides, as a parabola. So the surface hides
//! its inner half, and of its outer half there shows as much as the gap to whatever is behind allows: all of it around a
//! figure, less where one part lies close on another, and nothing at the end of a fold. That is its taper. Unlike a test
//! that a line passes or fails whole, it leaves no dashes, and nothing switches between two frames.

use std::hint::select_unpredictable;

use glam::{Vec3A, Vec4};

use super::lanes::each;
use super::project::Projected;
use super::view::View;
use crate::frame::Style;
use crate::mesh::Edge;

/// The gap at which a line is full, as a share of the picture's shorter side; and a factor on it where detail is dropped.
const FULL_GAP: f32 = 0.028;
const PLAIN_FACTOR: f32 = 2.5;
/// How far the middle of a line stands before its edge, as a share of that gap. It marks where two things touch.
const LIFT: f32 = 0.1;
/// Below this many pixels a side, a taper would only blur and a finger is thinner than its lines. So lines are full at a
/// smaller gap, and stand back by up to a pixel. Close-ups for chat have no such fingers.
const LARGE_SIDE: f32 = 320.0;
const SMALL_SETBACK: f32 = 1.15;
/// The radius of the line on a crease or a border, and how far it stands before its surface, in widths of the outline.
const MARK_RADIUS: f32 = 0.3;
const MARK_LIFT: f32 = 1.2;
/// In widths of the outline: the longest edge that is smoothed, and the most that its ends move across and in depth.
const SHORT_EDGE: f32 = 8.0;
const MOST_SHIFT: Vec3A = Vec3A::new(0.2, 0.2, 2.0);
/// The difference in any channel at which two colors have a border.
const DISTINCT: f32 = 0.12;

/// A line with round ends. Its ends are pixels with a depth.
pub(super) struct Stroke {
    pub ends: [Vec3A; 2],
    pub radius: f32,
    /// The depth by which its sides lie behind its middle.
    pub fall: f32,
    pub material: usize,
}

/// Lengths are in pixels.
#[derive(Clone, Copy)]
pub(super) struct Pen<'a> {
    view: &'a View,
    style: &'a Style,
    width: f32,
    gap: f32,
    lift: f32,
}

impl<'a> Pen<'a> {
    /// `scale` is the supersampling.
    pub fn new(view: &'a View, style: &'a Style, width: f32, scale: usize) -> Self {
        let side = view.size[0].min(view.size[1]);
        let gap = FULL_GAP * side as f32;
        let largeness = ((side / scale) as f32 / LARGE_SIDE).min(1.0);
        let setback = (SMALL_SETBACK * (1.0 - largeness)).min(1.0) * scale as f32;
        let (gap, lift) = match style.is_for_chat {
            true if style.drops_detail(side / scale) => (PLAIN_FACTOR * gap, 0.0),
            true => (gap, LIFT * gap),
            false => (gap * largeness, LIFT * gap - setback),
        };
        Self { view, style, width, gap, lift }
    }

    pub fn draw(&self, projected: &Projected, mut add: impl FnMut(Stroke)) {
        let mesh = &projected.item.mesh;
        let fronts = &projected.fronts;
        let edges: Vec<&Edge> = projected.silhouette().into_iter().map(|place| &mesh.edges()[place as usize]).collect();
        for (edge, ends) in edges.iter().zip(self.smoothed(projected, &edges)) {
            let [first, second] = each!(side in ..2 => edge.faces[side] as usize);
            let face = select_unpredictable(fronts[first], first, second);
            let material = usize::from(mesh.triangle_materials[face]);
            let radius = self.width * projected.outline(material);
            if radius <= 0.0 || !(fronts[face] | projected.materials[material].double_sided) {
                continue;
            }
            let Some(ends) = ends.or_else(|| self.clipped(projected, edge)) else { continue };
            // Where a mesh ends under clothes or on a face, a line that stood before it would show through.
            let lift = if first == second { (2.0 * self.lift).min(-self.lift) } else { self.lift };
            let fall = ends[0].z - self.view.pushed_back(ends[0].z, self.gap);
            add(Stroke { ends: self.lifted(ends, lift), radius, fall, material });
        }
        if self.style.creases.is_some() || self.style.borders {
            self.draw_marks(projected, add);
        }
    }

    fn lifted(&self, ends: [Vec3A; 2], pixels: f32) -> [Vec3A; 2] {
        ends.map(|end| end.with_z(self.view.pushed_back(end.z, -pixels)))
    }

    fn clipped(&self, projected: &Projected, edge: &Edge) -> Option<[Vec3A; 2]> {
        let [from, to, ..] = self.view.cut(&edge.ends.map(|end| projected.clips[end as usize]))[..] else {
            return None;
        };
        Some([from, to].map(Vec3A::from_vec4))
    }

    /// The ends of each edge; nothing for one that must be clipped.
    ///
    /// On a fine mesh the silhouette zigzags between rows of vertices, a little across the picture and a lot in depth.
    /// Two steps of averaging even out the depth. Across the picture the second step goes backward, so that the line
    /// does not shrink (Taubin, 1995).
    fn smoothed(&self, projected: &Projected, edges: &[&Edge]) -> Vec<Option<[Vec3A; 2]>> {
        const RATES: [Vec3A; 2] = [Vec3A::splat(0.25), Vec3A::new(-0.25, -0.25, 0.25)];
        let mut slots = vec![u32::MAX; projected.points.len()];
        let mut own: Vec<Vec3A> = Vec::with_capacity(edges.len());
        let mut link = |edge: &&Edge| {
            let screens = edge.ends.map(|end| projected.points[end as usize].screen);
            let slot = |side: usize| {
                let slot = &mut slots[edge.ends[side] as usize];
                if *slot == u32::MAX {
                    *slot = own.len() as u32;
                    own.push(Vec3A::from_vec4(screens[side]));
                }
                *slot as usize
            };
            (screens[0].w * screens[1].w != 0.0).then(|| [0, 1].map(slot))
        };
        let links: Vec<Option<[usize; 2]>> = edges.iter().map(&mut link).collect();
        let longest = SHORT_EDGE * self.width;
        let mut points = own.clone();
        for rate in RATES {
            let before = points.clone();
            for &[a, b] in links.iter().flatten() {
                let way = before[b] - before[a];
                let pull = way * rate * (2.0 - way.truncate().length() * (2.0 / longest)).clamp(0.0, 1.0);
                points[a] += pull;
                points[b] -= pull;
            }
        }
        for (point, own) in points.iter_mut().zip(own) {
            let depth = own.z - self.view.pushed_back(own.z, self.width);
            let most = MOST_SHIFT * Vec3A::new(self.width, self.width, depth);
            *point = point.max(own - most).min(own + most);
        }
        links.into_iter().map(|link| link.map(|ends| ends.map(|end| points[end]))).collect()
    }

    fn draw_marks(&self, projected: &Projected, mut add: impl FnMut(Stroke)) {
        let mesh = &projected.item.mesh;
        let is_inner = |edge: &&Edge| {
            edge.faces[0] != edge.faces[1] && edge.faces.iter().all(|&face| projected.fronts[face as usize])
        };
        for edge in mesh.edges().iter().filter(is_inner) {
            let is_crease = self.style.creases.is_some_and(|cosine| edge.flatness < cosine);
            let materials = edge.faces.map(|face| usize::from(mesh.triangle_materials[face as usize]));
            let factor = projected.outline(materials[0]).min(projected.outline(materials[1]));
            if factor > 0.0
                && (is_crease || self.style.borders && is_border(projected, edge))
                && let Some(ends) = self.clipped(projected, edge)
            {
                let radius = MARK_RADIUS * self.width * factor;
                add(Stroke {
                    ends: self.lifted(ends, MARK_LIFT * self.width),
                    radius,
                    fall: 0.0,
                    material: materials[0],
                });
            }
        }
    }
}

/// Between two materials, or two swatches of a texture.
fn is_border(projected: &Projected, edge: &Edge) -> bool {
    let mesh = &projected.item.mesh;
    let [a, b] = edge.faces.map(|face| {
        let material = &mesh.materials[usize::from(mesh.triangle_materials[face as usize])];
        let corner = mesh.triangles[face as usize]
            .iter()
            .position(|&corner| mesh.positions[corner as usize] == mesh.positions[edge.ends[0] as usize]);
        let swatch =
            mesh.ramp(face as usize).zip(corner).map(|(ramp, corner)| Vec3A::from(ramp.map(|channel| channel[corner])));
        let is_known = swatch.is_some() || material.texture.is_none();
        is_known.then(|| material.color.0 * swatch.map_or(Vec4::ONE, |swatch| swatch.extend(1.0)))
    });
    a.zip(b).is_some_and(|(a, b)| (a - b).abs().max_element() > DISTINCT)
}
