//! The ground: one heightfield for feet, drawing and checks, and the slab that shows it.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::top_surface::TopSurface;
use crate::base::{Bounds, Color, Error, Image, Result, limits};
use crate::frame::{Item, ItemKind};
use crate::mesh::{Material, Mesh, Texture, Wrap};

/// The most cells along one side of the slab that is drawn.
const DRAWN_CELLS: f32 = 120.0;

/// Heights on a square grid, smooth between its points. The edge carries on outward.
pub struct Heightfield {
    origin: Vec2,
    cell: f32,
    columns: usize,
    heights: Vec<f32>,
}

impl Heightfield {
    pub fn sample(area: Bounds, cell: f32, height: &mut dyn FnMut(f64, f64) -> Result<f32>) -> Result<Self> {
        let origin = ((area.min.xz() / cell).floor() - 2.0) * cell;
        let [columns, rows] =
            ((area.max.xz() - origin) / cell).to_array().map(|cells| (cells as usize).saturating_add(4));
        limits::check(columns.saturating_mul(rows), limits::KEYS, "points of ground").map_err(|error| {
            Error::new(format!(
                "{}; give it a larger `detail`, or import a huge model with a `height`",
                error.message()
            ))
        })?;
        let along = |start: f32, index: usize| f64::from(start) + index as f64 * f64::from(cell);
        let heights =
            (0..rows * columns).map(|index| height(along(origin.x, index % columns), along(origin.y, index / columns)));
        Ok(Self { origin, cell, columns, heights: heights.collect::<Result<_>>()? })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.heights[..])
    }

    /// The two corners, in x and z, of what was sampled.
    pub fn area(&self) -> [Vec2; 2] {
        [
            self.origin,
            self.origin + Vec2::new(self.columns as f32, (self.heights.len() / self.columns) as f32) * self.cell,
        ]
    }

    /// Bicubic Catmull-Rom.
    pub fn at(&self, x: f32, z: f32) -> f32 {
        let last = Vec2::new(self.columns as f32, (self.heights.len() / self.columns) as f32) - 2.001;
        let place = ((Vec2::new(x, z) - self.origin) / self.cell).max(Vec2::ONE).min(last);
        let weights = |u: f32| {
            Vec4::new(
                u * (u * (2.0 - u) - 1.0),
                u * u * (3.0 * u - 5.0) + 2.0,
                u * (u * (4.0 - 3.0 * u) + 1.0),
                u * u * (u - 1.0),
            ) / 2.0
        };
        let across = weights(place.x.fract());
        let first = (place.y as usize - 1) * self.columns + place.x as usize - 1;
        Vec4::from([0, 1, 2, 3].map(|row| Vec4::from_slice(&self.heights[first + row * self.columns..]).dot(across)))
            .dot(weights(place.y.fract()))
    }
}

#[derive(Clone)]
pub struct GroundSpec {
    pub color: Color,
    /// The side of one square of its pattern; 0 for none. By default it suits the figures.
    pub tile: Option<f32>,
    /// Its width and depth around the origin. By default it lies under the whole action.
    pub size: Option<Vec2>,
    pub visible: bool,
    pub terrain: Option<Arc<Heightfield>>,
    /// The props that are part of it.
    pub models: Option<Arc<TopSurface>>,
}

impl GroundSpec {
    pub const DEFAULT_COLOR: Color = Color::hex(0xb9e2a5);

    pub fn height(&self, x: f32, z: f32) -> f32 {
        match self.models.as_ref().and_then(|models| models.at(Vec2::new(x, z))) {
            Some(top) if self.visible => top.max(self.slab_height(x, z)),
            Some(top) => top,
            None => self.slab_height(x, z),
        }
    }

    /// The two corners, in x and z, of the part that is not level, if any is not.
    pub fn uneven_area(&self) -> Option<[Vec2; 2]> {
        let areas =
            self.terrain.iter().map(|terrain| terrain.area()).chain(self.models.iter().map(|models| models.area()));
        areas.reduce(|[a, b], [c, d]| [a.min(c), b.max(d)])
    }

    fn slab_height(&self, x: f32, z: f32) -> f32 {
        self.terrain.as_ref().map_or(0.0, |terrain| terrain.at(x, z))
    }

    /// The slab's extent under an action, in whole tiles, and the side of a tile. `unit` is a figure's size.
    pub fn layout(&self, action: Bounds, unit: f32) -> (Bounds, f32) {
        let tile = self.tile.filter(|&tile| tile > 0.0).unwrap_or_else(|| libm::exp2f(libm::log2f(unit / 4.0).round()));
        let area = match self.size {
            Some(size) => {
                Bounds { min: Vec3::new(-size.x, 0.0, -size.y) / 2.0, max: Vec3::new(size.x, 0.0, size.y) / 2.0 }
            }
            None => {
                Bounds { min: (action.min / tile - 0.5).floor() * tile, max: (action.max / tile + 0.5).ceil() * tile }
            }
        };
        (area, tile)
    }

