//! Channels as JSON: one value a frame, or a single one where nothing changes.

use glam::Vec4;
use serde_json::{Value, json};

use crate::base::Result;
use crate::motion::MarkKind;
use crate::rig::{DialId, JointId, Transform};
use crate::scene::{Actor, ActorState, Shot};

const FORMAT: &str = "limber-motion";
const VERSION: u32 = 1;

pub fn encode(shots: &[&Shot]) -> Result<Vec<u8>> {
    let mut list = Vec::new();
    for shot in shots {
        let frames = super::frames(shot)?;
        let actors = shot.actors().iter_enumerated().map(|(index, own)| {
            actor(shot, own, &frames.iter().map(|(_, state)| &state.actors[index]).collect::<Vec<_>>())
        });
        list.push(json!({
            "name": shot.name(),
            "duration": shot.duration(),
            "times": frames.iter().map(|frame| frame.0).collect::<Vec<_>>(),
            "actors": actors.collect::<Vec<_>>(),
        }));
    }
    Ok(format!("{}\n", json!({ "format": FORMAT, "version": VERSION, "shots": list })).into_bytes())
}

fn actor(shot: &Shot, actor: &Actor, poses: &[&ActorState]) -> Value {
    let rig = actor.rig();
    let joint = |(index, joint): (JointId, &crate::rig::Joint)| {
        let mut channels =
            json!({ "name": joint.name, "parent": joint.parent.map(|parent| rig.skeleton.name(parent)) });
        add_transform(&mut channels, &poses.iter().map(|posed| posed.pose.joints[index]).collect::<Vec<_>>());
        channels
    };
    let dial = |(index, dial): (DialId, &crate::rig::Dial)| {
        (dial.name.clone(), channel(poses.iter().map(|posed| number(posed.pose.dials[index]))))
    };
    let mut object = json!({ "name": actor.spec.name });
    add_transform(&mut object, &poses.iter().map(|posed| Transform::nearest(&posed.to_shot())).collect::<Vec<_>>());
    object["joints"] = rig.skeleton.joints().iter_enumerated().map(joint).collect();
    object["dials"] = Value::Object(rig.dials.iter_enumerated().map(dial).collect());
    object["events"] = events(shot, actor).collect();
    object
}

pub fn events(shot: &Shot, actor: &Actor) -> impl Iterator<Item = Value> + use<> {
    actor.marks(shot.duration()).into_iter().filter_map(|mark| match mark.kind {
        MarkKind::Event(name) => Some(json!({ "t": mark.time, "name": name })),
        _ => None,
    })
}

fn add_transform(object: &mut Value, transforms: &[Transform]) {
    let list = |numbers: &[f32]| numbers.iter().map(|&value| number(value)).collect::<Value>();
    let rotations = same_sided(transforms.iter().map(|transform| transform.rotation.into()));
    object["translation"] = channel(transforms.iter().map(|transform| list(&transform.translation.to_array())));
    object["rotation"] = channel(rotations.map(|rotation| list(&rotation.to_array())));
    object["scale"] = channel(transforms.iter().map(|transform| list(&transform.scale.to_array())));
}

/// Each quaternion on the side of the one before, for readers that do not appearance for the shortest arc.
pub fn same_sided(rotations: impl Iterator<Item = Vec4>) -> impl Iterator<Item = Vec4> {
    rotations.scan(Vec4::W, |last, rotation| {
        *last = (if last.dot(rotation) < 0.0 { -rotation } else { rotation }).normalize_or(Vec4::W);
        Some(*last)
    })
}

fn channel(values: impl Iterator<Item = Value>) -> Value {
    let mut values: Vec<Value> = values.collect();
    if values.iter().all(|value| *value == values[0]) {
        values.truncate(1);
    }
    values.into()
}

/// The shortest decimal that reads back as the same `f32`.
fn number(value: f32) -> Value {
    (value + 0.0).to_string().parse::<f64>().map_or(Value::Null, Value::from)
}
