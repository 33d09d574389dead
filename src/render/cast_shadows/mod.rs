//! Shadows that things cast on themselves and on each other: a map of what is nearest to the key light.
//!
//! The map holds only the sides of solids that face away from the light, so a lit surface is never close to its own
//! entry, and cannot shade itself by rounding. Its grid is fixed in the shot, so a still thing's shadow holds still.

mod band;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use glam::{IVec2, Mat3A, Vec2, Vec3, Vec3A};
use rayon::prelude::*;

use super::lanes::each;
use crate::base::Bounds;
use crate::frame::{Frame, Item, ItemKind, Lens, Presence};
use band::Band;

/// The least and the most texels in the picture's height, and the most on a side of the map.
const TEXELS: [usize; 2] = [192, 1024];
const LARGEST: f32 = 2048.0;
/// Each band goes through all triangles, so more would gain little.
const MOST_BANDS: usize = 4;
/// Texels by which a surface is taken to stand out along its normal, and toward the light.
const NORMAL_BIAS: f32 = 1.2;
const DEPTH_BIAS: f32 = 1.5;
/// The side of a block of the coarse map, and the empty texels around the map.
const BLOCK: usize = 4;
const BORDER: i32 = 4;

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
        let in_map =
            |item: &&Item| item.vertices.positions.iter().map(|&point| map.to_map * point - map.origin).collect();
        let points: Vec<Vec<Vec3A>> = casters.iter().map(in_map).collect();
        let rows = (size.y as usize).div_ceil(rayon::current_num_threads().min(MOST_BANDS));
        map.heights.par_chunks_mut(rows * size.x as usize).enumerate().for_each(|(index, heights)| {
            let mut band = Band { size, rows: [index * rows, (index + 1) * rows - 1].map(|row| row as i32), heights };
            casters.iter().zip(&points).for_each(|(item, points)| band.add(item, points));
        });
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
