//! One actor's motion, sampled densely for the rules to measure.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use super::Finding;
use super::body::Body;
use super::floor::{Floor, Played};
use super::threshold::{Measurement, Threshold, worst};
use crate::base::Lazy;
use crate::motion::MarkKind;
use crate::rig::{JointId, PerJoint, Rig};
use crate::scene::{Actor, ActorId, ActorJoint, ActorState, Rule, Shot, ShotState};

const EMOTE_ALLOWANCE: f32 = 0.25;

/// Samples a second, and the most in all.
const RATE: f64 = 120.0;
pub(super) const MOST_SAMPLES: f64 = 30_000.0;

/// Leg lengths above its foot under which a hip bears no weight on it.
const SEATED: f32 = 0.45;

/// Evenly spaced. The last is just before the end, where a repeating clip has not yet started over.
pub fn sample_times(duration: f64, most: f64) -> Vec<f64> {
    let steps = (duration * RATE - 1e-3).ceil().min(most);
    (0..=steps as usize).map(|step| (duration * step as f64 / steps.max(1.0)).min(duration - 1e-5).max(0.0)).collect()
}

pub struct Trace<'a> {
    pub shot: &'a Shot,
    pub index: ActorId,
    pub actor: &'a Actor,
    pub rig: &'a Rig,
    pub times: &'a [f64],
    pub states: &'a [ShotState],
    /// At each time, every joint in the shot's space.
    pub joints: Vec<PerJoint<Affine3A>>,
    pub body: Arc<Body>,
    /// For each sample, whether a jump that the script asks for comes before the next.
    pub is_cut: Vec<bool>,
    /// The length of a leg in the shot's space.
    pub unit: f32,
    /// Whether it plays a file's own motion, whose floor and hinges are known less exactly.
    pub is_recorded: bool,
    floor: Lazy<Floor<'a>>,
}

impl<'a> Trace<'a> {
    pub fn new(shot: &'a Shot, index: ActorId, times: &'a [f64], states: &'a [ShotState]) -> Self {
        let actor = &shot.actors()[index];
        let rig = shot.actors()[index].rig();
        let placed = |state: &ShotState| {
            state.actors[index].joints(rig).iter().map(|joint| state.actors[index].to_shot() * *joint).collect()
        };
        let scale =
            states.iter().map(|state| state.actors[index].placement.matrix3.y_axis.length()).fold(1e-9, f32::max);
        let scope = actor.motion.scope();
        let joints = states.par_iter().map(placed).collect();
        let has_contacts =
            states.iter().any(|state| state.actors[index].pose.limbs.iter().any(|limb| limb.contact.weight > 0.0));
        Self {
            shot,
            index,
            actor,
            rig,
            times,
            states,
            joints,
            body: Arc::new(Body::new(actor)),
            is_cut: cuts(shot, index, times),
            unit: rig.leg_length * scale,
            is_recorded: scope.travels && !(scope.standing && has_contacts),
            floor: Lazy::default(),
        }
    }

