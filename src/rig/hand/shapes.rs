//! The stock hand shapes on fingers of any build, and one hand's shape on another.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::{Finger, FingerKind, Hand};
use crate::rig::{Expression, JointId, JointSlice, Skeleton, Transform};

pub const FIST: &str = "fist";

/// Degrees that each joint bends in a fist, for a finger of one, two and three bones.
const FIST_DEGREES: [&[f32]; 3] = [&[115.0], &[85.0, 95.0], &[80.0, 95.0, 55.0]];
/// The share of a fist that a hand at ease is closed by.
const AT_EASE: f32 = 0.2;

/// The way that each of three bones points.
type Thumb = [Vec3; 3];
const SPREAD: Thumb = [Vec3::new(0.7, 0.7, 0.2), Vec3::new(0.7, 0.7, 0.15), Vec3::new(0.75, 0.65, 0.1)];
const LOOSE: Thumb = [Vec3::new(0.55, 0.7, 0.4), Vec3::new(0.3, 0.85, 0.4), Vec3::new(0.1, 0.9, 0.4)];
const OPPOSED: Thumb = [Vec3::new(0.45, 0.55, 0.7), Vec3::new(0.1, 0.65, 0.75), Vec3::new(-0.2, 0.85, 0.45)];
const TUCKED: Thumb = [Vec3::new(0.4, 0.65, 0.65), Vec3::new(-0.15, 0.8, 0.6), Vec3::new(-0.8, 0.55, 0.2)];
const UP: Thumb = [Vec3::new(0.75, 0.6, 0.25), Vec3::new(0.95, 0.3, 0.1), Vec3::new(1.0, 0.0, 0.0)];

struct HandShape {
    name: &'static str,
    thumb: Thumb,
    /// The share of a fist by which the index finger, the middle one and the others are closed.
    curls: [f32; 3],
}

const SHAPES: [HandShape; 6] = [
    HandShape { name: "open", thumb: SPREAD, curls: [0.0; 3] },
    HandShape { name: "grip", thumb: OPPOSED, curls: [0.58, 0.62, 0.65] },
    HandShape { name: FIST, thumb: TUCKED, curls: [1.0; 3] },
    HandShape { name: "point", thumb: TUCKED, curls: [0.0, 1.0, 1.0] },
    HandShape { name: "peace", thumb: TUCKED, curls: [0.0, 0.0, 1.0] },
    HandShape { name: "thumbs_up", thumb: UP, curls: [1.0; 3] },
];

/// The directions of one chain of bones for another of `count`, laid side by side from end to end.
fn resampled(directions: &[Vec3], count: usize) -> Vec<Vec3> {
    let last = directions.len() - 1;
    let at = |index: usize| {
        let place = (index as f32 + 0.5) / count as f32 * directions.len() as f32 - 0.5;
        let before = place.max(0.0) as usize;
        directions[before].lerp(directions[(before + 1).min(last)], place.max(0.0).fract())
    };
    (0..count).map(at).collect()
}

impl Finger {
    /// In radians, one for each joint.
    fn fist(&self) -> impl Iterator<Item = f32> {
        FIST_DEGREES[self.phalanges.len() - 1].iter().map(|degrees| degrees.to_radians())
    }

    /// The share of a fist that its bones' directions make.
    fn curl(&self, directions: &[Vec3]) -> f32 {
        let tip = directions[directions.len() - 1];
        // A finger bends back a little, and forward by up to three quarters of a turn.
        let bend = (libm::atan2f(tip.z, tip.y) + 1.0).rem_euclid(TAU) - 1.0;
        bend / self.fist().sum::<f32>()
    }
}

