//! Melts shapes into one skin: a smooth union, meshed once in the bind pose, colored and weighted.

use glam::{Affine3A, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::surface_nets::{self, Field};
use super::{Material, Mesh, Shape};
use crate::base::{Bounds, Result, bail};
use crate::rig::{JointId, Skeleton};

/// The most grid cells along one side of a skin.
const MOST_CELLS: f32 = 400.0;
/// How far a shape's joint reaches into its neighbors, as a share of its thickness.
const WEIGHT_FALLOFF: f32 = 0.7;
/// Vertices that share one list of the shapes near them.
const GROUP: usize = 24;
/// The least radius of an edge, in cells. A sharper one would come out jagged.
const SHARPEST_EDGE: f32 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    Add,
    /// Cuts into the shapes listed before it.
    Carve,
    /// Only colors the skin inside it.
    Paint,
}

/// One shape of a skin.
#[derive(Clone, Debug, PartialEq)]
pub struct Blob {
    pub shape: Shape,
    /// From the shape's own space to figure space in the bind pose; no scale.
    pub placement: Affine3A,
    pub joint: JointId,
    pub combine: Combine,
    /// The width of the fillet where it meets the others.
    pub blend: f32,
    /// An index into the skin's materials.
    pub material: u16,
}

/// A blob, ready for its distance to be taken.
#[derive(Clone, Copy)]
struct BlobField<'a> {
    blob: &'a Blob,
    /// From figure space into its own.
    to_local: Affine3A,
    /// Grown by `grown`, this is its shape with edges that the mesh can follow.
    shape: Shape,
    grown: f32,
}

impl<'a> BlobField<'a> {
    fn new(blob: &'a Blob, cell: f32) -> Self {
        let edge = if blob.combine == Combine::Paint { 0.0 } else { SHARPEST_EDGE * cell };
        let (shape, grown) = blob.shape.blunted(edge);
        Self { blob, to_local: blob.placement.inverse(), shape, grown }
    }
}

struct Union<'a>(Vec<BlobField<'a>>);

#[inline(always)]
fn distance(BlobField { blob, to_local, shape, grown }: &BlobField, point: Vec3) -> (f32, Vec3) {
    let (distance, outward) = shape.distance(to_local.transform_point3(point));
    (distance - grown, blob.placement.transform_vector3(outward))
}

/// A quadratic smooth minimum. The fillet narrows as the surfaces become parallel, so that two
/// capsules in a line make no bulge at their joint.
#[inline]
fn smooth_min(a: (f32, Vec3), b: (f32, Vec3), blend: f32) -> (f32, Vec3) {
    let (near, far) = if a.0 <= b.0 { (a, b) } else { (b, a) };
    if far.0 - near.0 >= blend {
        return near;
    }
    let width = blend * (0.75 * near.1.distance(far.1)).min(1.0);
    let overlap = (1.0 - (far.0 - near.0) / width.max(1e-12)).max(0.0);
    (near.0 - overlap * overlap * width / 4.0, near.1.lerp(far.1, overlap / 2.0).normalize_or(near.1))
}

impl Field for Union<'_> {
    fn near(&self, center: Vec3, radius: f32) -> Option<Self> {
        let widest = self.0.iter().map(|placed| placed.blob.blend).fold(0.0, f32::max);
        // The margin allows for ellipsoids, whose distances are estimates.
        let matters = |placed: &&BlobField| {
            placed.blob.combine != Combine::Paint && distance(placed, center).0 < 1.5 * radius + 2.0 * widest
        };
        let near = Union(self.0.iter().filter(matters).copied().collect());
        (near.at(center).0.abs() < 1.3 * radius).then_some(near)
    }

    #[inline]
    fn at(&self, point: Vec3) -> (f32, Vec3) {
        let flip = |(distance, outward): (f32, Vec3)| (-distance, -outward);
        self.0.iter().fold((f32::MAX, Vec3::Y), |field, placed| match placed.blob.combine {
            Combine::Add => smooth_min(field, distance(placed, point), placed.blob.blend),
            Combine::Carve => flip(smooth_min(flip(field), distance(placed, point), placed.blob.blend)),
            Combine::Paint => field,
        })
    }

    /// Fillets make the field a little steep. Inside an ellipsoid, as in a carved hollow, it may be far too deep.
    fn sure_share(&self) -> f32 {
        if self.0.iter().any(|placed| placed.blob.combine == Combine::Carve) { 0.0 } else { 0.75 }
    }
}

