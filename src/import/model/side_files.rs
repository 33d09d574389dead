//! The files that a model names. They are read only from its own folder and those below it.

use std::path::{Path, PathBuf};

use crate::base::{Error, Result};
use crate::import::files::{Files, InputFile};

pub struct SideFiles {
    folder: PathBuf,
    files: Files,
}

impl SideFiles {
    pub fn of(model: &InputFile) -> Self {
        let folder = model.path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        Self { folder: folder.to_owned(), files: model.files.clone() }
    }

    /// A name that leads outside counts as missing, and is not looked for.
    pub fn exists(&self, name: &str) -> bool {
        self.path(name).is_some_and(|path| self.files.exists(&path))
    }

    /// Finds a file by the name that it had on its author's machine: by each tail of that path, and then in each of
    /// some likely `folders`. That machine may have ignored case, so the name is also tried in lower case.
    pub fn find(&self, name: &str, folders: &[&str]) -> Option<String> {
        let name = name.replace('\\', "/");
        let steps: Vec<&str> = name.split('/').collect();
        let last = steps.last().filter(|last| !last.is_empty())?;
        let tails = (0..steps.len()).map(|first| steps[first..].join("/"));
        let elsewhere = folders.iter().map(|folder| format!("{folder}/{last}"));
        let candidates: Vec<String> = tails.chain(elsewhere).collect();
        let in_lower_case = candidates.iter().map(|candidate| candidate.to_lowercase());
        candidates.iter().cloned().chain(in_lower_case).find(|candidate| self.exists(candidate))
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        let outside = || {
            Error::new(format!("'{name}' is not in the model's folder; copy it there and name it by a relative path"))
        };
        let path = self.path(name).ok_or_else(outside)?;
        // A link could lead out as well.
        let folder = self.folder.canonicalize().map_err(|cause| Error::file("read", &self.folder, cause))?;
        if !self.files.real_path(&path)?.starts_with(folder) {
            return Err(outside());
        }
        self.files.bytes(&path)
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        let name = name.replace('\\', "/");
        let depth = |depth: usize, step: &str| match step {
            ".." => depth.checked_sub(1),
            "." | "" => Some(depth),
            _ => Some(depth + 1),
        };
        let is_inside = !name.starts_with('/') && !name.contains(':') && name.split('/').try_fold(0, depth).is_some();
        is_inside.then(|| self.folder.join(name))
    }
}
