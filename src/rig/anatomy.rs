//! What is derived from a skeleton and its surface: feet, hands, the canonical pose and the stance.
//!
//! In the canonical pose a humanoid stands on y = 0 facing +z, with straight arms and legs hanging
//! down, palms toward the thighs.

use std::borrow::Cow;

use glam::{Quat, Vec3};

use super::hand::FIST;
use super::topology::Topology;
use super::touch_points::{self, PALM};
use super::{
    Basis, Contact, Creature, Foot, Hand, JointId, JointSlice, JointVertices, Limb, LimbKind, LimbSpec, PerJoint, Pose,
    Rig, Roles, SIDES, Skeleton, Transform, creature, stand_ins,
};
use crate::base::{Result, math};

/// The `stretch` of an arm at ease.
const ARM_AT_EASE: f32 = 0.88;
/// Leg lengths that fingers at ease stay above the floor, which leaves room for the dip of a stride.
const HAND_HEIGHT: f32 = 0.3;
/// An arm with its hand, as a factor on the arm alone. Whatever goes further is a sword or the like.
const LONGEST_ARM: f32 = 1.65;
/// A seated body that leans reaches a little lower than an upright one.
const SEAT_MARGIN: f32 = 1.06;
/// A rest pose bent by less than this sine says nothing reliable about a humanoid's hinges.
const RELIABLY_BENT: f32 = 0.15;
/// The gap between the body and the line of an arm at ease, as a share of its length.
const FOREARM_CLEARANCE: f32 = 0.2;
/// The least and the most radians that an arm at ease is held out to clear the body.
const LEAST_SPREAD: f32 = 0.12;
const MOST_SPREAD: f32 = 0.7;
/// That of the figure for which the stock emotes were drawn.
const USUAL_SPREAD: f32 = 0.25;
/// Leg lengths below the hips from which a pelvis is only a root on the floor, and the body turns about the hips.
const LOW_PELVIS: f32 = 0.5;
/// A figure this many heads tall takes all of a cartoon emote's swelling, and one this tall the least.
const CARTOON_HEADS: f32 = 3.5;
const REALISTIC_HEADS: f32 = 6.0;
const LEAST_CARTOON: f32 = 0.1;
/// The radius of a limb with no surface, as a share of its length.
const BARE_RADIUS: f32 = 0.05;

/// Adds the legs that the rig does not declare, and its trunk.
pub(super) fn add_animal(rig: &mut Rig, vertices: &JointVertices) {
    let skeleton = &rig.skeleton;
    let mut found = creature::find_legs(skeleton, vertices);
    let is_same = |a: &Limb, b: &Limb| {
        a.name == b.name || skeleton.is_within(a.end, b.upper) || skeleton.is_within(b.end, a.upper)
    };
    found.retain(|leg| rig.limbs.iter().all(|declared| !is_same(leg, declared)));
    rig.limbs.extend(found);
    let hips: Vec<JointId> = rig.limbs.iter().filter(|limb| limb.is_leg).map(|leg| leg.upper).collect();
    rig.creature = Creature::around(skeleton, vertices, &hips);
    if let Some(root) = hips.first().and_then(|&hip| skeleton.lineage(hip).last()) {
        rig.trunk = root;
        rig.pivot = between(skeleton, root, &hips);
    }
}

/// The middle of some joints at rest, in the space of another.
fn between(skeleton: &Skeleton, space: JointId, joints: &[JointId]) -> Vec3 {
    let sum: Vec3 = joints.iter().map(|&joint| skeleton.position(skeleton.rest(), joint)).sum();
    math::safe_inverse(&skeleton.matrix(skeleton.rest(), space)).transform_point3(sum / joints.len() as f32)
}

