//! Exact meshes of single shapes.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use glam::{Affine3A, Vec2, Vec3};

use super::shape::capsule_side;
use super::{Material, Mesh, Shape};

/// Steps in the half of a rounded edge that belongs to one face of a box.
const EDGE_STEPS: usize = 3;

/// A point in the plane of radius and height, with its normal.
type ProfilePoint = (Vec2, Vec2);

impl Shape {
    /// `segments` is the number in a full circle: a multiple of four, so that the mesh reaches the shape's bounds.
    pub fn mesh(&self, material: Material, segments: usize) -> Mesh {
        let arc = |center, radius, from, to| arc(center, radius, [from, to], segments);
        let lathe = |profile: &[ProfilePoint], material| lathe(profile, material, segments);
        match *self {
            Self::Ellipsoid { radii } => {
                let mut mesh = lathe(&arc(Vec2::ZERO, 1.0, -FRAC_PI_2, FRAC_PI_2), material);
                mesh.transform(&Affine3A::from_scale(radii));
                mesh
            }
            Self::Capsule { length, radii } => {
                let side = capsule_side(length, radii).to_angle();
                let end = Vec2::Y * length / 2.0;
                lathe(&[arc(-end, radii[0], -FRAC_PI_2, side), arc(end, radii[1], side, FRAC_PI_2)].concat(), material)
            }
            Self::Cylinder { length, radii } => {
                let (lower, upper) = (Vec2::new(radii[0], -length / 2.0), Vec2::new(radii[1], length / 2.0));
                let side = -(upper - lower).perp().normalize();
                let (bottom, top) = ([lower.with_x(0.0), lower], [upper, upper.with_x(0.0)]);
                let faces = [(bottom, Vec2::NEG_Y), ([lower, upper], side), (top, Vec2::Y)];
                lathe(faces.map(|(ends, normal)| ends.map(|end| (end, normal))).as_flattened(), material)
            }
            Self::Torus { radius, tube } => {
                let mut ring = arc(Vec2::X * radius, tube, 0.0, TAU);
                ring.pop();
                ring.push(ring[0]);
                lathe(&ring, material)
            }
            Self::Box { size, round } => rounded_box(size / 2.0, round, material),
        }
    }
}

fn arc(center: Vec2, radius: f32, [from, to]: [f32; 2], segments: usize) -> Vec<ProfilePoint> {
    let steps = ((to - from) / TAU * segments as f32).round().max(1.0);
    let point = |step: usize| {
        let normal = Vec2::from_angle(from + (to - from) * step as f32 / steps);
        // Exactly on the axis at the poles, so that their vertices weld.
        let normal = if normal.x.abs() < 1e-6 { normal.with_x(0.0) } else { normal };
        (center + normal * radius, normal)
    };
    (0..=steps as usize).map(point).collect()
}

/// Adds a sheet of quads, leaving out triangles with no area.
fn add_sheet(mesh: &mut Mesh, rows: usize, columns: usize, vertex: impl Fn(usize, usize) -> (Vec3, Vec3)) {
    let first = mesh.positions.len();
    for (position, normal) in (0..rows * columns).map(|index| vertex(index / columns, index % columns)) {
        mesh.positions.push(position);
        mesh.normals.push(normal);
    }
    for corner in (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| first + row * columns + column)) {
        for triangle in [[corner, corner + 1, corner + columns + 1], [corner, corner + columns + 1, corner + columns]] {
            let [a, b, c] = triangle.map(|index| mesh.positions[index]);
            if a != b && b != c && c != a {
                mesh.triangles.push(triangle.map(|index| index as u32));
                mesh.triangle_materials.push(0);
            }
        }
    }
}

fn lathe(profile: &[ProfilePoint], material: Material, segments: usize) -> Mesh {
    let mut mesh = Mesh::new(Vec::new(), Vec::new(), material);
    let around: Vec<Vec2> = (0..segments).map(|step| Vec2::from_angle(TAU * step as f32 / segments as f32)).collect();
    add_sheet(&mut mesh, profile.len(), segments + 1, |row, column| {
        let spin = |point: Vec2| {
            Vec3::new(point.x * around[column % segments].y, point.y, point.x * around[column % segments].x)
        };
        (spin(profile[row].0), spin(profile[row].1))
    });
    mesh
}

fn rounded_box(half: Vec3, round: f32, material: Material) -> Mesh {
    let mut mesh = Mesh::new(Vec::new(), Vec::new(), material);
    // Across a face: which end of the flat part, and the tangent of the angle around the rounded edge.
    let steps = if round > 0.0 { EDGE_STEPS } else { 0 };
    let slope =
        |step: usize| if step == EDGE_STEPS { 1.0 } else { libm::tanf(FRAC_PI_4 * step as f32 / EDGE_STEPS as f32) };
    let stops: Vec<(f32, f32)> =
        (0..=steps).rev().map(|step| (-1.0, -slope(step))).chain((0..=steps).map(|step| (1.0, slope(step)))).collect();
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let out = Vec3::AXES[axis] * sign;
        let across = Vec3::AXES[(axis + 1) % 3] * sign;
        let up = Vec3::AXES[(axis + 2) % 3];
        add_sheet(&mut mesh, stops.len(), stops.len(), |row, column| {
            let normal = (out + across * stops[column].1 + up * stops[row].1).normalize();
            ((out + across * stops[column].0 + up * stops[row].0) * (half - round) + normal * round, normal)
        });
    }
    mesh
}
