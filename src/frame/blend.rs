//! Blend modes: how a layer's color mixes with the color under it. The formulas are those of the W3C's "Compositing
//! and Blending Level 1", and of Photoshop for the modes that it lacks. Colors are sRGB, from 0 to 1.

use glam::Vec3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BlendMode {
    #[default]
    Normal,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
    Hue,
    Saturation,
    Color,
    Luminosity,
    Add,
    Subtract,
    Divide,
    LinearBurn,
    LinearLight,
    VividLight,
    PinLight,
    DarkerColor,
    LighterColor,
}

/// As scripts name them.
pub const BLEND_MODES: [(&str, BlendMode); 25] = [
    ("normal", BlendMode::Normal),
    ("multiply", BlendMode::Multiply),
    ("screen", BlendMode::Screen),
    ("overlay", BlendMode::Overlay),
    ("darken", BlendMode::Darken),
    ("lighten", BlendMode::Lighten),
    ("color_dodge", BlendMode::ColorDodge),
    ("color_burn", BlendMode::ColorBurn),
    ("hard_light", BlendMode::HardLight),
    ("soft_light", BlendMode::SoftLight),
    ("difference", BlendMode::Difference),
    ("exclusion", BlendMode::Exclusion),
    ("hue", BlendMode::Hue),
    ("saturation", BlendMode::Saturation),
    ("color", BlendMode::Color),
    ("luminosity", BlendMode::Luminosity),
    ("add", BlendMode::Add),
    ("subtract", BlendMode::Subtract),
    ("divide", BlendMode::Divide),
    ("linear_burn", BlendMode::LinearBurn),
    ("linear_light", BlendMode::LinearLight),
    ("vivid_light", BlendMode::VividLight),
    ("pin_light", BlendMode::PinLight),
    ("darker_color", BlendMode::DarkerColor),
    ("lighter_color", BlendMode::LighterColor),
];

impl BlendMode {
    /// The color where an opaque `top` lies on an opaque `under`.
    pub fn mix(self, under: Vec3, top: Vec3) -> Vec3 {
        let each = |mix: fn(f32, f32) -> f32| Vec3::new(mix(under.x, top.x), mix(under.y, top.y), mix(under.z, top.z));
        match self {
            Self::Normal => top,
            Self::Multiply => under * top,
            Self::Screen => each(screen),
            Self::Overlay => each(|under, top| hard_light(top, under)),
            Self::Darken => under.min(top),
            Self::Lighten => under.max(top),
            Self::ColorDodge => each(dodge),
            Self::ColorBurn => each(burn),
            Self::HardLight => each(hard_light),
            Self::SoftLight => each(soft_light),
            Self::Difference => (under - top).abs(),
            Self::Exclusion => under + top - 2.0 * under * top,
            Self::Hue => with_luminosity(with_saturation(top, saturation(under)), luminosity(under)),
            Self::Saturation => with_luminosity(with_saturation(under, saturation(top)), luminosity(under)),
            Self::Color => with_luminosity(top, luminosity(under)),
            Self::Luminosity => with_luminosity(under, luminosity(top)),
            Self::Add => (under + top).min(Vec3::ONE),
            Self::Subtract => (under - top).max(Vec3::ZERO),
            Self::Divide => each(|under, top| dodge(under, 1.0 - top)),
            Self::LinearBurn => (under + top - 1.0).max(Vec3::ZERO),
            Self::LinearLight => (under + 2.0 * top - 1.0).clamp(Vec3::ZERO, Vec3::ONE),
            Self::VividLight => each(vivid_light),
            Self::PinLight => under.clamp(2.0 * top - 1.0, 2.0 * top),
            Self::DarkerColor if luminosity(top) < luminosity(under) => top,
            Self::LighterColor if luminosity(top) > luminosity(under) => top,
            Self::DarkerColor | Self::LighterColor => under,
        }
    }
}

fn screen(under: f32, top: f32) -> f32 {
    under + top - under * top
}

fn hard_light(under: f32, top: f32) -> f32 {
    if top <= 0.5 { under * 2.0 * top } else { screen(under, 2.0 * top - 1.0) }
}

/// Black stays black, even under white.
fn dodge(under: f32, top: f32) -> f32 {
    (under / (1.0 - top).max(1e-6)).min(1.0)
}

fn burn(under: f32, top: f32) -> f32 {
    1.0 - dodge(1.0 - under, 1.0 - top)
}

/// As in Photoshop, pure black or white on top wins outright.
fn vivid_light(under: f32, top: f32) -> f32 {
    match top {
        ..=0.0 | 1.0.. => top,
        ..=0.5 => burn(under, 2.0 * top),
        _ => dodge(under, 2.0 * top - 1.0),
    }
}

fn soft_light(under: f32, top: f32) -> f32 {
    if top <= 0.5 {
        return under - (1.0 - 2.0 * top) * under * (1.0 - under);
    }
    // A square root, with a cubic in place of its steep start.
    let lightened = if under <= 0.25 { ((16.0 * under - 12.0) * under + 4.0) * under } else { under.sqrt() };
    under + (2.0 * top - 1.0) * (lightened - under)
}

fn luminosity(color: Vec3) -> f32 {
    0.3 * color.x + 0.59 * color.y + 0.11 * color.z
}

fn saturation(color: Vec3) -> f32 {
    color.max_element() - color.min_element()
}

fn with_saturation(color: Vec3, wanted: f32) -> Vec3 {
    (color - color.min_element()) * (wanted / saturation(color).max(1e-6))
}

/// Shifts all channels alike. If that leaves the range, it draws them toward the gray of the same luminosity.
fn with_luminosity(color: Vec3, wanted: f32) -> Vec3 {
    let chroma = color - luminosity(color);
    let room_below = wanted / (-chroma.min_element()).max(1e-6);
    let room_above = (1.0 - wanted) / chroma.max_element().max(1e-6);
    wanted + chroma * room_below.min(room_above).min(1.0)
}