impl Union<'_> {
    /// The blobs that can shape, color or weight some points of the surface.
    fn around(&self, points: &[Vec3]) -> Self {
        let bounds = Bounds::around(points.iter().copied());
        let widest = self.0.iter().map(|placed| placed.blob.blend).fold(0.0, f32::max);
        let reach = |blob: &Blob| match blob.combine {
            Combine::Paint => 0.0,
            _ => (2.0 * widest).max(widest + WEIGHT_FALLOFF * blob.shape.thickness()),
        };
        let radius = 0.75 * bounds.size().length();
        let near = self.0.iter().filter(|placed| distance(placed, bounds.center()).0 <= radius + reach(placed.blob));
        Union(near.copied().collect())
    }

    /// Something of each point, in parallel. Neighbors in a mesh's list are mostly neighbors in space.
    fn map<T: Send>(&self, points: &[Vec3], of: impl Fn(&Self, Vec3) -> T + Sync) -> Vec<T> {
        let group = |points: &[Vec3]| {
            let near = self.around(points);
            points.iter().map(|&point| of(&near, point)).collect::<Vec<_>>()
        };
        points.par_chunks(GROUP).flat_map_iter(group).collect()
    }

    fn solids(&self, point: Vec3) -> impl Iterator<Item = (&Blob, f32)> {
        let solids = self.0.iter().filter(|placed| placed.blob.combine == Combine::Add);
        solids.map(move |placed| (placed.blob, distance(placed, point).0))
    }

    /// The material of the last paint that holds a point, or else of the nearest shape.
    fn material(&self, point: Vec3) -> u16 {
        let paint =
            self.0.iter().rfind(|placed| placed.blob.combine == Combine::Paint && distance(placed, point).0 < 0.0);
        let nearest = || self.solids(point).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(blob, _)| blob);
        paint.map(|placed| placed.blob).or_else(nearest).map_or(0, |blob| blob.material)
    }

    /// Each joint pulls by how near its shapes are. Only the nearest shape's relatives count, so
    /// that one thigh never drags the other.
    fn influences(&self, point: Vec3, is_related: &impl Fn(JointId, JointId) -> bool) -> Vec<(u32, f32)> {
        let solids: Vec<(&Blob, f32)> = self.solids(point).collect();
        let Some(&(nearest, least)) = solids.iter().min_by(|a, b| a.1.total_cmp(&b.1)) else { return Vec::new() };
        let mut influences: Vec<(u32, f32)> = Vec::new();
        for (blob, distance) in solids {
            let falloff = WEIGHT_FALLOFF * blob.shape.thickness().min(nearest.shape.thickness())
                + 0.5 * blob.blend.max(nearest.blend);
            let closeness = 1.0 - (distance - least) / falloff;
            if closeness > 0.1 && is_related(blob.joint, nearest.joint) {
                let weight = (closeness - 0.1) * (closeness - 0.1) * (closeness - 0.1);
                let slot = usize::from(blob.joint) as u32;
                match influences.iter_mut().find(|influence| influence.0 == slot) {
                    Some(influence) => influence.1 = influence.1.max(weight),
                    None => influences.push((slot, weight)),
                }
            }
        }
        influences
    }
}

/// `cell` is the size of the mesh's triangles; by default it follows the thinnest shape.
pub fn melt(blobs: &[Blob], materials: Vec<Material>, cell: Option<f32>, skeleton: &Skeleton) -> Result<Mesh> {
    let solids = || blobs.iter().filter(|blob| blob.combine == Combine::Add);
    let corners = |blob: &Blob| {
        blob.shape.bounds().grown(blob.blend / 2.0).corners().map(|corner| blob.placement.transform_point3(corner))
    };
    let bounds = Bounds::around(solids().flat_map(corners));
    if bounds.is_empty() {
        bail!("a skin needs at least one shape that neither carves nor paints");
    }
    let longest = bounds.size().max_element();
    let thinnest = solids().map(|blob| blob.shape.thickness()).fold(f32::MAX, f32::min);
    let cell = cell.unwrap_or((thinnest / 3.0).clamp(longest / 160.0, longest / 36.0));
    if longest / cell > MOST_CELLS || bounds.center().abs().max_element() / cell > 1e6 {
        bail!("a detail of {cell} is too fine for a skin {longest} across; the least is {}", longest / MOST_CELLS);
    }
    let union = Union(blobs.iter().map(|blob| BlobField::new(blob, cell)).collect());
    let (positions, triangles) = surface_nets::mesh(&union, bounds, cell);
    if triangles.is_empty() {
        bail!("the skin has no surface: its shapes are carved away, or thinner than its detail of {cell}");
    }
    let mut mesh = Mesh { positions, materials, ..Mesh::default() };
    cut_by_material(&mut mesh, &triangles, &union);

    let is_related = |a: JointId, b: JointId| skeleton.is_within(a, b) || skeleton.is_within(b, a);
    let finished = union.map(&mesh.positions, |near, point| (near.at(point).1, near.influences(point, &is_related)));
    let (normals, influences): (Vec<_>, Vec<_>) = finished.into_iter().unzip();
    mesh.normals = normals;
    for influences in &influences {
        mesh.weights.push(influences);
    }
    Ok(mesh)
}

/// Adds the triangles, cut along the lines where the material changes so that those are crisp at any size.
fn cut_by_material(mesh: &mut Mesh, triangles: &[[u32; 3]], union: &Union) {
    let labels: Vec<u16> = union.map(&mesh.positions, Union::material);
    let mut cuts = FxHashMap::default();
    let Mesh { positions, triangles: pieces, triangle_materials, .. } = mesh;
    let mut cut = |from: u32, to: u32| {
        let (from, to) = (from.min(to) as usize, from.max(to) as usize);
        *cuts.entry((from, to)).or_insert_with(|| {
            let (mut same, mut other) = (positions[from], positions[to]);
            let near = union.around(&[same, other]);
            for _ in 0..7 {
                let middle = same.midpoint(other);
                if near.material(middle) == labels[from] { same = middle } else { other = middle }
            }
            positions.push(same.midpoint(other));
            positions.len() as u32 - 1
        })
    };
    let label = |vertex: u32| labels[vertex as usize];
    let mut add = |triangle: [u32; 3], owner: u32| {
        pieces.push(triangle);
        triangle_materials.push(label(owner));
    };
    for &[a, b, c] in triangles {
        let turns = [[a, b, c], [b, c, a], [c, a, b]];
        match turns.into_iter().find(|&[_, b, c]| label(b) == label(c)) {
            Some([a, b, c]) if label(a) == label(b) => add([a, b, c], a),
            Some([a, b, c]) => {
                let (ab, ca) = (cut(a, b), cut(c, a));
                add([a, ab, ca], a);
                add([ab, b, c], b);
                add([ab, c, ca], b);
            }
            None => {
                for [a, b, c] in turns {
                    add([a, cut(a, b), cut(c, a)], a);
                }
                add([cut(a, b), cut(b, c), cut(c, a)], a);
            }
        }
    }
}
