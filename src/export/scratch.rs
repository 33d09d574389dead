//! Temporary files and folders, listed so that an interrupted run can remove them, and named so that the next run
//! can remove those of one that was killed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

const ENDING: &str = ".tmp";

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

/// The folder that a file is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// How the names of the scratch files for a result begin.
fn prefix(result: &Path) -> String {
    let name = result.file_name().unwrap_or_default();
    format!(".limber-{}-", &blake3::hash(name.as_encoded_bytes()).to_hex()[..16])
}

/// Removes the scratch files that killed runs left for some results. Those for other results stay, since a lock
/// that is held on another machine may not show here.
pub fn sweep(results: impl IntoIterator<Item = PathBuf>) {
    let mut prefixes: BTreeMap<PathBuf, BTreeSet<String>> = BTreeMap::new();
    for result in results {
        prefixes.entry(folder_of(&result).to_owned()).or_default().insert(prefix(&result));
    }
    for (folder, prefixes) in &prefixes {
        let mut groups: BTreeMap<&String, Vec<PathBuf>> = BTreeMap::new();
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name();
            let start = name.to_str().and_then(|name| name.strip_suffix(ENDING)?.get(..=name.rfind('-')?));
            if let Some(prefix) = start.and_then(|start| prefixes.get(start)) {
                groups.entry(prefix).or_default().push(entry.path());
            }
        }
        let abandoned = groups.values().filter(|group| !group.iter().any(|path| is_locked(path)));
        abandoned.flatten().for_each(|path| _ = fs::remove_file(path));
    }
}

fn is_locked(path: &Path) -> bool {
    path.is_file() && File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

impl Scratch {
    /// A file on the way to `result`, or to one that belongs with it. While any such is open, none is swept.
    pub fn file_in(folder: &Path, result: &Path) -> io::Result<(Self, File)> {
        let mut builder = tempfile::Builder::new();
        // Temporary files are private by default; a result is like any other file, subject to the umask.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut paused = pause();
        let (file, path) = builder.prefix(&prefix(result)).suffix(ENDING).tempfile_in(folder)?.keep()?;
        // Some file systems have no locks.
        _ = file.try_lock();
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
