//! Refines a body by small random changes, with simulated annealing.

use glam::Vec2;

use super::body::{ARMS, BEND, Body, END, LEGS, Limb, TIP};
use super::fit::Fit;

/// The sizes of the changes, in cells. Each is as likely as the others.
const STEPS: [f32; 4] = [1.0, 2.0, 4.0, 8.0];
/// A radius changes by this share of a step.
const RADIUS_STEP: f32 = 0.35;
/// The least fall in cost for which a change is tried again.
const WORTH_REPEATING: f32 = 0.1;

/// A linear congruential generator, with Knuth's constants.
pub struct Random(pub u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        self.0
    }

    /// For another generator, whose numbers are not this one's next.
    fn seed(&mut self) -> u64 {
        self.next().rotate_left(32)
    }

    /// From 0 up to 1.
    fn unit(&mut self) -> f32 {
        (self.next() >> 40) as f32 / (1 << 24) as f32
    }

    fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f32) as usize
    }

    fn step(&mut self) -> Vec2 {
        (2.0 * Vec2::new(self.unit(), self.unit()) - 1.0) * STEPS[self.below(STEPS.len())]
    }
}

/// What may change.
#[derive(Clone, Copy)]
pub enum Scope {
    Whole,
    Trunk,
    Limb(usize),
}

/// Takes any change that costs less than a threshold, which falls from `heat` to nothing (Dueck and Scheuer, 1990).
pub fn anneal(fit: &mut Fit, scope: Scope, tries: usize, heat: f32, random: &mut Random) {
    let mut repeat = None;
    for left in (0..tries).rev() {
        // A change that helped is likely to help again, so its random numbers are used once more.
        let seed = repeat.unwrap_or_else(|| random.seed());
        let before = fit.cost;
        let remaining = left as f32 / tries as f32;
        fit.offer(changed(fit.body, scope, &mut Random(seed)), before + heat * remaining * remaining * random.unit());
        repeat = (fit.cost < before - WORTH_REPEATING).then_some(seed);
    }
}

fn changed(mut body: Body, scope: Scope, random: &mut Random) -> Body {
    match scope {
        Scope::Limb(limb) => change_limb(&mut body.limbs[limb], random),
        Scope::Trunk => change_trunk(&mut body, random),
        Scope::Whole => match random.below(8) {
            limb @ 0..4 => change_limb(&mut body.limbs[limb], random),
            4 => change_pair(&mut body, random),
            _ => change_trunk(&mut body, random),
        },
    }
    body
}

/// A change to a limb, by a step. A shift has the share of the step by which the bend, the end and the tip each move.
#[derive(Clone, Copy)]
enum LimbChange {
    Shift([f32; 3]),
    /// A shift along the lower bone. The cost changes slowly that way and quickly across it.
    Slide([f32; 3]),
    /// Has the share for each radius.
    Thicken([f32; 3]),
    /// Turns the hand or foot to any direction.
    Aim,
}

const LIMB_CHANGES: [LimbChange; 14] = [
    LimbChange::Shift([1.0, 0.0, 0.0]),
    LimbChange::Shift([0.0, 1.0, 0.0]),
    LimbChange::Shift([0.0, 0.0, 1.0]),
    LimbChange::Shift([0.0, 1.0, 1.0]),
    LimbChange::Shift([0.5, 1.0, 1.0]),
    LimbChange::Shift([0.5, 1.0, 0.0]),
    LimbChange::Thicken([1.0, 0.0, 0.0]),
    LimbChange::Thicken([0.0, 1.0, 0.0]),
    LimbChange::Thicken([0.0, 0.0, 1.0]),
    LimbChange::Thicken([1.0, 1.0, 1.0]),
    LimbChange::Slide([0.5, 1.0, 0.0]),
    LimbChange::Slide([0.5, 1.0, 1.0]),
    LimbChange::Slide([1.0, 0.0, 0.0]),
    LimbChange::Aim,
];

impl LimbChange {
    fn any(random: &mut Random) -> Self {
        LIMB_CHANGES[random.below(LIMB_CHANGES.len())]
    }

    fn apply(self, limb: &mut Limb, step: Vec2) {
        match self {
            Self::Shift(shares) => {
                for (joint, share) in limb.joints[BEND..].iter_mut().zip(shares) {
                    *joint += step * share;
                }
            }
            Self::Slide(shares) => {
                let along = limb.bone(BEND).direction() * step.y;
                Self::Shift(shares).apply(limb, along);
            }
            Self::Thicken(shares) => {
                for (radius, share) in limb.radii.iter_mut().zip(shares) {
                    *radius += RADIUS_STEP * step.y * share;
                }
            }
            Self::Aim => {
                let length = limb.joints[END].distance(limb.joints[TIP]);
                limb.joints[TIP] = limb.joints[END] + step.normalize_or(Vec2::Y) * length;
            }
        }
    }
}

fn change_limb(limb: &mut Limb, random: &mut Random) {
    LimbChange::any(random).apply(limb, random.step());
}

/// Changes both arms or both legs alike, which their symmetry would resist one at a time.
fn change_pair(body: &mut Body, random: &mut Random) {
    let [left, right] = [ARMS, LEGS][random.below(2)];
    let (change, step) = (LimbChange::any(random), random.step());
    change.apply(&mut body.limbs[left], step);
    change.apply(&mut body.limbs[right], step * Vec2::new(-1.0, 1.0));
}

fn change_trunk(body: &mut Body, random: &mut Random) {
    let step = random.step();
    let half = 0.5 * step;
    // The last two changes are to the skirt.
    match random.below(if body.skirt.is_some() { 16 } else { 14 }) {
        0 => body.head.center += half,
        1 => body.head.radii += half,
        2 => {
            // One side of the head moves, and the other stays.
            body.head.radii += half;
            body.head.center += half * random.step().signum();
        }
        3 => body.neck += half,
        4 => {
            // The chin and the neck move, and the crown stays.
            body.neck.y += step.y;
            body.head.center.y += half.y;
            body.head.radii.y += half.y;
        }
        5 => body.pelvis += half,
        6 => {
            body.pelvis.y += step.y;
            for leg in LEGS {
                body.limbs[leg].joints[BEND].y += half.y;
            }
        }
        7 => body.girths[random.below(2)] += half.x,
        8 => {
            body.girths[0] += half.x;
            body.shoulder.x += half.x;
        }
        9 => {
            body.girths[1] += half.x;
            body.hip += 0.5 * half.x;
        }
        10 => body.shoulder += half,
        11 => body.shrug += half.y,
        12 => body.hip += half.x,
        13 => body.head.squareness += 0.1 * step.x,
        _ => {
            if let Some(skirt) = &mut body.skirt {
                skirt.flare += half.x;
                skirt.length += half.y;
            }
        }
    }
}
