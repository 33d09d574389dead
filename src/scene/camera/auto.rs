//! Places a camera so that a cloud of points just fills its picture.

use glam::{Mat3A, Quat, Vec2, Vec3, Vec3A};

use crate::base::{Bounds, Result, bail, math, noise};
use crate::curve::{Curve, Track};
use crate::frame::{Camera, Lens};
use crate::scene::spec::{CameraSpec, Framing, VIEWS};

const DEFAULT_FOV: f32 = 24.0;
const DEFAULT_MARGIN: f32 = 0.04;
/// Jolts a second.
const SHAKE_RATE: f64 = 14.0;

/// What is being filmed, which decides the view if the script does not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Upright,
    /// Longer than it is tall or wide, as an animal is; it reads best from nearer its side.
    Long,
    Drawing,
}

/// What a picture leaves for the action. Lengths are in half its height.
pub struct Room {
    pub aspect: f32,
    /// What must stay clear on each side.
    pub border: f32,
    /// What must stay clear beside that, at the bottom and at the top.
    pub captions: [f32; 2],
    /// Whether the action is meant to fill it, and whether a body runs out of it below.
    pub is_cropped: bool,
    pub is_bust: bool,
}

/// A camera with everything that its script left out decided.
pub struct AutoCamera {
    spec: CameraSpec,
    default_view: [f32; 2],
    orthographic: bool,
    /// The middle of the picture and its distance from the eye, both relative to what is followed.
    aim: Vec3,
    distance: f32,
    /// Half the height of an orthographic picture.
    half_height: f32,
}

impl Room {
    /// Half the width and height of what is left.
    fn free(&self, spec: &CameraSpec) -> Vec2 {
        let whole = Vec2::new(self.aspect, 1.0);
        let (margin, taken) = match spec.framing {
            Framing::Canvas => (0.0, Vec2::ZERO),
            _ => {
                let shake =
                    spec.shake.iter().flat_map(|shake| shake.track().values()).map(|value| value.x).fold(0.0, f32::max);
                let captions = Vec2::Y * (self.captions[0] + self.captions[1]) / 2.0;
                (if self.is_cropped { 0.0 } else { DEFAULT_MARGIN }, captions + self.border + 2.0 * shake)
            }
        };
        (whole - (2.0 * spec.margin.unwrap_or(margin) * whole.min_element() + taken)).max(Vec2::splat(0.05))
    }
}

impl AutoCamera {
    /// `cloud` is every point that must show, relative to what is followed.
    pub fn new(spec: &CameraSpec, cloud: &[Vec3], subject: Subject, room: &Room) -> Result<Self> {
        if spec.eye.is_some() && (spec.yaw.is_some() || spec.pitch.is_some()) {
            bail!("give either an eye, or a view, yaw and pitch");
        }
        let orthographic =
            spec.orthographic.unwrap_or(spec.height.is_some() || subject == Subject::Drawing && spec.fov.is_none());
        let default_view = match subject {
            Subject::Upright => VIEWS[0].1,
            Subject::Long => [58.0, 14.0],
            Subject::Drawing => [0.0; 2],
        };
        let bounds = Bounds::around(cloud.iter().copied());
        let diagonal = bounds.size().length();
        let extent = if diagonal > 0.0 { diagonal } else { 1.0 };
        let mut camera = Self {
            spec: spec.clone(),
            default_view,
            orthographic,
            aim: bounds.center(),
            distance: 3.0 * extent,
            half_height: extent / 2.0,
        };
        if bounds.size() == Vec3::ZERO {
            return Ok(camera);
        }
        let slopes = room.free(spec) * if orthographic { 1.0 } else { camera.slope(0.0) };
        let turning: Vec<&Track> = [&spec.yaw, &spec.pitch, &spec.roll]
            .into_iter()
            .flatten()
            .map(Curve::track)
            .filter(|track| !track.is_constant())
            .collect();
        if turning.is_empty() && spec.target.is_none() && spec.eye.is_none() {
            camera.fit_tightly(cloud, slopes, room.is_bust);
            let lowered =
                if spec.framing == Framing::Canvas { 0.0 } else { (room.captions[0] - room.captions[1]) / 2.0 };
            camera.aim -= camera.rotation(0.0) * Vec3::Y * lowered * camera.half_height;
        } else {
            let end = turning.iter().map(|track| track.end()).fold(0.0, f64::max);
            let steps = if turning.is_empty() { 0 } else { 48 };
            camera.fit_around_aim(cloud, slopes, (0..=steps).map(|step| end * f64::from(step) / 48.0));
        }
        Ok(camera)
    }

    fn slope(&self, time: f64) -> f32 {
        libm::tanf(self.spec.fov.as_ref().map_or(DEFAULT_FOV, |fov| fov.at(time)).clamp(0.1, 170.0).to_radians() / 2.0)
    }

    fn aim(&self, time: f64) -> Vec3 {
        self.spec.target.as_ref().map_or(self.aim, |target| target.at(time))
    }

