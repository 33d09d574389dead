//! Feet and the ground: sliding, sinking, floating, and stepping sideways.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::Finding;
use super::floor::{ActorFloor, Soles, spans};
use super::threshold::{LEG_LENGTHS, Measurement, Threshold, worst};
use super::trace::Trace;
use crate::base::{Bounds, math};
use crate::rig::{JointId, LimbJoints};
use crate::scene::Rule;

const SLIDE: Threshold = Threshold {
    rule: Rule::FootSlide,
    limit: 0.02,
    unit: LEG_LENGTHS,
    fault: "slides along the ground by",
    cure: "let a gait carry the actor instead of keying its position, or freeze the foot with ik",
};
const PENETRATION: Threshold = Threshold {
    rule: Rule::GroundPenetration,
    limit: 0.02,
    unit: LEG_LENGTHS,
    fault: "sinks into the ground by",
    cure: "raise the actor, flatten a foot's sole, or crouch with body lift, which keeps the feet planted",
};
const FLOATING: Threshold = Threshold {
    rule: Rule::Floating,
    limit: 0.04,
    unit: LEG_LENGTHS,
    fault: "hangs above the ground for longer than a jump would, at",
    cure: "lower the actor, or bring it down sooner",
};
const SIDESTEP: Threshold = Threshold {
    rule: Rule::Sidestep,
    limit: 55.0,
    unit: "degrees",
    fault: "steps along the line of its shoulders, off its facing by",
    cure: "swing legs with rx, and face the way of travel",
};

/// How much longer than a thrown thing a cartoon may stay in the air: a factor, and seconds on top.
const HANG_FACTOR: f64 = 1.5;
const HANG_SECONDS: f64 = 0.25;
/// A figure with legs shorter than this is taken to be in other units than meters.
const SHORTEST_LEG: f32 = 0.15;
/// Meters a second squared.
const GRAVITY: f64 = 9.81;
/// Leg lengths by which drawn bones may sink: they are thicker than the lines that a capture stands on.
const BONE_THICKNESS: f32 = 0.06;
/// Leg lengths of travel under which a figure that steps is on a treadmill.
const TREADMILL_TRAVEL: f32 = 0.5;
/// Leg lengths that each foot must move sideways for that to be a step.
const LEAST_SIDESTEP: f32 = 0.5;

/// The lowest point of an actor's surface at one time.
#[derive(Default)]
struct Bottom {
    /// Above the floor, in leg lengths.
    height: f32,
    /// In the shot's space.
    point: Vec3,
}

pub(super) fn check(trace: &Trace) -> Vec<Finding> {
    let has_legs = trace.rig.legs().next().is_some() && !trace.actor.spec.figure.is_flat();
    if trace.actor.spec.is_ground || !has_legs && trace.shot.spec().ground.is_none() {
        return Vec::new();
    }
    let floor = ActorFloor::new(trace);
    let bottoms: Vec<Bottom> = trace.samples().into_par_iter().map(|sample| bottom(trace, &floor, sample)).collect();
    let mut findings = Vec::from_iter(penetration(trace, &bottoms));
    if has_legs {
        findings.extend(trace.judge(&FLOATING, Some(trace.rig.trunk), floating(trace, &bottoms)));
        findings.extend(slides(trace, &floor));
        findings.extend(trace.judge(&SIDESTEP, Some(trace.rig.trunk), sidestep(trace, &floor)));
    }
    findings
}

fn bottom(trace: &Trace, floor: &ActorFloor, sample: usize) -> Bottom {
    let points = trace
        .actor
        .body_points(trace.posed(sample), trace.times[sample])
        .into_iter()
        .map(|point| Bottom { height: floor.over(point).y, point });
    points.min_by(|a, b| a.height.total_cmp(&b.height)).unwrap_or_default()
}

fn penetration(trace: &Trace, bottoms: &[Bottom]) -> Option<Finding> {
    let deepest = trace.worst(|sample| -bottoms[sample].height)?;
    let sample = trace.sample_of(&deepest);
    let joint = trace.nearest_joint(sample, bottoms[sample].point);
    let stands_on_lines = trace.is_recorded || trace.rig.legs().any(|(_, _, foot)| foot.is_bare);
    let is_in_bare_foot = |&joint: &JointId| {
        trace.rig.legs().any(|(_, leg, foot)| foot.is_bare && trace.rig.skeleton.is_within(joint, leg.end))
    };
    // On a short leg, the ball that is drawn for a toe is thicker still.
    let under_joint = |joint: JointId| (trace.position(sample, joint).y - bottoms[sample].point.y) / trace.unit;
    let ball = joint.filter(is_in_bare_foot).map_or(0.0, under_joint);
    let allowance = if stands_on_lines { BONE_THICKNESS.max(ball) } else { 0.0 };
    trace.judge(&Threshold { limit: PENETRATION.limit + allowance, ..PENETRATION }, joint, Some(deepest))
}

