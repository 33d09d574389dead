//! The faults that a body can have, and what each costs.
//!
//! Faults of edges, colors and overlaps are from 0 to 1 for each part. Those of proportion are half a squared number of
//! standard deviations. The weights were set by eye, and then fitted so that right bodies cost less than wrong ones, on
//! synthetic figures and on model-labelled clip art, emoji and sprites.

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
    OutlineMissed = 59.0, // The share of it that is far from the body's.
    AreaBare = 35.0, // The share of the figure that no part covers.

    // Edges under the parts.
    HeadUndrawn = 4.1, // No edge runs around the top and sides of the head.
    ChinUndrawn = 15.0, // No edge runs under the head.
    Eyeless = 3.7, // The head has no pair of eyes.
    FaceBlank = 1.9, // The middle of the head has no level lines.
    HeadSpill = 11.0, // The head lies over the background.
    TrunkUndrawn = 2.3, // No edge runs along the trunk's sides.
    TrunkSpill = 7.7, // The trunk or the skirt lies over the background.
    SkirtUndrawn = 2.4, // No edge runs along the skirt's sides and hem.
    UpperArmUndrawn = 3.1, // No edges run along an upper arm.
    ForearmUndrawn = 2.9, // No edges run along a forearm.
    ThighUndrawn = 2.0, // No edges run along a thigh.
    ShinUndrawn = 2.8, // No edges run along a shin.
    HandUndrawn = 4.6, // No edge runs around a hand.
    FootUndrawn = 1.4, // No edge runs around a foot.
    ArmEnclosed = 0.68, // An arm has no background beside it.
    LegEnclosed = 0.89, // A leg has no background beside it.
    HandEnclosed = 0.88, // A hand has no background around it.
    FootEnclosed = 1.5, // A foot has no background around it.
    ArmSplit = 0.94, // A line runs along the middle of an arm.
    LegSplit = 0.99, // A line runs along the middle of a leg.
    LimbSpill = 3.2, // A limb's sides lie over the background.
    LimbAstray = 6.0, // A limb's middle lies over the background.

    // Colors.
    ArmsUnlike = 0.63, // The arms differ in color.
    LegsUnlike = 0.6, // The legs differ in color.
    HandsUnlike = 1.3, // The hands differ in color.
    FeetUnlike = 0.71, // The feet differ in color.
    HandUnlikeFace = 4.3, // A hand does not have the face's color.
    HandMottled = 0.41, // A hand has several colors.
    HandLikeThigh = 0.32, // A hand has the color of the thigh beside it.
    SleeveUnlikeChest = 0.6, // An upper arm has neither the chest's color nor the face's.
    ForearmUnlikeArm = 0.47, // A forearm has neither the upper arm's color nor the hand's.
    ChestLikeFace = 0.63, // The chest has the face's color.
    SeatUnlikeThighs = 0.42, // The hips do not have the thighs' color.
    BellyLikeThighs = 0.39, // The belly has the thighs' color.

    // Proportions.
    AllHead = 5.3, // The head is the trunk too.
    HeadShape = 0.65, // The head is far from round.
    HeadSize = 0.64, // The head is tiny or huge.
    HeadLow = 7.4, // Much of the figure is above the head.
    HeadAside = 0.65, // The head is off the line of the spine.
    Waistless = 0.72, // No edge crosses the trunk just above the hips.
    Neck = 0.57, // The neck is too long or too short.
    SpineLength = 0.55, // The trunk is too long or too short for the legs.
    TrunkShape = 0.57, // The trunk is very wide, or much wider at one end.
    Shoulders = 0.63, // The shoulders are not at the trunk's top corners.
    Hips = 0.53, // The hips are too wide or too narrow for the trunk.
    Girths = 0.65, // Arms, legs and trunk do not suit each other in thickness.
    Skirt = 1.3, // There is a skirt.
    SkirtShape = 0.61, // The skirt is too short, too long or too narrow.
    ArmLength = 0.5, // An arm is too long or too short.
    BoneLengths = 0.59, // An elbow or a knee is far from the middle of its limb.
    HandSize = 0.76, // A hand is too long or too short.
    FootSize = 0.66, // A foot is too long or too short.
    LimbTaper = 0.3, // A limb's thickness changes oddly along it.
    Stubby = 0.48, // A limb is very thick for its length.
    UnequalLengths = 0.96, // A limb's length is not its fellow's.
    UnequalRadii = 0.62, // A limb's thickness is not its fellow's.

    // The pose.
    Lean = 0.54, // The trunk leans.
    ArmInward = 0.69, // An upper arm points across the body.
    ArmRaised = 1.1, // An upper arm points up.
    ForearmInward = 0.37, // A forearm points across the body.
    ElbowBent = 0.52, // An elbow is bent.
    WristBent = 1.5, // A wrist is bent.
    LegRaised = 1.5, // A thigh or a shin does not point down.
    KneeBent = 1.6, // A knee is bent.
    FootRaised = 0.54, // A foot does not point down.
    Folded = 0.63, // A joint is bent as far as it goes.
    OffGround = 0.61, // Neither foot is at the bottom of the figure.
    FootLifted = 1.6, // One foot is above the bottom of the figure.
    ArmsPosedApart = 0.68, // The arms do not mirror each other.
    LegsPosedApart = 0.52, // The legs do not mirror each other.

    // Overlaps.
    ElbowOverTrunk = 1.7, // An elbow lies over the trunk.
    HandOverTrunk = 0.61, // A hand lies over the trunk.
    ArmOverLeg = 1.1, // An arm lies over a leg.
    ArmOverHead = 1.5, // An arm lies over the head.
    LegsOverlap = 2.0, // One leg lies over the other.
    LegsCrossed = 1.0, // The legs cross.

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

/// The amount of each fault, unweighted.
pub struct Ledger(pub [f32; WEIGHTS.len()]);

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
