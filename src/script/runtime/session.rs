//! What a file that is loaded again and again needs: a way to stop, news of its files, and a memory of slow work.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use crate::base::{AgedCache, Result};
use crate::figure::{Figure, ModelOptions, RigCache, SkinCache};
use crate::formats::read_model;
use crate::import::Files;
use crate::script::source::merge;
use crate::script::value::Literal;

/// A file written this shortly before it was read may be written again under the same time stamp.
const CLOCK_GRAIN: Duration = Duration::from_millis(20);

/// One load's ties to whoever started it.
#[derive(Clone, Default)]
pub struct Session {
    pub cancelled: Arc<AtomicBool>,
    pub files: Files,
    pub cache: Option<Arc<LoadCache>>,
    /// Values of parameters, as typed. Unlike those of `--set`, they lapse if an edit leaves no place for them.
    pub params: Vec<(String, String)>,
    /// In the preview, the scripts that have edits which are not kept yet. There, tables also remember their places.
    pub drafts: Option<Vec<Draft>>,
}

/// A script as it is run in place of its file.
#[derive(Clone, PartialEq)]
pub struct Draft {
    pub path: PathBuf,
    /// The file's text when the edits were made; empty if there was no file.
    pub kept: Arc<str>,
    pub text: Arc<str>,
}

#[derive(Default)]
pub struct LoadCache {
    pub skins: Arc<SkinCache>,
    pub rigs: RigCache,
    models: AgedCache<ModelRequest, CachedModel>,
    pub figures: AgedCache<FigureRequest, Arc<Figure>>,
}

#[derive(Clone, PartialEq)]
pub struct ModelRequest {
    pub path: PathBuf,
    pub options: ModelOptions,
}

#[derive(Clone)]
struct CachedModel {
    figure: Arc<Figure>,
    files: Files,
    stamps: Vec<Stamp>,
}

#[derive(Clone, PartialEq)]
struct Stamp {
    length: u64,
    written: SystemTime,
}

/// All that a figure made by the standard library depends on.
#[derive(PartialEq)]
pub struct FigureRequest {
    /// The library file and the line of the function that makes it.
    pub maker: String,
    pub maker_line: Option<usize>,
    /// The line that asks for it, which the figure keeps to quote in messages.
    pub file: Option<String>,
    pub line: usize,
    pub line_text: Option<String>,
    pub options: Literal,
}

impl LoadCache {
    /// Forgets what recent loads have not used. Called after each one that succeeds.
    pub fn age(&self) {
        self.skins.age();
        self.rigs.age();
        self.models.age();
        self.figures.age();
    }
}

fn stamps(files: &Files) -> Option<Vec<Stamp>> {
    let stamp = |file: &PathBuf| {
        let metadata = file.metadata().ok()?;
        Some(Stamp { length: metadata.len(), written: metadata.modified().ok()? })
    };
    files.paths().iter().map(stamp).collect()
}

impl Session {
    /// A script's text, with the edits of its draft that still apply.
    pub fn script(&self, path: &Path) -> Result<String> {
        let read = || self.files.read(path, |file| file.text());
        let Some(draft) = self.draft(path) else { return read() };
        let kept = if draft.kept.is_empty() && !self.files.exists(path) { String::new() } else { read()? };
        Ok(merge(&draft.kept, &draft.text, &kept).text)
    }

    pub fn draft(&self, path: &Path) -> Option<&Draft> {
        self.drafts.iter().flatten().find(|draft| draft.path == path)
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Reads a model, or gives the earlier result if none of its files has changed.
    pub fn model(&self, request: &ModelRequest) -> Result<Arc<Figure>> {
        let started = SystemTime::now();
        if let Some(model) = self.cache.as_ref().and_then(|cache| cache.models.get(request)) {
            // Announced before they are compared, so that no save can fall between the two.
            model.files.paths().iter().for_each(|file| _ = self.files.exists(file));
            if stamps(&model.files) == Some(model.stamps) {
                self.files.merge(&model.files);
                return Ok(model.figure);
            }
        }
        let files = self.files.branch();
        let figure = Arc::new(read_model(&request.path, &request.options, &files)?);
        self.files.merge(&files);
        let settled = stamps(&files).filter(|stamps| stamps.iter().all(|stamp| stamp.written + CLOCK_GRAIN < started));
        if let (Some(cache), Some(stamps)) = (&self.cache, settled) {
            cache.models.put(request.clone(), CachedModel { figure: figure.clone(), files, stamps });
        }
        Ok(figure)
    }
}
