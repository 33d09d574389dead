//! Spring bones: each bone's tip is a mass, drawn toward where its parent would carry it.

use glam::{Quat, Vec3A};

use super::{Masses, Solver, Step, Surroundings};
use crate::base::math;
use crate::curve::Spring;

#[derive(Clone, Debug)]
pub struct Bone {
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
pub struct Bones {
    pub bones: Vec<Bone>,
    /// The figure's size.
    pub size: f32,
}

/// The direction nearest to `direction` that is within `limit` radians of `goal`.
fn within_cone(direction: Vec3A, goal: Vec3A, limit: f32) -> Vec3A {
    let (sine, cosine) = libm::sincosf(limit);
    if direction.dot(goal) >= cosine {
        return direction;
    }
    goal * cosine + Vec3A::from(math::perpendicular(direction.into(), goal.into())) * sine
}

impl Solver for Bones {
    type State = Masses;
    const RATE: f64 = 60.0;

    fn start(&self, at: &Surroundings) -> Masses {
        Masses::at_rest(at.targets.iter().skip(1).step_by(2).copied().collect())
    }

    fn cut_distance(&self) -> f32 {
        self.size
    }

    fn step(&self, masses: &mut Masses, step: &Step) {
        let stable = self.bones.iter().map(|bone| bone.spring.stable_step()).fold(f32::INFINITY, f32::min);
        let substeps = (4.0 * step.seconds / stable).ceil().max(2.0);
        let seconds = step.seconds / substeps;
        // For each bone: its root as animated, where that is now, and its turn.
        let mut moved = vec![(Vec3A::ZERO, Vec3A::ZERO, Quat::IDENTITY); self.bones.len()];
        for substep in 1..=substeps as usize {
            let share = substep as f32 / substeps;
            for (index, bone) in self.bones.iter().enumerate() {
                let (from, to) = (&step.from.targets[2 * index..], &step.to.targets[2 * index..]);
                let [own_root, own_tip] = [0, 1].map(|end| from[end].lerp(to[end], share));
                let (parent_was, parent_is, turn) =
                    bone.parent.map_or((own_root, own_root, Quat::IDENTITY), |parent| moved[parent]);
                let (root, reach) = (parent_is + turn * (own_root - parent_was), turn * (own_tip - own_root));
                let (position, velocity) = (masses.positions[index], masses.velocities[index]);
                // Damped against the figure's own motion, so that steady travel does not bend it; only the air does.
                let carried = (to[0] - from[0]) / step.seconds;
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
                let rest = reach.normalize_or(Vec3A::Y);
                let direction = within_cone((tip - root).normalize_or(rest), rest, bone.limit);
                masses.positions[index] = root + direction * reach.length();
                masses.velocities[index] = (masses.positions[index] - position) / seconds;
                moved[index] = (own_root, root, math::arc(rest.into(), direction.into()) * turn);
            }
        }
    }
}
