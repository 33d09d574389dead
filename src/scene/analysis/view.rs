//! What one camera follows and must take in, from the cut to it until the next.

use glam::{Quat, Vec3};

use super::sampling::{Extremes, Sampling};
use crate::base::Result;
use crate::scene::actor::ActorId;
use crate::scene::camera::{Follow, TimedState, canvas_corners, framed_points, staged_points};
use crate::scene::contents::Scene;
use crate::scene::guides::reach_circles;
use crate::scene::place::Place;
use crate::scene::spec::{CameraSpec, Framing, Overlay};
use crate::scene::state::ShotState;
use crate::scene::world::World;

pub struct View {
    pub start: f64,
    pub framing: Framing,
    pub follow: Follow,
    /// What it turns to look at.
    aim: Option<Place>,
    /// Whether a stage says what shows of its figure.
    pub is_cropped: bool,
    /// Every point that it must take in, relative to what it follows.
    pub cloud: Vec<Vec3>,
}

impl View {
    pub fn new(scene: &Scene, spec: &CameraSpec, [start, stop]: [f64; 2], sampling: &Sampling) -> Result<Self> {
        let world = &scene.world;
        let mut view = Self {
            start,
            framing: spec.framing,
            follow: Follow::choose(spec, &world.actors, sampling.on_grid())?,
            aim: spec.aim.as_ref().map(|name| Place::find(&world.actors, name)).transpose()?,
            is_cropped: !spec.is_framing_chosen
                && world.spec.actors.iter().any(|actor| actor.cropped_stage().is_some()),
            cloud: Vec::new(),
        };
        if spec.framing == Framing::Canvas {
            view.cloud = canvas_corners(&world.spec)?.into();
            return Ok(view);
        }
        // With the samples just outside it, so that there are some however short it is.
        let step = sampling.on_grid().get(1).map_or(0.0, |second| second.time);
        let is_own = |sample: &TimedState| (start.min(world.duration) - step..=stop + step).contains(&sample.time);
        for (sample, extremes) in sampling.samples.iter().zip(&sampling.extremes).filter(|(sample, _)| is_own(sample)) {
            view.take_in(scene, sample, extremes);
        }
        for guide in if view.is_fixed() { &scene.guides[..] } else { &[] } {
            let samples = sampling.samples.iter().filter(|sample| is_own(sample));
            view.cloud.extend(guide.points_during(world, samples.map(|sample| (sample.time, &sample.state))));
        }
        Ok(view)
    }

    pub fn is_fixed(&self) -> bool {
        matches!(self.follow, Follow::Nothing)
    }

    /// Whether it takes in whole things, with their effects and the floor under them.
    pub fn is_full(&self) -> bool {
        self.framing == Framing::Full && !self.is_cropped
    }

    /// Whether it is meant to show all of an actor: not if it crops it, or is following or looking at another.
    pub fn shows_whole(&self, world: &World, actor: ActorId, time: f64) -> bool {
        let own = &world.actors[actor].spec;
        let is_cut = own.cropped_stage().is_some() && (self.is_cropped || own.is_decoration());
        let is_subject = self.follow.subjects(world.actors.len(), &world.constraints.holds, time)[actor];
        let is_aimed_at = self.aim.as_ref().is_none_or(|place| place.actor == actor);
        is_subject && is_aimed_at && self.framing == Framing::Full && !is_cut && own.pin.is_none()
    }

    /// Where the thing is that it turns to look at. Of a whole figure, that is its trunk.
    pub fn aimed(&self, world: &World, state: &ShotState) -> Option<Vec3> {
        self.aim.as_ref().map(|place| match (&place.socket, world.actors[place.actor].rig()) {
            (None, rig) => state.actors[place.actor].position(rig, rig.trunk),
            _ => place.position(&world.actors, state),
        })
    }

    /// Adds to the cloud what must show at one time.
    fn take_in(&mut self, scene: &Scene, TimedState { time, state }: &TimedState, extremes: &Extremes) {
        let world = &scene.world;
        let mut points = Vec::new();
        for (effect, own) in scene.effects.iter().zip(&extremes.effects) {
            let is_free = self.is_fixed() && self.framing == Framing::Full;
            if effect.owner().map_or(is_free, |owner| self.shows_whole(world, owner, *time)) {
                points.extend(own);
            }
        }
        let subjects = self.follow.subjects(world.actors.len(), &world.constraints.holds, *time);
        for (actor, own) in extremes.actors.iter_enumerated().filter(|(actor, _)| subjects[*actor]) {
            let posed = &state.actors[actor];
            let actor = &world.actors[actor];
            match actor.spec.cropped_stage() {
                Some(_) if actor.spec.is_decoration() => {}
                Some(stage) if self.is_cropped => points.extend(staged_points(stage, actor, posed, *time, own)),
                _ => points.extend(framed_points(self.framing, actor, posed, *time, own.clone())),
            }
        }
        if self.is_fixed() && world.spec.overlays.contains(&Overlay::Reach) {
            for actor in world.actors.keys().filter(|&actor| world.actors[actor].spec.visible.at(*time)) {
                points.extend(reach_circles(world, state, actor, *time, Quat::IDENTITY).concat());
            }
        }
        let followed = self.follow.offset(&world.actors, state, *time);
        self.cloud.extend(points.iter().map(|point| point - followed));
    }
}
