//! Which joints may well be wrong.
//!
//! The odds for a limb come from a logistic regression on labelled figures. A limb counted as wrong if its end was off
//! by a tenth of the figure's height, or its joints by 8% on average.

use glam::Vec2;

use super::body::{BEND, Body, END, HEAD, NECK, ROOT, is_arm, role_of};
use super::fit::Fit;
use super::parts::bones_of;
use super::search::Candidate;
use super::shape::ramp;

/// What each sign adds to the log-odds that a limb is wrong.
const PRIOR_ODDS: f32 = -3.7;
const PER_BODY_COST: f32 = 0.067;
const PER_ARM_COST: f32 = 0.13;
const PER_END_MARGIN: f32 = -0.21;
const PER_NECK_MARGIN: f32 = -0.074;
const IF_BURIED: f32 = 1.2;
/// The log-odds from which a limb is named: about one in seven.
const DOUBTFUL_ODDS: f32 = -1.8;
/// An arm that costs more is hardly in the picture, however few its rivals.
const UNSEEN_ARM_COST: f32 = 8.0;

/// How far from the best body's a rival's wrist or ankle is, and its neck, as shares of the figure's height.
const OTHER_END: f32 = 0.1;
const OTHER_NECK: f32 = 0.08;
/// Margins beyond these add no more confidence.
const SAFE_END_MARGIN: f32 = 15.0;
const SAFE_NECK_MARGIN: f32 = 20.0;
/// The neck and the head are named if a body with another neck costs less than this much more.
const CLOSE_NECK_MARGIN: f32 = 3.0;

/// In the order of the roles. The candidates are in the order of their costs.
pub fn doubtful_roles(fit: &Fit, candidates: &[Candidate]) -> [bool; 15] {
    let neck_margin = margin(fit, candidates, OTHER_NECK, |body| body.neck).min(SAFE_NECK_MARGIN);
    let mut is_doubtful = [false; 15];
    is_doubtful[NECK] = neck_margin < CLOSE_NECK_MARGIN && fit.pins.head.is_none();
    is_doubtful[HEAD] = neck_margin < CLOSE_NECK_MARGIN && fit.pins.neck.is_none();
    // With its end given, a limb is seldom far wrong.
    for limb in (0..4).filter(|&limb| fit.pins.limbs[limb][END].is_none()) {
        let arm_cost = arm_cost(limb, fit);
        let odds = odds_against(limb, fit, candidates) + PER_ARM_COST * arm_cost + PER_NECK_MARGIN * neck_margin;
        if odds > DOUBTFUL_ODDS || arm_cost > UNSEEN_ARM_COST {
            is_doubtful[role_of(limb, ROOT)] = neck_margin < CLOSE_NECK_MARGIN;
            is_doubtful[role_of(limb, BEND)] = true;
            is_doubtful[role_of(limb, END)] = true;
        }
    }
    is_doubtful
}

/// How much more the cheapest body costs that has a joint elsewhere, by a share of the figure's height.
fn margin(fit: &Fit, candidates: &[Candidate], share: f32, joint: impl Fn(&Body) -> Vec2) -> f32 {
    let is_elsewhere =
        |other: &&Candidate| joint(&other.body).distance(joint(&fit.body)) > share * fit.evidence.height();
    candidates.iter().find(is_elsewhere).map_or(f32::MAX, |rival| rival.cost - fit.cost)
}

/// How badly the picture's edges bear out an arm. Nothing for a leg, which a skirt may hide and yet be right.
fn arm_cost(limb: usize, fit: &Fit) -> f32 {
    let mut cost = 0.0;
    if is_arm(limb) {
        for bone in bones_of(&fit.body, limb) {
            bone.judge(fit.evidence, &mut cost);
        }
    }
    cost
}

fn odds_against(limb: usize, fit: &Fit, candidates: &[Candidate]) -> f32 {
    let end_margin = margin(fit, candidates, OTHER_END, |body| body.limbs[limb].joints[END]).min(SAFE_END_MARGIN);

    let own = fit.body.limbs[limb];
    let buried = ramp(fit.evidence.at(own.joints[END]).depth - own.radii[1], [0.0, 8.0]);
    PRIOR_ODDS + PER_BODY_COST * fit.cost + PER_END_MARGIN * end_margin + IF_BURIED * buried
}
