//! Keeps rigged models from one load of a script to the next.

use std::sync::Arc;

use glam::Affine3A;

use super::super::Figure;
use super::super::builder::FigureBuilder;
use super::body::bind_body;
use super::humanoid::{MeshRigSpec, RiggedMesh, rig_mesh};
use super::rest_meshes::BoundParts;
use crate::base::{AgedCache, Notes, Result};
use crate::rig::JointId;

/// A model is the same only while its file is unchanged, and so has not been read again.
struct SameModel(Arc<Figure>);

impl PartialEq for SameModel {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// The name, the parent and the bind pose of each joint.
type BindPose = Vec<(String, Option<JointId>, Affine3A)>;

/// Each result is kept with its notes, which every load gives again.
#[derive(Default)]
pub struct RigCache {
    humanoids: AgedCache<(SameModel, MeshRigSpec), (RiggedMesh, Notes)>,
    bodies: AgedCache<(SameModel, BindPose), (BoundParts, Notes)>,
}

impl RigCache {
    pub fn age(&self) {
        self.humanoids.age();
        self.bodies.age();
    }

    /// [`rig_mesh`].
    pub fn humanoid(&self, model: &Arc<Figure>, spec: &MeshRigSpec, notes: &Notes) -> Result<RiggedMesh> {
        let key = (SameModel(model.clone()), spec.clone());
        remembered(&self.humanoids, key, notes, |notes| rig_mesh(model, spec, notes))
    }

    /// Adds a model's parts to a figure, weighted to its skeleton.
    pub fn add_body(&self, model: &Arc<Figure>, builder: &mut FigureBuilder, notes: &Notes) -> Result<()> {
        let joints = builder.skeleton.joints().iter().zip(&builder.bind);
        let pose = joints.map(|(joint, bind)| (joint.name.clone(), joint.parent, *bind)).collect();
        let key = (SameModel(model.clone()), pose);
        remembered(&self.bodies, key, notes, |notes| bind_body(model, builder, notes))?.add_to(builder);
        Ok(())
    }
}

fn remembered<K: PartialEq, V: Clone>(
    cache: &AgedCache<K, (V, Notes)>,
    key: K,
    notes: &Notes,
    make: impl FnOnce(&Notes) -> Result<V>,
) -> Result<V> {
    let (value, own_notes) = match cache.get(&key) {
        Some(known) => known,
        None => {
            let own_notes = Notes::default();
            let made = (make(&own_notes)?, own_notes);
            cache.put(key, made.clone());
            made
        }
    };
    notes.extend(own_notes.list());
    Ok(value)
}
