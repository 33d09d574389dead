//! Runs a shot's rigid bodies, then its IK and holds in an order in which each finds what it needs already done.

use glam::{Affine3A, Vec3};

use super::hold::Hold;
use super::physics::Physics;
use super::{Actor, Constraint, ConstraintKind, Place, Posed, ShotSpec};
use crate::base::{Error, Result, math};
use crate::rig::{Swivel, Transform};

/// Ticks a second at which two-bone limbs remember their planes.
const TICK_RATE: f64 = 120.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Task {
    Constraint(usize),
    Hold(usize),
}

#[derive(Default)]
pub(super) struct Stagehand {
    pub constraints: Vec<Constraint>,
    holds: Vec<Hold>,
    order: Vec<Task>,
    /// For each tick from time 0, each constraint's plane.
    memory: Vec<Vec<Option<Swivel>>>,
    physics: Physics,
    duration: f64,
}

/// Everything in a shot at one time.
#[derive(Clone)]
pub struct Moment {
    pub actors: Vec<Posed>,
    /// Each constraint's target and pole in the shot's space.
    pub points: Vec<[Option<Vec3>; 2]>,
    swivels: Vec<Option<Swivel>>,
    /// For each hold, its socket and the thing as they were just before it applied.
    handovers: Vec<[Affine3A; 2]>,
}

impl Stagehand {
    pub fn new(actors: &[Actor], shot: &ShotSpec, duration: f64) -> Result<Self> {
        let mut stagehand = Self { duration, physics: Physics::new(actors, shot, duration)?, ..Self::default() };
        for (index, actor) in actors.iter().enumerate() {
            for spec in &actor.spec.constraints {
                stagehand
                    .constraints
                    .push(Constraint::new(spec.clone(), index, actors).map_err(|error| error.at(&spec.origin))?);
            }
            for spec in &actor.spec.holds {
                stagehand.holds.push(Hold::new(spec.clone(), index, actors).map_err(|error| error.at(&spec.origin))?);
            }
        }
        stagehand.holds.sort_by(|a, b| a.spec.span.start.total_cmp(&b.spec.span.start));
        for task in stagehand.tasks().collect::<Vec<_>>() {
            stagehand.schedule(task, actors, &mut Vec::new())?;
        }
        stagehand.rehearse(actors);
        Ok(stagehand)
    }

    fn tasks(&self) -> impl Iterator<Item = Task> + use<> {
        (0..self.constraints.len()).map(Task::Constraint).chain((0..self.holds.len()).map(Task::Hold))
    }

    pub fn is_held(&self, holder: usize, thing: usize) -> bool {
        self.holds.iter().any(|hold| hold.holder == holder && hold.thing == thing)
    }

    /// Whether `task` changes where an actor, or one of its joints, is.
    fn moves(&self, task: Task, actors: &[Actor], actor: usize, joint: Option<usize>) -> bool {
        match task {
            Task::Hold(hold) => self.holds[hold].thing == actor,
            Task::Constraint(index) => {
                let constraint = &self.constraints[index];
                constraint.actor == actor
                    && joint.is_some_and(|joint| actors[actor].rig().skeleton.is_within(joint, constraint.top()))
            }
        }
    }

    fn needs(&self, task: Task, other: Task, actors: &[Actor]) -> bool {
        match (task, other) {
            (Task::Hold(index), _) => {
                let hold = &self.holds[index];
                let is_earlier_hold =
                    matches!(other, Task::Hold(other) if other < index && self.holds[other].thing == hold.thing);
                is_earlier_hold || self.moves(other, actors, hold.holder, Some(hold.spec.socket.joint))
            }
            (Task::Constraint(index), _) => {
                let constraint = &self.constraints[index];
                let skeleton = |actor: usize| &actors[actor].rig().skeleton;
                let shares_top = matches!(other, Task::Constraint(other) if other < index && self.constraints[other].top() == constraint.top());
                let above = if shares_top {
                    Some(constraint.top())
                } else {
                    skeleton(constraint.actor).parent(constraint.top())
                };
                let moves_place = |place: &Place| {
                    // Turning a joint does not move the joint itself.
                    let joint = place.socket.as_ref().and_then(|socket| match socket.local.translation {
                        Vec3::ZERO => skeleton(place.actor).parent(socket.joint),
                        _ => Some(socket.joint),
                    });
                    !self.is_held(constraint.actor, place.actor) && self.moves(other, actors, place.actor, joint)
                };
                self.moves(other, actors, constraint.actor, above)
                    || constraint.places.iter().flatten().any(moves_place)
            }
        }
    }

    fn schedule(&mut self, task: Task, actors: &[Actor], waiting: &mut Vec<Task>) -> Result<()> {
        if self.order.contains(&task) {
            return Ok(());
        }
        if let Some(first) = waiting.iter().position(|&other| other == task) {
            let cycle: Vec<String> =
                waiting[first..].iter().chain([&task]).map(|&task| self.describe(task, actors)).collect();
            let origin = match task {
                Task::Constraint(index) => &self.constraints[index].spec.origin,
                Task::Hold(index) => &self.holds[index].spec.origin,
            };
            return Err(Error::new(format!("circular dependency: {}", cycle.join(" needs "))).at(origin));
        }
        waiting.push(task);
        for other in self.tasks() {
            if self.needs(task, other, actors) {
                self.schedule(other, actors, waiting)?;
            }
        }
        waiting.pop();
        self.order.push(task);
        Ok(())
    }

