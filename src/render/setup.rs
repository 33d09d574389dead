//! Projects a frame's triangles, finds their silhouettes, and sorts both into tiles.

use glam::{IVec2, Vec2, Vec3A, Vec4, Vec4Swizzles};

use super::TILE;
use super::view::View;
use crate::mesh::{Alpha, Material};
use crate::scene::{Frame, Item, ItemKind};

/// Positions are snapped to this many steps a pixel: the grid that the samples lie on.
pub(super) const SUBPIXELS: i32 = 16;
/// How far behind its surface an outline is drawn, in its own widths, so that shallow creases get none.
const OUTLINE_SETBACK: f32 = 1.0;
/// The ground gives way by this many widths, so that it does not hide the outline of what stands on it.
const GROUND_SETBACK: f32 = 5.0;

/// A triangle on the screen, wound so that its area is positive.
#[derive(Clone, Copy)]
pub(super) struct Triangle {
    pub corners: [IVec2; 3],
    pub depths: [f32; 3],
    pub item: u32,
    /// Its index in the item's mesh.
    pub face: u32,
    pub is_front: bool,
}

/// A line with round ends, in pixels, with a depth at each end.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub ends: [Vec3A; 2],
    pub radius: f32,
    /// Premultiplied.
    pub color: Vec4,
}

/// The indices of what touches one tile.
#[derive(Clone, Default)]
pub(super) struct Bin {
    pub solid: Vec<u32>,
    pub lines: Vec<u32>,
    /// Triangles with holes or translucency, in the order in which to paint them.
    pub painted: Vec<u32>,
}

impl Bin {
    pub fn is_empty(&self) -> bool {
        self.solid.is_empty() && self.lines.is_empty() && self.painted.is_empty()
    }
}

pub(super) struct DrawList {
    pub triangles: Vec<Triangle>,
    pub lines: Vec<Line>,
    /// Each item's vertices in clip space.
    pub clips: Vec<Vec<Vec4>>,
    pub tiles: Vec<Bin>,
    size: IVec2,
    /// Painted triangles, each with the key that orders it.
    queue: Vec<(f32, u32)>,
}

/// How a material is drawn on an item, whose colour or tint may fade it.
pub(super) fn alpha_of(item: &Item, material: &Material) -> Alpha {
    if item.tint.w * item.color.map_or(1.0, |color| color.alpha()) < 1.0 { Alpha::Blend } else { material.alpha }
}

