//! The automatic camera: from geometry alone, on a fixed time grid, so that no frame rate changes it.

use glam::{Quat, Vec2, Vec3};

use super::stagehand::Moment;
use super::{Actor, Camera, CameraSpec, Framing, Lens, Place, VIEWS};
use crate::base::{Bounds, Result, bail};
use crate::curve::{Curve, Ease, Space, Track, Value};

const DEFAULT_FOV: f32 = 24.0;
const DEFAULT_MARGIN: f32 = 0.04;
/// A capture is followed once its hips have wandered this many leg lengths.
const WANDER: f32 = 1.5;
/// Seconds each way over which the path of the hips is smoothed, so that the camera does not sway with them.
const STEADYING: f64 = 0.5;

/// What the camera moves with.
#[derive(Default)]
pub(super) enum Follow {
    #[default]
    Nothing,
    /// The middle of some places.
    Places(Vec<Place>),
    /// The smoothed path of one actor's hips.
    Hips(usize, Curve<Vec3>),
}

impl Follow {
    /// `moments` are evenly spaced over the shot.
    pub fn choose(spec: &CameraSpec, actors: &[Actor], moments: &[(f64, Moment)]) -> Result<Self> {
        let travellers: Vec<usize> = match &spec.follow {
            Some(Some(name)) => match Place::find(actors, name)? {
                Place { actor, socket: None } => vec![actor],
                place => return Ok(Self::Places(vec![place])),
            },
            None if spec.eye.is_none() && spec.target.is_none() => {
                (0..actors.len()).filter(|&actor| actors[actor].rig().skeleton.len() > 1).collect()
            }
            _ => return Ok(Self::Nothing),
        };
        let range = |path: &[Vec3]| Bounds::around(path.iter().copied()).size().with_y(0.0).length();
        let far = |actor: usize| {
            WANDER * actors[actor].rig().leg_length * moments[0].1.actors[actor].placement.matrix3.y_axis.length()
        };
        let is_carried = |&actor: &usize| {
            let path: Vec<Vec3> = moments.iter().map(|(_, moment)| moment.actors[actor].pose.travel.position).collect();
            !actors[actor].spec.in_place
                && range(&path) > if actors[actor].motion.timing().endless { 0.0 } else { 2.0 * far(actor) }
        };
        let places = || Self::Places(travellers.iter().map(|&actor| Place { actor, socket: None }).collect());
        if !travellers.is_empty() && travellers.iter().all(is_carried) {
            return Ok(places());
        }
        if let &[actor] = &travellers[..] {
            let rig = actors[actor].rig();
            let hips = |(_, moment): &(f64, Moment)| moment.actors[actor].position(rig, rig.trunk).with_y(0.0);
            let path: Vec<Vec3> = moments.iter().map(hips).collect();
            if actors[actor].motion.scope().travels && range(&path) > 2.0 * far(actor) {
                return Ok(Self::Hips(actor, steadied(&path, moments)));
            }
        }
        Ok(if spec.follow.is_some() { places() } else { Self::Nothing })
    }

    pub fn offset(&self, actors: &[Actor], moment: &Moment, time: f64) -> Vec3 {
        match self {
            Self::Nothing => Vec3::ZERO,
            Self::Hips(_, path) => path.at(time),
            Self::Places(places) => {
                let position = |place: &Place| place.position(actors[place.actor].rig(), &moment.actors[place.actor]);
                places.iter().map(position).sum::<Vec3>() / places.len() as f32
            }
        }
    }

    /// The actors that must stay in the picture, or nothing for all.
    pub fn subjects(&self) -> Option<Vec<usize>> {
        match self {
            Self::Nothing => None,
            Self::Hips(actor, _) => Some(vec![*actor]),
            Self::Places(places) => Some(places.iter().map(|place| place.actor).collect()),
        }
    }
}

/// A triangular average, with the path reflected through its ends so that it does not lag there.
fn steadied(path: &[Vec3], moments: &[(f64, Moment)]) -> Curve<Vec3> {
    let last = path.len() as isize - 1;
    let reach = ((STEADYING / moments[1].0) as isize).min(last);
    let point = |index: isize| match index {
        ..0 => 2.0 * path[0] - path[-index as usize],
        _ if index > last => 2.0 * path[last as usize] - path[(2 * last - index) as usize],
        _ => path[index as usize],
    };
    let total = ((reach + 1) * (reach + 1)) as f32;
    let average = |index: isize| {
        (-reach..=reach).map(|step| point(index + step) * (reach + 1 - step.abs()) as f32 / total).sum::<Vec3>()
    };
    let (times, values) = (0..=last).map(|index| (moments[index as usize].0, average(index).pack())).unzip();
    Curve::new(Track::uniform(times, values, Space::Linear, Ease::Linear))
}

/// The points of an actor that a framing takes in.
pub(super) fn framed_points(framing: Framing, actor: &Actor, posed: &super::Posed, mut points: Vec<Vec3>) -> Vec<Vec3> {
    let rig = actor.rig();
    let (Some(roles), false) = (&rig.roles, framing == Framing::Full) else { return points };
    let head = posed.to_shot() * rig.skeleton.matrix(&posed.pose.joints, roles.head) * rig.volumes[0].shape;
    let radius = head.matrix3.x_axis.length();
    match framing {
        Framing::Face => points.retain(|point| point.distance(head.translation.into()) < 1.25 * radius),
        _ => {
            let waist = posed
                .position(rig, roles.pelvis)
                .lerp(posed.position(rig, roles.find("neck").unwrap_or(roles.head)), 0.3);
            points.retain(|point| point.y > waist.y);
            points.push(waist);
        }
    }
    points
}

