//! Closed-form IK for a limb.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::{Limb, LimbPose, Limit, Skeleton, Transform};
use crate::base::math;

/// Within this sine of the limb's line, a pole says little about the plane.
const POLE_CONE: f32 = 0.4;
/// How fast, in radians a second, the plane follows a pole halfway into that cone.
const SWIVEL_RATE: f32 = 3.0;

pub struct TwoBone<'a> {
    pub limb: &'a Limb,
    /// In figure space.
    pub target: Vec3,
    /// A point in figure space that the middle joint turns toward. Without one, the limb keeps the way it bends.
    pub pole: Option<Vec3>,
    /// The share of full reach over which the limb slows before locking straight.
    pub soften: f32,
    pub upper_limit: Option<&'a Limit>,
    pub lower_limit: Option<&'a Limit>,
}

/// The plane that a limb was last solved in, in the space of its upper bone's parent.
///
/// No rule that looks at one instant can give a plane for every target without a half turn somewhere
/// (the hairy-ball theorem), so a target that sweeps through the pole or the root needs this memory.
#[derive(Clone, Copy, Debug)]
pub struct Swivel {
    line: Vec3,
    bend: Vec3,
    hinge: Vec3,
}

impl<'a> TwoBone<'a> {
    pub fn new(limb: &'a Limb, target: Vec3) -> Self {
        Self { limb, target, pole: None, soften: 0.0, upper_limit: None, lower_limit: None }
    }

    /// Turns the two bones. `earlier` is a previous result and its age in seconds.
    pub fn solve(&self, skeleton: &Skeleton, locals: &mut [Transform], earlier: Option<(Swivel, f32)>) -> Swivel {
        let limb = self.limb;
        let to_parent = math::safe_inverse(&skeleton.parent_matrix(locals, limb.upper));
        let root = locals[limb.upper].translation;
        let [upper, lower] = limb.bones(skeleton, locals).map(Vec3::length);
        let present = limb.read(skeleton, locals);

        let reach = to_parent.transform_point3(self.target) - root;
        let mut line = reach.try_normalize().or(earlier.map(|(swivel, _)| swivel.line)).unwrap_or(present.line);
        let (wanted, certainty) =
            match self.pole.and_then(|pole| (to_parent.transform_point3(pole) - root).try_normalize()) {
                Some(pole) if pole.cross(line).length() > 1e-4 => {
                    (math::perpendicular(pole, line), pole.cross(line).length())
                }
                pole => {
                    let certainty = if pole.is_some() { 0.0 } else { (present.line + line).length() };
                    (math::arc(present.line, line) * present.bend(), certainty)
                }
            };
        let near_root = reach.length() < (upper - lower).abs() + 0.2 * (upper + lower);
        // A target that jumps has no history worth keeping, unless it has only crossed the root.
        let earlier = earlier.filter(|(swivel, _)| near_root || swivel.line.dot(line) > 0.7);
        let bend = earlier.map_or(wanted, |(swivel, age)| follow(swivel.bend, wanted, line, certainty, age));
        let swivel_line = line;

        let mut fold = fold_at(self.softened(reach.length(), upper + lower), upper, lower);
        if let Some(&Limit::Hinge { axis, min, max }) = self.lower_limit {
            let rest = limb.read(skeleton, skeleton.rest());
            let axis =
                skeleton.relative(skeleton.rest(), limb.upper, skeleton.parent(limb.upper)).transform_vector3(axis);
            let (min, max) = if axis.dot(rest.hinge) < 0.0 { (-max, -min) } else { (min, max) };
            fold = fold.clamp(rest.fold + min, rest.fold + max).clamp(0.0, PI);
        }
        // Unequal bones cannot reach a ball around the root. Crossing it, the folded limb swings over instead of jumping.
        let depth = 1.0 - reach.length() / (upper - lower).abs().max(1e-12);
        if depth > 0.0 && earlier.is_some() {
            line = Quat::from_axis_angle(line.cross(bend), depth * (upper - lower).signum() * PI / 2.0) * line;
        }
        let mut hinge = bend.cross(swivel_line).normalize_or(present.hinge);
        if earlier.is_some_and(|(swivel, _)| swivel.hinge.dot(hinge) < 0.0) {
            (hinge, fold) = (-hinge, -fold);
        }
        limb.write(skeleton, locals, LimbPose { line, hinge, fold });
        if let Some(limit) = self.upper_limit {
            locals[limb.upper].rotation =
                limit.apply(skeleton.rest()[limb.upper].rotation, locals[limb.upper].rotation);
        }
        Swivel { line: swivel_line, bend, hinge }
    }

    /// Approaches full length exponentially, joining the unsoftened distance with the same slope.
    fn softened(&self, distance: f32, length: f32) -> f32 {
        let zone = self.soften * length;
        let excess = distance - (length - zone);
        if zone > 0.0 && excess > 0.0 { length - zone * libm::expf(-excess / zone) } else { distance }
    }
}

/// The law of cosines, by the half angle, which keeps its precision near straight.
fn fold_at(distance: f32, upper: f32, lower: f32) -> f32 {
    let (longest, shortest) = (upper + lower, (upper - lower).abs());
    let distance = distance.clamp(shortest, longest);
    let slack = ((longest - distance) * (longest + distance)).sqrt();
    2.0 * libm::atan2f(slack, ((distance - shortest) * (distance + shortest)).sqrt())
}

/// Turns `bend` about the line into the plane of `wanted`, by the nearer way, and slowly where that is uncertain.
fn follow(bend: Vec3, wanted: Vec3, line: Vec3, certainty: f32, seconds: f32) -> Vec3 {
    let bend = math::perpendicular(bend, line);
    let wanted = if wanted.dot(bend) < 0.0 { -wanted } else { wanted };
    if certainty >= POLE_CONE {
        return wanted;
    }
    let odds = certainty / (POLE_CONE - certainty);
    let most = SWIVEL_RATE * seconds * odds;
    Quat::from_axis_angle(line, math::angle_about(bend, wanted, line).clamp(-most, most)) * bend
}
