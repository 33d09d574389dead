//! The last step of posing, after all layers: reach, body motion, then contacts and touches.

use glam::{Quat, Vec3};

use super::pose::LimbState;
use super::stiff_leg::StiffLeg;
use super::{Foot, JointId, JointSlice, Limb, LimbId, Pose, Rig, Socket, Transform, TwoBone};
use crate::base::math;

/// The share of its leg's length below which a hip is not brought down: a foot further off is let go instead.
const LOWEST_HIP: f32 = 0.5;
/// The wrist's turn moves the palm and the arm's move turns the wrist; this many rounds settle both.
const PALM_ROUNDS: usize = 4;

impl Rig {
    /// Turns everything that a pose still asks for into joint angles.
    pub fn settle(&self, pose: &mut Pose) {
        for (limb, state) in self.limbs.iter().zip(&pose.limbs).filter(|(_, state)| state.reach != 1.0) {
            limb.lengthen(&self.skeleton, &mut pose.joints, state.reach);
        }
        // Squash scales figure space afterwards, and must not drag planted feet with it.
        for state in &mut pose.limbs {
            state.contact.position /= pose.body.scale().with_y(1.0);
        }
        self.move_body(pose);
        let avoid = self.avoidance(pose);
        for (index, limb) in self.limbs.iter_enumerated() {
            self.plant(pose, index);
            self.touch(&mut pose.joints, limb, &pose.limbs[index]);
            if avoid > 0.0 {
                self.keep_off_floor(pose, index, avoid);
            }
        }
        for cape in self.underside.iter().flat_map(|underside| &underside.capes).filter(|_| avoid > 0.0) {
            cape.keep_off_floor(&self.skeleton, pose, avoid);
        }
    }

    /// The joints that move the whole body between them.
    fn carriers(&self) -> impl Iterator<Item = JointId> {
        let roots = self.skeleton.roots().filter(|_| self.roles.is_none());
        roots.chain(self.roles.as_ref().map(|roles| roles.pelvis))
    }

    /// The point that body motion turns about, in figure space.
    pub fn pivot_in(&self, locals: &JointSlice<Transform>) -> Vec3 {
        self.skeleton.matrix(locals, self.trunk).transform_point3(self.pivot)
    }

    /// Moves the whole body by an offset in figure space.
    pub fn shift_body(&self, locals: &mut JointSlice<Transform>, offset: Vec3) {
        if offset != Vec3::ZERO {
            self.carriers().for_each(|joint| self.skeleton.shift(locals, joint, offset));
        }
    }

    /// Turns the whole body about its pivot.
    pub fn turn_body(&self, locals: &mut JointSlice<Transform>, turn: Quat) {
        let pivot = self.pivot_in(locals);
        self.carriers().for_each(|joint| self.skeleton.turn(locals, joint, turn));
        self.shift_body(locals, pivot - self.pivot_in(locals));
    }

    /// Solves a leg for its contact.
    pub fn plant(&self, pose: &mut Pose, index: LimbId) {
        let leg = &self.limbs[index];
        match &leg.foot {
            Some(foot) if leg.is_stiff => {
                let stiff = StiffLeg { skeleton: &self.skeleton, leg, foot };
                stiff.place(&mut pose.joints, &mut pose.limbs[index]);
            }
            Some(foot) => self.place_foot(&mut pose.joints, leg, foot, &pose.limbs[index]),
            None => {}
        }
    }

    fn move_body(&self, pose: &mut Pose) {
        let shift = pose.body.shift * self.leg_length;
        if pose.body.angles != Vec3::ZERO {
            self.turn_body(&mut pose.joints, pose.body.rotation());
        }
        let descent = self.descent(pose, shift.y);
        self.shift_body(&mut pose.joints, shift.with_y(descent));

        // Only lift may pull a foot off the ground: for tilt, roll and sway, the body comes down to it.
        let drop = self.drop_to_planted_feet(pose);
        self.shift_body(&mut pose.joints, Vec3::Y * (shift.y.max(0.0) - drop));

        // A foot that lift takes off the ground goes straight up, rather than trailing toward where it stood.
        if shift.y > 0.0 {
            for (index, leg, _) in self.legs() {
                let contact = &mut pose.limbs[index].contact;
                let excess = self.height_beyond_reach(&pose.joints, leg, contact.position, 0.0);
                contact.position.y += excess.clamp(0.0, shift.y);
            }
        }
    }

    /// A pose that keeps its hands out of its body keeps its body out of the floor too.
    fn avoidance(&self, pose: &Pose) -> f32 {
        let arms = self.limbs.iter().zip(&pose.limbs).filter(|(limb, _)| !limb.is_leg);
        arms.map(|(_, state)| state.avoid).fold(0.0, f32::max)
    }

