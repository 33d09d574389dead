//! A body with its cost, kept so that a small change to it is cheap to judge.

use glam::Vec2;

use super::body::{Body, Pins};
use super::colors::judge_colors;
use super::evidence::{AREA_PROBES, Evidence, OUTLINE_PROBES, PROBES};
use super::parts::{HEAD_PART, PARTS, Part, parts_of};
use super::prior::judge_prior;
use super::shape::{greater, lesser};
use super::terms::{Cost, Ledger, Tally, Term};

/// Outside the head, distances count for this share, so that hats, ears and hair do not call for an arm.
const HAIR_DISCOUNT: f32 = 0.45;
/// How far out that holds, in the head's radii.
const HAIR_LENGTH: f32 = 1.0;
/// The distances in cells from which a point of the outline is off the body's, is missed altogether, and from which a
/// point of the area is bare.
const LOOSE: f32 = 3.0;
const MISSED: f32 = 14.0;
const BARE: f32 = 5.0;
/// Sums are kept in this many lanes, which fixes their order and lets them use SIMD.
const LANES: usize = 16;

/// Coverage is the slowest thing to judge, and a small change seldom gains more than this by it.
const LARGEST_GAIN: f32 = 1.5;

type Distances = [f32; PROBES];

#[derive(Clone, Copy)]
struct Measured {
    part: Part,
    cost: f32,
    /// From each probe.
    distances: Distances,
}

pub struct Fit<'a> {
    pub evidence: &'a Evidence,
    pub pins: &'a Pins,
    pub body: Body,
    pub cost: f32,
    /// Whether the terms that compare a limb with its fellow count. Adopt a body after changing this.
    pub counts_symmetry: bool,
    /// The part of the cost that comes from `judge_coverage`.
    coverage: f32,
    /// Two copies of each part: the body's, and the one last tried.
    measured: Vec<[Measured; 2]>,
    current: [usize; PARTS],
}

impl<'a> Fit<'a> {
    pub fn new(evidence: &'a Evidence, pins: &'a Pins, body: Body) -> Self {
        let absent = Measured { part: Part::Absent, cost: 0.0, distances: [f32::MAX; PROBES] };
        let measured = vec![[absent; 2]; PARTS];
        let mut fit = Self {
            evidence,
            pins,
            body,
            cost: f32::MAX,
            counts_symmetry: true,
            coverage: 0.0,
            measured,
            current: [0; PARTS],
        };
        fit.adopt(body);
        fit
    }

    /// Takes a body whatever it costs.
    pub fn adopt(&mut self, body: Body) {
        self.offer(body, f32::INFINITY);
    }

    /// Takes a body if it costs less than `limit`.
    pub fn offer(&mut self, mut body: Body, limit: f32) {
        body.settle(self.pins);
        let is_hopeless = |cost: f32| cost + self.coverage - LARGEST_GAIN > limit;
        let parts = parts_of(&body);
        let mut chosen = self.current;
        let mut whole = Cost::default();
        judge_prior(&body, self.evidence, self.pins, &mut whole);
        judge_colors(&body, self.evidence, &mut whole);
        let mut cost = whole.others + if self.counts_symmetry { whole.symmetry } else { 0.0 };
        for ((part, copies), chosen) in parts.iter().zip(&mut self.measured).zip(&mut chosen) {
            if copies[*chosen].part != *part {
                *chosen ^= 1;
                let spare = &mut copies[*chosen];
                (spare.part, spare.cost) = (*part, 0.0);
                part.judge(self.evidence, &mut spare.cost);
            }
            cost += copies[*chosen].cost;
        }
        if is_hopeless(cost) {
            return;
        }
        for index in (0..PARTS).filter(|&index| chosen[index] != self.current[index]) {
            parts[index].measure(&self.evidence.probes, &mut self.measured[index][chosen[index]].distances);
        }
        let mut coverage = 0.0;
        judge_coverage(&body, self.distances(chosen), &mut coverage);
        if cost + coverage < limit {
            (self.body, self.cost, self.coverage, self.current) = (body, cost + coverage, coverage, chosen);
        }
    }

    /// From the nearest part of the body; negative inside it.
    pub fn distance_to(&self, point: Vec2) -> f32 {
        let parts = self.measured.iter().zip(self.current).map(|(copies, current)| copies[current].part);
        parts.map(|part| part.distance(point)).fold(f32::MAX, lesser)
    }

    /// The cost, term by term.
    pub fn ledger(&self) -> Ledger {
        let mut ledger = Ledger::default();
        judge_prior(&self.body, self.evidence, self.pins, &mut ledger);
        judge_colors(&self.body, self.evidence, &mut ledger);
        for part in parts_of(&self.body) {
            part.judge(self.evidence, &mut ledger);
        }
        judge_coverage(&self.body, self.distances(self.current), &mut ledger);
        ledger
    }

    fn distances(&self, chosen: [usize; PARTS]) -> [&Distances; PARTS] {
        std::array::from_fn(|index| &self.measured[index][chosen[index]].distances)
    }
}

/// The body's outline should follow the picture's, and its parts should cover the area within.
fn judge_coverage(body: &Body, parts: [&Distances; PARTS], tally: &mut impl Tally) {
    let hair = if body.is_all_head { 0.0 } else { HAIR_LENGTH * body.head.radius() };
    let [mut loose, mut missed, mut bare] = [[0.0; LANES]; 3];
    for start in (0..PROBES).step_by(LANES) {
        let head = &parts[HEAD_PART][start..start + LANES];
        let discount = |distance: f32| (1.0 - HAIR_DISCOUNT) * lesser(greater(distance, 0.0), hair);
        let mut nearest: [f32; LANES] = std::array::from_fn(|lane| head[lane] - discount(head[lane]));
        for part in &parts[HEAD_PART + 1..] {
            for (nearest, &distance) in nearest.iter_mut().zip(&part[start..start + LANES]) {
                *nearest = lesser(*nearest, distance);
            }
        }
        if start < OUTLINE_PROBES {
            for lane in 0..LANES {
                loose[lane] += lesser(nearest[lane].abs(), LOOSE);
                missed[lane] += lesser(greater(nearest[lane].abs(), LOOSE), MISSED) - LOOSE;
            }
        } else {
            for lane in 0..LANES {
                bare[lane] += lesser(greater(nearest[lane], 0.0), BARE);
            }
        }
    }
    tally.add(Term::OutlineLoose, loose.iter().sum::<f32>() / (LOOSE * OUTLINE_PROBES as f32));
    tally.add(Term::OutlineMissed, missed.iter().sum::<f32>() / ((MISSED - LOOSE) * OUTLINE_PROBES as f32));
    tally.add(Term::AreaBare, bare.iter().sum::<f32>() / (BARE * AREA_PROBES as f32));
}
