//! What a file holds once it is loaded, and what the command line chooses of it.

mod caption;
mod direct;
mod param;
mod portrait;
mod poses;
mod rigged;
mod rigging;
mod settings;
mod written;

use std::path::PathBuf;
use std::sync::Arc;

use crate::base::{Notes, Result};
use crate::figure::Figure;
use crate::import::Files;
use crate::scene::{Shot, ShotSpec};
pub use caption::TextSpec;
pub use direct::{Cast, NamedMotion, load_art, load_model};
pub use param::{Param, ParamValue};
pub use portrait::Portrait;
pub use poses::{POSE_FADE, PoseEntry, PoseFile};
pub use rigged::Rigged;
pub use rigging::{canvas_shot, rig_art};
pub use settings::{Settings, ViewChoice};
pub use written::{Call, ScriptText, TablePlace, Written, WrittenShot, WrittenTable};

/// What a script or a model file holds.
#[derive(Default)]
pub struct Project {
    pub shots: Vec<Shot>,
    pub params: Vec<Param>,
    /// The figure of a model that was used directly.
    pub model: Option<Arc<Figure>>,
    /// These three are kept only for the preview: the scripts that were run, their shots, and the table of the side file.
    pub scripts: Vec<Arc<ScriptText>>,
    pub written: Vec<WrittenShot>,
    pub written_poses: Written,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    /// A hash of what they held when they were read.
    pub fingerprint: [u8; 32],
    pub notes: Notes,
}

impl Project {
    /// Builds the shots that the settings choose.
    pub fn new(shots: Vec<ShotSpec>, settings: &Settings, files: &Files) -> Result<Self> {
        let mut shots = settings.apply(shots)?;
        settings.add_caption(&mut shots, files)?;
        let shots: Vec<Shot> = shots.into_iter().map(Shot::new).collect::<Result<_>>()?;
        files.notes.extend(shots.iter().flat_map(|shot| shot.world().notes.list()));
        Ok(Self {
            shots,
            files: files.paths(),
            fingerprint: files.fingerprint(),
            notes: files.notes.clone(),
            ..Self::default()
        })
    }
}
