//! A drawing's joints, and the binding of its layers' meshes to them.

use glam::{Affine3A, Vec3};

use super::spec::Attachment;
use super::tree::{LayerNode, LayerTree};
use crate::base::{Reference, Result};
use crate::figure::skin_matrices::StretchNode;
use crate::mesh::{Binding, Mesh};
use crate::rig::{Joint, JointId, PerJoint, Transform};

/// The roles whose layers stretch unless told not to. A humanoid's limbs swing out of the picture's plane, and would
/// come apart if they could not foreshorten.
const LIMB_BONES: [&str; 4] = ["shoulder", "elbow", "hip", "knee"];

/// The joints, and after them the nodes that stretched parts are bound to.
pub struct Armature {
    pub joints: PerJoint<Joint>,
    /// In figure space.
    pivots: PerJoint<Vec3>,
    pub stretch_nodes: Vec<StretchNode>,
}

impl Armature {
    pub fn new(mut joints: PerJoint<Joint>, mut pivots: PerJoint<Vec3>) -> Self {
        if joints.is_empty() {
            joints.push(Joint::new("root", None, Transform::IDENTITY));
            pivots.push(Vec3::ZERO);
        }
        for (joint, pivot) in joints.iter_mut().zip(&pivots) {
            joint.rest = Transform::at(pivot - joint.parent.map_or(Vec3::ZERO, |parent| pivots[parent]));
        }
        Self { joints, pivots, stretch_nodes: Vec::new() }
    }

    /// What moves a layer: the nearest attachment or joint's name among its leaders, or else the root.
    pub fn attachment(&self, tree: &LayerTree, node: usize) -> Attachment {
        let of_leader = |leader: &LayerNode| {
            let is_joint =
                |name: &&String| leader.replaces.is_none() && self.joints.iter().any(|joint| joint.name == **name);
            let namesake = leader.alias.iter().chain([&leader.name]).find(is_joint);
            let namesake = namesake.map(|name| Attachment::Joint(Reference::to(name)));
            leader.settings.attachment.clone().or(namesake)
        };
        tree.leaders(node).find_map(|leader| of_leader(&tree.nodes[leader])).unwrap_or_else(|| {
            let root = self.joints.position(|joint| joint.parent.is_none()).unwrap_or(JointId::FIRST);
            Attachment::Joint(Reference::to(&self.joints[root].name))
        })
    }

    pub fn joint(&self, name: &Reference) -> Result<JointId> {
        let bones = self.joints.iter().filter(|joint| joint.is_bone);
        name.position("joint", bones.map(|joint| joint.name.as_str())).map(JointId::from)
    }

    /// A node that follows a joint and stretches to `end`.
    fn stretch_node(&mut self, joint: JointId, end: JointId) -> JointId {
        let name = format!("{} stretched {}", self.joints[joint].name, self.stretch_nodes.len() + 1);
        let unseen = Joint { is_bone: false, ..Joint::new(name, Some(joint), Transform::IDENTITY) };
        let node = self.joints.push_and_get_key(unseen);
        self.stretch_nodes.push(StretchNode { node, joint, end });
        node
    }

    /// Fixes a mesh in figure space to one joint.
    pub fn fix(&mut self, joint: &Reference, stretch: Option<bool>, mesh: &mut Mesh) -> Result<Binding> {
        let joint = self.joint(joint)?;
        mesh.transform(&Affine3A::from_translation(-self.pivots[joint]));
        let is_limb = self.joints[joint].name.split_once('_').is_some_and(|(role, _)| LIMB_BONES.contains(&role));
        let child = self.joints.position(|child| child.parent == Some(joint) && child.is_bone);
        Ok(Binding::Rigid(match child {
            Some(end) if stretch.unwrap_or(is_limb) => self.stretch_node(joint, end),
            _ => joint,
        }))
    }

    /// Skins a mesh in figure space over a chain of joints.
    pub fn bend(&mut self, names: &[Reference], mesh: &mut Mesh) -> Result<Binding> {
        let chain: Vec<JointId> = names.iter().map(|name| self.joint(name)).collect::<Result<_>>()?;
        let pivots: Vec<Vec3> = chain.iter().map(|&joint| self.pivots[joint]).collect();
        mesh.bend_over(&pivots);
        let node = |link: usize| chain.get(link + 1).map_or(chain[link], |&end| self.stretch_node(chain[link], end));
        let nodes = (0..chain.len()).map(node).collect();
        Ok(Binding::skin(nodes, pivots.iter().map(|&pivot| Affine3A::from_translation(-pivot)).collect()))
    }
}
