//! The solids and the floor during one step, and where a moving point meets them.

use glam::{Affine3A, Mat3A, Vec3A};

use super::{Floor, Surroundings};
use crate::base::math;
use crate::mesh::Shape;

/// Slices along each axis in the broad phase.
const SLICES: usize = 32;
const MOST_MARCHES: usize = 24;
/// Meters between the heights that give the floor's slope.
const SLOPE_SPAN: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct Solid {
    pub shape: Shape,
    pub place: Affine3A,
}

/// A surface near a point, as a plane at the end of the step.
#[derive(Clone, Copy)]
pub struct ContactPlane {
    pub point: Vec3A,
    pub normal: Vec3A,
    /// How far the surface moved during the step.
    pub motion: Vec3A,
}

impl ContactPlane {
    /// How far a position is above the plane, when `share` of the step has gone.
    #[inline]
    pub fn height(&self, position: Vec3A, share: f32) -> f32 {
        (position - self.point + self.motion * (1.0 - share)).dot(self.normal)
    }
}

struct Obstacle {
    shape: Shape,
    /// At the start and the end of the step.
    places: [Affine3A; 2],
    inverses: [Affine3A; 2],
    normals: Mat3A,
    /// The most that a length grows on the way into the shape's own space.
    growth: f32,
    bounds: [Vec3A; 2],
}

/// Up to 64 obstacles, as bits: for each axis and slice, those that begin by it and those that last until it.
struct SliceMasks {
    begun: [[u64; SLICES]; 3],
    lasting: [[u64; SLICES]; 3],
}

pub struct Obstacles {
    all: Vec<Obstacle>,
    masks: Vec<SliceMasks>,
    bounds: [Vec3A; 2],
    slices_a_metre: Vec3A,
    floor: Option<Floor>,
}

fn around(boxes: impl Iterator<Item = [Vec3A; 2]>) -> [Vec3A; 2] {
    boxes.fold([Vec3A::INFINITY, Vec3A::NEG_INFINITY], |all, next| [all[0].min(next[0]), all[1].max(next[1])])
}

impl Obstacle {
    fn new(from: Option<Solid>, to: Solid) -> Option<Self> {
        let places = [from.unwrap_or(to).place, to.place];
        if places.iter().any(|place| place.matrix3.determinant().abs() < 1e-18) {
            return None;
        }
        let inverses = places.map(|place| math::safe_inverse(&place));
        let half = Vec3A::from(to.shape.bounds().max);
        let bounds = around(places.iter().map(|place| {
            let reach = place.matrix3.abs() * half;
            [place.translation - reach, place.translation + reach]
        }));
        let normals = inverses[1].matrix3.transpose();
        let growth = math::longest_axis(&normals);
        Some(Self { shape: to.shape, places, inverses, normals, growth, bounds })
    }

    /// Marches along the path as the shape sees it, so that neither a fast point nor a fast shape skips the other.
    fn meet(&self, from: Vec3A, to: Vec3A, margin: f32) -> Option<ContactPlane> {
        let start = self.inverses[0].transform_point3a(from);
        let margin = margin * self.growth;
        let path = self.inverses[1].transform_point3a(to) - start;
        let length = path.length();
        let mut gone = 0.0;
        let mut here = start;
        for _ in 0..MOST_MARCHES {
            let (distance, normal) = self.shape.distance(here.into());
            if distance <= margin {
                let surface = here - Vec3A::from(normal) * distance;
                let before = self.places[0].transform_point3a(surface);
                let point = self.places[1].transform_point3a(surface);
                let normal = (self.normals * Vec3A::from(normal)).normalize_or(Vec3A::Y);
                return Some(ContactPlane { point, normal, motion: point - before });
            }
            if gone + distance - margin >= length {
                break;
            }
            // Aiming a little inside the margin ends the march; it cannot step over a solid.
            gone = length.min(gone + distance - 0.8 * margin + 1e-3 * self.shape.thickness());
            here = start + path * (gone / length);
        }
        None
    }
}

