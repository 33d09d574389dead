//! VRM 0, put into the form of version 1. It was written from Unity: offsets have z reversed, and -1 is no index.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::schema::{self, Extensions, LookKind, MorphBind, OnNode, RangeMap, SpringJoint};
use super::version_0_materials::MaterialProperties;
use crate::base::{Notes, Result, limits};
use crate::import::model::gltf::schema::{Root, item};

/// The presets whose names have changed.
const PRESETS: [(&str, &str); 14] = [
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("joy", "happy"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
];
/// The times, values and slopes of a response that is a straight line.
const STRAIGHT_CURVE: [f32; 8] = [0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 0.0];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Vrm {
    humanoid: Humanoid,
    first_person: FirstPerson,
    blend_shape_master: BlendShapeMaster,
    secondary_animation: SecondaryAnimation,
    pub material_properties: Vec<MaterialProperties>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Humanoid {
    human_bones: Vec<HumanBone>,
}

#[derive(Deserialize)]
struct HumanBone {
    bone: String,
    node: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct FirstPerson {
    look_at_type_name: Option<String>,
    look_at_horizontal_inner: DegreeMap,
    look_at_horizontal_outer: DegreeMap,
    look_at_vertical_down: DegreeMap,
    look_at_vertical_up: DegreeMap,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct DegreeMap {
    curve: Vec<f32>,
    x_range: Option<f32>,
    y_range: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct BlendShapeMaster {
    blend_shape_groups: Vec<BlendShapeGroup>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct BlendShapeGroup {
    name: String,
    preset_name: Option<String>,
    binds: Vec<Bind>,
    is_binary: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Bind {
    mesh: i64,
    index: i64,
    /// In percent.
    weight: f32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SecondaryAnimation {
    bone_groups: Vec<BoneGroup>,
    collider_groups: Vec<ColliderGroup>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct BoneGroup {
    /// The top of each tree of bones.
    bones: Vec<i64>,
    #[serde(rename = "stiffiness", alias = "stiffness")]
    stiffness: Option<f32>,
    gravity_power: f32,
    gravity_dir: Option<Point>,
    drag_force: Option<f32>,
    hit_radius: f32,
    center: Option<i64>,
    collider_groups: Vec<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ColliderGroup {
    node: i64,
    colliders: Vec<Sphere>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sphere {
    offset: Point,
    radius: f32,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Point {
    x: f32,
    y: f32,
    z: f32,
}

fn index(given: i64) -> Option<usize> {
    usize::try_from(given).ok()
}

impl Vrm {
    /// The file's nodes must be known to form a tree.
    pub fn upgraded(&self, root: &Root, notes: &Notes) -> Result<Extensions> {
        let bone = |bone: &HumanBone| Some((bone_name(&bone.bone), OnNode { node: index(bone.node?)? }));
        let avatar = schema::Avatar {
            humanoid: schema::Humanoid { human_bones: self.humanoid.human_bones.iter().filter_map(bone).collect() },
            expressions: self.blend_shape_master.upgraded(root)?,
            look_at: self.first_person.upgraded(notes),
        };
        Ok(Extensions { avatar: Some(avatar), springs: self.secondary_animation.upgraded(root)?, animation: None })
    }
}

/// A thumb's bones were each named after the next one out.
fn bone_name(old: &str) -> String {
    old.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal")
}

impl FirstPerson {
    fn upgraded(&self, notes: &Notes) -> schema::LookAt {
        let range = |map: &DegreeMap| {
            if !map.curve.is_empty() && map.curve != STRAIGHT_CURVE {
                notes.add("the eyes follow the gaze evenly, and not by the file's curves");
            }
            RangeMap { input_max_value: map.x_range, output_scale: map.y_range }
        };
        let kind = |name: &str| if name == "BlendShape" { LookKind::Expression } else { LookKind::Bone };
        schema::LookAt {
            kind: self.look_at_type_name.as_deref().map(kind),
            range_map_horizontal_inner: range(&self.look_at_horizontal_inner),
            range_map_horizontal_outer: range(&self.look_at_horizontal_outer),
            range_map_vertical_down: range(&self.look_at_vertical_down),
            range_map_vertical_up: range(&self.look_at_vertical_up),
        }
    }
}

impl BlendShapeMaster {
    fn upgraded(&self, root: &Root) -> Result<schema::Expressions<schema::Expression>> {
        let mut users: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (node, mesh) in root.nodes.iter().enumerate().filter_map(|(node, each)| Some((node, each.mesh?))) {
            users.entry(mesh).or_default().push(node);
        }
        let mut expressions = schema::Expressions::default();
        let mut count = 0;
        for group in &self.blend_shape_groups {
            let mut binds = Vec::new();
            for bind in &group.binds {
                let (Some(mesh), Some(target)) = (index(bind.mesh), index(bind.index)) else { continue };
                let nodes = users.get(&mesh).map_or(&[][..], Vec::as_slice);
                count += nodes.len();
                limits::check(count, limits::KEYS, "blend shapes in expressions")?;
                binds.extend(nodes.iter().map(|&node| MorphBind { node, index: target, weight: bind.weight / 100.0 }));
            }
            let expression =
                schema::Expression { morph_target_binds: binds, is_binary: group.is_binary, ..Default::default() };
            match group.preset() {
                Some(preset) => expressions.preset.insert(preset, expression),
                None => expressions.custom.insert(group.name.clone(), expression),
            };
        }
        Ok(expressions)
    }
}

impl BlendShapeGroup {
    fn preset(&self) -> Option<String> {
        match self
            .preset_name
            .as_deref()
            .map(str::to_lowercase)
            .filter(|name| !["", "unknown"].contains(&name.as_str()))
        {
            Some(old) => Some(PRESETS.iter().find(|preset| preset.0 == old).map_or(old, |preset| preset.1.to_owned())),
            // This one had no preset yet, and avatars have it by name.
            None => self.name.eq_ignore_ascii_case("surprised").then(|| "surprised".to_owned()),
        }
    }
}

impl SecondaryAnimation {
    fn upgraded(&self, root: &Root) -> Result<schema::SpringBones> {
        let mut all = schema::SpringBones::default();
        for group in &self.collider_groups {
            let first = all.colliders.len();
            let collider = |&Sphere { offset, radius }: &Sphere| {
                let capsule = Some(schema::Capsule { offset: [offset.x, offset.y, -offset.z], radius, tail: None });
                Some(schema::Collider { node: index(group.node)?, shape: schema::ColliderShape { capsule } })
            };
            all.colliders.extend(group.colliders.iter().filter_map(collider));
            all.collider_groups.push(schema::ColliderGroup { colliders: (first..all.colliders.len()).collect() });
        }
        let mut is_taken = vec![false; root.nodes.len()];
        for group in &self.bone_groups {
            let mut tops: Vec<usize> = group.bones.iter().copied().filter_map(index).collect();
            // A chain runs through first children, and every other child starts one of its own.
            while let Some(top) = tops.pop() {
                item(&root.nodes, top, "node")?;
                let firsts = std::iter::successors(Some(top), |&node| root.nodes[node].children.first().copied());
                let chain: Vec<usize> =
                    firsts.take_while(|&node| !std::mem::replace(&mut is_taken[node], true)).collect();
                tops.extend(chain.iter().flat_map(|&node| root.nodes[node].children.iter().skip(1)));
                all.springs.push(group.spring(&chain));
            }
        }
        Ok(all)
    }
}

impl BoneGroup {
    fn spring(&self, chain: &[usize]) -> schema::Spring {
        let Self { hit_radius, stiffness, gravity_power, drag_force, .. } = *self;
        let gravity_dir = self.gravity_dir.map(|Point { x, y, z }| [x, y, z]);
        let joint = |&node: &usize| SpringJoint { node, hit_radius, stiffness, gravity_power, gravity_dir, drag_force };
        schema::Spring {
            joints: chain.iter().map(joint).collect(),
            collider_groups: self.collider_groups.iter().copied().filter_map(index).collect(),
            center: self.center.and_then(index),
            swings_last: true,
        }
    }
}
