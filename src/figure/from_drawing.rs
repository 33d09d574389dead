//! Makes a puppet of an artist's layers.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};

use super::Figure;
use super::builder::FigureBuilder;
use super::skin_matrices::StretchNode;
use super::swap::{Substitute, Swap};
use crate::art::{ArtLayer, Artwork};
use crate::base::{Color, Reference, Result, bail};
use crate::mesh::{Binding, Mesh, Part};
use crate::rig::{Dial, DialId, Expression, Joint, JointId, PerJoint, Skeleton, Transform};

/// The roles whose layers stretch unless told not to. A humanoid's limbs swing out of the picture's plane, and would
/// come apart if they could not foreshorten.
const LIMB_BONES: [&str; 4] = ["shoulder", "elbow", "hip", "knee"];

/// How a drawing is jointed. Points are in the drawing's pixels, from its top left.
pub struct PuppetSpec {
    /// Of the canvas, in meters.
    pub height: f32,
    /// The pixel at the figure's origin: by default, under the middle of what is drawn.
    pub origin: Option<Vec2>,
    pub crisp: bool,
    pub joints: PerJoint<Joint>,
    /// One for each joint.
    pub pivots: PerJoint<Vec2>,
    pub layers: Vec<LayerSpec>,
}

pub struct LayerSpec {
    pub layer: Reference,
    pub joint: Option<Reference>,
    /// The joints over which it bends, if it does.
    pub bend: Vec<Reference>,
    pub stretch: Option<bool>,
    pub order: Option<f64>,
    pub tint: Color,
    pub visible: bool,
    /// Each dial, with the layer that it shows in place of this one.
    pub swaps: Vec<(String, Reference)>,
}

impl PuppetSpec {
    pub fn plain(height: f32, origin: Option<Vec2>) -> Self {
        Self { height, origin, crisp: false, joints: PerJoint::new(), pivots: PerJoint::new(), layers: Vec::new() }
    }
}

/// A drawing on its joints, to which limbs, sockets and expressions can still be added.
pub struct Puppet {
    pub builder: FigureBuilder,
    swaps: Vec<Swap>,
    stretch_nodes: Vec<StretchNode>,
}

/// A layer that is shown in place of another.
#[derive(Clone, Copy)]
struct StandIn<'a> {
    for_layer: usize,
    dial: &'a str,
}

struct LayerPart {
    order: f64,
    layer: usize,
    part: Part,
}

impl Puppet {
    pub fn new(artwork: &Artwork, spec: &PuppetSpec) -> Result<Self> {
        let corners = || artwork.layers.iter().filter(|layer| layer.visible).flat_map(ArtLayer::drawn);
        let Some((low, high)) = corners().reduce(Vec2::min).zip(corners().reduce(Vec2::max)) else {
            bail!("the drawing is empty")
        };
        let origin = spec.origin.unwrap_or(Vec2::new((low.x + high.x) / 2.0, high.y));
        let scale = spec.height / artwork.size.y;
        let place = |pixel: Vec2| ((pixel - origin) * Vec2::new(scale, -scale)).extend(0.0);
        let mut armature = Armature::new(spec.joints.clone(), spec.pivots.iter().map(|&pivot| place(pivot)).collect());

        let find = |name: &Reference| name.position("layer", artwork.layers.iter().map(|layer| layer.name.as_str()));
        let mut settings: Vec<Option<&LayerSpec>> = vec![None; artwork.layers.len()];
        let mut stand_ins: Vec<Option<StandIn>> = vec![None; artwork.layers.len()];
        for own in &spec.layers {
            let layer = find(&own.layer)?;
            for (dial, other) in &own.swaps {
                stand_ins[find(other)?] = Some(StandIn { for_layer: layer, dial });
            }
            settings[layer] = Some(own);
        }

        let mut built = Vec::new();
        for (index, layer) in artwork.layers.iter().enumerate() {
            let leader = stand_ins[index].map_or(index, |stand_in| stand_in.for_layer);
            let own = settings[leader];
            if !own.map_or(artwork.layers[leader].visible, |own| own.visible) {
                continue;
            }
            let mut mesh =
                Mesh::cutout(layer.image.clone(), spec.crisp, |pixel| place(layer.corner + pixel / layer.density));
            mesh.materials[0].color = own.map_or(Color::WHITE, |own| own.tint);
            let binding = armature.bind(&artwork.layers[leader].name, own, &mut mesh)?;
            let order = own.and_then(|own| own.order).unwrap_or(leader as f64 + 1.0);
            built.push(LayerPart { order, layer: index, part: Part::new(&layer.name, Arc::new(mesh), binding) });
        }
        built.sort_by(|a, b| a.order.total_cmp(&b.order));

        let skeleton = Skeleton::new(armature.joints)?;
        let mut builder = FigureBuilder::new(skeleton.clone(), skeleton.rest());
        let swaps = swaps(&built, &stand_ins, &mut builder);
        builder.parts = built.into_iter().map(|built| built.part).collect();
        Ok(Self { builder, swaps, stretch_nodes: armature.stretch_nodes })
    }

