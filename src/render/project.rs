//! An item as the camera sees it: where its vertices are, which way its triangles face, and its silhouette.

use glam::{IVec2, Vec4, Vec4Swizzles};

use super::lanes::each;
use super::lighting::{Lighting, LitMaterial, Tones};
use super::view::View;
use crate::base::Bounds;
use crate::frame::{Item, ItemKind};
use crate::mesh::{Alpha, Edge};

/// Positions are snapped to this many steps a pixel: the grid that the samples lie on.
pub(super) const SUBPIXELS: i32 = 16;
/// The ground gives way by this many widths of the outline, so that it does not hide that of what stands on it.
const GROUND_SETBACK: f32 = 5.0;

pub(super) struct Projected<'a> {
    pub item: &'a Item,
    pub materials: &'a [LitMaterial],
    pub clips: Vec<Vec4>,
    pub points: Vec<ScreenVertex>,
    /// Whether each triangle faces the camera.
    pub fronts: Vec<bool>,
    needs_clipping: bool,
}

#[derive(Clone, Copy)]
pub(super) struct ScreenVertex {
    /// As [`View::screen`] gives it.
    pub screen: Vec4,
    pub snapped: IVec2,
    pub tones: Tones,
}

impl<'a> Projected<'a> {
    /// `outline` is a width in pixels.
    pub fn new(item: &'a Item, materials: &'a [LitMaterial], view: &View, lighting: &Lighting, outline: f32) -> Self {
        let positions = &item.vertices.positions;
        let normals =
            if materials.iter().any(|material| material.has_tones) { &item.vertices.normals[..] } else { &[] };
        let mut clips = Vec::with_capacity(positions.len());
        let mut points = Vec::with_capacity(positions.len());
        let mut needs_clipping = false;
        for (vertex, &position) in positions.iter().enumerate() {
            let clip = view.clip(position);
            let screen = view.screen(clip);
            let tones = normals.get(vertex).map_or(0, |&normal| lighting.tones(normal));
            needs_clipping |= screen.w == 0.0;
            clips.push(clip);
            points.push(ScreenVertex { screen, snapped: snap(screen), tones });
        }
        if item.kind == ItemKind::Ground {
            for ScreenVertex { screen, .. } in &mut points {
                screen.z = view.pushed_back(screen.z, GROUND_SETBACK * outline);
            }
        }
        let mut projected = Self { item, materials, clips, points, fronts: Vec::new(), needs_clipping };
        let mut fronts = vec![false; item.mesh.triangles.len()];
        for (is_front, corners) in fronts.iter_mut().zip(&item.mesh.triangles) {
            // The screen's y runs down, which makes an anticlockwise triangle's area negative.
            *is_front = (projected.area(corners) < 0.0) != item.mirrored;
        }
        projected.fronts = fronts;
        projected
    }

    /// The longer side of the box around it, in pixels.
    pub fn span(&self) -> f32 {
        Bounds::around(self.points.iter().map(|point| point.screen.xy().extend(0.0))).size().max_element()
    }

    /// Whether a triangle can be drawn with no clipping.
    #[inline(always)]
    pub fn is_whole(&self, corners: [&ScreenVertex; 3]) -> bool {
        !self.needs_clipping || corners.iter().all(|corner| corner.screen.w != 0.0)
    }

    /// Has the sign of a triangle's area on the screen, even if some corners are behind the eye.
    #[inline(always)]
    fn area(&self, corners: &[u32; 3]) -> f32 {
        let [a, b, c] = each!(at in ..3 => &self.points[corners[at] as usize]);
        if self.is_whole([a, b, c]) {
            return (b.screen - a.screen).xy().perp_dot((c.screen - a.screen).xy());
        }
        let [a, b, c] = corners.map(|corner| self.clips[corner as usize].xyw());
        a.dot(b.cross(c))
    }

    /// The triangles that face the camera, and those whose backs may show.
    pub fn faces_in_sight(&self) -> Vec<u32> {
        let has_backs = self.materials.iter().any(|material| material.double_sided);
        let is_opaque = self.materials.iter().all(|material| material.alpha == Alpha::Opaque);
        // The eye cannot be inside a solid that is all before it.
        if has_backs && is_opaque && !self.needs_clipping && !self.item.partly_mirrored {
            let faces = self.fronts.iter().zip(self.item.mesh.sealed());
            return places_of_true(faces.map(|(is_front, is_sealed)| is_front | !is_sealed));
        }
        places_of_true(self.fronts.iter().map(|is_front| is_front | has_backs))
    }

    /// The indices of the edges where the surface turns away or ends.
    pub fn silhouette(&self) -> Vec<u32> {
        let turns = |&Edge { faces: [a, b], .. }| (a == b) | (self.fronts[a as usize] != self.fronts[b as usize]);
        places_of_true(self.item.mesh.edges().iter().map(turns))
    }

    /// A factor on the width of a material's outline.
    #[inline(always)]
    pub fn outline(&self, material: usize) -> f32 {
        if self.materials[material].alpha == Alpha::Opaque { self.item.mesh.materials[material].outline } else { 0.0 }
    }
}

/// With no branch: which way the next triangle faces is hard to predict.
#[inline(always)]
fn places_of_true(conditions: impl ExactSizeIterator<Item = bool>) -> Vec<u32> {
    let mut places = vec![0; conditions.len()];
    let mut count = 0;
    for (place, condition) in (0..).zip(conditions) {
        places[count] = place;
        count += usize::from(condition);
    }
    places.truncate(count);
    places
}

/// Rounds to the nearest step. Near the offset, floats are whole numbers with consecutive bits.
#[inline]
pub(super) fn snap(point: Vec4) -> IVec2 {
    const OFFSET: f32 = (3 << 22) as f32;
    let rounded = point * SUBPIXELS as f32 + OFFSET;
    IVec2::from(each!(axis in ..2 => rounded[axis].to_bits().wrapping_sub(OFFSET.to_bits()) as i32))
}
