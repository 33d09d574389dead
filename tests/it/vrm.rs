//! VRM and VRM Animation.

use glam::DVec3;
use serde_json::{Value, json};

use crate::gltf_support::{Gltf, corpus};
use crate::model_support::{assert_color, front_view, notes};
use crate::support::{Folder, Sample, assert_at, assert_near, assert_says, times};
use crate::vrm_support::Avatar;

/// The weights of the face's three morph targets.
fn weights(sample: &Sample) -> DVec3 {
    sample.bounds("m")[1] - DVec3::new(11.0, 11.0, 10.0)
}

#[track_caller]
fn with_face(avatar: &Avatar, face: &str) -> Sample {
    avatar
        .acting(&format!("play = clip {{ duration = 4, tracks = {{ face = {face} }} }}"))
        .sample(&["main.lua"], &[0.0])
        .remove(0)
}

/// With a level bone of hair on its head, 0.2 long, whose stiffness and gravity are equal.
pub fn with_hair(mut avatar: Avatar, collider_height: Option<f64>) -> Avatar {
    let head = avatar.node("head");
    let root = avatar.add_node("hair", Some(head), [0.0, 0.0, 0.5]);
    let tip = avatar.add_node("tip", Some(root), [0.0, 0.0, 0.2]);
    let groups: &[usize] = if collider_height.is_some() { &[0] } else { &[] };
    let y = collider_height.unwrap_or(-0.2);
    let extensions = &mut avatar.gltf.json["extensions"];
    if extensions["VRM"].is_object() {
        let collider = json!({ "offset": { "x": 0, "y": y, "z": 0.7 }, "radius": 0.15 });
        let group = json!({
            "bones": [root], "stiffiness": 1, "gravityPower": 1, "hitRadius": 0.05, "center": -1, "colliderGroups": groups,
        });
        extensions["VRM"]["secondaryAnimation"] =
            json!({ "boneGroups": [group], "colliderGroups": [{ "node": head, "colliders": [collider] }] });
    } else {
        let shape = json!({ "capsule": { "offset": [-1, y, 0.7], "tail": [1, y, 0.7], "radius": 0.15 } });
        let joints = json!([{ "node": root, "stiffness": 1, "gravityPower": 1, "hitRadius": 0.05 }, { "node": tip }]);
        extensions["VRMC_springBone"] = json!({
            "colliders": [{ "node": head, "shape": shape }],
            "colliderGroups": [{ "colliders": [0] }],
            "springs": [{ "joints": joints, "colliderGroups": groups }],
        });
    }
    avatar
}

#[test]
fn both_versions_face_forward_with_the_roles_that_they_declare() {
    for avatar in [Avatar::version_0(), Avatar::version_1()] {
        let folder = avatar.acting("");
        assert_eq!(notes(&folder, "m.vrm"), "");
        assert_says(&folder.ok(&["info", "m.vrm"]), &["pelvis=j1", "head=j3", "wrist_L=j6", "toe_L=j12"]);
        assert_at(folder.sample(&["m.vrm"], &[0.0])[0].at("m.j12"), [0.1, 0.0, 0.1], 1e-5);
    }
}

#[test]
fn an_early_exporter_writes_minus_one_and_null_for_what_is_not_set() {
    let mut avatar = Avatar::version_0();
    avatar.gltf.primitive()["targets"][0]["TANGENT"] = json!(-1);
    avatar.gltf.json["nodes"][1]["mesh"] = json!(-1);
    avatar.gltf.json["extensions"]["VRM"]["firstPerson"] = json!({ "lookAtVerticalUp": { "curve": null } });
    assert_at(weights(&with_face(&avatar, "'happy'")), [0.5, 0.0, 0.0], 1e-4);
}

#[test]
fn its_expressions_answer_by_name_as_dials_and_to_the_stock_faces() {
    for avatar in [Avatar::version_0(), Avatar::version_1()] {
        for (face, wanted) in
            [("'happy'", [0.5, 0.0, 0.0]), ("{ aa = 0.25 }", [0.0, 0.0, 0.25]), ("'laugh'", [0.5, 1.0, 0.9])]
        {
            assert_at(weights(&with_face(&avatar, face)), wanted, 1e-4);
        }
    }
}

