//! The last step of posing, after all layers: reach, body motion, then contacts and touches.

use glam::{Quat, Vec3};

use super::pose::LimbState;
use super::{Foot, Limb, Pose, Rig, Socket, Transform, TwoBone};
use crate::base::math;

/// How far a hand's joints stay from a volume, as a share of the arm's length.
const HAND_CLEARANCE: f32 = 0.08;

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
        let (skeleton, shift) = (&self.skeleton, pose.body.shift * self.leg_length);
        let roots = skeleton.order().iter().take_while(|&&joint| skeleton.parent(joint).is_none());
        let carriers: Vec<usize> = if self.roles.is_some() { vec![self.trunk] } else { roots.copied().collect() };
        let move_all = |locals: &mut [Transform], offset: Vec3| {
            if offset != Vec3::ZERO {
                carriers.iter().for_each(|&joint| skeleton.shift(locals, joint, offset));
            }
        };
        if pose.body.angles != Vec3::ZERO {
            carriers.iter().for_each(|&joint| skeleton.turn(&mut pose.joints, joint, pose.body.rotation()));
        }
        // A pose that keeps its hands out of its body keeps its body out of the floor too.
        let care = self
            .limbs
            .iter()
            .zip(&pose.limbs)
            .filter(|(limb, _)| !limb.is_leg)
            .map(|(_, state)| state.avoid)
            .fold(0.0, f32::max);
        let room = (skeleton.position(&pose.joints, self.trunk).y - self.seat_height).max(0.0);
        move_all(&mut pose.joints, shift.with_y(math::lerp(shift.y, shift.y.max(-room), care).min(0.0)));
        // Only lift may pull a foot off the ground: for tilt, roll and sway, the body comes down to it.
        let excess = |(index, leg, _): (usize, &Limb, &Foot)| {
            let contact = &pose.limbs[index].contact;
            if contact.weight * contact.planted <= 0.0 {
                return 0.0;
            }
            let span = skeleton.position(&pose.joints, leg.upper) - contact.position;
            let length = leg.length(skeleton, &pose.joints);
            let height = (length * length - span.with_y(0.0).length_squared()).max(0.25 * length * length).sqrt();
            (span.y - height) * contact.weight * contact.planted
        };
        let drop = self.legs().map(excess).fold(0.0, f32::max);
        move_all(&mut pose.joints, Vec3::Y * (shift.y.max(0.0) - drop));
        // A foot that lift takes off the ground goes straight up, rather than trailing toward where it stood.
        for (index, leg, _) in self.legs().filter(|_| shift.y > 0.0) {
            let contact = &mut pose.limbs[index].contact;
            let span = skeleton.position(&pose.joints, leg.upper) - contact.position;
            let length = leg.length(skeleton, &pose.joints);
            let height = (length * length - span.with_y(0.0).length_squared()).max(0.0).sqrt();
            contact.position.y += (span.y - height).clamp(0.0, shift.y);
        }
    }

    fn place_foot(&self, locals: &mut [Transform], leg: &Limb, foot: &Foot, state: &LimbState) {
        let (skeleton, contact) = (&self.skeleton, &state.contact);
        let put = |locals: &mut [Transform], position: Vec3, rotation: Quat| {
            TwoBone::new(leg, position).solve(skeleton, locals, None);
            skeleton.set_rotation(locals, leg.end, rotation);
        };
        leg.partly(locals, contact.weight, |locals| put(locals, contact.position, contact.rotation));
        if contact.weight < 1.0 && state.avoid > 0.0 {
            let (ankle, rotation) = (skeleton.position(locals, leg.end), skeleton.rotation(locals, leg.end));
            let sunk = contact.floor - foot.lowest(ankle, rotation);
            if sunk > 1e-5 * self.leg_length {
                put(locals, ankle + Vec3::Y * sunk, rotation);
            }
        }
    }

    /// The socket with which a limb touches things, if it has one: `palm_L` for `arm_L`.
    pub fn palm(&self, limb: &Limb) -> Option<&Socket> {
        self.sockets.iter().find(|socket| socket.joint == limb.end && socket.name.starts_with("palm"))
    }

    fn touch(&self, locals: &mut [Transform], limb: &Limb, state: &LimbState) {
        let skeleton = &self.skeleton;
        let total: f32 = state.touches.iter().map(|touch| touch.weight.max(0.0)).sum();
        if total > 0.0 {
            let (mut position, mut rotation, mut gathered) = (Vec3::ZERO, Quat::IDENTITY, 0.0);
            for touch in state.touches.iter().filter(|touch| touch.weight > 0.0) {
                let socket = &self.sockets[touch.socket];
                gathered += touch.weight;
                position = position.lerp(self.socket_position(locals, socket) + touch.offset, touch.weight / gathered);
                let facing = skeleton.rotation(locals, socket.joint) * socket.local.rotation;
                rotation = math::slerp(rotation, facing, touch.weight / gathered);
            }
            limb.partly(locals, total.min(1.0), |locals| self.lay_palm(locals, limb, position, rotation * Vec3::Z));
        }
        if state.avoid > 0.0 && !limb.is_leg {
            limb.partly(locals, state.avoid, |locals| self.keep_out(locals, limb));
        }
    }

    /// Brings the palm to a point, facing a surface whose normal is `outward`, with the least turn of the wrist.
    fn lay_palm(&self, locals: &mut [Transform], limb: &Limb, point: Vec3, outward: Vec3) {
        let skeleton = &self.skeleton;
        TwoBone::new(limb, point).solve(skeleton, locals, None);
        let Some(palm) = self.palm(limb) else { return };
        // The wrist's turn moves the palm and the arm's move turns the wrist; a few rounds settle both.
        let free = locals[limb.end].rotation;
        for round in 0..4 {
            locals[limb.end].rotation = free;
            let facing = skeleton.rotation(locals, limb.end) * palm.local.rotation * Vec3::Z;
            skeleton.turn(locals, limb.end, math::arc(facing, -outward));
            let hand = skeleton.rotation(locals, limb.end);
            let to_wrist = skeleton.position(locals, limb.end) - self.socket_position(locals, palm);
            TwoBone::new(limb, point + to_wrist).solve(skeleton, locals, None);
            if round == 3 {
                skeleton.set_rotation(locals, limb.end, hand);
            }
        }
    }

    fn keep_out(&self, locals: &mut [Transform], limb: &Limb) {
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
                let points = [Some(wrist), middle, middle.map(|middle| wrist.lerp(middle, 1.8))];
                let push = |point: Vec3| {
                    let (way, is_inside) = volume.way_out(&carrier, point);
                    let outward = way.normalize_or_zero() * if is_inside { 1.0 } else { -1.0 };
                    outward * (way.dot(outward) + clearance).max(0.0)
                };
                let pushes = points.into_iter().flatten().map(push);
                let (sum, total, most) = pushes.fold((Vec3::ZERO, 0.0, 0f32), |(sum, total, most), push| {
                    (sum + push, total + push.length(), most.max(push.length()))
                });
                if most > 0.0 {
                    let hand = skeleton.rotation(locals, limb.end);
                    TwoBone::new(limb, wrist + sum * (most / total)).solve(skeleton, locals, None);
                    skeleton.set_rotation(locals, limb.end, hand);
                }
            }
        }
    }
}
