//! A shot's lights, as a script describes them: every value may change with time.

use glam::Vec3;

use crate::base::Color;
use crate::curve::Curve;
use crate::frame::{Light, Rim, Style};

/// What is left out stays as the style has it.
#[derive(Clone, Default)]
pub struct LightingSpec {
    pub from: Option<Curve<Vec3>>,
    pub color: Option<Curve<Color>>,
    pub shade: Option<Curve<Color>>,
    pub lights: Vec<LightSpec>,
    pub rim: Option<RimSpec>,
}

#[derive(Clone)]
pub struct LightSpec {
    pub from: Curve<Vec3>,
    pub color: Curve<Color>,
}

#[derive(Clone)]
pub struct RimSpec {
    pub from: Option<Curve<Vec3>>,
    pub color: Curve<Color>,
    pub width: Curve<f32>,
}

impl Default for RimSpec {
    fn default() -> Self {
        Self { from: None, color: Curve::constant(Color::hex(0xfff4e0).with_alpha(0.6)), width: Curve::constant(0.13) }
    }
}

impl LightingSpec {
    pub fn lit(&self, style: &Style, time: f64) -> Style {
        let or = |color: &Option<Curve<Color>>, usual: Color| color.as_ref().map_or(usual, |color| color.at(time));
        Style {
            light: self.from.as_ref().map(|from| from.at(time)),
            light_color: or(&self.color, style.light_color),
            shade: or(&self.shade, style.shade),
            lights: self
                .lights
                .iter()
                .map(|light| Light { from: light.from.at(time), color: light.color.at(time) })
                .collect(),
            rim: self.rim.as_ref().map(|rim| Rim {
                from: rim.from.as_ref().map(|from| from.at(time)),
                color: rim.color.at(time),
                width: rim.width.at(time).clamp(0.0, 1.0),
            }),
            ..style.clone()
        }
    }
}
