//! Limbs from the shape of a skeleton: two mirrored pairs of long branches on one spine.

use glam::Vec3;

use super::survey::Survey;
use crate::rig::LimbKind;

/// The joints of a left and a right limb.
type Limbs = [[usize; 3]; 2];

/// A joint with more children than this is a scene's root, not a body's.
const MOST_BRANCHES: usize = 64;

/// Two branches of one joint that mirror each other.
#[derive(Clone, Copy)]
struct Pair {
    fork: usize,
    starts: [usize; 2],
}

/// The arms and the legs.
pub fn limbs(survey: &Survey) -> [Option<Limbs>; 2] {
    let pairs = pairs(survey);
    let mut choices = pairs.iter().flat_map(|legs| pairs.iter().map(move |arms| (*arms, *legs)));
    let Some((arm_pair, leg_pair)) = choices.find(|(arms, legs)| is_one_body(survey, arms, legs)) else {
        return [None; 2];
    };
    let both = |pair: Pair, kind| Some([joints(survey, pair.starts[0], kind)?, joints(survey, pair.starts[1], kind)?]);
    let (arms, legs) = (both(arm_pair, LimbKind::Arm), both(leg_pair, LimbKind::Leg));
    let up = (survey.middle(arm_pair.starts) - survey.middle(leg_pair.starts)).normalize_or(Vec3::Y);
    let left = up.cross(legs.map_or(Vec3::Z, |legs| ahead(survey, legs, up)));
    let left_first = |[a, b]: Limbs| {
        let across = survey.positions[a[0]] - survey.positions[b[0]];
        if survey.side(a[0]).map_or(across.dot(left) < 0.0, |side| side == 1) { [b, a] } else { [a, b] }
    };
    [arms.map(left_first), legs.map(left_first)]
}

/// The mirrored pairs of branches, longest first.
fn pairs(survey: &Survey) -> Vec<Pair> {
    let mut sizes = vec![1usize; survey.skeleton.len()];
    for &joint in survey.skeleton.order().iter().rev() {
        sizes[joint] += survey.branches[joint].iter().map(|&child| sizes[child]).sum::<usize>();
    }
    let is_pair = |a: usize, b: usize| {
        let (long, short) = (survey.depths[a].max(survey.depths[b]), survey.depths[a].min(survey.depths[b]));
        match (survey.side(a), survey.side(b)) {
            (Some(a), Some(b)) => a != b && short > 0.5 * long,
            (None, None) => short > 0.85 * long && sizes[a].abs_diff(sizes[b]) <= 1,
            _ => false,
        }
    };
    let mut pairs = Vec::new();
    for (fork, branches) in survey.branches.iter().enumerate().filter(|(_, branches)| branches.len() <= MOST_BRANCHES) {
        for (index, &a) in branches.iter().enumerate() {
            pairs.extend(
                branches[index + 1..].iter().filter(|&&b| is_pair(a, b)).map(|&b| Pair { fork, starts: [a, b] }),
            );
        }
    }
    pairs.sort_by(|a, b| survey.depths[b.starts[0]].total_cmp(&survey.depths[a.starts[0]]));
    pairs.truncate(16);
    pairs
}

/// Whether two pairs are on one spine, with the legs running away from the arms.
fn is_one_body(survey: &Survey, arms: &Pair, legs: &Pair) -> bool {
    let skeleton = survey.skeleton;
    let inside = |a: &Pair, b: &Pair| a.starts.iter().any(|&a| b.starts.iter().any(|&b| skeleton.is_within(a, b)));
    let misnamed = |pair: &Pair, words| survey.chain(pair.starts[0]).iter().any(|&joint| survey.says(joint, words));
    let hips = survey.middle(legs.starts);
    let down = survey.tip(legs.starts[0]).midpoint(survey.tip(legs.starts[1])) - hips;
    !inside(legs, arms)
        && !inside(arms, legs)
        && skeleton.lineage(legs.fork).count() <= skeleton.lineage(arms.fork).count()
        && (survey.middle(arms.starts) - hips).normalize_or_zero().dot(down.normalize_or_zero()) < -0.7
        && !misnamed(legs, &["arm", "hand", "skirt", "coat", "cape"])
        && !misnamed(arms, &["leg", "foot", "hair", "wing"])
}

/// The upper, lower and end joints of a limb that begins at `start`: its two long bones.
fn joints(survey: &Survey, start: usize, kind: LimbKind) -> Option<[usize; 3]> {
    let mut chain = survey.chain(start);
    chain.retain(|&joint| !survey.is_helper(joint));
    let lengths: Vec<f32> =
        chain.windows(2).map(|bone| survey.positions[bone[0]].distance(survey.positions[bone[1]])).collect();
    let longest = lengths.iter().copied().fold(0.0, f32::max);
    let long_pairs = (1..lengths.len()).filter(|&lower| lengths[lower - 1].min(lengths[lower]) > 0.55 * longest);
    // Where a foot or a collar bone is long too, the pair that spans most wins; an arm's is rarely the first.
    let merit = |lower: usize| {
        let span = survey.positions[chain[lower - 1]].distance(survey.positions[chain[lower + 1]]);
        if kind == LimbKind::Leg { span } else { span + 0.1 * longest * lower.min(2) as f32 }
    };
    let lower = long_pairs.max_by(|&a, &b| merit(a).total_cmp(&merit(b)))?;
    Some([chain[lower - 1], chain[lower], chain[lower + 1]])
}

/// The way that toes and knees point, or +z if neither does.
fn ahead(survey: &Survey, legs: Limbs, up: Vec3) -> Vec3 {
    let ahead = |[hip, knee, ankle]: [usize; 3]| {
        survey.tip(ankle) - survey.positions[ankle] + survey.positions[knee] - survey.middle([hip, ankle])
    };
    (ahead(legs[0]) + ahead(legs[1])).reject_from_normalized(up).normalize_or(Vec3::Z)
}
