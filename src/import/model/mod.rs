//! Readers of models and captures. Each gives a `ModelData`.

pub mod bvh;
pub mod gltf;
mod joint_names;
pub mod skeleton_sheet;
