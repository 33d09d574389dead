//! What an edit is made to: one actor of one load, which stays as it is for the whole of a drag.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use super::sheet::Sheet;
use crate::project::Project;
use crate::scene::{Actor, ActorId, Shot};

/// Seconds within which a key is the one at a time.
pub const ON_KEY: f64 = 2e-3;

pub struct Subject {
    pub project: Arc<Project>,
    pub shot_index: usize,
    pub actor_id: ActorId,
    pub sheet: Rc<Sheet>,
    /// The script that is open, beside which poses are stored.
    pub script: PathBuf,
    /// Whether times go to whole frames.
    pub snaps: bool,
}

impl Subject {
    pub fn shot(&self) -> &Shot {
        &self.project.shots[self.shot_index]
    }

    pub fn actor(&self) -> &Actor {
        &self.shot().actors()[self.actor_id]
    }

    pub fn snapped(&self, time: f64) -> f64 {
        let steps = if self.snaps { self.shot().output().fps } else { 1000.0 };
        (time * steps).round() / steps
    }
}
