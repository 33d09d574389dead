//! The one way in which a load reads from disk, so that all its inputs are known.

use std::io;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::encoding::decode_text;
use crate::base::{Error, Notes, Result, limits, names};

/// Hears of each file before it is read, and so also of those that are missing or broken.
pub type FileListener = Arc<dyn Fn(&Path) + Send + Sync>;

/// The files and the notes of one load. Clones add to the same lists.
#[derive(Clone, Default)]
pub struct Files {
    listener: Option<FileListener>,
    read: Arc<Mutex<Vec<PathBuf>>>,
    pub notes: Notes,
}

/// What the reader of a format is handed.
pub struct InputFile<'a> {
    pub path: &'a Path,
    pub bytes: Vec<u8>,
    /// For other files that this one names.
    pub files: &'a Files,
    /// What is left out of this file, or changed.
    pub notes: Notes,
}

impl InputFile<'_> {
    pub fn text(&self) -> Result<String> {
        decode_text(&self.bytes, &self.notes)
    }
}

impl Files {
    pub fn with_listener(listener: FileListener) -> Self {
        Self { listener: Some(listener), ..Self::default() }
    }

    /// One with the same listener and lists of its own, for a result that may be kept for later loads.
    pub fn branch(&self) -> Self {
        Self { listener: self.listener.clone(), ..Self::default() }
    }

    /// Takes over the files and notes of a branch.
    pub fn merge(&self, branch: &Self) {
        for path in branch.paths() {
            self.announce(&path);
            self.record(&path);
        }
        self.notes.extend(branch.notes.list());
    }

    /// Every file and folder that has been read.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn record(&self, path: &Path) {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).push(path.to_owned());
    }

    fn announce(&self, path: &Path) {
        if let Some(listener) = &self.listener {
            listener(path);
        }
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.announce(path);
        path.exists()
    }

    /// Where a path leads through any links.
    pub fn real_path(&self, path: &Path) -> Result<PathBuf> {
        self.announce(path);
        path.canonicalize().map_err(|cause| unreadable(path, &cause))
    }

    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        self.announce(path);
        let metadata = std::fs::metadata(path).map_err(|cause| unreadable(path, &cause))?;
        // A pipe or a device may never end.
        if !metadata.is_file() {
            return Err(Error::file("read", path, "it is not a regular file"));
        }
        let size = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
        limits::check(size, limits::FILE_BYTES, "bytes").map_err(|cause| Error::file("read", path, cause))?;
        self.record(path);
        std::fs::read(path).map_err(|cause| Error::file("read", path, cause))
    }

    /// What is in a folder, in no order.
    pub fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        self.announce(folder);
        self.record(folder);
        let entries = std::fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        entries.map_err(|cause| unreadable(folder, &cause))
    }

    /// Reads a file with a format's reader. Its errors and notes are given the file's name.
    pub fn read<T>(&self, path: &Path, reader: impl FnOnce(&InputFile) -> Result<T>) -> Result<T> {
        let file = InputFile { path, bytes: self.bytes(path)?, files: self, notes: Notes::default() };
        let result = reader(&file);
        self.notes.extend(file.notes.about(path.display()).list());
        result.map_err(|error| error.within(path.display()))
    }
}

/// A file's name without its ending.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// For a missing file, this says what was probably meant.
fn unreadable(path: &Path, cause: &io::Error) -> Error {
    let text = path.to_string_lossy();
    if text.contains(char::is_control) {
        let path = text.escape_debug();
        return Error::new(format!(
            "cannot read {path}: in Lua's quotes a backslash starts an escape; write / instead"
        ));
    }
    let help = || {
        let missing = path.ancestors().take_while(|part| part.file_name().is_some() && !part.exists()).last()?;
        let beside = Path::new(".").join(missing.parent()?).read_dir().ok()?.flatten();
        let mut beside: Vec<String> = beside.map(|entry| entry.file_name().to_string_lossy().into()).collect();
        beside.sort();
        let name = percent_encoding::percent_decode_str(missing.file_name()?.to_str()?).decode_utf8_lossy();
        Some(format!("; did you mean '{}'?", names::nearest(&name, beside.iter().map(String::as_str))?))
    };
    match cause.kind() {
        ErrorKind::NotFound => {
            Error::file("read", path, format!("there is no such file{}", help().unwrap_or_default()))
        }
        _ => Error::file("read", path, cause),
    }
}
