//! Makes a humanoid of a model, and says what was turned or guessed on the way.

use glam::{Affine3A, Quat, Vec3};

use super::super::Figure;
use super::super::builder::FigureBuilder;
use super::armature::humanoid_armature;
use super::capes::free_capes;
use super::joints::{Humanoid, Joints, find_humanoid};
use super::rest_meshes::{BoundParts, RestMeshes};
use super::volume::Volume;
use super::weights::{Armature, skin_weights};
use crate::base::{Bounds, Error, Notes, Reference, Result, bail, names};
use crate::rig::{FOUND_ROLES, Joint, JointId, Skeleton, Transform};

/// A joint that the user has placed, in the model's own units and axes.
#[derive(Clone, PartialEq)]
pub struct GivenPoint {
    pub role: Reference,
    pub point: Vec3,
}

#[derive(Clone, Default, PartialEq)]
pub struct MeshRigSpec {
    pub given: Vec<GivenPoint>,
    /// What the model is scaled to, about its origin.
    pub height: Option<f32>,
}

#[derive(Clone)]
pub struct FoundJoint {
    pub role: &'static str,
    /// In the model's own units and axes.
    pub point: Vec3,
    pub is_guess: bool,
}

/// It stands along y and faces +z, about the model's own origin.
#[derive(Clone)]
pub struct RiggedMesh {
    skeleton: Skeleton,
    parts: BoundParts,
    pub joints: Vec<FoundJoint>,
    /// In the model's own units.
    pub height: f32,
}

impl RiggedMesh {
    pub fn builder(&self) -> FigureBuilder {
        let mut builder = FigureBuilder::new(self.skeleton.clone(), self.skeleton.rest());
        self.parts.add_to(&mut builder);
        builder
    }
}

pub fn rig_mesh(model: &Figure, spec: &MeshRigSpec, notes: &Notes) -> Result<RiggedMesh> {
    let mut meshes = RestMeshes::of(model, notes)?;
    let surface = meshes.surface();
    let given = given_joints(spec, surface.bounds())?;
    let humanoid = find_humanoid(&surface, given).map_err(not_humanoid)?;
    let Humanoid { turn, fit, .. } = &humanoid;
    let surface = surface.turned(*turn);
    let bounds = surface.bounds();
    let height = bounds.size().y;
    check_bones(&fit.joints, height)?;

    let (mut armature, mut names) = humanoid_armature(fit, bounds.min.y, bounds.max.y);
    let weights = Volume::of(&surface).and_then(|volume| skin_weights(&surface, &volume, &armature));
    let mut weights =
        weights.ok_or_else(|| Error::new("no bone is inside the mesh; check the joints that are given"))?;
    free_capes(&mut weights, &surface, &mut armature, &mut names);

    let scale = spec.height.map_or(1.0, |wanted| wanted / height);
    meshes.transform(&Affine3A::from_scale_rotation_translation(Vec3::splat(scale), *turn, Vec3::ZERO));
    let skeleton = skeleton_of(&armature, names, scale)?;
    let parts = meshes.bind(&weights, &skeleton.matrices(skeleton.rest()));
    let points = fit.joints.zip(given).map(|(found, given)| given.unwrap_or(turn.conjugate() * found));
    let found = |(role, (point, is_guess))| FoundJoint { role, point, is_guess };
    let joints: Vec<FoundJoint> = FOUND_ROLES.into_iter().zip(points.zip(fit.unsure).into_list()).map(found).collect();
    note_doubts(&humanoid, &joints, spec, notes);
    Ok(RiggedMesh { skeleton, parts, joints, height })
}

fn not_humanoid(flaw: &str) -> Error {
    Error::new(format!(
        "the mesh is not a humanoid in T or A pose: {flaw}. If it is one, give a joint, as in \
         `limber rig FILE --joint wrist_L=X,Y,Z -o main.lua`. Any other shape can be the `body` of a `skeleton`"
    ))
}

