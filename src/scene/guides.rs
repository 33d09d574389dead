//! Lines drawn with a shot: those that a script asks for, and overlays that show how it works.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};

use super::stagehand::Moment;
use super::{ConstraintKind, Place, Point, Shot, Stroke};
use crate::base::{Color, Result};
use crate::curve::{Curve, Ease, Space, Track, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    Bones,
    Reach,
    Targets,
    Contacts,
    Trails,
    Onion,
    Ghost,
    Curves,
}

pub const OVERLAYS: [(&str, Overlay); 8] = [
    ("bones", Overlay::Bones),
    ("reach", Overlay::Reach),
    ("targets", Overlay::Targets),
    ("contacts", Overlay::Contacts),
    ("trails", Overlay::Trails),
    ("onion", Overlay::Onion),
    ("ghost", Overlay::Ghost),
    ("curves", Overlay::Curves),
];

const INK: Color = Color::hex(0x2b1d3a);
const BLUE: Color = Color::hex(0x3aa0ff);
const RED: Color = Color::hex(0xff4d6d);
const GREEN: Color = Color::hex(0x19b36b);
const VIOLET: Color = Color::hex(0xa66bff);
const CIRCLE_STEPS: usize = 72;
/// Points a second of a trail, and in all.
const TRAIL_RATE: f64 = 90.0;
const MOST_TRAIL_POINTS: f64 = 4000.0;

#[derive(Clone)]
pub enum GuideKind {
    Line(Vec<Point>),
    /// `normal` is its axis; by default it faces the camera.
    Circle {
        center: Point,
        radius: Curve<f32>,
        normal: Option<Vec3>,
    },
    /// The path of something over the last `seconds`, or over the whole shot.
    Trail {
        of: Point,
        seconds: Option<f64>,
    },
}

#[derive(Clone)]
pub struct Guide {
    pub kind: GuideKind,
    pub color: Curve<Color>,
    pub width: f32,
    pub visible: Curve<bool>,
    pub on_top: bool,
}

/// A guide with its points found in the shot, and a trail's path traced.
pub(super) struct BoundGuide {
    guide: Guide,
    points: Vec<(Option<Place>, Curve<Vec3>)>,
}

impl Shot {
    pub(super) fn bind_guides(&self) -> Result<Vec<BoundGuide>> {
        let mut guides = Vec::new();
        for guide in &self.spec.guides {
            let points = match &guide.kind {
                GuideKind::Line(points) => &points[..],
                GuideKind::Circle { center: point, .. } | GuideKind::Trail { of: point, .. } => {
                    std::slice::from_ref(point)
                }
            };
            let find = |point: &Point| {
                let place = point.of.as_ref().map(|name| Place::find(&self.actors, name)).transpose();
                Ok((place.map_err(|error| error.at(&point.origin))?, point.offset.clone()))
            };
            guides.push(BoundGuide { guide: guide.clone(), points: points.iter().map(find).collect::<Result<_>>()? });
        }
        if self.spec.overlays.contains(&Overlay::Trails) {
            guides.extend(self.tip_trails()?);
        }
        let trails = guides.iter_mut().filter(|guide| matches!(guide.guide.kind, GuideKind::Trail { .. }));
        trails.for_each(|trail| trail.points = vec![(None, self.trace(&trail.points[0]))]);
        Ok(guides)
    }

    /// A trail for the end of each limb, or for each last joint of a skeleton that has no limbs.
    fn tip_trails(&self) -> Result<Vec<BoundGuide>> {
        let mut trails = Vec::new();
        for (index, actor) in self.actors.iter().enumerate() {
            let (rig, skeleton) = (actor.rig(), &actor.rig().skeleton);
            let leaves =
                (0..skeleton.len()).filter(|&joint| rig.limbs.is_empty() && skeleton.children(joint).is_empty());
            for joint in rig.limbs.iter().map(|limb| limb.end).chain(leaves) {
                let of = Point { of: None, offset: Curve::constant(Vec3::ZERO), origin: actor.spec.origin.clone() };
                let points = vec![(
                    Some(Place { actor: index, socket: Some(rig.place(skeleton.name(joint))?) }),
                    of.offset.clone(),
                )];
                let kind = GuideKind::Trail { of, seconds: None };
                let guide = Guide {
                    kind,
                    color: Curve::constant(VIOLET),
                    width: 2.0,
                    visible: Curve::constant(true),
                    on_top: true,
                };
                trails.push(BoundGuide { guide, points });
            }
        }
        Ok(trails)
    }

