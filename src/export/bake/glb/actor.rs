//! An actor as glTF nodes: its skeleton, parts and skins.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec4};
use serde_json::{Value, json};

use super::buffer::{Glb, append};
use super::sampling;
use super::sampling::{ActorNode, NodeChannel, NodeProperty, SampledChannels};
use super::surface::{Recolor, Surfaces};
use crate::base::{Result, math};
use crate::mesh::{Binding, Part};
use crate::rig::{JointId, PerDial};
use crate::scene::{Actor, Shot};

/// An actor, and all that play the same figure in its place in other shots.
pub struct GlbActor<'a> {
    actor: &'a Actor,
    pub channels: Vec<NodeChannel>,
    /// For each shot that it is in.
    pub samples: Vec<Option<SampledChannels>>,
    nodes: Nodes,
}

/// Over all shots.
struct Visibility {
    is_ever_shown: bool,
    is_ever_hidden: bool,
}

/// A skin that has been written, for parts that can share it.
struct WrittenSkin<'a> {
    joints: &'a [JointId],
    inverse_binds: &'a [Affine3A],
    index: usize,
}

#[derive(Default)]
struct Nodes {
    /// The squash's node follows the box's, and the joints' follow that.
    of_box: usize,
    /// None for a part that never shows.
    of_parts: Vec<Option<usize>>,
}

/// The actors of all shots, sampled.
pub fn gather<'a>(shots: &[&'a Shot]) -> Result<Vec<GlbActor<'a>>> {
    let mut glb_actors: Vec<GlbActor> = Vec::new();
    for (number, shot) in shots.iter().enumerate() {
        for (index, actor) in shot.actors().iter_enumerated() {
            let is_free = |glb_actor: &usize| {
                glb_actors[*glb_actor].samples[number].is_none()
                    && Arc::ptr_eq(&glb_actors[*glb_actor].actor.spec.figure, &actor.spec.figure)
            };
            let known = (0..glb_actors.len())
                .filter(is_free)
                .min_by_key(|&glb_actor| glb_actors[glb_actor].actor.spec.name != actor.spec.name);
            let glb_actor = known.unwrap_or_else(|| {
                glb_actors.push(GlbActor::new(actor, shots.len()));
                glb_actors.len() - 1
            });
            glb_actors[glb_actor].samples[number] =
                Some(sampling::sample(shot, index, &glb_actors[glb_actor].channels)?);
        }
    }
    Ok(glb_actors)
}

impl<'a> GlbActor<'a> {
    fn new(actor: &'a Actor, shots: usize) -> Self {
        let scales = actor.spec.scale.track().values().iter();
        let largest_scale = scales.map(|scale| scale.abs().max_element()).fold(1e-6, f32::max);
        Self {
            actor,
            channels: sampling::channels(&actor.spec.figure, largest_scale),
            samples: (0..shots).map(|_| None).collect(),
            nodes: Nodes::default(),
        }
    }

    pub fn name(&self) -> &str {
        &self.actor.spec.name
    }

    pub fn root_node(&self) -> usize {
        self.nodes.of_box
    }

    pub fn node(&self, slot: ActorNode) -> Option<usize> {
        match slot {
            ActorNode::Box => Some(self.nodes.of_box),
            ActorNode::Squash => Some(self.nodes.of_box + 1),
            ActorNode::Joint(joint) => Some(self.joint_node(joint)),
            ActorNode::Part(part) => self.nodes.of_parts[part],
        }
    }

    fn joint_node(&self, joint: JointId) -> usize {
        self.nodes.of_box + 2 + usize::from(joint)
    }

    fn visibility(&self, part: usize) -> Visibility {
        let channel =
            self.channels.iter().position(|channel| channel.slot == ActorNode::Part(part)).unwrap_or_default();
        let mut sizes = self.samples.iter().flatten().flat_map(|samples| &samples.rows).map(|row| row[channel].x);
        Visibility {
            is_ever_shown: sizes.clone().any(|size| size > 0.0),
            is_ever_hidden: sizes.any(|size| size == 0.0),
        }
    }

    /// A skinned mesh's node has no say in where it is, so it cannot be scaled away.
    pub fn can_animate(&self, channel: &NodeChannel) -> bool {
        let is_skin = |part: usize| matches!(self.actor.spec.figure.parts[part].binding, Binding::Skin { .. });
        !matches!((channel.slot, channel.property), (ActorNode::Part(part), NodeProperty::Scale) if is_skin(part))
    }

    pub fn losses(&self) -> Vec<String> {
        let name = &self.actor.spec.name;
        let parts = self.actor.spec.figure.parts.iter().enumerate();
        let skins = parts.filter(|(index, part)| {
            matches!(part.binding, Binding::Skin { .. })
                && matches!(self.visibility(*index), Visibility { is_ever_shown: true, is_ever_hidden: true })
        });
        skins
            .map(|(_, part)| format!("'{name}': the skinned part '{}' cannot come and go, and always shows", part.name))
            .collect()
    }