    pub fn slab(&self, area: Bounds, tile: f32) -> Item {
        let cell = self.terrain.as_ref().map_or(4.0 * tile, |terrain| 2.0 * terrain.cell);
        let [columns, rows] = (area.size().xz() / cell)
            .ceil()
            .clamp(Vec2::ONE, Vec2::splat(DRAWN_CELLS))
            .to_array()
            .map(|cells| cells as u32 + 1);
        let point = |index: u32| {
            let share = Vec2::new(
                (index % columns) as f32 / (columns - 1) as f32,
                (index / columns) as f32 / (rows - 1) as f32,
            );
            let at = area.min.xz() + area.size().xz() * share;
            Vec3::new(at.x, self.slab_height(at.x, at.y), at.y)
        };
        let corners = (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| row * columns + column));
        let triangles =
            corners.flat_map(|at| [[at, at + columns, at + 1], [at + 1, at + columns, at + columns + 1]]).collect();
        let texture = (self.tile != Some(0.0)).then(|| Arc::new(checks()));
        let mut mesh = Mesh::new(
            (0..rows * columns).map(point).collect(),
            triangles,
            Material { texture, ..Material::colored(self.color) },
        );
        mesh.smooth();

        let bottom = mesh.positions.iter().map(|position| position.y).fold(f32::MAX, f32::min) - 0.3 * tile;
        let sides: [(Vec<u32>, Vec3); 4] = [
            ((0..columns).rev().collect(), Vec3::NEG_Z),
            ((0..columns).map(|column| (rows - 1) * columns + column).collect(), Vec3::Z),
            ((0..rows).map(|row| row * columns).collect(), Vec3::NEG_X),
            ((0..rows).rev().map(|row| row * columns + columns - 1).collect(), Vec3::X),
        ];
        mesh.materials.push(Material::colored(Color(self.color.0 * Vec4::new(0.8, 0.76, 0.82, 1.0))));
        for (rim, outward) in sides {
            let first = mesh.positions.len() as u32;
            for top in rim.iter().map(|&index| point(index)) {
                mesh.positions.extend([top, top.with_y(bottom)]);
                mesh.normals.extend([outward; 2]);
            }
            for at in (0..rim.len() as u32 - 1).map(|step| first + 2 * step) {
                mesh.triangles.extend([[at, at + 1, at + 2], [at + 2, at + 1, at + 3]]);
                mesh.triangle_materials.extend([1, 1]);
            }
        }
        mesh.uvs = mesh.positions.iter().map(|position| position.xz() / (2.0 * tile)).collect();
        Item::still(mesh, ItemKind::Ground)
    }
}

/// Level ground under a loop that travels: the slab keeps its place in the picture, and its pattern slides by.
#[derive(Clone, Copy)]
pub struct ScrollingGround {
    /// The pattern's length along x and z: a whole number of them go by in the loop.
    period: Vec2,
}

impl ScrollingGround {
    pub fn new(tile: f32, travel: Vec3) -> Self {
        let fitted = |travel: f32| if travel > tile { travel / (travel / (2.0 * tile)).round() } else { 2.0 * tile };
        Self { period: travel.xz().abs().map(fitted) }
    }

    /// The slab moved by `moved`, with its pattern that of the ground `slid` further on.
    pub fn carry(&self, slab: &Item, moved: Vec3, slid: Vec3) -> Item {
        let mut mesh = Mesh::clone(&slab.mesh);
        mesh.transform(&Affine3A::from_translation(moved));
        mesh.uvs = mesh.positions.iter().map(|position| (position + slid).xz() / self.period).collect();
        Item::still(mesh, ItemKind::Ground)
    }
}

/// A sheet at a height that shows only the shadow falling on it.
pub fn shadow_catcher(area: Bounds, height: f32) -> Item {
    let corners = area.corners();
    let positions = [0, 4, 5, 1].map(|corner| corners[corner].with_y(height)).to_vec();
    Item::still(
        Mesh::new(positions, vec![[0, 1, 2], [0, 2, 3]], Material::colored(Color::CLEAR)),
        ItemKind::ShadowCatcher,
    )
}

/// Two squares by two, in white and a near white.
fn checks() -> Texture {
    const SIDE: usize = 256;
    let pixel = |index: usize| {
        if (index % SIDE < SIDE / 2) == (index / SIDE < SIDE / 2) { [255; 4] } else { [236, 240, 238, 255] }
    };
    Texture::new(
        Image { width: SIDE, height: SIDE, pixels: (0..SIDE * SIDE).map(pixel).collect() },
        [Wrap::Repeat; 2],
        false,
    )
}
