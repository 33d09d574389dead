//! The angles of stored poses. What is carried from one pose to the next is its difference from the motion below.

use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::PI;
use std::sync::Arc;

use glam::Quat;

use super::angles::PoseTarget;
use super::{StoredPose, is_still};
use crate::base::{Result, math};
use crate::curve::Ease;
use crate::motion::{BindContext, Mark, Motion, Scope, Timing};
use crate::rig::{LimbPose, Pose, Rig};

/// A change to one joint or limb. `weight` is how far that is taken out of the hands of its contact.
#[derive(Clone, Copy)]
struct Adjustment {
    turn: Quat,
    fold: f32,
    weight: f32,
}

struct Correction {
    time: f64,
    fade: f64,
    ease: Ease,
    adjustment: Adjustment,
}

struct Corrected {
    below: Arc<dyn Motion>,
    rig: Arc<Rig>,
    period: Option<f64>,
    /// Each list is in time order.
    members: BTreeMap<PoseTarget, Vec<Correction>>,
}

impl Adjustment {
    const NONE: Self = Self { turn: Quat::IDENTITY, fold: 0.0, weight: 0.0 };

    fn blend(self, other: Self, share: f32) -> Self {
        Self {
            turn: math::slerp(self.turn, other.turn, share),
            fold: math::lerp(self.fold, other.fold, share),
            weight: math::lerp(self.weight, other.weight, share.clamp(0.0, 1.0)),
        }
    }
}

/// The poses are in time order.
pub fn corrected(poses: &[&StoredPose], below: Arc<dyn Motion>, context: &BindContext) -> Result<Arc<dyn Motion>> {
    let rig = &context.rig;
    let mut adjustments: Vec<BTreeMap<PoseTarget, Adjustment>> = Vec::new();
    for StoredPose { time, targets, origin, .. } in poses {
        let joints = below.pose(*time).joints;
        let adjustment = |(name, angles): (&String, _)| {
            let member = PoseTarget::named(rig, name, angles).map_err(|error| error.at(origin))?;
            let from = member.shape(rig, &joints);
            let to = member.shape_for(rig, angles, from.fold);
            Ok((
                member,
                Adjustment { turn: to.rotation * from.rotation.conjugate(), fold: to.fold - from.fold, weight: 1.0 },
            ))
        };
        adjustments.push(targets.iter().map(adjustment).collect::<Result<_>>()?);
    }
    let at_rest = is_still(below.timing()).then_some(Adjustment::NONE);
    let corrections = |member: PoseTarget| {
        let correction = |(pose, own): (&&StoredPose, &BTreeMap<PoseTarget, Adjustment>)| {
            let adjustment = own.get(&member).copied().or(at_rest)?;
            Some(Correction { time: pose.time, fade: pose.fade, ease: pose.ease(), adjustment })
        };
        (member, poses.iter().zip(&adjustments).filter_map(correction).collect())
    };
    let members = BTreeSet::from_iter(adjustments.iter().flat_map(BTreeMap::keys).copied());
    let members = members.into_iter().map(corrections).collect();
    Ok(Arc::new(Corrected { below, rig: rig.clone(), period: context.period, members }))
}

fn adjustment_at(corrections: &[Correction], time: f64) -> Adjustment {
    let next = corrections.partition_point(|correction| correction.time <= time);
    let [from, to] = [next.max(1) - 1, next.min(corrections.len() - 1)].map(|index| &corrections[index]);
    if from.time < to.time {
        return from.adjustment.blend(to.adjustment, from.ease.at((time - from.time) / (to.time - from.time)) as f32);
    }
    // Times in a file are rounded, and a pose with no fade must still reach its frame.
    let away = ((time - to.time).abs() - 1e-4).max(0.0);
    Adjustment::NONE.blend(to.adjustment, 1.0 - math::smoothstep((away / to.fade.max(1e-9)) as f32))
}

impl Motion for Corrected {
    fn pose(&self, time: f64) -> Pose {
        let mut pose = self.below.pose(time);
        let rig = &*self.rig;
        // In a loop, a pose near one end fades across the seam.
        let times = [time - self.period.unwrap_or(0.0), time + self.period.unwrap_or(0.0), time];
        for (&member, corrections) in &self.members {
            let adjustments = times.map(|time| adjustment_at(corrections, time));
            let strongest = adjustments.into_iter().max_by(|a, b| a.weight.total_cmp(&b.weight));
            let Some(Adjustment { turn, fold, weight }) = strongest.filter(|strongest| strongest.weight > 0.0) else {
                continue;
            };
            let below = member.shape(rig, &pose.joints);
            let rotation = (turn * below.rotation).normalize();
            match member {
                PoseTarget::Joint(joint) => pose.joints[joint].rotation = rotation,
                PoseTarget::Limb(limb) => {
                    let fold = (below.fold + fold).clamp(below.fold.min(0.0), PI);
                    rig.limbs[limb].write(&rig.skeleton, &mut pose.joints, LimbPose::from_frame(rotation, fold));
                    // A foot with no contact at all would be pinned where it is by body motion from above.
                    pose.limbs[limb].contact.weight *= (1.0 - weight).max(1e-6);
                    pose.limbs[limb].blend_touches(&[], 1.0 - weight, 0.0);
                }
            }
        }
        pose
    }

    fn timing(&self) -> Timing {
        self.below.timing()
    }

    fn scope(&self) -> Scope {
        self.below.scope()
    }

    fn marks(&self, until: f64) -> Vec<Mark> {
        self.below.marks(until)
    }
}
