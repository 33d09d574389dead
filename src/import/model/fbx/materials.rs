//! Materials of FBX and MTL, put into glTF's terms.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use ufbx::{MaterialMap, ShaderType, Texture, WrapMode};

use super::numbers::{affine, vec4};
use super::pictures::Pictures;
use crate::base::{Color, Notes, Result, names};
use crate::import::files::InputFile;
use crate::import::model::allowance::Allowance;
use crate::import::model::properties::Unused;
use crate::import::model::surface::{Surface, Surfaces, combined, decode};
use crate::mesh::{ImageContent, SourceImage, SourceMaterial, SourceTexture};

const REPEAT: u32 = 10497;
const CLAMP_TO_EDGE: u32 = 33071;
/// Most of these materials are Phong's, whose highlights say little about a roughness.
const USUAL_ROUGHNESS: f64 = 0.8;

/// Neither format has a word for it, and the programs that write them show both sides.
const DOUBLE_SIDED: bool = true;

/// What a file's colors are in. Neither format says; Blender writes linear light, and others what their pickers show.
#[derive(Clone, Copy, PartialEq)]
pub enum Colors {
    Linear,
    Srgb,
}

pub struct Materials<'a> {
    colors: Colors,
    pictures: Pictures<'a>,
    converter: Surfaces<'a>,
    allowance: &'a Allowance,
    notes: &'a Notes,
    /// By material, and by the names of a mesh's sets of texture coordinates, which its textures refer to.
    known: FxHashMap<(u32, Vec<String>), Surface>,
}

/// One material while it is described.
struct Draft<'a> {
    uv_sets: &'a [String],
    textures: BTreeMap<usize, Arc<SourceTexture>>,
    /// The ids of the file's textures that have been dealt with.
    seen: BTreeSet<u32>,
}

impl<'a> Materials<'a> {
    pub fn new(file: &'a InputFile, colors: Colors, allowance: &'a Allowance, unused: &'a Unused) -> Self {
        let pictures = Pictures::new(file, allowance);
        let converter = Surfaces::new(allowance, unused);
        Self { colors, pictures, converter, allowance, notes: &file.notes, known: FxHashMap::default() }
    }

    pub fn get(&mut self, material: &ufbx::Material, mesh: &ufbx::Mesh) -> Result<Surface> {
        let key = (material.element.typed_id, mesh.uv_sets.iter().map(|set| set.name.to_string()).collect::<Vec<_>>());
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let name = &material.element.name;
        let surface = self.convert(material, &key.1).or_else(|error| {
            self.notes.add(format!("the textures of '{name}' are left out: {error}"));
            self.convert(material, &[])
        });
        let surface = surface.map_err(|error| error.within(format!("material '{name}'")))?;
        self.known.insert(key, surface.clone());
        Ok(surface)
    }

    /// With no `uv_sets` it has no textures.
    fn convert(&mut self, material: &ufbx::Material, uv_sets: &[String]) -> Result<Surface> {
        let maps = &material.pbr;
        let mut draft = Draft { uv_sets, textures: BTreeMap::new(), seen: BTreeSet::new() };
        let mut json = json!({ "name": &*material.element.name, "pbrMetallicRoughness": finish(material) });
        json["doubleSided"] = DOUBLE_SIDED.into();
        self.add_color(&mut json, material, &mut draft)?;

        let glow_map = self.map(&maps.emission_color, &mut draft);
        let glow = if glow_map.is_some() { Vec3::ONE } else { self.color(&maps.emission_color, Vec3::ZERO) };
        let glow = glow
            * if maps.emission_factor.has_value {
                (maps.emission_factor.value_vec4.x as f32).clamp(0.0, 1.0)
            } else {
                1.0
            };
        if glow.max_element() > 0.0 {
            json["emissiveFactor"] = glow.to_array().into();
        }
        let normals = self.map(&maps.normal_map, &mut draft);
        let occlusion = self.map(&maps.ambient_occlusion, &mut draft);
        for (name, map) in [("emissiveTexture", glow_map), ("normalTexture", normals), ("occlusionTexture", occlusion)]
        {
            if let Some((texture, image)) = map {
                json[name] = draft.add(texture, image);
            }
        }
        let others = material.textures.iter().filter(|map| !draft.seen.contains(&map.texture.element.typed_id));
        let others: BTreeSet<&str> = others.map(|map| &*map.material_prop).collect();
        if !others.is_empty() {
            self.notes.add(format!("these kinds of texture are left out: {}", names::listed(others)));
        }
        self.converter.convert(&Arc::new(SourceMaterial { json, textures: draft.textures }))
    }

    /// A texture takes the place of the color, or of the opacity, that it is connected to.
    fn add_color(&mut self, json: &mut Value, material: &ufbx::Material, draft: &mut Draft) -> Result<()> {
        let mut base = self.map(&material.pbr.base_color, draft);
        let color = if base.is_some() { Vec3::ONE } else { self.color(&material.pbr.base_color, Vec3::ONE) };
        let masks = [&material.pbr.opacity, &material.fbx.transparency_color, &material.fbx.transparency_factor];
        let mask = masks.map(|map| self.map(map, draft)).into_iter().flatten().next();
        let alpha = if mask.is_some() { 1.0 } else { opacity(material) };
        if mask.is_some() || alpha < 1.0 {
            json["alphaMode"] = "BLEND".into();
        }
        if let Some((texture, mask)) = mask {
            base = Some(match base {
                Some((own, image)) if Arc::ptr_eq(&image, &mask) => (own, image),
                Some((own, image)) => (own, self.masked(Some(&image), &mask)?),
                None => (texture, self.masked(None, &mask)?),
            });
        }
        let surface = &mut json["pbrMetallicRoughness"];
        surface["baseColorFactor"] = color.extend(alpha).to_array().into();
        if let Some((texture, image)) = base {
            surface["baseColorTexture"] = draft.add(texture, image);
        }
        Ok(())
    }

