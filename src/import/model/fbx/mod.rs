//! FBX and OBJ, both parsed by `ufbx`. Every node but the scene's root becomes a joint.

mod bind_pose;
mod curves;
mod load;
mod materials;
mod meshes;
mod nodes;
mod numbers;
mod omissions;
mod parts;
mod pictures;
mod takes;
mod wavefront;

use crate::base::Result;
use crate::figure::ModelData;
use crate::import::files::InputFile;
use crate::import::model::allowance::Allowance;
use crate::import::model::properties::Unused;
use materials::{Colors, Materials};

pub fn read(file: &InputFile) -> Result<ModelData> {
    let scene = load::fbx(&file.bytes)?;
    let is_from_blender =
        matches!(scene.metadata.exporter, ufbx::Exporter::BlenderBinary | ufbx::Exporter::BlenderAscii);
    convert(file, &scene, if is_from_blender { Colors::Linear } else { Colors::Srgb })
}

pub fn read_obj(file: &InputFile) -> Result<ModelData> {
    let text = file.text()?;
    let library = wavefront::material_library(file, &text)?;
    let is_from_blender = library.lines().next().is_some_and(|line| line.starts_with("# Blender"));
    convert(file, &wavefront::load(&text, &library)?, if is_from_blender { Colors::Linear } else { Colors::Srgb })
}

fn convert(file: &InputFile, scene: &ufbx::SceneRoot, colors: Colors) -> Result<ModelData> {
    let allowance = Allowance::default();
    let unused = Unused::default();
    let skeleton = nodes::skeleton(scene)?;
    let mut materials = Materials::new(file, colors, &allowance, &unused);
    let parts = parts::read(scene, &skeleton, &mut materials, &allowance, &file.notes)?;
    let clips = takes::read(scene, &skeleton, &parts.channels, &allowance)?;
    omissions::report(scene, &file.notes);
    unused.report(&file.notes);
    Ok(ModelData::new(skeleton, parts.parts, parts.dials.all, clips))
}
