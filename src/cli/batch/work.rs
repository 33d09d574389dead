//! Makes the results of a plan that are not there already.

use serde_json::{Value, json};

use super::Batch;
use super::ledger::{Ledger, hash_of};
use super::plan::{self, Job, Plan, Run, Target};
use super::workers::{contained, each};
use crate::base::{Result, names};
use crate::check::check;
use crate::cli::progress;
use crate::export::{self, Outcome, Platform, Status};
use crate::scene::Shot;
use crate::script::{Project, Settings};

/// What a worker has at hand from its last job, which is often of the same run and shot.
#[derive(Default)]
struct Desk {
    project: Option<(usize, Project)>,
    findings: Option<(usize, Vec<Value>)>,
}

pub fn run(batch: &Batch, plan: &Plan) -> Vec<Outcome> {
    let (ledger, bar) = (Ledger::new(batch.destination().0), progress::bar("batch"));
    bar.set_length(plan.jobs.len() as u64);
    let outcomes = each(&plan.jobs, |desk: &mut Desk, job: &Job| {
        let (run, target) = (&plan.runs[job.run], job.target.as_ref());
        let mut outcome = Outcome {
            file: run.file.display().to_string(),
            params: run.variant.iter().cloned().collect(),
            shot: target.map(|target| target.shot.clone()),
            platform: target.and_then(|target| target.platform).map(|platform| platform.name.to_owned()),
            path: target.and_then(|target| target.path.clone().ok()),
            size: target.map(|target| target.size),
            ..Outcome::default()
        };
        let done = match target {
            Some(target) => contained(|| make(batch, &ledger, desk, (job.run, run), target, &mut outcome)),
            None => run.contents.clone().map(drop),
        };
        if let Err(error) = done {
            (outcome.status, outcome.error) = (Status::Failed, Some(error.to_string()));
        }
        bar.inc(1);
        outcome
    });
    bar.finish_and_clear();
    outcomes
}

fn make(
    batch: &Batch,
    ledger: &Ledger,
    desk: &mut Desk,
    (index, run): (usize, &Run),
    target: &Target,
    outcome: &mut Outcome,
) -> Result<()> {
    let (path, options) = (target.path.clone()?, batch.encoding.options(target.platform));
    // Which other shots were chosen makes no difference to this one.
    let settings = Settings { shots: Vec::new(), clips: Vec::new(), ..batch.options.settings() };
    let sources = (run.contents.as_ref().map_err(Clone::clone)?.hash, run.file.file_name());
    let ingredients = hash_of(&(sources, settings, &run.variant, &target.shot, target.size, &options, batch.no_check));
    if let Some(earlier) = ledger.recall(&path, ingredients).filter(|_| !batch.force) {
        *outcome = Outcome { status: Status::Unchanged, file: outcome.file.clone(), ..earlier };
        return Ok(());
    }

    let project = match desk.project.take().filter(|project| project.0 == index) {
        Some(project) => project,
        None => {
            desk.findings = None;
            (index, plan::load(batch, &run.file, &run.variant)?)
        }
    };
    let project = &desk.project.insert(project).1;
    let number = names::position("shot", &target.shot, project.shots.iter().map(Shot::name))?;
    let shot = &project.shots[number];
    let resized = target.platform.map(|_| Platform::resize(shot, target.size)).transpose()?;
    outcome.max_bytes = options.byte_limit();
    let written =
        export::write(resized.as_ref().unwrap_or(shot), &batch.destination().0.join(&path), &options, &|_, _| {})?;
    if !batch.no_check {
        let findings = match desk.findings.take().filter(|findings| findings.0 == number) {
            Some(findings) => findings,
            None => (number, check(shot)?.iter().map(|finding| json!(finding)).collect()),
        };
        outcome.findings = desk.findings.insert(findings).1.clone();
    }
    (outcome.status, outcome.frames, outcome.bytes) = (Status::Written, Some(written.frames), Some(written.bytes));
    outcome.notes = [&project.notes[..], &written.notes].concat();
    ledger.record(&path, ingredients, outcome.clone())
}
