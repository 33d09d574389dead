//! The camera in the user's hands. Once taken up, it no longer depends on the shot's, so no save moves it.

use glam::{EulerRot, Vec2, Vec3};

use crate::curve::Curve;
use crate::frame::{Camera, Lens};
use crate::scene::{CameraSpec, FollowSpec};
use crate::script::source::text::{number, quoted, table};

/// How far a zoom can go each way, as a factor.
const MOST_ZOOM: f32 = 200.0;

#[derive(Clone, Copy)]
pub struct Viewpoint {
    /// Degrees of yaw and pitch.
    angles: Vec2,
    /// What it turns about, from the anchor: a point that moves with a traveller.
    center: Vec3,
    distance: f32,
    lens: Lens,
    zoom: f32,
}

impl Viewpoint {
    /// The same view as a camera's, turning about a point as deep in the picture as `subject`.
    pub fn of(camera: &Camera, subject: Vec3, anchor: Vec3) -> Self {
        let (yaw, tilt, _) = camera.rotation.to_euler(EulerRot::YXZ);
        let forward = camera.rotation * Vec3::NEG_Z;
        let distance = (subject - camera.eye).dot(forward).max(20.0 * camera.near);
        let angles = Vec2::new(yaw, -tilt) * 1f32.to_degrees();
        let center = camera.eye + forward * distance - anchor;
        Self { angles, center, distance, lens: camera.lens, zoom: 1.0 }
    }

    /// A view with room around a figure of some height that stands on the anchor.
    pub fn around(height: f32, angles: [f32; 2]) -> Self {
        let slope = 0.22;
        let center = Vec3::Y * 0.55 * height;
        Self {
            angles: angles.into(),
            center,
            distance: 0.9 * height / slope,
            lens: Lens::Perspective(slope),
            zoom: 1.0,
        }
    }

    pub fn camera(&self, anchor: Vec3) -> Camera {
        let rotation = Camera::orbit(self.angles.x, self.angles.y);
        let (distance, lens) = match self.lens {
            Lens::Perspective(_) => (self.distance / self.zoom, self.lens),
            Lens::Orthographic(half) => (self.distance, Lens::Orthographic(half / self.zoom)),
        };
        Camera {
            eye: anchor + self.center + rotation * Vec3::Z * distance,
            rotation,
            lens,
            near: 0.005 * distance,
            focus: distance,
        }
    }

    /// As a shot's camera. `follow` names what the anchor goes with, if it moves.
    pub fn to_spec(self, follow: Option<&str>) -> CameraSpec {
        let Camera { eye, lens, .. } = self.camera(Vec3::ZERO);
        let (fov, height) = match lens {
            Lens::Perspective(slope) => (Some(2.0 * libm::atanf(slope).to_degrees()), None),
            Lens::Orthographic(half) => (None, Some(2.0 * half)),
        };
        CameraSpec {
            eye: Some(Curve::constant(eye)),
            target: Some(Curve::constant(self.center)),
            fov: fov.map(Curve::constant),
            height: height.map(Curve::constant),
            orthographic: Some(height.is_some()),
            follow: follow.map_or(FollowSpec::Nothing, |name| FollowSpec::Named(name.to_owned())),
            ..CameraSpec::default()
        }
    }

    pub fn face(&mut self, angles: [f32; 2]) {
        self.angles = angles.into();
    }

    pub fn orbit(&mut self, degrees: Vec2) {
        self.angles = Vec2::new(self.angles.x + degrees.x, (self.angles.y + degrees.y).clamp(-90.0, 90.0));
    }

    /// Moves the picture by some half heights, rightward and upward.
    pub fn pan(&mut self, by: Vec2) {
        self.center -= self.camera(Vec3::ZERO).unproject(by, self.center) - self.center;
    }

    pub fn zoom(&mut self, factor: f32) {
        self.zoom = (self.zoom * factor).clamp(1.0 / MOST_ZOOM, MOST_ZOOM);
    }
}

/// The Lua of a camera that [`Viewpoint::to_spec`] made.
pub fn camera_text(camera: &CameraSpec) -> String {
    let [eye, target] =
        [&camera.eye, &camera.target].map(|point| point.as_ref().map_or(Vec3::ZERO, |point| point.at(0.0)));
    // Four digits of the distance, whatever the scene's scale.
    let decimals = (3 - libm::log10f(eye.distance(target).max(1e-6)).floor() as i32).max(0);
    let point = |point: Vec3| table(point.to_array().map(|coordinate| number(coordinate.into(), decimals)));
    let mut fields = vec![format!("eye = {}", point(eye)), format!("target = {}", point(target))];
    fields.extend(camera.fov.iter().map(|fov| format!("fov = {}", number(fov.at(0.0).into(), 2))));
    fields
        .extend(camera.height.iter().map(|height| format!("height = {}", number(height.at(0.0).into(), decimals + 1))));
    if let FollowSpec::Named(name) = &camera.follow {
        fields.push(format!("follow = {}", quoted(name)));
    }
    table(fields)
}
