//! Meshes bound to a skeleton.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use typed_index_collections::ti_vec;

use super::{Material, Mesh, Shape, Skinning, Vertices};
use crate::base::{Bounds, Color, math};
use crate::rig::{DialId, DialSlice, JointId, JointSlice, JointVertices, PerJoint, Skeleton};

#[derive(Clone, Debug)]
pub enum Binding {
    /// The mesh is in this joint's space.
    Rigid(JointId),
    /// The mesh's weights index `joints`.
    Skin { joints: Vec<JointId>, inverse_binds: Vec<Affine3A>, pivots: Vec<Vec3> },
}

impl Binding {
    pub fn skin(joints: Vec<JointId>, inverse_binds: Vec<Affine3A>) -> Self {
        let pivots = inverse_binds.iter().map(|matrix| math::safe_inverse(matrix).translation.into()).collect();
        Self::Skin { joints, inverse_binds, pivots }
    }

    /// Its only joint, or the first of its skin's.
    pub fn first_joint(&self) -> JointId {
        match self {
            Self::Rigid(joint) => *joint,
            Self::Skin { joints, .. } => joints[0],
        }
    }

    /// A skin over every joint of a skeleton, for a mesh in figure space with the joints at `bind`.
    pub fn whole_skeleton(bind: &JointSlice<Affine3A>) -> Self {
        Self::skin(bind.keys().collect(), bind.iter().map(math::safe_inverse).collect())
    }
}

/// A named piece of a figure.
#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    pub mesh: Arc<Mesh>,
    pub binding: Binding,
    /// For each of the mesh's blend shapes, the rig's dial that drives it.
    pub dials: Vec<DialId>,
    pub skinning: Skinning,
}

impl Part {
    pub fn new(name: impl Into<String>, mesh: Arc<Mesh>, binding: Binding) -> Self {
        Self { name: name.into(), mesh, binding, dials: Vec::new(), skinning: Skinning::Linear }
    }

    pub fn morph_weights(&self, dials: &DialSlice<f32>) -> Vec<f32> {
        self.mesh.morph_weights(self.dials.iter().map(|&dial| dials[dial]).collect())
    }

    /// The part's vertices with the skeleton's joints at `matrices` in figure space, and that space at `placement`.
    pub fn deform(
        &self,
        matrices: &JointSlice<Affine3A>,
        dials: &DialSlice<f32>,
        placement: &Affine3A,
        skinning: Skinning,
        with_normals: bool,
    ) -> Vertices {
        let morphs = self.morph_weights(dials);
        match &self.binding {
            Binding::Rigid(joint) => self.mesh.carried(&morphs, &(*placement * matrices[*joint]), with_normals),
            Binding::Skin { joints, inverse_binds, pivots } => {
                let palette: Vec<_> =
                    joints.iter().zip(inverse_binds).map(|(&joint, bind)| matrices[joint] * *bind).collect();
                self.mesh.skinned(&morphs, (&palette, pivots), placement, skinning, with_normals)
            }
        }
    }

    /// Each vertex with the joints at `matrices` and no blend shape, and the bone that moves it most.
    pub fn carried_vertices(&self, skeleton: &Skeleton, matrices: &JointSlice<Affine3A>) -> Vec<(Vec3, JointId)> {
        let no_dials = ti_vec![0.0; self.dials.iter().max().map_or(0, |&last| usize::from(last) + 1)];
        let vertices = self.deform(matrices, &no_dials, &Affine3A::IDENTITY, Skinning::Linear, false);
        let points = vertices.positions.into_iter().map(Vec3::from);
        let bone = |joint| if matches!(self.binding, Binding::Rigid(_)) { skeleton.bone_of(joint) } else { joint };
        points.zip(self.main_joints().into_iter().map(bone)).collect()
    }

    /// For each vertex, the joint that moves it most.
    pub fn main_joints(&self) -> Vec<JointId> {
        match &self.binding {
            &Binding::Rigid(joint) => vec![joint; self.mesh.positions.len()],
            Binding::Skin { joints, .. } => {
                self.mesh.weights.iter().map(|weights| joints[weights[0].0 as usize]).collect()
            }
        }
    }

    /// Whether some of its joints are mirrored and some are not.
    pub fn is_partly_mirrored(&self, matrices: &JointSlice<Affine3A>) -> bool {
        let Binding::Skin { joints, inverse_binds, .. } = &self.binding else { return false };
        let is_negative = |matrix: &Affine3A| matrix.matrix3.determinant() < 0.0;
        let mut flips =
            joints.iter().zip(inverse_binds).map(|(&joint, bind)| is_negative(&matrices[joint]) != is_negative(bind));
        flips.next().is_some_and(|first| flips.any(|other| other != first))
    }

    /// Whether the deformed part is inside out, so that its triangles wind the other way.
    pub fn is_mirrored(&self, matrices: &JointSlice<Affine3A>, placement: &Affine3A) -> bool {
        let matrix = match &self.binding {
            Binding::Rigid(joint) => matrices[*joint],
            Binding::Skin { joints, inverse_binds, .. } => {
                let slot = self.mesh.weights.iter().next().map_or(0, |influences| influences[0].0 as usize);
                matrices[joints[slot]] * inverse_binds[slot]
            }
        };
        (*placement * matrix).matrix3.determinant() < 0.0
    }
}

