//! Follows two legs up from the floor, slice by slice, and places their joints.

use glam::Vec3;

use super::body::{Body, median};
use super::roles::OUTWARD;

/// Shares of the height: where the legs are first looked for, and how long they may touch and still part again.
/// Feet that stand together, or on a plinth, may do so for longer.
const START: f32 = 0.04;
const LONGEST_TOUCH: f32 = 0.1;
const LONGEST_FIRST_TOUCH: f32 = 0.25;
/// Legs that meet above this share of the height do not part again, although ribs may look as if they did.
const HIGHEST_TOUCH: f32 = 0.36;
/// Legs are apart where the depth between them is less than this share of theirs.
const APART: f32 = 0.7;
/// The body just above the crotch is a skirt if it is this much thicker than a leg, and juts out by these leg radii.
const HEM: f32 = 1.4;
const OVERHANG: f32 = 0.45;
/// What the feet stand on is a plinth if it is this much thicker than a leg.
const PLINTH: f32 = 2.5;
/// A hip is this many thigh radii above the crotch.
const HIP_RISE: f32 = 1.0;
/// The lowest and the highest ankle, as shares of the hip's height.
const ANKLE_HEIGHTS: [f32; 2] = [0.08, 0.26];

/// The legs as far up as they can be told apart.
pub struct Legs {
    /// The middle of each, in every slice from the lowest in which they were looked for. It is empty under a gown.
    tracks: Vec<[Vec3; 2]>,
    /// The height at which they join, or go under a skirt.
    pub crotch: f32,
    /// The height of the soles, which is that of the body's floor unless it stands on a plinth.
    pub floor: f32,
    pub has_hem: bool,
    thigh_radius: f32,
}

pub struct Leg {
    pub joints: [Vec3; 3],
    /// The two ends of the sole, first that toward +z.
    pub sole: [Vec3; 2],
}

impl Legs {
    pub fn follow(body: &Body) -> Self {
        let depth = |point: Vec3| body.volume.slice_depth_at(point);
        let start = body.floor + START * body.height();
        let mut tracks: Vec<[Vec3; 2]> = Vec::new();
        let mut apart = 0;
        for y in body.slices(start, body.top) {
            let next = [0, 1].map(|side| leg_in_slice(body, side, y, tracks.last().map(|last| last[side])));
            let [Some(left), Some(right)] = next else {
                // Between two pieces of a leg.
                tracks.extend(tracks.last().map(|last| last.map(|point| point.with_y(y))));
                continue;
            };
            tracks.push([left, right]);
            if are_apart(body, [left, right]) {
                apart = tracks.len();
                continue;
            }
            let touch = (tracks.len() - apart) as f32 / body.height();
            let longest = if apart == 0 { LONGEST_FIRST_TOUCH } else { LONGEST_TOUCH };
            if touch > longest || y > body.floor + HIGHEST_TOUCH * body.height() {
                break;
            }
        }
        tracks.truncate(apart);
        retrace(body, &mut tracks);
        let crotch = tracks.last().map_or(body.floor, |last| last[0].y);
        let thigh_radius = median(tracks[apart * 2 / 3..].iter().flatten().map(|&point| depth(point)));
        let above = body.core(crotch + 2.0 + 0.01 * body.height()).map_or(0.0, depth);
        let below = &tracks[apart.saturating_sub(3)..];
        let juts_out = below.first().is_some_and(|legs| overhang(body, legs, crotch + 2.0) > OVERHANG * thigh_radius);
        let is_plinth = |y: &f32| apart > 1 && body.core(*y).map_or(0.0, depth) > PLINTH * thigh_radius;
        let plinth = body.slices(body.floor, body.floor.midpoint(crotch)).take_while(is_plinth).last();
        let floor = plinth.map_or(body.floor, |top| top + 1.0);
        Self { tracks, crotch, floor, has_hem: above > HEM * thigh_radius && juts_out, thigh_radius }
    }

    /// Whether a point is in a leg.
    pub fn holds(&self, body: &Body, point: Vec3) -> bool {
        let is_around = |center: &Vec3| center.distance(point) <= body.volume.slice_depth_at(*center);
        self.tracks.iter().flatten().any(is_around)
    }

