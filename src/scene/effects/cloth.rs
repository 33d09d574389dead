//! Cloth in a shot: what it is pinned to, and its two sides.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3A};

use super::cloth_surface::ClothSurface;
use super::context::{DrawContext, EffectContext};
use crate::base::Result;
use crate::figure::ClothSpec;
use crate::frame::{Frame, Item, ItemKind};
use crate::mesh::{Material, Mesh, Vertices, smooth_normals};
use crate::scene::place::BoundPoint;
use crate::scene::state::ShotState;
use crate::scene::world::World;
use crate::sim::{Cloth, Panel, SimCache, Solver};

/// Seconds that pinned cloth hangs before the shot starts. Loose cloth starts where it is put.
const SETTLE: f64 = 1.5;
const FOLD_DEPTH: f32 = 2.5;

/// Pinned masses, as offsets in the anchor's space from what holds them.
struct Held {
    offsets: Vec<Vec3A>,
    to: Option<BoundPoint>,
}

pub struct ClothInstance {
    pub cache: SimCache<Cloth>,
    panel: Panel,
    held: Vec<Held>,
    /// The front and the back. They share triangles, so the back is drawn as if mirrored.
    sides: [Arc<Mesh>; 2],
    surface: ClothSurface,
    /// The triangles between the masses.
    faces: Vec<[u32; 3]>,
}

impl ClothInstance {
    pub fn new(spec: &ClothSpec, context: &EffectContext) -> Result<Self> {
        let panel = &spec.panel;
        let rest = spec.panel.points();
        let mut pinned = Vec::new();
        let mut held = Vec::new();
        // Of two pins on one mass, the later holds it.
        for pin in spec.pins.iter().rev() {
            let to = pin.to.as_ref().map(|to| BoundPoint::new(to, &context.world.actors)).transpose()?;
            let middle = pin.masses.iter().map(|&mass| rest[mass]).sum::<Vec3A>() / pin.masses.len() as f32;
            let fresh: Vec<usize> = pin.masses.iter().copied().filter(|mass| !pinned.contains(mass)).collect();
            let offsets = fresh.iter().map(|&mass| rest[mass] - middle * f32::from(to.is_some())).collect();
            pinned.extend(fresh);
            held.push(Held { offsets, to });
        }
        let schedule = if pinned.is_empty() {
            // It never comes back, so fading into an earlier cycle would only float it up again.
            EffectContext { looped: false, ..*context }.schedule(Cloth::RATE, 0.0)
        } else {
            context.schedule(Cloth::RATE, SETTLE)
        };
        let cache = SimCache::new(Cloth::new(*panel, spec.fabric, pinned, context.scale)?, schedule);

        let surface = ClothSurface::new(panel);
        let positions: Vec<Vec3> = surface
            .through(&Vec::from_iter(rest.iter().map(|&point| point.into())))
            .into_iter()
            .map(Vec3::from)
            .collect();
        let is_wrapped = panel.wrap > 0.0;
        let side = |is_lining: bool| {
            let material = match spec.lining {
                Some(color) if is_lining => Material { outline: spec.material.outline, ..Material::colored(color) },
                _ => spec.material.clone(),
            };
            let mut mesh = Mesh::new(positions.clone(), surface.triangles(), material);
            mesh.uvs = surface.shares().map(|uv| if is_wrapped { uv.with_x(1.0 - uv.x) } else { uv }).collect();
            Arc::new(mesh)
        };
        let sides = [side(is_wrapped), side(!is_wrapped)];
        Ok(Self { cache, panel: *panel, held, sides, faces: surface.coarse_triangles(), surface })
    }

    /// `state` and `anchor` are in the steady space, which `to_steady` takes the shot's points to.
    pub fn targets(
        &self,
        world: &World,
        state: &ShotState,
        time: f64,
        anchor: &Affine3A,
        to_steady: &Affine3A,
    ) -> Vec<Vec3A> {
        let mut targets = Vec::new();
        for held in &self.held {
            let holder = match &held.to {
                None => anchor.translation,
                Some(point) => point.locate(time, to_steady, |place| place.position(&world.actors, state)).into(),
            };
            targets.extend(held.offsets.iter().map(|&offset| holder + anchor.transform_vector3a(offset)));
        }
        targets
    }

    /// Tilts each normal further from those around it, since gentle folds would not show in two tones.
    fn with_deeper_folds(&self, normals: Vec<Vec3>) -> Vec<Vec3> {
        let panel = &self.panel;
        let blurred = |share: isize| {
            let along = |values: Vec<Vec3>, (right, down, count): (isize, isize, usize)| {
                let reach = (count as isize + share / 2) / share;
                let line =
                    |mass| (-reach..=reach).filter_map(move |step| panel.beside(mass, right * step, down * step));
                (0..values.len())
                    .map(|mass| line(mass).map(|other| values[other]).sum::<Vec3>().normalize_or(values[mass]))
                    .collect()
            };
            [(1, 0, panel.columns), (0, 1, panel.rows)].into_iter().fold(normals.clone(), along)
        };
        let deeper = |(near, far): (Vec3, Vec3)| (near + (near - far) * FOLD_DEPTH).normalize_or(near);
        blurred(16).into_iter().zip(blurred(3)).map(deeper).collect()
    }

    pub fn draw(&self, view: &DrawContext, frame: &mut Frame) {
        let local = self.cache.positions(view.time, view.surroundings);
        let positions: Vec<Vec3> = local.iter().map(|&point| view.anchor.transform_point3a(point).into()).collect();
        let normals = smooth_normals(&positions, &self.faces);
        let is_flipped = view.anchor.matrix3.determinant() < 0.0;
        let [positions, normals] =
            [positions, self.with_deeper_folds(normals)].map(|masses| self.surface.through(&masses));
        for (mesh, mirrored) in self.sides.iter().zip([is_flipped, !is_flipped]) {
            let sign = if mirrored { -1.0 } else { 1.0 };
            let vertices = Vertices {
                positions: positions.clone(),
                normals: normals.iter().map(|normal| normal * sign).collect(),
            };
            frame.items.push(Item { mirrored, ..Item::new(mesh.clone(), vertices, ItemKind::Solid) });
        }
    }
}
