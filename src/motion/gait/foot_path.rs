//! Where one foot is, given its steps: heel strike, flat, toe-off and swing.
//!
//! One formula covers all four, with the foot's spot, pitch and lift as continuous functions of time,
//! so each phase starts exactly where the last one ended.

use std::f32::consts::PI;

use glam::{Quat, Vec2, Vec3};

use super::{Spot, Swing};
use crate::base::math::{self, smoothstep};
use crate::motion::Terrain;
use crate::motion::foothold::Underfoot;
use crate::rig::Foot;

/// Radians of pitch in full stride.
const HEEL_STRIKE: f32 = 0.3;
const TOE_OFF: f32 = 0.7;
/// The share of a swing at which the toe points down most.
const TOE_OFF_PEAK: f64 = 0.18;
/// The share of a swing at each end during which the foot only rises or falls, so that it never scuffs.
const VERTICAL_SHARE: f32 = 0.04;
/// Leg lengths that a foot rises in a full step.
const WALK_LIFT: f32 = 0.075;
const RUN_LIFT: f32 = 0.3;
/// The shares of a stance for which the foot is coming down from its heel, and rising on to its toe.
const FLAT_AFTER: f64 = 0.22;
const HEEL_OFF_BEFORE: f64 = 0.38;

/// The share of a swing in which a foot climbs a stair or comes down one, and that for which it does nothing else.
const STAIR_SHARE: f32 = 0.38;
const STAIR_VERTICAL_SHARE: f32 = 0.14;
/// The parts of a step that are each searched for an edge, since a flight of stairs as a whole is a slope.
const EDGE_SEARCHES: u8 = 8;

/// A foot at one time, in the actor's box.
pub(super) struct FootState {
    pub ankle: Vec3,
    pub rotation: Quat,
    /// The ankle as if the foot did not rock.
    pub spot: Spot,
    /// The level that the foot is stepping along.
    pub floor: f32,
    /// 1 on the ground, falling to 0 in the air.
    pub planted: f32,
    /// Rises and falls smoothly around each swing: how much of the weight the other legs must take.
    pub unloaded: f32,
}

pub(super) struct FootPath<'a> {
    pub foot: &'a Foot,
    pub leg_length: f32,
    pub terrain: Option<&'a Terrain>,
    pub run: f32,
    pub step_height: f32,
}

/// From 0 for a step that goes nowhere to 1 for a full one.
pub(super) fn vigor(step: &Swing, leg_length: f32) -> f32 {
    let effort = step.from.at.distance(step.to.at) / leg_length + 0.5 * (step.to.heading - step.from.heading).abs();
    (effort + 3.0 * step.hop / leg_length).min(1.0)
}

