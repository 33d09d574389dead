//! A model's clips on other rigs, mirrored, travelling, and on uneven ground.

use glam::DVec3;

use crate::model_support::notes;
use crate::rig_support::Model;
use crate::support::{Folder, assert_at, assert_near, assert_says, sample, times};

/// In a second the left arm rises from level to straight up, and the hips go 1 ahead and 0.2 to the left.
fn raising(model: Model, unit: f32) -> Model {
    let hips = [[0.0, 0.95, 0.0], [0.2, 0.95, 1.0]].map(|point| point.map(|along| along * unit));
    model.turning("up", "LeftArm", DVec3::Z, &[(0.0, 0.0), (1.0, 90.0)]).moving(
        "up",
        "Hips",
        &[(0.0, hips[0]), (1.0, hips[1])],
    )
}

fn borrowing(target: &Model, source: &Model) -> Folder {
    let folder = target.acting("play = import('s.glb').clips.up");
    folder.write("s.glb", source.glb());
    folder
}

#[test]
fn a_clip_in_other_units_and_another_namespace_is_fitted() {
    let source = raising(Model::person().scaled([100.0; 3]), 100.0).renamed(|name| format!("take1:{name}"));
    let pose = &borrowing(&Model::person(), &source).sample(&["main.lua"], &[1.0])[0];
    assert_at(pose.at("a.LeftHand"), [0.4, 1.95, 1.0], 1e-4);
}

#[test]
fn a_figure_keeps_its_own_proportions_under_anothers_clip() {
    let source = raising(Model::person(), 1.0).moving("up", "LeftHand", &[(0.0, [0.3, 0.0, 0.0])]);
    let mut target = Model::person();
    target.bone("LeftHand").at.x = 1.0;
    assert_at(borrowing(&target, &source).sample(&["main.lua"], &[1.0])[0].at("a.LeftHand"), [0.4, 2.15, 1.0], 1e-4);
}

#[test]
fn a_missing_bone_is_noted_and_its_turn_is_passed_on() {
    let source = raising(Model::person(), 1.0).turning("up", "Spine", DVec3::Y, &[(0.0, 90.0)]);
    let folder = borrowing(&Model::person().without("Spine"), &source);
    assert_at(folder.sample(&["main.lua"], &[0.0])[0].at("a.LeftHand"), [0.0, 1.35, -0.8], 1e-4);
    assert_says(&notes(&folder, "main.lua"), &["'Spine'", "skipped"]);
    let stranger = Model::person().renamed(|name| format!("{name}Bone"));
    assert_says(&borrowing(&stranger, &source).fails(&["info", "main.lua"]), &["main.lua:2", "'Hips'", "retarget {"]);
}

#[test]
fn a_file_of_motion_alone_may_key_only_two_joints() {
    let mut source = raising(Model::person(), 1.0);
    source.has_no_mesh = true;
    let folder =
        Model::person().acting("play = retarget { import('s.glb').clips.up, from = import 's.glb', avoid = false }");
    folder.write("s.glb", source.glb());
    let pose = &folder.sample(&["main.lua"], &[1.0])[0];
    assert_at(pose.at("a.LeftHand") - pose.at("a.LeftArm"), [0.0, 0.6, 0.0], 0.01);
}

#[test]
fn a_models_clip_mirrors_by_names_or_by_places() {
    let by_number = |name: &str| name.replace("Left", "x1").replace("Right", "x2");
    for (model, hand) in
        [(raising(Model::person(), 1.0), "RightHand"), (raising(Model::person(), 1.0).renamed(by_number), "x2Hand")]
    {
        let pose = &model.acting("play = clip { m.clips.up, mirror = true }").sample(&["main.lua"], &[1.0])[0];
        assert_at(pose.at(&format!("a.{hand}")), [-0.4, 1.95, 1.0], 1e-4);
    }
}

#[test]
fn a_written_clip_mirrors_on_a_models_own_names() {
    let fields = "play = clip { mirror = true, poses = { { 0, { LeftArm = { rz = 90 } } } } }";
    assert_at(
        Model::person().acting(fields).sample(&["main.lua"], &[0.0])[0].at("a.RightHand"),
        [-0.2, 1.95, 0.0],
        1e-4,
    );
}

#[test]
fn travel_goes_on_through_sequences_and_repeats_and_in_place_removes_it() {
    let hips = |fields: &str, time: f64| {
        raising(Model::person(), 1.0).acting(fields).sample(&["main.lua"], &[time])[0].at("a.Hips")
    };
    assert_at(hips("play = sequence { m.clips.up, m.clips.up }", 1.5), [0.3, 0.95, 1.5], 1e-3);
    assert_at(hips("play = clip { m.clips.up, times = 3 }", 2.5), [0.5, 0.95, 2.5], 1e-3);
    assert_at(hips("play = m.clips.up, in_place = true", 0.7), [0.0, 0.95, 0.0], 1e-3);
}

#[test]
fn a_fall_is_no_travel() {
    // It goes over backward about its ankles, which stay where they are.
    let model = Model::person().turning("fall", "Hips", DVec3::X, &[(0.0, 0.0), (1.0, -90.0)]).moving(
        "fall",
        "Hips",
        &[(0.0, [0.0, 0.95, 0.0]), (1.0, [0.0, 0.1, -0.85])],
    );
    let pose = &model.acting("play = m.clips.fall, in_place = true").sample(&["main.lua"], &[1.0])[0];
    assert_at(pose.at("a.Hips"), [0.0, 0.1, -0.85], 1e-4);
}

