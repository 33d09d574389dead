//! Letters that pop up or wave one after another. Each is a joint below the first, in the order of reading.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::Vec3;

use super::{BindContext, Mark, Motion, Scope, Source, Timing};
use crate::base::{Result, math};
use crate::rig::{Pose, Rig};

/// Seconds that a letter takes to pop up; the most between two letters; and the most from the first to the last.
const POP_SECONDS: f64 = 0.22;
const POP_GAP: f64 = 0.06;
const POP_SPREAD: f64 = 0.5;
/// How strongly a letter overshoots, as in the ease `out_back`.
const POP_BACK: f32 = 2.6;
/// Cycles by which each letter of a wave trails the one before, and its rise in ems.
const WAVE_LAG: f64 = 0.13;
const WAVE_RISE: f32 = 0.11;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LetterStyle {
    Pop,
    Wave,
}

#[derive(Clone)]
pub struct LetterMotion {
    pub style: LetterStyle,
    /// The em, in meters.
    pub size: f32,
    /// The seconds in a cycle of the wave.
    pub period: f64,
    /// For each text in turn, the number of its letters, and the times at which it appears.
    pub texts: Vec<(usize, Vec<f64>)>,
}

struct BoundLetters {
    letters: LetterMotion,
    rig: Arc<Rig>,
}

impl Source for LetterMotion {
    fn bind(&self, context: &BindContext) -> Result<Arc<dyn Motion>> {
        Ok(Arc::new(BoundLetters { letters: self.clone(), rig: context.rig.clone() }))
    }
}

fn pop_gap(letters: usize) -> f64 {
    POP_GAP.min(POP_SPREAD / letters as f64)
}

impl Motion for BoundLetters {
    fn pose(&self, time: f64) -> Pose {
        let LetterMotion { style, size, period, texts } = &self.letters;
        let mut pose = self.rig.base.pose.clone();
        let mut joints = pose.joints.iter_mut().skip(1);
        for (count, starts) in texts {
            let start = starts.iter().copied().rfind(|&start| start <= time + 1e-9).unwrap_or(0.0);
            for (index, joint) in joints.by_ref().take(*count).enumerate() {
                if *style == LetterStyle::Wave {
                    joint.translation.y +=
                        size * WAVE_RISE * libm::sin(TAU * (time / period - index as f64 * WAVE_LAG)) as f32;
                    continue;
                }
                let share = (time - start - index as f64 * pop_gap(*count)) / POP_SECONDS;
                let left = (share.clamp(0.0, 1.0) - 1.0) as f32;
                joint.scale = Vec3::splat((1.0 + left * left * math::lerp(POP_BACK, -1.0, -left)).max(1e-4));
            }
        }
        pose
    }

    fn timing(&self) -> Timing {
        let LetterMotion { style, period, texts, .. } = &self.letters;
        if *style == LetterStyle::Wave {
            return Timing { duration: *period, endless: true, sustain: None };
        }
        let end = |(count, starts): &(usize, Vec<f64>)| starts.last().unwrap_or(&0.0) + *count as f64 * pop_gap(*count);
        Timing { duration: texts.iter().map(end).fold(0.0, f64::max) + POP_SECONDS, ..Timing::default() }
    }

    fn scope(&self) -> Scope {
        Scope::filled(&self.rig, true)
    }

    /// A still shows all the letters.
    fn marks(&self, until: f64) -> Vec<Mark> {
        let time = self.timing().duration.min(until);
        Vec::from_iter((self.letters.style == LetterStyle::Pop).then_some(Mark { time, kind: super::MarkKind::Poster }))
    }
}
