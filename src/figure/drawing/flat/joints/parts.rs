//! A body's parts, and how well the edges of the picture bear out each by itself.

use glam::Vec2;

use super::body::{BEND, Body, END, ROOT, TRUNK_ROUNDNESS, is_arm};
use super::edges::heading_of;
use super::evidence::{Evidence, Probes};
use super::shape::{Ellipse, Taper, ramp};
use super::terms::{Tally, Term};

/// The head, the trunk, the skirt, and three bones for each limb.
pub const PARTS: usize = 15;
/// The head's place among them.
pub const HEAD_PART: usize = 0;

/// The height of a hem that hides nothing.
const NO_HEM: f32 = f32::MIN;
/// How well drawn a side is taken to be where a skirt hides it.
const HIDDEN_SIDE: f32 = 0.5;
/// Points around a circle, from the right by way of the bottom.
const AROUND: [Vec2; 16] = {
    let quarter = [Vec2::X, Vec2::new(0.924, 0.383), Vec2::new(0.707, 0.707), Vec2::new(0.383, 0.924)];
    let mut points = [Vec2::ZERO; 16];
    let mut index = 0;
    while index < 16 {
        points[index] = if index < 4 { quarter[index] } else { Vec2::new(-points[index - 4].y, points[index - 4].x) };
        index += 1;
    }
    points
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Absent,
    Head(Ellipse),
    Trunk(Taper),
    Skirt(Taper),
    /// From `joint` to the next. A skirt hides what is above the height `hem`.
    Bone {
        shape: Taper,
        is_arm: bool,
        joint: usize,
        hem: f32,
    },
}

pub fn parts_of(body: &Body) -> [Part; PARTS] {
    let mut parts = [Part::Absent; PARTS];
    parts[HEAD_PART] = Part::Head(body.head);
    parts[1] = if body.is_all_head { Part::Absent } else { Part::Trunk(body.trunk()) };
    parts[2] = body.skirt_shape().map_or(Part::Absent, Part::Skirt);
    for (limb, bones) in parts[3..].chunks_mut(3).enumerate() {
        bones.copy_from_slice(&bones_of(body, limb));
    }
    parts
}

pub fn bones_of(body: &Body, limb: usize) -> [Part; 3] {
    let hem = if is_arm(limb) { NO_HEM } else { body.skirt_shape().map_or(NO_HEM, |skirt| skirt.ends[1].y) };
    [ROOT, BEND, END].map(|joint| Part::Bone { shape: body.limbs[limb].bone(joint), is_arm: is_arm(limb), joint, hem })
}

impl Part {
    /// As [`Self::distance`], from every probe at once.
    pub fn measure(&self, probes: &Probes, distances: &mut [f32]) {
        fn fill(probes: &Probes, distances: &mut [f32], distance: impl Fn(f32, f32) -> f32) {
            for ((slot, &x), &y) in distances.iter_mut().zip(&probes.x).zip(&probes.y) {
                *slot = distance(x, y);
            }
        }
        match *self {
            Self::Absent => distances.fill(f32::MAX),
            Self::Head(shape) => fill(probes, distances, shape.distance()),
            Self::Trunk(shape) => fill(probes, distances, shape.trapezoid_distance(TRUNK_ROUNDNESS)),
            Self::Skirt(shape) => fill(probes, distances, shape.trapezoid_distance(0.0)),
            Self::Bone { shape, .. } => fill(probes, distances, shape.capsule_distance()),
        }
    }

    pub fn distance(&self, Vec2 { x, y }: Vec2) -> f32 {
        match *self {
            Self::Absent => f32::MAX,
            Self::Head(shape) => shape.distance()(x, y),
            Self::Trunk(shape) => shape.trapezoid_distance(TRUNK_ROUNDNESS)(x, y),
            Self::Skirt(shape) => shape.trapezoid_distance(0.0)(x, y),
            Self::Bone { shape, .. } => shape.capsule_distance()(x, y),
        }
    }

    pub fn judge(&self, evidence: &Evidence, tally: &mut impl Tally) {
        match *self {
            Self::Absent => {}
            Self::Head(shape) => judge_head(shape, evidence, tally),
            Self::Trunk(shape) => {
                let sides = Sides::along(shape, &[0.25, 0.4, 0.55, 0.7, 0.85], NO_HEM, evidence);
                let waist = [0.68, 0.74, 0.8].map(|place| edge_across(shape, place, evidence));
                tally.add(Term::Waistless, 1.0 - waist.into_iter().fold(0.0, f32::max));
                tally.add(Term::TrunkUndrawn, 1.0 - sides.drawn);
                tally.add(Term::TrunkSpill, sides.spill + sides.astray);
            }
            Self::Skirt(shape) => {
                let sides = Sides::along(shape, &[0.3, 0.5, 0.7, 0.9], NO_HEM, evidence);
                tally.add(Term::SkirtUndrawn, 2.0 - sides.drawn - edge_across(shape, 1.0, evidence));
                tally.add(Term::TrunkSpill, sides.spill + sides.astray);
            }
            Self::Bone { shape, joint: END, is_arm, .. } => judge_extremity(shape, is_arm, evidence, tally),
            Self::Bone { shape, is_arm, joint, hem } => judge_bone(shape, is_arm, joint, hem, evidence, tally),
        }
    }
}

