//! How a surface looks.

use std::sync::{Arc, LazyLock};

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

type DecodeTexture = Box<dyn FnOnce() -> Option<Arc<Texture>> + Send>;

/// Normals in the axes of the texture: red along u, green against v, and blue out of the surface.
pub struct NormalMap {
    /// Decoded when it is first drawn, since most styles never draw it. Nothing if that fails.
    pub texture: LazyLock<Option<Arc<Texture>>, DecodeTexture>,
    /// A factor on the slopes.
    pub scale: f32,
}

impl PartialEq for NormalMap {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Debug for NormalMap {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("NormalMap")
    }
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
    /// That of the band of shine that hair has.
    pub sheen: f32,
    pub normal_map: Option<Arc<NormalMap>>,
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
            sheen: 0.0,
            normal_map: None,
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
