//! GLB: every actor once, with its meshes and skins, and one animation for each shot.

mod actor;
mod animation;
mod buffer;
mod sampling;
mod surface;

use serde_json::json;

use crate::base::{Notes, Result};
use crate::scene::Shot;
use buffer::Glb;
use surface::Surfaces;

pub fn encode(shots: &[&Shot], notes: &Notes) -> Result<Vec<u8>> {
    let mut glb_actors = actor::gather(shots)?;
    let mut glb = Glb::default();
    let mut surfaces = Surfaces::default();
    let mut scene = Vec::new();
    glb.json.insert("asset".to_owned(), json!({ "version": "2.0", "generator": "Limber" }));
    for (index, glb_actor) in glb_actors.iter_mut().enumerate() {
        // The first keeps its own names, which is what an engine's retargeting appearances for.
        let prefix = if index == 0 { String::new() } else { format!("{}.", glb_actor.name()) };
        glb_actor.add_skeleton(&mut glb, &prefix);
        scene.push(glb_actor.root_node());
        scene.extend(glb_actor.add_parts(&mut glb, &mut surfaces, &prefix)?);
        notes.extend(glb_actor.losses());
    }
    let scene = glb.add("scenes", json!({ "nodes": scene }));
    glb.json.insert("scene".to_owned(), scene.into());
    animation::add_all(&mut glb, shots, &glb_actors);
    glb.finish()
}
