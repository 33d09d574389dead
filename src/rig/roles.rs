//! Finds the humanoid in a skeleton: from its joints' names where they help, and from its shape where not.

use glam::{Quat, Vec3};

use super::{Flesh, Skeleton, Transform};
use crate::base::{Result, bail, math, names};

/// Left, then right: the order of every pair.
pub const SIDES: [&str; 2] = ["_L", "_R"];
const ARM_ROLES: [&str; 3] = ["shoulder", "elbow", "wrist"];
const LEG_ROLES: [&str; 3] = ["hip", "knee", "ankle"];
const TRUNK_ROLES: [&str; 5] = ["pelvis", "spine", "chest", "neck", "head"];

/// Words in the names of joints that steer a rig or smooth its skin, and are not part of the body's chain.
const HELPER_WORDS: [&str; 8] = ["ik", "pole", "target", "control", "ctrl", "twist", "roll", "slot"];

#[derive(Clone, Debug)]
pub struct Roles {
    pub pelvis: usize,
    pub head: usize,
    /// Shoulder, elbow and wrist.
    pub arms: [[usize; 3]; 2],
    /// Hip, knee and ankle.
    pub legs: [[usize; 3]; 2],
    /// Turns the canonical axes (up +y, facing +z) into the figure's at rest.
    pub facing: Quat,
    /// Every joint's local transform in the canonical pose. The rig fills this in.
    pub canonical: Vec<Transform>,
    named: Vec<(String, usize)>,
}

impl Roles {
    pub fn named(&self) -> impl Iterator<Item = (&str, usize)> + Clone {
        self.named.iter().map(|(name, joint)| (name.as_str(), *joint))
    }

    pub fn find(&self, role: &str) -> Option<usize> {
        self.named().find(|named| named.0 == role).map(|named| named.1)
    }

    /// The joints from the pelvis to the chest.
    pub fn torso(&self, skeleton: &Skeleton) -> Vec<usize> {
        skeleton.path(self.pelvis, self.find("chest").unwrap_or(self.pelvis)).unwrap_or_else(|_| vec![self.pelvis])
    }

    /// The name of every role that a joint can have.
    pub fn all_names() -> Vec<String> {
        let paired = [&ARM_ROLES[..], &LEG_ROLES, &["toe"]].concat();
        let paired = SIDES.iter().flat_map(|side| paired.iter().map(move |role| format!("{role}{side}")));
        TRUNK_ROLES.iter().map(|&role| role.to_owned()).chain(paired).collect()
    }

    /// Maps a skeleton, with `given` roles taken as they are. The error names the roles that were not found.
    pub fn detect(skeleton: &Skeleton, flesh: &Flesh, given: &[(String, usize)]) -> Result<Self> {
        let all = Self::all_names();
        for (role, _) in given {
            names::position("role", role, all.iter().map(String::as_str))?;
        }
        let survey = Survey::new(skeleton, flesh);
        let own = |role: &String| skeleton.joints().iter().position(|joint| &joint.name == role);
        let mut named = given.to_vec();
        // A skeleton that uses the role names themselves needs no guessing.
        let guessed = match all.iter().filter(|role| own(role).is_some()).count() >= 12 {
            true => all.iter().filter_map(|role| Some((role.clone(), own(role)?))).collect(),
            false => survey.guess(),
        };
        named.extend(guessed.into_iter().filter(|(role, _)| given.iter().all(|given| given.0 != *role)));
        named.sort_by_key(|(role, _)| all.iter().position(|name| name == role));

        let find = |role: &str| named.iter().find(|named| named.0 == role).map(|named| named.1);
        let optional = |role: &str| ["spine", "chest", "neck"].contains(&role) || role.starts_with("toe");
        let missing: Vec<&str> =
            all.iter().map(String::as_str).filter(|role| !optional(role) && find(role).is_none()).collect();
        if !missing.is_empty() {
            bail!("found no joint for {}", missing.join(", "));
        }
        let joint = |role: &str| find(role).unwrap_or_default();
        let pair = |roles: [&str; 3]| SIDES.map(|side| roles.map(|role| joint(&format!("{role}{side}"))));
        let (pelvis, head, arms, legs) = (joint("pelvis"), joint("head"), pair(ARM_ROLES), pair(LEG_ROLES));
        let facing = survey.facing(arms, legs);
        Ok(Self { pelvis, head, arms, legs, facing, canonical: Vec::new(), named })
    }
}

