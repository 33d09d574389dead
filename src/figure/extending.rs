//! A model with more said of its rig than its file does.

use std::sync::Arc;

use super::builder::FigureBuilder;
use super::{Figure, model_rig};
use crate::base::{Lazy, Result};
use crate::mesh::joint_vertices;
use crate::rig::RigSpec;

impl Figure {
    /// A builder with this model's skeleton and dials, to declare limbs, sockets and expressions on.
    pub fn extension(&self) -> FigureBuilder {
        let mut builder = FigureBuilder::new(self.rig.skeleton.clone(), self.rig.skeleton.rest());
        builder.rig.dials = self.rig.dials.clone();
        builder.rig.roles = self.rig.roles.clone();
        builder
    }

    /// The same model with what was declared on its [`Self::extension`]. That takes the place of what has the same name.
    pub fn extended(&self, builder: FigureBuilder) -> Result<Self> {
        let FigureBuilder { skeleton, rig: mut spec, .. } = builder;
        let from_file = self.rig.expressions.iter().filter(|own| own.rotations.is_empty());
        let kept =
            from_file.filter(|own| spec.expressions.iter().all(|it| it.group != own.group || it.name != own.name));
        spec.expressions = kept.chain(&spec.expressions).cloned().collect();
        // A figure that is said to walk on its arms is an animal, whatever it was taken for.
        let mut legs = spec.limbs.iter().filter(|limb| limb.is_leg);
        let arms = spec.roles.iter().flat_map(|roles| roles.arms);
        if legs.any(|leg| arms.clone().any(|arm| skeleton.is_within(leg.end, arm.upper))) {
            spec = RigSpec { roles: None, ..spec };
        }
        let vertices = joint_vertices(&self.parts, &skeleton);
        Ok(Self {
            rig: Arc::new(model_rig::build(skeleton, spec, &self.parts, &vertices)?),
            parts: self.parts.clone(),
            clips: self.clips.clone(),
            loops: self.loops.clone(),
            drawing: None,
            blink: self.blink,
            face: self.face.clone(),
            accessories: self.accessories.clone(),
            reaches: Lazy::default(),
            shapes: self.shapes.clone(),
            springs: self.springs.clone(),
            chains: self.chains.clone(),
            wear: self.wear.clone(),
            hull: Lazy::default(),
            colliders: Lazy::default(),
        })
    }
}
