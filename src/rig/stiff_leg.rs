//! A leg with no knee points at its contact, and shortens to it. With no ankle either, its foot rocks as it leans.

use glam::{Quat, Vec3};

use super::pose::LimbState;
use super::{Contact, Foot, JointSlice, Limb, Skeleton, Transform, TwoBone};
use crate::base::math;

/// The lean moves the ankle, and the ankle decides the lean. This many rounds settle both.
const ROUNDS: usize = 4;
/// The least share of its length that it keeps.
const SHORTEST: f32 = 0.25;

/// Leg lengths by which a foot that is let go stays clear of the floor.
const CLEARANCE: f32 = 0.06;

pub struct StiffLeg<'a> {
    pub skeleton: &'a Skeleton,
    pub leg: &'a Limb,
    pub foot: &'a Foot,
}

impl StiffLeg<'_> {
    pub fn place(&self, locals: &mut JointSlice<Transform>, state: &mut LimbState) {
        let Self { skeleton, leg, foot } = *self;
        let contact = state.contact;
        let hip = skeleton.position(locals, leg.upper);
        let mut target = contact.position;
        if skeleton.joints()[leg.end].is_stand_in {
            locals[leg.end].rotation = skeleton.rest()[leg.end].rotation;
            leg.partly(locals, contact.weight, |locals| target = self.rock(locals, &contact));
        } else {
            leg.partly(locals, contact.weight, |locals| {
                TwoBone::new(leg, target).solve(skeleton, locals, None);
                skeleton.set_rotation(locals, leg.end, contact.rotation);
            });
        }
        let ankle = skeleton.position(locals, leg.end);
        let length = hip.distance(ankle).max(1e-9);
        let mut factor = math::lerp(1.0, hip.distance(target) / length, contact.weight);
        if contact.weight < 1.0 && state.avoid > 0.0 {
            let floor = contact.floor + CLEARANCE * length * contact.freedom();
            let sunk = floor - foot.lowest(ankle, skeleton.rotation(locals, leg.end));
            // Shortening raises a foot less the more the leg is held out, and at last not at all.
            let steepness = (hip.y - ankle.y) / length;
            factor = factor.min(1.0 - sunk / length / steepness.max(0.5) * math::smoothstep(3.0 * steepness));
        }
        let factor = factor.clamp(SHORTEST, 1.0);
        leg.lengthen(skeleton, locals, factor);
        state.reach *= factor;
    }

    /// Leans the leg so that the lowest point of its foot is where a flat foot would have it. Returns the ankle's place.
    fn rock(&self, locals: &mut JointSlice<Transform>, contact: &Contact) -> Vec3 {
        let Self { skeleton, leg, foot } = *self;
        let hip = skeleton.position(locals, leg.upper);
        let wanted = contact.rotation * foot.flat.conjugate();
        let heading = Quat::from_rotation_y(math::angle_about(Vec3::X, wanted * Vec3::X, Vec3::Y));
        let flat = contact.position - heading * foot.roll(heading.conjugate() * wanted);
        let lean = |ankle: Vec3| math::arc(Vec3::NEG_Y, (ankle - hip).normalize_or(Vec3::NEG_Y));
        let mut ankle = flat;
        for _ in 0..ROUNDS {
            ankle = flat + heading * foot.roll(heading.conjugate() * lean(ankle) * heading);
        }
        let turn = lean(ankle) * heading * foot.flat * skeleton.rotation(locals, leg.end).conjugate();
        skeleton.turn(locals, leg.upper, turn);
        ankle
    }
}
