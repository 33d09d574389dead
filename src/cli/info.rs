//! `limber info`.

use std::fmt::Write;

use clap::Args;
use serde_json::{Map, Value, json};

use super::options::Input;
use crate::base::Result;
use crate::motion::MarkKind;
use crate::scene::{Actor, Figure, Shot};
use crate::script::{Param, ParamValue, Project};

#[derive(Args)]
pub struct Info {
    #[command(flatten)]
    input: Input,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

fn seconds(time: f64) -> f64 {
    (time * 1e6).round() / 1e6
}

fn figure(figure: &Figure) -> Map<String, Value> {
    let (rig, skeleton) = (&figure.rig, &figure.rig.skeleton);
    let bone_above = |joint: usize| {
        skeleton
            .lineage(joint)
            .skip(1)
            .find(|&above| skeleton.joints()[above].is_bone)
            .map(|above| skeleton.name(above))
    };
    let bones = (0..skeleton.len()).filter(|&joint| skeleton.joints()[joint].is_bone);
    let roles = rig.roles.as_ref().map(|roles| {
        roles.named().map(|(role, joint)| (role.to_owned(), skeleton.name(joint).into())).collect::<Map<_, _>>()
    });
    let lists: [(&str, Value); 8] = [
        (
            "clips",
            figure
                .clips
                .iter()
                .zip(1..)
                .map(
                    |(clip, number)| json!({ "number": number, "name": clip.name, "duration": seconds(clip.duration) }),
                )
                .collect(),
        ),
        ("joints", bones.map(|joint| json!({ "name": skeleton.name(joint), "parent": bone_above(joint) })).collect()),
        ("roles", json!(roles)),
        ("limbs", rig.limbs.iter().map(|limb| json!({ "name": limb.name })).collect()),
        (
            "sockets",
            rig.sockets
                .iter()
                .map(|socket| json!({ "name": socket.name, "joint": skeleton.name(socket.joint) }))
                .collect(),
        ),
        (
            "parts",
            figure
                .parts
                .iter()
                .map(|part| json!({ "name": part.name, "triangles": part.mesh.triangles.len() }))
                .collect(),
        ),
        ("dials", rig.dials.iter().map(|dial| json!({ "name": dial.name })).collect()),
        (
            "expressions",
            rig.expressions
                .iter()
                .map(|expression| json!({ "name": expression.name, "group": expression.group }))
                .collect(),
        ),
    ];
    lists.into_iter().map(|(name, list)| (name.to_owned(), list)).collect()
}

fn shot(shot: &Shot, with_figures: bool) -> Result<Value> {
    let events = shot.actors.iter().flat_map(|actor| {
        shot.marks(actor).into_iter().filter_map(|mark| match mark.kind {
            MarkKind::Event(name) => Some(json!({ "t": seconds(mark.time), "name": name, "actor": actor.spec.name })),
            _ => None,
        })
    });
    let actor = |actor: &Actor| {
        let details = if with_figures { figure(&actor.spec.figure) } else { Map::new() };
        Value::Object([("name".to_owned(), json!(actor.spec.name))].into_iter().chain(details).collect())
    };
    let timeline = shot.timeline(shot.spec.fps)?;
    Ok(json!({
        "name": shot.name(), "duration": seconds(shot.duration()), "fps": shot.spec.fps, "frames": timeline.frames(), "loops": timeline.closed,
        "size": shot.spec.size, "poster": seconds(shot.survey()?.poster), "events": events.collect::<Vec<_>>(),
        "actors": shot.actors.iter().map(actor).collect::<Vec<_>>(),
    }))
}

fn param(param: &Param) -> Value {
    let value = |value: &ParamValue| match value {
        ParamValue::Number(number) => json!(number),
        ParamValue::Bool(value) => json!(value),
        ParamValue::Color(text) | ParamValue::Text(text) => json!(text),
    };
    let choices: Vec<Value> = param.choices.iter().map(value).collect();
    json!({ "name": param.name, "value": value(&param.value), "default": value(&param.default), "min": param.min, "max": param.max, "step": param.step, "choices": choices })
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn describe_figure(text: &mut String, title: &str, figure: &Value) {
    _ = writeln!(text, "{title}");
    for list in ["joints", "limbs", "sockets", "parts", "dials", "expressions"]
        .into_iter()
        .filter(|list| !items(&figure[list]).is_empty())
    {
        let name = |item: &Value| {
            item.get("group")
                .map_or_else(|| plain(&item["name"]), |group| format!("{}={}", plain(group), plain(&item["name"])))
        };
        let mut names: Vec<String> = items(&figure[list]).iter().map(name).collect();
        names.dedup();
        _ = writeln!(text, "  {list}: {}", names.join(", "));
    }
    let roles = figure["roles"].as_object().into_iter().flatten();
    let named = |(role, joint): (&String, &Value)| {
        if joint == role { role.clone() } else { format!("{role}={}", plain(joint)) }
    };
    let roles: Vec<String> = roles.map(named).collect();
    if !roles.is_empty() {
        _ = writeln!(text, "  roles: {}", roles.join(", "));
    }
}

fn describe(report: &Value, project: &Project) -> String {
    let mut text = String::new();
    for (shot, number) in items(&report["shots"]).iter().zip(1..) {
        let title = if project.model.is_some() { format!("clip {number}") } else { "shot".to_owned() };
        let (duration, loops) = (
            shot["duration"].as_f64().unwrap_or_default(),
            if shot["loops"] == true { ", ends as it begins" } else { "" },
        );
        _ = writeln!(text, "{title} {}: {duration:.2} s, {} frames{loops}", plain(&shot["name"]), shot["frames"]);
        let events: std::collections::BTreeSet<String> =
            items(&shot["events"]).iter().map(|event| plain(&event["name"])).collect();
        if !events.is_empty() {
            _ = writeln!(text, "  events: {}", Vec::from_iter(events).join(", "));
        }
    }
    for param in &project.params {
        let choices: Vec<String> = param.choices.iter().map(ToString::to_string).collect();
        let range = param
            .min
            .zip(param.max)
            .map(|(min, max)| format!("{min} to {max}"))
            .or((!choices.is_empty()).then(|| choices.join(", ")));
        _ = writeln!(
            text,
            "param {} = {}{}",
            param.name,
            param.value,
            range.map_or(String::new(), |range| format!(" ({range})"))
        );
    }
    let mut seen = Vec::new();
    for actor in items(&report["shots"])
        .iter()
        .flat_map(|shot| items(&shot["actors"]))
        .filter(|actor| items(&actor["joints"]).len() > 1)
    {
        if !seen.contains(&actor) {
            describe_figure(&mut text, &format!("actor {}", plain(&actor["name"])), actor);
            seen.push(actor);
        }
    }
    if project.model.is_some() {
        describe_figure(&mut text, "model", report);
    }
    text.trim_end().to_owned()
}

impl Info {
    pub fn run(&self) -> Result<()> {
        let project = self.input.load()?;
        let mut report = Map::new();
        report.insert(
            "shots".to_owned(),
            project.shots.iter().map(|each| shot(each, project.model.is_none())).collect::<Result<_>>()?,
        );
        report.insert("params".to_owned(), project.params.iter().map(param).collect());
        report.extend(project.model.as_deref().map(figure).unwrap_or_default());
        let report = Value::Object(report);
        if self.json { super::print(report) } else { super::print(describe(&report, &project)) }
    }
}
