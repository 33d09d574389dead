//! `limber fix`.

use clap::Args;
use serde_json::json;

use super::choices::among;
use super::options::{InputArgs, make_loops};
use super::paths::{Claims, files_for};
use crate::base::{Notes, Result, say};
use crate::check::Finding;
use crate::export::{BakeOptions, bake};
use crate::formats::bake_format;
use crate::motion::detect::frame_time;
use crate::repair::{Change, Repair};
use crate::scene::{RULES, Rule, Shot};

/// The fewest keys a second that keep a pinned foot still between them.
const LEAST_RATE: f64 = 60.0;

#[derive(Args)]
pub struct FixCommand {
    #[command(flatten)]
    input: InputArgs,
    /// A .glb, .bvh or .json file; with {shot} in it, one file for each shot
    #[arg(long, short, value_name = "PATH")]
    output: String,
    /// Shots or clips whose end must meet their start, beside those that say so; repeats, and takes commas, * and ?
    #[arg(long = "loop", value_name = "GLOB")]
    loops: Vec<String>,
    /// A rule whose findings are meant, and are left as they are; repeats
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = among("rule", RULES))]
    waive: Vec<Rule>,
    /// Print each finding before and after as JSON
    #[arg(long)]
    json: bool,
}

impl FixCommand {
    pub fn run(&self) -> Result<()> {
        let format = bake_format(self.output.as_ref())?;
        let mut project = self.input.load_as_data()?;
        make_loops(&self.loops, &mut project.shots)?;
        let mut claims = Claims::default();
        claims.protect(&project.files);
        let paths = files_for(&self.output, &project.shots);
        paths.iter().try_for_each(|(path, _)| claims.claim(path))?;

        let (mut shots, mut repairs) = (Vec::new(), Vec::new());
        for shot in &project.shots {
            shots.push(self.mend(shot, &mut repairs)?);
        }
        let notes = Notes::default();
        for (path, shots) in files_for(&self.output, &shots) {
            bake(&shots, format, &BakeOptions::default(), &path, &notes)?;
        }
        notes.show();
        self.report(&repairs.iter().flat_map(Repair::changes).collect::<Vec<_>>())?;
        paths.iter().filter(|_| !self.json).try_for_each(|(path, _)| super::print(path.display()))
    }

    fn mend(&self, shot: &Shot, repairs: &mut Vec<Repair>) -> Result<Shot> {
        let mut spec = shot.to_spec();
        spec.scene.waived.extend(&self.waive);
        spec.scene.duration = Some(shot.duration());
        // Part of a cycle would be written as a loop, and then have a seam.
        if spec.scene.looping.is_none()
            && shot.actors().iter().any(|actor| actor.motion.timing().endless)
            && !shot.composition()?.closes
        {
            spec.scene.looping = Some(false);
        }
        if self.input.options.settings().fps.is_none() {
            // A multiple of the clip's own rate keeps each of its keys.
            let own = shot.actors().iter().find_map(|actor| frame_time(&*actor.motion)).map_or(LEAST_RATE, f64::recip);
            spec.output.fps = own * (LEAST_RATE / own - 1e-3).ceil();
        }
        let asked = Shot::new(spec.clone())?;
        for (index, actor) in asked.actors().iter_enumerated() {
            if actor.spec.rigid.is_none() && actor.spec.ragdoll.is_none() {
                let repair = Repair::new(&asked, index)?;
                repair.apply(&mut spec.scene.actors[usize::from(index)]);
                repairs.push(repair);
            }
        }
        Shot::new(spec)
    }

    fn report(&self, changes: &[Change]) -> Result<()> {
        if self.json {
            let changes = changes.iter().map(|change| json!({ "before": change.before, "after": change.after }));
            super::print(json!({ "changes": changes.collect::<Vec<_>>() }))?;
        } else {
            changes.iter().filter_map(line).try_for_each(super::print)?;
        }
        let left: Vec<&Finding> = changes.iter().filter_map(|change| change.after).collect();
        let faults = left.iter().filter(|finding| finding.is_fault()).count();
        match changes.len() {
            0 => say!("nothing to mend"),
            all => say!(
                "mended {} of {all}; left: {faults} that fail check, {} minor",
                all - left.len(),
                left.len() - faults
            ),
        }
        Ok(())
    }
}

fn line(&Change { before, after }: &Change) -> Option<String> {
    let finding = before.or(after)?;
    let size =
        |side: Option<&Finding>| side.map_or(format!("under {}", finding.limit), |found| format!("{:.3}", found.value));
    let verdict = match after {
        None => "mended".to_owned(),
        Some(left) if left.is_fault() => format!("NOT MENDED; {}", left.cure),
        Some(_) => "minor".to_owned(),
    };
    let subject = finding.joint.as_deref().or(finding.actor.as_deref()).unwrap_or_default();
    let Finding { shot, t, unit, .. } = finding;
    Some(format!(
        "{shot} at {t:.2} s: {}: {subject} was {}, is {} {unit}: {verdict}",
        finding.rule.name(),
        size(before),
        size(after)
    ))
}
