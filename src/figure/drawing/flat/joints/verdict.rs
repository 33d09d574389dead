//! Whether the picture is a humanoid at all. The search finds its best body in anything, even in an apple.
//!
//! The odds come from a logistic regression on figures, and on heads, busts and objects.

use super::body::{BEND, Body, END, LEGS};
use super::edges::heading_of;
use super::evidence::Evidence;
use super::eyes::Eyes;
use super::fit::Fit;
use super::shape::ramp;
use super::terms::Term;

/// What each sign adds to the log-odds of a humanoid.
const PRIOR_ODDS: f32 = 6.4;
const PER_COST: f32 = -0.053;
const IF_GAP_PARTS_LEGS: f32 = 4.1;
const IF_LINE_PARTS_LEGS: f32 = 2.9;
const PER_LEGROOM: f32 = 1.8;
const PER_BULK: f32 = -8.1;
const IF_EYES_ARE_HIGH: f32 = 2.1;
/// What passes for the legs of a cat's head is its whiskers.
const IF_ALL_HEAD_AND_LEGLESS: f32 = -4.4;
const PER_FAULT: [(Term, f32); 7] = [
    (Term::HandUndrawn, -1.15),
    (Term::HandGoesOn, -4.9),
    (Term::FootEnclosed, -2.9),
    (Term::LimbAstray, -7.1),
    (Term::AllHead, -1.2),
    (Term::ChinUndrawn, -7.5),
    (Term::LegsUnlike, -0.65),
];

/// With more bulk than this and no legroom, a picture has no limbs.
const LUMP_BULK: f32 = 0.38;
/// The legroom at which a figure begins to have no legs, and has none.
const LEGLESS: [f32; 2] = [0.25, 0.05];

/// Whether the picture is so plainly one lump that there is no need to search it.
pub fn is_lump(evidence: &Evidence) -> bool {
    let [bulk, legroom] = bulk_and_legroom(evidence);
    bulk > LUMP_BULK && legroom < LEGLESS[1]
}

pub fn is_humanoid(fit: &Fit) -> bool {
    let (body, evidence, ledger) = (&fit.body, fit.evidence, fit.ledger());
    let by_faults: f32 = PER_FAULT.iter().map(|&(term, odds)| odds * ledger.amount(term)).sum();
    let [gap, line] = parting(body, evidence);
    let [bulk, legroom] = bulk_and_legroom(evidence);
    let legless = if body.is_all_head { ramp(legroom, LEGLESS) } else { 0.0 };
    let by_legs =
        IF_GAP_PARTS_LEGS * gap + IF_LINE_PARTS_LEGS * line + PER_LEGROOM * legroom + IF_ALL_HEAD_AND_LEGLESS * legless;
    let by_picture = PER_BULK * bulk + IF_EYES_ARE_HIGH * high_eyes(evidence);
    PRIOR_ODDS + PER_COST * fit.cost + by_faults + by_legs + by_picture > 0.0
}

/// The radius of the largest disc in the figure, and what is below that disc, as shares of the figure's height.
fn bulk_and_legroom(evidence: &Evidence) -> [f32; 2] {
    let (center, radius) = evidence.largest_disc();
    [radius, evidence.high.y - center.y - radius].map(|length| length / evidence.height())
}

/// From 0 to 1: whether there are eyes near the top and close together, which leaves room for a body under the head.
fn high_eyes(evidence: &Evidence) -> f32 {
    let is_high = |eyes: &Eyes| {
        let [span, depth] = [eyes.span, eyes.middle.y - evidence.low.y].map(|length| length / evidence.height());
        eyes.strength * ramp(span, [0.25, 0.15]) * ramp(depth, [0.45, 0.33])
    };
    evidence.eyes.iter().map(is_high).fold(0.0, f32::max)
}

/// Each from 0 to 1: how much of the way from the knees down the legs have background between them, and any edge.
fn parting(body: &Body, evidence: &Evidence) -> [f32; 2] {
    let places = [(BEND, 0.0), (BEND, 0.35), (BEND, 0.7), (END, 0.0), (END, 0.8)];
    let (mut gap, mut line) = (0.0, 0.0);
    for (joint, place) in places {
        let [left, right] = LEGS.map(|leg| body.limbs[leg].bone(joint).point(place));
        let heading = heading_of((right - left).perp());
        let between = (3..=13).map(|sixteenths| evidence.at(left.lerp(right, sixteenths as f32 / 16.0)));
        gap += between.clone().map(|cell| ramp(cell.depth, [1.5, -0.5])).fold(0.0, f32::max);
        line += between.map(|cell| cell.edge(heading)).fold(0.0, f32::max);
    }
    [gap, line].map(|sum| sum / places.len() as f32)
}
