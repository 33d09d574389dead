//! Shadows that things cast on themselves and on each other: a map of what is nearest to the key light.
//!
//! The map holds only the sides of solids that face away from the light, so a lit surface is never close to its own
//! entry, and cannot shade itself by rounding. Its grid is fixed in the shot, so a still thing's shadow holds still.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use glam::{IVec2, Mat3A, Vec2, Vec3, Vec3A};

use super::lanes::each;
use crate::base::Bounds;
use crate::frame::{Frame, Item, ItemKind, Lens, Presence};
use crate::mesh::{Alpha, Texture};

/// The least and the most texels in the picture's height, and the most on a side of the map.
const TEXELS: [usize; 2] = [192, 1024];
const LARGEST: f32 = 2048.0;
/// Texels by which a surface is taken to stand out along its normal, and toward the light.
const NORMAL_BIAS: f32 = 1.2;
const DEPTH_BIAS: f32 = 1.5;
/// The side of a block of the coarse map, and the empty texels around the map.
const BLOCK: usize = 4;
const BORDER: i32 = 4;
/// How far below 0 a barycentric weight may be, so that rounding leaves no crack between triangles.
const EDGE_SLACK: f32 = 1e-4;

pub(super) struct ShadowMap {
    /// From the shot's space to texels, with z toward the light.
    to_map: Mat3A,
    origin: Vec3A,
    /// A texel's side in meters.
    texel: f32,
    size: IVec2,
    /// How near to the light the nearest caster is, at each whole place.
    heights: Vec<f32>,
    /// The greatest of each block.
    coarse: Vec<f32>,
}

fn casts(item: &&Item) -> bool {
    matches!(item.kind, ItemKind::Solid | ItemKind::Drawing(_))
        && item.presence != Presence::Absent
        && item.opacity() > 0.5
        && !item.is_decal()
}

impl ShadowMap {
    /// For a picture of `size` pixels. Nothing if there is nothing to cast a shadow into it.
    pub fn new(frame: &Frame, light: Vec3A, size: [usize; 2]) -> Option<Self> {
        let right = Vec3A::Y.cross(light).normalize_or(Vec3A::X);
        let to_light = Mat3A::from_cols(right, light.cross(right), light).transpose();
        let casters: Vec<&Item> = frame.items.iter().filter(casts).collect();
        let [low, high] = area(frame, &casters, &to_light, size[0] as f32 / size[1] as f32)?;
        let mut texel = frame.camera.height_at_focus() / size[1].clamp(TEXELS[0], TEXELS[1]) as f32;
        if !(texel > 0.0 && ((high - low) / texel).is_finite()) {
            return None;
        }
        while (high - low).max_element() / texel > LARGEST {
            texel *= 2.0;
        }
        let origin = (low / texel).floor() - BORDER as f32;
        let size = (high / texel - origin).as_ivec2() + 1 + BORDER;
        let mut map = Self {
            to_map: to_light * (1.0 / texel),
            origin: origin.extend(0.0).into(),
            texel,
            size,
            heights: vec![f32::MIN; (size.x * size.y) as usize],
            coarse: Vec::new(),
        };
        casters.into_iter().for_each(|item| map.add(item));
        for band in map.heights.chunks(size.x as usize * BLOCK) {
            let mut highest = band[..size.x as usize].to_vec();
            for row in band.chunks(size.x as usize).skip(1) {
                highest
                    .iter_mut()
                    .zip(row)
                    .for_each(|(highest, &height)| *highest = if height > *highest { height } else { *highest });
            }
            map.coarse.extend(highest.chunks(BLOCK).map(|block| block.iter().copied().fold(f32::MIN, f32::max)));
        }
        Some(map)
    }

