//! The color of a surface at a block of pixels.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{Mat3A, Vec2, Vec3A, Vec4};

use super::lanes::{Colors, dot, each, lerp, saturate, smoothstep, splat};
use super::lighting::{HIGHLIGHT, Lighting, LitMaterial, TERMINATOR, takes_shadow};
use super::sampler::TextureSampler;
use super::setup::DrawList;
use super::shadow::ShadowMask;
use crate::base::Color;
use crate::frame::{Frame, Item, Shading};
use crate::mesh::{Alpha, Mesh, Texture};

/// A sharpness at which a border between tones has no width.
const HARD_EDGE: f32 = 1e6;
/// How far up the smooth style's ramp a surface is that the light only grazes.
const AMBIENT: f32 = 0.36;

pub(super) struct Shader<'a> {
    frame: &'a Frame,
    list: &'a DrawList,
    shadow: Option<ShadowMask>,
    lighting: &'a Lighting,
}

/// One triangle, ready to be shaded near one pixel. A `Vec3A` here has a value for each corner.
pub(super) struct Interpolants<'a> {
    material: &'a LitMaterial,
    pixel: Vec2,
    /// In proportion to the corners' weights: at `pixel`, and the change for a pixel across and down.
    areas: [Vec3A; 3],
    light: Light,
    colors: Option<[Vec3A; 4]>,
    texture: Option<(TextureSampler<'a>, [Vec3A; 2])>,
    glow_texture: Option<(TextureSampler<'a>, [Vec3A; 2])>,
    /// The corners' places in the shadow, if it takes that.
    shadow: Option<(&'a ShadowMask, [Vec3A; 2])>,
}

enum Light {
    /// The color that it gives the whole triangle.
    Even(Vec4),
    Varying {
        /// Their x, y and z.
        normals: [Vec3A; 3],
        /// Pixels per unit of the cosine to the light and to the halfway vector, for anti-aliasing the tones.
        sharpness: [f32; 2],
    },
}

impl Interpolants<'_> {
    pub fn alpha(&self) -> Alpha {
        self.material.alpha
    }
}

impl<'a> Shader<'a> {
    pub fn new(frame: &'a Frame, list: &'a DrawList, lighting: &'a Lighting, shadow: Option<ShadowMask>) -> Self {
        Self { frame, list, shadow, lighting }
    }

    /// `pixel` is the center of one that the triangle touches, where rates of change are taken.
    #[inline(always)]
    pub fn interpolants(&self, id: usize, pixel: Vec2) -> Interpolants<'_> {
        let triangle = &self.list.triangles[id];
        let item = &self.frame.items[triangle.item as usize];
        let mesh = &*item.mesh;
        let corners = each!(corner in ..3 => mesh.triangles[triangle.face as usize][corner] as usize);
        let slot = usize::from(mesh.triangle_materials[triangle.face as usize]);
        let material = &self.lighting.materials[triangle.item as usize][slot];
        let areas = areas(each!(at in ..3 => self.list.clips[triangle.item as usize][corners[at]]), pixel);
        let gradient = Gradient::new(areas);

        let light = match triangle.is_shaded {
            Some(is_shaded) => Light::Even(if is_shaded { material.shaded } else { material.lit }),
            None => self.varying_light(material, corner_normals(item, corners, triangle.is_front), &gradient),
        };
        let ramp = mesh.ramp(triangle.face as usize);
        let texture = match &mesh.materials[slot].texture {
            Some(texture) if ramp.is_none() && !mesh.uvs.is_empty() => Some(mapped(texture, mesh, corners, &gradient)),
            _ => None,
        };
        let glow_texture = match mesh.materials[slot].glow.as_ref().and_then(|glow| glow.texture.as_ref()) {
            Some(texture) if !mesh.uvs.is_empty() => Some(mapped(texture, mesh, corners, &gradient)),
            _ => None,
        };
        let colors = (!mesh.colors.is_empty()).then(|| {
            let colors = each!(at in ..3 => match material.alpha {
                Alpha::Opaque => mesh.colors[corners[at]].with_w(1.0),
                _ => Color(mesh.colors[corners[at]]).premultiplied(),
            });
            each!(channel in ..4 => Vec3A::from(each!(at in ..3 => colors[at][channel])))
        });
        let colors = ramp.map(|&[red, green, blue]| [red, green, blue, Vec3A::ONE]).or(colors);
        let shadow = match &self.shadow {
            Some(mask) if takes_shadow(item) => {
                let places = each!(at in ..3 => mask.place(item.vertices.positions[corners[at]]));
                Some((mask, each!(axis in ..2 => Vec3A::from(each!(at in ..3 => places[at][axis])))))
            }
            _ => None,
        };
        Interpolants { material, pixel, areas, light, colors, texture, glow_texture, shadow }
    }

    #[inline(always)]
    fn varying_light(&self, material: &LitMaterial, [a, b, c]: [Vec3A; 3], gradient: &Gradient) -> Light {
        let normals = Mat3A::from_cols(a, b, c).transpose();
        // A cosine divided by its change in a pixel is a distance in pixels, so a border fades over just one.
        let sharpness = |toward: Vec3A| match material.shading {
            Shading::Toon => 1.0 / gradient.of(normals * toward).length().max(1e-6),
            _ => HARD_EDGE,
        };
        let of_highlight = if material.shine > 0.0 { sharpness(self.lighting.halfway) } else { 0.0 };
        let sharpness = [sharpness(self.lighting.light), of_highlight];
        Light::Varying { normals: [normals.x_axis, normals.y_axis, normals.z_axis], sharpness }
    }

    /// The colors at the centers of some pixels.
    #[inline(always)]
    pub fn shade<S: Simd>(&self, simd: S, interpolants: &Interpolants, pixels: [f32x8<S>; 2]) -> Colors<S> {
        let material = interpolants.material;
        let [here, across, down] = interpolants.areas;
        let (x, y) = (pixels[0] - interpolants.pixel.x, pixels[1] - interpolants.pixel.y);
        let areas = each!(corner in ..3 => x * across[corner] + y * down[corner] + here[corner]);
        // The center of an edge pixel may be well outside a sliver of a triangle.
        let weights = shares(each!(corner in ..3 => areas[corner].max(0.0)));
        let (mut color, normal, sharpness) = match interpolants.light {
            Light::Even(color) => (splat(simd, color), [f32x8::splat(simd, 0.0); 3], None),
            Light::Varying { normals, sharpness } => {
                let [x, y, z] = each!(axis in ..3 => dot(weights, normals[axis]));
                let per_length = (x * x + y * y + z * z + 1e-20).sqrt().recip();
                let normal = [x * per_length, y * per_length, z * per_length];
                let light = match material.shading {
                    Shading::Smooth => smoothstep(dot(normal, self.lighting.glow) + AMBIENT),
                    _ => saturate((dot(normal, self.lighting.light) - TERMINATOR) * sharpness[0] + 0.5),
                };
                let shaded = splat(simd, material.shaded);
                let lit = splat(simd, material.lit);
                (each!(channel in ..4 => lerp(shaded[channel], lit[channel], light)), normal, Some(sharpness[1]))
            }
        };
        if let Some(colors) = &interpolants.colors {
            color = each!(channel in ..4 => color[channel] * dot(weights, colors[channel]));
        }
        if let Some((sampler, uvs)) = &interpolants.texture {
            let weights = if material.alpha == Alpha::Opaque { weights } else { shares(areas) };
            let texels = sampler.at(simd, each!(axis in ..2 => dot(weights, uvs[axis])));
            let texels = if material.is_silhouette { [texels[3]; 4] } else { texels };
            color = each!(channel in ..4 => color[channel] * texels[channel]);
        }
        if let Some(glow) = material.glow {
            let mut glow = splat(simd, glow);
            if let Some((sampler, uvs)) = &interpolants.glow_texture {
                let texels = sampler.at(simd, each!(axis in ..2 => dot(weights, uvs[axis])));
                glow = each!(channel in ..4 => glow[channel] * texels[channel]);
            }
            color = with_glow(color, glow);
        }
        if let Some(sharpness) = sharpness
            && material.shine > 0.0
        {
            let facing = dot(normal, self.lighting.halfway);
            let gleam = if material.shading == Shading::Smooth {
                // (1 − 8x)³ stands in for Blinn's (1 − x)²⁴: it has the same slope at the peak, and needs no power.
                let gleam = saturate(facing * 8.0 - 7.0);
                gleam * gleam * gleam
            } else {
                saturate((facing - HIGHLIGHT) * sharpness + 0.5)
            };
            color = each!(channel in ..4 => lerp(color[channel], color[3], gleam * material.shine));
        }
        if let Some((mask, places)) = &interpolants.shadow {
            let cover = mask.cover(simd, each!(axis in ..2 => dot(weights, places[axis])));
            let through = cover * -mask.color.w + 1.0;
            color = each!(channel in ..4 => cover * mask.color[channel] + color[channel] * through);
        }
        if material.alpha == Alpha::Opaque {
            color[3] = f32x8::splat(simd, 1.0);
        }
        if self.frame.style.normals {
            let [x, y, z] = each!(axis in ..3 => (dot(normal, self.lighting.axes.col(axis)) * 0.5 + 0.5) * color[3]);
            color = [x, y, z, color[3]];
        }
        color
    }
}

