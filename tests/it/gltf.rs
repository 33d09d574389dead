//! glTF by its specification. Expected values are worked out by hand.

use std::f32::consts::FRAC_1_SQRT_2;

use serde_json::json;

use crate::gltf_support::{Gltf, corpus, float_bytes};
use crate::support::{Folder, assert_at, assert_near, assert_says};

fn far_corner(gltf: &Gltf, time: f64) -> glam::DVec3 {
    gltf.folder().sample(&["m.gltf"], &[time])[0].bounds("m")[1]
}

fn refusal(gltf: &Gltf) -> String {
    gltf.folder().fails(&["info", "m.gltf"])
}

#[test]
fn an_integer_may_be_written_as_any_whole_number() {
    let mut gltf = Gltf::triangle();
    let name = r#"v "1.0" \"#;
    gltf.json["nodes"][0] = json!({ "name": name, "mesh": 0.0, "translation": [-2.0, 0.5, 1e-3] });
    gltf.json["accessors"][0]["componentType"] = json!(5126.0);
    gltf.animate("scale", "STEP", &[0.0, 1.0], "VEC3", &[1.0; 6]);
    let folder = gltf.folder();
    let text = String::from_utf8(folder.read("m.gltf")).unwrap();
    for written in ["5126.0", "5.126E+3", "51260e-1"] {
        folder.write("m.gltf", text.replace("5126.0", written));
        let sample = &folder.sample(&["m.gltf"], &[0.0])[0];
        assert_at(sample.bounds("m")[1], [-1.0, 1.5, 1e-3], 1e-6);
        assert_at(sample.at(&format!("m.{name}")), [-2.0, 0.5, 1e-3], 1e-6);
    }
    let faulty = text.replace(r#""POSITION":0"#, r#""POSITION":0.25"#);
    folder.write("m.gltf", &faulty);
    let column = faulty.find("0.25").unwrap() + "0.25".len();
    assert_says(&folder.fails(&["info", "m.gltf"]), &["0.25", &format!("line 1 column {column}")]);
}

#[test]
fn the_three_interpolations() {
    let at_quarter = |mode: &str, values: &[f32]| {
        let mut gltf = Gltf::triangle();
        gltf.animate("translation", mode, &[0.0, 2.0], "VEC3", values);
        gltf.folder().sample(&["m.gltf"], &[0.5])[0].at("m.shape").x
    };
    assert_near(at_quarter("STEP", &[1.0, 0.0, 0.0, 5.0, 0.0, 0.0]), 1.0, 1e-6);
    assert_near(at_quarter("LINEAR", &[1.0, 0.0, 0.0, 5.0, 0.0, 0.0]), 2.0, 1e-6);
    // Hermite at 1/4: 27/32 of the first value, 5/32 of the second, and 9/64 of the span times the first's tangent.
    let cubic = [9.0, 1.0, 3.0, 0.0, 5.0, 9.0].map(|x| [x, 0.0, 0.0]);
    assert_near(at_quarter("CUBICSPLINE", cubic.as_flattened()), 27.0 / 32.0 + 25.0 / 32.0 + 6.0 * 9.0 / 64.0, 1e-5);
}

#[test]
fn quantised_rotations_take_the_shortest_arc() {
    let mut gltf = Gltf::triangle();
    gltf.animate("rotation", "LINEAR", &[0.0, 1.0], "VEC4", &[0.0; 8]);
    let keys = [0, 0, 0, 32767, 0, 0, -23170, -23170].map(i16::to_le_bytes);
    let output = gltf.accessor("VEC4", 5122, 2, keys.as_flattened());
    gltf.json["accessors"][output]["normalized"] = true.into();
    gltf.json["animations"][0]["samplers"][0]["output"] = output.into();
    assert_at(far_corner(&gltf, 0.5), [FRAC_1_SQRT_2.into(), FRAC_1_SQRT_2.into(), 0.0], 1e-4);
}

#[test]
fn quantised_positions_are_read_with_their_stride_and_sign() {
    for (normalized, scale) in [(false, 1.0), (true, 1.0 / 127.0)] {
        let mut gltf = Gltf::triangle();
        let positions = gltf.accessor("VEC3", 5120, 3, &[0, 0, 0, 99, 127, 0, 0, 99, 0, -100i8 as u8, 0, 99]);
        gltf.json["accessors"][positions]["normalized"] = normalized.into();
        gltf.json["bufferViews"][1]["byteStride"] = 4.into();
        gltf.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
        gltf.primitive()["attributes"]["POSITION"] = positions.into();
        let [min, max] = gltf.folder().sample(&["m.gltf"], &[0.0])[0].bounds("m");
        assert_at(min, [0.0, -100.0 * scale, 0.0], 1e-5);
        assert_at(max, [127.0 * scale, 0.0, 0.0], 1e-5);
    }
}

#[test]
fn sparse_morph_targets_and_their_weights() {
    let mut gltf = Gltf::triangle();
    let (indices, values) = (gltf.view(&[1]), gltf.view(&float_bytes(&[2.0, 0.0, 0.0])));
    let sparse = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    let wide = gltf.push("accessors", json!({ "type": "VEC3", "componentType": 5126, "count": 3, "sparse": sparse }));
    let tall = gltf.floats("VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 4.0, 0.0]);
    gltf.primitive()["targets"] = json!([{ "POSITION": wide }, { "POSITION": tall }]);
    gltf.json["meshes"][0]["weights"] = json!([0.5, 0]);
    gltf.json["meshes"][0]["extras"] = json!({ "targetNames": ["wide", "tall"] });
    assert_at(far_corner(&gltf, 0.0), [2.0, 1.0, 0.0], 1e-6);
    gltf.json["nodes"][0]["weights"] = json!([0, 0.25]);
    assert_at(far_corner(&gltf, 0.0), [1.0, 2.0, 0.0], 1e-6);
    gltf.animate("weights", "LINEAR", &[0.0, 1.0], "SCALAR", &[0.0, 1.0, 1.0, 0.5]);
    assert_at(far_corner(&gltf, 0.5), [2.0, 4.0, 0.0], 1e-6);
    assert_eq!(gltf.folder().json(&["info", "m.gltf", "--json"])["dials"][1]["name"], "tall");
}

#[test]
fn eight_influences_are_normalised_and_the_mesh_node_is_ignored() {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"][0] = json!({ "name": "bone", "mesh": 0, "skin": 0, "translation": [50, 0, 0] });
    for joint in 0..8 {
        gltf.push("nodes", json!({ "name": (joint < 2).then_some("bone"), "translation": [joint, 0, 0] }));
    }
    gltf.json["skins"] = json!([{ "joints": [1, 2, 3, 4, 5, 6, 7, 8] }]);
    for set in 0..2u8 {
        let joints = gltf.accessor("VEC4", 5121, 3, &[0, 1, 2, 3].map(|joint| joint + 4 * set).repeat(3));
        let weights = gltf.floats("VEC4", &[0.25; 12]);
        gltf.primitive()["attributes"][format!("JOINTS_{set}")] = joints.into();
        gltf.primitive()["attributes"][format!("WEIGHTS_{set}")] = weights.into();
    }
    let sample = &gltf.folder().sample(&["m.gltf"], &[0.0])[0];
    assert_at(sample.bounds("m")[1], [4.5, 1.0, 0.0], 1e-5);
    for (name, x) in [("m.bone", 0.0), ("m.bone#2", 1.0), ("m.node_3", 2.0)] {
        assert_near(sample.at(name).x, x, 1e-6);
    }
    gltf.json["skins"][0]["joints"] = json!([1, 2]);
    assert_says(&refusal(&gltf), &["skin 0", "only 2"]);
}

#[test]
fn matrices_scenes_and_hidden_parts() {
    let mut gltf = Gltf::triangle();
    gltf.push("nodes", json!({ "children": [0], "matrix": [0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1] }));
    gltf.push("nodes", json!({ "name": "hat", "mesh": 0, "translation": [0, 9, 0] }));
    gltf.push("nodes", json!({ "mesh": 0, "translation": [99, 0, 0] }));
    gltf.json["scenes"] = json!([{ "nodes": [3] }, { "nodes": [1, 2] }]);
    gltf.json["scene"] = 1.into();
    assert_at(far_corner(&gltf, 0.0), [3.0, 10.0, 5.0], 1e-5);
    assert_at(gltf.folder().sample(&["m.gltf", "--hide", "h*"], &[0.0])[0].bounds("m")[1], [3.0, 2.0, 5.0], 1e-5);
}

/// A square of side 1 in the xy plane, as a strip, with v running down it.
fn square(material: serde_json::Value) -> Gltf {
    let mut gltf = Gltf::triangle();
    let positions = gltf.floats("VEC3", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0]);
    let uvs = gltf.floats("VEC2", &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0]);
    *gltf.primitive() = json!({ "attributes": { "POSITION": positions, "TEXCOORD_1": uvs }, "mode": 5, "material": 0 });
    gltf.json["materials"] = json!([material]);
    gltf.json["materials"][0]["extensions"] = json!({ "KHR_materials_unlit": {} });
    gltf
}

