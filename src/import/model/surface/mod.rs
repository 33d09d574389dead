//! How a model's materials are drawn. Every reader describes them in glTF's terms, which are also what is baked.

mod convert;
mod physical;
mod schema;
mod solid;
mod textures;
mod toon;

use glam::Affine2;

use crate::base::Color;
use crate::mesh::Material;
pub use convert::Surfaces;
pub use solid::set_materials;
pub use textures::{combined, decode};

/// Which of a mesh's texture coordinates a material uses, and how it moves them.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mapping {
    pub set: usize,
    pub transform: Affine2,
}

#[derive(Clone)]
pub struct Surface {
    pub material: Material,
    /// An opaque stand-in for a material that is not, for the triangles on which nothing shows through it.
    pub solid: Option<Material>,
    pub mapping: Mapping,
}

impl Surface {
    /// For triangles that name no material.
    pub fn plain() -> Self {
        Self { material: Material::colored(Color::WHITE), solid: None, mapping: Mapping::default() }
    }
}
