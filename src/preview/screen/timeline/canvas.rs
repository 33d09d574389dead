//! What the parts of the timeline draw with, and the things in it that can be taken hold of.

use egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};

use super::axis::Axis;
use crate::preview::edit::{CurveHandle, Dot, KeyId, Stack};
use crate::preview::screen::pass::Pass;
use crate::preview::screen::style::{ACCENT, DIM, LOCKED, SMALL, TEXT};

pub const LANE: f32 = 17.0;

#[derive(Clone)]
pub enum Grip {
    Keys(Vec<KeyId>),
    /// In the curve editor, each with its curve's name and the axis of its values.
    Dot(Dot, String, Axis),
    Handle(CurveHandle, Axis),
    /// One end of the selection, and the time of the other.
    End {
        own: f64,
        other: f64,
    },
}

pub struct Canvas<'a, 'b> {
    pub pass: &'a mut Pass<'b>,
    /// It is cut off at the ends of the lanes.
    pub painter: Painter,
    pub labels: Painter,
    pub axis: Axis,
    /// Nothing while something is dragged.
    pub mouse: Option<Pos2>,
    pub grips: Vec<(Grip, Pos2)>,
}

impl Canvas<'_, '_> {
    pub fn is_near(&self, point: Pos2) -> bool {
        self.mouse.is_some_and(|mouse| (mouse - point).abs().max_elem() < 7.0)
    }

    pub fn tip_near(&mut self, point: Pos2, text: impl FnOnce() -> String) {
        if self.is_near(point) {
            self.pass.tips.push(text());
        }
    }

    pub fn add_grip(&mut self, name: String, grip: Grip, at: Pos2) {
        if self.painter.clip_rect().contains(at) {
            self.pass.place(name, at);
            self.grips.push((grip, at));
        }
    }

    pub fn label(&self, text: &str, lane: Rect, is_chosen: bool) {
        let at = egui::pos2(self.labels.clip_rect().left(), lane.center().y);
        self.labels.text(at, Align2::LEFT_CENTER, text, SMALL, if is_chosen { ACCENT } else { DIM });
    }

    pub fn diamond(&self, center: Pos2, radius: f32, color: Color32) {
        let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)];
        self.painter.add(Shape::convex_polygon(corners.map(|way| center + way * radius).to_vec(), color, Stroke::NONE));
    }

    /// The keys of one row.
    pub fn stacks(&mut self, row: &str, stacks: &[Stack], lane: Rect) {
        let state = self.pass.state;
        for (number, stack) in (1..).zip(stacks) {
            let at = self.axis.on(lane, stack.time);
            let (radius, color) = match &stack.free[..] {
                [] => (4.5, LOCKED),
                free if free.iter().any(|key| state.selection.contains(key)) => (6.5, ACCENT),
                _ => (if self.is_near(at) { 6.5 } else { 5.5 }, TEXT),
            };
            self.diamond(at, radius, color);
            self.tip_near(at, || state.sheet().describe(*stack.free.first().unwrap_or(&stack.keys[0])));
            if !stack.free.is_empty() {
                self.add_grip(format!("key {number} of {row}"), Grip::Keys(stack.free.clone()), at);
            }
        }
    }
}
