//! Materials and textures. Those that came from a model's file are written as it had them.

use std::sync::Arc;

use glam::Vec4;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::buffer::Glb;
use crate::base::{Color, Result};
use crate::export::encode::png;
use crate::mesh::{Alpha, ImageContent, Material, SourceImage, SourceMaterial, SourceTexture, Texture, Wrap};

const UNLIT: &str = "KHR_materials_unlit";
const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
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

/// What has been written, so that nothing is written twice.
#[derive(Default)]
pub struct Materials {
    materials: Vec<Value>,
    textures: FxHashMap<*const Texture, usize>,
    source_textures: FxHashMap<*const SourceTexture, usize>,
    source_images: FxHashMap<*const SourceImage, usize>,
}

impl Materials {
    /// Returns its index.
    pub fn add(&mut self, glb: &mut Glb, material: &Material, recolor: Recolor, has_uvs: bool) -> Result<usize> {
        let color = Color(recolor.color.unwrap_or(material.color).0 * recolor.tint);
        let item = match &material.source {
            Some(source) if color == material.color => self.as_it_was(glb, source, has_uvs)?,
            Some(source) => recolored(self.as_it_was(glb, source, has_uvs)?, color),
            None => self.described(glb, material, color, has_uvs)?,
        };
        Ok(self.materials.iter().position(|known| *known == item).unwrap_or_else(|| {
            declare_extensions(glb, &item);
            self.materials.push(item.clone());
            glb.add("materials", item)
        }))
    }

    fn as_it_was(&mut self, glb: &mut Glb, source: &SourceMaterial, has_uvs: bool) -> Result<Value> {
        let mut indices = FxHashMap::default();
        for (&old, texture) in source.textures.iter().filter(|_| has_uvs) {
            indices.insert(old, self.source_texture(glb, texture)?);
        }
        let mut item = source.json.clone();
        SourceMaterial::renumber_textures(&mut item, &mut |old| indices.get(&old).copied());
        Ok(item)
    }

    fn source_texture(&mut self, glb: &mut Glb, texture: &Arc<SourceTexture>) -> Result<usize> {
        if let Some(&known) = self.source_textures.get(&Arc::as_ptr(texture)) {
            return Ok(known);
        }
        let mut item = named(texture.name.as_deref());
        for (rank, (extension, image)) in texture.images.iter().enumerate() {
            let image = self.source_image(glb, image)?;
            match *extension {
                Some(extension) => {
                    item["extensions"][extension] = json!({ "source": image });
                    glb.use_extension(extension, rank == 0);
                }
                None => item["source"] = image.into(),
            }
        }
        if texture.sampler.is_object() {
            item["sampler"] = glb.add("samplers", texture.sampler.clone()).into();
        }
        let index = glb.add("textures", item);
        self.source_textures.insert(Arc::as_ptr(texture), index);
        Ok(index)
    }

    fn source_image(&mut self, glb: &mut Glb, image: &Arc<SourceImage>) -> Result<usize> {
        if let Some(&known) = self.source_images.get(&Arc::as_ptr(image)) {
            return Ok(known);
        }
        let bytes = match &image.content {
            ImageContent::Encoded(bytes) => bytes.clone(),
            ImageContent::Pixels(picture) => png::encode(picture)?,
        };
        let mut item = named(image.name.as_deref());
        item["mimeType"] = mime_type(&bytes).into();
        item["bufferView"] = glb.view(bytes, None).into();
        let index = glb.add("images", item);
        self.source_images.insert(Arc::as_ptr(image), index);
        Ok(index)
    }

    fn described(&mut self, glb: &mut Glb, material: &Material, color: Color, has_uvs: bool) -> Result<Value> {
        let mut surface = json!({
            "baseColorFactor": color.to_linear().to_array(),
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
            Alpha::Opaque if color.alpha() >= 1.0 => {}
            _ => item["alphaMode"] = "BLEND".into(),
        }
        if material.unlit {
            item["extensions"] = json!({ UNLIT: {} });
        }
        Ok(item)
    }

    fn texture(&mut self, glb: &mut Glb, texture: &Arc<Texture>) -> Result<usize> {
        if let Some(&known) = self.textures.get(&Arc::as_ptr(texture)) {
            return Ok(known);
        }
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
        let index = glb.add("textures", json!({ "source": source, "sampler": sampler }));
        self.textures.insert(Arc::as_ptr(texture), index);
        Ok(index)
    }
}

fn named(name: Option<&str>) -> Value {
    name.map_or(json!({}), |name| json!({ "name": name }))
}

fn mime_type(bytes: &[u8]) -> &'static str {
    match bytes {
        [0xff, 0xd8, ..] => "image/jpeg",
        [b'R', b'I', b'F', b'F', ..] => "image/webp",
        [0xab, b'K', b'T', b'X', ..] => "image/ktx2",
        _ => "image/png",
    }
}

fn recolored(mut item: Value, color: Color) -> Value {
    let factor = Value::from(color.to_linear().to_array());
    if !item.is_object() {
        item = json!({});
    }
    if !item["pbrMetallicRoughness"].is_object() {
        item["pbrMetallicRoughness"] = json!({});
    }
    if item["extensions"][SPECULAR_GLOSSINESS].is_object() {
        item["extensions"][SPECULAR_GLOSSINESS]["diffuseFactor"] = factor.clone();
    }
    item["pbrMetallicRoughness"]["baseColorFactor"] = factor;
    if color.alpha() < 1.0 && item["alphaMode"] != "MASK" {
        item["alphaMode"] = "BLEND".into();
    }
    item
}

/// Lists every extension that is anywhere in a material.
fn declare_extensions(glb: &mut Glb, json: &Value) {
    for (name, field) in json.as_object().into_iter().flatten().filter(|(name, _)| *name != "extras") {
        if name == "extensions" {
            field.as_object().into_iter().flatten().for_each(|(extension, _)| glb.use_extension(extension, false));
        }
        declare_extensions(glb, field);
    }
}
