//! Point masses: the state of spring bones, cloth and hair.

use glam::{Affine3A, Vec3A};

use super::State;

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

impl State for Masses {
    fn bytes(&self) -> usize {
        2 * size_of_val(&self.positions[..])
    }

    fn carry(&mut self, motion: &Affine3A) {
        self.positions.iter_mut().for_each(|position| *position = motion.transform_point3a(*position));
        self.velocities.iter_mut().for_each(|velocity| *velocity = motion.transform_vector3a(*velocity));
    }

    fn boost(&mut self, velocity: Vec3A) {
        self.velocities.iter_mut().for_each(|own| *own += velocity);
    }
}
