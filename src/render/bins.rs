//! Sorts triangles and lines by the tiles that they touch.

use std::hint::select_unpredictable;

use glam::IVec2;

use super::TILE;

/// In the order in which a tile draws them.
#[derive(Clone, Copy)]
pub(super) enum BinList {
    Solid,
    Lines,
    Painted,
}

const LISTS: usize = 3;

/// The indices of what touches one tile, each list in the order of arrival.
#[derive(Clone, Copy)]
pub(super) struct Bin<'a> {
    pub solid: &'a [u32],
    pub lines: &'a [u32],
    /// Triangles with holes or translucency.
    pub painted: &'a [u32],
}

pub(super) struct Sorter {
    size: IVec2,
    columns: i32,
    /// The list that it goes to, and the index itself.
    entries: Vec<(i32, u32)>,
}

#[derive(Default)]
pub(super) struct Bins {
    /// Where each list of each tile starts among `indices`, and where the last ends.
    starts: Vec<u32>,
    indices: Vec<u32>,
}

impl Sorter {
    /// For a picture of `size` pixels, with about `expected` things in it.
    pub fn new(size: IVec2, expected: usize) -> Self {
        Self { size, columns: (size.x as usize).div_ceil(TILE) as i32, entries: Vec::with_capacity(2 * expected) }
    }

    /// The part of a box, from its first pixel to its last, that is in the picture.
    #[inline(always)]
    pub fn clamp(&self, (low, high): (IVec2, IVec2)) -> Option<(IVec2, IVec2)> {
        let low = low.max(IVec2::ZERO);
        let high = high.min(self.size - 1);
        low.cmple(high).all().then_some((low, high))
    }

    /// Returns whether any of the box is in the picture.
    #[inline(always)]
    pub fn add(&mut self, kind: BinList, bounds: (IVec2, IVec2), index: u32) -> bool {
        let Some((low, high)) = self.clamp(bounds) else { return false };
        let first = low >> TILE.ilog2();
        let more = (high >> TILE.ilog2()) - first;
        let (across, down) = (LISTS as i32, LISTS as i32 * self.columns);
        let list = first.x * across + first.y * down + kind as i32;
        if more.x | more.y > 1 {
            for row in 0..=more.y {
                self.entries.extend((0..more.x + 1).map(|column| (list + column * across + row * down, index)));
            }
            return true;
        }
        // Whether a small thing crosses into the next tile is hard to predict: write all four, and take some back.
        let length = self.entries.len() + (1 << (more.x + more.y));
        let second = select_unpredictable(more.x == 1, across, down);
        self.entries.extend([
            (list, index),
            (list + second, index),
            (list + down, index),
            (list + across + down, index),
        ]);
        self.entries.truncate(length);
        true
    }

    /// By counting.
    pub fn sort(&self) -> Bins {
        let tiles = self.columns as usize * (self.size.y as usize).div_ceil(TILE);
        let mut starts = vec![0; tiles * LISTS + 1];
        for &(list, _) in &self.entries {
            starts[list as usize] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut indices = vec![0; self.entries.len()];
        for &(list, index) in self.entries.iter().rev() {
            starts[list as usize] -= 1;
            indices[starts[list as usize] as usize] = index;
        }
        Bins { starts, indices }
    }
}

impl Bins {
    /// Tiles are counted row by row. An empty one has no bin.
    pub fn get(&self, tile: usize) -> Option<Bin<'_>> {
        let starts = &self.starts[tile * LISTS..][..=LISTS];
        let [solid, lines, painted] =
            [0, 1, 2].map(|list| &self.indices[starts[list] as usize..starts[list + 1] as usize]);
        (starts[0] < starts[LISTS]).then_some(Bin { solid, lines, painted })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_tile_gets_what_overlaps_it_in_order(boxes in prop::collection::vec([-40..140, -40..110, 0..80, 0..80], 0..30)) {
            let size = IVec2::new(100, 70);
            let corners = |&[x, y, width, height]: &[i32; 4]| (IVec2::new(x, y), IVec2::new(x + width, y + height));
            let mut sorter = Sorter::new(size, 0);
            for (index, one) in (0..).zip(&boxes) {
                sorter.add(BinList::Lines, corners(one), index);
            }
            let bins = sorter.sort();
            for tile in 0..12 {
                let first = IVec2::new(tile % 4, tile / 4) * 32;
                let overlaps = |(low, high): (IVec2, IVec2)| (low.cmplt((first + 32).min(size)) & high.cmpge(first)).all();
                let wanted: Vec<u32> = (0..).zip(&boxes).filter(|one| overlaps(corners(one.1))).map(|one| one.0).collect();
                prop_assert_eq!(bins.get(tile as usize).map_or(&[][..], |bin| bin.lines), wanted);
            }
        }
    }
}