    /// The trails overlay, for a shot that was built without it.
    pub fn trail_strokes(&self) -> Result<Vec<Stroke>> {
        let mut strokes = Vec::new();
        for BoundGuide { guide, points } in self.tip_trails()? {
            let trace = self.trace(&points[0]);
            let path: Vec<Vec3> = trail_times(0.0, self.duration()).map(|time| trace.at(time)).collect();
            polyline(&mut strokes, &path, guide.width, guide.color.at(0.0), guide.on_top);
        }
        Ok(strokes)
    }

    fn locate(&self, (place, offset): &(Option<Place>, Curve<Vec3>), moment: &Moment, time: f64) -> Vec3 {
        offset.at(time)
            + place
                .as_ref()
                .map_or(Vec3::ZERO, |place| place.position(self.actors[place.actor].rig(), &moment.actors[place.actor]))
    }

    fn trace(&self, point: &(Option<Place>, Curve<Vec3>)) -> Curve<Vec3> {
        let sample = |time: f64| (time, self.locate(point, &self.moment(time), time).pack());
        let (times, values) = trail_times(0.0, self.duration()).map(sample).unzip();
        Curve::new(Track::uniform(times, values, Space::Linear, Ease::Linear))
    }

    /// `facing` is the camera's orientation.
    pub(super) fn guide_strokes(&self, moment: &Moment, time: f64, facing: Quat) -> Vec<Stroke> {
        let mut strokes = Vec::new();
        for BoundGuide { guide, points } in self.guides.iter().filter(|bound| bound.guide.visible.at(time)) {
            let mut located = points.iter().map(|point| self.locate(point, moment, time));
            let path: Vec<Vec3> = match &guide.kind {
                GuideKind::Line(_) => located.collect(),
                GuideKind::Circle { radius, normal, .. } => {
                    let plane = normal.map_or(facing, |normal| crate::base::math::arc(Vec3::Z, normal));
                    circle(located.next().unwrap_or_default(), radius.at(time), plane)
                }
                GuideKind::Trail { seconds, .. } => {
                    let (start, stop) = seconds.map_or((0.0, self.duration()), |seconds| (time - seconds, time));
                    let wraps = seconds.is_some() && self.spec.looping == Some(true) && self.duration() > 0.0;
                    trail_times(start, stop)
                        .map(|time| points[0].1.at(if wraps { time.rem_euclid(self.duration()) } else { time }))
                        .collect()
                }
            };
            polyline(&mut strokes, &path, guide.width, guide.color.at(time), guide.on_top);
        }
        strokes
    }

