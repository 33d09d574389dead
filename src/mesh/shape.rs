//! The solid shapes, each centered on the origin with its axis along y, and the distance to each.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::base::Bounds;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A sphere, if the radii are equal.
    Ellipsoid {
        radii: Vec3,
    },
    /// The hull of two balls, `length` apart; the first is the lower.
    Capsule {
        length: f32,
        radii: [f32; 2],
    },
    /// `round` is the radius of its edges.
    Box {
        size: Vec3,
        round: f32,
    },
    /// A cylinder, or a cone if the radii differ; the first is the lower.
    Cylinder {
        length: f32,
        radii: [f32; 2],
    },
    Torus {
        radius: f32,
        tube: f32,
    },
}

impl Shape {
    pub fn bounds(&self) -> Bounds {
        let half = match *self {
            Self::Ellipsoid { radii } => radii,
            Self::Capsule { length, radii: [a, b] } => Vec3::splat(a.max(b)) + Vec3::Y * length / 2.0,
            Self::Box { size, .. } => size / 2.0,
            Self::Cylinder { length, radii: [a, b] } => Vec3::splat(a.max(b)).with_y(length / 2.0),
            Self::Torus { radius, tube } => Vec3::splat(radius + tube).with_y(tube),
        };
        Bounds { min: -half, max: half }
    }

    /// Half the shape's least width: the scale of its detail.
    pub fn thickness(&self) -> f32 {
        match *self {
            Self::Capsule { radii: [a, b], .. } => (a + b) / 2.0,
            _ => self.bounds().max.min_element(),
        }
    }

    /// A smaller shape, and the radius by which to grow it back so that no edge is sharper than `radius`.
    pub fn blunted(&self, radius: f32) -> (Self, f32) {
        let radius = radius.min(self.thickness() / 2.0);
        match *self {
            Self::Box { size, round } => (Self::Box { size, round: round.max(radius) }, 0.0),
            Self::Cylinder { length, radii } => (
                Self::Cylinder { length: length - 2.0 * radius, radii: radii.map(|own| (own - radius).max(0.0)) },
                radius,
            ),
            shape => (shape, 0.0),
        }
    }

    /// The signed distance to the surface (negative inside) and the unit vector along which it grows.
    #[inline(always)]
    pub fn distance(&self, point: Vec3) -> (f32, Vec3) {
        match *self {
            Self::Ellipsoid { radii } => ellipsoid(point, radii),
            Self::Box { size, round } => {
                let beyond = point.abs() - (size / 2.0 - round);
                let outside = beyond.max(Vec3::ZERO);
                let nearest = beyond.max_element();
                let face = Vec3::select(beyond.cmpeq(Vec3::splat(nearest)), Vec3::ONE, Vec3::ZERO);
                let direction = outside.try_normalize().unwrap_or_else(|| face.normalize());
                (outside.length() + nearest.min(0.0) - round, direction * point.signum())
            }
            Self::Capsule { length, radii } => revolved(point, |point| capsule(point, length, radii)),
            Self::Cylinder { length, radii } => revolved(point, |point| trapezoid(point, length, radii)),
            Self::Torus { radius, tube } => revolved(point, |point| disc(point - Vec2::X * radius, tube)),
        }
    }
}

/// A first-order estimate, exact on the surface and for spheres.
#[inline]
fn ellipsoid(point: Vec3, radii: Vec3) -> (f32, Vec3) {
    let scaled = point / radii;
    let gradient = point / (radii * radii);
    match (scaled.length(), gradient.length()) {
        (size, slope) if slope > 1e-12 => (size * (size - 1.0) / slope, gradient / slope),
        _ => (-radii.min_element(), Vec3::Y),
    }
}

/// Spins a distance in the plane of radius and height about y.
#[inline]
fn revolved(point: Vec3, profile: impl Fn(Vec2) -> (f32, Vec2)) -> (f32, Vec3) {
    let radius = point.xz().length();
    let (distance, direction) = profile(Vec2::new(radius, point.y));
    let outward = if radius > 1e-12 { point.xz() * (direction.x / radius) } else { Vec2::X * direction.x };
    (distance, Vec3::new(outward.x, direction.y, outward.y))
}

#[inline]
fn disc(offset: Vec2, radius: f32) -> (f32, Vec2) {
    let length = offset.length();
    (length - radius, if length > 1e-12 { offset / length } else { Vec2::X })
}

/// The outward normal of the side of a tapered capsule.
#[inline]
pub(super) fn capsule_side(length: f32, [lower, upper]: [f32; 2]) -> Vec2 {
    let rise = ((lower - upper) / length.max(1e-12)).clamp(-1.0, 1.0);
    Vec2::new((1.0 - rise * rise).sqrt(), rise)
}

#[inline]
fn capsule(point: Vec2, length: f32, radii: [f32; 2]) -> (f32, Vec2) {
    let normal = capsule_side(length, radii);
    let from_lower = point + Vec2::Y * length / 2.0;
    match from_lower.dot(normal.perp()) {
        along if along <= 0.0 => disc(from_lower, radii[0]),
        along if along >= normal.x * length => disc(from_lower - Vec2::Y * length, radii[1]),
        _ => (from_lower.dot(normal) - radii[0], normal),
    }
}

fn trapezoid(point: Vec2, length: f32, [lower, upper]: [f32; 2]) -> (f32, Vec2) {
    let half = length / 2.0;
    let corners = [Vec2::new(0.0, -half), Vec2::new(lower, -half), Vec2::new(upper, half), Vec2::new(0.0, half)];
    let side = -(corners[2] - corners[1]).perp().normalize();
    let planes = [(-point.y - half, Vec2::NEG_Y), ((point - corners[1]).dot(side), side), (point.y - half, Vec2::Y)];
    let deepest = planes.into_iter().fold(planes[0], |best, plane| if plane.0 > best.0 { plane } else { best });
    if deepest.0 <= 1e-6 * length {
        return deepest;
    }
    let from_edge = |edge: &[Vec2]| {
        let run = edge[1] - edge[0];
        point - edge[0] - run * ((point - edge[0]).dot(run) / run.length_squared().max(1e-20)).clamp(0.0, 1.0)
    };
    let nearest = corners.windows(2).map(from_edge).min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    disc(nearest.unwrap_or_default(), 0.0)
}
