//! The triangles of a whole model, as rigging sees them.

use glam::{DVec3, Quat, Vec3};
use rustc_hash::FxHashMap;

use crate::base::Bounds;

/// The most points that stand for the triangles. A model of many huge ones gets its points further apart.
const MOST_SAMPLES: f64 = 2e7;
/// Points closer than this share of the model's size are one.
const WELD: f32 = 1e-5;

#[derive(Clone, Default)]
pub struct Surface {
    pub points: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

/// A triangle as rows of points that run along its longest edge.
pub struct Patch {
    corners: [Vec3; 3],
    rows: usize,
    columns: usize,
    pub normal: Vec3,
}

impl Surface {
    /// Triangles with a corner that is not finite are left out.
    pub fn add(&mut self, points: &[Vec3], triangles: &[[u32; 3]]) {
        let first = self.points.len() as u32;
        let is_finite = |triangle: &&[u32; 3]| triangle.iter().all(|&corner| points[corner as usize].is_finite());
        self.triangles.extend(triangles.iter().filter(is_finite).map(|triangle| triangle.map(|corner| first + corner)));
        self.points.extend(points);
    }

    /// Winds all triangles the other way if the model is inside out, as a mirrored one may be.
    pub fn face_outward(&mut self) {
        let center = self.bounds().center();
        let volume = |triangle: &[u32; 3]| {
            let [a, b, c] = self.corners(triangle).map(|corner| (corner - center).as_dvec3());
            a.dot(b.cross(c))
        };
        if self.triangles.iter().map(volume).sum::<f64>() < 0.0 {
            self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
    }

    /// The radians about y from the x axis to the nearest principal axis of the surface, after a turn.
    /// The plane between the two sides of a body is at right angles to one of those.
    pub fn principal_yaw(&self, turn: Quat) -> f32 {
        let center = self.bounds().center();
        let mut total = 0.0;
        let mut first = DVec3::ZERO;
        // The sums of xx, xz and zz.
        let mut second = DVec3::ZERO;
        for triangle in &self.triangles {
            let [a, b, c] = self.corners(triangle).map(|corner| (turn * (corner - center)).as_dvec3());
            let area = (b - a).cross(c - a).length();
            // The middles of its edges integrate a quadratic exactly.
            for point in [a.midpoint(b), b.midpoint(c), c.midpoint(a)] {
                total += area;
                first += area * point;
                second += area * DVec3::new(point.x * point.x, point.x * point.z, point.z * point.z);
            }
        }
        let spread = second * total - DVec3::new(first.x * first.x, first.x * first.z, first.z * first.z);
        let yaw = libm::atan(2.0 * spread.y / (spread.x - spread.z)) as f32 / 2.0;
        if yaw.is_finite() { yaw } else { 0.0 }
    }

    pub fn turned(&self, turn: Quat) -> Self {
        Self { points: self.points.iter().map(|&point| turn * point).collect(), triangles: self.triangles.clone() }
    }

    /// Points that no triangle uses do not count.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.triangles.iter().flatten().map(|&corner| self.points[corner as usize]))
    }

    fn corners(&self, triangle: &[u32; 3]) -> [Vec3; 3] {
        triangle.map(|corner| self.points[corner as usize])
    }

    /// Every triangle, moved by `place`, with its points no further apart than `spacing`.
    pub fn patches(&self, place: impl Fn(Vec3) -> Vec3, spacing: f32) -> impl Iterator<Item = Patch> {
        let patch = move |triangle: &[u32; 3], spacing: f32| Patch::new(self.corners(triangle).map(&place), spacing);
        let count = |patch: Patch| (patch.rows * patch.columns) as f64;
        let samples: f64 = self.triangles.iter().map(|triangle| count(patch(triangle, spacing))).sum();
        let excess = samples / (MOST_SAMPLES + self.triangles.len() as f64);
        // Slivers have one row however far apart their points are, so the root of the excess would not do.
        let spacing = spacing * excess.max(1.0) as f32;
        self.triangles.iter().map(move |triangle| patch(triangle, spacing))
    }

    /// For each point, the first that is at the same place. Files split vertices at seams and between materials.
    pub fn welded(&self) -> Vec<u32> {
        let bounds = self.bounds();
        let step = WELD * bounds.size().max_element();
        let mut first_at = FxHashMap::default();
        let first = |(index, &point): (usize, &Vec3)| {
            *first_at.entry(((point - bounds.min) / step).round().as_ivec3()).or_insert(index as u32)
        };
        self.points.iter().enumerate().map(first).collect()
    }

