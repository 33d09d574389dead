//! A figure is a rig with its parts: what an actor looks like. Shapes, models and drawings all become one.

mod auto_rig;
mod builder;
mod colliders;
mod declared;
mod drawing;
mod effects;
mod extending;
mod face;
mod from_model;
mod from_pieces;
mod model_rig;
mod piece;
mod point;
mod skin_cache;
mod skin_matrices;
mod standing;

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3A};
use rayon::prelude::*;

use crate::base::{Bounds, Lazy, Result, names};
use crate::frame::{Item, ItemKind};
use crate::mesh::{Binding, Part};
use crate::motion::Recording;
use crate::rig::{DialId, DialSlice, JointId, JointSlice, PerJoint, Pose, Rig};
use crate::sim::Solid;
pub use auto_rig::{FoundJoint, GivenPoint, MeshRigSpec, RigCache, rig_mesh};
pub use builder::FigureBuilder;
pub use colliders::JointCollider;
pub use declared::{DeclaredBone, DeclaredChains};
pub use drawing::{
    Attachment, Canvas, Drawing, GivenJoint, LayerSettings, LayerSpec, LayerStack, Planes, Puppet, PuppetSpec, Warp,
    WarpPin, find_face, names_a_head, rig_picture,
};
pub use effects::{
    Burst, ClothFit, ClothSpec, EffectKind, EffectSpec, Facing, FurSpec, Gravity, HairSpec, Hanger, ParticleSpec,
    ParticleTrail, Pin, SpringSpec,
};
pub use face::{FaceControl, Feature};
pub use from_model::{ClipData, GivenRole, ModelData, ModelOptions};
pub use from_pieces::PieceOnJoint;
pub use piece::{
    MaterialSpec, MeshSpec, MorphSpec, MorphTarget, Piece, PieceKind, ShapeEnd, ShapeSpan, ShapeSpec, SkinSpec,
};
pub use point::PointSpec;
pub use skin_cache::SkinCache;
pub use standing::FACINGS;

pub struct Figure {
    pub rig: Arc<Rig>,
    pub parts: Vec<Part>,
    /// The clips of the file that it came from.
    pub clips: Vec<Recording>,
    /// The names of those that the file says repeat.
    pub loops: Vec<String>,
    pub drawing: Option<Drawing>,
    /// The dial that closes its eyes by itself now and then.
    pub blink: Option<DialId>,
    pub face: Vec<FaceControl>,

    /// The parts of a model that are held or worn, and are no part of its body.
    pub accessories: Vec<usize>,
    /// For a prop: the shape of each part that is a plain one.
    pub shapes: Vec<Option<Solid>>,
    pub springs: Vec<SpringSpec>,
    pub chains: DeclaredChains,
    pub wear: Vec<EffectSpec>,
    hull: Lazy<Vec<Part>>,
    colliders: Lazy<Vec<JointCollider>>,
    reaches: Lazy<PerJoint<f32>>,
}

impl Figure {
    pub fn new(rig: Rig, parts: Vec<Part>) -> Self {
        Self {
            rig: Arc::new(rig),
            parts,
            clips: Vec::new(),
            loops: Vec::new(),
            drawing: None,
            blink: None,
            face: Vec::new(),

            accessories: Vec::new(),
            shapes: Vec::new(),
            springs: Vec::new(),
            chains: DeclaredChains::default(),
            wear: Vec::new(),
            hull: Lazy::default(),
            colliders: Lazy::default(),
            reaches: Lazy::default(),
        }
    }

    pub fn is_flat(&self) -> bool {
        self.drawing.is_some()
    }

    /// For each part, a stand-in with about the same extent in any pose. A layer that shows only on others has none.
    pub fn hull(&self) -> &[Part] {
        let hull = |(index, part): (usize, &Part)| match &self.drawing {
            Some(drawing) if drawing.stack.layers[index].is_clipped => {
                Part::new(&part.name, Arc::default(), Binding::Rigid(JointId::FIRST))
            }
            _ => part.hull(),
        };
        self.hull.get_or_make(|| self.parts.par_iter().enumerate().map(hull).collect())
    }

    /// For each bone, how far from it the surface that it carries lies.
    pub fn reaches(&self) -> &JointSlice<f32> {
        self.reaches.get_or_make(|| {
            let skeleton = &self.rig.skeleton;
            let joints = skeleton.matrices(skeleton.rest());
            let mut reaches = skeleton.per_joint(0f32);
            for (point, joint) in self.hull().iter().flat_map(|part| part.carried_vertices(skeleton, &joints)) {
                reaches[joint] = reaches[joint].max(point.distance(joints[joint].translation.into()));
            }
            reaches
        })
    }

