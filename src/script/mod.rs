//! The Lua host and its bindings. A script runs once and yields shots; nothing outside this folder knows Lua.

mod actor;
mod animated;
mod arg;
mod blending;
mod camera;
mod capture;
mod clip;
mod data;
mod direct;
mod drawing;
mod files;
mod gait;
mod helpers;
mod host;
mod ik;
mod mesh;
mod object;
mod param;
mod playback;
mod poses;
mod reuse;
mod sandbox;
mod scenery;
mod session;
mod settings;
mod shape;
mod shot;
mod simulation;
mod skeleton;
mod tracks;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use files::LIBRARY;
pub use host::stock_emotes;
pub use param::{Param, ParamValue};
pub use poses::PoseBook;
pub use session::{Cache, Session};
pub use settings::Settings;

use crate::base::Result;
use crate::scene::{Figure, Shot};

/// What a script or a model file holds.
#[derive(Default)]
pub struct Project {
    pub shots: Vec<Shot>,
    pub params: Vec<Param>,
    /// The figure of a model that was used directly.
    pub model: Option<Arc<Figure>>,
    pub poses: PoseBook,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    /// Things for the user to know that are not errors.
    pub notes: Vec<String>,
}

/// Runs a script, or makes a shot of each clip of a model.
pub fn load(path: &Path, settings: &Settings) -> Result<Project> {
    load_in(path, settings, &Session::default())
}

/// [`load`], as one of many loads of the same file.
pub fn load_in(path: &Path, settings: &Settings, session: &Session) -> Result<Project> {
    crate::import::witness::appoint(session.witness.clone());
    if crate::import::is_picture(path) {
        let advice = "a picture needs a short script to move it; `limber init --template drawing` writes one";
        return Err(crate::base::Error::new(format!("{}: {advice}", path.display())));
    }
    if crate::import::is_model(path) { direct::load(path, settings) } else { host::load(path, settings, session) }
}
