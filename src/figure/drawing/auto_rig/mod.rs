//! Rigs a drawing by its layers' names: a humanoid skeleton, springy hair, and a face that blinks and acts.
//!
//! Joints are made for limbs that are not drawn too, so that a bust plays what it can of any humanoid's motion.

mod face;
mod lids;
mod limbs;
mod names;
mod regions;
mod skeleton;

use super::tree::LayerTree;
use crate::art::Artwork;
use face::rig_face;
use names::{BodyPart, LayerName};
use regions::Regions;
use skeleton::{SkeletonPlan, plan_skeleton};

/// What was found, beside the settings that are written into the tree.
pub struct AutoRig {
    pub skeleton: SkeletonPlan,
    /// Each face expression, with the dials that it raises.
    pub expressions: Vec<(&'static str, Vec<String>)>,
}

/// Nothing if no layer is named as a head or as a part of one. What a script has set is kept.
pub fn auto_rig(tree: &mut LayerTree) -> Option<AutoRig> {
    let regions = Regions::new(tree)?;
    let skeleton = plan_skeleton(tree, &regions);
    let expressions = rig_face(tree, &regions);
    Some(AutoRig { skeleton, expressions })
}

/// Whether [`auto_rig`] would find anything.
pub fn names_a_head(artwork: &Artwork) -> bool {
    LayerTree::new(artwork).nodes.iter().any(|node| LayerName::read(&node.name).part.is_some_and(BodyPart::is_on_head))
}