/// What is being filmed, which decides the view if the script does not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    Upright,
    /// Longer than it is tall or wide, as an animal is; it reads best from nearer its side.
    Long,
    Drawing,
}

/// A camera with everything that its script left out decided.
pub(super) struct Operator {
    spec: CameraSpec,
    default_view: [f32; 2],
    orthographic: bool,
    /// The middle of the picture and its distance from the eye, both relative to what is followed.
    aim: Vec3,
    distance: f32,
    /// Half the height of an orthographic picture.
    half_height: f32,
}

impl Operator {
    /// `cloud` is every point that must show, relative to what is followed. `border` is in half heights of the picture.
    pub fn new(spec: &CameraSpec, cloud: &[Vec3], subject: Subject, aspect: f32, border: f32) -> Result<Self> {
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
        let extent = Some(bounds.size().length()).filter(|&extent| extent > 0.0).unwrap_or(1.0);
        let mut operator = Self {
            spec: spec.clone(),
            default_view,
            orthographic,
            aim: bounds.center(),
            distance: 3.0 * extent,
            half_height: extent / 2.0,
        };
        if bounds.size() == Vec3::ZERO {
            return Ok(operator);
        }
        let clear = 2.0 * spec.margin.unwrap_or(DEFAULT_MARGIN) * aspect.min(1.0) + border;
        let room = (Vec2::new(aspect, 1.0) - clear).max(Vec2::splat(0.05));
        let slopes = room * if orthographic { 1.0 } else { operator.slope(0.0) };
        let turning: Vec<&Track> = [&spec.yaw, &spec.pitch]
            .into_iter()
            .flatten()
            .map(Curve::track)
            .filter(|track| !track.is_constant())
            .collect();
        if turning.is_empty() && spec.target.is_none() && spec.eye.is_none() {
            operator.fit_tightly(cloud, slopes, spec.framing == Framing::Bust);
        } else {
            let end = turning.iter().map(|track| track.end()).fold(0.0, f64::max);
            let steps = if turning.is_empty() { 0 } else { 48 };
            operator.fit_around_aim(cloud, slopes, (0..=steps).map(|step| end * f64::from(step) / 48.0));
        }
        Ok(operator)
    }

    fn slope(&self, time: f64) -> f32 {
        libm::tanf(self.spec.fov.as_ref().map_or(DEFAULT_FOV, |fov| fov.at(time)).clamp(0.1, 170.0).to_radians() / 2.0)
    }

    fn aim(&self, time: f64) -> Vec3 {
        self.spec.target.as_ref().map_or(self.aim, |target| target.at(time))
    }

    fn rotation(&self, time: f64) -> Quat {
        let angle = |curve: &Option<Curve<f32>>, default| curve.as_ref().map_or(default, |curve| curve.at(time));
        match &self.spec.eye {
            Some(eye) => Camera::looking(eye.at(time), self.aim(time)),
            None => Camera::orbit(
                angle(&self.spec.yaw, self.default_view[0]),
                angle(&self.spec.pitch, self.default_view[1]),
            ),
        }
    }

    /// Slides the four sides of the view in until each touches the cloud. Room to spare goes below a bust, to show more of the body.
    fn fit_tightly(&mut self, cloud: &[Vec3], slopes: Vec2, is_bust: bool) {
        let rotation = self.rotation(0.0);
        let spread = if self.orthographic { Vec2::ZERO } else { slopes };
        let (mut high, mut low, mut depth) = (Vec2::MIN, Vec2::MAX, [f32::MAX, f32::MIN]);
        for point in cloud.iter().map(|&point| rotation.conjugate() * point) {
            (high, low) = (high.max(point.truncate() + spread * point.z), low.min(point.truncate() - spread * point.z));
            depth = [depth[0].min(point.z), depth[1].max(point.z)];
        }
        let needed = (high - low) / (2.0 * slopes);
        let middle_depth = (depth[0] + depth[1]) / 2.0;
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
        let (mut distance, mut half_height) = (0.02 * self.distance, 1e-3 * self.half_height);
        for (to_view, aim) in times.map(|time| (self.rotation(time).conjugate(), self.aim(time))) {
            for point in cloud.iter().map(|&point| to_view * (point - aim)) {
                let needed = (point.truncate().abs() / slopes).max_element();
                (distance, half_height) = (distance.max(point.z + needed), half_height.max(needed));
            }
        }
        if self.orthographic { self.half_height = half_height } else { self.distance = distance }
    }

    pub fn camera(&self, time: f64, followed: Vec3) -> Camera {
        let (rotation, aim) = (self.rotation(time), self.aim(time));
        let eye = self.spec.eye.as_ref().map_or(aim + rotation * Vec3::Z * self.distance, |eye| eye.at(time));
        let zoom = self.spec.zoom.as_ref().map_or(1.0, |zoom| zoom.at(time)).max(1e-3);
        let lens = match self.orthographic {
            true => Lens::Orthographic(
                self.spec.height.as_ref().map_or(self.half_height, |height| height.at(time).max(1e-6) / 2.0) / zoom,
            ),
            false => Lens::Perspective(self.slope(time) / zoom),
        };
        Camera { eye: eye + followed, rotation, lens, near: 0.005 * eye.distance(aim).max(1e-4) }
    }
}
