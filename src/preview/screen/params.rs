//! A control for each of a script's parameters.

use glam::Vec2;

use super::framebuffer::ScreenRect;
use super::text::Face;
use super::{ACCENT, Control, DIM, HOVERED, RAISED, Screen, TEXT, packed};
use crate::base::Color;
use crate::preview::action::Action;
use crate::preview::state::PreviewState;
use crate::project::{Param, ParamValue};

/// Goes through a number's range, or a color's hues.
#[derive(Clone)]
pub struct Slider {
    param: Param,
    track: ScreenRect,
}

/// A number's range. One that the script leaves open reaches as far again as its default is from zero.
fn range(param: &Param) -> [f64; 2] {
    let ParamValue::Number(default) = param.default else { return [0.0, 1.0] };
    let room = if default == 0.0 { 1.0 } else { default.abs() };
    [param.min.unwrap_or(default - room), param.max.unwrap_or(default + room)]
}

/// Degrees of hue, then saturation, lightness and alpha.
fn hsla(text: &str) -> [f32; 4] {
    csscolorparser::parse(text).map_or([0.0; 4], |color| color.to_hsla())
}

/// A color with another hue, from 0 to 1. A grey gets enough color for the hue to show.
fn with_hue(text: &str, share: f64) -> Color {
    let [_, saturation, lightness, alpha] = hsla(text);
    let color =
        csscolorparser::Color::from_hsla(359.0 * share as f32, saturation.max(0.3), lightness.clamp(0.15, 0.9), alpha);
    Color(color.to_array().into())
}

impl Slider {
    pub fn drag_to(&self, mouse: Vec2) -> Action {
        let share = f64::from((mouse.x - self.track.x as f32) / self.track.width.max(1) as f32).clamp(0.0, 1.0);
        let text = if let ParamValue::Color(color) = &self.param.value {
            with_hue(color, share).to_hex()
        } else {
            let [low, high] = range(&self.param);
            let step =
                self.param.step.unwrap_or_else(|| libm::exp10(libm::log10((high - low).max(1e-6) / 100.0).floor()));
            let value = low + (share * (high - low) / step).round() * step;
            // Rounded again, or three steps of 0.1 would print as 0.30000000000000004.
            ((value * 1e9).round() / 1e9).clamp(low, high).to_string()
        };
        Action::Set(self.param.name.clone(), text)
    }
}

impl Screen {
    pub(super) fn param(&mut self, state: &PreviewState, param: &Param, column: &mut ScreenRect) {
        // What was chosen shows at once, before the script has run again.
        let chosen = state.overrides.params.iter().find(|chosen| chosen.0 == param.name);
        let value = chosen.and_then(|chosen| param.parse(&chosen.1).ok()).unwrap_or(param.value.clone());
        let mut row = column.cut_top(26);
        let field = row.cut_right(84).inset(0, 2);
        self.text(row, &param.name, Face::Body, TEXT);
        let set = |value: &ParamValue| Action::Set(param.name.clone(), value.to_string());
        if !param.choices.is_empty() {
            let next = param.choices.iter().position(|choice| *choice == value).map_or(0, |index| index + 1);
            return self.button(field, &value.to_string(), false, set(&param.choices[next % param.choices.len()]));
        }
        if let ParamValue::Bool(is_on) = value {
            return self.button(field, if is_on { "on" } else { "off" }, is_on, set(&ParamValue::Bool(!is_on)));
        }
        let typed = state.typing.as_ref().filter(|typing| typing.0 == param.name);
        let is_hovered = self.control(field, Control::Button(Action::Type(param.name.clone())));
        self.framebuffer.rounded(field, 5, if is_hovered || typed.is_some() { HOVERED } else { RAISED });
        match typed {
            Some((_, text)) => {
                let shown: String = text.chars().skip(text.chars().count().saturating_sub(9)).collect();
                self.centered(field.inset(4, 0), &format!("{shown}_"), Face::Code, ACCENT);
            }
            None => self.centered(field.inset(4, 0), &value.to_string(), Face::Code, TEXT),
        }
        if !matches!(value, ParamValue::Text(_)) {
            self.slider(Param { value, ..param.clone() }, column.cut_top(20));
        }
    }

    fn slider(&mut self, param: Param, row: ScreenRect) {
        let track = row.inset(7, 8);
        let [low, high] = range(&param);
        let (share, knob) = match &param.value {
            ParamValue::Color(text) => {
                for x in 0..track.width {
                    let hue = with_hue(text, f64::from(x) / f64::from(track.width));
                    self.framebuffer.fill(ScreenRect { x: track.x + x, width: 1, ..track }, packed(hue));
                }
                (hsla(text)[0] / 360.0, Color::parse(text).map_or(DIM, packed))
            }
            &ParamValue::Number(number) if high > low => {
                let share = ((number - low) / (high - low)).clamp(0.0, 1.0) as f32;
                self.framebuffer.rounded(track, 2, HOVERED);
                self.framebuffer.rounded(ScreenRect { width: (track.width as f32 * share) as i32, ..track }, 2, ACCENT);
                (share, TEXT)
            }
            _ => return,
        };
        let center = Vec2::new(track.x as f32 + track.width as f32 * share, track.center().y);
        self.framebuffer.disc(center, 7.0, TEXT);
        self.framebuffer.disc(center, 5.5, knob);
        self.control(row, Control::Slider(Slider { param, track }));
    }
}
