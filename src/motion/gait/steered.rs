//! A walk that is steered live, and so plans only one step ahead.
//!
//! Its rhythm and posture are those of a steady walk at the present speed. Only the footprints are its own: a foot
//! in the air is aimed again on each tick, and one that has landed stays.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{BoundGait, GRAVITY, GaitPlan, Manner, Posture, Spot, Stride, Swing, bank, homes};
use crate::base::{Result, math};
use crate::curve::Curve;
use crate::motion::{BindContext, Timing};
use crate::rig::{Pose, Travel};

/// Radians a second.
const TURNING: f32 = 2.0;
/// The most that speed, turn and run change in a second, as shares of their usual range.
const SPEED_AGILITY: f32 = 2.5;
const TURN_AGILITY: f32 = 5.0;
const RUN_AGILITY: f32 = 2.0;
/// The speed backward, and the speed whose rhythm a turn on the spot has, as shares of a walk's.
const BACKWARD: f32 = 0.6;
const SHUFFLE: f32 = 0.8;
/// The speed of a figure with no legs, in its own half heights a second.
const GLIDE: f32 = 1.5;

/// What the performer asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Intent {
    /// From -1 backward to 1 forward.
    pub forward: f32,
    /// From -1 to its right to 1 to its left.
    pub turn: f32,
    pub run: bool,
}

/// All that a steered walk needs to go on from where it was.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Steering {
    /// Each follows the [`Intent`]'s.
    forward: f32,
    turn: f32,
    run: f32,
    /// The share of the cycle of steps that has passed.
    phase: f32,
    /// For each leg, its footprint before last, its last and its next: x and z in leg lengths, and radians of heading.
    feet: Vec<[[f32; 3]; 3]>,
}

pub struct Steered {
    context: BindContext,
    /// A comfortable walk's speed, and a run's.
    speeds: [f32; 2],
    root: Spot,
    /// Its `feet` are left empty in favour of `prints`.
    state: Steering,
    prints: Vec<[Spot; 3]>,
}

/// A steady walk straight ahead, and the time in it that stands for now.
struct Steady {
    plan: Box<dyn GaitPlan>,
    speed: f32,
    period: f64,
    now: f64,
}

/// A plan that knows one instant.
struct InstantPlan {
    root: Spot,
    steps: Vec<[Swing; 2]>,
    posture: Posture,
}

fn steady_plan(context: &BindContext, speed: Option<f32>, run: f32) -> Result<Box<dyn GaitPlan>> {
    let speed = speed.map(Curve::constant);
    let run = Curve::constant(run);
    let stride = Curve::constant(1.0);
    Stride { run, speed, stride, duty: None, phases: Vec::new(), route: None }.plan(context)
}

/// Slows as it nears the goal, and reaches it exactly.
fn approach(value: f32, goal: f32, most: f32) -> f32 {
    let step = (0.35 * (goal - value).abs()).clamp(0.15 * most, most);
    if (goal - value).abs() <= step { goal } else { value + step.copysign(goal - value) }
}

impl Steered {
    pub fn new(context: &BindContext, travel: Travel, steering: &Steering) -> Result<Self> {
        let context = BindContext { period: None, ..context.clone() };
        let homes = homes(&context.rig);
        let unit = context.rig.leg_length;
        let natural = |run: f32| steady_plan(&context, None, run).map(|plan| plan.root(1.0).at.y);
        let speeds = if homes.is_empty() { [GLIDE * unit; 2] } else { [natural(0.0)?, natural(1.0)?] };
        let root = Spot { at: Vec2::new(travel.position.x, travel.position.z), heading: travel.heading };
        let prints = if steering.feet.len() == homes.len() {
            let spot = |[x, z, heading]: [f32; 3]| Spot { at: Vec2::new(x, z) * unit, heading };
            steering.feet.iter().map(|prints| prints.map(spot)).collect()
        } else {
            homes.iter().map(|&home| [root.beside(home); 3]).collect()
        };
        let [forward, turn] = [steering.forward, steering.turn].map(|share| share.clamp(-1.0, 1.0));
        let state =
            Steering { forward, turn, run: steering.run.clamp(0.0, 1.0), phase: steering.phase, feet: Vec::new() };
        Ok(Self { context, speeds, root, state, prints })
    }

    pub fn steering(&self) -> Steering {
        let unit = self.context.rig.leg_length;
        let numbers = |spot: Spot| [spot.at.x / unit, spot.at.y / unit, spot.heading];
        Steering { feet: self.prints.iter().map(|prints| prints.map(numbers)).collect(), ..self.state.clone() }
    }

    pub fn recenter(&mut self) {
        let offset = std::mem::take(&mut self.root.at);
        for print in self.prints.iter_mut().flatten() {
            print.at -= offset;
        }
    }

