//! The last step of posing, after all layers: reach, body motion, then contacts and touches.

use glam::{Affine3A, Quat, Vec3};

use super::pose::LimbState;
use super::{Foot, JointId, JointSlice, Limb, Pose, Rig, Socket, Transform, TwoBone, Volume};
use crate::base::math;

/// How far a hand's joints stay from a volume, as a share of the arm's length.
const HAND_CLEARANCE: f32 = 0.08;
/// The share of its leg's length below which a hip is not brought down: a foot further off is let go instead.
const LOWEST_HIP: f32 = 0.5;
/// The wrist's turn moves the palm and the arm's move turns the wrist; this many rounds settle both.
const PALM_ROUNDS: usize = 4;
/// From the wrist to the fingertips, as a factor on the way to the middle of the palm.
const FINGERTIPS: f32 = 1.8;

impl Rig {
    /// Turns everything that a pose still asks for into joint angles.
    pub fn settle(&self, pose: &mut Pose) {
        for (limb, state) in self.limbs.iter().zip(&pose.limbs).filter(|(_, state)| state.reach != 1.0) {
            for joint in self.skeleton.lineage(limb.end).take_while(|&joint| joint != limb.upper) {
                pose.joints[joint].translation *= state.reach;
            }
        }
        // Squash scales figure space afterwards, and must not drag planted feet with it.
        for state in &mut pose.limbs {
            state.contact.position /= pose.body.scale().with_y(1.0);
        }
        self.move_body(pose);
        for (limb, state) in self.limbs.iter().zip(&pose.limbs) {
            if let Some(foot) = &limb.foot {
                self.place_foot(&mut pose.joints, limb, foot, state);
            }
            self.touch(&mut pose.joints, limb, state);
        }
    }

    fn move_body(&self, pose: &mut Pose) {
        let skeleton = &self.skeleton;
        let shift = pose.body.shift * self.leg_length;
        let roots = skeleton.order().iter().take_while(|&&joint| skeleton.parent(joint).is_none());
        let carriers: Vec<JointId> = if self.roles.is_some() { vec![self.trunk] } else { roots.copied().collect() };
        let move_all = |locals: &mut JointSlice<Transform>, offset: Vec3| {
            if offset != Vec3::ZERO {
                for &joint in &carriers {
                    skeleton.shift(locals, joint, offset);
                }
            }
        };
        if pose.body.angles != Vec3::ZERO {
            for &joint in &carriers {
                skeleton.turn(&mut pose.joints, joint, pose.body.rotation());
            }
        }
        let descent = self.descent(pose, shift.y);
        move_all(&mut pose.joints, shift.with_y(descent));

        // Only lift may pull a foot off the ground: for tilt, roll and sway, the body comes down to it.
        let drop = self.drop_to_planted_feet(pose);
        move_all(&mut pose.joints, Vec3::Y * (shift.y.max(0.0) - drop));

        // A foot that lift takes off the ground goes straight up, rather than trailing toward where it stood.
        if shift.y > 0.0 {
            for (index, leg, _) in self.legs() {
                let contact = &mut pose.limbs[index].contact;
                let excess = self.height_beyond_reach(&pose.joints, leg, contact.position, 0.0);
                contact.position.y += excess.clamp(0.0, shift.y);
            }
        }
    }

    /// The downward part of a lift. A pose that keeps its hands out of its body keeps its body out of the floor too.
    fn descent(&self, pose: &Pose, lift: f32) -> f32 {
        let arms = self.limbs.iter().zip(&pose.limbs).filter(|(limb, _)| !limb.is_leg);
        let avoid = arms.map(|(_, state)| state.avoid).fold(0.0, f32::max);
        let room = (self.skeleton.position(&pose.joints, self.trunk).y - self.seat_height).max(0.0);
        math::lerp(lift, lift.max(-room), avoid).min(0.0)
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
            let sunk = contact.floor - foot.lowest(ankle, rotation);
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

    fn keep_out(&self, locals: &mut JointSlice<Transform>, limb: &Limb) {
        let skeleton = &self.skeleton;
        let clearance = HAND_CLEARANCE * limb.length(skeleton, locals);
        for volume in &self.volumes {
            let carrier = skeleton.matrix(locals, volume.joint);
            // Twice, because an arm near full reach slides along the surface rather than leaving it.
            for _ in 0..2 {
                let wrist = skeleton.position(locals, limb.end);
                let middle = self.palm(limb).map(|palm| {
                    let fingers = skeleton.rotation(locals, limb.end) * palm.local.rotation * Vec3::Y;
                    wrist + (self.socket_position(locals, palm) - wrist).project_onto_normalized(fingers)
                });
                let points = [Some(wrist), middle, middle.map(|middle| wrist.lerp(middle, FINGERTIPS))];
                let mut sum = Vec3::ZERO;
                let mut total = 0.0;
                let mut most = 0f32;
                for point in points.into_iter().flatten() {
                    let push = push_clear(volume, &carrier, point, clearance);
                    sum += push;
                    total += push.length();
                    most = most.max(push.length());
                }
                // As far as the deepest point needs if the pushes agree, and less the more they oppose each other.
                if most > 0.0 {
                    let hand = skeleton.rotation(locals, limb.end);
                    TwoBone::new(limb, wrist + sum * (most / total)).solve(skeleton, locals, None);
                    skeleton.set_rotation(locals, limb.end, hand);
                }
            }
        }
    }
}

/// The offset that leaves a point at least `clearance` outside a volume. `carrier` is its joint in figure space.
fn push_clear(volume: &Volume, carrier: &Affine3A, point: Vec3, clearance: f32) -> Vec3 {
    let (way, is_inside) = volume.way_out(carrier, point);
    let outward = way.normalize_or_zero() * if is_inside { 1.0 } else { -1.0 };
    let depth = way.dot(outward);
    outward * (depth + clearance).max(0.0)
}
