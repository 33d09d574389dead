//! How much each joint moves each vertex.

use super::heap_bytes;

/// Any number of influences for each vertex, heaviest first and summing to 1.
#[derive(Clone, Debug, Default)]
pub struct Weights {
    /// Where each vertex's influences end.
    ends: Vec<u32>,
    influences: Vec<(u32, f32)>,
    /// The same again, up to the first vertex that does not fit the form.
    fours: Vec<Four>,
    /// Those that any vertex has, in order.
    joints: Vec<usize>,
}

/// The usual case, which is skinned with no branch: up to four of the first 256 joints, padded with zero weights.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Four {
    pub joints: [u8; 4],
    pub weights: [f32; 4],
}

impl Weights {
    /// Adds the next vertex. One with no positive weight follows the first joint named, or else joint 0.
    pub fn push(&mut self, influences: &[(u32, f32)]) {
        let start = self.influences.len();
        let used = influences.iter().filter(|influence| influence.1 > 0.0);
        let total: f32 = used.clone().map(|influence| influence.1).sum();
        self.influences.extend(used.map(|&(joint, weight)| (joint, weight / total)));
        if self.influences.len() == start {
            self.influences.push((influences.first().map_or(0, |influence| influence.0), 1.0));
        }
        self.influences[start..].sort_by(|a, b| b.1.total_cmp(&a.1));
        let own = &self.influences[start..];
        for &(joint, _) in own {
            if let Err(place) = self.joints.binary_search(&(joint as usize)) {
                self.joints.insert(place, joint as usize);
            }
        }
        if self.fours.len() == self.ends.len() && own.len() <= 4 && own.iter().all(|influence| influence.0 < 256) {
            let four = [0, 1, 2, 3].map(|slot| own.get(slot).copied().unwrap_or((own[0].0, 0.0)));
            self.fours.push(Four { joints: four.map(|one| one.0 as u8), weights: four.map(|one| one.1) });
        }
        self.ends.push(self.influences.len() as u32);
    }

    /// If every vertex fits.
    #[inline]
    pub(super) fn fours(&self) -> Option<&[Four]> {
        (self.fours.len() == self.ends.len()).then_some(&self.fours)
    }

    pub(super) fn joints(&self) -> &[usize] {
        &self.joints
    }

    #[inline]
    pub(super) fn of(&self, vertex: usize) -> &[(u32, f32)] {
        let start = vertex.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.influences[start as usize..self.ends[vertex] as usize]
    }

    pub(super) fn bytes(&self) -> usize {
        heap_bytes(&self.ends) + heap_bytes(&self.influences) + heap_bytes(&self.fours)
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The influences of each vertex in turn.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[(u32, f32)]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.influences[std::mem::replace(&mut start, end as usize)..end as usize])
    }
}
