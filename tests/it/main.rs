//! Tests that run the real binary.

mod batch;
mod check;
mod clips;
mod curves;
mod drawings;
mod errors;
mod examples;
mod formats;
mod formats_support;
mod gait;
mod gif;
mod ik;
mod layers;
mod platforms;
mod reload;
mod reload_support;
mod render;
mod sheets;
mod sheets_engines;
mod skinning;
mod support;
