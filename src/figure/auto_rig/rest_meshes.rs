//! A model's meshes as they stand at rest, free of its own nodes and bones.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::super::Figure;
use super::super::builder::FigureBuilder;
use super::surface::Surface;
use super::weights::Influences;
use crate::base::{Notes, Result, bail, limits};
use crate::mesh::{Binding, Mesh, Part, Skinning, Weights};
use crate::rig::{Dial, JointSlice, PerDial};

/// Each keeps its part's name, its materials and its blend shapes.
pub struct RestMeshes<'a> {
    model: &'a Figure,
    meshes: Vec<Mesh>,
}

/// Parts that are bound to a new skeleton, with the dials that they index.
#[derive(Clone)]
pub struct BoundParts {
    parts: Vec<Part>,
    dials: PerDial<Dial>,
}

impl<'a> RestMeshes<'a> {
    pub fn of(model: &'a Figure, notes: &Notes) -> Result<Self> {
        if model.is_flat() {
            bail!("a drawing has no volume to weight; give it joints with `drawing` or `rig`");
        }
        limits::check(model.parts.iter().map(|part| part.mesh.positions.len()).sum(), limits::VERTICES, "vertices")?;
        if model.rig.skeleton.has_bones() {
            notes.add("the model's own bones, and the clips that move them, are left out of its new rig");
        }
        let skeleton = &model.rig.skeleton;
        let matrices = skeleton.matrices(skeleton.rest());
        let no_dials: PerDial<f32> = model.rig.dials.iter().map(|_| 0.0).collect();
        let at_rest = |part: &Part| {
            let mut mesh = Mesh::clone(&part.mesh);
            mesh.transform(&carrier(part, &matrices));
            if matches!(part.binding, Binding::Skin { .. }) {
                let skinned = part.deform(&matrices, &no_dials, &Affine3A::IDENTITY, Skinning::Linear, true);
                mesh.positions = skinned.positions.into_iter().map(Vec3::from).collect();
                mesh.normals = skinned.normals.into_iter().map(|normal| normal.normalize_or_zero().into()).collect();
            }
            mesh
        };
        Ok(Self { model, meshes: model.parts.iter().map(at_rest).collect() })
    }

    /// Its points are the meshes' vertices, in order.
    pub fn surface(&self) -> Surface {
        let mut surface = Surface::default();
        for mesh in &self.meshes {
            surface.add(&mesh.positions, &mesh.triangles);
        }
        surface.face_outward();
        surface
    }

    pub fn transform(&mut self, matrix: &Affine3A) {
        self.meshes.iter_mut().for_each(|mesh| mesh.transform(matrix));
    }

    /// `influences` are those of the surface's points, on joints that are at `bind`.
    pub fn bind(self, influences: &[Influences], bind: &JointSlice<Affine3A>) -> BoundParts {
        let mut influences = influences.iter();
        let bound = |(own, mut mesh): (&Part, Mesh)| {
            mesh.weights = Weights::default();
            influences.by_ref().take(mesh.positions.len()).for_each(|vertex| mesh.weights.push(vertex));
            Part { dials: own.dials.clone(), ..Part::new(&own.name, Arc::new(mesh), Binding::whole_skeleton(bind)) }
        };
        let parts = self.model.parts.iter().zip(self.meshes).map(bound).collect();
        BoundParts { parts, dials: self.model.rig.dials.clone() }
    }
}

/// The matrix that moves a part, or the first vertex of a skin.
fn carrier(part: &Part, matrices: &JointSlice<Affine3A>) -> Affine3A {
    match &part.binding {
        Binding::Rigid(joint) => matrices[*joint],
        Binding::Skin { joints, inverse_binds, .. } => {
            let slot = part.mesh.weights.iter().next().map_or(0, |influences| influences[0].0 as usize);
            matrices[joints[slot]] * inverse_binds[slot]
        }
    }
}

impl BoundParts {
    pub fn add_to(&self, builder: &mut FigureBuilder) {
        for part in &self.parts {
            let mut dials = Vec::new();
            for own in part.dials.iter().map(|&dial| &self.dials[dial]) {
                let dial = builder.dial(&own.name);
                builder.rig.dials[dial].rest = own.rest;
                dials.push(dial);
            }
            builder.parts.push(Part { dials, ..part.clone() });
        }
    }
}
