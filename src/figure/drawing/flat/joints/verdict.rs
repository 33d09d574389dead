//! Whether the picture is a humanoid at all. The search finds its best body in anything, even in an apple.

use glam::Vec2;

use super::body::{ARMS, BEND, Body, END, LEGS, TIP};
use super::edges::heading_of;
use super::evidence::Evidence;
use super::fit::Fit;
use super::shape::ramp;
use super::terms::Term;

pub fn is_humanoid(fit: &Fit) -> bool {
    let ledger = fit.ledger();
let faults = [(Term::AllHead, -3.2), (Term::OutlineLoose, 5.3), (Term::WristBent, 2.4), (Term::Lean, -0.6), (Term::HandUndrawn, -2.7), (Term::LimbAstray, -9.2), (Term::ForearmUnlikeArm, 3.1), (Term::KneeBent, -1.1), (Term::FootLifted, -2.1)];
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

/// From 0 to 1: how far the silhouette narrows under the head.
pub fn necking(body: &Body, evidence: &Evidence) -> f32 {
    let depth = |point: Vec2| evidence.at(point).depth.max(0.5);
    let chest = body.trunk().point(0.5);
    let narrowest = (1..8).map(|step| depth(body.head.center.lerp(chest, step as f32 / 8.0))).fold(f32::MAX, f32::min);
    1.0 - (narrowest / depth(body.head.center).min(depth(chest))).min(1.0)
}
pub fn legroom(e:&Evidence)->f32{let c=&e.cells; let d=c.cells().max_by(|&a,&b|c[a].depth.total_cmp(&c[b].depth)).unwrap(); (e.high.y-d.y as f32-c[d].depth)/e.height()}
pub fn more(fit:&Fit)->Vec<f32>{ let (b,e)=(&fit.body,fit.evidence); let h=e.height();
 let eye=e.eyes.iter().map(|y|y.strength*ramp(y.span/h,[0.15,0.3])*ramp((y.middle.y-e.low.y)/h,[0.3,0.45])).fold(0.0,f32::max);
 vec![fit.cost/30.0,bulk_below(0.0,e),bulk_below(0.6,e),bulk_below(0.8,e),parting(b,e)[0],parting(b,e)[1],necking(b,e),eye,((e.high.x-e.low.x)/h).min(1.3),
 LEGS.iter().map(|&l|e.at(b.limbs[l].joints[BEND]).depth/h).sum(),ARMS.iter().map(|&l|b.limbs[l].joints[TIP].y-b.neck.y).sum::<f32>()/h, b.head.radius()/h, e.at(b.pelvis).depth/h, legroom(e), if b.is_all_head{ramp(legroom(e),[0.25,0.05])}else{0.0}, ramp(legroom(e),[0.0,0.3])]}
