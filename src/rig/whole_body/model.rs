//! A humanoid reduced to what reaching needs, so that a lean can be tried in a fraction of a microsecond.
//!
//! All is in leg lengths, from the pelvis, in the axes of the way the hips face: x to the left, y up and z ahead.

use glam::{DQuat, DVec3, Quat, Vec3};

use super::Reach;
use crate::base::math;
use crate::rig::{JointId, JointSlice, Rig, Roles, Skeleton, Transform};

/// In order: the hips' tilt, turn and roll; the same for the spine; the crouch; and the move of the center of mass
/// along the line between the feet and across it.
pub const FREEDOMS: usize = 9;
/// The cost of each freedom. A body leans and turns before it crouches, and rolls last.
const STIFFNESS: [f64; FREEDOMS] = [0.8, 0.9, 2.0, 0.9, 0.7, 1.3, 1.6, 3.0, 3.0];
/// Radians back and forward, and to each side.
const HIP_LIMITS: [[f64; 2]; 3] = [[-0.08, 1.25], [-0.85, 0.85], [-0.35, 0.35]];
const SPINE_LIMITS: [[f64; 2]; 3] = [[-0.2, 0.9], [-0.9, 0.9], [-0.7, 0.7]];
/// How far the hips come down, and how far they do so anyway for each radian that they tilt forward.
const CROUCH_LIMITS: [f64; 2] = [-0.01, 0.58];
const CROUCH_WITH_TILT: f64 = 0.08;
/// About how far a leaning body keeps its legs from locking straight.
const KNEE_SLACK: f64 = 0.03;
/// How far the center of mass may go: all the way to the middle of a foot, and this share of the way to a toe or a heel.
const SUPPORT: f64 = 0.7;
/// How far it may always move.
const LEAST_SWAY: f64 = 0.01;
/// The shares of a limb's length at which the body starts to help, and which the limb is never asked to exceed.
const EASY_REACH: f64 = 0.88;
const FULL_REACH: f64 = 0.98;
/// The cost of falling short. Beyond a small miss it grows only in proportion, so a far target pulls no harder.
const PULL: f64 = 40.0;
const SMALL_MISS: f64 = 0.02;
/// The share of the chest's turn that the head takes back, to stay nearer level.
const HEAD_RIGHTING: f32 = 0.35;
const MOST_REACHES: usize = 4;

/// A point, and whether the chest carries it or the hips do.
#[derive(Clone, Copy)]
struct Carried {
    point: DVec3,
    is_on_chest: bool,
}

struct Goal {
    root: Carried,
    target: DVec3,
    /// The distance from the root to the target that the body should bring about.
    distance: f64,
    /// The mass that the limb takes with it, as a share of the body's times how far out it is; and its present moment.
    lever: f64,
    moment: DVec3,
}

struct StandingLeg {
    hip: DVec3,
    ankle: DVec3,
    length: f64,
    knee_mass: f64,
}

pub struct Body {
    pelvis: JointId,
    head_joint: JointId,
    /// The turn from these axes to figure space, and the length of a leg there.
    facing: Quat,
    unit: f32,
    /// The joints that share the spine's bend, from the lowest up.
    spine: Vec<(JointId, DVec3)>,
    limits: [[f64; 2]; FREEDOMS],
    /// The level unit vector along the line between the feet.
    stance_line: DVec3,
    /// The move of the center of mass that a foot's leaving the ground calls for.
    weight_shift: DVec3,
    /// The centers of what the chest and the hips carry, each with its share of the mass.
    masses: [(Carried, f64); 2],
    legs: Vec<StandingLeg>,
    goals: Vec<Goal>,
    /// The head's center, and the least height that it may have.
    head: Option<(Carried, f64)>,
}

/// A lean, worked out.
struct Posture {
    hips: DQuat,
    /// Of each joint of the spine.
    bend: DQuat,
    chest: DQuat,
    /// Where the chest's turn takes the origin.
    chest_offset: DVec3,
    shift: DVec3,
}

/// Nearly the value itself when that is small, and never beyond the limits.
fn limited(value: f64, [least, most]: [f64; 2]) -> f64 {
    let share = value / if value < 0.0 { least } else { most };
    value / (1.0 + share * share).sqrt()
}

