//! Proposes whole limbs that follow the picture's ribbons, to take the search where small changes would not.

use glam::Vec2;

use super::body::{BEND, END, Limb, ROOT, TIP, is_arm};
use super::fit::Fit;
use super::ribbons::{Ribbon, Ribbons};
use super::shape::ramp;

/// The lengths of a bone that are tried, as shares of its usual length.
const BONE_LENGTHS: [f32; 2] = [0.55, 1.75];
/// The most that a limb's two bones differ by, as such a share.
const MOST_UNEVEN: f32 = 0.45;
/// The longest that a hand or a foot is taken to be, and its length where its end cannot be seen, as such shares.
const LONGEST_EXTREMITY: f32 = 1.3;
const USUAL_EXTREMITY: f32 = 0.4;
/// Two ways are one if the distances between their bends and their ends add up to no more than this, in cells.
const NEAR: f32 = 11.0;
/// The turns that are tried at a wrist or an ankle, as a cosine and a sine.
const TURNS: [Vec2; 7] = [
    Vec2::X,
    Vec2::new(-0.28, 0.96),
    Vec2::new(-0.28, -0.96),
    Vec2::new(0.8, 0.6),
    Vec2::new(0.8, -0.6),
    Vec2::new(0.28, 0.96),
    Vec2::new(0.28, -0.96),
];

/// A way from a limb's root to its end.
struct Way {
    merit: f32,
    bend: Vec2,
    end: Vec2,
    radius: f32,
}

struct Proposer<'a> {
    fit: &'a Fit<'a>,
    ribbons: &'a Ribbons,
    limb: usize,
    root: Vec2,
    /// The usual length of each of the limb's two bones.
    usual: f32,
}

/// For each place that a limb could end at, the best way there; and of those the best `count`.
pub fn propose_limbs(fit: &Fit, ribbons: &Ribbons, limb: usize, count: usize) -> Vec<Limb> {
    let usual = fit.body.stature() * if is_arm(limb) { 0.2 } else { 0.25 };
    let proposer = Proposer { fit, ribbons, limb, root: fit.body.limbs[limb].joints[ROOT], usual: usual.max(1.0) };
    let bends: Vec<_> =
        proposer.places(BEND).into_iter().map(|bend| (bend, ribbons.along(proposer.root, bend))).collect();
    let mut ways: Vec<Way> =
        proposer.places(END).into_iter().filter_map(|end| proposer.best_way(&bends, end)).collect();
    ways.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    let mut kept: Vec<Way> = Vec::new();
    for way in ways {
        if kept.len() < count
            && kept.iter().all(|other| other.bend.distance(way.bend) + other.end.distance(way.end) > NEAR)
        {
            kept.push(way);
        }
    }
    // A limb that is too short has its hand on the picture's forearm, and cannot slide around the elbow by small steps.
    let own = fit.body.limbs[limb];
    kept.push(Way { merit: 0.0, bend: own.joints[END], end: own.joints[TIP], radius: own.radii[1] });
    kept.iter().map(|way| proposer.with_extremity(way)).collect()
}

impl Proposer<'_> {
    fn places(&self, joint: usize) -> Vec<Vec2> {
        if let Some(pin) = self.fit.pins.limbs[self.limb][joint] {
            return vec![pin];
        }
        let bones = if joint == END { 2.0 } else { 1.0 };
        let reach = BONE_LENGTHS[0] * self.usual..BONE_LENGTHS[1] * self.usual * bones;
        self.ribbons.nodes.iter().copied().filter(|node| reach.contains(&node.distance(self.root))).collect()
    }

    /// Each bend comes with the ribbon that leads to it.
    fn best_way(&self, bends: &[(Vec2, Ribbon)], end: Vec2) -> Option<Way> {
        let is_pinned = self.fit.pins.limbs[self.limb][BEND..].iter().any(Option::is_some);
        let direct = self.root.distance(end) / self.usual;
        let ways = bends.iter().filter(|(_, upper)| upper.strength > -0.3 || is_pinned).filter_map(|&(bend, upper)| {
            let lengths = [self.root, end].map(|other| bend.distance_squared(other).sqrt() / self.usual);
            let (length, uneven) = (lengths[0] + lengths[1], (lengths[0] - lengths[1]).abs());
            if uneven > MOST_UNEVEN && !is_pinned {
                return None;
            }
            let lower = self.ribbons.along(bend, end);
            let stretch = 0.5 * length - 1.0;
            let oddness = 0.5 * uneven + 0.2 * (length - direct) + 0.7 * stretch * stretch;
            let radius = 0.5 * (upper.radius + lower.radius);
            Some(Way { merit: upper.strength + lower.strength - oddness, bend, end, radius })
        });
        let best = ways.max_by(|a, b| a.merit.total_cmp(&b.merit))?;
        Some(Way { merit: best.merit + self.promise(&best), ..best })
    }

    /// A limb is likely to end near the outline and where the body leaves the figure bare. No leg ends high.
    fn promise(&self, way: &Way) -> f32 {
        let evidence = self.fit.evidence;
        let lift = if is_arm(self.limb) { 0.0 } else { (evidence.high.y - way.end.y) / evidence.height() };
        let buried = ramp(evidence.at(way.end).depth - way.radius, [0.0, 10.0]);
        let bare = ramp(self.fit.distance_to(way.end), [0.0, 6.0]);
        0.6 * bare - 0.3 * buried - 1.5 * lift
    }

    /// Adds a hand or a foot. It goes as far as the figure does, and turns as little as it must.
    fn with_extremity(&self, way: &Way) -> Limb {
        let depth = |point: Vec2| self.fit.evidence.at(point).depth;
        let longest = (LONGEST_EXTREMITY * self.usual) as usize;
        let ahead = (way.end - way.bend).normalize_or(Vec2::Y);
        let room = |turn: Vec2| {
            (1..=longest).take_while(|&step| depth(way.end + ahead.rotate(turn) * step as f32) > 0.0).count()
        };
        // A way that has no end leads into the body.
        let useful = |room: usize| (room as f32).min(self.usual * if room < longest { 0.7 } else { 0.35 });
        let merit = |turn: Vec2| useful(room(turn)) * (2.0 + turn.x);
        let turn = TURNS.into_iter().max_by(|&a, &b| merit(a).total_cmp(&merit(b))).unwrap_or(Vec2::X);
        let (direction, room) = (ahead.rotate(turn), room(turn));
        let (length, radius) = if room < longest {
            let radius =
                depth(way.end + direction * 0.55 * room as f32).clamp(0.7 * way.radius, 2.0 * way.radius + 3.0);
            ((room as f32 - radius).max(1.0), radius)
        } else {
            (USUAL_EXTREMITY * self.usual, way.radius)
        };
        let joints = [self.root, way.bend, way.end, way.end + direction * length];
        Limb { joints, radii: [1.12 * way.radius, 0.88 * way.radius, radius] }
    }
}
