//! Point masses: the state of spring bones, cloth and hair.

use glam::{Affine3A, Vec3A};

use super::SolverState;

#[derive(Clone)]
pub struct Masses {
    pub positions: Vec<Vec3A>,
    pub velocities: Vec<Vec3A>,
}

impl Masses {
    pub fn at_rest(positions: Vec<Vec3A>) -> Self {
        Self { velocities: vec![Vec3A::ZERO; positions.len()], positions }
    }
}

impl SolverState for Masses {
    fn bytes(&self) -> usize {
        2 * size_of_val(&self.positions[..])
    }

    fn carry(&mut self, motion: &Affine3A) {
        for position in &mut self.positions {
            *position = motion.transform_point3a(*position);
        }
        for velocity in &mut self.velocities {
            *velocity = motion.transform_vector3a(*velocity);
        }
    }

    fn boost(&mut self, velocity: Vec3A) {
        for own in &mut self.velocities {
            *own += velocity;
        }
    }
}