/// A texture at the detail that a triangle needs, with the u and v of the corners.
#[inline(always)]
fn mapped<'a>(
    texture: &'a Texture,
    mesh: &Mesh,
    corners: [usize; 3],
    gradient: &Gradient,
) -> (TextureSampler<'a>, [Vec3A; 2]) {
    let uvs = each!(axis in ..2 => Vec3A::from(each!(at in ..3 => mesh.uvs[corners[at]][axis])));
    let detail = level_of_detail(gradient.of(uvs[0]) * texture.size().x, gradient.of(uvs[1]) * texture.size().y);
    (TextureSampler::new(texture, detail), uvs)
}

/// Light adds up linearly, and the square of an sRGB value is close to linear. The glow takes the color's alpha.
#[inline(always)]
fn with_glow<S: Simd>(color: Colors<S>, glow: Colors<S>) -> Colors<S> {
    let cover = color[3] / glow[3].max(1e-6);
    let [red, green, blue] = each!(channel in ..3 => {
        let added = glow[channel] * cover;
        (color[channel] * color[channel] + added * added).sqrt().min(color[3])
    });
    [red, green, blue, color[3]]
}

/// The change in each corner's weight for a pixel across, and for one down.
struct Gradient([Vec3A; 2]);

impl Gradient {
    /// A weight is an area a over the total t, so by the quotient rule its change is (a′ − a t′ / t) / t.
    #[inline(always)]
    fn new(areas: [Vec3A; 3]) -> Self {
        let per_total = 1.0 / areas[0].element_sum();
        Self(each!(axis in [1, 2] => (areas[axis] - areas[0] * (areas[axis].element_sum() * per_total)) * per_total))
    }