/// The words of a name in lower case: `mixamorig:LeftUpLeg` is left, up, leg.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.rsplit([':', '|']).next().unwrap_or(name).chars().collect();
    let mut words = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let follows_lower = index > 0 && letters[index - 1].is_lowercase();
        let starts_word = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if !letter.is_alphabetic() || letter.is_uppercase() && (follows_lower || starts_word) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Measurements of a skeleton at rest.
struct Survey<'a> {
    skeleton: &'a Skeleton,
    positions: Vec<Vec3>,
    words: Vec<Vec<String>>,
    /// The children that are part of the body.
    branches: Vec<Vec<usize>>,
    /// The length of the longest way down from each joint.
    depths: Vec<f32>,
}

/// Two branches of one joint that mirror each other.
#[derive(Clone, Copy)]
struct Pair {
    fork: usize,
    starts: [usize; 2],
}

impl<'a> Survey<'a> {
    fn new(skeleton: &'a Skeleton, flesh: &Flesh) -> Self {
        let positions: Vec<Vec3> =
            skeleton.matrices(skeleton.rest()).iter().map(|joint| joint.translation.into()).collect();
        let words: Vec<_> = skeleton.joints().iter().map(|joint| words(&joint.name)).collect();
        let (mut branches, mut depths) = (vec![Vec::new(); skeleton.len()], vec![0f32; skeleton.len()]);
        let mut is_body = vec![false; skeleton.len()];
        for &joint in skeleton.order().iter().rev() {
            let is_helper = words[joint].iter().any(|word| {
                HELPER_WORDS.iter().any(|helper| word == helper || helper.len() > 3 && word.ends_with(helper))
            });
            let is_prop = !skeleton.joints()[joint].is_bone && !flesh.of(joint).is_empty();
            branches[joint] = skeleton.children(joint).iter().copied().filter(|&child| is_body[child]).collect();
            is_body[joint] = !branches[joint].is_empty() && (!is_helper || skeleton.joints()[joint].is_bone)
                || !is_helper && !is_prop;
            let reach = |&child: &usize| positions[joint].distance(positions[child]) + depths[child];
            depths[joint] = branches[joint].iter().map(reach).fold(0.0, f32::max);
        }
        Self { skeleton, positions, words, branches, depths }
    }

    fn says(&self, joint: usize, any: &[&str]) -> bool {
        let name = self.words[joint].concat();
        any.iter().any(|word| name.contains(word))
    }

    fn side(&self, joint: usize) -> Option<usize> {
        let has = |letter: &str, word: &str| self.words[joint].iter().any(|it| it == letter || it.starts_with(word));
        if has("l", "left") { Some(0) } else { has("r", "right").then_some(1) }
    }

    /// The longest way down from a joint.
    fn chain(&self, start: usize) -> Vec<usize> {
        let reach = |from: usize, to: usize| self.positions[from].distance(self.positions[to]) + self.depths[to];
        let next = |&joint: &usize| {
            self.branches[joint].iter().copied().max_by(|&a, &b| reach(joint, a).total_cmp(&reach(joint, b)))
        };
        std::iter::successors(Some(start), next).collect()
    }

    fn tip(&self, start: usize) -> Vec3 {
        self.positions[self.chain(start).last().copied().unwrap_or(start)]
    }

    /// The longest mirrored pair of branches at each fork, longest first.
    fn pairs(&self) -> Vec<Pair> {
        let mut pairs = Vec::new();
        for (fork, branches) in self.branches.iter().enumerate().filter(|(_, branches)| branches.len() <= 64) {
            for (index, &a) in branches.iter().enumerate() {
                for &b in &branches[index + 1..] {
                    let (long, short) = (self.depths[a].max(self.depths[b]), self.depths[a].min(self.depths[b]));
                    let sizes = [a, b].map(|start| self.skeleton.subtree(start).len());
                    let sided = self.side(a).zip(self.side(b)).map(|(a, b)| a != b);
                    let is_twin = short > 0.85 * long
                        && sizes[0].abs_diff(sizes[1]) <= 1
                        && self.side(a).is_none()
                        && self.side(b).is_none();
                    if sided.unwrap_or(is_twin)
                        && short > 0.5 * long
                        && self.chain(a).len().min(self.chain(b).len()) >= 2
                    {
                        pairs.push(Pair { fork, starts: [a, b] });
                    }
                }
            }
        }
        pairs.sort_by(|a, b| self.depths[b.starts[0]].total_cmp(&self.depths[a.starts[0]]));
        pairs.truncate(16);
        pairs
    }

