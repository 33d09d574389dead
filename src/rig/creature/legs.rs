//! Legs: mirrored pairs of branches that leave the middle of the body and reach the floor.

use glam::Vec3;

use crate::base::{Bounds, Result, math};
use crate::rig::topology::Topology;
use crate::rig::{JointId, JointVertices, Limb, LimbJoints, LimbKind, LimbSpec, SIDES, Skeleton, stand_ins};

const NO_LEG_WORDS: [&str; 9] = ["wing", "ear", "antenna", "tail", "fin", "wheel", "eye", "jaw", "fang"];
const LEG_WORDS: [&str; 4] = ["leg", "thigh", "foot", "paw"];
/// Words for a bone between the spine and a leg.
const GIRDLE_WORDS: [&str; 5] = ["shoulder", "clavicle", "scapula", "pelvis", "collar"];
/// The share of the figure's height within which a branch reaches the floor.
const ON_FLOOR: f32 = 0.12;
/// The share of the skeleton's size by which a joint must be off the middle to be on one side.
const OFF_MIDDLE: f32 = 0.008;
/// The share of a leg's height below which its foot starts, and above which its last joint is no foot.
const FOOT_HEIGHT: f32 = 0.2;
const NO_FOOT_HEIGHT: f32 = 0.3;
/// The most bones of a leg above its foot.
const MOST_BONES: usize = 4;
/// As a share of the longest.
const SHORTEST_LEG: f32 = 0.3;
const MOST_LEGS: usize = 64;

/// The joints of a left and a right leg, from the body to the floor.
pub(super) type LegPair = [Vec<JointId>; 2];

/// A skeleton that stands on y = `floor`, and is the same on both sides of a plane.
pub(super) struct Standing<'a> {
    topology: &'a Topology<'a>,
    /// The plane's unit normal, and a point on it.
    left: Vec3,
    middle: Vec3,
    floor: f32,
    bounds: Bounds,
}

impl<'a> Standing<'a> {
    pub fn new(topology: &'a Topology<'a>, left: Vec3) -> Self {
        let bones = || topology.skeleton.ids().filter(|&joint| topology.is_bone(joint) && !topology.is_helper(joint));
        let joints = Bounds::around(bones().map(|joint| topology.positions[joint]));
        let surface = Bounds::around(bones().flat_map(|joint| topology.vertices.of(joint).iter().copied()));
        let bounds = if surface.is_empty() { joints } else { surface };
        let middle = left * math::median(bones().map(|joint| topology.positions[joint].dot(left))).unwrap_or_default();
        Self { topology, left, middle, floor: bounds.min.y, bounds }
    }

    fn offset(&self, joint: JointId) -> f32 {
        (self.topology.positions[joint] - self.middle).dot(self.left)
    }

    fn height(&self, joint: JointId) -> f32 {
        self.topology.positions[joint].y - self.floor
    }

    fn reaches_floor(&self, top: JointId) -> bool {
        let topology = self.topology;
        let joints = topology.body_under(top).into_iter().map(|joint| topology.positions[joint]);
        let mut points = joints.chain(topology.points_under(top));
        points.any(|point| point.y - self.floor < ON_FLOOR * self.bounds.size().y)
    }

    /// Pairs in no order. Without one of the words for a leg, it takes two pairs of two bones or more.
    pub fn pairs(&self) -> Vec<LegPair> {
        let topology = self.topology;
        let mut chains = Vec::new();
        let mut open: Vec<JointId> = topology.skeleton.roots().collect();
        while let Some(joint) = open.pop().filter(|_| chains.len() <= MOST_LEGS) {
            let is_sided =
                topology.is_bone(joint) && self.offset(joint).abs() > OFF_MIDDLE * self.bounds.size().length();
            // Several legs may share one bone at the body's side. Toes are short beside their leg.
            let is_leg = |&&branch: &&JointId| topology.depths[branch] > 0.5 * topology.depths[joint];
            if !is_sided || topology.branches[joint].iter().filter(is_leg).count() > 1 {
                open.extend(&topology.branches[joint]);
            } else if !topology.has_word(joint, &NO_LEG_WORDS) && self.reaches_floor(joint) {
                chains.push(self.down_from(joint));
            }
        }
        let is_named = |chain: &[JointId]| chain.iter().any(|&joint| topology.says(joint, &LEG_WORDS));
        let moves_skin = |chain: &[JointId]| {
            topology.points_under(chain[0]).next().is_some() || topology.vertices.all_points().next().is_none()
        };
        let is_raised =
            |chain: &[JointId]| chain.iter().any(|&joint| self.height(joint) > ON_FLOOR * self.bounds.size().y);
        chains.retain(|chain| moves_skin(chain) && is_raised(chain) && (chain.len() > 1 || is_named(chain)));
        // Fangs and feelers may touch the floor too.
        let length = |chain: &[JointId]| {
            let tip = topology.points_under(chain[0]).chain([topology.tip(chain[0])]);
            tip.map(|point| point.distance(topology.positions[chain[0]])).fold(0.0, f32::max)
        };
        let longest = chains.iter().map(|chain| length(chain)).fold(0.0, f32::max);
        chains.retain(|chain| length(chain) > SHORTEST_LEG * longest);
        let pairs = self.mirrored(chains);
        if matches!(&pairs[..], [only] if !is_named(&only[0])) { Vec::new() } else { pairs }
    }

