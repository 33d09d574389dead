//! Limbs from the shape of a skeleton: two mirrored pairs of long branches on one spine.

use glam::Vec3;

use crate::rig::topology::Topology;
use crate::rig::{JointId, LimbJoints, LimbKind};

/// The joints of a left and a right limb.
type Limbs = [LimbJoints; 2];

/// A joint with more children than this is a scene's root, not a body's.
const MOST_BRANCHES: usize = 64;

const LEG_WORDS: [&str; 2] = ["leg", "foot"];
const NO_LEG_WORDS: [&str; 5] = ["arm", "hand", "skirt", "coat", "cape"];
const NO_ARM_WORDS: [&str; 2] = ["hair", "wing"];
/// Leg lengths by which toes and knees must point some way for that to be ahead.
const LEAST_AHEAD: f32 = 0.02;

/// Two branches of one joint that mirror each other.
#[derive(Clone, Copy)]
struct Pair {
    fork: JointId,
    starts: [JointId; 2],
}

/// The arms and the legs.
pub fn limbs(topology: &Topology) -> [Option<Limbs>; 2] {
    let pairs = pairs(topology);
    let choices = pairs.iter().flat_map(|legs| pairs.iter().map(move |arms| (*arms, *legs)));
    let says =
        |pair: &Pair, words: &[&str]| topology.chain(pair.starts[0]).iter().any(|&joint| topology.says(joint, words));
    let mut bodies = choices.filter(|(arms, legs)| {
        is_one_body(topology, arms, legs) && !says(legs, &NO_LEG_WORDS) && !says(arms, &NO_ARM_WORDS)
    });
    // Arms are sometimes copies of the legs that kept their names. Then no name is trusted.
    let well_named = bodies.clone().find(|(arms, _)| !says(arms, &LEG_WORDS));
    let Some((arm_pair, leg_pair)) = well_named.or_else(|| bodies.find(|(_, legs)| says(legs, &LEG_WORDS))) else {
        return [None; 2];
    };
    let both =
        |pair: Pair, kind| Some([joints(topology, pair.starts[0], kind)?, joints(topology, pair.starts[1], kind)?]);
    let (arms, legs) = (both(arm_pair, LimbKind::Arm), both(leg_pair, LimbKind::Leg));
    let up = (topology.middle(arm_pair.starts) - topology.middle(leg_pair.starts)).normalize_or(Vec3::Y);
    let left = up.cross(legs.map_or(Vec3::Z, |legs| ahead(topology, legs, up)));
    let left_first = |[a, b]: Limbs| {
        let across = topology.positions[a.upper] - topology.positions[b.upper];
        if topology.side(a.upper).filter(|_| well_named.is_some()).map_or(across.dot(left) < 0.0, |side| side == 1) {
            [b, a]
        } else {
            [a, b]
        }
    };
    [arms.map(left_first), legs.map(left_first)]
}

/// The mirrored pairs of branches, longest first.
fn pairs(topology: &Topology) -> Vec<Pair> {
    let mut sizes = topology.skeleton.per_joint(1usize);
    for &joint in topology.skeleton.order().iter().rev() {
        sizes[joint] += topology.branches[joint].iter().map(|&child| sizes[child]).sum::<usize>();
    }
    let is_pair = |fork: JointId, a: JointId, b: JointId| {
        let (long, short) = (topology.depths[a].max(topology.depths[b]), topology.depths[a].min(topology.depths[b]));
        // Arms and legs may hang from one joint, and then an arm is no match for a leg.
        let [near, far] = [a, b].map(|start| topology.positions[start].distance(topology.positions[fork]));
        match (topology.side(a), topology.side(b)) {
            _ if (near - far).abs() > 0.25 * long => false,
            (Some(a), Some(b)) => a != b && short > 0.5 * long,
            (None, None) => short > 0.85 * long && sizes[a].abs_diff(sizes[b]) <= 1,
            _ => false,
        }
    };
    let mut pairs = Vec::new();
    for (fork, branches) in topology.branches.iter_enumerated().filter(|(_, branches)| branches.len() <= MOST_BRANCHES)
    {
        for (index, &a) in branches.iter().enumerate() {
            pairs.extend(
                branches[index + 1..].iter().filter(|&&b| is_pair(fork, a, b)).map(|&b| Pair { fork, starts: [a, b] }),
            );
        }
    }
    pairs.sort_by(|a, b| topology.depths[b.starts[0]].total_cmp(&topology.depths[a.starts[0]]));
    pairs.truncate(16);
    pairs
}

/// Whether two pairs are on one spine, with the legs running away from the arms.
fn is_one_body(topology: &Topology, arms: &Pair, legs: &Pair) -> bool {
    let skeleton = topology.skeleton;
    let inside = |a: &Pair, b: &Pair| a.starts.iter().any(|&a| b.starts.iter().any(|&b| skeleton.is_within(a, b)));

    let hips = topology.middle(legs.starts);
    let down = topology.tip(legs.starts[0]).midpoint(topology.tip(legs.starts[1])) - hips;
    !inside(legs, arms)
        && !inside(arms, legs)
        && skeleton.lineage(legs.fork).count() <= skeleton.lineage(arms.fork).count()
        && (topology.middle(arms.starts) - hips).normalize_or_zero().dot(down.normalize_or_zero()) < -0.7
}

/// The upper, lower and end joints of a limb that begins at `start`: its two long bones.
fn joints(topology: &Topology, start: JointId, kind: LimbKind) -> Option<LimbJoints> {
    let mut chain = topology.chain(start);
    chain.retain(|&joint| !topology.is_helper(joint));
    let lengths: Vec<f32> =
        chain.windows(2).map(|bone| topology.positions[bone[0]].distance(topology.positions[bone[1]])).collect();
    let longest = lengths.iter().copied().fold(0.0, f32::max);
    let long_pairs = (1..lengths.len()).filter(|&lower| lengths[lower - 1].min(lengths[lower]) > 0.55 * longest);
    // Where a foot or a collar bone is long too, the pair that spans most wins; an arm's is rarely the first.
    let merit = |lower: usize| {
        let span = topology.positions[chain[lower - 1]].distance(topology.positions[chain[lower + 1]]);
        if kind == LimbKind::Leg { span } else { span + 0.1 * longest * lower.min(2) as f32 }
    };
    let lower = long_pairs.max_by(|&a, &b| merit(a).total_cmp(&merit(b)))?;
    Some(LimbJoints { upper: chain[lower - 1], lower: chain[lower], end: chain[lower + 1] })
}

/// The way that toes and knees point, or +z if neither does.
fn ahead(topology: &Topology, legs: Limbs, up: Vec3) -> Vec3 {
    let ahead = |LimbJoints { upper: hip, lower: knee, end: ankle }| {
        topology.tip(ankle) - topology.positions[ankle] + topology.positions[knee] - topology.middle([hip, ankle])
    };
    let both = (ahead(legs[0]) + ahead(legs[1])).reject_from_normalized(up);
    let length = topology.positions[legs[0].upper].distance(topology.positions[legs[0].end]);
    if both.length() > LEAST_AHEAD * length { both.normalize() } else { Vec3::Z }
}
