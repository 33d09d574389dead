//! VRM 0 keeps MToon's settings in a list beside the materials, by the names of a Unity shader.

use glam::Vec4;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::Color;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MaterialProperties {
    shader: String,
    float_properties: Numbers,
    vector_properties: Colors,
    texture_properties: Textures,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Numbers {
    /// In centimeters, or in hundredths of the picture.
    #[serde(rename = "_OutlineWidth")]
    outline_width: f32,
    #[serde(rename = "_OutlineWidthMode")]
    outline_width_mode: f32,
    /// 0 for the color as it is, and 1 to mix it with the surface's.
    #[serde(rename = "_OutlineColorMode")]
    outline_color_mode: f32,
    #[serde(rename = "_OutlineLightingMix")]
    outline_lighting_mix: f32,
}

/// In sRGB.
#[derive(Default, Deserialize)]
struct Colors {
    #[serde(rename = "_ShadeColor")]
    shade: Option<[f32; 4]>,
    #[serde(rename = "_OutlineColor")]
    outline: Option<[f32; 4]>,
}

#[derive(Default, Deserialize)]
struct Textures {
    #[serde(rename = "_ShadeTexture")]
    shade: Option<i64>,
}

impl MaterialProperties {
    /// Gives its glTF material the extension that version 1 has for this.
    pub fn add_to(&self, material: &mut Value) {
        let takes_fields = |json: &Value| json.is_object() || json.is_null();
        if self.shader != "VRM/MToon" || !material.is_object() || !takes_fields(&material["extensions"]) {
            return;
        }
        let numbers = &self.float_properties;
        let linear = |color: Option<[f32; 4]>, absent: Vec4| {
            Color(color.map_or(absent, Vec4::from)).to_linear().truncate().to_array()
        };
        let mode = ["none", "worldCoordinates", "screenCoordinates"].get(numbers.outline_width_mode as usize);
        let mut toon = json!({
            "specVersion": "1.0",
            "shadeColorFactor": linear(self.vector_properties.shade, Vec4::ONE),
            "outlineWidthMode": mode.unwrap_or(&"none"),
            "outlineWidthFactor": numbers.outline_width / 100.0,
            "outlineColorFactor": linear(self.vector_properties.outline, Vec4::W),
            "outlineLightingMixFactor": numbers.outline_lighting_mix * numbers.outline_color_mode,
        });
        if let Some(index) = self.texture_properties.shade.filter(|&index| index >= 0) {
            toon["shadeMultiplyTexture"] = json!({ "index": index });
        }
        material["extensions"]["VRMC_materials_mtoon"] = toon;
    }
}
