//! Blend shapes.

use std::borrow::Cow;

use glam::Vec3;

use super::Mesh;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MorphMode {
    /// Stacks with every other shape.
    Add,
    /// Takes the place of the shapes listed before it, as a blink does of any other look of an eye.
    Replace,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Morph {
    /// Offsets from the mesh's own vertices.
    pub positions: Vec<Vec3>,
    /// Empty, or offsets from its normals.
    pub normals: Vec<Vec3>,
    pub mode: MorphMode,
}

impl Mesh {
    /// The linear weight of each blend shape, from the value of the dial that drives it.
    pub fn morph_weights(&self, mut values: Vec<f32>) -> Vec<f32> {
        let mut left = 1.0;
        for (morph, value) in self.morphs.iter().zip(&mut values).rev() {
            let taken = if morph.mode == MorphMode::Replace { value.clamp(0.0, 1.0) } else { 0.0 };
            *value *= left;
            left *= 1.0 - taken;
        }
        values
    }

    /// One attribute with the blend shapes applied.
    pub(super) fn morphed<'a>(
        &self,
        base: &'a [Vec3],
        weights: &[f32],
        offsets: fn(&Morph) -> &[Vec3],
    ) -> Cow<'a, [Vec3]> {
        let mut result = Cow::Borrowed(base);
        for (morph, &weight) in self.morphs.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            for (value, offset) in result.to_mut().iter_mut().zip(offsets(morph)) {
                *value += offset * weight;
            }
        }
        result
    }
}
