//! Keeps pixel art on its grid, by drawing each deformed layer again in the art's own pixels.

use std::sync::Arc;

use glam::{Affine3A, IVec2, Vec2, Vec3A, Vec4};

use crate::art::grid::{Grid, cell_at, center_of};
use crate::base::Color;
use crate::frame::Item;
use crate::mesh::{Material, Mesh, Texture, Wrap};

/// A layer that has been stretched over more pixels than this on a side is left as it is.
const MOST_PIXELS: i32 = 2048;

/// In figure space.
#[derive(Clone, Copy)]
pub struct PixelGrid {
    /// A corner of any pixel.
    pub corner: Vec2,
    pub spacing: f32,
}

impl PixelGrid {
    /// `placement` takes figure space to that of the item.
    pub fn redraw(&self, item: Item, placement: &Affine3A) -> Item {
        let to_figure = placement.inverse();
        let to_grid = |&point: &Vec3A| (to_figure.transform_point3a(point).truncate() - self.corner) / self.spacing;
        let points: Vec<Vec2> = item.vertices.positions.iter().map(to_grid).collect();
        let material = &item.mesh.materials[0];
        let low = cell_at(points.iter().copied().fold(Vec2::MAX, Vec2::min)).saturating_sub(IVec2::ONE);
        let size = cell_at(points.iter().copied().fold(Vec2::MIN, Vec2::max))
            .saturating_sub(low)
            .saturating_add(IVec2::splat(2));
        let fits = to_figure.is_finite() && size.min_element() > 0 && size.max_element() <= MOST_PIXELS;
        let Some(texture) = material.texture.as_ref().filter(|_| fits) else { return item };

        let mut pixels = Grid::filled(size, [0; 4]);
        for triangle in &item.mesh.triangles {
            let corners = triangle.map(|corner| points[corner as usize] - low.as_vec2());
            let uvs = triangle.map(|corner| item.mesh.uvs[corner as usize]);
            paint_triangle(&mut pixels, corners, |shares| {
                texture.color_at(uvs[0] * shares[0] + uvs[1] * shares[1] + uvs[2] * shares[2])
            });
        }
        let texture = Arc::new(Texture::new(pixels.into_image(), [Wrap::Clamp; 2], true));
        let uvs = vec![Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        let place = |uv: &Vec2| (self.corner + (low.as_vec2() + uv * size.as_vec2()) * self.spacing).extend(0.0);
        let material = Material { texture: Some(texture), ..material.clone() };
        let mut mesh = Mesh::new(uvs.iter().map(place).collect(), vec![[0, 1, 2], [0, 2, 3]], material);
        mesh.uvs = uvs;
        Item { vertices: mesh.carried(&[], placement, true), mesh: Arc::new(mesh), ..item }
    }
}

/// Colors the pixels whose centers are in a triangle. `color_at` takes the corners' shares, and is premultiplied.
fn paint_triangle(pixels: &mut Grid<[u8; 4]>, [a, b, c]: [Vec2; 3], color_at: impl Fn([f32; 3]) -> Vec4) {
    let area = (b - a).perp_dot(c - a);
    let low = cell_at(a.min(b).min(c));
    for cell in Grid::filled(cell_at(a.max(b).max(c)) - low + 1, ()).cells().map(|cell| cell + low) {
        let point = center_of(cell);
        let shares = [(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).perp_dot(point - from) / area);
        if pixels.contains(cell) && shares.iter().all(|&share| share >= -1e-4) {
            let color = color_at(shares);
            if color.w > 0.0 {
                pixels[cell] = Color((color.truncate() / color.w).extend(color.w)).to_bytes();
            }
        }
    }
}
