//! Lets each joint's region fade into its neighbors, where the two are truly joined.
//!
//! Regions are joined around the joint between them, and wherever the mesh itself runs from one to the other, as a
//! skirt does from leg to leg. Two thighs that only touch are not, although their voxels do.

use super::super::surface::Surface;
use super::super::volume::{Front, Seed, Volume, Voxel};
use super::regions::Regions;
use super::{Armature, voxel_under};

/// A region fades into the next over this share of the shorter bone, so that a large head on a short neck stays rigid.
const FADE_SHARE: f32 = 0.7;
/// The least and the most of that, in radii of the body there, and the least in cells.
const FADE_RADII: [f32; 2] = [0.45, 1.3];
const LEAST_FADE: f32 = 2.5;
/// A joint joins the regions on its two sides within this many of its radii.
const JOINT_REACH: f32 = 1.6;
/// The most other joints that reach one voxel.
const MOST_GUESTS: usize = 5;

pub struct Blend<'a> {
    regions: &'a Regions,
    /// The voxels through which regions are joined.
    is_open: Vec<bool>,
    /// For each voxel, the other joints that reach it, with weights beside its own joint's weight of 1.
    guests: Vec<[(u32, f32); MOST_GUESTS]>,
}

/// A voxel at which a joint's weight enters another region, and the cells over which it fades.
struct Entry {
    voxel: Voxel,
    width: f32,
}

impl<'a> Blend<'a> {
    pub fn new(surface: &Surface, volume: &Volume, armature: &Armature, regions: &'a Regions) -> Self {
        let count = volume.count();
        let mut blend = Self { regions, is_open: vec![false; count], guests: vec![Default::default(); count] };
        let differs =
            |voxel: Voxel| volume.neighbors(voxel).any(|(next, _)| regions.joints[next] != regions.joints[voxel]);
        let border: Vec<Voxel> = (0..count).filter(|&voxel| differs(voxel)).collect();
        blend.open_around_joints(volume, armature, &border);
        blend.open_under_surface(surface, volume);
        let mut front = Front::new(volume);
        for (joint, entries) in blend.entries(volume, armature, &border).iter().enumerate() {
            blend.fade(volume, &mut front, joint as u32, entries);
        }
        blend
    }

    pub fn are_joined(&self, a: Voxel, b: Voxel) -> bool {
        self.regions.joints[a] == self.regions.joints[b] || self.is_open[a] && self.is_open[b]
    }

    /// They sum to 1.
    pub fn weights(&self, voxel: Voxel) -> impl Iterator<Item = (u32, f32)> {
        let guests = self.guests[voxel].into_iter().filter(|guest| guest.1 > 0.0);
        let all = guests.chain([(self.regions.joints[voxel], 1.0)]);
        let total: f32 = all.clone().map(|weight| weight.1).sum();
        all.map(move |(joint, weight)| (joint, weight / total))
    }

    /// Of the joints of two voxels, that which is the other's child.
    fn child_of_pair(&self, armature: &Armature, a: Voxel, b: Voxel) -> Option<usize> {
        let [a, b] = [a, b].map(|voxel| self.regions.joints[voxel] as usize);
        [(a, b), (b, a)].into_iter().find(|&(child, parent)| armature.parents[child] == Some(parent)).map(|pair| pair.0)
    }

    fn open_around_joints(&mut self, volume: &Volume, armature: &Armature, border: &[Voxel]) {
        for &voxel in border {
            let is_near = |child: usize| {
                let pivot = volume.grid.place(armature.positions[child]);
                volume.center(voxel).distance(pivot) < JOINT_REACH * volume.depth_at(pivot) + 1.0
            };
            let mut children =
                volume.neighbors(voxel).filter_map(|(next, _)| self.child_of_pair(armature, voxel, next));
            self.is_open[voxel] = children.any(is_near);
        }
    }

    fn open_under_surface(&mut self, surface: &Surface, volume: &Volume) {
        let mut is_crossed = vec![false; volume.count()];
        for patch in surface.patches(|point| volume.grid.place(point), 1.0) {
            patch.for_each_step(|from, to| {
                if let [Some(from), Some(to)] = [from, to].map(|point| voxel_under(volume, point, patch.normal))
                    && self.regions.joints[from] != self.regions.joints[to]
                {
                    is_crossed[from] = true;
                    is_crossed[to] = true;
                }
            });
        }
        for voxel in (0..volume.count()).filter(|&voxel| is_crossed[voxel]) {
            self.is_open[voxel] = true;
            for (near, _) in volume.neighbors(voxel).flat_map(|(next, _)| volume.neighbors(next)) {
                self.is_open[near] = true;
            }
        }
    }

    /// For each joint, where it enters other regions.
    fn entries(&self, volume: &Volume, armature: &Armature, border: &[Voxel]) -> Vec<Vec<Entry>> {
        let Regions { joints, radii } = self.regions;
        let mut lengths = vec![0.0f32; armature.parents.len()];
        for bone in &armature.bones {
            let length = volume.grid.place(bone.from).distance(volume.grid.place(bone.to));
            lengths[bone.joint] = lengths[bone.joint].max(length);
        }
        let mut entries: Vec<Vec<Entry>> = lengths.iter().map(|_| Vec::new()).collect();
        for &voxel in border {
            for (next, _) in volume.neighbors(voxel).filter(|&(_, length)| length == 1.0) {
                if joints[next] != joints[voxel] && self.are_joined(voxel, next) {
                    let radius = radii[voxel].min(radii[next]);
                    let shorter = lengths[joints[voxel] as usize].min(lengths[joints[next] as usize]);
                    let [least, most] = FADE_RADII.map(|radii| radii * radius);
                    let width = (FADE_SHARE * shorter).clamp(least, most).max(LEAST_FADE);
                    entries[joints[voxel] as usize].push(Entry { voxel: next, width });
                }
            }
        }
        entries
    }

    fn fade(&mut self, volume: &Volume, front: &mut Front, joint: u32, entries: &[Entry]) {
        let seeds: Vec<Seed> =
            entries.iter().map(|entry| Seed { voxel: entry.voxel, cost: 0.5 / entry.width }).collect();
        front.spread(volume, &seeds, 1.0, |source, from, to| {
            let may_pass = self.regions.joints[to] != joint && self.are_joined(from, to);
            if may_pass { 1.0 / entries[source].width } else { f32::INFINITY }
        });
        for &voxel in &front.reached {
            // Beside the other's weight of 1, this has no kink at the border or where it ends.
            let left = 1.0 - front.costs[voxel];
            let weakest = self.guests[voxel].iter_mut().min_by(|a, b| a.1.total_cmp(&b.1));
            if let Some(guest) = weakest.filter(|guest| guest.1 < left * left) {
                *guest = (joint, left * left);
            }
        }
    }
}
