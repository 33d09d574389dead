//! A shot: its actors, camera and look, built once and then evaluated at any time.

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Quat, Vec3, Vec4};
use rayon::prelude::*;

use super::framing::{Follow, Operator, Subject, framed_points};
use super::ground::shadow_catcher;
use super::guides::BoundGuide;
use super::stagehand::{Moment, Stagehand};
use super::{
    Actor, ActorSpec, Camera, CameraSpec, Constraint, Frame, GroundSpec, Guide, Item, Look, Overlay, Timeline,
};
use crate::base::{Bounds, Color, Origin, Result, bail, limits, math};
use crate::curve::Curve;
use crate::motion::{Mark, MarkKind, Stage, Terrain};

/// The grid on which a shot is surveyed for framing: samples a second, and the least and most in all.
const SURVEY_RATE: f64 = 25.0;
const SURVEY_STEPS: [f64; 2] = [24.0, 360.0];
/// Ends that differ by less than this share of the action's size are the same pose.
const SAME_POSE: f32 = 1e-3;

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
    pub ground: Option<GroundSpec>,
    pub guides: Vec<Guide>,
    pub overlays: Vec<Overlay>,
    /// Rules of `check` that do not apply.
    pub waived: Vec<String>,
    pub origin: Origin,
}

impl ShotSpec {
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
    duration: f64,
    pub(super) stagehand: Stagehand,
    pub(super) guides: Vec<BoundGuide>,
    /// Made when first needed, since sampling joints needs no camera.
    survey: OnceLock<Result<Survey>>,
    pub(super) graph: OnceLock<super::Graph>,
    /// The version before the last save, for the ghost overlay.
    pub earlier: Option<Box<Shot>>,
}

/// What one pass over the whole motion finds.
pub struct Survey {
    follow: Follow,
    operator: Operator,
    /// Around everything at every time.
    pub action: Bounds,
    /// The size of the largest actor.
    pub unit: f32,
    floor: Option<Item>,
    pub closes: bool,
    pub poster: f64,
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
        let duration = spec.duration.unwrap_or(natural);
        if duration > limits::SECONDS {
            bail!("a shot of {duration} s is over the limit of {} s", limits::SECONDS);
        }
        let stagehand = Stagehand::new(&actors, duration)?;
        let mut shot = Self {
            spec,
            actors,
            duration,
            stagehand,
            guides: Vec::new(),
            survey: OnceLock::new(),
            graph: OnceLock::new(),
            earlier: None,
        };
        shot.guides = shot.bind_guides()?;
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
        self.stagehand.at(&self.actors, time)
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

    pub fn survey(&self) -> Result<&Survey> {
        // Made outside the cell: a thread that waits for rayon may be handed work that asks for it too.
        let survey = self.survey.get().unwrap_or_else(|| {
            let survey = self.make_survey().map_err(|error| error.at(&self.spec.camera.origin).at(&self.spec.origin));
            self.survey.get_or_init(|| survey)
        });
        survey.as_ref().map_err(Clone::clone)
    }

    /// About the outermost points of each actor that shows.
    pub fn outlines(&self, moment: &Moment, time: f64) -> Vec<Vec<Vec3>> {
        let points = |(actor, posed): (&Actor, _)| {
            actor.items(posed, time, actor.spec.figure.hull(), false).iter().flat_map(Item::points).collect()
        };
        self.actors.iter().zip(&moment.actors).map(points).collect()
    }

