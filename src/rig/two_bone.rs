//! Closed-form IK for a limb.
//!
//! Two bones that reach a target make a triangle with the line from their root to it. Three things fix that triangle:
//!
//! 1. The line, which points at the target.
//! 2. The swivel about that line: the way the middle joint points, which the pole or the present pose gives.
//! 3. The fold of the middle joint, which follows from the three lengths by the law of cosines.
//!
//! All is worked out in the space of the upper bone's parent. [`Limb::write`] then turns it into joint angles.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::{JointSlice, Limb, LimbPose, Limit, Skeleton, Transform};
use crate::base::math;

/// Within this sine of the limb's line, a pole says little about the plane.
const POLE_CONE: f32 = 0.4;
/// How fast, in radians a second, the plane follows a pole halfway into that cone.
const SWIVEL_RATE: f32 = 3.0;
/// Within this sine of the limb's line, a pole gives no plane at all: what is left of it is rounding.
const POLE_ON_LINE: f32 = 1e-4;
/// How far outside the folded limb's reach a target is still near the root, as a share of the limb's length.
/// There a small move swings the line a long way, so a large swing is no sign of a jump.
const NEAR_ROOT: f32 = 0.2;
/// The cosine of the largest swing of the line between two solves that is taken for motion, not a jump: about 45°.
const JUMP_COSINE: f32 = 0.7;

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
    pub fn solve(
        &self,
        skeleton: &Skeleton,
        locals: &mut JointSlice<Transform>,
        earlier: Option<(Swivel, f32)>,
    ) -> Swivel {
        let limb = self.limb;
        limb.flex_hocks(skeleton, locals, self.target);
        let to_parent = math::safe_inverse(&skeleton.parent_matrix(locals, limb.upper));
        let root = locals[limb.upper].translation;
        let [upper, lower] = limb.bones(skeleton, locals).map(Vec3::length);
        let longest = upper + lower;
        let shortest = (upper - lower).abs();
        let present = limb.read(skeleton, locals);

        // The line. A target on the root itself has no direction, so the last one stands.
        let to_target = to_parent.transform_point3(self.target) - root;
        let distance = to_target.length();
        let line = to_target.try_normalize().or(earlier.map(|(swivel, _)| swivel.line)).unwrap_or(present.line);

        // A target that jumps has no history worth keeping, unless it has only crossed the root.
        let is_near_root = distance < shortest + NEAR_ROOT * longest;
        let earlier = earlier.filter(|(swivel, _)| is_near_root || swivel.line.dot(line) > JUMP_COSINE);

        // The swivel.
        let to_pole = self.pole.and_then(|pole| (to_parent.transform_point3(pole) - root).try_normalize());
        let wanted = WantedBend::new(line, to_pole, &present);
        let bend = match earlier {
            Some((swivel, age)) => wanted.approach(swivel.bend, line, age),
            None => wanted.direction,
        };
        let mut hinge = bend.cross(line).normalize_or(present.hinge);

        // The fold.
        let mut fold = fold_at(self.softened(distance, longest), upper, lower);
        fold = self.limited_fold(skeleton, fold);

        // Unequal bones cannot reach a ball around the root, and the line reverses as a target crosses its center.
        // Tipping the folded limb by up to a quarter turn there makes both sides meet: it swings over, with no jump.
        let depth_in_ball = 1.0 - distance / shortest.max(1e-12);
        let mut aim = line;
        if depth_in_ball > 0.0 && earlier.is_some() {
            let tip = depth_in_ball * (upper - lower).signum() * PI / 2.0;
            aim = Quat::from_axis_angle(line.cross(bend), tip) * line;
        }

        // A hinge and a fold that are both negated give the same triangle. Keeping the hinge on the side where it
        // was spares the upper bone half a turn about itself.
        if earlier.is_some_and(|(swivel, _)| swivel.hinge.dot(hinge) < 0.0) {
            hinge = -hinge;
            fold = -fold;
        }

        limb.write(skeleton, locals, LimbPose { line: aim, hinge, fold });
        if let Some(limit) = self.upper_limit {
            let rest = skeleton.rest()[limb.upper].rotation;
            locals[limb.upper].rotation = limit.apply(rest, locals[limb.upper].rotation);
        }
        Swivel { line, bend, hinge }
    }

    /// The nearest fold that the lower joint's hinge limit allows.
    fn limited_fold(&self, skeleton: &Skeleton, fold: f32) -> f32 {
        let Some(&Limit::Hinge { axis, min, max }) = self.lower_limit else { return fold };
        let limb = self.limb;
        let rest = limb.read(skeleton, skeleton.rest());
        // The limit counts from rest, about an axis in the upper bone's space that may oppose the limb's hinge.
        let upper_to_parent = skeleton.relative(skeleton.rest(), limb.upper, skeleton.parent(limb.upper));
        let is_opposed = upper_to_parent.transform_vector3(axis).dot(rest.hinge) < 0.0;
        let (min, max) = if is_opposed { (-max, -min) } else { (min, max) };
        fold.clamp(rest.fold + min, rest.fold + max).clamp(0.0, PI)
    }

    /// Approaches full length exponentially, joining the unsoftened distance with the same slope.
    fn softened(&self, distance: f32, length: f32) -> f32 {
        let zone = self.soften * length;
        let excess = distance - (length - zone);
        if zone > 0.0 && excess > 0.0 { length - zone * libm::expf(-excess / zone) } else { distance }
    }
}

