//! Triangles whose texture is one color or an even gradient, as in the palette atlases of low-poly models.
//!
//! Their corners' colors stand in for the texture: that is quicker, and no neighboring swatch bleeds in from afar.

use glam::{Vec2, Vec3A, Vec4};

use super::{Alpha, Mesh, Texture};

/// Levels of 255 that a texel may be off the gradient, which rounding alone can explain.
const TOLERANCE: f32 = 2.0;
/// The texels that are looked at for one mesh, so that large triangles on a large texture cannot take long.
const TEXELS: usize = 1 << 22;

/// Red, green and blue, each at the three corners.
pub type Ramp = [Vec3A; 3];

/// Empty, or one for each triangle.
pub(super) fn find(mesh: &Mesh) -> Vec<Option<Ramp>> {
    let texture = |material: usize| {
        let material = &mesh.materials[material];
        if material.alpha == Alpha::Opaque { material.texture.as_deref() } else { None }
    };
    if mesh.uvs.is_empty() || !mesh.colors.is_empty() || (0..mesh.materials.len()).all(|at| texture(at).is_none()) {
        return Vec::new();
    }
    let mut allowance = TEXELS;
    let ramp = |(triangle, &material): (&[u32; 3], &u16)| {
        ramp(texture(material.into())?, triangle.map(|corner| mesh.uvs[corner as usize]), &mut allowance)
    };
    mesh.triangles.iter().zip(&mesh.triangle_materials).map(ramp).collect()
}

fn ramp(texture: &Texture, uvs: [Vec2; 3], allowance: &mut usize) -> Option<Ramp> {
    // The box of texels that filtering reads.
    let [a, b, c] = uvs.map(|uv| uv * texture.size() - 0.5);
    let (low, high) = (a.min(b).min(c).floor(), a.max(b).max(c).ceil());
    if !(low.cmpge(Vec2::ZERO) & high.cmplt(texture.size())).all() {
        return None;
    }
    let [left, top, right, bottom] = [low.x, low.y, high.x, high.y].map(|side| side as usize);
    let image = texture.premultiplied();
    let row = |y: usize| &image.pixels[y * image.width..][left..=right];
    let color = |texel: [u8; 4]| Vec4::from(texel.map(f32::from));
    let first = color(row(top)[0]);
    let span = (high - low).max(Vec2::ONE);
    let (across, down) = ((color(row(top)[right - left]) - first) / span.x, (color(row(bottom)[0]) - first) / span.y);
    // On a steeper one, a corner's nearest texel is not its color.
    if across.abs().max(down.abs()).max_element() > TOLERANCE {
        return None;
    }
    for y in top..=bottom {
        *allowance = allowance.checked_sub(row(y).len())?;
        let mut expected = first + down * (y - top) as f32;
        for &texel in row(y) {
            if (color(texel) - expected).abs().cmpgt(Vec4::splat(TOLERANCE)).any() {
                return None;
            }
            expected += across;
        }
    }
    let colors = uvs.map(|uv| texture.color_at(uv));
    Some([0, 1, 2].map(|channel| Vec3A::from(colors.map(|color| color[channel]))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Image;
    use crate::mesh::Wrap;

    /// On a texture whose red is x and whose green is y, but for one texel.
    fn ramp_beside(speck: [usize; 2], texels: [[f32; 2]; 3], mut allowance: usize) -> Option<[[f32; 3]; 3]> {
        let mut pixels: Vec<_> = (0..64 * 64).map(|at| [(at % 64) as u8, (at / 64) as u8, 51, 255]).collect();
        pixels[speck[1] * 64 + speck[0]][2] = 60;
        let texture = Texture::new(Image { width: 64, height: 64, pixels }, [Wrap::Repeat; 2], false);
        let ramp = ramp(&texture, texels.map(|texel| Vec2::from(texel) / 64.0), &mut allowance)?;
        Some(ramp.map(|channel| (channel * 255.0).round().to_array()))
    }

    #[test]
    fn a_gradient_is_a_ramp_unless_a_texel_in_reach_differs() {
        let wide = [[2.5, 2.5], [60.5, 10.5], [20.5, 50.5]];
        assert_eq!(ramp_beside([60, 60], wide, TEXELS), Some([[2.0, 60.0, 20.0], [2.0, 10.0, 50.0], [51.0; 3]]));
        assert_eq!(ramp_beside([25, 20], wide, TEXELS), None);
        assert_eq!(ramp_beside([60, 60], wide, 100), None);

        let within_a_texel = [[8.5, 8.5], [8.9, 8.5], [8.5, 8.9]];
        assert_eq!(ramp_beside([7, 8], within_a_texel, TEXELS), Some([[8.0; 3], [8.0; 3], [51.0; 3]]));
        assert_eq!(ramp_beside([9, 8], within_a_texel, TEXELS), None);
        assert_eq!(ramp_beside([60, 60], [[-2.0, 2.5], [4.5, 2.5], [4.5, f32::NAN]], TEXELS), None);
    }
}
