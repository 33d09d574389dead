//! Readers of models and captures. Each gives a `ModelData`.

mod allowance;
pub mod bvh;
mod dials;
pub mod fbx;
pub mod gltf;
mod joint_names;
mod properties;
mod side_files;
pub mod skeleton_sheet;
mod surface;
