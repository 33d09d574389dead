//! Limber turns a Lua script into character animation.
#![allow(dead_code, unused_imports)]

mod base;
mod check;
mod cli;
mod curve;
mod export;
mod import;
mod mesh;
mod motion;
mod preview;
mod render;
mod rig;
mod scene;
mod script;

pub use cli::main;
