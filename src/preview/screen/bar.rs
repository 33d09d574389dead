//! The bar along the top: the file, whether its edits are kept, and the modes.

use egui::{Label, Rect, RichText, Sense, Ui, vec2};

use super::pass::{Pass, two_ended};
use super::style::{ACCENT, ALARM, DIM, GOOD};
use crate::preview::action::{Action, PreviewMode};

/// Below this width only what no key is well known for has a button.
const TINY: f32 = 480.0;

/// `wants_sidebar` is given where the window is too narrow to show that always.
pub fn show(ui: &mut Ui, pass: &mut Pass, area: Rect, wants_sidebar: Option<&mut bool>) {
    let state = pass.state;
    let is_edited = !state.document.edits.is_empty();
    let is_wide = wants_sidebar.is_none();
    let buttons = |ui: &mut Ui, pass: &mut Pass| {
        if let Some(wanted) = wants_sidebar {
            *wanted ^= pass.is_clicked(ui, "Panel", *wanted);
        }
        if area.width() >= TINY {
            pass.button(ui, "Help", false, Action::Help);
            pass.button(ui, "Export", state.shows_export, Action::ExportPanel);
        }
        ui.add_space(if is_wide { 24.0 } else { 4.0 });
        let modes = [("Pose", PreviewMode::Pose), ("Perform", PreviewMode::Perform), ("View", PreviewMode::View)];
        for (label, mode) in state.can_rig().then_some(("Rig", PreviewMode::Rig)).into_iter().chain(modes) {
            pass.button(ui, label, mode == state.mode(), Action::Mode(mode));
        }
        if is_edited {
            ui.add_space(if is_wide { 24.0 } else { 4.0 });
            if is_wide {
                pass.button(ui, "Reset", false, Action::Reset);
            }
            pass.button(ui, "Keep", true, Action::Keep);
        }
    };
    let title = |ui: &mut Ui, _: &mut Pass| {
        let color = match state.error() {
            Some(_) => ALARM,
            None if state.is_running => DIM,
            None => {
                if is_edited {
                    ACCENT
                } else {
                    GOOD
                }
            }
        };
        let (dot, _) = ui.allocate_exact_size(vec2(14.0, 10.0), Sense::hover());
        ui.painter().circle_filled(dot.center() - vec2(2.0, 0.0), 4.0, color);
        ui.add(
            Label::new(RichText::new(state.setup.file.file_name().unwrap_or_default().to_string_lossy()).heading())
                .truncate(),
        );
        ui.add_space(6.0);
        let status = [(state.is_running, "running…"), (is_edited, "not kept")].into_iter().find(|status| status.0);
        let words = [(status.map(|status| status.1), color), (state.shot().map(|shot| shot.name()), DIM)];
        for (text, color) in words.into_iter().filter_map(|(text, color)| Some((text?, color))) {
            if ui.available_width() > 40.0 {
                ui.add(Label::new(RichText::new(text).color(color)).truncate());
                ui.add_space(6.0);
            }
        }
    };
    two_ended(ui, pass, area.shrink2(vec2(12.0, 7.0)), buttons, title);
}
