//! The shapes that a body is made of. Their distances are negative inside, and exact enough near their outlines.
//!
//! Each `distance` returns a function of x and y with no branch, which the compiler turns into SIMD in a loop.

use glam::Vec2;

/// `f32::min` and `max` take care over NaN, which makes them several instructions.
#[inline]
pub fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline]
pub fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// 0 at the first bound and 1 at the second, and no more or less beyond them.
#[inline]
pub fn ramp(value: f32, [from, to]: [f32; 2]) -> f32 {
    lesser(greater((value - from) * (1.0 / (to - from)), 0.0), 1.0)
}

/// A line whose half-width changes evenly from one end to the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Taper {
    pub ends: [Vec2; 2],
    pub radii: [f32; 2],
}

impl Taper {
    pub fn direction(&self) -> Vec2 {
        (self.ends[1] - self.ends[0]).normalize_or(Vec2::Y)
    }

    pub fn point(&self, along: f32) -> Vec2 {
        self.ends[0].lerp(self.ends[1], along)
    }

    pub fn radius(&self, along: f32) -> f32 {
        self.radii[0] + (self.radii[1] - self.radii[0]) * along
    }

    /// With round ends.
    #[inline]
    pub fn capsule_distance(self) -> impl Fn(f32, f32) -> f32 {
        let span = self.ends[1] - self.ends[0];
        let per_length = span / span.length_squared().max(1e-3);
        move |x, y| {
            let (x, y) = (x - self.ends[0].x, y - self.ends[0].y);
            let along = lesser(greater(x * per_length.x + y * per_length.y, 0.0), 1.0);
            let (x, y) = (x - span.x * along, y - span.y * along);
            (x * x + y * y).sqrt() - self.radius(along)
        }
    }

    /// With flat ends, and corners rounded by a share of the narrower end.
    #[inline]
    pub fn trapezoid_distance(self, roundness: f32) -> impl Fn(f32, f32) -> f32 {
        let (direction, middle) = (self.direction(), self.point(0.5));
        let half_length = (0.5 * self.ends[0].distance(self.ends[1])).max(0.1);
        let slope = 0.5 * (self.radii[1] - self.radii[0]) / half_length;
        let corner = roundness * self.radii[0].min(self.radii[1]).min(half_length);
        let (inner_radius, inner_length) = (self.radius(0.5) - corner, half_length - corner);
        move |x, y| {
            let (x, y) = (x - middle.x, y - middle.y);
            let along = x * direction.x + y * direction.y;
            let past_side = (x * direction.y - y * direction.x).abs() - inner_radius - slope * along;
            let past_end = along.abs() - inner_length;
            let (a, b) = (greater(past_side, 0.0), greater(past_end, 0.0));
            (a * a + b * b).sqrt() + lesser(greater(past_side, past_end), 0.0) - corner
        }
    }
}

/// Its axes are those of the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ellipse {
    pub center: Vec2,
    pub radii: Vec2,
    /// From 0 to 1. At 1 it is nearly a box: a quarter larger along its diagonals.
    pub squareness: f32,
}

impl Ellipse {
    pub fn radius(&self) -> f32 {
        0.5 * self.radii.element_sum()
    }

    /// The point of the outline that a point of the unit circle stands for.
    pub fn point(&self, unit: Vec2) -> Vec2 {
        self.center + unit * self.radii * self.swelling(unit.x, unit.y)
    }

    /// The factor on the radius in a direction. xy / (x² + y²) is 0 along the axes and ½ along the diagonals.
    #[inline]
    fn swelling(&self, x: f32, y: f32) -> f32 {
        let diagonal = x * y / (x * x + y * y + 1e-6);
        1.0 + self.squareness * diagonal * diagonal
    }

    #[inline]
    pub fn distance(self) -> impl Fn(f32, f32) -> f32 {
        let radius = self.radius();
        let to_circle = radius / self.radii;
        move |x, y| {
            let (x, y) = ((x - self.center.x) * to_circle.x, (y - self.center.y) * to_circle.y);
            (x * x + y * y).sqrt() - radius * self.swelling(x, y)
        }
    }
}