    fn make_survey(&self) -> Result<Survey> {
        let steps = if self.duration > 0.0 {
            (self.duration * SURVEY_RATE).ceil().clamp(SURVEY_STEPS[0], SURVEY_STEPS[1])
        } else {
            0.0
        };
        let mut times: Vec<f64> =
            (0..=steps as usize).map(|step| self.duration * step as f64 / steps.max(1.0)).collect();
        let even = times.len();
        // Extremes fall on keys; a capture has too many to visit, and is smooth between them anyway.
        let keys: Vec<Mark> = self
            .actors
            .iter()
            .flat_map(|actor| self.marks(actor))
            .filter(|mark| mark.kind == MarkKind::Key && mark.time <= self.duration)
            .collect();
        times.extend(keys.iter().filter(|_| keys.len() <= even).map(|mark| mark.time.max(0.0)));
        self.actors.iter().for_each(|actor| _ = actor.spec.figure.hull());
        let moments: Vec<(f64, Moment)> = times.par_iter().map(|&time| (time, self.moment(time))).collect();
        let outlines: Vec<Vec<Vec<Vec3>>> =
            moments.par_iter().map(|(time, moment)| self.outlines(moment, *time)).collect();
        let action = Bounds::around(outlines.iter().flatten().flatten().copied());
        if !action.is_empty() && !action.size().length().is_finite() {
            bail!("the shot is too large to frame: something has moved or been scaled out of range");
        }
        let sizes = outlines.iter().flatten().map(|points| Bounds::around(points.iter().copied()).size().max_element());
        let unit = Some(sizes.fold(0.0, f32::max)).filter(|&unit| unit > 0.0).unwrap_or(1.0);

        let follow = Follow::choose(&self.spec.camera, &self.actors, &moments[..even])?;
        let floor = self.floor(action, unit);
        let mut cloud = self.cloud(&follow, &moments, &outlines);
        let is_whole = matches!(follow, Follow::Nothing) && self.spec.camera.framing == super::Framing::Full;
        cloud.extend(
            floor
                .iter()
                .filter(|_| is_whole && self.spec.ground.as_ref().is_some_and(|ground| ground.size.is_none()))
                .flat_map(Item::points),
        );
        if let Some(catcher) = floor.as_ref().filter(|floor| {
            floor.kind == super::ItemKind::ShadowCatcher && self.spec.camera.framing == super::Framing::Full
        }) {
            let (level, slant) =
                (catcher.mesh.positions[0].y, Vec3::new(Look::SHADOW_SLANT.x, -1.0, Look::SHADOW_SLANT.y));
            cloud.extend(cloud.iter().map(|point| point + slant * (point.y - level)).collect::<Vec<_>>());
        }
        let [width, height] = self.spec.size;
        let border = 2.0 * self.spec.look.outline_width(width.min(height)) / height as f32;
        let subject = match Bounds::around(outlines[0].iter().flatten().copied()).size() {
            _ if self.actors.iter().all(|actor| actor.spec.figure.flat) => Subject::Drawing,
            size if size.z > 1.6 * size.x && size.z > size.y => Subject::Long,
            _ => Subject::Upright,
        };
        let operator = Operator::new(&self.spec.camera, &cloud, subject, width as f32 / height as f32, border)?;

        let mut survey = Survey { follow, operator, action, unit, floor, closes: false, poster: 0.0 };
        survey.closes = self.ends_as_it_began(&survey, [&moments[0], &moments[even - 1]]);
        let unusual = |(time, moment): &(f64, Moment)| (*time, self.departure(moment, &moments[0].1));
        let most_unusual = moments
            .iter()
            .map(unusual)
            .fold((0.0, 0.0), |best, next| if next.1 > best.1 * 1.001 { next } else { best });
        let declared =
            self.actors.iter().flat_map(|actor| self.marks(actor)).find(|mark| mark.kind == MarkKind::Poster);
        survey.poster = self.spec.poster.or(declared.map(|mark| mark.time)).unwrap_or(most_unusual.0);
        Ok(survey)
    }

    /// Every point that the camera must take in, relative to what it follows.
    fn cloud(&self, follow: &Follow, moments: &[(f64, Moment)], outlines: &[Vec<Vec<Vec3>>]) -> Vec<Vec3> {
        let mut cloud = Vec::new();
        for ((time, moment), outlines) in moments.iter().zip(outlines) {
            let first = cloud.len();
            for (index, points) in outlines.iter().enumerate().filter(|(index, _)| self.is_subject(follow, *index)) {
                cloud.extend(framed_points(
                    self.spec.camera.framing,
                    &self.actors[index],
                    &moment.actors[index],
                    points.clone(),
                ));
            }
            if matches!(follow, Follow::Nothing) {
                let reach = self
                    .spec
                    .overlays
                    .contains(&Overlay::Reach)
                    .then(|| self.overlay_strokes(Overlay::Reach, moment, *time, Quat::IDENTITY));
                cloud.extend(
                    self.guide_strokes(moment, *time, Quat::IDENTITY)
                        .iter()
                        .chain(reach.iter().flatten())
                        .flat_map(|stroke| stroke.ends),
                );
            }
            let offset = follow.offset(&self.actors, moment, *time);
            cloud[first..].iter_mut().for_each(|point| *point -= offset);
        }
        cloud
    }

    /// Whether an actor's pose or place can depend on another actor's.
    pub fn is_led(&self, actor: usize) -> bool {
        !self.actors[actor].spec.constraints.is_empty()
            || (0..self.actors.len()).any(|holder| self.stagehand.is_held(holder, actor))
    }

    /// Whether the camera is meant to show all of an actor: not if it is following another.
    pub fn keeps_in_view(&self, actor: usize) -> Result<bool> {
        Ok(self.is_subject(&self.survey()?.follow, actor))
    }

    fn is_subject(&self, follow: &Follow, actor: usize) -> bool {
        follow.subjects().is_none_or(|subjects| {
            subjects.iter().any(|&subject| subject == actor || self.stagehand.is_held(subject, actor))
        })
    }