impl Obstacles {
    pub fn new(from: &Surroundings, to: &Surroundings) -> Self {
        let all: Vec<Obstacle> =
            from.solids.iter().zip(&to.solids).filter_map(|(from, to)| Obstacle::new(*from, (*to)?)).collect();
        let bounds = around(all.iter().map(|obstacle| obstacle.bounds));
        let slices_a_metre = SLICES as f32 / (bounds[1] - bounds[0]).max(Vec3A::splat(1e-9));
        let mut obstacles = Self { all, masks: Vec::new(), bounds, slices_a_metre, floor: to.floor.clone() };
        for members in obstacles.all.chunks(64) {
            let mut masks = SliceMasks { begun: [[0; SLICES]; 3], lasting: [[0; SLICES]; 3] };
            for (bit, member) in members.iter().enumerate() {
                let [low, high] = member.bounds.map(|corner| obstacles.slices(corner));
                for axis in 0..3 {
                    for bits in &mut masks.begun[axis][low[axis]..] {
                        *bits |= 1 << bit;
                    }
                    for bits in &mut masks.lasting[axis][..=high[axis]] {
                        *bits |= 1 << bit;
                    }
                }
            }
            obstacles.masks.push(masks);
        }
        obstacles
    }

    #[inline]
    fn slices(&self, point: Vec3A) -> [usize; 3] {
        // Adding 2^23 leaves the nearest whole number in the low bits, which is much quicker than a cast.
        let slices =
            ((point - self.bounds[0]) * self.slices_a_metre).max(Vec3A::ZERO).min(Vec3A::splat(SLICES as f32 - 1.0));
        (slices + 8_388_608.0).to_array().map(|slice| slice.to_bits() as usize % SLICES)
    }

    /// Calls `touch` for each surface that a point comes within `margin` of on its way, the floor last.
    #[inline(always)]
    pub fn contacts(&self, from: Vec3A, to: Vec3A, margin: f32, mut touch: impl FnMut(ContactPlane)) {
        self.uneven_contacts(from, to, margin, &mut touch);
        if self.has_level_floor() && to.y < margin {
            touch(ContactPlane { point: Vec3A::ZERO, normal: Vec3A::Y, motion: Vec3A::ZERO });
        }
    }

    #[inline(always)]
    pub fn has_level_floor(&self) -> bool {
        matches!(self.floor, Some(Floor::Level))
    }

    /// The corners of a box that a path must enter to have [`Self::uneven_contacts`].
    #[inline(always)]
    pub fn uneven_region(&self, margin: f32) -> [Vec3A; 2] {
        match self.floor {
            Some(Floor::Hills(..)) => [Vec3A::NEG_INFINITY, Vec3A::INFINITY],
            _ => [self.bounds[0] - margin, self.bounds[1] + margin],
        }
    }

    /// All of [`Self::contacts`] except that with a level floor.
    #[inline(always)]
    pub fn uneven_contacts(&self, from: Vec3A, to: Vec3A, margin: f32, mut touch: impl FnMut(ContactPlane)) {
        let (low, high) = (from.min(to) - margin, from.max(to) + margin);
        let overlaps = |bounds: [Vec3A; 2]| (low.cmple(bounds[1]) & high.cmpge(bounds[0])).all();
        if overlaps(self.bounds) {
            let (first, last) = (self.slices(low), self.slices(high));
            for (masks, members) in self.masks.iter().zip(self.all.chunks(64)) {
                let begun = masks.begun[0][last[0]] & masks.begun[1][last[1]] & masks.begun[2][last[2]];
                // Stopping here also keeps the compiler from making one slow gather of all six loads.
                if begun == 0 {
                    continue;
                }
                let mut near =
                    begun & masks.lasting[0][first[0]] & masks.lasting[1][first[1]] & masks.lasting[2][first[2]];
                while near != 0 {
                    let member = &members[near.trailing_zeros() as usize];
                    if overlaps(member.bounds) {
                        member.meet(from, to, margin).map(&mut touch);
                    }
                    near &= near - 1;
                }
            }
        }
        if let Some(Floor::Hills(heights, _)) = &self.floor {
            meet_hills(&**heights, to, margin).map(touch);
        }
    }
}

fn meet_hills(heights: &dyn Fn(f32, f32) -> f32, at: Vec3A, margin: f32) -> Option<ContactPlane> {
    let height = heights(at.x, at.z);
    let is_near = at.y - margin < height;
    if !is_near {
        return None;
    }
    let rise = Vec3A::new(heights(at.x + SLOPE_SPAN, at.z), 0.0, heights(at.x, at.z + SLOPE_SPAN)) - height;
    let normal = (-rise).with_y(SLOPE_SPAN).normalize_or(Vec3A::Y);
    Some(ContactPlane { point: at.with_y(height), normal, motion: Vec3A::ZERO })
}
