//! A drawing's joints, and the binding of its layers' meshes to them.

use glam::{Affine3A, Vec3};

use super::spec::Attachment;
use super::tree::{LayerNode, LayerTree};
use crate::base::{Reference, Result};
use crate::figure::skin_matrices::StretchNode;
use crate::mesh::{Binding, Mesh};
use crate::rig::{Joint, JointId, LimbJoints, PerJoint, SIDES, Transform};

/// The roles whose layers stretch unless told not to. A humanoid's limbs swing out of the picture's plane, and would
/// come apart if they could not foreshorten.
const LIMB_BONES: [&str; 4] = ["shoulder", "elbow", "hip", "knee"];
const LIMB_ROLES: [[&str; 3]; 2] = [["shoulder", "elbow", "wrist"], ["hip", "knee", "ankle"]];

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
    pub fn fix(&mut self, joint: JointId, stretch: Option<bool>, mesh: &mut Mesh) -> Binding {
        mesh.transform(&Affine3A::from_translation(-self.pivots[joint]));
        Binding::Rigid(self.carrier(joint, stretch))
    }

    /// A joint, or a node that stretches with its bone.
    fn carrier(&mut self, joint: JointId, stretch: Option<bool>) -> JointId {
        let is_limb = self.joints[joint].name.split_once('_').is_some_and(|(role, _)| LIMB_BONES.contains(&role));
        match self.joints.position(|child| child.parent == Some(joint) && child.is_bone) {
            Some(end) if stretch.unwrap_or(is_limb) => self.stretch_node(joint, end),
            _ => joint,
        }
    }

    /// The humanoid's limb that a joint is the middle or the end of.
    pub fn limb_ending_in(&self, joint: JointId) -> Option<LimbJoints> {
        let find = |role: &str, side: &str| self.joints.position(|joint| joint.name.strip_suffix(side) == Some(role));
        let limb = |[upper, lower, end]: [&str; 3], side: &str| {
            Some(LimbJoints { upper: find(upper, side)?, lower: find(lower, side)?, end: find(end, side)? })
        };
        let mut limbs = SIDES.into_iter().flat_map(|side| LIMB_ROLES.map(|roles| limb(roles, side))).flatten();
        limbs.find(|limb| [limb.lower, limb.end].contains(&joint))
    }

    /// For each of some joints, the nearest above it among them; nothing unless two of them share one, and so branch.
    pub fn branching(&self, joints: &[JointId]) -> Option<Vec<Option<usize>>> {
        let parent = |&joint: &JointId| {
            let above = std::iter::successors(self.joints[joint].parent, |&above| self.joints[above].parent);
            above.take(self.joints.len()).find_map(|above| joints.iter().position(|&other| other == above))
        };
        let parents: Vec<Option<usize>> = joints.iter().map(parent).collect();
        let is_shared = |index: usize| parents[index].is_some() && parents[..index].contains(&parents[index]);
        (0..parents.len()).any(is_shared).then_some(parents)
    }

    /// In figure space.
    pub fn pivot(&self, joint: JointId) -> Vec3 {
        self.pivots[joint]
    }

    /// A skin for a mesh in figure space whose weights index some joints.
    pub fn skin(&mut self, joints: &[JointId]) -> Binding {
        let binds = joints.iter().map(|&joint| Affine3A::from_translation(-self.pivots[joint])).collect();
        Binding::skin(joints.iter().map(|&joint| self.carrier(joint, None)).collect(), binds)
    }

    /// Skins a mesh in figure space over a chain of joints.
    pub fn bend(&mut self, chain: &[JointId], mesh: &mut Mesh) -> Binding {
        let pivots: Vec<Vec3> = chain.iter().map(|&joint| self.pivots[joint]).collect();
        mesh.bend_over(&pivots);
        let node = |link: usize| chain.get(link + 1).map_or(chain[link], |&end| self.stretch_node(chain[link], end));
        let nodes = (0..chain.len()).map(node).collect();
        Binding::skin(nodes, pivots.iter().map(|&pivot| Affine3A::from_translation(-pivot)).collect())
    }
}
