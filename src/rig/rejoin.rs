//! Makes one tree of a control rig's deforming bones.
//!
//! Rigify and its like tie those bones together with constraints, which no exported file keeps. The deforming spine then
//! hangs apart from the limbs, and would leave them behind.

use glam::Vec3;

use super::topology::{Topology, words};
use super::{JointId, JointSlice, JointVertices, PerJoint, Reparenting, Skeleton};
use crate::base::Result;

/// What the names of one bone's deforming, original and mechanism copies begin with.
const LAYER_WORDS: [&str; 3] = ["def", "org", "mch"];
const COLLAR_WORDS: [&str; 3] = ["shoulder", "clavicle", "collar"];
const ARM_WORDS: [&str; 2] = ["upperarm", "uparm"];

struct DeformingBones<'a> {
    topology: Topology<'a>,
    deforms: PerJoint<bool>,
}

/// The skeleton with its deforming bones in one tree, if its arms do not hang from its deforming spine.
/// `has_weights` says which joints move a skin.
pub fn rejoined(
    skeleton: &Skeleton,
    vertices: &JointVertices,
    has_weights: &JointSlice<bool>,
) -> Result<Option<Skeleton>> {
    let topology = Topology::new(skeleton, vertices);
    let deforms = skeleton.ids().map(|joint| has_weights[joint] || topology.has_word(joint, &["def"])).collect();
    let bones = DeformingBones { topology, deforms };
    let Some(spine) = bones.detached_spine() else { return Ok(None) };
    skeleton.reparented(&bones.moves(&spine)).map(Some)
}

/// A name without the word of its layer, if it has one.
fn stem(name: &str) -> Option<&str> {
    let (layer, stem) = name.split_once(['-', '_'])?;
    words(layer).last().is_some_and(|layer| LAYER_WORDS.contains(&layer.as_str())).then_some(stem)
}