    /// What a part answers to: its name, and in a drawing its path and its groups.
    pub fn part_names(&self, part: usize) -> impl Iterator<Item = &str> {
        let layer = self.drawing.iter().flat_map(move |drawing| drawing.stack.layers[part].names());
        [self.parts[part].name.as_str()].into_iter().chain(layer)
    }

    /// The parts that answer to a pattern. One that fits none is an error.
    pub fn find_parts(&self, pattern: &str) -> Result<Vec<usize>> {
        if self.drawing.as_ref().is_some_and(|drawing| drawing.prefers_layers)
            && let Ok(layers) = names::matching("part", pattern, self.parts.iter().map(|part| part.name.as_str()))
        {
            return Ok(layers);
        }
        let of_part = |part: usize| self.part_names(part).map(move |name| (name, part));
        let named: Vec<(&str, usize)> = (0..self.parts.len()).flat_map(of_part).collect();
        let found = names::matching("part", pattern, named.iter().map(|(name, _)| *name))?;
        let mut parts: Vec<usize> = found.into_iter().map(|index| named[index].1).collect();
        parts.dedup();
        Ok(parts)
    }

    /// The parts of a model that it holds in its hands.
    pub fn held_parts(&self) -> Vec<usize> {
        let Some(roles) = &self.rig.roles else { return Vec::new() };
        let is_held = |part: &usize| {
            let mut carriers = self.rig.skeleton.lineage(self.parts[*part].binding.first_joint());
            carriers.any(|joint| roles.arms.iter().any(|arm| arm.end == joint))
        };
        self.accessories.iter().copied().filter(is_held).collect()
    }

    /// What things collide with.
    pub fn colliders(&self) -> &[JointCollider] {
        self.colliders.get_or_make(|| self.colliders_without(&[]))
    }

    /// What things would collide with if it lacked some parts, which are given in order.
    pub fn colliders_without(&self, parts: &[usize]) -> Vec<JointCollider> {
        colliders::fit(&self.rig, &self.parts, &self.shapes, parts)
    }

    /// Whether the dials let a part show.
    pub fn shows(&self, part: usize, dials: &DialSlice<f32>) -> bool {
        self.drawing.as_ref().is_none_or(|drawing| drawing.stack.shows(part, dials))
    }

    /// The matrices that move the parts, from the joints in figure space.
    pub fn skin_matrices(&self, pose: &Pose, joints: &JointSlice<Affine3A>, planes: Planes) -> PerJoint<Affine3A> {
        match &self.drawing {
            Some(drawing) => drawing.skin_matrices(&self.rig, pose, joints, planes),
            None => skin_matrices::in_space(&self.rig, pose, joints),
        }
    }

    /// Its parts in its base pose, about their middle and one unit across, as a particle shows them.
    pub fn unit_items(&self) -> Vec<Item> {
        let pose = &self.rig.base.pose;
        let matrices = self.skin_matrices(pose, &self.rig.skeleton.matrices(&pose.joints), Planes::default());
        let kind = if self.is_flat() { ItemKind::Drawing(Vec3::ZERO) } else { ItemKind::Solid };
        let item = |part: &Part| {
            let vertices = part.deform(&matrices, &pose.dials, &Affine3A::IDENTITY, part.skinning, true);
            Item {
                mirrored: part.is_mirrored(&matrices, &Affine3A::IDENTITY),
                partly_mirrored: part.is_partly_mirrored(&matrices),
                ..Item::new(part.mesh.clone(), vertices, kind)
            }
        };
        let shown = self.parts.iter().enumerate().filter(|(index, _)| self.shows(*index, &pose.dials));
        let shown = shown.map(|(index, part)| (index, item(part)));
        let mut items: Vec<Item> = match &self.drawing {
            Some(Drawing { stack, .. }) => {
                stack.arrange(shown.collect(), |part| stack.layers[part].order.at(0.0), item, None)
            }
            None => shown.map(|(_, item)| item).collect(),
        };
        let bounds = Bounds::around(items.iter().flat_map(Item::points));
        for position in items.iter_mut().flat_map(|item| &mut item.vertices.positions) {
            *position = (*position - Vec3A::from(bounds.center())) / bounds.size().max_element().max(1e-9);
        }
        items
    }
}
