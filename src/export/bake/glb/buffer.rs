//! A GLB as it is put together: lists of JSON objects, and the binary data that they point into.

use serde_json::{Map, Value, json};

use crate::base::{Result, limits};

pub const VERTICES: Option<u32> = Some(34962);
pub const INDICES: Option<u32> = Some(34963);
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

#[derive(Default)]
pub struct Glb {
    pub json: Map<String, Value>,
    binary: Vec<u8>,
}

impl Glb {
    /// Appends to one of the file's lists, and returns the index.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        append(self.json.entry(list).or_insert(Value::Null), item)
    }

    /// One that is required is also used.
    pub fn use_extension(&mut self, name: &str, is_required: bool) {
        for list in ["extensionsUsed"].into_iter().chain(is_required.then_some("extensionsRequired")) {
            if !self.json.get(list).and_then(Value::as_array).is_some_and(|names| names.iter().any(|own| own == name)) {
                self.add(list, name.into());
            }
        }
    }

    pub fn node(&mut self, index: usize) -> &mut Value {
        &mut self.json["nodes"][index]
    }

    pub fn view(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<u32>) -> usize {
        let start = self.binary.len();
        self.binary.extend(bytes);
        let mut view = json!({ "buffer": 0, "byteOffset": start, "byteLength": self.binary.len() - start });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    fn accessor(&mut self, view: usize, component: u32, count: usize, width: usize) -> usize {
        let kind = match width {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{width}"),
        };
        self.add("accessors", json!({ "bufferView": view, "componentType": component, "count": count, "type": kind }))
    }

    pub fn floats<const N: usize>(&mut self, values: impl IntoIterator<Item = [f32; N]>, target: Option<u32>) -> usize {
        let values: Vec<[f32; N]> = values.into_iter().collect();
        let view = self.view(values.as_flattened().iter().flat_map(|value| value.to_le_bytes()), target);
        self.accessor(view, FLOAT, values.len(), N)
    }

    /// With the bounds that positions and key times must state.
    pub fn bounded<const N: usize>(&mut self, values: Vec<[f32; N]>, target: Option<u32>) -> usize {
        let bound = |pick: fn(f32, f32) -> f32| -> Value {
            (0..N).map(|axis| values.iter().map(|value| value[axis]).reduce(pick)).collect()
        };
        let min = bound(f32::min);
        let max = bound(f32::max);
        let index = self.floats(values, target);
        let accessor = &mut self.json["accessors"][index];
        accessor["min"] = min;
        accessor["max"] = max;
        index
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        let view = self.view(indices.iter().flat_map(|index| index.to_le_bytes()), INDICES);
        self.accessor(view, UNSIGNED_INT, indices.len(), 1)
    }

    pub fn joints(&mut self, joints: &[[u16; 4]]) -> usize {
        let view = self.view(joints.as_flattened().iter().flat_map(|joint| joint.to_le_bytes()), VERTICES);
        self.accessor(view, UNSIGNED_SHORT, joints.len(), 4)
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        self.add("buffers", json!({ "byteLength": self.binary.len() }));
        let mut json = Value::Object(self.json).to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let length = 28 + json.len() + self.binary.len();
        limits::check(length, limits::FILE_BYTES, "bytes")?;
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(length), word(json.len()), *b"JSON"];
        Ok([header.as_flattened(), &json, &word(self.binary.len()), b"BIN\0", &self.binary].concat())
    }
}

/// glTF forbids empty lists, so one is made only when its first item comes.
pub fn append(list: &mut Value, item: Value) -> usize {
    match list {
        Value::Array(items) => {
            items.push(item);
            items.len() - 1
        }
        _ => {
            *list = json!([item]);
            0
        }
    }
}
