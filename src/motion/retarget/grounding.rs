//! Fits the hips and the feet to each other: first the feet, then the hips at the height that changes the legs least.

use glam::{Quat, Vec3};

use super::copied::Copied;
use super::foot_lock::{self, ALOFT, EASE, FootPlacement};
use super::stances::Stances;
use super::supports::{Pin, Rests};
use super::{Humanoid, SUPPORTS, TREMOR};
use crate::base::math::{self, smoothstep};
use crate::motion::signal::{envelope, smoothed};
use crate::rig::Limb;

/// The share of its length that IK may straighten a leg to: nearer straight, the knee snaps.
const STRAIGHTEST: f32 = 0.992;
/// A person's foot, from the ankle to the tip of the toe, in leg lengths.
const USUAL_FOOT: f32 = 0.2;
/// The most radians that a trailing heel is raised by to lengthen its leg.
const HEEL_RAISE: f32 = 0.6;
/// The share of its leg's reach below which a hip is not brought down.
const LOWEST_HIP: f32 = 0.5;
/// Leg lengths by which two feet may differ in the height that they ask for. From there to twice that, the lower gives way.
const DISAGREEMENT: f32 = 0.12;
/// Seconds of blur on the height that the feet ask of the hips.
const HEIGHT_BLUR: f64 = 0.05;
/// Seconds on either side over which a raised heel is eased, and a sunk or lifted body.
const HEEL_EASE: f64 = 0.1;
const BODY_EASE: f64 = 0.09;

pub struct Grounding<'a> {
    target: &'a Humanoid,
    copied: &'a [Copied],
    stances: &'a [Stances; 2],
    rests: &'a Rests,
    /// Seconds between samples.
    step: f64,
    lengths: [f32; 2],
    pub hips: Vec<Vec3>,
    pub feet: [Vec<FootPlacement>; 2],
    pub pins: Vec<[Pin; SUPPORTS]>,
}

impl<'a> Grounding<'a> {
    pub fn new(
        source: &Humanoid,
        target: &'a Humanoid,
        copied: &'a [Copied],
        stances: &'a [Stances; 2],
        rests: &'a Rests,
        step: f64,
    ) -> Self {
        let scale = target.rig.leg_length;
        let hips = smoothed(&copied.iter().map(|copied| copied.hips * scale).collect::<Vec<_>>(), TREMOR / step);
        // A long foot on a short leg rolls less, or it would jack the ankle up to the knee.
        let rolling = (source.foot_size().max(USUAL_FOOT) / target.foot_size()).min(1.0);
        let feet = [0, 1].map(|side| {
            let own = copied.iter().zip(&hips).map(|(copied, hips)| (hips + copied.ankles[side], copied.tips[side]));
            foot_lock::place(&target.feet[side], scale, rolling, &own.collect::<Vec<_>>(), &stances[side], step)
        });
        let lengths = [0, 1].map(|side| target.leg(side).length(&target.rig.skeleton, &target.roles.canonical));
        let mut grounding = Self { target, copied, stances, rests, step, lengths, hips, feet, pins: Vec::new() };
        grounding.stand_on_feet();
        for side in 0..2 {
            grounding.raise_heel(side);
        }
        grounding.sink_into_reach();
        grounding.lie_on_floor();
        grounding.kneel();
        for side in 0..2 {
            grounding.free_in_the_air(side);
        }
        grounding
    }

    fn each(&self, measure: impl Fn(usize) -> f32) -> Vec<f32> {
        (0..self.hips.len()).map(measure).collect()
    }

    /// From the ankle to the hip joint.
    fn span(&self, index: usize, side: usize) -> Vec3 {
        self.hips[index] + self.copied[index].hip_joints[side] - self.feet[side][index].ankle
    }

    /// A leg is no straighter than the performer's, unless that is well short of straight.
    fn reach(&self, index: usize, side: usize) -> f32 {
        let copied = &self.copied[index];
        copied.ankles[side].distance(copied.hip_joints[side]).max(STRAIGHTEST * self.lengths[side])
    }

    /// Each foot, and each hand or knee that rests, asks for the height at which its limb keeps the copied shape. One that
    /// bears weight counts most.
    fn stand_on_feet(&mut self) {
        let rises = self.each(|index| {
            let weight = |stances: &Stances| 0.01 + 0.1 * stances.nearness(index, ALOFT) + stances.support(index, EASE);
            let wanted = |side: usize| self.feet[side][index].ankle.y - self.copied[index].ankles[side].y;
            let [left, right] = [0, 1].map(|side| {
                // A long foot may trail its toe from a folded leg. That must not bring the other leg to its knee.
                let lower = (wanted(1 - side) - wanted(side)) / self.target.rig.leg_length;
                let other_is_down = (2.0 * self.stances[1 - side].nearness(index, ALOFT)).min(1.0);
                weight(&self.stances[side]) * (1.0 - smoothstep(lower / DISAGREEMENT - 1.0) * other_is_down)
            });
            let mut sum = left * wanted(0) + right * wanted(1);
            let mut total = left + right;
            for (support, (_, radius)) in self.target.supports().into_iter().enumerate() {
                let weight = self.rests.weight(support, index);
                sum += weight * (radius - self.copied[index].supports[support].y);
                total += weight;
            }
            sum / total - self.hips[index].y
        });
        for (hips, rise) in self.hips.iter_mut().zip(smoothed(&rises, HEIGHT_BLUR / self.step)) {
            hips.y += rise;
        }
    }