/// Zero below zero, and a little less than the value above it, with no corner.
fn ramp(value: f64) -> f64 {
    value.max(0.0) * value / (value.abs() + SMALL_MISS / 2.0)
}

/// Tilts and rolls, and then turns.
fn rotation([tilt, turn, roll]: [f64; 3]) -> DQuat {
    // A unit quaternion is along (axis tan(angle / 2), 1). Two terms of the tangent's series are within 2% here.
    let about = |axis: DVec3| DQuat::from_vec4((axis * (0.5 + axis.length_squared() / 24.0)).extend(1.0));
    (about(DVec3::Y * turn) * about(DVec3::new(tilt, 0.0, roll))).normalize()
}

impl Posture {
    /// Before the shift.
    fn turned(&self, Carried { point, is_on_chest }: Carried) -> DVec3 {
        if is_on_chest { self.chest * point + self.chest_offset } else { self.hips * point }
    }
}

impl StandingLeg {
    /// How far the knee is ahead of the leg's line with the hip lowered, by Pythagoras for two equal bones.
    fn knee_ahead(&self, drop: f64) -> f64 {
        let span = (self.hip - self.ankle - DVec3::Y * drop).length();
        ((self.length * self.length - span * span).max(0.0) + 0.2).sqrt() / 2.0
    }
}

impl Body {
    pub fn new(rig: &Rig, roles: &Roles, locals: &JointSlice<Transform>, reaches: &[Reach]) -> Self {
        let skeleton = &rig.skeleton;
        let upright = |joint| skeleton.rotation(locals, joint) * rig.upright(joint);
        let facing = Quat::from_rotation_y(math::twist_angle(upright(roles.pelvis), Vec3::Y));
        let origin = skeleton.position(locals, roles.pelvis);
        let reduce = |point: Vec3| (facing.conjugate() * (point - origin) / rig.leg_length).as_dvec3();
        let at = |joint| reduce(skeleton.position(locals, joint));
        let torso = roles.torso(skeleton);
        let chest = torso[torso.len() - 1];
        let carried = |joint| Carried { point: at(joint), is_on_chest: skeleton.is_within(joint, chest) };
        let length = |limb: &crate::rig::Limb| f64::from(limb.length(skeleton, locals) / rig.leg_length);
        let masses = rig.masses();
        let mass = |joint| masses.iter().find(|mass| mass.0 == joint).map_or(0.0, |mass| f64::from(mass.1));

        let goal = |&Reach { limb, target, weight }: &Reach| {
            let (root, length) = (carried(limb.upper), length(limb));
            let target = at(limb.end).lerp(reduce(target), weight.into());
            // The limb straightens ever more slowly, so the body's share grows from nothing, with no jolt.
            let easy = (EASY_REACH * length).max(root.point.distance(at(limb.end)) * f64::from(1.0 - weight));
            let room = (FULL_REACH * length - easy).max(1e-6);
            let beyond = (root.point.distance(target) - easy).max(0.0);
            let out = |joint| (at(joint) - root.point) * mass(joint);
            Goal {
                root,
                target,
                distance: easy + room * (1.0 - libm::exp(-beyond / room)),
                lever: (mass(limb.lower) / 2.0 + mass(limb.end)) * length,
                moment: out(limb.lower) + out(limb.end),
            }
        };
        let center = |joints: &mut dyn Iterator<Item = JointId>, is_on_chest| {
            let (moment, total) = joints.fold((DVec3::ZERO, 0.0), |sum, at_joint| {
                (sum.0 + at(at_joint) * mass(at_joint), sum.1 + mass(at_joint))
            });
            (Carried { point: moment / total, is_on_chest }, total)
        };
        let lifted = |upper| reaches.iter().filter(move |reach| reach.limb.upper == upper).map(|reach| reach.weight);
        let lifted = |upper| lifted(upper).fold(0.0, f32::max);
        let legs = rig.legs().map(|(_, leg, _)| StandingLeg {
            hip: at(leg.upper),
            ankle: at(leg.end),
            // A leg that is lifted lets go of the hips.
            length: length(leg) * f64::from(1.0 + lifted(leg.upper)),
            knee_mass: mass(leg.lower),
        });
        let soles = rig.legs().map(|(_, leg, foot)| {
            let tip = skeleton.rotation(locals, leg.end) * foot.flat.conjugate();
            let ankle = skeleton.position(locals, leg.end);
            ([foot.heel, foot.toe].map(|point| reduce(ankle + tip * point)), f64::from(lifted(leg.upper)))
        });
        let soles: Vec<([DVec3; 2], f64)> = soles.collect();
        let floor = soles.iter().flat_map(|sole| sole.0).map(|point| point.y).fold(0.0, f64::min);
        let support = Support::new(&soles, reduce(rig.center_of_mass(|joint| skeleton.position(locals, joint))));
        let head = rig.volumes.first().map(|head| {
            let matrix = skeleton.matrix(locals, head.joint);
            let middle = Vec3::from((matrix * head.shape).translation);
            let radius = f64::from((middle.y - head.lowest(&matrix)) / rig.leg_length);
            (Carried { point: reduce(middle), is_on_chest: true }, (floor + 1.2 * radius).min(reduce(middle).y))
        });

        // What the pose has bent the spine already counts toward its limits.
        let bent = math::rotation_vector(upright(roles.pelvis).conjugate() * upright(chest)).as_dvec3();
        let spine_limits = [0, 1, 2].map(|axis| {
            let [least, most] = SPINE_LIMITS[axis].map(|limit| limit - bent[axis]);
            [least.min(-0.01), most.max(0.01)]
        });
        let limits = [&HIP_LIMITS[..], &spine_limits, &[CROUCH_LIMITS], &support.room].concat();
        Self {
            pelvis: roles.pelvis,
            head_joint: roles.head,
            facing,
            unit: rig.leg_length,
            spine: torso[1..].iter().map(|&joint| (joint, at(joint))).collect(),
            limits: std::array::from_fn(|freedom| limits[freedom]),
            stance_line: support.line,
            weight_shift: support.shift,
            masses: [
                center(&mut roles.arms.iter().flat_map(|arm| arm.all()).chain([roles.head]), true),
                center(&mut roles.legs.iter().map(|leg| leg.upper), false),
            ],
            legs: legs.collect(),
            goals: reaches.iter().take(MOST_REACHES).map(goal).collect(),
            head,
        }
    }

