//! An illustrator's skeleton sheet, in JSON: lengths, thicknesses and the joints of a standing pose.

mod body;
mod measures;

use glam::Vec3;

use crate::base::Result;
use crate::figure::ModelData;
use crate::import::files::InputFile;
use crate::mesh;
use crate::rig::{Joint, JointId, PerDial, PerJoint, Roles, SIDES, Skeleton, Transform};
use measures::Measures;

const FINGERS: [&str; 4] = ["index", "middle", "ring", "little"];

pub fn read(file: &InputFile) -> Result<ModelData> {
    let measures = Measures::read(&file.text()?, &file.notes)?;
    let skeleton = skeleton(&measures)?;
    let parts = body::parts(&measures, &skeleton)?;
    // Unlike any other model, a sheet that makes no humanoid is a mistake.
    Roles::detect(&skeleton, &mesh::joint_vertices(&parts, &skeleton), &[])?;
    Ok(ModelData::new(skeleton, parts, PerDial::new(), Vec::new()))
}

/// Joints are not turned at rest, so each one's axes are the figure's.
fn skeleton(measures: &Measures) -> Result<Skeleton> {
    let mut joints = PerJoint::new();
    let mut places = PerJoint::<Vec3>::new();
    let mut add = |name: &str, parent: Option<JointId>, place: Vec3| {
        let offset = place - parent.map_or(Vec3::ZERO, |parent| places[parent]);
        joints.push(Joint { is_bone: !name.contains("tip"), ..Joint::new(name, parent, Transform::at(offset)) });
        Some(places.push_and_get_key(place))
    };
    let Measures { pelvis, neck, chin, crown, .. } = *measures;
    let root = add("pelvis", None, pelvis);
    let spine = add("spine", root, pelvis.lerp(neck, 0.3));
    let chest = add("chest", spine, pelvis.lerp(neck, 0.6));
    [("neck", neck), ("head", chin), ("head_top", crown)]
        .iter()
        .fold(chest, |parent, (name, at)| add(name, parent, *at));
    for (side, suffix) in SIDES.into_iter().enumerate() {
        let mut chain = |names: &[&str], places: &[Vec3], top: Option<JointId>| {
            names.iter().zip(places).fold(top, |parent, (name, &at)| add(&format!("{name}{suffix}"), parent, at))
        };
        chain(&["hip", "knee", "ankle", "toe"], &measures.legs[side], root);
        let wrist = chain(&["shoulder", "elbow", "wrist"], &measures.arms[side], chest);
        let along = measures.hand_direction(side);
        if measures.finger.is_empty() {
            continue;
        }
        for (index, finger) in FINGERS.iter().enumerate() {
            // Side by side across a palm that faces the thigh, with the index finger in front.
            let across = Vec3::Z * (1.5 - index as f32) * measures.finger_spacing();
            let mut place = measures.arms[side][2] + along * measures.palm + across;
            let mut parent = wrist;
            for (segment, length) in measures.finger.iter().enumerate() {
                parent = chain(&[&format!("{finger}{}", segment + 1)], &[place], parent);
                place += along * length;
            }
            chain(&[&format!("{finger}_tip")], &[place], parent);
        }
    }
    Skeleton::new(joints)
}
