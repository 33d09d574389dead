//! Imported humanoids of odd builds: their trees, hands, touches and facing.

use std::f64::consts::PI;

use glam::{DQuat, DVec3};

use crate::gltf_support::corpus;
use crate::model_support::notes;
use crate::rig_support::Model;
use crate::support::{Folder, Sample, assert_at, assert_near, assert_says, times};

const FINGERS: [&str; 4] = ["HandThumb", "HandIndex", "HandMiddle", "HandPinky"];

fn pose(model: &Model, fields: &str) -> Sample {
    model.acting(fields).sample(&["main.lua"], &[0.0]).remove(0)
}

/// From the knuckle to the tip of a left finger, which is 0.09 when it is straight.
fn span(pose: &Sample, finger: &str) -> DVec3 {
    pose.at(&format!("a.Left{finger}4")) - pose.at(&format!("a.Left{finger}1"))
}

#[test]
fn hand_shapes_work_on_fingers_found_by_name_or_by_place() {
    for names @ [thumb, index, middle, _] in [FINGERS, ["a", "b", "c", "d"]] {
        let model = Model::person().with_fingers(names);
        let shaped =
            |name: &str| pose(&model, &format!("play = clip {{ poses = {{ {{ 0, {{ hand_L = '{name}' }} }} }} }}"));
        let point = shaped("point");
        assert_at(span(&point, index), [0.09, 0.0, 0.0], 0.002);
        // The palm faces down, and the three bones are bent 80°, 175° and 230° toward it.
        let bones =
            [80f64, 175.0, 230.0].map(|angle| DVec3::new(angle.to_radians().cos(), -angle.to_radians().sin(), 0.0));
        assert_at(span(&point, middle), bones.iter().sum::<DVec3>() * 0.03, 0.008);
        assert!(span(&shaped("thumbs_up"), thumb).z > 0.075);
        assert!(span(&shaped("fist"), thumb).z < 0.0);
    }
}

#[test]
fn retarget_carries_fingers_to_another_hand_and_mirrors_them() {
    let model = Model::person().with_fingers(FINGERS);
    let pointing = |side: &str, mirror: bool| {
        let clip = format!("emote {{ poses = {{ {{ 0, {{ hand_{side} = 'point' }} }} }} }}");
        pose(&model, &format!("play = retarget {{ {clip}, from = require 'limber.humanoid' {{}}, mirror = {mirror} }}"))
    };
    for pose in [pointing("L", false), pointing("R", true)] {
        assert_near(span(&pose, "HandIndex").length(), 0.09, 0.003);
        assert!(span(&pose, "HandMiddle").length() < 0.05);
    }
}

#[test]
fn fingers_close_on_what_is_held_and_no_further() {
    let nearest = |radius: f64, options: &str| {
        let script = format!(
            "shot {{ prop {{ name = 'ball', shape = sphere {{ radius = {radius} }} }},
               actor {{ name = 'a', figure = import 'm.glb', hold = {{ {{ 'ball', at = 'LeftHand', space = 'local',
                 offset = {{ 0.09, -0.02 - {radius}, 0 }}, {options} }} }} }} }}"
        );
        let pose = &Model::person().with_fingers(FINGERS).folder(&script).sample(&["main.lua"], &[0.0])[0];
        [3, 4].map(|joint| pose.at(&format!("a.LeftHandMiddle{joint}")).distance(pose.at("ball")) - radius)
    };
    for radius in [0.03, 0.06] {
        // A finger is about 0.011 thick from its bone to its skin.
        assert!(nearest(radius, "").iter().all(|gap| (0.005..0.025).contains(gap)), "{:?}", nearest(radius, ""));
    }
    assert_near(nearest(0.03, "grip = false")[1], 0.1f64.hypot(0.05) - 0.03, 1e-4);
}