/// The fold, in radians from straight, at which two bones span a distance.
///
/// The law of cosines gives d² = u² + l² + 2ul cos(fold), but an arccosine loses its precision near straight. So:
///
/// ```text
/// (u + l)² − d² = 2ul (1 − cos fold) = 4ul sin²(fold / 2)
/// d² − (u − l)² = 2ul (1 + cos fold) = 4ul cos²(fold / 2)
/// ```
///
/// The common factor cancels in the arctangent, and each difference of squares is taken as a product.
fn fold_at(distance: f32, upper: f32, lower: f32) -> f32 {
    let longest = upper + lower;
    let shortest = (upper - lower).abs();
    let distance = distance.clamp(shortest, longest);
    let half_sine = ((longest - distance) * (longest + distance)).sqrt();
    let half_cosine = ((distance - shortest) * (distance + shortest)).sqrt();
    2.0 * libm::atan2f(half_sine, half_cosine)
}

/// The way that the middle joint would point, going by this instant alone.
struct WantedBend {
    /// A unit vector across the line.
    direction: Vec3,
    /// Falls to 0 where a small move of the target would swing `direction` right round.
    certainty: f32,
}

impl WantedBend {
    fn new(line: Vec3, to_pole: Option<Vec3>, present: &LimbPose) -> Self {
        let carried = || math::arc(present.line, line) * present.bend();
        let Some(to_pole) = to_pole else {
            // The shortest arc is undefined for a target straight behind the limb, where this sum vanishes.
            return Self { direction: carried(), certainty: (present.line + line).length() };
        };
        let sine = to_pole.cross(line).length();
        if sine > POLE_ON_LINE {
            Self { direction: math::perpendicular(to_pole, line), certainty: sine }
        } else {
            Self { direction: carried(), certainty: 0.0 }
        }
    }

    /// Turns an earlier bend about the line into the wanted plane, by the nearer way, and slowly if that is uncertain.
    fn approach(&self, earlier: Vec3, line: Vec3, seconds: f32) -> Vec3 {
        let bend = math::perpendicular(earlier, line);
        let wanted = if self.direction.dot(bend) < 0.0 { -self.direction } else { self.direction };
        if self.certainty >= POLE_CONE {
            return wanted;
        }
        // From 0 on the line to no bound at the cone's edge, so that leaving the cone makes no jump.
        let odds = self.certainty / (POLE_CONE - self.certainty);
        let most = SWIVEL_RATE * seconds * odds;
        let angle = math::angle_about(bend, wanted, line).clamp(-most, most);
        Quat::from_axis_angle(line, angle) * bend
    }
}
