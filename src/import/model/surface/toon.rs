//! MToon, the material of VRM avatars: its shade and its outline.

use glam::{Vec2, Vec3, Vec4};

use super::schema::{OutlineMode, Toon};
use crate::base::Color;
use crate::mesh::{Material, Texture};

/// The width of Limber's own outline on a whole figure: in meters, or as a share of the picture's height.
const USUAL_WIDTH: f32 = 0.005;
/// Factors on that. Avatars are tuned for close-ups, and their true widths would vanish in an emote.
const WIDTHS: [f32; 2] = [0.5, 2.0];
/// Places along each side at which a texture is looked at.
const PROBES: u16 = 16;

/// `shade_ratio` is how much darker the texture of the shade is than the material's own, which is drawn in its place.
pub fn apply(material: &mut Material, given: &Toon, shade_ratio: Vec3) {
    let srgb = |linear: [f32; 3]| Color::from_linear(Vec3::from(linear).extend(1.0)).0;
    material.shade = Some(Color(srgb(given.shade_color_factor.unwrap_or([1.0; 3])) * shade_ratio.extend(1.0)));
    if given.outline_width_mode == OutlineMode::None || given.outline_width_factor <= 0.0 {
        material.outline = 0.0;
        return;
    }
    material.outline = (given.outline_width_factor / USUAL_WIDTH).clamp(WIDTHS[0], WIDTHS[1]);
    let surface = material.color.0.truncate() * material.texture.as_deref().map_or(Vec3::ONE, mean_color);
    let mixed = Vec3::ONE.lerp(surface, given.outline_lighting_mix_factor.unwrap_or(1.0).clamp(0.0, 1.0));
    material.outline_color = Some(Color(srgb(given.outline_color_factor) * mixed.extend(1.0)));
}

/// Of what is not clear.
pub fn mean_color(texture: &Texture) -> Vec3 {
    let place =
        |index: u16| (Vec2::new(f32::from(index % PROBES), f32::from(index / PROBES)) + 0.5) / f32::from(PROBES);
    let sum: Vec4 = (0..PROBES * PROBES).map(|index| texture.color_at(place(index))).sum();
    if sum.w > 0.0 { sum.truncate() / sum.w } else { Vec3::ONE }
}
