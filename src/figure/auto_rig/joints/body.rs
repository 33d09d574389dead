//! The first measures of a volume that may be an upright body.

use glam::Vec3;

use super::super::volume::Volume;
use crate::base::{Bounds, math};

/// In grid space, with y up and the sides along x.
pub struct Body<'a> {
    pub volume: &'a Volume,
    /// The x of the plane between its sides.
    pub middle: f32,
    /// The y of the centers of its lowest and highest voxels.
    pub floor: f32,
    pub top: f32,
}

impl<'a> Body<'a> {
    pub fn new(volume: &'a Volume) -> Self {
        let bounds = Bounds::around((0..volume.count()).map(|voxel| volume.center(voxel)));
        // Deep voxels count most, so that a shield or a staff does not move the middle.
        let mut moment = 0.0;
        let mut mass = 0.0;
        for (voxel, &depth) in volume.depths.iter().enumerate() {
            moment += f64::from(depth * depth * volume.center(voxel).x);
            mass += f64::from(depth * depth);
        }
        Self { volume, middle: (moment / mass) as f32, floor: bounds.min.y, top: bounds.max.y }
    }

    pub fn height(&self) -> f32 {
        self.top - self.floor + 1.0
    }

    pub fn mirrored(&self, point: Vec3) -> Vec3 {
        point.with_x(2.0 * self.middle - point.x)
    }

    /// The point that is deepest in its slice, in a rectangle at the height of `low`. Of several, it is their middle.
    pub fn deepest(&self, low: Vec3, high: Vec3) -> Option<Vec3> {
        let span = |axis: usize| low[axis].max(0.0) as i32..=(high[axis] as i32).min(self.volume.grid.size[axis] - 1);
        let points = span(2).flat_map(|z| span(0).map(move |x| Vec3::new(x as f32 + 0.5, low.y, z as f32 + 0.5)));
        let most = points.clone().map(|point| self.volume.slice_depth_at(point)).fold(0.0, f32::max);
        let best: Vec<Vec3> = points.filter(|&point| most > 0.0 && self.volume.slice_depth_at(point) == most).collect();
        let middle = best.iter().sum::<Vec3>() / best.len() as f32;
        best.into_iter().min_by(|a, b| a.distance_squared(middle).total_cmp(&b.distance_squared(middle)))
    }

    /// The middle of the trunk or the head at some height.
    pub fn core(&self, y: f32) -> Option<Vec3> {
        self.deepest(Vec3::new(self.middle, y, 0.0), Vec3::new(self.middle, y, f32::MAX))
    }

    /// The heights of the slices between two.
    pub fn slices(&self, from: f32, to: f32) -> impl Iterator<Item = f32> + Clone + use<> {
        (from.max(self.floor) as i32..=to.min(self.top) as i32).map(|slice| slice as f32 + 0.5)
    }
}

/// It is 0 for no values.
pub fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    math::median(values).unwrap_or(0.0)
}

/// Rises smoothly from 0 to 1 as a value goes from `low` to `high`, either of which may be the greater.
pub fn ramp(value: f32, low: f32, high: f32) -> f32 {
    math::smoothstep((value - low) / (high - low))
}
