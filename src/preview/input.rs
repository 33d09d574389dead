//! Keys and the mouse as the window system reports them, turned into actions and into events for the panels.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase};
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{self, KeyCode, ModifiersState, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use super::action::{Action, DIGITS};
use super::screen::Screen;
use super::state::PreviewState;
use crate::motion::gait::Intent;
use crate::motion::take::RATE;

/// The points that a touchpad scrolls for one notch of a wheel, and the most notches in one event.
const NOTCH: f32 = 30.0;
const MOST_NOTCHES: f32 = 3.0;

#[derive(Default)]
pub struct InputState {
    /// With where each is, since the layout may change before it is let go.
    held: Vec<(PhysicalKey, Key)>,
    modifiers: ModifiersState,
    /// In points.
    mouse: Pos2,
}

/// What a key says with no modifier. It goes by its place on a US keyboard if that is no Latin letter or sign, as in
/// Russian; and always in the row of digits, where French has signs.
fn shortcut_key(says: &keyboard::Key, place: PhysicalKey) -> Option<Key> {
    let by_place = match place {
        PhysicalKey::Code(code) => Key::from_name(format!("{code:?}").trim_start_matches("Key")),
        PhysicalKey::Unidentified(_) => None,
    };
    let is_numpad = matches!(place, PhysicalKey::Code(code) if format!("{code:?}").starts_with("Numpad"));
    match says {
        _ if !is_numpad && by_place.is_some_and(|key| key == Key::Num0 || DIGITS.contains(&key)) => by_place,
        keyboard::Key::Named(name) => Key::from_name(&format!("{name:?}")),
        keyboard::Key::Character(text) if text.is_ascii() => {
            Key::from_name(text).or(by_place.filter(|_| place == KeyCode::Minus))
        }
        _ => by_place,
    }
}

impl InputState {
    fn holds(&self, key: Key) -> bool {
        self.held.iter().any(|held| held.1 == key)
    }

    /// Lets time pass with the keys as they are. Returns whether the picture has changed.
    pub fn advance(&self, seconds: f64, state: &mut PreviewState) -> bool {
        let axis = |more, less| f32::from(self.holds(more)) - f32::from(self.holds(less));
        let intent =
            Intent { forward: axis(Key::W, Key::S), turn: axis(Key::A, Key::D), run: self.modifiers.shift_key() };
        // A tick at a time, so that a held digit does not lapse while a slow picture is drawn.
        let ticks = (seconds * RATE).ceil().max(1.0);
        let mut has_changed = false;
        for _ in 0..ticks as usize {
            if let Some(performance) = &mut state.performance {
                for (digit, key) in DIGITS.into_iter().enumerate() {
                    if self.holds(key) {
                        performance.hold(digit);
                    }
                }
            }
            has_changed |= state.advance(seconds / ticks, intent);
        }
        has_changed
    }

    /// Cmd counts as Ctrl.
    pub fn modifiers(&self) -> Modifiers {
        let ctrl = self.modifiers.control_key() || self.modifiers.super_key();
        Modifiers { ctrl, command: ctrl, shift: self.modifiers.shift_key(), ..Modifiers::NONE }
    }

    /// Does what a shortcut stands for, and returns what is for the panels. `density` is the pixels in a point.
    pub fn translate(
        &mut self,
        event: &WindowEvent,
        density: f32,
        screen: &Screen,
        state: &mut PreviewState,
    ) -> Vec<Event> {
        let modifiers = self.modifiers();
        let for_panels = match event {
            WindowEvent::KeyboardInput { event, is_synthetic, .. } if !(*is_synthetic && event.state.is_pressed()) => {
                return self.key(event, screen, state);
            }
            WindowEvent::ModifiersChanged(changed) => {
                self.modifiers = changed.state();
                None
            }
            // Keys that are let go while another window has the keyboard are never heard of.
            WindowEvent::Focused(false) => {
                (self.held, self.modifiers) = Default::default();
                None
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.mouse = Pos2::new(position.x as f32, position.y as f32) / density;
                Some(Event::PointerMoved(self.mouse))
            }
            WindowEvent::CursorLeft { .. } if !state.is_dragging() => Some(Event::PointerGone),
            WindowEvent::MouseInput { state, button, .. } => {
                let button =
                    if *button == MouseButton::Left { PointerButton::Primary } else { PointerButton::Secondary };
                Some(Event::PointerButton { pos: self.mouse, button, pressed: state.is_pressed(), modifiers })
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => *lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / density / NOTCH,
                };
                let delta = egui::vec2(0.0, notches.clamp(-MOST_NOTCHES, MOST_NOTCHES));
                Some(Event::MouseWheel { unit: MouseWheelUnit::Line, delta, phase: TouchPhase::Move, modifiers })
            }
            _ => None,
        };
        Vec::from_iter(for_panels)
    }

    fn key(&mut self, event: &KeyEvent, screen: &Screen, state: &mut PreviewState) -> Vec<Event> {
        let (pressed, repeat, modifiers) = (event.state.is_pressed(), event.repeat, self.modifiers());
        // With Num Lock, the number pad has digits only once that modifier is applied.
        let is_on_pad = event.location == keyboard::KeyLocation::Numpad;
        let says = if is_on_pad { event.logical_key.clone() } else { event.key_without_modifiers() };
        let key = shortcut_key(&says, event.physical_key);
        self.held.retain(|held| held.0 != event.physical_key);
        self.held.extend(key.filter(|_| pressed).map(|key| (event.physical_key, key)));
        if screen.takes(key) && !(modifiers.ctrl && matches!(key, Some(Key::S | Key::Q))) {
            let text =
                event.text.as_ref().filter(|text| pressed && !modifiers.ctrl && !text.contains(char::is_control));
            let key = key.map(|key| Event::Key { key, physical_key: None, pressed, repeat, modifiers });
            return key.into_iter().chain(text.map(|text| Event::Text(text.to_string()))).collect();
        }
        let emotes_from = state.performance.as_ref().map(|performance| performance.first_emote);
        if let Some(action) = key.and_then(|key| Action::of_key(key, modifiers.shift, modifiers.ctrl, emotes_from))
            && pressed
            && (!repeat || action.repeats())
            && !state.is_dragging()
        {
            state.attempt(|state| state.act(action));
        }
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortcut_follows_what_its_key_says_or_else_its_place() {
        let cases = [
            ("German", "z", KeyCode::KeyY, Some(Key::Z)),
            ("French", "a", KeyCode::KeyQ, Some(Key::A)),
            ("French", "é", KeyCode::Digit2, Some(Key::Num2)),
            ("French", "-", KeyCode::Digit6, Some(Key::Num6)),
            ("French", ")", KeyCode::Minus, Some(Key::Minus)),
            ("French", ",", KeyCode::KeyM, Some(Key::Comma)),
            ("Russian", "з", KeyCode::KeyP, Some(Key::P)),
            ("Russian", "й", KeyCode::KeyQ, Some(Key::Q)),
        ];
        for (layout, says, place, wanted) in cases {
            assert_eq!(shortcut_key(&keyboard::Key::Character(says.into()), place.into()), wanted, "{layout} {says}");
        }
    }
}
