//! JSON sheets of proportions.

use serde_json::{Value, json};

use crate::gltf_support::corpus;
use crate::support::{Folder, assert_at, assert_near, assert_says};

pub fn lengths() -> Value {
    json!({ "skeleton": {
        "head": 0.3, "neck": 0.1, "torso": { "length": 0.5 }, "shoulder_gap": 0.05, "shoulder_half_width": 0.2,
        "hip_half_width": 0.1, "upper_arm": 0.3, "forearm": 0.25, "palm": 0.1, "thigh": 0.5, "shin": 0.4, "foot": 0.2,
        "finger": { "length": 0.1, "segments": [0.3, 0.2] },
    } })
}

fn folder(sheet: &Value) -> Folder {
    let walk = "shot { actor { name = 's', figure = import 's.json', play = require('limber.gait').walk {} } }";
    let folder = Folder::with_script(walk);
    folder.write("s.json", sheet.to_string());
    folder
}

#[test]
fn lengths_alone_make_a_figure_that_walks_soundly() {
    let folder = folder(&lengths());
    let rest = &folder.sample(&["s.json"], &[0.0])[0];
    assert_at(rest.at("s.toe_R"), [-0.1, 0.0, 0.2], 1e-6);
    assert_at(rest.at("s.shoulder_L"), [0.2, 1.35, 0.0], 1e-6);
    assert_near(rest.at("s.index1_L").distance(rest.at("s.index2_L")), 0.06, 1e-6);
    assert_near(rest.bounds("s")[0].y, 0.0, 1e-4);
    assert_near(rest.bounds("s")[1].y, 1.8, 1e-4);
    folder.ok(&["check", "main.lua"]);
}

#[test]
fn what_is_changed_is_said() {
    let mut sheet = lengths();
    let joints = json!({ "shoulder_L": [-0.25, 1.3, 0], "shoulder_R": [0.25, 1.3, 0], "elbow_L": [-0.65, 1.3, 0] });
    sheet["rest_pose"] = json!({ "joints": joints });
    let folder = folder(&sheet);
    assert_at(folder.sample(&["s.json"], &[0.0])[0].at("s.elbow_L"), [0.65, 1.3, 0.0], 1e-6);
    let notes = String::from_utf8(folder.run(&["info", "s.json"]).stderr).unwrap();
    assert_says(&notes, &["mirrored", "sum to 0.50", "upper_arm is 0.3, but elbow_L makes it 0.400"]);
}

#[test]
fn faults_name_their_field() {
    for (value, message) in [(json!(-1), "skeleton.thigh: expected a length"), (Value::Null, "nor skeleton.thigh")] {
        let mut sheet = lengths();
        sheet["skeleton"]["thigh"] = value;
        assert_says(&folder(&sheet).fails(&["info", "s.json"]), &["s.json", message]);
    }
    assert_says(&folder(&json!({ "frames": [] })).fails(&["info", "s.json"]), &["not a skeleton sheet"]);
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn a_published_sheet_of_the_corpus_walks() {
    let folder = folder(&serde_json::from_slice(&std::fs::read(corpus("spec/four_heads.json")).unwrap()).unwrap());
    assert_at(folder.sample(&["s.json"], &[0.0])[0].at("s.wrist_L"), [0.6, 1.75, 0.0], 1e-5);
    assert_says(&String::from_utf8_lossy(&folder.run(&["info", "s.json"]).stderr), &["mirrored", "0.84"]);
    folder.ok(&["check", "main.lua"]);
}