#[test]
fn a_realistic_figure_takes_little_of_a_cartoons_swelling() {
    let size = |model: &Model, options: &str| {
        let script = format!(
            "shot {{ actor {{ name = 'a', figure = import('m.glb', {{ {options} }}),
               play = emote {{ cartoon = true, poses = {{ {{ 0, {{ wrist_L = {{ scale = 1.5 }} }} }} }} }} }} }}"
        );
        let pose = &model.folder(&script).sample(&["main.lua"], &[0.0])[0];
        pose.at("a.LeftHand").distance(pose.at("a.LeftHandMiddle1")) / 0.1
    };
    let mut model = Model::person().with_fingers(FINGERS);
    model.bone("Head").boxed([0.0, 1.5, 0.0], [0.1; 3]);
    assert_near(size(&model, ""), 1.05, 1e-3);
    assert_near(size(&model, "cartoon = 0.5"), 1.25, 1e-3);
    model.bone("Head").boxed([0.0, 1.8, 0.0], [0.4; 3]);
    assert_near(size(&model, ""), 1.5, 1e-3);
}

#[test]
fn a_touch_lands_on_the_flat_of_a_square_head_that_a_leaf_bone_carries() {
    let mut model = Model::person();
    let skull = model.bone("Head").flesh.take();
    model.add("Head_leaf", "Head", [0.0, 1.5, 0.0]).flesh = skull;
    let script = "shot { prop { name = 'dot', shape = sphere { radius = 0.01 } },
        actor { figure = import 'm.glb', hold = { { 'dot', at = 'eye_L' } } } }";
    assert_near(model.folder(script).sample(&["main.lua"], &[0.0])[0].at("dot").z, 0.2, 0.012);
}

/// The person with Rigify's names, and its deforming limbs on `holders`: one for the legs, and one for the arms.
fn rigify(holders: [&str; 2]) -> Model {
    let rename = |name: &str| {
        let (side, stem) =
            name.strip_prefix("Left").map_or((".R", name.trim_start_matches("Right")), |stem| (".L", stem));
        let limbs = [
            ("Arm", "upper_arm"),
            ("ForeArm", "forearm"),
            ("Hand", "hand"),
            ("UpLeg", "thigh"),
            ("Leg", "shin"),
            ("Foot", "foot"),
        ];
        let trunk = ["Hips", "Spine", "Chest", "Head"].iter().position(|own| *own == name);
        match trunk {
            Some(0) => "DEF-spine".to_owned(),
            Some(number) => format!("DEF-spine.00{number}"),
            None => format!("DEF-{}{side}", limbs.iter().find(|limb| limb.0 == stem).unwrap().1),
        }
    };
    let mut model = Model::person().renamed(rename);
    model.add("ORG-spine", "", [0.0, 0.95, 0.0]);
    model.add("ORG-spine.002", "ORG-spine", [0.0, 1.2, 0.0]);
    for side in ["L", "R"] {
        model.bone(&format!("DEF-thigh.{side}")).parent = holders[0].to_owned();
        model.bone(&format!("DEF-upper_arm.{side}")).parent = holders[1].to_owned();
    }
    model
}

#[test]
fn a_control_rig_holds_together_and_keeps_its_own_clips() {
    for holders in [["ORG-spine", "ORG-spine.002"], ["", ""]] {
        let model = rigify(holders).moving("apart", "DEF-spine", &[(0.0, [0.0, 0.95, 1.0])]);
        let folder = model.folder("");
        let roles = &folder.json(&["info", "m.glb", "--json"])["roles"];
        assert_eq!(
            [&roles["pelvis"], &roles["chest"], &roles["head"]],
            ["DEF-spine", "DEF-spine.002", "DEF-spine.003"]
        );
        let bowed = &folder.sample(&["m.glb", "--emote", "bow"], &[1.0])[0];
        assert!(bowed.at("m.DEF-spine.003").z > 0.1);
        assert_near(bowed.at("m.DEF-spine.002").distance(bowed.at("m.DEF-upper_arm.L")), 0.25, 1e-4);
        let own = &folder.sample(&["m.glb"], &[0.0])[0];
        assert_at(own.at("m.DEF-spine.003"), [0.0, 1.4, 1.0], 1e-5);
        assert_at(own.at("m.DEF-hand.L"), [0.8, 1.35, 0.0], 1e-5);
    }
}

