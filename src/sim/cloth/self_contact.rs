//! Cloth against itself: masses are balls about a cell wide, too large to slip between each other.

use glam::{IVec3, Vec3A};

use super::Panel;
use crate::sim::Masses;

/// Pairs within this many widths in the middle of a tick are watched for all of it.
const WATCHED: f32 = 1.8;
/// The share of their sliding that two masses lose in each substep of touching.
const FRICTION: f32 = 0.02;

pub(super) struct SelfContact {
    width: f32,
    rest: Vec<Vec3A>,
}

impl SelfContact {
    pub fn new(panel: &Panel, rest: Vec<Vec3A>) -> Self {
        let middle = panel.rows / 2 * panel.columns;
        let (across, down) = (rest[middle].distance(rest[middle + 1]), rest[0].distance(rest[panel.columns]));
        Self { width: 0.95 * across.max(down), rest }
    }

    /// Found through a spatial hash. Neighbors in the weave are left to their links.
    pub fn near_pairs(&self, masses: &Masses, seconds: f32) -> Vec<[u32; 2]> {
        let reach = WATCHED * self.width;
        let halfway = |(position, velocity): (&Vec3A, &Vec3A)| position + velocity * (seconds / 2.0);
        let places: Vec<Vec3A> = masses.positions.iter().zip(&masses.velocities).map(halfway).collect();
        let buckets = (2 * places.len()).next_power_of_two();
        // Cells are twice the reach, so whatever is in reach is in the eight nearest. The offset makes a cast round down.
        let origin = places[0] - 2048.0 * reach;
        let cell = |place: Vec3A| ((place - origin) * (0.5 / reach)).as_ivec3();
        let bucket = |cell: IVec3| {
            let mixed = cell.wrapping_mul(IVec3::new(92_837_111, 689_287_499, 283_923_481));
            (mixed.x ^ mixed.y ^ mixed.z) as usize & (buckets - 1)
        };
        let mut latest = vec![u32::MAX; buckets];
        let mut earlier = vec![u32::MAX; places.len()];
        let mut pairs = Vec::new();
        for (mass, &place) in places.iter().enumerate() {
            let first = pairs.len();
            let low = cell(place - reach);
            for corner in 0..8 {
                let mut other = latest[bucket(low.wrapping_add(IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2)))];
                while other != u32::MAX {
                    let pair = [mass as u32, other];
                    if place.distance_squared(places[other as usize]) < reach * reach
                        && self.rest[mass].distance_squared(self.rest[other as usize]) > 1.2 * reach * reach
                        && !pairs[first..].contains(&pair)
                    {
                        pairs.push(pair);
                    }
                    other = earlier[other as usize];
                }
            }
            earlier[mass] = std::mem::replace(&mut latest[bucket(cell(place))], mass as u32);
        }
        pairs
    }

    pub fn separate(&self, pairs: &[[u32; 2]], freedom: &[f32], positions: &mut [Vec3A], before: &[Vec3A]) {
        for pair in pairs {
            let [a, b] = pair.map(|mass| mass as usize);
            let apart = positions[b] - positions[a];
            let squared = apart.length_squared();
            if squared < self.width * self.width && squared > 0.0 {
                // No faster than a small share of a width in each substep, so that a tangle cannot burst.
                let overlap = (self.width - squared.sqrt()).min(0.05 * self.width);
                let slid = apart - (before[b] - before[a]);
                let correction = (apart * (overlap / squared.sqrt()) - slid * FRICTION) / 2.0;
                positions[a] -= correction * freedom[a];
                positions[b] += correction * freedom[b];
            }
        }
    }
}
