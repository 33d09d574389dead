//! A state machine. Its whole history is planned when it is bound, so that any time can be looked up.

use std::sync::Arc;

use glam::Quat;

use super::blend::step_phase;
use super::event::BuiltInEvent;
use super::{BindContext, Mark, MarkKind, Motion, Scope, Source, Timing};
use crate::base::{Origin, Result, bail, limits, math};
use crate::curve::Curve;
use crate::rig::{LimbId, PerLimb, Pose, Travel};

/// Times a second that conditions are looked at.
const RATE: f64 = 120.0;
const MOST_VISITS: usize = 100_000;

/// An input that lies strictly between two values.
#[derive(Clone)]
pub struct Condition {
    pub input: usize,
    pub above: f32,
    pub below: f32,
}

#[derive(Clone, Copy)]
pub enum Wait {
    Seconds(f64),
    /// Until the fade would end with the state's clip, or with its first cycle.
    End,
}

#[derive(Clone)]
pub struct Transition {
    /// Every other state, if empty.
    pub from: Vec<usize>,
    pub to: usize,
    pub when: Vec<Condition>,
    pub after: Wait,
    pub fade: f64,
}

#[derive(Clone)]
pub struct States {
    pub states: Vec<(String, Arc<dyn Source>)>,
    pub first: usize,
    /// Booleans are 0 and 1, and choices their indices.
    pub inputs: Vec<Curve<f32>>,
    /// The first that applies is taken.
    pub transitions: Vec<Transition>,
    pub origin: Origin,
}

struct BoundState {
    name: String,
    motion: Arc<dyn Motion>,
    /// For a cycle that takes steps, the share of it at which the first leg is furthest forward.
    step_phase: Option<f64>,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    state: usize,
    start: f64,
    /// The clip's own time at the start.
    entry: f64,
    /// Of the fade from the visit before.
    fade: f64,
    /// Carries the clip's root motion to where the figure has got to.
    carry: Travel,
}

struct BoundStates {
    states: Vec<BoundState>,
    /// Never empty.
    visits: Vec<Visit>,
    timing: Timing,
    /// The most that a foot is raised by to carry it through a fade.
    highest_lift: f32,
}

impl States {
    /// The transition that leaves the last visit soonest, and when. `settled` is when the inputs stop changing.
    fn exit(&self, machine: &BoundStates, settled: f64) -> Option<(&Transition, f64)> {
        let visit = machine.visits.last()?;
        let is_first = machine.visits.len() == 1;
        let duration = machine.duration(visit);
        let leaves = |it: &&Transition| it.from.contains(&visit.state) || it.from.is_empty() && it.to != visit.state;
        // A fade is never cut short, so no more than two states show at once.
        let free = visit.start + if is_first { 0.0 } else { visit.fade.max(1.0 / RATE) };
        let opens = |transition: &Transition| match transition.after {
            Wait::Seconds(seconds) => free.max(visit.start + seconds),
            Wait::End => free.max(visit.start + duration - visit.entry - transition.fade),
        };
        let holds = |transition: &Transition, time: f64| {
            let is_met = |it: &Condition| {
                let value = self.inputs[it.input].at(time);
                it.above < value && value < it.below
            };
            transition.when.iter().all(is_met)
        };
        let ways: Vec<(&Transition, f64)> = self.transitions.iter().filter(leaves).map(|it| (it, opens(it))).collect();
        let mut time = ways.iter().map(|way| way.1).reduce(f64::min)?;
        loop {
            if let Some(way) = ways.iter().find(|way| way.1 <= time && holds(way.0, time)) {
                return Some((way.0, time));
            }
            let tick = (time <= settled).then(|| ((time * RATE + 1e-6).floor() + 1.0) / RATE);
            time = ways.iter().map(|way| way.1).filter(|&opens| opens > time).chain(tick).reduce(f64::min)?;
        }
    }

    fn build(&self, context: &BindContext) -> Result<BoundStates> {
        let bind = |(name, source): &(String, Arc<dyn Source>)| {
            let motion = source.bind(&BindContext { period: None, root_motion: true, ..context.clone() })?;
            let step_phase = motion.timing().endless.then(|| step_phase(&context.rig, &*motion)).flatten();
            Ok(BoundState { name: name.clone(), motion, step_phase })
        };
        let states: Vec<BoundState> = self.states.iter().map(bind).collect::<Result<_>>()?;
        let first = Visit { state: self.first, ..Visit::default() };
        let mut machine = BoundStates {
            states,
            visits: vec![first],
            timing: Timing::default(),
            highest_lift: 0.04 * context.rig.leg_length,
        };
        let tracks = self.inputs.iter().map(Curve::track);
        let settled = tracks.clone().map(|track| track.end()).fold(0.0, f64::max).min(limits::SECONDS);
        let keyed = tracks.filter_map(|track| track.key_times().last().copied()).fold(0.0, f64::max);
        let mut last = first;
        while let Some((transition, time)) = self.exit(&machine, settled).filter(|exit| exit.1 <= limits::SECONDS) {
            if machine.visits.len() == MOST_VISITS {
                let [from, to] = [last.state, transition.to].map(|state| &self.states[state].0);
                bail!(
                    "the states never rest ('{from}' leads to '{to}' again and again); give a transition `when` or `after`"
                );
            }
            last = machine.enter(&last, transition, time);
            machine.visits.push(last);
        }
        machine.timing = machine.natural_timing(keyed);
        Ok(machine)
    }
}

