//! Cross-sections of a limb or a trunk, measured by rays from a point inside it.

use std::f32::consts::PI;

use glam::Vec3;

use super::Volume;

const DIAMETERS: usize = 8;

#[derive(Clone, Copy)]
pub struct Section {
    pub center: Vec3,
    /// Half the mean of its diameters.
    pub radius: f32,
    /// The longest diameter.
    pub width: f32,
    /// The shortest diameter as a share of the longest: near 1 for a tube, and near 0 for a sheet.
    pub roundness: f32,
}

impl Volume {
    /// The section through a point at right angles to a unit axis. No ray counts for more than `limit`.
    pub fn section(&self, point: Vec3, axis: Vec3, limit: f32) -> Section {
        let across = Vec3::Z.reject_from_normalized(axis).normalize_or(Vec3::X);
        let mut center = point;
        let mut diameters = [0.0; DIAMETERS];
        for (index, diameter) in diameters.iter_mut().enumerate() {
            let (sine, cosine) = libm::sincosf(PI * index as f32 / DIAMETERS as f32);
            let direction = across * cosine + axis.cross(across) * sine;
            let [ahead, behind] = [direction, -direction].map(|way| self.reach(point, way).min(limit));
            // The middles of a circle's chords through a point lie, on average, halfway to its center.
            center += direction * (ahead - behind) / DIAMETERS as f32;
            *diameter = ahead + behind;
        }
        let longest = diameters.into_iter().fold(f32::MIN_POSITIVE, f32::max);
        Section {
            center,
            radius: diameters.iter().sum::<f32>() / (2 * DIAMETERS) as f32,
            width: longest,
            roundness: diameters.into_iter().fold(longest, f32::min) / longest,
        }
    }
}
