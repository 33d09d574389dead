//! The transport, the lanes that time runs across, and under them the dope sheet or the curve editor.

mod axis;
mod canvas;
mod controls;
mod dragging;
mod graph;
mod lanes;

use axis::Axis;
use canvas::{Canvas, Grip, LANE};
use dragging::{Drag, DragKind};
use egui::{PointerButton, Rect, Response, Sense, Stroke, StrokeKind, Ui, pos2, vec2};
use graph::Graph;

use super::pass::{Pass, wheel};
use super::stage::nearest;
use super::style::{ACCENT, ALARM, LOCKED, RAISED};
use crate::preview::action::Action;
use crate::preview::edit::Edit;
use crate::preview::state::PreviewState;

const CONTROLS: f32 = 32.0;
const RULER: f32 = 22.0;
const PLAIN_HEIGHT: f32 = 12.0 + CONTROLS + RULER + 4.0 * LANE;
/// The widths of the lanes' names, without and with an editor.
const LABELS: [f32; 2] = [62.0, 100.0];
/// A factor on the time that an editor shows, so that the last key can be dragged later.
const ROOM_AFTER: f64 = 1.12;
const ZOOM_A_NOTCH: f64 = 1.25;
/// The least and the most seconds across the lanes.
const ZOOMS: [f64; 2] = [0.05, 1e4];
/// The last of the curve editor's rows: the chosen joint, as it ends up.
const RESULT: &str = "(result)";

#[derive(Default)]
pub struct Timeline {
    /// The times at the two ends, once the user has chosen them, and the shot that they are of.
    zoom: Option<([f64; 2], usize)>,
    /// Pixels by which the rows are scrolled.
    scroll: f32,
    drag: Option<Drag>,
    graph: Graph,
}

fn has_editor(state: &PreviewState) -> bool {
    state.shows_curves() || state.shows_dope_sheet && state.performance.is_none()
}

/// Out of the window's height below the bar.
pub fn height(state: &PreviewState, room: f32) -> f32 {
    let editor = if has_editor(state) { (0.27 * room).min(260.0) } else { 0.0 };
    (PLAIN_HEIGHT + editor).min(0.65 * room.max(0.0))
}

impl Timeline {
    fn times(&self, state: &PreviewState) -> [f64; 2] {
        let length = state.time_range().length;
        match (&self.drag, self.zoom) {
            (Some(Drag { kind: DragKind::Grip(..), axis, .. }), _) => axis.numbers,
            // A recording grows, and a scale that changed with it would make everything slide.
            _ if state.is_recording() => [0.0, (length / 10.0).floor() * 10.0 + 10.0],
            (_, Some((times, shot))) if shot == state.shot_index() && state.performance.is_none() => times,
            _ if length == 0.0 => [0.0, 1.0],
            _ => [0.0, length * if has_editor(state) { ROOM_AFTER } else { 1.0 }],
        }
    }

