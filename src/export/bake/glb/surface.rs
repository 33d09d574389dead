//! Meshes, materials and textures.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use super::buffer::{Glb, VERTICES};
use crate::base::{Color, Result};
use crate::export::encode::png;
use crate::mesh::{Alpha, Material, Mesh, Texture, Wrap};

const UNLIT: &str = "KHR_materials_unlit";
/// glTF's numbers for a sampler's wrapping and filters.
const REPEAT: u32 = 10497;
const MIRRORED_REPEAT: u32 = 33648;
const CLAMP_TO_EDGE: u32 = 33071;
const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;

/// How an actor recolors a part.
#[derive(Clone, Copy)]
pub struct Recolor {
    pub color: Option<Color>,
    pub tint: Vec4,
}

#[derive(Default)]
pub struct Surfaces {
    textures: Vec<Arc<Texture>>,
    materials: Vec<Value>,
}

fn linear(color: Vec4) -> [f32; 4] {
    let decode = |x: f32| if x <= 0.04045 { x / 12.92 } else { libm::powf((x + 0.055) / 1.055, 2.4) };
    color.truncate().map(decode).extend(color.w).clamp(Vec4::ZERO, Vec4::ONE).to_array()
}

impl Surfaces {
    /// A mesh with one primitive for each of its materials.
    pub fn mesh(&mut self, glb: &mut Glb, mesh: &Mesh, recolor: Recolor, is_skinned: bool) -> Result<Value> {
        let arrays = |vectors: &[Vec3]| vectors.iter().map(Vec3::to_array).collect::<Vec<_>>();
        let mut attributes = json!({ "POSITION": glb.bounded(arrays(&mesh.positions), VERTICES) });
        if !mesh.normals.is_empty() {
            let normals = mesh.normals.iter().map(|normal| normal.normalize_or(Vec3::Y).to_array());
            attributes["NORMAL"] = glb.floats(normals, VERTICES).into();
        }
        if !mesh.uvs.is_empty() {
            attributes["TEXCOORD_0"] = glb.floats(mesh.uvs.iter().map(|uv| uv.to_array()), VERTICES).into();
        }
        if !mesh.colors.is_empty() {
            attributes["COLOR_0"] = glb.floats(mesh.colors.iter().map(|&color| linear(color)), VERTICES).into();
        }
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
        let mut corners = vec![Vec::new(); mesh.materials.len()];
        for (triangle, &material) in mesh.triangles.iter().zip(&mesh.triangle_materials) {
            corners[usize::from(material)].extend(triangle);
        }
        let mut primitives = Vec::new();
        for (material, corners) in mesh.materials.iter().zip(corners).filter(|(_, corners)| !corners.is_empty()) {
            let material = self.material(glb, material, recolor, !mesh.uvs.is_empty())?;
            let mut primitive =
                json!({ "attributes": attributes, "indices": glb.indices(&corners), "material": material });
            if !targets.is_empty() {
                primitive["targets"] = targets.clone().into();
            }
            primitives.push(primitive);
        }
        Ok(json!({ "primitives": primitives }))
    }

    fn material(&mut self, glb: &mut Glb, material: &Material, recolor: Recolor, has_uvs: bool) -> Result<usize> {
        let color = recolor.color.unwrap_or(material.color).0 * recolor.tint;
        let mut surface = json!({
            "baseColorFactor": linear(color),
            "metallicFactor": 0,
            "roughnessFactor": 1.0 - 0.7 * material.shine.clamp(0.0, 1.0),
        });
        if has_uvs && let Some(texture) = &material.texture {
            surface["baseColorTexture"] = json!({ "index": self.texture(glb, texture)? });
        }
        let mut item = json!({ "pbrMetallicRoughness": surface, "doubleSided": material.double_sided });
        match material.alpha {
            Alpha::Mask(cutoff) => {
                item["alphaMode"] = "MASK".into();
                item["alphaCutoff"] = cutoff.max(0.0).into();
            }
            Alpha::Opaque if color.w >= 1.0 => {}
            _ => item["alphaMode"] = "BLEND".into(),
        }
        if material.unlit {
            item["extensions"] = json!({ UNLIT: {} });
            glb.json.insert("extensionsUsed".to_owned(), json!([UNLIT]));
        }
        Ok(self.materials.iter().position(|known| *known == item).unwrap_or_else(|| {
            self.materials.push(item.clone());
            glb.add("materials", item)
        }))
    }

    fn texture(&mut self, glb: &mut Glb, texture: &Arc<Texture>) -> Result<usize> {
        if let Some(known) = self.textures.iter().position(|known| Arc::ptr_eq(known, texture)) {
            return Ok(known);
        }
        self.textures.push(texture.clone());
        let mut picture = texture.premultiplied().clone();
        for pixel in &mut picture.pixels {
            *pixel = Color::from_premultiplied(Color::from_bytes(*pixel).0).to_bytes();
        }
        let view = glb.view(png::encode(&picture)?, None);
        let source = glb.add("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        let [across, down] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => REPEAT,
            Wrap::Mirror => MIRRORED_REPEAT,
            Wrap::Clamp => CLAMP_TO_EDGE,
        });
        let sampler = json!({
            "magFilter": if texture.crisp { NEAREST } else { LINEAR },
            "minFilter": LINEAR_MIPMAP_LINEAR,
            "wrapS": across,
            "wrapT": down,
        });
        let sampler = glb.add("samplers", sampler);
        Ok(glb.add("textures", json!({ "source": source, "sampler": sampler })))
    }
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
