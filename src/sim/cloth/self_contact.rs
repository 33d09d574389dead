//! Cloth against itself: masses are balls about a cell wide, too large to slip between each other.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};
use glam::Vec3A;

use super::Panel;
use crate::base::simd::{self, LANES, each};
use crate::sim::Masses;
use crate::sim::lanes::{Stored, Vectors};

/// Pairs within this many widths in the middle of a tick are watched for all of it.
const WATCHED: f32 = 1.8;
/// The share of their sliding that two masses lose in each substep of touching.
const FRICTION: f32 = 0.02;

/// Masses across a patch, which has two rows of them.
const PATCH_COLUMNS: usize = LANES / 2;

pub(super) struct SelfContact {
    width: f32,
    patches: Vec<Patch>,
}

/// Eight masses that lie together. At the cloth's edge some are repeated.
struct Patch {
    masses: [u32; LANES],
    /// A bit for each lane that repeats no other.
    distinct: u32,
    rest: Stored,
}

impl Patch {
    fn new(panel: &Panel, rest: &[Vec3A], [left, top]: [usize; 2]) -> Self {
        let masses: [u32; LANES] = std::array::from_fn(|lane| {
            let column = (left + lane % PATCH_COLUMNS).min(panel.columns - 1);
            ((top + lane / PATCH_COLUMNS).min(panel.rows - 1) * panel.columns + column) as u32
        });
        let distinct = (0..LANES).map(|lane| u32::from(!masses[..lane].contains(&masses[lane])) << lane).sum();
        Self { masses, distinct, rest: gather(masses.map(|mass| rest[mass as usize])) }
    }
}

fn gather(vectors: impl IntoIterator<Item = Vec3A>) -> Stored {
    let mut stored = Stored::default();
    vectors.into_iter().enumerate().for_each(|(lane, vector)| stored.set(lane, vector));
    stored
}

fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

impl SelfContact {
    pub fn new(panel: &Panel, rest: &[Vec3A]) -> Self {
        let middle = panel.rows / 2 * panel.columns;
        let (across, down) = (rest[middle].distance(rest[middle + 1]), rest[0].distance(rest[panel.columns]));
        let row = |top| (0..panel.columns).step_by(PATCH_COLUMNS).map(move |left| Patch::new(panel, rest, [left, top]));
        Self { width: 0.95 * across.max(down), patches: (0..panel.rows).step_by(2).flat_map(row).collect() }
    }

    /// Neighbors in the weave are left to their links.
    pub fn near_pairs(&self, masses: &Masses, seconds: f32) -> Vec<[u32; 2]> {
        let halfway = |mass: u32| masses.positions[mass as usize] + masses.velocities[mass as usize] * (seconds / 2.0);
        let places: Vec<Stored> = self.patches.iter().map(|patch| gather(patch.masses.map(halfway))).collect();
        dispatch!(simd::level(), simd => self.pairs_among(simd, &places))
    }

    /// Only patches whose boxes come within reach are compared mass by mass.
    #[inline(always)]
    fn pairs_among<S: Simd>(&self, simd: S, places: &[Stored]) -> Vec<[u32; 2]> {
        let reach = WATCHED * self.width;
        let mut boxes = vec![[Stored::default(); 2]; places.len().div_ceil(LANES)];
        let mut pairs = Vec::new();
        for (patch, own) in places.iter().enumerate() {
            let own = own.load(simd).0;
            let low = Vec3A::from(each!(axis in ..3 => own[axis].reduce_min()));
            let high = Vec3A::from(each!(axis in ..3 => own[axis].reduce_max()));
            boxes[patch / LANES][0].set(patch % LANES, low - reach);
            boxes[patch / LANES][1].set(patch % LANES, high + reach);
            for (first, [lows, highs]) in (0..=patch).step_by(LANES).zip(&boxes) {
                let [x, y, z] = each!(axis in ..3 => {
                    let [lows, highs] = [lows.0[axis], highs.0[axis]];
                    f32x8::load_array(simd, lows).simd_le(high[axis]) & f32x8::load_array(simd, highs).simd_ge(low[axis])
                });
                for other in set_bits((x & y & z).to_bitmask() as u32).map(|lane| first + lane) {
                    if other <= patch {
                        self.add_pairs(simd, places, [patch, other], &mut pairs);
                    }
                }
            }
        }
        pairs
    }

    #[inline(always)]
    fn add_pairs<S: Simd>(&self, simd: S, places: &[Stored], [a, b]: [usize; 2], pairs: &mut Vec<[u32; 2]>) {
        let squared_reach = (WATCHED * self.width) * (WATCHED * self.width);
        let (own, other) = (&self.patches[a], &self.patches[b]);
        for lane in set_bits(own.distinct) {
            let now = places[b].load(simd) - Vectors::splat(simd, places[a].get(lane));
            let at_rest = other.rest.load(simd) - Vectors::splat(simd, own.rest.get(lane));
            let near = now.dot(now).simd_lt(squared_reach) & at_rest.dot(at_rest).simd_gt(1.2 * squared_reach);
            let earlier = if a == b { (1 << lane) - 1 } else { u32::MAX };
            for found in set_bits(near.to_bitmask() as u32 & other.distinct & earlier) {
                pairs.push([own.masses[lane], other.masses[found]]);
            }
        }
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

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    #[test]
    fn the_pairs_are_those_that_comparing_every_mass_finds() {
        let panel = Panel { columns: 11, rows: 13, size: Vec2::ONE, flare: 1.0, wrap: 0.0 };
        let rest = panel.points();
        let crumpled = |point: &Vec3A| 0.3 * (*point * 9.0 + point.y).map(libm::sinf);
        let masses = Masses::at_rest(rest.iter().map(crumpled).collect());
        let contact = SelfContact::new(&panel, &rest);
        let reach = WATCHED * contact.width;
        let all = (0..rest.len()).flat_map(|high| (0..high).map(move |low| [high, low]));
        let is_near = |&[a, b]: &[usize; 2]| {
            masses.positions[a].distance(masses.positions[b]) < reach
                && rest[a].distance(rest[b]) > 1.2f32.sqrt() * reach
        };
        let wanted: Vec<[usize; 2]> = all.filter(is_near).collect();
        let ordered = |[a, b]: [u32; 2]| [a.max(b) as usize, a.min(b) as usize];
        let mut found: Vec<[usize; 2]> = contact.near_pairs(&masses, 0.01).into_iter().map(ordered).collect();
        found.sort_unstable();
        assert!(wanted.len() > 100);
        assert_eq!(found, wanted);
    }
}
