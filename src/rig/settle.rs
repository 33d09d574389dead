//! The last step of posing, after all layers: reach, body motion, then contacts and touches.

use glam::{Affine3A, Quat, Vec3};

use super::pose::LimbState;
use super::{Foot, JointId, JointSlice, Limb, LimbId, Pose, Rig, Socket, Transform, TwoBone, Volume};
use crate::base::math;

/// How far a hand's joints stay from a volume, as a share of the arm's length.
const HAND_CLEARANCE: f32 = 0.08;
/// The share of its leg's length below which a hip is not brought down: a foot further off is let go instead.
const LOWEST_HIP: f32 = 0.5;
/// The wrist's turn moves the palm and the arm's move turns the wrist; this many rounds settle both.
const PALM_ROUNDS: usize = 4;
/// The rounds that settle how a foot with no ankle rocks, and the least share of its length that a leg with no knee keeps.
const ROCKING_ROUNDS: usize = 3;
const SHORTEST_STIFF_LEG: f32 = 0.25;
/// From the wrist to the fingertips, as a factor on the way to the middle of the palm.
const FINGERTIPS: f32 = 1.8;

impl Rig {
    /// Turns everything that a pose still asks for into joint angles.
    pub fn settle(&self, pose: &mut Pose) {
        for (limb, state) in self.limbs.iter().zip(&pose.limbs).filter(|(_, state)| state.reach != 1.0) {
            self.lengthen(&mut pose.joints, limb, state.reach);
        }
        // Squash scales figure space afterwards, and must not drag planted feet with it.
        for state in &mut pose.limbs {
            state.contact.position /= pose.body.scale().with_y(1.0);
        }
        self.move_body(pose);
        for (index, limb) in self.limbs.iter_enumerated() {
            self.plant(pose, index);
            self.touch(&mut pose.joints, limb, &pose.limbs[index]);
        }
    }

    fn lengthen(&self, locals: &mut JointSlice<Transform>, limb: &Limb, factor: f32) {
        for joint in self.skeleton.lineage(limb.end).take_while(|&joint| joint != limb.upper) {
            locals[joint].translation *= factor;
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
            Some(foot) if leg.is_stiff => self.place_stiff_leg(&mut pose.joints, leg, foot, &mut pose.limbs[index]),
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

    /// The downward part of a lift. A pose that keeps its hands out of its body keeps its body out of the floor too.
    fn descent(&self, pose: &Pose, lift: f32) -> f32 {
        let arms = self.limbs.iter().zip(&pose.limbs).filter(|(limb, _)| !limb.is_leg);
        let avoid = arms.map(|(_, state)| state.avoid).fold(0.0, f32::max);
        let room = (self.pivot_in(&pose.joints).y - self.seat_height).max(0.0);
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

    /// A leg with no knee points at its contact and shortens to it. With no ankle either, its foot rocks as it leans.
    fn place_stiff_leg(&self, locals: &mut JointSlice<Transform>, leg: &Limb, foot: &Foot, state: &mut LimbState) {
        let skeleton = &self.skeleton;
        let contact = state.contact;
        let hip = skeleton.position(locals, leg.upper);
        let has_ankle = !skeleton.joints()[leg.end].is_stand_in;
        let mut target = contact.position;
        if !has_ankle {
            locals[leg.end].rotation = skeleton.rest()[leg.end].rotation;
        }
        leg.partly(locals, contact.weight, |locals| {
            TwoBone::new(leg, target).solve(skeleton, locals, None);
            if has_ankle {
                return skeleton.set_rotation(locals, leg.end, contact.rotation);
            }
            let wanted = contact.rotation * foot.flat.conjugate();
            let heading = Quat::from_rotation_y(math::angle_about(Vec3::X, wanted * Vec3::X, Vec3::Y));
            let flat = contact.position - foot.roll(wanted);
            // The lean moves the ankle, and the ankle decides the lean.
            let lean = |ankle: Vec3| math::arc(Vec3::NEG_Y, (ankle - hip).normalize_or(Vec3::NEG_Y));
            for _ in 0..ROCKING_ROUNDS {
                target = flat + heading * foot.roll(heading.conjugate() * lean(target) * heading);
            }
            let turn = lean(target) * heading * foot.flat * skeleton.rotation(locals, leg.end).conjugate();
            skeleton.turn(locals, leg.upper, turn);
        });
        let ankle = skeleton.position(locals, leg.end);
        let mut factor = math::lerp(1.0, hip.distance(target) / hip.distance(ankle).max(1e-9), contact.weight);
        if contact.weight < 1.0 && state.avoid > 0.0 && ankle.y < hip.y {
            let sunk = contact.floor - foot.lowest(ankle, skeleton.rotation(locals, leg.end));
            factor = factor.min(1.0 - sunk / (hip.y - ankle.y).max(LOWEST_HIP * hip.distance(ankle)));
        }
        let factor = factor.clamp(SHORTEST_STIFF_LEG, 1.0);
        self.lengthen(locals, leg, factor);
        state.reach *= factor;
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
