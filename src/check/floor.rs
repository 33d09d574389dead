//! Where the floor is under an actor, and when its feet are on it.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::trace::Trace;
use crate::rig::{Foot, Limb};

/// Leg lengths above the floor within which a foot is on it: for written motion, and for recorded.
const TOUCHING: f32 = 0.005;
const RECORDED_TOUCHING: f32 = 0.012;
/// The share at each end of a recorded stance that is landing or leaving.
const RECORDED_ENDS: f32 = 0.15;
/// Leg lengths from zero within which the usual height of a recording's feet is taken for its floor.
const FURTHEST_LEVEL: f32 = 0.15;
/// Leg lengths above a sole's lowest point within which another of its points may bear weight.
const BEARING: f32 = 0.02;
/// The cosine of the angle within which a spine points along an axis.
const ALONG_AXIS: f32 = 0.9;

/// The floor under an actor. Points are turned so that y is up.
pub struct ActorFloor<'a> {
    trace: &'a Trace<'a>,
    upright: Quat,
    /// Of the floor, where there is no terrain.
    level: f32,
}

/// One foot at each time.
pub struct Soles {
    /// Its points as x, height above the floor, and z; in leg lengths.
    points: Vec<Vec<Vec3>>,
    touches: Vec<bool>,
}

fn lowest(points: &[Vec3]) -> f32 {
    points.iter().map(|point| point.y).fold(f32::MAX, f32::min)
}

/// A capture may have z up, which shows in which way its spine mostly points.
fn is_z_up(trace: &Trace) -> bool {
    let Some(roles) = &trace.rig.roles else { return false };
    let ankle_to_head = |sample| trace.position(sample, roles.head) - trace.position(sample, roles.legs[0].end);
    let spine = trace.samples().map(ankle_to_head).sum::<Vec3>().normalize_or_zero();
    let at_rest = trace.posed(0).placement.transform_vector3(roles.facing * Vec3::Y).normalize_or_zero();
    spine.z > ALONG_AXIS && at_rest.z > ALONG_AXIS
}

/// The ranges of samples over which something holds.
pub fn spans(holds: &[bool]) -> Vec<std::ops::Range<usize>> {
    let mut end = 0;
    let runs = holds.chunk_by(|a, b| a == b).map(|run| {
        end += run.len();
        (run[0], end - run.len()..end)
    });
    runs.filter(|run| run.0).map(|run| run.1).collect()
}

impl<'a> ActorFloor<'a> {
    pub fn new(trace: &'a Trace<'a>) -> Self {
        let tilt = if trace.is_recorded && is_z_up(trace) { -std::f32::consts::FRAC_PI_2 } else { 0.0 };
        let mut floor = Self { trace, upright: Quat::from_rotation_x(tilt), level: 0.0 };
        if trace.is_recorded {
            floor.level = floor.recorded_level() * trace.unit;
        }
        floor
    }

    /// A recording's floor is where its feet mostly are, if that is anywhere near zero. In leg lengths.
    fn recorded_level(&self) -> f32 {
        let soles = self.all_soles();
        let lowest_at = |sample: usize| soles.iter().map(|sole| lowest(&sole.points[sample])).fold(f32::MAX, f32::min);
        let mut heights: Vec<f32> = self.trace.samples().map(lowest_at).collect();
        heights.sort_by(f32::total_cmp);
        let lower_quartile = heights[heights.len() / 4];
        if lower_quartile.abs() < FURTHEST_LEVEL { lower_quartile } else { 0.0 }
    }

    /// In the order of the rig's legs.
    pub fn all_soles(&self) -> Vec<Soles> {
        self.trace.rig.legs().map(|(_, leg, foot)| self.soles(leg, foot)).collect()
    }

    /// A point of the shot as x, height above the floor, and z; in leg lengths.
    pub fn over(&self, point: Vec3) -> Vec3 {
        let point = self.upright * point;
        let terrain = self.trace.shot.spec().ground.as_ref().map_or(0.0, |ground| ground.height(point.x, point.z));
        point.with_y(point.y - terrain - self.level) / self.trace.unit
    }

    fn soles(&self, leg: &Limb, foot: &Foot) -> Soles {
        let trace = self.trace;
        let skeleton = &self.trace.rig.skeleton;
        let is_carried = !trace.actor.spec.position.track().is_constant();
        let sole = |sample: usize| {
            let posed = trace.posed(sample);
            let joints = &trace.posed(sample).pose.joints;
            // On a treadmill the belt is the ground, unless the script moves the actor itself.
            let belt = if trace.actor.spec.in_place && !is_carried { posed.pose.travel } else { Default::default() };
            let to_shot = posed.placement * glam::Affine3A::from_rotation_translation(belt.rotation(), belt.position);
            let points = foot.posed_sole(skeleton, joints, leg.end);
            // Squash widens a foot where it stands, which is no slide.
            let scale = posed.pose.body.scale();
            let spread = (skeleton.position(joints, leg.end) * (scale - 1.0)).with_y(0.0);
            points.map(|point| self.over(to_shot.transform_point3(point.with_y(point.y * scale.y) + spread))).collect()
        };
        let points: Vec<Vec<Vec3>> = trace.samples().into_par_iter().map(sole).collect();
        let touching = if trace.is_recorded { RECORDED_TOUCHING } else { TOUCHING };
        Soles { touches: points.iter().map(|points| lowest(points) < touching).collect(), points }
    }
}

impl Soles {
    /// Whether it is on the ground at some times, and off it at others.
    pub fn steps(&self) -> bool {
        self.touches.contains(&false) && self.touches.contains(&true)
    }

    /// How the foot moves over the ground from one sample to the next: as its stillest low point does, so that rolling is free.
    pub fn slip(&self, sample: usize) -> Vec2 {
        let before = &self.points[sample];
        let after = &self.points[sample + 1];
        let low = lowest(before) + BEARING;
        let moves =
            before.iter().zip(after).filter(|(before, _)| before.y <= low).map(|(before, after)| (after - before).xz());
        moves.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
    }

    /// The samples from which it stays on the ground to the next, stance by stance.
    pub fn stances(&self, is_recorded: bool) -> impl Iterator<Item = std::ops::Range<usize>> {
        spans(&self.touches).into_iter().map(move |span| {
            let skipped = if is_recorded { (span.len() as f32 * RECORDED_ENDS) as usize } else { 0 };
            span.start + skipped..span.end - 1 - skipped
        })
    }
}
