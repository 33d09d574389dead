//! Files allow two joints one name, and Limber does not.

use rustc_hash::FxHashSet;
use typed_index_collections::ti_vec;

use crate::rig::{Joint, JointId, JointSlice, PerJoint};

/// Renames a joint whose name is taken to `NAME#INDEX`. The joints in `first` claim their names before the others.
pub fn make_names_unique(joints: &mut JointSlice<Joint>, first: &[JointId]) {
    let mut taken = FxHashSet::default();
    let mut is_named: PerJoint<bool> = ti_vec![false; joints.len()];
    for joint in first.iter().copied().chain(joints.keys()) {
        if !std::mem::replace(&mut is_named[joint], true) {
            while !taken.insert(joints[joint].name.clone()) {
                joints[joint].name += &format!("#{}", usize::from(joint));
            }
        }
    }
}
