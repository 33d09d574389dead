//! The colour of a surface at a pixel.

use glam::{Vec2, Vec3, Vec3A, Vec4};

use super::raster::NOTHING;
use super::setup::{DrawList, alpha_of};
use super::shadow::ShadowMask;
use crate::base::{Color, math};
use crate::mesh::{Alpha, Texture};
use crate::scene::{Frame, ItemKind, Style};

/// The cosine to the light below which the toon style is in shade.
const TERMINATOR: f32 = 0.08;
/// The cosine between the normal and the halfway vector above which the toon style has a highlight.
const HIGHLIGHT: f32 = 0.965;
/// Triangles whose setup is kept: about as many as cross two rows of a tile.
const CACHED: usize = 64;

pub(super) struct Shader<'a> {
    frame: &'a Frame,
    list: &'a DrawList,
    shadow: Option<ShadowMask>,
    background: Vec4,
    light: Vec3A,
    halfway: Vec3A,
    up: Vec3A,
}

/// One triangle, ready to be shaded anywhere.
#[derive(Clone, Copy)]
pub(super) struct Surface<'a> {
    /// The corners' clip-space x, y and w.
    clip: [Vec3A; 3],
    normals: [Vec3A; 3],
    /// Premultiplied colours on the lit and the shaded side.
    lit: Vec4,
    shaded: Vec4,
    corner_colors: Option<[Vec4; 3]>,
    /// With the corners' coordinates and the level of detail.
    texture: Option<(&'a Texture, [Vec3A; 2], f32)>,
    /// Pixels per unit of the cosine to the light and to the halfway vector, for anti-aliasing the tones.
    sharpness: Vec2,
    shine: f32,
    style: Style,
    /// The corners in the shot, if it takes the shadow.
    ground: Option<[Vec3A; 3]>,
    pub alpha: Alpha,
}

pub(super) struct Cache<'a>(Vec<(i32, Option<Surface<'a>>)>);

impl<'a> Shader<'a> {
    pub fn new(frame: &'a Frame, list: &'a DrawList, shadow: Option<ShadowMask>) -> Self {
        let light = frame.look.toward_light(frame.camera.rotation);
        let halfway = (light + frame.camera.rotation * Vec3::Z).normalize_or(light);
        let up = (frame.camera.rotation * Vec3::Y).into();
        Self {
            frame,
            list,
            shadow,
            background: frame.background.premultiplied(),
            light: light.into(),
            halfway: halfway.into(),
            up,
        }
    }

