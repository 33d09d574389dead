//! Reads a file with the reader that its ending calls for.

use std::path::Path;

use super::table::{Reader, list_endings, reader_for};
use crate::art::Artwork;
use crate::base::{Error, Result};
use crate::figure::{Figure, ModelOptions};
use crate::import::Files;
use crate::import::art::folder;

pub fn read_model(path: &Path, options: &ModelOptions, files: &Files) -> Result<Figure> {
    let Some(Reader::Model(read)) = reader_for(path) else {
        let models = list_endings(|format| matches!(format.reader, Some(Reader::Model(_))));
        return Err(Error::file("import", path, format!("a model is a {models} file")));
    };
    files.read(path, |file| read(file)?.into_figure(options, &file.notes))
}

/// A picture, a layered file, or a folder of layers.
pub fn read_art(path: &Path, files: &Files) -> Result<Artwork> {
    match reader_for(path) {
        _ if path.is_dir() => folder::read(path, files),
        Some(Reader::Art(read)) => files.read(path, read),
        Some(Reader::Model(_)) => Err(Error::file("draw", path, "it is a model; use import")),
        Some(Reader::Script) => Err(Error::file("read", path, "it is a script; use require")),
        _ => {
            // A missing file is the likelier mistake.
            files.real_path(path)?;
            Err(not_readable(path))
        }
    }
}

/// The error for a file that no reader takes.
pub fn not_readable(path: &Path) -> Error {
    let endings = list_endings(|format| matches!(format.reader, Some(Reader::Model(_) | Reader::Art(_))));
    Error::file("read", path, format!("expected {endings}, or a folder of PNGs"))
}
