//! What posing offers besides dragging: the clipboard, the face and hands, and numbers to type.

use egui::{ComboBox, DragValue, Grid, RichText, Ui};

use super::pass::{Pass, heading};
use super::style::DIM;
use crate::motion::BODY_CHANNELS;
use crate::motion::posing::PoseTarget;
use crate::preview::action::Action;
use crate::preview::edit::{Edit, PoseValue, PoseValues, Posture, Subject, is_degrees};
use crate::script::source::text;

pub fn show(ui: &mut Ui, pass: &mut Pass) {
    let state = pass.state;
    let Some(subject) = state.subject() else { return };
    let time = state.pose_time();
    heading(ui, "Drag a dot; with Ctrl, twist it");
    ui.horizontal(|ui| {
        pass.button(ui, "copy", false, Action::CopyPose);
        ui.add_enabled_ui(state.copied_pose.is_some(), |ui| pass.button(ui, "paste", false, Action::PastePose));
        pass.button(ui, "mirror", false, Action::MirrorPose);
    });
    expressions(ui, pass, &subject, time);

    let rig = subject.actor().rig();
    let mut pose = subject.actor().motion.pose(time);
    let mut body = PoseValues::default();
    for (index, channel) in BODY_CHANNELS.into_iter().enumerate() {
        body.set("body", channel, PoseValue::Number(*pose.body.channel(index)));
    }
    numbers(ui, pass, &subject, body, false);
    if let Some(target) = state.joint().map(|joint| PoseTarget::turning(rig, joint)) {
        let mut own = PoseValues::default();
        own.set_angles(target.name(rig), &target.angles(rig, &pose.joints));
        numbers(ui, pass, &subject, own, true);
    }
}

/// A list for the face, and for each hand.
fn expressions(ui: &mut Ui, pass: &mut Pass, subject: &Subject, time: f64) {
    let all = &subject.actor().rig().expressions;
    let groups = std::collections::BTreeSet::from_iter(all.iter().map(|own| own.group.as_str()));
    let shown = if groups.is_empty() { return } else { subject.pose_at(time) };
    ui.add_space(4.0);
    Grid::new("expressions").min_col_width(56.0).show(ui, |ui| {
        for group in groups {
            let now = shown.get(group, "expression");
            let now = if let Some(PoseValue::Name(name)) = now { name.as_deref() } else { None };
            ui.label(group);
            let list = ComboBox::from_id_salt(group).width(124.0).height(400.0).selected_text(now.unwrap_or("–"));
            let shown = list.show_ui(ui, |ui| {
                for name in
                    [None].into_iter().chain(all.iter().filter(|own| own.group == group).map(|own| Some(&*own.name)))
                {
                    if pass.is_clicked(ui, name.unwrap_or("none"), name == now) {
                        let mut values = PoseValues::default();
                        values.set(group, "expression", PoseValue::Name(name.map(str::to_owned)));
                        pass.actions
                            .extend([Action::BeginPosing, Action::Edit(Edit::Pose { time, values, is_whole: false })]);
                    }
                }
            });
            pass.named(ui, &format!("expression {group}"), &shown.response);
            ui.end_row();
        }
    });
}

/// The fields of one target. `go_together` says that none can be set without the others.
fn numbers(ui: &mut Ui, pass: &mut Pass, subject: &Subject, shown: PoseValues, go_together: bool) {
    let state = pass.state;
    let Some(target) = shown.0.keys().next().cloned() else { return };
    let shown = state.posture.iter().fold(shown, |shown, posture| shown.under(&posture.values));
    heading(ui, &target);
    Grid::new(&target).min_col_width(40.0).spacing([4.0, 2.0]).show(ui, |ui| {
        for (index, (field, value)) in shown.0[&target].iter().enumerate() {
            let mut number = value.number().unwrap_or_default();
            let (speed, decimals) = if is_degrees(field) { (0.5, 0) } else { (0.005, 2) };
            ui.label(RichText::new(field).small().color(DIM));
            let field_of_number = DragValue::new(&mut number).speed(speed).update_while_editing(false);
            let response = ui.add(field_of_number.custom_formatter(|value, _| text::number(value, decimals)));
            pass.named(ui, &format!("{target}.{field}"), &response);
            if response.changed() {
                let mut values = PoseValues::default();
                values.0.extend(go_together.then(|| (target.clone(), shown.0[&target].clone())));
                values.set(
                    &target,
                    field,
                    PoseValue::Number(if field == "stretch" { number.clamp(0.0, 1.0) } else { number }),
                );
                let posture = Posture { actor: subject.actor_id, time: state.pose_time(), values };
                pass.actions.extend([Action::BeginPosing, Action::Posture(posture)]);
                pass.actions.extend((!response.dragged()).then_some(Action::Drop));
            }
            if index % 2 == 1 {
                ui.end_row();
            }
        }
    });
}
