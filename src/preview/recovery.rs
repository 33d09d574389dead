//! A copy of the edits that are not kept yet, beside the script, so that they outlast a process that is killed.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::document::Edits;
use crate::base::{Error, Result, bail};
use crate::export::write_file;
use crate::script::Draft;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    drafts: Vec<StoredDraft>,
    params: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
struct StoredDraft {
    /// From the script's folder.
    path: PathBuf,
    kept: String,
    text: String,
}

pub struct Recovery {
    folder: PathBuf,
    path: PathBuf,
    /// What this window last put in the file or took from it.
    stored: Edits,
}

impl Recovery {
    pub fn of(script: &Path) -> Self {
        let name = script.file_name().unwrap_or_default().to_string_lossy();
        let folder = script.parent().unwrap_or(Path::new("")).to_owned();
        Self { path: folder.join(format!(".{name}.edits.json")), folder, stored: Edits::default() }
    }

    /// What an earlier window left.
    pub fn recover(&mut self) -> Result<Option<Edits>> {
        let Ok(bytes) = std::fs::read(&self.path) else { return Ok(None) };
        let stored: Stored = serde_json::from_slice(&bytes).map_err(|cause| Error::file("read", &self.path, cause))?;
        if stored.version > VERSION {
            bail!("{} is of version {}, which needs a newer Limber", self.path.display(), stored.version);
        }
        let draft = |StoredDraft { path, kept, text }| Draft {
            path: self.folder.join(path),
            kept: kept.into(),
            text: text.into(),
        };
        self.stored = Edits { drafts: stored.drafts.into_iter().map(draft).collect(), params: stored.params };
        Ok(Some(self.stored.clone()))
    }

    /// Empty edits remove the file. A failure is told once, and not tried again until they change.
    pub fn store(&mut self, edits: &Edits) -> Result<()> {
        if *edits == self.stored {
            return Ok(());
        }
        self.stored = edits.clone();
        if edits.is_empty() {
            _ = std::fs::remove_file(&self.path);
            return Ok(());
        }
        let draft = |Draft { path, kept, text }: &Draft| StoredDraft {
            path: path.strip_prefix(&self.folder).unwrap_or(path).to_owned(),
            kept: kept.to_string(),
            text: text.to_string(),
        };
        let stored =
            Stored { version: VERSION, drafts: edits.drafts.iter().map(draft).collect(), params: edits.params.clone() };
        write_file(&self.path, &serde_json::to_vec(&stored).map_err(|cause| Error::file("write", &self.path, cause))?)
    }
}