    /// Nothing for an actor that stands on none: a drawing, or a thing with no legs in a shot with no ground.
    pub fn floor(&self) -> Option<&Floor<'a>> {
        let ground = self.shot.spec().ground.as_ref();
        let make = || {
            let Self { actor, ref body, unit, is_recorded, .. } = *self;
            let states = self.samples().map(|sample| (self.times[sample], self.posed(sample))).collect();
            Floor::new(Played { actor, body: body.clone(), states, unit, is_recorded }, ground)
        };
        (!self.actor.spec.is_ground && (self.has_legs() || ground.is_some())).then(|| self.floor.get_or_make(make))
    }

    /// Whether its hips are up, and it has not sat down or fallen.
    pub fn is_on_feet(&self, sample: usize) -> bool {
        let height = |joint| self.floor().map_or(0.0, |floor| floor.over(self.position(sample, joint)).y);
        self.rig.legs().all(|(_, leg, _)| height(leg.upper) - height(leg.end) > SEATED)
    }

    pub fn has_legs(&self) -> bool {
        self.rig.legs().next().is_some() && !self.actor.spec.figure.is_flat()
    }

    pub fn samples(&self) -> std::ops::Range<usize> {
        0..self.times.len()
    }

    /// Seconds between samples.
    pub fn step(&self) -> f64 {
        self.times.get(1).copied().unwrap_or(1.0)
    }

    pub fn posed(&self, sample: usize) -> &'a ActorState {
        &self.states[sample].actors[self.index]
    }

    pub fn position(&self, sample: usize, joint: JointId) -> Vec3 {
        self.joints[sample][joint].translation.into()
    }

    /// A threshold as it is for a script's motion. A file's has the `slack`, and is minor up to `minor` for a person.
    pub fn threshold(&self, threshold: Threshold, slack: f32, minor: f32) -> Threshold {
        if self.is_recorded { threshold.eased(slack, minor * self.body.stature) } else { threshold }
    }

    /// Whether a joint is in a leg that a gait moves. A cartoon's sprint is a blur, and rightly so.
    pub fn is_in_gait(&self, joint: JointId) -> bool {
        let is_in_leg = self.rig.legs().any(|(_, leg, _)| self.rig.skeleton.is_within(joint, leg.upper));
        is_in_leg && !self.is_recorded && self.actor.motion.scope().travels
    }

    /// Leg lengths up to which a snap or a hop is minor, since an emote is drawn to be snappy.
    pub fn emote_allowance(&self) -> f32 {
        if !self.is_recorded && self.actor.motion.scope().standing { EMOTE_ALLOWANCE } else { 0.0 }
    }

    pub fn shows(&self, sample: usize) -> bool {
        self.actor.spec.visible.at(self.times[sample])
    }

    /// The worst of a measure over the times at which the actor shows.
    pub fn worst(&self, measure: impl Fn(usize) -> f32) -> Option<Measurement> {
        let shown = self.samples().filter(|&sample| self.shows(sample));
        worst(shown.map(|sample| Measurement { time: self.times[sample], value: measure(sample) }))
    }

    /// The sample at a measurement's time.
    pub fn sample_of(&self, measurement: &Measurement) -> usize {
        self.times.partition_point(|&time| time < measurement.time).min(self.times.len() - 1)
    }

    pub fn judge(
        &self,
        threshold: &Threshold,
        joint: Option<JointId>,
        measurement: Option<Measurement>,
    ) -> Option<Finding> {
        let skeleton = &self.rig.skeleton;
        // The end of a chain is named as the script named it.
        let shown =
            |joint| if threshold.rule == Rule::OutOfReach { joint } else { self.body.shown_for(skeleton, joint) };
        // A thing of one joint goes by its own name.
        let name = joint.filter(|_| skeleton.len() > 1).map(|joint| skeleton.name(shown(joint)));
        let finding = threshold.judge(self.shot, Some(&self.actor.spec.name), name, measurement)?;
        Some(Finding { place: joint.map(|joint| ActorJoint { actor: self.index, joint }), ..finding })
    }
}

fn cuts(shot: &Shot, actor: ActorId, times: &[f64]) -> Vec<bool> {
    let all = &shot.actors().raw;
    let leaders = if shot.world().is_led(actor) { all } else { std::slice::from_ref(&shot.actors()[actor]) };
    let mut is_cut = vec![false; times.len()];
    for mark in leaders.iter().flat_map(|actor| actor.marks(shot.duration())).filter(|mark| mark.kind == MarkKind::Jump)
    {
        // Rounding may put a jump on either side of a sample that is at its time.
        let [first, last] = [-1e-4, 1e-4].map(|slack| times.partition_point(|&time| time < mark.time + slack));
        is_cut[first.saturating_sub(1)..last].fill(true);
    }
    is_cut
}
