//! A small avatar, in either version of VRM. Its joints' names say nothing, so only its declaration can give roles.

use serde_json::{Map, Value, json};

use crate::gltf_support::Gltf;
use crate::support::Folder;

/// Each bone with its parent and its offset. Node 0 is the face, and the bones follow it.
const TRUNK: [(&str, &str, [f64; 3]); 3] =
    [("hips", "", [0.0, 1.0, 0.0]), ("spine", "hips", [0.0, 0.2, 0.0]), ("head", "spine", [0.0, 0.4, 0.0])];
const LEFT: [(&str, &str, [f64; 3]); 10] = [
    ("UpperArm", "spine", [0.2, 0.2, 0.0]),
    ("LowerArm", "UpperArm", [0.3, 0.0, 0.0]),
    ("Hand", "LowerArm", [0.3, 0.0, 0.0]),
    ("IndexProximal", "Hand", [0.1, 0.0, 0.0]),
    ("IndexDistal", "IndexProximal", [0.1, 0.0, 0.0]),
    ("UpperLeg", "hips", [0.1, 0.0, 0.0]),
    ("LowerLeg", "UpperLeg", [0.0, -0.5, 0.0]),
    ("Foot", "LowerLeg", [0.0, -0.4, 0.0]),
    ("Toes", "Foot", [0.0, -0.1, 0.1]),
    ("Eye", "head", [0.03, 0.1, 0.1]),
];

pub struct Avatar {
    pub gltf: Gltf,
    pub bones: Map<String, Value>,
    /// 1, or -1 for version 0, which faces -z.
    facing: f64,
}

impl Avatar {
    /// Its face is a triangle. The first morph target moves a corner along x, the second another along y, and the
    /// third the same along z, each by one unit.
    pub fn bare(facing: f64) -> Self {
        let mut gltf = Gltf::triangle();
        let moves = [3, 7, 8].map(|place| std::array::from_fn::<f32, 9, _>(|index| f32::from(index == place)));
        let targets = moves.iter().map(|moved| json!({ "POSITION": gltf.floats("VEC3", moved) })).collect();
        gltf.primitive()["targets"] = targets;
        gltf.json["nodes"][0]["translation"] = json!([10, 10, 10]);
        let mut avatar = Self { gltf, bones: Map::new(), facing };
        TRUNK.iter().for_each(|&(name, parent, offset)| avatar.add_bone(name, parent, offset));
        for (side, sign) in [("left", 1.0), ("right", -1.0)] {
            for (name, parent, [x, y, z]) in LEFT {
                let parent =
                    if avatar.bones.contains_key(parent) { parent.to_owned() } else { format!("{side}{parent}") };
                avatar.add_bone(&format!("{side}{name}"), &parent, [sign * x, y, z]);
            }
        }
        avatar
    }

    pub fn version_1() -> Self {
        let mut avatar = Self::bare(1.0);
        let binding = |index: usize, weight: f32| json!({ "morphTargetBinds": [{ "node": 0, "index": index, "weight": weight }] });
        let preset = json!({ "happy": binding(0, 0.5), "blink": binding(1, 1.0), "aa": binding(2, 1.0) });
        let range = |degrees: f32| json!({ "inputMaxValue": 90, "outputScale": degrees });
        let look =
            json!({ "type": "bone", "rangeMapHorizontalOuter": range(30.0), "rangeMapHorizontalInner": range(0.0) });
        let vrm =
            json!({ "humanoid": { "humanBones": avatar.bones }, "expressions": { "preset": preset }, "lookAt": look });
        avatar.gltf.json["extensions"] = json!({ "VRMC_vrm": vrm });
        avatar
    }

    pub fn version_0() -> Self {
        let mut avatar = Self::bare(-1.0);
        avatar.gltf.json["nodes"][0]["rotation"] = json!([0, 1, 0, 0]);
        avatar.gltf.json["nodes"][0]["translation"] = json!([-10, 10, -10]);
        let bones: Value =
            avatar.bones.iter().map(|(name, bone)| json!({ "bone": name, "node": bone["node"] })).collect();
        let group = |preset: &str, index: usize, weight: u32| json!({ "name": "any", "presetName": preset, "binds": [{ "mesh": 0, "index": index, "weight": weight }] });
        let groups = json!({ "blendShapeGroups": [group("joy", 0, 50), group("blink", 1, 100), group("a", 2, 100)] });
        avatar.gltf.json["extensions"] =
            json!({ "VRM": { "humanoid": { "humanBones": bones }, "blendShapeMaster": groups } });
        avatar
    }

    fn add_bone(&mut self, name: &str, parent: &str, offset: [f64; 3]) {
        let parent = self.bones.contains_key(parent).then(|| self.node(parent));
        let node = self.add_node(&format!("j{}", self.bones.len() + 1), parent, offset);
        self.bones.insert(name.to_owned(), json!({ "node": node }));
    }

    /// `offset` is as it will be when the avatar faces +z. Every node but the face is a joint of a skin.
    pub fn add_node(&mut self, name: &str, parent: Option<usize>, [x, y, z]: [f64; 3]) -> usize {
        let offset = [self.facing * x, y, self.facing * z];
        let node = self.gltf.push("nodes", json!({ "name": name, "translation": offset, "children": [] }));
        if let Some(parent) = parent {
            self.gltf.json["nodes"][parent]["children"].as_array_mut().unwrap().push(node.into());
        }
        self.gltf.json["skins"] = json!([{ "joints": (1..=node).collect::<Value>() }]);
        node
    }

    pub fn node(&self, bone: &str) -> usize {
        self.bones[bone]["node"].as_u64().unwrap() as usize
    }

    /// A folder with it as `m.vrm`, and a script in which it is the actor `m` with some more fields.
    pub fn acting(&self, fields: &str) -> Folder {
        let folder = Folder::with_script(&format!(
            "shot {{ duration = 4, actor {{ name = 'm', figure = import 'm.vrm', {fields} }} }}"
        ));
        folder.write("m.vrm", self.gltf.glb());
        folder
    }
}
