//! The faults that a body can have, and what each costs.
//!
//! Faults of edges, colors and overlaps are from 0 to 1 for each part. Those of proportion are half a squared number of
//! standard deviations. The weights were set by eye, and then moved toward a fit under which right bodies cost less
//! than wrong ones, on synthetic figures, renders, and model-labelled clip art, emoji and sprites.

/// Declares each term beside its weight.
macro_rules! terms {
    ($($name:ident = $weight:literal,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub enum Term {
            $($name,)*
        }

        const WEIGHTS: &[f32] = &[$($weight,)*];
    };
}

terms! {
    // The outline and the area.
    OutlineLoose = 22.0, // The share of the picture's outline that is a little off the body's.
    OutlineMissed = 71.0, // The share of it that is far from the body's.
    AreaBare = 49.0, // The share of the figure that no part covers.

    // Edges under the parts.
    HeadUndrawn = 3.9, // No edge runs around the top and sides of the head.
    ChinUndrawn = 19.0, // No edge runs under the head.
    Eyeless = 5.0, // The head has no pair of eyes.
    FaceBlank = 2.0, // The middle of the head has no level lines.
    HeadSpill = 9.9, // The head lies over the background.
    TrunkUndrawn = 2.5, // No edge runs along the trunk's sides.
    TrunkSpill = 7.8, // The trunk or the skirt lies over the background.
    SkirtUndrawn = 3.1, // No edge runs along the skirt's sides and hem.
    UpperArmUndrawn = 3.9, // No edges run along an upper arm.
    ForearmUndrawn = 2.9, // No edges run along a forearm.
    ThighUndrawn = 2.1, // No edges run along a thigh.
    ShinUndrawn = 3.0, // No edges run along a shin.
    HandUndrawn = 5.4, // No edge runs around a hand.
    FootUndrawn = 1.2, // No edge runs around a foot.
    ArmEnclosed = 0.9, // An arm has no background beside it.
    LegEnclosed = 0.81, // A leg has no background beside it.
    HandEnclosed = 0.87, // A hand has no background around it.
    FootEnclosed = 1.4, // A foot has no background around it.
    ArmSplit = 1.0, // A line runs along the middle of an arm.
    LegSplit = 0.95, // A line runs along the middle of a leg.
    LimbSpill = 3.3, // A limb's sides lie over the background.
    LimbAstray = 7.0, // A limb's middle lies over the background.

    // Colors.
    ArmsUnlike = 0.8, // The arms differ in color.
    LegsUnlike = 0.68, // The legs differ in color.
    HandsUnlike = 1.3, // The hands differ in color.
    FeetUnlike = 0.76, // The feet differ in color.
    HandUnlikeFace = 3.7, // A hand does not have the face's color.
    HandMottled = 0.41, // A hand has several colors.
    HandGoesOn = 1.0, // A hand's color goes on past its end.
    HandLikeThigh = 0.29, // A hand has the color of the thigh beside it.
    SleeveUnlikeChest = 0.67, // An upper arm has neither the chest's color nor the face's.
    ForearmUnlikeArm = 0.49, // A forearm has neither the upper arm's color nor the hand's.
    ChestLikeFace = 0.7, // The chest has the face's color.
    SeatUnlikeThighs = 0.39, // The hips do not have the thighs' color.
    BellyLikeThighs = 0.39, // The belly has the thighs' color.

    // Proportions.
    AllHead = 4.5, // The head is the trunk too.
    HeadShape = 0.74, // The head is far from round.
    HeadSize = 0.62, // The head is tiny or huge.
    HeadLow = 14.0, // Much of the figure is above the head.
    HeadAside = 0.58, // The head is off the line of the spine.
    Waistless = 0.7, // No edge crosses the trunk just above the hips.
    Neck = 0.54, // The neck is too long or too short.
    SpineLength = 0.59, // The trunk is too long or too short for the legs.
    TrunkShape = 0.51, // The trunk is very wide, or much wider at one end.
    Shoulders = 0.55, // The shoulders are not at the trunk's top corners.
    Hips = 0.56, // The hips are too wide or too narrow for the trunk.
    Girths = 0.87, // Arms, legs and trunk do not suit each other in thickness.
    Skirt = 1.3, // There is a skirt.
    SkirtShape = 0.62, // The skirt is too short, too long or too narrow.
    ArmLength = 1.1, // An arm is too long or too short.
    BoneLengths = 0.65, // An elbow or a knee is far from the middle of its limb.
    HandSize = 0.8, // A hand is too long or too short.
    FootSize = 0.66, // A foot is too long or too short.
    AnkleHigh = 0.7, // An ankle is far above its sole.
    LimbTaper = 0.34, // A limb's thickness changes oddly along it.
    Stubby = 0.43, // A limb is very thick for its length.
    UnequalLengths = 0.92, // A limb's length is not its fellow's.
    UnequalRadii = 0.43, // A limb's thickness is not its fellow's.

    // The pose.
    Lean = 0.59, // The trunk leans.
    ArmInward = 0.69, // An upper arm points across the body.
    ArmRaised = 1.3, // An upper arm points up.
    ForearmInward = 0.33, // A forearm points across the body.
    ElbowBent = 0.42, // An elbow is bent.
    WristBent = 1.8, // A wrist is bent.
    LegRaised = 2.3, // A thigh or a shin does not point down.
    KneeBent = 2.3, // A knee is bent.
    FootRaised = 0.55, // A foot does not point down.
    Folded = 0.57, // A joint is bent as far as it goes.
    OffGround = 0.63, // Neither foot is at the bottom of the figure.
    FootLifted = 1.6, // One foot is above the bottom of the figure.
    ArmsPosedApart = 0.71, // The arms do not mirror each other.
    LegsPosedApart = 0.52, // The legs do not mirror each other.

    // Overlaps.
    ElbowOverTrunk = 2.4, // An elbow lies over the trunk.
    HandOverTrunk = 0.6, // A hand lies over the trunk.
    ArmBuried = 1.3, // A shoulder or an elbow is far from the outline.
    ArmOverLeg = 1.3, // An arm lies over a leg.
    ArmOverHead = 1.1, // An arm lies over the head.
    ArmsOverlap = 4.0, // One arm lies along the other.
    LegsOverlap = 2.6, // One leg lies over the other.
    LegsCrossed = 1.1, // The legs cross.

    // Given joints.
    Unpinned = 2.0, // The body strains against a given shoulder, hip or head.
}

/// What faults are reported to.
pub trait Tally {
    fn add(&mut self, term: Term, amount: f32);
}

/// The cost.
impl Tally for f32 {
    #[inline]
    fn add(&mut self, term: Term, amount: f32) {
        *self += WEIGHTS[term as usize] * amount;
    }
}

/// The cost, with that of the terms that compare a limb with its fellow kept apart.
#[derive(Default)]
pub struct Cost {
    pub symmetry: f32,
    pub others: f32,
}

impl Tally for Cost {
    #[inline]
    fn add(&mut self, term: Term, amount: f32) {
        match term {
            Term::ArmsUnlike | Term::LegsUnlike | Term::HandsUnlike | Term::FeetUnlike => {
                self.symmetry.add(term, amount)
            }
            Term::UnequalLengths | Term::UnequalRadii => self.symmetry.add(term, amount),
            Term::ArmsPosedApart | Term::LegsPosedApart => self.symmetry.add(term, amount),
            _ => self.others.add(term, amount),
        }
    }
}

/// The amount of each fault, unweighted.
pub struct Ledger(pub [f32; WEIGHTS.len()]);

impl Ledger {
    pub fn amount(&self, term: Term) -> f32 {
        self.0[term as usize]
    }
}

impl Default for Ledger {
    fn default() -> Self {
        Self([0.0; WEIGHTS.len()])
    }
}

impl Tally for Ledger {
    fn add(&mut self, term: Term, amount: f32) {
        self.0[term as usize] += amount;
    }
}
