//! Fits motion that was made on level ground to hills and stairs.
//!
//! Each foot is moved onto the ground for as long as it is down, and carried over whatever lies between its stances. The
//! body then rises with its feet, as far as its legs reach.

use std::ops::Range;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};

use super::foothold::{SIDE_SLOPE_SHARE, Underfoot};
use super::signal::{bridge, envelope, runs, samples_away, smoothed};
use crate::base::math;
use crate::curve::{Curve, Ease, Track, Value};
use crate::rig::{Contact, Limb, LimbId, Pose, Rig};

/// Leg lengths above the motion's own floor within which a foot may be down.
const DOWN: f32 = 0.03;
/// A foot that is down moves at less than this share of its greatest speed, plus these leg lengths a second.
const STILL_SHARE: f32 = 0.3;
const CREEP: f32 = 0.1;
/// Feet that are never nearer to y = 0 than this many leg lengths are in the air on purpose.
const HIGHEST_FLOOR: f32 = 0.15;
/// Seconds over which a foot starts to rise for an edge, and over which the body's height is blurred.
const FOOT_EASE: f64 = 0.14;
const BODY_EASE: f64 = 0.12;
/// Seconds after leaving the ground in which a foot may take all the rise that it needs.
const LIFTING: f64 = 0.05;
/// The share of its length that a leg may be straightened to.
const STRAIGHTEST: f32 = 0.99;
/// Shares of its standing height under which a head shows that a body lies on the ground, and over which it does not.
const LOW_HEAD: [f32; 2] = [0.45, 0.7];

/// What is added to a settled pose at each time. All is in figure space.
pub struct Footing {
    rise: Curve<f32>,
    /// As a rotation vector.
    tilt: Curve<Vec3>,
    /// For each leg: the move of its ankle, and the tilt of its foot.
    feet: Vec<(LimbId, Curve<Vec3>, Curve<Vec3>)>,
}

/// One leg at one time, as the motion has it.
struct LegSample {
    hip: Vec3,
    ankle: Vec3,
    ahead: Vec2,
    sole: Vec<Vec3>,
    lowest: f32,
    reach: f32,
}

/// The figure at one time.
pub struct FootingSample {
    legs: Vec<LegSample>,
    pivot: Vec3,
    /// From 0 for a humanoid that stands to 1 for one that lies or crawls.
    lying: f32,
    /// From figure space to that of the ground, and back.
    to_ground: Affine3A,
    to_figure: Affine3A,
}

impl FootingSample {
    pub fn new(rig: &Rig, settled: &Pose, to_ground: Affine3A) -> Self {
        let (skeleton, locals) = (&rig.skeleton, &settled.joints);
        let leg = |(_, leg, foot): (LimbId, &Limb, &crate::rig::Foot)| {
            let [hip, ankle] = [leg.upper, leg.end].map(|joint| skeleton.position(locals, joint));
            let across = skeleton.rotation(locals, leg.end) * foot.flat.conjugate() * Vec3::X;
            let sole: Vec<Vec3> = foot.posed_sole(skeleton, locals, leg.end).collect();
            let lowest = sole.iter().map(|point| point.y).fold(f32::MAX, f32::min);
            let reach = hip.distance(ankle).max(STRAIGHTEST * leg.length(skeleton, locals));
            LegSample { hip, ankle, ahead: across.cross(Vec3::Y).xz().normalize_or(Vec2::Y), sole, lowest, reach }
        };
        let legs = rig.legs().map(leg).collect();
        let pivot = rig.pivot_in(locals);
        let rise = rig.roles.as_ref().map_or(1.0, |roles| {
            let head = skeleton.position(locals, roles.head);
            head.y / skeleton.position(&roles.canonical, roles.head).y.max(1e-9)
        });
        let lying = math::smoothstep((LOW_HEAD[1] - rise) / (LOW_HEAD[1] - LOW_HEAD[0]));
        Self { legs, pivot, lying, to_ground, to_figure: math::safe_inverse(&to_ground) }
    }
}

/// The samples, with what is needed to read them.
struct Walk<'a> {
    rig: &'a Rig,
    samples: &'a [FootingSample],
    ground: &'a dyn Fn(f32, f32) -> f32,
    /// Seconds between samples.
    step: f64,
    /// The height that the motion takes for the ground.
    floor: f32,
}

/// One foot's move and tilt at each sample.
struct FootFit {
    moves: Vec<Vec3>,
    tilts: Vec<Vec3>,
}

