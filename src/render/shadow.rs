//! The shadow on the ground: the figures as the sun sees them, drawn small and softened.

use glam::{Vec2, Vec3A, Vec4};

use crate::base::math;
use crate::mesh::Alpha;
use crate::scene::{Frame, Item, ItemKind, Look};

/// Clear cells around the mask, for its blur to spread into.
const BORDER: usize = 4;

pub(super) struct ShadowMask {
    /// The ground position of the first cell's centre, and cells per unit.
    origin: Vec2,
    density: f32,
    width: usize,
    /// From 0 to 81: two passes of a 3 × 3 sum.
    cells: Vec<u8>,
    color: Vec4,
}

fn cast(point: Vec3A) -> Vec2 {
    Vec2::new(point.x, point.z) + Look::SHADOW_SLANT * point.y
}

impl ShadowMask {
    pub fn new(frame: &Frame, picture: [usize; 2]) -> Option<Self> {
        let color = frame.look.shadow?.premultiplied();
        let casts = |item: &&Item| {
            item.kind == ItemKind::Solid
                && item.tint.w > 0.5
                && item.mesh.materials.iter().any(|material| material.alpha != Alpha::Blend)
        };
        let casters: Vec<(&Item, Vec<Vec2>)> = frame
            .items
            .iter()
            .filter(casts)
            .map(|item| (item, item.vertices.positions.iter().copied().map(cast).collect()))
            .collect();
        let (low, high) = casters
            .iter()
            .flat_map(|(_, points)| points)
            .fold((Vec2::MAX, Vec2::MIN), |(low, high), &point| (low.min(point), high.max(point)));
        let density = (picture[0].max(picture[1]) / 3).clamp(48, 512) as f32 / (high - low).max_element();
        if !(density.is_finite() && density > 0.0) {
            return None;
        }
        let [width, height] = ((high - low) * density).to_array().map(|cells| cells as usize + 2 * BORDER + 1);
        let mut mask =
            Self { origin: low - BORDER as f32 / density, density, width, cells: vec![0; width * height], color };
        for (item, points) in &casters {
            item.mesh.triangles.iter().for_each(|triangle| {
                mask.fill(triangle.map(|corner| (points[corner as usize] - mask.origin) * density))
            });
        }
        for stride in [1, width, 1, width] {
            let before = mask.cells.clone();
            let neighbours = before.iter().zip(&before[2 * stride..]);
            mask.cells[stride..].iter_mut().zip(neighbours).for_each(|(cell, (a, b))| *cell += a + b);
        }
        Some(mask)
    }

    fn fill(&mut self, [a, b, c]: [Vec2; 3]) {
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        for row in low.y as usize + 1..high.y as usize + 1 {
            for column in low.x as usize + 1..high.x as usize + 1 {
                let point = Vec2::new(column as f32, row as f32);
                let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point - from));
                if sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0) {
                    self.cells.get_mut(row * self.width + column).into_iter().for_each(|cell| *cell = 1);
                }
            }
        }
    }

    /// The premultiplied colour to lay over a point of the ground.
    #[inline]
    pub fn at(&self, point: Vec3A) -> Vec4 {
        let place = (cast(point) - self.origin) * self.density;
        let (column, row) = (place.x as usize, place.y as usize);
        if !(place.x >= 0.0 && place.y >= 0.0) || column >= self.width - 1 || row >= self.cells.len() / self.width - 1 {
            return Vec4::ZERO;
        }
        let across = |row: usize| {
            math::lerp(
                self.cells[row * self.width + column].into(),
                self.cells[row * self.width + column + 1].into(),
                place.x - column as f32,
            )
        };
        let cover = math::lerp(across(row), across(row + 1), place.y - row as f32) / 81.0;
        self.color * math::smoothstep((cover - 0.2) / 0.5)
    }
}
