//! Lays a humanoid's arms and legs in the picture's plane, with bones that never shrink far.

use glam::{Affine3A, Vec2, Vec3};

use super::planar;
use super::planes::Planes;
use crate::base::math;
use crate::rig::{JointSlice, Limb, LimbId, Pose, Rig, Roles};

/// How far a hand or a foot goes out to its own side for each unit that it comes forward, when seen from the front.
const OUTWARD: f32 = 0.9;
/// When both feet come forward, as in sitting, they spread this much less, and come down the picture by this much.
const SEATED: Vec2 = Vec2::new(0.42, 0.52);
/// From the side, each foot moves this share of the way to the other's track, so that they pass each other.
const IN_LINE: f32 = 0.3;
/// The share of their lengths that the bones of a bent limb keep at least.
const SHORTEST: f32 = 0.8;
/// The most that an arm is lengthened to reach what it touches.
const LONGEST: f32 = 1.35;
/// The share of a bend toward the viewer that frontal knees show by going out.
const KNEES_OUT: f32 = 0.45;
/// The share of its forward reach that a folded arm shows by going out. Its elbow shows the rest.
const FOLDED_OUT: f32 = 0.25;
/// A limb counts as bent once its middle joint is this share of its length off its line.
const BENT: f32 = 0.15;
/// A limb is folded if its ends are seen less than this share of its length apart.
const FOLDED: f32 = 0.5;
/// How quickly a middle joint passes from one side of its limb's line to the other.
const CROSSING: f32 = 3.0;
/// The most radians that a hand or a foot turns from its limb, unless the whole limb lies in the plane.
const MOST_END_TURN: f32 = 0.6;

pub struct LimbStager<'a> {
    pub rig: &'a Rig,
    pub roles: &'a Roles,
    pub pose: &'a Pose,
    /// In figure space.
    pub joints: &'a JointSlice<Affine3A>,
    pub planes: Planes,
    /// The share of a bend in depth that legs can show without folding over, from 0 to 1.
    pub suppleness: f32,
}

/// A limb in space.
struct LimbShape {
    lengths: [f32; 2],
    /// From its top to its end.
    span: Vec3,
    /// From that line to its middle joint.
    bend: Vec3,
}

/// Where a hand is laid on its own figure.
struct Resting {
    point: Vec2,
    weight: f32,
}

