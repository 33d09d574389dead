//! Imported animals, and what `import` can be told of any rig.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3};
use serde_json::json;

use crate::gltf_support::corpus;
use crate::rig_support::Model;
use crate::support::{Folder, Sample, assert_at, assert_near, assert_says, times};

const HILLS: &str =
    "ground { height = function(x, z) return 0.25 * math.sin(0.9 * z) + 0.15 * math.sin(1.3 * x + 0.5 * z) end }";

fn dog() -> Model {
    Model::animal(&[0.4, -0.4])
}

#[test]
fn legs_back_neck_and_tail_are_found_whichever_way_it_faces() {
    for quarters in 0..4 {
        let mut model = dog();
        model.turn = DQuat::from_rotation_y(FRAC_PI_2 * f64::from(quarters));
        let folder = model.acting("");
        let report = folder.json(&["info", "m.glb", "--json"]);
        assert_eq!(
            report["limbs"][3],
            json!({ "name": "leg_BR", "joints": ["Right1x0", "Right1x1", "Right1x2", "Right1x3"] })
        );
        assert_eq!(
            report["animal_roles"],
            json!({ "pelvis": "s1", "chest": "s0", "neck": "n", "head": "head", "tail": "t1" })
        );
        assert_at(folder.sample(&["main.lua"], &[0.0])[0].at("a.head"), [0.0, 1.0, 0.75], 1e-5);
    }
}

/// The furthest that a joint moves in any span for which its leg is planted flat: the middle of each stance.
fn slide(poses: &[Sample], joint: &str) -> f64 {
    let path: Vec<DVec3> = poses.iter().map(|pose| pose.at(joint)).collect();
    let slow: Vec<bool> = path.windows(2).map(|pair| pair[0].distance(pair[1]) < 5e-4).collect();
    let mut start = 0;
    let mut slides = Vec::new();
    for run in slow.chunk_by(|a, b| a == b) {
        if run[0] && run.len() > 10 {
            slides.push(path[start + run.len() / 4].distance(path[start + 3 * run.len() / 4]));
        }
        start += run.len();
    }
    assert!(slides.len() > 1, "{joint} never stands still");
    slides.into_iter().fold(0.0, f64::max)
}

#[test]
fn four_legs_and_six_walk_over_hills_and_bend_their_hocks() {
    for model in [dog(), Model::animal(&[0.6, 0.0, -0.6])] {
        let script = format!(
            "shot {{ duration = 4, {HILLS}, actor {{ name = 'a', figure = import 'm.glb', play = require 'limber.gait'.walk {{}} }} }}"
        );
        let folder = model.folder(&script);
        folder.ok(&["check", "main.lua"]);
        let poses = folder.sample(&["main.lua"], &times(4.0, 100.0));
        assert!(slide(&poses, "a.Left1x3") < 7e-4);
        let shanks = poses.iter().map(|pose| pose.at("a.Left1x1").distance(pose.at("a.Left1x3")));
        assert!(shanks.clone().fold(0.0, f64::max) - shanks.fold(1.0, f64::min) > 0.02);
    }
}

#[test]
fn a_body_rolls_with_a_side_slope() {
    let script = "shot { duration = 1, ground { height = function(x) return 0.3 * x end },
        actor { name = 'a', figure = import 'm.glb', play = require 'limber.gait'.walk { sway = 0 } } }";
    let pose = &dog().folder(script).sample(&["main.lua"], &[0.5])[0];
    let across = pose.at("a.Left0x0") - pose.at("a.Right0x0");
    assert_near(across.y.atan2(across.x), 0.7 * 0.3f64.atan(), 0.01);
}

