//! Fur as shells, with fins at the silhouette (Lengyel and others, 2001).

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec4};
use rustc_hash::FxHashMap;

use super::context::{DrawContext, EffectContext};
use crate::base::{Bounds, Color, Image, Result, bail, limits, math, noise};
use crate::curve::Curve;
use crate::figure::FurSpec;
use crate::frame::{Frame, Item, ItemKind};
use crate::mesh::{Alpha, Material, Mesh, Texture, Vertices, Wrap, smooth_normals};
use crate::scene::actor::ActorId;
use crate::scene::state::ShotState;
use crate::scene::world::World;

/// Tufts along one side of the pattern, and pixels across each.
const TUFTS: usize = 16;
const TUFT_PIXELS: usize = 12;
/// How bright the roots are, beside the tips.
const ROOT_LIGHT: f32 = 0.74;

/// The fur on one part.
struct Coat {
    skin: Arc<Mesh>,
    shells: Vec<Arc<Mesh>>,
    /// For each vertex of a shell, the skin's. The pattern is laid on along each of three axes, which splits some.
    sources: Vec<u32>,
}

pub struct FurInstance {
    actor: ActorId,
    coats: Vec<Coat>,
    length: f32,
    spacing: f32,
    color: Option<Color>,
    /// The accelerations that the tips lean with.
    gravity: Vec3,
    wind: Curve<Vec3>,
    seed: u64,
}

/// Tufts from above: alpha is the height of each cone.
fn tufts(seed: u64) -> Arc<Texture> {
    let side = TUFTS * TUFT_PIXELS;
    let pixel = |index: usize| {
        let place = (Vec2::new((index % side) as f32, (index / side) as f32) + 0.5) / TUFT_PIXELS as f32;
        let cone = |near: usize| {
            let cell = place.floor() + Vec2::new((near % 3) as f32, (near / 3) as f32) - 1.0;
            let wrapped = cell.rem_euclid(Vec2::splat(TUFTS as f32));
            let random = |which: i64| {
                noise::random(seed, (wrapped.y as i64 * TUFTS as i64 + wrapped.x as i64) * 3 + which) as f32
            };
            (0.7 + 0.3 * random(2)) * (1.0 - place.distance(cell + 0.15 + 0.7 * Vec2::new(random(0), random(1))) / 0.8)
        };
        [255, 255, 255, (255.0 * (0..9).map(cone).fold(0.0, f32::max)) as u8]
    };
    let image = Image { width: side, height: side, pixels: (0..side * side).map(pixel).collect() };
    Arc::new(Texture::new(image, [Wrap::Repeat; 2], false))
}

/// The color of the skin at a vertex of a triangle, pictures and all.
fn skin_color(skin: &Mesh, face: usize, vertex: usize) -> Vec4 {
    let material = &skin.materials[skin.triangle_materials[face] as usize];
    let painted = material.texture.as_ref().zip(skin.uvs.get(vertex)).map(|(texture, &uv)| texture.color_at(uv));
    (painted.unwrap_or(Vec4::ONE) * skin.colors.get(vertex).unwrap_or(&Vec4::ONE)).with_w(1.0)
}

