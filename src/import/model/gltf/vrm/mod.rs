//! What VRM adds to glTF: a declared humanoid, a face, and spring bones. MToon is among the materials.

mod animation;
mod face;
mod gaze;
mod humanoid;
mod schema;
mod springs;
mod stock_faces;
mod version_0;
mod version_0_materials;

use std::f32::consts::PI;

use glam::Quat;

use super::document::Document;
use super::schema::item;
use super::unset;
use crate::base::Result;
use crate::figure::ModelData;
use crate::rig::{Dial, DialId, Joint, JointId, PerDial, Skeleton, Transform};
use schema::Extensions;

pub struct Vrm {
    extensions: Extensions,
    /// Version 0 faces -z.
    faces_backward: bool,
}

impl Vrm {
    /// Reads the extensions of any glTF whose nodes form a tree. This comes before its materials, which it may add to.
    pub fn read(document: &mut Document) -> Result<Self> {
        let mut json = document.root.extensions.take();
        unset::remove_nulls(&mut json);
        let old = json.as_object_mut().and_then(|all| all.remove("VRM"));
        let extensions: Option<Extensions> =
            document.unused.read(&json, "extensions").map_err(|error| error.within("VRM"))?;
        let extensions = extensions.unwrap_or_default();
        let Some(old) = old.filter(|_| extensions.avatar.is_none()) else {
            return Ok(Self { extensions, faces_backward: false });
        };
        let old: version_0::Vrm = document.unused.read(&old, "extensions.VRM").map_err(|error| error.within("VRM"))?;
        for (properties, material) in old.material_properties.iter().zip(&mut document.root.materials) {
            properties.add_to(material);
        }
        let extensions = old.upgraded(&document.root, &document.notes).map_err(|error| error.within("VRM"))?;
        Ok(Self { extensions, faces_backward: true })
    }

    /// `node_dials` gives, for each node, the dial of each of its morph targets.
    pub fn apply(&self, document: &Document, model: &mut ModelData, node_dials: &[Vec<DialId>]) -> Result<()> {
        let Extensions { avatar, springs, animation } = &self.extensions;
        if self.faces_backward {
            model.skeleton = turned_round(&model.skeleton)?;
        }
        if let Some(avatar) = avatar {
            humanoid::declare(document, &avatar.humanoid, model).map_err(|error| error.within("the VRM humanoid"))?;
            face::declare(document, avatar, model, node_dials).map_err(|error| error.within("the VRM expressions"))?;
        } else if let Some(animation) = animation {
            humanoid::declare(document, &animation.humanoid, model)
                .map_err(|error| error.within("the VRM humanoid"))?;
            animation::add_face(document, animation, model).map_err(|error| error.within("the VRM animation"))?;
        }
        springs::declare(document, springs, model).map_err(|error| error.within("the VRM spring bones"))
    }
}

fn joint(document: &Document, node: usize) -> Result<JointId> {
    item(&document.root.nodes, node, "node").map(|_| node.into())
}

/// With a new root, after all other joints, that turns the figure to face +z.
fn turned_round(skeleton: &Skeleton) -> Result<Skeleton> {
    let mut joints = skeleton.joints().to_vec();
    let root = joints.next_key();
    joints.iter_mut().for_each(|joint| _ = joint.parent.get_or_insert(root));
    let mut name = "facing".to_owned();
    while skeleton.find(&name).is_some() {
        name += "#";
    }
    let rest = Transform { rotation: Quat::from_rotation_y(PI), ..Transform::IDENTITY };
    joints.push(Joint { is_bone: false, ..Joint::new(name, None, rest) });
    Skeleton::new(joints)
}

/// The same skeleton with more of its joints counted as bones.
fn with_bones(skeleton: &Skeleton, bones: impl IntoIterator<Item = JointId>) -> Result<Skeleton> {
    let mut joints = skeleton.joints().to_vec();
    bones.into_iter().for_each(|bone| joints[bone].is_bone = true);
    Skeleton::new(joints)
}

/// A blend shape of the same name gives way, since scripts and animations know an expression by its name.
fn add_dial(dials: &mut PerDial<Dial>, name: &str) -> DialId {
    for (index, other) in dials.iter_mut().enumerate().filter(|(_, dial)| dial.name == name) {
        other.name += &format!("#{index}");
    }
    dials.push_and_get_key(Dial { name: name.to_owned(), rest: 0.0 })
}
