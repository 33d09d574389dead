//! The source of a retargeted motion, seen in the canonical axes: up +y, facing +z, measured in its leg lengths.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_3};
use std::sync::Arc;

use glam::{Quat, Vec3};
use rayon::prelude::*;

use super::{Humanoid, SUPPORTS, TREMOR};
use crate::base::math::{self, median};
use crate::curve::{Curve, Ease, Space, Track};
use crate::motion::detect::{largest_turn, lead_in, up_axis};
use crate::motion::event::BuiltInEvent;
use crate::motion::signal::{despiked, smoothed};
use crate::motion::{Mark, Motion, Timing};
use crate::rig::{JointId, LimbJoints, PerJoint, Pose};

/// About how many samples a second contacts are planned at.
const RATE: f64 = 120.0;
/// The number of poses from which a performer's habits are measured.
const PROBES: u32 = 400;
/// Leg lengths a second under which a foot is at rest, for finding how it lies when flat.
const AT_REST: f32 = 0.15;
/// The most leg lengths from a wrist or a knee to its underside. That of a short, thick leg is near the floor as it walks.
const THICKEST: f32 = 0.12;
/// A motion closes if no joint ends more than this many radians from how it began.
const SAME_POSE: f32 = 0.02;
/// The length of the mean of its facings, from 0 to 1, above which a performer faces one way throughout.
const STEADY_FACING: f32 = 0.9;
/// Radians within which it goes the way it faces, and beyond which that way is off the nearest axis.
const GOES_AHEAD: f32 = 0.4;
const ASKEW: f32 = 0.15;

pub struct SourceMotion {
    pub humanoid: Humanoid,
    motion: Arc<dyn Motion>,
    /// Seconds of the motion that are skipped.
    start: f64,
    pub timing: Timing,
    /// Whether it ends in the pose that it began in.
    pub closes: bool,
    pub mirror: bool,
    /// From the source's own axes to the canonical ones.
    world: Quat,
    /// Each joint's orientation when it is not turned: the canonical pose, put right by what the motion shows.
    neutral: PerJoint<Quat>,
    /// The turns of the pelvis and the legs, with their tremor and glitches taken out.
    calm: Vec<(JointId, Curve<Quat>)>,
}

/// The performer at one time. Pairs are left and right as they are to be played.
pub struct SourcePose {
    pub pose: Pose,
    /// How each joint has turned from neutral.
    pub turns: PerJoint<Quat>,
    pub hips: Vec3,
    pub feet: [Sole; 2],
    /// The undersides of the wrists and the knees.
    pub supports: [Vec3; SUPPORTS],
}

#[derive(Clone, Copy)]
pub struct Sole {
    pub heel: Vec3,
    pub toe: Vec3,
    /// The height of its lowest point.
    pub lowest: f32,
}

impl SourceMotion {
    pub fn new(humanoid: Humanoid, motion: Arc<dyn Motion>, mirror: bool) -> Self {
        let start = lead_in(&*motion);
        let own = motion.timing();
        let (first, last) = (motion.pose(start), motion.pose(own.duration));
        let closes = own.duration > start + 0.1 && largest_turn(&first, &last) < SAME_POSE;
        let sustain = if start == 0.0 { own.sustain } else { None };
        let timing = Timing { duration: own.duration - start, endless: own.endless && closes, sustain };
        let world = math::arc(up_axis(&humanoid.rig, &*motion), Vec3::Y);
        let neutral = humanoid.rig.skeleton.rotations(&humanoid.roles.canonical);
        let mut source =
            Self { humanoid, motion, start, timing, closes, mirror: false, world, neutral, calm: Vec::new() };
        let times: Vec<f64> =
            (0..=PROBES).map(|probe| timing.duration * f64::from(probe) / f64::from(PROBES)).collect();
        let probes: Vec<SourcePose> = times.iter().map(|&time| source.at(time)).collect();
        source.find_hinges(&probes);
        source.find_flat_feet(&times, &probes);
        source.level_gaze(&probes);
        source.world = Quat::from_rotation_y(-source.heading(&probes)) * world;
        source.mirror = mirror;
        source.calm_legs();
        source
    }

