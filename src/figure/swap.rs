//! Parts of which one shows at a time, as the frames of a blink do.

use crate::rig::{DialId, DialSlice};

/// A dial calls up its substitute once it passes this.
const RAISED: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct Substitute {
    pub part: usize,
    pub dial: DialId,
}

#[derive(Clone, Debug)]
pub struct Swap {
    /// The part that shows when no dial is raised.
    pub usual: usize,
    pub substitutes: Vec<Substitute>,
}

impl Swap {
    pub fn involves(&self, part: usize) -> bool {
        self.usual == part || self.substitutes.iter().any(|substitute| substitute.part == part)
    }

    /// The part that shows. The highest dial wins.
    pub fn shown(&self, dials: &DialSlice<f32>) -> usize {
        let raised = self.substitutes.iter().filter(|substitute| dials[substitute.dial] > RAISED);
        raised.max_by(|a, b| dials[a.dial].total_cmp(&dials[b.dial])).map_or(self.usual, |substitute| substitute.part)
    }
}
