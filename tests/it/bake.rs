//! `limber export`. What is written is read back, by Limber's own readers and by independent ones.

use std::process::Command;

use serde_json::{Value, json};

use crate::gltf_support::corpus;
use crate::support::{Folder, Sample, assert_at, assert_near, assert_says, point, project_file, times};

const STUDIO: &str = r#"
local gait, pip = require "limber.gait", require("limber.humanoid") {}
local kick = emote { poses = { { 0, {} }, { 0.2, { arm_R = { rx = -80, stretch = 0.4 }, body = { squash = 0.1 } }, ease = "step" }, { 0.5, {} }, { 0.7, {} } } }
shot { name = "walk", duration = 1.3, actor { name = "pip", figure = pip, play = gait.walk {}, layers = { { kick, start = 0.3 } }, ry = 30, scale = 2 } }
shot {
  name = "reach", duration = 1,
  actor { name = "pip", figure = pip, ik = { { limb = "arm_L", target = { { 0, { 0.3, 0.6, 0.1 } }, { 1, { 0.2, 0.9, 0.2 } } } } } },
  prop { name = "ball", shape = sphere { radius = 0.1 }, position = { 0.2, 0.5, 0 }, visible = { { 0, false }, { 0.5, true } } },
}
"#;

#[track_caller]
fn assert_same_joints(got: &Value, wanted: &Value, tolerance: f64) {
    let joints = wanted["joints"].as_object().unwrap();
    assert!(joints.len() > 1);
    joints.iter().for_each(|(name, at)| assert_at(point(&got["joints"][name]), point(at), tolerance));
}

fn only(sample: &Sample) -> &Value {
    sample.0.as_object().unwrap().values().next().unwrap()
}

#[test]
fn a_glb_holds_each_shot_between_frames_too() {
    let folder = Folder::with_script(STUDIO);
    let notes = String::from_utf8(folder.run(&["export", "main.lua", "-o", "all.glb"]).stderr).unwrap();
    assert_says(&notes, &["camera", "events"]);
    let moments = times(1.0, 37.0);
    for (name, size) in [("walk", 2.0), ("reach", 1.0)] {
        let wanted = folder.sample(&["main.lua", "--shot", name], &moments);
        for (got, wanted) in folder.sample(&["all.glb", "--clip", name], &moments).iter().zip(&wanted) {
            assert_same_joints(only(got), &wanted.0["pip"], 1e-3 * size);
            assert_near(got.bounds("all")[1].y, wanted.bounds("pip")[1].y, 2e-3 * size);
        }
    }
    folder.ok(&["export", "main.lua", "--jobs", "1", "-o", "again.glb"]);
    assert!(folder.read("all.glb") == folder.read("again.glb"));
}

#[test]
fn a_glb_keeps_colors_morphs_and_hiding() {
    let folder = Folder::with_script(
        "local slab = mesh { vertices = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }, faces = { { 1, 2, 3 } }, color = '#3080c0',
           morphs = { wide = { { 0, 0, 0 }, { 3, 0, 0 }, { 0, 1, 0 } } } }
         shot { duration = 2, actor { name = 'slab', figure = slab, play = clip { tracks = { morphs = { wide = { { 0, 0 }, { 1, 1 } } } } },
           visible = { { 0, true }, { 1.5, false } } } }",
    );
    folder.ok(&["export", "main.lua", "-o", "slab.glb"]);
    let widths: Vec<f64> =
        folder.sample(&["slab.glb"], &[0.5, 1.49, 1.51]).iter().map(|sample| sample.bounds("slab")[1].x).collect();
    widths.iter().zip([2.0, 3.0, 0.0]).for_each(|(&got, wanted)| assert_near(got, wanted, 1e-4));
    folder.ok(&[
        "render", "slab.glb", "--style", "flat", "--view", "front", "--at", "1", "--size", "64", "-o", "slab.png",
    ]);
    assert!(folder.picture("slab.png").pixels().filter(|pixel| pixel.0 == [0x30, 0x80, 0xc0, 255]).count() > 100);
}

#[test]
fn a_bvh_holds_one_actor_at_its_frames() {
    let folder = Folder::with_script(STUDIO);
    assert_says(&folder.fails(&["export", "main.lua", "-o", "all.bvh"]), &["one motion", "{shot}"]);
    let notes =
        String::from_utf8(folder.run(&["export", "main.lua", "--fps", "20", "-o", "{shot}.bvh"]).stderr).unwrap();
    assert_says(&notes, &["no meshes", "not 'ball'", "squash"]);
    let moments = times(1.3, 20.0);
    for (got, wanted) in
        folder.sample(&["walk.bvh"], &moments).iter().zip(folder.sample(&["main.lua", "--shot", "walk"], &moments))
    {
        assert_same_joints(only(got), &wanted.0["pip"], 1e-4);
    }
}

