//! Files allow two joints one name, and Limber does not.

use rustc_hash::FxHashSet;

use crate::rig::Joint;

/// Renames a joint whose name is taken to `NAME#INDEX`. The joints in `first` claim their names before the others.
pub fn make_names_unique(joints: &mut [Joint], first: &[usize]) {
    let mut taken = FxHashSet::default();
    let mut is_named = vec![false; joints.len()];
    for index in first.iter().copied().chain(0..joints.len()) {
        if !std::mem::replace(&mut is_named[index], true) {
            while !taken.insert(joints[index].name.clone()) {
                joints[index].name += &format!("#{index}");
            }
        }
    }
}
