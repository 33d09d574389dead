//! Files that appear whole or not at all.

use std::fs;
use std::io::{BufWriter, Seek, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::base::{Error, Result};

/// Where an encoder writes: a file, or memory. Some formats go back to fill in their length.
pub trait Sink: Write + Seek {}

impl<T: Write + Seek> Sink for T {}

pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |out| out.write_all(bytes).map_err(unwritten)).map(drop)
}

/// Streams into a temporary file that then takes the place of `path`. Returns its length.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Sink) -> Result<()>) -> Result<u64> {
    let file = temporary_beside(path)?;
    let mut out = BufWriter::new(file.as_file());
    fill(&mut out)?;
    out.flush().map_err(|cause| Error::file("write", path, cause))?;
    drop(out);
    let file = file.persist(path).map_err(|failure| Error::file("write", path, failure.error))?;
    Ok(file.metadata().map_err(|cause| Error::file("write", path, cause))?.len())
}

/// In the same folder, which is made if need be, so that renaming it is one step.
fn temporary_beside(path: &Path) -> Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map_err(|cause| Error::file("make the folder", folder, cause))?;
    let mut builder = tempfile::Builder::new();
    // Temporary files are private by default; a result is like any other file, subject to the umask.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder.prefix(".limber-").tempfile_in(folder).map_err(|cause| Error::file("write", path, cause.kind()))
}

/// For the failure of an encoder, or of the stream under it.
pub fn unwritten(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot write the result: {cause}"))
}
