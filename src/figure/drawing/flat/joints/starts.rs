//! Rough bodies to start the search from: one for each place that the head could be in.

use glam::Vec2;

use super::body::{ARMS, Body, Limb, Pins, ROOT, is_arm, side_of};
use super::evidence::Evidence;
use super::shape::Ellipse;

/// The heights of the neck that are tried, as shares of the figure's from its top.
const NECKS: [f32; 9] = [0.15, 0.2, 0.25, 0.31, 0.37, 0.43, 0.49, 0.55, 0.62];
/// Where the shoulders of a body that is all head are tried, in its radii from its middle.
const SHOULDERS: [Vec2; 3] = [Vec2::new(0.75, -0.65), Vec2::new(0.95, -0.25), Vec2::new(0.95, 0.2)];

/// The radii that are tried for a head whose place is given, as shares of the figure's height.
const HEAD_RADII: [f32; 7] = [0.06, 0.08, 0.11, 0.14, 0.18, 0.22, 0.27];
/// The trunk's share of the figure's thickness, tried by turns: arms at the sides take some of that, and others none.
const GIRTHS: [f32; 2] = [0.75, 1.15];
/// A head's radius over the distance between its eyes.
const HEAD_PER_EYE_SPAN: f32 = 1.35;

pub fn starts(evidence: &Evidence, pins: &Pins) -> Vec<Body> {
    let upright = heads(evidence, pins).into_iter().zip(GIRTHS.into_iter().cycle());
    let upright = upright.map(|(head, girth)| under_head(head, girth, evidence));
    let round = SHOULDERS.into_iter().map(|shoulder| all_head(shoulder, evidence));
    upright.chain(round).map(|body| with_limbs(body, evidence, pins)).collect()
}

fn heads(evidence: &Evidence, pins: &Pins) -> Vec<Ellipse> {
    let shoulders = pins.limbs[ARMS[0]][ROOT].zip(pins.limbs[ARMS[1]][ROOT]);
    let chin = pins.head.or(pins.neck).or(shoulders.map(|(left, right)| left.midpoint(right)));
    let mut heads = match chin {
        Some(chin) => {
            let radii = HEAD_RADII.map(|share| share * evidence.height());
            radii.map(|radius| disc(chin - Vec2::Y * radius, radius)).to_vec()
        }
        None => NECKS.map(|neck| head_above(neck * evidence.height(), evidence)).to_vec(),
    };
    heads.extend(evidence.eyes.first().map(|eyes| disc(eyes.middle, HEAD_PER_EYE_SPAN * eyes.span)));
    heads
}

fn disc(center: Vec2, radius: f32) -> Ellipse {
    Ellipse { center, radii: Vec2::splat(radius), squareness: 0.2 }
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

/// A head that fills the top of the figure, down to a depth.
fn head_above(depth: f32, evidence: &Evidence) -> Ellipse {
    let center = core_at(evidence.low.y + 0.52 * depth, middle_x(evidence), evidence);
    let half_width = evidence.at(center).depth.clamp(0.3 * depth, 0.6 * depth);
    Ellipse { radii: Vec2::new(half_width, 0.46 * depth), ..disc(center, 0.0) }
}

fn under_head(head: Ellipse, girth: f32, evidence: &Evidence) -> Body {
    let y = head.center.y + 1.05 * head.radii.y;
    let below = (evidence.high.y - y).max(8.0);
    let chest = core_at(y + 0.2 * below, head.center.x, evidence);
    let belly = core_at(y + 0.36 * below, chest.x, evidence);
    // The larger the head, the shorter the legs.
    let pelvis = Vec2::new(belly.x, y + (0.58 - 0.2 * below / evidence.height()).max(0.38) * below);
    let girth = girth * evidence.at(chest).depth.max(1.0);
    trunk(head, Vec2::new(0.5 * (chest.x + head.center.x), y), pelvis, girth)
}

/// The head is the largest disc in the figure.
fn all_head(shoulder: Vec2, evidence: &Evidence) -> Body {
    let (center, radius) = evidence.largest_disc();
    let radius = radius.max(4.0);
    let head = disc(center, radius);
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
