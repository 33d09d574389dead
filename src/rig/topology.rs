//! What a skeleton at rest says about itself: the words in its names, and the lie of its branches.

use glam::{Quat, Vec3};

use super::{JointId, JointVertices, LimbJoints, PerJoint, Skeleton};
use crate::base::math;

/// Words in the names of joints that steer a rig or smooth its skin, and are not part of the body's chain.
const HELPER_WORDS: [&str; 9] = ["ik", "mch", "pole", "target", "control", "ctrl", "twist", "roll", "slot"];
/// The least cosine between a biped's back and its legs.
const UPRIGHT_COSINE: f32 = 0.6;
/// A direction with a greater cosine than this to an axis is taken to be that axis.
const ON_AXIS_COSINE: f32 = 0.95;

pub struct Topology<'a> {
    pub skeleton: &'a Skeleton,
    pub vertices: &'a JointVertices,
    pub positions: PerJoint<Vec3>,
    words: PerJoint<Vec<String>>,
    /// The children that are part of the body.
    pub branches: PerJoint<Vec<JointId>>,
    /// The length of the longest way down from each joint.
    pub depths: PerJoint<f32>,
}

/// The words of a name in lower case: `mixamorig:LeftUpLeg` is left, up, leg.
pub fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.rsplit([':', '|']).next().unwrap_or(name).chars().collect();
    let mut words = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let follows_lower = index > 0 && letters[index - 1].is_lowercase();
        let starts_word = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if !letter.is_alphabetic() || letter.is_uppercase() && (follows_lower || starts_word) {
            words.push(String::new());
        }
        if letter.is_alphabetic()
            && let Some(word) = words.last_mut()
        {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

impl<'a> Topology<'a> {
    pub fn new(skeleton: &'a Skeleton, vertices: &'a JointVertices) -> Self {
        let positions = skeleton.matrices(skeleton.rest()).iter().map(|joint| joint.translation.into()).collect();
        let words = skeleton.joints().iter().map(|joint| words(&joint.name)).collect();
        let branches = skeleton.per_joint(Vec::new());
        let depths = skeleton.per_joint(0.0);
        let mut topology = Self { skeleton, vertices, positions, words, branches, depths };
        let mut is_body = skeleton.per_joint(false);
        for &joint in skeleton.order().iter().rev() {
            let branches: Vec<JointId> =
                skeleton.children(joint).iter().copied().filter(|&child| is_body[child]).collect();
            let is_prop = !topology.is_bone(joint) && !vertices.of(joint).is_empty();
            is_body[joint] = !branches.is_empty() || !topology.is_helper(joint) && !is_prop;
            topology.depths[joint] = branches.iter().map(|&child| topology.reach(joint, child)).fold(0.0, f32::max);
            topology.branches[joint] = branches;
        }
        topology
    }

    pub fn is_bone(&self, joint: JointId) -> bool {
        self.skeleton.joints()[joint].is_bone
    }

    pub fn is_helper(&self, joint: JointId) -> bool {
        let is_like = |word: &String, helper: &&str| word == helper || helper.len() > 3 && word.ends_with(helper);
        self.words[joint].iter().any(|word| HELPER_WORDS.iter().any(|helper| is_like(word, helper)))
    }

    pub fn says(&self, joint: JointId, any: &[&str]) -> bool {
        let name = self.words[joint].concat();
        any.iter().any(|word| name.contains(word))
    }

    /// Whether one of these is a whole word of its name.
    pub fn has_word(&self, joint: JointId, any: &[&str]) -> bool {
        self.words[joint].iter().any(|word| any.contains(&word.as_str()))
    }

    /// A joint and what it carries of the body, without props and their slots.
    pub fn body_under(&self, top: JointId) -> Vec<JointId> {
        let mut found = vec![top];
        let mut next = 0;
        while let Some(&joint) = found.get(next) {
            found.extend(&self.branches[joint]);
            next += 1;
        }
        found
    }

    /// The surface points of [`Self::body_under`], at rest.
    pub fn points_under(&self, top: JointId) -> impl Iterator<Item = Vec3> {
        self.body_under(top).into_iter().flat_map(|joint| self.vertices.of(joint).iter().copied())
    }

    /// 0 if the name says left, and 1 if right.
    pub fn side(&self, joint: JointId) -> Option<usize> {
        let has = |letter: &str, word: &str| self.words[joint].iter().any(|it| it == letter || it.starts_with(word));
        if has("l", "left") { Some(0) } else { has("r", "right").then_some(1) }
    }

    fn reach(&self, joint: JointId, child: JointId) -> f32 {
        self.positions[joint].distance(self.positions[child]) + self.depths[child]
    }

    /// The longest way down from a joint.
    pub fn chain(&self, start: JointId) -> Vec<JointId> {
        let next = |&joint: &JointId| {
            self.branches[joint].iter().copied().max_by(|&a, &b| self.reach(joint, a).total_cmp(&self.reach(joint, b)))
        };
        std::iter::successors(Some(start), next).collect()
    }

    pub fn tip(&self, start: JointId) -> Vec3 {
        self.positions[self.chain(start).last().copied().unwrap_or(start)]
    }

    pub fn middle(&self, [a, b]: [JointId; 2]) -> Vec3 {
        self.positions[a].midpoint(self.positions[b])
    }

    pub fn common_ancestor(&self, a: JointId, b: JointId) -> Option<JointId> {
        let mut carries_b = self.skeleton.per_joint(false);
        for joint in self.skeleton.lineage(b) {
            carries_b[joint] = true;
        }
        self.skeleton.lineage(a).find(|&joint| carries_b[joint])
    }

    /// Whether the back goes on from the legs, as a biped's does.
    pub fn is_upright(&self, arms: [LimbJoints; 2], legs: [LimbJoints; 2]) -> bool {
        let hips = self.middle(legs.map(|leg| leg.upper));
        let back = self.middle(arms.map(|arm| arm.upper)) - hips;
        let legs = hips - self.middle(legs.map(|leg| leg.end));
        back.normalize_or_zero().dot(legs.normalize_or_zero()) > UPRIGHT_COSINE
    }

    pub fn facing(&self, arms: [LimbJoints; 2], legs: [LimbJoints; 2]) -> Quat {
        let at = |joint: JointId| self.positions[joint];
        let up = self.middle(arms.map(|arm| arm.upper)) - self.middle(legs.map(|leg| leg.end));
        let left = at(arms[0].upper) - at(arms[1].upper) + at(legs[0].upper) - at(legs[1].upper);
        // A figure that leans a little is still meant to stand along an axis.
        let snapped = |direction: Vec3| {
            let direction = direction.normalize_or(Vec3::Y);
            if direction.abs().max_element() > ON_AXIS_COSINE { direction.round() } else { direction }
        };
        math::frame(snapped(up), snapped(left))
    }
}
