//! What is laid over the rest: the error, passing notices, tips, the help and the question on quitting.

use egui::{Align2, Area, Color32, FontId, Grid, Id, Modal, Rect, RichText, ScrollArea, Ui, Vec2, vec2};

use super::pass::Pass;
use super::style::{self, ACCENT, ALARM, CODE, DIM, HOVERED, PANEL, TEXT};
use crate::preview::action::{Action, HELP};

const MOST_ERROR_LINES: usize = 10;
const HELP_COLUMN: f32 = 300.0;

pub fn show(ui: &mut Ui, pass: &mut Pass, stage: Rect) {
    let state = pass.state;
    let room = stage.shrink(12.0);
    let painter = ui.painter_at(stage);
    if let Some(error) = state.error() {
        let lines = Vec::from_iter(error.to_string().lines().take(MOST_ERROR_LINES).map(str::to_owned)).join("\n");
        let text = painter.layout(lines, CODE, TEXT, (room.width() - 32.0).max(1.0));
        let card = Rect::from_min_size(room.min, vec2(room.width(), text.size().y + 20.0));
        painter.rect_filled(card, 6, PANEL);
        painter.rect_filled(Rect::from_min_size(card.min + vec2(8.0, 10.0), vec2(4.0, text.size().y)), 2, ALARM);
        painter.galley(card.min + vec2(20.0, 10.0), text, TEXT);
    } else if state.project.is_none() {
        painter.text(stage.center(), Align2::CENTER_CENTER, "Loading…", FontId::proportional(16.0), HOVERED);
    }
    if let Some((text, _)) = &state.notice {
        bubble(&painter, text, room.width(), PANEL, |size| Align2::CENTER_BOTTOM.align_size_within_rect(size, room));
    }
    if let Some(mouse) = ui.ctx().pointer_latest_pos().filter(|_| !pass.tips.is_empty()) {
        let whole = ui.ctx().content_rect();
        let place = |size: Vec2| {
            let above = mouse - vec2(size.x / 2.0, size.y + 14.0);
            Rect::from_min_size(above.min(whole.max - size).max(whole.min), size)
        };
        let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, Id::new("tip")));
        bubble(&painter, &pass.tips.join("\n"), whole.width().min(440.0), HOVERED, place);
    }
    if state.asks_to_quit {
        question(ui, pass);
    } else if state.shows_help {
        help(ui, pass);
    }
}

/// `place` says where a card of some size goes.
fn bubble(painter: &egui::Painter, text: &str, widest: f32, ground: Color32, place: impl Fn(Vec2) -> Rect) {
    let margin = vec2(10.0, 6.0);
    let text = painter.layout(text.to_owned(), FontId::proportional(14.0), TEXT, (widest - 2.0 * margin.x).max(1.0));
    let card = place(text.size() + 2.0 * margin);
    painter.rect_filled(card, 6, ground);
    painter.galley(card.min + margin, text, TEXT);
}

fn modal(name: &str) -> Modal {
    let area = Area::new(Id::new(name)).anchor(Align2::CENTER_CENTER, Vec2::ZERO).order(egui::Order::Foreground);
    Modal::new(Id::new(name)).area(area).frame(style::card().inner_margin(20))
}

fn question(ui: &Ui, pass: &mut Pass) {
    modal("quit").show(ui.ctx(), |ui| {
        ui.heading("Some edits are not kept");
        ui.add_space(10.0);
        ui.horizontal(|ui| {
            pass.button(ui, "Keep and quit", true, Action::QuitNow { keeps_edits: true });
            pass.button(ui, "Discard", false, Action::QuitNow { keeps_edits: false });
            pass.button(ui, "Cancel", false, Action::Back);
        });
    });
}

fn help(ui: &Ui, pass: &mut Pass) {
    let room = ui.ctx().content_rect().size() - Vec2::splat(56.0);
    let columns = if room.x >= 2.0 * HELP_COLUMN { 2 } else { 1 };
    let section = |ui: &mut Ui, (title, entries): &(&str, &[(&str, &str)])| {
        ui.set_width(HELP_COLUMN.min(room.x.max(0.0)));
        ui.heading(*title);
        Grid::new(title).min_col_width(104.0).min_row_height(16.0).show(ui, |ui| {
            for (keys, meaning) in *entries {
                ui.label(RichText::new(*keys).font(CODE).color(ACCENT));
                ui.label(RichText::new(*meaning).color(DIM));
                ui.end_row();
            }
        });
        ui.add_space(12.0);
    };
    modal("help").show(ui.ctx(), |ui| {
        ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
            for row in HELP.chunks(columns) {
                ui.horizontal_top(|ui| row.iter().for_each(|own| _ = ui.vertical(|ui| section(ui, own))));
            }
        });
    });
    if ui.input(|input| input.pointer.any_click()) {
        pass.act(Action::Help);
    }
}
