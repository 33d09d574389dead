//! Fits the body over the feet: the height of the hips, their sway and turn, and the swing of the arms.

use glam::{Quat, Vec2, Vec3};

use super::foot_path::{FootPath, FootState, soft_min};
use super::{BoundGait, Posture, Spot};
use crate::base::math;
use crate::motion::foothold::SIDE_SLOPE_SHARE;
use crate::rig::{Contact, Limb, LimbId, LimbKind, LimbPose, Pose, Travel, TwoBone};

/// The share of its length that a striding leg straightens to: upright, but short of locking the knee.
const STRAIGHTEST: f32 = 0.993;
/// Leg lengths over which the hips' path is rounded as one leg takes over from another.
const HANDOVER: f32 = 0.05;
/// Degrees that the hips turn with the leading leg, and the shoulders against it, for each leg length between the feet.
const HIP_TURN: f32 = 7.0;
const SHOULDER_TURN: f32 = 5.0;
/// Degrees that an arm swings for each leg length between the feet, and the most that it does.
const WALK_SWING: f32 = 30.0;
const RUN_SWING: f32 = 27.0;
const WIDEST_SWING: f32 = 70.0;
/// Degrees that the hips roll, and leg lengths that they sway, with all the weight on one side.
const HIP_ROLL: f32 = 2.0;
const HIP_SWAY: f32 = 0.035;

/// Degrees that an animal's hips and shoulders turn, and its whole tail swings, for each leg length between their feet.
const BACK_TURN: f32 = 5.0;
const TAIL_SWING: f32 = 22.0;
/// Radians of the stride by which the tip of a tail trails its root.
const TAIL_LAG: f32 = 2.0;

impl BoundGait {
    pub(super) fn carry(&self, time: f64) -> Pose {
        let rig = &*self.rig;
        let manner = &self.manner;
        let root = self.plan.root(time);
        let posture = self.plan.posture(time);
        let foot_state = |(index, (_, _, foot))| {
            let step_height = manner.step_height.at(time).max(0.05);
            let path = FootPath {
                foot,
                leg_length: rig.leg_length,
                terrain: self.terrain.as_ref(),
                run: posture.run,
                step_height,
            };
            path.at(self.plan.steps(index, time), time)
        };
        let feet: Vec<FootState> = rig.legs().enumerate().map(foot_state).collect();
        let level = feet.iter().map(|foot| foot.floor).sum::<f32>() / feet.len() as f32;

        let mut pose = rig.stance.pose.clone();
        pose.travel = Travel { position: root.raised(level), heading: root.heading };
        let to_figure = root.rotation().conjugate();
        // How far the left feet are ahead of the right, in leg lengths, and how much more of the weight they bear.
        let mut scissor = 0.0;
        let mut shift = 0.0;
        // The slope of the ground from tail to head is their ratio, by least squares.
        let mut covariance = 0.0;
        let mut variance = 0.0;
        for ((limb, ..), foot) in rig.legs().zip(&feet) {
            let home = rig.stance.pose.limbs[limb].contact.position;
            let side = home.x.signum() * 2.0 / feet.len() as f32;
            scissor += side * ((to_figure * (foot.spot.raised(0.0) - root.raised(0.0))).z - home.z) / rig.leg_length;
            shift -= side * foot.unloaded;
            covariance += home.z * (foot.floor - level);
            variance += home.z * home.z;
            let position = to_figure * (foot.ankle - pose.travel.position);
            let rotation = to_figure * foot.rotation;
            pose.limbs[limb].contact =
                Contact { weight: 1.0, position, rotation, planted: foot.planted, floor: foot.floor - level };
            pose.limbs[limb].avoid = 1.0;
        }
        // A figure with legs before and behind pitches with the hill instead of leaning into its stride.
        let own_lean = if feet.len() > 2 { -libm::atan2f(covariance, variance).to_degrees() } else { posture.lean };
        let sway = manner.sway.at(time) * (1.0 - 0.5 * posture.run);
        pose.body.angles = Vec3::new(
            own_lean + manner.lean.at(time),
            -HIP_TURN * scissor * sway,
            posture.bank - HIP_ROLL * shift * sway + self.side_slope(root),
        );
        pose.body.shift.x = HIP_SWAY * shift * sway;

        self.swing_back_and_tail(&mut pose, &feet, sway);
        self.set_height(&mut pose, &posture, manner.bounce.at(time));
        for (limb, leg, _) in rig.legs() {
            let contact = pose.limbs[limb].contact;
            TwoBone::new(leg, contact.position).solve(&rig.skeleton, &mut pose.joints, None);
            rig.skeleton.set_rotation(&mut pose.joints, leg.end, contact.rotation);
        }
        self.swing_upper_body(&mut pose, &posture, scissor, manner.arms.at(time));
        pose
    }

    /// Degrees that a figure with legs before and behind rolls to its right, with the ground across its path.
    fn side_slope(&self, root: Spot) -> f32 {
        let Some(terrain) = self.terrain.as_ref().filter(|_| self.rig.legs().count() > 2) else { return 0.0 };
        let half = 0.25 * self.rig.leg_length;
        let [left, right] = [half, -half].map(|x| root.beside(Vec2::X * x).at).map(|at| terrain(at.x, at.y));
        SIDE_SLOPE_SHARE * libm::atan2f(left - right, 2.0 * half).to_degrees()
    }

