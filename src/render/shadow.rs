//! The shadow on the ground: the figures as the sun sees them, drawn small and softened.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use glam::{Vec2, Vec3A, Vec4};

use super::lanes::{each, lerp, smoothstep};
use crate::frame::{Frame, Item, ItemKind, Presence};
use crate::mesh::Alpha;

/// Clear cells around the mask, for its blur to spread into.
const BORDER: usize = 4;
const MOST_CELLS: f32 = 1536.0;
/// A cell deep in the shadow, after the blur.
const FULL_COVER: f32 = 81.0;

pub(super) struct ShadowMask {
    /// The first cell, counted from the origin of the shot, and cells per unit.
    origin: Vec2,
    density: f32,
    slant: Vec2,
    width: usize,
    height: usize,
    /// From 0 to 81: two passes of a 3 × 3 sum.
    cells: Vec<u8>,
    /// Premultiplied.
    pub color: Vec4,
}

fn cast(point: Vec3A, slant: Vec2) -> Vec2 {
    Vec2::new(point.x, point.z) + slant * point.y
}

impl ShadowMask {
    pub fn new(frame: &Frame, picture: [usize; 2]) -> Option<Self> {
        let color = frame.style.shadow?.premultiplied();
        let casts = |item: &&Item| {
            item.kind == ItemKind::Solid
                && item.presence != Presence::Absent
                && item.opacity() > 0.5
                && item.mesh.materials.iter().any(|material| material.alpha != Alpha::Blend)
        };
        let slant = frame.style.shadow_slant(frame.camera.rotation);
        let casters: Vec<(&Item, Vec<Vec2>)> = frame
            .items
            .iter()
            .filter(casts)
            .map(|item| (item, item.vertices.positions.iter().map(|&point| cast(point, slant)).collect()))
            .collect();
        let (low, high) = casters
            .iter()
            .flat_map(|(_, points)| points)
            .fold((Vec2::MAX, Vec2::MIN), |(low, high), &point| (low.min(point), high.max(point)));
        // The grid goes by the camera and not by the casters, so that one that moves leaves the others' shadows still.
        let mut density = (picture[1] / 2).clamp(64, 768) as f32 / frame.camera.height_at_focus();
        if !(density > 0.0 && ((high - low) * density).is_finite()) {
            return None;
        }
        while (high - low).max_element() * density > MOST_CELLS {
            density /= 2.0;
        }
        let [width, height] = ((high - low) * density).to_array().map(|cells| cells as usize + 2 * BORDER + 2);
        let mut mask = Self {
            origin: (low * density).floor() - BORDER as f32,
            slant,
            density,
            width,
            height,
            cells: vec![0; width * height],
            color,
        };
        for (item, points) in &casters {
            for triangle in &item.mesh.triangles {
                mask.fill(triangle.map(|corner| points[corner as usize] * density - mask.origin));
            }
        }
        for stride in [1, width, 1, width] {
            let before = mask.cells.clone();
            let neighbors = before.iter().zip(&before[2 * stride..]);
            for (cell, (a, b)) in mask.cells[stride..].iter_mut().zip(neighbors) {
                *cell += a + b;
            }
        }
        Some(mask)
    }

    fn fill(&mut self, [a, b, c]: [Vec2; 3]) {
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        for row in low.y as usize + 1..high.y as usize + 1 {
            for column in low.x as usize + 1..high.x as usize + 1 {
                let point = Vec2::new(column as f32, row as f32);
                let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point - from));
                let is_inside = sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0);
                if is_inside && let Some(cell) = self.cells.get_mut(row * self.width + column) {
                    *cell = 1;
                }
            }
        }
    }

    /// Where a point of the ground lies among the cells.
    pub fn place(&self, point: Vec3A) -> Vec2 {
        cast(point, self.slant) * self.density - self.origin
    }

    /// How deep in the shadow some places are, from 0 to 1.
    #[inline(always)]
    pub fn cover<S: Simd>(&self, simd: S, places: [f32x8<S>; 2]) -> f32x8<S> {
        // The outermost cells are clear, and stand for all that is beyond them.
        let last = [(self.width - 2) as f32, (self.height - 2) as f32];
        let [x, y] = each!(axis in ..2 => places[axis].max_precise(0.0).min(last[axis]));
        if !(x.simd_eq(places[0]) & y.simd_eq(places[1])).any_true() {
            return f32x8::splat(simd, 0.0);
        }
        let (column, row) = (x.to_int::<i32x8<S>>(), y.to_int::<i32x8<S>>());
        let (across, down) = (x - column.to_float::<f32x8<S>>(), y - row.to_float::<f32x8<S>>());
        let cells = (row * self.width as i32 + column).to_array();
        let [top, bottom] = each!(below in ..2 => {
            let pairs = i32x8::load_array(simd, each!(lane in ..8 => {
                let pair = &self.cells[cells[lane] as usize + below * self.width..][..2];
                i32::from(u16::from_le_bytes([pair[0], pair[1]]))
            }));
            lerp((pairs & 255).to_float(), (pairs >> 8).to_float(), across)
        });
        smoothstep(lerp(top, bottom, down) * (2.0 / FULL_COVER) - 0.4)
    }
}
