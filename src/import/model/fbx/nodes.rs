//! The tree of nodes as a skeleton.

use ufbx::{ElementType, Node, Scene};

use super::curves::changes;
use super::{bind_pose, numbers};
use crate::base::{Result, bail, limits};
use crate::import::model::joint_names::make_names_unique;
use crate::rig::{Joint, JointId, PerJoint, Skeleton};

/// The root comes first among the nodes, and has no joint.
pub fn joint_of(node: &Node) -> Option<JointId> {
    (node.element.typed_id as usize).checked_sub(1).map(JointId::from)
}

pub fn with_joints(scene: &Scene) -> impl Iterator<Item = (JointId, &Node)> {
    (&scene.nodes).into_iter().filter_map(|node| Some((joint_of(node)?, node)))
}

pub fn skeleton(scene: &Scene) -> Result<Skeleton> {
    limits::check(scene.nodes.len(), limits::JOINTS, "nodes")?;
    let mut joints = PerJoint::new();
    for (joint, node) in with_joints(scene) {
        let name = given_name(node).map_or_else(|| format!("node_{}", usize::from(joint)), str::to_owned);
        let rest = numbers::transform(&node.local_transform);
        if !rest.matrix().is_finite() {
            bail!("'{name}' has a transform that is not finite");
        }
        let parent = node.parent.as_deref().and_then(joint_of);
        joints.push(Joint { is_bone: false, ..Joint::new(name, parent, rest) });
    }
    if joints.is_empty() {
        bail!("it has no nodes, so there is nothing to show");
    }
    let bones = bones(scene);
    bones.iter().for_each(|&bone| joints[bone].is_bone = true);
    make_names_unique(&mut joints, &bones);
    // A file with takes is saved at whatever frame its author was on. One with none is posed as it is meant to be.
    if !scene.anim_curves.is_empty() {
        let saved = Skeleton::new(joints.clone())?;
        for (joint, rest) in joints.iter_mut().zip(bind_pose::find(&saved, &skins(scene))) {
            joint.rest = rest;
        }
    }
    Skeleton::new(joints)
}

/// The nodes that are marked as bones or that skins name, and with no skin also those that move.
fn bones(scene: &Scene) -> Vec<JointId> {
    let mut nodes: Vec<&Node> = (&scene.nodes).into_iter().filter(|node| node.bone.is_some()).collect();
    nodes.extend(scene.skin_clusters.iter().filter_map(|cluster| cluster.bone_node.as_deref()));
    if scene.skin_clusters.is_empty() {
        let props = scene.anim_layers.iter().flat_map(|layer| &layer.anim_props);
        let moving = props.filter(|prop| prop.element.type_ == ElementType::Node && changes(prop));
        let moving = moving.map(|prop| &scene.nodes[prop.element.typed_id as usize]);
        nodes.extend(moving.filter(|node| node.camera.is_none() && node.light.is_none()));
    }
    let mut bones: Vec<JointId> = nodes.into_iter().filter_map(joint_of).collect();
    bones.sort_unstable();
    bones
}

/// As the file has it.
pub fn given_name(node: &Node) -> Option<&str> {
    Some(&*node.element.name).filter(|name| !name.is_empty())
}

fn skins(scene: &Scene) -> Vec<bind_pose::Skin> {
    let of_node = |(_, node): (JointId, &Node)| {
        let placed = numbers::affine(&node.geometry_to_world);
        let bound = |cluster: &ufbx::Ref<ufbx::SkinCluster>| {
            let matrix = placed * numbers::affine(&cluster.geometry_to_bone).inverse();
            joint_of(cluster.bone_node.as_ref()?).filter(|_| matrix.is_finite()).map(|joint| (joint, matrix))
        };
        Some(node.mesh.as_ref()?.skin_deformers.first()?.clusters.iter().filter_map(bound).collect())
    };
    with_joints(scene).filter_map(of_node).collect()
}