    /// An animal's hips and shoulders each turn with their leading leg, its tail follows, and its head keeps looking ahead.
    fn swing_back_and_tail(&self, pose: &mut Pose, feet: &[FootState], sway: f32) {
        let rig = &*self.rig;
        let Some(creature) = &rig.creature else { return };
        let pivot = rig.pivot_in(&pose.joints);
        // For the hind legs and then the forelegs: how far the left are ahead, and how much more weight they bear.
        let mut scissors = [0.0; 2];
        let mut shifts = [0.0; 2];
        for ((limb, ..), foot) in rig.legs().zip(feet) {
            let home = rig.stance.pose.limbs[limb].contact.position;
            let end = usize::from(feet.len() > 2 && home.z > pivot.z);
            scissors[end] += home.x.signum() * (pose.limbs[limb].contact.position.z - home.z) / rig.leg_length;
            shifts[end] -= home.x.signum() * foot.unloaded;
        }
        let sway = sway * (4.0 / feet.len() as f32).min(1.0);
        let [hips, shoulders] = scissors.map(|scissor| -BACK_TURN * scissor * sway);
        let body = pose.body.angles;
        let mut turn = |joint, degrees: Vec3| rig.skeleton.turn(&mut pose.joints, joint, math::from_degrees(degrees));
        let bends = (creature.back.len() - 1) as f32;
        if bends > 0.0 {
            // The back bends as an arc, which keeps the chest over the middle of the path.
            turn(creature.back[0], Vec3::Y * (hips - shoulders) / 2.0);
            creature.back[1..].iter().for_each(|&joint| turn(joint, Vec3::Y * (shoulders - hips) / bends));
        }
        let chest = Vec3::Y * (shoulders - hips) / 2.0 * bends.min(1.0);
        for &joint in &creature.neck {
            turn(joint, -(body * Vec3::new(0.5, 1.0, 0.7) + chest) / creature.neck.len() as f32);
        }
        for (index, &joint) in creature.tail.iter().enumerate() {
            let (sine, cosine) = libm::sincosf(TAIL_LAG * index as f32 / creature.tail.len() as f32);
            let swing = cosine * scissors[0] + 0.5 * sine * shifts[0];
            turn(joint, Vec3::Y * TAIL_SWING * sway * swing / creature.tail.len() as f32);
        }
    }

    /// As high as the posture wants, but never so high that a foot is out of reach.
    fn set_height(&self, pose: &mut Pose, posture: &Posture, bounce: f32) {
        let rig = &*self.rig;
        let skeleton = &self.rig.skeleton;
        let pivot = rig.pivot_in(&pose.joints);
        let headroom = |(limb, leg, _): (LimbId, &Limb, _)| {
            let hip = pivot
                + pose.body.rotation() * (skeleton.position(&pose.joints, leg.upper) - pivot)
                + pose.body.shift * rig.leg_length;
            let span = hip - pose.limbs[limb].contact.position;
            let length = leg.length(skeleton, &pose.joints) * math::lerp(1.0, STRAIGHTEST, posture.vigor);
            (length * length - span.with_y(0.0).length_squared()).max(0.04 * length * length).sqrt() - span.y
        };
        let handover = HANDOVER * rig.leg_length * posture.vigor;
        let highest = rig.legs().map(headroom).reduce(|a, b| soft_min(a, b, handover)).unwrap_or(0.0);
        // Less bounce than the legs make by themselves means staying low between steps too.
        let (scaled, level) =
            if self.plan.timing().endless { (bounce * bounce, (1.0 - bounce).max(0.0) * 0.06) } else { (1.0, 0.0) };
        let wanted = (posture.rise * scaled - level * posture.vigor).max(-0.5) * rig.leg_length;
        skeleton.shift(&mut pose.joints, rig.trunk, Vec3::Y * soft_min(wanted, highest, 0.3 * handover));
    }

    /// `scissor` is how far the left foot is ahead of the right, in leg lengths.
    fn swing_upper_body(&self, pose: &mut Pose, posture: &Posture, scissor: f32, arms: f32) {
        let rig = &*self.rig;
        let skeleton = &self.rig.skeleton;
        let Some(roles) = &rig.roles else { return };
        // The shoulders turn against the hips, and the head stays level and looks ahead.
        let hips = pose.body.angles;
        let shoulders = Vec3::new(0.0, SHOULDER_TURN * scissor * arms - hips.y, -0.5 * (hips.z - posture.bank));
        let head = Vec3::new(-0.6 * hips.x, -0.8 * (hips.y + shoulders.y), -0.2 * hips.z);
        for (joint, angles) in [(roles.find("chest"), shoulders), (Some(roles.head), head)] {
            if let Some(joint) = joint {
                skeleton.turn(&mut pose.joints, joint, math::from_degrees(angles));
            }
        }
        for (index, side) in [1.0, -1.0].into_iter().enumerate() {
            let Ok(arm) = rig.limb(&LimbKind::Arm.name(index)).map(|arm| &rig.limbs[arm]) else { continue };
            let back = (side * scissor * math::lerp(WALK_SWING, RUN_SWING, posture.run) * arms)
                .clamp(-WIDEST_SWING, WIDEST_SWING)
                - 14.0 * posture.run;
            let at_ease = arm.read(skeleton, &rig.stance.pose.joints);
            // The elbow bends more on the way forward.
            let stretch = math::lerp(at_ease.stretch(), 0.5, posture.run) - 0.08 * math::smoothstep(-back / 40.0);
            let aim =
                Quat::from_rotation_x((back + posture.arms_back * arms).to_radians()) * arm.aim(&rig.stance, &at_ease);
            let shape: LimbPose = arm.aimed(&rig.stance, aim, stretch);
            arm.write(skeleton, &mut pose.joints, shape);
        }
    }
}
