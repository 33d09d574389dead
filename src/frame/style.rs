//! How a shot is lit and drawn.

use glam::{Quat, Vec2, Vec3};
use serde::Serialize;

use crate::base::{Color, limits};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Shading {
    /// Two tones and an outline.
    #[default]
    Toon,
    Smooth,
    /// Colors as they are, unlit.
    Flat,
    /// Toon with hard pixels from a small palette.
    Pixel,
}

pub const SHADINGS: [(&str, Shading); 4] =
    [("toon", Shading::Toon), ("smooth", Shading::Smooth), ("flat", Shading::Flat), ("pixel", Shading::Pixel)];

/// How many times larger a picture can be drawn, to be averaged down.
pub const ANTIALIASING: [(&str, usize); 3] = [("1", 1), ("2", 2), ("4", 4)];

/// Toward the usual light, in the camera's axes.
const KEY_LIGHT: Vec3 = Vec3::new(-0.46, 0.5, 0.74);
/// The same where it casts shadows: higher, or they would hide behind what casts them.
const HIGH_LIGHT: Vec3 = Vec3::new(-0.4, 0.64, 0.66);

/// The longest that a shadow on the ground can be, in heights of what casts it.
const LONGEST_SHADOW: f32 = 2.0;

/// What the surfaces in a picture show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    Color,
    /// In the camera's axes.
    Normals,
    /// Their own colors, unlit.
    Albedo,
    /// In red, the tone: none for shade, half for light, and all for a highlight. In green, whether it has an outline.
    /// In blue, whether it takes the light at all.
    Tone,
}

/// One beside the key light. It adds to that, and casts no shadow.
#[derive(Clone, Copy, Debug)]
pub struct Light {
    /// Toward it, in the shot's space.
    pub from: Vec3,
    pub color: Color,
}

/// A light from behind, which catches one edge of things.
#[derive(Clone, Copy, Debug)]
pub struct Rim {
    /// Toward that edge. By default it is the upper one away from the key light.
    pub from: Option<Vec3>,
    /// Its alpha is its strength.
    pub color: Color,
    /// The share of a ball's radius that it covers.
    pub width: f32,
}

#[derive(Clone, Debug)]
pub struct Style {
    pub shading: Shading,
    /// A factor on the outline's width; by default 1 in the toon and pixel styles, and 0 in the others.
    pub outline: Option<f32>,
    pub outline_color: Color,
    /// The cosine of the least fold that is marked with a line, if any is.
    pub creases: Option<f32>,
    /// Whether a line runs between colors.
    pub borders: bool,
    /// Toward the light, in the shot's space. By default it is above and to the left of the camera.
    pub light: Option<Vec3>,
    pub light_color: Color,
    /// Multiplies colors on their unlit side.
    pub shade: Color,
    pub lights: Vec<Light>,
    pub rim: Option<Rim>,
    /// Whether things shade themselves and each other from the key light.
    pub cast_shadows: bool,
    /// The color of the shadow on the ground, if there is one.
    pub shadow: Option<Color>,
    pub shadow_follows_light: bool,
    /// The colors of the pixel style, in place of the built-in ones.
    pub palette: Option<Vec<Color>>,
    /// One of [`ANTIALIASING`]; by default it depends on the picture's size.
    pub antialias: Option<usize>,
    pub pass: Pass,
    /// Whether it will be seen at the size of a word, whatever its pixels, and so needs bolder lines and less detail.
    pub is_for_chat: bool,
}

impl Style {
    pub const OUTLINE: Color = Color::hex(0x2b1d3a);
    pub const SHADOW: Color = Color(glam::Vec4::new(0.16, 0.1, 0.3, 0.24));

    /// How far the shadow on the ground falls, in x and z, for each unit of height. By default a high sun keeps it
    /// under the feet.
    pub fn shadow_slant(&self, camera: Quat) -> Vec2 {
        if !self.shadow_follows_light {
            return Vec2::new(0.08, -0.06);
        }
        let light = self.toward_light(camera);
        (Vec2::new(light.x, light.z) / -light.y.max(1e-3)).clamp_length_max(LONGEST_SHADOW)
    }

    /// The unit vector toward the light, for a camera turned by `camera`.
    pub fn toward_light(&self, camera: Quat) -> Vec3 {
        self.light.unwrap_or(camera * if self.cast_shadows { HIGH_LIGHT } else { KEY_LIGHT }).normalize_or(Vec3::Y)
    }

    /// Turns the lights that were given a place in the shot.
    pub fn turn_lights(&mut self, turn: Quat) {
        let rim = self.rim.iter_mut().flat_map(|rim| &mut rim.from);
        for from in self.light.iter_mut().chain(rim).chain(self.lights.iter_mut().map(|light| &mut light.from)) {
            *from = turn * *from;
        }
    }

    /// How many times larger a picture is drawn. In a small one, every pixel is an edge.
    pub fn supersampling(&self, [width, height]: [usize; 2]) -> usize {
        let side = width.max(height);
        let usual = match side {
            ..=64 => 4,
            65..=256 => 2,
            _ => 1,
        };
        let wanted = if self.shading == Shading::Pixel { 1 } else { self.antialias.unwrap_or(usual) };
        // The rasteriser's integers hold no larger picture.
        [4, 2].into_iter().find(|&scale| scale <= wanted && scale * side <= limits::PICTURE_SIDE).unwrap_or(1)
    }

    /// In pixels, for a picture whose shorter side is `side`. Small pictures get relatively more, to stay legible.
    pub fn outline_width(&self, side: usize) -> f32 {
        let usual = if self.is_for_chat { 0.75 + side as f32 / 110.0 } else { 0.6 + side as f32 / 200.0 };
        match self.shading {
            Shading::Pixel => self.outline.unwrap_or(1.0),
            shading => self.outline.unwrap_or(f32::from(shading == Shading::Toon)) * usual,
        }
    }

    /// Whether a picture with this shorter side leaves out specks and shallow creases, which would only muddy it.
    pub fn drops_detail(&self, side: usize) -> bool {
        self.is_for_chat && side <= 64
    }
}

impl Default for Style {
    fn default() -> Self {
        Self {
            shading: Shading::default(),
            outline: None,
            outline_color: Self::OUTLINE,
            creases: None,
            borders: false,
            light: None,
            light_color: Color::WHITE,
            shade: Color::hex(0xd4bcdc),
            lights: Vec::new(),
            rim: None,
            cast_shadows: false,
            shadow: None,
            shadow_follows_light: false,
            palette: None,
            antialias: None,
            pass: Pass::Color,
            is_for_chat: false,
        }
    }
}
