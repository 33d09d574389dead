//! Finds the triangles that nothing shows through, whatever their material says.
//!
//! Exporters mark a whole body as blended for the sake of its eyelashes, or for no reason. Drawn so, it would be sorted
//! by triangles and have no outline or shadow.

use std::sync::Arc;

use glam::Vec2;

use super::Surface;
use crate::mesh::{Mesh, Texture};

/// An alpha that only compression or rounding keeps from 1.
const OPAQUE: f32 = 0.98;
/// The most places that are looked at along a side of a triangle, and in a whole mesh.
const MOST_STEPS: f32 = 256.0;
const MOST_TEXELS: usize = 1 << 24;

/// Gives a mesh the materials that its triangles number, with their solid stand-ins wherever those look the same.
pub fn set_materials(mesh: &mut Mesh, surfaces: &[Surface]) {
    let mut allowance = MOST_TEXELS;
    // For each surface, the mesh's slots of its material and of its stand-in. One that nothing uses gets none.
    let mut slots: Vec<[Option<u16>; 2]> = vec![[None; 2]; surfaces.len()];
    let may_split = 2 * surfaces.len() <= usize::from(u16::MAX);
    for triangle in 0..mesh.triangles.len() {
        let index = usize::from(mesh.triangle_materials[triangle]);
        let surface = &surfaces[index];
        let solid = surface.solid.as_ref().filter(|_| may_split && is_solid(mesh, triangle, surface, &mut allowance));
        let slot = slots[index][usize::from(solid.is_some())].get_or_insert_with(|| {
            mesh.materials.push(solid.unwrap_or(&surface.material).clone());
            (mesh.materials.len() - 1) as u16
        });
        mesh.triangle_materials[triangle] = *slot;
    }
    if mesh.materials.iter().all(|material| material.textures().next().is_none() && material.normal_map.is_none()) {
        mesh.uvs = Vec::new();
    }
}

fn is_solid(mesh: &Mesh, triangle: usize, surface: &Surface, allowance: &mut usize) -> bool {
    let corners = mesh.triangles[triangle].map(|corner| corner as usize);
    let is_clear = |&corner: &usize| mesh.colors.get(corner).is_some_and(|color| color.w < OPAQUE);
    if surface.material.color.alpha() < OPAQUE || corners.iter().any(is_clear) {
        return false;
    }
    let without_alpha = surface.solid.as_ref().and_then(|solid| solid.texture.as_ref());
    match surface.material.texture.as_ref().zip(without_alpha) {
        Some((texture, solid)) if !Arc::ptr_eq(texture, solid) => {
            is_opaque_within(texture, corners.map(|corner| mesh.uvs[corner]), allowance)
        }
        _ => true,
    }
}

/// Looks about once at each texel, along rows that are parallel to one side.
fn is_opaque_within(texture: &Texture, [a, b, c]: [Vec2; 3], allowance: &mut usize) -> bool {
    let steps = |side: Vec2| (side * texture.size()).length().ceil().clamp(1.0, MOST_STEPS) as usize;
    let middles = |steps: usize| (0..steps).map(move |step| (step as f32 + 0.5) / steps as f32);
    for down in middles(steps(b - a).max(steps(c - a))) {
        let [left, right] = [b, c].map(|corner| a.lerp(corner, down));
        let count = steps(right - left);
        let Some(rest) = allowance.checked_sub(count) else { return false };
        *allowance = rest;
        if middles(count).any(|across| texture.color_at(left.lerp(right, across)).w < OPAQUE) {
            return false;
        }
    }
    true
}