    fn has_shadow(&self) -> bool {
        let is_solid = self.spec.background.track().values().iter().all(|color| color.w >= 1.0);
        self.spec.shadow.unwrap_or(self.spec.ground.as_ref().is_some_and(|ground| ground.visible) || is_solid)
    }

    fn floor(&self, action: Bounds, unit: f32) -> Option<Item> {
        let action = if action.is_empty() { Bounds::around([Vec3::ZERO]).grown(1.0) } else { action };
        match &self.spec.ground {
            Some(ground) if ground.visible => {
                let (area, tile) = ground.layout(action, unit);
                Some(ground.slab(area, tile))
            }
            _ => self.has_shadow().then(|| shadow_catcher(action.grown(action.size().y), action.min.y.min(0.0))),
        }
    }

    fn ends_as_it_began(&self, survey: &Survey, ends: [&(f64, Moment); 2]) -> bool {
        let [first, last] = ends.map(|(time, moment)| {
            let camera = self.camera_in(survey, moment, *time);
            let mut state: Vec<Vec4> = vec![
                self.spec.background.at(*time).0,
                Vec4::splat(match camera.lens {
                    super::Lens::Perspective(half) | super::Lens::Orthographic(half) => libm::logf(half),
                }),
            ];
            for item in self
                .actors
                .iter()
                .zip(&moment.actors)
                .flat_map(|(actor, posed)| actor.items(posed, *time, actor.spec.figure.hull(), false))
            {
                state.extend([item.tint, item.color.map_or(Vec4::ZERO, |color| color.0)]);
                state.extend(
                    item.points()
                        .map(|point| (camera.rotation.conjugate() * (point - camera.eye) / survey.unit).extend(0.0)),
                );
            }
            state
        });
        first.len() == last.len() && first.iter().zip(&last).all(|(a, b)| a.distance(*b) < SAME_POSE)
    }

    /// How far the actors are from their base poses, and things without joints from where they began.
    fn departure(&self, moment: &Moment, start: &Moment) -> f32 {
        let of_actor = |((actor, posed), start): ((&Actor, &super::Posed), &super::Posed)| {
            let (rig, base) = (actor.rig(), &actor.motion.scope().basis(actor.rig()).pose);
            let joints: Vec<usize> = match &rig.roles {
                Some(roles) => roles.named().map(|role| role.1).collect(),
                None => (0..rig.skeleton.len()).collect(),
            };
            let (now, then) = (posed.joints(rig), rig.skeleton.matrices(&base.joints));
            // Seen from over the hips, so that a capture's farthest pose is not simply its last.
            let drift = (now[rig.trunk].translation - then[rig.trunk].translation).with_y(0.0);
            let apart = |a: &Affine3A, b: &Affine3A| {
                (a.translation - drift).distance(b.translation) / rig.leg_length
                    + 0.1 * a.matrix3.y_axis.normalize_or_zero().distance(b.matrix3.y_axis.normalize_or_zero())
            };
            let limbs = joints.iter().map(|&joint| apart(&now[joint], &then[joint])).sum::<f32>() / joints.len() as f32;
            let face: f32 = posed
                .pose
                .dials
                .iter()
                .zip(&base.dials)
                .enumerate()
                .filter(|(dial, _)| Some(*dial) != actor.spec.figure.blink)
                .map(|(_, (a, b))| (a - b).abs())
                .sum();
            let carried =
                if rig.skeleton.len() == 1 { 0.1 * apart(&posed.placement, &start.placement).min(1.0) } else { 0.0 };
            limbs + 0.02 * face + posed.pose.body.squash.abs() + carried
        };
        self.actors.iter().zip(&moment.actors).zip(&start.actors).map(of_actor).sum()
    }

    fn camera_in(&self, survey: &Survey, moment: &Moment, time: f64) -> Camera {
        survey.operator.camera(time, survey.follow.offset(&self.actors, moment, time))
    }

    pub fn camera(&self, moment: &Moment, time: f64) -> Result<Camera> {
        Ok(self.camera_in(self.survey()?, moment, time))
    }

    /// Where the camera has been carried by what it follows.
    pub fn followed(&self, moment: &Moment, time: f64) -> Result<Vec3> {
        Ok(self.survey()?.follow.offset(&self.actors, moment, time))
    }

    pub fn frame(&self, time: f64) -> Result<Frame> {
        let moment = self.moment(time);
        self.frame_from(self.camera(&moment, time)?, moment, time)
    }

    pub fn frame_from(&self, camera: Camera, mut moment: Moment, time: f64) -> Result<Frame> {
        let survey = self.survey()?;
        let mut items: Vec<Item> = survey.floor.iter().cloned().collect();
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
        Ok(Frame {
            items,
            strokes,
            camera,
            background: self.spec.background.at(time),
            look: Look { shadow, ..self.spec.look.clone() },
        })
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
