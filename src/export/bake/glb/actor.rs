//! An actor as glTF nodes: its skeleton, parts and skins.

use std::collections::BTreeSet;

use glam::{Affine3A, Mat4, Quat, Vec4};
use serde_json::{Value, json};

use super::buffer::{Glb, append};
use super::materials::{Materials, Recolor};
use super::sampling::{ActorNode, NodeChannel, NodeProperty, SampledChannels};
use super::{mesh, sampling};
use crate::base::{Result, math};
use crate::export::bake::BakeOptions;
use crate::mesh::{Binding, Part};
use crate::rig::{Joint, JointId, PerDial, Transform};
use crate::scene::Actor;

/// An actor, and all that play the same figure in its place in other shots.
pub struct GlbActor<'a> {
    actor: &'a Actor,
    /// The one that it is a child of, and at which joint.
    pub holder: Option<(usize, JointId)>,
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
    /// Joints that only stood for the node of a skinned mesh, and are that node again.
    lifted: BTreeSet<JointId>,
}

impl<'a> GlbActor<'a> {
    pub fn new(actor: &'a Actor, holder: Option<(usize, JointId)>) -> Self {
        let channels = sampling::channels(&actor.spec.figure, largest_scale(actor));
        Self { actor, holder, channels, samples: Vec::new(), nodes: Nodes::default() }
    }

    /// Its place is in the units of the bone that it hangs from, so the tolerance must be too.
    pub fn fit_to_bone(&mut self, holder: &Actor, joint: JointId) {
        let skeleton = &holder.rig().skeleton;
        let unit = (largest_scale(holder) * skeleton.matrix(skeleton.rest(), joint).matrix3.y_axis.length()).max(1e-9);
        let of_box = self.channels.iter_mut().filter(|channel| channel.slot == ActorNode::Box);
        for channel in of_box.filter(|channel| channel.property != NodeProperty::Rotation) {
            channel.tolerance /= unit;
        }
    }

    /// Makes a held thing's first place its resting one, so that it is in the hand with no animation playing.
    pub fn rest_in_grip(&mut self) {
        let Some(first) = self.samples.iter().flatten().next().filter(|_| self.holder.is_some()) else { return };
        for (channel, &value) in self.channels.iter_mut().zip(&first.rows[0]) {
            if channel.slot == ActorNode::Box {
                channel.rest = value;
            }
        }
    }

