//! A shot: its actors, camera and look, built once and then evaluated at any time.

use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::guides::BoundGuide;
use super::springs::Springs;
use super::stagehand::{Moment, Stagehand};
use super::survey::Survey;
use super::{
    Actor, ActorSpec, Camera, CameraSpec, Constraint, Effect, EffectSpec, Frame, GroundSpec, Guide, Item, Look,
    Overlay, Timeline,
};
use crate::base::{Color, Origin, Result, bail, limits, math};
use crate::curve::Curve;
use crate::motion::{Mark, Stage, Terrain};

/// The length of a shot that has simulation and nothing else to go by.
const SIMULATION_SECONDS: f64 = 3.0;

#[derive(Clone)]
pub struct ShotSpec {
    pub name: String,
    pub duration: Option<f64>,
    /// The shortest that it can be by default: the end of the last key or span outside any clip.
    pub least_duration: f64,
    /// The script's own rate, which sets how long a held frame is; and the rate at which it is rendered.
    pub own_fps: f64,
    pub fps: f64,
    pub size: [usize; 2],
    pub looping: Option<bool>,
    pub poster: Option<f64>,
    pub background: Curve<Color>,
    pub look: Look,
    /// Whether there is a shadow; by default, if there is a ground or a solid background to take it.
    pub shadow: Option<bool>,
    pub camera: CameraSpec,
    pub actors: Vec<ActorSpec>,
    pub effects: Vec<EffectSpec>,
    pub gravity: Vec3,
    pub wind: Curve<Vec3>,
    pub ground: Option<GroundSpec>,
    pub guides: Vec<Guide>,
    pub overlays: Vec<Overlay>,
    /// Rules of `check` that do not apply.
    pub waived: Vec<String>,
    pub origin: Origin,
}

impl ShotSpec {
    /// Whether anything shows through the background at any time.
    pub fn has_clear_background(&self) -> bool {
        self.background.track().values().iter().any(|color| color.w < 1.0)
    }

    pub fn new(name: String, origin: Origin) -> Self {
        Self {
            name,
            duration: None,
            least_duration: 0.0,
            own_fps: 25.0,
            fps: 25.0,
            size: [512; 2],
            looping: None,
            poster: None,
            background: Curve::constant(Color::CLEAR),
            look: Look::default(),
            shadow: None,
            camera: CameraSpec::default(),
            actors: Vec::new(),
            effects: Vec::new(),
            gravity: Vec3::new(0.0, -9.81, 0.0),
            wind: Curve::constant(Vec3::ZERO),
            ground: None,
            guides: Vec::new(),
            overlays: Vec::new(),
            waived: Vec::new(),
            origin,
        }
    }
}

pub struct Shot {
    pub spec: ShotSpec,
    pub actors: Vec<Actor>,
    pub effects: Vec<Effect>,
    duration: f64,
    pub(super) springs: Springs,
    pub(super) stagehand: Stagehand,
    pub(super) guides: Vec<BoundGuide>,
    /// Made when first needed, since sampling joints needs no camera.
    pub(super) survey: OnceLock<Result<Survey>>,
    pub(super) graph: OnceLock<super::Graph>,
    /// The version before the last save, for the ghost overlay.
    pub earlier: Option<Box<Shot>>,
}

impl Shot {
    pub fn new(spec: ShotSpec) -> Result<Self> {
        let origin = spec.origin.clone();
        Self::build(spec).map_err(|error| error.at(&origin))
    }

    fn build(spec: ShotSpec) -> Result<Self> {
        limits::check_picture(spec.size[0], spec.size[1])?;
        let mut actors: Vec<Actor> = Vec::new();
        for actor in &spec.actors {
            if actors.iter().any(|other| other.spec.name == actor.name) {
                return Err(crate::base::Error::new(format!("two things in the shot are named '{}'", actor.name))
                    .at(&actor.origin));
            }
            let period = spec.duration.filter(|_| spec.looping == Some(true));
            let terrain = spec.ground.as_ref().and_then(|ground| terrain_under(ground, actor));
            actors.push(actor.clone().bind(&Stage {
                rig: actor.figure.rig.clone(),
                fps: spec.own_fps,
                period,
                terrain,
                mirror: false,
            })?);
        }
        let natural = actors.iter().map(|actor| actor.motion.timing().duration).fold(spec.least_duration, f64::max);
        let is_simulated = !spec.effects.is_empty() || actors.iter().any(|actor| actor.spec.rigid.is_some());
        let duration =
            spec.duration.unwrap_or(if natural == 0.0 && is_simulated { SIMULATION_SECONDS } else { natural });
        if duration > limits::SECONDS {
            bail!("a shot of {duration} s is over the limit of {} s", limits::SECONDS);
        }
        let stagehand = Stagehand::new(&actors, &spec, duration)?;
        let mut shot = Self {
            spec,
            actors,
            duration,
            effects: Vec::new(),
            springs: Springs::default(),
            stagehand,
            guides: Vec::new(),
            survey: OnceLock::new(),
            graph: OnceLock::new(),
            earlier: None,
        };
        shot.guides = shot.bind_guides()?;
        shot.effects = shot.bind_effects()?;
        if let Some(Some(name)) = &shot.spec.camera.follow {
            super::Place::find(&shot.actors, name).map_err(|error| error.at(&shot.spec.camera.origin))?;
        }
        Ok(shot)
    }

