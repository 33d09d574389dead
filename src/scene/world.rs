//! A shot's actors, and the graph that gives their state at any time.

use std::sync::Arc;

use glam::{Quat, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::actor::{Actor, ActorId, PerActor};
use super::constraints;
use super::constraints::Constraints;
use super::graph::{GraphInputs, Overrides, TICK_RATE};
use super::ground::GroundSpec;
use super::holding::is_ever_held;
use super::spec::{ActorSpec, SceneSpec};
use super::state::ShotState;
use crate::base::{Error, Notes, Result, bail, limits, math};
use crate::motion::{BindContext, Layer, Mark, Source, Terrain};
use crate::rig::Pose;

/// The length of a shot that has simulation and nothing else to go by.
const SIMULATION_SECONDS: f64 = 3.0;

pub struct World {
    pub spec: SceneSpec,
    pub actors: PerActor<Actor>,
    pub duration: f64,
    pub constraints: Constraints,
    /// What its motions had to leave out.
    pub notes: Notes,
}

impl World {
    pub fn new(spec: SceneSpec) -> Result<Self> {
        let notes = Notes::default();
        let mut actors = bind_actors(&spec, &notes)?;
        let natural = actors.iter().map(|actor| actor.motion.timing().duration).fold(spec.least_duration, f64::max);
        let is_simulated = !spec.effects.is_empty() || actors.iter().any(|actor| actor.spec.rigid.is_some());
        let duration =
            spec.duration.unwrap_or(if natural == 0.0 && is_simulated { SIMULATION_SECONDS } else { natural });
        if duration > limits::SECONDS {
            bail!("a shot of {duration} s is over the limit of {} s", limits::SECONDS);
        }
        if let Some(ground) = &spec.ground {
            actors.iter_mut().for_each(|actor| actor.follow(ground, duration));
        }
        let constraints = constraints::build(GraphInputs { spec: &spec, actors: &actors, duration })?;
        Ok(Self { spec, actors, duration, constraints, notes })
    }

    fn inputs(&self) -> GraphInputs<'_> {
        GraphInputs { spec: &self.spec, actors: &self.actors, duration: self.duration }
    }

    pub fn state(&self, time: f64) -> ShotState {
        self.constraints.graph.evaluate(self.inputs(), time, Overrides::default())
    }

    /// The state with one actor in another pose. Its IK and holds still apply; springs do not.
    pub fn state_with(&self, actor: ActorId, pose: &Pose, time: f64) -> ShotState {
        self.constraints.graph.evaluate(
            self.inputs(),
            time,
            Overrides { pose: Some((actor, pose)), ..Overrides::default() },
        )
    }

    /// Turns the billboards in a state toward a camera with this orientation.
    pub fn face_camera(&self, state: &mut ShotState, time: f64, camera: Quat) {
        self.constraints.graph.face_camera(self.inputs(), time, camera, state);
    }

    /// The keys, jumps and events of all actors, actor by actor.
    pub fn marks(&self) -> impl Iterator<Item = Mark> {
        self.actors.iter().flat_map(|actor| actor.marks(self.duration))
    }

    /// Whether an actor's pose or place can depend on another actor's.
    pub fn is_led(&self, actor: ActorId) -> bool {
        let is_driven = self.constraints.drivers.iter().any(|driver| driver.actor == actor);
        is_driven || !self.actors[actor].spec.iks.is_empty() || is_ever_held(&self.constraints.holds, actor)
    }

    /// For each driver, in the order of the actors that list them, the least and the most that it reads.
    pub fn driver_inputs(&self) -> Vec<[f32; 2]> {
        let ticks = (self.duration * TICK_RATE).ceil() as usize;
        let read = |tick: usize| self.state((tick as f64 / TICK_RATE).min(self.duration)).drivers;
        let states: Vec<_> = (0..=ticks).into_par_iter().map(read).collect();
        let range = |driver: usize| {
            let inputs = states.iter().map(|drivers| drivers[driver].input);
            inputs.fold([f32::MAX, f32::MIN], |[least, most], input| [least.min(input), most.max(input)])
        };
        (0..self.constraints.drivers.len()).map(range).collect()
    }

    /// What is needed to bind more motion for an actor, on level ground.
    pub fn bind_context(&self, actor: ActorId) -> BindContext {
        self.actors[actor].spec.bind_context(self.spec.own_fps)
    }

    /// When each of an actor's layers starts and stops.
    pub fn layer_spans(&self, actor: ActorId) -> Vec<[f64; 2]> {
        let span = |layer: &Layer| {
            let timing = layer.source.bind(&self.bind_context(actor)).ok().map(|motion| motion.timing());
            let ending = timing.filter(|timing| !timing.endless && timing.duration > 0.0);
            [layer.start, layer.stop.or(ending.map(|timing| layer.start + timing.duration)).unwrap_or(self.duration)]
        };
        self.actors[actor].spec.motion.layers.iter().map(span).collect()
    }
}

fn bind_actors(spec: &SceneSpec, notes: &Notes) -> Result<PerActor<Actor>> {
    let period = if spec.looping == Some(true) { spec.duration } else { None };
    let mut names = FxHashSet::default();
    let mut actors = PerActor::new();
    for actor in &spec.actors {
        if !names.insert(&actor.name) {
            return Err(Error::new(format!("two things in the shot are named '{}'", actor.name)).at(&actor.origin));
        }
        let terrain = spec.ground.as_ref().and_then(|ground| terrain_under(ground, actor));
        let context = BindContext {
            period,
            terrain,
            root_motion: actor.in_place,
            notes: notes.clone(),
            ..actor.bind_context(spec.own_fps)
        };
        actors.push(Actor::new(actor.clone(), &context)?);
    }
    Ok(actors)
}

/// The ground as seen from an actor's box, which is taken to stay where it starts.
fn terrain_under(ground: &GroundSpec, actor: &ActorSpec) -> Option<Terrain> {
    ground.uneven_area()?;
    let ground = ground.clone();
    let to_shot = actor.placement(0.0);
    let to_box = math::safe_inverse(&to_shot);
    Some(Arc::new(move |x, z| {
        let point = to_shot.transform_point3(Vec3::new(x, 0.0, z));
        to_box.transform_point3(point.with_y(ground.height(point.x, point.z))).y
    }))
}
