//! A state machine under live control. Cueing a state gives the inputs the values that lead to it; the machine's own
//! transitions do the rest.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::Result;
use crate::curve::{Curve, Ease, Space, Track, Value};
use crate::motion::event::BuiltInEvent;
use crate::motion::states::{Condition, States, Transition};
use crate::motion::{BindContext, Motion, Source};
use crate::rig::{Pose, Travel};

/// Radians a second.
const TURNING: f32 = 2.0;
/// Seconds for which a cue outlasts its key, so that a tap is seen.
const LATCH: f32 = 0.12;

/// All that a machine needs to go on from where it was.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cueing {
    state: String,
    /// Since the state was entered.
    seconds: f32,
    inputs: Vec<f32>,
}

pub struct Cued {
    context: BindContext,
    machine: States,
    /// What the inputs are when nothing is cued: what the script starts them at.
    resting: Vec<f32>,
    /// Each time at which the inputs changed, and their values. Never empty.
    log: Vec<(f64, Vec<f32>)>,
    /// The machine as the log plays it. A new entry changes nothing before itself.
    motion: Arc<dyn Motion>,
    time: f64,
    travel: Travel,
    /// Each cued state and its seconds left, the oldest first.
    held: Vec<(usize, f32)>,
}

fn way_into(machine: &States, state: usize) -> Option<&Transition> {
    machine.transitions.iter().find(|transition| transition.to == state && !transition.when.is_empty())
}

/// The states that a key can ask for.
pub fn cues(machine: &States) -> Vec<usize> {
    (0..machine.states.len()).filter(|&state| state != machine.first && way_into(machine, state).is_some()).collect()
}

/// The value nearest to `value` that meets a condition, so that it meets no other by accident.
fn meeting(condition: &Condition, value: f32) -> f32 {
    let margin = |bound: f32| (1e-3 * (1.0 + bound.abs())).min((condition.below - condition.above) / 2.0);
    match value {
        _ if value <= condition.above => condition.above + margin(condition.above),
        _ if value >= condition.below => condition.below - margin(condition.below),
        _ => value,
    }
}

fn play(machine: &States, log: &[(f64, Vec<f32>)], context: &BindContext) -> Result<Arc<dyn Motion>> {
    let curve = |input: usize| {
        let (times, values) = log.iter().map(|(time, values)| (*time, values[input].pack())).unzip();
        Curve::new(Track::uniform(times, values, Space::Linear, Ease::Step))
    };
    States { inputs: (0..machine.inputs.len()).map(curve).collect(), ..machine.clone() }.bind(context)
}

impl Cued {
    pub fn new(context: &BindContext, machine: &States, travel: Travel, from: Option<&Cueing>) -> Result<Self> {
        let resting: Vec<f32> = machine.inputs.iter().map(|input| input.at(0.0)).collect();
        let known = from.filter(|from| from.inputs.len() == resting.len()).and_then(|from| {
            let state = machine.states.iter().position(|state| state.0 == from.state)?;
            Some((state, f64::from(from.seconds).clamp(0.0, crate::base::limits::SECONDS), from.inputs.clone()))
        });
        let (first, time, inputs) = known.unwrap_or((machine.first, 0.0, resting.clone()));
        let machine = States { first, ..machine.clone() };
        let log = vec![(0.0, inputs)];
        let motion = play(&machine, &log, context)?;
        Ok(Self { context: context.clone(), machine, resting, log, motion, time, travel, held: Vec::new() })
    }

    /// Asks for a state, for a moment.
    pub fn cue(&mut self, state: usize) {
        match self.held.iter_mut().find(|held| held.0 == state) {
            Some(held) => held.1 = LATCH,
            None => self.held.push((state, LATCH)),
        }
    }

    pub fn recenter(&mut self) {
        self.travel.position *= glam::Vec3::Y;
    }

    /// `turn` is from -1 to its right to 1 to its left.
    pub fn advance(&mut self, turn: f32, seconds: f32) -> Result<()> {
        let mut inputs = self.resting.clone();
        let now = self.time + f64::from(seconds);
        for condition in self.held.iter().filter_map(|held| way_into(&self.machine, held.0)).flat_map(|way| &way.when) {
            inputs[condition.input] = meeting(condition, inputs[condition.input]);
        }
        for held in &mut self.held {
            held.1 -= seconds;
        }
        self.held.retain(|held| held.1 > 0.0);
        if self.log.last().is_some_and(|last| last.1 != inputs) {
            self.log.push((now, inputs));
            self.motion = play(&self.machine, &self.log, &self.context)?;
        }
        let [from, to] = [self.time, now].map(|time| self.motion.pose(time).travel);
        self.travel.position += self.travel.rotation() * from.rotation().conjugate() * (to.position - from.position);
        self.travel.heading += to.heading - from.heading + turn * TURNING * seconds;
        self.time = now;
        Ok(())
    }

    pub fn pose(&self) -> Pose {
        Pose { travel: self.travel, ..self.motion.pose(self.time) }
    }

    pub fn cueing(&self) -> Option<Cueing> {
        let marks = self.motion.marks(self.time);
        let entries = marks.iter().filter_map(|mark| Some((mark.time, BuiltInEvent::State.name_in(&mark.kind)?)));
        let (entered, state) = entries.max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Cueing {
            state: state.to_owned(),
            seconds: (self.time - entered) as f32,
            inputs: self.log.last()?.1.clone(),
        })
    }
}
