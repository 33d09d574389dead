//! Samples a shot finely enough that straight lines between the samples are the motion, at any time.

use glam::{Affine3A, Vec3, Vec4};
use rayon::prelude::*;

use crate::base::{Bounds, Result, limits, math};
use crate::curve::{Space, Value};
use crate::figure::Figure;
use crate::mesh::Binding;
use crate::motion::MarkKind;
use crate::rig::{JointId, PerJoint, Pose, Transform};
use crate::scene::{Actor, ActorId, ActorState, Shot};

/// The coarsest sampling, per second.
const RATE: f64 = 60.0;
/// How far one channel may move a joint from its true place, as a share of the figure's size.
const TOLERANCE: f32 = 1e-4;
/// After this many halvings only a jump is followed further: what is left otherwise is rounding.
const HALVINGS: u32 = 4;
/// The error, in tolerances, that is taken for a jump.
const JUMP: f32 = 10.0;

/// A node of an actor: its box, the squash inside that, a joint, or a part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ActorNode {
    Box,
    Squash,
    Joint(JointId),
    Part(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NodeProperty {
    Translation,
    Rotation,
    Scale,
    Weight(usize),
}

#[derive(Clone, Copy)]
pub struct NodeChannel {
    pub slot: ActorNode,
    pub property: NodeProperty,
    pub rest: Vec4,
    pub tolerance: f32,
}

/// One actor's channels through a shot.
pub struct SampledChannels {
    pub times: Vec<f64>,
    /// For each time, the value of each channel.
    pub rows: Vec<Vec<Vec4>>,
}

impl NodeChannel {
    pub fn space(&self) -> Space {
        if self.property == NodeProperty::Rotation { Space::Rotation } else { Space::Linear }
    }

    /// The distance between two values, in tolerances.
    pub fn error(&self, a: Vec4, b: Vec4) -> f32 {
        self.space().difference(a, b).length() / self.tolerance
    }
}

fn read(property: NodeProperty, transform: &Transform) -> Vec4 {
    match property {
        NodeProperty::Translation => transform.translation.pack(),
        NodeProperty::Rotation => transform.rotation.pack(),
        _ => transform.scale.pack(),
    }
}

/// Everything about a figure that can change. `scale` is that of the actor that plays it.
pub fn channels(figure: &Figure, scale: f32) -> Vec<NodeChannel> {
    let rig = &figure.rig;
    let skeleton = &figure.rig.skeleton;
    let places: PerJoint<Vec3> =
        skeleton.matrices(skeleton.rest()).iter().map(|joint| joint.translation.into()).collect();
    let bones = places.iter().zip(skeleton.joints()).filter(|joint| joint.1.is_bone).map(|joint| *joint.0);
    let size = Bounds::around(bones).size().length().max(rig.leg_length);
    // A turn moves what hangs from a joint by as much as that is long.
    let mut levers = skeleton.per_joint(0.1 * size);
    for (&joint, parent) in skeleton.order().iter().rev().filter_map(|joint| Some((joint, skeleton.parent(*joint)?))) {
        levers[parent] = levers[parent].max(levers[joint] + places[joint].distance(places[parent]));
    }
    let node = |slot: ActorNode, rest: Transform, unit: f32, lever: f32| {
        let turn = TOLERANCE * size / lever;
        let tolerances = [TOLERANCE * size / unit.max(1e-9), turn, turn * rest.scale.length().max(1e-3) / 2.0];
        let properties =
            [NodeProperty::Translation, NodeProperty::Rotation, NodeProperty::Scale].into_iter().zip(tolerances);
        properties.map(move |(property, tolerance)| NodeChannel {
            slot,
            property,
            rest: read(property, &rest),
            tolerance,
        })
    };
    let scale_of = |slot: ActorNode| NodeChannel {
        slot,
        property: NodeProperty::Scale,
        rest: Vec3::ONE.pack(),
        tolerance: TOLERANCE,
    };
    let mut channels: Vec<NodeChannel> = node(ActorNode::Box, Transform::IDENTITY, 1.0 / scale, size).collect();
    channels.push(scale_of(ActorNode::Squash));
    for (joint, parent) in skeleton.parent_matrices(skeleton.rest()).iter_enumerated() {
        channels.extend(node(
            ActorNode::Joint(joint),
            skeleton.rest()[joint],
            parent.matrix3.y_axis.length(),
            levers[joint],
        ));
    }
    let dials = Pose::at_rest(skeleton, 0, &rig.dials).dials;
    for (index, part) in figure.parts.iter().enumerate() {
        let slot = ActorNode::Part(index);
        channels.push(scale_of(slot));
        let weight = |(morph, rest): (usize, f32)| NodeChannel {
            slot,
            property: NodeProperty::Weight(morph),
            rest: rest.pack(),
            tolerance: 2e-3,
        };
        channels.extend(part.morph_weights(&dials).into_iter().enumerate().map(weight));
    }
    channels
}

/// What is hidden is scaled to nothing. A skin cannot be, except along with its whole actor.
fn row(actor: &Actor, channels: &[NodeChannel], posed: &ActorState, placement: Affine3A, time: f64) -> Vec<Vec4> {
    let spec = &actor.spec;
    let figure = &actor.spec.figure;
    let is_visible = spec.visible.at(time);
    let mut frame = Transform::nearest(&placement);
    if !is_visible && figure.parts.iter().any(|part| matches!(part.binding, Binding::Skin { .. })) {
        frame.scale = Vec3::ZERO;
    }
    let shows = |part: usize| {
        let mut appearances = spec.appearances.iter().filter(|appearance| appearance.covers(part));
        let is_there = is_visible || matches!(figure.parts[part].binding, Binding::Skin { .. });
        is_there && figure.shows(part, &posed.pose.dials) && appearances.all(|appearance| appearance.visible.at(time))
    };
    let weights: Vec<Vec<f32>> = figure.parts.iter().map(|part| part.morph_weights(&posed.pose.dials)).collect();
    let value = |channel: &NodeChannel| match (channel.slot, channel.property) {
        (ActorNode::Box, property) => read(property, &frame),
        (ActorNode::Squash, _) => posed.pose.body.scale().pack(),
        (ActorNode::Joint(joint), property) => read(property, &posed.pose.joints[joint]),
        (ActorNode::Part(part), NodeProperty::Weight(morph)) => weights[part][morph].pack(),
        (ActorNode::Part(part), _) => Vec3::splat(f32::from(shows(part))).pack(),
    };
    channels.iter().map(value).collect()
}

/// The value of each channel at one time.
#[derive(Clone)]
struct SampledRow {
    time: f64,
    values: Vec<Vec4>,
}

/// With a `parent`, the actor's box is in the space of that actor's joint.
pub fn sample(
    shot: &Shot,
    actor: ActorId,
    parent: Option<(ActorId, JointId)>,
    channels: &[NodeChannel],
) -> Result<SampledChannels> {
    let steps = (shot.duration() * RATE).ceil() as usize;
    let mut times: Vec<f64> = (0..=steps).map(|step| shot.duration() * step as f64 / steps.max(1) as f64).collect();
    let marks =
        shot.actors()[actor].marks(shot.duration()).into_iter().filter(|mark| !matches!(mark.kind, MarkKind::Event(_)));
    times.extend(marks.map(|mark| mark.time).filter(|&time| time > 0.0 && time + shortest(time) < shot.duration()));
    times.sort_by(f64::total_cmp);
    times.dedup_by(|next, last| *next - *last < shortest(*last));
    limits::check(times.len() * channels.len(), 4 * limits::TABLE_VALUES, "samples of channels")?;
    let at = |time: f64| {
        let states = shot.state(time).actors;
        let placement = parent.map_or(states[actor].placement, |(holder, joint)| {
            let bone = shot.actors()[holder].rig().skeleton.matrix(&states[holder].pose.joints, joint);
            math::safe_inverse(&(states[holder].to_shot() * bone)) * states[actor].placement
        });
        SampledRow { time, values: row(&shot.actors()[actor], channels, &states[actor], placement, time) }
    };
    let grid: Vec<SampledRow> = times.into_par_iter().map(at).collect();
    let refined = |pair: &[SampledRow]| {
        let mut samples = Vec::new();
        refine(&at, channels, [&pair[0], &pair[1]], 0, &mut samples);
        samples
    };
    let between: Vec<Vec<SampledRow>> = grid.par_windows(2).map(refined).collect();
    let all = grid
        .into_iter()
        .zip(between.into_iter().chain([Vec::new()]))
        .flat_map(|(first, rest)| [first].into_iter().chain(rest));
    let (times, rows) = all.map(|sample| (sample.time, sample.values)).unzip();
    Ok(SampledChannels { times, rows })
}

/// The least gap between keys that keeps them apart as `f32`s.
fn shortest(time: f64) -> f64 {
    1e-5f64.max(time * 5e-7)
}

/// Adds the samples that are needed strictly between two.
fn refine(
    at: &dyn Fn(f64) -> SampledRow,
    channels: &[NodeChannel],
    [from, to]: [&SampledRow; 2],
    depth: u32,
    samples: &mut Vec<SampledRow>,
) {
    if to.time - from.time < 2.0 * shortest(to.time) {
        return;
    }
    let middle = at(from.time.midpoint(to.time));
    let error = |(index, channel): (usize, &NodeChannel)| {
        channel.error(channel.space().blend(from.values[index], to.values[index], 0.5), middle.values[index])
    };
    let allowed = if depth < HALVINGS { 1.0 } else { JUMP };
    if channels.iter().enumerate().map(error).any(|error| error > allowed) {
        refine(at, channels, [from, &middle], depth + 1, samples);
        samples.push(middle.clone());
        refine(at, channels, [&middle, to], depth + 1, samples);
    }
}
