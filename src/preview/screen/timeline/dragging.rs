//! What pressing and dragging in the timeline asks for.

use egui::{Modifiers, Pos2, Rect};
use glam::DVec2;

use super::axis::Axis;
use super::canvas::Grip;
use crate::preview::action::Action;
use crate::preview::edit::{Edit, KeyId};

/// Pixels that the mouse may stray in a click, and that a dot must go one way before it moves that way at all.
const SLACK: f32 = 4.0;

pub enum DragKind {
    Scrub,
    Loop,
    Pan,
    /// A box around keys, which are added to these.
    Select(Vec<KeyId>),
    /// With the keys that are selected.
    Grip(Grip, Vec<KeyId>),
}

pub struct Drag {
    pub kind: DragKind,
    pub from: Pos2,
    /// As it was at the press, so that a shot which grows does not slide under the mouse.
    pub axis: Axis,
    pub has_moved: bool,
}

impl Grip {
    pub fn keys(&self) -> &[KeyId] {
        match self {
            Self::Keys(keys) => keys,
            Self::Dot(dot, ..) => std::slice::from_ref(&dot.key),
            Self::Handle(..) | Self::End { .. } => &[],
        }
    }

    /// The selection once it is pressed. Its own keys come first, since the first is what snaps to a frame.
    pub fn selection(&self, before: &[KeyId], adds: bool) -> Vec<KeyId> {
        let own = self.keys();
        let keeps = adds || own.iter().all(|key| before.contains(key));
        own.iter().chain(before.iter().filter(|key| keeps && !own.contains(key))).copied().collect()
    }
}

impl Drag {
    /// `grips` are what a box can take in.
    pub fn pull(&mut self, to: Pos2, modifiers: Modifiers, grips: &[(Grip, Pos2)]) -> Option<Action> {
        let way = to - self.from;
        self.has_moved |= way.length() > SLACK;
        let [start, time] = [self.from.x, to.x].map(|x| self.axis.number(x));
        let edit = match &self.kind {
            DragKind::Scrub => return Some(Action::Seek(time)),
            DragKind::Pan => return None,
            DragKind::Loop => {
                return Some(Action::Loop(self.has_moved.then_some([start.min(time).max(0.0), start.max(time)])));
            }
            DragKind::Select(before) => {
                let inside = grips.iter().filter(|grip| Rect::from_two_pos(self.from, to).expand(3.0).contains(grip.1));
                let keys =
                    std::collections::BTreeSet::from_iter(inside.flat_map(|grip| grip.0.keys()).chain(before).copied());
                return Some(Action::Select(keys.into_iter().collect()));
            }
            DragKind::Grip(..) if !self.has_moved => return None,
            DragKind::Grip(Grip::Keys(_), keys) => Edit::Move { keys: keys.clone(), seconds: time - start },
            DragKind::Grip(Grip::End { own, other }, keys) => Edit::Scale {
                keys: keys.clone(),
                about: *other,
                factor: ((own + time - start - other) / (own - other)).max(0.01),
            },
            DragKind::Grip(Grip::Dot(dot, _, values), keys) => {
                let step = values.step(0.5);
                let value = ((dot.value + f64::from(way.y) / values.scale()) / step).round() * step;
                Edit::MoveDot {
                    dot: dot.clone(),
                    keys: keys.clone(),
                    seconds: if way.x.abs() > SLACK { time - start } else { 0.0 },
                    value: if way.y.abs() > SLACK { (value * 1e6).round() / 1e6 + 0.0 } else { dot.value },
                }
            }
            DragKind::Grip(Grip::Handle(handle, values), _) => {
                let tip = handle.tip + DVec2::new(time - start, f64::from(way.y) / values.scale());
                let (key, field, text) = handle.moved_to(tip, modifiers.ctrl);
                Edit::SetField { key, field, text }
            }
        };
        Some(Action::Drag(edit))
    }
}
