//! The rules of `check`. They are named here because a shot can waive them.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum Rule {
    BoneLength,
    FootSlide,
    GroundPenetration,
    Floating,
    Jump,
    LoopSeam,
    OffHinge,
    BentBackward,
    Sidestep,
    HandInside,
    OutOfReach,
    OutOfFrame,
    Flashing,
    JointRange,
    Spin,
    Jitter,
    CrossedLegs,
    Intersection,
    Flight,
    LostInChat,
}

pub const RULES: [(&str, Rule); 20] = [
    ("bone_length", Rule::BoneLength),
    ("foot_slide", Rule::FootSlide),
    ("ground_penetration", Rule::GroundPenetration),
    ("floating", Rule::Floating),
    ("jump", Rule::Jump),
    ("loop_seam", Rule::LoopSeam),
    ("off_hinge", Rule::OffHinge),
    ("bent_backward", Rule::BentBackward),
    ("sidestep", Rule::Sidestep),
    ("hand_inside", Rule::HandInside),
    ("out_of_reach", Rule::OutOfReach),
    ("out_of_frame", Rule::OutOfFrame),
    ("flashing", Rule::Flashing),
    ("joint_range", Rule::JointRange),
    ("spin", Rule::Spin),
    ("jitter", Rule::Jitter),
    ("crossed_legs", Rule::CrossedLegs),
    ("intersection", Rule::Intersection),
    ("flight", Rule::Flight),
    ("lost_in_chat", Rule::LostInChat),
];

impl Rule {
    /// A spin is a kind of jump, so a script that allows jumps allows it.
    pub fn is_among(self, waived: &[Self]) -> bool {
        waived.contains(&self) || self == Self::Spin && waived.contains(&Self::Jump)
    }

    pub fn name(self) -> &'static str {
        RULES.iter().find(|(_, rule)| *rule == self).map_or("", |(name, _)| name)
    }
}

impl From<Rule> for &str {
    fn from(rule: Rule) -> Self {
        rule.name()
    }
}
