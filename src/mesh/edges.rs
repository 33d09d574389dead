//! Which triangles meet along which edge, for finding silhouettes.

use glam::Vec3;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub ends: [u32; 2],
    /// The triangles on either side; the same one twice at the border of a mesh.
    pub faces: [u32; 2],
    /// The cosine between their normals, as the mesh was made.
    pub flatness: f32,
}

/// For each vertex, the first at its position.
pub(super) fn weld(positions: &[Vec3]) -> Vec<u32> {
    let mut first_at = FxHashMap::with_capacity_and_hasher(positions.len(), Default::default());
    // Adding zero turns -0 into 0.
    let key = |position: &Vec3| (position + 0.0).to_array().map(f32::to_bits);
    (0..).zip(positions).map(|(index, position)| *first_at.entry(key(position)).or_insert(index)).collect()
}

/// Vertices at one position count as one, so that seams in texture or shading are not borders.
pub(super) fn find(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Edge> {
    let welded = weld(positions);
    let normal = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| positions[corner as usize]);
        (b - a).cross(c - a).normalize_or_zero()
    };
    let normals: Vec<Vec3> = triangles.iter().map(normal).collect();
    let mut edges: Vec<Edge> = Vec::with_capacity(triangles.len() * 3 / 2);
    let mut unmatched: FxHashMap<[u32; 2], usize> = FxHashMap::default();
    for (face, triangle) in (0..).zip(triangles) {
        let [a, b, c] = triangle.map(|corner| welded[corner as usize]);
        if a == b || b == c || c == a {
            continue;
        }
        for (corner, [from, to]) in [[a, b], [b, c], [c, a]].into_iter().enumerate() {
            if let Some(edge) = unmatched.remove(&[to, from]) {
                edges[edge].faces[1] = face;
                edges[edge].flatness = normals[edges[edge].faces[0] as usize].dot(normals[face as usize]);
            } else {
                unmatched.insert([from, to], edges.len());
                edges.push(Edge {
                    ends: [triangle[corner], triangle[(corner + 1) % 3]],
                    faces: [face; 2],
                    flatness: 1.0,
                });
            }
        }
    }
    edges
}
