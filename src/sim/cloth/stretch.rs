//! Pulls in the links that one pass has left too long, as happens where a whole cloth hangs from a corner.

use glam::Vec3A;

use super::Link;

/// Passes end when no link's squared length is over its limit's by this factor.
const FAR_OVER: f32 = 1.005;

#[derive(Clone, Copy)]
pub(super) struct Convergence {
    most_passes: usize,
    /// A link that was over by this factor has its neighbors looked at again.
    disturbing: f32,
}

impl Convergence {
    /// For the last substep of a tick, which is the one that is seen.
    pub const THOROUGH: Self = Self { most_passes: 24, disturbing: 1.0005 };
    pub const QUICK: Self = Self { most_passes: 6, disturbing: FAR_OVER };
}

pub(super) struct StretchLimit {
    /// The ends of each structural link, and the longest that it may be.
    links: Vec<([u32; 2], f32)>,
    /// Each mass's links. One with fewer than four repeats one.
    around: Vec<[u32; 4]>,
}

impl StretchLimit {
    pub fn new(structural: &[Link], longest: f32, masses: usize) -> Self {
        let mut around = vec![Vec::new(); masses];
        for (index, link) in (0..).zip(structural) {
            for &end in &link.ends {
                around[end as usize].push(index);
            }
        }
        Self {
            links: structural.iter().map(|link| (link.ends, link.rest * longest)).collect(),
            around: around.iter().map(|own| std::array::from_fn(|slot| own[slot % own.len()])).collect(),
        }
    }

    pub fn apply(&self, freedom: &[f32], positions: &mut [Vec3A], convergence: Convergence) {
        // A bit for each link that is to be looked at.
        let mut due = vec![u64::MAX; self.links.len().div_ceil(64)];
        for _ in 0..convergence.most_passes {
            let mut is_done = true;
            for word in 0..due.len() {
                let mut bits = std::mem::take(&mut due[word]);
                while bits != 0
                    && let Some(&(ends, limit)) = self.links.get(64 * word + bits.trailing_zeros() as usize)
                {
                    bits &= bits - 1;
                    let [a, b] = ends.map(|end| end as usize);
                    let apart = positions[b] - positions[a];
                    let squared = apart.length_squared();
                    if squared <= limit * limit || freedom[a] + freedom[b] == 0.0 {
                        continue;
                    }
                    let correction = apart * ((1.0 - limit / squared.sqrt()) / (freedom[a] + freedom[b]));
                    positions[a] += correction * freedom[a];
                    positions[b] -= correction * freedom[b];
                    is_done &= squared < FAR_OVER * limit * limit;
                    if squared > convergence.disturbing * limit * limit {
                        for &link in self.around[a].iter().chain(&self.around[b]) {
                            due[link as usize / 64] |= 1 << (link % 64);
                        }
                    }
                }
            }
            if is_done {
                break;
            }
        }
    }
}
