//! How what is known at a triangle's corners changes from pixel to pixel.

use glam::{Vec2, Vec3A, Vec4};

use super::lanes::each;
use super::sampler::TextureSampler;
use crate::mesh::{Mesh, Texture};

/// The change in each corner's weight for a pixel across, and for one down.
pub(super) struct Gradient([Vec3A; 2]);

impl Gradient {
    /// A weight is an area a over the total t, so by the quotient rule its change is (a′ − a t′ / t) / t.
    #[inline(always)]
    pub fn new(areas: [Vec3A; 3]) -> Self {
        let per_total = 1.0 / areas[0].element_sum();
        Self(each!(axis in [1, 2] => (areas[axis] - areas[0] * (areas[axis].element_sum() * per_total)) * per_total))
    }

    /// Of something that has a value at each corner.
    #[inline(always)]
    pub fn of(&self, values: Vec3A) -> Vec2 {
        Vec2::new(self.0[0].dot(values), self.0[1].dot(values))
    }
}

/// A texture at the detail that a triangle needs, with the u and v of the corners.
#[inline(always)]
pub(super) fn mapped<'a>(
    texture: &'a Texture,
    mesh: &Mesh,
    corners: [usize; 3],
    gradient: &Gradient,
) -> (TextureSampler<'a>, [Vec3A; 2]) {
    let uvs = each!(axis in ..2 => Vec3A::from(each!(at in ..3 => mesh.uvs[corners[at]][axis])));
    let detail = level_of_detail(gradient.of(uvs[0]) * texture.size().x, gradient.of(uvs[1]) * texture.size().y);
    (TextureSampler::new(texture, detail), uvs)
}

/// Log₂ of the texels that a pixel spans, from the gradients of u and v in texels.
/// It goes by area, which keeps a slanted surface sharp, but stays within one level of the longer side.
#[inline(always)]
fn level_of_detail(u: Vec2, v: Vec2) -> f32 {
    let longest_squared = (u * u + v * v).max_element();
    let area = u.perp_dot(v).abs().max(longest_squared / 4.0).max(1e-12);
    0.5 * rough_log2(area)
}

/// Perspective-correct barycentric weights up to a positive factor, and their changes across and down.
/// Working from clip space needs no special case for a clipped triangle.
///
/// With x and y counted from the pixel, the weights that land on it have weights · x = 0 and weights · y = 0, so they
/// lie along x × y. A pixel across takes w from x, which adds y × w; one down likewise adds w × x.
#[inline(always)]
pub(super) fn areas([a, b, c]: [Vec4; 3], pixel: Vec2) -> [Vec3A; 3] {
    let w = Vec3A::new(a.w, b.w, c.w);
    let (x, y) = (Vec3A::new(a.x, b.x, c.x) - w * pixel.x, Vec3A::new(a.y, b.y, c.y) - w * pixel.y);
    let here = x.cross(y);
    match 1.0 / here.dot(w) {
        scale if scale.is_finite() => [here * scale, y.cross(w) * scale, w.cross(x) * scale],
        _ => [Vec3A::ONE, Vec3A::ZERO, Vec3A::ZERO],
    }
}

/// Within 0.01, for a positive number: its exponent, and a parabola in its mantissa.
#[inline(always)]
fn rough_log2(value: f32) -> f32 {
    let exponent = value.to_bits() >> 23;
    let mantissa = (value.to_bits() & 0x7f_ffff) as f32 / (1 << 23) as f32;
    exponent as f32 - 127.0 + mantissa * (1.3466 - 0.3466 * mantissa)
}
