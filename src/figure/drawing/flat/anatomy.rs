//! The found joints in a reduced picture's cells, with how thick each limb is drawn.

use glam::Vec2;

use super::joints::FoundJoints;
use super::reduced::{ReducedPicture, contrast};
use crate::art::grid::cell_at;
use crate::base::math::{self, Segment};
use crate::rig::SIDES;

/// A bone's half width is at most this share of its limb's length, and is taken to be the second if nothing shows it.
const THICKEST: f32 = 0.3;
const USUAL: f32 = 0.13;
/// A change of color that is the edge of something.
const EDGE: f32 = 40.0;
/// As shares of the way from the hips to the ankles: legs are not parted above the first, and trousers are to the second.
const HIGHEST_CROTCH: f32 = 0.15;
const LOWEST_CROTCH: f32 = 0.35;
/// Legs with no gap between them are together if they are at most this factor on their widths apart.
const TOGETHER: f32 = 1.5;
/// Legs overlap if they are less than this factor on their widths apart.
const OVERLAPPING: f32 = 0.45;
/// Going up the legs, a hem is where the figure gets wider by this share of one leg's width.
const HEM: f32 = 0.6;
/// A leg that is the first of these times as long as it is wide hardly bends, and one that is the second bends freely.
const STOUT: [f32; 2] = [1.5, 4.0];
/// The share of their length by which legs are parted above the last sign of a gap.
const ABOVE_GAP: f32 = 0.1;
/// The places at which the legs are looked at.
const LEG_STEPS: usize = 40;
/// Legs that are drawn apart keep this share of their angle in the stance, up to so many radians.
const KEPT_SPREAD: f32 = 0.7;
const WIDEST_STANCE: f32 = 0.55;

/// A part of the figure. Sides are 0 for its left and 1 for its right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    Body,
    Head,
    Arm(usize),
    Leg(usize),
}

impl Region {
    /// From the back to the front, each with its layer's name.
    pub const ALL: [(&str, Self); 6] = [
        ("leg_R", Self::Leg(1)),
        ("leg_L", Self::Leg(0)),
        ("body", Self::Body),
        ("head", Self::Head),
        ("arm_R", Self::Arm(1)),
        ("arm_L", Self::Arm(0)),
    ];

    pub fn is_arm(self) -> bool {
        matches!(self, Self::Arm(_))
    }
}

pub struct Anatomy {
    pub pelvis: Vec2,
    pub neck: Vec2,
    pub head_center: Vec2,
    pub head_radii: Vec2,
    pub arms: [DrawnLimb; 2],
    pub legs: [DrawnLimb; 2],
    /// The share of the way from the hips to the ankles below which the legs are two things.
    pub crotch: f32,
    /// Whether one leg is drawn over the other, so that they cannot be told apart and both move as the left does.
    pub has_legs_as_one: bool,
    /// For each arm, whether it is cut free. One that is a guess and lies on the figure would take a piece of that along.
    pub is_arm_cut: [bool; 2],
}

#[derive(Clone, Copy)]
pub struct DrawnLimb {
    pub joints: [Vec2; 3],
    /// The half width of each bone.
    pub radii: [f32; 2],
}

impl Anatomy {
    pub fn new(picture: &ReducedPicture, found: &FoundJoints) -> Self {
        let at = |point: Vec2| picture.lattice.to_grid(point);
        let limb = |joints: [Vec2; 3]| DrawnLimb::measure(picture, joints.map(at));
        let legs = found.legs().map(limb);
        let arms = found.arms().map(limb);
        let overlaps = |link: usize| {
            (legs[0].joints[link].x - legs[1].joints[link].x).abs()
                < OVERLAPPING * (legs[0].radii[1] + legs[1].radii[1])
        };
        let has_legs_as_one = overlaps(1) && overlaps(2);
        let is_guess = |side: usize| found.unsure.iter().any(|role| role.strip_suffix(SIDES[side]) == Some("elbow"));
        Self {
            pelvis: at(found.pelvis()),
            neck: at(found.neck()),
            head_center: at(found.head_center),
            head_radii: (found.head_radii / picture.lattice.spacing).max(Vec2::ONE),
            arms,
            legs,
            crotch: if has_legs_as_one { 1.0 } else { crotch(picture, &legs) },
            has_legs_as_one,
            is_arm_cut: [0, 1].map(|side| !is_guess(side) || arms[side].stands_free(picture)),
        }
    }

