//! Lets figures that were built apart share the meshes that came out the same.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use rustc_hash::{FxHashMap, FxHasher};

use super::{Mesh, Part};

/// The meshes that are in use, by their hashes. It keeps none of them alive.
#[derive(Default)]
pub struct MeshPool(FxHashMap<u64, Weak<Mesh>>);

impl MeshPool {
    /// Gives each of a figure's parts the mesh of an earlier figure's, if they are equal.
    pub fn share(&mut self, parts: &mut [Part]) {
        for (index, part) in parts.iter_mut().enumerate() {
            let known = self.0.entry(hash(index, &part.mesh)).or_default();
            match known.upgrade().filter(|known| is_same(known, &part.mesh)) {
                Some(mesh) => part.mesh = mesh,
                None => *known = Arc::downgrade(&part.mesh),
            }
        }
    }
}

/// The index keeps two parts of one figure apart, since fur tells them by their meshes.
fn hash(index: usize, mesh: &Mesh) -> u64 {
    let mut hasher = FxHasher::default();
    index.hash(&mut hasher);
    for vector in mesh.positions.iter().chain(&mesh.normals) {
        vector.to_array().map(f32::to_bits).hash(&mut hasher);
    }
    for material in &mesh.materials {
        material.color.0.to_array().map(f32::to_bits).hash(&mut hasher);
    }
    hasher.finish()
}

fn is_same(mesh: &Mesh, other: &Mesh) -> bool {
    // Every field is named, so that a new one cannot be forgotten.
    let Mesh {
        positions,
        normals,
        uvs,
        colors,
        triangles,
        triangle_materials,
        materials,
        weights,
        morphs,
        source,
        edges: _,
        sealed: _,
        ramps: _,
    } = mesh;
    *positions == other.positions
        && *normals == other.normals
        && *uvs == other.uvs
        && *colors == other.colors
        && *triangles == other.triangles
        && *triangle_materials == other.triangle_materials
        && *materials == other.materials
        && weights.iter().eq(other.weights.iter())
        && *morphs == other.morphs
        && *source == other.source
}