    pub fn name(&self) -> &str {
        &self.spec.name
    }

    pub fn duration(&self) -> f64 {
        self.duration
    }

    pub fn constraints(&self) -> &[Constraint] {
        &self.stagehand.constraints
    }

    pub fn moment(&self, time: f64) -> Moment {
        let mut moment = self.stagehand.at(&self.actors, time);
        self.bend_springs(&mut moment, time);
        moment
    }

    pub fn timeline(&self, fps: f64) -> Result<Timeline> {
        let closed = match self.spec.looping {
            Some(true) => true,
            _ => self.survey()?.closes,
        };
        Timeline::new(self.duration, fps, closed)
    }

    /// An actor's keys, jumps and events, in time order.
    pub fn marks(&self, actor: &Actor) -> Vec<Mark> {
        let mut marks = actor.motion.marks(self.duration);
        marks.extend(actor.spec.box_tracks().flat_map(Mark::of_track));
        for constraint in &actor.spec.constraints {
            let points = [&constraint.target, &constraint.pole].into_iter().flatten().map(|point| point.offset.track());
            marks.extend(points.chain([constraint.weight.track()]).flat_map(Mark::of_track));
        }
        marks.sort_by(|a, b| a.time.total_cmp(&b.time));
        marks.dedup_by(|a, b| a.kind == b.kind && (a.time - b.time).abs() < 1e-6);
        marks
    }

    /// Whether an actor's pose or place can depend on another actor's.
    pub fn is_led(&self, actor: usize) -> bool {
        !self.actors[actor].spec.constraints.is_empty()
            || (0..self.actors.len()).any(|holder| self.stagehand.is_held(holder, actor))
    }

    pub(super) fn has_shadow(&self) -> bool {
        let is_solid = !self.spec.has_clear_background();
        self.spec.shadow.unwrap_or(self.spec.ground.as_ref().is_some_and(|ground| ground.visible) || is_solid)
    }

    pub fn frame(&self, time: f64) -> Result<Frame> {
        let moment = self.moment(time);
        self.frame_from(self.camera(&moment, time)?, moment, time)
    }

    pub fn frame_from(&self, camera: Camera, mut moment: Moment, time: f64) -> Result<Frame> {
        let mut items: Vec<Item> = self.floor_at(&moment, time)?.into_iter().collect();
        for (actor, posed) in self.actors.iter().zip(&mut moment.actors) {
            if actor.spec.billboard {
                let own = actor.spec.placement(time).matrix3;
                let size = posed.placement.matrix3.y_axis.length() / own.y_axis.length().max(1e-12);
                posed.placement.matrix3 = glam::Mat3A::from_quat(camera.rotation) * own * size;
            }
            items.extend(actor.items(posed, time, &actor.spec.figure.parts, true));
        }
        let mut strokes = self.guide_strokes(&moment, time, camera.rotation);
        strokes.extend(self.spec.overlays.iter().flat_map(|&overlay| self.overlay(overlay, &moment, time, &camera)));
        let shadow = self.has_shadow().then(|| self.spec.look.shadow.unwrap_or(Look::SHADOW));
        let mut frame = Frame {
            items,
            strokes,
            camera,
            background: self.spec.background.at(time),
            look: Look { shadow, ..self.spec.look.clone() },
        };
        self.effects.iter().for_each(|effect| effect.draw(self, &moment, time, &mut frame));
        Ok(frame)
    }
}

/// The ground as seen from an actor's box, which is taken to stay where it starts.
fn terrain_under(ground: &GroundSpec, actor: &ActorSpec) -> Option<Terrain> {
    let field = ground.terrain.clone()?;
    let to_shot = actor.placement(0.0);
    let to_box = math::safe_inverse(&to_shot);
    Some(Arc::new(move |x, z| {
        let point = to_shot.transform_point3(Vec3::new(x, 0.0, z));
        to_box.transform_point3(point.with_y(field.at(point.x, point.z))).y
    }))
}
