//! A figure is a rig with its parts: what an actor looks like. Shapes, models and drawings all become one.

mod builder;
mod colliders;
mod effects;
mod from_drawing;
mod from_model;
mod from_pieces;
mod piece;
mod point;
mod skin_cache;
mod skin_matrices;
mod swap;

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3A};
use rayon::prelude::*;

use crate::base::{Bounds, Lazy};
use crate::frame::{Item, ItemKind};
use crate::mesh::Part;
use crate::motion::Recording;
use crate::rig::{DialId, DialSlice, JointSlice, PerJoint, Pose, Rig};
use crate::sim::Solid;
pub use builder::FigureBuilder;
pub use colliders::JointCollider;
pub use effects::{
    Burst, ClothFit, ClothSpec, EffectKind, EffectSpec, Facing, FurSpec, Gravity, HairSpec, Hanger, ParticleSpec,
    ParticleTrail, Pin, SpringSpec,
};
pub use from_drawing::{LayerSpec, Puppet, PuppetSpec};
pub use from_model::{ClipData, GivenRole, ModelData};
pub use from_pieces::PieceOnJoint;
pub use piece::{
    MaterialSpec, MeshSpec, MorphSpec, MorphTarget, Piece, PieceKind, ShapeEnd, ShapeSpan, ShapeSpec, SkinSpec,
};
pub use point::PointSpec;
pub use skin_cache::SkinCache;
use skin_matrices::StretchNode;
use swap::Swap;

pub struct Figure {
    pub rig: Arc<Rig>,
    pub parts: Vec<Part>,
    /// The clips of the file that it came from.
    pub clips: Vec<Recording>,
    /// A drawing: its parts stay in the xy plane however its joints turn.
    pub flat: bool,
    /// The dial that closes its eyes by itself now and then.
    pub blink: Option<DialId>,
    pub swaps: Vec<Swap>,
    pub stretch_nodes: Vec<StretchNode>,
    /// For a prop: the shape of each part that is a plain one.
    pub shapes: Vec<Option<Solid>>,
    pub springs: Vec<SpringSpec>,
    pub wear: Vec<EffectSpec>,
    hull: Lazy<Vec<Part>>,
    colliders: Lazy<Vec<JointCollider>>,
}

impl Figure {
    pub fn new(rig: Rig, parts: Vec<Part>) -> Self {
        Self {
            rig: Arc::new(rig),
            parts,
            clips: Vec::new(),
            flat: false,
            blink: None,
            swaps: Vec::new(),
            stretch_nodes: Vec::new(),
            shapes: Vec::new(),
            springs: Vec::new(),
            wear: Vec::new(),
            hull: Lazy::default(),
            colliders: Lazy::default(),
        }
    }

    /// For each part, a stand-in with about the same extent in any pose.
    pub fn hull(&self) -> &[Part] {
        self.hull.get_or_make(|| self.parts.par_iter().map(Part::hull).collect())
    }

    /// What things collide with.
    pub fn colliders(&self) -> &[JointCollider] {
        self.colliders.get_or_make(|| colliders::fit(&self.rig, &self.parts, &self.shapes))
    }

    /// Whether a part is the one of its swap that shows.
    pub fn shows(&self, part: usize, dials: &DialSlice<f32>) -> bool {
        self.swaps.iter().find(|swap| swap.involves(part)).is_none_or(|swap| swap.shown(dials) == part)
    }

    /// The matrices that move the parts, from the joints in figure space.
    pub fn skin_matrices(&self, pose: &Pose, joints: &JointSlice<Affine3A>) -> PerJoint<Affine3A> {
        if self.flat {
            skin_matrices::in_plane(&self.rig, &self.stretch_nodes, joints)
        } else {
            skin_matrices::in_space(&self.rig, pose, joints)
        }
    }

    /// Its parts in its base pose, about their middle and one unit across, as a particle shows them.
    pub fn unit_items(&self) -> Vec<Item> {
        let pose = &self.rig.base.pose;
        let matrices = self.skin_matrices(pose, &self.rig.skeleton.matrices(&pose.joints));
        let kind = if self.flat { ItemKind::Drawing(Vec3::ZERO) } else { ItemKind::Solid };
        let item = |(_, part): (usize, &Part)| {
            let vertices = part.deform(&matrices, &pose.dials, &Affine3A::IDENTITY, part.skinning, true);
            Item {
                mirrored: part.is_mirrored(&matrices, &Affine3A::IDENTITY),
                partly_mirrored: part.is_partly_mirrored(&matrices),
                ..Item::new(part.mesh.clone(), vertices, kind)
            }
        };
        let shown = self.parts.iter().enumerate().filter(|(index, _)| self.shows(*index, &pose.dials));
        let mut items: Vec<Item> = shown.map(item).collect();
        let bounds = Bounds::around(items.iter().flat_map(Item::points));
        for position in items.iter_mut().flat_map(|item| &mut item.vertices.positions) {
            *position = (*position - Vec3A::from(bounds.center())) / bounds.size().max_element().max(1e-9);
        }
        items
    }
}
