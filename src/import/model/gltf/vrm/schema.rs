//! The part of VRM 1.0 and of VRM Animation that is used. A file of version 0 is put into this form.

use std::collections::BTreeMap;

use serde::Deserialize;

/// The extensions of a whole file.
#[derive(Default, Deserialize)]
pub struct Extensions {
    #[serde(rename = "VRMC_vrm")]
    pub avatar: Option<Avatar>,
    #[serde(rename = "VRMC_springBone", default)]
    pub springs: SpringBones,
    #[serde(rename = "VRMC_vrm_animation")]
    pub animation: Option<Animation>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Avatar {
    pub humanoid: Humanoid,
    pub expressions: Expressions<Expression>,
    pub look_at: LookAt,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Animation {
    pub humanoid: Humanoid,
    pub expressions: Expressions<OnNode>,
    pub look_at: Option<OnNode>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Humanoid {
    pub human_bones: BTreeMap<String, OnNode>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct OnNode {
    pub node: usize,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "T: Default + Deserialize<'de>")]
pub struct Expressions<T> {
    pub preset: BTreeMap<String, T>,
    pub custom: BTreeMap<String, T>,
}

impl<T> Expressions<T> {
    /// A custom one may not take a preset's name.
    pub fn all(&self) -> impl Iterator<Item = (&String, &T)> {
        self.preset.iter().chain(self.custom.iter().filter(|(name, _)| !self.preset.contains_key(*name)))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Expression {
    pub morph_target_binds: Vec<MorphBind>,
    pub is_binary: bool,
    pub override_blink: Override,
    pub override_look_at: Override,
    pub override_mouth: Override,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Override {
    #[default]
    None,
    Block,
    Blend,
}

#[derive(Deserialize)]
pub struct MorphBind {
    pub node: usize,
    pub index: usize,
    pub weight: f32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LookAt {
    #[serde(rename = "type")]
    pub kind: Option<LookKind>,
    pub range_map_horizontal_inner: RangeMap,
    pub range_map_horizontal_outer: RangeMap,
    pub range_map_vertical_down: RangeMap,
    pub range_map_vertical_up: RangeMap,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum LookKind {
    Bone,
    Expression,
}

/// A look of `input_max_value` degrees or more gives `output_scale`, which is degrees of an eye or a weight.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RangeMap {
    pub input_max_value: Option<f32>,
    pub output_scale: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SpringBones {
    pub colliders: Vec<Collider>,
    pub collider_groups: Vec<ColliderGroup>,
    pub springs: Vec<Spring>,
}

#[derive(Deserialize)]
pub struct Collider {
    pub node: usize,
    pub shape: ColliderShape,
}

#[derive(Deserialize)]
pub struct ColliderShape {
    #[serde(alias = "sphere")]
    pub capsule: Option<Capsule>,
}

/// With no tail it is a sphere.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Capsule {
    pub offset: [f32; 3],
    pub radius: f32,
    pub tail: Option<[f32; 3]>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ColliderGroup {
    pub colliders: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spring {
    pub joints: Vec<SpringJoint>,
    pub collider_groups: Vec<usize>,
    /// A node that the air moves with.
    pub center: Option<usize>,
    /// Whether the last joint swings too, as in version 0. Otherwise it is only the tip of the one before.
    #[serde(skip)]
    pub swings_last: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SpringJoint {
    pub node: usize,
    #[serde(default)]
    pub hit_radius: f32,
    pub stiffness: Option<f32>,
    #[serde(default)]
    pub gravity_power: f32,
    pub gravity_dir: Option<[f32; 3]>,
    pub drag_force: Option<f32>,
}