/// Means along a part, each from 0 to 1.
#[derive(Default)]
struct Sides {
    drawn: f32,
    /// As `drawn`, of the worse side at each place.
    both_drawn: f32,
    free: f32,
    spill: f32,
    /// How far the axis lies out in the background.
    astray: f32,
    /// Whether a line runs along the axis, as it does where one capsule lies over two things.
    split: f32,
}

impl Sides {
    #[inline]
    fn along(shape: Taper, places: &[f32], hem: f32, evidence: &Evidence) -> Self {
        let direction = shape.direction();
        let (span, widening) = (shape.ends[1] - shape.ends[0], shape.radii[1] - shape.radii[0]);
        let outwards = [direction.perp(), -direction.perp()];
        let headings = outwards.map(|outward| heading_of(span + outward * widening));
        let (heading, share) = (heading_of(direction), 1.0 / places.len() as f32);
        let mut sides = Self::default();
        for &place in places {
            let (point, radius) = (shape.point(place), shape.radius(place));
            let a = evidence.side(point, outwards[0], radius, headings[0]);
            let b = evidence.side(point, outwards[1], radius, headings[1]);
            let axis = evidence.at(point);
            sides.spill += share * 0.5 * (a.spill + b.spill);
            sides.astray += share * ramp(-axis.depth, [0.0, 3.0]);
            if point.y < hem {
                sides.drawn += share * HIDDEN_SIDE;
                sides.both_drawn += share * HIDDEN_SIDE;
                continue;
            }
            sides.drawn += share * 0.5 * (a.drawn + b.drawn);
            sides.both_drawn += share * a.drawn.min(b.drawn);
            sides.free += share * 0.5 * (a.free + b.free);
            sides.split += share * axis.edge(heading) * (1.0 - a.free * b.free);
        }
        sides
    }
}

/// From 0 to 1: whether an edge crosses a part at one place along it.
fn edge_across(shape: Taper, place: f32, evidence: &Evidence) -> f32 {
    let across = shape.direction().perp();
    let (point, half, heading) = (shape.point(place), across * shape.radius(place), heading_of(across));
    [-0.7, -0.25, 0.25, 0.7].iter().map(|&offset| evidence.at(point + half * offset).edge(heading)).sum::<f32>() / 4.0
}

fn judge_head(shape: Ellipse, evidence: &Evidence, tally: &mut impl Tally) {
    let eyes = evidence.eyes.iter().map(|eyes| eyes.suit(&shape)).fold(0.0, f32::max);
    tally.add(Term::Eyeless, 1.0 - eyes);
    let share = 1.0 / AROUND.len() as f32;
    for unit in AROUND {
        let cell = evidence.at(shape.point(unit));
        let undrawn = 1.0 - cell.edge(heading_of(unit.perp() * shape.radii));
        tally.add(if unit.y > 0.5 { Term::ChinUndrawn } else { Term::HeadUndrawn }, share * undrawn);
        let inner = evidence.at(shape.center + 0.45 * unit * shape.radii);
        tally.add(Term::FaceBlank, share * (1.0 - inner.edge(0)));
        tally.add(Term::HeadSpill, share * ramp(-cell.depth, [0.5, 5.0]));
    }
}

fn judge_bone(shape: Taper, is_arm: bool, joint: usize, hem: f32, evidence: &Evidence, tally: &mut impl Tally) {
    // The first third of a limb merges with the trunk.
    let places = if joint == ROOT { [0.35, 0.55, 0.75, 0.95] } else { [0.15, 0.4, 0.65, 0.9] };
    let sides = Sides::along(shape, &places, hem, evidence);
    let undrawn = match (is_arm, joint) {
        (true, BEND) => Term::ForearmUndrawn,
        (true, _) => Term::UpperArmUndrawn,
        (false, BEND) => Term::ShinUndrawn,
        (false, _) => Term::ThighUndrawn,
    };
    tally.add(undrawn, 1.0 - 0.5 * (sides.drawn + sides.both_drawn));
    tally.add(if is_arm { Term::ArmEnclosed } else { Term::LegEnclosed }, 1.0 - sides.free);
    tally.add(if is_arm { Term::ArmSplit } else { Term::LegSplit }, sides.split);
    tally.add(Term::LimbSpill, sides.spill);
    tally.add(Term::LimbAstray, sides.astray);
}

/// A hand or a foot has an edge all around its end.
fn judge_extremity(shape: Taper, is_arm: bool, evidence: &Evidence, tally: &mut impl Tally) {
    let direction = shape.direction();
    let turns = [AROUND[12], AROUND[14], AROUND[0], AROUND[2], AROUND[4]];
    let share = 1.0 / turns.len() as f32;
    for outward in turns.map(|turn| direction.rotate(turn)) {
        let side = evidence.side(shape.ends[1], outward, shape.radii[1], heading_of(outward.perp()));
        tally.add(if is_arm { Term::HandUndrawn } else { Term::FootUndrawn }, share * (1.0 - side.drawn));
        tally.add(if is_arm { Term::HandEnclosed } else { Term::FootEnclosed }, share * (1.0 - side.free));
        tally.add(Term::LimbSpill, 0.5 * share * side.spill);
    }
    for place in [0.5, 1.0] {
        tally.add(Term::LimbAstray, 0.25 * ramp(-evidence.at(shape.point(place)).depth, [0.0, 3.0]));
    }
}
