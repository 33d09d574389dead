//! The meshes of nodes as parts, with their skins and blend shapes.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashSet;
use ufbx::{BlendChannel, ElementType, Node, Scene, SkinDeformer, SkinningMethod};

use super::materials::{Materials, plain};
use super::meshes::{Triangulated, shows_colors, triangulate};
use super::nodes::{given_name, joint_of, with_joints};
use super::numbers::{affine, vec3};
use crate::base::{Notes, Result, bail, limits, names};
use crate::import::model::allowance::Allowance;
use crate::import::model::dials::Dials;
use crate::mesh::{Binding, Morph, MorphMode, Part, Skinning};
use crate::rig::{Dial, DialId, JointId, Skeleton};

#[derive(Default)]
pub struct Parts {
    pub parts: Vec<Part>,
    pub dials: Dials,
    /// The dial of each blend channel, by its index in the scene.
    pub channels: BTreeMap<usize, DialId>,
}

struct Reader<'a> {
    found: Parts,
    /// The elements that some take has curves for.
    animated: FxHashSet<u32>,
    allowance: &'a Allowance,
    notes: &'a Notes,
}

pub fn read(
    scene: &Scene,
    skeleton: &Skeleton,
    materials: &mut Materials,
    allowance: &Allowance,
    notes: &Notes,
) -> Result<Parts> {
    let props = scene.anim_layers.iter().flat_map(|layer| &layer.anim_props);
    let animated = props.map(|prop| prop.element.element_id).collect();
    let mut reader = Reader { found: Parts::default(), animated, allowance, notes };
    // The oldest files mark everything as hidden.
    let any_shows = scene.nodes.iter().any(|node| node.mesh.is_some() && node.visible);
    let mut hidden = Vec::new();
    let mut vertices = 0;
    for (joint, node) in with_joints(scene) {
        let Some(source) = node.mesh.as_ref().filter(|mesh| mesh.num_triangles > 0) else { continue };
        let name = skeleton.name(joint);
        if (!node.visible && any_shows) || is_coarser_level(node) {
            hidden.push(name);
            continue;
        }
        let part =
            reader.part(joint, node, source, name, materials).map_err(|error| error.within(format!("'{name}'")))?;
        vertices += part.mesh.positions.len();
        limits::check(vertices, limits::VERTICES, "vertices")?;
        reader.found.parts.push(part);
    }
    if !hidden.is_empty() {
        notes.add(format!("hidden meshes and coarser levels of detail are left out: {}", names::listed(hidden)));
    }
    Ok(reader.found)
}

/// The children of a group of levels go from the finest to the coarsest.
fn is_coarser_level(node: &Node) -> bool {
    let is_later = |node: &Node| {
        let group = node.parent.as_ref().filter(|parent| parent.attrib_type == ElementType::LodGroup);
        group.is_some_and(|group| group.children[0].element.typed_id != node.element.typed_id)
    };
    std::iter::successors(Some(node), |node| node.parent.as_deref()).any(is_later)
}

