//! The path of the target's hips and feet through a whole motion, in the actor's box.

use glam::Vec3;
use rayon::prelude::*;

use super::copied::Copied;
use super::foot_lock::FootPlacement;
use super::grounding::Grounding;
use super::hands::{self, Spread};
use super::source_motion::SourceMotion;
use super::stances::Stances;
use super::transfer::Transfer;
use crate::base::{Bounds, math};
use crate::motion::Mark;
use crate::motion::event::BuiltInEvent;
use crate::motion::signal::{envelope, smoothed};

/// Hips that stay within this many leg lengths of one spot are swaying, not travelling.
const SWAY: f32 = 1.0;
/// Seconds of a cycle that are planned before and after it, so that its ends meet.
const MARGIN: f64 = 1.5;
/// Seconds of blur that tell travel from sway.
const TRAVEL_BLUR: f64 = 0.3;
/// Seconds on either side over which an arm gives way.
const SPREAD_EASE: f64 = 0.2;

#[derive(Clone, Copy)]
pub struct TrajectoryPoint {
    pub hips: Vec3,
    pub travel: Vec3,
    pub feet: [FootPlacement; 2],
    pub spreads: [Spread; 2],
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
        let copy = |index: usize| Copied::at(source, transfer, index as f64 * step);
        let once: Vec<Copied> = (0..=steps).into_par_iter().map(copy).collect();
        let start = once[0].hips.with_y(0.0);
        let advance = (once[steps].hips - once[0].hips).with_y(0.0);
        let margin = if source.closes { steps * (MARGIN / duration).ceil() as usize } else { 0 };
        let repeated = |index: usize| {
            if source.closes {
                once[index % steps].moved(advance * ((index / steps) as f32 - (margin / steps) as f32) - start)
            } else {
                once[index].moved(-start)
            }
        };
        let copied: Vec<Copied> = (0..=steps + 2 * margin).map(repeated).collect();

        let stances = find_stances(&copied, step);
        let Grounding { hips, feet, .. } = Grounding::new(&source.humanoid, target, &copied, &stances, step);
        let spread = |index: usize| {
            let mut pose = transfer.pose(&source.at(index as f64 * step));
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
            spreads: spreads.each_ref().map(|stages| stages.each_ref().map(|angles| angles[index])),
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
    smoothed(&on_ground, TRAVEL_BLUR / step)
}

fn find_stances(copied: &[Copied], step: f64) -> [Stances; 2] {
    let mut heights: Vec<f32> =
        copied.iter().map(|copied| copied.soles[0].lowest.min(copied.soles[1].lowest)).collect();
    heights.sort_by(f32::total_cmp);
    // Not the very lowest, which may be a glitch.
    let floor = heights[heights.len() / 20];
    let hips: Vec<Vec3> = copied.iter().map(|copied| copied.hips).collect();
    [0, 1].map(|side| {
        Stances::find(&copied.iter().map(|copied| copied.soles[side]).collect::<Vec<_>>(), &hips, floor, step)
    })
}