/// The colors in the top left, top right, bottom left and bottom right quarters, seen from the front.
fn quarters(gltf: &Gltf) -> [[u8; 4]; 4] {
    let folder = gltf.folder();
    folder.ok(&["render", "m.gltf", "--view", "front", "--style", "smooth", "--size", "64", "-o", "m.png"]);
    let picture = folder.picture("m.png");
    [(20, 20), (44, 20), (20, 44), (44, 44)].map(|(x, y)| picture.get_pixel(x, y).0)
}

#[test]
fn textures_alpha_modes_and_transforms() {
    let [red, green, blue, faint] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 0, 102]];
    let mut png = std::io::Cursor::new(Vec::new());
    let picture = image::RgbaImage::from_raw(2, 2, [red, green, blue, faint].concat()).unwrap();
    picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let mut gltf = square(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "texCoord": 1 } } }));
    let view = gltf.view(png.get_ref());
    gltf.json["images"] = json!([{ "bufferView": view, "mimeType": "image/png" }]);
    gltf.json["samplers"] = json!([{ "magFilter": 9728 }]);
    gltf.json["textures"] = json!([{ "source": 0, "sampler": 0 }]);
    assert_eq!(quarters(&gltf), [red, green, blue, [255, 255, 0, 255]]);
    gltf.json["materials"][0]["alphaMode"] = "BLEND".into();
    assert_eq!(quarters(&gltf)[3], faint);
    gltf.json["materials"][0]["alphaMode"] = "MASK".into();
    assert_eq!(quarters(&gltf).map(|pixel| pixel[3]), [255, 255, 255, 0]);
    // A quarter turn takes (u, v) to (v, -u), and the texture repeats.
    let turned = json!({ "KHR_texture_transform": { "rotation": std::f64::consts::FRAC_PI_2, "offset": [1, 2] } });
    gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = turned;
    assert_eq!(quarters(&gltf)[..2], [blue, red]);
}

