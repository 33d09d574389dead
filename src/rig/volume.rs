//! The room that a head or a torso takes up, which hands stay out of.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::{JointId, JointSlice, Skeleton, Transform};
use crate::base::{Bounds, math};

/// The circles of latitude of a relief, poles included, and the points on each.
const ROWS: usize = 13;
const COLUMNS: usize = 24;
/// The cosine of the angle around a direction in which the surface is looked for: about 11°.
const SEARCH_CONE: f32 = 0.982;
/// The corner of a box lies √3 from the center of the ball in it. What is further is an ear or a plume.
const FURTHEST: f32 = 1.75;
/// A surface nearer to the center than this is a mouth's inside, or the far side of a hole.
const NEAREST: f32 = 0.55;
/// The most that the distance to one surface is taken to change by in a radian.
const STEEPEST: f32 = 2.0;
const MOST_POINTS: usize = 4000;

/// An ellipsoid that a joint carries, pushed in and out to a real surface if one is known.
#[derive(Clone, Debug)]
pub struct Volume {
    pub joint: JointId,
    /// From the unit ball to the joint's own space.
    pub shape: Affine3A,
    relief: Option<Arc<Relief>>,
}

/// How far the surface is from the center of the unit ball, row by row from the top.
#[derive(Debug)]
struct Relief {
    radii: [[f32; COLUMNS]; ROWS],
    /// The same as points.
    points: Vec<Vec3>,
}

impl Relief {
    fn direction(row: usize, column: usize) -> Vec3 {
        let (across, up) = libm::sincosf(PI * row as f32 / (ROWS - 1) as f32);
        let (left, ahead) = libm::sincosf(TAU * column as f32 / COLUMNS as f32);
        Vec3::new(across * left, up, across * ahead)
    }

    fn through(points: &[Vec3]) -> Self {
        let near = points.iter().filter(|point| (NEAREST..FURTHEST).contains(&point.length()));
        let rays: Vec<(Vec3, f32)> =
            near.step_by(points.len() / MOST_POINTS + 1).map(|point| point.normalize_and_length()).collect();
        let radius = |row: usize, column: usize| {
            let direction = Self::direction(row, column);
            let within = rays.iter().filter(|(ray, _)| ray.dot(direction) > SEARCH_CONE);
            // The outermost shell counts, and of that the point most nearly in this direction.
            let merit = |(ray, length): &(Vec3, f32)| length - STEEPEST * ray.distance(direction);
            within.max_by(|a, b| merit(a).total_cmp(&merit(b))).map_or(1.0, |(_, length)| *length)
        };
        let radii: [[f32; COLUMNS]; ROWS] =
            std::array::from_fn(|row| std::array::from_fn(|column| radius(row, column)));
        let point = |cell: usize| Self::direction(cell / COLUMNS, cell % COLUMNS) * radii.as_flattened()[cell];
        Self { points: (0..ROWS * COLUMNS).map(point).collect(), radii }
    }

    fn radius(&self, direction: Vec3) -> f32 {
        let row = libm::acosf(direction.y.clamp(-1.0, 1.0)) / PI * (ROWS - 1) as f32;
        let column = libm::atan2f(direction.x, direction.z).rem_euclid(TAU) / TAU * COLUMNS as f32;
        let [upper, lower] = [0, 1].map(|below| {
            let radii = &self.radii[(row as usize + below).min(ROWS - 1)];
            math::lerp(radii[column as usize % COLUMNS], radii[(column as usize + 1) % COLUMNS], column.fract())
        });
        math::lerp(upper, lower, row.fract())
    }
}

impl Volume {
    /// The volume in a box, which follows the points of a surface if any are given. Both are in figure space, in a pose.
    pub fn filling(
        bounds: Bounds,
        surface: &[Vec3],
        joint: JointId,
        skeleton: &Skeleton,
        locals: &JointSlice<Transform>,
    ) -> Self {
        let shape = Affine3A::from_translation(bounds.center()) * Affine3A::from_scale(bounds.size() / 2.0);
        let to_ball = math::safe_inverse(&shape);
        let points: Vec<Vec3> = surface.iter().map(|&point| to_ball.transform_point3(point)).collect();
        let relief = (!points.is_empty()).then(|| Arc::new(Relief::through(&points)));
        Self { joint, shape: math::safe_inverse(&skeleton.matrix(locals, joint)) * shape, relief }
    }

    /// How far the surface is along a unit direction of the ball: 1 on the ellipsoid.
    pub fn radius(&self, direction: Vec3) -> f32 {
        self.relief.as_ref().map_or(1.0, |relief| relief.radius(direction))
    }

    /// The height of its lowest point, with the carrying joint at `joint`.
    pub fn lowest(&self, joint: &Affine3A) -> f32 {
        let shape = *joint * self.shape;
        let up = Vec3::from(shape.matrix3.row(1));
        let depth = |relief: &Arc<Relief>| relief.points.iter().map(|point| -point.dot(up)).fold(0.0, f32::max);
        shape.translation.y - self.relief.as_ref().map_or(up.length(), depth)
    }

    /// The offset that takes a point to the surface, away from the center, and whether the point is inside.
    /// `joint` is the carrying joint, in the space of the point.
    pub fn way_out(&self, joint: &Affine3A, point: Vec3) -> (Vec3, bool) {
        let shape = *joint * self.shape;
        let local = math::safe_inverse(&shape).transform_point3(point);
        let direction = local.normalize_or(Vec3::Z);
        let radius = self.radius(direction);
        (shape.transform_point3(direction * radius) - point, local.length_squared() < radius * radius)
    }
}