    pub fn at(&self, time: f64) -> SourcePose {
        let humanoid = &self.humanoid;
        let mut pose = self.motion.pose(self.start + time);
        let rig = &humanoid.rig;
        rig.settle(&mut pose);
        let to_world = self.world * pose.travel.rotation();
        let reflect = Vec3::ONE.with_x(if self.mirror { -1.0 } else { 1.0 });
        let place = |point: Vec3| (self.world * pose.travel.position + to_world * point) * reflect / rig.leg_length;
        let rotations = humanoid.rig.skeleton.rotations(&pose.joints);
        let turn = |(rotation, neutral): (&Quat, &Quat)| (to_world * *rotation * neutral.conjugate()).normalize();
        let mut turns: PerJoint<Quat> = rotations.iter().zip(&self.neutral).map(turn).collect();
        let mut feet = [0, 1].map(|side| {
            let end = humanoid.leg(side).end;
            let up = turns[end] * Vec3::Y * reflect;
            self.sole(side, &pose, rotations[end], up, place)
        });
        let underside = |(joint, radius): (JointId, f32)| {
            place(rig.skeleton.position(&pose.joints, joint)) - Vec3::Y * (radius / rig.leg_length).min(THICKEST)
        };
        let mut supports = humanoid.supports().map(underside);
        if self.mirror {
            for turn in &mut turns {
                *turn = math::mirrored(*turn);
            }
            feet.reverse();
            supports.chunks_mut(2).for_each(<[Vec3]>::reverse);
        }
        for (joint, turn) in &self.calm {
            turns[*joint] = turn.at(time);
        }
        SourcePose { turns, hips: place(humanoid.hips(&pose)), feet, supports, pose }
    }

    /// `rotation` is the end bone's in figure space, which `place` takes to the canonical one, where `up` is the foot's.
    fn sole(&self, side: usize, pose: &Pose, rotation: Quat, up: Vec3, place: impl Fn(Vec3) -> Vec3) -> Sole {
        let skeleton = &self.humanoid.rig.skeleton;
        let foot = &self.humanoid.feet[side];
        let end = self.humanoid.leg(side).end;
        let ankle = skeleton.position(&pose.joints, end);
        let tip = rotation * foot.flat.conjugate();
        let ball = foot.ball.map(|(joint, _)| skeleton.position(&pose.joints, joint));
        let toe = place(ball.unwrap_or(ankle + tip * foot.toe));
        if foot.is_bare {
            // Bare bones have no heel: it is under the ankle, level with the toe when the foot is flat.
            let heel = place(ankle) + up * (toe - place(ankle)).dot(up);
            return Sole { heel, toe, lowest: heel.y.min(toe.y) };
        }
        let heights = foot.posed_sole(skeleton, &pose.joints, end).map(|point| place(point).y);
        Sole { heel: place(ankle + tip * foot.heel), toe, lowest: heights.fold(f32::MAX, f32::min) }
    }

    /// The source's keys, jumps and events, but for its footfalls, which are found anew.
    pub fn marks(&self, until: f64) -> Vec<Mark> {
        let is_kept =
            |mark: &&Mark| mark.time >= self.start - 1e-9 && BuiltInEvent::Footfall.name_in(&mark.kind).is_none();
        self.motion
            .marks(until + self.start)
            .iter()
            .filter(is_kept)
            .map(|mark| mark.at(mark.time - self.start))
            .collect()
    }

    /// The number of steps in which the motion is sampled, and the seconds of each.
    pub fn grid(&self) -> (usize, f64) {
        let steps = (self.timing.duration * RATE - 0.01).ceil().max(0.0) as usize;
        (steps, if steps > 0 { self.timing.duration / steps as f64 } else { 1.0 / RATE })
    }

    fn calm_legs(&mut self) {
        let (steps, step) = self.grid();
        let roles = &self.humanoid.roles;
        let joints = [&[roles.pelvis], roles.legs.map(LimbJoints::all).as_flattened()].concat();
        let times: Vec<f64> = (0..=steps).map(|index| index as f64 * step).collect();
        let read = |&time: &f64| {
            let turns = self.at(time).turns;
            joints.iter().map(|&joint| turns[joint]).collect()
        };
        let rows: Vec<Vec<Quat>> = times.par_iter().map(read).collect();
        let curve = |(column, &joint): (usize, &JointId)| {
            let turns = smoothed(&despiked(&rows.iter().map(|row| row[column]).collect::<Vec<_>>()), TREMOR / step);
            let values = turns.into_iter().map(Into::into).collect();
            (joint, Curve::new(Track::uniform(times.clone(), values, Space::Rotation, Ease::Linear)))
        };
        self.calm = joints.iter().enumerate().map(curve).collect();
    }