#[test]
fn json_channels_are_local_and_constant_ones_are_single() {
    let folder = Folder::with_script(
        "shot { name = 'swing', fps = 2, actor { name = 'arm', position = { 0, 0, 3 },
           figure = skeleton { { 'shoulder' }, { 'elbow', parent = 'shoulder', offset = { 1, 0, 0 } } },
           play = clip { tracks = { shoulder = { rz = { { 0, 0 }, { 1, 120 } } } }, events = { { 0.5, 'half' } } } } }",
    );
    folder.ok(&["export", "main.lua", "-o", "swing.json"]);
    let shot = &serde_json::from_slice::<Value>(&folder.read("swing.json")).unwrap()["shots"][0];
    let actor = &shot["actors"][0];
    assert_eq!([&shot["times"], &actor["translation"]], [&json!([0.0, 0.5, 1.0]), &json!([[0.0, 0.0, 3.0]])]);
    assert_eq!(actor["events"], json!([{ "t": 0.5, "name": "half" }]));
    assert_at(point(&actor["joints"][0]["rotation"][1]), [0.0, 0.0, 0.5], 1e-6);
    assert_eq!(
        [&actor["joints"][1]["parent"], &actor["joints"][1]["translation"]],
        [&json!("shoulder"), &json!([[1.0, 0.0, 0.0]])]
    );
}

#[test]
fn inputs_are_not_overwritten_and_endings_are_known() {
    let folder = Folder::with_script("shot { actor { figure = skeleton { { 'root' } } } }");
    folder.ok(&["export", "main.lua", "-o", "still.glb"]);
    assert_says(&folder.fails(&["export", "still.glb", "-o", "still.glb"]), &["one of the inputs"]);
    assert_says(&folder.fails(&["export", "main.lua", "-o", "still.fbx"]), &[".glb, .bvh or .json"]);
}

fn node(folder: &Folder, arguments: &[&str]) -> Vec<u8> {
    let mut node = Command::new("node");
    let output = node
        .args(arguments)
        .env("THREE_DIR", project_file(".ci/tools/gltf"))
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
#[ignore = "needs LIMBER_CORPUS, three.js and gltf-validator: run .ci/setup.d/baking.sh"]
fn the_validator_and_three_js_agree_on_the_corpus() {
    let folder = Folder::with_script(STUDIO);
    let (take, knight) = (corpus("bvh/cmu_02_01_walk.bvh"), corpus("gltf/Knight.glb"));
    let play = "retarget { take.clips[1], from = take }";
    folder.write(
        "mocap.lua",
        format!("local take = import [[{take}]] shot {{ actor {{ figure = import [[{knight}]], play = {play} }} }}"),
    );
    let [robot, fox, man] = ["RobotExpressive", "Fox", "CesiumMan"].map(|name| corpus(&format!("gltf/{name}.glb")));
    let cases: [(&[&str], &str); 8] = [
        (&["main.lua", "--shot", "walk"], "out.glb"),
        (&["main.lua", "--shot", "reach"], "out.glb"),
        (&["mocap.lua"], "out.glb"),
        (&[&robot, "--clip", "Dance"], "out.glb"),
        (&[&fox, "--clip", "Run"], "out.glb"),
        (&[&man], "out.glb"),
        (&[&take], "out.glb"),
        (&["mocap.lua", "--fps", "480"], "out.bvh"),
    ];
    for (input, file) in cases {
        folder.ok(&[&["export", "-o", file], input].concat());
        if file.ends_with("glb") {
            let errors =
                node(&folder, &[&project_file("tests/engines/validate.mjs"), &project_file(".ci/tools/gltf"), file]);
            assert_eq!(String::from_utf8_lossy(&errors).trim(), "[]", "{input:?}");
        }
        node(&folder, &[&corpus("make_expected.mjs"), file, "three"]);
        let three: Value = serde_json::from_slice(&folder.read(&format!("three/{file}.json"))).unwrap();
        let found = three["clips"][0]["samples"].as_array().unwrap();
        let moments: Vec<f64> = found.iter().map(|sample| sample["t"].as_f64().unwrap()).collect();
        for (got, wanted) in found.iter().zip(folder.sample(input, &moments)) {
            let wanted = wanted.0.get("pip").unwrap_or(only(&wanted));
            assert_same_joints(got, wanted, 1e-3 * point(&wanted["bounds"][0]).distance(point(&wanted["bounds"][1])));
        }
    }
}
