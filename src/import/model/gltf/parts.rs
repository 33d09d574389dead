//! The meshes of a scene's nodes as parts, with their skins and the dials of their morph targets.

use std::sync::Arc;

use glam::{Affine3A, Mat4};
use rustc_hash::FxHashSet;

use super::document::Document;
use super::materials::Materials;
use super::schema::{Root, item};
use super::{instances, meshes};
use crate::base::{Result, bail, limits};
use crate::import::model::dials::Dials;
use crate::mesh::{Binding, Mesh, Part};
use crate::rig::{Dial, DialId, JointId, PerDial, Skeleton};

/// All dials, and for each node those of its morph targets.
pub fn dials(document: &Document, skeleton: &Skeleton) -> Result<(PerDial<Dial>, Vec<Vec<DialId>>)> {
    let root = &document.root;
    let targets = root.animations.iter().flat_map(|animation| &animation.channels).map(|channel| &channel.target);
    let animated: FxHashSet<usize> =
        targets.filter(|target| target.path == "weights").filter_map(|target| target.node).collect();
    let mut dials = Dials::default();
    let mut of_nodes = vec![Vec::new(); root.nodes.len()];
    for (index, node) in root.nodes.iter().enumerate() {
        let Some(mesh) = node.mesh else { continue };
        let mesh = item(&root.meshes, mesh, "mesh").map_err(|error| error.within(format!("node {index}")))?;
        document.spend(256 * meshes::morph_count(mesh))?;
        for (target, given) in meshes::morph_names(mesh).into_iter().enumerate() {
            let name = given.unwrap_or_else(|| format!("{}_{}", skeleton.name(index.into()), target + 1));
            let rest = node.weights.as_ref().unwrap_or(&mesh.weights).get(target).copied().unwrap_or(0.0);
            of_nodes[index].push(dials.add(Dial { name, rest }, index, animated.contains(&index)));
        }
    }
    Ok((dials.all, of_nodes))
}

pub fn read(document: &Document, skeleton: &Skeleton, dials: &[Vec<DialId>]) -> Result<Vec<Part>> {
    let root = &document.root;
    let mut materials = Materials::new(document);
    let mut known = vec![None; root.meshes.len()];
    let mut parts = Vec::new();
    let mut vertices = 0;
    if root.scenes.len() > 1 {
        document.notes.add(format!("only the default one of its {} scenes is shown", root.scenes.len()));
    }
    for joint in shown_nodes(root, skeleton)? {
        let index = usize::from(joint);
        let node = &root.nodes[index];
        let Some(number) = node.mesh else { continue };
        let source = item(&root.meshes, number, "mesh")?;
        let mesh: Arc<Mesh> = match known[number].take() {
            Some(mesh) => mesh,
            None => {
                let mesh = meshes::read(document, &mut materials, source);
                Arc::new(mesh.map_err(|error| error.within(format!("mesh {number}")))?)
            }
        };
        known[number] = Some(mesh.clone());
        let mesh = match node.extensions.instances.as_ref().filter(|_| !mesh.triangles.is_empty()) {
            Some(given) => {
                let all = instances::repeat(document, &mesh, given);
                Arc::new(all.map_err(|error| error.within(format!("the instances of node {index}")))?)
            }
            None => mesh,
        };
        if mesh.triangles.is_empty() {
            continue;
        }
        vertices += mesh.positions.len();
        limits::check(vertices, limits::VERTICES, "vertices")?;
        let binding = match node.skin {
            Some(skin) if !mesh.weights.is_empty() => {
                bind(document, skin, &mesh).map_err(|error| error.within(format!("skin {skin}")))?
            }
            _ => Binding::Rigid(joint),
        };
        // A node's own name stays as the file has it, even where a joint has taken it.
        let given = [&node.name, &source.name].into_iter().flatten().find(|name| !name.is_empty());
        let name = given.map_or(skeleton.name(joint), String::as_str);
        parts.push(Part { dials: dials[index].clone(), ..Part::new(name, mesh, binding) });
    }
    Ok(parts)
}

/// The nodes of the default scene, or of the first, or all if there is no scene.
fn shown_nodes(root: &Root, skeleton: &Skeleton) -> Result<Vec<JointId>> {
    if root.scenes.is_empty() {
        return Ok(skeleton.ids().collect());
    }
    let mut is_shown = skeleton.per_joint(false);
    for &node in &item(&root.scenes, root.scene.unwrap_or(0), "scene")?.nodes {
        item(&root.nodes, node, "node").map_err(|error| error.within("the scene"))?;
        is_shown[JointId::from(node)] = true;
    }
    for &node in skeleton.order() {
        is_shown[node] |= skeleton.parent(node).is_some_and(|parent| is_shown[parent]);
    }
    Ok(skeleton.ids().filter(|&node| is_shown[node]).collect())
}

fn bind(document: &Document, skin: usize, mesh: &Mesh) -> Result<Binding> {
    let skin = item(&document.root.skins, skin, "skin")?;
    let count = skin.joints.len();
    if let Some((slot, _)) = mesh.weights.iter().flatten().find(|influence| influence.0 as usize >= count) {
        bail!("a vertex is weighted to joint {slot}, and the skin has only {count}");
    }
    document.spend(96 * count)?;
    let mut inverse_binds = match skin.inverse_bind_matrices {
        Some(accessor) => {
            let matrices = document.floats(accessor)?;
            matrices.iter().map(|matrix| Affine3A::from_mat4(Mat4::from_cols_array(matrix))).collect()
        }
        None => vec![Affine3A::IDENTITY; count],
    };
    if inverse_binds.len() < count {
        bail!("it has {} inverse bind matrices for {count} joints", inverse_binds.len());
    }
    inverse_binds.truncate(count);
    Ok(Binding::skin(skin.joints.iter().copied().map(JointId::from).collect(), inverse_binds))
}
