//! Skinned models made by hand, with a box on each bone.

use glam::{DQuat, DVec3, Mat4};
use serde_json::{Value, json};

use crate::gltf_support::Gltf;
use crate::support::Folder;

#[derive(Clone)]
pub struct Bone {
    pub name: String,
    pub parent: String,
    /// In the model's space.
    pub at: DVec3,
    /// The center and the half sizes of its box.
    pub flesh: Option<[DVec3; 2]>,
}

#[derive(Clone)]
struct Keys {
    clip: String,
    bone: String,
    path: &'static str,
    times: Vec<f32>,
    values: Vec<f32>,
}

#[derive(Clone, Default)]
pub struct Model {
    pub bones: Vec<Bone>,
    keys: Vec<Keys>,
    /// Of a node over all the bones.
    pub turn: DQuat,
    pub has_no_mesh: bool,
    /// The names of the bones that carry a triangle with no skin.
    pub carriers: Vec<&'static str>,
}

impl Model {
    /// 1.8 high, in a T-pose facing +z. Its head is a cube 0.4 wide, and its feet reach from z = -0.05 to 0.2.
    pub fn person() -> Self {
        let mut model = Self::default();
        model.add("Hips", "", [0.0, 0.95, 0.0]).boxed([0.0, 0.98, 0.0], [0.15, 0.12, 0.1]);
        model.add("Spine", "Hips", [0.0, 1.1, 0.0]).boxed([0.0, 1.15, 0.0], [0.15, 0.05, 0.1]);
        model.add("Chest", "Spine", [0.0, 1.2, 0.0]).boxed([0.0, 1.3, 0.0], [0.15, 0.1, 0.1]);
        model.add("Head", "Chest", [0.0, 1.4, 0.0]).boxed([0.0, 1.6, 0.0], [0.2, 0.2, 0.2]);
        model.pair("@Arm", "Chest", [0.2, 1.35, 0.0], [0.35, 1.35, 0.0], [0.15, 0.04, 0.04]);
        model.pair("@ForeArm", "@Arm", [0.5, 1.35, 0.0], [0.65, 1.35, 0.0], [0.15, 0.03, 0.03]);
        model.pair("@Hand", "@ForeArm", [0.8, 1.35, 0.0], [0.85, 1.35, 0.0], [0.05, 0.015, 0.04]);
        model.pair("@UpLeg", "Hips", [0.1, 0.9, 0.0], [0.1, 0.7, 0.0], [0.06, 0.2, 0.06]);
        model.pair("@Leg", "@UpLeg", [0.1, 0.5, 0.0], [0.1, 0.3, 0.0], [0.04, 0.2, 0.04]);
        model.pair("@Foot", "@Leg", [0.1, 0.1, 0.0], [0.1, 0.05, 0.075], [0.05, 0.05, 0.125]);
        model
    }

    /// Three fingers and a thumb, palm down. Each has three bones of 0.03, and a fourth joint at its tip.
    pub fn with_fingers(mut self, names: [&str; 4]) -> Self {
        let knuckles = [[0.83, 0.05], [0.9, 0.025], [0.9, 0.0], [0.9, -0.025]];
        for (name, [x, z]) in names.into_iter().zip(knuckles) {
            for joint in 1..=4 {
                let parent = if joint == 1 { "@Hand".to_owned() } else { format!("@{name}{}", joint - 1) };
                let x = x + 0.03 * f64::from(joint - 1);
                self.pair(&format!("@{name}{joint}"), &parent, [x, 1.35, z], [x, 1.35, z], [0.008; 3]);
            }
        }
        self
    }