    fn posture(&self, lean: &[f64; FREEDOMS]) -> Posture {
        let value = |freedom: usize| limited(lean[freedom], self.limits[freedom]);
        let hips = rotation([0, 1, 2].map(value));
        let bend = rotation([3, 4, 5].map(|freedom| value(freedom) / self.spine.len().max(1) as f64));
        let mut posture = Posture { hips, bend, chest: hips, chest_offset: DVec3::ZERO, shift: DVec3::ZERO };
        for &(_, joint) in &self.spine {
            let place = posture.chest * joint + posture.chest_offset;
            posture.chest *= bend;
            posture.chest_offset = place - posture.chest * joint;
        }
        let crouch = value(6) + CROUCH_WITH_TILT * ramp(value(0));

        // The hips go wherever puts the center of mass in its place. All moves with them but the ankles and half of
        // the knees.
        let mut moved: DVec3 = self.masses.iter().map(|&(at, mass)| (posture.turned(at) - at.point) * mass).sum();
        let mut following = self.masses[0].1 + self.masses[1].1;
        for leg in &self.legs {
            moved.z += leg.knee_mass * (leg.knee_ahead(crouch) - leg.knee_ahead(0.0));
            following += leg.knee_mass / 2.0;
        }
        let leaning = lean.iter().map(|value| value * value).sum::<f64>();
        let involvement = leaning / (leaning + 0.1);
        for goal in &self.goals {
            let out = (goal.target - posture.turned(goal.root)).normalize_or_zero() * goal.lever;
            let carried = if goal.root.is_on_chest { posture.chest * goal.moment } else { goal.moment };
            // A limb that reaches its target by itself leaves the body as it is.
            moved += (out - carried) * involvement;
        }
        let wanted = self.weight_shift + self.stance_line * value(7) + self.stance_line.cross(DVec3::Y) * value(8);
        let level = ((wanted - moved) / following).with_y(0.0);

        // They then come down as far as the legs need. The root of a sum of squares is the larger, with no corner.
        let needed = |leg: &StandingLeg| {
            let span = hips * leg.hip + level - leg.ankle;
            let length = leg.length.max(leg.hip.distance(leg.ankle));
            let drop = span.y - (length * length - span.with_y(0.0).length_squared()).max(0.04).sqrt();
            // Never under the drop or under zero, and rounded between them once the body leans.
            (drop + (drop * drop + KNEE_SLACK * KNEE_SLACK * involvement).sqrt()) / 2.0
        };
        let drop = self.legs.iter().map(needed).map(|drop| drop * drop).sum::<f64>().sqrt();
        posture.shift = level.with_y(-drop - crouch);
        posture
    }

