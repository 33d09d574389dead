//! The part of a glTF material that is drawn.

use glam::{Affine2, Vec2};
use serde::Deserialize;

use super::Mapping;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Material {
    pub pbr_metallic_roughness: BaseColor,
    pub emissive_factor: [f32; 3],
    pub emissive_texture: Option<TextureUse>,
    pub normal_texture: Option<TextureUse>,
    pub alpha_mode: Option<String>,
    pub alpha_cutoff: Option<f32>,
    pub double_sided: bool,
    pub extensions: Extensions,
}

#[derive(Default, Deserialize)]
pub struct Extensions {
    #[serde(rename = "KHR_materials_unlit")]
    pub unlit: Option<Unlit>,
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    pub specular_glossiness: Option<SpecularGlossiness>,
    #[serde(rename = "KHR_materials_emissive_strength", default)]
    pub emissive_strength: EmissiveStrength,
    #[serde(rename = "KHR_materials_transmission", default)]
    pub transmission: Transmission,
    #[serde(rename = "VRMC_materials_mtoon")]
    pub toon: Option<Toon>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Toon {
    pub shade_color_factor: Option<[f32; 3]>,
    pub shade_multiply_texture: Option<TextureUse>,
    pub outline_width_mode: OutlineMode,
    pub outline_width_factor: f32,
    pub outline_color_factor: [f32; 3],
    pub outline_lighting_mix_factor: Option<f32>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum OutlineMode {
    #[default]
    None,
    WorldCoordinates,
    ScreenCoordinates,
}

#[derive(Deserialize)]
pub struct Unlit {}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BaseColor {
    pub base_color_factor: Option<[f32; 4]>,
    pub base_color_texture: Option<TextureUse>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SpecularGlossiness {
    pub diffuse_factor: Option<[f32; 4]>,
    pub diffuse_texture: Option<TextureUse>,
    pub specular_factor: Option<[f32; 3]>,
    pub specular_glossiness_texture: Option<TextureUse>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EmissiveStrength {
    pub emissive_strength: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Transmission {
    pub transmission_factor: f32,
    pub transmission_texture: Option<TextureUse>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TextureUse {
    /// Only of a normal map.
    pub scale: Option<f32>,
    pub index: usize,
    #[serde(default)]
    tex_coord: usize,
    #[serde(default)]
    extensions: TextureUseExtensions,
}

#[derive(Default, Deserialize)]
struct TextureUseExtensions {
    #[serde(rename = "KHR_texture_transform", default)]
    transform: TextureTransform,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TextureTransform {
    offset: [f32; 2],
    rotation: f32,
    scale: Option<[f32; 2]>,
    tex_coord: Option<usize>,
}

impl TextureUse {
    pub fn mapping(&self) -> Mapping {
        let moved = &self.extensions.transform;
        let scale = moved.scale.map_or(Vec2::ONE, Vec2::from);
        // The angle is counterclockwise in a picture whose v runs down.
        let transform = Affine2::from_scale_angle_translation(scale, -moved.rotation, moved.offset.into());
        Mapping { set: moved.tex_coord.unwrap_or(self.tex_coord), transform }
    }
}
