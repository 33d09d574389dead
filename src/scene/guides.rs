//! Lines in a shot, which the camera takes in: a script's own, trails, and the circles that limbs can reach.

use std::borrow::Cow;
use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};

use super::actor::ActorId;
use super::place::BoundPoint;
use super::spec::{Guide, GuideKind, IkKind, IkSpec, Overlay};
use super::state::ShotState;
use super::world::World;
use crate::base::{Color, Result, math};
use crate::curve::{Curve, Ease, Space, Track, Value};
use crate::figure::PointSpec;
use crate::frame::Stroke;
use crate::rig::{JointId, Rig};

const CIRCLE_STEPS: usize = 72;
/// Points a second of a trail, and in all.
const TRAIL_RATE: f64 = 90.0;
const MOST_TRAIL_POINTS: f64 = 4000.0;
const TIP_TRAIL_COLOR: Color = Color::hex(0xa66bff);

/// A guide with its points found in the shot.
pub struct BoundGuide {
    guide: Guide,
    /// A trail has one point, whose offset is its whole path.
    points: Vec<BoundPoint>,
    /// The line of a trail over the whole shot, which is the same at every time.
    fixed_path: Option<Vec<Vec3>>,
}

/// The script's guides, and the trails overlay if it asks for that.
pub fn bind_guides(world: &World) -> Result<Vec<BoundGuide>> {
    let mut guides = world.spec.guides.clone();
    if world.spec.overlays.contains(&Overlay::Trails) {
        guides.extend(tip_trails(world));
    }
    BoundGuide::bind_all(guides, world)
}

/// A trail for the end of each limb, or for each last joint of a skeleton that has no limbs.
pub fn tip_trails(world: &World) -> Vec<Guide> {
    let mut trails = Vec::new();
    for actor in &world.actors {
        let Rig { limbs, skeleton, .. } = actor.rig();
        let leaves = skeleton.ids().filter(|&joint| limbs.is_empty() && skeleton.children(joint).is_empty());
        for joint in limbs.iter().map(|limb| limb.end).chain(leaves) {
            let name = format!("{}.{}", actor.spec.name, skeleton.name(joint));
            let of =
                PointSpec { of: Some(name), offset: Curve::constant(Vec3::ZERO), origin: actor.spec.origin.clone() };
            trails.push(Guide {
                kind: GuideKind::Trail { of, seconds: None },
                color: Curve::constant(TIP_TRAIL_COLOR),
                width: 2.0,
                visible: Curve::constant(true),
                on_top: true,
            });
        }
    }
    trails
}

impl BoundGuide {
    pub fn bind_all(guides: Vec<Guide>, world: &World) -> Result<Vec<Self>> {
        let mut bound: Vec<Self> = guides.into_iter().map(|guide| Self::new(guide, world)).collect::<Result<_>>()?;
        let trails: Vec<&mut Self> =
            bound.iter_mut().filter(|bound| matches!(bound.guide.kind, GuideKind::Trail { .. })).collect();
        let paths = trace(&Vec::from_iter(trails.iter().map(|trail| &trail.points[0])), world);
        for (trail, path) in trails.into_iter().zip(paths) {
            if matches!(trail.guide.kind, GuideKind::Trail { seconds: None, .. }) {
                trail.fixed_path = Some(trail_times(0.0, world.duration).map(|time| path.at(time)).collect());
            }
            trail.points = vec![BoundPoint { place: None, offset: path }];
        }
        Ok(bound)
    }

    /// Where a trail is at a time.
    pub fn trail_at(&self, time: f64) -> Vec3 {
        self.points[0].offset.at(time)
    }

    /// A trail is not yet traced.
    fn new(guide: Guide, world: &World) -> Result<Self> {
        let bind = |point| BoundPoint::new(point, &world.actors);
        let points = match &guide.kind {
            GuideKind::Line(points) => points.iter().map(bind).collect::<Result<_>>()?,
            GuideKind::Circle { center: point, .. } | GuideKind::Trail { of: point, .. } => vec![bind(point)?],
        };
        Ok(Self { guide, points, fixed_path: None })
    }