    /// The point at which the legs part.
    pub fn crotch_point(&self) -> Vec2 {
        self.legs[0].at(self.crotch).midpoint(self.legs[1].at(self.crotch))
    }

    /// Each with its side.
    pub fn cut_arms(&self) -> impl Iterator<Item = (usize, &DrawnLimb)> + Clone {
        self.arms.iter().enumerate().filter(|(side, _)| self.is_arm_cut[*side])
    }

    /// 0 at the head's center, and 1 on its edge.
    pub fn head_distance(&self, point: Vec2) -> f32 {
        ((point - self.head_center) / self.head_radii).length()
    }

    /// The radians by which each leg is held out in the stance. Legs that move as one stay together.
    pub fn leg_spread(&self) -> f32 {
        let [left, right] = self.legs.map(|leg| leg.joints[2] - leg.joints[0]).map(|span| libm::atan2f(span.x, span.y));
        let drawn = (left - right) / 2.0;
        if self.has_legs_as_one { drawn } else { (KEPT_SPREAD * drawn).clamp(0.0, WIDEST_STANCE) }
    }

    /// From 0 for legs too stout or too much in one piece to bend, to 1.
    pub fn leg_suppleness(&self) -> f32 {
        let slenderness = self.legs.iter().map(|leg| leg.length() / (leg.radii[0] + leg.radii[1])).sum::<f32>() / 2.0;
        let by_width = math::smoothstep((slenderness - STOUT[0]) / (STOUT[1] - STOUT[0]));
        math::lerp(0.25, 1.0, by_width) * math::lerp(1.0, 0.5, self.crotch)
    }

    /// Whether the face is on the body, as a potato's is, so that no head can move by itself.
    pub fn is_headless(&self) -> bool {
        self.arms.iter().all(|arm| arm.joints[0].y < self.head_center.y + 0.4 * self.head_radii.y)
    }
}

impl DrawnLimb {
    fn measure(picture: &ReducedPicture, joints: [Vec2; 3]) -> Self {
        let limb = Self { joints, radii: [0.0; 2] };
        let [upper, lower] = limb.bones().map(|bone| half_width(picture, bone, limb.length()));
        let lower = lower.or(upper).unwrap_or(USUAL * limb.length());
        let upper = upper.unwrap_or(1.2 * lower).min(2.0 * lower);
        Self { joints, radii: [upper.max(1.0), lower.max(1.0)] }
    }

    /// Whether its lower bone mostly has the background on both sides, and ends in the open.
    fn stands_free(&self, picture: &ReducedPicture) -> bool {
        let [_, lower] = self.bones();
        let gets_out = |from: Vec2, way: Vec2| {
            cast(from, way, self.length() / 2.0, |point| !picture.shape.has(cell_at(point))).is_some()
        };
        let across = lower.direction().perp();
        let places = (1..=5).map(|fifth| lower.at(fifth as f32 / 5.0));
        let free = places.filter(|&place| gets_out(place, across) && gets_out(place, -across)).count();
        free >= 4 && gets_out(lower.to, lower.direction())
    }

    pub fn bones(&self) -> [Segment; 2] {
        [0, 1].map(|bone| Segment { from: self.joints[bone], to: self.joints[bone + 1] })
    }

    pub fn length(&self) -> f32 {
        self.bones().iter().map(|bone| bone.length()).sum()
    }

    /// The point a share of the way down it, with the middle joint at a half.
    pub fn at(&self, share: f32) -> Vec2 {
        let [upper, lower] = self.bones();
        if share < 0.5 { upper.at(2.0 * share) } else { lower.at(2.0 * share - 1.0) }
    }

    /// From its bones, in units of their half widths.
    pub fn distance(&self, point: Vec2) -> f32 {
        let [upper, lower] = self.bones();
        (upper.distance(point) / self.radii[0]).min(lower.distance(point) / self.radii[1])
    }

    /// About where the hand or the foot is: its center, and its radius.
    pub fn extremity(&self) -> (Vec2, f32) {
        let radius = (1.5 * self.radii[1]).max(0.15 * self.length());
        (self.joints[2] + self.bones()[1].direction() * 0.7 * radius, radius)
    }
}