/// For each foot, the furthest that it drifts within one stance.
fn slides(trace: &Trace, floor: &ActorFloor) -> Vec<Finding> {
    let soles = floor.all_soles();
    let belt = belt_slip(trace, floor, &soles);
    let mut findings = Vec::new();
    for ((_, leg, _), sole) in trace.rig.legs().zip(&soles) {
        let drifts = sole.stances(trace.is_recorded).flat_map(|stance| {
            stance.scan(Vec2::ZERO, |drift, sample| {
                *drift += sole.slip(sample) - belt;
                Some(Measurement { time: trace.times[sample + 1], value: drift.length() })
            })
        });
        findings.extend(trace.judge(&SLIDE, Some(leg.end), worst(drifts)));
    }
    findings
}

/// A figure that steps and gets nowhere is on a treadmill, whose speed its planted feet should all share.
/// In leg lengths a sample; zero for any other figure.
fn belt_slip(trace: &Trace, floor: &ActorFloor, soles: &[Soles]) -> Vec2 {
    let path = trace.samples().map(|sample| floor.over(trace.position(sample, trace.rig.trunk)));
    let travel = Bounds::around(path).size().xz().length();
    let is_on_treadmill = soles.iter().all(Soles::steps) && travel < TREADMILL_TRAVEL;
    if !is_on_treadmill {
        return Vec2::ZERO;
    }
    let slips: Vec<Vec2> = soles
        .iter()
        .flat_map(|sole| sole.stances(trace.is_recorded).flatten().map(|sample| sole.slip(sample)))
        .collect();
    Vec2::from([0, 1].map(|axis| math::median(slips.iter().map(|slip| slip[axis])).unwrap_or_default()))
}

/// The least height of any stay in the air that lasts longer than gravity allows.
fn floating(trace: &Trace, bottoms: &[Bottom]) -> Option<Measurement> {
    let airborne: Vec<bool> = bottoms.iter().map(|bottom| bottom.height > FLOATING.limit).collect();
    worst(spans(&airborne).into_iter().filter_map(|span| {
        let peak =
            worst(span.clone().map(|sample| Measurement { time: trace.times[sample], value: bottoms[sample].height }))?;
        let flight = 2.0 * (2.0 * f64::from(peak.value * trace.unit.clamp(SHORTEST_LEG, 3.0)) / GRAVITY).sqrt();
        let never_lands = span.len() == bottoms.len();
        let hangs = span.len() as f64 * trace.step() > HANG_FACTOR * flight + HANG_SECONDS;
        (never_lands || hangs).then_some(peak)
    }))
}

/// The angle between the way a humanoid faces and the way its feet mostly move, if both take real steps.
fn sidestep(trace: &Trace, floor: &ActorFloor) -> Option<Measurement> {
    let roles = trace.rig.roles.as_ref()?;
    let at = |sample: usize, joint: JointId| floor.over(trace.position(sample, joint)).xz();
    let mut ranges = [Vec2::ZERO; 2];
    let mut widest = Measurement { time: 0.0, value: 0.0 };
    for (range, leg) in ranges.iter_mut().zip(roles.legs) {
        // Across the shoulders, and ahead.
        let offset = |sample: usize| {
            let across = (at(sample, roles.arms[0].upper) - at(sample, roles.arms[1].upper)).normalize_or_zero();
            let offset = at(sample, leg.end) - at(sample, leg.upper);
            Vec3::new(offset.dot(across), offset.perp_dot(across), 0.0)
        };
        *range = Bounds::around(trace.samples().map(offset)).size().xy();
        widest = worst([widest].into_iter().chain(trace.worst(|sample| offset(sample).x.abs())))?;
    }
    let both = ranges[0] + ranges[1];
    // Hips that sway over planted feet take no steps.
    let goes = |leg: &LimbJoints| {
        Bounds::around(trace.samples().map(|sample| at(sample, leg.end).extend(0.0))).size().length()
    };
    let steps = trace.actor.spec.in_place || roles.legs.iter().all(|leg| goes(leg) > LEAST_SIDESTEP);
    (steps && ranges[0].x.min(ranges[1].x) > LEAST_SIDESTEP)
        .then(|| Measurement { value: libm::atan2f(both.x, both.y).to_degrees(), ..widest })
}