impl Coat {
    fn new(skin: &Arc<Mesh>, spec: &FurSpec, spacing: f32, pattern: &Arc<Texture>) -> Self {
        let mut shell = Mesh::default();
        let mut sources = Vec::new();
        let mut split = FxHashMap::default();
        shell.triangle_materials.clone_from(&skin.triangle_materials);
        for (face, corners) in skin.triangles.iter().enumerate() {
            let [a, b, c] = corners.map(|corner| skin.positions[corner as usize]);
            let axis = (b - a).cross(c - a).abs().max_position();
            let triangle = corners.map(|corner| {
                *split.entry((corner, axis)).or_insert_with(|| {
                    let point = skin.positions[corner as usize];
                    shell.positions.push(point);
                    shell.uvs.push(Vec2::new(point[(axis + 1) % 3], point[(axis + 2) % 3]) / (spacing * TUFTS as f32));
                    shell.colors.push(if spec.color.is_some() {
                        Vec4::ONE
                    } else {
                        skin_color(skin, face, corner as usize)
                    });
                    sources.push(corner);
                    sources.len() as u32 - 1
                })
            });
            shell.triangles.push(triangle);
        }
        let layer = |level: usize| {
            let alpha = Alpha::Mask(0.8 * (level + 1) as f32 / spec.shells as f32);
            let furry = |own: &Material| Material {
                texture: Some(pattern.clone()),
                alpha,
                shine: 0.0,
                double_sided: false,
                ..own.clone()
            };
            let mut layer = shell.clone();
            layer.materials = skin.materials.iter().map(furry).collect();
            Arc::new(layer)
        };
        Self { skin: skin.clone(), shells: (0..spec.shells).map(layer).collect(), sources }
    }
}

impl FurInstance {
    pub fn new(spec: &FurSpec, context: &EffectContext) -> Result<Self> {
        let Some(place) = context.place.filter(|place| place.socket.is_none()) else {
            bail!("fur needs on = an actor, or to be in an actor's wear; choose where it grows with parts");
        };
        let figure = &context.world.actors[place.actor].spec.figure;
        let mut parts = Vec::new();
        for pattern in &spec.parts {
            parts.extend(figure.find_parts(pattern)?);
        }
        parts.sort_unstable();
        parts.dedup();
        let vertices: usize = parts.iter().map(|&part| figure.parts[part].mesh.positions.len()).sum();
        limits::check(vertices * spec.shells, limits::VERTICES, "vertices in the fur's shells")?;
        let length = spec.length.unwrap_or(0.14 * figure.rig.leg_length);
        let spacing = spec.spacing.unwrap_or(0.4 * length);
        let pattern = tufts(spec.seed);
        let matrices = figure.rig.skeleton.matrices(figure.rig.skeleton.rest());
        let coat = |&part: &usize| {
            let part = &figure.parts[part];
            // A file's mesh may be in other units than its figure.
            let posed = part.deform(&matrices, &figure.rig.base.pose.dials, &Affine3A::IDENTITY, part.skinning, false);
            let size = |points: &mut dyn Iterator<Item = Vec3>| Bounds::around(points).size().length().max(1e-9);
            let units = size(&mut part.mesh.positions.iter().copied())
                / size(&mut posed.positions.iter().map(|&point| point.into()));
            Coat::new(&part.mesh, spec, spacing * units, &pattern)
        };
        let gravity = context.spec.gravity.given(context.world.spec.gravity);
        let wind = context.wind().clone();
        let coats = parts.iter().map(coat).collect();
        Ok(Self { actor: place.actor, coats, length, spacing, color: spec.color, gravity, wind, seed: spec.seed })
    }

    pub fn tips(&self, world: &World, state: &ShotState, time: f64) -> Vec<Vec3> {
        let actor = &world.actors[self.actor];
        let posed = &state.actors[self.actor];
        let points = actor.hull_points(posed, time);
        let middle = Bounds::around(points.iter().copied()).center();
        let length = self.length * posed.scale();
        points.iter().map(|&point| point + (point - middle).normalize_or_zero() * (1.3 * length)).collect()
    }

