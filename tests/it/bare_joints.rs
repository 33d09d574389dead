//! `rig` and `limber rig` on meshes with no bones: finding the joints, correcting them, and refusing.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DAffine3, DQuat, DVec3, dvec3};
use serde_json::{Value, json};

use crate::mesh_support::{Capsule, Shell, Statue, dog, obj, tentacle};
use crate::support::{Folder, assert_at, assert_near, assert_says, point};

fn folder_with(mesh: &str) -> Folder {
    let folder = Folder::new();
    folder.write("statue.obj", mesh);
    folder
}

/// What `limber rig --json` prints, and its notes.
#[track_caller]
fn rigged(mesh: &str, options: &[&str]) -> (Value, String) {
    let output = folder_with(mesh).run(&[&["rig", "statue.obj", "--json"], options].concat());
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{notes}");
    (serde_json::from_slice(&output.stdout).unwrap(), notes)
}

/// Every joint of the limbs is within 4% of the height of where the statue has it.
#[track_caller]
fn assert_found(found: &Value, statue: Statue, matrix: DAffine3) {
    for (role, wanted) in statue.joints() {
        let got = matrix.inverse().transform_point3(point(&found["joints"][&role]));
        assert!(got.distance(wanted) < 0.04 * Statue::HEIGHT, "{role} is at {got}, and not at {wanted}");
    }
}

#[test]
fn joints_are_found_with_the_arms_level_or_lowered() {
    for degrees in [-15.0, 0.0, 30.0, 50.0, 65.0] {
        let statue = Statue { degrees, ..Statue::T_POSE };
        let (found, notes) = rigged(&statue.obj(), &[]);
        assert_found(&found, statue, DAffine3::IDENTITY);
        assert_at(point(&found["joints"]["head"]), [0.0, 1.58, 0.0], 0.06);
        assert_eq!((&found["unsure"], notes.as_str()), (&json!([]), ""));
    }
}

#[test]
fn joints_are_in_the_files_own_units_and_axes() {
    let shell = Statue::A_POSE.shell();
    for (scale, turn, note) in [
        (1000.0, DQuat::IDENTITY, ""),
        (0.001, DQuat::from_rotation_y(PI), "has +y up and faces -z"),
        (1.0, DQuat::from_rotation_x(FRAC_PI_2), "has +z up and faces -y"),
        (1.0, DQuat::from_rotation_y(FRAC_PI_2), "has +y up and faces +x"),
        (1.0, DQuat::from_rotation_y(0.6), "faces roughly +z"),
        (1.0, DQuat::from_rotation_z(PI), "has -y up and faces +z"),
    ] {
        let matrix =
            DAffine3::from_scale_rotation_translation(DVec3::splat(scale), turn, dvec3(3.0, -2.0, 5.0) * scale);
        let (found, notes) = rigged(&obj(&[("body", &shell.moved(matrix))]), &[]);
        assert_found(&found, Statue::A_POSE, matrix);
        assert_says(&notes, &[note]);
    }
}

#[test]
fn holes_loose_pieces_and_inverted_faces_do_not_matter() {
    let statue = Statue::T_POSE;
    let mut holed = statue.shell();
    let points = holed.points.clone();
    let holes = [dvec3(0.0, 1.2, 0.11), dvec3(0.11, 0.6, -0.06), dvec3(-0.35, 1.48, 0.0), dvec3(0.0, 1.8, 0.0)];
    holed.triangles.retain(|corners| holes.iter().all(|hole| hole.distance(points[corners[0]]) > 0.05));
    holed.triangles = holed.triangles.chunks(7).flat_map(|seven| &seven[1..]).copied().collect();
    let mut inverted = holed.clone();
    inverted.triangles.iter_mut().for_each(|corners| corners.reverse());
    let pieces: Vec<Shell> = statue.capsules().into_iter().map(|capsule| Shell::around(&[capsule], 0.02)).collect();
    let pieces: Vec<(&str, &Shell)> = pieces.iter().map(|piece| ("piece", piece)).collect();
    for mesh in [obj(&[("body", &holed)]), obj(&[("body", &inverted)]), obj(&pieces)] {
        assert_found(&rigged(&mesh, &[]).0, statue, DAffine3::IDENTITY);
    }
}