    pub fn is_skinned(&self) -> bool {
        self.actor.spec.figure.parts.iter().any(is_skin)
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

    pub fn joint_node(&self, joint: JointId) -> usize {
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
        match (channel.slot, channel.property) {
            (ActorNode::Part(part), NodeProperty::Scale) => !is_skin(&self.actor.spec.figure.parts[part]),
            (ActorNode::Joint(joint), _) => !self.nodes.lifted.contains(&joint),
            _ => true,
        }
    }

    pub fn losses(&self, options: &BakeOptions) -> Vec<String> {
        let name = &self.actor.spec.name;
        let parts = self.actor.spec.figure.parts.iter().enumerate();
        if options.animation_only {
            let is_weight = |index: &usize| matches!(self.channels[*index].property, NodeProperty::Weight(_));
            let morphs = (0..self.channels.len()).filter(is_weight).any(|index| self.moves(index));
            return Vec::from_iter(morphs.then(|| format!("'{name}': with no meshes, its blend shapes are left out")));
        }
        let skins = parts.filter(|(index, part)| {
            is_skin(part) && matches!(self.visibility(*index), Visibility { is_ever_shown: true, is_ever_hidden: true })
        });
        skins
            .map(|(_, part)| format!("'{name}': the skinned part '{}' cannot come and go, and always shows", part.name))
            .collect()
    }

    /// Whether a channel leaves its resting value in any shot.
    pub fn moves(&self, index: usize) -> bool {
        let channel = &self.channels[index];
        let mut rows = self.samples.iter().flatten().flat_map(|samples| &samples.rows);
        rows.any(|row| channel.error(channel.rest, row[index]) > 0.1)
    }

    /// Writes its nodes. Returns those of skinned parts, which belong at the top of the scene.
    pub fn add(
        &mut self,
        glb: &mut Glb,
        materials: &mut Materials,
        prefix: &str,
        options: &BakeOptions,
    ) -> Result<Vec<usize>> {
        let parts = &self.actor.spec.figure.parts;
        let is_written = |index: usize| {
            !options.animation_only && !parts[index].mesh.triangles.is_empty() && self.visibility(index).is_ever_shown
        };
        let written: Vec<usize> = (0..parts.len()).filter(|&index| is_written(index)).collect();
        let mut own_nodes = vec![None; parts.len()];
        for &index in written.iter().filter(|_| !options.legacy_names) {
            own_nodes[index] = self.own_node(index).filter(|joint| !own_nodes.contains(&Some(*joint)));
            self.nodes.lifted.extend(own_nodes[index].filter(|_| is_skin(&parts[index])));
        }
        self.add_skeleton(glb, prefix);
        self.nodes.of_parts = vec![None; parts.len()];
        for index in written {
            let node = match own_nodes[index] {
                Some(joint) => self.joint_node(joint),
                None => self.add_part_node(glb, &parts[index], prefix),
            };
            glb.node(node)["mesh"] = self.mesh(glb, materials, index, options)?.into();
            self.nodes.of_parts[index] = Some(node);
        }
        Ok(self.add_skins(glb))
    }

    /// The node that a model's file had a part on, if it can be there again.
    fn own_node(&self, index: usize) -> Option<JointId> {
        let part = &self.actor.spec.figure.parts[index];
        let skeleton = &self.actor.rig().skeleton;
        let joint = skeleton.find(&part.name).filter(|_| part.mesh.source.is_some())?;
        let is_bone = skeleton.joints()[joint].is_bone;
        let fits = match &part.binding {
            // Hiding scales a node, which must not be one that has a scale of its own.
            &Binding::Rigid(carrier) => carrier == joint && !is_bone && !self.visibility(index).is_ever_hidden,
            Binding::Skin { .. } => {
                let mut bindings = self.actor.spec.figure.parts.iter().map(|other| &other.binding);
                let is_used = bindings.any(|binding| match binding {
                    Binding::Rigid(carrier) => *carrier == joint,
                    Binding::Skin { joints, .. } => joints.contains(&joint),
                });
                let holds = self.actor.spec.holds.iter().any(|hold| hold.socket.joint == joint);
                !is_bone && !is_used && !holds && skeleton.children(joint).is_empty()
            }
        };
        fits.then_some(joint)
    }

    fn add_skeleton(&mut self, glb: &mut Glb, prefix: &str) {
        let name = &self.actor.spec.name;
        let skeleton = &self.actor.rig().skeleton;
        let of_box = match (self.holder, &self.channels[..]) {
            (Some(_), [translation, rotation, scale, ..]) => {
                let rotation = Quat::from_vec4(rotation.rest);
                node(
                    name,
                    &Transform { rotation, translation: translation.rest.truncate(), scale: scale.rest.truncate() },
                )
            }
            _ => json!({ "name": name }),
        };
        self.nodes.of_box = glb.add("nodes", of_box);
        let inner = glb.add("nodes", json!({ "name": format!("{name}.squash") }));
        append(&mut glb.node(self.nodes.of_box)["children"], inner.into());
        for (joint, Joint { name, rest, .. }) in skeleton.joints().iter_enumerated() {
            let name = format!("{prefix}{name}");
            glb.add(
                "nodes",
                if self.nodes.lifted.contains(&joint) { json!({ "name": name }) } else { node(&name, rest) },
            );
        }
        for joint in skeleton.ids().filter(|joint| !self.nodes.lifted.contains(joint)) {
            let parent = skeleton.parent(joint).map_or(inner, |parent| self.joint_node(parent));
            append(&mut glb.node(parent)["children"], self.joint_node(joint).into());
        }
    }

    fn add_part_node(&self, glb: &mut Glb, part: &Part, prefix: &str) -> usize {
        let node = glb.add("nodes", json!({ "name": format!("{prefix}{}.mesh", part.name) }));
        if let Binding::Rigid(joint) = part.binding {
            append(&mut glb.node(self.joint_node(joint))["children"], node.into());
        }
        node
    }

    /// Returns the nodes that have one.
    fn add_skins(&self, glb: &mut Glb) -> Vec<usize> {
        let figure = &self.actor.spec.figure;
        let mut skinned = Vec::new();
        let mut skins: Vec<WrittenSkin> = Vec::new();
        for (part, &node) in figure.parts.iter().zip(&self.nodes.of_parts) {
            let (Binding::Skin { joints, inverse_binds, .. }, Some(node)) = (&part.binding, node) else { continue };
            let known = skins.iter().find(|skin| skin.joints == joints && skin.inverse_binds == inverse_binds);
            let index = known.map_or_else(|| self.skin(glb, joints, inverse_binds), |skin| skin.index);
            skins.push(WrittenSkin { joints, inverse_binds, index });
            glb.node(node)["skin"] = index.into();
            skinned.push(node);
        }
        // Only a skin makes nodes bones in other programs. A prop that had one would join its holder's skeleton.
        let skeleton = &figure.rig.skeleton;
        let bones: Vec<JointId> = skeleton.ids().filter(|&joint| skeleton.joints()[joint].is_bone).collect();
        let is_held_prop = self.holder.is_some() && skeleton.len() == 1;
        if !is_held_prop && bones.iter().any(|bone| skins.iter().all(|skin| !skin.joints.contains(bone))) {
            let rest = skeleton.matrices(skeleton.rest());
            self.skin(glb, &bones, &bones.iter().map(|&bone| math::safe_inverse(&rest[bone])).collect::<Vec<_>>());
        }
        skinned
    }

    fn mesh(&self, glb: &mut Glb, materials: &mut Materials, index: usize, options: &BakeOptions) -> Result<usize> {
        let part = &self.actor.spec.figure.parts[index];
        let source = part.mesh.source.as_ref().filter(|_| !options.legacy_names);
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
        let mut mesh = mesh::write(glb, materials, &part.mesh, recolor, is_skin(part))?;
        mesh["name"] = source.and_then(|source| source.name.as_deref()).unwrap_or(&part.name).into();
        if !part.mesh.morphs.is_empty() {
            let dials = &self.actor.rig().dials;
            mesh["weights"] = part.morph_weights(&dials.iter().map(|dial| dial.rest).collect::<PerDial<_>>()).into();
            let given = |morph: usize| source?.morph_names.get(morph)?.as_deref();
            let names = part.dials.iter().enumerate().map(|(morph, &dial)| given(morph).unwrap_or(&dials[dial].name));
            mesh["extras"] = json!({ "targetNames": names.collect::<Value>() });
        }
        Ok(glb.add("meshes", mesh))
    }

    fn skin(&self, glb: &mut Glb, joints: &[JointId], inverse_binds: &[Affine3A]) -> usize {
        let matrices = glb.floats(inverse_binds.iter().map(|&matrix| Mat4::from(matrix).to_cols_array()), None);
        let joints: Value = joints.iter().map(|&joint| self.joint_node(joint)).collect();
        glb.add("skins", json!({ "joints": joints, "inverseBindMatrices": matrices }))
    }
}

fn is_skin(part: &Part) -> bool {
    matches!(part.binding, Binding::Skin { .. })
}

fn largest_scale(actor: &Actor) -> f32 {
    actor.spec.scale.track().values().iter().map(|scale| scale.abs().max_element()).fold(1e-6, f32::max)
}

fn node(name: &str, rest: &Transform) -> Value {
    json!({
        "name": name,
        "translation": rest.translation.to_array(),
        "rotation": rest.rotation.normalize().to_array().map(|part| part.clamp(-1.0, 1.0)),
        "scale": rest.scale.to_array(),
    })
}