    pub fn finish(self) -> Result<Figure> {
        let figure = self.builder.finish()?;
        if figure.rig.roles.as_ref().is_some_and(|roles| (roles.facing * Vec3::Z).z < 0.0) {
            bail!(
                "the joints named _L are on the picture's left; a figure that faces you has its own left on your right"
            );
        }
        let blink = figure.rig.dial("blink").ok();
        Ok(Figure { flat: true, blink, swaps: self.swaps, stretch_nodes: self.stretch_nodes, ..figure })
    }
}

/// Each swap's dial is an expression too, so that a layer called up by "happy" answers to the stock emotes.
fn swaps(built: &[LayerPart], stand_ins: &[Option<StandIn>], builder: &mut FigureBuilder) -> Vec<Swap> {
    let mut swaps = Vec::new();
    for (usual, leader) in built.iter().enumerate() {
        let substitute = |(part, other): (usize, &LayerPart)| {
            let stand_in = stand_ins[other.layer].filter(|stand_in| stand_in.for_layer == leader.layer)?;
            Some(Substitute { part, dial: builder.dial(stand_in.dial) })
        };
        let substitutes: Vec<_> = built.iter().enumerate().filter_map(substitute).collect();
        if !substitutes.is_empty() {
            swaps.push(Swap { usual, substitutes });
        }
    }
    let as_expression = |(dial, own): (DialId, &Dial)| Expression {
        group: "face".to_owned(),
        name: own.name.clone(),
        dials: vec![(dial, 1.0)],
        turns: Vec::new(),
    };
    builder.rig.expressions = builder.rig.dials.iter_enumerated().map(as_expression).collect();
    swaps
}

/// The joints, and after them the nodes that stretched parts are bound to.
struct Armature {
    joints: PerJoint<Joint>,
    /// In figure space.
    pivots: PerJoint<Vec3>,
    stretch_nodes: Vec<StretchNode>,
}

impl Armature {
    fn new(mut joints: PerJoint<Joint>, mut pivots: PerJoint<Vec3>) -> Self {
        if joints.is_empty() {
            joints.push(Joint::new("root", None, Transform::IDENTITY));
            pivots.push(Vec3::ZERO);
        }
        for (joint, pivot) in joints.iter_mut().zip(&pivots) {
            joint.rest = Transform::at(pivot - joint.parent.map_or(Vec3::ZERO, |parent| pivots[parent]));
        }
        Self { joints, pivots, stretch_nodes: Vec::new() }
    }

    fn joint(&self, name: &Reference) -> Result<JointId> {
        name.position("joint", self.joints.iter().filter(|joint| joint.is_bone).map(|joint| joint.name.as_str()))
            .map(JointId::from)
    }

    /// A node that follows a joint and stretches to `end`.
    fn stretch_node(&mut self, joint: JointId, end: JointId) -> JointId {
        let name = format!("{} stretched {}", self.joints[joint].name, self.stretch_nodes.len() + 1);
        let node = self
            .joints
            .push_and_get_key(Joint { is_bone: false, ..Joint::new(name, Some(joint), Transform::IDENTITY) });
        self.stretch_nodes.push(StretchNode { node, joint, end });
        node
    }

    /// Binds a layer's mesh, which is in figure space.
    fn bind(&mut self, name: &str, spec: Option<&LayerSpec>, mesh: &mut Mesh) -> Result<Binding> {
        if let Some(spec) = spec.filter(|spec| !spec.bend.is_empty()) {
            return self.bend(&spec.bend, mesh);
        }
        let namesake = self.joints.position(|joint| joint.name == name);
        let root = self.joints.position(|joint| joint.parent.is_none());
        let joint = match spec.and_then(|spec| spec.joint.as_ref()) {
            Some(joint) => self.joint(joint)?,
            None => namesake.or(root).unwrap_or(JointId::FIRST),
        };
        mesh.transform(&Affine3A::from_translation(-self.pivots[joint]));
        let is_limb = self.joints[joint].name.split_once('_').is_some_and(|(role, _)| LIMB_BONES.contains(&role));
        let stretches = spec.and_then(|spec| spec.stretch).unwrap_or(is_limb);
        let child = self.joints.position(|child| child.parent == Some(joint) && child.is_bone);
        Ok(Binding::Rigid(match child {
            Some(end) if stretches => self.stretch_node(joint, end),
            _ => joint,
        }))
    }

    fn bend(&mut self, names: &[Reference], mesh: &mut Mesh) -> Result<Binding> {
        let chain: Vec<JointId> = names.iter().map(|name| self.joint(name)).collect::<Result<_>>()?;
        let pivots: Vec<Vec3> = chain.iter().map(|&joint| self.pivots[joint]).collect();
        mesh.bend_over(&pivots);
        let node = |link: usize| chain.get(link + 1).map_or(chain[link], |&end| self.stretch_node(chain[link], end));
        let nodes = (0..chain.len()).map(node).collect();
        Ok(Binding::skin(nodes, pivots.iter().map(|&pivot| Affine3A::from_translation(-pivot)).collect()))
    }
}