    fn common_ancestor(&self, a: usize, b: usize) -> Option<usize> {
        self.skeleton.lineage(a).find(|&above| self.skeleton.is_within(b, above))
    }

    /// The legs and the arms: two pairs on one spine, with the legs running away from the arms.
    fn limbs(&self) -> Option<(Pair, Pair)> {
        let pairs = self.pairs();
        let depth = |joint: usize| self.skeleton.lineage(joint).count();
        let middle = |pair: &Pair, at: &dyn Fn(usize) -> Vec3| (at(pair.starts[0]) + at(pair.starts[1])) / 2.0;
        let fits = |legs: &Pair, arms: &Pair| {
            let inside = |a: &Pair, b: &Pair| b.starts.iter().any(|&start| self.skeleton.is_within(a.starts[0], start));
            let hips = middle(legs, &|joint| self.positions[joint]);
            let spine = middle(arms, &|joint| self.positions[joint]) - hips;
            let down = middle(legs, &|joint| self.tip(joint)) - hips;
            let misnamed =
                |pair: &Pair, words: &[&str]| self.chain(pair.starts[0]).iter().any(|&joint| self.says(joint, words));
            !inside(legs, arms)
                && !inside(arms, legs)
                && depth(legs.fork) <= depth(arms.fork)
                && spine.normalize_or_zero().dot(down.normalize_or_zero()) < -0.7
                && !misnamed(legs, &["arm", "hand", "skirt", "coat", "cape"])
                && !misnamed(arms, &["leg", "foot", "hair", "wing"])
        };
        let candidates = pairs.iter().flat_map(|legs| pairs.iter().map(move |arms| (*legs, *arms)));
        candidates.into_iter().find(|(legs, arms)| fits(legs, arms))
    }

    /// The upper, lower and end joints of a limb that begins at `start`.
    fn limb_joints(&self, start: usize, is_leg: bool) -> Option<[usize; 3]> {
        let mut chain = self.chain(start);
        chain.retain(|&joint| !self.says(joint, &["twist", "roll"]));
        let (lower_words, end_words): (&[&str], &[&str]) = match is_leg {
            true => (&["knee", "shin", "calf", "lowerleg", "lowleg"], &["ankle", "foot"]),
            false => (&["elbow", "forearm", "lowerarm", "lowarm"], &["wrist", "hand"]),
        };
        let named = |words: &[&str]| chain.iter().position(|&joint| self.says(joint, words));
        let lengths: Vec<f32> =
            chain.windows(2).map(|bone| self.positions[bone[0]].distance(self.positions[bone[1]])).collect();
        let longest = lengths.iter().copied().fold(0.0, f32::max);
        let mut long_pairs =
            (1..lengths.len()).filter(|&lower| lengths[lower - 1].min(lengths[lower]) > 0.55 * longest);
        // A leg's long bones come before a long foot, and an arm's after a long collar bone.
        let by_shape = if is_leg { long_pairs.next() } else { long_pairs.next_back() };
        let lower = named(lower_words).or(named(end_words).and_then(|end| end.checked_sub(1))).or(by_shape)?;
        let upper = *chain.get(lower.checked_sub(1)?)?;
        // Some rigs keep their feet outside the legs, as IK handles.
        let is_loose_end = |&joint: &usize| {
            let is_named =
                self.says(joint, end_words) && self.side(joint) == self.side(upper) && self.side(joint).is_some();
            is_named && self.skeleton.joints()[joint].is_bone && !self.skeleton.is_within(upper, joint)
        };
        let next = chain.get(lower + 1).copied().filter(|&joint| self.skeleton.joints()[joint].is_bone);
        let end = named(end_words).filter(|&end| end > lower).map(|end| chain[end]).or(next);
        let end = end
            .or_else(|| self.skeleton.order().iter().copied().find(is_loose_end))
            .or(chain.get(lower + 1).copied())?;
        Some([upper, chain[lower], end])
    }