#[test]
fn it_blinks_by_itself() {
    let shut: Vec<f64> = Avatar::version_1()
        .acting("")
        .sample(&["main.lua"], &times(3.0, 60.0))
        .iter()
        .map(|at| weights(at).y)
        .collect();
    assert!(shut.iter().any(|&shut| shut > 0.99));
    assert!(shut.iter().filter(|&&shut| shut > 0.01).count() <= 12);
}

#[test]
fn an_expression_can_be_binary_and_can_hold_back_a_blink() {
    let both = "{ happy = 0.6, blink = 1 }";
    for (field, value, wanted) in [
        ("isBinary", json!(true), [0.5, 1.0, 0.0]),
        ("overrideBlink", json!("block"), [0.3, 0.0, 0.0]),
        ("overrideBlink", json!("blend"), [0.3, 0.4, 0.0]),
    ] {
        let mut avatar = Avatar::version_1();
        avatar.gltf.json["extensions"]["VRMC_vrm"]["expressions"]["preset"]["happy"][field] = value;
        assert_at(weights(&with_face(&avatar, both)), wanted, 1e-4);
    }
}

/// The first morph target is made a second way to shut the eyes, as a smile has.
#[test]
fn eyes_that_a_smile_has_shut_do_not_shut_again() {
    let mut avatar = Avatar::version_0();
    avatar.gltf.primitive()["targets"][0] = avatar.gltf.primitive()["targets"][1].clone();
    assert_near(weights(&with_face(&avatar, "{ happy = 1, blink = 1 }")).y, 1.0, 1e-4);
}

#[test]
fn the_gaze_turns_each_eye_by_its_own_range() {
    let mut avatar = Avatar::version_1();
    for side in ["left", "right"] {
        avatar.add_node(side, Some(avatar.node(&format!("{side}Eye"))), [0.0, 0.0, 1.0]);
    }
    let pose = with_face(&avatar, "{ gaze_x = 1 }");
    assert_at(pose.at("m.left") - pose.at("m.j13"), [0.5, 0.0, 0.75f64.sqrt()], 1e-4);
    assert_at(pose.at("m.right") - pose.at("m.j23"), DVec3::Z, 1e-4);
}

/// VRM's own rule comes to rest where the bone points along stiffness plus gravity.
#[test]
fn a_spring_sags_as_in_other_programs_and_rests_on_the_colliders_that_it_names() {
    for make in [Avatar::version_0, Avatar::version_1] {
        let tip = |collider| with_hair(make(), collider).acting("").sample(&["main.lua"], &[2.0])[0].at("m.tip");
        let leg = 0.2 * 0.5f64.sqrt();
        assert_at(tip(None), [0.0, 1.6 - leg, 0.5 + leg], 0.005);
        assert_near(tip(Some(-0.22)).distance(DVec3::new(0.0, 1.38, 0.7)), 0.2, 0.005);
    }
}