    /// The mean normal at each point that [`Self::welded`] names.
    pub fn normals(&self, welded: &[u32]) -> Vec<Vec3> {
        let mut normals = vec![Vec3::ZERO; self.points.len()];
        for triangle in &self.triangles {
            let [a, b, c] = self.corners(triangle);
            let normal = (b - a).normalize_or_zero().cross((c - a).normalize_or_zero()).normalize_or_zero();
            for &corner in triangle {
                normals[welded[corner as usize] as usize] += normal;
            }
        }
        normals.into_iter().map(Vec3::normalize_or_zero).collect()
    }

    /// For each point, a third of the area of the triangles around it.
    pub fn areas(&self) -> Vec<f64> {
        let mut areas = vec![0.0; self.points.len()];
        for triangle in &self.triangles {
            let [a, b, c] = self.corners(triangle).map(|corner| corner.as_dvec3());
            let area = (b - a).cross(c - a).length() / 2.0;
            triangle.iter().for_each(|&corner| areas[corner as usize] += area / 3.0);
        }
        areas
    }

    /// The two points of each side of each triangle.
    pub fn edges(&self) -> impl Iterator<Item = [usize; 2]> {
        self.triangles
            .iter()
            .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
            .map(|edge| edge.map(|point| point as usize))
    }

    /// For each point, the first point of the loose piece that it is in.
    pub fn pieces(&self, welded: &[u32]) -> Vec<u32> {
        self.connected(welded, |_, _| true)
    }

    /// For each point, the first that can be reached from it along the edges that `joins` allows.
    pub fn connected(&self, welded: &[u32], joins: impl Fn(usize, usize) -> bool) -> Vec<u32> {
        fn first_of(links: &mut [u32], mut point: usize) -> usize {
            while links[point] as usize != point {
                links[point] = links[links[point] as usize];
                point = links[point] as usize;
            }
            point
        }
        let mut links = welded.to_vec();
        for edge in self.edges().filter(|&[a, b]| joins(a, b)) {
            let [a, b] = edge.map(|point| first_of(&mut links, point));
            links[a.max(b)] = a.min(b) as u32;
        }
        (0..links.len()).map(|point| first_of(&mut links, point) as u32).collect()
    }
}

impl Patch {
    fn new(mut corners: [Vec3; 3], spacing: f32) -> Self {
        let edge = |first: usize| corners[first].distance(corners[(first + 1) % 3]);
        let longest = (0..3).max_by(|&a, &b| edge(a).total_cmp(&edge(b))).unwrap_or(0);
        let length = edge(longest);
        corners.rotate_left(longest);
        let across = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let height = across.length() / length.max(f32::MIN_POSITIVE);
        let steps = |distance: f32| (distance / spacing) as usize + 1;
        Self { corners, rows: steps(height), columns: steps(length), normal: across.normalize_or_zero() }
    }

    /// Calls `visit` with each point and a neighbor of it, so that every part of the triangle is crossed both ways.
    pub fn for_each_step(&self, mut visit: impl FnMut(Vec3, Vec3)) {
        let [a, b, c] = self.corners;
        let at = |row: usize, column: usize| {
            a.lerp(b, column as f32 / self.columns as f32).lerp(c, row as f32 / self.rows as f32)
        };
        for row in 0..self.rows {
            for column in 0..=self.columns {
                visit(at(row, column), at(row + 1, column));
                visit(at(row, column), at(row, column.saturating_sub(1)));
            }
        }
    }

    pub fn for_each_point(&self, mut visit: impl FnMut(Vec3)) {
        let [a, b, c] = self.corners;
        for row in 0..self.rows {
            let [from, to] = [a, b].map(|end| end.lerp(c, row as f32 / self.rows as f32));
            (0..=self.columns).for_each(|column| visit(from.lerp(to, column as f32 / self.columns as f32)));
        }
        // The rows of a sliver pass far from its other two edges' ends.
        (0..=self.columns).for_each(|column| {
            let share = column as f32 / self.columns as f32;
            visit(a.lerp(c, share));
            visit(b.lerp(c, share));
        });
    }
}
