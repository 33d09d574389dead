//! Every result of a batch: files × variants × shots × targets, each with a path of its own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use blake3::Hash;

use super::inputs::{self, Source, Variant, axis_name};
use super::workers::{contained, each};
use super::{Batch, SHEET, WHOLE, cache};
use crate::base::{Result, bail, names};
use crate::cli::encoding::sizes;
use crate::cli::paths::{Claims, file_safe, fill, is_folder};
use crate::export::Platform;
use crate::script::{self, Param, Project};

/// One run of one file.
pub struct Run {
    pub file: PathBuf,
    name: String,
    pub variant: Variant,
    pub contents: Result<Contents>,
}

/// What is remembered of a run, so that only work that has changed loads it again.
#[derive(Clone)]
pub struct Contents {
    shots: Vec<(String, [usize; 2])>,
    params: Vec<Param>,
    files: Vec<PathBuf>,
    /// Of all that it read.
    pub hash: Hash,
}

pub struct Job {
    /// An index into the plan's runs.
    pub run: usize,
    /// Nothing, if the run has failed and there is only that to report.
    pub target: Option<Target>,
}

pub struct Target {
    /// Nothing for a sheet, which holds them all.
    pub shot: Option<String>,
    pub size: [usize; 2],
    pub platform: Option<&'static Platform>,
    /// From the batch's folder; or why it cannot have the path that it would get.
    pub path: Result<String>,
}

pub struct Plan {
    pub runs: Vec<Run>,
    /// This shard's.
    pub jobs: Vec<Job>,
    /// Of all shards.
    pub claims: Claims,
}

pub fn load(batch: &Batch, file: &Path, variant: &Variant) -> Result<Project> {
    let mut settings = batch.options.settings();
    settings.params.extend(variant.iter().cloned());
    contained(|| script::load(file, &settings))
}

fn contents(batch: &Batch, file: &Path, variant: &Variant) -> Result<Contents> {
    let Project { shots, params, files, .. } = load(batch, file, variant)?;
    let shots = shots.iter().map(|shot| (shot.name().to_owned(), shot.spec.size)).collect();
    Ok(Contents { shots, params, hash: cache::hash_files(&files)?, files })
}

pub fn make(batch: &Batch) -> Result<Plan> {
    let runs = runs(batch)?;
    let mut claims = Claims::default();
    for contents in runs.iter().flat_map(|run| &run.contents) {
        claims.protect(&contents.files);
    }
    // A run of the whole may follow those of the shards.
    let summaries = BTreeSet::from_iter([batch.shard, WHOLE].into_iter().flat_map(|shard| batch.summaries(shard)));
    summaries.iter().try_for_each(|path| claims.claim(path))?;
    let mut jobs = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let mut targets: Vec<_> = targets(batch, run, &mut claims)?.into_iter().map(Some).collect();
        if run.contents.is_err() {
            targets.push(None);
        }
        // Dealt from a place that only the run decides, so a file that fails on one machine shifts no other's share.
        let first = cache::number_for(&(&run.name, &run.variant));
        let is_ours = |place: usize| (first + place) % batch.shard.count + 1 == batch.shard.number;
        let ours = targets.into_iter().enumerate().filter(|(place, _)| is_ours(*place));
        jobs.extend(ours.map(|(_, target)| Job { run: index, target }));
    }
    Ok(Plan { runs, jobs, claims })
}

