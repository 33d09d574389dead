//! Meshes.

use glam::{Vec2, Vec3, Vec4};
use serde_json::{Value, json};

use super::buffer::{Glb, VERTICES};
use super::materials::{Materials, Recolor};
use crate::base::{Color, Result};
use crate::mesh::{Material, Mesh};

/// A mesh with one primitive for each of its materials.
pub fn write(
    glb: &mut Glb,
    materials: &mut Materials,
    mesh: &Mesh,
    recolor: Recolor,
    is_skinned: bool,
) -> Result<Value> {
    let mut attributes = attributes(glb, mesh);
    if is_skinned {
        add_weights(glb, mesh, &mut attributes);
    }
    let mut targets = Vec::new();
    for morph in &mesh.morphs {
        let mut target = json!({ "POSITION": glb.bounded(arrays(&morph.positions), VERTICES) });
        if !morph.normals.is_empty() && !mesh.normals.is_empty() {
            target["NORMAL"] = glb.floats(arrays(&morph.normals), VERTICES).into();
        }
        targets.push(target);
    }
    // A file's material that is drawn as two is written as one again.
    let first_alike = |(slot, own): (usize, &Material)| {
        mesh.materials.iter().position(|other| own.source.is_some() && other.source == own.source).unwrap_or(slot)
    };
    let slots: Vec<usize> = mesh.materials.iter().enumerate().map(first_alike).collect();
    let mut corners = vec![Vec::new(); mesh.materials.len()];
    for (triangle, &material) in mesh.triangles.iter().zip(&mesh.triangle_materials) {
        corners[slots[usize::from(material)]].extend(triangle);
    }
    let has_uvs = !uv_sets(mesh).is_empty();
    let mut primitives = Vec::new();
    for (material, corners) in mesh.materials.iter().zip(corners).filter(|(_, corners)| !corners.is_empty()) {
        let material = materials.add(glb, material, recolor, has_uvs)?;
        let mut primitive = json!({ "attributes": attributes, "indices": glb.indices(&corners), "material": material });
        if !targets.is_empty() {
            primitive["targets"] = targets.clone().into();
        }
        primitives.push(primitive);
    }
    Ok(json!({ "primitives": primitives }))
}

fn arrays(vectors: &[Vec3]) -> Vec<[f32; 3]> {
    vectors.iter().map(Vec3::to_array).collect()
}

fn uv_sets(mesh: &Mesh) -> &[Vec<Vec2>] {
    match &mesh.source {
        Some(source) => &source.uv_sets,
        None if mesh.uvs.is_empty() => &[],
        None => std::slice::from_ref(&mesh.uvs),
    }
}

fn attributes(glb: &mut Glb, mesh: &Mesh) -> Value {
    let mut attributes = json!({ "POSITION": glb.bounded(arrays(&mesh.positions), VERTICES) });
    if !mesh.normals.is_empty() {
        let normals = mesh.normals.iter().map(|normal| normal.normalize_or(Vec3::Y).to_array());
        attributes["NORMAL"] = glb.floats(normals, VERTICES).into();
        if let Some(source) = mesh.source.as_ref().filter(|source| !source.tangents.is_empty()) {
            let unit = |tangent: &Vec4| tangent.truncate().normalize_or(Vec3::X).extend(tangent.w.signum()).to_array();
            attributes["TANGENT"] = glb.floats(source.tangents.iter().map(unit), VERTICES).into();
        }
    }
    for (set, uvs) in uv_sets(mesh).iter().enumerate() {
        attributes[format!("TEXCOORD_{set}")] = glb.floats(uvs.iter().map(Vec2::to_array), VERTICES).into();
    }
    // Godot makes tangents for the morph targets of a smooth mesh, and logs errors if it has no UVs to make them from.
    if uv_sets(mesh).is_empty() && !mesh.morphs.is_empty() && !mesh.normals.is_empty() {
        attributes["TEXCOORD_0"] = glb.floats(mesh.positions.iter().map(|_| [0.0; 2]), VERTICES).into();
    }
    if !mesh.colors.is_empty() {
        let colors = mesh.colors.iter().map(|&color| Color(color).to_linear().to_array());
        attributes["COLOR_0"] = glb.floats(colors, VERTICES).into();
    }
    attributes
}

/// As many sets of four influences as the busiest vertex needs. A joint may come only once in a vertex.
fn add_weights(glb: &mut Glb, mesh: &Mesh, attributes: &mut Value) {
    let merged = |influences: &[(u32, f32)]| {
        let mut merged: Vec<(u16, f32)> = Vec::new();
        for &(joint, weight) in influences {
            match merged.iter_mut().find(|known| known.0 == joint as u16) {
                Some(known) => known.1 += weight,
                None => merged.push((joint as u16, weight)),
            }
        }
        merged
    };
    let vertices: Vec<Vec<(u16, f32)>> = mesh.weights.iter().map(merged).collect();
    for set in 0..vertices.iter().map(Vec::len).max().unwrap_or(1).div_ceil(4) {
        let four =
            |vertex: &Vec<(u16, f32)>| [0, 1, 2, 3].map(|slot| vertex.get(4 * set + slot).copied().unwrap_or_default());
        let joints: Vec<[u16; 4]> = vertices.iter().map(|vertex| four(vertex).map(|influence| influence.0)).collect();
        let weights = vertices.iter().map(|vertex| four(vertex).map(|influence| influence.1));
        attributes[format!("JOINTS_{set}")] = glb.joints(&joints).into();
        attributes[format!("WEIGHTS_{set}")] = glb.floats(weights, VERTICES).into();
    }
}