#[test]
fn a_brim_is_no_arm_and_hips_under_a_skirt_are_a_guess() {
    let statue = Statue::A_POSE;
    let hat = Shell::lathe(&[[0.75, 1.74], [0.11, 1.75], [0.0, 1.9]]);
    let skirt = Shell::lathe(&[[0.3, 0.6], [0.17, 1.0]]);
    let (found, notes) = rigged(&obj(&[("body", &statue.shell()), ("hat", &hat), ("skirt", &skirt)]), &[]);
    assert_found(&found, statue, DAffine3::IDENTITY);
    assert_eq!(found["unsure"], json!(["hip_L", "hip_R"]));
    assert_says(&notes, &["a guess: hip_L, hip_R", "limber rig FILE -o main.lua"]);
}

#[test]
fn legs_under_a_gown_are_a_guess() {
    let gown = Shell::lathe(&[[0.36, 0.0], [0.17, 1.0]]);
    let (found, notes) = rigged(&obj(&[("body", &Statue::T_POSE.shell()), ("gown", &gown)]), &[]);
    assert_at(point(&found["joints"]["wrist_L"]), [0.72, 1.43, 0.0], 0.05);
    assert_near(point(&found["joints"]["hip_L"]).y, 0.9, 0.08);
    assert_says(&notes, &["hip_L, knee_L, ankle_L, hip_R, knee_R, ankle_R"]);
}

#[test]
fn a_plinth_is_not_part_of_the_legs() {
    let plinth = Shell::lathe(&[[0.0, -0.15], [0.4, -0.15], [0.4, 0.01], [0.0, 0.01]]);
    let (found, _) = rigged(&obj(&[("body", &Statue::A_POSE.shell()), ("plinth", &plinth)]), &[]);
    assert_found(&found, Statue::A_POSE, DAffine3::IDENTITY);
    assert_eq!(found["unsure"], json!(["ankle_L", "ankle_R"]));
}

#[test]
fn a_given_joint_is_kept_and_steers_its_limb_and_the_other_side() {
    let (found, _) = rigged(&Statue::T_POSE.obj(), &["--joint", "wrist_L=0.62,1.43,0.01"]);
    assert_eq!(found["joints"]["wrist_L"], json!([0.62, 1.43, 0.01]));
    assert_at(point(&found["joints"]["wrist_R"]), [-0.62, 1.43, 0.01], 0.01);
    let shoulder = point(&found["joints"]["shoulder_L"]);
    assert_at(point(&found["joints"]["elbow_L"]), shoulder.midpoint(dvec3(0.62, 1.43, 0.0)), 0.02);
}

#[test]
fn a_given_wrist_says_which_side_is_left() {
    let (found, _) = rigged(&Statue::T_POSE.obj(), &["--joint", "wrist_L=-0.72,1.43,0"]);
    assert_found(&found, Statue::T_POSE, DAffine3::from_rotation_y(PI));
}

#[test]
fn arms_against_the_body_need_a_joint() {
    let mut capsules = Statue { degrees: 90.0, stance: 0.1 }.capsules();
    capsules.push(Capsule([dvec3(0.0, 0.9, 0.0), dvec3(0.0, 1.3, 0.0)], [0.16; 2]));
    let mesh = obj(&[("body", &Shell::around(&capsules, 0.02))]);
    assert_says(&folder_with(&mesh).fails(&["rig", "statue.obj"]), &["no two arms stand clear", "--joint wrist_L"]);
    let (found, notes) = rigged(&mesh, &["--joint", "wrist_L=0.18,0.89,0"]);
    assert_at(point(&found["joints"]["shoulder_R"]), [-0.18, 1.43, 0.0], 0.1);
    assert_says(&notes, &["a guess: shoulder_L, elbow_L"]);
}

#[test]
fn the_written_script_runs_and_gives_the_same_figure() {
    let lying = Statue::A_POSE.shell().moved(DAffine3::from_rotation_x(FRAC_PI_2));
    let folder = folder_with(&obj(&[("body", &lying)]));
    folder.ok(&["rig", "statue.obj", "-o", "main.lua"]);
    assert_says(&String::from_utf8(folder.read("main.lua")).unwrap(), &["the model's own units", "wrist_L = { 0.5"]);
    let written = folder.sample(&["main.lua", "--shot", "wave"], &[0.5]).remove(0);
    let direct = folder.sample(&["statue.obj", "--emote", "wave"], &[0.5]).remove(0);
    let name = written.0.as_object().unwrap().keys().next().unwrap();
    for (role, _) in Statue::A_POSE.joints() {
        assert_at(written.at(&format!("{name}.{role}")), direct.at(&format!("statue.{role}")), 0.005);
    }
    assert!(direct.at("statue.head").y > 1.4);
}

