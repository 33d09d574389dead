//! A joint's curves over a whole shot, and the overlay that plots them.

use glam::{Vec2, Vec3};

use crate::base::Color;
use crate::frame::{Camera, Stroke};
use crate::motion::posing::PoseTarget;
use crate::scene::{ActorJoint, Shot, ShotState};

const STEPS: usize = 160;
const CHANNELS: [(&str, Color); 4] = [
    ("rx", Color::hex(0xff4d6d)),
    ("ry", Color::hex(0x19b36b)),
    ("rz", Color::hex(0x3aa0ff)),
    ("stretch", Color::hex(0xff9500)),
];
/// The least range of a plot, in degrees, so that rounding is not magnified into motion.
const LEAST_RANGE: f32 = 10.0;

pub struct JointCurves {
    pub title: String,
    pub plots: Vec<Plot>,
    /// The degrees through which the joint turns in all.
    travel: f32,
}

pub struct Plot {
    pub name: &'static str,
    pub color: Color,
    /// Evenly spaced over the shot, both ends included.
    pub values: Vec<f32>,
    /// The values at the bottom and at the top of the graph.
    range: [f32; 2],
}

impl Plot {
    /// From (0, 0) at the bottom left of the graph to (1, 1).
    pub fn points(&self) -> impl Iterator<Item = Vec2> {
        let [low, high] = self.range;
        self.values
            .iter()
            .enumerate()
            .map(move |(step, value)| Vec2::new(step as f32 / STEPS as f32, (value - low) / (high - low)))
    }
}

impl JointCurves {
    /// The angles of an actor's joint, or of its limb, as they end up after all layers and IK. With no joint given,
    /// it is the one that turns most.
    pub fn new(shot: &Shot, chosen: Option<ActorJoint>) -> Self {
        let states: Vec<_> = (0..=STEPS).map(|step| shot.state(shot.duration() * step as f64 / STEPS as f64)).collect();
        let candidates = chosen.map_or_else(|| main_joints(shot), |chosen| vec![chosen]);
        let all = candidates.into_iter().map(|joint| Self::of_joint(shot, &states, joint));
        let busiest = all.max_by(|a, b| a.travel.total_cmp(&b.travel));
        busiest.unwrap_or(Self { title: String::new(), plots: Vec::new(), travel: 0.0 })
    }

    fn of_joint(shot: &Shot, states: &[ShotState], ActorJoint { actor, joint }: ActorJoint) -> Self {
        let rig = shot.actors()[actor].rig();
        let member = PoseTarget::turning(rig, joint);
        let angles: Vec<_> = states.iter().map(|state| member.angles(rig, &state.actors[actor].pose.joints)).collect();
        // Unwrapped, so that a curve goes on past 180 degrees.
        let mut turns: Vec<Vec3> = Vec::new();
        for now in angles.iter().map(|angles| angles.degrees) {
            turns.push(turns.last().map_or(now, |&last| now + ((last - now) / 360.0).round() * 360.0));
        }
        let low = turns.iter().map(|turn| turn.min_element()).fold(0.0, f32::min);
        let high = turns.iter().map(|turn| turn.max_element()).fold(low + LEAST_RANGE, f32::max);
        let of_axis = |axis: usize| (turns.iter().map(|turn| turn[axis]).collect(), [low, high]);
        let stretch = angles.iter().map(|angles| angles.stretch).collect::<Option<Vec<f32>>>();
        let series = (0..3).map(of_axis).chain(stretch.map(|values| (values, [0.0, 1.0])));
        let plot = |((name, color), (values, range))| Plot { name, color, values, range };
        Self {
            title: format!("{}.{}", shot.actors()[actor].spec.name, member.name(rig)),
            plots: CHANNELS.into_iter().zip(series).map(plot).collect(),
            travel: turns.windows(2).map(|pair| pair[0].distance(pair[1])).sum(),
        }
    }

    /// Along the bottom of the picture, with a line at the present.
    pub fn strokes(&self, shot: &Shot, time: f64, camera: &Camera) -> Vec<Stroke> {
        let aspect = shot.output().aspect();
        let ahead = camera.eye + camera.rotation * Vec3::NEG_Z * 100.0 * camera.near;
        let place =
            |point: Vec2| camera.unproject(Vec2::new((1.84 * point.x - 0.92) * aspect, 0.4 * point.y - 0.94), ahead);
        let stroke = |ends: [Vec2; 2], color: Color| Stroke { ends: ends.map(place), width: 2.0, color, on_top: true };
        let now = (time / shot.duration().max(1e-9)).clamp(0.0, 1.0) as f32;
        let mut strokes = vec![stroke([Vec2::new(now, 0.0), Vec2::new(now, 1.0)], Color::hex(0x8a8496))];
        for plot in &self.plots {
            strokes.extend(plot.points().zip(plot.points().skip(1)).map(|(from, to)| stroke([from, to], plot.color)));
        }
        strokes
    }
}

fn main_joints(shot: &Shot) -> Vec<ActorJoint> {
    let mut joints = Vec::new();
    for (index, actor) in shot.actors().iter_enumerated() {
        joints.extend(actor.rig().main_joints().map(|joint| ActorJoint { actor: index, joint }));
    }
    joints
}