    /// The ends of its strokes at some times. Those that never move are given once.
    pub fn points_during<'a>(&self, world: &World, samples: impl Iterator<Item = (f64, &'a ShotState)>) -> Vec<Vec3> {
        let shown = samples.filter(|(time, _)| self.guide.visible.at(*time));
        let paths = shown.map(|(time, state)| self.path(world, state, time, Quat::IDENTITY));
        let distinct = if self.fixed_path.is_some() { 1 } else { usize::MAX };
        paths.take(distinct).filter(|path| path.len() > 1).flat_map(Cow::into_owned).collect()
    }

    /// `facing` is the camera's orientation.
    pub fn draw(&self, world: &World, state: &ShotState, time: f64, facing: Quat, strokes: &mut Vec<Stroke>) {
        let guide = &self.guide;
        if guide.visible.at(time) {
            polyline(strokes, &self.path(world, state, time, facing), guide.width, guide.color.at(time), guide.on_top);
        }
    }

    fn path(&self, world: &World, state: &ShotState, time: f64, facing: Quat) -> Cow<'_, [Vec3]> {
        let points = &self.points;
        match &self.guide.kind {
            GuideKind::Line(_) => points.iter().map(|point| locate(point, world, state, time)).collect(),
            GuideKind::Circle { radius, normal, .. } => {
                let plane = normal.map_or(facing, |normal| math::arc(Vec3::Z, normal));
                circle(locate(&points[0], world, state, time), radius.at(time), plane).into()
            }
            GuideKind::Trail { seconds: None, .. } => self.fixed_path.as_deref().unwrap_or_default().into(),
            GuideKind::Trail { seconds: Some(seconds), .. } => {
                let wraps = world.spec.looping == Some(true) && world.duration > 0.0;
                let point = |time: f64| points[0].offset.at(if wraps { time.rem_euclid(world.duration) } else { time });
                trail_times(time - seconds, time).map(point).collect()
            }
        }
    }
}

/// For each of an actor's IK chains, or with none each of its limbs, the circle that it reaches at full stretch.
pub fn reach_circles(world: &World, state: &ShotState, actor: ActorId, time: f64, facing: Quat) -> Vec<Vec<Vec3>> {
    let rig = world.actors[actor].rig();
    let reaches =
        |ik: &&IkSpec| ik.weight_at(time) > 0.0 && !matches!(ik.kind, IkKind::Look { .. } | IkKind::Spline(_));
    let mut chains: Vec<Vec<JointId>> =
        world.actors[actor].spec.iks.iter().filter(reaches).map(|ik| ik.joints.clone()).collect();
    if chains.is_empty() {
        chains.extend(rig.limbs.iter().map(|limb| vec![limb.upper, limb.lower, limb.end]));
    }
    let at = |joint: JointId| state.actors[actor].position(rig, joint);
    let around = |chain: &Vec<JointId>| {
        let length = chain.windows(2).map(|bone| at(bone[0]).distance(at(bone[1]))).sum();
        circle(at(chain[0]), length, facing)
    };
    chains.iter().map(around).collect()
}

fn locate(point: &BoundPoint, world: &World, state: &ShotState, time: f64) -> Vec3 {
    point.offset.at(time) + point.place.as_ref().map_or(Vec3::ZERO, |place| place.position(&world.actors, state))
}

/// The path of each point through the shot, which is played once for them all.
fn trace(points: &[&BoundPoint], world: &World) -> Vec<Curve<Vec3>> {
    if points.is_empty() {
        return Vec::new();
    }
    let times: Vec<f64> = trail_times(0.0, world.duration).collect();
    let mut paths = vec![Vec::new(); points.len()];
    for &time in &times {
        let state = world.state(time);
        for (path, point) in paths.iter_mut().zip(points) {
            path.push(locate(point, world, &state, time).pack());
        }
    }
    let curve = |path| Curve::new(Track::uniform(times.clone(), path, Space::Linear, Ease::Linear));
    paths.into_iter().map(curve).collect()
}

fn trail_times(start: f64, stop: f64) -> impl Iterator<Item = f64> {
    let steps = ((stop - start) * TRAIL_RATE).ceil().min(MOST_TRAIL_POINTS);
    (0..=steps as usize).map(move |step| start + (stop - start) * step as f64 / steps.max(1.0))
}

/// A closed path in the xy plane of `plane`.
pub fn circle(center: Vec3, radius: f32, plane: Quat) -> Vec<Vec3> {
    (0..=CIRCLE_STEPS)
        .map(|step| center + plane * (Vec2::from_angle(TAU * step as f32 / CIRCLE_STEPS as f32) * radius).extend(0.0))
        .collect()
}

pub fn polyline(strokes: &mut Vec<Stroke>, path: &[Vec3], width: f32, color: Color, on_top: bool) {
    strokes.extend(path.windows(2).map(|ends| Stroke { ends: [ends[0], ends[1]], width, color, on_top }));
}