    /// Facing +z, with a row of legs at each z. A leg has three bones above its paw.
    pub fn animal(rows: &[f64]) -> Self {
        let mut model = Self::default();
        let (front, rear) = (rows[0], rows[rows.len() - 1]);
        for (row, &z) in rows.iter().enumerate().rev() {
            let (name, parent) = (format!("s{row}"), if z == rear { String::new() } else { format!("s{}", row + 1) });
            model.add(&name, &parent, [0.0, 0.8, z]).boxed([0.0, 0.8, z], [0.15, 0.1, 0.2]);
            let joints = [[0.75, 0.0], [0.52, 0.1], [0.28, -0.08], [0.05, 0.0]];
            for (joint, [y, ahead]) in joints.into_iter().enumerate() {
                let parent = if joint == 0 { name.clone() } else { format!("@{row}x{}", joint - 1) };
                let at = [0.15, y, z + ahead];
                let flesh = if joint == 3 { [[0.15, 0.03, z + 0.03], [0.04, 0.03, 0.06]] } else { [at, [0.03; 3]] };
                model.pair(&format!("@{row}x{joint}"), &parent, at, flesh[0], flesh[1]);
            }
        }
        model.add("n", "s0", [0.0, 0.9, front + 0.2]).boxed([0.0, 0.9, front + 0.2], [0.05; 3]);
        model.add("head", "n", [0.0, 1.0, front + 0.35]).boxed([0.0, 1.0, front + 0.45], [0.1; 3]);
        model
            .add("t1", &format!("s{}", rows.len() - 1), [0.0, 0.85, rear - 0.2])
            .boxed([0.0, 0.85, rear - 0.3], [0.03; 3]);
        model.add("t2", "t1", [0.0, 0.85, rear - 0.5]).boxed([0.0, 0.85, rear - 0.6], [0.03; 3]);
        model
    }

    pub fn add(&mut self, name: &str, parent: &str, at: [f64; 3]) -> &mut Bone {
        self.bones.push(Bone { name: name.to_owned(), parent: parent.to_owned(), at: at.into(), flesh: None });
        self.bones.last_mut().unwrap()
    }