    fn guess(&self) -> Vec<(String, usize)> {
        let Some((leg_pair, arm_pair)) = self.limbs() else { return Vec::new() };
        let both = |pair: Pair, is_leg| {
            Some([self.limb_joints(pair.starts[0], is_leg)?, self.limb_joints(pair.starts[1], is_leg)?])
        };
        let (legs, arms) = (both(leg_pair, true), both(arm_pair, false));
        let mut found = Vec::new();
        let up = self.positions[arm_pair.starts[0]] + self.positions[arm_pair.starts[1]]
            - self.positions[leg_pair.starts[0]]
            - self.positions[leg_pair.starts[1]];
        let left = up.cross(legs.map_or(Vec3::Z, |legs| self.toes_and_knees(legs, up.normalize())));
        for (limbs, roles) in [(legs, LEG_ROLES), (arms, ARM_ROLES)] {
            let Some(mut limbs) = limbs else { continue };
            let across = self.positions[limbs[0][0]] - self.positions[limbs[1][0]];
            if self.side(limbs[0][0]).map_or(across.dot(left) < 0.0, |side| side == 1) {
                limbs.swap(0, 1);
            }
            for (joints, side) in limbs.into_iter().zip(SIDES) {
                found.extend(roles.iter().zip(joints).map(|(role, joint)| (format!("{role}{side}"), joint)));
                let toe = self
                    .chain(joints[2])
                    .get(1)
                    .copied()
                    .filter(|&toe| roles == LEG_ROLES && self.skeleton.joints()[toe].is_bone);
                found.extend(toe.map(|toe| (format!("toe{side}"), toe)));
            }
        }
        found.extend(
            self.trunk(leg_pair, arm_pair, up.normalize()).into_iter().map(|(role, joint)| (role.to_owned(), joint)),
        );
        found
    }

    fn trunk(&self, legs: Pair, arms: Pair, up: Vec3) -> Vec<(&'static str, usize)> {
        let Some(pelvis) = self.common_ancestor(legs.fork, arms.fork) else { return Vec::new() };
        let spine = self.skeleton.path(pelvis, arms.fork).unwrap_or_default();
        // In some rigs the arms hang from the neck.
        let neck_carries_arms = self.says(arms.fork, &["neck"]) && spine.len() > 2;
        let back = &spine[1..spine.len() - usize::from(neck_carries_arms)];
        let mut found = vec![("pelvis", pelvis)];
        found.extend(back.last().map(|&chest| ("chest", chest)));
        let lower_back =
            back[..back.len().saturating_sub(1)].iter().find(|&&joint| !self.says(joint, &["hip", "pelvis"]));
        found.extend(lower_back.map(|&joint| ("spine", joint)));

        let others = self.branches[arms.fork]
            .iter()
            .copied()
            .filter(|start| !arms.starts.contains(start) && !legs.starts.contains(start));
        let above: Vec<usize> = others
            .max_by(|&a, &b| self.tip(a).dot(up).total_cmp(&self.tip(b).dot(up)))
            .map_or(Vec::new(), |top| self.chain(top));
        let bones: Vec<usize> = above.into_iter().filter(|&joint| self.skeleton.joints()[joint].is_bone).collect();
        let by_name = self
            .skeleton
            .subtree(arms.fork)
            .into_iter()
            .find(|&joint| self.says(joint, &["head"]) && self.skeleton.joints()[joint].is_bone);
        if let Some(head) = by_name.or(bones.get(1).copied()).or(bones.first().copied()) {
            let neck = if neck_carries_arms {
                Some(arms.fork)
            } else {
                self.skeleton.path(arms.fork, head).ok().and_then(|path| path.get(1).copied())
            };
            found.extend(neck.filter(|&neck| neck != head).map(|neck| ("neck", neck)));
            found.push(("head", head));
        }
        found
    }

    /// The way that toes and knees point, or +z if neither does.
    fn toes_and_knees(&self, legs: [[usize; 3]; 2], up: Vec3) -> Vec3 {
        let ahead = |[hip, knee, ankle]: [usize; 3]| {
            let at = |joint: usize| self.positions[joint];
            self.tip(ankle) - at(ankle) + at(knee) - (at(hip) + at(ankle)) / 2.0
        };
        (ahead(legs[0]) + ahead(legs[1])).reject_from_normalized(up).normalize_or(Vec3::Z)
    }

    fn facing(&self, arms: [[usize; 3]; 2], legs: [[usize; 3]; 2]) -> Quat {
        let at = |joint: usize| self.positions[joint];
        let up = at(arms[0][0]) + at(arms[1][0]) - at(legs[0][2]) - at(legs[1][2]);
        let left = at(arms[0][0]) - at(arms[1][0]) + at(legs[0][0]) - at(legs[1][0]);
        // A figure that leans a little is still meant to stand along an axis.
        let snapped = |direction: Vec3| {
            let direction = direction.normalize_or(Vec3::Y);
            if direction.abs().max_element() > 0.95 { direction.round() } else { direction }
        };
        math::frame(snapped(up), snapped(left))
    }
}
