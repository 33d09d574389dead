//! The times at which a shot is analysed, and the outermost points of everything at each.

use glam::Vec3;
use rayon::prelude::*;

use crate::motion::{Mark, MarkKind};
use crate::scene::actor::{Actor, PerActor};
use crate::scene::camera::TimedState;
use crate::scene::contents::Scene;
use crate::scene::effects::Effect;

/// The even grid: samples a second, and the least and most steps in all.
const RATE: f64 = 25.0;
const LEAST_STEPS: f64 = 24.0;
const MOST_STEPS: f64 = 360.0;

pub struct Sampling {
    /// An even grid with both ends, and then the times of keys.
    pub samples: Vec<TimedState>,
    /// How many of those are on the grid.
    even: usize,
    /// One for each sample.
    pub extremes: Vec<Extremes>,
}

/// About the outermost points at one time.
pub struct Extremes {
    pub actors: PerActor<Vec<Vec3>>,
    /// Empty for particles that may leave the picture.
    pub effects: Vec<Vec<Vec3>>,
}

impl Sampling {
    pub fn new(scene: &Scene) -> Self {
        let world = &scene.world;
        let mut times = grid(world.duration);
        let even = times.len();
        // Extremes fall on keys; a capture has too many to visit, and is smooth between them anyway.
        let keys: Vec<Mark> =
            world.marks().filter(|mark| mark.kind == MarkKind::Key && mark.time <= world.duration).collect();
        if keys.len() <= even {
            times.extend(keys.iter().map(|mark| mark.time.max(0.0)));
        }

        // Made now, or every thread would make them.
        for actor in &world.actors {
            actor.spec.figure.hull();
        }
        let samples: Vec<TimedState> =
            times.par_iter().map(|&time| TimedState { time, state: world.state(time) }).collect();
        let of_actors = |TimedState { time, state }: &TimedState| {
            let in_scene = |(actor, posed): (&Actor, _)| {
                if actor.spec.pin.is_some() { Vec::new() } else { actor.hull_points(posed, *time) }
            };
            let actors = world.actors.iter().zip(&state.actors).map(in_scene);
            Extremes { actors: actors.collect(), effects: Vec::new() }
        };
        let mut extremes: Vec<Extremes> = samples.par_iter().map(of_actors).collect();
        // In time order, which is the quickest for a simulation.
        for (TimedState { time, state }, extremes) in samples.iter().zip(&mut extremes) {
            let of_effect = |effect: &Effect| {
                if effect.is_framed(world) { outermost(&effect.points(world, state, *time)) } else { Vec::new() }
            };
            extremes.effects = scene.effects.iter().map(of_effect).collect();
        }
        Self { samples, even, extremes }
    }

    pub fn on_grid(&self) -> &[TimedState] {
        &self.samples[..self.even]
    }

    /// The points of each thing at each time.
    pub fn things(&self) -> impl Iterator<Item = &Vec<Vec3>> {
        self.extremes.iter().flat_map(|extremes| extremes.actors.iter().chain(&extremes.effects))
    }
}

fn grid(duration: f64) -> Vec<f64> {
    if duration <= 0.0 {
        return vec![0.0];
    }
    let steps = (duration * RATE).ceil().clamp(LEAST_STEPS, MOST_STEPS);
    (0..=steps as usize).map(|step| duration * step as f64 / steps).collect()
}

/// The furthest point toward each face, edge and corner of a cube.
fn outermost(points: &[Vec3]) -> Vec<Vec3> {
    let furthest = |way: i32| {
        let way = Vec3::new((way % 3) as f32, (way / 3 % 3) as f32, (way / 9) as f32) - 1.0;
        // A few thousand are as good as all.
        let some = points.iter().step_by((points.len() / 4000) | 1);
        some.copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))
    };
    (0..27).filter_map(furthest).collect()
}