#[test]
fn the_picture_of_the_joints_shows_the_left_side_in_red_from_the_front() {
    let folder = folder_with(&Statue::T_POSE.obj());
    folder.ok(&["rig", "statue.obj", "-o", "joints.png"]);
    let picture = folder.picture("joints.png");
    let middle = picture.height() / 2;
    let in_front_view = picture.enumerate_pixels().filter(|pixel| pixel.0 < 2 * middle);
    let red: Vec<u32> =
        in_front_view.filter(|pixel| pixel.2.0 == [0xff, 0x4d, 0x6d, 255]).map(|pixel| pixel.0).collect();
    assert!(red.len() > 100 && red.iter().all(|&x| x > middle));
}

#[test]
fn a_script_gives_joints_a_height_and_sockets() {
    let folder = folder_with(&Statue::T_POSE.obj());
    folder.write(
        "main.lua",
        "local joints = { wrist_L = { 0.7, 1.42, 0.02 } }
         shot {
           actor { name = 'own', figure = rig { 'statue.obj', joints = joints, sockets = { top = { 'head' } } } },
           actor { name = 'half', figure = rig { 'statue.obj', joints = joints, height = 0.9 } },
         }",
    );
    let sample = folder.sample(&["main.lua"], &[0.0]).remove(0);
    assert_at(sample.at("own.wrist_L"), [0.7, 1.42, 0.02], 1e-4);
    assert_at(sample.at("half.wrist_L"), [0.35, 0.71, 0.01], 2e-3);
}

#[test]
fn what_is_no_humanoid_is_refused() {
    let ball = obj(&[("ball", &Shell::around(&[Capsule::ball(DVec3::ZERO, 1.0)], 0.2))]);
    let bars = [[DVec3::ZERO, DVec3::Y * 1.8], [dvec3(-0.7, 1.3, 0.0), dvec3(0.7, 1.3, 0.0)]];
    let cross = obj(&[("cross", &Shell::around(&bars.map(|ends| Capsule(ends, [0.08; 2])), 0.03))]);
    for mesh in [dog(), tentacle(), ball, cross, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3".to_owned()] {
        let message = folder_with(&mesh).fails(&["render", "statue.obj", "--emote", "wave"]);
        assert_says(&message, &["cannot play an emote", "not a humanoid in T or A pose", "`body` of a `skeleton`"]);
    }
}

#[test]
fn degenerate_meshes_end_in_a_message_or_a_rig() {
    for points in [
        "v 0 0 0\nv 0 0 0\nv 0 0 0",
        "v 0 0 0\nv 1 0 0\nv 2 0 0",
        "v 0 0 0\nv 1 0 0\nv 0 0 1",
        "v 0 0 0\nv 1 0 0\nv 0 1 0",
        "v nan 0 0\nv 1 0 0\nv 0 inf 0",
        "v 0 0 0\nv 3e38 0 0\nv 0 -3e38 0",
        "v 0 0 0\nv 1e-30 0 0\nv 0 1e-30 0",
        "v 1e7 1e7 1e7\nv 10000001 1e7 1e7\nv 1e7 10000001 1e7",
    ] {
        let folder = folder_with(&format!("{points}\nf 1 2 3\n"));
        folder.write("main.lua", "shot { actor { figure = skeleton { { 'a' }, body = import 'statue.obj' } } }");
        folder.fails(&["rig", "statue.obj"]);
        for arguments in [&["rig", "statue.obj", "--joint", "wrist_L=0,0,0"][..], &["info", "main.lua"]] {
            let output = folder.run(arguments);
            assert!(matches!(output.status.code(), Some(0 | 1)), "{}", String::from_utf8_lossy(&output.stderr));
        }
    }
}

#[test]
fn mistakes_are_explained() {
    let folder = folder_with(&Statue::T_POSE.obj());
    for (fields, parts) in [
        ("joints = { wrist_L = { 72, 143, 0 } }", &["main.lua:1", "wrist_L is far outside the mesh", "1.80"][..]),
        ("joints = { wrist_L = { 0.7, 1.4 } }", &["{ x, y, z }"]),
        ("joints = { wirst_L = { 0.7, 1.4, 0 } }", &["wrist_L"]),
        (
            "joints = { wrist_L = { 0.7, 1.4, 0 }, elbow_L = { 0.7, 1.4, 0 } }",
            &["elbow_L and wrist_L are at one point"],
        ),
        ("cutout = true", &["is for pictures"]),
    ] {
        folder.write("main.lua", format!("rig {{ 'statue.obj', {fields} }}"));
        assert_says(&folder.fails(&["info", "main.lua"]), parts);
    }
    assert_says(&folder.fails(&["rig", "statue.obj", "--joint", "wrist_L=1,1"]), &["X,Y,Z"]);
}
