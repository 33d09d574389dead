//! Every result of a batch: files × variants × shots × targets, each with a path of its own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::inputs::{BatchInput, Variant, axis_name};
use super::workers::{contained, each};
use super::{BatchCommand, SHEET, WHOLE, cache, inputs};
use crate::base::{Result, bail, names};
use crate::cli::encoding::sizes;
use crate::cli::paths::{Claims, fill, is_folder};
use crate::export::Platform;
use crate::project::{Param, Project};
use crate::script;

/// One run of one file.
pub struct FileRun {
    pub file: PathBuf,
    name: String,
    pub variant: Variant,
    pub summary: Result<RunSummary>,
}

/// What is remembered of a run, so that only work that has changed loads it again.
#[derive(Clone)]
pub struct RunSummary {
    shots: Vec<(String, [usize; 2])>,
    params: Vec<Param>,
    files: Vec<PathBuf>,
    /// Of all that it read.
    pub fingerprint: [u8; 32],
}

pub struct BatchJob {
    /// An index into the plan's runs.
    pub run: usize,
    /// Nothing, if the run has failed and there is only that to report.
    pub output: Option<PlannedOutput>,
}

pub struct PlannedOutput {
    /// Nothing for a sheet, which holds them all.
    pub shot: Option<String>,
    pub size: [usize; 2],
    pub platform: Option<&'static Platform>,
    /// From the batch's folder; or why it cannot have the path that it would get.
    pub path: Result<String>,
}

pub struct BatchPlan {
    pub runs: Vec<FileRun>,
    /// This shard's.
    pub jobs: Vec<BatchJob>,
    /// Of all shards.
    pub claims: Claims,
}

pub fn load(batch: &BatchCommand, file: &Path, variant: &Variant) -> Result<Project> {
    let mut settings = batch.options.settings_for(&batch.platforms);
    settings.params.extend(variant.iter().cloned());
    contained(|| script::load(file, &settings))
}

fn summary(batch: &BatchCommand, file: &Path, variant: &Variant) -> Result<RunSummary> {
    let Project { shots, params, files, fingerprint, .. } = load(batch, file, variant)?;
    let shots = shots.iter().map(|shot| (shot.name().to_owned(), shot.output().size)).collect();
    Ok(RunSummary { shots, params, files, fingerprint })
}

pub fn make(batch: &BatchCommand) -> Result<BatchPlan> {
    let runs = runs(batch)?;
    let mut claims = Claims::default();
    for summary in runs.iter().flat_map(|run| &run.summary) {
        claims.protect(&summary.files);
    }
    // A run of the whole may follow those of the shards.
    let reports = [batch.shard, WHOLE].into_iter().flat_map(|shard| batch.report_files(shard).candidates());
    BTreeSet::from_iter(reports).iter().try_for_each(|path| claims.claim(path))?;
    let mut jobs = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let mut outputs: Vec<_> = outputs(batch, run, &mut claims)?.into_iter().map(Some).collect();
        if run.summary.is_err() {
            outputs.push(None);
        }
        // Dealt from a place that only the run decides, so a file that fails on one machine shifts no other's share.
        let first = cache::number_for(&(&run.name, &run.variant));
        let is_ours = |place: usize| (first + place) % batch.shard.count + 1 == batch.shard.number;
        let ours = outputs.into_iter().enumerate().filter(|(place, _)| is_ours(*place));
        jobs.extend(ours.map(|(_, output)| BatchJob { run: index, output }));
    }
    Ok(BatchPlan { runs, jobs, claims })
}