    fn rotation(&self, time: f64) -> Quat {
        self.rotation_toward(self.aim(time), time)
    }

    fn rotation_toward(&self, aim: Vec3, time: f64) -> Quat {
        let angle = |curve: &Option<Curve<f32>>, default| curve.as_ref().map_or(default, |curve| curve.at(time));
        let level = match &self.spec.eye {
            Some(eye) => Camera::looking(eye.at(time), aim),
            None => Camera::orbit(
                angle(&self.spec.yaw, self.default_view[0]),
                angle(&self.spec.pitch, self.default_view[1]),
            ),
        };
        self.spec.roll.as_ref().map_or(level, |roll| level * math::from_degrees(Vec3::Z * roll.at(time)))
    }

    /// Slides the four sides of the view in until each touches the cloud. Room to spare goes below a bust, to show
    /// more of the body.
    ///
    /// In the camera's axes, with the eye at e and a side of slope s, a point p shows if |p.x - e.x| <= s (e.z - p.z).
    /// So high = max(p.x + s p.z) <= e.x + s e.z, and low = min(p.x - s p.z) >= e.x - s e.z. Both are tight at
    /// e.x = (high + low) / 2 and e.z = (high - low) / 2s; and likewise in y.
    fn fit_tightly(&mut self, cloud: &[Vec3], slopes: Vec2, is_bust: bool) {
        let rotation = self.rotation(0.0);
        let spread = if self.orthographic { Vec2::ZERO } else { slopes };
        let to_view = Mat3A::from_quat(rotation.conjugate());
        let mut high = Vec3A::MIN;
        let mut low = Vec3A::MAX;
        for point in cloud.iter().map(|&point| to_view * Vec3A::from(point)) {
            let widening = Vec3A::from(spread.extend(0.0)) * point.z;
            (high, low) = (high.max(point + widening), low.min(point - widening));
        }
        let middle_depth = (low.z + high.z) / 2.0;
        let (high, low) = (high.truncate(), low.truncate());
        let needed = (high - low) / (2.0 * slopes);

        if self.orthographic {
            self.half_height = needed.max_element().max(1e-3 * self.half_height);
        } else {
            self.distance = (needed.max_element() - middle_depth).max(0.02 * self.distance);
            self.half_height = self.distance * self.slope(0.0);
        }
        let spare = (needed.max_element() - needed.y) * slopes.y;
        let raise = if is_bust { -spare } else { 0.0 };
        self.aim = rotation * ((high + low) / 2.0 + Vec2::Y * raise).extend(middle_depth);
    }

    /// Backs away from a fixed aim until the cloud shows from every direction taken.
    fn fit_around_aim(&mut self, cloud: &[Vec3], slopes: Vec2, times: impl Iterator<Item = f64>) {
        let mut distance = 0.02 * self.distance;
        let mut half_height = 1e-3 * self.half_height;
        for (to_view, aim) in times.map(|time| (self.rotation(time).conjugate(), self.aim(time))) {
            for point in cloud.iter().map(|&point| to_view * (point - aim)) {
                let needed = (point.truncate().abs() / slopes).max_element();
                (distance, half_height) = (distance.max(point.z + needed), half_height.max(needed));
            }
        }
        if self.orthographic { self.half_height = half_height } else { self.distance = distance }
    }

    /// What it looks at, from what it follows. `aimed` is where the thing is that it turns to, if there is one.
    pub fn aim_from(&self, time: f64, followed: Vec3, aimed: Option<Vec3>) -> Vec3 {
        self.aim(time) + aimed.map_or(Vec3::ZERO, |aimed| aimed - followed)
    }

    /// A shake closes over `duration`.
    pub fn camera(&self, time: f64, followed: Vec3, aimed: Option<Vec3>, duration: f64) -> Camera {
        let aim = self.aim_from(time, followed, aimed);
        let rotation = self.rotation_toward(aim, time);
        let eye = self.spec.eye.as_ref().map_or(aim + rotation * Vec3::Z * self.distance, |eye| eye.at(time));
        let zoom = self.spec.zoom.as_ref().map_or(1.0, |zoom| zoom.at(time)).max(1e-3);
        let lens = if self.orthographic {
            Lens::Orthographic(
                self.spec.height.as_ref().map_or(self.half_height, |height| height.at(time).max(1e-6) / 2.0) / zoom,
            )
        } else {
            Lens::Perspective(self.slope(time) / zoom)
        };
        let focus = eye.distance(aim).max(1e-4);
        let mut camera = Camera { eye: eye + followed, rotation, lens, near: 0.005 * focus, focus };
        if let Some(shake) = &self.spec.shake {
            let jolts = (duration * SHAKE_RATE).round().max(1.0);
            let noise = |seed| noise::smooth(seed, [time * jolts / duration.max(1e-3), 0.5], Some(jolts as i64)) as f32;
            camera.eye += rotation * Vec3::new(noise(1), noise(2), 0.0) * shake.at(time) * camera.height_at_focus();
        }
        camera
    }
}