pub(super) fn complete(
    rig: &mut Rig,
    vertices: &JointVertices,
    mut surface: JointVertices,
    leg_spread: f32,
) -> Result<()> {
    let mut standing = rig.skeleton.rest().to_vec();
    if let Some(roles) = rig.roles.clone() {
        add_humanoid_limbs(rig, &roles)?;
        standing = canonical_pose(rig, &roles, vertices)?;
    }
    let mut vertices = Cow::Borrowed(vertices);
    if rig.skeleton.joints().iter().any(|joint| joint.is_stand_in) {
        stand_ins::lend_points(vertices.to_mut(), &rig.skeleton, rig.limbs.iter());
        stand_ins::lend_points(&mut surface, &rig.skeleton, rig.limbs.iter());
    }
    let vertices = &*vertices;
    for limb in &mut rig.limbs {
        limb.radius = radius(&rig.skeleton, limb, vertices);
        limb.foot = limb.is_leg.then(|| Foot::measure(&rig.skeleton, &standing, limb.end, vertices));
    }
    let lengths: Vec<f32> = rig.legs().map(|(_, leg, _)| leg.length(&rig.skeleton, &standing)).collect();
    if !lengths.is_empty() {
        rig.leg_length = lengths.iter().sum::<f32>() / lengths.len() as f32;
    }
    rig.base.pose = Pose::at_rest(&rig.skeleton, rig.limbs.len(), &rig.dials);
    rig.stance = rig.base.clone();
    if let Some(mut roles) = rig.roles.take() {
        put_on_floor(rig, &mut standing);
        rig.stance.parents = rig.skeleton.parent_matrices(&standing);
        let hips = roles.legs.map(|leg| leg.upper);
        let height = |joint: JointId| rig.skeleton.position(&standing, joint).y;
        if height(hips[0]) - height(roles.pelvis) > LOW_PELVIS * rig.leg_length {
            rig.pivot = between(&rig.skeleton, roles.pelvis, &hips);
        }
        rig.seat_height = SEAT_MARGIN * seat_height(rig, &roles, &standing, vertices);
        rig.stance.pose.joints = at_ease(rig, &roles, &with_legs_apart(rig, &roles, &standing, leg_spread), vertices)?;
        roles.canonical = standing;
        touch_points::add(rig, &roles, vertices, &surface);
        add_hands(rig, &roles, vertices);
        rig.cartoon = cartoon(rig, &roles);
        rig.roles = Some(roles);
    }
    find_palms(rig);
    let joints = rig.stance.pose.joints.clone();
    let contacts: Vec<_> =
        rig.legs().map(|(index, leg, foot)| (index, planted(&rig.skeleton, &joints, leg, foot))).collect();
    for (index, contact) in contacts {
        rig.stance.pose.limbs[index].contact = contact;
    }
    Ok(())
}

/// The median distance of the lower bone's vertices from it.
fn radius(skeleton: &Skeleton, limb: &Limb, vertices: &JointVertices) -> f32 {
    let [middle, tip] = [limb.lower, limb.end].map(|joint| skeleton.position(skeleton.rest(), joint));
    let along = (tip - middle).normalize_or_zero();
    let points = vertices.of(if limb.is_stiff { limb.upper } else { limb.lower });
    let distances = points.iter().map(|point| (point - middle).cross(along).length());
    math::median(distances).unwrap_or(BARE_RADIUS * limb.length(skeleton, skeleton.rest()))
}

/// Finds the fingers, and gives them the stock shapes that the figure does not declare.
fn add_hands(rig: &mut Rig, roles: &Roles, vertices: &JointVertices) {
    let skeleton = &rig.skeleton;
    let topology = Topology::new(skeleton, vertices);
    for (side, arm) in roles.arms.iter().enumerate() {
        let to_rest =
            skeleton.rotation(skeleton.rest(), arm.end) * skeleton.rotation(&roles.canonical, arm.end).conjugate();
        let Some(mut hand) = Hand::find(&topology, arm.end, side, to_rest * Vec3::Z, &roles.fingers) else { continue };
        let group = format!("hand{}", SIDES[side]);
        let declares = |name: &str| rig.expressions.iter().any(|own| own.group == group && own.name == name);
        hand.has_own_shapes = declares(FIST);
        let mut shapes = hand.shapes(&group, skeleton);
        shapes.retain(|shape| !declares(&shape.name));
        rig.expressions.extend(shapes);
        if !hand.has_own_shapes {
            hand.relax(skeleton, &mut rig.stance.pose.joints);
        }
        rig.hands[side] = Some(hand);
    }
}

