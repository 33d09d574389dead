//! Where one of the target's feet goes: pinned through each stance, rocking on its own heel and ball.

use std::f32::consts::{PI, TAU};

use glam::{EulerRot, Quat, Vec3};

use super::stances::{Stances, mean};
use crate::base::math::{self, median, smoothstep};
use crate::motion::signal::{bridge, dead_zone};
use crate::rig::Foot;

/// Radians of pitch within which a foot lies flat, and of turn within which it does not swivel.
const FLAT: f32 = 0.1;
const SWIVEL: f32 = 0.2;
/// The most that toes bend, in radians.
const TOE_BEND: f32 = 1.0;
/// Seconds on either side of a stance over which a foot is eased into and out of it.
pub const EASE: f32 = 0.12;
/// Leg lengths above which a foot no longer minds the ground.
pub const ALOFT: f32 = 0.35;

#[derive(Clone, Copy)]
pub struct FootPlacement {
    pub ankle: Vec3,
    /// The turn from lying flat and pointing along +z.
    pub tip: Quat,
    /// Radians that the toes are bent up.
    pub bend: f32,
    pub planted: f32,
}

impl FootPlacement {
    pub fn blend(&self, other: &Self, share: f32) -> Self {
        Self {
            ankle: self.ankle.lerp(other.ankle, share),
            tip: math::slerp(self.tip, other.tip, share),
            bend: math::lerp(self.bend, other.bend, share),
            planted: math::lerp(self.planted, other.planted, share),
        }
    }

    /// How far the sole is below the ankle.
    pub fn depth(&self, foot: &Foot) -> f32 {
        let sole = foot.bent_sole(Vec3::ZERO, self.tip * foot.flat, Quat::from_rotation_x(-self.bend));
        sole.map(|point| -point.y).fold(f32::MIN, f32::max)
    }
}

/// The point that a foot rises on.
pub fn ball(foot: &Foot) -> Vec3 {
    foot.ball.map_or(foot.toe, |(_, ball)| ball)
}

/// `copied` is the ankle and the foot's turn as copied rotations leave them, `rolling` a factor on its pitch,
/// and `step` the seconds between samples.
pub fn place(
    foot: &Foot,
    leg_length: f32,
    rolling: f32,
    copied: &[(Vec3, Quat)],
    stances: &Stances,
    step: f64,
) -> Vec<FootPlacement> {
    let ball = ball(foot);
    let angles: Vec<_> = copied.iter().map(|(_, tip)| tip.to_euler(EulerRot::YZX)).collect();
    let steadying = steadying(&angles.iter().map(|angles| angles.0).collect::<Vec<_>>(), stances, step);
    let mut placed = Vec::new();
    let mut prints = Vec::new();
    for (index, (&(ankle, copied), &(yaw, roll, pitch))) in copied.iter().zip(&angles).enumerate() {
        let yaw = yaw + steadying[index];
        let roll = roll * (1.0 - stances.weight(index, EASE));
        let pitch = math::lerp(pitch, rolling * dead_zone(pitch, FLAT), smoothstep(PI - pitch.abs()));
        // These angles mean little for a foot on its side.
        let trust = stances.nearness(index, ALOFT) * smoothstep(3.0 * (copied * Vec3::X).with_y(0.0).length() - 0.5);
        let tip = math::slerp(copied, Quat::from_euler(EulerRot::YZX, yaw, roll, pitch), trust);
        let bend = pitch.clamp(0.0, TOE_BEND) * stances.nearness(index, 0.12) * smoothstep(2.2 - pitch) * trust;
        let mut foot_now = FootPlacement { ankle, tip, bend, planted: stances.weight(index, 0.03) };
        foot_now.ankle.y = stances.clearance[index] * leg_length + foot_now.depth(foot);
        // Where the ball would be if the foot were let down flat.
        let pivot = if pitch < 0.0 { foot.heel } else { ball };
        prints.push((ankle + tip * pivot + Quat::from_rotation_y(yaw) * (ball - pivot)).with_y(0.0));
        placed.push(foot_now);
    }
    let mut offsets = vec![Vec3::ZERO; placed.len()];
    for span in &stances.spans {
        let anchor = mean(&prints[span.clone()]);
        for index in span.clone() {
            offsets[index] = anchor + stances.slide[index] * leg_length - prints[index];
        }
    }
    bridge(&mut offsets, &stances.spans, EASE / step as f32);
    for (placed, offset) in placed.iter_mut().zip(offsets) {
        placed.ankle += offset;
    }
    placed
}

/// What must be added to each heading so that a foot keeps one through a stance, unless it really swivels.
fn steadying(yaws: &[f32], stances: &Stances, step: f64) -> Vec<f32> {
    let mut added = vec![0.0; yaws.len()];
    for span in &stances.spans {
        let mut unwound = vec![yaws[span.start]];
        for pair in yaws[span.clone()].windows(2) {
            unwound.push(unwound[unwound.len() - 1] + (pair[1] - pair[0] + PI).rem_euclid(TAU) - PI);
        }
        let usual = median(unwound.clone()).unwrap_or_default();
        for (added, yaw) in added[span.clone()].iter_mut().zip(unwound) {
            *added = usual + dead_zone(yaw - usual, SWIVEL) - yaw;
        }
    }
    bridge(&mut added, &stances.spans, EASE / step as f32);
    added
}
