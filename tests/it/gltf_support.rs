//! Small glTF files made by hand, and the way to other people's.

use base64::Engine;
use serde_json::{Value, json};

use crate::model_support::SQUARE;
use crate::support::Folder;

pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

pub const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

impl Gltf {
    /// One node that shows a triangle, whose positions are accessor 0.
    pub fn triangle() -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "accessors": [], "bufferViews": [],
            "nodes": [{ "name": "shape", "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        });
        let mut gltf = Self { json, binary: Vec::new() };
        gltf.floats("VEC3", &TRIANGLE);
        gltf
    }

    /// A unit square with a material, over which a texture lies upright.
    pub fn square(material: Value) -> Self {
        let mut gltf = Self::triangle();
        let positions = gltf.floats("VEC3", SQUARE.as_flattened());
        let uvs = gltf.floats("VEC2", SQUARE.map(|[x, y, _]| [x, 1.0 - y]).as_flattened());
        let indices = gltf.accessor("SCALAR", 5121, 6, &[0, 1, 2, 0, 2, 3]);
        let attributes = json!({ "POSITION": positions, "TEXCOORD_0": uvs });
        *gltf.primitive() = json!({ "attributes": attributes, "indices": indices, "material": 0 });
        gltf.push("materials", material);
        gltf
    }

    pub fn texture(&mut self, png: &[u8]) -> usize {
        let view = self.view(png);
        let image = self.push("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        self.push("textures", json!({ "source": image }))
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        if self.json[list].is_null() {
            self.json[list] = json!([]);
        }
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let start = self.binary.len();
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", json!({ "buffer": 0, "byteOffset": start, "byteLength": bytes.len() }))
    }

    pub fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({ "bufferView": view, "type": kind, "componentType": component, "count": count }))
    }

    pub fn floats(&mut self, kind: &str, values: &[f32]) -> usize {
        let width = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)]
            .iter()
            .find(|it| it.0 == kind)
            .unwrap()
            .1;
        self.accessor(kind, 5126, values.len() / width, &float_bytes(values))
    }

    /// An animation of one property of node 0.
    pub fn animate(&mut self, path: &str, interpolation: &str, times: &[f32], kind: &str, values: &[f32]) {
        let (input, output) = (self.floats("SCALAR", times), self.floats(kind, values));
        let sampler = json!({ "input": input, "output": output, "interpolation": interpolation });
        let channel = json!({ "sampler": 0, "target": { "node": 0, "path": path } });
        self.push("animations", json!({ "samplers": [sampler], "channels": [channel] }));
    }

    fn with_buffer(&self, uri: Option<String>) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.binary.len(), "uri": uri }]);
        json.to_string()
    }

    pub fn text(&self, uri: &str) -> String {
        self.with_buffer(Some(uri.to_owned()))
    }

    /// A folder that holds it as `m.gltf`.
    pub fn folder(&self) -> Folder {
        let (folder, data) = (Folder::new(), base64::engine::general_purpose::STANDARD.encode(&self.binary));
        folder.write("m.gltf", self.text(&format!("data:application/octet-stream;base64,{data}")));
        folder
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.with_buffer(None).into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes().to_vec();
        let header = [b"glTF".to_vec(), word(2), word(28 + json.len() + self.binary.len()), word(json.len())].concat();
        [header, b"JSON".to_vec(), json, word(self.binary.len()), b"BIN\0".to_vec(), self.binary.clone()].concat()
    }
}

pub fn float_bytes(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// A file of the corpus of third-party models and captures.
pub fn corpus(name: &str) -> String {
    let folder = std::env::var("LIMBER_CORPUS").expect("LIMBER_CORPUS names the corpus folder");
    std::path::absolute(folder).unwrap().join(name).to_str().unwrap().to_owned()
}
