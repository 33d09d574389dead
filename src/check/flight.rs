//! A body that is off the ground: it must come down in time, and its center of mass must keep to a parabola.

use std::ops::Range;

use glam::Vec3;

use super::Finding;
use super::floor::{Floor, lowest};
use super::intersection;
use super::threshold::{LEG_LENGTHS, Measurement, Threshold, worst};
use super::trace::Trace;
use crate::base::Bounds;
use crate::motion::signal::runs;
use crate::scene::Rule;

const FLOATING: Threshold = Threshold {
    rule: Rule::Floating,
    limit: 0.04,
    minor: 0.08,
    unit: LEG_LENGTHS,
    fault: "hangs above the ground for longer than a jump would, at",
    cure: "lower the actor, or bring it down sooner",
};
const FLIGHT: Threshold = Threshold {
    rule: Rule::Flight,
    limit: 0.05,
    minor: 0.1,
    unit: LEG_LENGTHS,
    fault: "is off the arc of a thrown body by",
    cure: "rise with ease = \"out_quad\" and fall with \"in_quad\", at a steady pace over the ground, or use gait.jump",
};

/// How much longer than a thrown thing a cartoon may stay in the air: a factor, and seconds on top.
const HANG_FACTOR: f64 = 1.5;
const HANG_SECONDS: f64 = 0.25;
/// A figure with legs shorter than this is taken to be in other units than meters.
const SHORTEST_LEG: f32 = 0.15;
/// Meters a second squared.
const GRAVITY: f64 = 9.81;
/// Seconds under which a flight has no shape to speak of, and the share of its height by which any may be off.
const SHORTEST_FLIGHT: f64 = 0.2;
const LEEWAY: f32 = 0.1;
/// The share of its height by which a cartoon's jump is off when it hangs at the top on purpose.
const HANG_TIME: f32 = 0.25;
/// Leg lengths within which feet are level with each other and still, and the share of a leg's length that is standing.
const STILL: f32 = 0.03;
const STANDING: f32 = 0.8;

/// One stay in the air.
pub struct Flight {
    pub samples: Range<usize>,
    /// The greatest height of the body's lowest point.
    pub peak: Measurement,
    /// Whether it lasts longer than gravity allows.
    pub hangs: bool,
    /// Whether a game may mean that: its clip can be the middle of a fall, or sit on a chair that is not in the file.
    pub is_excused: bool,
    /// At each of its samples, the way from the body to its arc, in leg lengths along the shot's axes; empty if that is near enough, or cannot be known.
    pub to_arc: Vec<Vec3>,
}

pub fn find(trace: &Trace) -> Vec<Flight> {
    let Some(floor) = trace.floor().filter(|_| trace.has_legs()) else { return Vec::new() };
    let height = |sample: usize| floor.bottom(sample).map_or(0.0, |(_, height)| height);
    let is_airborne =
        |sample| height(sample) > FLOATING.limit && trace.shows(sample) && !intersection::is_supported(trace, sample);
    let flight = |samples: Range<usize>| {
        let peak =
            worst(samples.clone().map(|sample| Measurement { time: trace.times[sample], value: height(sample) }))?;
        let thrown = 2.0 * (2.0 * f64::from(peak.value * trace.unit.clamp(SHORTEST_LEG, 3.0)) / GRAVITY).sqrt();
        let seconds = samples.len() as f64 * trace.step();
        let hangs = samples.len() == trace.times.len() || seconds > HANG_FACTOR * thrown + HANG_SECONDS;
        let is_whole = samples.start > 0
            && samples.end < trace.times.len()
            && !trace.is_cut[samples.start - 1..samples.end].contains(&true);
        let to_arc =
            if is_whole && seconds > SHORTEST_FLIGHT { to_arc(trace, floor, &samples, peak.value) } else { Vec::new() };
        let is_excused = trace.is_recorded && !is_whole && hangs && !stands_on_nothing(trace, floor, samples.clone());
        Some(Flight { samples, peak, hangs, is_excused, to_arc })
    };
    runs(&trace.samples().map(is_airborne).collect::<Vec<_>>()).into_iter().filter_map(flight).collect()
}

