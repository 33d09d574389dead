//! Limber turns a Lua script into character animation.
//!
//! Most people want the `limber` command. This library runs the same scripts from a Rust program:
//!
//! ```no_run
//! let script = limber::Script::load("walk.lua", &[("speed", "1.2")])?;
//! for shot in script.shots() {
//!     let poster = shot.render(shot.poster()?)?;
//!     println!("{} is {} pixels wide", shot.name(), poster.width());
//!     shot.save(format!("out/{}.gif", shot.name()))?;
//! }
//! # Ok::<(), limber::Error>(())
//! ```

// These panic on a closed pipe: see `base::say` and `cli::print`.
#![warn(clippy::print_stdout, clippy::print_stderr)]

mod api;
mod art;
mod base;
#[doc(hidden)]
pub mod bench;
mod check;
mod cli;
mod curve;
mod export;
mod figure;
mod formats;
mod frame;
mod import;
mod mesh;
mod motion;
mod overlay;
mod preview;
mod project;
mod render;
mod repair;
mod rig;
mod scene;
mod script;
mod sim;

pub use api::{Script, Shot};
pub use base::{Error, Image, Result};
pub use cli::main;
