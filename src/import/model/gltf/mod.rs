//! glTF 2.0, GLB and VRM. Every node becomes a joint with the same index.

mod accessor;
mod animations;
mod document;
mod draco;
mod instances;
mod materials;
mod meshes;
mod meshopt;
mod parts;
mod schema;
mod unset;
mod vrm;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};

use super::joint_names::make_names_unique;
use crate::base::{Result, bail};
use crate::figure::ModelData;
use crate::import::files::InputFile;
use crate::rig::{Joint, JointId, PerJoint, Skeleton, Transform};
use document::Document;
use schema::{Node, Root, item};

pub fn read(file: &InputFile) -> Result<ModelData> {
    let mut document = Document::open(file)?;
    meshopt::decompress(&mut document)?;
    draco::decompress(&mut document)?;
    let skeleton = skeleton(&document)?;
    let vrm = vrm::Vrm::read(&mut document)?;
    let (dials, node_dials) = parts::dials(&document, &skeleton)?;

    let clip = |(index, animation)| {
        animations::read(&document, animation, &node_dials).map_err(|error| error.within(format!("animation {index}")))
    };
    let (parts, clips) = rayon::join(
        || parts::read(&document, &skeleton, &node_dials),
        || document.root.animations.iter().enumerate().map(clip).collect::<Result<_>>(),
    );
    let mut model = ModelData::new(skeleton, parts?, dials, clips?);
    model.declared.loops = document.root.animations.iter().filter_map(animations::loop_name).collect();
    vrm.apply(&document, &mut model, &node_dials)?;
    document.unused.report(&file.notes);
    Ok(model)
}

fn skeleton(document: &Document) -> Result<Skeleton> {
    let nodes = &document.root.nodes;
    if nodes.is_empty() {
        bail!("it has no nodes, so there is nothing to show");
    }
    let mut joints = PerJoint::new();
    for (index, node) in nodes.iter().enumerate() {
        let name = node.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("node_{index}"));
        let rest = rest(document, node, &name);
        if !rest.matrix().is_finite() {
            bail!("node {index} has a transform that is not finite");
        }
        joints.push(Joint { is_bone: false, ..Joint::new(name, None, rest) });
    }
    for (index, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            item(nodes, child, "node").map_err(|error| error.within(format!("node {index}")))?;
            let earlier = joints[JointId::from(child)].parent.replace(index.into()).map(usize::from);
            if let Some(other) = earlier.filter(|&other| other != index) {
                bail!("node {child} is a child of both node {other} and node {index}");
            }
        }
    }
    let bones = bones(&document.root)?;
    bones.iter().for_each(|&bone| joints[bone].is_bone = true);
    make_names_unique(&mut joints, &bones);
    if document.root.skins.is_empty() && nodes.iter().all(|node| node.mesh.is_none()) {
        armature(&Skeleton::new(joints.clone())?, &bones).into_iter().for_each(|bone| joints[bone].is_bone = true);
    }
    Skeleton::new(joints)
}

/// A file of motion alone may key only a few of its bones. The others are the nodes around them, from the first fork down.
fn armature(skeleton: &Skeleton, keyed: &[JointId]) -> Vec<JointId> {
    let of_root = |root: JointId| {
        let tree = skeleton.subtree(root);
        let is_keyed = |joint: &JointId| keyed.binary_search(joint).is_ok();
        let top = tree.iter().find(|joint| is_keyed(joint) || skeleton.children(**joint).len() > 1);
        let below = top.filter(|_| tree.iter().any(is_keyed)).map(|&top| skeleton.subtree(top));
        // Exporters add a node to mark where the last bone of a chain ends.
        below.into_iter().flatten().filter(|&joint| !skeleton.name(joint).to_lowercase().ends_with("end"))
    };
    skeleton.roots().flat_map(of_root).collect()
}

fn rest(document: &Document, node: &Node, name: &str) -> Transform {
    if let Some(matrix) = &node.matrix {
        let matrix = Affine3A::from_mat4(Mat4::from_cols_array(matrix));
        return Transform::split(&matrix).unwrap_or_else(|_| {
            document.notes.add(format!("the matrix of '{name}' has shear, which glTF forbids; the shear is dropped"));
            Transform::nearest(&matrix)
        });
    }
    let rotation = node.rotation.and_then(|rotation| Vec4::from(rotation).try_normalize());
    Transform {
        translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
        rotation: rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
    }
}

/// The joints of the skins or, with no skin, the animated nodes, in order. Some may come twice.
fn bones(root: &Root) -> Result<Vec<JointId>> {
    let channels = root.animations.iter().flat_map(|animation| &animation.channels);
    let (mut bones, user): (Vec<usize>, _) = if root.skins.is_empty() {
        (channels.filter_map(|channel| channel.target.node).collect(), "an animation")
    } else {
        (root.skins.iter().flat_map(|skin| skin.joints.iter().copied()).collect(), "a skin")
    };
    bones.iter().try_for_each(|&bone| item(&root.nodes, bone, "node").map(drop)).map_err(|error| error.within(user))?;
    bones.sort_unstable();
    Ok(bones.into_iter().map(JointId::from).collect())
}
