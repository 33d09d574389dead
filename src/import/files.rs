//! The one way in which a load reads from disk, so that all its inputs are known.

use std::ffi::{OsStr, OsString};
use std::io;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use blake3::{Hash, Hasher};

use super::confinement::Confinement;
use super::encoding::decode_text;
use crate::base::{Error, Notes, Result, limits, names};

/// Hears of each file before it is read, and so also of those that are missing or broken.
pub type FileListener = Arc<dyn Fn(&Path) + Send + Sync>;

/// The files and the notes of one load. Clones add to the same lists.
#[derive(Clone, Default)]
pub struct Files {
    listener: Option<FileListener>,
    confinement: Option<Confinement>,
    readings: Arc<Mutex<Vec<Reading>>>,
    pub notes: Notes,
}

/// One read of a file or a folder.
#[derive(Clone)]
struct Reading {
    path: PathBuf,
    /// Of the bytes or the names that the read gave, which the disk may no longer hold.
    hash: Hash,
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

    /// One with the same lists, which reads nothing outside the folder that `file` is in.
    pub fn confined_beside(&self, file: &Path) -> Result<Self> {
        Ok(Self { confinement: Some(Confinement::to_folder_of(file)?), ..self.clone() })
    }

    /// One that reads as this does and has lists of its own, for a result that may be kept for later loads.
    pub fn branch(&self) -> Self {
        Self { readings: Arc::default(), notes: Notes::default(), ..self.clone() }
    }

    /// Takes over the files and notes of a branch.
    pub fn merge(&self, branch: &Self) {
        let readings = branch.readings().clone();
        for Reading { path, hash } in readings {
            self.announce(&path);
            self.record(&path, hash);
        }
        self.notes.extend(branch.notes.list());
    }

    /// Every file and folder that has been read.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.readings().iter().map(|reading| reading.path.clone()).collect()
    }

    /// A hash of all that has been read. It is of contents alone, so a moved project or a fresh checkout has the same.
    pub fn fingerprint(&self) -> [u8; 32] {
        let mut hasher = Hasher::new();
        for reading in self.readings().iter() {
            hasher.update(reading.hash.as_bytes());
        }
        hasher.finalize().into()
    }

    fn readings(&self) -> MutexGuard<'_, Vec<Reading>> {
        self.readings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn record(&self, path: &Path, hash: Hash) {
        self.readings().push(Reading { path: path.to_owned(), hash });
    }

    /// Comes before any look at a path.
    fn admit(&self, path: &Path) -> Result<()> {
        if let Some(confinement) = &self.confinement {
            confinement.check(path)?;
        }
        self.announce(path);
        Ok(())
    }

    fn announce(&self, path: &Path) {
        if let Some(listener) = &self.listener {
            listener(path);
        }
    }

    /// A path that may not be read counts as there, so that reading it gives the reason.
    pub fn exists(&self, path: &Path) -> bool {
        self.admit(path).is_err() || path.exists()
    }

    /// Where a path leads through any links.
    pub fn real_path(&self, path: &Path) -> Result<PathBuf> {
        self.admit(path)?;
        path.canonicalize().map_err(|cause| unreadable(path, &cause))
    }

    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        self.admit(path)?;
        let metadata = std::fs::metadata(path).map_err(|cause| unreadable(path, &cause))?;
        // A pipe or a device may never end.
        if !metadata.is_file() {
            return Err(Error::file("read", path, "it is not a regular file"));
        }
        let size = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
        limits::check(size, limits::FILE_BYTES, "bytes").map_err(|cause| Error::file("read", path, cause))?;
        let bytes = std::fs::read(path).map_err(|cause| Error::file("read", path, cause))?;
        self.record(path, blake3::hash(&bytes));
        Ok(bytes)
    }

    /// What is in a folder, in order of name, but for hidden files.
    pub fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        self.admit(folder)?;
        let names = std::fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
        let mut names: Vec<OsString> = names.map_err(|cause| unreadable(folder, &cause))?;
        names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
        names.sort();
        // No name holds a slash.
        self.record(folder, blake3::hash(names.join(OsStr::new("/")).as_encoded_bytes()));
        Ok(names.iter().map(|name| folder.join(name)).collect())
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
