//! A tree of joints, and forward kinematics over it. "Figure space" is the space of the tree's roots.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use rustc_hash::FxHashMap;
use typed_index_collections::ti_vec;

use super::{Limit, Transform};
use crate::base::{Result, bail, limits, math, typed_index};

typed_index!("joint of a skeleton", JointId, PerJoint, JointSlice);

impl JointId {
    /// The only joint of a figure that has just one.
    pub const FIRST: Self = Self(0);
}

#[derive(Clone, Debug)]
pub struct Joint {
    pub name: String,
    pub parent: Option<JointId>,
    pub rest: Transform,
    /// False for a node that only carries others, such as a glTF mesh node or a BVH end site.
    pub is_bone: bool,
    /// Whether it was added for a limb that lacks it, and so moves no vertex.
    pub is_stand_in: bool,
    pub limit: Option<Limit>,
}

impl Joint {
    pub fn new(name: impl Into<String>, parent: Option<JointId>, rest: Transform) -> Self {
        Self { name: name.into(), parent, rest, is_bone: true, is_stand_in: false, limit: None }
    }
}

/// A joint, and the parent that it is to have.
#[derive(Clone, Copy)]
pub struct Reparenting {
    pub joint: JointId,
    pub parent: JointId,
}

#[derive(Clone, Debug)]
pub struct Skeleton {
    joints: PerJoint<Joint>,
    rest: PerJoint<Transform>,
    children: PerJoint<Vec<JointId>>,
    order: Vec<JointId>,
    by_name: Arc<FxHashMap<String, JointId>>,
}

impl Skeleton {
    /// Joints may come in any order; every parent index must be in range.
    pub fn new(joints: PerJoint<Joint>) -> Result<Self> {
        if joints.is_empty() {
            bail!("a skeleton needs at least one joint");
        }
        limits::check(joints.len(), limits::JOINTS, "joints")?;
        let mut children: PerJoint<Vec<JointId>> = ti_vec![Vec::new(); joints.len()];
        let mut order = Vec::with_capacity(joints.len());
        for (index, joint) in joints.iter_enumerated() {
            joint.parent.map_or(&mut order, |parent| &mut children[parent]).push(index);
        }
        let mut next = 0;
        while let Some(&joint) = order.get(next) {
            order.extend(&children[joint]);
            next += 1;
        }
        if order.len() < joints.len() {
            bail!("the skeleton has a cycle: {}", describe_cycle(&joints, &order));
        }
        // Backward, so that the first of two joints with one name is the one that stays.
        let by_name = Arc::new(joints.iter_enumerated().rev().map(|(id, joint)| (joint.name.clone(), id)).collect());
        Ok(Self { rest: joints.iter().map(|joint| joint.rest).collect(), joints, children, order, by_name })
    }

    pub fn joints(&self) -> &JointSlice<Joint> {
        &self.joints
    }

    pub fn len(&self) -> usize {
        self.joints.len()
    }