    pub(super) fn overlay_strokes(&self, overlay: Overlay, moment: &Moment, time: f64, facing: Quat) -> Vec<Stroke> {
        let mut strokes = Vec::new();
        let mut draw = |path: &[Vec3], width: f32, color: Color| polyline(&mut strokes, path, width, color, true);
        let constraints = || {
            self.stagehand
                .constraints
                .iter()
                .zip(&moment.points)
                .filter(|(constraint, _)| constraint.weight(time) > 0.0)
        };
        for (index, (actor, posed)) in
            self.actors.iter().zip(&moment.actors).enumerate().filter(|(_, (actor, _))| actor.spec.visible.at(time))
        {
            let (rig, skeleton) = (actor.rig(), &actor.rig().skeleton);
            let at = |joint: usize| posed.position(rig, joint);
            let own = constraints().filter(|(constraint, _)| constraint.actor == index);
            match overlay {
                Overlay::Bones => {
                    let is_bone = |joint: &usize| skeleton.joints()[*joint].is_bone && skeleton.len() > 1;
                    let bones = (0..skeleton.len())
                        .filter(is_bone)
                        .map(|joint| [at(skeleton.parent(joint).filter(is_bone).unwrap_or(joint)), at(joint)]);
                    let bones: Vec<[Vec3; 2]> = bones.collect();
                    bones.iter().for_each(|bone| draw(bone, 4.5, INK));
                    bones.iter().for_each(|bone| draw(bone, 2.0, Color::WHITE));
                    bones.iter().for_each(|bone| draw(&[bone[1]; 2], 6.0, BLUE));
                }
                Overlay::Reach => {
                    let reaching =
                        own.filter(|(constraint, _)| !matches!(constraint.spec.kind, ConstraintKind::Look { .. }));
                    let mut chains: Vec<Vec<usize>> =
                        reaching.map(|(constraint, _)| constraint.spec.joints.clone()).collect();
                    if chains.is_empty() {
                        chains.extend(rig.limbs.iter().map(|limb| vec![limb.upper, limb.lower, limb.end]));
                    }
                    for chain in chains {
                        draw(
                            &circle(
                                at(chain[0]),
                                chain.windows(2).map(|bone| at(bone[0]).distance(at(bone[1]))).sum(),
                                facing,
                            ),
                            1.5,
                            BLUE,
                        );
                    }
                }
                Overlay::Targets => {
                    for (constraint, &[target, pole]) in own {
                        let middle = at(constraint.spec.joints[constraint.spec.joints.len() / 2]);
                        for (from, point, color) in [(at(constraint.end()), target, RED), (middle, pole, VIOLET)] {
                            point.into_iter().for_each(|point| draw(&[from, point], 1.5, color));
                            point.into_iter().for_each(|point| draw(&[point; 2], 10.0, color));
                        }
                    }
                }
                Overlay::Contacts => {
                    let planted = rig.legs().filter(|(limb, ..)| {
                        posed.pose.limbs[*limb].contact.weight * posed.pose.limbs[*limb].contact.planted > 0.99
                    });
                    for (_, leg, foot) in planted {
                        let sole = foot.sole(
                            skeleton.position(&posed.pose.joints, leg.end),
                            skeleton.rotation(&posed.pose.joints, leg.end),
                        );
                        let lowest = sole.min_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or_default();
                        let ring = circle(lowest, 0.12 * rig.leg_length, Quat::from_rotation_x(TAU / 4.0));
                        draw(
                            &ring.iter().map(|&point| posed.to_shot().transform_point3(point)).collect::<Vec<_>>(),
                            2.5,
                            GREEN,
                        );
                    }
                }
                Overlay::Trails | Overlay::Onion | Overlay::Ghost | Overlay::Curves => {}
            }
        }
        strokes
    }
}

fn trail_times(start: f64, stop: f64) -> impl Iterator<Item = f64> {
    let steps = ((stop - start) * TRAIL_RATE).ceil().min(MOST_TRAIL_POINTS);
    (0..=steps as usize).map(move |step| start + (stop - start) * step as f64 / steps.max(1.0))
}

/// A closed path in the xy plane of `plane`.
fn circle(center: Vec3, radius: f32, plane: Quat) -> Vec<Vec3> {
    (0..=CIRCLE_STEPS)
        .map(|step| center + plane * (Vec2::from_angle(TAU * step as f32 / CIRCLE_STEPS as f32) * radius).extend(0.0))
        .collect()
}

fn polyline(strokes: &mut Vec<Stroke>, path: &[Vec3], width: f32, color: Color, on_top: bool) {
    strokes.extend(path.windows(2).map(|ends| Stroke { ends: [ends[0], ends[1]], width, color, on_top }));
}
