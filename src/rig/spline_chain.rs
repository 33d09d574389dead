//! IK that lays a chain along a smooth curve through points, keeping the length of every bone.

use glam::{Quat, Vec3};

use super::{JointId, JointSlice, Skeleton, Transform};
use crate::base::math;

/// The straight pieces that stand for the curve between two points.
const PIECES: usize = 32;
/// Radians a second at which the first bone rolls to where it belongs: when it points straight back from its own pose,
/// and what is added as it comes round to that pose's direction.
const SLOW_ROLL: f32 = 1.5;
const FAST_ROLL: f32 = 30.0;

pub struct SplineChain<'a> {
    /// From the top down.
    pub joints: &'a [JointId],
    /// In figure space.
    pub points: &'a [Vec3],
    /// The distance from the first point to where the top joint is put. With none, the curve starts at that joint.
    pub along: Option<f32>,
    /// Radians by which the last bone is turned about the curve. The others take even shares.
    pub twist: f32,
}

impl SplineChain<'_> {
    /// `earlier` is a previous result and its age in seconds. The result is the first bone's local rotation.
    pub fn solve(&self, skeleton: &Skeleton, locals: &mut JointSlice<Transform>, earlier: Option<(Quat, f32)>) -> Quat {
        let top = self.joints[0];
        let start = skeleton.position(locals, top);
        let points: Vec<Vec3> = self.along.is_none().then_some(start).into_iter().chain(self.points.to_vec()).collect();
        let Some(mut walk) = Walk::new(catmull_rom(&points)) else { return locals[top].rotation };
        walk.skip(self.along.unwrap_or(0.0));
        skeleton.shift(locals, top, walk.at - start);

        // Each bone takes the shortest turn from where its parent carries it. That is parallel transport, which adds
        // no twist of its own, and has no flip where the curve straightens or changes its way of bending.
        let mut first = locals[top].rotation;
        let twist = self.twist / (self.joints.len() - 1) as f32;
        for bone in self.joints.windows(2) {
            let from = skeleton.position(locals, bone[0]);
            let (present, length) = (skeleton.position(locals, bone[1]) - from).normalize_and_length();
            let Some(wanted) = (walk.step(length) - from).try_normalize().filter(|_| length > 0.0) else { continue };
            skeleton.turn(locals, bone[0], math::arc(present, wanted));
            if bone[0] == top {
                let axis = skeleton.rotation(locals, top).conjugate() * wanted;
                let own = locals[top].rotation;
                first = earlier.map_or(own, |earlier| rolled(own, axis, (present + wanted).length() / 2.0, earlier));
                locals[top].rotation = first;
            }
            skeleton.turn(locals, bone[0], Quat::from_axis_angle(wanted, twist));
        }
        first
    }
}

/// The shortest turn spins right round as a bone passes the direction opposite to its own, so there the bone keeps
/// the roll that it had. `axis` is the bone in its own space; `certainty` is 0 in that direction and 1 in its own.
fn rolled(rotation: Quat, axis: Vec3, certainty: f32, (earlier, age): (Quat, f32)) -> Quat {
    let carried = math::arc(earlier * axis, rotation * axis) * earlier;
    let most = age * (SLOW_ROLL + FAST_ROLL * certainty * certainty * certainty);
    let roll = math::twist_angle(carried.conjugate() * rotation, axis);
    (rotation * Quat::from_axis_angle(axis, roll.clamp(-most, most) - roll)).normalize()
}

/// Points along the centripetal Catmull-Rom curve, which has no loops or cusps between its points.
fn catmull_rom(points: &[Vec3]) -> Vec<Vec3> {
    let last = points.len() - 1;
    let span = |from: usize| points[from].distance(points[from + 1]).sqrt().max(1e-6);
    let slope = |from: usize| (points[from + 1] - points[from]) / span(from);
    // The slope of the parabola through a point and its neighbors.
    let inner = |at: usize| (slope(at - 1) * span(at) + slope(at) * span(at - 1)) / (span(at - 1) + span(at));
    // At an end the curve has no curvature, which makes its slope (3 chord − inner slope) / 2.
    let tangent = |at: usize| match at {
        _ if last == 1 => slope(0),
        0 => 1.5 * slope(0) - 0.5 * inner(1),
        _ if at == last => 1.5 * slope(last - 1) - 0.5 * inner(last - 1),
        _ => inner(at),
    };
    let mut curve = vec![points[0]];
    for from in 0..last {
        let [leave, arrive] = [from, from + 1].map(|at| tangent(at) * span(from));
        curve.extend((1..=PIECES).map(|piece| {
            let s = piece as f32 / PIECES as f32;
            points[from].lerp(points[from + 1], math::smoothstep(s)) + (leave * (1.0 - s) - arrive * s) * s * (1.0 - s)
        }));
    }
    curve
}

/// A point that moves along straight pieces, and straight on beyond both their ends.
struct Walk {
    corners: Vec<Vec3>,
    /// The piece that it is on.
    piece: usize,
    at: Vec3,
}

impl Walk {
    /// Nothing if the corners are all one point.
    fn new(mut corners: Vec<Vec3>) -> Option<Self> {
        corners.dedup_by(|a, b| a.distance_squared(*b) < 1e-12);
        (corners.len() > 1).then(|| Self { at: corners[0], piece: 0, corners })
    }

    fn direction(&self) -> Vec3 {
        (self.corners[self.piece + 1] - self.corners[self.piece]).normalize()
    }

    fn is_on_last_piece(&self) -> bool {
        self.piece + 2 == self.corners.len()
    }

    /// Goes a distance along the way.
    fn skip(&mut self, mut distance: f32) {
        while !self.is_on_last_piece() && distance > self.at.distance(self.corners[self.piece + 1]) {
            self.piece += 1;
            distance -= self.at.distance(self.corners[self.piece]);
            self.at = self.corners[self.piece];
        }
        self.at += self.direction() * distance;
    }

    /// Goes on to the first point that is `length` away in a straight line.
    fn step(&mut self, length: f32) -> Vec3 {
        while !self.is_on_last_piece() && self.corners[self.piece + 1].distance(self.at) < length {
            self.piece += 1;
        }
        // Where the piece's line leaves the ball: half a chord beyond the point of it that is nearest to the center.
        let nearest = self.at + (self.corners[self.piece] - self.at).reject_from_normalized(self.direction());
        let half_chord = (length * length - nearest.distance_squared(self.at)).max(0.0).sqrt();
        self.at = nearest + self.direction() * half_chord;
        self.at
    }
}
