//! FBX files made by hand, in ASCII or binary. The benchmark uses this too.

use glam::DMat4;

const TICKS_A_SECOND: f64 = 46_186_158_000.0;
/// A key's flags, for the way from it to the next.
pub const CONSTANT: i32 = 0x2;
pub const LINEAR: i32 = 0x4;
pub const CUBIC: i32 = 0x408;

#[derive(Clone)]
pub enum Field {
    Int(i32),
    Long(i64),
    Real(f64),
    Text(String),
    /// An object's class and name.
    Name(&'static str, String),
    Bytes(Vec<u8>),
    Ints(Vec<i32>),
    Longs(Vec<i64>),
    Floats(Vec<f32>),
    Reals(Vec<f64>),
}
use Field::*;

#[derive(Clone)]
pub struct Record {
    name: &'static str,
    fields: Vec<Field>,
    children: Vec<Record>,
}

pub fn record(name: &'static str, field: Field) -> Record {
    Record { name, fields: vec![field], children: Vec::new() }
}

pub fn text(text: &str) -> Field {
    Text(text.to_owned())
}

fn group(name: &'static str, children: Vec<Record>) -> Record {
    Record { name, fields: Vec::new(), children }
}

fn property(name: &str, kind: &str, values: impl IntoIterator<Item = Field>) -> Record {
    let fields = [name, kind, "", "A"].map(text).into_iter().chain(values).collect();
    Record { name: "P", fields, children: Vec::new() }
}

/// A property of one number or three.
pub type Setting<'a> = (&'a str, &'a [f64]);

pub fn properties(all: &[Setting]) -> Record {
    let one = |&(name, values): &Setting| {
        property(name, if values.len() == 3 { "Vector" } else { "Number" }, values.iter().copied().map(Real))
    };
    group("Properties70", all.iter().map(one).collect())
}

/// A bone, its matrix in the bind pose, and the points that it moves with their weights.
pub type Cluster = (i64, DMat4, Vec<(i32, f64)>);

pub struct Fbx {
    /// 1 for y, or 2 for z.
    pub up_axis: i32,
    pub centimeters_a_unit: f64,
    objects: Vec<Record>,
    connections: Vec<Record>,
}

impl Fbx {
    /// In meters, with y up.
    pub fn new() -> Self {
        Self { up_axis: 1, centimeters_a_unit: 100.0, objects: Vec::new(), connections: Vec::new() }
    }

    /// Returns its id. That of the scene's root is 0.
    pub fn object(&mut self, class: &'static str, name: &str, kind: &str, children: Vec<Record>) -> i64 {
        let id = 1000 + self.objects.len() as i64;
        let fields = vec![Long(id), Name(class, name.to_owned()), text(kind)];
        self.objects.push(Record { name: class, fields, children });
        id
    }

    pub fn connect(&mut self, child: i64, parent: i64, property: Option<&str>) {
        let fields = [text(if property.is_some() { "OP" } else { "OO" }), Long(child), Long(parent)];
        let fields = fields.into_iter().chain(property.map(text)).collect();
        self.connections.push(Record { name: "C", fields, children: Vec::new() });
    }

    /// An object that is connected to another.
    pub fn under(&mut self, parent: i64, class: &'static str, [name, kind]: [&str; 2], children: Vec<Record>) -> i64 {
        let id = self.object(class, name, kind, children);
        self.connect(id, parent, None);
        id
    }

    pub fn bone(&mut self, name: &str, parent: i64, settings: &[Setting]) -> i64 {
        let node = self.under(parent, "Model", [name, "LimbNode"], vec![properties(settings)]);
        self.under(node, "NodeAttribute", ["", "LimbNode"], Vec::new());
        node
    }

