//! What a model's file says of its surfaces, in glTF's terms. Nothing here is drawn: it is kept for baking.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use glam::{Vec2, Vec4};
use serde_json::Value;

use super::heap_bytes;
use crate::base::Image;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SourceMesh {
    pub name: Option<String>,
    /// Each has a point for every vertex, before any material has moved it.
    pub uv_sets: Vec<Vec<Vec2>>,
    /// Empty, or one for each vertex.
    pub tangents: Vec<Vec4>,
    /// Of its blend shapes, where the file has any. A dial's name may differ, since it must be unique.
    pub morph_names: Vec<Option<String>>,
}

pub struct SourceMaterial {
    pub json: Value,
    /// By the indices that the JSON gives. One that could not be read is missing.
    pub textures: BTreeMap<usize, Arc<SourceTexture>>,
}

pub struct SourceTexture {
    pub name: Option<String>,
    /// Null for the default one.
    pub sampler: Value,
    /// The same picture in one format or more, each with the extension that it comes under. Never empty.
    pub images: Vec<(Option<&'static str>, Arc<SourceImage>)>,
}

pub struct SourceImage {
    pub name: Option<String>,
    /// What messages call it.
    pub label: String,
    pub content: ImageContent,
}

pub enum ImageContent {
    /// The bytes of a file in a format that glTF allows.
    Encoded(Vec<u8>),
    Pixels(Image),
}

impl SourceMesh {
    pub(super) fn bytes(&self) -> usize {
        self.uv_sets.iter().map(heap_bytes).sum::<usize>() + heap_bytes(&self.tangents)
    }
}

impl SourceImage {
    pub fn bytes(&self) -> usize {
        match &self.content {
            ImageContent::Encoded(bytes) => bytes.len(),
            ImageContent::Pixels(image) => heap_bytes(&image.pixels),
        }
    }
}

impl SourceMaterial {
    /// Replaces the index of each texture that a material's JSON names, in any extension too. `None` removes it.
    pub fn renumber_textures(json: &mut Value, renumber: &mut dyn FnMut(usize) -> Option<usize>) {
        let Value::Object(fields) = json else { return };
        fields.retain(|name, field| {
            let index = field["index"].as_f64().filter(|_| name.ends_with("Texture"));
            match index {
                Some(index) => renumber(index as usize).map(|new| field["index"] = new.into()).is_some(),
                None if name == "extras" => true,
                None => {
                    Self::renumber_textures(field, renumber);
                    true
                }
            }
        });
    }
}

/// Two are the same only if they are one.
impl PartialEq for SourceMaterial {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl fmt::Debug for SourceMaterial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.json.fmt(f)
    }
}