#[test]
fn factors_and_vertex_colors_are_linear() {
    let mut gltf = square(json!({ "pbrMetallicRoughness": { "baseColorFactor": [0.5, 1, 1, 1] } }));
    let colors = gltf.floats("VEC3", &[1.0, 0.2, 0.0].repeat(4));
    gltf.primitive()["attributes"]["COLOR_0"] = colors.into();
    assert_eq!(quarters(&gltf)[0], [188, 124, 0, 255]);
}

#[test]
fn fans_are_drawn_and_lines_are_noted() {
    let mut gltf = square(json!({}));
    let indices = gltf.accessor("SCALAR", 5121, 4, &[0, 1, 3, 2]);
    (gltf.primitive()["mode"], gltf.primitive()["indices"]) = (6.into(), indices.into());
    gltf.json["meshes"][0]["primitives"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "attributes": { "POSITION": 0 }, "mode": 1 }));
    assert_eq!(quarters(&gltf), [[255; 4]; 4]);
    assert_says(&String::from_utf8_lossy(&gltf.folder().run(&["info", "m.gltf"]).stderr), &["lines are left out"]);
}

#[test]
fn a_model_reads_only_from_its_own_folder() {
    let (gltf, folder) = (Gltf::triangle(), Folder::new());
    folder.write("outside.bin", &gltf.binary);
    folder.write("model/my data/a.bin", &gltf.binary);
    folder.write("model/M.GLTF", gltf.text("my%20data/a.bin"));
    assert_at(folder.sample(&["model/M.GLTF"], &[0.0])[0].bounds("M")[1], [1.0, 1.0, 0.0], 1e-6);
    let absolute = folder.path("outside.bin").display().to_string();
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut ways_out =
        vec!["../outside.bin".to_owned(), "%2E%2E/outside.bin".to_owned(), format!("file://{absolute}"), absolute];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(folder.path("outside.bin"), folder.path("model/link.bin")).unwrap();
        ways_out.push("link.bin".to_owned());
    }
    for uri in ways_out {
        folder.write("model/m.gltf", gltf.text(&uri));
        assert_says(&folder.fails(&["info", "model/m.gltf"]), &["buffer 0", "not in the model's folder"]);
    }
}