#[test]
fn limbs_of_one_bone_play_every_emote_and_stay_straight() {
    let mut model = ["Hand", "ForeArm", "Foot", "tLeg"].into_iter().fold(Model::person(), Model::without);
    for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
        model.bone(&format!("{side}Arm")).boxed([0.55 * x, 1.35, 0.0], [0.35, 0.04, 0.04]);
        model.bone(&format!("{side}UpLeg")).boxed([0.1 * x, 0.45, 0.0], [0.06, 0.45, 0.06]);
    }
    model.folder("").ok(&["check", "m.glb", "--emote", "wave,jump,dance,bow"]);
    // The arm is 0.7 long, and the leg shortens as the body comes down.
    let posed = pose(
        &model,
        "play = emote { poses = { { 0, { arm_L = { rz = 90, stretch = 0.3 }, body = { lift = -0.2 } } } } }",
    );
    assert_near(posed.bounds("a")[1].x, 0.9, 1e-3);
    assert_near(posed.bounds("a")[0].y, 0.0, 1e-3);
    assert_near(posed.at("a.LeftUpLeg").y, 0.72, 1e-3);
}

#[test]
fn sides_that_are_named_as_seen_from_the_front_are_exchanged() {
    let swap =
        |name: &str| if name.contains("Left") { name.replace("Left", "Right") } else { name.replace("Right", "Left") };
    let folder = Model::person().renamed(swap).folder("");
    assert_eq!(folder.json(&["info", "m.glb", "--json"])["roles"]["wrist_L"], "RightHand");
    assert_at(folder.sample(&["m.glb"], &[0.0])[0].at("m.RightHand"), [0.8, 1.35, 0.0], 1e-5);
}

#[test]
fn a_model_that_faces_away_is_turned_with_its_clips() {
    let mut model = Model::person().moving("go", "Hips", &[(0.0, [0.0, 0.95, 0.0]), (1.0, [0.0, 0.95, 2.0])]);
    model.turn = DQuat::from_rotation_y(PI);
    assert_says(&notes(&model.folder(""), "m.glb"), &["faces -z", "facing = \"+z\""]);
    let hand = |options: &str| {
        let script = format!(
            "local m = import('m.glb', {{ {options} }}) shot {{ actor {{ name = 'a', figure = m, play = m.clips.go }} }}"
        );
        model.folder(&script).sample(&["main.lua"], &[1.0])[0].at("a.LeftHand")
    };
    assert_at(hand(""), [0.8, 1.35, 2.0], 1e-4);
    assert_at(hand("facing = '+z'"), [-0.8, 1.35, -2.0], 1e-4);
    let as_data = |more: &[&str]| model.folder("").sample(&[&["m.glb"], more].concat(), &[0.0])[0].at("m.LeftFoot").x;
    assert_near(as_data(&[]), -0.1, 1e-4);
    assert_near(as_data(&["--emote", "nod"]), 0.1, 0.02);
    assert_at(hand("facing = '-z', height = 0.9"), [0.4, 0.675, 1.0], 1e-4);
}

#[test]
fn a_weapon_that_lies_in_a_hand_goes_with_it() {
    let mut model = Model::person();
    model.add("Sword", "", [-0.86, 1.35, 0.0]).boxed([-0.86, 1.35, 0.4], [0.01, 0.02, 0.4]);
    let waving = &model.folder("").sample(&["m.glb", "--emote", "idle"], &[0.8])[0];
    assert_near(waving.at("m.Sword").distance(waving.at("m.RightHand")), 0.06, 2e-3);
}