    pub fn show(&mut self, ui: &mut Ui, pass: &mut Pass, area: Rect) {
        let state = pass.state;
        let inner = area.shrink2(vec2(12.0, 6.0));
        let (controls, rest) = inner.split_top_bottom_at_y(inner.top() + CONTROLS);
        let (labels, lanes) = rest
            .with_max_x(rest.right() - 6.0)
            .split_left_right_at_x(rest.left() + LABELS[usize::from(has_editor(state))]);
        controls::show(ui, pass, controls.shrink2(vec2(0.0, 3.0)));
        if !lanes.is_positive() {
            return;
        }
        let reach = lanes.expand2(vec2(17.0, 0.0));
        let response = ui.interact(reach, ui.id().with("lanes"), Sense::drag());
        let axis = Axis { numbers: self.times(state), pixels: [lanes.left(), lanes.right()] };
        let (ruler, below) = lanes.split_top_bottom_at_y(lanes.top() + RULER);
        let editor = below.with_min_y(below.top() + 4.0 * LANE + 4.0);
        pass.place("ruler start", ruler.left_center());
        pass.place("ruler end", pos2(axis.pixel(state.time_range().length), ruler.center().y));
        let mouse = response.hover_pos().filter(|_| self.drag.is_none());
        let mut canvas = Canvas {
            pass,
            painter: ui.painter_at(reach),
            labels: ui.painter_at(labels.with_max_x(labels.right() - 8.0)),
            axis,
            mouse,
            grips: Vec::new(),
        };
        canvas.ruler(ruler);
        canvas.lanes(below);
        let mut row_under_mouse = None;
        if has_editor(state) && editor.is_positive() {
            row_under_mouse = self.rows(ui, &mut canvas, editor, labels);
            if state.shows_curves() {
                self.graph.show(&mut canvas, editor, self.drag.is_some(), response.drag_started());
                row_under_mouse = state.row().map(str::to_owned);
            }
        }
        let head = pos2(axis.pixel(state.time()).round(), ruler.top() + 17.0);
        let color = if state.is_recording() { ALARM } else { ACCENT };
        if lanes.x_range().expand(1.0).contains(head.x) {
            canvas.painter.vline(head.x, head.y..=lanes.bottom(), Stroke::new(1.5, color));
            canvas.painter.circle_filled(head, 4.0, color);
        }
        let is_in_editor = |y: f32| has_editor(state) && y >= editor.top();
        if let Some(mouse) = mouse.filter(|_| response.drag_started()) {
            self.press(ui, &mut canvas, &response, mouse, ruler.contains(mouse), is_in_editor(mouse.y));
        }
        self.pull(ui, &mut canvas, &response);
        if let Some(mouse) = response.hover_pos() {
            self.zoom_about(canvas.pass.state, axis, mouse.x, wheel(ui));
            let is_on_keys = is_in_editor(mouse.y) || (0.0..LANE).contains(&(mouse.y - below.top()));
            let is_double = ui.input(|input| input.pointer.button_double_clicked(PointerButton::Primary));
            if is_double && is_on_keys && nearest(&canvas.grips, Some(mouse)).is_none() && state.performance.is_none() {
                let row = row_under_mouse.filter(|_| is_in_editor(mouse.y));
                canvas.pass.act(Action::Edit(Edit::Add { row, time: axis.number(mouse.x).max(0.0) }));
            }
        }
    }

    /// The names of the rows, and in the dope sheet their keys. Returns the row that the mouse is level with.
    fn rows(&mut self, ui: &Ui, canvas: &mut Canvas, area: Rect, labels: Rect) -> Option<String> {
        let state = canvas.pass.state;
        let rows = &state.sheet().rows;
        let column = Rect::from_x_y_ranges(labels.left()..=labels.right() - 8.0, area.y_range());
        let response = ui.interact(column, ui.id().with("rows"), Sense::click());
        let names: Vec<&str> =
            rows.iter().map(|row| row.target.as_str()).chain(state.shows_curves().then_some(RESULT)).collect();
        let overflow = (names.len() as f32 * LANE - area.height()).max(0.0);
        self.scroll =
            (self.scroll - if response.hovered() { 2.0 * LANE * wheel(ui) } else { 0.0 }).clamp(0.0, overflow);
        if overflow > 0.0 {
            let share = area.height() / (area.height() + overflow);
            let thumb = Rect::from_min_size(
                column.left_top() + vec2(-7.0, self.scroll * share),
                vec2(3.0, area.height() * share),
            );
            ui.painter().rect_filled(thumb, 1, LOCKED);
        }
        let outer = [&canvas.painter, &canvas.labels].map(Clone::clone);
        canvas.painter.shrink_clip_rect(area.expand2(vec2(17.0, 0.0)));
        canvas.labels.shrink_clip_rect(column);
        let mut under_mouse = None;
        for (index, name) in names.into_iter().enumerate() {
            let lane = Rect::from_min_size(
                area.min + vec2(0.0, index as f32 * LANE - self.scroll),
                vec2(area.width(), LANE - 2.0),
            );
            let (row, is_shown) = (rows.get(index), lane.intersects(area));
            if !is_shown {
                continue;
            }
            canvas.label(name, lane, state.shows_curves() && name == state.row().unwrap_or(RESULT));
            canvas.pass.place(format!("row {name}"), pos2(column.left() + 10.0, lane.center().y));
            if ui.ctx().pointer_latest_pos().is_some_and(|mouse| lane.y_range().expand(1.0).contains(mouse.y)) {
                under_mouse = row.map(|row| row.target.clone());
                canvas.pass.tips.extend((response.hovered() && name.len() > 14).then(|| name.to_owned()));
                canvas.pass.actions.extend(response.clicked().then(|| Action::Row(under_mouse.clone())));
            }
            if let Some(row) = row.filter(|_| !state.shows_curves()) {
                canvas.painter.rect_filled(canvas.axis.span([0.0, state.time_range().duration], lane), 3, RAISED);
                canvas.stacks(name, &row.stacks, lane);
            }
        }
        [canvas.painter, canvas.labels] = outer;
        under_mouse
    }

