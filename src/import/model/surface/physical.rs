//! Plain colors that stand in for glass and metal, which have nothing here to refract or to mirror. All are sRGB.

use glam::Vec3;

use crate::base::math;

/// The strength of the highlight by which clear glass is seen.
pub const GLASS_SHINE: f32 = 0.6;
/// The share of what is behind that shows through glass of a full color, and through clear glass.
const THROUGH_GLASS: [f32; 2] = [0.5, 0.85];
/// A little more than the 4% of light that anything but metal reflects.
const NONMETAL_SPECULAR: f32 = 0.25;
/// A metal has no diffuse color, but painters leave it about this much.
const METAL_DIFFUSE: f32 = 0.2;
/// The range of brightness over which one kind of surface gives way to the other.
const CHANGEOVER: f32 = 0.25;

pub fn glass_alpha(color: Vec3, transmission: f32) -> f32 {
    1.0 - transmission.clamp(0.0, 1.0) * math::lerp(THROUGH_GLASS[0], THROUGH_GLASS[1], color.min_element())
}

/// A specular-glossiness material keeps the color of a metal in its reflection.
pub fn with_metal(diffuse: Vec3, specular: Vec3) -> Vec3 {
    let is_dark = 1.0 - math::smoothstep((diffuse.max_element() - METAL_DIFFUSE) / CHANGEOVER);
    let is_mirror = math::smoothstep((specular.max_element() - NONMETAL_SPECULAR) / CHANGEOVER);
    diffuse.lerp(diffuse.max(specular), is_dark * is_mirror)
}
