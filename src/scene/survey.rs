//! One pass over a shot's whole motion, which frames it, lays its floor and finds its poster.

use glam::{Affine3A, Quat, Vec3, Vec4};
use rayon::prelude::*;

use super::framing::{Follow, Operator, Subject, framed_points};
use super::ground::{Conveyor, shadow_catcher};
use super::{Actor, Camera, Item, Look, Moment, Overlay, Shot};
use crate::base::{Bounds, Result, bail};
use crate::motion::{Mark, MarkKind};

/// The grid on which a shot is surveyed for framing: samples a second, and the least and most in all.
const SURVEY_RATE: f64 = 25.0;
const SURVEY_STEPS: [f64; 2] = [24.0, 360.0];
/// Ends that differ by less than this share of the action's size are the same pose.
const SAME_POSE: f32 = 1e-3;

/// What one pass over the whole motion finds.
pub struct Survey {
    follow: Follow,
    operator: Operator,
    /// Around everything at every time.
    pub action: Bounds,
    /// The size of the largest actor.
    pub unit: f32,
    floor: Option<Item>,
    /// With the camera's offset in the middle of the shot, when the floor is where it was laid.
    conveyor: Option<(Conveyor, Vec3)>,
    pub closes: bool,
    pub poster: f64,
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

impl Shot {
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

    /// About the outermost points of each effect. Particles that an actor gives off may leave the picture.
    fn simulated_outlines(&self, moment: &Moment, time: f64) -> Vec<Vec<Vec3>> {
        let outline = |effect: &super::Effect| match effect.is_framed(self) {
            true => outermost(&effect.points(self, moment, time)),
            false => Vec::new(),
        };
        self.effects.iter().map(outline).collect()
    }

    fn make_survey(&self) -> Result<Survey> {
        let steps = if self.duration() > 0.0 {
            (self.duration() * SURVEY_RATE).ceil().clamp(SURVEY_STEPS[0], SURVEY_STEPS[1])
        } else {
            0.0
        };
        let mut times: Vec<f64> =
            (0..=steps as usize).map(|step| self.duration() * step as f64 / steps.max(1.0)).collect();
        let even = times.len();
        // Extremes fall on keys; a capture has too many to visit, and is smooth between them anyway.
        let keys: Vec<Mark> = self
            .actors
            .iter()
            .flat_map(|actor| self.marks(actor))
            .filter(|mark| mark.kind == MarkKind::Key && mark.time <= self.duration())
            .collect();
        times.extend(keys.iter().filter(|_| keys.len() <= even).map(|mark| mark.time.max(0.0)));
        self.actors.iter().for_each(|actor| _ = actor.spec.figure.hull());
        let moments: Vec<(f64, Moment)> = times.par_iter().map(|&time| (time, self.moment(time))).collect();
        let outlines: Vec<Vec<Vec<Vec3>>> =
            moments.par_iter().map(|(time, moment)| self.outlines(moment, *time)).collect();
        // In time order, which is the quickest for a simulation.
        let simulated: Vec<Vec<Vec<Vec3>>> =
            moments.iter().map(|(time, moment)| self.simulated_outlines(moment, *time)).collect();
        let everything = || outlines.iter().chain(&simulated).flatten();
        let action = Bounds::around(everything().flatten().copied());
        if !action.is_empty() && !action.size().length().is_finite() {
            bail!("the shot is too large to frame: something has moved or been scaled out of range");
        }
        let sizes = everything()
            .filter(|points| !points.is_empty())
            .map(|points| Bounds::around(points.iter().copied()).size().max_element());
        let unit = Some(sizes.fold(0.0, f32::max)).filter(|&unit| unit > 0.0).unwrap_or(1.0);

        let follow = Follow::choose(&self.spec.camera, &self.actors, &moments[..even])?;
        let floor = self.floor(action, unit);
        let mut cloud = self.cloud(&follow, &moments, [&outlines, &simulated]);
        let is_whole = matches!(follow, Follow::Nothing) && self.spec.camera.framing == super::Framing::Full;
        cloud.extend(
            floor
                .iter()
                .filter(|_| {
                    is_whole && self.spec.ground.as_ref().is_some_and(|ground| ground.visible && ground.size.is_none())
                })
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
            _ if self.actors.iter().all(|actor| actor.spec.figure.flat)
                && (!self.actors.is_empty() || self.effects.is_empty()) =>
            {
                Subject::Drawing
            }
            size if size.z > 1.6 * size.x && size.z > size.y => Subject::Long,
            _ => Subject::Upright,
        };
        let operator = Operator::new(&self.spec.camera, &cloud, subject, width as f32 / height as f32, border)?;

        let mut survey = Survey { follow, operator, action, unit, floor, conveyor: None, closes: false, poster: 0.0 };
        survey.closes = self.ends_as_it_began(&survey, [&moments[0], &moments[even - 1]]);
        survey.conveyor = self.conveyor(&survey, [0, even / 2, even - 1].map(|step| &moments[step]));
        let unusual = |(time, moment): &(f64, Moment)| (*time, self.departure(moment, &moments[0].1));
        let most_unusual = moments
            .iter()
            .map(unusual)
            .fold((0.0, 0.0), |best, next| if next.1 > best.1 * 1.001 { next } else { best });
        let declared =
            self.actors.iter().flat_map(|actor| self.marks(actor)).find(|mark| mark.kind == MarkKind::Poster);
        // With only simulation to show, the middle has it in full swing.
        let usual =
            if most_unusual.1 == 0.0 && !self.effects.is_empty() { self.duration() / 2.0 } else { most_unusual.0 };
        survey.poster = self.spec.poster.or(declared.map(|mark| mark.time)).unwrap_or(usual);
        Ok(survey)
    }