    fn add(&mut self, item: &Item) {
        let mesh = &item.mesh;
        let points: Vec<Vec3A> =
            item.vertices.positions.iter().map(|&point| self.to_map * point - self.origin).collect();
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
        if low.cmpgt(high).any() {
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
        for y in low.y..=high.y {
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
            let row = &mut self.heights[(y * self.size.x + low.x) as usize..][first as usize..to as usize + 1];
            let own = |x: i32| base + slope * x as f32;
            match holes {
                None => (first..).zip(row).for_each(|(x, height)| *height = height.max(own(x))),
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

    /// Where a vertex of an item is looked up.
    #[inline]
    pub fn place(&self, item: &Item, vertex: usize) -> Vec3A {
        let normal = item.vertices.normals.get(vertex).map_or(Vec3A::ZERO, |normal| normal.normalize_or_zero());
        let position = item.vertices.positions[vertex] + normal * (NORMAL_BIAS * self.texel);
        self.to_map * position - self.origin + Vec3A::Z * DEPTH_BIAS
    }

    /// False only if all of a triangle is surely in the light.
    #[inline]
    pub fn may_shade(&self, [a, b, c]: [Vec3A; 3]) -> bool {
        const MOST_BLOCKS: i32 = 64;
        let lowest = a.min(b).min(c);
        let block = |place: Vec3A| place.truncate().as_ivec2().clamp(IVec2::ZERO, self.size - 1) / BLOCK as i32;
        let [low, high] = [block(lowest - 1.0), block(a.max(b).max(c) + 1.5)];
        let columns = (self.size.x as usize).div_ceil(BLOCK);
        let row = |y: i32| &self.coarse[y as usize * columns..][low.x as usize..=high.x as usize];
        (high - low + 1).element_product() > MOST_BLOCKS
            || (low.y..=high.y).any(|y| row(y).iter().any(|&height| height > lowest.z))
    }

    /// How much light reaches some places, from 0 to 1. Quadratic B-splines over 3 × 3 texels round off the steps.
    #[inline(always)]
    pub fn light<S: Simd>(&self, simd: S, places: [f32x8<S>; 3]) -> f32x8<S> {
        let clamped = each!(axis in ..2 => places[axis].max_precise(1.0).min((self.size[axis] - 2) as f32));
        let nearest = each!(axis in ..2 => (clamped[axis] + 0.5).to_int::<i32x8<S>>());
        let [across, down] = each!(axis in ..2 => {
            let off = clamped[axis] - nearest[axis].to_float::<f32x8<S>>();
            [(off - 0.5) * (off - 0.5) * 0.5, -(off * off) + 0.75, (off + 0.5) * (off + 0.5) * 0.5]
        });
        let firsts = ((nearest[1] - 1) * self.size.x + nearest[0] - 1).to_array();
        let zero = f32x8::splat(simd, 0.0);
        let [top, middle, bottom] = each!(row in ..3 => {
            let texels = each!(lane in ..8 => &self.heights[firsts[lane] as usize + row * self.size.x as usize..][..3]);
            let [left, center, right] = each!(column in ..3 => {
                f32x8::load_array(simd, each!(lane in ..8 => texels[lane][column])).simd_le(places[2]).select(across[column], zero)
            });
            (left + center + right) * down[row]
        });
        top + middle + bottom
    }
}

/// The corners, in the light's axes, of where the casters and the camera's view overlap.
fn area(frame: &Frame, casters: &[&Item], to_light: &Mat3A, aspect: f32) -> Option<[Vec2; 2]> {
    let camera = &frame.camera;
    let points = || casters.iter().flat_map(|item| &item.vertices.positions);
    let cast = Bounds::around(points().map(|&point| *to_light * point));
    let depths = cast.corners().map(|corner| camera.depth(to_light.transpose() * corner));
    let ends = [depths.into_iter().fold(f32::MAX, f32::min), depths.into_iter().fold(f32::MIN, f32::max)];
    let view = Bounds {
        min: Vec3::new(
            -aspect,
            -1.0,
            if matches!(camera.lens, Lens::Perspective(_)) { ends[0].max(0.0) } else { ends[0] },
        ),
        max: Vec3::new(aspect, 1.0, ends[1]),
    };
    let in_shot =
        |corner: Vec3| camera.unproject(corner.truncate(), camera.eye + camera.rotation * Vec3::NEG_Z * corner.z);
    let seen = Bounds::around(view.corners().map(|corner| *to_light * in_shot(corner)));
    let [low, high] = [cast.min.max(seen.min), cast.max.min(seen.max)].map(Vec3::truncate);
    low.cmple(high).all().then_some([low, high])
}