/// How far a ray goes, up to a limit, before it meets a cell that stops it.
fn cast(from: Vec2, direction: Vec2, limit: f32, stops: impl Fn(Vec2) -> bool) -> Option<f32> {
    let steps = (1..=(2.0 * limit.min(1e4)) as u32).map(|step| step as f32 / 2.0);
    steps.into_iter().find(|&distance| stops(from + direction * distance))
}

/// By the silhouette where a side of the bone is free, or else by the edges inside it.
fn half_width(picture: &ReducedPicture, bone: Segment, limb_length: f32) -> Option<f32> {
    let limit = THICKEST * limb_length;
    let across = bone.direction().perp();
    let places = (3..=9).map(|tenth| bone.at(tenth as f32 / 10.0)).filter(|&at| picture.shape.has(cell_at(at)));
    let median = |stops: &dyn Fn(Vec2, Vec2) -> bool| {
        let width = |at: Vec2| match [across, -across].map(|way| cast(at, way, limit, |point| stops(at, point))) {
            [Some(one), Some(other)] => Some((one + other) / 2.0),
            [one, other] => one.or(other),
        };
        let mut widths: Vec<f32> = places.clone().filter_map(width).collect();
        widths.sort_by(f32::total_cmp);
        (widths.len() >= 3).then(|| widths[widths.len() / 2])
    };
    let is_outside = |point: Vec2| !picture.shape.has(cell_at(point));
    let differs = |a: Vec2, b: Vec2| contrast(picture.colors[cell_at(a)], picture.colors[cell_at(b)]) > EDGE;
    median(&|_, point| is_outside(point)).or_else(|| median(&|at, point| is_outside(point) || differs(at, point)))
}

/// Goes up from the ankles while a gap or a line parts the legs. A skirt has neither, and so is never torn.
fn crotch(picture: &ReducedPicture, legs: &[DrawnLimb; 2]) -> f32 {
    let is_outside = |point: Vec2| !picture.shape.has(cell_at(point));
    let width = legs[0].radii[1] + legs[1].radii[1];
    let mut highest = 1.0;
    let mut misses = 0;
    let mut has_parted = false;
    let mut last_overhang = f32::MAX;
    for share in (0..LEG_STEPS).map(|step| 1.0 - step as f32 / LEG_STEPS as f32) {
        let between = Segment { from: legs[0].at(share), to: legs[1].at(share) };
        let way = between.direction();
        let has_gap = cast(between.from, way, between.length(), is_outside).is_some();
        let is_edge = |point: Vec2| {
            let [before, after] = [point - way, point + way].map(|point| picture.colors.get(cell_at(point)));
            before.zip(after).is_some_and(|(&before, &after)| contrast(before, after) > EDGE / 2.0)
        };
        let thickness: f32 = legs.iter().map(|leg| leg.radii[usize::from(share > 0.5)]).sum();
        // Trousers of one color show no line, but shins that part lower down are two all the same.
        let is_trousers = has_parted && share >= LOWEST_CROTCH;
        let has_line = between.length() < TOGETHER * thickness
            && (is_trousers || cast(between.at(0.15), way, 0.7 * between.length(), is_edge).is_some());
        has_parted |= has_gap;
        let beyond = |from: Vec2, way: Vec2| cast(from, way, 4.0 * width, is_outside).unwrap_or(4.0 * width);
        let overhang = beyond(between.from, -way) + beyond(between.to, way);
        let is_hem = !has_gap && overhang - last_overhang > HEM * width;
        misses = if has_gap || has_line { 0 } else { misses + 1 };
        // Shoes that touch hide the line for a while.
        let patience = if share > 0.7 { LEG_STEPS / 4 } else { 2 };
        if is_hem {
            return highest;
        } else if misses > patience || share < HIGHEST_CROTCH {
            break;
        }
        if misses == 0 {
            highest = share;
        }
        last_overhang = overhang;
    }
    // A little higher, so that what stretches between the legs is cloth, and not their outline.
    if highest < 1.0 { (highest - ABOVE_GAP).max(HIGHEST_CROTCH / 2.0) } else { highest }
}