    /// Near 1 for tubes, and near 0 for ears or fins.
    pub fn roundness(&self, body: &Body) -> f32 {
        let section = |&point: &Vec3| body.volume.section(point, Vec3::Y, 3.0 * body.volume.slice_depth_at(point));
        let inside = self.tracks.iter().flatten().filter(|&&point| body.volume.at(point).is_some());
        median(inside.map(|point| section(point).roundness))
    }

    /// Half the least distance between their middles, above the knees.
    pub fn half_gap(&self) -> f32 {
        let upper = self.tracks[self.tracks.len() / 2..].iter().map(|[left, right]| (left.x - right.x) / 2.0);
        upper.reduce(f32::min).unwrap_or(0.0)
    }

    pub fn are_seen(&self) -> bool {
        self.tracks.len() > 1
    }

    /// `shoulder` is the height of the shoulders, and `half_width` that of the chest.
    pub fn hip_height(&self, shoulder: f32, half_width: f32) -> f32 {
        // The slimmer a figure, the more of it is leg. Adults are about 9, and figures with toy proportions about 3.
        let tall = shoulder - self.floor;
        let slimness = tall / half_width.max(1.0);
        let least = if self.has_hem || !self.are_seen() { 0.34 + 0.035 * slimness } else { 0.15 + 0.045 * slimness };
        let seen = self.crotch + HIP_RISE * self.thigh_radius;
        seen.max(self.floor + tall * least.min(0.61)).min(self.floor + 0.8 * tall)
    }

    /// The middle of a leg at some height. Under a gown it is halfway out from the middle of the body.
    fn center(&self, body: &Body, side: usize, y: f32) -> Vec3 {
        let Some(first) = self.tracks.first().filter(|_| self.are_seen()) else {
            let waist = self.floor + 0.45 * body.height();
            let core = body.core(waist).unwrap_or(Vec3::new(body.middle, y, body.volume.grid.size.z as f32 / 2.0));
            let outward = Vec3::X * OUTWARD[side];
            let half_width = body.volume.reach(core, outward).min(1.4 * body.volume.slice_depth_at(core));
            return core.with_y(y) + outward * (0.5 * half_width).max(1.0);
        };
        let slice = ((y.max(self.floor + START * body.height()) - first[side].y) as usize).min(self.tracks.len() - 1);
        let near = &self.tracks[slice.saturating_sub(2)..(slice + 3).min(self.tracks.len())];
        let centered = |pair: &[Vec3; 2]| {
            let limit = 1.5 * body.volume.slice_depth_at(pair[side]);
            body.volume.section(pair[side], Vec3::Y, limit).center
        };
        (near.iter().map(centered).sum::<Vec3>() / near.len() as f32).with_y(y)
    }

    /// The ankle is where the foot's length has mostly given way to the shin's.
    fn ankle(&self, body: &Body, side: usize, hip: f32) -> Vec3 {
        let [lowest, highest] = ANKLE_HEIGHTS.map(|share| self.floor + share * (hip - self.floor));
        let length = |y: f32| {
            let center = self.center(body, side, y);
            body.volume.reach(center, Vec3::Z) + body.volume.reach(center, Vec3::NEG_Z)
        };
        let foot = body.slices(self.floor, lowest).map(length).fold(0.0, f32::max);
        let shin = body.slices(lowest, highest).map(length).fold(foot, f32::min);
        let y = body.slices(lowest, highest).find(|&y| length(y) <= shin + 0.3 * (foot - shin)).unwrap_or(lowest);
        // The middle of a slice of the foot is toward the toes, and a large shoe reaches far above the ankle.
        let above = body.slices(y + 0.04 * (hip - self.floor), self.floor.midpoint(hip).min(self.crotch));
        let narrowest = above.clone().map(length).fold(f32::MAX, f32::min);
        let clear = above.clone().find(|&y| length(y) <= 1.25 * narrowest).unwrap_or(y);
        self.center(body, side, y).with_z(self.center(body, side, clear).z)
    }

