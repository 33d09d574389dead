//! glTF with Draco, meshopt, KTX2 and instancing.

use base64::Engine;
use meshoptimizer_rs::{Workspace, codec};
use serde_json::json;

use crate::gltf_support::{Gltf, corpus, float_bytes};
use crate::model_support::{SQUARE, assert_color, front_view, notes, png};
use crate::support::{Folder, assert_at, assert_says};

/// [`Gltf::square`]'s positions and texture coordinates, as Google's encoder 1.5.7 writes them.
const DRACO_SQUARE: &str = "RFJBQ08CAgEBAAAABAIBAgAAAR//ARH/AREC/wAAAAAAAQAJAwAAAgEDCQIAAQIBAQEAAwMBMAEQAwAo\
    gpgAAAAAAP8HAAAAAAAAAAAAAAAAAAAAAIA/CwEBAQADAwEgASADAPCDpgAAAAAA/wMAAAAAAAAAAAAAAACAPwo=\
    ";

fn textured() -> Gltf {
    Gltf::square(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }))
}

/// Red on the left and blue on the right.
fn halved() -> Gltf {
    let mut gltf = textured();
    gltf.texture(&png(8, &[[[255, 0, 0, 255]; 4], [[0, 0, 255, 255]; 4]].concat()));
    gltf
}

pub fn draco() -> Gltf {
    let mut gltf = halved();
    let view = gltf.view(&base64::engine::general_purpose::STANDARD.decode(DRACO_SQUARE).unwrap());
    for accessor in gltf.json["accessors"].as_array_mut().unwrap() {
        accessor.as_object_mut().unwrap().remove("bufferView");
    }
    let packed = json!({ "bufferView": view, "attributes": { "POSITION": 0, "TEXCOORD_0": 1 } });
    gltf.primitive()["extensions"] = json!({ "KHR_draco_mesh_compression": packed });
    gltf.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    gltf
}

/// Each coordinate is a mantissa of 0 or 4 with an exponent of -2, for the exponential filter.
pub fn meshopt() -> Gltf {
    let mut gltf = halved();
    let words: Vec<u8> = SQUARE.concat().iter().flat_map(|&value| [4 * value as u8, 0, 0, -2i8 as u8]).collect();
    let workspace = &mut Workspace::default();
    let vertices = codec::encode_vertex_buffer(&words, 4, 12, Default::default(), workspace).unwrap();
    let indices = codec::encode_index_buffer(&[0, 1, 2, 0, 2, 3], Default::default(), workspace).unwrap();
    gltf.json["accessors"][3]["componentType"] = json!(5123);
    let views = [
        (1, vertices, json!({ "mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "count": 4, "byteStride": 12 })),
        (3, indices, json!({ "mode": "TRIANGLES", "count": 6, "byteStride": 2 })),
    ];
    for (index, bytes, mut packed) in views {
        let view = gltf.view(&bytes);
        for field in ["buffer", "byteOffset", "byteLength"] {
            packed[field] = gltf.json["bufferViews"][view][field].clone();
        }
        let extensions = json!({ "KHR_meshopt_compression": packed });
        gltf.json["bufferViews"][index] = json!({ "buffer": 1, "byteLength": 48, "extensions": extensions });
    }
    gltf.json["extensionsRequired"] = json!(["KHR_meshopt_compression"]);
    gltf
}

/// Two blocks of UASTC in its mode for one color, whose five bits come before the four channels.
pub fn ktx2() -> Gltf {
    let block = |color: [u8; 4]| (0x17 | u128::from(u32::from_le_bytes(color)) << 5).to_le_bytes();
    let header: [u32; 23] = [0, 1, 8, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0, 160, 0, 32, 0, 32, 0];
    let descriptor: [u32; 14] = [44, 0, 0x0028_0002, 0x0002_01a6, 0x0303, 16, 0, 0x007f_0000, 0, 0, u32::MAX, 0, 0, 0];
    let words: Vec<u8> = header.iter().chain(&descriptor).flat_map(|word| word.to_le_bytes()).collect();
    let file = [&b"\xabKTX 20\xbb\r\n\x1a\n"[..], &words, &block([255, 0, 0, 255]), &block([0, 0, 255, 255])].concat();
    let mut gltf = textured();
    gltf.texture(&file);
    gltf.json["textures"][0] = json!({ "extensions": { "KHR_texture_basisu": { "source": 0 } } });
    gltf.json["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    gltf
}

pub fn instanced() -> Gltf {
    let mut gltf = Gltf::triangle();
    let half = 0.5f32.sqrt();
    let attributes = json!({
        "TRANSLATION": gltf.floats("VEC3", &[0.0, 0.0, -1.0, 5.0, 0.0, 0.0]),
        "ROTATION": gltf.accessor("VEC4", 5126, 2, &float_bytes(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, half, half])),
        "SCALE": gltf.floats("VEC3", &[1.0, 1.0, 1.0, 3.0, 1.0, 1.0]),
    });
    gltf.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    gltf.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    gltf
}

#[test]
fn each_compression_gives_the_same_square() {
    for gltf in [draco(), meshopt(), ktx2()] {
        let folder = gltf.folder();
        assert_eq!(notes(&folder, "m.gltf"), "");
        assert_at(folder.sample(&["m.gltf"], &[0.0])[0].bounds("m")[1], [1.0, 1.0, 0.0], 1e-3);
        let view = front_view(&folder, "m.gltf", "flat");
        assert_color(view.get_pixel(22, 24), [255, 0, 0, 255]);
        assert_color(view.get_pixel(42, 40), [0, 0, 255, 255]);
    }
}

#[test]
fn instances_are_placed_within_their_node() {
    let [low, high] = instanced().folder().sample(&["m.gltf"], &[0.0])[0].bounds("m");
    assert_at(low, [0.0, 0.0, -2.0], 1e-5);
    assert_at(high, [10.0, 6.0, 0.0], 1e-5);
}

#[test]
fn sizes_are_refused_before_they_are_allocated() {
    let refusal = |gltf: &Gltf| gltf.folder().fails(&["info", "m.gltf"]);
    let mut gltf = meshopt();
    gltf.json["bufferViews"][1]["extensions"]["KHR_meshopt_compression"]["count"] = json!(1u64 << 40);
    assert_says(&refusal(&gltf), &["buffer view 1", "over the limit"]);
    let mut gltf = instanced();
    (1..4).for_each(|accessor| gltf.json["accessors"][accessor]["count"] = json!(1 << 30));
    assert_says(&refusal(&gltf), &["instances of node 0", "over the limit"]);
    let mut gltf = ktx2();
    let width = gltf.binary.len() - 192 + 20;
    gltf.binary[width..width + 4].fill(0x7f);
    assert_says(&refusal(&gltf), &["image 0", "over the limit"]);
    let mut gltf = draco();
    gltf.json["bufferViews"][5]["byteLength"] = json!(30);
    assert_says(&refusal(&gltf), &["mesh 0: primitive 0", "Draco"]);
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn the_corpus_fox_looks_the_same_in_ktx2() {
    let folder = Folder::new();
    let [plain, packed] = ["gltf/Fox.glb", "models/gltf/fox_ktx2.glb"].map(|name| {
        folder.ok(&["render", &corpus(name), "--rest", "--size", "128", "-o", "fox.png"]);
        folder.picture("fox.png").into_raw()
    });
    let difference: usize = plain.iter().zip(&packed).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
    assert!(difference < plain.len(), "a mean of {} levels", difference / plain.len());
}
