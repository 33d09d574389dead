//! A humanoid's volumes, and the sockets on them and on its palms. All is measured in the canonical pose.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::topology::Topology;
use super::{JointId, JointSlice, JointVertices, Rig, Roles, SIDES, Skeleton, Socket, Transform, Volume};
use crate::base::{Bounds, math, names};

/// How the name of a socket that a limb touches things with begins.
pub const PALM: &str = "palm";
/// Words in the names of bones that hang from a head and are no part of the skull or the face.
const LOOSE_WORDS: [&str; 15] = [
    "beard", "glasses", "headwear", "hair", "ear", "tail", "horn", "hat", "antenna", "braid", "bang", "ribbon",
    "plume", "spring", "sec",
];
/// The slices in which a head is measured, and the share of the largest one's area below which it has ended.
const SLICES: usize = 16;
const THINNEST_SLICE: f32 = 0.3;
/// Arm lengths from the wrist beyond which a point is no part of the hand.
const LARGEST_HAND: f32 = 0.6;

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

/// `surface` has points all over a model's triangles. Without any, the volumes are plain ellipsoids.
pub fn add(rig: &mut Rig, roles: &Roles, vertices: &JointVertices, surface: &JointVertices) {
    let skeleton = &rig.skeleton;
    let canonical = &roles.canonical;
    let topology = Topology::new(skeleton, surface);
    let surfaces = [skull_joints(&topology, roles.head), roles.torso(skeleton)];
    let surfaces = surfaces.map(|joints| surface.posed(skeleton, canonical, &joints));
    let mut boxes = boxes(skeleton, roles, vertices);
    boxes[HEAD] = skull_box(&surfaces[HEAD]).unwrap_or(boxes[HEAD]);
    let carriers = [roles.head, roles.find("spine").or(roles.find("chest")).unwrap_or(roles.pelvis)];
    let volumes = [HEAD, TORSO].map(|i| Volume::filling(boxes[i], &surfaces[i], carriers[i], skeleton, canonical));

    let mut sockets = Vec::new();
    let mut add = |name: &str, joint, position, rotation| {
        sockets.push(socket_at(skeleton, canonical, name, joint, position, rotation))
    };
    for SurfaceSocket { name, volume, direction, is_upright } in SURFACE_SOCKETS {
        let other = names::other_side(name).map(|name| (name, direction * Vec3::new(-1.0, 1.0, 1.0)));
        for (name, direction) in [(name.to_owned(), direction)].into_iter().chain(other) {
            let direction = direction.normalize();
            let radii = boxes[volume].size() / 2.0;
            let outward = (direction / radii).normalize_or(direction);
            let rotation = if is_upright { Quat::IDENTITY } else { facing_out(outward) };
            let position = boxes[volume].center() + direction * radii * volumes[volume].radius(direction);
            add(&name, carriers[volume], position, rotation);
        }
    }
    let at = |joint| skeleton.position(canonical, joint);
    let shoulder = at(roles.arms[0].upper);
    let arm_length = shoulder.distance(at(roles.arms[0].end));
    let chest = roles.find("chest").unwrap_or(roles.pelvis);
    let ahead = (0.65 * arm_length).max(boxes[TORSO].max.z + 0.15 * arm_length);
    for (side, suffix) in SIDES.into_iter().enumerate() {
        let outward = if side == 0 { Vec3::X } else { Vec3::NEG_X };
        let meeting = Vec3::new(0.0, shoulder.y - 0.2 * arm_length, ahead);
        add(&format!("clap{suffix}"), chest, meeting, facing_out(outward));
        let wrist = roles.arms[side].end;
        let hand = surface.posed(skeleton, canonical, &topology.body_under(wrist));
        let hand = hand.iter().map(|point| point - at(wrist)).filter(|way| way.length() < LARGEST_HAND * arm_length);
        let guess = (Vec3::NEG_Y * 0.16 - outward * 0.08) * arm_length;
        let palm = at(wrist) + middle_of_palm(hand.collect(), -outward).unwrap_or(guess);
        add(&format!("{PALM}{suffix}"), wrist, palm, facing_out(-outward) * Quat::from_rotation_z(PI));
    }
    sockets.retain(|socket| rig.sockets.iter().all(|declared| declared.name != socket.name));
    rig.sockets.extend(sockets);
    rig.volumes = volumes.into();
}

