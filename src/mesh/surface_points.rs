//! Points spread over triangles. The vertices of a coarse mesh say little of where its surface is.

use glam::Vec3;

use super::Part;
use crate::base::Bounds;
use crate::rig::{JointVertices, Skeleton};

/// The spacing that is aimed at, as a share of the figure's size, and about the most points that it may take.
const SPACING: f32 = 1.0 / 160.0;
const MOST_POINTS: f32 = 60_000.0;
/// The most steps along the side of one triangle.
const MOST_STEPS: usize = 64;

fn longest_side([a, b, c]: [Vec3; 3]) -> f32 {
    a.distance(b).max(b.distance(c)).max(c.distance(a))
}

/// A triangle's points about `spacing` apart, other than its corners, each with the index of the nearest corner.
pub fn points_on(corners: [Vec3; 3], spacing: f32) -> impl Iterator<Item = (Vec3, usize)> {
    let steps = ((longest_side(corners) / spacing).ceil() as usize).clamp(1, MOST_STEPS);
    let grid = (0..=steps).flat_map(move |a| (0..=steps - a).map(move |b| [a, b, steps - a - b]));
    grid.filter(move |counts| !counts.contains(&steps)).map(move |counts| {
        let shares = Vec3::from(counts.map(|count| count as f32)) / steps as f32;
        (corners[0] * shares.x + corners[1] * shares.y + corners[2] * shares.z, shares.max_position())
    })
}

/// As [`super::joint_vertices`], with points between the vertices too.
pub fn joint_surface(parts: &[Part], skeleton: &Skeleton) -> JointVertices {
    let matrices = skeleton.matrices(skeleton.rest());
    let vertices: Vec<_> = parts.iter().map(|part| part.carried_vertices(skeleton, &matrices)).collect();
    let triangles = || {
        let of_parts = parts.iter().zip(&vertices);
        of_parts.flat_map(|(part, own)| part.mesh.triangles.iter().map(|corners| corners.map(|at| own[at as usize])))
    };
    let size = Bounds::around(vertices.iter().flatten().map(|vertex| vertex.0)).size().length();
    let squares: f32 = triangles().map(|corners| longest_side(corners.map(|corner| corner.0)).powi(2)).sum();
    let spacing = (SPACING * size).max((squares / 2.0 / MOST_POINTS).sqrt());
    let mut points = skeleton.per_joint(Vec::new());
    for &(point, joint) in vertices.iter().flatten() {
        points[joint].push(point);
    }
    for corners in triangles() {
        for (point, nearest) in points_on(corners.map(|corner| corner.0), spacing) {
            points[corners[nearest].1].push(point);
        }
    }
    JointVertices(points)
}