    /// What a lean costs: its size, how far each limb falls short, and how far the head is in the floor.
    pub fn residuals(&self, lean: &[f64; FREEDOMS]) -> [f64; FREEDOMS + MOST_REACHES + 1] {
        let posture = self.posture(lean);
        let mut residuals = [0.0; FREEDOMS + MOST_REACHES + 1];
        for freedom in 0..FREEDOMS {
            residuals[freedom] = lean[freedom] * STIFFNESS[freedom];
        }
        for (residual, goal) in residuals[FREEDOMS..].iter_mut().zip(&self.goals) {
            let miss = ramp((posture.turned(goal.root) + posture.shift).distance(goal.target) - goal.distance);
            *residual = PULL * miss / (1.0 + miss / SMALL_MISS).sqrt();
        }
        if let Some((center, least)) = self.head {
            residuals[FREEDOMS + MOST_REACHES] = PULL * ramp(least - (posture.turned(center) + posture.shift).y);
        }
        residuals
    }

    /// Gives a lean to the hips and the spine.
    pub fn pose(&self, lean: &[f64; FREEDOMS], skeleton: &Skeleton, locals: &mut JointSlice<Transform>) {
        let Posture { hips, bend, chest, shift, .. } = self.posture(lean);
        let in_figure = |turn: DQuat| self.facing * turn.as_quat() * self.facing.conjugate();
        // From the top down, so that each turn is about the axes that the joint had before.
        for &(joint, _) in self.spine.iter().rev() {
            skeleton.turn(locals, joint, in_figure(bend));
            if let Some(limit) = skeleton.joints()[joint].limit {
                locals[joint].rotation = limit.apply(skeleton.rest()[joint].rotation, locals[joint].rotation);
            }
        }
        skeleton.turn(locals, self.pelvis, in_figure(hips));
        let righting = math::arc(in_figure(chest) * Vec3::Y, Vec3::Y);
        skeleton.turn(locals, self.head_joint, math::slerp(Quat::IDENTITY, righting, HEAD_RIGHTING));
        skeleton.shift(locals, self.pelvis, self.facing * shift.as_vec3() * self.unit);
    }
}

/// The ground between the feet, as a box about the center of mass.
struct Support {
    line: DVec3,
    shift: DVec3,
    /// Along the line, and across it.
    room: [[f64; 2]; 2],
}

impl Support {
    /// Each sole is its heel and its toe, and how far it has been lifted, from 0 to 1.
    fn new(soles: &[([DVec3; 2], f64)], center_of_mass: DVec3) -> Self {
        let middle = |sole: usize| (soles[sole].0[0] + soles[sole].0[1]) / 2.0;
        let last = soles.len() - 1;
        let line = (middle(0) - middle(last)).with_y(0.0).normalize_or(DVec3::X);
        let onto =
            |sole: usize, other: usize| (middle(sole) - center_of_mass) * (soles[other].1 - soles[sole].1).max(0.0);
        let shift = (onto(0, last) + onto(last, 0)).with_y(0.0);
        let center = center_of_mass + shift;
        let room = [(line, 1.0), (line.cross(DVec3::Y), SUPPORT)].map(|(axis, share)| {
            let ends =
                soles.iter().flat_map(|(ends, lifted)| ends.map(|end| (end - center).dot(axis) * (1.0 - lifted)));
            ends.fold([-LEAST_SWAY, LEAST_SWAY], |[least, most], end| [least.min(share * end), most.max(share * end)])
        });
        Self { line, shift, room }
    }
}