#[test]
fn a_sheet_names_the_weapons_of_a_figure_that_holds_more_than_two() {
    let mut model = Model::person();
    for weapon in ["Sword", "Axe", "Mace"] {
        model.add(weapon, "RightHand", [-0.86, 1.35, 0.0]);
        model.carriers.push(weapon);
    }
    let folder = model.folder("");
    let notes = |more: &[&str]| {
        let output = folder.run(&[&["sheet", "m.glb", "--emote", "idle", "--size", "16"], more].concat());
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    let all = notes(&[]);
    assert!(["Sword", "Axe", "Mace", "--hide"].iter().all(|word| all.contains(word)), "{all}");
    assert!(!notes(&["--hide", "Mace"]).contains("hands hold"));
}

#[test]
fn a_seated_model_rests_on_its_own_seat() {
    let mut model = Model::person();
    model.bone("Hips").boxed([0.0, 0.9, 0.0], [0.3, 0.3, 0.3]);
    assert_near(model.folder("").sample(&["m.glb", "--emote", "sit"], &[0.8])[0].bounds("m")[0].y, 0.0, 0.005);
}

/// The model tipped forward about its toes, held for a second, on arms that reach the floor.
fn plank() -> Model {
    // The shoulder is 1.35 up the body from the toe at z = 0.2, and the wrist 0.6 under it, at a height of 0.03.
    let tilt = (1.35f64.atan2(-0.2) - (0.63 / 1.35f64.hypot(0.2)).asin()).to_degrees();
    let hips = DQuat::from_rotation_x(tilt.to_radians()) * DVec3::new(0.0, 0.95, -0.2);
    let mut model =
        Model::person().moving("plank", "Hips", &[(0.0, hips.as_vec3().into()), (1.0, hips.as_vec3().into())]);
    model = model.turning("plank", "Hips", DVec3::X, &[(0.0, tilt)]);
    for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
        let down = DQuat::from_rotation_x(-tilt.to_radians()) * DQuat::from_rotation_z(-x * PI / 2.0);
        let (axis, angle) = down.to_axis_angle();
        model = model.turning("plank", &format!("{side}Arm"), axis, &[(0.0, angle.to_degrees())]);
    }
    model
}

#[test]
fn hands_that_rest_in_the_source_rest_on_the_floor_whatever_the_arms_length() {
    for arms in [0.7, 1.6] {
        let target = Model::person().scaled([arms, 1.0, 1.0]);
        let folder = target.acting("play = retarget { import('s.glb').clips.plank, from = import 's.glb' }");
        folder.write("s.glb", plank().glb());
        for pose in folder.sample(&["main.lua"], &times(1.0, 2.0)) {
            // The forearm's corners are 0.042 from its bone.
            assert_near(pose.at("a.LeftHand").y, 0.042, 0.005);
            assert!(pose.at("a.LeftFoot").y < 0.25);
        }
    }
}

#[test]
fn knees_that_rest_in_the_source_rest_on_the_floor() {
    let mut source = Model::person().moving("kneel", "Hips", &[(0.0, [0.0, 0.506, 0.0]), (1.0, [0.0, 0.506, 0.0])]);
    for side in ["Left", "Right"] {
        source = source.turning("kneel", &format!("{side}Leg"), DVec3::X, &[(0.0, 130.0)]);
    }
    let mut target = Model::person();
    for side in ["Left", "Right"] {
        target.bone(&format!("{side}Leg")).at.y = 0.35;
    }
    let folder = target.acting("play = retarget { import('s.glb').clips.kneel, from = import 's.glb' }");
    folder.write("s.glb", source.glb());
    assert_near(folder.sample(&["main.lua"], &[0.5])[0].at("a.LeftLeg").y, 0.04f64.hypot(0.04), 0.005);
}

#[test]
fn a_thick_knee_that_is_near_the_floor_in_standing_is_not_knelt_on() {
    let mut source = Model::person().moving("stand", "Hips", &[(0.0, [0.0, 0.95, 0.0]), (1.0, [0.0, 0.95, 0.0])]);
    for (side, x) in [("Left", 0.1), ("Right", -0.1)] {
        source.bone(&format!("{side}Leg")).at.y = 0.3;
        source.bone(&format!("{side}Leg")).boxed([x, 0.3, 0.0], [0.2, 0.15, 0.2]);
        source.bone(&format!("{side}UpLeg")).boxed([x, 0.6, 0.0], [0.2, 0.3, 0.2]);
    }
    let folder = Model::person().acting("play = retarget { import('s.glb').clips.stand, from = import 's.glb' }");
    folder.write("s.glb", source.glb());
    assert_near(folder.sample(&["main.lua"], &[0.5])[0].at("a.LeftLeg").y, 0.5, 0.02);
}

