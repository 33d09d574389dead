//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::scratch::{self, Scratch};
use crate::base::{Error, Result};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Where an encoder writes: a file, or memory. Some formats go back to fill in their length.
pub trait Sink: Write + Seek {}

impl<T: Write + Seek> Sink for T {}

/// Files that belong together, such as the pages of a sheet. None replaces an earlier one until all are whole.
#[derive(Default)]
pub struct PendingFiles {
    /// Each with the path that it will take.
    files: Vec<(Scratch, PathBuf)>,
    /// The first stays open, which tells a sweep that all of them are in use.
    first: Option<File>,
}

impl PendingFiles {
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.add_with(path, |out| out.write_all(bytes).map_err(unwritten)).map(drop)
    }

    /// Returns the file's length.
    fn add_with(&mut self, path: &Path, fill: impl FnOnce(&mut dyn Sink) -> Result<()>) -> Result<u64> {
        if path.is_dir() {
            return Err(Error::file("write", path, "it is a folder"));
        }
        // Renaming would replace a pipe or a device.
        if path.exists() && !path.is_file() {
            return Err(Error::file("write", path, "it is not a regular file"));
        }
        let destination = follow_links(path)?;
        // In the same folder, so that renaming it is one step.
        let folder = scratch::folder_of(&destination);
        fs::create_dir_all(folder).map_err(|cause| Error::file("make the folder", folder, cause))?;
        let result = self.files.first().map_or(&destination, |(_, first)| first);
        let (temporary, file) =
            Scratch::file_in(folder, result).map_err(|cause| Error::file("write", path, cause.kind()))?;
        let mut out = BufWriter::new(&file);
        fill(&mut out).and_then(|()| out.flush().map_err(unwritten)).map_err(|error| error.within(path.display()))?;
        drop(out);
        let length = file.metadata().map_err(|cause| Error::file("write", path, cause))?.len();
        self.files.push((temporary, destination));
        self.first.get_or_insert(file);
        Ok(length)
    }

    pub fn publish(&self) -> Result<()> {
        let _paused = scratch::pause();
        self.files.iter().try_for_each(|(temporary, path)| {
            fs::rename(temporary.path(), path).map_err(|cause| Error::file("write", path, cause))
        })
    }
}

/// The file that writing to a path replaces or makes: for a symbolic link, the one that it leads to.
pub fn follow_links(path: &Path) -> Result<PathBuf> {
    let mut destination = path.to_owned();
    for _ in 0..=MOST_LINKS {
        let Ok(target) = destination.read_link() else { return Ok(destination) };
        destination = destination.parent().unwrap_or(Path::new("")).join(target);
    }
    Err(Error::file("write", path, "its links lead in a circle"))
}

/// Removes the hidden files that a killed run left while it wrote any of these. Of files that belong together,
/// the first stands for all.
pub fn sweep_unfinished(paths: impl IntoIterator<Item = PathBuf>) {
    scratch::sweep(paths.into_iter().filter_map(|path| follow_links(&path).ok()));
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
    if path.is_symlink() {
        return Ok(false);
    }
    let mut pending = PendingFiles::default();
    pending.add(path, bytes)?;
    match TempPath::try_from_path(pending.files[0].0.path())
        .and_then(|temporary| Ok(temporary.persist_noclobber(path)?))
    {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Ok(false),
        outcome => outcome.map(|()| true).map_err(|cause| Error::file("write", path, cause)),
    }
}

/// For the failure of an encoder, or of the stream under it.
pub fn unwritten(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot write the result: {cause}"))
}
