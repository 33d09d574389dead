//! A motion as finished poses at even times, which can be edited and played again.

use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;

use crate::base::{Result, limits};
use crate::check::sample_times;
use crate::motion::{BindContext, Mark, MarkKind, Motion, Scope, Source, Timing};
use crate::rig::{Pose, Rig};
use crate::scene::Actor;

#[derive(Clone)]
pub struct Samples {
    pub times: Arc<[f64]>,
    /// With their contacts and touches solved.
    pub poses: Arc<[Pose]>,
    duration: f64,
    rig: Arc<Rig>,
    /// What they were taken from, which still has the keys and the events.
    source: Arc<dyn Motion>,
    /// The times of its deliberate jumps, in order.
    cuts: Arc<[f64]>,
}

impl Samples {
    pub fn of(actor: &Actor, duration: f64) -> Result<Self> {
        let (rig, source) = (actor.spec.figure.rig.clone(), actor.motion.clone());
        let times = sample_times(duration, f64::INFINITY);
        limits::check(times.len() * rig.skeleton.len(), limits::TABLE_VALUES, "joint poses to fix")?;
        let settled = |&time: &f64| {
            let mut pose = source.pose(time);
            rig.settle(&mut pose);
            pose
        };
        let poses: Vec<Pose> = times.par_iter().map(settled).collect();
        let jumps = source.marks(duration).into_iter().filter(|mark| mark.kind == MarkKind::Jump);
        let mut cuts: Vec<f64> = jumps.map(|mark| mark.time).collect();
        cuts.sort_by(f64::total_cmp);
        Ok(Self { times: times.into(), poses: poses.into(), duration, rig, source, cuts: cuts.into() })
    }

    fn settled(&self, time: f64) -> Pose {
        let next = self.times.partition_point(|&own| own <= time);
        let mut pose = self.poses[next.saturating_sub(1)].clone();
        if next == 0 || next == self.times.len() || time == self.times[next - 1] {
            return pose;
        }
        let (from, to) = (self.times[next - 1], self.times[next]);
        match self.cuts.get(self.cuts.partition_point(|&cut| cut <= from)).filter(|&&cut| cut <= to) {
            Some(&cut) if time >= cut => pose = self.poses[next].clone(),
            Some(_) => {}
            None => pose.blend(&self.poses[next], ((time - from) / (to - from)) as f32),
        }
        pose
    }

    /// Makes a finished pose ask for just what it has, so that solving it again changes nothing.
    fn unsettle(&self, pose: &mut Pose) {
        let skeleton = &self.rig.skeleton;
        for (limb, state) in self.rig.limbs.iter().zip(&mut pose.limbs) {
            state.touches.clear();
            state.avoid = 0.0;
            if state.contact.weight > 0.0 {
                state.contact.position = skeleton.position(&pose.joints, limb.end) * pose.body.scale().with_y(1.0);
                state.contact.rotation = skeleton.rotation(&pose.joints, limb.end);
            }
            if state.reach != 1.0 && state.reach > 0.0 {
                limb.lengthen(skeleton, &mut pose.joints, 1.0 / state.reach);
            }
        }
        // Body motion stays what it was, since as a layer only that lifts the feet of the motion below.
        self.rig.shift_body(&mut pose.joints, -pose.body.shift * self.rig.leg_length);
        if pose.body.angles != Vec3::ZERO {
            self.rig.turn_body(&mut pose.joints, pose.body.rotation().conjugate());
        }
    }
}

impl Source for Samples {
    fn bind(&self, _: &BindContext) -> Result<Arc<dyn Motion>> {
        Ok(Arc::new(self.clone()))
    }
}

impl Motion for Samples {
    fn pose(&self, time: f64) -> Pose {
        let repeats = self.source.timing().endless && self.duration > 0.0 && !(0.0..=self.duration).contains(&time);
        let cycles = if repeats { (time / self.duration).floor() } else { 0.0 };
        let mut pose = self.settled(time - cycles * self.duration);
        if cycles != 0.0 {
            let way: Vec3 = self.poses[self.poses.len() - 1].travel.position - self.poses[0].travel.position;
            pose.travel.position += way * cycles as f32;
        }
        self.unsettle(&mut pose);
        pose
    }

    fn timing(&self) -> Timing {
        self.source.timing()
    }

    /// A repair may move joints that the source left alone.
    fn scope(&self) -> Scope {
        let mut scope = self.source.scope();
        for joint in self.rig.limbs.iter().flat_map(|limb| limb.joints()).chain([self.rig.trunk]) {
            let untouched = scope.basis(&self.rig).pose.joints[joint];
            scope.joints[joint] |= self.poses.iter().any(|pose| pose.joints[joint] != untouched);
        }
        for (index, limb) in self.rig.limbs.iter_enumerated() {
            scope.limbs[index] |= !limb.is_leg && scope.joints[limb.upper];
        }
        scope
    }

    fn marks(&self, until: f64) -> Vec<Mark> {
        self.source.marks(until)
    }
}