#[test]
fn an_animation_moves_the_body_the_fingers_the_face_and_the_gaze() {
    let mut motion = Avatar::bare(1.0);
    let [smile, look] = ["smile", "look"].map(|name| motion.add_node(name, None, [0.0; 3]));
    let finger = motion.node("leftIndexProximal");
    let half = 0.5f32.sqrt();
    motion.gltf.json["nodes"][0] = json!({});
    motion.gltf.animate("translation", "LINEAR", &[0.0, 1.0], "VEC3", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    motion.gltf.animate("rotation", "LINEAR", &[0.0], "VEC4", &[0.0, half, 0.0, half]);
    motion.gltf.animate("rotation", "LINEAR", &[0.0], "VEC4", &[0.0, 0.0, -half, half]);
    let samplers: Value = (0..3).map(|index| motion.gltf.json["animations"][index]["samplers"][0].clone()).collect();
    let targets = [(smile, "translation"), (look, "rotation"), (finger, "rotation")].into_iter().enumerate();
    let channels: Value = targets
        .map(|(index, (node, path))| json!({ "sampler": index, "target": { "node": node, "path": path } }))
        .collect();
    motion.gltf.json["animations"] = json!([{ "samplers": samplers, "channels": channels }]);
    motion.gltf.json["extensions"] = json!({ "VRMC_vrm_animation": {
        "humanoid": { "humanBones": motion.bones },
        "expressions": { "preset": { "happy": { "node": smile } } },
        "lookAt": { "node": look },
    } });
    let mut avatar = Avatar::version_0();
    avatar.add_node("pupil", Some(avatar.node("leftEye")), [0.0, 0.0, 1.0]);
    let folder = avatar.acting("play = retarget { import('a.vrma').clips[1], from = import 'a.vrma', avoid = false }");
    folder.write("a.vrma", motion.gltf.glb());
    let pose = &folder.sample(&["main.lua"], &[0.5])[0];
    assert_near(weights(pose).x, 0.25, 1e-3);
    assert_at(pose.at("m.j6") - pose.at("m.j4"), [0.6, 0.0, 0.0], 0.01);
    assert_at(pose.at("m.j8") - pose.at("m.j7"), [0.0, -0.1, 0.0], 0.003);
    assert_near((pose.at("m.pupil") - pose.at("m.j13")).x, 10f64.to_radians().sin(), 1e-3);
}

#[test]
fn a_lone_node_beside_a_humanoid_with_no_mesh_is_a_joint_but_is_not_drawn() {
    let mut avatar = Avatar::version_1();
    avatar.gltf.json["nodes"][0] = json!({});
    avatar.add_node("camera", None, [0.0, 0.0, 50.0]);
    let rest = &avatar.acting("").sample(&["m.vrm"], &[0.0])[0];
    assert_at(rest.at("m.camera"), [0.0, 0.0, 50.0], 1e-5);
    assert_near(rest.bounds("m")[1].z, 0.1, 0.1);
}

#[test]
fn mtoon_has_its_own_shade_and_outline() {
    let toon = |mode: &str| {
        let settings = json!({
            "shadeColorFactor": [0, 0, 1], "outlineWidthMode": mode, "outlineWidthFactor": 0.01, "outlineColorFactor": [0, 1, 0],
        });
        Gltf::square(json!({ "extensions": { "KHR_materials_unlit": {}, "VRMC_materials_mtoon": settings } })).folder()
    };
    let green = |folder: &Folder| {
        front_view(folder, "m.gltf", "toon").pixels().filter(|pixel| pixel.0 == [0, 255, 0, 255]).count()
    };
    assert!(green(&toon("worldCoordinates")) > 50);
    let folder = toon("none");
    assert_eq!(green(&folder), 0);
    folder.write("main.lua", "shot { light = { from = { 0, 0, -1 } }, actor { figure = import 'm.gltf' } }");
    assert_color(front_view(&folder, "main.lua", "toon").get_pixel(32, 32), [0, 0, 255, 255]);
}

#[test]
fn what_an_avatar_has_beyond_this_gets_a_note() {
    let mut avatar = Avatar::version_1();
    let happy = &mut avatar.gltf.json["extensions"]["VRMC_vrm"]["expressions"]["preset"]["happy"];
    happy["materialColorBinds"] = json!([{ "material": 0 }]);
    happy["textureTransformBinds"] = json!([]);
    avatar.gltf.json["nodes"][1]["extensions"] = json!({ "VRMC_node_constraint": {} });
    let said = notes(&avatar.acting(""), "m.vrm");
    assert_says(&said, &["happy.materialColorBinds", "VRMC_node_constraint"]);
    assert!(!said.contains("textureTransformBinds"), "{said}");
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn both_versions_of_the_corpus_avatar_wave_alike() {
    let folder = Folder::new();
    let [old, new] = ["godette_vrm0", "godette_vrm1"].map(|name| {
        folder.sample(&[&corpus(&format!("models/gltf/{name}.vrm")), "--emote", "wave"], &[0.8])[0].bounds(name)
    });
    assert_at(old[0], new[0], 0.02);
    assert_at(old[1], new[1], 0.02);
}