    /// The longest way down that ends at the floor.
    fn down_from(&self, top: JointId) -> Vec<JointId> {
        let topology = self.topology;
        let next = |&joint: &JointId| {
            let is_grounded = |&child: &JointId| self.reaches_floor(child);
            let grounded = topology.branches[joint].iter().copied().filter(is_grounded);
            grounded.max_by(|&a, &b| topology.depths[a].total_cmp(&topology.depths[b]))
        };
        std::iter::successors(Some(top), next).collect()
    }

    fn mirrored(&self, chains: Vec<Vec<JointId>>) -> Vec<LegPair> {
        let (lefts, mut rights): (Vec<_>, Vec<_>) = chains.into_iter().partition(|chain| self.offset(chain[0]) > 0.0);
        let at = |joint: JointId| self.topology.positions[joint];
        let mut pairs = Vec::new();
        for left in lefts {
            let image = |joint: JointId| at(joint) - 2.0 * self.offset(joint) * self.left;
            let miss =
                |right: &Vec<JointId>| left.iter().zip(right).map(|(&a, &b)| image(a).distance(at(b))).sum::<f32>();
            let alike = rights.iter().enumerate().filter(|(_, right)| right.len() == left.len());
            let nearest = alike.min_by(|a, b| miss(a.1).total_cmp(&miss(b.1)));
            // A rest pose may be in mid-stride, so the feet need not match as well as the hips.
            let is_image = |right: &[JointId]| image(left[0]).distance(at(right[0])) < self.offset(left[0]);
            if let Some((index, _)) = nearest.filter(|(_, right)| is_image(right)) {
                pairs.push([left, rights.swap_remove(index)]);
            }
        }
        pairs
    }

    /// The joints of a leg from its hip to its ankle.
    fn above_foot(&self, chain: &[JointId]) -> Vec<JointId> {
        let topology = self.topology;
        let top = chain.iter().map(|&joint| self.height(joint)).fold(0.0, f32::max);
        let ankle = (2..chain.len()).find(|&index| self.height(chain[index]) < FOOT_HEIGHT * top);
        let mut joints = chain[..=ankle.unwrap_or(chain.len() - 1)].to_vec();
        while joints.len() > 3 {
            let bone = |index: usize| topology.positions[joints[index + 1]] - topology.positions[joints[index]];
            let runs_along_body = bone(0).cross(self.left).y.abs() > bone(0).y.abs().max(bone(0).dot(self.left).abs());
            let is_short = bone(0).length() < 0.35 * bone(1).length();
            if !(runs_along_body
                || is_short
                || topology.says(joints[0], &GIRDLE_WORDS)
                || joints.len() > MOST_BONES + 1)
            {
                break;
            }
            joints.remove(0);
        }
        joints
    }
}

/// The skeleton of an animal that faces +z, with stand-ins for the knees and feet that its legs lack.
pub fn with_whole_legs(skeleton: &Skeleton, vertices: &JointVertices) -> Result<Skeleton> {
    let topology = Topology::new(skeleton, vertices);
    let standing = Standing::new(&topology, Vec3::X);
    let mut whole = skeleton.clone();
    for chain in standing.pairs().iter().flatten() {
        let last = chain[chain.len() - 1];
        let has_foot = standing.height(last) < NO_FOOT_HEIGHT * standing.height(chain[0]);
        if (chain.len() < 3 || !has_foot) && !vertices.of(last).is_empty() {
            let bones = &chain[chain.len().saturating_sub(2)..];
            whole = stand_ins::complete(&whole, vertices, bones, LimbKind::Leg)?.0;
        }
    }
    Ok(whole)
}

/// The legs of an animal that faces +z, from the front to the back.
pub fn find_legs(skeleton: &Skeleton, vertices: &JointVertices) -> Vec<Limb> {
    let topology = Topology::new(skeleton, vertices);
    let standing = Standing::new(&topology, Vec3::X);

    let pairs = standing.pairs();
    let mut pairs: Vec<LegPair> =
        pairs.iter().map(|pair| pair.each_ref().map(|chain| standing.above_foot(chain))).collect();
    pairs.retain(|pair| pair.iter().all(|leg| leg.len() > 2));
    let ahead = |[left, _]: &LegPair| topology.middle([left[0], left[left.len() - 1]]).z;
    pairs.sort_by(|a, b| ahead(b).total_cmp(&ahead(a)));
    let name = |row: usize, side: usize| match pairs.len() {
        1 => LimbKind::Leg.name(side),
        2 => format!("leg_{}{}", ["F", "B"][row], ["L", "R"][side]),
        _ => format!("leg_{}{}", row + 1, SIDES[side]),
    };
    let limb = |row: usize, side: usize| {
        let chain = &pairs[row][side];
        let joints = LimbJoints { upper: chain[0], lower: chain[1], end: chain[chain.len() - 1] };
        let is_foreleg = row == 0 && pairs.len() == 2;
        let line = topology.positions[joints.end] - topology.positions[joints.upper];
        let likely_bend = if is_foreleg { Vec3::NEG_Z } else { Limb::likely_bend(line) };
        let spec = LimbSpec { name: name(row, side), joints, hinge: None, bend: None, likely_bend, is_leg: true };
        Limb::new(skeleton, spec).ok().map(|limb| limb.with_hocks(chain[2..chain.len() - 1].to_vec()))
    };
    (0..pairs.len()).filter_map(|row| Some([limb(row, 0)?, limb(row, 1)?])).flatten().collect()
}
