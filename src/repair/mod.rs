//! Mending what `check` finds in a clip, with the least change that does.
//!
//! The clip is sampled into poses. Each stage measures them as `check` does, and edits only where it finds its fault.
//! A stage can undo another's work, so they run in rounds, and the best round is kept.

mod continuity;
mod edit;
mod feet;
mod hands;
mod height;
mod outcome;
mod range;
mod samples;
mod source;

use std::sync::Arc;

use rayon::prelude::*;

use crate::base::Result;
use crate::check::{Finding, Trace, check_motion};
use crate::motion::Layers;
use crate::rig::Pose;
use crate::scene::{ActorId, ActorSpec, Rule, Shot, ShotSpec};
use edit::Edit;
pub use outcome::Change;
use outcome::Score;
use samples::Samples;
pub use source::Fix;

/// The rules whose findings a stage mends, and the stage. It returns whether it changed anything.
type Stage = (&'static [Rule], fn(&mut Edit) -> Result<bool>);

/// What moves the whole body comes before what holds a foot or a hand in its place.
const STAGES: [Stage; 10] = [
    (&[Rule::Jump, Rule::Spin], continuity::remove_pops),
    (&[Rule::Jitter], continuity::remove_jitter),
    (&[Rule::JointRange], range::limit),
    (&[Rule::LoopSeam], continuity::close_loop),
    (&[Rule::Floating], height::land),
    (&[Rule::Flight], height::follow_arcs),
    (&[Rule::GroundPenetration], height::lift),
    (&[Rule::FootSlide], feet::step),
    (&[Rule::FootSlide], feet::pin),
    (&[Rule::HandInside], hands::take_out),
];
const MOST_ROUNDS: usize = 4;

pub struct Repair {
    /// Nothing if the actor's motion is best left as it is.
    mended: Option<Samples>,
    before: Vec<Finding>,
    pub after: Vec<Finding>,
}

/// One actor of a shot, being mended.
struct Subject {
    /// Without what is simulated, which no stage changes.
    shot: ShotSpec,
    actor: ActorId,
    original: Samples,
    is_cycle: bool,
}

impl Repair {
    /// Mends one actor's motion as it plays in a shot. What the shot waives is left alone.
    pub fn new(shot: &Shot, actor: ActorId) -> Result<Self> {
        let subject = Subject::new(shot, actor)?;
        let before = subject.findings(&subject.shot)?;
        let mut best = Self { mended: None, after: before.clone(), before };
        let used = best.try_stages(&subject, None)?;
        // What is left may be one stage's doing, and then the others are better without it.
        for skipped in used.iter().filter(|_| used.len() > 1) {
            if best.mended.is_none() || best.score(&best.after).has_new_findings() {
                best.try_stages(&subject, Some(*skipped))?;
            }
        }
        Ok(best)
    }

    fn score(&self, findings: &[Finding]) -> Score {
        Score::new(&self.before, findings)
    }

    /// Keeps whatever is better than the best so far. Returns the stages that changed anything.
    fn try_stages(&mut self, subject: &Subject, skipped: Option<usize>) -> Result<Vec<usize>> {
        let mut samples = subject.original.clone();
        let mut findings = self.before.clone();
        let mut used = Vec::new();
        for _ in 0..MOST_ROUNDS {
            let earlier_uses = used.len();
            for (index, (rules, stage)) in STAGES.iter().enumerate().filter(|(index, _)| Some(*index) != skipped) {
                let is_found = findings.iter().any(|finding| rules.contains(&finding.rule));
                // Nearly any change can leave a foot sliding.
                let follows = used.len() > earlier_uses
                    && rules[0] == Rule::FootSlide
                    && !rules[0].is_among(&subject.shot.scene.waived);
                if (is_found || follows) && subject.edit(&mut samples, *stage)? {
                    used.push(index);
                }
            }
            if used.len() == earlier_uses {
                break;
            }
            if subject.is_cycle {
                subject.edit(&mut samples, continuity::keep_cycle)?;
            }
            let earlier = std::mem::replace(&mut findings, subject.findings(&subject.playing(&samples))?);
            if self.score(&findings) < self.score(&self.after) {
                (self.mended, self.after) = (Some(samples.clone()), findings.clone());
            } else if self.score(&findings) >= self.score(&earlier) && self.mended.is_some() {
                break;
            }
        }
        used.sort_unstable();
        used.dedup();
        Ok(used)
    }

    /// Gives the mended motion to the actor that it was made for.
    pub fn apply(&self, actor: &mut ActorSpec) {
        self.mended.iter().for_each(|mended| play(actor, mended));
    }

    pub fn changes(&self) -> Vec<Change<'_>> {
        outcome::changes(&self.before, &self.after)
    }
}

fn play(actor: &mut ActorSpec, samples: &Samples) {
    actor.motion = Layers { bottom: Some(Arc::new(samples.clone())), layers: Vec::new() };
    actor.poses.clear();
}

impl Subject {
    fn new(whole: &Shot, actor: ActorId) -> Result<Self> {
        let mut shot = whole.to_spec();
        shot.scene.duration = Some(whole.duration());
        shot.scene.effects.clear();
        shot.scene.guides.clear();
        shot.scene.overlays.clear();
        for actor in &mut shot.scene.actors {
            actor.springs.clear();
            actor.wear.clear();
        }
        let original = Samples::of(&whole.actors()[actor], whole.duration())?;
        let is_cycle = continuity::ends_as_it_began(whole.actors()[actor].rig(), &original.poses);
        Ok(Self { shot, actor, original, is_cycle })
    }

    fn playing(&self, samples: &Samples) -> ShotSpec {
        let mut shot = self.shot.clone();
        play(&mut shot.scene.actors[usize::from(self.actor)], samples);
        shot
    }

    fn traced<T>(&self, shot: &ShotSpec, measure: impl FnOnce(&Trace) -> Result<T>) -> Result<T> {
        let shot = Shot::new(shot.clone())?;
        let times = &self.original.times;
        let states: Vec<_> = times.par_iter().map(|&time| shot.state(time)).collect();
        measure(&Trace::new(&shot, self.actor, times, &states))
    }

    fn findings(&self, shot: &ShotSpec) -> Result<Vec<Finding>> {
        let mut findings = self.traced(shot, check_motion)?;
        findings.retain(|finding| !finding.rule.is_among(&shot.scene.waived));
        Ok(findings)
    }

    fn edit(&self, samples: &mut Samples, stage: fn(&mut Edit) -> Result<bool>) -> Result<bool> {
        let mut poses: Vec<Pose> = samples.poses.to_vec();
        let has_changed = self.traced(&self.playing(samples), |trace| {
            stage(&mut Edit { trace, poses: &mut poses, is_cycle: self.is_cycle })
        })?;
        if has_changed {
            samples.poses = poses.into();
        }
        Ok(has_changed)
    }
}