#[test]
fn clips_that_sit_down_and_stay_seated_join_as_they_were_made() {
    // The hips go back by 0.6, and the feet follow by a third of that.
    let seat = [0.0, 0.85, -0.6];
    let mut model = Model::person().moving("down", "Hips", &[(0.0, [0.0, 0.95, 0.0]), (1.0, seat)]);
    model = model.moving("stay", "Hips", &[(0.0, seat), (1.0, seat)]);
    for leg in ["LeftUpLeg", "RightUpLeg"] {
        model = model.turning("down", leg, DVec3::X, &[(0.0, 0.0), (1.0, -25.0)]);
    }
    let poses = model.acting("play = sequence { m.clips.down, m.clips.stay }").sample(&["main.lua"], &[1.5]);
    assert_at(poses[0].at("a.Hips"), seat.map(f64::from), 1e-4);
}

#[test]
fn a_body_that_lies_down_lies_along_a_slope() {
    let model = Model::person().turning("lie", "Hips", DVec3::X, &[(0.0, -90.0), (1.0, -90.0)]);
    let model = model.moving("lie", "Hips", &[(0.0, [0.0, 0.1, 0.0]), (1.0, [0.0, 0.1, 0.0])]);
    let script = "local m = import 'm.glb'
        shot { ground { height = function(x, z) return -0.3 * z end }, actor { name = 'a', figure = m, play = m.clips.lie } }";
    let pose = &model.folder(script).sample(&["main.lua"], &[0.5])[0];
    let back = pose.at("a.Head") - pose.at("a.Hips");
    assert_near(back.y / back.z, -0.3, 1e-3);
}

#[test]
fn a_gait_clears_every_step_up_and_down() {
    for heights in ["0.06 * i", "0.42 - 0.06 * i"] {
        let script = format!(
            "local stairs = {{}}
             for i = 0, 6 do
               local height = 0.1 + {heights}
               stairs[i + 1] = prop {{ shape = box {{ size = {{ 1.5, height, 0.5 }} }}, position = {{ 0, height / 2, 0.5 * i }} }}
             end
             shot {{ duration = 3, ground {{ stairs }},
               actor {{ figure = require 'limber.humanoid' {{}}, play = require 'limber.gait'.walk {{}} }} }}"
        );
        Folder::with_script(&script).ok(&["check", "main.lua"]);
    }
}

#[test]
fn a_models_clip_stands_on_a_slope() {
    let model = Model::person().moving("stand", "Hips", &[(0.0, [0.0, 0.95, 0.0]), (1.0, [0.0, 0.95, 0.0])]);
    let script = "local m = import 'm.glb'
        shot { ground { height = function(x) return 1 + 0.3 * x end }, actor { name = 'a', figure = m, play = m.clips.stand } }";
    let pose = &model.folder(script).sample(&["main.lua"], &[0.5])[0];
    // An ankle is 0.1 from its sole, along the slope's normal.
    let over = 0.1 * 1f64.hypot(0.3);
    assert_at(pose.at("a.LeftFoot"), [0.1, 1.03 + over, 0.0], 2e-3);
    assert_at(pose.at("a.RightFoot"), [-0.1, 0.97 + over, 0.0], 2e-3);
}

#[test]
fn a_retargeted_walk_climbs_stairs_made_of_props() {
    let script = "local stairs = {}
        for i = 1, 12 do
          stairs[i] = prop { shape = box { size = { 2, 0.1 * i, 0.5 } }, position = { 0, 0.05 * i, 0.25 + 0.5 * i } }
        end
        local m = import 'm.glb'
        local walk = retarget { clip { require 'limber.gait'.walk {}, times = 3 }, from = m }
        shot { ground { stairs }, actor { name = 'a', figure = m, play = walk } }";
    let folder = Model::person().folder(script);
    let ankles: Vec<DVec3> =
        folder.sample(&["main.lua"], &times(3.0, 50.0)).iter().map(|pose| pose.at("a.LeftFoot")).collect();
    let standing: Vec<&[DVec3]> = ankles.windows(2).filter(|pair| pair[0].distance(pair[1]) < 1e-4).collect();
    assert!(standing.len() > 20 && standing[standing.len() - 1][0].y > 0.5);
    for ankle in standing.iter().map(|pair| pair[0]) {
        // Heel and toe are on one tread.
        let [heel, toe] = [-0.05, 0.2].map(|along| ((ankle.z + along) / 0.5).floor().max(0.0));
        assert_eq!(heel, toe);
        assert_near(ankle.y, 0.1 + 0.1 * toe, 3e-3);
    }
    folder.ok(&["check", "main.lua"]);
}

#[test]
fn things_fall_onto_a_ground_of_props_which_cannot_move() {
    let script = |position: &str| {
        format!(
            "shot {{ duration = 2, ground {{ prop {{ shape = box {{ size = {{ 2, 1, 2 }} }}, position = {position} }} }},
               rigid {{ name = 'ball', shape = sphere {{ radius = 0.1 }}, position = {{ 0, 1.3, 0 }} }} }}"
        )
    };
    assert_near(sample(&script("{ 0, 0.5, 0 }"), &[2.0])[0].at("ball").y, 1.1, 0.01);
    let moving = Folder::with_script(&script("{ { 0, { 0, 0, 0 } }, { 1, { 0, 1, 0 } } }"));
    assert_says(&moving.fails(&["info", "main.lua"]), &["main.lua:1", "cannot move"]);
}