    pub fn cache(&self) -> Cache<'a> {
        Cache(vec![(NOTHING, None); CACHED])
    }

    /// The premultiplied colour of what a sample shows.
    #[inline]
    pub fn color(&self, id: i32, pixel: Vec2, cache: &mut Cache<'a>) -> Vec4 {
        match id {
            NOTHING => self.background,
            ..0 if self.frame.look.normals => Vec4::new(0.5, 0.5, 1.0, 1.0),
            _ if id < 0 => self.list.lines[!id as usize].color,
            _ => {
                let (cached, surface) = &mut cache.0[id as usize % CACHED];
                if std::mem::replace(cached, id) != id {
                    *surface = None;
                }
                self.shade(surface.get_or_insert_with(|| self.surface(id as usize, pixel)), pixel).with_w(1.0)
            }
        }
    }

    /// Whether two triangles share a vertex and a material, and so shade alike where they meet.
    #[inline]
    pub fn are_one_surface(&self, a: i32, b: i32) -> bool {
        if a < 0 || b < 0 {
            return false;
        }
        let (a, b) = (&self.list.triangles[a as usize], &self.list.triangles[b as usize]);
        let item = &self.frame.items[a.item as usize];
        let (mesh, [first, second]) = (&item.mesh, [a.face as usize, b.face as usize]);
        a.item == b.item
            && a.is_front == b.is_front
            && !item.vertices.normals.is_empty()
            && mesh.triangle_materials[first] == mesh.triangle_materials[second]
            && mesh.triangles[first].iter().any(|corner| mesh.triangles[second].contains(corner))
    }

    /// `pixel` is one near the triangle, where rates of change are taken.
    pub fn surface(&self, id: usize, pixel: Vec2) -> Surface<'a> {
        let (triangle, look) = (&self.list.triangles[id], &self.frame.look);
        let item = &self.frame.items[triangle.item as usize];
        let mesh = &*item.mesh;
        let corners = mesh.triangles[triangle.face as usize].map(|corner| corner as usize);
        let material = &mesh.materials[mesh.triangle_materials[triangle.face as usize] as usize];
        let [a, b, c] = corners.map(|corner| self.list.clips[triangle.item as usize][corner]);
        let clip = [Vec3A::new(a.x, b.x, c.x), Vec3A::new(a.y, b.y, c.y), Vec3A::new(a.w, b.w, c.w)];
        let here = weights(&clip, pixel);
        let steps = [Vec2::X, Vec2::Y].map(|step| weights(&clip, pixel + step) - here);
        let gradient = |values: Vec3A| Vec2::from(steps.map(|step| step.dot(values)));

        let positions = || corners.map(|corner| item.vertices.positions[corner]);
        let side = if triangle.is_front { 1.0 } else { -1.0 };
        let normals = if item.vertices.normals.is_empty() {
            let [a, b, c] = positions();
            [(b - a).cross(c - a).normalize_or_zero() * if item.mirrored { -side } else { side }; 3]
        } else {
            corners.map(|corner| item.vertices.normals[corner].normalize_or_zero() * side)
        };
        let sharpness = |toward: Vec3A| match look.style {
            Style::Pixel => 1e6,
            _ => 1.0 / gradient(Vec3A::from(normals.map(|normal| normal.dot(toward)))).length().max(1e-6),
        };
        let texture = material.texture.as_deref().filter(|_| !mesh.uvs.is_empty()).map(|texture| {
            let uvs = [0, 1].map(|axis| Vec3A::from(corners.map(|corner| mesh.uvs[corner][axis])));
            let (across, down) = (gradient(uvs[0]) * texture.size().x, gradient(uvs[1]) * texture.size().y);
            // By area, which keeps a slanted surface sharp, but within one level of its longer side.
            let longest =
                Vec2::new(across.x, down.x).length_squared().max(Vec2::new(across.y, down.y).length_squared());
            (texture, uvs, 0.5 * libm::log2f(across.perp_dot(down).abs().max(longest / 4.0).max(1e-12)))
        });

        let alpha = alpha_of(item, material);
        let own = item.color.unwrap_or(material.color);
        let tinted = |color: Color| {
            Color(color.0 * item.tint)
                .with_alpha(if alpha == Alpha::Opaque { 1.0 } else { own.alpha() * item.tint.w })
                .premultiplied()
        };
        let style = match look.style {
            _ if material.unlit => Style::Flat,
            // Two tones would cut hills into blotches.
            Style::Toon if item.kind == ItemKind::Ground => Style::Smooth,
            style => style,
        };
        Surface {
            clip,
            normals,
            lit: tinted(own) * if style == Style::Flat { Vec4::ONE } else { look.light_color.0.with_w(1.0) },
            shaded: material
                .shade
                .filter(|_| item.color.is_none())
                .map_or(tinted(own) * look.shade.0.with_w(1.0), tinted),
            corner_colors: (!mesh.colors.is_empty()).then(|| {
                corners.map(|corner| {
                    if alpha == Alpha::Opaque {
                        mesh.colors[corner].with_w(1.0)
                    } else {
                        Color(mesh.colors[corner]).premultiplied()
                    }
                })
            }),
            texture,
            sharpness: Vec2::new(
                sharpness(self.light),
                if material.shine > 0.0 { sharpness(self.halfway) } else { 0.0 },
            ),
            shine: material.shine,
            style,
            ground: matches!(item.kind, ItemKind::Ground | ItemKind::ShadowCatcher).then(positions),
            alpha,
        }
    }

    /// The premultiplied colour at the centre of a pixel.
    #[inline]
    pub fn shade(&self, surface: &Surface, pixel: Vec2) -> Vec4 {
        let exact = weights(&surface.clip, pixel);
        // The centre of an edge pixel may be well outside a sliver of a triangle.
        let inside = exact.max(Vec3A::ZERO);
        let inside = inside / inside.element_sum().max(1e-6);
        let mix = |[a, b, c]: &[Vec3A; 3]| a * inside.x + b * inside.y + c * inside.z;
        let normal = mix(&surface.normals).normalize_or_zero();

        let (mut color, gleam) = match surface.style {
            Style::Flat => (surface.lit, 0.0),
            Style::Smooth => {
                let light = math::smoothstep(0.36 + 0.58 * normal.dot(self.light) + 0.1 * normal.dot(self.up));
                let gleam = (normal.dot(self.halfway) * 8.0 - 7.0).max(0.0);
                ((surface.shaded * Vec4::new(0.66, 0.7, 0.7, 1.0)).lerp(surface.lit, light), gleam * gleam * gleam)
            }
            Style::Toon | Style::Pixel => {
                let above = Vec2::new(normal.dot(self.light) - TERMINATOR, normal.dot(self.halfway) - HIGHLIGHT);
                let shares = (above * surface.sharpness + 0.5).clamp(Vec2::ZERO, Vec2::ONE);
                (surface.shaded.lerp(surface.lit, shares.x), shares.y)
            }
        };
        if let Some([a, b, c]) = &surface.corner_colors {
            color *= a * inside.x + b * inside.y + c * inside.z;
        }
        if let Some((texture, [u, v], detail)) = &surface.texture {
            let at = if surface.alpha == Alpha::Opaque { inside } else { exact };
            color *= texture.sample(Vec2::new(u.dot(at), v.dot(at)), *detail);
        }
        if surface.shine > 0.0 {
            color = color.lerp(Vec4::splat(color.w), gleam * surface.shine);
        }
        if let Some((corners, mask)) = surface.ground.as_ref().zip(self.shadow.as_ref()) {
            let shadow = mask.at(mix(corners));
            color = shadow + color * (1.0 - shadow.w);
        }
        if self.frame.look.normals {
            color = (self.frame.camera.rotation.conjugate() * normal * 0.5 + 0.5).extend(1.0) * color.w;
        }
        color
    }
}

/// Perspective-correct barycentric weights. Working from clip space needs no special case for a clipped triangle.
#[inline]
fn weights([x, y, w]: &[Vec3A; 3], pixel: Vec2) -> Vec3A {
    let areas = (x - w * pixel.x).cross(y - w * pixel.y);
    match areas.element_sum() {
        0.0 => Vec3A::splat(1.0 / 3.0),
        total => areas / total,
    }
}