    /// A foot that is left behind goes up on its toes before it pulls the body down.
    fn raise_heel(&mut self, side: usize) {
        let foot = &self.target.feet[side];
        let ball = foot_lock::ball(foot);
        let trailing = self.each(|index| {
            let ahead = (self.feet[side][index].tip * Vec3::X).cross(Vec3::Y);
            smoothstep((self.span(index, side).dot(ahead) / self.lengths[side] - 0.1) / 0.25)
        });
        let needed = self.each(|index| {
            let span = self.span(index, side);
            let tip = self.feet[side][index].tip;
            // How much nearer the hip the ankle comes for each radian about the ball: its velocity along the leg.
            let gain = (tip * Vec3::X.cross(-ball)).dot(span.normalize_or_zero()).max(0.05 * self.lengths[side]);
            // Aiming short of full reach leaves the knee room to be smooth.
            let excess = span.length() - 0.995 * self.reach(index, side);
            (excess / gain).clamp(0.0, HEEL_RAISE) * self.stances[side].support(index, EASE)
        });
        let angles = envelope(&needed, (HEEL_EASE / self.step) as usize);
        for ((placed, angle), trailing) in self.feet[side].iter_mut().zip(angles).zip(trailing) {
            let before = *placed;
            let angle = angle * trailing;
            placed.tip *= Quat::from_rotation_x(angle);
            placed.bend += angle;
            placed.ankle += (before.tip * ball - placed.tip * ball).with_y(placed.depth(foot) - before.depth(foot));
        }
    }

    fn sink_into_reach(&mut self) {
        let excess = |index: usize, side: usize| {
            let span = self.span(index, side);
            let reach = self.reach(index, side);
            let height = Limb::height_over(span, reach, LOWEST_HIP);
            (span.y - height).max(0.0) * self.stances[side].support(index, EASE)
        };
        let drops =
            envelope(&self.each(|index| excess(index, 0).max(excess(index, 1))), (BODY_EASE / self.step) as usize);
        for (hips, drop) in self.hips.iter_mut().zip(drops) {
            hips.y -= drop;
        }
    }

    /// A figure that lies down rests on its own back, however much thicker that is than the performer's.
    fn lie_on_floor(&mut self) {
        let sunk = self.each(|index| (-self.hips[index].y - self.copied[index].underside).max(0.0));
        for (hips, lift) in self.hips.iter_mut().zip(envelope(&sunk, (BODY_EASE / self.step) as usize)) {
            hips.y += lift;
        }
    }

    /// Pins what rests. No joint lies between a hip and its knee to take up a miss, so the hips go where the knees ask.
    fn kneel(&mut self) {
        self.pins = self.rests.pins(self.target, self.copied, &self.hips);
        for ((hips, pins), copied) in self.hips.iter_mut().zip(&self.pins).zip(self.copied) {
            let knees = || pins.iter().zip(copied.supports).skip(2);
            let misses: Vec3 = knees().map(|(pin, knee)| (pin.position - *hips - knee) * pin.weight).sum();
            let miss = misses / knees().map(|(pin, _)| pin.weight).sum::<f32>().max(1.0);
            // A body that lies on its front is not pulled into the floor by its knees.
            *hips += miss.with_y(miss.y.max(-(hips.y + copied.underside).max(0.0)));
        }
    }

    /// Off the ground a leg keeps its own direction rather than a place, as long as the foot stays clear.
    fn free_in_the_air(&mut self, side: usize) {
        let stances = &self.stances[side];
        let scale = self.target.rig.leg_length;
        for index in 0..self.hips.len() {
            let placed = self.feet[side][index];
            let own = self.hips[index] + self.copied[index].ankles[side];
            let margin = 0.4 * stances.clearance[index].min(0.1) * scale;
            let clear = placed.depth(&self.target.feet[side]) + margin;
            // The greater of the two, rounded off.
            let height = (own.y + clear + libm::hypotf(own.y - clear, margin)) / 2.0;
            let height = math::lerp(height, placed.ankle.y, stances.nearness(index, 0.12));
            let ankle = own.lerp(placed.ankle, stances.nearness(index, ALOFT)).with_y(height);
            let hip = self.hips[index] + self.copied[index].hip_joints[side];
            let within = hip + (ankle - hip).clamp_length_max(self.reach(index, side));
            self.feet[side][index].ankle = within.lerp(ankle, placed.planted);
        }
    }
}