fn threshold(trace: &Trace) -> Threshold {
    trace.threshold(FLIGHT, FLIGHT.limit * (trace.body.stature - 1.0), FLIGHT.minor)
}

/// An animator may have thrown the hips instead of the center of mass, and either looks right.
fn to_arc(trace: &Trace, floor: &Floor, samples: &Range<usize>, height: f32) -> Vec<Vec3> {
    let of = |point: &dyn Fn(usize) -> Vec3| {
        // Over hills, the floor's terms would bend the arc.
        let up = floor.in_shot(Vec3::Y).normalize();
        to_parabola(&samples.clone().map(|sample| point(sample) / trace.unit).collect::<Vec<_>>(), up)
    };
    let furthest = |ways: &[Vec3]| ways.iter().map(|way| way.length()).fold(0.0, f32::max);
    let of_mass = of(&|sample| trace.rig.center_of_mass(|joint| trace.position(sample, joint)));
    let of_hips = of(&|sample| trace.position(sample, trace.rig.trunk));
    let is_off = furthest(&of_mass).min(furthest(&of_hips)) > threshold(trace).limit.max(LEEWAY * height);
    if is_off { of_mass } else { Vec::new() }
}

/// The way from each of some evenly timed points to the nearest throw between the first and the last.
///
/// A throw is the straight line between them plus k s (1 − s) upward, where s runs from 0 to 1. By least squares, k is
/// the sum of each height over that line times s (1 − s), over the sum of the squares of s (1 − s).
fn to_parabola(points: &[Vec3], up: Vec3) -> Vec<Vec3> {
    let last = points.len() - 1;
    let share = |index: usize| index as f32 / last as f32;
    let to_line = |index: usize| points[0].lerp(points[last], share(index)) - points[index];
    let bulge = |index: usize| share(index) * (1.0 - share(index));
    let moment: f32 = (0..=last).map(|index| -to_line(index).dot(up) * bulge(index)).sum();
    let rise = (moment / (0..=last).map(|index| bulge(index) * bulge(index)).sum::<f32>()).max(0.0);
    (0..=last).map(|index| to_line(index) + up * rise * bulge(index)).collect()
}

/// Whether it stands as if there were a floor under it: with its legs down, and its feet level and still.
fn stands_on_nothing(trace: &Trace, floor: &Floor, samples: Range<usize>) -> bool {
    let heights =
        samples.clone().flat_map(|sample| floor.soles.iter().map(move |sole| Vec3::Y * lowest(&sole[sample])));
    let stands = |sample: usize| {
        let drop = |upper, end| floor.over(trace.position(sample, upper)).y - floor.over(trace.position(sample, end)).y;
        trace.rig.legs().all(|(_, leg, _)| drop(leg.upper, leg.end) > STANDING)
    };
    Bounds::around(heights).size().y < STILL * trace.body.stature && samples.clone().all(stands)
}

pub(super) fn check(trace: &Trace) -> Vec<Finding> {
    let flights = find(trace);
    let floating = flights.iter().filter(|flight| flight.hangs).filter_map(|flight| {
        let threshold = trace.threshold(FLOATING, 0.0, if flight.is_excused { f32::INFINITY } else { 0.12 });
        trace.judge(&threshold, Some(trace.rig.trunk), Some(flight.peak))
    });
    let off_arc = flights.iter().filter(|flight| !flight.hangs).filter_map(|flight| {
        let miss = |(sample, way): (usize, &Vec3)| Measurement { time: trace.times[sample], value: way.length() };
        let is_flat_topped = flight.to_arc.get(flight.to_arc.len() / 2)?.dot(trace.floor()?.in_shot(Vec3::Y)) > 0.0;
        let threshold = threshold(trace);
        let minor = threshold.minor.max(if is_flat_topped { HANG_TIME * flight.peak.value } else { 0.0 });
        trace.judge(
            &threshold.eased(0.0, minor.max(trace.emote_allowance())),
            Some(trace.rig.trunk),
            worst(flight.samples.clone().zip(&flight.to_arc).map(miss)),
        )
    });
    let gravest = |a: &Finding, b: &Finding| a.severity.cmp(&b.severity).then(a.value.total_cmp(&b.value));
    floating.max_by(gravest).into_iter().chain(off_arc.max_by(gravest)).collect()
}
