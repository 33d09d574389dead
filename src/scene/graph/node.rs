//! One step in evaluating a shot.

use glam::Quat;

use super::access::Access;
use crate::rig::{Pose, Transform};
use crate::scene::actor::{Actor, ActorId, ActorSlice};
use crate::scene::spec::SceneSpec;
use crate::scene::state::ShotState;

pub trait Node: Send + Sync {
    fn access(&self, actors: &ActorSlice<Actor>) -> Access;

    fn apply(&self, context: &NodeContext, state: &mut ShotState);

    /// The times at which something happens that later times depend on, as a grip does on the picking up.
    fn cues(&self) -> Vec<Cue> {
        Vec::new()
    }

    /// Whether it needs a [`Cue::Tick`] at [`super::TICK_RATE`] from time 0.
    fn wants_ticks(&self) -> bool {
        false
    }

    /// Takes what it needs from the state at a cue. Cues come in time order, while the shot is built.
    fn record(&mut self, _cue: Cue, _actors: &ActorSlice<Actor>, _state: &ShotState) {}

    /// Drops whatever would get in the way of recording afresh.
    fn forget(&mut self) {}
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cue {
    Start(f64),
    Stop(f64),
    Tick,
}

/// What the graph evaluates: the same at every time.
#[derive(Clone, Copy)]
pub struct GraphInputs<'a> {
    pub spec: &'a SceneSpec,
    pub actors: &'a ActorSlice<Actor>,
    pub duration: f64,
}

/// What one evaluation is given in place of what the graph would find by itself.
#[derive(Clone, Copy, Default)]
pub struct Overrides<'a> {
    /// An actor's pose. Lagging nodes are then left out, since they know nothing of its past.
    pub pose: Option<(ActorId, &'a Pose)>,
    /// Where the rigid bodies are.
    pub bodies: Option<&'a [Transform]>,
    /// The camera's orientation, for the nodes that need it.
    pub camera: Option<Quat>,
}

/// Lets a simulation see the shot at other times.
pub trait Replay: Sync {
    /// The shot as the passes up to this node's own leave it, before any of that pass's lagging nodes.
    fn before_lagging(&self, time: f64) -> ShotState;

    /// The shot as it reacts to the rigid bodies being somewhere, without the lagging nodes that come after this one.
    fn with_bodies(&self, time: f64, bodies: &[Transform]) -> ShotState;
}

pub struct NodeContext<'a> {
    pub inputs: GraphInputs<'a>,
    pub time: f64,
    pub overrides: Overrides<'a>,
    pub replay: &'a dyn Replay,
}

impl NodeContext<'_> {
    /// An actor's pose as its motion asks for it, with its contacts not yet solved. `time` is that of the motion.
    pub fn asked_pose(&self, actor: ActorId, time: f64) -> Pose {
        match self.overrides.pose {
            Some((overridden, pose)) if overridden == actor => pose.clone(),
            _ => self.inputs.actors[actor].motion.pose(time),
        }
    }
}
