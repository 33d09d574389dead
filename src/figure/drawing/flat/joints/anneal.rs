//! Refines a body by small random changes, with simulated annealing.

use glam::Vec2;

use super::body::{ARMS, BEND, Body, END, LEGS, Limb, TIP, is_arm, side_of};
use super::fit::Fit;

/// The sizes of the changes, in cells. Each is as likely as the others.
const STEPS: [f32; 4] = [1.0, 2.0, 4.0, 8.0];
/// A radius changes by this share of a step.
const RADIUS_STEP: f32 = 0.35;

/// A linear congruential generator, with Knuth's constants.
pub struct Random(pub u64);

impl Random {
    /// From 0 up to 1.
    pub fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    pub fn below(&mut self, count: usize) -> usize {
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
    for left in (0..tries).rev() {
        let mut body = fit.body;
        match scope {
            Scope::Limb(limb) if random.below(6) == 0 => move_root(&mut body, limb, 0.5 * random.step()),
            Scope::Limb(limb) => change_limb(&mut body.limbs[limb], random),
            Scope::Trunk => change_trunk(&mut body, random),
            Scope::Whole => match random.below(8) {
                limb @ 0..4 => change_limb(&mut body.limbs[limb], random),
                4 => change_pair(&mut body, random),
                _ => change_trunk(&mut body, random),
            },
        }
        let remaining = left as f32 / tries as f32;
        fit.offer(body, fit.cost + heat * remaining * remaining * random.unit());
    }
}

/// Moves a shoulder or a hip, with what it hangs from.
fn move_root(body: &mut Body, limb: usize, step: Vec2) {
    let outward = side_of(limb) * step.x;
    if is_arm(limb) {
        body.shoulder += 0.5 * Vec2::new(outward, step.y);
        body.shrug += 0.5 * side_of(limb) * step.y;
    } else {
        body.pelvis.y += step.y;
        body.hip += 0.5 * outward;
    }
}

fn change_limb(limb: &mut Limb, random: &mut Random) {
    let (kind, step) = (random.below(LIMB_CHANGES), random.step());
    apply_to_limb(limb, kind, step);
}

/// Changes both arms or both legs alike, which their symmetry would resist one at a time.
fn change_pair(body: &mut Body, random: &mut Random) {
    let [left, right] = [ARMS, LEGS][random.below(2)];
    let (kind, step) = (random.below(LIMB_CHANGES), random.step());
    apply_to_limb(&mut body.limbs[left], kind, step);
    apply_to_limb(&mut body.limbs[right], kind, step * Vec2::new(-1.0, 1.0));
}

const LIMB_CHANGES: usize = 10;

fn apply_to_limb(limb: &mut Limb, kind: usize, step: Vec2) {
    let mut shift = |shares: [f32; 3]| {
        for (joint, share) in [BEND, END, TIP].into_iter().zip(shares) {
            limb.joints[joint] += step * share;
        }
    };
    match kind {
        0 => shift([1.0, 0.0, 0.0]),
        1 => shift([0.0, 1.0, 0.0]),
        2 => shift([0.0, 0.0, 1.0]),
        3 => shift([0.0, 1.0, 1.0]),
        4 => shift([0.5, 1.0, 1.0]),
        5 => shift([0.5, 1.0, 0.0]),
        6..9 => limb.radii[kind - 6] += RADIUS_STEP * step.y,
        _ => limb.radii = limb.radii.map(|radius| radius + RADIUS_STEP * step.y),
    }
}

fn change_trunk(body: &mut Body, random: &mut Random) {
    let step = random.step();
    let half = 0.5 * step;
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