#[test]
fn faults_are_named() {
    let cases = [
        ("/meshes/0/primitives/0/attributes/POSITION", json!(7), "no accessor 7"),
        ("/accessors/0/count", json!(4), "do not fit"),
        ("/accessors/0/count", json!(1u64 << 40), "over the limit"),
        ("/accessors/0/type", json!("VEC2"), "3 components"),
        ("/accessors/0/componentType", json!(1), "not a component type"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "runs past"),
        ("/nodes/0", json!({ "children": [0] }), "cycle"),
        ("/nodes/0/mesh", json!(3), "no mesh 3"),
        ("/nodes/0/mesh", json!("first"), "line 1 column"),
        ("/asset/version", json!("1.0"), "only version 2"),
    ];
    for (place, value, message) in cases {
        let mut gltf = Gltf::triangle();
        *gltf.json.pointer_mut(place).unwrap() = value;
        assert_says(&refusal(&gltf), &["m.gltf", message]);
    }
    let mut gltf = Gltf::triangle();
    gltf.animate("scale", "LINEAR", &[1.0, 0.5], "VEC3", &[1.0; 6]);
    assert_says(&refusal(&gltf), &["animation 0", "channel 0", "comes after"]);
    gltf.json["extensionsRequired"] = json!(["ACME_mesh_origami"]);
    assert_says(&refusal(&gltf), &["requires ACME_mesh_origami"]);
}

#[test]
fn a_glb_that_is_cut_short_is_refused() {
    let (glb, folder) = (Gltf::triangle().glb(), Folder::new());
    folder.write("m.glb", &glb);
    assert_at(folder.sample(&["m.glb"], &[0.0])[0].bounds("m")[1], [1.0, 1.0, 0.0], 1e-6);
    for length in [6, 14, 30, glb.len() - 40, glb.len() - 1] {
        folder.write("m.glb", &glb[..length]);
        assert_says(&folder.fails(&["info", "m.glb"]), &["cut short"]);
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS and Python"]
fn corpus_models_and_captures_match_three_js() {
    let mut python = std::process::Command::new("python3");
    let output = python.args([&corpus("../tools/match_corpus.py"), env!("CARGO_BIN_EXE_limber")]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}
