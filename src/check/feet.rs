//! Feet on the ground: when they are down, how they slide, and whether they step sideways.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::floor::{Floor, lowest};
use super::threshold::{LEG_LENGTHS, Measurement, Threshold, worst};
use super::trace::Trace;
use super::{Finding, Severity};
use crate::base::{Bounds, math};
use crate::motion::signal::runs;
use crate::rig::{JointId, LimbJoints};
use crate::scene::Rule;

const SLIDE: Threshold = Threshold {
    rule: Rule::FootSlide,
    limit: 0.02,
    minor: 0.05,
    unit: LEG_LENGTHS,
    fault: "slides along the ground by",
    cure: "let a gait carry the actor instead of keying its position, or freeze the foot with ik",
};
const SIDESTEP: Threshold = Threshold {
    rule: Rule::Sidestep,
    limit: 55.0,
    minor: 0.0,
    unit: "degrees",
    fault: "steps along the line of its shoulders, off its facing by",
    cure: "swing legs with rx, and face the way of travel",
};

/// Leg lengths above the floor within which a foot is on it: for written motion, and for recorded.
const TOUCHING: f32 = 0.005;
const RECORDED_TOUCHING: f32 = 0.012;
/// A capture's floor is uneven. It is looked for within so many seconds, and so many leg lengths of its usual level.
const NEARBY: f64 = 0.5;
const UNEVENNESS: f32 = 0.05;
/// The share at each end of a recorded stance that is landing or leaving, and the most seconds that this lasts.
const RECORDED_ENDS: f32 = 0.15;
const LONGEST_END: f64 = 0.08;
/// Leg lengths above a sole's lowest point within which another of its points may bear weight.
const BEARING: f32 = 0.02;
/// Leg lengths of travel under which a figure that steps is on a treadmill, and a second under which its belt is still.
const TREADMILL_TRAVEL: f32 = 0.5;
const SLOWEST_BELT: f32 = 0.2;
/// The most of its time that a foot which steps is down.
const LONGEST_DUTY: f32 = 0.9;
/// A person's leg lengths a second over which a foot that moves while another holds is a shuffle, and not a slip.
const SHUFFLE: f32 = 0.8;

/// The share of its slide by which a foot has as good as arrived.
const ARRIVED: f32 = 0.9;
/// Leg lengths that each foot must move sideways for that to be a step.
const LEAST_SIDESTEP: f32 = 0.5;

/// How one foot meets the ground.
pub struct Footfall {
    /// The samples from which it stays down to the next, stance by stance.
    stances: Vec<Range<usize>>,
    /// The same without the moments of landing and leaving.
    pub firm: Vec<Range<usize>>,
    /// From each sample to the next, its move over the ground in leg lengths.
    pub slips: Vec<Vec2>,
}

impl Footfall {
    fn new(trace: &Trace, sole: &[Vec<Vec3>], levels: &[f32]) -> Self {
        let touching = if trace.is_recorded { RECORDED_TOUCHING * trace.body.stature } else { TOUCHING };
        let touches = |sample: usize| lowest(&sole[sample]) < levels[sample] + touching && trace.shows(sample);
        let stays: Vec<bool> =
            (1..sole.len()).map(|next| touches(next - 1) && touches(next) && !trace.is_cut[next - 1]).collect();
        // It moves as its stillest low point does, so that rolling is free.
        let slip = |pair: &[Vec<Vec3>]| {
            let low = lowest(&pair[0]) + BEARING;
            let moves = pair[0]
                .iter()
                .zip(&pair[1])
                .filter(|(before, _)| before.y <= low)
                .map(|(before, after)| (after - before).xz());
            moves.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
        };
        let mut footfall = Self { stances: Vec::new(), firm: Vec::new(), slips: sole.windows(2).map(slip).collect() };
        footfall.set_stances(trace, &stays);
        footfall
    }

    fn set_stances(&mut self, trace: &Trace, stays: &[bool]) {
        let firm = |stance: &Range<usize>| {
            let end = ((stance.len() as f32 * RECORDED_ENDS) as usize).min((LONGEST_END / trace.step()) as usize);
            if trace.is_recorded { stance.start + end..stance.end - end } else { stance.clone() }
        };
        self.stances = runs(stays);
        self.firm = self.stances.iter().map(firm).collect();
    }

    pub fn is_down(&self, sample: usize) -> bool {
        self.stances
            .get(self.stances.partition_point(|stance| stance.end <= sample))
            .is_some_and(|stance| stance.start <= sample)
    }

    /// Whether another foot is down, and much stiller than it.
    pub fn is_relieved(&self, feet: &[Self], sample: usize) -> bool {
        feet.iter()
            .any(|other| other.is_down(sample) && other.slips[sample].length() < 0.5 * self.slips[sample].length())
    }

    /// How far it has drifted by each sample of one stance, counting only some of its slips.
    fn drifts(&self, stance: usize, counts: impl Fn(usize) -> bool) -> impl Iterator<Item = (usize, f32)> {
        self.firm[stance].clone().scan(Vec2::ZERO, move |drift, sample| {
            *drift += if counts(sample) { self.slips[sample] } else { Vec2::ZERO };
            Some((sample + 1, drift.length()))
        })
    }

