//! The figure as it was drawn or modelled, with the joints that were found in it to drag.

use egui::{Align, Align2, Layout, Pos2, Rect, Sense, Stroke, Ui};
use glam::Vec3;

use super::pass::{Pass, within};
use super::stage::{Stage, nearest};
use super::style::{ACCENT, PANEL, SHOT_EDGE, SMALL};
use crate::preview::action::Action;
use crate::preview::edit::{Edit, RigView};

#[derive(Default)]
pub struct RigStage {
    from_side: bool,
    /// The joint that is held, with its point and the mouse's when it was taken.
    held: Option<(&'static str, Vec3, Pos2)>,
}

impl RigStage {
    pub fn show(&mut self, ui: &mut Ui, pass: &mut Pass, view: &RigView, area: Rect) -> Stage {
        let stage = Stage::filling(area, view.camera(area.aspect_ratio(), self.from_side && !view.is_flat));
        let response = ui.interact(area, ui.id().with("rig"), Sense::drag());
        let painter = ui.painter_at(area);
        painter.vline(area.right() - 0.5, area.y_range(), Stroke::new(1.0, SHOT_EDGE));
        let hint =
            if view.joints.is_empty() { "No limbs were found, so it acts with its whole body" } else { "Drag a joint" };
        painter.text(area.shrink(8.0).left_top(), Align2::LEFT_TOP, hint, SMALL, PANEL);
        let joints: Vec<_> = view.joints.iter().filter_map(|&joint| Some((joint, stage.pixel(joint.1)?))).collect();
        joints.iter().for_each(|((role, _), at)| pass.place(format!("joint {role}"), *at));
        let hovered = nearest(&joints, response.hover_pos());
        if response.drag_started() {
            self.held = hovered.zip(response.hover_pos()).map(|(&((role, point), _), mouse)| (role, point, mouse));
        }
        let pulled = self.held.zip(response.interact_pointer_pos());
        let ring = pulled.and_then(|((role, point, from), mouse)| Some((role, stage.pixel(point)? + (mouse - from))));
        if let Some((role, at)) = ring.or(hovered.map(|&((role, _), at)| (role, at))) {
            painter.circle(at, 7.0, ACCENT, Stroke::new(1.5, PANEL));
            pass.tips.push(role.to_owned());
        }
        if response.drag_stopped()
            && let Some(((role, point, from), mouse)) = pulled.filter(|(held, mouse)| held.2 != *mouse)
        {
            pass.act(Action::Edit(Edit::Pivot {
                role: role.to_owned(),
                offset: stage.moved(point, mouse - from) - point,
            }));
        }
        self.held = self.held.filter(|_| response.dragged());
        if !view.is_flat {
            within(ui, "rig view", area.shrink(8.0), Layout::right_to_left(Align::Min), |ui| {
                self.from_side ^= pass.is_clicked(ui, "from the side", self.from_side);
            });
        }
        stage
    }
}