impl FootPath<'_> {
    pub fn at(&self, steps: [Swing; 2], time: f64) -> FootState {
        let [last, next] =
            steps.map(|step| Swing { from: self.off_edge(step.from), to: self.off_edge(step.to), ..step });
        let swing = ((time - next.lift) / (next.land - next.lift)).clamp(0.0, 1.0) as f32;
        let stairs = if swing > 0.0 { self.stairs(&next) } else { None };
        let [leaving, landing] = stairs.unwrap_or_default().map(|drop| {
            math::lerp(VERTICAL_SHARE, STAIR_VERTICAL_SHARE, smoothstep(drop / (WALK_LIFT * self.leg_length)))
        });
        let along = smoothstep((swing - leaving) / (1.0 - (leaving + landing)));
        let spot = next.from.lerp(&next.to, along);
        let slope = math::slerp(self.slope(next.from), self.slope(next.to), along);
        let pitch = self.pitch(&last, &next, time);
        // The foot leaves on its toe and lands on its heel, so the pivot moves back in mid-swing.
        let on_toe = if swing > 0.0 { 1.0 - smoothstep(2.0 * along - 0.6) } else { f32::from(pitch > 0.0) };
        let (mut ankle, rotation) = self.place(spot, slope, pitch, on_toe);

        let lift = self.lift(&next, swing);
        if swing > 0.0 {
            // Over the straight line between its two ends, and clear of any bump between them.
            let start = self.place(next.from, self.slope(next.from), self.pitch(&last, &next, next.lift), 1.0);
            let end = self.place(next.to, self.slope(next.to), self.pitch(&last, &next, next.land), 0.0);
            if let Some([rise, _]) = stairs {
                // The sole rises early to the highest tread, and falls late. Following the ground would jump at its edges.
                let [start, end] = [start, end].map(|(ankle, rotation)| self.foot.lowest(ankle, rotation));
                let risen = start + rise * smoothstep(swing / STAIR_SHARE);
                let sole = math::lerp(end, risen, smoothstep((1.0 - swing) / STAIR_SHARE)) + lift;
                ankle.y = sole - self.foot.lowest(Vec3::ZERO, rotation);
            } else {
                let arc = math::lerp(start.0.y, end.0.y, along) + lift;
                let clear = ankle.y + 0.4 * lift;
                ankle.y = -soft_min(-arc, -clear, 0.5 * lift);
            }
        }
        // The weight starts to shift before the foot lifts, and comes back after it lands.
        let unloaded = [last, next].map(|step| {
            let share = (time - step.lift) / (step.land - step.lift);
            let wave = libm::sinf(PI * ((share as f32 + 0.35) / 1.7).clamp(0.0, 1.0));
            wave * wave * vigor(&step, self.leg_length).sqrt()
        });
        let floor = math::lerp(self.height(next.from.at), self.height(next.to.at), along);
        let planted = 1.0 - smoothstep(30.0 * lift / self.leg_length);
        FootState { ankle, rotation, spot, floor, planted, unloaded: unloaded[0] + unloaded[1] }
    }

    /// The ankle and the end bone's orientation, with the foot pitched on its heel or toe and touching the ground.
    fn place(&self, spot: Spot, slope: Quat, pitch: f32, on_toe: f32) -> (Vec3, Quat) {
        let ground = spot.rotation() * slope;
        let tip = Quat::from_rotation_x(pitch);
        let ankle = spot.raised(0.0) + ground * self.foot.rock(tip, on_toe);
        let rotation = ground * tip * self.foot.flat;
        (ankle.with_y(ankle.y + self.depth(ankle, rotation)), rotation)
    }

    fn height(&self, at: Vec2) -> f32 {
        self.terrain.map_or(0.0, |terrain| terrain(at.x, at.y))
    }

    fn with_ground<T>(&self, read: impl FnOnce(&Underfoot) -> T) -> T {
        read(&Underfoot { height: &|at| self.height(at), leg_length: self.leg_length })
    }

    /// The nearest spot at which the foot is on one tread.
    fn off_edge(&self, spot: Spot) -> Spot {
        if self.terrain.is_none() {
            return spot;
        }
        let [back, front] = self.foot.extent();
        let [heel, toe, ahead] = [back, front, 1.0].map(|along| spot.beside(Vec2::Y * along).at);
        Spot { at: spot.at + self.with_ground(|ground| ground.shift_off_edge(heel, toe, ahead - spot.at)), ..spot }
    }

    /// If a step crosses an edge: how far its start and its end are below the highest ground on its way.
    fn stairs(&self, step: &Swing) -> Option<[f32; 2]> {
        self.terrain?;
        let at = |part: u8| step.from.at.lerp(step.to.at, f32::from(part) / f32::from(EDGE_SEARCHES));
        self.with_ground(|ground| (0..EDGE_SEARCHES).find(|&part| ground.has_edge(at(part), at(part + 1))))?;
        // The ball of a foot may be on a higher tread than its ankle is over.
        let tread = |spot: Spot| self.height(spot.at).max(self.height(spot.beside(Vec2::Y * self.foot.toe.z).at));
        let ends = [step.from, step.to].map(tread);
        let highest = (0..=EDGE_SEARCHES).map(|part| self.height(at(part))).chain(ends).fold(f32::MIN, f32::max);
        Some(ends.map(|end| highest - end))
    }

    /// How far the foot must rise for its lowest point to be on the ground.
    fn depth(&self, ankle: Vec3, rotation: Quat) -> f32 {
        self.foot
            .sole(ankle, rotation)
            .map(|point| self.height(Vec2::new(point.x, point.z)) - point.y)
            .fold(f32::MIN, f32::max)
    }

    /// The tilt that lays a flat foot on the ground at a spot, in the spot's own axes.
    fn slope(&self, spot: Spot) -> Quat {
        if self.terrain.is_none() {
            return Quat::IDENTITY;
        }
        let middle = Vec2::Y * (self.foot.heel.z + self.foot.toe.z) / 2.0;
        let half = (self.foot.length() / 2.0).max(0.05 * self.leg_length);
        let rise = |way: Vec2| {
            self.with_ground(|ground| ground.gradient(spot.beside(middle).at, spot.beside(way * half).at - spot.at))
        };
        math::arc(Vec3::Y, Vec3::new(-rise(Vec2::X), 1.0, -rise(Vec2::Y)).normalize())
    }

    /// Radians toe-down.
    fn pitch(&self, last: &Swing, next: &Swing, time: f64) -> f32 {
        // Only a step forward rolls the foot, and a long foot on a short leg rolls less.
        let roll = |step: &Swing| {
            let forward = (step.to.at - step.from.at).dot(Spot { at: Vec2::ZERO, ..step.from }.beside(Vec2::Y).at);
            ((forward + 3.0 * step.hop) / self.leg_length).clamp(0.0, 1.0)
                * (0.36 * self.leg_length / self.foot.length().max(1e-6)).min(1.0)
        };
        let strike =
            |step: &Swing| if step.hop > 0.0 { 0.0 } else { -HEEL_STRIKE * roll(step) * (1.0 - 0.7 * self.run) };
        let toe_off = TOE_OFF * roll(next) * (1.0 + 0.6 * self.run);

        let stance = next.lift - last.land;
        let swing = next.land - next.lift;
        let flat = last.land + (FLAT_AFTER * stance).min(0.4 * (last.land - last.lift));
        let heel_off = next.lift - (HEEL_OFF_BEFORE * stance).min(if next.hop > 0.0 { 0.1 } else { 0.8 * swing });
        let peak = next.lift + TOE_OFF_PEAK * swing;
        let between = |from: f64, to: f64| smoothstep(((time - from) / (to - from)) as f32);
        // Three eased changes add up: from the strike to flat, on to the toe, and back to the next strike.
        strike(last) * (1.0 - between(last.land, flat))
            + toe_off * between(heel_off, peak)
            + (strike(next) - toe_off) * between(peak, next.land)
    }

    /// The foot's height above its line, `swing` of the way through a step.
    fn lift(&self, step: &Swing, swing: f32) -> f32 {
        let arch = 4.0 * swing * (1.0 - swing);
        if step.hop > 0.0 {
            // The knees tuck at the top.
            return step.hop * arch + 0.2 * self.step_height * step.hop.min(self.leg_length) * arch * arch;
        }
        // A runner's heel kicks up early, behind.
        let skew = 1.0 + (1.0 - 2.0 * swing) * math::lerp(0.3, 0.6, self.run);
        let height = math::lerp(WALK_LIFT, RUN_LIFT, self.run)
            * self.step_height
            * self.leg_length
            * vigor(step, self.leg_length).sqrt();
        height * arch * arch.sqrt() * skew
    }
}

/// The lesser of two values, rounded off where they are within `width` of each other; never above either.
pub(super) fn soft_min(a: f32, b: f32, width: f32) -> f32 {
    let overlap = (width - (a - b).abs()).max(0.0);
    a.min(b) - if overlap > 0.0 { overlap * overlap / (4.0 * width) } else { 0.0 }
}
