//! The dials of a model's blend shapes.

use rustc_hash::FxHashMap;

use crate::rig::{Dial, DialId, PerDial};

#[derive(Default)]
pub struct Dials {
    pub all: PerDial<Dial>,
    /// For each name taken, its dial if that can be shared.
    taken: FxHashMap<String, Option<DialId>>,
}

impl Dials {
    /// Shapes with one name and weight share a dial unless a clip moves them, so that a face in several meshes smiles
    /// as one. Otherwise a name that is taken becomes `NAME#NODE`.
    pub fn add(&mut self, mut dial: Dial, node: usize, is_animated: bool) -> DialId {
        let known = self.taken.get(&dial.name).copied().flatten();
        if let Some(shared) = known.filter(|&known| !is_animated && self.all[known].rest == dial.rest) {
            return shared;
        }
        while self.taken.contains_key(&dial.name) {
            dial.name += &format!("#{node}");
        }
        self.taken.insert(dial.name.clone(), (!is_animated).then_some(self.all.next_key()));
        self.all.push_and_get_key(dial)
    }
}
