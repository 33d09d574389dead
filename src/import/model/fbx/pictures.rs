//! The pictures of textures, embedded or in side files.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{Error, Notes, Result};
use crate::import::files::{InputFile, stem};
use crate::import::model::allowance::Allowance;
use crate::import::model::side_files::SideFiles;
use crate::import::picture::{decode_texture, decode_tga};
use crate::mesh::{ImageContent, SourceImage};

pub struct Pictures<'a> {
    side_files: SideFiles,
    /// Where Autodesk's programs unpack a model's pictures.
    media_folder: String,
    allowance: &'a Allowance,
    notes: &'a Notes,
    /// By the name in the file.
    known: FxHashMap<String, Option<Arc<SourceImage>>>,
}

impl<'a> Pictures<'a> {
    pub fn new(file: &'a InputFile, allowance: &'a Allowance) -> Self {
        let media_folder = format!("{}.fbm", stem(file.path));
        Self {
            side_files: SideFiles::of(file),
            media_folder,
            allowance,
            notes: &file.notes,
            known: FxHashMap::default(),
        }
    }

    /// These files are passed around without their pictures so often that a missing one is only a note.
    pub fn get(&mut self, texture: &ufbx::Texture) -> Option<Arc<SourceImage>> {
        let names = [&texture.relative_filename, &texture.absolute_filename, &texture.element.name];
        let name = names.into_iter().find(|name| !name.is_empty()).map_or("", |name| name.trim_matches('"'));
        let name = name.replace('\\', "/");
        if let Some(known) = self.known.get(&name) {
            return known.clone();
        }
        let image = self.read(texture, &name).map(Arc::new);
        let image =
            image.inspect_err(|error| self.notes.add(format!("the texture '{name}' is left out: {error}"))).ok();
        self.known.insert(name, image.clone());
        image
    }

    fn read(&self, texture: &ufbx::Texture, name: &str) -> Result<SourceImage> {
        let bytes = if texture.content.is_empty() {
            let found = self.side_files.find(name, &[&self.media_folder, "textures", "Textures"]);
            self.side_files.read(&found.ok_or_else(|| Error::new("it is not in the model's folder; copy it there"))?)?
        } else {
            texture.content.to_vec()
        };
        self.allowance.spend(bytes.len())?;
        // Every program reads these two, and so they are baked as they are.
        let content = if bytes.starts_with(b"\x89PNG") || bytes.starts_with(b"\xff\xd8") {
            ImageContent::Encoded(bytes)
        } else {
            let picture =
                if name.to_lowercase().ends_with(".tga") { decode_tga(&bytes) } else { decode_texture(&bytes) }?;
            self.allowance.spend(4 * picture.pixels.len())?;
            ImageContent::Pixels(picture)
        };
        Ok(SourceImage { name: Some(stem(name.as_ref())), label: format!("'{name}'"), content })
    }
}
