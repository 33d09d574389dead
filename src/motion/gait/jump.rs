//! The plan of a jump from both feet: crouch, push, a ballistic arc, and a landing that absorbs it.

use glam::Vec2;

use super::footsteps::StepLists;
use super::{GaitPlan, Posture, Spot, Swing, gravity_for, homes};
use crate::base::math;
use crate::motion::{BindContext, Timing};

#[derive(Clone, Copy, Debug)]
pub struct Jump {
    /// By default, 0.7 leg lengths.
    pub height: Option<f32>,
    pub distance: f32,
    /// How far the hips sink before and after, in leg lengths.
    pub crouch: f32,
}

const CROUCH_SECONDS: f64 = 0.32;
const RECOVERY_SECONDS: f64 = 0.4;

struct JumpPlan {
    jump: Jump,
    steps: StepLists,
    /// In leg lengths.
    height: f32,
    /// Seconds of the push, which the landing takes too, and of the flight.
    push: f64,
    flight: f64,
    /// How far the root moves during the push.
    run_up: f32,
}

impl Jump {
    pub(super) fn plan(&self, context: &BindContext) -> Box<dyn GaitPlan> {
        let leg = context.rig.leg_length;
        let height = self.height.unwrap_or(0.7 * leg);
        let gravity = gravity_for(leg);
        let launch = (2.0 * gravity * height).sqrt();
        // Steady acceleration over the crouch reaches the launch speed in this time.
        let push = f64::from(2.0 * self.crouch * leg / launch);
        let flight = f64::from(2.0 * launch / gravity);
        let run_up = (self.distance * (push / (2.0 * (flight + push))) as f32).clamp(-0.3 * leg, 0.3 * leg);
        let mut steps = StepLists::standing(&homes(&context.rig));
        for own in &mut steps.0 {
            let from = own[0].to;
            let lift = CROUCH_SECONDS + push;
            own.push(Swing { lift, land: lift + flight, from, to: from.beside(Vec2::Y * self.distance), hop: height });
        }
        Box::new(JumpPlan { jump: *self, steps: steps.closed(), height: height / leg, push, flight, run_up })
    }
}

impl JumpPlan {
    /// How far along the crouch, the push, the flight, the landing and the recovery are, each from 0 to 1.
    fn stages(&self, time: f64) -> [f32; 5] {
        let mut start = 0.0;
        [CROUCH_SECONDS, self.push, self.flight, self.push, RECOVERY_SECONDS].map(|seconds| {
            start += seconds;
            ((time - start + seconds) / seconds).clamp(0.0, 1.0) as f32
        })
    }
}

impl GaitPlan for JumpPlan {
    fn root(&self, time: f64) -> Spot {
        let [_, push, flight, landing, _] = self.stages(time);
        // Steady acceleration through the push and steady braking through the landing: two parabolas.
        let on_ground = push * push + landing * (2.0 - landing);
        Spot {
            at: Vec2::Y * (self.run_up * on_ground + (self.jump.distance - 2.0 * self.run_up) * flight),
            heading: 0.0,
        }
    }

    fn steps(&self, leg: usize, time: f64) -> [Swing; 2] {
        self.steps.around(leg, time)
    }

    fn posture(&self, time: f64) -> Posture {
        let [crouch, push, flight, landing, recovery] = self.stages(time);
        let down = math::smoothstep(crouch);
        let up = math::smoothstep(recovery);
        let sunk = down - push * push + landing * (2.0 - landing) - up;
        let rise = 4.0 * self.height * flight * (1.0 - flight) - self.jump.crouch * sunk;
        // The arms are thrown up through the push and come down through the landing, outlasting both.
        let over = |start: f64, seconds: f64| math::smoothstep(((time - start) / seconds) as f32);
        let thrown = over(CROUCH_SECONDS - 0.04, self.push + 0.3 * self.flight + 0.04);
        let dropped = over(CROUCH_SECONDS + self.push + 0.55 * self.flight, 0.45 * self.flight + self.push + 0.08);
        let arms_back = 50.0 * down - 170.0 * thrown + 85.0 * dropped + 35.0 * up;
        let lean = 24.0 * down - 27.0 * thrown + 21.0 * dropped - 18.0 * up;
        Posture { vigor: down - up, rise, lean, arms_back, ..Posture::default() }
    }

    fn timing(&self) -> Timing {
        Timing { duration: CROUCH_SECONDS + 2.0 * self.push + self.flight + RECOVERY_SECONDS, ..Timing::default() }
    }
}
