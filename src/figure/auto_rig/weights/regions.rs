//! Gives each voxel to the joint whose bone is nearest through the solid, in units of that bone's thickness.
//!
//! So the ribs belong to the thick spine, although the thin arm is nearer. Past the joints at its ends, a bone counts
//! as further away, or a thick chest would take the face.

use glam::Vec3;

use super::super::volume::{Front, Seed, Volume, Voxel};
use super::{Armature, Bone};

/// Cells between the seeds along a bone, and the most seeds on all bones.
const SPACING: f32 = 0.5;
const MOST_SOURCES: usize = 500_000;
/// Seeds on each side over which a bone's thickness is averaged, since depth goes by whole cells.
const SMOOTHING: usize = 4;
/// A bone that is nowhere inside still counts if it comes within these cells of the surface.
const NEAR_MISS: i32 = 4;

/// The factor on distances past a joint.
const TRESPASS: f32 = 3.5;
/// The most joints that bound one region.
const MOST_CUTS: usize = 8;

pub struct Regions {
    /// The joint of each voxel.
    pub joints: Vec<u32>,
    /// The thickness of the body at each voxel: the radius of its bone, or its distance from that if it is further.
    pub radii: Vec<f32>,
}

/// A point of a bone, inside the volume.
#[derive(Clone, Copy)]
struct Source {
    joint: usize,
    point: Vec3,
    voxel: Voxel,
    radius: f32,
}

/// A plane through a joint, which faces out of a region.
struct Cut {
    point: Vec3,
    normal: Vec3,
}

impl Regions {
    pub fn grow(volume: &Volume, armature: &Armature) -> Option<Self> {
        // A bone may be far longer than the model.
        let most = (MOST_SOURCES / armature.bones.len().max(1)).clamp(1, 8 * volume.grid.size.max_element() as usize);
        let sources: Vec<Source> = armature.bones.iter().flat_map(|bone| sources_along(volume, bone, most)).collect();
        if sources.is_empty() {
            return None;
        }
        let seed = |source: &Source| Seed {
            voxel: source.voxel,
            cost: source.point.distance(volume.center(source.voxel)) / source.radius,
        };
        let seeds: Vec<Seed> = sources.iter().map(seed).collect();
        let slowness: Vec<f32> = sources.iter().map(|source| 1.0 / source.radius).collect();
        let mut front = Front::new(volume);
        let cuts = cuts(volume, armature);
        let centers: Vec<Vec3> = (0..volume.count()).map(|voxel| volume.center(voxel)).collect();
        front.spread(volume, &seeds, f32::INFINITY, |source, _, next| {
            let is_past = |cut: &Cut| (centers[next] - cut.point).dot(cut.normal) > 0.0;
            slowness[source] * if cuts[sources[source].joint].iter().any(is_past) { TRESPASS } else { 1.0 }
        });
        let radius = |voxel: Voxel, source: &Source| source.radius.max(source.point.distance(centers[voxel]));
        let source_of = |voxel: Voxel| &sources[front.sources[voxel] as usize];
        Some(Self {
            joints: (0..volume.count()).map(|voxel| source_of(voxel).joint as u32).collect(),
            radii: (0..volume.count()).map(|voxel| radius(voxel, source_of(voxel))).collect(),
        })
    }
}

/// For each joint, the planes that halve the angles at itself and at its children.
/// The last joint of a chain has none, so that a head keeps its chin and a foot its heel.
fn cuts(volume: &Volume, armature: &Armature) -> Vec<Vec<Cut>> {
    let mut directions = vec![None; armature.parents.len()];
    for bone in &armature.bones {
        directions[bone.joint].get_or_insert((bone.to - bone.from).normalize_or_zero());
    }
    let is_last = armature.last_joints();
    let mut cuts: Vec<Vec<Cut>> = directions.iter().map(|_| Vec::new()).collect();
    for (joint, &parent) in armature.parents.iter().enumerate() {
        let Some(parent) = parent.filter(|&parent| directions[parent].is_some()) else { continue };
        let Some(onward) = directions[joint] else { continue };
        let normal = (armature.positions[joint] - armature.positions[parent]).normalize_or_zero() + onward;
        let point = volume.grid.place(armature.positions[joint]);
        if cuts[parent].len() < MOST_CUTS {
            cuts[parent].push(Cut { point, normal });
        }
        if !is_last[joint] {
            cuts[joint].push(Cut { point, normal: -normal });
        }
    }
    cuts
}

fn sources_along(volume: &Volume, bone: &Bone, most: usize) -> Vec<Source> {
    let [from, to] = [bone.from, bone.to].map(|end| volume.grid.place(end));
    let count = ((from.distance(to) / SPACING) as usize).clamp(1, most);
    let points = (0..count).map(|step| from.lerp(to, (step as f32 + 0.5) / count as f32));
    let source = |point: Vec3, voxel: Voxel| Source { joint: bone.joint, point, voxel, radius: volume.depths[voxel] };
    let mut sources: Vec<Source> = points.clone().filter_map(|point| Some(source(point, volume.at(point)?))).collect();
    if sources.is_empty() {
        let few = points.step_by(count.div_ceil(16));
        sources.extend(few.filter_map(|point| Some(source(point, volume.near(point, NEAR_MISS)?))));
    }
    let smoothed = |index: usize| {
        let near = &sources[index.saturating_sub(SMOOTHING)..(index + SMOOTHING + 1).min(sources.len())];
        Source { radius: near.iter().map(|source| source.radius).sum::<f32>() / near.len() as f32, ..sources[index] }
    };
    (0..sources.len()).map(smoothed).collect()
}
