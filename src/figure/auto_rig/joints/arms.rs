//! Chooses the two arms among a body's branches, and places their joints.

use glam::Vec3;

use super::super::volume::Section;
use super::body::{Body, median, ramp};
use super::branches::Branches;
use super::legs::Legs;
use super::roles::OUTWARD;

/// A branch is still in the trunk where there are this many of its radii of solid beneath it.
const IN_TRUNK: f32 = 2.6;
/// An arm ends where its path turns further than this cosine from its direction, as it does into a sword.
const SHARPEST_TURN: f32 = 0.35;
/// The usual share of the way from shoulder to fingertips at which the wrist is, and how far it strays.
const USUAL_WRIST: f32 = 0.73;
const WRIST_SPREAD: f32 = 0.13;
/// The elbow's share of the way from shoulder to wrist.
const ELBOW: f32 = 0.52;
/// A branch that scores less is no arm.
const LEAST_SCORE: f32 = 0.12;

/// A branch, measured as if it were an arm.
#[derive(Clone)]
pub struct Arm {
    pub shoulder: Vec3,
    /// Half the width of the chest at the armpit.
    pub half_width: f32,
    /// One cell apart, from the armpit to the fingertips. There are several.
    sections: Vec<Section>,
    /// How much it looks like an arm, from 0 to 1.
    pub score: f32,
    /// Whether another branch on its side looks nearly as much like one.
    pub has_rival: bool,
}

/// The best arm of each side. `given` has each one's shoulder, elbow and wrist.
pub fn find_arms(body: &Body, legs: &Legs, given: &[[Option<Vec3>; 3]; 2]) -> [Option<Arm>; 2] {
    let branches = Branches::grow(body, legs.crotch + 0.05 * body.height());
    let paths = branches.paths();
    [0, 1].map(|side| {
        let arms = paths.iter().filter_map(|path| Arm::along(body, side, path, legs));
        let mut arms: Vec<Arm> =
            arms.filter(|arm| !legs.holds(body, arm.center(0.5, 0.5)) && arm.passes(body, &given[side])).collect();
        if arms.iter().all(|arm| arm.score < LEAST_SCORE) {
            let wrist = given[side][2].and_then(|wrist| body.volume.near(wrist, 4));
            arms.extend(wrist.and_then(|wrist| Arm::along(body, side, &branches.path_to(wrist), legs)));
        }
        let rivals = arms.clone();
        // Ears, horns and pigtails are above the arms.
        let best = arms.iter().map(|arm| arm.score).fold(0.0, f32::max);
        arms.retain(|arm| arm.score >= LEAST_SCORE.max(0.4 * best));
        let lowest = arms.iter().map(|arm| arm.shoulder.y).fold(f32::MAX, f32::min);
        arms.retain(|arm| arm.shoulder.y < lowest + 0.08 * body.height());
        // The first is the longest, and goes to a finger rather than to the thumb.
        let best = arms.iter().map(|arm| arm.score).fold(0.0, f32::max);
        let arm = arms.into_iter().find(|arm| arm.score >= 0.8 * best)?;
        let is_rival = |other: &Arm| {
            other.score > 0.5 * best && other.center(0.5, 0.5).distance(arm.center(0.5, 0.5)) > 0.15 * body.height()
        };
        Some(Arm { has_rival: rivals.iter().any(is_rival), ..arm })
    })
}

fn direction_at(path: &[Vec3], index: usize, around: usize) -> Vec3 {
    (path[(index + around).min(path.len() - 1)] - path[index.saturating_sub(around)]).normalize_or(Vec3::X)
}

