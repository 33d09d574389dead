//! Keys and the mouse as the window system reports them, turned into actions and into events for the panels.

use std::time::{Duration, Instant};

use egui::{Event, Modifiers, MouseWheelUnit, PointerButton, TouchPhase};
use glam::Vec2;
use minifb::Key;

use super::action::{Action, DIGITS};
use super::clicks::Click;
use super::state::PreviewState;
use crate::motion::gait::Intent;
use crate::motion::take::RATE;

/// How much later than minifb another connection may hear of a press.
const CLICK_DELAY: Duration = Duration::from_millis(30);

pub enum KeyEvent {
    Key(Key, bool),
    Letter(char),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mouse {
    pub at: Vec2,
    pub left: bool,
    /// The right button or the middle one.
    pub other: bool,
    /// Notches away from the user.
    pub wheel: f32,
}

#[derive(Default)]
pub struct InputState {
    held: Vec<Key>,
    mouse: Mouse,
    /// When the left button was last seen to be down.
    last_down: Option<Instant>,
}

impl InputState {
    fn holds(&self, keys: &[Key]) -> bool {
        keys.iter().any(|key| self.held.contains(key))
    }

    fn shift(&self) -> bool {
        self.holds(&[Key::LeftShift, Key::RightShift])
    }

    /// Keys that are let go while another window has the keyboard are never heard of.
    pub fn release_keys(&mut self) {
        self.held.clear();
    }

    /// Lets time pass with the keys as they are. Returns whether the picture has changed.
    pub fn advance(&self, seconds: f64, state: &mut PreviewState) -> bool {
        let axis = |more, less| f32::from(self.holds(&[more])) - f32::from(self.holds(&[less]));
        let intent = Intent { forward: axis(Key::W, Key::S), turn: axis(Key::A, Key::D), run: self.shift() };
        // A tick at a time, so that a held digit does not lapse while a slow picture is drawn.
        let ticks = (seconds * RATE).ceil().max(1.0);
        let mut has_changed = false;
        for _ in 0..ticks as usize {
            if let Some(performance) = &mut state.performance {
                for (digit, key) in DIGITS.into_iter().enumerate() {
                    if self.holds(&[key]) {
                        performance.hold(digit);
                    }
                }
            }
            has_changed |= state.advance(seconds / ticks, intent);
        }
        has_changed
    }

    pub fn modifiers(&self) -> Modifiers {
        let ctrl = self.holds(&[Key::LeftCtrl, Key::RightCtrl, Key::LeftSuper, Key::RightSuper]);
        Modifiers { ctrl, command: ctrl, shift: self.shift(), ..Modifiers::NONE }
    }

    /// Does what a key stands for, or, while a field is being typed in, returns it for that.
    pub fn key_event(&mut self, key_event: KeyEvent, is_typing: bool, state: &mut PreviewState) -> Option<Event> {
        let (key, pressed) = match key_event {
            KeyEvent::Key(key, pressed) => (key, pressed),
            KeyEvent::Letter(letter) => {
                return (is_typing && !letter.is_control() && !self.modifiers().ctrl)
                    .then(|| Event::Text(letter.into()));
            }
        };
        let repeat = self.holds(&[key]);
        self.held.retain(|held| *held != key);
        self.held.extend(pressed.then_some(key));
        let modifiers = self.modifiers();
        if is_typing && !(modifiers.ctrl && [Key::S, Key::Q].contains(&key)) {
            let key = egui::Key::from_name(format!("{key:?}").trim_start_matches("NumPad"))?;
            return Some(Event::Key { key, physical_key: None, pressed, repeat, modifiers });
        }
        let emotes_from = state.performance.as_ref().map(|performance| performance.first_emote);
        let action = Action::of_key(key, modifiers.shift, modifiers.ctrl, emotes_from)?;
        if pressed && (!repeat || action.repeats()) && !state.is_dragging() {
            state.attempt(|state| state.act(action));
        }
        None
    }

    fn button(&self, at: Vec2, button: PointerButton, pressed: bool) -> Event {
        Event::PointerButton { pos: at.to_array().into(), button, pressed, modifiers: self.modifiers() }
    }

    /// What has changed since the last poll. Moves over other windows matter only as the mouse leaves this one.
    pub fn point(&mut self, mut mouse: Mouse, size: Vec2) -> Vec<Event> {
        let wheel = std::mem::take(&mut mouse.wheel);
        let before = std::mem::replace(&mut self.mouse, mouse);
        if mouse.left {
            self.last_down = Some(Instant::now());
        }
        let counts = |own: Mouse| own.left || own.other || own.at.cmpge(Vec2::ZERO).all() && own.at.cmplt(size).all();
        let buttons =
            [(PointerButton::Primary, before.left, mouse.left), (PointerButton::Secondary, before.other, mouse.other)];
        let changes = |is_down: bool| {
            buttons.into_iter().filter(move |own| own.1 != is_down && own.2 == is_down).map(|own| own.0)
        };
        // A release counts from before the move and a press from after it, so that a hasty click stays on its button.
        let mut events = Vec::from_iter(changes(false).map(|button| self.button(before.at, button, false)));
        if mouse.at != before.at && (counts(mouse) || counts(before)) {
            events.push(Event::PointerMoved(mouse.at.to_array().into()));
        }
        if wheel != 0.0 {
            let (unit, delta, phase) = (MouseWheelUnit::Line, egui::vec2(0.0, wheel), TouchPhase::Move);
            events.push(Event::MouseWheel { unit, delta, phase, modifiers: self.modifiers() });
        }
        events.extend(changes(true).map(|button| self.button(mouse.at, button, true)));
        events
    }

    /// The events of a click that fell between two polls.
    pub fn missed(&self, Click { began, at }: Click) -> Vec<Event> {
        if self.last_down.is_some_and(|seen| seen + CLICK_DELAY > began) {
            return Vec::new();
        }
        let [to, back] = [at, self.mouse.at].map(|place| Event::PointerMoved(place.to_array().into()));
        vec![to, self.button(at, PointerButton::Primary, true), self.button(at, PointerButton::Primary, false), back]
    }
}
