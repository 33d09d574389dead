//! The color of a surface at a block of pixels.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{Mat3A, Vec2, Vec3A, Vec4};

use super::cast_shadows::ShadowMap;
use super::gradient::{Gradient, areas, mapped};
use super::lanes::{Colors, dot, each, lerp, saturate, smoothstep, splat};
use super::lighting::{Fill, HIGHLIGHT, Lighting, LitMaterial, TERMINATOR, takes_shadow};
use super::sampler::TextureSampler;
use super::setup::DrawList;
use super::shadow::ShadowMask;
use super::sheen::Sheen;
use crate::base::Color;
use crate::frame::{Frame, Item, Pass, Shading};
use crate::mesh::Alpha;

/// A sharpness at which a border between tones has no width.
const HARD_EDGE: f32 = 1e6;
/// How far up the smooth style's ramp a surface is that the light only grazes.
const AMBIENT: f32 = 0.36;
/// The most of that ramp that a surface gets in a cast shadow.
const IN_SHADOW: f32 = 0.2;
/// The texels of the map of shadows over which their edge fades.
const SHADOW_EDGE: f32 = 1.6;
/// How far toward white the fullest sheen is.
const SHEEN_WHITE: f32 = 0.5;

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
    extras: Option<Extras<'a>>,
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

