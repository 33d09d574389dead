//! How a surface looks.

use std::sync::Arc;

use super::Texture;
use crate::base::Color;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// Drawn where alpha reaches this value, and nowhere else.
    Mask(f32),
    Blend,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub color: Color,
    /// The color on the unlit side, in place of one worked out from the light.
    pub shade: Option<Color>,
    /// Multiplies the color.
    pub texture: Option<Arc<Texture>>,
    pub alpha: Alpha,
    pub double_sided: bool,
    pub unlit: bool,
    /// A factor on the width of the outline.
    pub outline: f32,
    /// The strength of the highlight, from 0 to 1.
    pub shine: f32,
}

impl Material {
    pub const DEFAULT_COLOR: Color = Color::hex(0xffb454);

    pub fn colored(color: Color) -> Self {
        let alpha = if color.alpha() < 1.0 { Alpha::Blend } else { Alpha::Opaque };
        Self { color, shade: None, texture: None, alpha, double_sided: false, unlit: false, outline: 1.0, shine: 0.0 }
    }

    /// A picture, shown exactly as drawn from either side.
    pub fn picture(texture: Arc<Texture>) -> Self {
        let plain = Self::colored(Color::WHITE);
        Self { texture: Some(texture), alpha: Alpha::Blend, double_sided: true, unlit: true, outline: 0.0, ..plain }
    }
}
