//! The joints and bones of a humanoid that has been found.

use glam::Vec3;

use super::joints::Fit;
use super::weights::{Armature, Bone};
use crate::rig::SIDES;

/// The shares of the way from the pelvis to the neck at which the back bends.
const SPINE: f32 = 0.25;
const CHEST: f32 = 0.55;

/// The armature, and the name of each joint. The first is the root, which is on the floor under the pelvis.
pub fn humanoid_armature(fit: &Fit, floor: f32, top: f32) -> (Armature, Vec<String>) {
    let joints = &fit.joints;
    let mut armature = Armature { parents: Vec::new(), positions: Vec::new(), bones: Vec::new() };
    let mut names = Vec::new();
    let mut add = |name: String, parent: Option<usize>, position: Vec3| {
        names.push(name);
        armature.parents.push(parent);
        armature.positions.push(position);
        names.len() - 1
    };
    let root = add("root".into(), None, joints.pelvis.with_y(floor));
    let pelvis = add("pelvis".into(), Some(root), joints.pelvis);
    let spine = add("spine".into(), Some(pelvis), joints.pelvis.lerp(joints.neck, SPINE));
    let chest = add("chest".into(), Some(spine), joints.pelvis.lerp(joints.neck, CHEST));
    let neck = add("neck".into(), Some(chest), joints.neck);
    let head = add("head".into(), Some(neck), joints.head);
    let mut ends = vec![Bone { joint: head, from: joints.head, to: joints.head.with_y(top) }];
    for (side, suffix) in SIDES.into_iter().enumerate() {
        let mut add_limb = |trunk: usize, roles: [&str; 3], points: [Vec3; 3]| {
            let links = roles.into_iter().zip(points);
            links.fold(trunk, |parent, (role, point)| add(format!("{role}{suffix}"), Some(parent), point))
        };
        let wrist = add_limb(chest, ["shoulder", "elbow", "wrist"], joints.arms[side]);
        let ankle = add_limb(pelvis, ["hip", "knee", "ankle"], joints.legs[side]);
        let [palm, fingertips] = fit.hands[side];
        // The first says which way the hand points, and how long it is.
        ends.push(Bone { joint: wrist, from: joints.arms[side][2], to: fingertips });
        ends.push(Bone { joint: wrist, from: palm, to: fingertips });
        ends.extend(fit.soles[side].map(|to| Bone { joint: ankle, from: joints.legs[side][2], to }));
        // A collarbone keeps the top of the chest from going with the arm or the neck.
        let shoulder = joints.arms[side][0];
        ends.push(Bone { joint: chest, from: joints.neck.with_y(shoulder.y.min(joints.neck.y)), to: shoulder });
    }
    for (child, &parent) in armature.parents.iter().enumerate() {
        if let Some(joint) = parent.filter(|&parent| parent != root) {
            armature.bones.push(Bone { joint, from: armature.positions[joint], to: armature.positions[child] });
        }
    }
    armature.bones.extend(ends);
    (armature, names)
}