fn runs(batch: &Batch) -> Result<Vec<Run>> {
    let sources = inputs::find(&batch.inputs)?;
    let plain = each(&sources, |(), source| contents(batch, &source.path, &Variant::new()));
    let loaded = || plain.iter().flatten();
    // A module in a folder has no shots of its own, and is no failure if a script uses it.
    let read: BTreeSet<PathBuf> =
        loaded().flat_map(|contents| &contents.files).flat_map(|file| file.canonicalize()).collect();
    let is_module = |source: &Source| source.path.canonicalize().is_ok_and(|path| read.contains(&path));
    let kept: Vec<_> =
        sources.iter().zip(&plain).filter(|(source, plain)| plain.is_ok() || !is_module(source)).collect();
    let declared: BTreeSet<&str> =
        loaded().flat_map(|contents| &contents.params).map(|param| &param.name[..]).collect();
    for (index, axis) in batch.vary.iter().map(|axis| axis_name(axis)).enumerate() {
        if batch.vary[..index].iter().any(|other| axis_name(other) == axis) {
            bail!("--vary {axis} is given twice; list its values once, with commas");
        }
        // A file that fails may be the one that has it.
        if kept.iter().all(|(_, plain)| plain.is_ok()) {
            names::position("parameter", axis, declared.iter().copied())?;
        }
    }

    let mut wanted: Vec<(&Source, Variant, Result<&Contents>)> = Vec::new();
    for (source, contents) in kept {
        let contents = contents.as_ref().map_err(Clone::clone);
        match contents.clone().and_then(|contents| inputs::variants(&batch.vary, &contents.params)) {
            Ok(variants) => wanted.extend(variants.into_iter().map(|variant| (source, variant, contents.clone()))),
            Err(error) => wanted.push((source, Variant::new(), Err(error))),
        }
    }
    Ok(each(&wanted, |(), (source, variant, plain)| Run {
        file: source.path.clone(),
        name: source.name.clone(),
        variant: variant.clone(),
        contents: if variant.is_empty() { plain.clone().cloned() } else { contents(batch, &source.path, variant) },
    }))
}

fn targets(batch: &Batch, run: &Run, claims: &mut Claims) -> Result<Vec<Target>> {
    let platforms = batch.platforms.iter().map(|&platform| (Some(platform), platform.format.ending()));
    let mut kinds: Vec<_> = platforms.chain(batch.endings.iter().map(|&ending| (None, ending))).collect();
    if kinds.is_empty() {
        kinds.push((None, "gif"));
    }

    let variant: Vec<String> = run.variant.iter().map(|(name, value)| format!("{name}={value}")).collect();
    let mut targets = Vec::new();
    for (index, (shot, own_size)) in run.contents.iter().flat_map(|contents| &contents.shots).enumerate() {
        for &(platform, format) in kinds.iter().filter(|kind| index == 0 || kind.1 != SHEET) {
            let (shot, ending) = if format == SHEET { (None, "png") } else { (Some(shot), format) };
            let sizes = sizes(*own_size, platform, batch.options.settings().size.is_some());
            let pattern = pattern(batch.pattern(), [!variant.is_empty(), platform.is_some(), sizes.len() > 1]);
            for size in sizes {
                let mut fields = vec![
                    ("file", run.name.clone()),
                    ("shot", shot.map_or(SHEET.to_owned(), |shot| file_safe(shot))),
                    ("variant", file_safe(&variant.join(","))),
                    ("platform", platform.map_or(format, |platform| platform.name).to_owned()),
                    ("size", size[0].to_string()),
                    ("ext", ending.to_owned()),
                ];
                let value = |name: &str| run.variant.iter().find(|set| set.0 == name).map_or("", |set| &set.1);
                fields.extend(batch.vary.iter().map(|axis| (axis_name(axis), file_safe(value(axis_name(axis))))));
                let path = fill(&pattern, &fields)?;
                let path = claims.claim(&batch.folder().join(&path)).map(|()| path);
                targets.push(Target { shot: shot.cloned(), size, platform, path });
            }
        }
    }
    Ok(targets)
}

/// The user's pattern; where that is a folder, with a name that has just the parts that tell results apart.
fn pattern(own: Option<&str>, needed: [bool; 3]) -> String {
    let own = own.unwrap_or("{file}");
    if !is_folder(own) {
        return own.to_owned();
    }
    let parts = ["_{variant}", "_{platform}", "_{size}"].into_iter().zip(needed);
    let parts: String = parts.filter_map(|(part, is_needed)| is_needed.then_some(part)).collect();
    format!("{}/{{shot}}{parts}.{{ext}}", own.trim_end_matches('/'))
}