impl Reader<'_> {
    fn part(
        &mut self,
        joint: JointId,
        node: &Node,
        source: &ufbx::Mesh,
        name: &str,
        materials: &mut Materials,
    ) -> Result<Part> {
        let mut surfaces = node.materials.iter().map(|one| materials.get(one, source)).collect::<Result<Vec<_>>>()?;
        if surfaces.is_empty() {
            surfaces.push(plain());
        }
        if source.vertex_color.exists && !shows_colors(source, &surfaces) {
            self.notes.add("the vertex colors of textured meshes are left out");
        }
        let mut shape = triangulate(source, &surfaces, self.allowance)?;
        let mut dials = Vec::new();
        for deformer in &source.blend_deformers {
            for channel in &deformer.channels {
                // Maya puts the deformer's name in front.
                let own = channel.element.name.strip_prefix(&format!("{}.", deformer.element.name));
                let own = Some(own.unwrap_or(&channel.element.name)).filter(|own| !own.is_empty());
                let own = own.map_or_else(|| format!("{name}_{}", dials.len() + 1), str::to_owned);
                self.add_morph(&mut shape, source, channel, &own)?;
                dials.push(self.dial(channel, own, joint));
            }
        }
        let skin = source.skin_deformers.first().filter(|skin| !skin.clusters.is_empty());
        let binding = match skin {
            Some(skin) => self.bind(&mut shape, skin, joint, node)?,
            None if node.has_geometry_transform => {
                shape.mesh.transform(&finite(&node.geometry_to_node)?);
                Binding::Rigid(joint)
            }
            None => Binding::Rigid(joint),
        };
        let is_dual = skin.is_some_and(|skin| skin.skinning_method == SkinningMethod::DualQuaternion);
        let skinning = if is_dual { Skinning::DualQuaternion } else { Skinning::Linear };
        // A node's own name stays as the file has it, even where a joint has taken it.
        let name = given_name(node).unwrap_or(name);
        Ok(Part { dials, skinning, ..Part::new(name, Arc::new(shape.mesh), binding) })
    }

    fn dial(&mut self, channel: &BlendChannel, name: String, joint: JointId) -> DialId {
        let Parts { dials, channels, .. } = &mut self.found;
        let rest = if channel.weight.abs() < limits::NUMBER { channel.weight as f32 } else { 0.0 };
        let is_animated = self.animated.contains(&channel.element.element_id);
        let new = || dials.add(Dial { name, rest }, joint.into(), is_animated);
        *channels.entry(channel.element.typed_id as usize).or_insert_with(new)
    }

    fn add_morph(
        &self,
        shape: &mut Triangulated,
        source: &ufbx::Mesh,
        channel: &BlendChannel,
        name: &str,
    ) -> Result<()> {
        self.allowance.spend(12 * (shape.points.len() + source.vertices.len()))?;
        if channel.keyframes.len() > 1 {
            self.notes.add(format!("the blend shape '{name}' goes straight to its last target, with none in between"));
        }
        let mut offsets = vec![Vec3::ZERO; source.vertices.len()];
        if let Some(last) = channel.keyframes.last() {
            let reached_at = if last.target_weight == 0.0 { 1.0 } else { last.target_weight as f32 };
            for (&point, &offset) in last.shape.offset_vertices.iter().zip(&last.shape.position_offsets) {
                if let Some(own) = offsets.get_mut(point as usize) {
                    *own = vec3(offset) / reached_at;
                }
            }
        }
        if offsets.iter().any(|offset| !offset.is_finite()) {
            bail!("the blend shape '{name}' is not finite");
        }
        let positions = shape.points.iter().map(|&point| offsets[point]).collect();
        shape.mesh.morphs.push(Morph { positions, normals: Vec::new(), mode: MorphMode::Add });
        shape.mesh.source.get_or_insert_default().morph_names.push(Some(name.to_owned()));
        Ok(())
    }

    /// A point with no weight stays with the mesh's own node.
    fn bind(&self, shape: &mut Triangulated, skin: &SkinDeformer, joint: JointId, node: &Node) -> Result<Binding> {
        self.allowance.spend(96 * skin.clusters.len())?;
        let mut joints = Vec::new();
        let mut inverse_binds = Vec::new();
        for cluster in &skin.clusters {
            joints.push(cluster.bone_node.as_deref().and_then(joint_of).unwrap_or(joint));
            inverse_binds.push(finite(&cluster.geometry_to_bone)?);
        }
        let own_slot = skin.clusters.len();
        let mut influences = Vec::new();
        for &point in &shape.points {
            let span = skin.vertices.get(point).map(|own| (own.weight_begin as usize, own.num_weights as usize));
            let weights = span.map_or(&[][..], |(first, count)| &skin.weights.as_ref()[first..first + count]);
            let weights = weights.iter().map(|weight| (weight.cluster_index, weight.weight as f32));
            influences.clear();
            influences.extend(weights.filter(|&(_, weight)| weight.is_normal() && weight > 0.0));
            if influences.is_empty() {
                influences.push((own_slot as u32, 1.0));
                joints.resize(own_slot + 1, joint);
                inverse_binds.resize(own_slot + 1, finite(&node.geometry_to_node)?);
            }
            self.allowance.spend(8 * influences.len())?;
            shape.mesh.weights.push(&influences);
        }
        Ok(Binding::skin(joints, inverse_binds))
    }
}

fn finite(matrix: &ufbx::Matrix) -> Result<glam::Affine3A> {
    match affine(matrix) {
        matrix if matrix.is_finite() => Ok(matrix),
        _ => bail!("one of its matrices is not finite"),
    }
}