impl Source for States {
    fn machine(&self) -> Option<&States> {
        Some(self)
    }

    fn bind(&self, context: &BindContext) -> Result<Arc<dyn Motion>> {
        Ok(Arc::new(self.build(context).map_err(|error| error.at(&self.origin))?))
    }
}

impl BoundStates {
    fn duration(&self, visit: &Visit) -> f64 {
        self.states[visit.state].motion.timing().duration
    }

    /// One walk or run takes over from another in step with it.
    fn enter(&self, last: &Visit, transition: &Transition, start: f64) -> Visit {
        // What holds from the very start has nothing to fade from.
        let fade = if start > 0.0 { transition.fade } else { 0.0 };
        let mut visit = Visit { state: transition.to, start, fade, ..Visit::default() };
        let middle = start + fade / 2.0;
        if let (Some(from), Some(to)) = (self.states[last.state].step_phase, self.states[visit.state].step_phase) {
            let phase = (middle - last.start + last.entry) / self.duration(last) - from + to;
            visit.entry = (phase * self.duration(&visit) - fade / 2.0).rem_euclid(self.duration(&visit));
        }
        let arrival = self.pose_in(last, middle).travel;
        let own = self.pose_in(&visit, middle).travel;
        let heading = arrival.heading - own.heading;
        let position = arrival.position - Quat::from_rotation_y(heading) * own.position;
        Visit { carry: Travel { position, heading }, ..visit }
    }

    /// Up to the inputs' last key, and then until each state that follows has played once.
    fn natural_timing(&self, keyed: f64) -> Timing {
        let current = self.visits.partition_point(|visit| visit.start <= keyed).max(1) - 1;
        let rest = &self.visits[current..];
        let repeat = (1..rest.len()).find(|&index| rest[..index].iter().any(|visit| visit.state == rest[index].state));
        let last = &self.visits[self.visits.len() - 1];
        let end = repeat.map_or(last.start + self.duration(last).max(last.fade), |index| rest[index].start);
        Timing {
            duration: end.max(keyed),
            endless: repeat.is_some() || self.states[last.state].motion.timing().endless,
            sustain: None,
        }
    }

    fn pose_in(&self, visit: &Visit, time: f64) -> Pose {
        let mut pose = self.states[visit.state].motion.pose(time - visit.start + visit.entry);
        pose.travel.position = visit.carry.position + visit.carry.rotation() * pose.travel.position;
        pose.travel.heading += visit.carry.heading;
        pose
    }
}

impl Motion for BoundStates {
    fn pose(&self, time: f64) -> Pose {
        let index = self.visits.partition_point(|visit| visit.start <= time.max(0.0) + 1e-9).max(1) - 1;
        let visit = &self.visits[index];
        if visit.fade == 0.0 || time >= visit.start + visit.fade {
            return self.pose_in(visit, time);
        }
        let mut pose = self.pose_in(&self.visits[index - 1], time);
        let next = self.pose_in(visit, time);
        let share = math::smoothstep(((time - visit.start) / visit.fade) as f32);
        // A blend steps between two planted feet by itself; one that is just landing or leaving would be dragged.
        let lift = |limb: LimbId| {
            let (from, to) = (pose.limbs[limb].contact, next.limbs[limb].contact);
            let apart = (from.position - to.position).with_y(0.0).length() * from.weight.min(to.weight);
            (0.25 * apart).min(self.highest_lift) * (1.0 - from.planted.min(to.planted)) * 4.0 * share * (1.0 - share)
        };
        let lifts: PerLimb<f32> = pose.limbs.keys().map(lift).collect();
        pose.blend(&next, share);
        for (limb, lift) in pose.limbs.iter_mut().zip(lifts) {
            limb.contact.position.y += lift;
        }
        pose
    }

    fn timing(&self) -> Timing {
        self.timing
    }

    fn scope(&self) -> Scope {
        self.states[1..].iter().fold(self.states[0].motion.scope(), |scope, state| scope.union(state.motion.scope()))
    }

    /// Each entry is an event named after the state.
    fn marks(&self, until: f64) -> Vec<Mark> {
        let mut marks = Vec::new();
        for (index, visit) in self.visits.iter().enumerate().take_while(|(_, visit)| visit.start <= until) {
            let state = &self.states[visit.state];
            let stop = self.visits.get(index + 1).map_or(until, |next| next.start.min(until));
            let own = state.motion.marks(stop - visit.start + visit.entry);
            marks.extend(
                own.iter()
                    .filter(|mark| mark.time >= visit.entry)
                    .map(|mark| mark.at(mark.time - visit.entry + visit.start)),
            );
            marks.push(Mark { time: visit.start, kind: BuiltInEvent::State.of(&state.name) });
            marks.extend(
                (visit.fade == 0.0 && visit.start > 0.0).then_some(Mark { time: visit.start, kind: MarkKind::Jump }),
            );
        }
        marks
    }
}
