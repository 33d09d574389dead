//! Hands and knees that rest on the floor, as in a push-up or a crawl. They are pinned as feet are.
//!
//! Limbs of other lengths would leave them above or below the floor. So the whole body is first leaned until they and
//! the feet are as near to it as they can be together, and IK takes up what is left.

use std::ops::Range;

use glam::{Mat2, Quat, Vec2, Vec3, Vec3Swizzles};

use super::copied::Copied;
use super::foot_lock::EASE;
use super::stances::{Stances, mean, seconds_away, speeds};
use super::{Humanoid, SUPPORTS};
use crate::base::math;
use crate::motion::signal::{bridge, runs, smoothed};
use crate::rig::{JointSlice, Pose, Transform, TwoBone};

/// Leg lengths above the floor, and leg lengths a second, under which a hand or a knee rests.
const RESTING_HEIGHT: f32 = 0.1;
const RESTING_SPEED: f32 = 0.35;
/// Seconds: a shorter rest is a brush with the floor.
const BRIEF: f64 = 0.12;
/// Leg lengths squared. Supports that are nearer together than its root say little about a lean.
const LEVERAGE: f32 = 0.02;
/// In radians.
const MOST_LEAN: f32 = 0.7;
/// Seconds of blur on the lean.
const LEAN_BLUR: f64 = 0.08;
/// A palm is laid flat if the cosine between it and the floor is above this. Otherwise the hand lies on its side or back.
const PALM_DOWN: f32 = 0.3;

/// Where a wrist or a knee is held, and how firmly.
#[derive(Clone, Copy, Default)]
pub struct Pin {
    pub position: Vec3,
    pub weight: f32,
}

impl Pin {
    pub fn blend(&self, other: &Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            weight: math::lerp(self.weight, other.weight, share),
        }
    }

    pub fn moved(self, offset: Vec3) -> Self {
        Self { position: self.position + offset, ..self }
    }
}

/// When each support rests.
pub struct Rests {
    spans: [Vec<Range<usize>>; SUPPORTS],
    /// Seconds between samples.
    step: f64,
}

impl Rests {
    pub fn find(copied: &[Copied], floor: f32, step: f64) -> Self {
        let spans = |support: usize| {
            let points = || copied.iter().map(|copied| copied.undersides[support]);
            let rests = |(point, speed): (Vec3, f32)| point.y < floor + RESTING_HEIGHT && speed < RESTING_SPEED;
            let mut spans = runs(&points().zip(speeds(points(), step)).map(rests).collect::<Vec<_>>());
            spans.retain(|span| span.len() as f64 * step >= BRIEF || span.len() == copied.len());
            spans
        };
        Self { spans: std::array::from_fn(spans), step }
    }

    pub fn is_empty(&self) -> bool {
        self.spans.iter().all(Vec::is_empty)
    }

    /// 1 while a support rests, falling to 0 on either side.
    pub fn weight(&self, support: usize, index: usize) -> f32 {
        1.0 - math::smoothstep(seconds_away(&self.spans[support], index, self.step) / (2.0 * EASE))
    }

    /// For each sample, the rotation vector that best levels whatever rests.
    pub fn leans(&self, target: &Humanoid, copied: &[Copied], stances: &[Stances; 2]) -> Vec<Vec3> {
        let lean = |(index, copied): (usize, &Copied)| {
            let supports = target.supports().into_iter().enumerate();
            let mut points: Vec<(Vec3, f32, f32)> = supports
                .map(|(support, (_, radius))| (copied.supports[support], radius, self.weight(support, index)))
                .collect();
            let firmness = points.iter().map(|point| point.2).fold(0.0, f32::max);
            for (side, foot) in target.feet.iter().enumerate() {
                let depth = -foot.lowest(Vec3::ZERO, copied.tips[side] * foot.flat);
                points.push((copied.ankles[side], depth, stances[side].weight(index, 2.0 * EASE)));
            }
            levelling(&points, target.rig.leg_length) * firmness
        };
        smoothed(&copied.iter().enumerate().map(lean).collect::<Vec<_>>(), LEAN_BLUR / self.step)
    }

