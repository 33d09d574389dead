//! A baked GLB as a game takes it: with the source's materials and names, its props on bones, and its loops.

use std::process::Command;

use serde_json::{Value, json};

use crate::gltf_support::Gltf;
use crate::model_support::png;
use crate::support::{Folder, assert_at, assert_says, project_file, times};

const ARMED: &str = "
local pip, sword = require('limber.humanoid') {}, prop { name = 'sword', shape = box { size = { 0.05, 0.6, 0.05 } } }
local function hero(play, start)
  return actor { name = 'pip', figure = pip, scale = 2, play = play, hold = { { 'sword', at = 'palm_R', start = start } } }
end
local late = param('late', false)
shot { name = 'walk', duration = 1, sword, hero(require('limber.gait').walk {}, late and 0.5 or nil) }
shot { name = 'wave', sword, hero(require('limber.emotes').wave) }";

struct Baked {
    json: Value,
    binary: Vec<u8>,
}

impl Baked {
    #[track_caller]
    fn of(folder: &Folder, arguments: &[&str]) -> Self {
        folder.ok(&[&["export", "-o", "b.glb"], arguments].concat());
        let bytes = folder.read("b.glb");
        let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        Self { json: serde_json::from_slice(&bytes[20..20 + length]).unwrap(), binary: bytes[28 + length..].to_vec() }
    }

    fn item(&self, list: &str, index: &Value) -> &Value {
        &self.json[list][index.as_u64().unwrap() as usize]
    }

    /// Of an image or an accessor.
    fn bytes(&self, user: &Value) -> &[u8] {
        let view = self.item("bufferViews", &user["bufferView"]);
        &self.binary[view["byteOffset"].as_u64().unwrap() as usize..][..view["byteLength"].as_u64().unwrap() as usize]
    }

    fn names(&self, list: &str) -> Vec<&str> {
        self.json[list].as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
    }

    fn parent(&self, name: &str) -> Option<&str> {
        let index = json!(self.names("nodes").iter().position(|own| *own == name).unwrap());
        let mut nodes = self.json["nodes"].as_array().unwrap().iter();
        nodes.find(|node| node["children"].as_array().is_some_and(|children| children.contains(&index)))?["name"]
            .as_str()
    }
}

#[test]
fn a_model_keeps_its_materials_pictures_names_and_uv_sets() {
    let moved = json!({ "KHR_texture_transform": { "scale": [2, 2] } });
    let mut material = json!({
        "name": "brass",
        "pbrMetallicRoughness": { "roughnessFactor": 0.25, "baseColorTexture": { "index": 1, "extensions": moved } },
        "extensions": { "KHR_materials_clearcoat": { "clearcoatNormalTexture": { "index": 2, "texCoord": 1 } } },
        "alphaMode": "BLEND",
    });
    let mut gltf = Gltf::square(material.clone());
    let pictures = [0, 1, 2].map(|shade| png(1, &[[shade, 0, 0, 255]]));
    pictures.iter().for_each(|picture| _ = gltf.texture(picture));
    gltf.json["images"][2]["name"] = json!("scratches");
    gltf.json["meshes"][0]["name"] = json!("plate");
    gltf.primitive()["attributes"]["TEXCOORD_1"] = gltf.floats("VEC2", &[0.25; 8]).into();

    let baked = Baked::of(&gltf.folder(), &["m.gltf"]);
    material["pbrMetallicRoughness"]["baseColorTexture"]["index"] = json!(0);
    material["extensions"]["KHR_materials_clearcoat"]["clearcoatNormalTexture"]["index"] = json!(1);
    assert_eq!(baked.json["materials"], json!([material]));
    assert_eq!(baked.json["extensionsUsed"], json!(["KHR_texture_transform", "KHR_materials_clearcoat"]));
    let coat = baked.item("images", &baked.json["textures"][1]["source"]);
    assert_eq!((baked.bytes(coat), &coat["name"]), (&pictures[2][..], &json!("scratches")));
    let attributes = &baked.json["meshes"][0]["primitives"][0]["attributes"];
    let uvs = |set: &str| baked.bytes(baked.item("accessors", &attributes[set]));
    assert_eq!(uvs("TEXCOORD_0")[..8], [0f32.to_le_bytes(), 1f32.to_le_bytes()].concat());
    assert_eq!(uvs("TEXCOORD_1"), 0.25f32.to_le_bytes().repeat(8));
    assert_eq!(baked.names("meshes"), ["plate"]);
    assert_eq!(baked.json["nodes"][2]["name"], "shape");
    assert_eq!(baked.json["nodes"][2]["mesh"], 0);
}

#[test]
fn an_fbx_comes_back_with_its_picture_and_moves_the_same() {
    let folder = Folder::new();
    folder.write("m.fbx", crate::fbx::specimen().binary());
    let baked = Baked::of(&folder, &["m.fbx"]);
    assert_eq!(baked.json["materials"][0]["name"], "paint");
    assert_eq!(baked.bytes(&baked.json["images"][0]), png(1, &[[255, 0, 0, 255]]));
    let [got, wanted] = ["b.glb", "m.fbx"].map(|file| folder.sample(&[file, "--clip", "one"], &[0.4]).remove(0));
    (0..2).for_each(|corner| assert_at(got.bounds("b")[corner], wanted.bounds("m")[corner], 5e-3));
}

