//! What a project holds, as JSON.

use serde_json::{Map, Value, json};

use crate::base::Result;
use crate::figure::Figure;
use crate::motion::MarkKind;
use crate::project::{Param, ParamValue, Project};
use crate::rig::{JointId, SIDES};
use crate::scene::{Actor, Shot};

/// A model's figure is listed once, at the top, and a script's with each actor.
pub fn of(project: &Project) -> Result<Value> {
    let shots = project.shots.iter().map(|each| shot(each, project.model.is_none()));
    let mut report = Map::new();
    report.insert("shots".to_owned(), shots.collect::<Result<_>>()?);
    report.insert("params".to_owned(), project.params.iter().map(param).collect());
    if let Some(model) = &project.model {
        report.extend(figure(model));
    }
    Ok(Value::Object(report))
}

/// Rounded to the microsecond.
fn seconds(time: f64) -> f64 {
    (time * 1e6).round() / 1e6
}

fn figure(figure: &Figure) -> Map<String, Value> {
    let rig = &figure.rig;
    let skeleton = &figure.rig.skeleton;
    let bone_above = |joint: JointId| {
        skeleton
            .lineage(joint)
            .skip(1)
            .find(|&above| skeleton.joints()[above].is_bone)
            .map(|above| skeleton.name(above))
    };
    let bones = skeleton.ids().filter(|&joint| skeleton.joints()[joint].is_bone);
    let by_role = |(role, joint): (&str, JointId)| (role.to_owned(), skeleton.name(joint).into());
    let roles = rig.roles.as_ref().map(|roles| roles.named().map(by_role).collect::<Map<_, _>>());
    let animal_roles = rig.creature.as_ref().map(|_| rig.role_names().map(by_role).collect::<Map<_, _>>());
    let names_of =
        |joints: &mut dyn Iterator<Item = JointId>| joints.map(|joint| skeleton.name(joint)).collect::<Vec<_>>();
    let fingers = rig.hands.iter().zip(SIDES).flat_map(|(hand, side)| {
        let fingers = hand.iter().flat_map(|hand| &hand.fingers);
        fingers.map(move |finger| json!({ "name": format!("{}{side}", finger.kind.name()), "joints": names_of(&mut finger.joints()) }))
    });
    let joint = |joint: JointId| json!({ "name": skeleton.name(joint), "parent": bone_above(joint) });
    let clips = figure.clips.iter().zip(1..);
    let clips =
        clips.map(|(clip, number)| json!({ "number": number, "name": clip.name, "duration": seconds(clip.duration) }));
    let limbs = rig.limbs.iter().map(|limb| json!({ "name": limb.name, "joints": names_of(&mut limb.joints()) }));
    let sockets = rig.sockets.iter().map(|socket| json!({ "name": socket.name, "joint": skeleton.name(socket.joint) }));
    let parts = figure.parts.iter().map(|part| json!({ "name": part.name, "triangles": part.mesh.triangles.len() }));
    let dials = rig.dials.iter().map(|dial| json!({ "name": dial.name }));
    let expressions = rig.expressions.iter().map(|each| json!({ "name": each.name, "group": each.group }));
    let layers = figure.drawing.iter().flat_map(|drawing| &drawing.paths);
    let layers =
        layers.map(|layer| json!({ "path": layer.path, "group": layer.is_group, "visible": layer.is_visible }));
    let lists: [(&str, Value); 11] = [
        ("clips", clips.collect()),
        ("joints", bones.map(joint).collect()),
        ("roles", json!(roles)),
        ("animal_roles", json!(animal_roles)),
        ("limbs", limbs.collect()),
        ("fingers", fingers.collect()),
        ("sockets", sockets.collect()),
        ("parts", parts.collect()),
        ("layers", layers.collect()),
        ("dials", dials.collect()),
        ("expressions", expressions.collect()),
    ];
    lists.into_iter().map(|(name, list)| (name.to_owned(), list)).collect()
}

fn shot(shot: &Shot, with_figures: bool) -> Result<Value> {
    let events = shot.actors().iter().flat_map(|actor| {
        actor.marks(shot.duration()).into_iter().filter_map(|mark| match mark.kind {
            MarkKind::Event(name) => Some(json!({ "t": seconds(mark.time), "name": name, "actor": actor.spec.name })),
            _ => None,
        })
    });
    let actor = |actor: &Actor| {
        let details = if with_figures { figure(&actor.spec.figure) } else { Map::new() };
        Value::Object([("name".to_owned(), json!(actor.spec.name))].into_iter().chain(details).collect())
    };
    let timeline = shot.timeline(shot.output().fps)?;
    Ok(json!({
        "name": shot.name(),
        "duration": seconds(shot.duration()),
        "fps": shot.output().fps,
        "frames": timeline.frames(),
        "loops": timeline.closed,
        "size": shot.output().size,
        "poster": seconds(shot.analysis()?.poster),
        "events": events.collect::<Vec<_>>(),
        "actors": shot.actors().iter().map(actor).collect::<Vec<_>>(),
    }))
}

fn param(param: &Param) -> Value {
    let value = |value: &ParamValue| match value {
        ParamValue::Number(number) => json!(number),
        ParamValue::Bool(value) => json!(value),
        ParamValue::Color(text) | ParamValue::Text(text) => json!(text),
    };
    let choices: Vec<Value> = param.choices.iter().map(value).collect();
    json!({
        "name": param.name,
        "value": value(&param.value),
        "default": value(&param.default),
        "min": param.min,
        "max": param.max,
        "step": param.step,
        "choices": choices,
    })
}
