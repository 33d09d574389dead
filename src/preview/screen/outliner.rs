//! The actors of the shot, with their parts to hide and their bones to choose.

use egui::{Button, CollapsingHeader, RichText, Ui};

use super::pass::Pass;
use super::style::{ACCENT, TEXT};
use crate::preview::action::Action;
use crate::scene::{Actor, ActorId, ActorJoint};

/// Levels of the skeleton after which names are indented no further.
const DEEPEST: usize = 10;

pub fn is_found(name: &str, search: &str) -> bool {
    name.to_lowercase().contains(&search.trim().to_lowercase())
}

pub fn parts(ui: &mut Ui, pass: &mut Pass, actor: &Actor, search: &str) {
    let mut names: Vec<&str> = Vec::new();
    for name in actor.spec.figure.parts.iter().map(|part| part.name.as_str()).filter(|name| is_found(name, search)) {
        names.extend((!names.contains(&name)).then_some(name));
    }
    for name in names {
        let own = (actor.spec.name.clone(), name.to_owned());
        let response = ui.checkbox(&mut !pass.state.overrides.hidden.contains(&own), name);
        if pass.named(ui, &format!("part {name}"), &response) {
            pass.act(Action::Hide(own.0, own.1));
        }
    }
}

fn bones(ui: &mut Ui, pass: &mut Pass, id: ActorId, actor: &Actor, search: &str) {
    let (state, skeleton) = (pass.state, &actor.rig().skeleton);
    let mut waiting: Vec<_> = skeleton.roots().map(|root| (root, 0)).collect();
    while let Some((joint, depth)) = waiting.pop() {
        waiting.extend(skeleton.children(joint).iter().rev().map(|&child| (child, depth + 1)));
        let name = skeleton.name(joint);
        if is_found(name, search) {
            let is_chosen = state.actor() == Some(id) && state.joint() == Some(joint);
            let text = RichText::new(format!("{}{name}", " ".repeat(depth.min(DEEPEST))));
            let response =
                ui.add(Button::new(text.color(if is_chosen { ACCENT } else { TEXT })).frame(false).truncate());
            pass.pointed = response.hovered().then_some(ActorJoint { actor: id, joint }).or(pass.pointed);
            pass.tip(&response, name);
            if pass.named(ui, &format!("bone {name}"), &response) {
                pass.act(Action::Choose(id, Some(joint)));
            }
        }
    }
}

pub fn show(ui: &mut Ui, pass: &mut Pass, search: &str) {
    let Some(shot) = pass.state.shot() else { return };
    ui.spacing_mut().interact_size.y = 18.0;
    let opened = (!search.is_empty()).then_some(true);
    for (id, actor) in shot.actors().iter_enumerated() {
        let is_chosen = pass.state.actor() == Some(id);
        let name = RichText::new(&actor.spec.name).color(if is_chosen { ACCENT } else { TEXT });
        let shown = CollapsingHeader::new(name).default_open(is_chosen).open(opened).show(ui, |ui| {
            CollapsingHeader::new("parts")
                .default_open(true)
                .open(opened)
                .show(ui, |ui| parts(ui, pass, actor, search));
            if actor.rig().skeleton.len() > 1 {
                let list =
                    CollapsingHeader::new("bones").open(opened).show(ui, |ui| bones(ui, pass, id, actor, search));
                pass.named(ui, "bones of the actor", &list.header_response);
            }
        });
        if pass.named(ui, &format!("actor {}", actor.spec.name), &shown.header_response) {
            pass.act(Action::Choose(id, None));
        }
    }
}
