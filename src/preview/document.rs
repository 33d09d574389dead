//! What has been changed in the window and not yet kept, its history, and writing it to the scripts.
//!
//! Each draft remembers the file's text that it was made from, and so stands for its differences from that text. Whatever
//! is undone or kept is merged with the file as it is by then, which is why no edit made by hand can be lost.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use crate::base::{Error, Notes, Result, bail};
use crate::export::write_file;
use crate::import::{decode_text, replace_text};
use crate::project::{Param, ParamValue, Project};
use crate::script::Draft;
use crate::script::source::text::quoted;
use crate::script::source::{Patch, differences, merge, param_default};

#[derive(Clone, Default, PartialEq)]
pub struct Edits {
    pub drafts: Vec<Draft>,
    /// Names of parameters and their values, as typed.
    pub params: Vec<(String, String)>,
}

#[derive(Default)]
pub struct Document {
    pub edits: Edits,
    done: Vec<Edits>,
    undone: Vec<Edits>,
}

/// A script as it is on disk. One that is not there is empty.
struct Stored {
    bytes: Vec<u8>,
    text: Arc<str>,
}

impl Stored {
    fn read(path: &Path) -> Result<Self> {
        let bytes = match std::fs::read(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|cause| Error::file("read", path, cause))?,
        };
        Ok(Self { text: decode_text(&bytes, &Notes::default())?.into(), bytes })
    }

    fn replace(&self, path: &Path, text: &str) -> Result<()> {
        let permissions = path.metadata().map(|data| data.permissions()).ok();
        if permissions.as_ref().is_some_and(|permissions| permissions.readonly()) {
            return Err(Error::file("write", path, "it is read-only"));
        }
        let bytes = replace_text(&self.bytes, &differences(&self.text, text));
        write_file(path, &bytes.map_err(|error| error.within(path.display()))?)?;
        // Some file systems have none.
        _ = permissions.map(|permissions| std::fs::set_permissions(path, permissions));
        Ok(())
    }
}

/// Moves a draft onto a newer text of its file, and names the edits that no longer apply.
fn rebase(draft: &mut Draft, onto: &Arc<str>) -> Vec<String> {
    let merged = merge(&draft.kept, &draft.text, onto);
    (draft.kept, draft.text) = (onto.clone(), merged.text.into());
    let name = draft.path.file_name().unwrap_or_default().to_string_lossy();
    merged.dropped.iter().map(|(line, change)| format!("{change} at {name}:{line}")).collect()
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.drafts.is_empty() && self.params.is_empty()
    }

    pub fn param(&self, name: &str) -> Option<&str> {
        self.params.iter().rfind(|param| param.0 == name).map(|param| param.1.as_str())
    }

    fn draft(&self, path: &Path) -> Option<&Draft> {
        self.drafts.iter().find(|draft| draft.path == path)
    }

    /// The patch is of the scripts as these edits have them.
    pub fn patched(&self, patch: Patch) -> Result<Self> {
        let mut edits = self.clone();
        for (script, text) in patch.texts() {
            let kept = match self.draft(&script.path) {
                Some(draft) if draft.text != script.text => bail!("the script has just changed; try again"),
                draft => draft.map_or(&script.text, |draft| &draft.kept).clone(),
            };
            edits.drafts.retain(|draft| draft.path != script.path);
            edits.drafts.extend((*kept != text).then(|| Draft { path: script.path.clone(), kept, text: text.into() }));
        }
        Ok(edits)
    }

    /// With each parameter's value written as its default, except where that is locked.
    pub fn with_params_written(&self, project: &Project) -> Result<Self> {
        let mut patch = Patch::default();
        let mut locked = Vec::new();
        for param in &project.params {
            let Some(value) = self.param(&param.name).and_then(|text| param.parse(text).ok()) else { continue };
            if value != param.default && write_default(&mut patch, project, param, &value).is_none() {
                locked.push((param.name.clone(), value.to_string()));
            }
        }
        Ok(Self { params: locked, ..self.patched(patch)? })
    }
}

/// Nothing if the default is no literal of a script.
fn write_default(patch: &mut Patch, project: &Project, param: &Param, value: &ParamValue) -> Option<()> {
    let mut scripts = project.scripts.iter();
    let (script, bytes) = scripts.find_map(|script| Some((script, param_default(&script.text, &param.name)?)))?;
    let text = match value {
        ParamValue::Color(text) | ParamValue::Text(text) => quoted(text),
        plain => plain.to_string(),
    };
    patch.replace(script, bytes, text);
    Some(())
}

/// Whether keeping a parameter's value would change the script.
pub fn can_keep(project: &Project, param: &Param) -> bool {
    write_default(&mut Patch::default(), project, param, &param.default).is_some()
}

impl Document {
    /// Makes the present edits a step to come back to.
    pub fn checkpoint(&mut self) {
        self.done.push(self.edits.clone());
        self.undone.clear();
    }

    /// The edits that the window began with.
    pub fn first(&self) -> &Edits {
        self.done.first().unwrap_or(&self.edits)
    }

    pub fn undo(&mut self) -> Result<()> {
        let Some(earlier) = self.done.pop() else { bail!("there is nothing to undo") };
        self.undone.push(std::mem::replace(&mut self.edits, earlier));
        Ok(())
    }

    pub fn redo(&mut self) -> Result<()> {
        let Some(later) = self.undone.pop() else { bail!("there is nothing to redo") };
        self.done.push(std::mem::replace(&mut self.edits, later));
        Ok(())
    }

    /// Takes in what was changed by hand, and names the edits that no longer apply.
    pub fn catch_up(&mut self) -> Result<Vec<String>> {
        let mut dropped = Vec::new();
        for draft in &mut self.edits.drafts {
            dropped.extend(rebase(draft, &Stored::read(&draft.path)?.text));
        }
        self.edits.drafts.retain(|draft| draft.text != draft.kept);
        Ok(dropped)
    }

    /// Writes the drafts, and names the edits that no longer apply. After a failure, what is not written is still here.
    pub fn keep(&mut self) -> Result<Vec<String>> {
        let mut dropped = Vec::new();
        while let Some(mut draft) = self.edits.drafts.last().cloned() {
            let stored = Stored::read(&draft.path)?;
            dropped.extend(rebase(&mut draft, &stored.text));
            stored.replace(&draft.path, &draft.text)?;
            self.edits.drafts.pop();
            // Each step of the history becomes a way back from what is now on disk.
            for step in self.done.iter_mut().chain(&mut self.undone) {
                let own = step.draft(&draft.path).map(|own| merge(&own.kept, &own.text, &stored.text).text.into());
                step.drafts.retain(|own| own.path != draft.path);
                let text = own.unwrap_or_else(|| stored.text.clone());
                step.drafts.push(Draft { path: draft.path.clone(), kept: draft.text.clone(), text });
            }
        }
        Ok(dropped)
    }
}
