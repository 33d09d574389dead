//! The path of the target's hips and feet through a whole motion, in the actor's box.

use glam::{Quat, Vec3};
use rayon::prelude::*;

use super::SUPPORTS;
use super::copied::Copied;
use super::foot_lock::FootPlacement;
use super::grounding::Grounding;
use super::hands::{self, Spread};
use super::source_motion::SourceMotion;
use super::stances::Stances;
use super::supports::{Pin, Rests};
use super::transfer::Transfer;
use crate::base::{Bounds, math};
use crate::motion::event::BuiltInEvent;
use crate::motion::signal::{envelope, smoothed};
use crate::motion::{Mark, detect};

/// Hips that stay within this many leg lengths of one spot are swaying, not travelling.
const SWAY: f32 = 1.0;
/// Seconds of a cycle that are planned before and after it, so that its ends meet.
const MARGIN: f64 = 1.5;

/// Leg lengths above a hand or a knee at which feet are off the floor. Their thickness is only an estimate.
const RAISED_FEET: f32 = 0.1;
/// Seconds on either side over which an arm gives way.
const SPREAD_EASE: f64 = 0.2;

#[derive(Clone, Copy)]
pub struct TrajectoryPoint {
    pub hips: Vec3,
    pub travel: Vec3,
    pub feet: [FootPlacement; 2],
    pub spreads: [Spread; 2],
    /// The rotation vector by which the whole body leans further than the performer's.
    pub lean: Vec3,
    pub pins: [Pin; SUPPORTS],
}

pub struct Trajectory {
    /// From time 0 to the end, `step` seconds apart.
    samples: Vec<TrajectoryPoint>,
    step: f64,
    /// The travel of one cycle.
    pub advance: Vec3,
    pub landings: Vec<Mark>,
}

impl Trajectory {
    pub fn new(source: &SourceMotion, transfer: &Transfer, avoid: bool) -> Self {
        let target = &transfer.target;
        let duration = source.timing.duration;
        let (steps, step) = source.grid();
        let margin = if source.closes { steps * (MARGIN / duration).ceil() as usize } else { 0 };
        let (mut copied, advance) = copy_all(source, transfer, margin, |_| Vec3::ZERO);
        let floor = find_floor(&copied);
        let stances = find_stances(&copied, floor, step);
        let rests = Rests::find(&copied, floor, step);
        let mut leans = vec![Vec3::ZERO; copied.len()];
        if !rests.is_empty() {
            leans = rests.leans(target, &copied, &stances);
            copied = copy_all(source, transfer, margin, |index| leans[margin + index]).0;
        }
        let Grounding { hips, feet, pins, .. } =
            Grounding::new(&source.humanoid, target, &copied, &stances, &rests, step);
        let spread = |index: usize| {
            let mut pose = transfer.pose(&source.at(index as f64 * step));
            target.rig.skeleton.turn(
                &mut pose.joints,
                target.roles.pelvis,
                Quat::from_scaled_axis(leans[margin + index]),
            );
            let shift = Vec3::Y * hips[margin + index].y - target.hips(&pose);
            target.rig.skeleton.shift(&mut pose.joints, target.roles.pelvis, shift);
            [0, 1].map(|side| hands::find(target, &mut pose.joints, side))
        };
        let needed: Vec<[Spread; 2]> =
            (0..=steps).into_par_iter().map(|index| if avoid { spread(index) } else { [[0.0; 2]; 2] }).collect();
        let eased = |side: usize, stage: usize| {
            let angles =
                (0..hips.len()).map(|index| needed[if source.closes { index % steps } else { index }][side][stage]);
            envelope(&angles.collect::<Vec<_>>(), (SPREAD_EASE / step) as usize)
        };
        let spreads = [0, 1].map(|side| [0, 1].map(|stage| eased(side, stage)));
        let advance = advance * target.rig.leg_length;
        let travel = if source.closes {
            (0..hips.len()).map(|index| advance * (index as f32 - margin as f32) / steps as f32).collect()
        } else {
            open_travel(&hips, target.rig.leg_length, step)
        };
        let point = |index: usize| TrajectoryPoint {
            hips: hips[index],
            travel: travel[index],
            feet: [feet[0][index], feet[1][index]],
            // A hand that rests is where it should be.
            spreads: [0, 1]
                .map(|side| spreads[side].each_ref().map(|angles| angles[index] * (1.0 - pins[index][side].weight))),
            lean: leans[index],
            pins: pins[index],
        };
        let mut landings = Vec::new();
        for (side, stances) in stances.iter().enumerate() {
            let kind = BuiltInEvent::Footfall.of(&target.leg(side).name);
            let starts = stances
                .spans
                .iter()
                .map(|span| span.start)
                .filter(|start| (margin.max(1)..margin + steps).contains(start));
            landings.extend(starts.map(|start| Mark { time: (start - margin) as f64 * step, kind: kind.clone() }));
        }
        Self { samples: (margin..=margin + steps).map(point).collect(), step, advance, landings }
    }

