//! Shortest paths inside a volume, by Dijkstra's method.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Volume, Voxel};

/// Where a front starts, and what it has cost by then.
#[derive(Clone, Copy)]
pub struct Seed {
    pub voxel: Voxel,
    pub cost: f32,
}

/// The cheapest way from some seeds to each voxel. Spreading again takes time only for what is reached.
pub struct Front {
    /// Infinite where the front has not been.
    pub costs: Vec<f32>,
    /// The index of the seed that each way starts at.
    pub sources: Vec<u32>,
    /// The voxel before each on its way. A seed has itself.
    previous: Vec<u32>,
    /// In order of cost.
    pub reached: Vec<Voxel>,
}

impl Front {
    pub fn new(volume: &Volume) -> Self {
        let count = volume.count();
        Self {
            costs: vec![f32::INFINITY; count],
            sources: vec![0; count],
            previous: vec![0; count],
            reached: Vec::new(),
        }
    }

    /// Spreads until the cost is `limit`. `rate` is the cost of a unit of length, for a seed, from a voxel to the next.
    pub fn spread(&mut self, volume: &Volume, seeds: &[Seed], limit: f32, rate: impl Fn(usize, Voxel, Voxel) -> f32) {
        for voxel in self.reached.drain(..) {
            self.costs[voxel] = f32::INFINITY;
        }
        // The bits of costs, which are never negative, sort as they do. Ties go by the voxel.
        let entry = |cost: f32, voxel: Voxel| Reverse(u64::from(cost.to_bits()) << 32 | voxel as u64);
        let mut queue = BinaryHeap::new();
        for (source, &Seed { voxel, cost }) in seeds.iter().enumerate() {
            if cost < limit && self.improve(voxel, cost, source as u32, voxel) {
                queue.push(entry(cost, voxel));
            }
        }
        while let Some(Reverse(bits)) = queue.pop() {
            let voxel = bits as u32 as usize;
            let cost = f32::from_bits((bits >> 32) as u32);
            if cost > self.costs[voxel] {
                continue;
            }
            self.reached.push(voxel);
            let source = self.sources[voxel];
            for (next, length) in volume.neighbors(voxel) {
                if self.costs[next] <= cost {
                    continue;
                }
                let further = cost + length * rate(source as usize, voxel, next);
                if further < limit && self.improve(next, further, source, voxel) {
                    queue.push(entry(further, next));
                }
            }
        }
    }

    fn improve(&mut self, voxel: Voxel, cost: f32, source: u32, previous: Voxel) -> bool {
        let is_cheaper = cost < self.costs[voxel];
        if is_cheaper {
            self.costs[voxel] = cost;
            self.sources[voxel] = source;
            self.previous[voxel] = previous as u32;
        }
        is_cheaper
    }

    /// From a voxel that was reached back to its seed.
    pub fn way_back(&self, voxel: Voxel) -> impl Iterator<Item = Voxel> {
        let previous = |&voxel: &Voxel| Some(self.previous[voxel] as usize).filter(|&previous| previous != voxel);
        std::iter::successors(Some(voxel), previous)
    }
}
