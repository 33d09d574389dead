//! A picture as a flat mesh that can bend.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{Material, Mesh, Texture};
use crate::base::math;

impl Mesh {
    /// A grid over the parts of a picture that are not clear, from one x to another. It has so many cells along the
    /// longer side, and is in the picture's pixels, from the top left.
    pub fn cutout(texture: Arc<Texture>, cells: usize, [left, right]: [f32; 2]) -> Self {
        let image = texture.premultiplied();
        let (width, height) = (image.width, image.height);
        let cell = width.max(height).div_ceil(cells).max(2);
        let (columns, rows) = (width.div_ceil(cell), height.div_ceil(cell));
        // Filtering spreads a picture a little beyond its pixels.
        let around = |index: usize, end: usize| {
            (index * cell).saturating_sub(cell / 4 + 1)..((index + 1) * cell + cell / 4 + 1).min(end)
        };
        let is_in_span = |column: usize| ((column + 1) * cell) as f32 > left && ((column * cell) as f32) < right;
        let is_drawn = |column, row| {
            is_in_span(column)
                && around(row, height)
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
                        let x = ((column * cell).min(width) as f32).clamp(left, right);
                        corners.push(Vec2::new(x, (row * cell).min(height) as f32));
                        corners.len() as u32 - 1
                    })
                });
            triangles.extend([[a, b, c], [a, c, d]]);
        }

        let uvs = corners.iter().map(|corner| corner / texture.size()).collect();
        let positions = corners.iter().map(|corner| corner.extend(0.0)).collect();
        Self { uvs, ..Self::new(positions, triangles, Material::picture(texture)) }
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

    /// Parts a bent mesh's triangles into those that mostly follow the first link of its chain, and the rest.
    pub fn split_after_first_link(&self) -> [Self; 2] {
        let mean_link = |influences: &[(u32, f32)]| influences.iter().map(|&(link, weight)| link as f32 * weight).sum();
        let along: Vec<f32> = self.weights.iter().map(mean_link).collect();
        let farthest = |triangle: &[u32; 3]| triangle.iter().map(|&corner| along[corner as usize]).fold(0.0, f32::max);
        let (near, mut far): (Vec<_>, Vec<_>) = self.triangles.iter().partition(|triangle| farthest(triangle) < 0.5);
        // The end of a folded limb is painted last.
        far.sort_by(|a, b| farthest(a).total_cmp(&farthest(b)));
        [near, far].map(|triangles| Self { triangle_materials: vec![0; triangles.len()], triangles, ..self.clone() })
    }
}
