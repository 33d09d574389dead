//! Skin weights, made inside a model's volume.
//!
//! Each voxel first belongs to one joint, in `regions`. `blend` then lets each region fade into those that it is
//! joined to, and the vertices take the weights of the voxels around them.

mod blend;
mod islands;
mod loose_pieces;
mod regions;

use glam::{IVec3, Vec3};
use rayon::prelude::*;

use super::surface::Surface;
use super::volume::{Volume, Voxel};
use blend::Blend;
use islands::return_islands;
use loose_pieces::stiffen_loose_pieces;
use regions::Regions;

/// Engines take this many joints for a vertex.
const MOST_INFLUENCES: usize = 4;

/// A line inside the model that moves with a joint. A joint may have any number, and points along its first.
#[derive(Clone, Copy)]
pub struct Bone {
    pub joint: usize,
    pub from: Vec3,
    pub to: Vec3,
}

/// A skeleton as it lies in the model.
pub struct Armature {
    pub parents: Vec<Option<usize>>,
    pub positions: Vec<Vec3>,
    pub bones: Vec<Bone>,
}

impl Armature {
    /// A joint, its parent, and so on up to a root.
    pub fn lineage(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&joint| self.parents[joint])
    }

    /// For each joint, whether it has no children.
    pub fn last_joints(&self) -> Vec<bool> {
        let mut is_last = vec![true; self.parents.len()];
        for &parent in self.parents.iter().flatten() {
            is_last[parent] = false;
        }
        is_last
    }
}

/// Joints with their weights, heaviest first and summing to 1. Those that are not needed have no weight.
pub type Influences = [(u32, f32); MOST_INFLUENCES];

/// The influences on each of the surface's points. There are none if no bone is inside the volume.
pub fn skin_weights(surface: &Surface, volume: &Volume, armature: &Armature) -> Option<Vec<Influences>> {
    let regions = Regions::grow(volume, armature)?;
    let blend = Blend::new(surface, volume, armature, &regions);
    let welded = surface.welded();
    let normals = surface.normals(&welded);
    // Points at one place get the very same weights, so that no seam opens.
    let influences = |&first: &u32| {
        let point = volume.grid.place(surface.points[first as usize]);
        let anchor = voxel_under(volume, point, normals[first as usize]).unwrap_or(0);
        strongest(interpolated(volume, &blend, point, anchor))
    };
    let mut weights: Vec<Influences> = welded.par_iter().map(influences).collect();
    return_islands(&mut weights, surface, &welded, armature);
    stiffen_loose_pieces(&mut weights, surface, &welded, armature);
    Some(weights)
}

/// A voxel just under a point of the surface. Where two limbs touch, it is in the point's own.
fn voxel_under(volume: &Volume, point: Vec3, normal: Vec3) -> Option<Voxel> {
    volume.at(point - 1.5 * normal).or_else(|| volume.near(point, 1))
}

/// Trilinear, over those of the eight voxels around a point that are joined to `anchor`.
fn interpolated(volume: &Volume, blend: &Blend, point: Vec3, anchor: Voxel) -> Vec<(u32, f32)> {
    let low = (point - 0.5).floor() + 0.5;
    let corner = |index: i32| {
        let center = low + IVec3::new(index & 1, index >> 1 & 1, index >> 2).as_vec3();
        let voxel = volume.at(center).filter(|&voxel| point.is_finite() && blend.are_joined(anchor, voxel))?;
        Some((voxel, (1.0 - (point - center).abs()).max(Vec3::ZERO).element_product()))
    };
    let mut sums: Vec<(u32, f32)> = Vec::new();
    for (voxel, share) in (0..8).filter_map(corner).chain([(anchor, 1e-4)]) {
        for (joint, weight) in blend.weights(voxel) {
            match sums.iter_mut().find(|sum| sum.0 == joint) {
                Some(sum) => sum.1 += share * weight,
                None => sums.push((joint, share * weight)),
            }
        }
    }
    sums
}

/// The first weight that is dropped is taken from the others, so that nothing jumps where two change places.
fn strongest(mut weights: Vec<(u32, f32)>) -> Influences {
    weights.sort_by(|a, b| b.1.total_cmp(&a.1));
    let dropped = weights.get(MOST_INFLUENCES).map_or(0.0, |weight| 0.999 * weight.1);
    weights.truncate(MOST_INFLUENCES);
    let total: f32 = weights.iter().map(|weight| weight.1 - dropped).sum();
    std::array::from_fn(|slot| {
        weights.get(slot).map_or((0, 0.0), |&(joint, weight)| (joint, (weight - dropped) / total))
    })
}
