//! Counts figures, meshes and clips toward a script's memory.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use crate::figure::Figure;
use crate::mesh::{Binding, Material, Mesh, Part};
use crate::motion::Channel;
use crate::rig::{JointId, Rig};
use crate::script::value::memory;

/// About what a rig keeps of each joint: its name, its place in the tree, and two poses with their matrices.
const JOINT_BYTES: usize = 512;

/// Counts a figure for as long as it lives. What it shares with others counts once.
pub fn charge_figure(figure: &Arc<Figure>) {
    let rig = size_of::<Rig>() + figure.rig.skeleton.len() * JOINT_BYTES;
    let parts: usize = figure.parts.iter().map(part_bytes).sum();
    let clips: usize = figure.clips.iter().flat_map(|clip| clip.tracks.iter()).map(|each| each.track.bytes()).sum();
    memory::charge_shared(figure, size_of::<Figure>() + rig + parts + clips);
    for part in &figure.parts {
        memory::charge_shared(&part.mesh, part.mesh.bytes());
        charge_textures(&part.mesh);
    }
    if let Some(rigged) = figure.drawing.as_ref().and_then(|drawing| drawing.rigged.as_ref()) {
        charge_figure(rigged);
    }
}

pub fn charge_textures(mesh: &Mesh) {
    for texture in mesh.materials.iter().flat_map(Material::textures) {
        memory::charge_shared(texture, size_of_val(&texture.premultiplied().pixels[..]));
    }
    let sources = mesh.materials.iter().filter_map(|material| material.source.as_ref());
    for (_, image) in sources.flat_map(|source| source.textures.values()).flat_map(|texture| &texture.images) {
        memory::charge_shared(image, image.bytes());
    }
}

/// For a clip that keeps its tracks, rather than reading them again for each shot.
pub fn charge_channels(channels: &[Channel]) {
    for channel in channels {
        memory::charge_shared(&channel.track, size_of::<Channel>() + channel.track.bytes());
        if let Some(presence) = &channel.presence {
            memory::charge_shared(presence, presence.bytes());
        }
    }
}

/// Without its mesh.
fn part_bytes(part: &Part) -> usize {
    let bound_joints = if let Binding::Skin { joints, .. } = &part.binding { joints.len() } else { 0 };
    size_of::<Part>() + bound_joints * (size_of::<JointId>() + size_of::<Affine3A>() + size_of::<Vec3>())
}
