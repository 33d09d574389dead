//! The panel that chooses a platform, a format and a size, and shows how an export went.

use egui::{Align2, Area, Id, ProgressBar, Rect, RichText, ScrollArea, Ui, vec2};

use super::pass::{Pass, heading};
use super::style::{self, ACCENT, DIM, GOOD};
use crate::export::Platform;
use crate::preview::action::Action;
use crate::preview::export::{ExportChoice, ExportStatus, FORMATS};

const SIZES: [usize; 5] = [64, 128, 256, 512, 1024];

pub fn show(ui: &Ui, pass: &mut Pass, area: Rect) {
    if pass.state.shows_export {
        let panel = Area::new(Id::new("export")).pivot(Align2::RIGHT_TOP).fixed_pos(area.right_top() + vec2(-8.0, 0.0));
        panel.show(ui.ctx(), |ui| {
            style::card().show(ui, |ui| {
                ui.set_width(310f32.min(area.width() - 36.0).max(0.0));
                let height = ui.ctx().content_rect().bottom() - area.top() - 28.0;
                ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| contents(ui, pass));
            })
        });
    }
}

fn choices(ui: &mut Ui, pass: &mut Pass, title: &str, choices: impl Iterator<Item = (String, bool, ExportChoice)>) {
    heading(ui, title);
    ui.horizontal_wrapped(|ui| {
        choices.for_each(|(label, is_on, choice)| pass.button(ui, &label, is_on, Action::ExportAs(choice)))
    });
}

fn contents(ui: &mut Ui, pass: &mut Pass) {
    let (state, now) = (pass.state, pass.state.export_choice);
    let Some(shot) = state.shot() else { return };
    let platforms = [("anywhere", None)].into_iter().chain(Platform::by_name().map(|(name, own)| (name, Some(own))));
    let chosen = now.platform.map_or("anywhere", |platform| platform.name);
    let platform =
        |(name, platform): (&str, _)| (name.to_owned(), name == chosen, ExportChoice { platform, size: None, ..now });
    choices(ui, pass, "For", platforms.map(platform));
    let format = |(format, name): (usize, &str)| {
        (name.to_owned(), name == now.ending(), ExportChoice { format, platform: None, ..now })
    };
    choices(ui, pass, "Format", FORMATS.into_iter().enumerate().map(format));
    let size = |size: Option<usize>| {
        (size.map_or("usual".to_owned(), |side| side.to_string()), size == now.size, ExportChoice { size, ..now })
    };
    choices(ui, pass, "Size", [None].into_iter().chain(SIZES.map(Some)).map(size));

    ui.add_space(8.0);
    let sizes = Vec::from_iter(now.sizes(shot).iter().map(|[width, height]| format!("{width} × {height}"))).join(", ");
    let limit = now.platform.map(|platform| format!(", at most {} kB", platform.bytes / 1000)).unwrap_or_default();
    ui.label(RichText::new(sizes + &limit).color(DIM));
    if state.has_own_view() {
        ui.horizontal(|ui| {
            ui.label(RichText::new("through your view").color(DIM));
            pass.button(ui, "use the shot's camera", false, Action::View(None));
        });
    }
    pass.button(ui, "Write the file", true, Action::Export);

    match &state.export_status {
        Some(ExportStatus::Writing(share)) => _ = ui.add(ProgressBar::new(*share).desired_height(6.0).fill(ACCENT)),
        Some(ExportStatus::Done { text, fullness }) => {
            if let Some(share) = fullness {
                ui.label(RichText::new(format!("{:.0}% of the limit", 100.0 * share)).color(GOOD));
            }
            ui.label(text);
        }
        None => {}
    }
}
