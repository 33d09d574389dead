//! The report, for a person to read.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde_json::Value;

use crate::project::{Param, Project};

pub fn describe(report: &Value, project: &Project) -> String {
    let mut text = String::new();
    let shots = items(&report["shots"]);
    for (shot, number) in shots.iter().zip(1..) {
        let title = if project.model.is_some() { format!("clip {number}") } else { "shot".to_owned() };
        describe_shot(&mut text, &title, shot);
    }
    for param in &project.params {
        describe_param(&mut text, param);
    }
    let mut seen = Vec::new();
    for actor in shots.iter().flat_map(|shot| items(&shot["actors"])) {
        let is_detailed = items(&actor["joints"]).len() > 1 || items(&actor["layers"]).len() > 1;
        if is_detailed && !seen.contains(&actor) {
            describe_figure(&mut text, &format!("actor {}", plain(&actor["name"])), actor);
            seen.push(actor);
        }
    }
    if project.model.is_some() {
        describe_figure(&mut text, "model", report);
    }
    text.trim_end().to_owned()
}

fn describe_shot(text: &mut String, title: &str, shot: &Value) {
    let duration = shot["duration"].as_f64().unwrap_or_default();
    let loops = if shot["loops"] == true { ", ends as it begins" } else { "" };
    _ = writeln!(text, "{title} {}: {duration:.2} s, {} frames{loops}", plain(&shot["name"]), shot["frames"]);
    let events: BTreeSet<String> = items(&shot["events"]).iter().map(|event| plain(&event["name"])).collect();
    describe_list(text, "events", &Vec::from_iter(events));
}

fn describe_param(text: &mut String, param: &Param) {
    let choices: Vec<String> = param.choices.iter().map(ToString::to_string).collect();
    let range = match (param.min, param.max) {
        (Some(min), Some(max)) => format!(" ({min} to {max})"),
        _ if choices.is_empty() => String::new(),
        _ => format!(" ({})", choices.join(", ")),
    };
    _ = writeln!(text, "param {} = {}{range}", param.name, param.value);
}

fn describe_figure(text: &mut String, title: &str, figure: &Value) {
    _ = writeln!(text, "{title}");
    for list in ["joints", "limbs", "fingers", "sockets", "parts", "dials", "expressions"] {
        let mut names: Vec<String> = items(&figure[list]).iter().map(item_name).collect();
        names.dedup();
        describe_list(text, list, &names);
    }
    let layers = items(&figure["layers"]).iter().filter(|layer| layer["group"] == false);
    describe_list(text, "layers", &layers.map(layer_name).collect::<Vec<_>>());
    let roles = ["roles", "animal_roles"].into_iter().filter_map(|key| figure[key].as_object()).flatten();
    let roles: Vec<String> = roles.map(|(role, joint)| role_name(role, joint)).collect();
    describe_list(text, "roles", &roles);
}

/// An empty list gets no line.
fn describe_list(text: &mut String, title: &str, names: &[String]) {
    if !names.is_empty() {
        _ = writeln!(text, "  {title}: {}", names.join(", "));
    }
}

fn item_name(item: &Value) -> String {
    match item.get("group") {
        Some(group) => format!("{}={}", plain(group), plain(&item["name"])),
        None => plain(&item["name"]),
    }
}

fn layer_name(layer: &Value) -> String {
    format!("{}{}", plain(&layer["path"]), if layer["visible"] == true { "" } else { " (hidden)" })
}

fn role_name(role: &str, joint: &Value) -> String {
    if joint == role { role.to_owned() } else { format!("{role}={}", plain(joint)) }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