impl Footing {
    /// `samples` are `step` seconds apart from time 0, and never empty. The rig has legs.
    pub fn new(rig: &Rig, samples: &[FootingSample], step: f64, ground: &dyn Fn(f32, f32) -> f32) -> Self {
        let lowest = |sample: &FootingSample| sample.legs.iter().map(|leg| leg.lowest).fold(f32::MAX, f32::min);
        let mut heights: Vec<f32> = samples.iter().map(lowest).collect();
        heights.sort_by(f32::total_cmp);
        let floor = Some(heights[heights.len() / 10]).filter(|&floor| floor < HIGHEST_FLOOR * rig.leg_length);
        let walk = Walk { rig, samples, ground, step, floor: floor.unwrap_or(0.0) };
        let feet: Vec<FootFit> = (0..samples[0].legs.len()).map(|leg| walk.fit_foot(leg)).collect();
        let (rises, tilts) = walk.fit_body(&feet);
        let legs =
            rig.legs().zip(&feet).map(|((leg, ..), fit)| (leg, curve(&fit.moves, step), curve(&fit.tilts, step)));
        Self { rise: curve(&rises, step), tilt: curve(&tilts, step), feet: legs.collect() }
    }

    pub fn apply(&self, rig: &Rig, settled: &mut Pose, time: f64) {
        let skeleton = &rig.skeleton;
        for (leg, moves, tilts) in &self.feet {
            let end = rig.limbs[*leg].end;
            let state = &mut settled.limbs[*leg];
            state.contact = Contact {
                weight: 1.0,
                position: skeleton.position(&settled.joints, end) + moves.at(time),
                rotation: Quat::from_scaled_axis(tilts.at(time)) * skeleton.rotation(&settled.joints, end),
                floor: state.contact.floor + moves.at(time).y,
                ..state.contact
            };
        }
        rig.turn_body(&mut settled.joints, Quat::from_scaled_axis(self.tilt.at(time)));
        rig.shift_body(&mut settled.joints, Vec3::Y * self.rise.at(time));
        for &(leg, ..) in &self.feet {
            let weight = settled.limbs[leg].contact.planted.ceil().min(1.0);
            rig.plant(settled, leg);
            // A recording has no contacts of its own, and must not seem to.
            settled.limbs[leg].contact.weight = weight;
        }
    }
}

fn curve<T: Value>(values: &[T], step: f64) -> Curve<T> {
    let times = (0..values.len()).map(|index| index as f64 * step).collect();
    Curve::new(Track::uniform(times, values.iter().map(|value| value.pack()).collect(), T::SPACE, Ease::Linear))
}

