//! Whether the picture is a humanoid at all. The search finds its best body in anything, even in an apple.

use super::body::{BEND, Body, END, LEGS};
use super::edges::heading_of;
use super::evidence::Evidence;
use super::fit::Fit;
use super::shape::ramp;
use super::terms::Term;

pub fn is_humanoid(fit: &Fit) -> bool {
    let ledger = fit.ledger();
    let faults = [
        (Term::AllHead, -3.2),
        (Term::OutlineLoose, 5.3),
        (Term::WristBent, 2.4),
        (Term::Lean, -0.6),
        (Term::HandUndrawn, -2.7),
        (Term::LimbAstray, -9.2),
        (Term::ForearmUnlikeArm, 3.1),
        (Term::KneeBent, -1.1),
        (Term::FootLifted, -2.1),
    ];
    let by_faults: f32 = faults.iter().map(|&(term, weight)| weight * ledger.0[term as usize]).sum();
    let by_shape = 6.6 * parting(&fit.body, fit.evidence)[0] - 9.9 * bulk_below(0.0, fit.evidence);
    8.1 - 0.118 * fit.cost + by_faults + by_shape > 0.0
}

/// The radius of the largest disc in the figure whose center is below a share of its height, over that height.
pub fn bulk_below(share: f32, evidence: &Evidence) -> f32 {
    let top = evidence.low.y + share * evidence.height();
    let cells = evidence.cells.cells().filter(|cell| cell.y as f32 >= top);
    cells.map(|cell| evidence.cells[cell].depth).fold(0.0, f32::max) / evidence.height()
}

/// From 0 to 1: how much background there is between the legs, and how much of a line.
pub fn parting(body: &Body, evidence: &Evidence) -> [f32; 2] {
    let [left, right] = LEGS.map(|leg| body.limbs[leg]);
    let places = [(BEND, 0.0), (BEND, 0.35), (BEND, 0.7), (END, 0.0), (END, 0.8)];
    let (mut gap, mut line) = (0.0, 0.0);
    for (joint, place) in places {
        let [a, b] = [left, right].map(|leg| leg.bone(joint).point(place));
        let heading = heading_of((b - a).perp());
        let cells = (3..=13).map(|step| evidence.at(a.lerp(b, step as f32 / 16.0)));
        gap += cells.clone().map(|cell| ramp(cell.depth, [1.5, -0.5])).fold(0.0, f32::max);
        line += cells.map(|cell| cell.edge(heading)).fold(0.0, f32::max);
    }
    [gap, line].map(|sum| sum / places.len() as f32)
}
