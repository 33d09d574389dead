//! Feet and the ground: sliding, sinking, floating, and stepping sideways.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::trace::Trace;
use super::{Finding, LEG_LENGTHS, Reading, Rule, worst};
use crate::base::Bounds;
use crate::rig::{Foot, Limb};

const SLIDE: Rule = Rule {
    name: "foot_slide",
    limit: 0.02,
    unit: LEG_LENGTHS,
    fault: "slides along the ground by",
    cure: "let a gait carry the actor instead of keying its position, or freeze the foot with ik",
};
const PENETRATION: Rule = Rule {
    name: "ground_penetration",
    limit: 0.02,
    unit: LEG_LENGTHS,
    fault: "sinks into the ground by",
    cure: "raise the actor, flatten a foot's sole, or crouch with body lift, which keeps the feet planted",
};
const FLOATING: Rule = Rule {
    name: "floating",
    limit: 0.04,
    unit: LEG_LENGTHS,
    fault: "hangs above the ground for longer than a jump would, at",
    cure: "lower the actor, or bring it down sooner",
};
const SIDESTEP: Rule = Rule {
    name: "sidestep",
    limit: 55.0,
    unit: "degrees",
    fault: "steps along the line of its shoulders, off its facing by",
    cure: "swing legs with rx, and face the way of travel",
};

/// Leg lengths above the floor within which a foot is on it: for written motion, and for recorded.
const TOUCHING: [f32; 2] = [0.005, 0.012];
/// The share at each end of a recorded stance that is landing or leaving.
const RECORDED_ENDS: f32 = 0.15;
/// How much longer than a thrown thing a cartoon may stay in the air: a factor, and seconds on top.
const HANG_TIME: (f64, f64) = (1.5, 0.25);

/// The floor under an actor. Points are turned so that y is up.
struct Floor<'a> {
    trace: &'a Trace<'a>,
    upright: Quat,
    /// Of the floor, where there is no terrain.
    level: f32,
}

/// One foot at each time.
struct Soles {
    /// Its points as x, height above the floor, and z; in leg lengths.
    points: Vec<Vec<Vec3>>,
    touches: Vec<bool>,
}

fn lowest(points: &[Vec3]) -> f32 {
    points.iter().map(|point| point.y).fold(f32::MAX, f32::min)
}