impl LimbStager<'_> {
    /// The upper, lower and end joints of one of the humanoid's own limbs, on a trunk that is staged already.
    pub fn stage(&self, index: LimbId, staged: &JointSlice<Affine3A>) -> Option<[Affine3A; 3]> {
        let limb = &self.rig.limbs[index];
        let pair = if limb.is_leg { self.roles.legs } else { self.roles.arms };
        let side = pair.iter().position(|own| own.upper == limb.upper)?;
        let outward = if side == 0 { 1.0 } else { -1.0 };
        let profile = if limb.is_leg { self.planes.legs } else { self.planes.arms };
        let sideways =
            |depth: f32| math::lerp(outward * OUTWARD * depth.abs(), profile.signum() * depth, profile.abs());

        let places = [limb.upper, limb.lower, limb.end].map(|joint| Vec3::from(self.joints[joint].translation));
        let shape = LimbShape::new(places);
        let top = staged[limb.upper].translation.truncate();
        let end = if limb.is_leg {
            // By its depth in figure space, so that a planted foot stays put while the body moves.
            let other = self.joints[pair[1 - side].end].translation.z;
            let seated = places[2].z.min(other).max(0.0) * (1.0 - profile.abs());
            let inward = (self.joints[pair[1 - side].end].translation.x - places[2].x) * IN_LINE * profile.abs();
            let aside = Vec2::X * (sideways(places[2].z) + inward) - SEATED * Vec2::new(outward, 1.0) * seated;
            let plain = places[2].truncate() - top;
            top + (plain + aside).clamp_length_max(plain.length().max(shape.span.length()))
        } else {
            let shown = math::lerp(1.0, FOLDED_OUT, math::smoothstep(shape.bentness() / 2.0) * (1.0 - profile.abs()));
            top + (shape.span.truncate() + Vec2::X * shown * sideways(shape.span.z))
                .clamp_length_max(shape.span.length())
        };

        let droop = if limb.is_leg { 0.0 } else { 0.5 * shape.bend.z.abs() };
        let bend = (shape.bend.truncate() + Vec2::new(sideways(shape.bend.z), -droop)) / shape.bend.length().max(1e-9);
        let shown_bend = if limb.is_leg { math::lerp(KNEES_OUT, 1.0, profile.abs()) * self.suppleness } else { 1.0 };
        let resting = self.resting(index, staged);
        let hand = self.rig.palm(limb).map_or(0.0, |palm| palm.local.translation.length()) * resting.weight;
        let [upper, lower] = shape.lengths;
        let aim = LimbAim {
            span: end.lerp(resting.point, resting.weight) - top,
            lengths: [upper, lower + hand],
            bend: bend.lerp(Vec2::new(outward, -1.0), resting.weight),
            in_plane: 1.0 - math::smoothstep(10.0 * (shape.span.z.abs() + shape.bend.z.abs()) / (upper + lower)),
        };
        let scale = math::lerp(shape.apparent_scale(aim.span.length(), shown_bend), 1.0, resting.weight);
        let [first, second] = aim.bones(scale);
        let second = second * lower / (lower + hand).max(1e-9);
        Some(self.placed(index, [top, top + first, top + first + second], resting.weight))
    }

    fn resting(&self, index: LimbId, staged: &JointSlice<Affine3A>) -> Resting {
        let mut sum = Vec2::ZERO;
        let mut total = 0.0;
        for touch in self.pose.limbs[index].touches.iter().filter(|touch| touch.weight > 0.0) {
            let socket = &self.rig.sockets[touch.socket];
            let point = staged[socket.joint].transform_point3(socket.local.translation.with_z(0.0)) + touch.offset;
            sum += point.truncate() * touch.weight;
            total += touch.weight;
        }
        Resting { point: sum / f32::max(total, 1e-9), weight: total.min(1.0) }
    }

    /// The three joints at their points, each turned as its bone is seen to be.
    fn placed(&self, index: LimbId, points: [Vec2; 3], resting: f32) -> [Affine3A; 3] {
        let limb = &self.rig.limbs[index];
        let skeleton = &self.rig.skeleton;
        let joints = [limb.upper, limb.lower, limb.end];
        let rest = joints.map(|joint| skeleton.position(skeleton.rest(), joint).truncate());
        let [upper, lower] = [0, 1].map(|bone| (rest[bone + 1] - rest[bone]).angle_to(points[bone + 1] - points[bone]));
        let following = Vec2::from_angle(lower + self.end_turn(limb) * (1.0 - resting));
        let end = following.lerp(self.planted_turn(limb), self.pose.limbs[index].contact.weight);
        let turns = [Vec2::from_angle(upper), Vec2::from_angle(lower), end.normalize_or(following)];
        [0, 1, 2].map(|link| {
            let axes = self.joints[joints[link]].matrix3;
            planar(turns[link], Vec2::new(axes.x_axis.length(), axes.y_axis.length()), points[link])
        })
    }

    /// The part of a wrist's or an ankle's own turn that is about the line of sight.
    fn end_turn(&self, limb: &Limb) -> f32 {
        let [lower, end] = [limb.lower, limb.end].map(|joint| math::rotation_of(&self.joints[joint]));
        let turn = math::rotation_vector(end * lower.conjugate()).z;
        let in_plane = math::smoothstep(((end * Vec3::Z).z - 0.9) / 0.1);
        math::lerp(turn.clamp(-MOST_END_TURN, MOST_END_TURN), turn, in_plane)
    }

    /// A foot on the ground is level but for its roll and, from the side, its rocking from heel to toe.
    fn planted_turn(&self, limb: &Limb) -> Vec2 {
        let up = self.joints[limb.end].matrix3.y_axis;
        -(up.truncate() + Vec2::X * self.planes.legs * up.z).normalize_or(Vec2::Y).perp()
    }
}

impl LimbShape {
    fn new([top, middle, end]: [Vec3; 3]) -> Self {
        let span = end - top;
        let bend = (middle - top).reject_from_normalized(span.normalize_or_zero());
        Self { lengths: [top.distance(middle), middle.distance(end)], span, bend }
    }

    /// The factor on its bones when its ends are seen so far apart, and a share of its bend in depth shows.
    ///
    /// Two equal bones of total length L and span D have their joint ½ √(L² − D²) off their line. To keep that offset
    /// at a span d, they must measure √(d² + L² − D²). A straight limb so takes the length of its span.
    fn apparent_scale(&self, seen_span: f32, shown_bend: f32) -> f32 {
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
struct LimbAim {
    span: Vec2,
    lengths: [f32; 2],
    /// The way its middle joint should point. The further that is from across the limb, the less the joint sticks out.
    bend: Vec2,
    /// 1 for a limb that was posed in the plane, and so is kept as it is; falling to 0 as it leaves that.
    in_plane: f32,
}

impl LimbAim {
    /// The two bones, at a factor on their lengths, or longer if they must be.
    fn bones(&self, scale: f32) -> [Vec2; 2] {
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
        let has_line = math::smoothstep(distance / (FOLDED * length)).max(self.in_plane);
        let first = told.lerp(first, has_line);
        [first, span - first]
    }
}