impl Arm {
    fn along(body: &Body, side: usize, path: &[Vec3], legs: &Legs) -> Option<Self> {
        let volume = body.volume;
        let out = |point: Vec3| (point.x - body.middle) * OUTWARD[side];
        if out(*path.last()?) < 0.05 * body.height() {
            return None;
        }
        let count = path.len();
        let radius = median(path[count * 3 / 10..=count * 3 / 4].iter().map(|&point| volume.depth_at(point))).max(1.0);
        let heading = (path[count * 3 / 4] - path[count * 3 / 10]).try_normalize()?;
        // In the front view, at right angles to the arm and toward the armpit.
        let under = (Vec3::new(heading.y, -heading.x, 0.0) * OUTWARD[side]).try_normalize()?;
        // A trunk may be as thin as a limb, as a skeleton's ribs are, but shoulders are no narrower than hips.
        let least_out = radius.max(legs.half_gap());
        let is_free = |point: &Vec3| out(*point) > least_out && volume.reach(*point, under) < IN_TRUNK * radius;
        let armpit = path.windows(4).position(|points| points.iter().all(is_free))?;

        let free = &path[armpit..];
        let turns_off = |&index: &usize| direction_at(free, index, 4).dot(heading) < SHARPEST_TURN;
        let end = (free.len() / 3..free.len()).find(turns_off).unwrap_or(free.len());
        let section = |index: usize| {
            let axis = (direction_at(free, index, 6) + heading).normalize_or(heading);
            volume.section(free[index], axis, 2.0 * radius + 2.0)
        };
        let sections: Vec<Section> = (0..end).map(section).collect();
        if sections.len() < 6 {
            return None;
        }
        let crease = free[0] + under * volume.reach(free[0], under).min(1.3 * radius);
        let mut arm = Self { shoulder: free[0], half_width: out(crease), sections, score: 0.0, has_rival: false };
        arm.shoulder = arm.find_shoulder(body, side, radius);
        let open = (end / 8..end * 2 / 3).map(|index| volume.section(free[index], heading, f32::MAX).roundness);
        arm.score =
            arm.likeness(body, side, legs.crotch) * ramp(median(open), 0.2, 0.55) * ramp(end as f32 / radius, 1.5, 3.0);
        Some(arm)
    }

    /// The mean of the centers between two shares of the way from the armpit to the fingertips.
    fn center(&self, from: f32, to: f32) -> Vec3 {
        let last = (self.sections.len() - 1) as f32;
        let near = &self.sections[(from * last) as usize..=(to * last) as usize];
        near.iter().map(|section| section.center).sum::<Vec3>() / near.len() as f32
    }

    pub fn tip(&self) -> Vec3 {
        self.center(1.0, 1.0)
    }

    pub fn length(&self) -> f32 {
        self.shoulder.distance(self.tip())
    }

    /// The upper arm's axis goes on into the body until it is over the armpit, or is about to come out at the top.
    fn find_shoulder(&self, body: &Body, side: usize, radius: f32) -> Vec3 {
        let start = self.center(0.08, 0.25);
        let inward = (start - self.center(0.35, 0.6)).normalize_or(Vec3::NEG_X * OUTWARD[side]);
        // The sleeve of a lowered arm meets the body further out than the arm itself does.
        let over_armpit = self.half_width - radius * (0.35 + inward.y.max(0.0));
        let mut shoulder = start;
        for _ in 0..body.height() as usize {
            let is_over = (shoulder.x - body.middle) * OUTWARD[side] <= over_armpit;
            let is_at_top = inward.y > 0.5 && body.volume.reach(shoulder, Vec3::Y) < 1.1 * radius;
            if is_over || is_at_top && shoulder.y > self.sections[0].center.y {
                break;
            }
            shoulder += 0.5 * inward;
        }
        // An arm that hangs straight down never comes over its armpit.
        let beyond = (shoulder.x - body.middle) * OUTWARD[side] - self.half_width - 0.4 * radius;
        shoulder - Vec3::X * OUTWARD[side] * beyond.max(0.0)
    }

    /// An arm is long, points out or down, and leaves the trunk well above the legs and below a head.
    fn likeness(&self, body: &Body, side: usize, crotch: f32) -> f32 {
        let height = body.height();
        let direction = (self.tip() - self.shoulder).normalize_or_zero();
        ramp(self.sections.len() as f32 / height, 0.05, 0.25)
            * ramp(direction.x * OUTWARD[side], -0.25, 0.0)
            * ramp((self.shoulder.x - body.middle) * OUTWARD[side] / height, 0.01, 0.04)
            * ramp(direction.y, 0.85, 0.45)
            * ramp(direction.z.abs(), 0.85, 0.5)
            * ramp((self.shoulder.y - crotch) / height, 0.06, 0.13)
            * ramp((self.shoulder.y - body.floor) / height, 0.15, 0.25)
            * ramp((body.top - self.shoulder.y) / height, 0.04, 0.1)
    }

