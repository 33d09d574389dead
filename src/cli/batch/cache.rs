//! What each result was made from. There is one record a result, so shards never write the same file.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use blake3::{Hash, Hasher};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::base::{Error, Result};
use crate::export::{Outcome, write_file};

/// Where the records are, in a batch's folder.
pub const FOLDER: &str = ".limber";

#[derive(Serialize, Deserialize)]
struct Record {
    /// The hash of all that it was made from, Limber included.
    #[serde(rename = "recipe")]
    key: String,
    /// The hash of the files that were made.
    result: String,
    outcome: Outcome,
}

pub struct ResultCache<'a> {
    folder: &'a Path,
    /// Another build may draw differently, whatever its version says.
    program: Hash,
}

impl<'a> ResultCache<'a> {
    pub fn new(folder: &'a Path) -> Self {
        // On Linux this is the program that runs, even if an upgrade has since replaced its file.
        let running = hash_file(Path::new("/proc/self/exe")).ok();
        let program = running.or_else(|| hash_file(&std::env::current_exe().ok()?).ok());
        Self { folder, program: program.unwrap_or(hash_of(&env!("CARGO_PKG_VERSION"))) }
    }

    fn key(&self, dependencies: Hash) -> String {
        hash_of(&(self.program.as_bytes(), dependencies.as_bytes())).to_string()
    }

    fn result(&self, path: &str, outcome: &Outcome) -> Result<String> {
        let names = outcome.companions.iter().map(String::as_str).chain([path]);
        Ok(hash_files(&names.map(|name| self.folder.join(name)).collect::<Vec<_>>())?.to_string())
    }

    /// The outcome from last time, if `path` was made from the same things and has not been touched since.
    pub fn recall(&self, path: &str, dependencies: Hash) -> Option<Outcome> {
        let record: Record = serde_json::from_slice(&fs::read(record_path(self.folder, path)).ok()?).ok()?;
        let is_intact = || self.result(path, &record.outcome).is_ok_and(|hash| hash == record.result);
        (record.key == self.key(dependencies) && is_intact()).then_some(record.outcome)
    }

    pub fn record(&self, path: &str, dependencies: Hash, outcome: Outcome) -> Result<()> {
        let result = self.result(path, &outcome)?;
        let record = Record { key: self.key(dependencies), result, outcome };
        write_file(&record_path(self.folder, path), json!(record).to_string().as_bytes())
    }
}

/// Where the record is of the result at `path` in a batch's folder.
pub fn record_path(folder: &Path, path: &str) -> PathBuf {
    folder.join(FOLDER).join(format!("{}.json", &hash_of(&path).to_hex()[..32]))
}

fn hash_file(path: &Path) -> Result<Hash> {
    let hash = File::open(path).and_then(|file| Ok(Hasher::new().update_reader(file)?.finalize()));
    hash.map_err(|cause| Error::file("read", path, cause))
}

fn hash_files(paths: &[PathBuf]) -> Result<Hash> {
    Ok(hash_of(&paths.iter().map(|path| Ok(*hash_file(path)?.as_bytes())).collect::<Result<Vec<_>>>()?))
}

pub fn hash_of(value: &impl Serialize) -> Hash {
    blake3::hash(json!(value).to_string().as_bytes())
}

/// An arbitrary number that is the same on every machine.
pub fn number_for(value: &impl Serialize) -> usize {
    hash_of(value).as_bytes()[..3].iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
}