    fn speed(&self) -> f32 {
        self.state.forward * math::lerp(self.speeds[0], self.speeds[1], self.state.run)
    }

    /// Where the root will be in some seconds, if nothing changes.
    fn ahead(&self, seconds: f32) -> Spot {
        let turn = self.state.turn * TURNING * seconds;
        let chord = Spot { heading: self.root.heading + turn / 2.0, ..self.root };
        Spot { heading: self.root.heading + turn, ..chord.beside(Vec2::Y * self.speed() * seconds) }
    }

    fn steady(&self) -> Result<Steady> {
        let speed = self.speed().abs().max(self.speeds[0] * (SHUFFLE * self.state.turn.abs()).max(1e-3));
        let plan = steady_plan(&self.context, Some(speed), self.state.run)?;
        let period = plan.timing().duration;
        Ok(Steady { plan, speed, period, now: period * f64::from(self.state.phase) })
    }

    pub fn advance(&mut self, intent: Intent, seconds: f32) -> Result<()> {
        // On more than two legs, a run has the feet in another order, and there is no passing from one to the other.
        let runs = intent.run && intent.forward > 0.0 && self.prints.len() == 2;
        let state = &mut self.state;
        state.forward = approach(state.forward, intent.forward.max(-BACKWARD), SPEED_AGILITY * seconds);
        state.turn = approach(state.turn, intent.turn, TURN_AGILITY * seconds);
        state.run = approach(state.run, f32::from(runs), RUN_AGILITY * seconds);
        self.root = self.ahead(seconds);
        if self.prints.is_empty() {
            return Ok(());
        }
        let Steady { plan, speed, period, now: before } = self.steady()?;
        let now = before + f64::from(seconds);
        for (leg, home) in homes(&self.context.rig).into_iter().enumerate() {
            let aim = |step: &Swing| self.ahead((step.to.at.y - home.y - plan.root(now).at.y) / speed).beside(home);
            let [last, next] = plan.steps(leg, now);
            let [earlier, current, coming] = self.prints[leg];
            // A foot that is nearly down keeps its aim, or it would skid as the speed changes.
            let settled = math::smoothstep(((now - next.lift) / (next.land - next.lift) - 0.4) as f32 / 0.4);
            self.prints[leg] = if last.land > plan.steps(leg, before)[0].land {
                [current, coming, aim(&next)]
            } else {
                [earlier, current, aim(&next).lerp(&coming, settled)]
            };
        }
        // At rest the clock waits with a foot about to lift, so that the first step answers the key at once.
        let is_same =
            |a: &Spot, b: &Spot| a.at.distance(b.at) < 1e-5 * speed.max(1.0) && (a.heading - b.heading).abs() < 1e-5;
        let is_still = self.state.forward == 0.0 && self.state.turn == 0.0;
        let is_at_rest = is_still && self.prints.iter().all(|[a, b, c]| is_same(a, b) && is_same(b, c));
        self.state.phase = (if is_at_rest { plan.steps(0, 0.0)[1].lift } else { now } / period).fract() as f32;
        Ok(())
    }

    pub fn pose(&self) -> Result<Pose> {
        let rig = &self.context.rig;
        if self.prints.is_empty() {
            let travel = Travel { position: self.root.raised(0.0), heading: self.root.heading };
            return Ok(Pose { travel, ..rig.base.pose.clone() });
        }
        let Steady { plan, speed, now, .. } = self.steady()?;
        let steps = self.prints.iter().enumerate().map(|(leg, &[earlier, current, coming])| {
            let [last, next] = plan.steps(leg, now);
            [Swing { from: earlier, to: current, ..last }, Swing { from: current, to: coming, ..next }]
        });
        let mut posture = plan.posture(now);
        posture.lean *= self.speed() / speed;
        posture.bank = bank(self.speed() * self.state.turn * TURNING, GRAVITY);
        let [bounce, sway, arms, step_height] = [1.0; 4].map(Curve::constant);
        let lean = Curve::constant(0.0);
        let gait = BoundGait {
            rig: rig.clone(),
            plan: Box::new(InstantPlan { root: self.root, steps: steps.collect(), posture }),
            manner: Manner { bounce, lean, sway, arms, step_height },
            terrain: None,
        };
        Ok(gait.carry(now))
    }
}

impl GaitPlan for InstantPlan {
    fn root(&self, _: f64) -> Spot {
        self.root
    }

    fn steps(&self, leg: usize, _: f64) -> [Swing; 2] {
        self.steps[leg]
    }

    fn posture(&self, _: f64) -> Posture {
        self.posture
    }

    fn timing(&self) -> Timing {
        Timing { endless: true, ..Timing::default() }
    }
}
