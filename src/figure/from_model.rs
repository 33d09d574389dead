//! Makes a figure of what a model file holds, whatever its format.

use std::sync::Arc;

use glam::Vec3;

use super::Figure;
use super::declared::Declared;
use super::model_rig::{self, Anatomy};
use super::standing::Placing;
use crate::base::{Notes, Result, names};
use crate::mesh;
use crate::mesh::{Binding, Part};
use crate::motion::{RecordedTrack, Recording};
use crate::rig::{Dial, JointId, PerDial, Rig, RigSpec, Skeleton};

/// A humanoid role with the name of the joint that has it, whatever would be guessed.
#[derive(Clone, PartialEq)]
pub struct GivenRole {
    pub role: String,
    pub joint: String,
}

/// What a script says of a model, in place of what would be found.
#[derive(Clone, Default, PartialEq)]
pub struct ModelOptions {
    pub roles: Vec<GivenRole>,
    /// The level axis that it faces along in its file.
    pub facing: Option<Vec3>,
    /// The height that it is scaled to.
    pub height: Option<f32>,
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

    pub fn into_figure(self, options: &ModelOptions, notes: &Notes) -> Result<Figure> {
        let Self { mut skeleton, mut parts, dials, clips, declared } = self;
        let joint_names = skeleton.joints().iter().map(|joint| joint.name.as_str());
        let resolve = |given: &GivenRole| {
            Ok((given.role.clone(), names::position("joint", &given.joint, joint_names.clone())?.into()))
        };
        let given: Vec<(String, JointId)> = options.roles.iter().map(resolve).collect::<Result<_>>()?;
        let mut vertices = mesh::joint_vertices(&parts, &skeleton);
        let mut anatomy = Anatomy::find(&skeleton, &parts, &vertices, &given, &declared, notes)?;
        let first_frames = clips.iter().map(|clip| Recording::first_frame(&skeleton, &clip.tracks));
        let placing = Placing { skeleton: &skeleton, vertices: &vertices, anatomy: &anatomy };
        if let Some(placement) = placing.find(options.facing, options.height, first_frames, notes)? {
            skeleton = skeleton.under("model", placement)?;
            vertices = mesh::joint_vertices(&parts, &skeleton);
            anatomy = Anatomy::find(&skeleton, &parts, &vertices, &given, &declared, notes)?;
        }
        let spec = RigSpec { dials: dials.clone(), expressions: declared.expressions, ..RigSpec::default() };
        let build = |Anatomy { skeleton, roles }, spec: RigSpec| {
            model_rig::build(skeleton, RigSpec { roles, ..spec }, &parts, &vertices)
        };
        let rig = match build(anatomy, spec.clone()) {
            // Limbs that were only guessed may turn out to have no length.
            Err(_) if given.is_empty() => build(Anatomy { skeleton: skeleton.clone(), roles: None }, spec)?,
            rig => rig?,
        };
        let has_no_mesh = parts.is_empty();
        if has_no_mesh {
            parts =
                mesh::bone_parts(&without_strays(&rig)?, |joint| side_of(&rig, joint), |joint| is_control(&rig, joint));
        }
        let accessories = match &rig.roles {
            Some(roles) if has_no_mesh => beside_body(&parts, &rig.skeleton, roles.pelvis),
            Some(roles) => model_rig::accessories(&parts, &rig.skeleton, roles),
            None => Vec::new(),
        };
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
        figure.accessories = accessories;
        figure.loops = declared.loops;
        figure.face = declared.face;
        figure.blink = declared.blink;
        figure.springs = declared.springs;
        figure.chains = declared.chains;
        Ok(figure)
    }
}

/// Those of a skeleton's drawn bones that its pelvis does not carry.
fn beside_body(parts: &[Part], skeleton: &Skeleton, pelvis: JointId) -> Vec<usize> {
    let is_of_body = |part: &Part| matches!(part.binding, Binding::Rigid(joint) if skeleton.is_within(joint, pelvis));
    (0..parts.len()).filter(|&part| !is_of_body(&parts[part])).collect()
}

/// Whether a joint is beside a humanoid, and neither part of it nor carries it.
fn is_control(rig: &Rig, joint: JointId) -> bool {
    let is_apart = |pelvis| !rig.skeleton.is_within(joint, pelvis) && !rig.skeleton.is_within(pelvis, joint);
    rig.roles.as_ref().is_some_and(|roles| is_apart(roles.pelvis))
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