#[test]
fn a_long_foot_that_trails_its_toe_does_not_pull_the_body_down() {
    // With the shin level, the toe reaches from the height of the knee to the floor.
    let mut source = Model::person().turning("trail", "LeftLeg", DVec3::X, &[(0.0, 90.0), (1.0, 90.0)]);
    for (foot, x) in [("LeftFoot", 0.1), ("RightFoot", -0.1)] {
        source.bone(foot).boxed([x, 0.05, 0.225], [0.05, 0.05, 0.275]);
    }
    let folder = Model::person().acting("play = retarget { import('s.glb').clips.trail, from = import 's.glb' }");
    folder.write("s.glb", source.glb());
    assert_near(folder.sample(&["main.lua"], &[0.5])[0].at("a.Hips").y, 0.95, 0.03);
}

#[test]
fn options_that_contradict_the_body_are_named() {
    let importing = |options: &str| {
        let model = Model::person().with_fingers(FINGERS);
        model.folder(&format!("shot {{ actor {{ figure = import('m.glb', {{ {options} }}) }} }}"))
    };
    let crossed = importing("roles = { wrist_L = 'RightHandIndex1' }").fails(&["info", "main.lua"]);
    assert_says(&crossed, &["cannot be wrist_L", "shoulder_R"]);
    let turned = importing("facing = '-x'").run(&["info", "main.lua"]);
    assert_says(&String::from_utf8_lossy(&turned.stderr), &["its body faces +z"]);
    let fingerless = Model::person().acting("play = clip { tracks = { hand_R = { { 0, 'fist' } } } }");
    assert_says(&fingerless.fails(&["info", "main.lua"]), &["no fingers"]);
}

#[test]
fn a_long_cape_swings_out_of_the_floor_and_a_plank_does_not() {
    let sitting = |name: &str| {
        let mut model = Model::person();
        model.add(name, "Chest", [0.0, 1.35, -0.15]).boxed([0.0, 0.75, -0.15], [0.15, 0.6, 0.01]);
        model.acting("play = require 'limber.emotes'.sit")
    };
    sitting("Cape").ok(&["check", "main.lua"]);
    assert_says(&sitting("Plank").fails(&["check", "main.lua"]), &["ground_penetration"]);
}

#[test]
fn the_controls_of_a_skeleton_with_no_mesh_are_no_part_of_its_body() {
    let mut model = Model::person();
    model.has_no_mesh = true;
    model.bone("Hips").parent = "Root".into();
    model.add("Root", "", [0.0; 3]);
    model.add("kneeIK", "Root", [0.1, -1.0, 1.0]);
    model.bones.rotate_right(2);
    let model = model.moving("rise", "kneeIK", &[(0.0, [0.1, -1.0, 1.0]), (1.0, [0.1, 0.0, 1.0])]);
    model.acting("play = require 'limber.emotes'.nod").ok(&["check", "main.lua"]);
}

#[test]
#[ignore = "needs the corpus"]
fn every_humanoid_of_the_corpus_passes_check_in_every_emote() {
    let models = [
        "gltf/CesiumMan.glb",
        "gltf/Knight.glb",
        "rigs/human-zombie.glb",
        "rigs/human-bunny.glb",
        "rigs/godot_player.glb",
        "rigs/kenney/character-soldier.glb",
        "models/fbx/quaternius_skeleton.fbx",
        "models/fbx/max_skeleton_ascii.fbx",
        "models/gltf/godette_vrm1.vrm",
        "models/bare/chibi_barbarian.glb",
        "models/bare/fat_rabbit.glb",
        "bvh/blender_knight_run.bvh",
    ];
    for model in models {
        Folder::new().ok(&["check", &corpus(model), "--emote", "*"]);
    }
}