    /// A straight rest pose cannot show which way an elbow or a knee bends, but the motion does.
    fn find_hinges(&mut self, probes: &[SourcePose]) {
        let humanoid = &self.humanoid;
        for limb in humanoid.arms.iter().chain(&humanoid.legs).map(|&limb| &humanoid.rig.limbs[limb]) {
            let hinge = |probe: &SourcePose| {
                let lower = probe.turns[limb.upper].conjugate() * probe.turns[limb.lower] * Vec3::NEG_Y;
                let normal = Vec3::NEG_Y.cross(lower);
                // Weighted by the square of the sine, since a nearly straight limb shows mostly noise.
                normal * normal.length()
            };
            let seen = probes.iter().map(hinge).sum::<Vec3>() / probes.len() as f32;
            let twist = math::angle_about(limb.hanging_hinge, seen, Vec3::Y);
            if seen.length() > 0.02 && twist.abs() < 2.0 {
                for joint in [limb.upper, limb.lower] {
                    self.neutral[joint] = Quat::from_rotation_y(-twist) * self.neutral[joint];
                }
            }
        }
    }

    /// A bare skeleton's foot is flat as it lies when at rest on the ground, whatever its offsets say.
    fn find_flat_feet(&mut self, times: &[f64], probes: &[SourcePose]) {
        const MOMENT: f64 = 0.05;
        let later: Vec<[Sole; 2]> = times.iter().map(|time| self.at(time + MOMENT).feet).collect();
        for side in (0..2).filter(|&side| self.humanoid.feet[side].is_bare) {
            let end = self.humanoid.leg(side).end;
            let resting = |((time, probe), later): ((&f64, &SourcePose), &[Sole; 2])| {
                let now = probe.feet[side];
                let later = later[side];
                let speed = now.heel.distance(later.heel).max(now.toe.distance(later.toe)) / MOMENT as f32;
                let up = probe.turns[end].conjugate() * Vec3::Y;
                (time + MOMENT <= self.timing.duration && speed < AT_REST && up.y > 0.85).then_some(up)
            };
            let ups: Vec<Vec3> = times.iter().zip(probes).zip(&later).filter_map(resting).collect();
            let up = Vec3::from([0, 1, 2].map(|axis| median(ups.iter().map(|up| up[axis])).unwrap_or(0.0)));
            self.neutral[end] = math::arc(up.normalize_or(Vec3::Y), Vec3::Y) * self.neutral[end];
        }
    }

    /// Nobody goes along looking at the sky, so a bare skeleton that does has its head marked askew.
    fn level_gaze(&mut self, probes: &[SourcePose]) {
        let head = self.humanoid.roles.head;
        let rise = median(probes.iter().map(|probe| (probe.turns[head] * Vec3::Z).y)).unwrap_or(0.0);
        let travels = probes[0].hips.distance(probes[probes.len() - 1].hips) > 1.0;
        if self.humanoid.feet[0].is_bare && travels && (0.0..0.5).contains(&rise) {
            self.neutral[head] = Quat::from_rotation_x(-libm::asinf(rise)) * self.neutral[head];
        }
    }

    /// The way that the motion faces. A body is often turned on purpose, so this is a number of quarter
    /// turns, unless it goes straight off at some other angle.
    fn heading(&self, probes: &[SourcePose]) -> f32 {
        let roles = &self.humanoid.roles;
        let facing = |probe: &SourcePose| {
            let joints = [roles.pelvis, roles.head, roles.legs[0].end, roles.legs[1].end];
            joints.map(|joint| (probe.turns[joint] * Vec3::X).cross(Vec3::Y)).iter().sum::<Vec3>().normalize_or_zero()
        };
        let mean = probes.iter().map(facing).sum::<Vec3>() / probes.len() as f32;
        let is_steady = mean.length() > STEADY_FACING;
        let way = (probes[probes.len() - 1].hips - probes[0].hips).with_y(0.0);
        let angle = |way: Vec3| libm::atan2f(way.x, way.z);
        let faced = angle(if is_steady { mean } else { facing(&probes[0]) });
        let square = if faced.abs() < FRAC_PI_3 { 0.0 } else { (faced / FRAC_PI_2).round() * FRAC_PI_2 };
        let goes_straight = is_steady && way.length() > 1.0 && math::angle_between(way, mean) < GOES_AHEAD;
        let is_askew = math::angle_between(way, Quat::from_rotation_y(square) * Vec3::Z) > ASKEW;
        if goes_straight && is_askew { angle(way) } else { square }
    }
}