fn median(mut values: Vec<f32>) -> f32 {
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

/// The ranges of samples over which something holds.
fn spans(holds: &[bool]) -> Vec<std::ops::Range<usize>> {
    let mut end = 0;
    let runs = holds.chunk_by(|a, b| a == b).map(|run| {
        end += run.len();
        (run[0], end - run.len()..end)
    });
    runs.filter(|run| run.0).map(|run| run.1).collect()
}

impl<'a> Floor<'a> {
    fn new(trace: &'a Trace<'a>) -> Self {
        // A capture may have z up, which shows in which way its spine mostly points.
        let spine = trace.rig.roles.as_ref().filter(|_| trace.is_recorded).map(|roles| {
            let sum: Vec3 = trace
                .samples()
                .map(|sample| trace.position(sample, roles.head) - trace.position(sample, roles.legs[0][2]))
                .sum();
            (
                sum.normalize_or_zero(),
                trace.posed(0).placement.transform_vector3(roles.facing * Vec3::Y).normalize_or_zero(),
            )
        });
        let is_z_up = spine.is_some_and(|(spine, at_rest)| spine.z > 0.9 && at_rest.z > 0.9);
        let mut floor = Self {
            trace,
            upright: Quat::from_rotation_x(if is_z_up { -std::f32::consts::FRAC_PI_2 } else { 0.0 }),
            level: 0.0,
        };
        if trace.is_recorded {
            // Its floor is where its feet mostly are, if that is anywhere near zero.
            let soles: Vec<Soles> = trace.rig.legs().map(|(_, leg, foot)| floor.soles(leg, foot)).collect();
            let mut heights: Vec<f32> = trace
                .samples()
                .map(|sample| soles.iter().map(|sole| lowest(&sole.points[sample])).fold(f32::MAX, f32::min))
                .collect();
            heights.sort_by(f32::total_cmp);
            floor.level =
                Some(heights[heights.len() / 4]).filter(|level| level.abs() < 0.15).unwrap_or(0.0) * trace.unit;
        }
        floor
    }

    fn over(&self, point: Vec3) -> Vec3 {
        let point = self.upright * point;
        let terrain = self.trace.shot.spec.ground.as_ref().map_or(0.0, |ground| ground.height(point.x, point.z));
        point.with_y(point.y - terrain - self.level) / self.trace.unit
    }

    fn soles(&self, leg: &Limb, foot: &Foot) -> Soles {
        let (trace, skeleton) = (self.trace, &self.trace.rig.skeleton);
        let is_carried = !trace.actor.spec.position.track().is_constant();
        let sole = |sample: usize| {
            let (posed, joints) = (trace.posed(sample), &trace.posed(sample).pose.joints);
            // On a treadmill the belt is the ground, unless the script moves the actor itself.
            let belt = if trace.actor.spec.in_place && !is_carried { posed.pose.travel } else { Default::default() };
            let to_shot = posed.placement * glam::Affine3A::from_rotation_translation(belt.rotation(), belt.position);
            let points = foot.posed_sole(skeleton, joints, leg.end);
            points.map(|point| self.over(to_shot.transform_point3(point * posed.pose.body.scale()))).collect()
        };
        let points: Vec<Vec<Vec3>> = trace.samples().into_par_iter().map(sole).collect();
        Soles {
            touches: points.iter().map(|points| lowest(points) < TOUCHING[usize::from(trace.is_recorded)]).collect(),
            points,
        }
    }
}

impl Soles {
    /// How the foot moves over the ground from one sample to the next: as its stillest low point does, so that rolling is free.
    fn slip(&self, sample: usize) -> Vec2 {
        let (before, after) = (&self.points[sample], &self.points[sample + 1]);
        let low = lowest(before) + 0.02;
        let moves =
            before.iter().zip(after).filter(|(before, _)| before.y <= low).map(|(before, after)| (after - before).xz());
        moves.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
    }

    /// The samples from which it stays on the ground to the next, stance by stance.
    fn stances(&self, is_recorded: bool) -> impl Iterator<Item = std::ops::Range<usize>> {
        spans(&self.touches).into_iter().map(move |span| {
            let skipped = if is_recorded { (span.len() as f32 * RECORDED_ENDS) as usize } else { 0 };
            span.start + skipped..span.end - 1 - skipped
        })
    }
}

pub(super) fn check(trace: &Trace) -> Vec<Finding> {
    let has_legs = trace.rig.legs().next().is_some() && !trace.actor.spec.figure.flat;
    if !has_legs && trace.shot.spec.ground.is_none() {
        return Vec::new();
    }
    let floor = Floor::new(trace);
    let bottom = |sample| {
        trace
            .outline(sample)
            .into_iter()
            .map(|point| (floor.over(point).y, point))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default()
    };
    let bottoms: Vec<(f32, Vec3)> = trace.samples().into_par_iter().map(bottom).collect();
    let sunk = trace.worst(|sample| -bottoms[sample].0);
    let culprit =
        sunk.map(|sunk| trace.sample_of(&sunk)).and_then(|sample| trace.nearest_joint(sample, bottoms[sample].1));
    // Drawn bones are thicker than the lines that a capture stands on.
    let allowance = if trace.is_recorded || trace.rig.legs().any(|leg| leg.2.is_bare) { 0.06 } else { 0.0 };
    let mut findings: Vec<Finding> =
        trace.judge(&Rule { limit: PENETRATION.limit + allowance, ..PENETRATION }, culprit, sunk).into_iter().collect();
    if !has_legs {
        return findings;
    }
    findings.extend(trace.judge(&FLOATING, Some(trace.rig.trunk), floating(trace, &bottoms)));

    let soles: Vec<Soles> = trace.rig.legs().map(|(_, leg, foot)| floor.soles(leg, foot)).collect();
    let path = Bounds::around(trace.samples().map(|sample| floor.over(trace.position(sample, trace.rig.trunk))))
        .size()
        .xz()
        .length();
    let steps = soles.iter().all(|sole| sole.touches.contains(&false) && sole.touches.contains(&true));
    // A figure that steps and gets nowhere is on a treadmill, whose speed its planted feet should all share.
    let slips: Vec<Vec2> = soles
        .iter()
        .flat_map(|sole| sole.stances(trace.is_recorded).flatten().map(|sample| sole.slip(sample)))
        .collect();
    let belt = if steps && path < 0.5 {
        Vec2::from([0, 1].map(|axis| median(slips.iter().map(|slip| slip[axis]).collect())))
    } else {
        Vec2::ZERO
    };
    for ((_, leg, _), sole) in trace.rig.legs().zip(&soles) {
        let drifts = sole.stances(trace.is_recorded).flat_map(|stance| {
            stance.scan(Vec2::ZERO, |drift, sample| {
                *drift += sole.slip(sample) - belt;
                Some(Reading { time: trace.times[sample + 1], value: drift.length() })
            })
        });
        findings.extend(trace.judge(&SLIDE, Some(leg.end), worst(drifts)));
    }
    findings.extend(trace.judge(&SIDESTEP, Some(trace.rig.trunk), sidestep(trace, &floor)));
    findings
}

/// The least height of any stay in the air that lasts longer than gravity allows.
fn floating(trace: &Trace, bottoms: &[(f32, Vec3)]) -> Option<Reading> {
    let airborne: Vec<bool> = bottoms.iter().map(|bottom| bottom.0 > FLOATING.limit).collect();
    worst(spans(&airborne).into_iter().filter_map(|span| {
        let peak = worst(span.clone().map(|sample| Reading { time: trace.times[sample], value: bottoms[sample].0 }))?;
        let flight = 2.0 * (2.0 * f64::from(peak.value * trace.unit.clamp(0.05, 3.0)) / 9.81).sqrt();
        (span.len() == bottoms.len() || span.len() as f64 * trace.step() > HANG_TIME.0 * flight + HANG_TIME.1)
            .then_some(peak)
    }))
}

/// The angle between the way a humanoid faces and the way its feet mostly move, if both take real steps.
fn sidestep(trace: &Trace, floor: &Floor) -> Option<Reading> {
    let roles = trace.rig.roles.as_ref()?;
    let at = |sample: usize, joint: usize| floor.over(trace.position(sample, joint)).xz();
    let mut ranges = [Vec2::ZERO; 2];
    let mut widest = Reading { time: 0.0, value: 0.0 };
    for (range, leg) in ranges.iter_mut().zip(roles.legs) {
        // Across the shoulders, and ahead.
        let offset = |sample: usize| {
            let across = (at(sample, roles.arms[0][0]) - at(sample, roles.arms[1][0])).normalize_or_zero();
            let offset = at(sample, leg[2]) - at(sample, leg[0]);
            Vec3::new(offset.dot(across), offset.perp_dot(across), 0.0)
        };
        *range = Bounds::around(trace.samples().map(offset)).size().xy();
        widest = worst([widest].into_iter().chain(trace.worst(|sample| offset(sample).x.abs())))?;
    }
    let both = ranges[0] + ranges[1];
    (ranges[0].x.min(ranges[1].x) > 0.5).then(|| Reading { value: libm::atan2f(both.x, both.y).to_degrees(), ..widest })
}
