//! Keeps a hat, a shoe or a sword rigid: a piece of its own that is nearly all on the last joint of a chain.

use std::collections::BTreeMap;

use super::super::surface::Surface;
use super::{Armature, Influences, strongest};

/// The share of a piece's area that such a joint must have. A head that comes with its neck has less.
const RIGID_SHARE: f64 = 0.85;

pub fn stiffen_loose_pieces(weights: &mut [Influences], surface: &Surface, welded: &[u32], armature: &Armature) {
    let is_last = armature.last_joints();
    let areas = surface.areas();
    let pieces = surface.pieces(welded);
    let mut order: Vec<usize> = (0..pieces.len()).collect();
    order.sort_by_key(|&point| pieces[point]);
    for piece in order.chunk_by(|&a, &b| pieces[a] == pieces[b]) {
        let mut joint_areas: BTreeMap<u32, f64> = BTreeMap::new();
        for &point in piece {
            for (joint, weight) in weights[point] {
                *joint_areas.entry(joint).or_default() += f64::from(weight) * areas[point];
            }
        }
        let least = RIGID_SHARE * joint_areas.values().sum::<f64>();
        let Some((&joint, _)) = joint_areas.iter().find(|(_, area)| **area > least) else { continue };
        // A whole body may be one piece, and nearly all head.
        let is_near =
            |&point: &usize| armature.lineage(joint as usize).take(3).any(|near| near == weights[point][0].0 as usize);
        if is_last[joint as usize] && piece.iter().all(is_near) {
            piece.iter().for_each(|&point| weights[point] = strongest(vec![(joint, 1.0)]));
        }
    }
}
