//! One actor's motion, sampled densely for the rules to measure.

use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use super::Finding;
use super::threshold::{Measurement, Threshold, worst};
use crate::frame::Item;
use crate::mesh::carrying_joints;
use crate::rig::{JointId, PerJoint, Rig};
use crate::scene::{Actor, ActorId, ActorState, Shot, ShotState};

/// Samples a second, and the most in all.
const RATE: f64 = 120.0;
const MOST_SAMPLES: f64 = 30_000.0;

/// Evenly spaced. The last is just before the end, where a repeating clip has not yet started over.
pub(super) fn times(shot: &Shot) -> Vec<f64> {
    let steps = (shot.duration() * RATE).ceil().min(MOST_SAMPLES);
    (0..=steps as usize)
        .map(|step| (shot.duration() * step as f64 / steps.max(1.0)).min(shot.duration() - 1e-5).max(0.0))
        .collect()
}

pub(super) struct Trace<'a> {
    pub shot: &'a Shot,
    pub index: ActorId,
    pub actor: &'a Actor,
    pub rig: &'a Rig,
    pub times: &'a [f64],
    pub states: &'a [ShotState],
    /// At each time, every joint in the shot's space.
    pub joints: Vec<PerJoint<Affine3A>>,
    /// The length of a leg in the shot's space.
    pub unit: f32,
    /// Whether it plays a file's own motion, whose floor and hinges are known less exactly.
    pub is_recorded: bool,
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
            unit: rig.leg_length * scale,
            is_recorded: scope.travels && !(scope.standing && has_contacts),
        }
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

    /// About the outermost points of its surface.
    pub fn outline(&self, sample: usize) -> Vec<Vec3> {
        self.actor
            .items(self.posed(sample), self.times[sample], self.actor.spec.figure.hull(), false)
            .iter()
            .flat_map(Item::points)
            .collect()
    }

    /// The nearest to a point of the bones that move the surface.
    pub fn nearest_joint(&self, sample: usize, point: Vec3) -> Option<JointId> {
        let parts = self.actor.spec.figure.hull().iter();
        let bones = parts.flat_map(|part| carrying_joints(part, &self.rig.skeleton));
        bones.min_by(|&a, &b| {
            self.position(sample, a).distance(point).total_cmp(&self.position(sample, b).distance(point))
        })
    }

    /// The worst of a measure over the times at which the actor shows.
    pub fn worst(&self, measure: impl Fn(usize) -> f32) -> Option<Measurement> {
        let shown = self.samples().filter(|&sample| self.actor.spec.visible.at(self.times[sample]));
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
        // A thing of one joint goes by its own name.
        let joint = if skeleton.len() > 1 { joint.map(|joint| skeleton.name(joint)) } else { None };
        threshold.judge(self.shot, Some(&self.actor.spec.name), joint, measurement)
    }
}
