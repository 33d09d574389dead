//! The geometry of one limb: its shape in space, and the two bones in the plane that stand for it.

use glam::{Vec2, Vec3};

use crate::base::math;

/// How far a hand or a foot goes out to its own side for each unit that it comes forward, when seen from the front.
const OUTWARD: f32 = 0.9;
/// The share of their lengths that the bones of a bent limb keep at least.
const SHORTEST: f32 = 0.8;
/// The most that an arm is lengthened to reach what it touches.
const LONGEST: f32 = 1.35;
/// The share of its forward reach that a folded arm shows by going out. Its elbow shows the rest.
const FOLDED_OUT: f32 = 0.25;
/// A limb counts as bent once its middle joint is this share of its length off its line.
const BENT: f32 = 0.15;
/// A limb is folded if its ends are seen less than this share of its length apart.
const FOLDED: f32 = 0.5;
/// How quickly a middle joint passes from one side of its limb's line to the other.
const CROSSING: f32 = 3.0;

/// How one limb shows depth.
#[derive(Clone, Copy)]
pub struct LimbPlane {
    /// 1 if its own side is the picture's right, and -1 if it is the left.
    pub outward: f32,
    /// Its number among the [`Planes`](super::planes::Planes).
    pub profile: f32,
}

impl LimbPlane {
    /// How far to the right a point is moved for its depth.
    pub fn sideways(self, depth: f32) -> f32 {
        math::lerp(self.outward * OUTWARD * depth.abs(), self.profile.signum() * depth, self.profile.abs())
    }
}

/// A limb in space.
pub struct LimbShape {
    pub lengths: [f32; 2],
    pub upper_bone: Vec3,
    /// From its top to its end.
    span: Vec3,
    /// From that line to its middle joint.
    bend: Vec3,
}

impl LimbShape {
    pub fn new([top, middle, end]: [Vec3; 3]) -> Self {
        let span = end - top;
        let bend = (middle - top).reject_from_normalized(span.normalize_or_zero());
        Self { lengths: [top.distance(middle), middle.distance(end)], upper_bone: middle - top, span, bend }
    }

    /// From where a shoulder is seen to where its wrist is.
    pub fn arm_span(&self, plane: LimbPlane) -> Vec2 {
        let folded = math::smoothstep(self.bentness() / 2.0) * (1.0 - plane.profile.abs());
        let aside = math::lerp(1.0, FOLDED_OUT, folded) * plane.sideways(self.span.z);
        (self.span.truncate() + Vec2::X * aside).clamp_length_max(self.span.length())
    }

    /// The way its middle joint is seen to point. An elbow that points into depth also droops.
    pub fn seen_bend(&self, plane: LimbPlane, is_leg: bool) -> Vec2 {
        let droop = if is_leg { 0.0 } else { 0.5 * self.bend.z.abs() };
        (self.bend.truncate() + Vec2::new(plane.sideways(self.bend.z), -droop)) / self.bend.length().max(1e-9)
    }

    /// 1 if it lies in the picture's plane, and 0 once it is a tenth of its length out of that.
    pub fn flatness(&self) -> f32 {
        let depth = self.span.z.abs() + self.upper_bone.z.abs();
        1.0 - math::smoothstep(10.0 * depth / (self.lengths[0] + self.lengths[1]).max(1e-9))
    }

    /// The factor on its bones when its ends are seen so far apart, and a share of its bend in depth shows.
    ///
    /// Two equal bones of total length L and span D have their joint ½ √(L² − D²) off their line. To keep that offset
    /// at a span d, they must measure √(d² + L² − D²). A straight limb so takes the length of its span.
    pub fn apparent_scale(&self, seen_span: f32, shown_bend: f32) -> f32 {
        let length = (self.lengths[0] + self.lengths[1]).max(1e-9);
        let shown = self.bend.with_z(self.bend.z * shown_bend).length_squared() / self.bend.length_squared().max(1e-18);
        let slack = (length * length - self.span.length_squared()).max(0.0) * shown;
        let scale = (seen_span * seen_span + slack).sqrt() / length;
        scale.max(SHORTEST * shown.sqrt().sqrt() * math::smoothstep(self.bentness()))
    }

    /// 0 if it is straight, and 1 once it counts as bent.
    fn bentness(&self) -> f32 {
        self.bend.length() / (BENT * (self.lengths[0] + self.lengths[1])).max(1e-9)
    }
}

/// A limb to be solved in the plane.
pub struct LimbAim {
    pub span: Vec2,
    pub lengths: [f32; 2],
    /// The way its middle joint should point. The further that is from across the limb, the less the joint sticks out.
    pub bend: Vec2,
}

impl LimbAim {
    /// The two bones, at a factor on their lengths, or longer if they must be.
    pub fn bones(&self, scale: f32) -> [Vec2; 2] {
        let length = (self.lengths[0] + self.lengths[1]).max(1e-9);
        let span = self.span.clamp_length_max(LONGEST * length);
        let distance = span.length().max(1e-6 * length);
        let [upper, lower] = self.lengths.map(|bone| bone * scale.max(distance / length));
        // By the law of cosines.
        let along = ((distance * distance + upper * upper - lower * lower) / (2.0 * distance)).clamp(-upper, upper);
        let line = span.normalize_or(Vec2::NEG_Y);
        let side = (CROSSING * self.bend.dot(line.perp())).clamp(-1.0, 1.0);
        let first = line * along + line.perp() * side * (upper * upper - along * along).sqrt();
        // With its end on its top, a limb has no line to go by, and the middle joint points where it is told.
        let told = self.bend.normalize_or(Vec2::NEG_Y) * upper * SHORTEST + span / 2.0;
        let has_line = math::smoothstep(distance / (FOLDED * length));
        let first = told.lerp(first, has_line);
        [first, span - first]
    }
}
