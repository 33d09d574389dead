//! Binds a model to a skeleton that a script gives.

use glam::Vec3;

use super::super::Figure;
use super::super::builder::FigureBuilder;
use super::humanoid::extent_text;
use super::rest_meshes::{BoundParts, RestMeshes};
use super::volume::Volume;
use super::weights::{Armature, Bone, Influences, skin_weights};
use crate::base::{Bounds, Notes, Result, bail};

/// A skeleton that is smaller than this share of its mesh is likely in other units.
const TINY: f32 = 0.05;
/// The most joints that a note names.
const MOST_NAMED: usize = 8;

/// The model stands in the figure's space, around the skeleton's bind pose.
pub fn bind_body(model: &Figure, builder: &FigureBuilder, notes: &Notes) -> Result<BoundParts> {
    let meshes = RestMeshes::of(model, notes)?;
    let surface = meshes.surface();
    let Some(volume) = Volume::of(&surface) else { bail!("the model has no surface of any size") };
    let armature = armature_of(builder, &volume);
    let [of_mesh, of_joints] = [surface.bounds(), Bounds::around(armature.positions.iter().copied())];
    let extents = format!("the mesh goes {}, and the joints {}", extent_text(of_mesh), extent_text(of_joints));
    let Some(weights) = skin_weights(&surface, &volume, &armature) else {
        bail!("no bone is inside the mesh: {extents}");
    };
    if armature.positions.len() > 1 && of_joints.size().length() < TINY * of_mesh.size().length() {
        notes.add(format_args!("the skeleton is far smaller than its body: {extents}"));
    } else {
        note_idle_joints(builder, &armature, &weights, notes);
    }
    Ok(meshes.bind(&weights, &builder.bind))
}

/// A joint has a bone to each child. One with none has a bone that goes straight on, to the surface.
fn armature_of(builder: &FigureBuilder, volume: &Volume) -> Armature {
    let parents: Vec<Option<usize>> =
        builder.skeleton.joints().iter().map(|joint| joint.parent.map(usize::from)).collect();
    let positions: Vec<Vec3> = builder.bind.iter().map(|joint| joint.translation.into()).collect();
    let mut armature = Armature { parents, positions, bones: Vec::new() };
    let is_last = armature.last_joints();
    for (joint, (&parent, &position)) in armature.parents.iter().zip(&armature.positions).enumerate() {
        let behind = parent.map_or(position, |parent| armature.positions[parent]);
        // A root on the floor under an animal is there to carry it, and is not in its belly.
        let is_stand =
            |parent: usize| armature.parents[parent].is_none() && volume.near(volume.grid.place(behind), 1).is_none();
        if let Some(parent) = parent.filter(|&parent| !is_stand(parent)) {
            armature.bones.push(Bone { joint: parent, from: behind, to: position });
        }
        if is_last[joint] {
            let onward = (position - behind).normalize_or(Vec3::Y);
            let start = volume.grid.place(position);
            let to = volume.grid.in_model(start + onward * volume.reach(start, onward).max(0.5));
            armature.bones.push(Bone { joint, from: position, to });
        }
    }
    armature
}

/// Roots and the ends of chains often move nothing by design.
fn note_idle_joints(builder: &FigureBuilder, armature: &Armature, weights: &[Influences], notes: &Notes) {
    let mut is_idle: Vec<bool> = armature.last_joints().into_iter().map(|is_last| !is_last).collect();
    for influence in weights.iter().flatten().filter(|influence| influence.1 > 0.0) {
        is_idle[influence.0 as usize] = false;
    }
    let joints =
        builder.skeleton.joints().iter().zip(is_idle).filter(|(joint, is_idle)| *is_idle && joint.parent.is_some());
    let names: Vec<&str> = joints.map(|(joint, _)| joint.name.as_str()).take(MOST_NAMED).collect();
    if !names.is_empty() {
        notes.add(format_args!(
            "no vertex of the body follows these joints, which may be outside it: {}",
            names.join(", ")
        ));
    }
}
