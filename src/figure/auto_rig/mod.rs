//! Rigs a model that has no bones.
//!
//! Its `surface` is filled to make a `volume`, in which `joints` finds a humanoid, unless a script gives a skeleton.
//! `weights` then binds the mesh to the `armature`, inside that volume.

mod armature;
mod body;
mod cache;
mod capes;
mod humanoid;
mod joints;
mod rest_meshes;
mod surface;
mod volume;
mod weights;

pub use cache::RigCache;
pub use humanoid::{FoundJoint, GivenPoint, MeshRigSpec, rig_mesh};