    /// For each sample, where each support is held: on the floor, at its mean place in that rest.
    pub fn pins(&self, target: &Humanoid, copied: &[Copied], hips: &[Vec3]) -> Vec<[Pin; SUPPORTS]> {
        let mut pins = vec![[Pin::default(); SUPPORTS]; hips.len()];
        for (support, (_, radius)) in target.supports().into_iter().enumerate() {
            let free: Vec<Vec3> =
                copied.iter().zip(hips).map(|(copied, hips)| hips + copied.supports[support]).collect();
            let mut offsets = vec![Vec3::ZERO; hips.len()];
            for span in &self.spans[support] {
                let anchor = mean(&free[span.clone()]).with_y(radius);
                span.clone().for_each(|index| offsets[index] = anchor - free[index]);
            }
            bridge(&mut offsets, &self.spans[support], EASE / self.step as f32);
            for (index, pins) in pins.iter_mut().enumerate() {
                pins[support] = Pin { position: free[index] + offsets[index], weight: self.weight(support, index) };
            }
        }
        pins
    }
}

/// The rotation vector that brings some undersides nearest to one level. Each is a point, its depth and a weight.
///
/// A small turn w raises a point r by w.z r.x − w.x r.z, which is linear in the level part of r. So it is the slope of a
/// plane fitted by least squares, and a few rounds make up for the turn not being small.
fn levelling(points: &[(Vec3, f32, f32)], leg_length: f32) -> Vec3 {
    let total: f32 = points.iter().map(|point| point.2).sum::<f32>().max(1e-6);
    let mut lean = Quat::IDENTITY;
    for _ in 0..4 {
        let turned = || points.iter().map(|&(point, depth, weight)| (lean * point - Vec3::Y * depth, weight));
        let middle = turned().map(|(point, weight)| point * weight).sum::<Vec3>() / total;
        let mut spread = Mat2::from_diagonal(Vec2::splat(LEVERAGE * leg_length * leg_length));
        let mut moment = Vec2::ZERO;
        for (offset, weight) in turned().map(|(point, weight)| (point - middle, weight)) {
            spread += Mat2::from_cols(offset.xz() * offset.x, offset.xz() * offset.z) * weight;
            moment += offset.xz() * offset.y * weight;
        }
        let slope = spread.inverse() * moment;
        lean = Quat::from_scaled_axis(Vec3::new(slope.y, 0.0, -slope.x).clamp_length_max(MOST_LEAN)) * lean;
    }
    math::rotation_vector(lean).clamp_length_max(MOST_LEAN)
}

/// Takes a wrist to its pin, with its palm flat if that is down. With `avoid`, a free one stays above y = 0 too.
pub fn pin_hand(target: &Humanoid, locals: &mut JointSlice<Transform>, side: usize, pin: Pin, avoid: bool) {
    let rig = &target.rig;
    let skeleton = &rig.skeleton;
    let arm = target.arm(side);
    let wrist = skeleton.position(locals, arm.end);
    let mut goal = wrist.lerp(pin.position, pin.weight);
    if avoid {
        goal.y = goal.y.max(arm.radius);
    }
    if goal == wrist {
        return;
    }
    let mut hand = skeleton.rotation(locals, arm.end);
    if let Some(facing) = rig.palm(arm).map(|palm| hand * palm.local.rotation * Vec3::Z) {
        let flatness = pin.weight * math::smoothstep(-facing.y / PALM_DOWN - 0.5);
        hand = math::slerp(Quat::IDENTITY, math::arc(facing, Vec3::NEG_Y), flatness) * hand;
    }
    TwoBone::new(arm, goal).solve(skeleton, locals, None);
    skeleton.set_rotation(locals, arm.end, hand);
}

/// Points a thigh at its knee's pin, and the shin on at the foot, which follows if it must.
pub fn pin_knee(target: &Humanoid, pose: &mut Pose, side: usize, pin: Pin) {
    let leg = target.leg(side);
    if pin.weight == 0.0 || leg.is_stiff {
        return;
    }
    let skeleton = &target.rig.skeleton;
    let contact = &mut pose.limbs[target.legs[side]].contact;
    let knee = skeleton.position(&pose.joints, leg.lower).lerp(pin.position, pin.weight);
    for (joint, end, goal) in [(leg.upper, leg.lower, knee), (leg.lower, leg.end, contact.position)] {
        let [from, to] = [joint, end].map(|joint| skeleton.position(&pose.joints, joint));
        let along = (to - from).normalize_or(Vec3::NEG_Y);
        skeleton.turn(&mut pose.joints, joint, math::arc(along, (goal - from).normalize_or(along)));
    }
    skeleton.set_rotation(&mut pose.joints, leg.end, contact.rotation);
    contact.position = skeleton.position(&pose.joints, leg.end);
}
