//! Meshing a skin is the slowest part of loading a script, so the result is kept for the next figure and the next load.

use crate::base::{AgedCache, Result};
use crate::mesh::{Blob, Material, Mesh, melt};
use crate::rig::{JointId, Skeleton};

/// All that a skin's mesh depends on.
#[derive(PartialEq)]
pub struct SkinInputs {
    pub blobs: Vec<Blob>,
    pub materials: Vec<Material>,
    pub cell: Option<f32>,
    pub parents: Vec<Option<JointId>>,
}

#[derive(Default)]
pub struct SkinCache(AgedCache<SkinInputs, Mesh>);

impl SkinCache {
    /// [`melt`], or its earlier result for the same shapes.
    pub fn melt(
        &self,
        blobs: Vec<Blob>,
        materials: Vec<Material>,
        cell: Option<f32>,
        skeleton: &Skeleton,
    ) -> Result<Mesh> {
        let parents = skeleton.joints().iter().map(|joint| joint.parent).collect();
        let inputs = SkinInputs { blobs, materials, cell, parents };
        if let Some(mesh) = self.0.get(&inputs) {
            return Ok(mesh);
        }
        let mesh = melt(&inputs.blobs, inputs.materials.clone(), cell, skeleton)?;
        // Found now, so that every copy has them.
        mesh.edges();
        self.0.put(inputs, mesh.clone());
        Ok(mesh)
    }

    pub fn age(&self) {
        self.0.age();
    }
}
