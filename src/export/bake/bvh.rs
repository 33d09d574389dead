//! BVH. It has no rest rotations and no scale, so each joint is given the figure's axes, and offsets in the shot's units.

use std::fmt::Write;

use glam::{Affine3A, DQuat, DVec3, EulerRot, Quat, Vec3};

use crate::base::{Notes, Result, math, names};
use crate::rig::{JointId, JointSlice, PerJoint, Skeleton};
use crate::scene::{Actor, ActorId, ActorState, Shot};

/// A joint that moves by more than this share of a leg's length gets position channels.
const STILL: f32 = 1e-5;

struct BvhBone {
    name: String,
    /// The skeleton's joint; none for a root that is added to gather several.
    joint: Option<JointId>,
    parent: Option<usize>,
    depth: usize,
    offset: Vec3,
    /// The offset and the rotation in each frame.
    frames: Vec<(Vec3, Quat)>,
    /// Whether it has position channels.
    slides: bool,
}

pub fn encode(shot: &Shot, name: Option<&str>, notes: &Notes) -> Result<Vec<u8>> {
    let names = shot.actors().iter().map(|actor| actor.spec.name.as_str());
    let largest = shot.actors().keys().rev().max_by_key(|&index| shot.actors()[index].rig().skeleton.len());
    let index = name.map_or(Ok(largest.unwrap_or(ActorId::FIRST)), |name| {
        names::position("actor", name, names.clone()).map(ActorId::from)
    })?;
    let actor = &shot.actors()[index];
    if shot.actors().len() > 1 {
        let others: Vec<&str> = names.filter(|name| *name != actor.spec.name).collect();
        let own = &actor.spec.name;
        let others = others.join("', '");
        notes.add(format!("a BVH holds one skeleton: '{own}' is written, and not '{others}'; --actor picks another"));
    }
    let frames = super::frames(shot)?;
    let poses: Vec<&ActorState> = frames.iter().map(|(_, state)| &state.actors[index]).collect();
    let mut bones = bones(&actor.rig().skeleton);
    let rest = animate(&mut bones, actor, &poses);
    let step = frames.get(1).map_or(1.0 / shot.output().fps, |second| second.0);
    let mut text = hierarchy(&bones, &actor.rig().skeleton, &rest);
    _ = writeln!(text, "MOTION\nFrames: {}\nFrame Time: {step:.9}", frames.len());
    // Each bone's angles in the frame before, in degrees.
    let mut angles = vec![DVec3::ZERO; bones.len()];
    for frame in 0..frames.len() {
        let mut values = Vec::new();
        for (bone, angles) in bones.iter().zip(&mut angles) {
            let (offset, rotation) = bone.frames[frame];
            *angles = nearest_angles(rotation.as_dquat().normalize(), *angles);
            if bone.slides {
                values.push(numbers(offset));
            }
            values.push(numbers(((*angles * 1e4).round() / 1e4).as_vec3()));
        }
        _ = writeln!(text, "{}", values.join(" "));
    }
    Ok(text.into_bytes())
}

/// The joints that are bones, depth first, under one root.
fn bones(skeleton: &Skeleton) -> Vec<BvhBone> {
    let bone = |name: &str, joint, parent, depth| {
        let name =
            name.replace(|letter: char| letter.is_whitespace() || letter.is_control() || "{}".contains(letter), "_");
        BvhBone { name, joint, parent, depth, offset: Vec3::ZERO, frames: Vec::new(), slides: false }
    };
    let is_bone = |joint: &JointId| skeleton.joints()[*joint].is_bone;
    let tops =
        skeleton.ids().filter(|joint| is_bone(joint) && !skeleton.lineage(*joint).skip(1).any(|above| is_bone(&above)));
    let mut bones = Vec::new();
    if tops.count() != 1 {
        bones.push(bone("limber_root", None, None, 0));
    }
    let roots = skeleton.ids().rev().filter(|&joint| skeleton.parent(joint).is_none());
    let mut waiting: Vec<(JointId, Option<usize>)> = roots.map(|root| (root, bones.len().checked_sub(1))).collect();
    while let Some((joint, mut parent)) = waiting.pop() {
        if is_bone(&joint) {
            bones.push(bone(
                skeleton.name(joint),
                Some(joint),
                parent,
                parent.map_or(0, |parent| bones[parent].depth + 1),
            ));
            parent = Some(bones.len() - 1);
        }
        waiting.extend(skeleton.children(joint).iter().rev().map(|&child| (child, parent)));
    }
    bones
}