#[test]
fn a_prop_that_is_held_throughout_hangs_from_its_bone() {
    let folder = Folder::with_script(ARMED);
    assert_eq!(Baked::of(&folder, &["main.lua", "--set", "late=true"]).parent("sword"), None);
    assert_eq!(Baked::of(&folder, &["main.lua"]).parent("sword"), Some("wrist_R"));
    for shot in ["walk", "wave"] {
        let moments = times(0.9, 7.0);
        let wanted = folder.sample(&["main.lua", "--shot", shot], &moments);
        for (got, wanted) in folder.sample(&["b.glb", "--clip", shot], &moments).iter().zip(wanted) {
            let [pip, sword] = ["pip", "sword"].map(|name| wanted.bounds(name));
            assert_at(got.bounds("b")[0], pip[0].min(sword[0]), 0.05);
            assert_at(got.bounds("b")[1], pip[1].max(sword[1]), 0.05);
        }
    }
}

#[test]
fn loops_and_the_only_skinned_figure_are_named_for_engines_unless_the_old_names_are_asked_for() {
    let folder = Folder::with_script(ARMED);
    assert_eq!(Baked::of(&folder, &["main.lua", "--loop", "wa?e"]).names("animations"), ["walk-loop", "wave-loop"]);
    let baked = Baked::of(&folder, &["main.lua"]);
    assert_eq!(baked.names("animations"), ["walk-loop", "wave"]);
    assert!(baked.names("nodes").contains(&"pelvis"));
    folder.write("first.glb", folder.read("b.glb"));
    assert_eq!(Baked::of(&folder, &["first.glb"]).names("animations"), ["walk-loop", "wave"]);
    let old = Baked::of(&folder, &["main.lua", "--legacy-names"]);
    assert_eq!(old.names("animations"), ["walk", "wave"]);
    assert!(old.names("nodes").contains(&"pip.pelvis"));
}

#[test]
fn a_file_of_animation_alone_has_bones_and_no_meshes() {
    let folder = Folder::with_script(ARMED);
    let baked = Baked::of(&folder, &["main.lua", "--animation-only"]);
    assert!(["meshes", "materials", "images"].iter().all(|list| baked.json.get(list).is_none()));
    let [got] = &folder.sample(&["b.glb", "--clip", "wave"], &[0.7])[..] else { panic!() };
    assert_at(got.at("b.wrist_R"), folder.sample(&["main.lua", "--shot", "wave"], &[0.7])[0].at("pip.wrist_R"), 2e-3);
    assert_says(&folder.fails(&["export", "main.lua", "--animation-only", "-o", "b.json"]), &["for GLB"]);
}

/// What it prints, which must have no error in it.
#[track_caller]
fn godot(folder: &Folder, arguments: &[&str]) -> String {
    let mut godot = Command::new(project_file(".ci/tools/godot/godot"));
    godot.args(["--headless", "--path"]).arg(folder.path("game")).args(arguments);
    for variable in ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"] {
        godot.env(variable, folder.path("home"));
    }
    let output = godot.output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && !said.contains("ERROR"), "{said}");
    said
}

#[test]
#[ignore = "needs Godot: run .ci/setup.d/godot.sh"]
fn godot_imports_baked_models_and_sprite_frames() {
    let folder = Folder::with_script(ARMED);
    folder.write("game/project.godot", "config_version=5\n");
    folder.write("game/report.gd", std::fs::read(project_file("tests/engines/report.gd")).unwrap());
    folder.ok(&["export", "main.lua", "-o", "game/hero.glb"]);
    folder.ok(&["export", "main.lua", "--animation-only", "-o", "game/moves.glb"]);
    folder.ok(&["sheet", "main.lua", "--godot", "--size", "32", "--fps", "4", "-o", "game/sheet.png"]);
    let mut smooth = Gltf::triangle();
    smooth.primitive()["attributes"]["NORMAL"] = smooth.floats("VEC3", &[0.0, 0.0, 1.0].repeat(3)).into();
    smooth.primitive()["targets"] = json!([{ "POSITION": 0, "NORMAL": 0 }]);
    folder.write("smooth.glb", smooth.glb());
    folder.ok(&["export", "smooth.glb", "-o", "game/morphs.glb"]);
    godot(&folder, &["--import"]);
    let said = godot(&folder, &["--script", "report.gd"]);
    let report: Value = serde_json::from_str(said.lines().find(|line| line.starts_with('{')).unwrap()).unwrap();

    let wrist = folder.sample(&["main.lua", "--shot", "wave"], &[0.5])[0].at("pip.wrist_R");
    for model in ["hero", "moves"] {
        assert_eq!(report[model]["loops"], json!({ "walk": true, "wave": false }), "{model}");
        assert_at(crate::support::point(&report[model]["wrist"]), wrist, 0.01);
    }
    assert_eq!(report["hero"]["sword_bone"], "wrist_R");
    let sheet: Value = serde_json::from_slice(&folder.read("game/sheet.json")).unwrap();
    for (name, loops) in [("walk", true), ("wave", false)] {
        let frames = sheet["animations"][name].as_array().unwrap().len();
        assert_eq!(report["sheet"][name], json!({ "frames": frames, "loops": loops, "size": [32, 32] }));
    }
}
