//! The row over the lanes: playing, the time, the tools for keys, and the speed.

use egui::{Button, ComboBox, Label, Rect, RichText, Shape, Stroke, Ui, vec2};

use crate::curve::Ease;
use crate::preview::action::Action;
use crate::preview::edit::Edit;
use crate::preview::screen::pass::{Pass, two_ended};
use crate::preview::screen::style::{ALARM, CODE, DIM, TEXT};
use crate::scene::Overlay;

/// The widths from which the row has room for the tools, and for the speed.
const ROOM_FOR_TOOLS: f32 = 500.0;
const ROOM_FOR_SPEED: f32 = 740.0;

pub fn show(ui: &mut Ui, pass: &mut Pass, area: Rect) {
    let state = pass.state;
    let right = |ui: &mut Ui, pass: &mut Pass| {
        if area.width() >= ROOM_FOR_SPEED || state.performance.is_some() {
            pass.button(ui, "+", false, Action::Faster(1));
            ui.add_sized([40.0, 24.0], Label::new(format!("{}×", state.transport.speed())));
            pass.button(ui, "−", false, Action::Faster(-1));
            ui.add_space(12.0);
        }
        if state.performance.is_none() {
            pass.button(ui, "Curves", state.shows_curves(), Action::Overlay(Overlay::Curves));
            pass.button(ui, "Sheet", state.shows_dope_sheet && !state.shows_curves(), Action::DopeSheet);
            if area.width() >= ROOM_FOR_TOOLS && state.sheet().stored().is_some() {
                ui.add_space(12.0);
                tools(ui, pass);
            }
        }
    };
    two_ended(ui, pass, area, right, playhead);
}

fn tools(ui: &mut Ui, pass: &mut Pass) {
    let state = pass.state;
    pass.button(ui, "snap", state.snaps, Action::Snap);
    pass.button(ui, "add key", false, Action::AddKey);
    let Some(&first) = state.selection.first() else { return };
    let now = state.sheet().ease(first);
    let list = ComboBox::from_id_salt("ease").width(96.0).height(360.0).selected_text(now).show_ui(ui, |ui| {
        for name in Ease::names() {
            if pass.is_clicked(ui, &name, name == now) {
                pass.act(Action::Edit(Edit::Ease { keys: state.selection.clone(), name }));
            }
        }
    });
    pass.named(ui, "ease of the keys", &list.response);
    pass.tip(&list.response, "the ease from each selected key to the next");
}

fn playhead(ui: &mut Ui, pass: &mut Pass) {
    let state = pass.state;
    let button = ui.add_sized([50.0, 26.0], Button::new(""));
    let (painter, center) = (ui.painter(), button.rect.center());
    if state.is_recording() {
        painter.circle_filled(center, 6.0, ALARM);
    } else if state.transport.is_playing {
        for x in [-3.5, 3.5] {
            painter.rect_filled(Rect::from_center_size(center + vec2(x, 0.0), vec2(3.0, 12.0)), 0, TEXT);
        }
    } else {
        let corners = [vec2(-4.0, -6.5), vec2(7.0, 0.0), vec2(-4.0, 6.5)].map(|corner| center + corner);
        painter.add(Shape::convex_polygon(corners.to_vec(), TEXT, Stroke::NONE));
    }
    if pass.named(ui, "play", &button) {
        pass.act(if state.is_recording() { Action::Record } else { Action::Play });
    }
    ui.add_space(8.0);
    let (range, time) = (state.time_range(), state.time());
    let actor = state.shot().zip(state.actor()).map_or("", |(shot, actor)| &shot.actors()[actor].spec.name);
    let subject = match state.performance.as_ref().map(|own| own.take.as_ref().filter(|_| !own.is_live())) {
        Some(_) if state.is_recording() => format!("recording {actor}"),
        Some(Some((_, path))) => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        Some(None) => format!("rehearsing {actor}"),
        None => actor.to_owned(),
    };
    let code = |text: String, color| RichText::new(text).font(CODE).color(color);
    let words = [
        (code(format!("{time:.2}"), TEXT), 30.0),
        (code(format!("/ {:.2} s", range.duration), DIM), 64.0),
        (code(format!("  frame {:<4}", range.frame_at(time)), DIM), 92.0),
        (RichText::new(subject), 40.0),
    ];
    for (text, room) in words {
        if ui.available_width() < room {
            break;
        }
        ui.add(Label::new(text).truncate());
    }
}
