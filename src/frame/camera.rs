//! A camera at one time.

use glam::{Quat, Vec2, Vec3};

use crate::base::math;

/// Half the picture's height: at one unit of distance, or at any.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    Perspective(f32),
    Orthographic(f32),
}

/// It looks along its own -z, with +y up.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub eye: Vec3,
    pub rotation: Quat,
    pub lens: Lens,
    /// A perspective camera clips what is nearer.
    pub near: f32,
    /// How far ahead that is which it looks at.
    pub focus: f32,
}

impl Camera {
    pub fn orbit(yaw: f32, pitch: f32) -> Quat {
        math::from_degrees(Vec3::new(-pitch, yaw, 0.0))
    }

    pub fn looking(eye: Vec3, target: Vec3) -> Quat {
        let back = (eye - target).normalize_or(Vec3::Z);
        Self::orbit(libm::atan2f(back.x, back.z).to_degrees(), libm::asinf(back.y.clamp(-1.0, 1.0)).to_degrees())
    }

    /// Where a point appears, from -1 to 1 up the picture and in the same units across; nothing if it is behind.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.rotation.conjugate() * (point - self.eye);
        match self.lens {
            Lens::Orthographic(half) => Some(seen.truncate() / half),
            Lens::Perspective(slope) => (-seen.z > self.near).then(|| seen.truncate() / (slope * -seen.z)),
        }
    }

    /// Half the picture's height in meters, as deep in it as a point.
    pub fn half_height(&self, beside: Vec3) -> f32 {
        match self.lens {
            Lens::Perspective(slope) => slope * self.depth(beside),
            Lens::Orthographic(half) => half,
        }
    }

    /// The picture's height in meters, at what it looks at.
    pub fn height_at_focus(&self) -> f32 {
        2.0 * self.half_height(self.eye + self.rotation * Vec3::NEG_Z * self.focus)
    }

    /// How far a point is in front of the eye.
    pub fn depth(&self, point: Vec3) -> f32 {
        -(self.rotation.conjugate() * (point - self.eye)).z
    }

    /// The direction of the line of sight through a point.
    pub fn toward(&self, point: Vec3) -> Vec3 {
        match self.lens {
            Lens::Perspective(_) => (point - self.eye).normalize_or_zero(),
            Lens::Orthographic(_) => self.rotation * Vec3::NEG_Z,
        }
    }

    /// The point that [`Self::project`] puts at `seen`, as deep in the picture as `beside`.
    pub fn unproject(&self, seen: Vec2, beside: Vec3) -> Vec3 {
        self.eye + self.rotation * (seen * self.half_height(beside)).extend(-self.depth(beside))
    }
}
