//! Temporary files and folders, listed so that an interrupted run can remove them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

static IN_USE: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// A path that is removed when this is dropped.
pub struct Scratch(PathBuf);

/// While one lives, no scratch is made or removed, and an interruption waits.
pub struct Pause(MutexGuard<'static, BTreeSet<PathBuf>>);

pub fn pause() -> Pause {
    Pause(IN_USE.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Removes every scratch, for a process that is about to end.
pub fn discard_unfinished() -> Pause {
    let paused = pause();
    for path in paused.0.iter() {
        remove(path);
    }
    paused
}

fn remove(path: &Path) {
    _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

impl Scratch {
    pub fn file_in(folder: &Path) -> io::Result<(Self, File)> {
        let mut builder = tempfile::Builder::new();
        // Temporary files are private by default; a result is like any other file, subject to the umask.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut paused = pause();
        let (file, path) = builder.prefix(".limber-").suffix(".tmp").tempfile_in(folder)?.keep()?;
        paused.0.insert(path.clone());
        Ok((Self(path), file))
    }

    pub fn folder() -> io::Result<Self> {
        let mut paused = pause();
        let path = tempfile::TempDir::with_prefix("limber-")?.keep();
        paused.0.insert(path.clone());
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut paused = pause();
        remove(&self.0);
        paused.0.remove(&self.0);
    }
}