#[test]
fn one_animals_motion_plays_on_another_with_as_many_legs() {
    let source = dog().turning("nod", "n", DVec3::X, &[(0.0, 30.0)]).moving("nod", "s1", &[(0.0, [0.0, 0.8, 0.6])]);
    let fields = "play = retarget { import('s.glb').clips.nod, from = import 's.glb' }";
    let folder = dog().scaled([2.0; 3]).renamed(|name| format!("big_{name}")).acting(fields);
    folder.write("s.glb", source.glb());
    let pose = &folder.sample(&["main.lua"], &[0.0])[0];
    assert_at(pose.at("a.big_Left0x3"), [0.3, 0.1, 2.8], 1e-3);
    assert_at(
        pose.at("a.big_head") - pose.at("a.big_n"),
        DQuat::from_rotation_x(30f64.to_radians()) * DVec3::new(0.0, 0.2, 0.3),
        1e-3,
    );

    for (other, words) in
        [(Model::animal(&[0.6, 0.0, -0.6]), "from 4 legs to 6"), (Model::person(), "an animal with 4 legs")]
    {
        let folder = other.acting(fields);
        folder.write("s.glb", source.glb());
        assert_says(&folder.fails(&["info", "main.lua"]), &["main.lua:2", words]);
    }
}

#[test]
fn import_takes_limbs_sockets_springs_and_expressions() {
    let mut model = dog();
    model.turn = DQuat::from_rotation_y(2.0 * FRAC_PI_2);
    let script = "local m = import('m.glb', { facing = '-z', height = 2.2,
          limbs = { leg_FL = { 'Left0x1', 'Left0x2', 'Left0x3' } }, springs = { 't1' },
          sockets = { mouth = { joint = 'head', at = { 0, 0, 0.1 } } },
          expressions = { mood = { proud = { n = { 0, 90, 0 } } } } })
        shot { duration = 1, prop { name = 'bone', shape = sphere { radius = 0.01 } },
          actor { name = 'a', figure = m, hold = { { 'bone', at = 'mouth' } },
            position = { { 0, { 0, 0, 0 } }, { 0.5, { 0, 0, 0 } }, { 0.6, { 1, 0, 0 } } },
            play = clip { poses = { { 0, {} }, { 0.4, { mood = 'proud' } } } } } }";
    let folder = model.folder(script);
    let limbs = &folder.json(&["info", "main.lua", "--json"])["shots"][0]["actors"][1]["limbs"];
    assert_eq!((limbs.as_array().unwrap().len(), &limbs[0]["joints"][0]), (4, &json!("Left0x1")));
    let poses = folder.sample(&["main.lua"], &[0.0, 0.45, 0.6]);
    assert_at(poses[0].at("bone"), [0.0, 2.0, 1.6], 1e-4);
    assert_at(poses[1].at("bone"), [0.4, 2.0, 1.2], 1e-4);
    assert!(poses[2].at("a.t2").x < 0.9);
}

#[test]
fn mistakes_in_what_import_is_told_are_placed() {
    let fails =
        |options: &str| dog().folder(&format!("import('m.glb', {{\n{options} }})")).fails(&["info", "main.lua"]);
    assert_says(&fails("facing = 'up'"), &["main.lua:", "-z"]);
    assert_says(&fails("sockets = { mouth = { joint = 'haed' } }"), &["main.lua:", "did you mean 'head'"]);
    assert_says(&fails("limbs = { leg = { 't1', 'n', 'head' } }"), &["main.lua:", "'n' is not below 't1'"]);
}

#[test]
#[ignore = "needs the corpus"]
fn the_fox_of_the_corpus_walks_over_hills_without_sliding() {
    let fox = corpus("rigs/fox-animations.glb");
    let script = format!(
        "shot {{ duration = 5, {HILLS}, actor {{ name = 'a', figure = import '{fox}', play = require 'limber.gait'.walk {{}} }} }}"
    );
    let folder = Folder::with_script(&script);
    folder.ok(&["check", "main.lua"]);
    let poses = folder.sample(&["main.lua"], &times(5.0, 100.0));
    for joint in ["Front_Leg_Tip_L", "Front_Leg_Tip_R", "Back_Leg_Tip_L", "Back_Leg_Tip_R"] {
        // Its shortest leg is 0.77.
        let slide = slide(&poses, &format!("a.{joint}"));
        println!("{joint}: {:.4}% of a leg", 100.0 * slide / 0.77);
        assert!(slide < 0.001 * 0.77);
    }
}
