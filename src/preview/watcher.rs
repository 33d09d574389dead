//! Hears when any of a set of files is saved.
//!
//! Folders are watched, not files: saving by rename replaces the file, and a watch on it would go with the old one.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::base::{Error, Result};

pub struct Watcher {
    folders: Mutex<RecommendedWatcher>,
    /// Whole paths, with the links in their folders resolved, as events give them.
    files: Arc<Mutex<HashSet<PathBuf>>>,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The nearest folder above a file that exists, and the file's path from the root through that folder.
fn anchor(file: &Path) -> Option<(PathBuf, PathBuf)> {
    let file = std::path::absolute(file).ok()?;
    file.ancestors().skip(1).find_map(|above| {
        let folder = above.canonicalize().ok().filter(|folder| folder.is_dir())?;
        let whole = folder.join(file.strip_prefix(above).ok()?);
        Some((folder, whole))
    })
}

/// A file's own place, that of its target if it is a link, and its inside if it is a folder.
fn anchors(file: &Path) -> impl Iterator<Item = (PathBuf, PathBuf)> {
    let target = file.is_symlink().then(|| file.canonicalize().ok()).flatten();
    let inside = file.canonicalize().ok().filter(|real| real.is_dir()).map(|folder| (folder.clone(), folder));
    anchor(file).into_iter().chain(target.and_then(|target| anchor(&target))).chain(inside)
}

/// On Windows and macOS, a file opens under any letter case, but is heard of under its own.
fn is_same_name(a: &Path, b: &Path) -> bool {
    a.to_string_lossy().to_lowercase() == b.to_string_lossy().to_lowercase()
}

impl Watcher {
    /// `changed` is called on another thread with each watched file that may have changed.
    pub fn new(changed: impl Fn(&Path) + Send + 'static) -> Result<Self> {
        let files = Arc::<Mutex<HashSet<PathBuf>>>::default();
        let wanted = files.clone();
        let sift = move |event: notify::Result<Event>| {
            let Ok(event) = event else { return };
            let moves_folders = matches!(
                event.kind,
                EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
            );
            let concerns = |file: &&PathBuf| {
                event.need_rescan()
                    || event.paths.iter().any(|path| {
                        // A folder of layers changes when a picture comes into it or leaves it.
                        let is_layer = path.parent() == Some(file)
                            && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
                        is_same_name(file, path) || moves_folders && (is_layer || file.starts_with(path))
                    })
            };
            for file in lock(&wanted).iter().filter(concerns) {
                changed(file);
            }
        };
        // Without this mask, reading a file would count as an event.
        let folders = RecommendedWatcher::new(sift, Config::default().with_event_kinds(EventKindMask::CORE))
            .map_err(|cause| Error::new(format!("cannot watch files: {cause}")))?;
        Ok(Self { folders: Mutex::new(folders), files })
    }

    /// Neither the file nor its folder need exist yet.
    pub fn add(&self, file: &Path) -> Result<()> {
        for (folder, whole) in anchors(file) {
            lock(&self.files).insert(whole);
            // Asked for afresh each time, since the folder may have been replaced.
            let watched = lock(&self.folders).watch(&folder, RecursiveMode::NonRecursive);
            watched.map_err(|cause| Error::file("watch", &folder, cause))?;
        }
        Ok(())
    }

    /// Stops hearing of all other files.
    pub fn keep_only(&self, files: &[PathBuf]) {
        let kept: HashSet<PathBuf> = files.iter().flat_map(|file| anchors(file)).map(|(_, whole)| whole).collect();
        lock(&self.files).retain(|file| kept.contains(file));
    }
}