/// Fills in the bones' offsets and frames. Returns every joint's place at rest.
fn animate(bones: &mut [BvhBone], actor: &Actor, poses: &[&ActorState]) -> PerJoint<Vec3> {
    let rig = actor.rig();
    let skeleton = &actor.rig().skeleton;
    let size = Affine3A::from_scale(crate::rig::Transform::nearest(&poses[0].placement).scale);
    let rest: PerJoint<Affine3A> = skeleton.matrices(skeleton.rest()).iter().map(|joint| size * *joint).collect();
    let places: PerJoint<Vec3> = rest.iter().map(|joint| joint.translation.into()).collect();
    for posed in poses {
        let joints = posed.joints(rig);
        let to_shot = posed.to_shot();
        let placed = |bone: &BvhBone| {
            bone.joint.map_or((Vec3::ZERO, Quat::IDENTITY), |joint| {
                let matrix = to_shot * joints[joint];
                (matrix.translation.into(), math::rotation_of(&matrix) * math::rotation_of(&rest[joint]).conjugate())
            })
        };
        let world: Vec<(Vec3, Quat)> = bones.iter().map(placed).collect();
        for (bone, &(place, turn)) in bones.iter_mut().zip(&world) {
            let (origin, axes) = bone.parent.map_or((Vec3::ZERO, Quat::IDENTITY), |parent| world[parent]);
            bone.frames.push((axes.conjugate() * (place - origin), axes.conjugate() * turn));
        }
    }
    let at_rest: Vec<Vec3> = bones.iter().map(|bone| bone.joint.map_or(Vec3::ZERO, |joint| places[joint])).collect();
    // Rounding grows with the distance travelled.
    let furthest = poses.iter().map(|posed| posed.position(rig, rig.trunk).length()).fold(0.0, f32::max);
    let still = STILL * rig.leg_length * size.matrix3.y_axis.length() + 1e-6 * furthest;
    for (bone, place) in bones.iter_mut().zip(&at_rest) {
        // A root's position channels add to its offset in some readers and replace it in others.
        bone.offset = bone.parent.map_or(Vec3::ZERO, |parent| place - at_rest[parent]);
        bone.slides = bone.parent.is_none() || bone.frames.iter().any(|frame| frame.0.distance(bone.offset) > still);
    }
    places
}

fn hierarchy(bones: &[BvhBone], skeleton: &Skeleton, rest: &JointSlice<Vec3>) -> String {
    let mut text = "HIERARCHY\n".to_owned();
    let tabs = |depth: usize| "\t".repeat(depth.min(64));
    for (index, bone) in bones.iter().enumerate() {
        let indent = tabs(bone.depth);
        let kind = if bone.parent.is_some() { "JOINT" } else { "ROOT" };
        let channels = if bone.slides { "6 Xposition Yposition Zposition" } else { "3" };
        _ = writeln!(text, "{indent}{kind} {}\n{indent}{{\n{indent}\tOFFSET {}", bone.name, numbers(bone.offset));
        _ = writeln!(text, "{indent}\tCHANNELS {channels} Zrotation Xrotation Yrotation");
        let next_depth = bones.get(index + 1).map_or(0, |next| next.depth);
        if next_depth <= bone.depth {
            let tip = bone.joint.and_then(|joint| Some(rest[*skeleton.children(joint).first()?] - rest[joint]));
            let tip = numbers(tip.unwrap_or(0.25 * bone.offset));
            _ = writeln!(text, "{indent}\tEnd Site\n{indent}\t{{\n{indent}\t\tOFFSET {tip}\n{indent}\t}}");
            for depth in (next_depth..=bone.depth).rev() {
                _ = writeln!(text, "{}}}", tabs(depth));
            }
        }
    }
    text
}

/// Degrees about z, x and y, as near to the last frame's as they can be, so that curves do not wrap.
fn nearest_angles(rotation: DQuat, last: DVec3) -> DVec3 {
    let angles = DVec3::from(rotation.to_euler(EulerRot::ZXY)) * 1f64.to_degrees();
    let other = DVec3::new(angles.x + 180.0, 180.0 - angles.y, angles.z + 180.0);
    let [first, second] = [angles, other].map(|angles| angles + ((last - angles) / 360.0).round() * 360.0);
    if first.distance(last) <= second.distance(last) { first } else { second }
}

fn numbers(values: Vec3) -> String {
    let number = |value: f32| if value.abs() < 1e-9 { "0".to_owned() } else { value.to_string() };
    values.to_array().map(number).join(" ")
}