impl Hand {
    /// Closes each joint of a finger by a share of a fist. A thumb goes by the first, from spread to tucked.
    pub(super) fn close(
        &self,
        finger: &Finger,
        shares: [f32; 3],
        skeleton: &Skeleton,
        locals: &mut JointSlice<Transform>,
    ) {
        let directions: Vec<Vec3> = if finger.kind == FingerKind::Thumb {
            let (from, to) = if shares[0] < 0.5 { (SPREAD, OPPOSED) } else { (OPPOSED, TUCKED) };
            let share = 2.0 * shares[0] - f32::from(shares[0] >= 0.5);
            resampled(&[0, 1, 2].map(|bone| from[bone].lerp(to[bone], share)), finger.phalanges.len())
        } else {
            // Fingers fan out at rest, and come together as they close.
            let fan = self.directions(finger, skeleton, skeleton.rest())[0].x * (1.0 - shares[0]).max(0.0);
            let mut bend = 0.0;
            let direction = |(fist, share): (f32, f32)| {
                bend += fist * share;
                Quat::from_rotation_x(bend) * Vec3::new(fan, (1.0 - fan * fan).max(0.0).sqrt(), 0.0)
            };
            finger.fist().zip(shares).map(direction).collect()
        };
        self.aim(finger, &directions, skeleton, locals);
    }

    fn make(&self, thumb: &Thumb, curls: [f32; 3], skeleton: &Skeleton, locals: &mut JointSlice<Transform>) {
        for finger in &self.fingers {
            match finger.kind {
                FingerKind::Thumb => self.aim(finger, &resampled(thumb, finger.phalanges.len()), skeleton, locals),
                FingerKind::Index => self.close(finger, [curls[0]; 3], skeleton, locals),
                FingerKind::Middle => self.close(finger, [curls[1]; 3], skeleton, locals),
                FingerKind::Ring | FingerKind::Little => self.close(finger, [curls[2]; 3], skeleton, locals),
            }
        }
    }

    pub fn relax(&self, skeleton: &Skeleton, locals: &mut JointSlice<Transform>) {
        self.make(&LOOSE, [0.8, 1.0, 1.2].map(|factor| factor * AT_EASE), skeleton, locals);
    }

    /// The local rotation of each of its fingers' joints in a pose.
    pub(super) fn rotations(&self, locals: &JointSlice<Transform>) -> Vec<(JointId, Quat)> {
        self.fingers.iter().flat_map(Finger::joints).map(|joint| (joint, locals[joint].rotation)).collect()
    }

    /// The stock shapes, as expressions of a group.
    pub fn shapes(&self, group: &str, skeleton: &Skeleton) -> Vec<Expression> {
        let mut locals = skeleton.rest().to_vec();
        let expression = |shape: &HandShape| {
            self.make(&shape.thumb, shape.curls, skeleton, &mut locals);
            Expression { rotations: self.rotations(&locals), ..Expression::new(group, shape.name) }
        };
        SHAPES.iter().map(expression).collect()
    }

    /// For each finger, the way that its bones point in a pose.
    pub fn read(&self, skeleton: &Skeleton, locals: &JointSlice<Transform>) -> Vec<Vec<Vec3>> {
        self.fingers.iter().map(|finger| self.directions(finger, skeleton, locals)).collect()
    }

    /// Takes the shape of another hand, as [`Self::read`] gave it. A finger that the other lacks goes with its neighbor.
    pub fn copy(&self, other: &Self, shape: &[Vec<Vec3>], skeleton: &Skeleton, locals: &mut JointSlice<Transform>) {
        for finger in &self.fingers {
            let is_thumb = finger.kind == FingerKind::Thumb;
            let alike = other.fingers.iter().zip(shape).filter(|(it, _)| (it.kind == FingerKind::Thumb) == is_thumb);
            let Some((model, directions)) = alike.min_by_key(|(it, _)| (it.kind as u8).abs_diff(finger.kind as u8))
            else {
                continue;
            };
            if is_thumb || model.kind == finger.kind && directions.len() == finger.phalanges.len() {
                self.aim(finger, &resampled(directions, finger.phalanges.len()), skeleton, locals);
            } else {
                self.close(finger, [model.curl(directions); 3], skeleton, locals);
            }
        }
    }
}