/// Around the vertices of the head and of the torso, or where those would be on bare bones.
fn boxes(skeleton: &Skeleton, roles: &Roles, vertices: &JointVertices) -> [Bounds; 2] {
    let at = |joint| skeleton.position(&roles.canonical, joint);
    let shoulders = roles.arms.map(|arm| at(arm.upper));
    let hips = roles.legs.map(|leg| at(leg.upper));
    let width = shoulders[0].distance(shoulders[1]);
    let measured = |joints: &[JointId], guess: Bounds| {
        let bounds = Bounds::around(vertices.posed(skeleton, &roles.canonical, joints));
        // A flat drawing has width and height but needs a depth.
        let depth = Vec3::Z * (0.3 * bounds.size().x - bounds.size().z / 2.0).max(0.0);
        if bounds.size().y > 0.0 { Bounds { min: bounds.min - depth, max: bounds.max + depth } } else { guess }
    };
    let skull = Bounds::around([at(roles.head) + Vec3::Y * 0.2 * width]).grown(0.25 * width);
    let ribs = Bounds::around([shoulders, hips].concat().iter().map(|&point| point * Vec3::new(0.7, 1.0, 1.0)));
    let ribs = Bounds { min: ribs.min - Vec3::Z * 0.2 * width, max: ribs.max + Vec3::Z * 0.2 * width };
    [measured(&[roles.head], skull), measured(&roles.torso(skeleton), ribs)]
}

/// The head, and the bones below it that carry its skull and face.
fn skull_joints(topology: &Topology, head: JointId) -> Vec<JointId> {
    let is_loose = |joint: JointId| {
        let mut below_head = topology.skeleton.lineage(joint).take_while(|&above| above != head);
        below_head.any(|above| topology.says(above, &LOOSE_WORDS))
    };
    topology.skeleton.subtree(head).into_iter().filter(|&joint| !is_loose(joint)).collect()
}

/// The box around the level slices of a head that are thick, which leaves out tall ears and the like.
fn skull_box(points: &[Vec3]) -> Option<Bounds> {
    let whole = Bounds::around(points.iter().copied());
    if whole.is_empty() || whole.size().min_element() <= 0.0 {
        return None;
    }
    let cell = |point: Vec3| ((point - whole.min) / whole.size() * SLICES as f32).min(Vec3::splat(SLICES as f32 - 1.0));
    // A bit for each cell of x, and of z, that a slice has a point in.
    let mut covered = [[0u32; 2]; SLICES];
    for cell in points.iter().map(|&point| cell(point)) {
        covered[cell.y as usize][0] |= 1 << cell.x as u32;
        covered[cell.y as usize][1] |= 1 << cell.z as u32;
    }
    let areas = covered.map(|[across, deep]| (across.count_ones() * deep.count_ones()) as f32);
    let largest = areas.into_iter().fold(0.0, f32::max);
    let is_thick = |point: &Vec3| areas[cell(*point).y as usize] >= THINNEST_SLICE * largest;
    Some(Bounds::around(points.iter().copied().filter(is_thick))).filter(|skull| skull.size().min_element() > 0.0)
}

/// From the points of a hanging hand, and as they are, measured from its wrist. The palm faces `inward`.
fn middle_of_palm(mut hand: Vec<Vec3>, inward: Vec3) -> Option<Vec3> {
    let quantile = |points: &[Vec3], along: Vec3, share: f32| {
        let mut values: Vec<f32> = points.iter().map(|point| point.dot(along)).collect();
        values.sort_by(f32::total_cmp);
        values.get((values.len() as f32 * share) as usize).copied()
    };
    let length = quantile(&hand, Vec3::NEG_Y, 0.98).filter(|&length| length > 0.0)?;
    hand.retain(|point| (0.3..0.6).contains(&(-point.y / length)));
    Some(Vec3::new(0.0, -0.45 * length, quantile(&hand, Vec3::Z, 0.5)?) + inward * quantile(&hand, inward, 0.85)?)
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
