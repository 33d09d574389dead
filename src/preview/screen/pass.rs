//! One run over the panels: the state that they show, and what they ask for.

use egui::{Align, Button, Event, Layout, Pos2, Rect, Response, RichText, Ui, UiBuilder, vec2};

use super::style::{ACCENT, CODE, DIM, PANEL};
use crate::preview::action::Action;
use crate::preview::state::PreviewState;
use crate::scene::ActorJoint;

pub struct Pass<'a> {
    pub state: &'a PreviewState,
    pub actions: Vec<Action>,
    /// Where each thing that can be pressed is, by name, for `--trace`.
    pub places: Vec<(String, Pos2)>,
    /// What to say about the thing under the mouse.
    pub tips: Vec<String>,
    /// The bone whose name is under the mouse.
    pub pointed: Option<ActorJoint>,
}

impl<'a> Pass<'a> {
    pub fn new(state: &'a PreviewState) -> Self {
        Self { state, actions: Vec::new(), places: Vec::new(), tips: Vec::new(), pointed: None }
    }

    pub fn act(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub fn place(&mut self, name: impl Into<String>, at: Pos2) {
        self.places.push((name.into(), at));
    }

    /// Notes where a widget is, and returns whether it was clicked.
    pub fn named(&mut self, ui: &Ui, name: &str, response: &Response) -> bool {
        if ui.is_visible() && ui.clip_rect().contains(response.rect.center()) {
            self.place(name, response.rect.center());
        }
        response.clicked()
    }

    pub fn is_clicked(&mut self, ui: &mut Ui, label: &str, is_on: bool) -> bool {
        let response = ui.add(toggle(label, is_on));
        self.named(ui, label, &response)
    }

    pub fn button(&mut self, ui: &mut Ui, label: &str, is_on: bool, action: Action) {
        if self.is_clicked(ui, label, is_on) {
            self.act(action);
        }
    }

    /// A button of some width, with its key at the right.
    pub fn chip(&mut self, ui: &mut Ui, width: f32, (label, key): (&str, &str), is_on: bool, action: Action) {
        let key = RichText::new(key).font(CODE).color(if is_on { PANEL } else { DIM });
        let response = ui.add_sized([width, 24.0], toggle(label, is_on).right_text(key).truncate());
        if self.named(ui, label, &response) {
            self.act(action);
        }
    }

    pub fn tip(&mut self, response: &Response, text: impl Into<String>) {
        if response.hovered() {
            self.tips.push(text.into());
        }
    }
}

pub fn toggle<'a>(label: &'a str, is_on: bool) -> Button<'a> {
    if is_on { Button::new(RichText::new(label).color(PANEL)).fill(ACCENT) } else { Button::new(label) }
}

pub fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(title).small().color(DIM));
}

/// Lays widgets out in an area, and cuts off what does not fit.
pub fn within<T>(ui: &mut Ui, name: &str, area: Rect, layout: Layout, add: impl FnOnce(&mut Ui) -> T) -> T {
    let mut inner = ui.new_child(UiBuilder::new().id_salt(name).max_rect(area).layout(layout));
    inner.shrink_clip_rect(area.expand2(vec2(2.0, 0.0)));
    add(&mut inner)
}

/// A row of widgets from the right end of an area, and then one from its left in the room that remains.
pub fn two_ended(
    ui: &mut Ui,
    pass: &mut Pass,
    area: Rect,
    right: impl FnOnce(&mut Ui, &mut Pass),
    left: impl FnOnce(&mut Ui, &mut Pass),
) {
    let name = format!("{}", area.top() as i32);
    let rest = within(ui, &format!("right {name}"), area, Layout::right_to_left(Align::Center), |ui| {
        right(ui, pass);
        area.with_max_x(ui.cursor().right().max(area.left()))
    });
    within(ui, &format!("left {name}"), rest, Layout::left_to_right(Align::Center), |ui| left(ui, pass));
}

/// The notches that the wheel has turned away from the user, unsmoothed.
pub fn wheel(ui: &Ui) -> f32 {
    let notches = |event: &Event| if let Event::MouseWheel { delta, .. } = event { delta.y } else { 0.0 };
    ui.input(|input| input.events.iter().map(notches).sum())
}
