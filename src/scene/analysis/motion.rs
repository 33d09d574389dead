//! One pass over a shot's whole motion. Nothing that it finds depends on the size of the picture.

use glam::{Quat, Vec3};

use super::poster::poster;
use super::sampling::{Extremes, Sampling};
use crate::base::{Bounds, Result, bail};
use crate::frame::{Item, Style};
use crate::scene::actor::{Actor, ActorId, PerActor};
use crate::scene::camera::{Follow, Subject, TimedState, canvas_corners, framed_points, staged_points};
use crate::scene::contents::Scene;
use crate::scene::ground::shadow_catcher;
use crate::scene::guides::reach_circles;
use crate::scene::spec::{Framing, Overlay, SceneSpec};

/// A thing is seen from nearer its side if it is this many times as long as it is wide.
const LONG: f32 = 1.6;

pub struct Analysis {
    pub follow: Follow,
    /// For each actor, whether the camera is meant to show all of it: not if it is following another.
    pub subjects: PerActor<bool>,
    pub subject: Subject,
    /// Whether a stage says what shows of its figure.
    pub is_cropped: bool,
    /// Every point that the camera must take in, relative to what it follows.
    pub cloud: Vec<Vec3>,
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
        let follow = Follow::choose(&world.spec.camera, &world.actors, grid)?;
        let mut analysis = Self {
            subjects: follow.subjects(world.actors.len(), &world.constraints.holds),
            follow,
            subject: subject(scene, &sampling.extremes[0]),
            is_cropped: !world.spec.camera.is_framing_chosen
                && world.spec.actors.iter().any(|actor| actor.cropped_stage().is_some()),
            cloud: Vec::new(),
            action,
            unit,
            floor: None,
            poster: poster(scene, &sampling.samples),
            first: grid[0].clone(),
            middle: grid[grid.len() / 2].clone(),
            last: grid[grid.len() - 1].clone(),
        };
        analysis.floor = analysis.lay_floor(&world.spec);
        for (sample, extremes) in sampling.samples.iter().zip(sampling.extremes) {
            analysis.take_in(scene, sample, extremes);
        }
        analysis.take_in_guides(scene, &sampling.samples);
        analysis.take_in_floor(&world.spec);
        if world.spec.camera.framing == Framing::Canvas {
            analysis.cloud = canvas_corners(&world.spec)?.into();
            analysis.subject = Subject::Drawing;
        }
        Ok(analysis)
    }

    /// The action, or some room around the origin if nothing shows.
    pub fn area(&self) -> Bounds {
        if self.action.is_empty() { Bounds::around([Vec3::ZERO]).grown(1.0) } else { self.action }
    }

    /// Whether the camera is meant to show all of an actor.
    pub fn shows_whole(&self, spec: &SceneSpec, actor: ActorId) -> bool {
        let own = &spec.actors[usize::from(actor)];
        let is_cut = own.cropped_stage().is_some() && (self.is_cropped || own.is_decoration());
        self.subjects[actor] && spec.camera.framing == Framing::Full && !is_cut && own.pin.is_none()
    }

    fn lay_floor(&self, spec: &SceneSpec) -> Option<Item> {
        let action = self.area();
        if let Some(ground) = spec.visible_ground() {
            let (area, tile) = ground.layout(action, self.unit);
            return Some(ground.slab(area, tile));
        }
        spec.has_shadow().then(|| shadow_catcher(action.grown(action.size().y), action.min.y.min(0.0)))
    }

    /// Adds to the cloud what must show at one time.
    fn take_in(&mut self, scene: &Scene, TimedState { time, state }: &TimedState, extremes: Extremes) {
        let world = &scene.world;
        let framing = world.spec.camera.framing;
        let is_fixed = matches!(self.follow, Follow::Nothing);
        let mut points = Vec::new();
        for (effect, own) in scene.effects.iter().zip(extremes.effects) {
            if framing == Framing::Full && effect.owner().map_or(is_fixed, |owner| self.shows_whole(&world.spec, owner))
            {
                points.extend(own);
            }
        }
        for (actor, own) in extremes.actors.into_iter_enumerated().filter(|(actor, _)| self.subjects[*actor]) {
            let posed = &state.actors[actor];
            let actor = &world.actors[actor];
            match actor.spec.cropped_stage() {
                Some(_) if actor.spec.is_decoration() => {}
                Some(stage) if self.is_cropped => points.extend(staged_points(stage, actor, posed, *time, &own)),
                _ => points.extend(framed_points(framing, actor, posed, *time, own)),
            }
        }
        if is_fixed && world.spec.overlays.contains(&Overlay::Reach) {
            for actor in world.actors.keys().filter(|&actor| world.actors[actor].spec.visible.at(*time)) {
                points.extend(reach_circles(world, state, actor, *time, Quat::IDENTITY).concat());
            }
        }
        let followed = self.follow.offset(&world.actors, state, *time);
        self.cloud.extend(points.iter().map(|point| point - followed));
    }

    /// Adds lines and trails, unless the camera is following something.
    fn take_in_guides(&mut self, scene: &Scene, samples: &[TimedState]) {
        if !matches!(self.follow, Follow::Nothing) {
            return;
        }
        for guide in &scene.guides {
            let samples = samples.iter().map(|sample| (sample.time, &sample.state));
            self.cloud.extend(guide.points_during(&scene.world, samples));
        }
    }

    /// Adds a slab that was cut to the action, or where each point's shadow falls.
    fn take_in_floor(&mut self, spec: &SceneSpec) {
        let (Some(floor), Framing::Full, false) = (&self.floor, spec.camera.framing, self.is_cropped) else { return };
        match spec.visible_ground() {
            Some(ground) if ground.size.is_none() && matches!(self.follow, Follow::Nothing) => {
                self.cloud.extend(floor.points());
            }
            Some(_) => {}
            None => {
                let level = floor.mesh.positions[0].y;
                let slant = Vec3::new(Style::SHADOW_SLANT.x, -1.0, Style::SHADOW_SLANT.y);
                let shadows: Vec<Vec3> = self.cloud.iter().map(|point| point + slant * (point.y - level)).collect();
                self.cloud.extend(shadows);
            }
        }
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