    pub fn at(&self, time: f64) -> TrajectoryPoint {
        let place = time / self.step;
        let last = self.samples.len() - 1;
        let index = (place as usize).min(last);
        let from = &self.samples[index];
        let to = &self.samples[(index + 1).min(last)];
        let share = (place - index as f64) as f32;
        TrajectoryPoint {
            hips: from.hips.lerp(to.hips, share),
            travel: from.travel.lerp(to.travel, share),
            lean: from.lean.lerp(to.lean, share),
            pins: std::array::from_fn(|support| from.pins[support].blend(&to.pins[support], share)),
            feet: [0, 1].map(|side| from.feet[side].blend(&to.feet[side], share)),
            spreads: [0, 1]
                .map(|side| [0, 1].map(|stage| math::lerp(from.spreads[side][stage], to.spreads[side][stage], share))),
        }
    }
}

/// The root motion of a clip that is no cycle: the way of the hips over the ground, without their sway.
fn open_travel(hips: &[Vec3], leg_length: f32, step: f64) -> Vec<Vec3> {
    let on_ground: Vec<Vec3> = hips.iter().map(|hips| hips.with_y(0.0)).collect();
    if Bounds::around(on_ground.iter().copied()).size().length() < SWAY * leg_length {
        return vec![Vec3::ZERO; hips.len()];
    }
    smoothed(&on_ground, detect::SWAY / step)
}

/// Every sample, starting from the origin, and the travel from the first to the last. A cycle has `margin` more on each
/// side. `lean` gives a rotation vector for each sample.
fn copy_all(
    source: &SourceMotion,
    transfer: &Transfer,
    margin: usize,
    lean: impl Fn(usize) -> Vec3 + Sync,
) -> (Vec<Copied>, Vec3) {
    let (steps, step) = source.grid();
    let copy = |index: usize| Copied::at(source, transfer, index as f64 * step, Quat::from_scaled_axis(lean(index)));
    let once: Vec<Copied> = (0..=steps).into_par_iter().map(copy).collect();
    let start = once[0].hips.with_y(0.0);
    let advance = (once[steps].hips - once[0].hips).with_y(0.0);
    let repeated = |index: usize| {
        if source.closes {
            once[index % steps].moved(advance * ((index / steps) as f32 - (margin / steps) as f32) - start)
        } else {
            once[index].moved(-start)
        }
    };
    ((0..=steps + 2 * margin).map(repeated).collect(), advance)
}

/// The height of the performer's floor. In a handstand no foot is on it.
fn find_floor(copied: &[Copied]) -> f32 {
    let lowest = |copied: &Copied| {
        let feet = copied.soles[0].lowest.min(copied.soles[1].lowest);
        let others = copied.undersides.iter().map(|point| point.y).fold(f32::MAX, f32::min);
        if others < feet - RAISED_FEET { others } else { feet }
    };
    let mut heights: Vec<f32> = copied.iter().map(lowest).collect();
    heights.sort_by(f32::total_cmp);
    // Not the very lowest, which may be a glitch.
    heights[heights.len() / 20]
}

fn find_stances(copied: &[Copied], floor: f32, step: f64) -> [Stances; 2] {
    let hips: Vec<Vec3> = copied.iter().map(|copied| copied.hips).collect();
    [0, 1].map(|side| {
        Stances::find(&copied.iter().map(|copied| copied.soles[side]).collect::<Vec<_>>(), &hips, floor, step)
    })
}
