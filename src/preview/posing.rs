//! Storing dragged poses in the side file, and taking them back.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::handles::Posture;
use crate::base::{Error, Result, bail};
use crate::export::write_file;
use crate::scene::{Moment, Shot};
use crate::script::PoseBook;

/// The side file at one time: its bytes, which keep any comments, and what they say.
struct Version {
    bytes: Vec<u8>,
    book: PoseBook,
}

pub struct Posing {
    pub path: PathBuf,
    book: PoseBook,
    /// Shown while it is dragged, and then until the reload brings it.
    pub posture: Option<Posture>,
    undone: Vec<Version>,
    done: Vec<Version>,
}

impl Posing {
    pub fn new(script: &Path) -> Self {
        Self {
            path: PoseBook::path(script),
            book: PoseBook::default(),
            posture: None,
            undone: Vec::new(),
            done: Vec::new(),
        }
    }

    pub fn reloaded(&mut self, book: &PoseBook) {
        self.book = book.clone();
        self.posture = None;
    }

    pub fn moment(&self, shot: &Shot, time: f64) -> Option<Moment> {
        self.posture.as_ref().filter(|posture| posture.time == time)?.moment(shot).ok()
    }

    pub fn store(&mut self, shot: &Shot) -> Result<()> {
        let Some(Posture { actor, time, target, angles }) = &self.posture else { return Ok(()) };
        let mut book = self.book.clone();
        book.store(shot.name(), &shot.actors[*actor].spec.name, *time, target, *angles);
        self.change(book).inspect_err(|_| self.posture = None)
    }

    pub fn clear(&mut self, shot: &Shot, actor: usize, time: f64) -> Result<()> {
        let mut book = self.book.clone();
        let actor = &shot.actors[actor].spec.name;
        if !book.remove(shot.name(), actor, time) {
            bail!("'{actor}' has no stored pose on this frame");
        }
        self.change(book)
    }

    fn change(&mut self, book: PoseBook) -> Result<()> {
        let before = self.replace(&Version { bytes: book.to_lua().into_bytes(), book })?;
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
    fn replace(&mut self, Version { bytes, book }: &Version) -> Result<Version> {
        let before = match std::fs::read(&self.path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => PoseBook::default().to_lua().into_bytes(),
            read => read.map_err(|cause| Error::file("read", &self.path, cause))?,
        };
        write_file(&self.path, bytes)?;
        Ok(Version { bytes: before, book: std::mem::replace(&mut self.book, book.clone()) })
    }
}
