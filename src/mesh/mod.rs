//! Geometry and its surfaces: shapes, their smooth union, binding to joints, skinning and blend shapes.

mod cutout;
mod dual_quaternion;
mod edges;
mod hull;
mod linear;
mod material;
mod melt;
mod morph;
mod part;
mod pool;
mod primitive;
mod ramps;
mod repeat;
mod sealed;
mod shape;
mod skinning;
mod source;
mod surface_nets;
mod surface_points;
mod texture;
mod vertices;
mod weights;

use std::sync::OnceLock;

use glam::{Affine3A, Vec2, Vec3, Vec4};

pub use edges::Edge;
pub use material::{Alpha, Glow, Material, NormalMap};
pub use melt::{Blob, Combine, melt};
pub use morph::{Morph, MorphMode};
pub use part::{Binding, Part, bone_parts, carrying_joints, joint_vertices, weighted_joints};
pub use pool::MeshPool;
pub use ramps::Ramp;
pub use shape::Shape;
pub use skinning::Skinning;
pub use source::{ImageContent, SourceImage, SourceMaterial, SourceMesh, SourceTexture};
pub use surface_points::{joint_surface, points_on};
pub use texture::{Detail, Texture, Wrap};
pub use vertices::Vertices;
pub use weights::Weights;

/// Triangles with one material each, wound anticlockwise as seen from outside.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    /// Empty for a faceted mesh, whose triangles are shaded by their own planes.
    pub normals: Vec<Vec3>,
    /// Empty, or one for each vertex.
    pub uvs: Vec<Vec2>,
    /// Empty, or one for each vertex; sRGB.
    pub colors: Vec<Vec4>,
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, an index into `materials`.
    pub triangle_materials: Vec<u16>,
    pub materials: Vec<Material>,
    pub weights: Weights,
    pub morphs: Vec<Morph>,
    /// If it came from a model's file.
    pub source: Option<Box<SourceMesh>>,
    edges: OnceLock<Vec<Edge>>,
    sealed: OnceLock<Vec<bool>>,
    ramps: OnceLock<Vec<Option<Ramp>>>,
}

impl Mesh {
    pub fn new(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>, material: Material) -> Self {
        let triangle_materials = vec![0; triangles.len()];
        Self { positions, triangles, triangle_materials, materials: vec![material], ..Self::default() }
    }

    /// The memory that it takes, without its textures and what is found when first needed.
    pub fn bytes(&self) -> usize {
        let morphs = self.morphs.iter().map(|morph| heap_bytes(&morph.positions) + heap_bytes(&morph.normals));
        size_of::<Self>()
            + heap_bytes(&self.positions)
            + heap_bytes(&self.normals)
            + heap_bytes(&self.uvs)
            + heap_bytes(&self.colors)
            + heap_bytes(&self.triangles)
            + heap_bytes(&self.triangle_materials)
            + heap_bytes(&self.materials)
            + self.weights.bytes()
            + self.source.as_ref().map_or(0, |source| source.bytes())
            + morphs.sum::<usize>()
    }

    /// Each edge with the triangles on its two sides, found when first needed.
    pub fn edges(&self) -> &[Edge] {
        self.edges.get_or_init(|| edges::find(&self.positions, &self.triangles))
    }

    /// For each triangle, whether it is part of a closed solid, so that its back shows only from inside.
    pub fn sealed(&self) -> &[bool] {
        self.sealed.get_or_init(|| sealed::find(self))
    }

    /// Corner colors that give the same picture as a triangle's texture, if there are any.
    #[inline]
    pub fn ramp(&self, triangle: usize) -> Option<&Ramp> {
        self.ramps.get_or_init(|| ramps::find(self)).get(triangle)?.as_ref()
    }

    /// Gives each vertex the mean normal of the triangles around it, weighted by their areas.
    pub fn smooth(&mut self) {
        self.normals = smooth_normals(&self.positions, &self.triangles);
    }

    /// Smooth normals for some deformed `positions` of its vertices, which are the same on both sides of a seam.
    pub fn seamless_normals(&self, positions: &[Vec3], is_mirrored: bool) -> Vec<Vec3> {
        let welded = edges::weld(&self.positions);
        let triangles: Vec<[u32; 3]> =
            self.triangles.iter().map(|corners| corners.map(|corner| welded[corner as usize])).collect();
        let normals = smooth_normals(positions, &triangles);
        welded.iter().map(|&first| normals[first as usize] * if is_mirrored { -1.0 } else { 1.0 }).collect()
    }

    /// Moves the geometry itself, blend shapes included.
    pub fn transform(&mut self, matrix: &Affine3A) {
        let normal_matrix = vertices::normal_matrix(matrix);
        for position in &mut self.positions {
            *position = matrix.transform_point3(*position);
        }
        for normal in &mut self.normals {
            *normal = (normal_matrix * *normal).normalize_or_zero();
        }
        for morph in &mut self.morphs {
            for offset in &mut morph.positions {
                *offset = matrix.transform_vector3(*offset);
            }
            for change in &mut morph.normals {
                *change = (normal_matrix * *change).normalize_or_zero() * change.length();
            }
        }
        let handedness = matrix.matrix3.determinant().signum();
        for tangent in self.source.iter_mut().flat_map(|source| &mut source.tangents) {
            *tangent =
                matrix.transform_vector3(tangent.truncate()).normalize_or(Vec3::X).extend(tangent.w * handedness);
        }
        if matrix.matrix3.determinant() < 0.0 {
            for triangle in &mut self.triangles {
                triangle.swap(1, 2);
            }
            // These go by the order of a triangle's corners.
            self.edges.take();
            self.sealed.take();
            self.ramps.take();
        }
    }
}

fn heap_bytes<T>(list: &Vec<T>) -> usize {
    list.capacity() * size_of::<T>()
}

pub fn smooth_normals(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec3> {
    let mut normals = vec![Vec3::ZERO; positions.len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|corner| positions[corner as usize]);
        for &corner in triangle {
            normals[corner as usize] += (b - a).cross(c - a);
        }
    }
    normals.iter().map(|normal| normal.normalize_or(Vec3::Z)).collect()
}
