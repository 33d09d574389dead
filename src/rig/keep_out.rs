//! What an emote's `avoid` does: it keeps hands out of the head and torso, and a model's skin out of the floor.

use glam::{Affine3A, Quat, Vec3};

use super::underside::{self, Underside};
use super::{Contact, JointSlice, Limb, LimbId, Pose, Rig, Transform, TwoBone, Volume};
use crate::base::math;

/// How far a hand's joints stay from a volume, as a share of the arm's length.
const HAND_CLEARANCE: f32 = 0.08;
/// From the wrist to the fingertips, as a factor on the way to the middle of the palm.
const FINGERTIPS: f32 = 1.8;
/// The same for fingers that are held straight.
const OUTSTRETCHED: f32 = 2.3;
/// Leg lengths that a hand may be inside a volume before its whole arm gives way, and the rounds in which that does.
const SLIGHT_DEPTH: f32 = 0.01;
const SWINGS: usize = 12;
/// The most radians of one such round.
const LARGEST_SWING: f32 = 0.15;
/// Leg lengths by which a foot that is let go stays clear of the floor, so that it does not scrape along it.
const FOOT_CLEARANCE: f32 = 0.025;
/// Leg lengths above the floor from which a hand is slowed.
const HAND_CUSHION: f32 = 0.15;
/// Leg lengths from the last joint of a finger to its skin.
const FINGER_CLEARANCE: f32 = 0.03;
const FLOOR_ROUNDS: usize = 3;

impl Rig {
    /// Moves a hand out of the head and the torso.
    pub fn keep_out(&self, locals: &mut JointSlice<Transform>, limb: &Limb) {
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
        self.swing_clear(locals, limb);
    }

    /// An arm that is too short to be pushed out of a stout body or a large head is swung out about its shoulder.
    fn swing_clear(&self, locals: &mut JointSlice<Transform>, limb: &Limb) {
        let skeleton = &self.skeleton;
        let shoulder = skeleton.position(locals, limb.upper);
        let carriers: Vec<Affine3A> = self.volumes.iter().map(|volume| skeleton.matrix(locals, volume.joint)).collect();
        let palm = self.palm(limb).map(|palm| self.socket_position(locals, palm));
        let points = [Some(skeleton.position(locals, limb.end)), palm];
        let mut swing = Quat::IDENTITY;
        for _ in 0..SWINGS {
            let mut torque = Vec3::ZERO;
            for lever in points.into_iter().flatten().map(|point| swing * (point - shoulder)) {
                for (volume, carrier) in self.volumes.iter().zip(&carriers) {
                    let push = push_clear(volume, carrier, shoulder + lever, -SLIGHT_DEPTH * self.leg_length);
                    torque += lever.cross(push) / lever.length_squared().max(1e-12);
                }
            }
            if torque == Vec3::ZERO {
                break;
            }
            swing = Quat::from_scaled_axis(torque.clamp_length_max(LARGEST_SWING)) * swing;
        }
        if swing != Quat::IDENTITY {
            skeleton.turn(locals, limb.upper, swing);
        }
    }

    /// How far the body can come down before its seat, or the thigh of a leg that is let go, is on the floor.
    pub(super) fn room_to_sit(&self, pose: &Pose) -> f32 {
        let (Some(underside), Some(roles)) = (&self.underside, &self.roles) else {
            return self.pivot_in(&pose.joints).y - self.seat_height;
        };
        let joints = self.skeleton.matrices(&pose.joints);
        let hips = self.pivot_in(&pose.joints).y;
        let seat = underside::lowest(&underside.seat, &joints).map_or(hips, |point| point.y);
        let mut room = seat;
        for (index, leg, _) in self.legs() {
            let side = roles.legs.iter().position(|own| own.upper == leg.upper);
            if let Some(thigh) = side.and_then(|side| underside::lowest(&underside.thighs[side], &joints)) {
                // A stiff leg would scrape its heel along the floor as it is lowered.
                let clearance = if leg.is_stiff { FOOT_CLEARANCE * self.leg_length } else { 0.0 };
                room = room.min(math::lerp(thigh.y - clearance, seat, pose.limbs[index].contact.weight));
            }
        }
        room
    }

