//! One pass over a shot's whole motion. Nothing that it finds depends on the size of the picture.

use glam::Vec3;

use super::poster::poster;
use super::sampling::{Extremes, Sampling};
use super::view::View;
use crate::base::{Bounds, Result, bail};
use crate::frame::Item;
use crate::scene::actor::Actor;
use crate::scene::camera::{Subject, TimedState};
use crate::scene::contents::Scene;
use crate::scene::ground::shadow_catcher;
use crate::scene::spec::SceneSpec;
use crate::scene::state::ShotState;
use crate::scene::world::World;

/// A thing is seen from nearer its side if it is this many times as long as it is wide.
const LONG: f32 = 1.6;

pub struct Analysis {
    /// One for each camera that the shot cuts to, in order.
    pub views: Vec<View>,
    pub subject: Subject,
    /// Around everything at every time.
    pub action: Bounds,
    /// The size of the largest thing.
    pub unit: f32,
    /// The ground's slab, or the sheet that takes the shadow.
    pub floor: Option<Item>,
    pub poster: f64,
    pub first: TimedState,
    pub middle: TimedState,
    pub last: TimedState,
}

impl Analysis {
    pub fn new(scene: &Scene) -> Result<Self> {
        let world = &scene.world;
        let sampling = Sampling::new(scene);
        let action = Bounds::around(sampling.things().flatten().copied());
        if !action.is_empty() && !action.size().length().is_finite() {
            bail!("the shot is too large to frame: something has moved or been scaled out of range");
        }
        let sizes = sampling.things().map(|points| Bounds::around(points.iter().copied()).size().max_element());
        let largest = sizes.fold(0.0, f32::max);
        let unit = if largest > 0.0 { largest } else { 1.0 };

        let grid = sampling.on_grid();
        let cameras = &world.spec.camera;
        let stops = cameras.cuts.iter().map(|cut| cut.0).chain([f64::INFINITY]);
        let view = |((start, camera), stop)| View::new(scene, camera, [start, stop], &sampling);
        let mut analysis = Self {
            views: cameras.sequence().zip(stops).map(view).collect::<Result<_>>()?,
            subject: subject(scene, &sampling.extremes[0]),
            action,
            unit,
            floor: None,
            poster: poster(scene, &sampling.samples),
            first: grid[0].clone(),
            middle: grid[grid.len() / 2].clone(),
            last: grid[grid.len() - 1].clone(),
        };
        analysis.floor = analysis.lay_floor(&world.spec);
        Ok(analysis)
    }

    /// The index of the view that films a time.
    pub fn view_at(&self, time: f64) -> usize {
        self.views.partition_point(|view| view.start <= time + 1e-9).max(1) - 1
    }

    /// Where the camera has been carried by what it follows.
    pub fn followed(&self, world: &World, state: &ShotState, time: f64) -> Vec3 {
        self.views[self.view_at(time)].follow.offset(&world.actors, state, time)
    }

    /// The action, or some room around the origin if nothing shows.
    pub fn area(&self) -> Bounds {
        if self.action.is_empty() { Bounds::around([Vec3::ZERO]).grown(1.0) } else { self.action }
    }

    fn lay_floor(&self, spec: &SceneSpec) -> Option<Item> {
        let action = self.area();
        if let Some(ground) = spec.visible_ground() {
            let (area, tile) = ground.layout(action, self.unit);
            return Some(ground.slab(area, tile));
        }
        spec.has_shadow().then(|| shadow_catcher(action.grown(2.0 * action.size().y), action.min.y.min(0.0)))
    }
}

fn subject(scene: &Scene, start: &Extremes) -> Subject {
    let actors = &scene.world.actors;
    let only_effects = actors.is_empty() && !scene.effects.is_empty();
    // Props go along with a drawing, which any other view would skew. A caption turns to the camera by itself.
    let has_artwork = actors.iter().any(|actor| actor.spec.figure.is_flat() && !actor.spec.billboard);
    let suits_front = |actor: &Actor| {
        actor.spec.figure.is_flat()
            || actor.spec.cropped_stage().is_some()
            || has_artwork && actor.rig().skeleton.len() == 1
    };
    if actors.iter().all(suits_front) && !only_effects {
        return Subject::Drawing;
    }
    let size = Bounds::around(start.actors.iter().flatten().copied()).size();
    if size.z > LONG * size.x && size.z > size.y { Subject::Long } else { Subject::Upright }
}
