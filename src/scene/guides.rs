//! Lines in a shot, which the camera takes in: a script's own, trails, and the circles that limbs can reach.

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

/// A guide with its points found in the shot. A trail has one point, whose offset is its whole path.
pub struct BoundGuide {
    guide: Guide,
    points: Vec<BoundPoint>,
}

/// The script's guides, and the trails overlay if it asks for that.
pub fn bind_guides(world: &World) -> Result<Vec<BoundGuide>> {
    let mut guides = world.spec.guides.clone();
    if world.spec.overlays.contains(&Overlay::Trails) {
        guides.extend(tip_trails(world));
    }
    guides.into_iter().map(|guide| BoundGuide::new(guide, world)).collect()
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
    pub fn new(guide: Guide, world: &World) -> Result<Self> {
        let bind = |point| BoundPoint::new(point, &world.actors);
        let points = match &guide.kind {
            GuideKind::Line(points) => points.iter().map(bind).collect::<Result<_>>()?,
            GuideKind::Circle { center, .. } => vec![bind(center)?],
            GuideKind::Trail { of, .. } => vec![BoundPoint { place: None, offset: trace(&bind(of)?, world) }],
        };
        Ok(Self { guide, points })
    }

    /// `facing` is the camera's orientation.
    pub fn draw(&self, world: &World, state: &ShotState, time: f64, facing: Quat, strokes: &mut Vec<Stroke>) {
        let Self { guide, points } = self;
        if !guide.visible.at(time) {
            return;
        }
        let path: Vec<Vec3> = match &guide.kind {
            GuideKind::Line(_) => points.iter().map(|point| locate(point, world, state, time)).collect(),
            GuideKind::Circle { radius, normal, .. } => {
                let plane = normal.map_or(facing, |normal| math::arc(Vec3::Z, normal));
                circle(locate(&points[0], world, state, time), radius.at(time), plane)
            }
            GuideKind::Trail { seconds, .. } => {
                let (start, stop) = seconds.map_or((0.0, world.duration), |seconds| (time - seconds, time));
                let wraps = seconds.is_some() && world.spec.looping == Some(true) && world.duration > 0.0;
                let point = |time: f64| points[0].offset.at(if wraps { time.rem_euclid(world.duration) } else { time });
                trail_times(start, stop).map(point).collect()
            }
        };
        polyline(strokes, &path, guide.width, guide.color.at(time), guide.on_top);
    }
}

/// For each of an actor's IK chains, or with none each of its limbs, the circle that it reaches at full stretch.
pub fn reach_circles(world: &World, state: &ShotState, actor: ActorId, time: f64, facing: Quat) -> Vec<Vec<Vec3>> {
    let rig = world.actors[actor].rig();
    let reaches = |ik: &&IkSpec| ik.weight_at(time) > 0.0 && !matches!(ik.kind, IkKind::Look { .. });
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

fn trace(point: &BoundPoint, world: &World) -> Curve<Vec3> {
    let sample = |time: f64| (time, locate(point, world, &world.state(time), time).pack());
    let (times, values) = trail_times(0.0, world.duration).map(sample).unzip();
    Curve::new(Track::uniform(times, values, Space::Linear, Ease::Linear))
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