impl DeformingBones<'_> {
    fn above(&self, joint: JointId) -> Option<JointId> {
        self.topology.skeleton.lineage(joint).skip(1).find(|&above| self.deforms[above])
    }

    /// Those with no deforming bone above them.
    fn tops(&self) -> impl Iterator<Item = JointId> {
        self.topology.skeleton.ids().filter(|&joint| self.deforms[joint] && self.above(joint).is_none())
    }

    fn is_sided(&self, joint: JointId, words: &[&str]) -> bool {
        self.topology.side(joint).is_some() && self.topology.says(joint, words)
    }

    /// From the pelvis to the head: the longest deforming chain that is on neither side, if it carries no arm.
    fn detached_spine(&self) -> Option<Vec<JointId>> {
        let Self { topology, deforms } = self;
        let skeleton = topology.skeleton;
        let is_central = |joint: &JointId| deforms[*joint] && topology.side(*joint).is_none();
        let chain = |top: JointId| {
            let next = |&joint: &JointId| {
                let children = skeleton.children(joint).iter().copied().filter(is_central);
                children.max_by(|&a, &b| topology.depths[a].total_cmp(&topology.depths[b]))
            };
            std::iter::successors(Some(top), next).collect::<Vec<_>>()
        };
        let length =
            |chain: &[JointId]| topology.positions[chain[0]].distance(topology.positions[chain[chain.len() - 1]]);
        let named = self.tops().filter(is_central).filter(|&top| topology.says(top, &["spine", "hip", "pelvis"]));
        let spine = named.map(chain).max_by(|a, b| length(a).total_cmp(&length(b)))?;
        let arm = skeleton.ids().find(|&joint| deforms[joint] && self.is_sided(joint, &ARM_WORDS))?;
        let carries_arm = skeleton.lineage(arm).any(|joint| is_central(&joint));
        (spine.len() > 2 && !carries_arm).then_some(spine)
    }

    fn moves(&self, spine: &[JointId]) -> Vec<Reparenting> {
        let skeleton = self.topology.skeleton;
        // A hat or an eye may be fixed to a control bone, with no weights.
        let carries_part = |&joint: &JointId| {
            !self.deforms[joint] && self.above(joint).is_none() && !self.topology.vertices.of(joint).is_empty()
        };
        let mut loose: Vec<JointId> = self.tops().chain(skeleton.ids().filter(carries_part)).collect();
        loose.retain(|&joint| skeleton.joints()[joint].is_bone && !skeleton.is_within(spine[0], joint));
        // Outward from the pelvis, so that a hand is in the tree before its fingers look for it.
        let distance = |joint: JointId| self.topology.positions[joint].distance(self.topology.positions[spine[0]]);
        let rank = |joint: JointId| [&COLLAR_WORDS[..], &ARM_WORDS].map(|words| !self.is_sided(joint, words));
        loose.sort_by(|&a, &b| rank(a).cmp(&rank(b)).then(distance(a).total_cmp(&distance(b))));

        let mut joined: Vec<JointId> = skeleton.subtree(spine[0]);
        let mut moves = Vec::new();
        for joint in loose {
            let parent = self.twin_above(joint, &joined).unwrap_or_else(|| self.by_place(joint, spine, &joined));
            moves.push(Reparenting { joint, parent });
            joined.extend(skeleton.subtree(joint));
        }
        moves
    }

    /// The deforming copy of the nearest joint at or above one that has such a copy in the tree.
    fn twin_above(&self, joint: JointId, joined: &[JointId]) -> Option<JointId> {
        let skeleton = self.topology.skeleton;
        let twin = |above: JointId| {
            let wanted = stem(skeleton.name(above))?;
            joined.iter().copied().find(|&other| self.deforms[other] && stem(skeleton.name(other)) == Some(wanted))
        };
        skeleton.lineage(joint).find_map(twin)
    }

    /// The parent of a bone that the file says nothing of.
    fn by_place(&self, joint: JointId, spine: &[JointId], joined: &[JointId]) -> JointId {
        let topology = &self.topology;
        let at = topology.positions[joint];
        let own_side = |words: &'static [&str]| {
            let fits =
                move |&other: &JointId| topology.side(other) == topology.side(joint) && self.is_sided(other, words);
            joined.iter().copied().filter(|&other| self.deforms[other]).find(fits)
        };
        let on_spine = self.bone_beside(at, spine);
        if self.is_sided(joint, &ARM_WORDS) {
            return own_side(&COLLAR_WORDS).unwrap_or(on_spine);
        }
        if self.is_sided(joint, &COLLAR_WORDS) {
            return on_spine;
        }
        if self.is_sided(joint, &["thigh", "upperleg", "upleg", "pelvis"]) {
            return spine[0];
        }
        let distance = |other: JointId| topology.positions[other].distance(at);
        let limbs = [&["hand"], &["foot"], &["forearm"], &["shin"]].into_iter().filter_map(|words| own_side(words));
        let nearest = limbs.chain([on_spine]).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(on_spine);
        // A jaw is nearest to the neck, and belongs to the head.
        let arm = joined.iter().find(|&&other| self.is_sided(other, &ARM_WORDS));
        let chest = arm.map(|&arm| self.bone_beside(topology.positions[arm], spine));
        let mut neck = spine.iter().skip_while(|&&bone| Some(bone) != chest).skip(1);
        if neck.any(|&bone| bone == nearest) { spine[spine.len() - 1] } else { nearest }
    }

    /// The last bone of a chain that starts below a point.
    fn bone_beside(&self, point: Vec3, chain: &[JointId]) -> JointId {
        let at = |joint: JointId| self.topology.positions[joint];
        let up = at(chain[chain.len() - 1]) - at(chain[0]);
        chain.iter().copied().rfind(|&joint| (point - at(joint)).dot(up) > 0.0).unwrap_or(chain[0])
    }
}