    /// Tips a hand that points into the floor away from its shoulder, until its fingers lie on the floor.
    pub fn bend_wrist_off_floor(&self, locals: &mut JointSlice<Transform>, arm: &Limb) {
        let Some(palm) = self.palm(arm) else { return };
        let skeleton = &self.skeleton;
        let wrist = skeleton.position(locals, arm.end);
        let to_palm = self.socket_position(locals, palm) - wrist;
        let fingers = skeleton.rotation(locals, arm.end) * palm.local.rotation * Vec3::Y;
        let to_tips = to_palm.project_onto_normalized(fingers) * OUTSTRETCHED;
        let thickness = to_palm.reject_from_normalized(fingers).length() + FINGER_CLEARANCE * self.leg_length;
        let away = wrist - skeleton.position(locals, self.trunk);
        let knuckles = skeleton.subtree(arm.end).into_iter();
        let levers = knuckles.map(|joint| skeleton.position(locals, joint) - wrist).chain([to_tips]);
        let swings = levers.filter_map(|lever| {
            let rise = (thickness - (wrist + lever).y).min(-lever.y);
            (rise > 0.0).then(|| swing_up(lever, away, rise))
        });
        // All are about one axis, so the largest clears every finger.
        if let Some(swing) = swings.min_by(|a, b| a.w.total_cmp(&b.w)) {
            skeleton.turn(locals, arm.end, swing);
        }
    }

    pub(super) fn foot_clearance(&self, contact: &Contact) -> f32 {
        FOOT_CLEARANCE * self.leg_length * contact.freedom()
    }

    /// Raises a hand or a foot whose skin is under the floor. `amount` is from 0 to 1.
    pub(super) fn keep_off_floor(&self, pose: &mut Pose, index: LimbId, amount: f32) {
        let (Some(underside), Some(roles)) = (self.underside.as_deref(), &self.roles) else { return };
        let Underside { feet, arms, .. } = underside;
        let limb = &self.limbs[index];
        let skeleton = &self.skeleton;
        let mut lists = roles.legs.iter().zip(feet).chain(roles.arms.iter().zip(arms));
        let Some((_, points)) = lists.find(|(own, _)| own.upper == limb.upper) else { return };
        if limb.is_leg && limb.is_stiff {
            return;
        }
        let contact = pose.limbs[index].contact;
        let mut floor = contact.floor + self.foot_clearance(&contact);
        if !limb.is_leg {
            // A hand slows as it nears the floor. Stopping it dead would be a pop.
            let free = underside::lowest(points, &skeleton.matrices(&pose.joints)).map_or(0.0, |point| point.y);
            let cushion = HAND_CUSHION * self.leg_length;
            floor = (free + cushion).clamp(0.0, 2.0 * cushion).powi(2) / (4.0 * cushion);
        }
        let outward = pose.body.rotation() * if limb.is_mirrored() { Vec3::NEG_X } else { Vec3::X };
        limb.partly(&mut pose.joints, amount, |locals| {
            for _ in 0..FLOOR_ROUNDS {
                let Some(lowest) = underside::lowest(points, &skeleton.matrices(locals)) else { return };
                let [root, end] = [limb.upper, limb.end].map(|joint| skeleton.position(locals, joint));
                let rotation = skeleton.rotation(locals, limb.end);
                let sunk = floor - limb.foot.as_ref().map_or(lowest.y, |foot| lowest.y.min(foot.lowest(end, rotation)));
                if sunk <= 1e-3 * self.leg_length {
                    return;
                }
                if limb.is_stiff {
                    skeleton.turn(
                        locals,
                        limb.upper,
                        swing_up(lowest - root, end - root + outward * end.distance(root), sunk),
                    );
                } else {
                    TwoBone::new(limb, end + Vec3::Y * sunk).solve(skeleton, locals, None);
                    skeleton.set_rotation(locals, limb.end, rotation);
                }
            }
        });
    }
}

/// The turn that raises the end of `lever` by `rise`, by swinging it toward the level part of `way`.
fn swing_up(lever: Vec3, way: Vec3, rise: f32) -> Quat {
    let out = way.with_y(0.0).normalize_or(Vec3::X);
    let [across, depth] = [lever.dot(out), -lever.y];
    let wanted = libm::acosf(((depth - rise) / libm::hypotf(across, depth).max(1e-9)).clamp(-1.0, 1.0));
    Quat::from_axis_angle(out.cross(Vec3::Y), wanted - libm::atan2f(across, depth))
}

/// The offset that leaves a point at least `clearance` outside a volume. `carrier` is its joint in figure space.
fn push_clear(volume: &Volume, carrier: &Affine3A, point: Vec3, clearance: f32) -> Vec3 {
    let (way, is_inside) = volume.way_out(carrier, point);
    let outward = way.normalize_or_zero() * if is_inside { 1.0 } else { -1.0 };
    let depth = way.dot(outward);
    outward * (depth + clearance).max(0.0)
}
