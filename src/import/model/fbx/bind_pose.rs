//! The pose that a model's skins were bound in, which is the one to start emotes and retargeting from.

use std::cmp::Reverse;

use glam::Affine3A;

use crate::base::math;
use crate::rig::{JointId, PerJoint, Skeleton, Transform};

/// Each of its bones in figure space, where it leaves the mesh as modeled.
pub type Skin = Vec<(JointId, Affine3A)>;

/// The most that the entries of two matrices differ by rounding.
const SAME: f32 = 1e-4;
/// Radians, and a share of the size. A top bone that is further from its bind was turned or scaled to fit the scene.
const MOST_TURN: f32 = 1.2;
const MOST_GROWTH: f32 = 0.2;

/// Each joint in its parent's space. One that no skin names stays as the file was saved.
pub fn find(saved: &Skeleton, skins: &[Skin]) -> PerJoint<Transform> {
    let bound = merged(saved, skins);
    let mut locals = saved.rest().to_vec();
    let mut matrices = saved.per_joint(Affine3A::IDENTITY);
    // From where the skins have a joint to where it goes. It is settled at the top of each tree of bound joints.
    let mut moves: PerJoint<Option<Affine3A>> = saved.per_joint(None);
    for &joint in saved.order() {
        let parent = saved.parent(joint).map_or(Affine3A::IDENTITY, |parent| matrices[parent]);
        moves[joint] = saved.parent(joint).and_then(|parent| moves[parent]);
        if let Some(bind) = bound[joint] {
            let moved = *moves[joint].get_or_insert_with(|| fitted(bind, parent * locals[joint].matrix()));
            let local = math::safe_inverse(&parent) * moved * bind;
            if let Ok(split) = Transform::split(&local)
                && split.matrix().is_finite()
                && !local.abs_diff_eq(locals[joint].matrix(), SAME)
            {
                locals[joint] = split;
            }
        }
        matrices[joint] = parent * locals[joint].matrix();
    }
    locals
}

/// The largest skin decides. Another adds its bones only if it was bound in the same pose.
fn merged(skeleton: &Skeleton, skins: &[Skin]) -> PerJoint<Option<Affine3A>> {
    let mut skins: Vec<&Skin> = skins.iter().collect();
    skins.sort_by_key(|skin| Reverse(skin.len()));
    let mut bound: PerJoint<Option<Affine3A>> = skeleton.per_joint(None);
    for (rank, skin) in skins.into_iter().enumerate() {
        let agreements = skin.iter().filter_map(|&(joint, own)| Some(bound[joint]?.abs_diff_eq(own, 100.0 * SAME)));
        if agreements.reduce(|all, one| all && one).unwrap_or(rank == 0) {
            skin.iter().for_each(|&(joint, matrix)| _ = bound[joint].get_or_insert(matrix));
        }
    }
    bound
}

/// How to move a whole tree of bones, from its top one's matrices.
fn fitted(bind: Affine3A, saved: Affine3A) -> Affine3A {
    let moved = saved * math::safe_inverse(&bind);
    let Transform { rotation, scale, .. } = Transform::nearest(&moved);
    let is_posed =
        math::rotation_vector(rotation).length() < MOST_TURN && (scale - 1.0).abs().max_element() < MOST_GROWTH;
    if is_posed { Affine3A::IDENTITY } else { moved }
}