    pub fn draw(&self, world: &World, state: &ShotState, view: &DrawContext, frame: &mut Frame) {
        let actor = &world.actors[self.actor];
        let posed = &state.actors[self.actor];
        let scale = posed.scale();
        let lean = Vec3A::from((0.05 * self.gravity + 0.15 * self.wind.at(view.time)).clamp_length_max(1.0));
        for mut item in actor.items(posed, view.time, &actor.spec.figure.parts, true) {
            let Some(coat) = self.coats.iter().find(|coat| Arc::ptr_eq(&coat.skin, &item.mesh)) else { continue };
            item.color = self.color.or(item.color);
            if item.vertices.normals.is_empty() {
                let (points, sign): (Vec<Vec3>, _) = (item.points().collect(), if item.mirrored { -1.0 } else { 1.0 });
                item.vertices.normals = smooth_normals(&points, &item.mesh.triangles)
                    .iter()
                    .map(|&normal| (normal * sign).into())
                    .collect();
            }
            item.vertices.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
            // A point on the hair of a vertex, from 0 at its root to 1 at its tip.
            let along = |vertex: u32, height: f32| {
                let root = item.vertices.positions[vertex as usize];
                let normal = item.vertices.normals[vertex as usize];
                root + (normal + lean.reject_from_normalized(normal) * height) * (height * self.length * scale)
            };
            let normals: Vec<Vec3A> =
                coat.sources.iter().map(|&source| item.vertices.normals[source as usize]).collect();
            for (level, mesh) in coat.shells.iter().enumerate() {
                let height = (level + 1) as f32 / coat.shells.len() as f32;
                let positions = coat.sources.iter().map(|&source| along(source, height)).collect();
                let tint = item.tint * Vec4::splat(math::lerp(ROOT_LIGHT, 1.0, height.sqrt())).with_w(1.0);
                let vertices = Vertices { positions, normals: normals.clone() };
                frame.items.push(Item { mesh: mesh.clone(), vertices, tint, group: None, ..item });
            }
            frame.items.push(self.fins(&item, view, scale, &along));
        }
    }

    /// A pointed tuft on each edge near the silhouette, where shells are seen edge on and would show their gaps.
    fn fins(&self, item: &Item, view: &DrawContext, scale: f32, along: &dyn Fn(u32, f32) -> Vec3A) -> Item {
        let skin = &item.mesh;
        let mut mesh = Mesh::default();
        let mut vertices = Vertices::default();
        for (index, edge) in skin.edges().iter().enumerate() {
            let [a, b] = edge.ends.map(|end| item.vertices.positions[end as usize]);
            let normal = item.vertices.normals[edge.ends[0] as usize];
            let sight = Vec3A::from(view.camera.toward(a.into()));
            // They grow as they come round to the silhouette, and so do not pop.
            let grown = math::smoothstep(1.6 - 7.0 * normal.dot(sight).abs());
            let random = |which: usize| noise::random(self.seed, (index * 64 + which) as i64) as f32;
            let count = (0.16 * a.distance_squared(b) / (self.spacing * scale).powi(2) + random(0)).min(20.0) as usize;
            let shown = if grown > 0.0 { count } else { 0 };
            for tuft in 1..=shown {
                let share = random(3 * tuft);
                let height = grown * (0.95 + 0.3 * random(3 * tuft + 1));
                let at = |height: f32| along(edge.ends[0], height).lerp(along(edge.ends[1], height), share);
                let aside = normal.cross(sight).normalize_or_zero() * (0.85 * self.spacing * scale);
                let first = vertices.positions.len() as u32;
                vertices.positions.extend([at(0.0) - aside, at(height), at(0.0) + aside]);
                vertices.normals.extend([normal; 3]);
                let own = if self.color.is_some() {
                    Vec4::ONE
                } else {
                    skin_color(skin, edge.faces[0] as usize, edge.ends[0] as usize)
                };
                mesh.colors.extend([ROOT_LIGHT, 1.0, ROOT_LIGHT].map(|light| own * light));
                mesh.triangles.push([first, first + 1, first + 2]);
                mesh.triangle_materials.push(skin.triangle_materials[edge.faces[0] as usize]);
            }
        }
        let plain = |own: &Material| Material {
            texture: None,
            alpha: Alpha::Opaque,
            shine: 0.0,
            outline: 0.6 * own.outline,
            ..own.clone()
        };
        mesh.materials = skin.materials.iter().map(plain).collect();
        mesh.positions = vertices.positions.iter().map(|&point| point.into()).collect();
        Item { color: item.color, tint: item.tint, ..Item::new(Arc::new(mesh), vertices, ItemKind::Solid) }
    }
}