    /// The furthest that it drifts in a stance, if that is far enough to be a finding.
    pub fn slide(&self, stance: usize) -> Option<f32> {
        self.drifts(stance, |_| true).map(|(_, drift)| drift).reduce(f32::max).filter(|&drift| drift > SLIDE.limit)
    }
}

/// For each leg. On a treadmill, slips are against its belt; the second value says whether it is one.
pub fn footfalls(trace: &Trace, floor: &Floor) -> (Vec<Footfall>, bool) {
    let levels = local_levels(trace, floor);
    let mut feet: Vec<Footfall> = floor.soles.iter().map(|sole| Footfall::new(trace, sole, &levels)).collect();
    let Some(belt) = belt_slip(trace, floor, &feet) else { return (feet, false) };
    for foot in &mut feet {
        // A foot that scuffs the belt on its way forward is not standing on it.
        let stays = (0..foot.slips.len())
            .map(|sample| foot.is_down(sample) && (!trace.is_recorded || foot.slips[sample].dot(belt) > 0.0));
        foot.set_stances(trace, &stays.collect::<Vec<_>>());
        foot.slips.iter_mut().for_each(|slip| *slip -= belt);
    }
    (feet, true)
}

/// The height of the floor at each sample.
fn local_levels(trace: &Trace, floor: &Floor) -> Vec<f32> {
    if !trace.is_recorded || !trace.rig.has_bare_feet() {
        return vec![0.0; trace.times.len()];
    }
    let heights: Vec<f32> = trace.samples().map(|sample| floor.lowest_foot(sample)).collect();
    let reach = (NEARBY / trace.step()) as usize;
    let level = |sample: usize| {
        let nearby = &heights[sample.saturating_sub(reach)..(sample + reach).min(heights.len() - 1) + 1];
        Some(nearby.iter().copied().fold(f32::MAX, f32::min))
            .filter(|&level| level < UNEVENNESS)
            .unwrap_or(0.0)
            .max(0.0)
    };
    trace.samples().map(level).collect()
}

/// A figure that steps and gets nowhere is on a treadmill, whose speed its planted feet should all share.
/// In leg lengths a sample.
fn belt_slip(trace: &Trace, floor: &Floor, feet: &[Footfall]) -> Option<Vec2> {
    let path = trace.samples().map(|sample| floor.over(trace.position(sample, trace.rig.trunk)));
    let steps = |foot: &Footfall| {
        foot.stances.iter().map(Range::len).sum::<usize>() as f32 <= LONGEST_DUTY * foot.slips.len() as f32
    };
    if !feet.iter().all(steps) || Bounds::around(path).size().xz().length() > TREADMILL_TRAVEL * trace.body.stature {
        return None;
    }
    let slips = || feet.iter().flat_map(|foot| foot.firm.iter().cloned().flatten().map(|sample| foot.slips[sample]));
    let belt = Vec2::from([0, 1].map(|axis| math::median(slips().map(|slip| slip[axis])).unwrap_or_default()));
    (belt.length() > SLOWEST_BELT * trace.step() as f32).then_some(belt)
}

pub(super) fn check(trace: &Trace) -> Vec<Finding> {
    let Some(floor) = trace.floor().filter(|_| trace.has_legs()) else { return Vec::new() };
    let (feet, is_on_treadmill) = footfalls(trace, floor);
    let slides = trace.rig.legs().zip(&feet).filter_map(|((_, leg, _), foot)| {
        let furthest = |counts: &dyn Fn(usize) -> bool| {
            let drifts = || (0..foot.firm.len()).flat_map(|stance| foot.drifts(stance, counts));
            let value = drifts().map(|(_, drift)| drift).reduce(f32::max)?;
            // A foot that has slid stays where it is, so the time is that at which it gets there.
            let (sample, _) = drifts().find(|&(_, drift)| drift >= ARRIVED * value)?;
            Some(Measurement { time: trace.times[sample], value })
        };
        let threshold = trace.threshold(SLIDE, 0.0, if is_on_treadmill { 0.4 } else { 0.2 });
        let whole = trace.judge(&threshold, Some(leg.end), furthest(&|_| true))?;
        if !trace.is_recorded {
            return Some(whole);
        }
        let telling = trace.judge(&threshold, Some(leg.end), furthest(&|sample| tells(trace, &feet, foot, sample)));
        Some(telling.filter(Finding::is_fault).unwrap_or(Finding { severity: Severity::Minor, ..whole }))
    });
    // A game has clips for strafing.
    let sideways = trace.judge(&trace.threshold(SIDESTEP, 0.0, 180.0), Some(trace.rig.trunk), sidestep(trace, floor));
    slides.chain(sideways).collect()
}

/// Whether a slip reads as a mistake. Animators shuffle a foot to a new stance, and let the feet go in a fall. What
/// looks wrong is a foot that creeps, or a figure that stands and has no foot that holds.
fn tells(trace: &Trace, feet: &[Footfall], foot: &Footfall, sample: usize) -> bool {
    let speed = foot.slips[sample].length() / trace.step() as f32;
    trace.is_on_feet(sample) && (!foot.is_relieved(feet, sample) || speed < SHUFFLE * trace.body.stature)
}

/// The angle between the way a humanoid faces and the way its feet mostly move, if both take real steps.
fn sidestep(trace: &Trace, floor: &Floor) -> Option<Measurement> {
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
