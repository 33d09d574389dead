//! Cameras: as a script describes them, and as they are at one time.

use glam::{Quat, Vec2, Vec3};

use crate::base::{Origin, math};
use crate::curve::Curve;

/// Named views, as degrees of yaw (toward the figure's left) and of pitch (looking down).
pub const VIEWS: [(&str, [f32; 2]); 9] = [
    ("three_quarter", [28.0, 12.0]),
    ("front", [0.0, 0.0]),
    ("back", [180.0, 0.0]),
    ("left", [90.0, 0.0]),
    ("right", [-90.0, 0.0]),
    ("side", [-90.0, 0.0]),
    ("top", [0.0, 90.0]),
    ("bottom", [0.0, -90.0]),
    ("isometric", [45.0, 35.264]),
];

/// How much of a humanoid the automatic camera takes in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Framing {
    #[default]
    Full,
    Bust,
    Face,
}

/// Whatever is left out is chosen so that the whole motion is in the picture.
#[derive(Clone, Default)]
pub struct CameraSpec {
    pub yaw: Option<Curve<f32>>,
    pub pitch: Option<Curve<f32>>,
    pub eye: Option<Curve<Vec3>>,
    pub target: Option<Curve<Vec3>>,
    /// Degrees from the bottom of the picture to the top.
    pub fov: Option<Curve<f32>>,
    pub orthographic: Option<bool>,
    /// Of an orthographic picture, in metres.
    pub height: Option<Curve<f32>>,
    pub zoom: Option<Curve<f32>>,
    /// The name of what to follow, or `Some(None)` for nothing.
    pub follow: Option<Option<String>>,
    pub framing: Framing,
    /// The share of the picture left clear on each side.
    pub margin: Option<f32>,
    pub origin: Origin,
}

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
}