/// Sorts the parts' vertices at rest by the bone that moves each most.
pub fn joint_vertices<'a>(parts: impl IntoIterator<Item = &'a Part>, skeleton: &Skeleton) -> JointVertices {
    let matrices = skeleton.matrices(skeleton.rest());
    let mut vertices = skeleton.per_joint(Vec::new());
    for part in parts {
        for (point, joint) in part.carried_vertices(skeleton, &matrices) {
            vertices[joint].push(point);
        }
    }
    JointVertices(vertices)
}

/// Whether each joint has any weight in a skin.
pub fn weighted_joints(parts: &[Part], skeleton: &Skeleton) -> PerJoint<bool> {
    let mut has_weights = skeleton.per_joint(false);
    for part in parts {
        if let Binding::Skin { joints, .. } = &part.binding {
            part.mesh.weights.iter().flatten().for_each(|&(slot, _)| has_weights[joints[slot as usize]] = true);
        }
    }
    has_weights
}

/// The joints to which [`joint_vertices`] gives any of a part's vertices.
pub fn carrying_joints(part: &Part, skeleton: &Skeleton) -> BTreeSet<JointId> {
    match &part.binding {
        &Binding::Rigid(node) => BTreeSet::from([skeleton.bone_of(node)]),
        Binding::Skin { joints, .. } => part.mesh.weights.iter().map(|weights| joints[weights[0].0 as usize]).collect(),
    }
}

/// The bones, and the joints above and below them. A file's cameras and lights stand far off.
fn near_bones(skeleton: &Skeleton) -> impl Iterator<Item = JointId> {
    let mut is_below: PerJoint<bool> = skeleton.joints().iter().map(|joint| joint.is_bone).collect();
    let mut is_above = is_below.clone();
    let links = || skeleton.order().iter().filter_map(|&joint| Some((joint, skeleton.parent(joint)?)));
    links().for_each(|(joint, parent)| is_below[joint] |= is_below[parent]);
    links().rev().for_each(|(joint, parent)| is_above[parent] |= is_above[joint]);
    skeleton.ids().filter(move |&joint| is_below[joint] || is_above[joint])
}

const BONE_COLORS: [Color; 3] = [Color::hex(0xf4e9d8), Color::hex(0x6cb6ff), Color::hex(0xff8a7a)];
const JOINT_COLOR: Color = Color::hex(0xffb454);

/// Visible bones for a skeleton that has no body. `side` says whether a joint is on the left (0) or right (1).
/// No bone is drawn from the body out to a control.
pub fn bone_parts(
    skeleton: &Skeleton,
    side: impl Fn(JointId) -> Option<usize>,
    is_control: impl Fn(JointId) -> bool,
) -> Vec<Part> {
    let matrices = skeleton.matrices(skeleton.rest());
    let extent = Bounds::around(near_bones(skeleton).map(|joint| matrices[joint].translation)).size().length();
    let extent = if extent > 0.0 { extent } else { 2.0 };
    let thickest = extent * (0.09 / (skeleton.len() as f32).sqrt()).clamp(0.016, 0.05);
    let is_drawn = |joint: JointId| skeleton.joints()[joint].is_bone;
    let mut parts = Vec::new();
    for joint in skeleton.ids().filter(|&joint| is_drawn(joint)) {
        let to_joint =
            math::safe_inverse(&matrices[joint]) * Affine3A::from_translation(matrices[joint].translation.into());
        let mut add = |shape: Shape, color: Color, placement: Affine3A| {
            let mut mesh = shape.mesh(Material::colored(color), if skeleton.len() > 12 { 12 } else { 32 });
            mesh.transform(&(to_joint * placement));
            parts.push(Part::new(skeleton.name(joint), Arc::new(mesh), Binding::Rigid(joint)));
        };
        let to = |other: JointId| Vec3::from(matrices[other].translation - matrices[joint].translation);
        let neighbors = skeleton.children(joint).iter().copied().chain(skeleton.parent(joint));
        let longest = neighbors.map(|other| to(other).length()).fold(0.0, f32::max);
        let radius = if longest > 0.0 { thickest.min(0.3 * longest) } else { 0.5 * thickest };
        add(Shape::Ellipsoid { radii: Vec3::splat(radius) }, JOINT_COLOR, Affine3A::IDENTITY);
        for &child in skeleton.children(joint).iter().filter(|&&child| is_control(joint) || !is_control(child)) {
            if let Some(along) = to(child).try_normalize() {
                let shape = Shape::Capsule { length: to(child).length(), radii: [0.75 * radius, 0.4 * radius] };
                let color = BONE_COLORS[side(child).map_or(0, |side| side + 1)];
                add(shape, color, Affine3A::from_rotation_translation(math::arc(Vec3::Y, along), to(child) / 2.0));
            }
        }
    }
    parts
}
