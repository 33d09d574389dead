//! Makes a figure of what a file holds, whatever its format.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Model;
use crate::base::{Result, names};
use crate::mesh::{self, Part};
use crate::motion::{RecordedTrack, Recording};
use crate::rig::{Dial, Flesh, Joint, Rig, RigSpec, Roles, Skeleton};
use crate::scene::Figure;

pub struct Take {
    pub name: Option<String>,
    pub duration: f64,
    pub tracks: Vec<RecordedTrack>,
}

pub struct Contents {
    pub skeleton: Skeleton,
    pub parts: Vec<Part>,
    pub dials: Vec<Dial>,
    pub takes: Vec<Take>,
    pub notes: Vec<String>,
    /// The files read besides the main one.
    pub files: Vec<PathBuf>,
}

impl Contents {
    /// Roles that are `given` must lead to a humanoid; a guess that fails leaves a plain rig.
    pub fn assemble(self, given: &[(String, String)]) -> Result<Model> {
        let Self { skeleton, mut parts, dials, takes, notes, files } = self;
        let joint_names = skeleton.joints().iter().map(|joint| joint.name.as_str());
        let resolve =
            |(role, name): &(String, String)| Ok((role.clone(), names::position("joint", name, joint_names.clone())?));
        let given: Vec<(String, usize)> = given.iter().map(resolve).collect::<Result<_>>()?;
        let flesh = mesh::flesh_of(&parts, &skeleton);
        let rig = match humanoid(&skeleton, &flesh, &dials, &given) {
            Err(_) if given.is_empty() => {
                Rig::new(skeleton.clone(), RigSpec { dials: dials.clone(), ..RigSpec::default() }, &flesh)?
            }
            rig => rig?,
        };
        if parts.is_empty() {
            parts = mesh::bone_parts(&rig.skeleton, |joint| side_of(&rig, joint));
        }
        let (skeleton, dials): (_, Arc<[String]>) =
            (Arc::new(skeleton), dials.into_iter().map(|dial| dial.name).collect());
        let recording = |Take { name, duration, tracks }| Recording {
            name,
            duration,
            tracks: tracks.into(),
            skeleton: skeleton.clone(),
            dials: dials.clone(),
        };
        let mut figure = Figure::new(rig, parts);
        figure.clips = takes.into_iter().map(recording).collect();
        Ok(Model { figure, notes, files })
    }
}

fn humanoid(skeleton: &Skeleton, flesh: &Flesh, dials: &[Dial], given: &[(String, usize)]) -> Result<Rig> {
    let roles = Roles::detect(skeleton, flesh, given)?;
    let mut skeleton = skeleton.clone();
    for &[_, lower, end] in roles.legs.iter().chain(&roles.arms) {
        if !skeleton.is_within(end, lower) {
            skeleton = skeleton.reparented(end, lower)?;
        }
    }
    // Where fingers hang straight from a forearm, the middle one is the wrist, and must carry the others.
    for [_, elbow, wrist] in roles.arms {
        let at = |joint: usize| skeleton.position(skeleton.rest(), joint);
        let is_finger = |&joint: &usize| {
            joint != wrist
                && skeleton.joints()[joint].is_bone
                && !skeleton.children(joint).is_empty()
                && at(joint).distance(at(wrist)) < 0.4 * at(elbow).distance(at(wrist))
        };
        let fingers: Vec<usize> = skeleton.children(elbow).iter().copied().filter(is_finger).collect();
        if skeleton.parent(wrist) == Some(elbow) && (2..=5).contains(&fingers.len()) {
            skeleton = fingers.into_iter().try_fold(skeleton, |skeleton, finger| skeleton.reparented(finger, wrist))?;
        }
    }
    Rig::new(skeleton, RigSpec { dials: dials.to_vec(), roles: Some(roles), ..RigSpec::default() }, flesh)
}

fn side_of(rig: &Rig, joint: usize) -> Option<usize> {
    let roles = rig.roles.as_ref()?;
    (0..2)
        .find(|&side| [roles.arms[side][0], roles.legs[side][0]].iter().any(|&top| rig.skeleton.is_within(joint, top)))
}

/// Renames a joint whose name is taken to `NAME#INDEX`. The joints in `first` claim their names before the others.
pub fn make_names_unique(joints: &mut [Joint], first: &[usize]) {
    let (mut taken, mut is_named) = (FxHashSet::default(), vec![false; joints.len()]);
    for index in first.iter().copied().chain(0..joints.len()) {
        if !std::mem::replace(&mut is_named[index], true) {
            while !taken.insert(joints[index].name.clone()) {
                joints[index].name += &format!("#{index}");
            }
        }
    }
}
