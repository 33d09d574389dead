//! What a file that is loaded again and again needs: a way to stop, news of its files, and a memory of slow work.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use crate::base::Result;
use crate::import::witness::{self, Witness};
use crate::import::{self, Model};
use crate::mesh::{Blob, Material, Mesh, melt};
use crate::motion::Source;
use crate::rig::Skeleton;
use crate::scene::Figure;

/// Loads that an unused result outlasts, so that undoing an edit finds it again.
const PATIENCE: u32 = 4;
/// A file written this shortly before it was read may be written again under the same time stamp.
const CLOCK_GRAIN: Duration = Duration::from_millis(20);

/// One load's ties to whoever started it. The default has none.
#[derive(Clone, Default)]
pub struct Session {
    pub cancelled: Arc<AtomicBool>,
    pub witness: Option<Witness>,
    pub cache: Option<Arc<Cache>>,
    /// Values of parameters, as typed. Unlike those of `--set`, they lapse if an edit leaves no place for them.
    pub params: Vec<(String, String)>,
}

#[derive(Default)]
pub struct Cache {
    skins: Shelf<Mesh>,
    models: Shelf<(Imported, Vec<Stamp>)>,
    pub(super) figures: Shelf<Arc<Figure>>,
    pub(super) emotes: OnceLock<Vec<NamedClip>>,
}

/// With its duration.
type NamedClip = (String, Arc<dyn Source>, Option<f64>);

/// A [`Model`] that several loads can share.
#[derive(Clone)]
pub(super) struct Imported {
    pub figure: Arc<Figure>,
    pub notes: Vec<String>,
    pub files: Vec<PathBuf>,
}

/// A file's length, and when it was written.
type Stamp = (u64, SystemTime);

/// Results by a description of their inputs, each with the number of loads since it was used.
pub(super) struct Shelf<T>(Mutex<HashMap<String, (T, u32)>>);

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Shelf<T> {
    fn entries(&self) -> MutexGuard<'_, HashMap<String, (T, u32)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, key: &str) -> Option<T> {
        let mut entries = self.entries();
        let (value, idle) = entries.get_mut(key)?;
        *idle = 0;
        Some(value.clone())
    }

    pub fn put(&self, key: String, value: T) {
        self.entries().insert(key, (value, 0));
    }

    fn age(&self) {
        self.entries().retain(|_, (_, idle)| {
            *idle += 1;
            *idle <= PATIENCE
        });
    }
}

impl Cache {
    /// Forgets what recent loads have not used. Called after each one that succeeds.
    pub fn age(&self) {
        self.skins.age();
        self.models.age();
        self.figures.age();
    }
}

fn stamps(files: &[PathBuf]) -> Option<Vec<Stamp>> {
    files.iter().map(|file| file.metadata().and_then(|data| Ok((data.len(), data.modified()?))).ok()).collect()
}

impl Session {
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// [`melt`], or its earlier result for the same shapes.
    pub(super) fn melt(
        &self,
        blobs: &[Blob],
        materials: Vec<Material>,
        cell: Option<f32>,
        skeleton: &Skeleton,
    ) -> Result<Mesh> {
        let Some(cache) = &self.cache else { return melt(blobs, materials, cell, skeleton) };
        // Numbers print exactly, and a field added to any of these joins the key by itself.
        let parents: Vec<_> = skeleton.joints().iter().map(|joint| joint.parent).collect();
        let key = format!("{blobs:?}{materials:?}{cell:?}{parents:?}");
        if let Some(mesh) = cache.skins.get(&key) {
            return Ok(mesh);
        }
        let mesh = melt(blobs, materials, cell, skeleton)?;
        // Found now, so that every copy has them.
        mesh.edges();
        cache.skins.put(key, mesh.clone());
        Ok(mesh)
    }

    /// [`import::model_with_roles`], or its earlier result if none of the model's files has changed.
    pub(super) fn model(&self, path: &Path, roles: &[(String, String)]) -> Result<Imported> {
        let (key, started) = (format!("{path:?}{roles:?}"), SystemTime::now());
        if let Some((model, known)) = self.cache.as_ref().and_then(|cache| cache.models.get(&key)) {
            model.files.iter().for_each(|file| witness::tell(file));
            if stamps(&model.files) == Some(known) {
                return Ok(model);
            }
        }
        let Model { figure, notes, files } = import::model_with_roles(path, roles)?;
        let model = Imported { figure: Arc::new(figure), notes, files };
        let settled = stamps(&model.files).filter(|stamps| stamps.iter().all(|stamp| stamp.1 + CLOCK_GRAIN < started));
        if let (Some(cache), Some(stamps)) = (&self.cache, settled) {
            cache.models.put(key, (model.clone(), stamps));
        }
        Ok(model)
    }
}
