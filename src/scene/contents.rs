//! All that is in a shot, built once and the same at any size and frame rate.

use glam::Quat;

use super::effects::{Effect, bind_effects};
use super::guides::{BoundGuide, bind_guides};
use super::place::Place;
use super::spec::SceneSpec;
use super::state::ShotState;
use super::world::World;
use crate::base::Result;
use crate::frame::Stroke;

pub struct Scene {
    pub world: World,
    pub effects: Vec<Effect>,
    pub guides: Vec<BoundGuide>,
}

impl Scene {
    pub fn new(spec: SceneSpec) -> Result<Self> {
        let world = World::new(spec)?;
        let guides = bind_guides(&world)?;
        let effects = bind_effects(&world)?;
        for (_, camera) in world.spec.camera.sequence() {
            for name in camera.names() {
                Place::find(&world.actors, name).map_err(|error| error.at(&camera.origin))?;
            }
        }
        Ok(Self { world, effects, guides })
    }

    /// `facing` is the camera's orientation.
    pub fn guide_strokes(&self, state: &ShotState, time: f64, facing: Quat) -> Vec<Stroke> {
        let mut strokes = Vec::new();
        for guide in &self.guides {
            guide.draw(&self.world, state, time, facing, &mut strokes);
        }
        strokes
    }
}
