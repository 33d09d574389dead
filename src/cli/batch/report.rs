//! The report and the gallery of a folder. They keep what earlier batches made there, and replace no file of the user's.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Shard, cache};
use crate::base::{Notes, Result};
use crate::cli::paths::own_or_free;
use crate::export::{Outcome, Status, gallery, is_gallery, write_file};

/// Each count is of the results with that status.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Report {
    pub written: usize,
    pub unchanged: usize,
    pub failed: usize,
    #[serde(default)]
    earlier: usize,
    pub results: Vec<Outcome>,
}

impl Report {
    fn new(results: Vec<Outcome>) -> Self {
        let count = |status: Status| results.iter().filter(|outcome| outcome.status == status).count();
        Self {
            written: count(Status::Written),
            unchanged: count(Status::Unchanged),
            failed: count(Status::Failed),
            earlier: count(Status::Earlier),
            results,
        }
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        serde_json::from_slice(bytes).ok()
    }
}

/// Where one shard's report and gallery may go: under the usual name, or else a spare one.
pub struct ReportFiles<'a> {
    folder: &'a Path,
    report: [PathBuf; 2],
    gallery: [PathBuf; 2],
}

impl<'a> ReportFiles<'a> {
    pub fn new(folder: &'a Path, Shard { number, count }: Shard) -> Self {
        let suffix = if count == 1 { String::new() } else { format!("-{number}-of-{count}") };
        let paths = |name: String| [folder.join(&name), folder.join(format!("limber-{name}"))];
        Self { folder, report: paths(format!("report{suffix}.json")), gallery: paths(format!("index{suffix}.html")) }
    }

    pub fn candidates(self) -> impl Iterator<Item = PathBuf> {
        self.report.into_iter().chain(self.gallery)
    }

    /// The paths of the report and the gallery.
    pub fn choose(&self, notes: &Notes) -> Result<[&Path; 2]> {
        let is_report = |bytes: &[u8]| Report::parse(bytes).is_some();
        Ok([own_or_free(&self.report, is_report, notes)?, own_or_free(&self.gallery, is_gallery, notes)?])
    }

    /// Returns the report, and the paths of both files.
    pub fn write(&self, mut outcomes: Vec<Outcome>, notes: &Notes) -> Result<(Report, [&Path; 2])> {
        let _turn = self.wait_for_turn();
        let [report_path, gallery_path] = self.choose(notes)?;
        if let Some(earlier) = fs::read(report_path).ok().and_then(|bytes| Report::parse(&bytes)) {
            outcomes.extend(self.still_standing(earlier.results, &outcomes));
        }
        let report = Report::new(outcomes);
        write_file(report_path, format!("{:#}\n", json!(report)).as_bytes())?;
        write_file(gallery_path, gallery(&report.results).as_bytes())?;
        Ok((report, [report_path, gallery_path]))
    }

    /// Two batches that end together would each drop the other's results. Without locks, that risk is taken.
    fn wait_for_turn(&self) -> Option<File> {
        let records = self.folder.join(cache::FOLDER);
        fs::create_dir_all(&records).ok()?;
        let file = File::options().append(true).create(true).open(records.join("report.lock")).ok()?;
        file.lock().ok().map(|()| file)
    }

    /// The earlier results that are still there, and the earlier failures of files that have not been tried again.
    fn still_standing(&self, mut earlier: Vec<Outcome>, current: &[Outcome]) -> Vec<Outcome> {
        let paths: BTreeSet<&String> =
            current.iter().flat_map(|outcome| outcome.path.iter().chain(&outcome.companions)).collect();
        let tried: BTreeSet<&Path> = current.iter().map(|outcome| Path::new(&outcome.file)).collect();
        let tried: BTreeSet<PathBuf> = tried.into_iter().flat_map(Path::canonicalize).collect();
        earlier.retain(|outcome| match (&outcome.path, &outcome.error) {
            (Some(path), None) => !paths.contains(path) && self.folder.join(path).is_file(),
            _ => Path::new(&outcome.file).canonicalize().is_ok_and(|file| !tried.contains(&file)),
        });
        earlier.into_iter().map(|outcome| Outcome { status: Status::Earlier, ..outcome }).collect()
    }
}