/// How much further out than a slim figure's its arms are at ease.
pub(super) fn arm_room(rig: &Rig, roles: &Roles) -> f32 {
    let [shoulder, _, wrist] = roles.arms[0].all().map(|joint| rig.skeleton.position(&rig.stance.pose.joints, joint));
    (math::angle_between(wrist - shoulder, Vec3::NEG_Y) - USUAL_SPREAD).max(0.0)
}

/// A figure with a large head is a cartoon, and one with a small head is not.
fn cartoon(rig: &Rig, roles: &Roles) -> f32 {
    let head = rig.skeleton.matrix(&roles.canonical, roles.head) * rig.volumes[0].shape;
    let half_height = head.matrix3.y_axis.length();
    let heads = (head.translation.y + half_height) / (2.0 * half_height).max(1e-9);
    math::lerp(1.0, LEAST_CARTOON, math::smoothstep((heads - CARTOON_HEADS) / (REALISTIC_HEADS - CARTOON_HEADS)))
}

/// A limb's palm is the first socket on its end joint whose name begins with [`PALM`], be it declared or derived.
fn find_palms(rig: &mut Rig) {
    for limb in &mut rig.limbs {
        limb.palm = rig.sockets.iter().position(|socket| socket.joint == limb.end && socket.name.starts_with(PALM));
    }
}

fn planted(skeleton: &Skeleton, locals: &JointSlice<Transform>, leg: &Limb, foot: &Foot) -> Contact {
    let position = skeleton.position(locals, leg.end);
    Contact { weight: 1.0, position, rotation: foot.flat, planted: 1.0, floor: position.y - foot.ankle_height() }
}

fn add_humanoid_limbs(rig: &mut Rig, roles: &Roles) -> Result<()> {
    let skeleton = &rig.skeleton;
    for side in 0..2 {
        for (kind, joints, way) in [(LimbKind::Arm, roles.arms[side], -1.0), (LimbKind::Leg, roles.legs[side], 1.0)] {
            let name = kind.name(side);
            if rig.limbs.iter().any(|limb| limb.name == name) {
                continue;
            }
            let [root, middle, tip] = joints.all().map(|joint| skeleton.position(skeleton.rest(), joint));
            let likely_bend = roles.facing * Vec3::Z * way;
            let bent = (middle - root).normalize_or_zero() - (tip - middle).normalize_or_zero();
            let is_telling = bent.length() > RELIABLY_BENT && bent.normalize().dot(likely_bend) > 0.5;
            let bend = Some(if is_telling {
                bent
            } else {
                math::perpendicular(likely_bend, (tip - root).normalize_or(Vec3::Y))
            });
            let mut limb = Limb::new(
                skeleton,
                LimbSpec { name, joints, hinge: None, bend, likely_bend, is_leg: kind == LimbKind::Leg },
            )?;
            limb.hanging_hinge = Vec3::X * way;
            rig.limbs.push(limb);
        }
    }
    Ok(())
}

fn humanoid_limb(rig: &Rig, kind: LimbKind, side: usize) -> Result<&Limb> {
    Ok(&rig.limbs[rig.limb(&kind.name(side))?])
}

fn canonical_pose(rig: &Rig, roles: &Roles, vertices: &JointVertices) -> Result<PerJoint<Transform>> {
    let skeleton = &rig.skeleton;
    let mut locals = skeleton.rest().to_vec();
    skeleton.turn(&mut locals, roles.pelvis, roles.facing.conjugate());
    let upright = Basis { pose: rig.base.pose.clone(), parents: skeleton.parent_matrices(&locals) };
    for side in 0..2 {
        let arm = humanoid_limb(rig, LimbKind::Arm, side)?;
        let leg = humanoid_limb(rig, LimbKind::Leg, side)?;
        let foot = skeleton.rotation(&locals, leg.end);
        for limb in [arm, leg] {
            limb.write(skeleton, &mut locals, limb.aimed(&upright, Quat::IDENTITY, 1.0));
        }
        // A modelled foot is flat at rest. A bare capture skeleton's may be splayed along with its leg.
        if vertices.all_points().next().is_some() {
            skeleton.set_rotation(&mut locals, leg.end, foot);
        }
    }
    let pelvis = skeleton.position(&locals, roles.pelvis);
    let hips = roles.legs.iter().map(|leg| skeleton.position(&locals, leg.upper)).sum::<Vec3>() / 2.0;
    skeleton.shift(&mut locals, roles.pelvis, -Vec3::new(pelvis.x, 0.0, hips.z));
    Ok(locals)
}

