//! GLB: every actor once, with its meshes and skins, and one animation for each shot.

mod actor;
mod animation;
mod buffer;
mod cast;
mod materials;
mod mesh;
mod parenting;
mod sampling;

use serde_json::json;

use super::BakeOptions;
use crate::base::{Notes, Result};
use crate::scene::Shot;
use actor::GlbActor;
use buffer::{Glb, append};
use materials::Materials;

pub fn encode(shots: &[&Shot], options: &BakeOptions, notes: &Notes) -> Result<Vec<u8>> {
    let mut glb_actors = cast::gather(shots)?;
    let mut glb = Glb::default();
    let mut materials = Materials::default();
    let mut scene = Vec::new();
    glb.json.insert("asset".to_owned(), json!({ "version": "2.0", "generator": "Limber" }));
    let lead = if options.legacy_names { 0 } else { lead(&glb_actors) };
    for (index, glb_actor) in glb_actors.iter_mut().enumerate() {
        let prefix = if index == lead { String::new() } else { format!("{}.", glb_actor.name()) };
        let tops = glb_actor.add(&mut glb, &mut materials, &prefix, options)?;
        scene.extend(glb_actor.holder.is_none().then(|| glb_actor.root_node()).into_iter().chain(tops));
        notes.extend(glb_actor.losses(options));
    }
    for glb_actor in &glb_actors {
        if let Some((holder, joint)) = glb_actor.holder {
            append(&mut glb.node(glb_actors[holder].joint_node(joint))["children"], glb_actor.root_node().into());
        }
    }
    let scene = glb.add("scenes", json!({ "nodes": scene }));
    glb.json.insert("scene".to_owned(), scene.into());
    animation::add_all(&mut glb, shots, &glb_actors, options);
    glb.finish()
}

/// The actor whose joints keep their own names, which an engine's retargeting looks for.
fn lead(glb_actors: &[GlbActor]) -> usize {
    let skinned: Vec<usize> = (0..glb_actors.len()).filter(|&index| glb_actors[index].is_skinned()).collect();
    if let [only] = skinned[..] { only } else { 0 }
}
