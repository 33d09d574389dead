//! Files that appear whole or not at all.

use std::fs;
use std::io::{BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::scratch::{self, Scratch};
use crate::base::{Error, Result};

/// Where an encoder writes: a file, or memory. Some formats go back to fill in their length.
pub trait Sink: Write + Seek {}

impl<T: Write + Seek> Sink for T {}

/// Files that belong together, such as the pages of a sheet. None replaces an earlier one until all are whole.
#[derive(Default)]
pub struct PendingFiles(Vec<(Scratch, PathBuf)>);

impl PendingFiles {
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.add_with(path, |out| out.write_all(bytes).map_err(unwritten)).map(drop)
    }

    /// Returns the file's length.
    fn add_with(&mut self, path: &Path, fill: impl FnOnce(&mut dyn Sink) -> Result<()>) -> Result<u64> {
        if path.is_dir() {
            return Err(Error::file("write", path, "it is a folder"));
        }
        // In the same folder, so that renaming it is one step.
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder).map_err(|cause| Error::file("make the folder", folder, cause))?;
        let (temporary, file) = Scratch::file_in(folder).map_err(|cause| Error::file("write", path, cause.kind()))?;
        let mut out = BufWriter::new(&file);
        fill(&mut out).and_then(|()| out.flush().map_err(unwritten)).map_err(|error| error.within(path.display()))?;
        self.0.push((temporary, path.to_owned()));
        Ok(file.metadata().map_err(|cause| Error::file("write", path, cause))?.len())
    }

    pub fn publish(&self) -> Result<()> {
        let _paused = scratch::pause();
        self.0.iter().try_for_each(|(temporary, path)| {
            fs::rename(temporary.path(), path).map_err(|cause| Error::file("write", path, cause))
        })
    }
}

pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |out| out.write_all(bytes).map_err(unwritten)).map(drop)
}

/// Streams into a temporary file that then takes the place of `path`. Returns its length.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Sink) -> Result<()>) -> Result<u64> {
    let mut pending = PendingFiles::default();
    let length = pending.add_with(path, fill)?;
    pending.publish().map(|()| length)
}

/// Writes a file only if there is none of that name, even as others try the same. Returns whether it did.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<bool> {
    let mut pending = PendingFiles::default();
    pending.add(path, bytes)?;
    match TempPath::try_from_path(pending.0[0].0.path()).and_then(|temporary| Ok(temporary.persist_noclobber(path)?)) {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Ok(false),
        outcome => outcome.map(|()| true).map_err(|cause| Error::file("write", path, cause)),
    }
}

/// For the failure of an encoder, or of the stream under it.
pub fn unwritten(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot write the result: {cause}"))
}
