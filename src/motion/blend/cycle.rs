//! One clip of a blend, and how its own time follows the shared phase.

use std::sync::Arc;

use glam::Vec3;

use crate::motion::Motion;
use crate::rig::{Pose, Rig};

/// A foot that swings through less than this many leg lengths is not taking steps.
const LEAST_STEP: f32 = 0.15;
pub const SAMPLES: usize = 240;

pub struct Cycle {
    pub motion: Arc<dyn Motion>,
    pub duration: f64,
    /// The share of the cycle at which the shared phase is 0. Without one, it keeps its own time, as an idle does.
    offset: Option<f64>,
    /// Its travel in one cycle, and where that starts.
    pub advance: Vec3,
    start: Vec3,
}

/// The share of a cycle at which the first leg is furthest forward, if it takes steps.
pub fn step_phase(rig: &Rig, motion: &dyn Motion) -> Option<f64> {
    let (_, leg, _) = rig.legs().next()?;
    let duration = motion.timing().duration;
    let spot = |sample: usize| {
        let mut pose = motion.pose(duration * sample as f64 / SAMPLES as f64);
        rig.settle(&mut pose);
        rig.skeleton.position(&pose.joints, leg.end) - rig.skeleton.position(&pose.joints, leg.upper)
    };
    let way = motion.pose(duration).travel.position - motion.pose(0.0).travel.position;
    let faced = match &rig.roles {
        Some(roles) if !motion.scope().standing => roles.facing * Vec3::Z,
        _ => Vec3::Z,
    };
    let ahead = if way.length() > LEAST_STEP * rig.leg_length { way.normalize() } else { faced };
    let reaches: Vec<f32> = (0..SAMPLES).map(|sample| spot(sample).dot(ahead)).collect();
    let furthest = (0..SAMPLES).max_by(|&a, &b| reaches[a].total_cmp(&reaches[b]))?;
    let swing = reaches[furthest] - reaches.iter().copied().fold(f32::MAX, f32::min);
    (swing > LEAST_STEP * rig.leg_length).then_some(furthest as f64 / SAMPLES as f64)
}

/// Makes the first cycle that shares the phase start at its own start. If none takes steps, all share it.
pub fn line_up(cycles: &mut [Cycle]) {
    let first = cycles.iter().find_map(|cycle| cycle.offset);
    for cycle in cycles {
        let offset = first.map_or(Some(0.0), |first| cycle.offset.map(|offset| (offset - first).rem_euclid(1.0)));
        cycle.offset = if cycle.duration > 0.0 { offset } else { None };
    }
}

impl Cycle {
    pub fn new(rig: &Rig, motion: Arc<dyn Motion>, phase: Option<f64>) -> Self {
        let duration = motion.timing().duration;
        let start = motion.pose(0.0).travel.position;
        let offset = phase.or_else(|| step_phase(rig, &*motion));
        let advance = motion.pose(duration).travel.position - start;
        Self { motion, duration, offset, advance, start }
    }

    pub fn is_shared(&self) -> bool {
        self.offset.is_some()
    }

    /// Its own time, at a shared phase and the blend's time.
    pub fn time(&self, phase: f64, time: f64) -> f64 {
        self.offset.map_or(time, |offset| (phase + offset) * self.duration)
    }

    /// The shared phase at one of its own times.
    pub fn phase(&self, time: f64) -> Option<f64> {
        self.offset.map(|offset| time / self.duration - offset)
    }

    /// Its pose with the steady part of its travel taken away.
    pub fn on_the_spot(&self, time: f64) -> Pose {
        let mut pose = self.motion.pose(time);
        if self.duration > 0.0 {
            pose.travel.position -= self.start + self.advance * (time / self.duration) as f32;
        }
        pose
    }
}
