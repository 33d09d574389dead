//! Materials, with every texture that they name.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::document::Document;
use super::schema::item;
use crate::base::{Result, bail};
use crate::import::model::surface::{Surface, Surfaces};
use crate::mesh::{ImageContent, SourceImage, SourceMaterial, SourceTexture};

/// Where a material names the texture without which it would look wrong.
const COLOR_TEXTURES: [&str; 2] = [
    "/pbrMetallicRoughness/baseColorTexture/index",
    "/extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture/index",
];

/// Each material, texture and image is read once, when first needed.
pub struct Materials<'a> {
    document: &'a Document,
    converter: Surfaces<'a>,
    surfaces: FxHashMap<usize, Surface>,
    textures: FxHashMap<usize, Arc<SourceTexture>>,
    images: FxHashMap<usize, Arc<SourceImage>>,
}

impl<'a> Materials<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            converter: Surfaces::new(&document.allowance, &document.unused),
            surfaces: FxHashMap::default(),
            textures: FxHashMap::default(),
            images: FxHashMap::default(),
        }
    }

    pub fn get(&mut self, index: Option<usize>) -> Result<Surface> {
        let Some(index) = index else { return Ok(Surface::plain()) };
        if let Some(known) = self.surfaces.get(&index) {
            return Ok(known.clone());
        }
        let json = item(&self.document.root.materials, index, "material")?;
        let surface = self.source(json.clone()).and_then(|source| self.converter.convert(&Arc::new(source)));
        let surface = surface.map_err(|error| error.within(format!("material {index}")))?;
        self.surfaces.insert(index, surface.clone());
        Ok(surface)
    }

    fn source(&mut self, mut json: Value) -> Result<SourceMaterial> {
        let needed =
            COLOR_TEXTURES.map(|place| json.pointer(place).and_then(Value::as_f64).map(|index| index as usize));
        let mut named = Vec::new();
        SourceMaterial::renumber_textures(&mut json, &mut |index| {
            named.push(index);
            Some(index)
        });
        let notes = &self.document.notes;
        let mut textures = BTreeMap::new();
        for index in named {
            match self.texture(index) {
                Ok(Some(texture)) => _ = textures.insert(index, texture),
                Ok(None) => {
                    notes.add(format!("texture {index} has no PNG, JPEG, WebP or KTX2 picture, and is left out"))
                }
                Err(error) if needed.contains(&Some(index)) => return Err(error),
                Err(error) => notes.add(format!("texture {index} is left out: {error}")),
            }
        }
        Ok(SourceMaterial { json, textures })
    }

    fn texture(&mut self, index: usize) -> Result<Option<Arc<SourceTexture>>> {
        if let Some(known) = self.textures.get(&index) {
            return Ok(Some(known.clone()));
        }
        let root = &self.document.root;
        let texture = item(&root.textures, index, "texture")?;
        let mut images = Vec::new();
        for (extension, image) in texture.images() {
            match self.image(image) {
                Ok(image) => images.push((extension, image)),
                Err(error) if images.is_empty() => return Err(error),
                Err(error) => self.document.notes.add(format!("texture {index} keeps only its first picture: {error}")),
            }
        }
        if images.is_empty() {
            return Ok(None);
        }
        let sampler = texture.sampler.map(|index| item(&root.samplers, index, "sampler")).transpose()?;
        let sampler = sampler.cloned().unwrap_or_default();
        let texture = Arc::new(SourceTexture { name: texture.name.clone(), sampler, images });
        self.textures.insert(index, texture.clone());
        Ok(Some(texture))
    }

    fn image(&mut self, index: usize) -> Result<Arc<SourceImage>> {
        if let Some(known) = self.images.get(&index) {
            return Ok(known.clone());
        }
        let document = self.document;
        let image = item(&document.root.images, index, "image")?;
        let label = format!("image {index}");
        let bytes = || match (image.buffer_view, &image.uri) {
            (Some(view), _) => {
                let (bytes, _) = document.view(view)?;
                document.spend(bytes.len()).map(|()| bytes.to_vec())
            }
            (None, Some(uri)) => document.fetch(uri),
            (None, None) => bail!("it has neither a uri nor a buffer view"),
        };
        let content = ImageContent::Encoded(bytes().map_err(|error| error.within(&label))?);
        let image = Arc::new(SourceImage { name: image.name.clone().or_else(|| image.file_stem()), label, content });
        self.images.insert(index, image.clone());
        Ok(image)
    }
}