fn runs(batch: &BatchCommand) -> Result<Vec<FileRun>> {
    let input_files = inputs::find(&batch.inputs)?;
    let plain = each(&input_files, |(), input_file| summary(batch, &input_file.path, &Variant::new()));
    let loaded = || plain.iter().flatten();
    // A module in a folder has no shots of its own, and is no failure if a script uses it.
    let read: BTreeSet<PathBuf> =
        loaded().flat_map(|summary| &summary.files).flat_map(|file| file.canonicalize()).collect();
    let is_module = |input_file: &BatchInput| input_file.path.canonicalize().is_ok_and(|path| read.contains(&path));
    let kept: Vec<_> =
        input_files.iter().zip(&plain).filter(|(input_file, plain)| plain.is_ok() || !is_module(input_file)).collect();
    let declared: BTreeSet<&str> = loaded().flat_map(|summary| &summary.params).map(|param| &param.name[..]).collect();
    for (index, axis) in batch.vary.iter().map(|axis| axis_name(axis)).enumerate() {
        if batch.vary[..index].iter().any(|other| axis_name(other) == axis) {
            bail!("--vary {axis} is given twice; list its values once, with commas");
        }
        // A file that fails may be the one that has it.
        if kept.iter().all(|(_, plain)| plain.is_ok()) {
            names::position("parameter", axis, declared.iter().copied())?;
        }
    }

    let mut wanted: Vec<(&BatchInput, Variant, Result<&RunSummary>)> = Vec::new();
    for (input_file, summary) in kept {
        let summary = summary.as_ref().map_err(Clone::clone);
        match summary.clone().and_then(|summary| inputs::variants(&batch.vary, &summary.params)) {
            Ok(variants) => wanted.extend(variants.into_iter().map(|variant| (input_file, variant, summary.clone()))),
            Err(error) => wanted.push((input_file, Variant::new(), Err(error))),
        }
    }
    Ok(each(&wanted, |(), (input_file, variant, plain)| FileRun {
        file: input_file.path.clone(),
        name: input_file.name.clone(),
        variant: variant.clone(),
        summary: if variant.is_empty() { plain.clone().cloned() } else { summary(batch, &input_file.path, variant) },
    }))
}

fn outputs(batch: &BatchCommand, run: &FileRun, claims: &mut Claims) -> Result<Vec<PlannedOutput>> {
    let platforms = batch.platforms.iter().map(|&platform| (Some(platform), batch.encoding.ending(platform)));
    let mut kinds: Vec<_> = platforms.chain(batch.endings.iter().map(|&ending| (None, ending))).collect();
    if kinds.is_empty() {
        kinds.push((None, "gif"));
    }

    let variant: Vec<String> = run.variant.iter().map(|(name, value)| format!("{name}={value}")).collect();
    let mut outputs = Vec::new();
    for (index, (shot, own_size)) in run.summary.iter().flat_map(|summary| &summary.shots).enumerate() {
        for &(platform, format) in kinds.iter().filter(|kind| index == 0 || kind.1 != SHEET) {
            let (shot, ending) = if format == SHEET { (None, "png") } else { (Some(shot), format) };
            let sizes = sizes(*own_size, platform, batch.options.settings().size.is_some());
            let parts = NameParts { variant: !variant.is_empty(), platform: platform.is_some(), size: sizes.len() > 1 };
            let pattern = pattern(batch.pattern(), parts);
            for size in sizes {
                let mut fields = vec![
                    ("file", run.name.clone()),
                    ("shot", shot.map_or(SHEET.to_owned(), |shot| names::file_safe(shot))),
                    ("variant", names::file_safe(&variant.join(","))),
                    ("platform", platform.map_or(format, |platform| platform.name).to_owned()),
                    ("size", size[0].to_string()),
                    ("ext", ending.to_owned()),
                ];
                let value = |name: &str| run.variant.iter().find(|set| set.0 == name).map_or("", |set| &set.1);
                fields
                    .extend(batch.vary.iter().map(|axis| (axis_name(axis), names::file_safe(value(axis_name(axis))))));
                let path = fill(&pattern, &fields)?;
                let path = claims.claim(&batch.folder().join(&path)).map(|()| path);
                outputs.push(PlannedOutput { shot: shot.cloned(), size, platform, path });
            }
        }
    }
    Ok(outputs)
}

/// What a file's name must hold, beside its shot's, to differ from the others.
struct NameParts {
    variant: bool,
    platform: bool,
    size: bool,
}

/// The user's pattern; where that is a folder, with a name that has just the parts that tell results apart.
fn pattern(own: Option<&str>, needed: NameParts) -> String {
    let own = own.unwrap_or("{file}");
    if !is_folder(own) {
        return own.to_owned();
    }
    let parts = [("_{variant}", needed.variant), ("_{platform}", needed.platform), ("_{size}", needed.size)];
    let parts: String = parts.into_iter().filter_map(|(part, is_needed)| is_needed.then_some(part)).collect();
    format!("{}/{{shot}}{parts}.{{ext}}", own.trim_end_matches('/'))
}
