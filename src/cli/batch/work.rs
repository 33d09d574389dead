//! Makes the results of a plan that are not there already.

use std::ffi::OsStr;
use std::path::Path;

use blake3::Hash;
use serde_json::{Value, json};

use super::cache::{ResultCache, hash_of};
use super::plan::{BatchJob, BatchPlan, FileRun, PlannedOutput};
use super::workers::{contained, each};
use super::{BatchCommand, plan};
use crate::base::{Result, names};
use crate::check::check;
use crate::cli::progress;
use crate::export;
use crate::export::{Outcome, Platform, Status, Written};
use crate::formats::write_pictures;
use crate::project::{Project, Settings};
use crate::scene::Shot;

/// What a worker keeps from its last job, which is often of the same run and shot.
#[derive(Default)]
struct WorkerState {
    /// With the index of its run.
    project: Option<(usize, Project)>,
    /// With the index of their shot.
    findings: Option<(usize, Vec<Value>)>,
}

pub fn run(batch: &BatchCommand, plan: &BatchPlan) -> Vec<Outcome> {
    let cache = ResultCache::new(batch.folder());
    let bar = progress::bar("batch");
    bar.set_length(plan.jobs.len() as u64);
    let outcomes = each(&plan.jobs, |worker: &mut WorkerState, job: &BatchJob| {
        let run = &plan.runs[job.run];
        let output = job.output.as_ref();
        let mut outcome = Outcome {
            file: run.file.display().to_string(),
            params: run.variant.iter().cloned().collect(),
            shot: output.and_then(|output| output.shot.clone()),
            platform: output.and_then(|output| output.platform).map(|platform| platform.name.to_owned()),
            path: output.and_then(|output| output.path.clone().ok()),
            size: output.filter(|output| output.shot.is_some()).map(|output| output.size),
            ..Outcome::default()
        };
        let done = match output {
            Some(output) => contained(|| make(batch, plan, &cache, worker, job.run, output, &mut outcome)),
            None => run.summary.clone().map(drop),
        };
        if let Err(error) = done {
            outcome.status = Status::Failed;
            outcome.error = Some(error.to_string());
        }
        bar.inc(1);
        outcome
    });
    bar.finish_and_clear();
    outcomes
}

fn make(
    batch: &BatchCommand,
    plan: &BatchPlan,
    cache: &ResultCache,
    worker: &mut WorkerState,
    index: usize,
    output: &PlannedOutput,
    outcome: &mut Outcome,
) -> Result<()> {
    let run = &plan.runs[index];
    let path = output.path.clone()?;
    let planned = run.summary.as_ref().map_err(Clone::clone)?.fingerprint;
    // A file that is new to the batch may have taken the name of one of a sheet's.
    let is_own = |name: &String| plan.claims.check(&batch.folder().join(name)).is_ok();
    let is_kept = |earlier: &Outcome| !batch.force && earlier.companions.iter().all(is_own);
    if let Some(earlier) = cache.recall(&path, dependencies(batch, run, output, planned)).filter(is_kept) {
        *outcome = Outcome { status: Status::Unchanged, file: outcome.file.clone(), ..earlier };
        return Ok(());
    }

    let project = match worker.project.take().filter(|project| project.0 == index) {
        Some(project) => project,
        None => {
            worker.findings = None;
            (index, plan::load(batch, &run.file, &run.variant)?)
        }
    };
    let project = &worker.project.insert(project).1;
    let (shots, written) = match &output.shot {
        Some(name) => {
            let number = names::position("shot", name, project.shots.iter().map(Shot::name))?;
            (number..number + 1, write_shot(batch, &project.shots[number], output, &path, outcome)?)
        }
        None => (0..project.shots.len(), write_sheet(batch, plan, &project.shots, &path, outcome)?),
    };
    let checked = if batch.no_check { 0..0 } else { shots };
    for number in checked {
        let findings = match worker.findings.take().filter(|findings| findings.0 == number) {
            Some(findings) => findings,
            None => (number, check(&project.shots[number])?.iter().map(|finding| json!(finding)).collect()),
        };
        outcome.findings.extend_from_slice(&worker.findings.insert(findings).1);
    }
    outcome.status = Status::Written;
    outcome.frames = Some(written.frames);
    outcome.bytes = Some(written.bytes);
    outcome.notes = [project.notes.list(), written.notes.list()].concat();
    // The files have been read a second time, and it is that reading which was rendered.
    cache.record(&path, dependencies(batch, run, output, project.fingerprint), outcome.clone())?;
    if project.fingerprint != planned {
        outcome.notes.push("its inputs changed while the batch ran, and it shows the later version".to_owned());
    }
    Ok(())
}

/// Of everything that a result depends on, but for Limber itself.
fn dependencies(batch: &BatchCommand, run: &FileRun, output: &PlannedOutput, fingerprint: [u8; 32]) -> Hash {
    let settings = batch.options.settings_for(&batch.platforms);
    let name = run.file.file_name().map(OsStr::to_string_lossy);
    let common = (fingerprint, name, &run.variant, batch.encoding.options(output.platform), batch.no_check);
    match &output.shot {
        // Which other shots were chosen makes no difference to this one.
        Some(shot) => {
            hash_of(&(common, Settings { shots: Vec::new(), clips: Vec::new(), ..settings }, shot, output.size))
        }
        None => hash_of(&(common, batch.layout.options(settings.size), settings)),
    }
}

fn write_shot(
    batch: &BatchCommand,
    shot: &Shot,
    output: &PlannedOutput,
    path: &str,
    outcome: &mut Outcome,
) -> Result<Written> {
    let options = batch.encoding.options(output.platform);
    let resized = output.platform.map(|_| Platform::resize(shot, output.size));
    let shot = resized.as_ref().unwrap_or(shot);
    outcome.size = Some(shot.output().size);
    outcome.max_bytes = options.byte_limit();
    write_pictures(shot, &batch.folder().join(path), &options, &|_, _| {})
}

fn write_sheet(
    batch: &BatchCommand,
    plan: &BatchPlan,
    shots: &[Shot],
    path: &str,
    outcome: &mut Outcome,
) -> Result<Written> {
    let first_page = batch.folder().join(path);
    let mut companions = Vec::new();
    let folder = &path[..path.rfind(std::path::is_separator).map_or(0, |slash| slash + 1)];
    // How many pages there are was not known to the plan.
    let mut announce = |file: &Path| {
        if file != first_page {
            plan.claims.check(file)?;
            companions.push(format!("{folder}{}", file.file_name().unwrap_or_default().to_string_lossy()));
        }
        Ok(())
    };
    let options = batch.layout.options(batch.options.settings().size);
    let written = export::write_sheet(shots, &first_page, &options, &mut announce, &|_, _| {})?;
    outcome.companions = companions;
    Ok(written)
}