    /// The downward part of a lift.
    fn descent(&self, pose: &Pose, lift: f32) -> f32 {
        let avoid = self.avoidance(pose);
        if lift >= 0.0 || avoid == 0.0 {
            return lift.min(0.0);
        }
        math::lerp(lift, lift.max(-self.room_to_sit(pose).max(0.0)), avoid).min(0.0)
    }

    /// How far the body must come down for every planted foot to be within reach.
    fn drop_to_planted_feet(&self, pose: &Pose) -> f32 {
        let mut drop: f32 = 0.0;
        for (index, leg, _) in self.legs() {
            let contact = &pose.limbs[index].contact;
            if contact.weight * contact.planted <= 0.0 {
                continue;
            }
            let excess = self.height_beyond_reach(&pose.joints, leg, contact.position, LOWEST_HIP);
            drop = drop.max(excess * contact.weight * contact.planted);
        }
        drop
    }

    /// How much higher a hip is than its straight leg allows. See [`Limb::height_over`] for `lowest`.
    fn height_beyond_reach(&self, locals: &JointSlice<Transform>, leg: &Limb, ankle: Vec3, lowest: f32) -> f32 {
        let span = self.skeleton.position(locals, leg.upper) - ankle;
        span.y - Limb::height_over(span, leg.length(&self.skeleton, locals), lowest)
    }

    fn place_foot(&self, locals: &mut JointSlice<Transform>, leg: &Limb, foot: &Foot, state: &LimbState) {
        let skeleton = &self.skeleton;
        let contact = &state.contact;
        let put = |locals: &mut JointSlice<Transform>, position: Vec3, rotation: Quat| {
            TwoBone::new(leg, position).solve(skeleton, locals, None);
            skeleton.set_rotation(locals, leg.end, rotation);
        };
        leg.partly(locals, contact.weight, |locals| put(locals, contact.position, contact.rotation));
        if contact.weight < 1.0 && state.avoid > 0.0 {
            let ankle = skeleton.position(locals, leg.end);
            let rotation = skeleton.rotation(locals, leg.end);
            let clearance = if foot.is_bare { self.foot_clearance(contact) } else { 0.0 };
            let sunk = contact.floor + clearance - foot.lowest(ankle, rotation);
            if sunk > 1e-5 * self.leg_length {
                put(locals, ankle + Vec3::Y * sunk, rotation);
            }
        }
    }

    /// The socket with which a limb touches things, if it has one: `palm_L` for `arm_L`.
    pub fn palm(&self, limb: &Limb) -> Option<&Socket> {
        limb.palm.map(|socket| &self.sockets[socket])
    }

    fn touch(&self, locals: &mut JointSlice<Transform>, limb: &Limb, state: &LimbState) {
        let skeleton = &self.skeleton;
        let total: f32 = state.touches.iter().map(|touch| touch.weight.max(0.0)).sum();
        if total > 0.0 {
            let mut position = Vec3::ZERO;
            let mut rotation = Quat::IDENTITY;
            let mut gathered = 0.0;
            for touch in state.touches.iter().filter(|touch| touch.weight > 0.0) {
                let socket = &self.sockets[touch.socket];
                gathered += touch.weight;
                let share = touch.weight / gathered;
                position = position.lerp(self.socket_position(locals, socket) + touch.offset, share);
                let facing = skeleton.rotation(locals, socket.joint) * socket.local.rotation;
                rotation = math::slerp(rotation, facing, share);
            }
            limb.partly(locals, total.min(1.0), |locals| self.lay_palm(locals, limb, position, rotation * Vec3::Z));
        }
        if state.avoid > 0.0 && !limb.is_leg {
            limb.partly(locals, state.avoid, |locals| self.keep_out(locals, limb));
        }
    }

    /// Brings the palm to a point, facing a surface whose normal is `outward`, with the least turn of the wrist.
    fn lay_palm(&self, locals: &mut JointSlice<Transform>, limb: &Limb, point: Vec3, outward: Vec3) {
        let skeleton = &self.skeleton;
        TwoBone::new(limb, point).solve(skeleton, locals, None);
        let Some(palm) = self.palm(limb) else { return };
        let free = locals[limb.end].rotation;
        for round in 0..PALM_ROUNDS {
            locals[limb.end].rotation = free;
            let facing = skeleton.rotation(locals, limb.end) * palm.local.rotation * Vec3::Z;
            skeleton.turn(locals, limb.end, math::arc(facing, -outward));
            let hand = skeleton.rotation(locals, limb.end);
            let to_wrist = skeleton.position(locals, limb.end) - self.socket_position(locals, palm);
            TwoBone::new(limb, point + to_wrist).solve(skeleton, locals, None);
            if round == PALM_ROUNDS - 1 {
                skeleton.set_rotation(locals, limb.end, hand);
            }
        }
    }
}