    /// Every point that the camera must take in, relative to what it follows.
    fn cloud(
        &self,
        follow: &Follow,
        moments: &[(f64, Moment)],
        [outlines, simulated]: [&[Vec<Vec<Vec3>>]; 2],
    ) -> Vec<Vec3> {
        let mut cloud = Vec::new();
        for (((time, moment), outlines), simulated) in moments.iter().zip(outlines).zip(simulated) {
            let first = cloud.len();
            for (effect, points) in self.effects.iter().zip(simulated) {
                let is_wanted =
                    effect.owner().map_or(follow.subjects().is_none(), |owner| self.is_subject(follow, owner));
                cloud.extend(points.iter().filter(|_| is_wanted && self.spec.camera.framing == super::Framing::Full));
            }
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

    /// Whether the camera is meant to show all of an actor: not if it is following another.
    pub fn keeps_in_view(&self, actor: usize) -> Result<bool> {
        Ok(self.is_subject(&self.survey()?.follow, actor))
    }

    fn is_subject(&self, follow: &Follow, actor: usize) -> bool {
        follow.subjects().is_none_or(|subjects| {
            subjects.iter().any(|&subject| subject == actor || self.stagehand.is_held(subject, actor))
        })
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

    /// How far the first actor that is kept on the spot has really gone.
    fn unseen_travel(&self, moment: &Moment) -> Vec3 {
        let on_the_spot = self.actors.iter().zip(&moment.actors).find(|(actor, _)| actor.spec.in_place);
        on_the_spot.map_or(Vec3::ZERO, |(_, posed)| posed.placement.transform_vector3(posed.pose.travel.position))
    }

    /// For a walk on the spot, or one that the camera follows round a loop. `moments` are the start, middle and end.
    fn conveyor(&self, survey: &Survey, moments: [&(f64, Moment); 3]) -> Option<(Conveyor, Vec3)> {
        let ground = self.spec.ground.as_ref().filter(|ground| ground.visible && ground.terrain.is_none())?;
        let [first, middle, last] = moments.map(|(time, moment)| survey.follow.offset(&self.actors, moment, *time));
        let unseen = self.unseen_travel(&moments[2].1) - self.unseen_travel(&moments[0].1);
        let loops = self.spec.looping.unwrap_or(survey.closes);
        let is_wanted = if first == last { unseen != Vec3::ZERO && middle == first } else { loops };
        is_wanted.then(|| (Conveyor::new(ground.layout(survey.action, survey.unit).1, last - first + unseen), middle))
    }

    pub(super) fn floor_at(&self, moment: &Moment, time: f64) -> Result<Option<Item>> {
        let survey = self.survey()?;
        let carried = |(slab, (conveyor, laid)): (&Item, (Conveyor, Vec3))| {
            let moved = (survey.follow.offset(&self.actors, moment, time) - laid).with_y(0.0);
            conveyor.carry(slab, moved, self.unseen_travel(moment))
        };
        Ok(survey.floor.as_ref().zip(survey.conveyor).map(carried).or_else(|| survey.floor.clone()))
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
            for point in self.effects.iter().flat_map(|effect| effect.points(self, moment, *time)) {
                state.push((camera.rotation.conjugate() * (point - camera.eye) / survey.unit).extend(0.0));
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
}