    fn press(
        &mut self,
        ui: &Ui,
        canvas: &mut Canvas,
        response: &Response,
        from: egui::Pos2,
        is_on_ruler: bool,
        is_in_editor: bool,
    ) {
        let (state, adds) = (canvas.pass.state, ui.input(|input| input.modifiers.shift));
        let kind = match nearest(&canvas.grips, Some(from)) {
            _ if !response.drag_started_by(PointerButton::Primary) => DragKind::Pan,
            _ if is_on_ruler => {
                if adds {
                    DragKind::Loop
                } else {
                    DragKind::Scrub
                }
            }
            Some((grip, _)) => {
                if let Grip::Dot(_, curve, _) = grip {
                    self.graph.chosen = Some(curve.clone());
                }
                let keys = grip.selection(&state.selection, adds);
                canvas.pass.act(Action::Select(keys.clone()));
                DragKind::Grip(grip.clone(), keys)
            }
            None if adds => DragKind::Select(state.selection.clone()),
            None if is_in_editor => DragKind::Select(Vec::new()),
            None => DragKind::Scrub,
        };
        self.drag = Some(Drag { kind, from, axis: canvas.axis, has_moved: false });
    }

    fn pull(&mut self, ui: &Ui, canvas: &mut Canvas, response: &Response) {
        let (state, Some(drag), Some(to)) = (canvas.pass.state, &mut self.drag, ui.ctx().pointer_latest_pos()) else {
            return;
        };
        if response.drag_started() || response.drag_delta() != egui::Vec2::ZERO {
            canvas.pass.actions.extend(drag.pull(to, ui.input(|input| input.modifiers), &canvas.grips));
        }
        match &drag.kind {
            DragKind::Select(_) => {
                _ = canvas.painter.rect_stroke(
                    Rect::from_two_pos(drag.from, to),
                    0,
                    Stroke::new(1.0, ACCENT),
                    StrokeKind::Inside,
                )
            }
            DragKind::Pan => {
                let seconds = (f64::from(drag.from.x - to.x) / drag.axis.scale()).max(-drag.axis.numbers[0]);
                self.zoom = Some((drag.axis.numbers.map(|time| time + seconds), state.shot_index()));
            }
            // A click on a key goes to it.
            DragKind::Grip(grip, _) if response.drag_stopped() && !drag.has_moved => {
                let key = grip.keys().first().filter(|&&key| state.sheet().has(key));
                canvas.pass.actions.extend(key.map(|&key| Action::Place(state.sheet().time(key))));
            }
            _ => {}
        }
        self.drag.take_if(|_| !response.dragged());
    }

    fn zoom_about(&mut self, state: &PreviewState, axis: Axis, x: f32, notches: f32) {
        if notches != 0.0 {
            let (about, [start, stop]) = (axis.number(x), axis.numbers);
            let length = ((stop - start) / libm::pow(ZOOM_A_NOTCH, notches.into())).clamp(ZOOMS[0], ZOOMS[1]);
            let start = (about - (about - start) * length / (stop - start)).max(0.0);
            self.zoom = Some(([start, start + length], state.shot_index()));
        }
    }
}
