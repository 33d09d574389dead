//! Storing dragged poses in the side file, and taking them back.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::handles::PoseEdit;
use crate::base::{Error, Result, bail};
use crate::export::write_file;
use crate::project::PoseFile;
use crate::scene::{ActorId, Shot, ShotState};
use crate::script::pose_file_text;

/// The side file at one time: its bytes, which keep any comments, and what they say.
struct Version {
    bytes: Vec<u8>,
    poses: PoseFile,
}

pub struct Posing {
    pub path: PathBuf,
    poses: PoseFile,
    /// Shown while it is dragged, and then until the reload brings it.
    pub posture: Option<PoseEdit>,
    undone: Vec<Version>,
    done: Vec<Version>,
}

impl Posing {
    pub fn new(script: &Path) -> Self {
        Self {
            path: PoseFile::path(script),
            poses: PoseFile::default(),
            posture: None,
            undone: Vec::new(),
            done: Vec::new(),
        }
    }

    pub fn reloaded(&mut self, poses: &PoseFile) {
        self.poses = poses.clone();
        self.posture = None;
    }

    pub fn shot_state(&self, shot: &Shot, time: f64) -> Option<ShotState> {
        self.posture.as_ref().filter(|posture| posture.time == time)?.shot_state(shot).ok()
    }

    pub fn store(&mut self, shot: &Shot) -> Result<()> {
        let Some(PoseEdit { actor, time, target, angles }) = &self.posture else { return Ok(()) };
        let mut poses = self.poses.clone();
        poses.store(shot.name(), &shot.actors()[*actor].spec.name, *time, target, *angles);
        self.change(poses).inspect_err(|_| self.posture = None)
    }

    pub fn clear(&mut self, shot: &Shot, actor: ActorId, time: f64) -> Result<()> {
        let mut poses = self.poses.clone();
        let actor = &shot.actors()[actor].spec.name;
        if !poses.remove(shot.name(), actor, time) {
            bail!("'{actor}' has no stored pose on this frame");
        }
        self.change(poses)
    }

    fn change(&mut self, poses: PoseFile) -> Result<()> {
        let before = self.replace(&Version { bytes: pose_file_text(&poses).into_bytes(), poses })?;
        self.done.push(before);
        self.undone.clear();
        Ok(())
    }

    pub fn undo(&mut self) -> Result<()> {
        let Some(version) = self.done.pop() else { bail!("there is nothing to undo") };
        self.replace(&version).map(|after| self.undone.push(after)).inspect_err(|_| self.done.push(version))
    }

    pub fn redo(&mut self) -> Result<()> {
        let Some(version) = self.undone.pop() else { bail!("there is nothing to redo") };
        self.replace(&version).map(|before| self.done.push(before)).inspect_err(|_| self.undone.push(version))
    }

    /// Returns what was there, so that even an edit made by hand can be had back.
    fn replace(&mut self, Version { bytes, poses }: &Version) -> Result<Version> {
        let before = match std::fs::read(&self.path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => pose_file_text(&PoseFile::default()).into_bytes(),
            read => read.map_err(|cause| Error::file("read", &self.path, cause))?,
        };
        write_file(&self.path, bytes)?;
        Ok(Version { bytes: before, poses: std::mem::replace(&mut self.poses, poses.clone()) })
    }
}