    /// Whether it goes by the elbow and the wrist that are given.
    fn passes(&self, body: &Body, given: &[Option<Vec3>; 3]) -> bool {
        let is_by = |point: &Vec3| {
            self.sections.iter().any(|section| section.center.distance(*point) < section.radius + 0.05 * body.height())
        };
        given[1..].iter().flatten().all(is_by)
    }

    /// The middle of the arm at some distance from a shoulder.
    fn at_distance(&self, shoulder: Vec3, distance: f32) -> Section {
        let miss = |section: &Section| (section.center.distance(shoulder) - distance).abs();
        let nearest =
            (0..self.sections.len()).min_by(|&a, &b| miss(&self.sections[a]).total_cmp(&miss(&self.sections[b])));
        let index = nearest.unwrap_or(0);
        let near = &self.sections[index.saturating_sub(1)..(index + 2).min(self.sections.len())];
        let center = near.iter().map(|section| section.center).sum::<Vec3>() / near.len() as f32;
        Section {
            center: shoulder + (center - shoulder).normalize_or_zero() * distance,
            radius: near.iter().map(|section| section.radius).sum::<f32>() / near.len() as f32,
            width: near.iter().map(|section| section.width).sum::<f32>() / near.len() as f32,
            ..self.sections[index]
        }
    }

    /// The wrist is a narrow place, with a wider hand beyond it, near to where wrists usually are.
    fn find_wrist(&self, shoulder: Vec3, length: f32) -> Vec3 {
        let at = |share: f32| self.at_distance(shoulder, share * length);
        // Thick arms have large hands.
        let usual = USUAL_WRIST - 0.06 * ramp(at(0.5).radius / length, 0.08, 0.16);
        let cost = |share: f32| {
            let palm = [0.04, 0.08, 0.12].map(|further| at(share + further).width).into_iter().fold(1.0, f32::max);
            let stray = (share - usual) / WRIST_SPREAD;
            (at(share).width / palm).min(1.0) + 0.25 * stray * stray
        };
        let shares = (-22..=12).map(|step| usual + 0.01 * step as f32);
        at(shares.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or(usual)).center
    }

    /// `length` is from the shoulder to the fingertips, and may be less than its own if it holds something.
    pub fn joints(&self, length: f32, given: [Option<Vec3>; 3]) -> [Vec3; 3] {
        let shoulder = given[0].unwrap_or(self.shoulder);
        let wrist = given[2]
            .unwrap_or_else(|| self.find_wrist(shoulder, length + shoulder.distance(self.tip()) - self.length()));
        let elbow = given[1].unwrap_or_else(|| self.at_distance(shoulder, ELBOW * shoulder.distance(wrist)).center);
        [shoulder, elbow, wrist]
    }

    /// The middle of the hand and the fingertips, if the arm goes on beyond a wrist.
    pub fn hand(&self, wrist: Vec3) -> Option<[Vec3; 2]> {
        let [near, far] = [wrist.distance(self.shoulder), self.length()];
        (far > 1.1 * near).then(|| [self.at_distance(self.shoulder, near.midpoint(far)).center, self.tip()])
    }

    /// The same arm on the other side.
    pub fn mirrored(&self, body: &Body) -> Self {
        let mirrored = |section: &Section| Section { center: body.mirrored(section.center), ..*section };
        Self { shoulder: body.mirrored(self.shoulder), sections: self.sections.iter().map(mirrored).collect(), ..*self }
    }

    /// Whether nearly all its length is inside the body.
    pub fn is_inside(&self, body: &Body) -> bool {
        let inside = self.sections.iter().filter(|section| body.volume.near(section.center, 1).is_some());
        10 * inside.count() >= 9 * self.sections.len()
    }
}
