//! Samples as animations, with only the keys that matter.

use glam::Vec4;
use serde_json::{Value, json};

use super::actor::GlbActor;
use super::buffer::{Glb, append};
use super::sampling::{ActorNode, NodeChannel, NodeProperty, SampledChannels};
use crate::export::bake::BakeOptions;
use crate::export::bake::json::{events, same_sided};
use crate::motion::signal::reduced;
use crate::scene::{Actor, Shot};

/// Godot repeats an animation only if its name ends so, and its editor then takes the suffix off.
const LOOP_SUFFIX: &str = "-loop";

pub fn add_all(glb: &mut Glb, shots: &[&Shot], glb_actors: &[GlbActor], options: &BakeOptions) {
    let targets: Vec<Vec<Vec<usize>>> = glb_actors.iter().map(targets).collect();
    for (number, shot) in shots.iter().enumerate() {
        let mut animation = json!({ "name": shot.name() });
        for (glb_actor, targets) in glb_actors.iter().zip(&targets) {
            let absent = absent(glb_actor);
            let samples = glb_actor.samples[number].as_ref().unwrap_or(&absent);
            for target in targets {
                let keys = keys(&glb_actor.channels, target, samples);
                add_channel(glb, &mut animation, glb_actor, target, samples, &keys);
            }
        }
        let events: Vec<Value> = shot.actors().iter().flat_map(|actor| events(shot, actor)).collect();
        if !events.is_empty() {
            animation["extras"]["events"] = events.into();
        }
        if repeats(shot) || options.loops.iter().any(|name| name == shot.name()) {
            animation["extras"]["loop"] = true.into();
            if !options.legacy_names && !shot.name().ends_with(LOOP_SUFFIX) {
                animation["name"] = format!("{}{LOOP_SUFFIX}", shot.name()).into();
                animation["extras"]["suffix"] = LOOP_SUFFIX.into();
            }
        }
        glb.add("animations", animation);
    }
}

/// As in a sprite sheet, a shot that merely ends as it begins does not repeat: an attack does that too.
fn repeats(shot: &Shot) -> bool {
    let goes_on = |actor: &Actor| actor.motion.timing().endless || shot.plays_declared_loop(actor);
    shot.spec().looping.unwrap_or_else(|| shot.actors().iter().any(goes_on))
}

/// The channels of each of glTF's targets: one, or all of a mesh's weights. What moves in any shot is keyed in all,
/// so that no animation inherits anything from the one played before it.
fn targets(glb_actor: &GlbActor) -> Vec<Vec<usize>> {
    let channels = &glb_actor.channels;
    let moves = |&index: &usize| {
        let channel = &channels[index];
        let is_needed = match (channel.slot, channel.property) {
            // It gives a still shot its length.
            (ActorNode::Box, NodeProperty::Translation) => glb_actor.holder.is_none(),
            (ActorNode::Box, NodeProperty::Scale) => glb_actor.samples.iter().any(Option::is_none),
            _ => false,
        };
        is_needed || glb_actor.moves(index)
    };
    let indices: Vec<usize> = (0..channels.len()).collect();
    let groups = indices.chunk_by(|_, &next| matches!(channels[next].property, NodeProperty::Weight(1..)));
    let is_wanted = |group: &&[usize]| {
        let first = &channels[group[0]];
        glb_actor.node(first.slot).is_some() && glb_actor.can_animate(first) && group.iter().any(moves)
    };
    groups.filter(is_wanted).map(<[usize]>::to_vec).collect()
}

/// An actor that is not in a shot is scaled to nothing.
fn absent(glb_actor: &GlbActor) -> SampledChannels {
    let value = |channel: &NodeChannel| match (channel.slot, channel.property) {
        (ActorNode::Box, NodeProperty::Scale) => Vec4::ZERO,
        _ => channel.rest,
    };
    SampledChannels { times: vec![0.0], rows: vec![glb_actor.channels.iter().map(value).collect()] }
}

/// The samples that some channel of a target needs, and always the two ends.
fn keys(channels: &[NodeChannel], target: &[usize], samples: &SampledChannels) -> Vec<usize> {
    let mut keys = vec![0, samples.times.len() - 1];
    for &index in target {
        let values: Vec<Vec4> = samples.rows.iter().map(|row| row[index]).collect();
        keys.extend(reduced(channels[index].space(), &samples.times, &values, channels[index].tolerance));
    }
    keys.sort_unstable();
    keys.dedup();
    keys
}

fn add_channel(
    glb: &mut Glb,
    animation: &mut Value,
    glb_actor: &GlbActor,
    target: &[usize],
    samples: &SampledChannels,
    keys: &[usize],
) {
    let channel = &glb_actor.channels[target[0]];
    let input = glb.bounded(keys.iter().map(|&key| [samples.times[key] as f32]).collect(), None);
    let values = keys.iter().flat_map(|&key| target.iter().map(move |&index| samples.rows[key][index]));
    let (path, output) = match channel.property {
        NodeProperty::Translation => ("translation", glb.floats(values.map(|value| value.truncate().to_array()), None)),
        NodeProperty::Scale => ("scale", glb.floats(values.map(|value| value.truncate().to_array()), None)),
        NodeProperty::Rotation => ("rotation", glb.floats(same_sided(values).map(|value| value.to_array()), None)),
        NodeProperty::Weight(_) => ("weights", glb.floats(values.map(|value| [value.x]), None)),
    };
    let sampler = append(&mut animation["samplers"], json!({ "input": input, "output": output }));
    let target = json!({ "node": glb_actor.node(channel.slot), "path": path });
    append(&mut animation["channels"], json!({ "sampler": sampler, "target": target }));
}
