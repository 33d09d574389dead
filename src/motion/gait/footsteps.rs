//! The plan of a gait whose every step is given.

use glam::Vec2;

use super::{GaitPlan, Posture, Spot, Swing, homes, leg_named};
use crate::base::{Error, Origin, Result, math};
use crate::motion::{BindContext, Timing};

#[derive(Clone, Debug)]
pub struct Footstep {
    /// When the foot lands.
    pub time: f64,
    pub leg: String,
    /// The x and z of the ankle.
    pub at: Vec2,
    /// Radians to its left from +z.
    pub heading: f32,
    /// Seconds in the air.
    pub swing: f64,
    pub origin: Origin,
}

/// How much longer than a swing the body takes to shift with it, on each side, as a share of the swing.
const SHIFT_OVERHANG: f64 = 0.6;

/// A step that never happens, to stand before the first and after the last.
pub(super) fn no_step(spot: Spot, time: f64) -> Swing {
    Swing { lift: time, land: time + 1.0, from: spot, to: spot, hop: 0.0 }
}

/// Each leg's steps, between two that never happen.
pub(super) struct StepLists(pub Vec<Vec<Swing>>);

impl StepLists {
    pub fn standing(homes: &[Vec2]) -> Self {
        Self(homes.iter().map(|&at| vec![no_step(Spot { at, heading: 0.0 }, -1e6)]).collect())
    }

    pub fn closed(mut self) -> Self {
        for steps in &mut self.0 {
            steps.push(no_step(steps[steps.len() - 1].to, 1e6));
        }
        self
    }

    pub fn around(&self, leg: usize, time: f64) -> [Swing; 2] {
        let steps = &self.0[leg];
        let next = steps.partition_point(|step| step.land <= time).clamp(1, steps.len() - 1);
        [steps[next - 1], steps[next]]
    }
}

struct FootstepPlan {
    steps: StepLists,
    homes: Vec<Vec2>,
    leg_length: f32,
    duration: f64,
}

pub(super) fn plan(footsteps: &[Footstep], context: &BindContext) -> Result<Box<dyn GaitPlan>> {
    let homes = homes(&context.rig);
    let side = if context.mirror { -1.0 } else { 1.0 };
    let mut steps = StepLists::standing(&homes);
    let mut duration: f64 = 0.0;
    for footstep in footsteps {
        let own = &mut steps.0[leg_named(context, &footstep.leg, &footstep.origin)?];
        let last = own[own.len() - 1];
        let lift = footstep.time - footstep.swing;
        if lift < last.land + 0.01 {
            let message = format!(
                "this step would lift at {lift:.2} s, before the foot has landed from its last at {:.2} s",
                last.land
            );
            return Err(Error::new(format!("{message}; land later, or give a shorter swing")).at(&footstep.origin));
        }
        let to = Spot { at: footstep.at * Vec2::new(side, 1.0), heading: footstep.heading * side };
        own.push(Swing { lift, land: footstep.time, from: last.to, to, hop: 0.0 });
        duration = duration.max(footstep.time + SHIFT_OVERHANG * footstep.swing);
    }
    Ok(Box::new(FootstepPlan { steps: steps.closed(), homes, leg_length: context.rig.leg_length, duration }))
}

impl GaitPlan for FootstepPlan {
    /// The body is over the middle of its feet, and follows each step more gently than the foot makes it.
    fn root(&self, time: f64) -> Spot {
        let mut root = Spot::default();
        for (steps, &home) in self.steps.0.iter().zip(&self.homes) {
            for step in steps {
                let overhang = SHIFT_OVERHANG * (step.land - step.lift);
                let done =
                    math::smoothstep(((time - step.lift + overhang) / (step.land - step.lift + 2.0 * overhang)) as f32);
                let share = done / self.homes.len() as f32;
                root.at += (step.to.beside(-home).at - step.from.beside(-home).at) * share;
                root.heading += (step.to.heading - step.from.heading) * share;
            }
        }
        root
    }

    fn steps(&self, leg: usize, time: f64) -> [Swing; 2] {
        self.steps.around(leg, time)
    }

    fn posture(&self, time: f64) -> Posture {
        let pace = self.root(time + 0.15).at.distance(self.root(time - 0.15).at) / (0.3 * self.leg_length);
        let vigor = math::smoothstep(pace);
        Posture { vigor, lean: 2.0 * vigor, ..Posture::default() }
    }

    fn timing(&self) -> Timing {
        Timing { duration: self.duration, ..Timing::default() }
    }
}
