//! Spring bones: each bone's tip is a mass, drawn toward where its parent would carry it.

use glam::{Quat, Vec3A};

use super::{Masses, Solver, Surroundings, Tick};
use crate::base::math;
use crate::curve::Spring;

/// Substeps in the longest step that is stable for the stiffest spring, and the least in a tick.
const STEPS_IN_BOUND: f32 = 4.0;
const LEAST_SUBSTEPS: f32 = 2.0;

#[derive(Clone, Debug)]
pub struct SpringBone {
    /// The nearest spring bone above it, which comes earlier.
    pub parent: Option<usize>,
    pub spring: Spring,
    /// The share of gravity that it feels.
    pub gravity: f32,
    /// How fast the air slows it, per second.
    pub drag: f32,
    /// The most radians that it strays.
    pub limit: f32,
    /// How far its tip stays from solids; `None` to pass through them.
    pub radius: Option<f32>,
}

/// Its targets are each bone's root and tip, as animated.
pub struct SpringBones {
    pub bones: Vec<SpringBone>,
    /// The figure's size.
    pub size: f32,
}

/// How a bone has been moved from its animation in this substep, which those below it follow.
#[derive(Clone, Copy)]
struct Deflection {
    animated_root: Vec3A,
    root: Vec3A,
    turn: Quat,
}

impl Deflection {
    fn none(root: Vec3A) -> Self {
        Self { animated_root: root, root, turn: Quat::IDENTITY }
    }
}

/// The direction nearest to `direction` that is within `limit` radians of `goal`.
fn within_cone(direction: Vec3A, goal: Vec3A, limit: f32) -> Vec3A {
    let (sine, cosine) = libm::sincosf(limit);
    if direction.dot(goal) >= cosine {
        return direction;
    }
    goal * cosine + Vec3A::from(math::perpendicular(direction.into(), goal.into())) * sine
}

impl Solver for SpringBones {
    type State = Masses;
    const RATE: f64 = 60.0;

    fn start(&self, at: &Surroundings) -> Masses {
        Masses::at_rest(at.targets.iter().skip(1).step_by(2).copied().collect())
    }

    fn cut_distance(&self) -> f32 {
        self.size
    }

    fn step(&self, masses: &mut Masses, step: &Tick) {
        let stable = self.bones.iter().map(|bone| bone.spring.stable_step()).fold(f32::INFINITY, f32::min);
        let substeps = (STEPS_IN_BOUND * step.seconds / stable).ceil().max(LEAST_SUBSTEPS);
        let seconds = step.seconds / substeps;
        let mut deflections = vec![Deflection::none(Vec3A::ZERO); self.bones.len()];
        for substep in 1..=substeps as usize {
            let share = substep as f32 / substeps;
            for (index, bone) in self.bones.iter().enumerate() {
                let (from, to) = (&step.from.targets[2 * index..], &step.to.targets[2 * index..]);
                let [own_root, own_tip] = [0, 1].map(|end| from[end].lerp(to[end], share));
                let parent = bone.parent.map_or(Deflection::none(own_root), |parent| deflections[parent]);
                let root = parent.root + parent.turn * (own_root - parent.animated_root);
                let reach = parent.turn * (own_tip - own_root);

                let position = masses.positions[index];
                let velocity = masses.velocities[index];
                // Damped against the figure's own motion, so that steady travel does not bend it; only the air does.
                let carried = (to[0] - from[0]) / step.seconds;
                // The tip is still where the last substep left it, so its goal is taken back to that time too.
                let goal = root + reach - carried * seconds;
                let pull = bone.spring.acceleration(goal - position, velocity - carried);
                let velocity = (velocity + (pull + step.to.gravity * bone.gravity) * seconds)
                    .lerp(step.wind.steady, (bone.drag * seconds).min(1.0));
                let mut tip = position + velocity * seconds;
                if let Some(radius) = bone.radius {
                    step.obstacles.contacts(position, tip, radius, |contact| {
                        tip += contact.normal * (radius - contact.height(tip, share)).max(0.0);
                    });
                }
                // The bone keeps its length and stays in its cone; its velocity is whatever move that leaves.
                let rest = reach.normalize_or(Vec3A::Y);
                let direction = within_cone((tip - root).normalize_or(rest), rest, bone.limit);
                masses.positions[index] = root + direction * reach.length();
                masses.velocities[index] = (masses.positions[index] - position) / seconds;
                let turn = math::arc(rest.into(), direction.into()) * parent.turn;
                deflections[index] = Deflection { animated_root: own_root, root, turn };
            }
        }
    }
}
