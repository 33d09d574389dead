//! Polygons as triangles. A file gives normals and texture coordinates to corners, and a mesh gives them to vertices.

use glam::{Vec2, Vec3, Vec4};

use super::numbers::{vec2, vec3, vec4};
use crate::base::{Result, bail, limits};
use crate::import::model::allowance::Allowance;
use crate::import::model::surface::{Surface, set_materials};
use crate::mesh::{Mesh, SourceMesh, smooth_normals};

/// About what a corner takes, with one set of texture coordinates.
const CORNER_BYTES: usize = 96;
/// The vertices of one point that a new corner is compared with. The pole of a faceted ball has thousands.
const MOST_COMPARED: usize = 16;

pub struct Triangulated {
    pub mesh: Mesh,
    /// For each vertex, the file's point that it is at. Weights and blend shapes belong to those.
    pub points: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Vertex {
    /// The first of the file's corners that it stands for.
    corner: usize,
    material: u16,
    /// The vertex that was made before it at the same point.
    earlier: Option<u32>,
}

struct Welder<'a> {
    source: &'a ufbx::Mesh,
    has_normals: bool,
    vertices: Vec<Vertex>,
    /// For each point, its newest vertex.
    newest: Vec<Option<u32>>,
}

/// `surfaces` are the materials that its faces number, and there is at least one.
pub fn triangulate(source: &ufbx::Mesh, surfaces: &[Surface], allowance: &Allowance) -> Result<Triangulated> {
    limits::check(surfaces.len(), u16::MAX.into(), "materials")?;
    allowance.spend(source.num_indices.saturating_mul(CORNER_BYTES + 8 * source.uv_sets.len()))?;
    // With neither normals nor smoothing, the faces are flat.
    let has_normals =
        source.vertex_normal.exists && (!source.generated_normals || source.face_smoothing.contains(&true));
    let mut welder = Welder { source, has_normals, vertices: Vec::new(), newest: vec![None; source.vertices.len()] };
    let mut mesh = Mesh::default();
    let mut corners = vec![0; 3 * source.max_face_triangles];
    for (index, &face) in source.faces.iter().enumerate().filter(|(_, face)| face.num_indices >= 3) {
        let material =
            source.face_material.get(index).map_or(0, |&slot| (slot as usize).min(surfaces.len() - 1)) as u16;
        let count = source.triangulate_face(&mut corners, face) as usize;
        for triangle in &corners.as_chunks::<3>().0[..count] {
            mesh.triangles.push(triangle.map(|corner| welder.vertex(corner as usize, material)));
            mesh.triangle_materials.push(material);
        }
    }
    limits::check(welder.vertices.len(), limits::VERTICES, "vertices")?;
    welder.fill(&mut mesh, surfaces)?;
    set_materials(&mut mesh, surfaces);
    Ok(Triangulated { mesh, points: welder.vertices.iter().map(|vertex| welder.point(vertex.corner)).collect() })
}

impl Welder<'_> {
    fn point(&self, corner: usize) -> usize {
        self.source.vertex_indices[corner] as usize
    }

    fn vertex(&mut self, corner: usize, material: u16) -> u32 {
        let point = self.point(corner);
        let others = std::iter::successors(self.newest[point], |&other| self.vertices[other as usize].earlier);
        let fits = |&other: &u32| {
            let other = self.vertices[other as usize];
            other.material == material && self.are_alike(other.corner, corner)
        };
        if let Some(known) = others.take(MOST_COMPARED).find(fits) {
            return known;
        }
        let index = self.vertices.len() as u32;
        self.vertices.push(Vertex { corner, material, earlier: self.newest[point].replace(index) });
        index
    }

    fn are_alike(&self, a: usize, b: usize) -> bool {
        let source = self.source;
        (!self.has_normals || normal(source, a) == normal(source, b))
            && (!source.vertex_color.exists || color(source, a) == color(source, b))
            && source.uv_sets.iter().all(|set| uv(set, a) == uv(set, b))
    }

    fn fill(&self, mesh: &mut Mesh, surfaces: &[Surface]) -> Result<()> {
        let source = self.source;
        let corners = || self.vertices.iter().map(|vertex| vertex.corner);
        mesh.positions = corners().map(|corner| vec3(source.vertices[self.point(corner)])).collect();
        if let Some(vertex) = mesh.positions.iter().position(|position| !position.is_finite()) {
            bail!("vertex {} is not finite", self.point(self.vertices[vertex].corner) + 1);
        }
        if self.has_normals {
            let given: Vec<Option<Vec3>> = corners().map(|corner| normal(source, corner)).collect();
            let made =
                if given.contains(&None) { smooth_normals(&mesh.positions, &mesh.triangles) } else { Vec::new() };
            mesh.normals = given.iter().enumerate().map(|(vertex, own)| own.unwrap_or_else(|| made[vertex])).collect();
        }
        if shows_colors(source, surfaces) {
            mesh.colors = corners().map(|corner| color(source, corner)).collect();
        }
        let uv_sets: Vec<Vec<Vec2>> =
            source.uv_sets.iter().map(|set| corners().map(|at| uv(set, at)).collect()).collect();
        let mapped = |(index, vertex): (usize, &Vertex)| {
            let mapping = surfaces[usize::from(vertex.material)].mapping;
            uv_sets.get(mapping.set).map_or(Vec2::ZERO, |uvs| mapping.transform.transform_point2(uvs[index]))
        };
        mesh.uvs = self.vertices.iter().enumerate().map(mapped).collect();
        let name = Some(source.element.name.to_string()).filter(|name| !name.is_empty());
        mesh.source = Some(Box::new(SourceMesh { name, uv_sets, ..SourceMesh::default() }));
        Ok(())
    }
}

/// Beside a texture, vertex colors are a game's masks or weights, and not paint.
pub fn shows_colors(source: &ufbx::Mesh, surfaces: &[Surface]) -> bool {
    source.vertex_color.exists && surfaces.iter().all(|surface| surface.material.texture.is_none())
}

/// A corner's value, if it has one.
fn value<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
    values.get(*indices.get(corner)? as usize).copied()
}

fn normal(source: &ufbx::Mesh, corner: usize) -> Option<Vec3> {
    vec3(value(&source.vertex_normal.values, &source.vertex_normal.indices, corner)?).try_normalize()
}

/// With v running down the picture.
fn uv(set: &ufbx::UvSet, corner: usize) -> Vec2 {
    let given = value(&set.vertex_uv.values, &set.vertex_uv.indices, corner).map(vec2);
    given.filter(|uv| uv.is_finite()).map_or(Vec2::ZERO, |uv| Vec2::new(uv.x, 1.0 - uv.y))
}

/// Every exporter writes these in sRGB.
fn color(source: &ufbx::Mesh, corner: usize) -> Vec4 {
    let given = value(&source.vertex_color.values, &source.vertex_color.indices, corner).map(vec4);
    given.filter(|color| color.is_finite()).map_or(Vec4::ONE, |color| color.with_w(1.0).clamp(Vec4::ZERO, Vec4::ONE))
}
