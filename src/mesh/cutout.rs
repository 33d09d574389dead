//! A picture as a flat mesh that can bend.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{Material, Mesh, Texture, Wrap};
use crate::base::{Image, math};

/// Cells along the longer side of a picture.
const CELLS: usize = 24;

impl Mesh {
    /// A grid over the parts of a picture that are not clear. `place` takes its pixels, from the top left, to the mesh's space.
    pub fn cutout(image: Image, crisp: bool, place: impl Fn(Vec2) -> Vec3) -> Self {
        let (width, height) = (image.width, image.height);
        let cell = width.max(height).div_ceil(CELLS).max(2);
        let (columns, rows) = (width.div_ceil(cell), height.div_ceil(cell));
        // Filtering spreads a picture a little beyond its pixels.
        let around = |index: usize, end: usize| {
            (index * cell).saturating_sub(cell / 4 + 1)..((index + 1) * cell + cell / 4 + 1).min(end)
        };
        let is_drawn = |column, row| {
            around(row, height)
                .any(|y| image.pixels[y * width..][around(column, width)].iter().any(|pixel| pixel[3] > 0))
        };
        let mut vertex_at = vec![None; (columns + 1) * (rows + 1)];
        let mut corners = Vec::new();
        let mut triangles = Vec::new();
        for (column, row) in (0..rows)
            .flat_map(|row| (0..columns).map(move |column| (column, row)))
            .filter(|&(column, row)| is_drawn(column, row))
        {
            let [a, b, c, d] =
                [(column, row), (column, row + 1), (column + 1, row + 1), (column + 1, row)].map(|(column, row)| {
                    *vertex_at[row * (columns + 1) + column].get_or_insert_with(|| {
                        corners.push(Vec2::new((column * cell).min(width) as f32, (row * cell).min(height) as f32));
                        corners.len() as u32 - 1
                    })
                });
            triangles.extend([[a, b, c], [a, c, d]]);
        }
        let texture = Arc::new(Texture::new(image, [Wrap::Clamp; 2], crisp));
        let uvs = corners.iter().map(|corner| corner / texture.size()).collect();
        Self { uvs, ..Self::new(corners.into_iter().map(place).collect(), triangles, Material::picture(texture)) }
    }

    /// Weights each vertex between the joints of a chain, by how far along it lies. Weights index the chain.
    pub fn bend_over(&mut self, pivots: &[Vec3]) {
        for &position in &self.positions {
            let mut influences = Vec::new();
            let mut left = 1.0;
            for link in 1..pivots.len() {
                let before = pivots[link] - pivots[link - 1];
                let after = pivots.get(link + 1).map_or(before, |next| next - pivots[link]);
                let along = (before.normalize_or_zero() + after.normalize_or_zero()).normalize_or_zero();
                let past = math::smoothstep(
                    0.5 + (position - pivots[link]).dot(along) / before.length().min(after.length()).max(1e-9),
                );
                influences.push((link as u32 - 1, left * (1.0 - past)));
                left *= past;
            }
            influences.push((pivots.len() as u32 - 1, left));
            self.weights.push(&influences);
        }
    }
}
