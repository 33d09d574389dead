//! What is derived from a skeleton and its surface: feet, the canonical pose, the stance, volumes and sockets.
//!
//! In the canonical pose a humanoid stands on y = 0 facing +z, with straight arms and legs hanging
//! down, palms toward the thighs.

use glam::{Quat, Vec3};

use super::{
    Basis, Contact, Foot, JointId, JointSlice, JointVertices, Limb, LimbKind, LimbSpec, PerJoint, Pose, Rig, Roles,
    SIDES, Skeleton, Socket, Transform, Volume,
};
use crate::base::{Bounds, Result, math};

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
/// How the name of a socket that a limb touches things with begins.
const PALM: &str = "palm";

pub(super) fn complete(rig: &mut Rig, vertices: &JointVertices, leg_spread: f32) -> Result<()> {
    let mut standing = rig.skeleton.rest().to_vec();
    if let Some(roles) = rig.roles.clone() {
        add_humanoid_limbs(rig, &roles)?;
        standing = canonical_pose(rig, &roles, vertices)?;
    }
    for limb in rig.limbs.iter_mut().filter(|limb| limb.is_leg) {
        limb.foot = Some(Foot::measure(&rig.skeleton, &standing, limb.end, vertices));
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
        add_volumes_and_sockets(rig, &roles, &standing, vertices);
        rig.seat_height = SEAT_MARGIN * seat_height(&rig.skeleton, &roles, &standing, vertices);
        rig.stance.pose.joints = at_ease(rig, &roles, &with_legs_apart(rig, &roles, &standing, leg_spread), vertices)?;
        roles.canonical = standing;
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
fn seat_height(skeleton: &Skeleton, roles: &Roles, canonical: &JointSlice<Transform>, vertices: &JointVertices) -> f32 {
    let pelvis = skeleton.position(canonical, roles.pelvis);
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

/// Indices into [`Rig::volumes`].
const HEAD: usize = 0;
const TORSO: usize = 1;

/// A socket on a volume. One on the left has a mirror image on the right.
struct SurfaceSocket {
    name: &'static str,
    volume: usize,
    /// From the volume's center, as if it were a ball.
    direction: Vec3,
    /// Whether it has the figure's axes, instead of facing out of the surface.
    is_upright: bool,
}

impl SurfaceSocket {
    const fn new(name: &'static str, volume: usize, direction: Vec3) -> Self {
        Self { name, volume, direction, is_upright: false }
    }
}

const SURFACE_SOCKETS: [SurfaceSocket; 9] = [
    SurfaceSocket { is_upright: true, ..SurfaceSocket::new("hat", HEAD, Vec3::Y) },
    SurfaceSocket::new("forehead", HEAD, Vec3::new(0.0, 0.3, 1.0)),
    SurfaceSocket::new("chin", HEAD, Vec3::new(0.0, -1.0, 0.75)),
    SurfaceSocket::new("eye_L", HEAD, Vec3::new(0.4, -0.2, 1.0)),
    SurfaceSocket::new("cheek_L", HEAD, Vec3::new(0.9, -0.7, 0.8)),
    SurfaceSocket::new("heart", TORSO, Vec3::new(0.0, 0.5, 1.0)),
    SurfaceSocket::new("belly_L", TORSO, Vec3::new(0.55, -0.2, 1.0)),
    SurfaceSocket::new("back", TORSO, Vec3::new(0.0, 0.5, -1.0)),
    SurfaceSocket::new("waist_L", TORSO, Vec3::new(1.0, -0.55, 0.15)),
];

fn add_volumes_and_sockets(rig: &mut Rig, roles: &Roles, canonical: &JointSlice<Transform>, vertices: &JointVertices) {
    let skeleton = &rig.skeleton;
    let at = |joint| skeleton.position(canonical, joint);
    let shoulders = roles.arms.map(|arm| at(arm.upper));
    let hips = roles.legs.map(|leg| at(leg.upper));
    let width = shoulders[0].distance(shoulders[1]);
    let measured = |joints: &[JointId], guess: Bounds| {
        let bounds = Bounds::around(vertices.posed(skeleton, canonical, joints));
        // A flat drawing has width and height but needs a depth.
        let depth = Vec3::Z * (0.3 * bounds.size().x - bounds.size().z / 2.0).max(0.0);
        if bounds.size().y > 0.0 { Bounds { min: bounds.min - depth, max: bounds.max + depth } } else { guess }
    };
    let skull = Bounds::around([at(roles.head) + Vec3::Y * 0.2 * width]).grown(0.25 * width);
    let ribs = Bounds::around([shoulders, hips].concat().iter().map(|&point| point * Vec3::new(0.7, 1.0, 1.0)));
    let ribs = Bounds { min: ribs.min - Vec3::Z * 0.2 * width, max: ribs.max + Vec3::Z * 0.2 * width };
    let boxes = [measured(&[roles.head], skull), measured(&roles.torso(skeleton), ribs)];
    let carriers = [roles.head, roles.find("spine").unwrap_or(roles.pelvis)];
    rig.volumes = (0..2).map(|i| Volume::filling(boxes[i], carriers[i], skeleton, canonical)).collect();

    let mut sockets = Vec::new();
    let mut add = |name: &str, joint, position, rotation| {
        sockets.push(socket_at(skeleton, canonical, name, joint, position, rotation))
    };
    for SurfaceSocket { name, volume, direction, is_upright } in SURFACE_SOCKETS {
        let other = crate::base::names::other_side(name).map(|name| (name, direction * Vec3::new(-1.0, 1.0, 1.0)));
        for (name, direction) in [(name.to_owned(), direction)].into_iter().chain(other) {
            let direction = direction.normalize();
            let radii = boxes[volume].size() / 2.0;
            let outward = (direction / radii).normalize_or(direction);
            let rotation = if is_upright { Quat::IDENTITY } else { facing_out(outward) };
            add(&name, carriers[volume], boxes[volume].center() + direction * radii, rotation);
        }
    }
    let arm_length = shoulders[0].distance(at(roles.arms[0].end));
    let chest = roles.find("chest").unwrap_or(roles.pelvis);
    let ahead = (0.65 * arm_length).max(boxes[TORSO].max.z + 0.15 * arm_length);
    for (side, suffix) in SIDES.into_iter().enumerate() {
        let outward = if side == 0 { Vec3::X } else { Vec3::NEG_X };
        let meeting = Vec3::new(0.0, shoulders[0].y - 0.2 * arm_length, ahead);
        add(&format!("clap{suffix}"), chest, meeting, facing_out(outward));
        let wrist = roles.arms[side].end;
        let palm = at(wrist) + (Vec3::NEG_Y * 0.16 - outward * 0.08) * arm_length;
        add(
            &format!("{PALM}{suffix}"),
            wrist,
            palm,
            facing_out(-outward) * Quat::from_rotation_z(std::f32::consts::PI),
        );
    }
    sockets.retain(|socket| rig.sockets.iter().all(|declared| declared.name != socket.name));
    rig.sockets.extend(sockets);
}

/// A socket from its position and orientation in figure space, in a pose.
fn socket_at(
    skeleton: &Skeleton,
    locals: &JointSlice<Transform>,
    name: &str,
    joint: JointId,
    position: Vec3,
    rotation: Quat,
) -> Socket {
    let translation = math::safe_inverse(&skeleton.matrix(locals, joint)).transform_point3(position);
    let rotation = skeleton.rotation(locals, joint).conjugate() * rotation;
    Socket { name: name.to_owned(), joint, local: Transform { translation, rotation, scale: Vec3::ONE } }
}

/// The orientation whose +z is `outward` and whose +y is as near up as it can be.
fn facing_out(outward: Vec3) -> Quat {
    let up = math::perpendicular(Vec3::Y, outward);
    math::frame(up, up.cross(outward))
}
