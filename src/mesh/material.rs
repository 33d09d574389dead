//! How a surface looks.

use std::sync::Arc;

use super::{SourceMaterial, Texture};
use crate::base::Color;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// Drawn where alpha reaches this value, and nowhere else.
    Mask(f32),
    Blend,
}

/// Light that a surface gives off, in shade as well.
#[derive(Clone, Debug, PartialEq)]
pub struct Glow {
    pub color: Color,
    /// Multiplies the color. It is opaque.
    pub texture: Option<Arc<Texture>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub color: Color,
    /// The color on the unlit side, in place of one worked out from the light.
    pub shade: Option<Color>,
    /// Multiplies the color.
    pub texture: Option<Arc<Texture>>,
    pub glow: Option<Glow>,
    pub alpha: Alpha,
    pub double_sided: bool,
    pub unlit: bool,
    /// A factor on the width of the outline.
    pub outline: f32,
    /// In place of the style's usual one.
    pub outline_color: Option<Color>,
    /// The strength of the highlight, from 0 to 1.
    pub shine: f32,
    /// If it came from a model's file.
    pub source: Option<Arc<SourceMaterial>>,
}

impl Material {
    pub const DEFAULT_COLOR: Color = Color::hex(0xffb454);

    pub fn colored(color: Color) -> Self {
        let alpha = if color.alpha() < 1.0 { Alpha::Blend } else { Alpha::Opaque };
        Self {
            color,
            shade: None,
            texture: None,
            glow: None,
            alpha,
            double_sided: false,
            unlit: false,
            outline: 1.0,
            outline_color: None,
            shine: 0.0,
            source: None,
        }
    }

    pub fn textures(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.texture.iter().chain(self.glow.iter().flat_map(|glow| &glow.texture))
    }

    /// A picture, shown exactly as drawn from either side.
    pub fn picture(texture: Arc<Texture>) -> Self {
        let plain = Self::colored(Color::WHITE);
        Self { texture: Some(texture), alpha: Alpha::Blend, double_sided: true, unlit: true, outline: 0.0, ..plain }
    }
}
