//! Tests that run the real binary.

mod bake;
mod batch;
mod blending;
mod bvh;
mod check;
mod clips;
mod curves;
mod drawings;
mod errors;
mod examples;
mod formats;
mod formats_support;
#[cfg(unix)]
mod fuzz;
mod gait;
mod gif;
mod gltf;
mod gltf_support;
mod ik;
#[cfg(unix)]
mod interruptions;
mod layers;
mod library;
#[cfg(unix)]
mod limits;
mod manual;
mod ordinary;
mod pictures;
mod platforms;
mod posing;
mod preview;
mod preview_support;
mod properties;
mod released;
mod reload;
mod reload_support;
mod render;
mod retarget;
mod retarget_roles;
mod sheets;
mod sheets_engines;
mod simulation;
mod simulation_cloth;
mod simulation_rigid;
mod simulation_time;
mod skeleton_sheet;
mod skinning;
mod stored;
mod stubs;
mod stubs_support;
mod support;
mod take;
