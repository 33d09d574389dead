//! The curve skeleton of a body: a path along the middle of everything that sticks out of its trunk or its head.

use glam::Vec3;

use super::super::volume::{Front, Seed, Volume, Voxel};
use super::body::Body;

const MOST_BRANCHES: usize = 48;
/// A branch accounts for the tips within this many of its radii, and these cells more, such as its own fingers.
const COVER: f32 = 1.5;
const COVER_CELLS: f32 = 4.0;
/// Points on each side that a point of a path is averaged with.
const SMOOTHING: usize = 2;

/// Points one cell apart, from the body's core to a tip.
pub type Path = Vec<Vec3>;

pub struct Branches<'a> {
    volume: &'a Volume,
    front: Front,
}

impl<'a> Branches<'a> {
    /// They start from the body's core above some height.
    pub fn grow(body: &Body<'a>, above: f32) -> Self {
        let volume = body.volume;
        let core = body.slices(above, body.top).filter_map(|y| volume.at(body.core(y)?));
        let seeds: Vec<Seed> = core.map(|voxel| Seed { voxel, cost: 0.0 }).collect();
        let mut front = Front::new(volume);
        // Depth is cheap, which keeps a path to the middle of its limb.
        front.spread(volume, &seeds, f32::INFINITY, |_, _, next| 1.0 / (volume.depths[next] * volume.depths[next]));
        Self { volume, front }
    }

    /// The longest come first.
    pub fn paths(&self) -> Vec<Path> {
        let volume = self.volume;
        let mut lengths = vec![0.0; volume.count()];
        for &voxel in &self.front.reached {
            if let Some(previous) = self.front.way_back(voxel).nth(1) {
                lengths[voxel] = lengths[previous] + volume.center(voxel).distance(volume.center(previous));
            }
        }
        let is_tip = |&voxel: &Voxel| {
            volume.depths[voxel] <= 1.0 && volume.neighbors(voxel).all(|(next, _)| lengths[next] <= lengths[voxel])
        };
        let mut tips: Vec<Voxel> = self.front.reached.iter().copied().filter(is_tip).collect();
        tips.sort_by(|&a, &b| lengths[b].total_cmp(&lengths[a]));
        let mut paths = Vec::new();
        while let Some(&tip) = tips.first().filter(|_| paths.len() < MOST_BRANCHES) {
            let ball = |voxel: Voxel| (volume.center(voxel), COVER * volume.depths[voxel] + COVER_CELLS);
            let balls: Vec<(Vec3, f32)> = self.front.way_back(tip).map(ball).collect();
            tips.retain(|&other| {
                let point = volume.center(other);
                balls.iter().all(|&(center, radius)| point.distance_squared(center) > radius * radius)
            });
            paths.push(self.path_to(tip));
        }
        paths
    }

    /// It is empty if the body has no core.
    pub fn path_to(&self, tip: Voxel) -> Path {
        if self.front.reached.is_empty() {
            return Path::new();
        }
        let mut steps: Vec<Vec3> = self.front.way_back(tip).map(|voxel| self.volume.center(voxel)).collect();
        steps.reverse();
        let smoothed = |index: usize| {
            let around = SMOOTHING.min(index).min(steps.len() - 1 - index);
            steps[index - around..=index + around].iter().sum::<Vec3>() / (2 * around + 1) as f32
        };
        let mut path = vec![steps[0]];
        let mut last = steps[0];
        for point in (1..steps.len()).map(smoothed) {
            while last.distance(point) >= 1.0 {
                last += (point - last).normalize();
                path.push(last);
            }
        }
        path
    }
}
