//! The folder that a load may not read outside of.

use std::path::{Component, Path, PathBuf};

use crate::base::{Error, Result};

#[derive(Clone)]
pub struct Confinement {
    /// As the user wrote it, which is how the paths that a script names begin.
    given: PathBuf,
    real: PathBuf,
}

impl Confinement {
    pub fn to_folder_of(file: &Path) -> Result<Self> {
        let given = file.parent().unwrap_or(Path::new("")).to_owned();
        let real = Path::new(".").join(&given).canonicalize().map_err(|cause| Error::file("read", file, cause))?;
        Ok(Self { given, real })
    }

    /// The error is the same whether or not the file exists, so that a script learns nothing from it.
    pub fn check(&self, path: &Path) -> Result<()> {
        if self.holds(path) {
            return Ok(());
        }
        Err(Error::file(
            "read",
            path,
            "it leads out of the folder that --confine allows; copy the file into that folder",
        ))
    }

    /// Every step must stay inside: whether a way out and back in can be walked would tell which folders exist.
    fn holds(&self, path: &Path) -> bool {
        let Ok(steps) = path.strip_prefix(&self.real).or_else(|_| path.strip_prefix(&self.given)) else {
            return false;
        };
        let walk = |here: PathBuf, step: Component| {
            let next = match step {
                Component::CurDir => here,
                Component::ParentDir => here.parent()?.to_owned(),
                Component::Normal(name) if here.join(name).is_symlink() => here.join(name).canonicalize().ok()?,
                Component::Normal(name) => here.join(name),
                Component::RootDir | Component::Prefix(_) => return None,
            };
            next.starts_with(&self.real).then_some(next)
        };
        steps.components().try_fold(self.real.clone(), walk).is_some()
    }
}
