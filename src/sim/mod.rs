//! Things that are stepped through time: spring bones, particles, cloth, hair and rigid bodies.
//!
//! A solver sees the shot only as [`Surroundings`] on a fixed grid of ticks, and a [`SimCache`] replays it
//! from checkpoints. So its state at a time cannot depend on which times were asked for before.

mod bones;
mod cache;
mod cloth;
mod hair;
mod history;
mod lanes;
mod masses;
mod obstacles;
mod particles;
mod rigid;
mod wind;

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3A};

pub use bones::{SpringBone, SpringBones};
pub use cache::{Schedule, SimCache, SurroundingsAt};
pub use cloth::{Cloth, Fabric, Method, Panel};
pub use hair::{Hair, Strands};
pub use masses::Masses;
pub use obstacles::{Obstacles, Solid};
pub use particles::{Births, Emitter, Particle, Particles};
pub use rigid::{BodySpec, Collider, JointKind, JointSpec, PhysicsMaterial, RigidWorld};
pub use wind::{Wind, wave};

#[derive(Clone)]
pub enum Floor {
    /// At y = 0, without end.
    Level,
    /// Heights at x and z, known between two corners.
    Hills(Arc<dyn Fn(f32, f32) -> f32 + Send + Sync>, [Vec2; 2]),
}

/// What a solver is told of the shot at one time, in the space that it is simulated in.
#[derive(Clone, Default)]
pub struct Surroundings {
    /// What it is attached to.
    pub anchor: Affine3A,
    /// What travels with it, so that a loop can end further on than it began.
    pub carrier: Affine3A,
    /// Points that it is tied to; each solver says which.
    pub targets: Vec<Vec3A>,
    /// The same solids in the same order at every time; `None` while one is hidden.
    pub solids: Vec<Option<Solid>>,
    pub floor: Option<Floor>,
    pub gravity: Vec3A,
    pub wind: Vec3A,
}

/// One tick, or the first part of one.
pub struct Tick<'a> {
    pub from: &'a Surroundings,
    pub to: &'a Surroundings,
    /// Counted from the start of the shot, or of its loop. It is negative in a lead-in.
    pub tick: i64,
    /// How much of the tick this is.
    pub share: f32,
    pub seconds: f32,
    pub wind: Wind,
    pub obstacles: Obstacles,
}

pub trait Solver: Send + Sync {
    type State: SolverState;
    /// Ticks a second, about.
    const RATE: f64;

    fn start(&self, at: &Surroundings) -> Self::State;
    fn step(&self, state: &mut Self::State, step: &Tick);

    /// Whether a step is long enough to share between threads.
    fn is_heavy(&self) -> bool {
        false
    }

    /// Seconds after which nothing is left of an earlier state, if that ever happens.
    fn memory(&self) -> Option<f64> {
        None
    }

    /// An anchor that moves further than this in a tick has been cut to a new place, and takes the state along.
    fn cut_distance(&self) -> f32 {
        f32::INFINITY
    }
}

pub trait SolverState: Clone + Send + Sync {
    fn bytes(&self) -> usize;
    /// Moves everything, with no effect on how it goes on moving.
    fn carry(&mut self, motion: &Affine3A);
    /// Adds to every velocity.
    fn boost(&mut self, velocity: Vec3A);
}
