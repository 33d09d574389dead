//! Draws casters into some rows of the map. How the rows are shared out changes nothing in them.

use glam::{IVec2, Vec2, Vec3A};

use super::BORDER;
use crate::frame::Item;
use crate::mesh::{Alpha, Texture};
use crate::render::lanes::each;

/// How far below 0 a barycentric weight may be, so that rounding leaves no crack between triangles.
const EDGE_SLACK: f32 = 1e-4;

pub struct Band<'a> {
    /// That of the whole map.
    pub size: IVec2,
    /// Its first and last row.
    pub rows: [i32; 2],
    pub heights: &'a mut [f32],
}

impl Band<'_> {
    /// `points` are its vertices in the map.
    pub fn add(&mut self, item: &Item, points: &[Vec3A]) {
        let mesh = &item.mesh;
        for ((corners, &slot), &is_sealed) in mesh.triangles.iter().zip(&mesh.triangle_materials).zip(mesh.sealed()) {
            let [a, b, c] = each!(at in ..3 => points[corners[at] as usize]);
            let area = (b - a).truncate().perp_dot((c - a).truncate());
            let material = &mesh.materials[usize::from(slot)];
            let is_opaque = material.alpha == Alpha::Opaque;
            if area == 0.0 || is_sealed && is_opaque && (area > 0.0) != item.mirrored && !item.partly_mirrored {
                continue;
            }
            match &material.texture {
                Some(texture) if !is_opaque && !mesh.uvs.is_empty() => {
                    self.fill(
                        [a, b, c],
                        area,
                        !is_sealed,
                        Some((texture, corners.map(|corner| mesh.uvs[corner as usize]))),
                    );
                }
                _ if is_opaque || material.color.alpha() > 0.5 => self.fill([a, b, c], area, !is_sealed, None),
                _ => {}
            }
        }
    }

    /// A sheet has no far side, so it is pushed back by as much as it rises across the filter. `holes` is a texture with
    /// the corners' places on it.
    #[inline]
    fn fill(&mut self, [a, b, c]: [Vec3A; 3], area: f32, is_sheet: bool, holes: Option<(&Texture, [Vec2; 3])>) {
        let low = (a.min(b).min(c).truncate().as_ivec2() + 1).max(IVec2::splat(BORDER));
        let high = a.max(b).max(c).truncate().as_ivec2().min(self.size - BORDER);
        let [top, bottom] = [low.y.max(self.rows[0]), high.y.min(self.rows[1])];
        if low.x > high.x || top > bottom {
            return;
        }
        // The three barycentric weights are linear across the map.
        let [xs, ys, heights] = each!(axis in ..3 => Vec3A::new(a[axis], b[axis], c[axis]));
        let turned = |of: Vec3A| [Vec3A::new(of.y, of.z, of.x), Vec3A::new(of.z, of.x, of.y)];
        let [[next_x, last_x], [next_y, last_y]] = [xs - low.x as f32, ys - low.y as f32].map(turned);
        let [across, down, start] =
            [next_y - last_y, last_x - next_x, next_x * last_y - next_y * last_x].map(|part| part / area);
        let (slope, steps) = (across.dot(heights), across.recip());
        let back = if is_sheet { (1.5 * (slope.abs() + down.dot(heights).abs())).min(12.0) } else { 0.0 };
        let last = (high.x - low.x) as f32;
        for y in top..=bottom {
            let row_start = start + down * (y - low.y) as f32;
            // A weight that rises along the row bounds the triangle on the left, and one that falls on the right.
            let crossings = (-EDGE_SLACK - row_start) * steps;
            let from = Vec3A::select(steps.cmpgt(Vec3A::ZERO), crossings, Vec3A::ZERO).max_element().max(0.0);
            let to = Vec3A::select(steps.cmplt(Vec3A::ZERO), crossings, Vec3A::splat(last)).min_element().min(last);
            if from > to {
                continue;
            }
            // Rounded up without `ceil`, which is a call into the C library on plain x86-64.
            let first = from as i32 + i32::from(from > (from as i32) as f32);
            let base = row_start.dot(heights) - back;
            let row = &mut self.heights[((y - self.rows[0]) * self.size.x + low.x) as usize..]
                [first as usize..to as usize + 1];
            let own = |x: i32| base + slope * x as f32;
            match holes {
                // Unlike `max`, a comparison has no case for NaN, and so takes one instruction.
                None => {
                    (first..).zip(row).for_each(|(x, height)| *height = if own(x) > *height { own(x) } else { *height })
                }
                Some((texture, uvs)) => {
                    for (x, height) in (first..).zip(row) {
                        let weights = row_start + across * x as f32;
                        if texture.color_at(uvs[0] * weights.x + uvs[1] * weights.y + uvs[2] * weights.z).w >= 0.5 {
                            *height = height.max(own(x));
                        }
                    }
                }
            }
        }
    }
}
