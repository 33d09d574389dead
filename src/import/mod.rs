//! Other people's files: glTF, BVH, skeleton sheets and pictures.

mod assemble;
mod bvh;
pub mod drawing;
mod file;
mod gltf;
mod sheet;
pub mod svg;
pub mod take;
pub mod text;
pub mod witness;

use std::path::{Path, PathBuf};

pub use file::{decode_picture, read_bytes, read_text};

use crate::base::{Error, Result};
use crate::scene::Figure;

pub struct Model {
    pub figure: Figure,
    /// What was left out or changed, to be shown to the user.
    pub notes: Vec<String>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
}

const MODEL_ENDINGS: [&str; 4] = ["glb", "gltf", "bvh", "json"];

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn is_model(path: &Path) -> bool {
    MODEL_ENDINGS.contains(&ending(path).as_str())
}

pub fn is_picture(path: &Path) -> bool {
    ["png", "jpg", "jpeg", "webp", "svg", "ora", "gif"].contains(&ending(path).as_str())
}

pub fn model(path: &Path) -> Result<Model> {
    model_with_roles(path, &[])
}

/// `roles` pairs humanoid roles with the names of the joints that have them, whatever would be guessed.
pub fn model_with_roles(path: &Path, roles: &[(String, String)]) -> Result<Model> {
    let model = match ending(path).as_str() {
        "glb" | "gltf" => gltf::read(path, &read_bytes(path)?).and_then(|contents| contents.assemble(roles)),
        "bvh" => bvh::read(&read_text(path)?).and_then(|contents| contents.assemble(roles)),
        "json" if roles.is_empty() => sheet::read(&read_text(path)?),
        "json" => Err(Error::new("a skeleton sheet's joints have their roles already")),
        _ => return Err(Error::file("import", path, "a model is a .glb, .gltf, .bvh or .json file")),
    };
    let mut model = model.map_err(|error| error.within(path.display()))?;
    model.files.insert(0, path.to_owned());
    Ok(model)
}