/// A box, for a message.
pub(super) fn extent_text(bounds: Bounds) -> String {
    let decimals = (2.0 - libm::log10f(bounds.size().max_element()).floor()).clamp(0.0, 9.0) as usize;
    let [min, max] = [bounds.min, bounds.max].map(|Vec3 { x, y, z }| format!("{x:.0$}, {y:.0$}, {z:.0$}", decimals));
    format!("from ({min}) to ({max})")
}

fn given_joints(spec: &MeshRigSpec, bounds: Bounds) -> Result<Joints<Option<Vec3>>> {
    if bounds.is_empty() {
        bail!("the model has no triangles to rig");
    }
    let room = bounds.grown(0.25 * bounds.size().max_element());
    let mut given = [None; FOUND_ROLES.len()];
    for (index, GivenPoint { role, point }) in spec.given.iter().enumerate() {
        let is_twin = |other: &&GivenPoint| names::other_side(&role.name).as_ref() == Some(&other.role.name);
        if let Some(twin) = spec.given[..index].iter().filter(is_twin).find(|twin| twin.point == *point) {
            let message = format!("{} and {} are at one point; is a minus sign missing?", twin.role.name, role.name);
            return Err(Error::new(message).at(&role.origin));
        }
        given[role.position("joint", FOUND_ROLES.into_iter())?] = Some(*point);
        if point.clamp(room.min, room.max) != *point {
            let message = format!("{} is far outside the mesh, which goes {}", role.name, extent_text(bounds));
            return Err(Error::new(message).at(&role.origin));
        }
    }
    Ok(Joints::from_list(given))
}

fn check_bones(joints: &Joints<Vec3>, height: f32) -> Result<()> {
    let named = Joints::from_list(FOUND_ROLES).zip(*joints);
    for chain in [[named.pelvis, named.neck, named.head]].into_iter().chain(named.arms).chain(named.legs) {
        for [(upper, from), (lower, to)] in [[chain[0], chain[1]], [chain[1], chain[2]]] {
            if from.distance(to) <= 1e-5 * height || height == 0.0 {
                bail!("{upper} and {lower} are at one point; give one of them another place");
            }
        }
    }
    Ok(())
}

fn skeleton_of(armature: &Armature, names: Vec<String>, scale: f32) -> Result<Skeleton> {
    let joint = |(index, name): (usize, String)| {
        let parent = armature.parents[index];
        let offset = armature.positions[index] - parent.map_or(Vec3::ZERO, |parent| armature.positions[parent]);
        Joint::new(name, parent.map(JointId::from), Transform::at(offset * scale))
    };
    Skeleton::new(names.into_iter().enumerate().map(joint).collect())
}

/// The axis of the model that a turn takes nearest to a direction, such as `-y`.
fn axis_name(turn: Quat, direction: Vec3) -> String {
    let own = turn.conjugate() * direction;
    let axis = own.abs().max_position();
    let about = if own[axis].abs() > 0.999 { "" } else { "roughly " };
    format!("{about}{}{}", if own[axis] < 0.0 { '-' } else { '+' }, ['x', 'y', 'z'][axis])
}

fn note_doubts(humanoid: &Humanoid, joints: &[FoundJoint], spec: &MeshRigSpec, notes: &Notes) {
    let [up, front] = [Vec3::Y, Vec3::Z].map(|direction| axis_name(humanoid.turn, direction));
    if spec.given.is_empty() && (up != "+y" || front != "+z") {
        notes.add(format_args!("the mesh has {up} up and faces {front}, so it is turned to have +y up and face +z"));
    }
    if !humanoid.has_clear_front {
        notes.add(format_args!(
            "neither its feet nor its face show which way the mesh faces, so {front} is taken as its front; \
             if that is its back, give wrist_L"
        ));
    }
    let guesses: Vec<&str> = joints.iter().filter(|joint| joint.is_guess).map(|joint| joint.role).collect();
    if !guesses.is_empty() {
        notes.add(format_args!(
            "these joints are a guess: {}; `limber rig FILE -o joints.png` shows them, \
             and `limber rig FILE -o main.lua` writes a script in which to correct them",
            guesses.join(", ")
        ));
    }
}
