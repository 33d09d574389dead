//! Particles. Each is born from a seed and flies by itself, exactly between bounces.

mod births;
mod block;
mod emitter;
mod flight;
mod impact;

use std::sync::Arc;

use fearless_simd::dispatch;
use glam::{Affine3A, Vec3A};
use rayon::prelude::*;

use super::{Solver, SolverState, Surroundings, Tick};
use crate::base::simd::{self, LANES};
pub use births::Births;
use block::{Block, BlockStep};
pub use emitter::{Emitter, Particle};

/// The most particles in one piece of work for a thread. They fit in its cache.
const BATCH: usize = 2048;
const MOST_FOR_ONE_THREAD: usize = 16 * BATCH;

pub struct Particles {
    pub emitter: Emitter,
    pub births: Births,
    /// A bound on how many there are at once.
    pub most: usize,
}

/// Batches, each born in one tick, oldest first. A copy shares them until it is stepped.
#[derive(Clone, Default)]
pub struct Swarm(Vec<Arc<[Block]>>);

impl Swarm {
    /// Some may have outlived their own share of the emitter's life.
    #[inline]
    pub fn particles(&self) -> impl Iterator<Item = Particle> {
        self.0.iter().flat_map(|batch| batch.iter()).flat_map(Block::particles)
    }

    /// What `pick` makes of them, in their order.
    pub fn gather<T: Copy + Send>(&self, pick: impl Fn(&Particle) -> Option<T> + Sync) -> Vec<T> {
        let of_batch = |batch: &Arc<[Block]>| {
            let mut picked = Vec::with_capacity(batch.len() * LANES);
            for block in batch.iter() {
                block.particles().for_each(|particle| picked.extend(pick(&particle)));
            }
            picked
        };
        let parts: Vec<Vec<T>> = if self.room() > MOST_FOR_ONE_THREAD {
            self.0.par_iter().map(of_batch).collect()
        } else {
            self.0.iter().map(of_batch).collect()
        };
        parts.concat()
    }

    /// A bound on how many there are.
    fn room(&self) -> usize {
        self.0.iter().map(|batch| batch.len() * LANES).sum()
    }
}

impl SolverState for Swarm {
    fn bytes(&self) -> usize {
        self.room() / LANES * size_of::<Block>()
    }

    fn carry(&mut self, motion: &Affine3A) {
        for block in self.0.iter_mut().flat_map(Arc::make_mut) {
            block.carry(motion);
        }
    }

    /// Those born in a lead-in have left their emitter, and do not travel with it.
    fn boost(&mut self, _: Vec3A) {}
}

impl Solver for Particles {
    type State = Swarm;
    const RATE: f64 = 60.0;

    fn start(&self, _: &Surroundings) -> Swarm {
        Swarm::default()
    }

    fn is_heavy(&self) -> bool {
        self.most > MOST_FOR_ONE_THREAD
    }

    fn memory(&self) -> Option<f64> {
        Some(self.emitter.life.into())
    }

    fn step(&self, Swarm(batches): &mut Swarm, step: &Tick) {
        let births = self.births.during(step.tick, step.share);
        let stepper = BlockStep::new(&self.emitter, step);
        let launch = |&(id, when): &(u32, f32)| self.emitter.launch(id, when / step.share.max(1e-9), step);
        let bear = |births: &[(u32, f32)]| births.chunks(LANES).map(|few| Block::of(few.iter().map(launch))).collect();
        let fly =
            |batch: &mut Arc<[Block]>| dispatch!(simd::level(), simd => stepper.advance(simd, Arc::make_mut(batch)));
        if self.is_heavy() {
            batches.par_extend(births.par_chunks(BATCH).map(bear));
            batches.par_iter_mut().for_each(fly);
        } else {
            batches.extend(births.chunks(BATCH).map(bear));
            batches.iter_mut().for_each(fly);
        }
        batches.retain(|batch| batch.iter().flat_map(Block::particles).next().is_some());
    }
}