fn put_on_floor(rig: &Rig, locals: &mut JointSlice<Transform>) {
    let soles = rig.legs().map(|(_, leg, foot)| rig.skeleton.position(locals, leg.end).y - foot.ankle_height());
    let lowest = soles.reduce(f32::min).unwrap_or_default();
    rig.skeleton.shift(locals, rig.trunk, Vec3::NEG_Y * lowest);
}

/// The feet stay flat and on the floor.
fn with_legs_apart(rig: &Rig, roles: &Roles, canonical: &JointSlice<Transform>, spread: f32) -> PerJoint<Transform> {
    let mut locals = canonical.to_vec();
    if spread != 0.0 {
        for (leg, angle) in roles.legs.iter().zip([spread, -spread]) {
            rig.skeleton.turn(&mut locals, leg.upper, Quat::from_rotation_z(angle));
            rig.skeleton.turn(&mut locals, leg.end, Quat::from_rotation_z(-angle));
        }
        put_on_floor(rig, &mut locals);
    }
    locals
}

/// With the legs out in front, the body rests on its seat or on the backs of its thighs, whichever is lower.
fn seat_height(rig: &Rig, roles: &Roles, canonical: &JointSlice<Transform>, vertices: &JointVertices) -> f32 {
    let skeleton = &rig.skeleton;
    let pelvis = rig.pivot_in(canonical);
    let hip = skeleton.position(canonical, roles.legs[0].upper);
    let thighs = vertices
        .posed(skeleton, canonical, &[roles.legs[0].upper])
        .into_iter()
        .map(|point| pelvis.y - hip.y + hip.z - point.z);
    vertices
        .posed(skeleton, canonical, &[roles.pelvis])
        .iter()
        .map(|point| pelvis.y - point.y)
        .chain(thighs)
        .fold(0.0, f32::max)
}

/// Elbows a little bent, and arms held out far enough to clear the body and the floor.
fn at_ease(
    rig: &Rig,
    roles: &Roles,
    canonical: &JointSlice<Transform>,
    vertices: &JointVertices,
) -> Result<PerJoint<Transform>> {
    let skeleton = &rig.skeleton;
    let mut locals = canonical.to_vec();
    let body = vertices.posed(
        skeleton,
        canonical,
        &[roles.torso(skeleton), roles.legs.map(|leg| leg.upper).to_vec()].concat(),
    );
    for side in 0..2 {
        let arm = humanoid_limb(rig, LimbKind::Arm, side)?;
        let shoulder = skeleton.position(canonical, arm.upper);
        let length = arm.length(skeleton, canonical);
        let beside_forearm = body.iter().filter(|point| (0.6..1.2).contains(&((shoulder.y - point.y) / length)));
        let clearing = |point: &Vec3| {
            libm::atan2f(point.x.abs() + FOREARM_CLEARANCE * length - shoulder.x.abs(), shoulder.y - point.y)
        };
        let hand = vertices.posed(skeleton, canonical, &skeleton.subtree(arm.end));
        let to_fingertips = hand.iter().map(|point| point.distance(shoulder)).fold(length, f32::max);
        let room = (shoulder.y - HAND_HEIGHT * rig.leg_length) / to_fingertips.min(LONGEST_ARM * length);
        let off_floor = libm::acosf(room.clamp(0.3, 1.0));
        let out = beside_forearm.map(clearing).fold(LEAST_SPREAD, f32::max).min(MOST_SPREAD).max(off_floor);
        let aim = Quat::from_rotation_z(if side == 0 { out } else { -out });
        arm.write(skeleton, &mut locals, arm.aimed(&rig.stance, aim, ARM_AT_EASE));
    }
    Ok(locals)
}
