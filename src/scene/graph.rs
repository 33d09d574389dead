//! A joint's curves over a whole shot, and the overlay that plots them.

use glam::{Vec2, Vec3};

use super::{Camera, Shot, Stroke};
use crate::base::Color;
use crate::motion::posing::Member;

const STEPS: usize = 160;
const CHANNELS: [(&str, Color); 4] = [
    ("rx", Color::hex(0xff4d6d)),
    ("ry", Color::hex(0x19b36b)),
    ("rz", Color::hex(0x3aa0ff)),
    ("stretch", Color::hex(0xff9500)),
];
/// The least range of a plot, in degrees, so that rounding is not magnified into motion.
const LEAST_RANGE: f32 = 10.0;

pub struct Graph {
    pub title: String,
    pub plots: Vec<Plot>,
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

impl Shot {
    /// The angles of an actor's joint, or of its limb, as they end up after all layers and IK. With no joint given,
    /// it is the one that turns most.
    pub fn graph(&self, chosen: Option<(usize, usize)>) -> Graph {
        let moments: Vec<_> =
            (0..=STEPS).map(|step| self.moment(self.duration() * step as f64 / STEPS as f64)).collect();
        let graph = |(actor, joint): (usize, usize)| {
            let rig = self.actors[actor].rig();
            let member = Member::turning(rig, joint);
            let angles: Vec<_> =
                moments.iter().map(|moment| member.angles(rig, &moment.actors[actor].pose.joints)).collect();
            let mut turns: Vec<Vec3> = Vec::new();
            for now in angles.iter().map(|angles| angles.degrees) {
                turns.push(turns.last().map_or(now, |&last| now + ((last - now) / 360.0).round() * 360.0));
            }
            let low = turns.iter().map(|turn| turn.min_element()).fold(0.0, f32::min);
            let high = turns.iter().map(|turn| turn.max_element()).fold(low + LEAST_RANGE, f32::max);
            let of_axis = |axis: usize| (turns.iter().map(|turn| turn[axis]).collect(), [low, high]);
            let stretch = angles.iter().map(|angles| angles.stretch).collect::<Option<Vec<f32>>>();
            let series = (0..3).map(of_axis).chain(stretch.map(|values| (values, [0.0, 1.0])));
            let plots = CHANNELS.into_iter().zip(series).map(|((name, color), (values, range))| Plot {
                name,
                color,
                values,
                range,
            });
            let travel: f32 = turns.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
            (
                Graph {
                    title: format!("{}.{}", self.actors[actor].spec.name, member.name(rig)),
                    plots: plots.collect(),
                },
                travel,
            )
        };
        let all = self.actors.iter().enumerate().flat_map(|(index, actor)| {
            let rig = actor.rig();
            let is_main =
                move |joint: &usize| rig.roles.as_ref().is_none_or(|roles| roles.named().any(|role| role.1 == *joint));
            (0..rig.skeleton.len()).filter(is_main).map(move |joint| (index, joint))
        });
        let candidates: Vec<(usize, usize)> = chosen.map_or_else(|| all.collect(), |chosen| vec![chosen]);
        let busiest = candidates.into_iter().map(graph).max_by(|a, b| a.1.total_cmp(&b.1));
        busiest.map_or(Graph { title: String::new(), plots: Vec::new() }, |(graph, _)| graph)
    }

    /// The busiest joint's graph along the bottom of the picture, with a line at the present.
    pub(super) fn graph_strokes(&self, time: f64, camera: &Camera) -> Vec<Stroke> {
        let graph = self.graph.get().unwrap_or_else(|| {
            let graph = self.graph(None);
            self.graph.get_or_init(|| graph)
        });
        let aspect = self.spec.size[0] as f32 / self.spec.size[1] as f32;
        let ahead = camera.eye + camera.rotation * Vec3::NEG_Z * 100.0 * camera.near;
        let place =
            |point: Vec2| camera.unproject(Vec2::new((1.84 * point.x - 0.92) * aspect, 0.4 * point.y - 0.94), ahead);
        let stroke = |ends: [Vec2; 2], color: Color| Stroke { ends: ends.map(place), width: 2.0, color, on_top: true };
        let now = (time / self.duration().max(1e-9)).clamp(0.0, 1.0) as f32;
        let mut strokes = vec![stroke([Vec2::new(now, 0.0), Vec2::new(now, 1.0)], Color::hex(0x8a8496))];
        for plot in &graph.plots {
            strokes.extend(plot.points().zip(plot.points().skip(1)).map(|(from, to)| stroke([from, to], plot.color)));
        }
        strokes
    }
}