    pub fn add_skeleton(&mut self, glb: &mut Glb, prefix: &str) {
        let name = &self.actor.spec.name;
        let skeleton = &self.actor.rig().skeleton;
        self.nodes.of_box = glb.add("nodes", json!({ "name": name }));
        let inner = glb.add("nodes", json!({ "name": format!("{name}.squash") }));
        append(&mut glb.node(self.nodes.of_box)["children"], inner.into());
        for joint in skeleton.joints() {
            let node = json!({
                "name": format!("{prefix}{}", joint.name),
                "translation": joint.rest.translation.to_array(),
                "rotation": joint.rest.rotation.normalize().to_array().map(|part| part.clamp(-1.0, 1.0)),
                "scale": joint.rest.scale.to_array(),
            });
            glb.add("nodes", node);
        }
        for joint in skeleton.ids() {
            let parent = skeleton.parent(joint).map_or(inner, |parent| self.joint_node(parent));
            append(&mut glb.node(parent)["children"], self.joint_node(joint).into());
        }
    }

    /// Returns the nodes of skinned parts, which belong at the top of the scene.
    pub fn add_parts(&mut self, glb: &mut Glb, surfaces: &mut Surfaces, prefix: &str) -> Result<Vec<usize>> {
        let figure = &self.actor.spec.figure;
        let mut skinned = Vec::new();
        let mut skins: Vec<WrittenSkin> = Vec::new();
        for (index, part) in figure.parts.iter().enumerate() {
            if part.mesh.triangles.is_empty() || !self.visibility(index).is_ever_shown {
                self.nodes.of_parts.push(None);
                continue;
            }
            let mesh = self.mesh(glb, surfaces, index, part)?;
            let node = glb.add("nodes", json!({ "name": format!("{prefix}{}.mesh", part.name), "mesh": mesh }));
            self.nodes.of_parts.push(Some(node));
            match &part.binding {
                &Binding::Rigid(joint) => drop(append(&mut glb.node(self.joint_node(joint))["children"], node.into())),
                Binding::Skin { joints, inverse_binds, .. } => {
                    let known = skins
                        .iter()
                        .find(|skin| skin.joints == joints && skin.inverse_binds == inverse_binds)
                        .map(|skin| skin.index);
                    let skin = known.unwrap_or_else(|| self.skin(glb, joints, inverse_binds));
                    skins.push(WrittenSkin { joints, inverse_binds, index: skin });
                    glb.node(node)["skin"] = skin.into();
                    skinned.push(node);
                }
            }
        }
        // Only a skin makes nodes bones in other programs.
        let skeleton = &figure.rig.skeleton;
        let bones: Vec<JointId> = skeleton.ids().filter(|&joint| skeleton.joints()[joint].is_bone).collect();
        if bones.iter().any(|bone| skins.iter().all(|skin| !skin.joints.contains(bone))) {
            let rest = skeleton.matrices(skeleton.rest());
            self.skin(glb, &bones, &bones.iter().map(|&bone| math::safe_inverse(&rest[bone])).collect::<Vec<_>>());
        }
        Ok(skinned)
    }

    fn mesh(&self, glb: &mut Glb, surfaces: &mut Surfaces, index: usize, part: &Part) -> Result<usize> {
        let appearances = || self.actor.spec.appearances.iter().filter(|appearance| appearance.covers(index));
        let recolor = Recolor {
            color: appearances()
                .filter_map(|appearance| appearance.color.as_ref())
                .next_back()
                .map(|color| color.at(0.0)),
            tint: appearances()
                .filter_map(|appearance| appearance.tint.as_ref())
                .fold(Vec4::ONE, |tint, curve| tint * curve.at(0.0).0),
        };
        let mut mesh = surfaces.mesh(glb, &part.mesh, recolor, matches!(part.binding, Binding::Skin { .. }))?;
        mesh["name"] = part.name.as_str().into();
        if !part.mesh.morphs.is_empty() {
            let dials = &self.actor.rig().dials;
            mesh["weights"] = part.morph_weights(&dials.iter().map(|dial| dial.rest).collect::<PerDial<_>>()).into();
            mesh["extras"] =
                json!({ "targetNames": part.dials.iter().map(|&dial| dials[dial].name.as_str()).collect::<Value>() });
        }
        Ok(glb.add("meshes", mesh))
    }

    fn skin(&self, glb: &mut Glb, joints: &[JointId], inverse_binds: &[Affine3A]) -> usize {
        let matrices = glb.floats(inverse_binds.iter().map(|&matrix| Mat4::from(matrix).to_cols_array()), None);
        let joints: Value = joints.iter().map(|&joint| self.joint_node(joint)).collect();
        glb.add("skins", json!({ "joints": joints, "inverseBindMatrices": matrices }))
    }
}