    /// Of something that has a value at each corner.
    #[inline(always)]
    fn of(&self, values: Vec3A) -> Vec2 {
        Vec2::new(self.0[0].dot(values), self.0[1].dot(values))
    }
}

/// Unit normals on the side that is seen. A faceted mesh has that of the triangle's plane at all three.
#[inline(always)]
fn corner_normals(item: &Item, corners: [usize; 3], is_front: bool) -> [Vec3A; 3] {
    let side = if is_front { 1.0 } else { -1.0 };
    if item.vertices.normals.is_empty() {
        let [a, b, c] = each!(at in ..3 => item.vertices.positions[corners[at]]);
        [(b - a).cross(c - a).normalize_or_zero() * if item.mirrored { -side } else { side }; 3]
    } else {
        each!(at in ..3 => item.vertices.normals[corners[at]].normalize_or_zero() * side)
    }
}

/// Log₂ of the texels that a pixel spans, from the gradients of u and v in texels.
/// It goes by area, which keeps a slanted surface sharp, but stays within one level of the longer side.
#[inline(always)]
fn level_of_detail(u: Vec2, v: Vec2) -> f32 {
    let longest_squared = (u * u + v * v).max_element();
    let area = u.perp_dot(v).abs().max(longest_squared / 4.0).max(1e-12);
    0.5 * rough_log2(area)
}

/// Scaled to sum to 1.
#[inline(always)]
fn shares<S: Simd>(parts: [f32x8<S>; 3]) -> [f32x8<S>; 3] {
    let per_total = (parts[0] + parts[1] + parts[2]).max(1e-30).recip();
    each!(corner in ..3 => parts[corner] * per_total)
}

/// Perspective-correct barycentric weights up to a positive factor, and their changes across and down.
/// Working from clip space needs no special case for a clipped triangle.
///
/// With x and y counted from the pixel, the weights that land on it have weights · x = 0 and weights · y = 0, so they
/// lie along x × y. A pixel across takes w from x, which adds y × w; one down likewise adds w × x.
#[inline(always)]
fn areas([a, b, c]: [Vec4; 3], pixel: Vec2) -> [Vec3A; 3] {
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