    fn describe(&self, task: Task, actors: &[Actor]) -> String {
        match task {
            Task::Hold(index) => {
                format!("'{}' holding '{}'", actors[self.holds[index].holder].spec.name, self.holds[index].spec.thing)
            }
            Task::Constraint(index) => {
                let (constraint, actor) = (&self.constraints[index], &actors[self.constraints[index].actor]);
                format!("the IK of '{}.{}'", actor.spec.name, actor.rig().skeleton.name(constraint.end()))
            }
        }
    }

    /// Plays the shot once in time order, noting what later times depend on.
    fn rehearse(&mut self, actors: &[Actor]) {
        let freezes = self.constraints.iter().enumerate().filter(|(_, constraint)| constraint.spec.target.is_none());
        let mut cues: Vec<(f64, bool, Task)> =
            freezes.map(|(index, freeze)| (freeze.spec.span.start, true, Task::Constraint(index))).collect();
        for (index, hold) in self.holds.iter().enumerate() {
            cues.push((hold.spec.span.start, true, Task::Hold(index)));
            cues.extend(hold.spec.span.stop.map(|stop| (stop, false, Task::Hold(index))));
        }
        cues.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for (time, is_start, task) in cues {
            self.remember(actors, time);
            let moment = self.at(actors, time);
            match task {
                Task::Constraint(index) => {
                    let constraint = &mut self.constraints[index];
                    constraint.frozen = Some(
                        constraint.end_placement(actors[constraint.actor].rig(), &moment.actors[constraint.actor]),
                    );
                }
                Task::Hold(index) => {
                    let (hold, [socket, thing]) = (&mut self.holds[index], moment.handovers[index]);
                    if is_start {
                        hold.grasp(
                            &socket,
                            &thing,
                            actors[hold.holder].rig().leg_length,
                            actors[hold.thing].spec.rigid.is_some(),
                        );
                    } else if actors[hold.thing].spec.rigid.is_some() {
                        hold.release = Some(Affine3A::IDENTITY);
                    } else {
                        let held = hold.carry(time, &socket, thing, &actors[hold.thing].spec.placement(time));
                        hold.release = Some(held * math::safe_inverse(&thing));
                    }
                }
            }
        }
        self.remember(actors, self.duration);
    }

    fn remember(&mut self, actors: &[Actor], until: f64) {
        if self.constraints.iter().any(|constraint| matches!(constraint.spec.kind, ConstraintKind::TwoBone { .. })) {
            while (self.memory.len() as f64) < until.min(self.duration) * TICK_RATE {
                self.memory.push(self.at(actors, self.memory.len() as f64 / TICK_RATE).swivels);
            }
        }
    }

    pub fn at(&self, actors: &[Actor], time: f64) -> Moment {
        self.staged(actors, time, &self.bodies(actors, time))
    }

    /// Each step of the rigid bodies sees the actors as they react to the step before.
    pub fn bodies(&self, actors: &[Actor], time: f64) -> Vec<Transform> {
        self.physics.bodies(time, actors, &self.holds, &|time, bodies| self.staged(actors, time, bodies))
    }

    pub fn staged(&self, actors: &[Actor], time: f64, bodies: &[Transform]) -> Moment {
        let mut moment = Moment {
            actors: actors.iter().map(|actor| actor.posed(time, self.duration)).collect(),
            points: vec![[None; 2]; self.constraints.len()],
            swivels: vec![None; self.constraints.len()],
            handovers: vec![[Affine3A::IDENTITY; 2]; self.holds.len()],
        };
        self.physics.apply(bodies, time, actors, &mut moment.actors);
        let tick = ((time * TICK_RATE).max(0.0) as usize).min(self.memory.len().saturating_sub(1));
        let age = (time - tick as f64 / TICK_RATE).max(0.0) as f32;
        for &task in &self.order {
            match task {
                Task::Constraint(index) if self.physics.is_limp(self.constraints[index].actor, time) => {}
                Task::Hold(index) if self.physics.is_limp(self.holds[index].thing, time) => {}
                Task::Constraint(index) => {
                    let (constraint, actor) = (&self.constraints[index], &actors[self.constraints[index].actor]);
                    let locate = |place: &Place| match self.is_held(constraint.actor, place.actor) {
                        true => {
                            place.position(actors[place.actor].rig(), &actors[place.actor].posed(time, self.duration))
                        }
                        false => place.position(actors[place.actor].rig(), &moment.actors[place.actor]),
                    };
                    moment.points[index] = constraint.points(actor, time, locate);
                    let earlier = self.memory.get(tick).and_then(|swivels| Some((swivels[index]?, age)));
                    moment.swivels[index] = constraint.apply(
                        actor,
                        &mut moment.actors[constraint.actor],
                        time,
                        moment.points[index],
                        earlier,
                    );
                }
                Task::Hold(index) => {
                    let hold = &self.holds[index];
                    let socket = moment.actors[hold.holder].socket(actors[hold.holder].rig(), &hold.spec.socket);
                    let thing = &mut moment.actors[hold.thing].placement;
                    moment.handovers[index] = [socket, *thing];
                    *thing = hold.carry(time, &socket, *thing, &actors[hold.thing].spec.placement(time));
                }
            }
        }
        moment
    }
}
