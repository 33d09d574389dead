//! Finds the neck, as the narrowest place between the shoulders and the head.

use glam::Vec3;

use super::body::{Body, ramp};

/// A neck is clear if it is no thicker than this share of the head.
const CLEAR: f32 = 0.92;

pub struct Neck {
    /// The middle of its narrowest slice.
    pub center: Vec3,
    pub radius: f32,
    /// The radius of the thickest slice above it.
    pub head_radius: f32,
}

impl Neck {
    /// Looks between two heights, and prefers the lower. There is none if nothing is there.
    pub fn find(body: &Body, from: f32, to: f32) -> Option<Self> {
        let slice = |y: f32| body.core(y).map(|core| (core, body.volume.slice_depth_at(core)));
        let slices: Vec<(Vec3, f32)> = body.slices(from, body.top).filter_map(slice).collect();
        let neck = |(index, &(center, radius)): (usize, &(Vec3, f32))| Self {
            center,
            radius,
            head_radius: slices[index..].iter().map(|slice| slice.1).fold(radius, f32::max),
        };
        let cost = |neck: &Self| neck.radius / neck.head_radius + 0.2 * (neck.center.y - from) / (to - from).max(1.0);
        let necks = slices.iter().enumerate().map(neck).filter(|neck| neck.center.y <= to.max(from + 1.0));
        necks.min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    pub fn is_clear(&self) -> bool {
        self.radius <= CLEAR * self.head_radius
    }

    /// The joints at its base and under the head, for shoulders at some height and a chest of some half width.
    pub fn joints(&self, body: &Body, shoulder: f32, half_width: f32) -> [Vec3; 2] {
        let rise = (self.center.y - shoulder).max(2.0);
        // A slim neck goes on up behind the jaw. A thick one is a crease under the head.
        let head = shoulder + rise + (0.35 * rise).min(0.5 * (self.head_radius - self.radius)).min(0.5 * self.radius);
        // A slim figure has a neck, even if its hair or its collar hides it.
        let tall = shoulder - body.floor;
        let hidden = ramp(tall / half_width, 6.0, 8.5) * (0.33 * (body.top - shoulder)).min(0.09 * tall);
        let head = head.max(shoulder + hidden);
        let center = self.center.with_x(body.middle);
        [center.with_y(shoulder + 0.4 * (head - shoulder)), center.with_y(head)]
    }
}