impl Walk<'_> {
    /// The ground's height at an x and a z of figure space.
    fn height(&self, index: usize, at: Vec2) -> f32 {
        let FootingSample { to_ground, to_figure, .. } = &self.samples[index];
        let point = to_ground.transform_point3(Vec3::new(at.x, 0.0, at.y));
        to_figure.transform_point3(point.with_y((self.ground)(point.x, point.z))).y
    }

    /// The spans in which a foot is low and slow.
    fn stances(&self, leg: usize) -> Vec<Range<usize>> {
        let unit = self.rig.leg_length;
        let speed = |index: usize| {
            let (now, next) = (&self.samples[index], &self.samples[(index + 1).min(self.samples.len() - 1)]);
            let moved = now.to_figure * next.to_ground;
            let points = now.legs[leg].sole.iter().zip(&next.legs[leg].sole);
            points.map(|(from, to)| from.distance(moved.transform_point3(*to))).fold(f32::MAX, f32::min)
                / self.step as f32
        };
        let speeds: Vec<f32> = (0..self.samples.len()).map(speed).collect();
        let slow = STILL_SHARE * speeds.iter().copied().fold(0.0, f32::max) + CREEP * unit;
        let is_down = |(sample, &speed): (&FootingSample, &f32)| {
            sample.legs[leg].lowest < self.floor + DOWN * unit && speed < slow
        };
        runs(&self.samples.iter().zip(&speeds).map(is_down).collect::<Vec<_>>())
    }

    /// The rise that leaves a foot's lowest point on the ground, once it is tilted and shifted.
    fn rise_to_ground(&self, index: usize, leg: usize, shift: Vec3, tilt: Vec3) -> f32 {
        let LegSample { ankle, sole, .. } = &self.samples[index].legs[leg];
        let points =
            sole.iter().map(|point| ankle + shift.with_y(0.0) + Quat::from_scaled_axis(tilt) * (point - ankle));
        points.map(|point| self.height(index, point.xz()) - point.y).fold(f32::MIN, f32::max)
    }

    fn fit_foot(&self, leg: usize) -> FootFit {
        let count = self.samples.len();
        let leg_length = self.rig.leg_length;
        let extent = self.rig.legs().nth(leg).map_or([0.0; 2], |(.., foot)| foot.extent());
        let clearance = |index: usize| self.samples[index].legs[leg].lowest - self.floor;
        let stances = self.stances(leg);
        let mut fit = FootFit { moves: vec![Vec3::ZERO; count], tilts: vec![Vec3::ZERO; count] };
        for stance in &stances {
            let middle = stance.start.midpoint(stance.end - 1);
            let LegSample { ankle, ahead, .. } = self.samples[middle].legs[leg];
            let underfoot = Underfoot { height: &|at| self.height(middle, at), leg_length };
            let [heel, toe] = extent.map(|along| ankle.xz() + ahead * along);
            let shift = underfoot.shift_off_edge(heel, toe, ahead);
            let half = (heel.distance(toe) / 2.0).max(0.05 * leg_length);
            let slope =
                [ahead, ahead.perp()].map(|way| way * underfoot.gradient(heel.midpoint(toe) + shift, way * half));
            let slope = slope[0] + slope[1];
            let tilt = math::rotation_vector(math::arc(Vec3::Y, Vec3::new(-slope.x, 1.0, -slope.y).normalize()));
            for index in stance.clone() {
                let shift = Vec3::new(shift.x, 0.0, shift.y);
                fit.moves[index] =
                    shift.with_y(self.rise_to_ground(index, leg, shift, tilt) + clearance(index).max(0.0));
                fit.tilts[index] = tilt;
            }
        }
        if stances.is_empty() {
            let rises = (0..count)
                .map(|index| Vec3::Y * (self.rise_to_ground(index, leg, Vec3::ZERO, Vec3::ZERO) + clearance(index)));
            fit.moves = smoothed(&rises.collect::<Vec<_>>(), BODY_EASE / self.step);
        }
        bridge(&mut fit.moves, &stances, 1.0);
        bridge(&mut fit.tilts, &stances, 1.0);

        // Between stances it keeps half of its clearance over whatever it passes.
        let lacking = |index: usize| {
            let needed =
                self.rise_to_ground(index, leg, fit.moves[index], fit.tilts[index]) + 0.5 * clearance(index).max(0.0);
            (needed - fit.moves[index].y).max(0.0)
        };
        let lifts = envelope(&(0..count).map(lacking).collect::<Vec<_>>(), (FOOT_EASE / self.step) as usize);
        for (index, lift) in lifts.into_iter().enumerate() {
            let away = samples_away(&stances, index);
            fit.moves[index].y +=
                lift * away.map_or(1.0, |away| math::smoothstep((away as f64 * self.step / LIFTING) as f32));
        }
        fit
    }

    /// The turn that lays a lying body along the ground.
    fn lying_tilt(&self, index: usize) -> Vec3 {
        let FootingSample { pivot, lying, .. } = self.samples[index];
        let fall = |way: Vec2| self.height(index, pivot.xz() - way) - self.height(index, pivot.xz() + way);
        let [x, z] = Vec2::AXES.map(|axis| fall(axis * self.rig.leg_length));
        math::rotation_vector(math::arc(Vec3::Y, Vec3::new(x, 2.0 * self.rig.leg_length, z).normalize())) * lying
    }

    /// A body with legs before and behind pitches and rolls with the ground under its hips.
    fn tilt_under_hips(&self, index: usize) -> Vec3 {
        let sample = &self.samples[index];
        let under_pivot = self.height(index, sample.pivot.xz());
        let mut moment = Vec2::ZERO;
        let mut spread = Vec2::splat(1e-12);
        for leg in &sample.legs {
            let offset = (leg.hip - sample.pivot).xz();
            moment += offset * (self.height(index, leg.hip.xz()) - under_pivot);
            spread += offset * offset;
        }
        let slope = (moment / spread).map(libm::atanf);
        Vec3::new(-slope.y, 0.0, SIDE_SLOPE_SHARE * slope.x)
    }

    /// The body's rise and tilt.
    fn fit_body(&self, feet: &[FootFit]) -> (Vec<f32>, Vec<Vec3>) {
        let indices = 0..self.samples.len();
        let tilt = |index: usize| if feet.len() > 2 { self.tilt_under_hips(index) } else { self.lying_tilt(index) };
        let tilts = smoothed(&indices.clone().map(tilt).collect::<Vec<_>>(), BODY_EASE / self.step);
        let mean = |index: usize| feet.iter().map(|foot| foot.moves[index].y).sum::<f32>() / feet.len() as f32;
        let rise = |index: usize| {
            let FootingSample { pivot, lying, .. } = self.samples[index];
            math::lerp(mean(index), self.height(index, pivot.xz()) - self.floor, lying)
        };
        let rises = smoothed(&indices.clone().map(rise).collect::<Vec<_>>(), BODY_EASE / self.step);
        let excess = |index: usize| {
            let sample = &self.samples[index];
            let of_leg = |(leg, foot): (&LegSample, &FootFit)| {
                let hip = sample.pivot + Quat::from_scaled_axis(tilts[index]) * (leg.hip - sample.pivot);
                let span = hip + Vec3::Y * rises[index] - leg.ankle - foot.moves[index];
                span.y - Limb::height_over(span, leg.reach, 0.0)
            };
            sample.legs.iter().zip(feet).map(of_leg).fold(0.0, f32::max)
        };
        let drops = envelope(&indices.map(excess).collect::<Vec<_>>(), (BODY_EASE / self.step) as usize);
        (rises.iter().zip(drops).map(|(rise, drop)| rise - drop).collect(), tilts)
    }
}
