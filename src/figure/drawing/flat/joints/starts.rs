//! Rough bodies to start the search from: one for each height that the neck could be at.

use glam::Vec2;

use super::body::{Body, Limb, Pins, ROOT, is_arm, side_of};
use super::evidence::Evidence;
use super::shape::Ellipse;
use crate::art::grid::center_of;

/// The heights of the neck that are tried, as shares of the figure's from its top.
const NECKS: [f32; 9] = [0.15, 0.2, 0.25, 0.31, 0.37, 0.43, 0.49, 0.55, 0.62];
/// Where the shoulders of a body that is all head are tried, in its radii from its middle.
const SHOULDERS: [Vec2; 3] = [Vec2::new(0.75, -0.65), Vec2::new(0.95, -0.25), Vec2::new(0.95, 0.2)];

pub fn starts(evidence: &Evidence, pins: &Pins) -> Vec<Body> {
    let height_at = |share: f32| evidence.low.y + share * evidence.height();
    let upright = NECKS.into_iter().map(|neck| with_neck_at(height_at(neck), evidence));
    let round = SHOULDERS.into_iter().map(|shoulder| all_head(shoulder, evidence));
    upright.chain(round).map(|body| with_limbs(body, evidence, pins)).collect()
}

/// The middle of the thickest part of the figure at one height. Of parts as thick, it is the one nearest `x`.
fn core_at(y: f32, x: f32, evidence: &Evidence) -> Vec2 {
    let merit = |point: Vec2| evidence.at(point).depth - 0.2 * (point.x - x).abs();
    let row = (0..evidence.cells.size().x).map(|x| Vec2::new(x as f32 + 0.5, y));
    row.max_by(|&a, &b| merit(a).total_cmp(&merit(b))).unwrap_or_default()
}

fn middle_x(evidence: &Evidence) -> f32 {
    evidence.probes.x.iter().sum::<f32>() / evidence.probes.x.len() as f32
}

fn with_neck_at(y: f32, evidence: &Evidence) -> Body {
    let (above, below) = (y - evidence.low.y, evidence.high.y - y);
    let chest = core_at(y + 0.2 * below, middle_x(evidence), evidence);
    let belly = core_at(y + 0.36 * below, chest.x, evidence);
    let center = core_at(y - 0.48 * above, chest.x, evidence);
    let radius = evidence.at(center).depth.clamp(0.3 * above, 0.6 * above);
    let head = Ellipse { center, radii: Vec2::new(radius, 0.46 * above), squareness: 0.2 };
    let pelvis = Vec2::new(belly.x, y + (0.38 + 0.2 * above / evidence.height()) * below);
    let girth = 0.8 * evidence.at(chest).depth.max(1.0);
    trunk(head, Vec2::new(0.5 * (chest.x + center.x), y), pelvis, girth)
}

/// The head is the largest disc in the figure.
fn all_head(shoulder: Vec2, evidence: &Evidence) -> Body {
    let cells = &evidence.cells;
    let deepest = cells.cells().max_by(|&a, &b| cells[a].depth.total_cmp(&cells[b].depth)).unwrap_or_default();
    let (center, radius) = (center_of(deepest), cells[deepest].depth.max(4.0));
    let head = Ellipse { center, radii: Vec2::splat(radius), squareness: 0.2 };
    let [neck, pelvis] = [shoulder.y - 0.15, 0.9].map(|height| center + Vec2::Y * height * radius);
    let body = trunk(head, neck, pelvis, shoulder.x * radius);
    Body { is_all_head: true, shoulder: Vec2::new(shoulder.x, 0.15) * radius, hip: 0.4 * radius, ..body }
}

fn trunk(head: Ellipse, neck: Vec2, pelvis: Vec2, girth: f32) -> Body {
    Body {
        head,
        is_all_head: false,
        neck,
        pelvis,
        girths: [girth; 2],
        shoulder: Vec2::new(girth, 0.15 * neck.distance(pelvis)),
        shrug: 0.0,
        hip: 0.55 * girth,
        skirt: None,
        limbs: [Limb::default(); 4],
    }
}

/// Hangs the arms at the sides, and stands the legs on the ground.
fn with_limbs(mut body: Body, evidence: &Evidence, pins: &Pins) -> Body {
    body.settle(pins);
    let leg = (0.85 * (evidence.high.y - body.pelvis.y)).max(4.0);
    let arm = 0.4 * (body.spine() + leg);
    for (index, limb) in body.limbs.iter_mut().enumerate() {
        let span = if is_arm(index) { Vec2::new(0.25 * side_of(index), 0.97) * arm } else { Vec2::Y * leg };
        let radius = (body.girths[0] * if is_arm(index) { 0.28 } else { 0.4 }).min(0.25 * span.y);
        let root = limb.joints[ROOT];
        *limb = Limb { joints: [0.0, 0.5, 1.0, 1.13].map(|share| root + span * share), radii: [radius; 3] };
    }
    body.settle(pins);
    body
}