impl DrawList {
    /// `outline` is a width in pixels; `scale` is the supersampling.
    pub fn new(frame: &Frame, view: &View, outline: f32, scale: usize) -> Self {
        let tiles = vec![Bin::default(); view.size[0].div_ceil(TILE) * view.size[1].div_ceil(TILE)];
        let size = IVec2::from(view.size.map(|side| side as i32));
        let triangles = Vec::with_capacity(frame.items.iter().map(|item| item.mesh.triangles.len()).sum::<usize>() / 2);
        let mut list = Self { triangles, lines: Vec::new(), clips: Vec::new(), tiles, size, queue: Vec::new() };
        for (index, item) in frame.items.iter().enumerate() {
            let clips: Vec<Vec4> = item.vertices.positions.iter().map(|&position| view.clip(position)).collect();
            let mut screen: Vec<Vec4> = clips.iter().map(|&clip| view.screen(clip)).collect();
            if item.kind == ItemKind::Ground {
                screen.iter_mut().for_each(|point| point.z = view.pushed_back(point.z, GROUND_SETBACK * outline));
            }
            let fronts = list.add_triangles(item, index as u32, &clips, &screen, view);
            if outline > 0.0
                && item
                    .mesh
                    .materials
                    .iter()
                    .any(|material| material.outline > 0.0 && alpha_of(item, material) == Alpha::Opaque)
            {
                list.add_outline(
                    item,
                    &fronts,
                    (&clips, &screen),
                    view,
                    (outline, frame.look.outline_color.premultiplied()),
                );
            }
            list.clips.push(clips);
        }
        for stroke in &frame.strokes {
            let radius = (stroke.width * view.size[1] as f32 / 512.0).max(scale as f32) / 2.0;
            if let [from, to, ..] | [from @ to] = view.cut(&stroke.ends.map(|end| view.clip(end.into())))[..] {
                let ends = [from, to].map(|end| Vec3A::from_vec4(if stroke.on_top { end.with_z(1e30) } else { end }));
                list.add_line(Line { ends, radius, color: stroke.color.with_alpha(1.0).0 });
            }
        }
        list.queue.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, id) in std::mem::take(&mut list.queue) {
            list.bin_triangle(id, |bin| &mut bin.painted);
        }
        list
    }

    /// Returns whether each triangle faces the camera.
    fn add_triangles(&mut self, item: &Item, index: u32, clips: &[Vec4], screen: &[Vec4], view: &View) -> Vec<bool> {
        let mesh = &item.mesh;
        let snapped: Vec<IVec2> = screen.iter().map(|&point| snap(point)).collect();
        let alphas: Vec<Alpha> = mesh.materials.iter().map(|material| alpha_of(item, material)).collect();
        let layer_depth = match item.kind {
            ItemKind::Drawing(anchor) => Some(view.screen(view.clip(anchor.into())).z),
            ItemKind::ShadowCatcher => Some(f32::MIN / 2.0),
            _ => None,
        };
        let mut fronts = Vec::with_capacity(mesh.triangles.len());
        for (face, (corners, &material)) in (0..).zip(mesh.triangles.iter().zip(&mesh.triangle_materials)) {
            let corners = corners.map(|corner| corner as usize);
            let [a, b, c] = corners.map(|corner| screen[corner]);
            let is_whole = a.w * b.w * c.w != 0.0;
            let area = if is_whole {
                (b - a).xy().perp_dot((c - a).xy())
            } else {
                homogeneous_area(corners.map(|corner| clips[corner]))
            };
            // The screen's y runs down, which makes an anticlockwise triangle's area negative.
            let is_front = (area < 0.0) != item.mirrored;
            fronts.push(is_front);
            if !is_front && !mesh.materials[material as usize].double_sided {
                continue;
            }
            let mut add = |corners: [IVec2; 3], depths: [f32; 3]| {
                let order = match alphas[material as usize] {
                    Alpha::Opaque => None,
                    Alpha::Mask(_) => Some(f32::MIN),
                    Alpha::Blend => Some(layer_depth.unwrap_or(depths.iter().sum::<f32>() / 3.0)),
                };
                self.add_triangle(Triangle { corners, depths, item: index, face, is_front }, order);
            };
            if is_whole {
                add(corners.map(|corner| snapped[corner]), [a.z, b.z, c.z]);
                continue;
            }
            let polygon = view.cut(&corners.map(|corner| clips[corner]));
            for fan in (2..polygon.len()).map(|last| [polygon[0], polygon[last - 1], polygon[last]]) {
                add(fan.map(snap), fan.map(|point| point.z));
            }
        }
        fronts
    }

    #[inline]
    fn add_triangle(&mut self, mut triangle: Triangle, order: Option<f32>) {
        match triangle.double_area() {
            0 => return,
            ..0 => {
                triangle.corners.swap(1, 2);
                triangle.depths.swap(1, 2);
            }
            _ => {}
        }
        let id = self.triangles.len() as u32;
        self.triangles.push(triangle);
        match order {
            Some(order) => self.queue.push((order, id)),
            None => self.bin_triangle(id, |bin| &mut bin.solid),
        }
    }

    #[inline]
    fn bin_triangle(&mut self, id: u32, list: impl Fn(&mut Bin) -> &mut Vec<u32>) {
        let (low, high) = self.triangles[id as usize].pixel_bounds();
        self.bin(low, high, id, list);
    }

    #[inline]
    fn bin(&mut self, low: IVec2, high: IVec2, id: u32, list: impl Fn(&mut Bin) -> &mut Vec<u32>) {
        let (low, high) = (low.max(IVec2::ZERO), high.min(self.size - 1));
        if low.x > high.x || low.y > high.y {
            return;
        }
        let columns = (self.size.x as usize).div_ceil(TILE);
        for row in low.y as usize / TILE..high.y as usize / TILE + 1 {
            for column in low.x as usize / TILE..high.x as usize / TILE + 1 {
                list(&mut self.tiles[row * columns + column]).push(id);
            }
        }
    }

    /// A line along each edge where the surface turns away or ends. The surface itself hides the line's
    /// inner half, so what shows is equally wide everywhere, whatever the size of the triangles.
    fn add_outline(
        &mut self,
        item: &Item,
        fronts: &[bool],
        (clips, screen): (&[Vec4], &[Vec4]),
        view: &View,
        (width, color): (f32, Vec4),
    ) {
        let mesh = &item.mesh;
        for edge in mesh.edges() {
            let [first, second] = edge.faces.map(|face| face as usize);
            if first != second && fronts[first] == fronts[second] {
                continue;
            }
            let face = if fronts[first] { first } else { second };
            let material = &mesh.materials[mesh.triangle_materials[face] as usize];
            if material.outline <= 0.0
                || alpha_of(item, material) != Alpha::Opaque
                || !fronts[face] && !material.double_sided
            {
                continue;
            }
            let mut ends = edge.ends.map(|end| screen[end as usize]);
            if ends[0].w * ends[1].w == 0.0 {
                let [from, to, ..] = view.cut(&edge.ends.map(|end| clips[end as usize]))[..] else { continue };
                ends = [from, to];
            }
            let ends = ends.map(|end| Vec3A::from_vec4(end.with_z(view.pushed_back(end.z, OUTLINE_SETBACK * width))));
            self.add_line(Line { ends, radius: width * material.outline, color });
        }
    }

    fn add_line(&mut self, line: Line) {
        let (low, high) = line.pixel_bounds();
        self.lines.push(line);
        self.bin(low, high, self.lines.len() as u32 - 1, |bin| &mut bin.lines);
    }
}

/// Rounds to the nearest step. The offset keeps the value positive, where a cast rounds down.
#[inline]
fn snap(point: Vec4) -> IVec2 {
    const OFFSET: i32 = 1 << 17;
    (point.xy() * SUBPIXELS as f32 + (OFFSET as f32 + 0.5)).as_ivec2() - OFFSET
}

/// Has the sign of a triangle's area on the screen, even if some corners are behind the eye.
fn homogeneous_area(corners: [Vec4; 3]) -> f32 {
    let [a, b, c] = corners.map(|corner| corner.xyw());
    a.dot(b.cross(c))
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

impl Line {
    #[inline]
    pub fn pixel_bounds(&self) -> (IVec2, IVec2) {
        let [from, to] = self.ends.map(|end| Vec2::new(end.x, end.y));
        ((from.min(to) - self.radius).as_ivec2(), (from.max(to) + self.radius).as_ivec2())
    }
}