    /// A picture whose alpha is the mask's, or else the mask's brightness.
    fn masked(&self, image: Option<&SourceImage>, mask: &SourceImage) -> Result<Arc<SourceImage>> {
        let cover = decode(mask, self.allowance)?;
        let channel = if cover.pixels.iter().any(|pixel| pixel[3] < 255) { 3 } else { 1 };
        let colors = image.map(|image| decode(image, self.allowance)).transpose()?;
        let content = ImageContent::Pixels(combined(colors, &cover, |color, cover| color.with_w(cover[channel])));
        let SourceImage { name, label, .. } = image.unwrap_or(mask);
        Ok(Arc::new(SourceImage { name: name.clone(), label: label.clone(), content }))
    }

    /// In linear light.
    fn color(&self, map: &MaterialMap, absent: Vec3) -> Vec3 {
        let color = vec4(map.value_vec4).clamp(Vec4::ZERO, Vec4::ONE);
        match self.colors {
            _ if !map.has_value || !color.is_finite() => absent,
            Colors::Linear => color.truncate(),
            Colors::Srgb => Color(color).to_linear().truncate(),
        }
    }

    fn map<'m>(&mut self, map: &'m MaterialMap, draft: &mut Draft) -> Option<(&'m Texture, Arc<SourceImage>)> {
        let texture = map.texture.as_ref().filter(|_| map.texture_enabled && !draft.uv_sets.is_empty())?;
        draft.seen.insert(texture.element.typed_id);
        if texture.file_textures.len() > 1 {
            self.notes.add(format!("only the first layer of the texture '{}' is used", texture.element.name));
        }
        let file: &Texture = texture.file_textures.first().unwrap_or(texture);
        Some((file, self.pictures.get(file)?))
    }
}

impl Draft<'_> {
    /// Returns the JSON by which the material names the texture.
    fn add(&mut self, texture: &Texture, image: Arc<SourceImage>) -> Value {
        let [across, down] =
            [texture.wrap_u, texture.wrap_v].map(|wrap| if wrap == WrapMode::Clamp { CLAMP_TO_EDGE } else { REPEAT });
        let name = Some(texture.element.name.to_string()).filter(|name| !name.is_empty());
        let sampler = json!({ "wrapS": across, "wrapT": down });
        let index = self.textures.len();
        self.textures.insert(index, Arc::new(SourceTexture { name, sampler, images: vec![(None, image)] }));
        let set = self.uv_sets.iter().position(|name| texture.uv_set == name.as_str()).unwrap_or(0);
        let mut json = json!({ "index": index, "texCoord": set });
        let moved = uv_transform(texture);
        if moved != Affine2::IDENTITY && moved.is_finite() && moved.matrix2.determinant() != 0.0 {
            let (scale, angle, offset) = moved.to_scale_angle_translation();
            let moved = json!({ "offset": offset.to_array(), "rotation": -angle, "scale": scale.to_array() });
            json["extensions"] = json!({ "KHR_texture_transform": moved });
        }
        json
    }
}

/// For a mesh with no material.
pub fn plain() -> Surface {
    let mut surface = Surface::plain();
    surface.material.double_sided = DOUBLE_SIDED;
    surface
}

/// For coordinates whose v runs down, as glTF's does. The file's runs up.
fn uv_transform(texture: &Texture) -> Affine2 {
    let matrix = affine(&texture.texture_to_uv);
    let [across, up, origin] = [matrix.x_axis, matrix.y_axis, matrix.translation].map(|column| column.truncate());
    // MTL's `-s` and `-o`.
    let option = |name| texture.element.props.find_prop(name).map(|prop| vec4(prop.value_vec4).truncate().truncate());
    let scale = option("s").map_or(Vec2::ONE, |scale| Vec2::select(scale.cmpeq(Vec2::ZERO), Vec2::ONE, scale));
    let options = Affine2::from_scale_angle_translation(scale, 0.0, option("o").unwrap_or_default());
    let flip = Affine2::from_cols(Vec2::X, -Vec2::Y, Vec2::Y);
    flip * options * Affine2::from_cols(across, up, origin) * flip
}

fn finish(material: &ufbx::Material) -> Value {
    let is_physical = material.features.pbr.enabled;
    let share = |map: &MaterialMap, absent: f64| match map.value_vec4.x {
        value if is_physical && map.has_value && value.is_finite() => value.clamp(0.0, 1.0),
        _ => absent,
    };
    let maps = &material.pbr;
    json!({ "metallicFactor": share(&maps.metalness, 0.0), "roughnessFactor": share(&maps.roughness, USUAL_ROUGHNESS) })
}

/// Exporters disagree on which of three properties holds it.
fn opacity(material: &ufbx::Material) -> f32 {
    let number = |name: &str| material.element.props.find_prop(name).map(|prop| prop.value_vec4.x);
    let opacity = if material.shader_type == ShaderType::WavefrontMtl {
        number("d").or(number("Tr").map(|clear| 1.0 - clear))
    } else if material.pbr.opacity.has_value {
        Some(material.pbr.opacity.value_vec4.x)
    } else {
        let ufbx::Vec4 { x, y, z, .. } = material.fbx.transparency_color.value_vec4;
        number("Opacity").or(Some(1.0 - material.fbx.transparency_factor.value_vec4.x * (x + y + z) / 3.0))
    };
    // Nobody models what cannot be seen, so zero is a default that was never meant.
    opacity.filter(|&opacity| opacity > 0.0).map_or(1.0, |opacity| opacity.min(1.0) as f32)
}