/// What only some shots and materials add to the light.
struct Extras<'a> {
    /// The change in the normal for a pixel across, and for one down.
    turns: [Vec3A; 2],
    /// With the x, y and z of the corners in it, and the pixels that a texel spans.
    cast: Option<(&'a ShadowMap, [Vec3A; 3], f32)>,
    /// The corners' two coordinates in it, and the pixels in a unit of the second.
    sheen: Option<([Vec3A; 2], f32)>,
    /// With the corners' u and v, and the ways that its red and its green tilt the normal.
    bumps: Option<(TextureSampler<'a>, [Vec3A; 2], [Vec3A; 2])>,
}

impl Interpolants<'_> {
    pub fn alpha(&self) -> Alpha {
        self.material.alpha
    }

    pub fn is_holdout(&self) -> bool {
        self.material.is_holdout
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
        let extras = match light {
            Light::Varying { normals, .. } if self.has_extras(material, mesh.materials[slot].normal_map.is_some()) => {
                Some(self.extras(triangle.item as usize, slot, corners, normals, &gradient))
            }
            _ => None,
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
        let is_tone = self.frame.style.pass == Pass::Tone;
        let colors = colors.filter(|_| !is_tone);
        let shadow = match &self.shadow {
            Some(mask) if takes_shadow(item) && !is_tone => {
                let places = each!(at in ..3 => mask.place(item.vertices.positions[corners[at]]));
                Some((mask, each!(axis in ..2 => Vec3A::from(each!(at in ..3 => places[at][axis])))))
            }
            _ => None,
        };
        Interpolants { material, pixel, areas, light, extras, colors, texture, glow_texture, shadow }
    }

    #[inline(always)]
    fn has_extras(&self, material: &LitMaterial, has_normal_map: bool) -> bool {
        let Lighting { fills, rim, shadows, .. } = self.lighting;
        !fills.is_empty()
            || rim.is_some()
            || shadows.is_some()
            || material.sheen > 0.0
            || has_normal_map && material.shading == Shading::Smooth
    }

    /// For a triangle of the frame's item with this `index`, which has the material in `slot`.
    fn extras(
        &self,
        index: usize,
        slot: usize,
        corners: [usize; 3],
        normals: [Vec3A; 3],
        gradient: &Gradient,
    ) -> Extras<'_> {
        let item = &self.frame.items[index];
        let mesh = &*item.mesh;
        let material = &self.lighting.materials[index][slot];
        let pixels_in = |values: Vec3A| {
            if material.shading == Shading::Pixel { HARD_EDGE } else { 1.0 / gradient.of(values).length().max(1e-6) }
        };
        let cast = self.lighting.shadows.as_ref().filter(|_| material.takes_cast_shadows).map(|map| {
            let places = corners.map(|corner| map.place(item, corner));
            let [x, y, z] = each!(axis in ..3 => Vec3A::from(places.map(|place| place[axis])));
            (map, [x, y, z], pixels_in(x).min(pixels_in(y)))
        });
        let sheen = self.lighting.sheens[index].as_ref().filter(|_| material.sheen > 0.0).map(|sheen| {
            let places = corners.map(|corner| sheen.place(item, corner));
            let [across, rise] = each!(axis in ..2 => Vec3A::from(places.map(|place| place[axis])));
            ([across, rise], if material.shading == Shading::Smooth { 12.0 } else { 0.7 * pixels_in(rise) })
        });
        let map = mesh.materials[slot]
            .normal_map
            .as_ref()
            .filter(|_| material.shading == Shading::Smooth && !mesh.uvs.is_empty());
        let bumps = map.and_then(|map| {
            let (sampler, uvs) = mapped(map.texture.as_deref()?, mesh, corners, gradient);
            let tangents = tangents(corners.map(|corner| item.vertices.positions[corner]), uvs);
            Some((sampler, uvs, tangents.map(|tangent| tangent * map.scale)))
        });
        let turns = normals.map(|axis| gradient.of(axis));
        Extras { turns: [0, 1].map(|way| Vec3A::from(turns.map(|turn| turn[way]))), cast, sheen, bumps }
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
        let extras = interpolants.extras.as_ref();
        let (mut color, normal, light, sharpness) = match interpolants.light {
            Light::Even(color) => (splat(simd, color), [f32x8::splat(simd, 0.0); 3], f32x8::splat(simd, 0.0), None),
            Light::Varying { normals, sharpness } => {
                let mut normal = unit(each!(axis in ..3 => dot(weights, normals[axis])));
                if let Some((sampler, uvs, [along_u, against_v])) = extras.and_then(|extras| extras.bumps.as_ref()) {
                    let texel = seldom_sampled(simd, sampler, each!(axis in ..2 => dot(weights, uvs[axis])));
                    let [x, y, z] = each!(channel in ..3 => texel[channel] * 2.0 - 1.0);
                    normal = unit(each!(axis in ..3 => normal[axis] * z + x * along_u[axis] + y * against_v[axis]));
                }
                let mut light = match material.shading {
                    Shading::Smooth => smoothstep(dot(normal, self.lighting.glow) + AMBIENT),
                    _ => saturate((dot(normal, self.lighting.light) - TERMINATOR) * sharpness[0] + 0.5),
                };
                if let Some((map, places, pixels)) = extras.and_then(|extras| extras.cast.as_ref()) {
                    let reached = map.light(simd, each!(axis in ..3 => dot(weights, places[axis])));
                    light = match material.shading {
                        Shading::Smooth => lerp(light.min(IN_SHADOW), light, reached),
                        _ => light.min(saturate((reached - 0.5) * (SHADOW_EDGE * pixels).max(1.0) + 0.5)),
                    };
                }
                let shaded = splat(simd, material.shaded);
                let lit = splat(simd, material.lit);
                let mut color = each!(channel in ..4 => lerp(shaded[channel], lit[channel], light));
                if let Some(extras) = extras {
                    for fill in &self.lighting.fills {
                        let added = material.own * fill.color;
                        let share = reach_of(fill, normal, extras, material.shading);
                        color = each!(channel in ..4 => color[channel] + share * added[channel]);
                    }
                }
                (color, normal, light, Some(sharpness[1]))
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
                let texels = seldom_sampled(simd, sampler, each!(axis in ..2 => dot(weights, uvs[axis])));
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
        if let Some((places, sharpness)) = extras.and_then(|extras| extras.sheen.as_ref()) {
            let cover = Sheen::cover(each!(axis in ..2 => dot(weights, places[axis])), *sharpness) * light;
            color = each!(channel in ..4 => lerp(color[channel], color[3], cover * (material.sheen * SHEEN_WHITE)));
        }
        if let (Some(rim), Some(extras)) = (&self.lighting.rim, extras) {
            // As in the blend mode screen, so that the surface keeps its hue.
            let share = reach_of(rim, normal, extras, material.shading) * rim.color.w;
            color = each!(channel in ..4 => lerp(color[channel], color[3], share * rim.color[channel]));
        }
        if let Some((mask, places)) = &interpolants.shadow {
            let cover = mask.cover(simd, each!(axis in ..2 => dot(weights, places[axis])));
            let through = cover * -mask.color.w + 1.0;
            color = each!(channel in ..4 => cover * mask.color[channel] + color[channel] * through);
        }
        if material.alpha == Alpha::Opaque {
            color[3] = f32x8::splat(simd, 1.0);
        }
        if self.frame.style.pass == Pass::Normals {
            let [x, y, z] = each!(axis in ..3 => (dot(normal, self.lighting.axes.col(axis)) * 0.5 + 0.5) * color[3]);
            color = [x, y, z, color[3]];
        }
        color
    }
}

/// Not inlined, so that rare maps do not each add a sampler to the shader.
#[inline(never)]
fn seldom_sampled<S: Simd>(simd: S, sampler: &TextureSampler, uvs: [f32x8<S>; 2]) -> Colors<S> {
    simd.vectorize(
        #[inline(always)]
        || sampler.at(simd, uvs),
    )
}

/// How much of a light some normals take, from 0 to 1.
#[inline(always)]
fn reach_of<S: Simd>(fill: &Fill, normal: [f32x8<S>; 3], extras: &Extras, shading: Shading) -> f32x8<S> {
    let beyond = dot(normal, fill.toward) - fill.edge;
    match shading {
        Shading::Smooth => {
            saturate(beyond * (1.0 / (1.0 - fill.edge).max(0.05) * if fill.color.w > 0.0 { 2.0 } else { 1.0 }))
        }
        Shading::Pixel => saturate(beyond * HARD_EDGE),
        _ => saturate(
            beyond * (1.0 / Vec2::from(extras.turns.map(|turn| turn.dot(fill.toward))).length().max(1e-6)) + 0.5,
        ),
    }
}

#[inline(always)]
fn unit<S: Simd>([x, y, z]: [f32x8<S>; 3]) -> [f32x8<S>; 3] {
    let per_length = (x * x + y * y + z * z + 1e-20).sqrt().recip();
    [x * per_length, y * per_length, z * per_length]
}

/// The unit vectors along which u grows and v falls. They solve side = T Δu + B Δv for two sides of the triangle.
fn tangents([a, b, c]: [Vec3A; 3], [u, v]: [Vec3A; 2]) -> [Vec3A; 2] {
    let [u, v] = [u - u.x, v - v.x];
    let sign = (u.y * v.z - u.z * v.y).signum();
    [(b - a) * v.z - (c - a) * v.y, (b - a) * u.z - (c - a) * u.y].map(|way| way.normalize_or_zero() * sign)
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

/// Scaled to sum to 1.
#[inline(always)]
fn shares<S: Simd>(parts: [f32x8<S>; 3]) -> [f32x8<S>; 3] {
    let per_total = (parts[0] + parts[1] + parts[2]).max(1e-30).recip();
    each!(corner in ..3 => parts[corner] * per_total)
}