    /// Returns the node and its geometry. Each point's texture coordinates are its x and y.
    pub fn mesh(&mut self, name: &str, settings: &[Setting], points: &[[f64; 3]], faces: &[Vec<i32>]) -> [i64; 2] {
        let closed = |face: &Vec<i32>| [&face[..face.len() - 1], &[!face[face.len() - 1]]].concat();
        let layer = |name, mapping, reference, values| Record {
            children: vec![
                record("MappingInformationType", text(mapping)),
                record("ReferenceInformationType", text(reference)),
                values,
            ],
            ..record(name, Int(0))
        };
        let uvs = record("UV", Reals(points.iter().flat_map(|point| [point[0], point[1]]).collect()));
        let children = vec![
            record("Vertices", Reals(points.concat())),
            record("PolygonVertexIndex", Ints(faces.iter().flat_map(closed).collect())),
            layer("LayerElementUV", "ByVertice", "Direct", uvs),
            layer("LayerElementMaterial", "AllSame", "IndexToDirect", record("Materials", Ints(vec![0]))),
        ];
        let node = self.under(0, "Model", [name, "Mesh"], vec![properties(settings)]);
        [node, self.under(node, "Geometry", [name, "Mesh"], children)]
    }

    pub fn skin(&mut self, geometry: i64, bones: &[Cluster]) {
        let skin = self.under(geometry, "Deformer", ["", "Skin"], Vec::new());
        for (bone, bind, weights) in bones {
            let children = vec![
                record("Indexes", Ints(weights.iter().map(|weight| weight.0).collect())),
                record("Weights", Reals(weights.iter().map(|weight| weight.1).collect())),
                record("Transform", Reals(bind.inverse().to_cols_array().into())),
                record("TransformLink", Reals(bind.to_cols_array().into())),
            ];
            let cluster = self.under(skin, "Deformer", ["", "Cluster"], children);
            self.connect(*bone, cluster, None);
        }
    }

    /// Returns its layer.
    pub fn take(&mut self, name: &str, span: [f64; 2]) -> i64 {
        let ends = ["LocalStart", "LocalStop"].into_iter().zip(span);
        let ends = ends.map(|(name, time)| property(name, "KTime", [Long(ticks(time))])).collect();
        let stack = self.object("AnimationStack", name, "", vec![group("Properties70", ends)]);
        self.under(stack, "AnimationLayer", ["base", ""], Vec::new())
    }

    /// Gives some of a property's channels a curve each, of times and values. Cubic keys have level tangents.
    pub fn animate(&mut self, layer: i64, (target, name): (i64, &str), flags: i32, curves: &[(&str, Vec<(f64, f32)>)]) {
        let node = self.under(layer, "AnimationCurveNode", ["", ""], Vec::new());
        self.connect(node, target, Some(name));
        for (channel, keys) in curves {
            let children = vec![
                record("KeyTime", Longs(keys.iter().map(|key| ticks(key.0)).collect())),
                record("KeyValueFloat", Floats(keys.iter().map(|key| key.1).collect())),
                record("KeyAttrFlags", Ints(vec![flags])),
                record("KeyAttrDataFloat", Floats(vec![0.0; 4])),
                record("KeyAttrRefCount", Ints(vec![keys.len() as i32])),
            ];
            let curve = self.object("AnimationCurve", "", "", children);
            self.connect(curve, node, Some(&format!("d|{channel}")));
        }
    }

    fn records(&self) -> [Record; 4] {
        let [front, sign] = if self.up_axis == 1 { [2, 1] } else { [1, -1] };
        let axes = [("UpAxis", self.up_axis), ("UpAxisSign", 1), ("FrontAxis", front), ("FrontAxisSign", sign)];
        let axes = axes.into_iter().chain([("CoordAxis", 0), ("CoordAxisSign", 1)]);
        let mut settings: Vec<Record> = axes.map(|(name, value)| property(name, "int", [Int(value)])).collect();
        settings.push(property("UnitScaleFactor", "double", [Real(self.centimeters_a_unit)]));
        [
            group("FBXHeaderExtension", vec![record("FBXVersion", Int(7400))]),
            group("GlobalSettings", vec![group("Properties70", settings)]),
            group("Objects", self.objects.clone()),
            group("Connections", self.connections.clone()),
        ]
    }

