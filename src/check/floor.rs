//! Where the floor is under an actor, and how far above it the feet and the rest of the body are.

use std::sync::Arc;

use glam::{Quat, Vec3};
use rayon::prelude::*;

use super::body::Body;
use crate::base::Lazy;
use crate::motion::detect::up_axis;
use crate::rig::{Foot, JointId, Limb, PerJoint};
use crate::scene::{Actor, ActorState, GroundSpec};

/// Leg lengths from zero within which the usual height of a recording's feet is taken for its floor: for a capture,
/// which stands on its markers, and for a model, which was made on a floor at zero.
const FURTHEST_LEVEL: f32 = 0.15;
const FURTHEST_MODELLED_LEVEL: f32 = 0.03;

/// All that is measured against the floor. Points are x, height above the floor, and z; in leg lengths.
pub struct Floor<'a> {
    ground: Option<&'a GroundSpec>,
    /// Turns the shot so that y is up.
    upright: Quat,
    /// Of the floor, where there is no terrain.
    level: f32,
    unit: f32,
    /// For each leg, at each time, the points of the foot that can be lowest.
    pub soles: Vec<Vec<Vec<Vec3>>>,
    played: Played<'a>,
    heights: Lazy<Vec<PerJoint<f32>>>,
}

pub fn lowest(points: &[Vec3]) -> f32 {
    points.iter().map(|point| point.y).fold(f32::MAX, f32::min)
}

/// An actor at the times of a trace.
pub(super) struct Played<'a> {
    pub actor: &'a Actor,
    pub body: Arc<Body>,
    pub states: Vec<(f64, &'a ActorState)>,
    pub unit: f32,
    pub is_recorded: bool,
}

impl<'a> Floor<'a> {
    pub(super) fn new(played: Played<'a>, ground: Option<&'a GroundSpec>) -> Self {
        let Played { actor, unit, is_recorded, .. } = played;
        // A capture may have z up.
        let up = played.states[0].1.placement.transform_vector3(up_axis(actor.rig(), &*actor.motion));
        let tilt = if is_recorded && up.normalize_or_zero().z > 0.9 { -std::f32::consts::FRAC_PI_2 } else { 0.0 };
        let mut floor = Self {
            ground,
            upright: Quat::from_rotation_x(tilt),
            level: 0.0,
            unit,
            soles: Vec::new(),
            played,
            heights: Lazy::default(),
        };
        floor.soles = actor.rig().legs().map(|(_, leg, foot)| floor.sole(leg, foot)).collect();
        if is_recorded && !floor.soles.is_empty() {
            let level = floor.recorded_level();
            floor.level = level * unit;
            floor.soles.iter_mut().flatten().flatten().for_each(|point| point.y -= level);
        }
        floor
    }

    /// At each time, the height of the lowest point that each joint carries; infinite if it carries none.
    pub fn heights(&self) -> &[PerJoint<f32>] {
        self.heights
            .get_or_make(|| self.played.states.par_iter().map(|&(time, posed)| self.heights_at(posed, time)).collect())
    }

    /// A recording's floor is where its feet mostly are, if that is anywhere near zero. In leg lengths.
    fn recorded_level(&self) -> f32 {
        let played = &self.played;
        let mut heights: Vec<f32> = (0..played.states.len()).map(|sample| self.lowest_foot(sample)).collect();
        heights.sort_by(f32::total_cmp);
        let lower_quartile = heights[heights.len() / 4];
        let is_bare = played.actor.rig().has_bare_feet();
        let furthest = if is_bare { FURTHEST_LEVEL } else { FURTHEST_MODELLED_LEVEL } * played.body.stature;
        if lower_quartile.abs() < furthest { lower_quartile } else { 0.0 }
    }

    pub fn lowest_foot(&self, sample: usize) -> f32 {
        self.soles.iter().map(|sole| lowest(&sole[sample])).fold(f32::MAX, f32::min)
    }

    /// The joint that carries the body's lowest point, and its height.
    pub fn bottom(&self, sample: usize) -> Option<(JointId, f32)> {
        let heights = self.heights()[sample].iter_enumerated().map(|(joint, &height)| (joint, height));
        heights.filter(|(_, height)| height.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub fn over(&self, point: Vec3) -> Vec3 {
        let point = self.upright * point;
        let terrain = self.ground.map_or(0.0, |ground| ground.height(point.x, point.z));
        point.with_y(point.y - terrain - self.level) / self.unit
    }

    /// The offset in the shot that one in the floor's terms stands for.
    pub fn in_shot(&self, offset: Vec3) -> Vec3 {
        self.upright.conjugate() * offset * self.unit
    }

    fn sole(&self, leg: &Limb, foot: &Foot) -> Vec<Vec<Vec3>> {
        let played = &self.played;
        let (spec, skeleton) = (&played.actor.spec, &played.actor.rig().skeleton);
        let is_carried = !spec.position.track().is_constant();
        let sole = |&(_, posed): &(f64, &ActorState)| {
            let joints = &posed.pose.joints;
            // On a treadmill the belt is the ground, unless the script moves the actor itself.
            let belt = if spec.in_place && !is_carried { posed.pose.travel } else { Default::default() };
            let to_shot = posed.placement * belt.matrix();
            let points = foot.posed_sole(skeleton, joints, leg.end);
            // Squash widens a foot where it stands, which is no slide.
            let scale = posed.pose.body.scale();
            let spread = (skeleton.position(joints, leg.end) * (scale - 1.0)).with_y(0.0);
            points.map(|point| self.over(to_shot.transform_point3(point.with_y(point.y * scale.y) + spread))).collect()
        };
        played.states.par_iter().map(sole).collect()
    }

    fn heights_at(&self, posed: &ActorState, time: f64) -> PerJoint<f32> {
        let played = &self.played;
        let rig = played.actor.rig();
        let mut heights = rig.skeleton.per_joint(f32::INFINITY);
        for (part, item) in played.actor.body_hull(posed, time) {
            for (point, &joint) in item.points().zip(&played.body.carriers[part]) {
                heights[joint] = heights[joint].min(self.over(point).y);
            }
        }
        // The balls that are drawn for a bare foot are thicker than the lines that it stands on.
        for (_, leg, _) in rig.legs().filter(|(_, _, foot)| foot.is_bare) {
            for joint in rig
                .skeleton
                .subtree(leg.end)
                .into_iter()
                .filter(|&joint| heights[joint].is_finite())
                .collect::<Vec<_>>()
            {
                let ends = rig.skeleton.children(joint).iter().chain([&joint]);
                heights[joint] = ends.map(|&end| self.over(posed.position(rig, end)).y).fold(f32::MAX, f32::min);
            }
        }
        heights
    }
}