    /// A left bone and its mirror image. `@` in a name stands for the side.
    pub fn pair(&mut self, name: &str, parent: &str, at: [f64; 3], center: [f64; 3], half: [f64; 3]) {
        for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
            let sided = |[own, y, z]: [f64; 3]| [own * x, y, z];
            self.add(&name.replace('@', side), &parent.replace('@', side), sided(at)).boxed(sided(center), half);
        }
    }

    pub fn bone(&mut self, name: &str) -> &mut Bone {
        self.bones.iter_mut().find(|bone| bone.name == name).unwrap()
    }

    /// Without the bones whose names end so. Their children go to their parents.
    pub fn without(mut self, ending: &str) -> Self {
        while let Some(index) = self.bones.iter().position(|bone| bone.name.ends_with(ending)) {
            let gone = self.bones.remove(index);
            self.bones
                .iter_mut()
                .filter(|bone| bone.parent == gone.name)
                .for_each(|bone| bone.parent = gone.parent.clone());
        }
        self
    }

    pub fn renamed(mut self, rename: impl Fn(&str) -> String) -> Self {
        for bone in &mut self.bones {
            bone.name = rename(&bone.name);
            bone.parent = if bone.parent.is_empty() { String::new() } else { rename(&bone.parent) };
        }
        self.keys.iter_mut().for_each(|keys| keys.bone = rename(&keys.bone));
        self
    }

    /// Before it has keys.
    pub fn scaled(mut self, factors: impl Into<DVec3>) -> Self {
        let factors = factors.into();
        for bone in &mut self.bones {
            bone.at *= factors;
            bone.flesh = bone.flesh.map(|flesh| flesh.map(|vector| vector * factors));
        }
        self
    }

    /// Keys of a bone's offset from its parent.
    pub fn moving(mut self, clip: &str, bone: &str, keys: &[(f32, [f32; 3])]) -> Self {
        let (times, values): (Vec<f32>, Vec<[f32; 3]>) = keys.iter().copied().unzip();
        self.keys.push(Keys {
            clip: clip.into(),
            bone: bone.into(),
            path: "translation",
            times,
            values: values.concat(),
        });
        self
    }

    /// Keys of degrees about an axis.
    pub fn turning(mut self, clip: &str, bone: &str, axis: DVec3, keys: &[(f32, f64)]) -> Self {
        let rotation = |key: &(f32, f64)| DQuat::from_axis_angle(axis, key.1.to_radians()).as_quat().to_array();
        let (times, values) = (keys.iter().map(|key| key.0).collect(), keys.iter().flat_map(rotation).collect());
        self.keys.push(Keys { clip: clip.into(), bone: bone.into(), path: "rotation", times, values });
        self
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut gltf = Gltf::triangle();
        // The mesh is node 0, the node over the bones is 1, and the bones follow.
        let node = |name: &str| self.bones.iter().position(|bone| bone.name == name).map(|index| index + 2);
        let children = |name: &str| -> Vec<usize> {
            self.bones.iter().filter(|bone| bone.parent == name).filter_map(|bone| node(&bone.name)).collect()
        };
        gltf.push("nodes", json!({ "name": "Armature", "rotation": self.turn.to_array(), "children": children("") }));
        for bone in &self.bones {
            let origin = node(&bone.parent).map_or(DVec3::ZERO, |parent| self.bones[parent - 2].at);
            let translation = (bone.at - origin).to_array();
            gltf.push(
                "nodes",
                json!({ "name": bone.name, "translation": translation, "children": children(&bone.name) }),
            );
        }
        if self.has_no_mesh {
            gltf.json["nodes"][0] = json!({});
        } else {
            self.add_skin(&mut gltf);
        }
        for name in &self.carriers {
            let mesh =
                gltf.push("meshes", json!({ "name": name, "primitives": [{ "attributes": { "POSITION": 0 } }] }));
            gltf.json["nodes"][node(name).unwrap()]["mesh"] = mesh.into();
        }
        let mut clips: Vec<Value> = Vec::new();
        for keys in &self.keys {
            let input = gltf.floats("SCALAR", &keys.times);
            let output = gltf.floats(if keys.path == "rotation" { "VEC4" } else { "VEC3" }, &keys.values);
            if clips.iter().all(|clip| clip["name"] != *keys.clip) {
                clips.push(json!({ "name": keys.clip, "samplers": [], "channels": [] }));
            }
            let clip = clips.iter_mut().find(|clip| clip["name"] == *keys.clip).unwrap();
            let samplers = clip["samplers"].as_array_mut().unwrap();
            samplers.push(json!({ "input": input, "output": output }));
            let channel =
                json!({ "sampler": samplers.len() - 1, "target": { "node": node(&keys.bone), "path": keys.path } });
            clip["channels"].as_array_mut().unwrap().push(channel);
        }
        gltf.json["animations"] = clips.into();
        gltf.glb()
    }

    fn add_skin(&self, gltf: &mut Gltf) {
        const FACES: [[u16; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let (mut positions, mut joints, mut indices) = (Vec::new(), Vec::new(), Vec::new());
        for (index, [center, half]) in
            self.bones.iter().enumerate().filter_map(|(index, bone)| Some((index, bone.flesh?)))
        {
            let first = (positions.len() / 3) as u16;
            indices.extend(
                FACES.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]).flat_map(|at| (first + at).to_le_bytes()),
            );
            for corner in 0..8 {
                let signs = DVec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
                positions.extend((center + half * signs).as_vec3().to_array());
                joints.extend([index as u8, 0, 0, 0]);
            }
        }
        let count = positions.len() / 3;
        let attributes = json!({
            "POSITION": gltf.floats("VEC3", &positions),
            "JOINTS_0": gltf.accessor("VEC4", 5121, count, &joints),
            "WEIGHTS_0": gltf.floats("VEC4", &[1.0, 0.0, 0.0, 0.0].repeat(count)),
        });
        let indices = gltf.accessor("SCALAR", 5123, indices.len() / 2, &indices);
        *gltf.primitive() = json!({ "attributes": attributes, "indices": indices });
        let inverse = |bone: &Bone| Mat4::from_translation(-bone.at.as_vec3()).to_cols_array();
        let binds = gltf.floats("MAT4", &self.bones.iter().flat_map(inverse).collect::<Vec<_>>());
        gltf.push("skins", json!({ "joints": Vec::from_iter(2..self.bones.len() + 2), "inverseBindMatrices": binds }));
        gltf.json["nodes"][0]["skin"] = 0.into();
    }

    /// A folder with it as `m.glb`, and a script.
    pub fn folder(&self, script: &str) -> Folder {
        let folder = Folder::with_script(script);
        folder.write("m.glb", self.glb());
        folder
    }

    /// A folder whose script has it as `m`, and an actor "a" of it with these fields.
    pub fn acting(&self, fields: &str) -> Folder {
        self.folder(&format!("local m = import 'm.glb'\nshot {{ actor {{ name = 'a', figure = m, {fields} }} }}"))
    }
}

impl Bone {
    pub fn boxed(&mut self, center: [f64; 3], half: [f64; 3]) {
        self.flesh = Some([center.into(), half.into()]);
    }
}
