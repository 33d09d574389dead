//! Checkpoints of a simulation, within a budget of memory.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

/// The states last asked for are kept too, since frames are rendered nearly in order, from two cycles in a loop.
const MOST_RECENT: usize = 6;

pub struct History<S> {
    budget: usize,
    /// A checkpoint is kept at each multiple of this. It doubles whenever they outgrow the budget.
    spacing: usize,
    checkpoints: BTreeMap<usize, (Arc<S>, usize)>,
    recent: VecDeque<(usize, Arc<S>)>,
    bytes: usize,
}

impl<S> History<S> {
    pub fn new(budget: usize) -> Self {
        Self { budget, spacing: 1, checkpoints: BTreeMap::new(), recent: VecDeque::new(), bytes: 0 }
    }

    /// The latest known state that is not after `index`.
    pub fn latest(&self, index: usize) -> Option<(usize, Arc<S>)> {
        let checkpoint = self.checkpoints.range(..=index).next_back().map(|(&index, kept)| (index, &kept.0));
        let recent = self.recent.iter().filter(|kept| kept.0 <= index).map(|kept| (kept.0, &kept.1));
        recent.chain(checkpoint).max_by_key(|kept| kept.0).map(|(index, state)| (index, state.clone()))
    }

    /// Offers a state on the way to another.
    pub fn pass(&mut self, index: usize, state: &Arc<S>, bytes: usize) {
        if !index.is_multiple_of(self.spacing) || 4 * bytes > self.budget || self.checkpoints.contains_key(&index) {
            return;
        }
        self.checkpoints.insert(index, (state.clone(), bytes));
        self.bytes += bytes;
        while self.bytes > self.budget {
            self.spacing *= 2;
            self.checkpoints.retain(|index, _| index.is_multiple_of(self.spacing));
            self.bytes = self.checkpoints.values().map(|kept| kept.1).sum();
        }
    }

    /// Notes a state that was asked for.
    pub fn arrive(&mut self, index: usize, state: &Arc<S>, bytes: usize) {
        self.recent.retain(|kept| kept.0 != index);
        self.recent.push_front((index, state.clone()));
        self.recent.truncate((self.budget / bytes.max(1)).clamp(2, MOST_RECENT));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checkpoints_stay_within_the_budget_and_evenly_spread() {
        let mut history = History::new(1000);
        for index in 0..10_000 {
            history.pass(index, &Arc::new(index), 10);
        }
        assert!(history.checkpoints.len() <= 100);
        // At least half the budget is in use, so no gap is over twice the ideal 100.
        for index in 0..10_000 {
            let (found, state) = history.latest(index).unwrap();
            assert!(found == *state && index - found < 200);
        }
    }
}