    pub fn ascii(&self) -> String {
        self.records().iter().fold("; FBX 7.4.0 project file\n".to_owned(), |all, record| all + &record.ascii())
    }

    pub fn binary(&self) -> Vec<u8> {
        let mut bytes = [&b"Kaydara FBX Binary  \0\x1a\0"[..], &7400u32.to_le_bytes()].concat();
        self.records().iter().for_each(|record| record.write(&mut bytes));
        bytes.extend([0; 13]);
        bytes
    }
}

fn ticks(seconds: f64) -> i64 {
    (seconds * TICKS_A_SECOND).round() as i64
}

impl Record {
    fn ascii(&self) -> String {
        let fields: Vec<String> = self.fields.iter().map(Field::ascii).collect();
        let children: String = self.children.iter().map(Record::ascii).collect();
        let block = if children.is_empty() { children } else { format!(" {{\n{children}}}") };
        format!("{}: {}{block}\n", self.name, fields.join(", "))
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        let fields: Vec<u8> = self.fields.iter().flat_map(Field::binary).collect();
        bytes.extend([0, self.fields.len(), fields.len()].map(|word| (word as u32).to_le_bytes()).concat());
        bytes.extend([&[self.name.len() as u8], self.name.as_bytes(), &fields].concat());
        self.children.iter().for_each(|child| child.write(bytes));
        if !self.children.is_empty() {
            bytes.extend([0; 13]);
        }
        let end = bytes.len() as u32;
        bytes[start..start + 4].copy_from_slice(&end.to_le_bytes());
    }
}

impl Field {
    fn ascii(&self) -> String {
        use base64::Engine;
        fn list<T: ToString>(values: &[T]) -> String {
            format!("*{} {{\na: {}\n}}", values.len(), values.iter().map(T::to_string).collect::<Vec<_>>().join(","))
        }
        match self {
            Int(value) => value.to_string(),
            Long(value) => value.to_string(),
            Real(value) => value.to_string(),
            Text(text) => format!("\"{text}\""),
            Name(class, name) => format!("\"{class}::{name}\""),
            Bytes(bytes) => format!(", \"{}\"", base64::engine::general_purpose::STANDARD.encode(bytes)),
            Ints(values) => list(values),
            Longs(values) => list(values),
            Floats(values) => list(values),
            Reals(values) => list(values),
        }
    }

    fn binary(&self) -> Vec<u8> {
        let counted = |code: u8, bytes: &[u8]| [&[code][..], &(bytes.len() as u32).to_le_bytes(), bytes].concat();
        match self {
            Int(value) => [&b"I"[..], &value.to_le_bytes()].concat(),
            Long(value) => [&b"L"[..], &value.to_le_bytes()].concat(),
            Real(value) => [&b"D"[..], &value.to_le_bytes()].concat(),
            Text(text) => counted(b'S', text.as_bytes()),
            Name(class, name) => counted(b'S', format!("{name}\0\x01{class}").as_bytes()),
            Bytes(bytes) => counted(b'R', bytes),
            Ints(values) => array(b'i', values.iter().map(|value| value.to_le_bytes()).collect()),
            Longs(values) => array(b'l', values.iter().map(|value| value.to_le_bytes()).collect()),
            Floats(values) => array(b'f', values.iter().map(|value| value.to_le_bytes()).collect()),
            Reals(values) => array(b'd', values.iter().map(|value| value.to_le_bytes()).collect()),
        }
    }
}

/// Long ones are compressed, as exporters do.
fn array<const N: usize>(code: u8, values: Vec<[u8; N]>) -> Vec<u8> {
    let mut data = values.concat();
    let is_compressed = data.len() > 128;
    if is_compressed {
        let mut compressor = libdeflater::Compressor::default();
        let mut packed = vec![0; compressor.zlib_compress_bound(data.len())];
        let length = compressor.zlib_compress(&data, &mut packed).unwrap();
        data = packed[..length].to_vec();
    }
    let header = [values.len(), usize::from(is_compressed), data.len()].map(|word| (word as u32).to_le_bytes());
    [&[code][..], header.as_flattened(), &data].concat()
}