    pub fn leg(&self, body: &Body, side: usize, hip_height: f32, given: [Option<Vec3>; 3]) -> Leg {
        let hip = given[0].unwrap_or_else(|| {
            let thigh = self.center(body, side, self.crotch - 0.5 * self.thigh_radius);
            // Legs that are spread run on toward each other inside the pelvis.
            let shin = self.center(body, side, self.floor.midpoint(self.crotch));
            let lean = (thigh.x - shin.x) / (thigh.y - shin.y).max(2.0 * self.thigh_radius).max(1.0);
            let out = (thigh.x - body.middle) * OUTWARD[side];
            let inward = (-lean * OUTWARD[side] * (hip_height - thigh.y)).clamp(0.0, 0.3 * out.max(0.0));
            let z = body.core(hip_height).map_or(thigh.z, |core| core.z.midpoint(thigh.z));
            Vec3::new(thigh.x - inward * OUTWARD[side], hip_height, z)
        });
        let ankle = given[2].unwrap_or_else(|| self.ankle(body, side, hip.y));
        let halfway = hip.midpoint(ankle);
        let knee =
            given[1].unwrap_or(if halfway.y < self.crotch { self.center(body, side, halfway.y) } else { halfway });
        let end_of_sole = |way: Vec3| {
            let ends = body.slices(self.floor, ankle.y).map(|y| ankle.with_y(y));
            let ends = ends.flat_map(|from| [-1.5, 0.0, 1.5].map(|aside| from + Vec3::X * aside));
            let ends = ends.map(|from| from + way * body.volume.reach(from, way));
            ends.fold(ankle.with_y(self.floor), |far, end| if (end - far).dot(way) > 0.0 { end } else { far })
        };
        Leg { joints: [hip, knee, ankle], sole: [Vec3::Z, Vec3::NEG_Z].map(end_of_sole) }
    }
}

fn are_apart(body: &Body, [left, right]: [Vec3; 2]) -> bool {
    let depth = |point: Vec3| body.volume.slice_depth_at(point);
    let between = (1..8).map(|step| depth(left.lerp(right, step as f32 / 8.0))).fold(f32::MAX, f32::min);
    between < APART * depth(left).min(depth(right))
}

/// Follows the legs down again, since the way up may have begun in a toe. Where they touch, they go straight on.
fn retrace(body: &Body, tracks: &mut [[Vec3; 2]]) {
    for slice in (1..tracks.len()).rev() {
        let straight = tracks[slice].map(|point| point - Vec3::Y);
        let found = straight.iter().enumerate().map(|(side, &point)| leg_in_slice(body, side, point.y, Some(point)));
        tracks[slice - 1] = match found.collect::<Vec<_>>()[..] {
            [Some(left), Some(right)] if are_apart(body, [left, right]) => [left, right],
            _ => straight,
        };
    }
}

/// How much further the body goes at some height than two legs do: the median of outward, ahead and behind.
fn overhang(body: &Body, legs: &[Vec3; 2], y: f32) -> f32 {
    let of_side = |side: usize| {
        let further = |way: Vec3| body.volume.reach(legs[side].with_y(y), way) - body.volume.reach(legs[side], way);
        median([Vec3::X * OUTWARD[side], Vec3::Z, Vec3::NEG_Z].map(further))
    };
    of_side(0).midpoint(of_side(1))
}

/// The deepest point on one side of a slice, near to where the leg was in the slice before.
fn leg_in_slice(body: &Body, side: usize, y: f32, before: Option<Vec3>) -> Option<Vec3> {
    let within = |mut low: Vec3, mut high: Vec3| {
        if side == 0 {
            low.x = low.x.max(body.middle + 1.0);
        } else {
            high.x = high.x.min(body.middle - 1.0);
        }
        body.deepest(low.with_y(y), high)
    };
    let Some(before) = before else { return within(Vec3::ZERO, Vec3::MAX) };
    let slack = 2.0 + 0.5 * body.volume.slice_depth_at(before);
    // Above the toe of a large shoe, the shin is a foot's length away.
    let along_foot = Vec3::Z * 0.1 * body.height();
    within(before - slack, before + slack).or_else(|| within(before - slack - along_foot, before + slack + along_foot))
}
