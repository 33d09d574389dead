//! Lays a humanoid's arms and legs in the picture's plane, with bones that never shrink far.

use glam::{Affine3A, Vec2, Vec3};

use super::limb_shape::{LimbAim, LimbPlane, LimbShape};
use super::planar;
use super::planes::Planes;
use crate::base::math;
use crate::rig::{JointId, JointSlice, Limb, LimbId, LimbJoints, Pose, Rig, Roles};

/// When both feet come forward, as in sitting, they spread this much less, and come down the picture by this much.
const SEATED: Vec2 = Vec2::new(0.42, 0.52);
/// From the side, each foot moves this share of the way to the other's track, so that they pass each other.
const IN_LINE: f32 = 0.3;
/// The share of a bend toward the viewer that frontal knees show by going out.
const KNEES_OUT: f32 = 0.45;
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
        let carrier = self.rig.skeleton.parent(limb.upper)?;
        let facing = facing(&self.joints[carrier]);
        let plane = LimbPlane {
            outward: if side == 0 { facing } else { -facing },
            profile: if limb.is_leg { self.planes.legs } else { self.planes.arms },
        };
        // A figure that turns its back has its left limbs on the picture's left.
        let root = self.pose.joints[limb.upper].translation * Vec3::new(facing, 1.0, 1.0);
        let top = staged[carrier].transform_point3(root).truncate();
        let shape = LimbShape::new([limb.upper, limb.lower, limb.end].map(|joint| self.position(joint)));
        let span = if limb.is_leg { self.leg_span(index, pair[1 - side], plane, top) } else { shape.arm_span(plane) };

        let resting = self.resting(index, staged);
        let hand = self.rig.palm(limb).map_or(0.0, |palm| palm.local.translation.length()) * resting.weight;
        let [upper, lower] = shape.lengths;
        let aim = LimbAim {
            span: span.lerp(resting.point - top, resting.weight),
            lengths: [upper, lower + hand],
            bend: shape.seen_bend(plane, limb.is_leg).lerp(Vec2::new(plane.outward, -1.0), resting.weight),
        };
        let knees_out = math::lerp(KNEES_OUT, 1.0, plane.profile.abs()) * self.suppleness;
        let scale = shape.apparent_scale(aim.span.length(), if limb.is_leg { knees_out } else { 1.0 });
        let [first, second] = aim.bones(math::lerp(scale, 1.0, resting.weight));
        // A limb that was posed in the plane keeps its own middle joint.
        let kept = shape.flatness() * (1.0 - resting.weight) * (1.0 - plane.profile.abs() * f32::from(limb.is_leg));
        let middle = first.lerp(shape.upper_bone.truncate(), kept);
        let end = first + second * lower / (lower + hand).max(1e-9);
        Some(self.placed(index, [top, top + middle, top + end], resting.weight))
    }

    fn position(&self, joint: JointId) -> Vec3 {
        self.joints[joint].translation.into()
    }

    /// From where a hip is seen to where its ankle is.
    fn leg_span(&self, index: LimbId, other: LimbJoints, plane: LimbPlane, top: Vec2) -> Vec2 {
        let leg = &self.rig.limbs[index];
        let [hip, ankle] = [leg.upper, leg.end].map(|joint| self.position(joint));
        let frontal = 1.0 - plane.profile.abs();
        // A planted foot goes by its depth in figure space, so that it stays put while the body moves.
        let behind = hip.z * (1.0 - self.pose.limbs[index].contact.weight) * frontal;
        let depth = ankle.z - behind;
        let seated = depth.min(self.position(other.end).z - behind).max(0.0) * frontal;
        let rest = self.rig.skeleton.rest();
        let inward = (rest[other.upper].translation.x - rest[leg.upper].translation.x) * IN_LINE * plane.profile.abs();
        let aside = Vec2::X * (plane.sideways(depth) + inward) - SEATED * Vec2::new(plane.outward, 1.0) * seated;
        let plain = ankle.truncate() - top;
        (plain + aside).clamp_length_max(plain.length().max(hip.distance(ankle)))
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
        let [upper, lower] = [0, 1].map(|bone| {
            let [drawn, seen] = [rest, points].map(|places| places[bone + 1] - places[bone]);
            libm::atan2f(drawn.perp_dot(seen), drawn.dot(seen))
        });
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

/// 1 for a joint that faces the viewer and -1 for one that has its back turned, passing through 0 when it is edge on.
fn facing(joint: &Affine3A) -> f32 {
    let [across, up] = [joint.matrix3.x_axis, joint.matrix3.y_axis].map(|axis| axis.normalize_or_zero());
    // A trunk that bends forward still has its x axis to the right, whatever is seen of its y axis.
    let right = (-up.truncate().perp() + Vec2::X * up.z.abs()).normalize_or(Vec2::X);
    (3.0 * across.truncate().dot(right) * joint.matrix3.determinant().signum()).clamp(-1.0, 1.0)
}
