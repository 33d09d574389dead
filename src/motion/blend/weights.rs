//! How much of each clip a point in parameter space stands for.

use glam::Vec2;

/// Johansen's gradient bands: a clip's weight falls from 1 at its own place to 0 at each other's, and the least counts.
/// On a line this is plain interpolation between neighbors. The weights sum to 1; no two places may be the same.
pub fn at(places: &[Vec2], point: Vec2) -> Vec<f32> {
    let weight = |&own: &Vec2| {
        let band = |&other: &Vec2| 1.0 - (point - own).dot(other - own) / own.distance_squared(other);
        places.iter().filter(|&&other| other != own).map(band).fold(1.0, f32::min).max(0.0)
    };
    let weights: Vec<f32> = places.iter().map(weight).collect();
    let total: f32 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}