    /// All joints, in the order in which they were given.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = JointId> + ExactSizeIterator + Clone + use<> {
        (0..self.len()).map(JointId::from)
    }

    /// The same value for every joint.
    pub fn per_joint<T: Clone>(&self, value: T) -> PerJoint<T> {
        ti_vec![value; self.len()]
    }

    pub fn name(&self, joint: JointId) -> &str {
        &self.joints[joint].name
    }

    /// The first joint with a name.
    pub fn find(&self, name: &str) -> Option<JointId> {
        self.by_name.get(name).copied()
    }

    pub fn rest(&self) -> &JointSlice<Transform> {
        &self.rest
    }

    pub fn parent(&self, joint: JointId) -> Option<JointId> {
        self.joints[joint].parent
    }

    pub fn children(&self, joint: JointId) -> &[JointId] {
        &self.children[joint]
    }

    /// All joints, parents before their children.
    pub fn order(&self) -> &[JointId] {
        &self.order
    }

    /// The joint, its parent, and so on up to a root.
    pub fn lineage(&self, joint: JointId) -> impl Iterator<Item = JointId> + Clone {
        std::iter::successors(Some(joint), |&joint| self.parent(joint))
    }

    /// The joint and everything below it, parents first.
    pub fn subtree(&self, joint: JointId) -> Vec<JointId> {
        let mut found = vec![joint];
        let mut next = 0;
        while let Some(&joint) = found.get(next) {
            found.extend(&self.children[joint]);
            next += 1;
        }
        found
    }

    pub fn is_within(&self, joint: JointId, ancestor: JointId) -> bool {
        self.lineage(joint).any(|above| above == ancestor)
    }

    /// The joints from `top` down to `bottom`, both included.
    pub fn path(&self, top: JointId, bottom: JointId) -> Result<Vec<JointId>> {
        if !self.is_within(bottom, top) {
            bail!("'{}' is not below '{}' in the skeleton", self.name(bottom), self.name(top));
        }
        let mut path: Vec<JointId> = self.lineage(bottom).take_while(|&joint| joint != top).chain([top]).collect();
        path.reverse();
        Ok(path)
    }

    /// Forward kinematics: every joint in figure space.
    pub fn matrices(&self, locals: &JointSlice<Transform>) -> PerJoint<Affine3A> {
        let mut matrices = self.per_joint(Affine3A::IDENTITY);
        for &joint in &self.order {
            let local = locals[joint].matrix();
            matrices[joint] = self.parent(joint).map_or(local, |parent| matrices[parent] * local);
        }
        matrices
    }

    pub fn parent_matrices(&self, locals: &JointSlice<Transform>) -> PerJoint<Affine3A> {
        let matrices = self.matrices(locals);
        self.joints.iter().map(|joint| joint.parent.map_or(Affine3A::IDENTITY, |parent| matrices[parent])).collect()
    }

    /// A joint in the space of an ancestor, or in figure space.
    pub fn relative(&self, locals: &JointSlice<Transform>, joint: JointId, ancestor: Option<JointId>) -> Affine3A {
        let below = self.lineage(joint).take_while(|&above| Some(above) != ancestor);
        below.fold(Affine3A::IDENTITY, |matrix, above| locals[above].matrix() * matrix)
    }

    pub fn matrix(&self, locals: &JointSlice<Transform>, joint: JointId) -> Affine3A {
        self.relative(locals, joint, None)
    }

    pub fn parent_matrix(&self, locals: &JointSlice<Transform>, joint: JointId) -> Affine3A {
        self.parent(joint).map_or(Affine3A::IDENTITY, |parent| self.matrix(locals, parent))
    }

    pub fn position(&self, locals: &JointSlice<Transform>, joint: JointId) -> Vec3 {
        self.matrix(locals, joint).translation.into()
    }

    /// A joint's orientation in figure space.
    pub fn rotation(&self, locals: &JointSlice<Transform>, joint: JointId) -> Quat {
        self.lineage(joint).fold(Quat::IDENTITY, |rotation, above| locals[above].rotation * rotation).normalize()
    }

    pub fn set_rotation(&self, locals: &mut JointSlice<Transform>, joint: JointId, rotation: Quat) {
        let parent = self.parent(joint).map_or(Quat::IDENTITY, |parent| self.rotation(locals, parent));
        locals[joint].rotation = (parent.conjugate() * rotation).normalize();
    }

    /// Turns a joint by a rotation given in figure space.
    pub fn turn(&self, locals: &mut JointSlice<Transform>, joint: JointId, turn: Quat) {
        self.set_rotation(locals, joint, turn * self.rotation(locals, joint));
    }

    /// Moves a joint by an offset given in figure space.
    pub fn shift(&self, locals: &mut JointSlice<Transform>, joint: JointId, offset: Vec3) {
        let to_parent = math::safe_inverse(&self.parent_matrix(locals, joint));
        locals[joint].translation += to_parent.transform_vector3(offset);
    }

    /// The same tree with some joints moved under others, keeping their places at rest.
    pub fn reparented(&self, moves: &[Reparenting]) -> Result<Self> {
        let matrices = self.matrices(&self.rest);
        let mut joints = self.joints.clone();
        for &Reparenting { joint, parent } in moves {
            joints[joint].parent = Some(parent);
            joints[joint].rest = Transform::nearest(&(math::safe_inverse(&matrices[parent]) * matrices[joint]));
        }
        Self::new(joints)
    }

    /// The same tree with a stand-in at a point of figure space, and that joint. The others keep their indices.
    pub fn with_stand_in(&self, name: &str, parent: JointId, position: Vec3) -> Result<(Self, JointId)> {
        let offset = math::safe_inverse(&self.matrix(&self.rest, parent)).transform_point3(position);
        let joint = Joint::new(self.unused_name(name), Some(parent), Transform::at(offset));
        let mut joints = self.joints.clone();
        let added = joints.push_and_get_key(Joint { is_bone: false, is_stand_in: true, ..joint });
        Ok((Self::new(joints)?, added))
    }

    /// The same tree under one more node. The others keep their indices.
    pub fn under(&self, name: &str, rest: Transform) -> Result<Self> {
        let mut joints = self.joints.clone();
        let top = joints.next_key();
        for joint in &mut joints {
            joint.parent.get_or_insert(top);
        }
        joints.push(Joint { is_bone: false, ..Joint::new(self.unused_name(name), None, rest) });
        Self::new(joints)
    }

    fn unused_name(&self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.find(&name).is_some() {
            name.insert(0, '_');
        }
        name
    }

    /// A model's file may have only nodes that hold its meshes.
    pub fn has_bones(&self) -> bool {
        self.joints.iter().any(|joint| joint.is_bone)
    }

    /// The nearest bone at or above a node, or the node itself if there is none.
    pub fn bone_of(&self, node: JointId) -> JointId {
        self.lineage(node).find(|&joint| self.joints[joint].is_bone).unwrap_or(node)
    }

    /// For each joint, how many there are at or below it.
    pub fn subtree_sizes(&self) -> PerJoint<usize> {
        let mut sizes = self.per_joint(1);
        for (joint, parent) in self.order.iter().rev().filter_map(|&joint| Some((joint, self.parent(joint)?))) {
            sizes[parent] += sizes[joint];
        }
        sizes
    }

    /// The joints that have no parent.
    pub fn roots(&self) -> impl Iterator<Item = JointId> {
        self.order.iter().copied().take_while(|&joint| self.parent(joint).is_none())
    }

    /// Each joint's orientation in figure space.
    pub fn rotations(&self, locals: &JointSlice<Transform>) -> PerJoint<Quat> {
        let mut rotations = self.per_joint(Quat::IDENTITY);
        for &joint in &self.order {
            let parent = self.parent(joint).map_or(Quat::IDENTITY, |parent| rotations[parent]);
            rotations[joint] = parent * locals[joint].rotation;
        }
        rotations
    }
}

fn describe_cycle(joints: &JointSlice<Joint>, reachable: &[JointId]) -> String {
    let stranded = joints.keys().find(|joint| !reachable.contains(joint));
    let mut upward = std::iter::successors(stranded, |&joint| joints[joint].parent).skip(joints.len());
    let first = upward.next().unwrap_or_default();
    let cycle = [first].into_iter().chain(upward.take_while(|&joint| joint != first)).chain([first]);
    cycle.map(|joint| format!("'{}'", joints[joint].name)).collect::<Vec<_>>().join(" is a child of ")
}
