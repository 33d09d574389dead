//! Makes a figure of what a model file holds, whatever its format.

use std::sync::Arc;

use super::Figure;
use super::declared::Declared;
use crate::base::{Notes, Result, names};
use crate::mesh;
use crate::mesh::Part;
use crate::motion::{RecordedTrack, Recording};
use crate::rig::{Dial, DialSlice, JointId, JointVertices, LimbJoints, PerDial, Rig, RigSpec, Roles, Skeleton};

/// A humanoid role with the name of the joint that has it, whatever would be guessed.
#[derive(Clone, PartialEq)]
pub struct GivenRole {
    pub role: String,
    pub joint: String,
}

pub struct ClipData {
    pub name: Option<String>,
    pub duration: f64,
    pub tracks: Vec<RecordedTrack>,
}

pub struct ModelData {
    pub skeleton: Skeleton,
    pub parts: Vec<Part>,
    pub dials: PerDial<Dial>,
    pub clips: Vec<ClipData>,
    pub declared: Declared,
}

impl ModelData {
    pub fn new(skeleton: Skeleton, parts: Vec<Part>, dials: PerDial<Dial>, clips: Vec<ClipData>) -> Self {
        Self { skeleton, parts, dials, clips, declared: Declared::default() }
    }

    /// Roles that are `given` must lead to a humanoid. The file's own come next, and a guess that fails leaves a plain rig.
    pub fn into_figure(self, given: &[GivenRole], notes: &Notes) -> Result<Figure> {
        let Self { skeleton, mut parts, dials, clips, declared } = self;
        let joint_names = skeleton.joints().iter().map(|joint| joint.name.as_str());
        let resolve = |given: &GivenRole| {
            Ok((given.role.clone(), names::position("joint", &given.joint, joint_names.clone())?.into()))
        };
        let given: Vec<(String, JointId)> = given.iter().map(resolve).collect::<Result<_>>()?;
        let vertices = mesh::joint_vertices(&parts, &skeleton);
        let is_free = |own: &&(String, JointId)| given.iter().all(|other| other.0 != own.0 && other.1 != own.1);
        let known: Vec<_> = given.iter().chain(declared.roles.iter().filter(is_free)).cloned().collect();
        let mut found = humanoid(&skeleton, &vertices, &dials, &known);
        if let Err(error) = &found
            && known.len() > given.len()
        {
            notes.add(format!("the humanoid that it declares is not used: {error}"));
            found = humanoid(&skeleton, &vertices, &dials, &given);
        }
        let mut rig = match found {
            Err(_) if given.is_empty() => {
                Rig::new(skeleton.clone(), RigSpec { dials: dials.clone(), ..RigSpec::default() }, &vertices)?
            }
            rig => rig?,
        };
        rig.expressions = declared.expressions;
        if let Some(roles) = &mut rig.roles {
            roles.fingers = declared.fingers;
        }
        if parts.is_empty() {
            parts = mesh::bone_parts(&without_strays(&rig)?, |joint| side_of(&rig, joint));
        }
        let skeleton = Arc::new(skeleton);
        let dials: Arc<PerDial<String>> = Arc::new(dials.into_iter().map(|dial| dial.name).collect());
        let recording = |ClipData { name, duration, tracks }| Recording {
            name,
            duration,
            tracks: tracks.into(),
            skeleton: skeleton.clone(),
            dials: dials.clone(),
        };
        let mut figure = Figure::new(rig, parts);
        figure.clips = clips.into_iter().map(recording).collect();
        figure.loops = declared.loops;
        figure.face = declared.face;
        figure.blink = declared.blink;
        figure.springs = declared.springs;
        figure.chains = declared.chains;
        Ok(figure)
    }
}

fn humanoid(
    skeleton: &Skeleton,
    vertices: &JointVertices,
    dials: &DialSlice<Dial>,
    given: &[(String, JointId)],
) -> Result<Rig> {
    let roles = Roles::detect(skeleton, vertices, given)?;
    let mut skeleton = skeleton.clone();
    for &LimbJoints { lower, end, .. } in roles.legs.iter().chain(&roles.arms) {
        if !skeleton.is_within(end, lower) {
            skeleton = skeleton.reparented(end, lower)?;
        }
    }
    // Where fingers hang straight from a forearm, the middle one is the wrist, and must carry the others.
    for LimbJoints { lower: elbow, end: wrist, .. } in roles.arms {
        let at = |joint: JointId| skeleton.position(skeleton.rest(), joint);
        let is_finger = |&joint: &JointId| {
            joint != wrist
                && skeleton.joints()[joint].is_bone
                && !skeleton.children(joint).is_empty()
                && at(joint).distance(at(wrist)) < 0.4 * at(elbow).distance(at(wrist))
        };
        let fingers: Vec<JointId> = skeleton.children(elbow).iter().copied().filter(is_finger).collect();
        if skeleton.parent(wrist) == Some(elbow) && (2..=5).contains(&fingers.len()) {
            skeleton = fingers.into_iter().try_fold(skeleton, |skeleton, finger| skeleton.reparented(finger, wrist))?;
        }
    }
    Rig::new(skeleton, RigSpec { dials: dials.to_vec(), roles: Some(roles), ..RigSpec::default() }, vertices)
}

/// The skeleton to draw. Beside a humanoid, a node that moves all by itself is a camera's stand or the like.
fn without_strays(rig: &Rig) -> Result<Skeleton> {
    let mut joints = rig.skeleton.joints().to_vec();
    for (id, joint) in joints.iter_mut_enumerated().filter(|_| rig.roles.is_some()) {
        joint.is_bone &= joint.parent.is_some() || !rig.skeleton.children(id).is_empty();
    }
    Skeleton::new(joints)
}

fn side_of(rig: &Rig, joint: JointId) -> Option<usize> {
    let roles = rig.roles.as_ref()?;
    (0..2).find(|&side| {
        [roles.arms[side].upper, roles.legs[side].upper].iter().any(|&top| rig.skeleton.is_within(joint, top))
    })
}
