//! Gives back what a joint has taken of something that only touches it, such as fingertips beside a thigh.
//!
//! In the volume they are one. On the mesh they are an island, with nothing around it but a far part of the skeleton.

use std::collections::BTreeMap;

use super::super::surface::Surface;
use super::{Armature, Influences, strongest};

/// Joints are far from each other if neither they, their parents nor their grandparents have one in common.
const GENERATIONS: usize = 3;

/// A connected area of the mesh that has one heaviest joint.
#[derive(Default)]
struct Area {
    size: usize,
    /// An area beside it whose joint is far from its own.
    far_neighbor: Option<u32>,
    has_near_neighbor: bool,
}

pub fn return_islands(weights: &mut [Influences], surface: &Surface, welded: &[u32], armature: &Armature) {
    let joints: Vec<usize> = weights.iter().map(|influences| influences[0].0 as usize).collect();
    let firsts = surface.connected(welded, |a, b| joints[a] == joints[b]);
    let mut areas: BTreeMap<u32, Area> = BTreeMap::new();
    let mut largest = vec![0; armature.parents.len()];
    for (&first, &joint) in firsts.iter().zip(&joints) {
        let area = areas.entry(first).or_default();
        area.size += 1;
        largest[joint] = largest[joint].max(area.size);
    }
    for [a, b] in surface.edges().flat_map(|[a, b]| [[a, b], [b, a]]).filter(|&[a, b]| joints[a] != joints[b]) {
        let area = areas.entry(firsts[a]).or_default();
        if are_far(armature, joints[a], joints[b]) {
            area.far_neighbor = Some(firsts[b]);
        } else {
            area.has_near_neighbor = true;
        }
    }

    // Each island, and the area around it, with the joint that both belong to.
    let mut owners = BTreeMap::new();
    for (&first, area) in &areas {
        let is_island = !area.has_near_neighbor && area.size < largest[joints[first as usize]];
        if let Some(around) = area.far_neighbor.filter(|around| is_island && areas[around].has_near_neighbor) {
            owners.extend([first, around].map(|area| (area, joints[around as usize])));
        }
    }
    for (influences, first) in weights.iter_mut().zip(&firsts) {
        let Some(&owner) = owners.get(first) else { continue };
        let is_own =
            |influence: &(u32, f32)| influence.0 as usize != owner && !are_far(armature, influence.0 as usize, owner);
        let mut kept: Vec<(u32, f32)> = influences.iter().copied().filter(is_own).collect();
        kept.push((owner as u32, 1.0 - kept.iter().map(|influence| influence.1).sum::<f32>()));
        *influences = strongest(kept);
    }
}

fn are_far(armature: &Armature, a: usize, b: usize) -> bool {
    let kin = |joint: usize| armature.lineage(joint).take(GENERATIONS);
    kin(a).all(|own| kin(b).all(|other| other != own))
}
