//! The found joints by their parts of the body, and on the canvas.

use glam::Vec2;

use super::joints::FoundJoints;
use crate::art::Raster;
use crate::base::{Result, bail};
use crate::rig::FOUND_ROLES;

/// A point of the canvas for some of [`FOUND_ROLES`], in their order.
pub type GivenJoints = [Option<Vec2>; FOUND_ROLES.len()];

impl FoundJoints {
    pub fn pelvis(&self) -> Vec2 {
        self.points[0]
    }

    pub fn neck(&self) -> Vec2 {
        self.points[1]
    }

    pub fn head(&self) -> Vec2 {
        self.points[2]
    }

    pub fn arms(&self) -> [[Vec2; 3]; 2] {
        [3, 6].map(|first| [0, 1, 2].map(|link| self.points[first + link]))
    }

    pub fn legs(&self) -> [[Vec2; 3]; 2] {
        [9, 12].map(|first| [0, 1, 2].map(|link| self.points[first + link]))
    }

    /// From a raster's pixels. Given points are not rounded on the way.
    pub fn on_canvas(self, raster: &Raster, given: &GivenJoints) -> Self {
        let place = |pixel: Vec2| raster.corner + pixel / raster.density;
        Self {
            points: std::array::from_fn(|role| given[role].unwrap_or(place(self.points[role]))),
            head_center: place(self.head_center),
            head_radii: self.head_radii / raster.density,
            unsure: self.unsure,
        }
    }

    pub fn check(&self) -> Result<()> {
        for first in [3, 4, 6, 7, 9, 10, 12, 13] {
            if self.points[first] == self.points[first + 1] {
                bail!("{} and {} are at one point; move one of them", FOUND_ROLES[first], FOUND_ROLES[first + 1]);
            }
        }
        Ok(())
    }
}
