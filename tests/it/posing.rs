//! Poses in the side file, and dragging them there.

use glam::DVec3;

use crate::preview_support::{FRONT, HALF_HEIGHT, Window, pixel};
use crate::support::{Folder, assert_at, assert_says};

/// An arm along +x with bones of 1 and 0.8.
fn arm(limbs: &str, actor: &str) -> String {
    format!(
        "local arm = skeleton {{ {limbs} {{ 'shoulder' }}, {{ 'elbow', parent = 'shoulder', offset = {{ 1, 0, 0 }} }},
           {{ 'hand', parent = 'elbow', offset = {{ 0.8, 0, 0 }} }} }}
         shot {{ name = 'one', duration = 2, {FRONT}, actor {{ name = 'arm', figure = arm, {actor} }} }}"
    )
}

const LIMB: &str = "limbs = { limb = { 'shoulder', 'elbow', 'hand' } },";
const TURNING: &str = "play = clip { tracks = { shoulder = { rz = { { 0, 0 }, { 2, 80 } } } } }";

fn posed(script: &str, poses: &[(f64, &str)]) -> Folder {
    let folder = Folder::with_script(script);
    let entry = |(time, pose): &(f64, &str)| {
        format!("{{ shot = 'one', actor = 'arm', time = {time}, pose = {{ {pose} }} }},\n")
    };
    folder
        .write("main.poses.lua", format!("return {{\nversion = 1,\n{}}}", poses.iter().map(entry).collect::<String>()));
    folder
}

fn at_angle(degrees: f64) -> DVec3 {
    DVec3::new(degrees.to_radians().cos(), degrees.to_radians().sin(), 0.0)
}

#[test]
fn a_pose_holds_on_its_frame_and_gives_way_around_it() {
    let folder = posed(&arm("", TURNING), &[(1.0, "shoulder = { rz = -20 }")]);
    // The clip is at 40 degrees a second, so the pose is 60 short of it; halfway through the fade, 30.
    let (times, angles) = ([0.5, 0.875, 1.0, 1.125, 1.5], [20.0, 5.0, -20.0, 15.0, 60.0]);
    for (sample, angle) in folder.sample(&["main.lua"], &times).iter().zip(angles) {
        assert_at(sample.at("arm.elbow"), at_angle(angle), 1e-3);
    }
}

#[test]
fn a_still_figure_goes_from_pose_to_pose_and_a_moving_one_keeps_its_motion() {
    let still = posed(&arm("", ""), &[(0.0, "shoulder = { rz = 10 }"), (2.0, "shoulder = { rz = 90 }")]);
    assert_at(still.sample(&["main.lua"], &[1.0])[0].at("arm.elbow"), at_angle(50.0), 1e-4);
    let moving = posed(&arm("", TURNING), &[(0.0, "shoulder = { rz = 10 }"), (2.0, "shoulder = { rz = 90 }")]);
    assert_at(moving.sample(&["main.lua"], &[0.5])[0].at("arm.elbow"), at_angle(30.0), 1e-4);
}

#[test]
fn a_limb_takes_the_numbers_that_an_emote_does() {
    let pose = "arm_R = { rx = -50, ry = 10, rz = 30, stretch = 0.6 }, leg_L = { rx = -70, ry = 0, rz = 5, stretch = 0.5 }, head = { rz = 15 }";
    let script = |play: &str| {
        format!("shot {{ name = 'one', actor {{ name = 'arm', figure = require 'limber.humanoid' {{}}, {play} }} }}")
    };
    let stored = posed(&script(""), &[(0.0, pose)]).sample(&["main.lua"], &[0.0]);
    let written =
        crate::support::sample(&script(&format!("play = emote {{ poses = {{ {{ 0, {{ {pose} }} }} }} }}")), &[0.0]);
    for joint in ["arm.elbow_R", "arm.wrist_R", "arm.knee_L", "arm.ankle_L", "arm.head"] {
        assert_at(stored[0].at(joint), written[0].at(joint), 1e-4);
    }
}

#[test]
fn mistakes_in_the_side_file_say_where_they_are() {
    let error = |poses: &[(f64, &str)]| posed(&arm("", ""), poses).fails(&["info", "main.lua"]);
    assert_says(&error(&[(0.0, ""), (1.0, "elbwo = { rz = 1 }")]), &["main.poses.lua:4", "elbow"]);
    assert_says(&error(&[(0.0, "elbow = { stretch = 0.5 }")]), &["main.poses.lua:3", "only a limb"]);
    assert_says(&error(&[(1.0, ""), (1.0, "")]), &["main.poses.lua:4", "already"]);
    let folder = posed(&arm("", "").replace("'one'", "'renamed'"), &[(0.0, "")]);
    assert_says(
        &String::from_utf8_lossy(&folder.run(&["info", "main.lua"]).stderr),
        &["note: main.poses.lua:3", "not used"],
    );
    folder.write("main.poses.lua", "return { version = 3, layers = {} }");
    assert_says(&folder.fails(&["info", "main.lua"]), &["main.poses.lua:1", "version 1 or 2"]);
}

/// The built-in character with some poses of version 2, each a time and fields.
fn mascot(play: &str, poses: &[(f64, &str)]) -> Folder {
    let folder = posed(
        &format!("shot {{ name = 'one', actor {{ name = 'arm', figure = require 'limber.humanoid' {{}}, {play} }} }}"),
        poses,
    );
    let text = String::from_utf8(folder.read("main.poses.lua")).unwrap();
    folder.write("main.poses.lua", text.replace("version = 1", "version = 2"));
    folder
}

#[test]
fn a_still_figure_does_not_come_to_rest_between_poses_that_name_other_things() {
    let poses = [(0.0, "shoulder = { rz = 80 }"), (2.0, "elbow = { rz = 40 }")];
    let sample = &posed(&arm("", ""), &poses).sample(&["main.lua"], &[1.0])[0];
    assert_at(sample.at("arm.hand"), at_angle(40.0) + 0.8 * at_angle(60.0), 1e-4);
}

#[test]
fn a_stored_pose_holds_what_an_emote_does_and_can_be_played_as_a_clip() {
    let pose = "body = { lift = -0.2, tilt = 15 }, arm_LR = { rz = 80, swivel = 30 }, hand_L = 'fist', face = 'joy'";
    let folder = mascot("", &[(0.0, ""), (1.0, pose)]);
    let emote = mascot(&format!("play = emote {{ poses = {{ {{ 0, {{}} }}, {{ 1, {{ {pose} }} }} }} }}"), &[]);
    folder.write("clip.lua", "shot { actor { name = 'arm', figure = require 'limber.humanoid' {}, play = clip { import 'main.poses.lua', speed = 2 } } }");
    let written = &emote.sample(&["main.lua"], &[1.0])[0];
    for stored in [folder.sample(&["main.lua"], &[1.0]), folder.sample(&["clip.lua"], &[0.5])] {
        for joint in ["arm.pelvis", "arm.knee_L", "arm.elbow_R", "arm.wrist_L", "arm.little_tip_L", "arm.head"] {
            assert_at(stored[0].at(joint), written.at(joint), 2e-3);
        }
    }
}

#[test]
fn a_posed_leg_goes_up_with_a_lifted_body() {
    let ankle = |lift: f64| {
        let pose = format!("body = {{ lift = {lift} }}, leg_L = {{ rx = -30, stretch = 0.6 }}");
        let sample = mascot("", &[(1.0, &pose)]).sample(&["main.lua"], &[1.0]).remove(0);
        sample.at("arm.ankle_L") - sample.at("arm.hip_L")
    };
    assert_at(ankle(0.5), ankle(0.0), 1e-3);
}

impl Window {
    fn kept_joint(&self, joint: &str, time: f64) -> DVec3 {
        self.keep("main.lua");
        self.folder.sample(&["main.lua"], &[time])[0].at(joint)
    }

    fn drag_point(&self, from: [f64; 2], to: [f64; 2]) {
        self.drag(pixel(from[0], from[1]), pixel(to[0], to[1]));
        self.mouse("mouseup 1");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_dragged_tip_is_stored_for_its_frame_and_can_be_undone() {
    let script = arm(LIMB, "");
    let window = Window::open(&script);
    window.send("key j");
    window.scrub(0.5);
    window.drag_point([1.8, 0.0], [0.6, 1.0]);
    assert!(!window.folder.path("main.poses.lua").exists(), "nothing is written unasked");
    // A pixel is 8 mm.
    assert_at(window.kept_joint("arm.hand", 1.0), [0.6, 1.0, 0.0], 0.01);
    assert_at(window.kept_joint("arm.hand", 0.5), [1.8, 0.0, 0.0], 1e-4);
    let text = window.keep("main.poses.lua");
    assert_says(&text, &["version = 2", "time = 1,", "limb = { rx = ", "stretch = 0.44"]);

    window.drag_point([0.6, 1.0], [-1.0, -0.5]);
    assert_at(window.kept_joint("arm.hand", 1.0), [-1.0, -0.5, 0.0], 0.015);
    window.send("key ctrl+z");
    assert_eq!(window.keep("main.poses.lua"), text);
    window.send("key ctrl+z");
    assert_at(window.kept_joint("arm.hand", 1.0), [1.8, 0.0, 0.0], 1e-4);
    window.send("key ctrl+shift+z");
    assert_eq!(window.keep("main.poses.lua"), text);
    window.send("key Delete");
    assert_at(window.kept_joint("arm.hand", 1.0), [1.8, 0.0, 0.0], 1e-4);
    assert_eq!(window.folder.read("main.lua"), script.as_bytes());
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_dragged_joint_turns_its_bone_whatever_its_name() {
    let name = r#"'end "]\\ 1'"#;
    let window = Window::open(&arm("", "").replace("'elbow'", name).replace("'one'", name));
    window.send("key j Home");
    window.drag_point([1.8, 0.0], [1.0, 1.5]);
    assert_at(window.kept_joint("arm.hand", 0.0), [1.0, 0.8, 0.0], 0.01);

    // What the window could not read, it does not write over.
    window.folder.write("main.poses.lua", "return { half written");
    window.until("the error", |state| state["error"].is_string());
    window.drag_point([1.0, 0.8], [1.5, 0.0]);
    window.says("until the error is mended");
    assert_eq!(window.keep("main.poses.lua"), "return { half written");
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn posing_changes_the_key_of_a_track_and_an_ik_target() {
    let window = Window::open(&arm("", TURNING));
    window.send("key j Home");
    window.drag_point([1.0, 0.0], [0.0, -1.0]);
    assert_eq!(window.keep("main.lua"), arm("", &TURNING.replace("{ 0, 0 }", "{ 0, -90 }")));
    assert!(!window.folder.path("main.poses.lua").exists());

    window.folder.write("main.lua", arm(LIMB, "ik = { { limb = 'limb', target = { 1, 1, 0 } } }"));
    // Half a meter to the right, and then to the floor.
    window.pull("handle IK target", [66, 131]);
    assert_says(&window.keep("main.lua"), &["target = { 1.504, 0, 0 }"]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_dragged_pelvis_crouches_in_the_key_of_the_script() {
    let play =
        |pose: &str| format!("play = emote {{ poses = {{ {{ 0, {{}} }}, {{ 1, {{ {pose} }} }}, {{ 2, {{}} }} }} }}");
    let script = |pose: &str| {
        format!("shot {{ {FRONT}, actor {{ name = 'a', figure = require 'limber.humanoid' {{}}, {} }} }}", play(pose))
    };
    let window = Window::open(&script("head = { rz = 10 }"));
    let before = window.folder.sample(&["main.lua"], &[1.0]).remove(0);
    window.send("key j");
    window.press("key 2 of all");
    window.pull("handle pelvis", [1, 13]);
    let text = window.keep("main.lua");
    let lift = text.split("lift = ").nth(1).unwrap().split(' ').next().unwrap();
    assert_eq!(text, script(&format!("head = {{ rz = 10 }}, body = {{ lift = {lift} }}")));
    assert_at(window.kept_joint("a.pelvis", 1.0), before.at("a.pelvis") - DVec3::Y * 26.0 / HALF_HEIGHT, 2e-3);
    assert_at(window.kept_joint("a.ankle_L", 1.0), before.at("a.ankle_L"), 1e-3);

    window.press("expression face");
    window.press("happy");
    window.send("key ctrl+c Home ctrl+v ctrl+m");
    let mirrored = format!("{{ 0, {{ body = {{ lift = {lift} }}, face = \"happy\", head = {{ rz = -10 }} }} }}");
    assert_says(&window.keep("main.lua"), &[&mirrored, &format!("lift = {lift} }}, face = \"happy\" }} }},")]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_file_of_version_1_keeps_its_poses_when_it_is_given_more() {
    let folder = mascot("", &[]);
    let old = "return { version = 1, -- mine\n  { shot = 'one', actor = 'arm', time = 0, pose = { arm_L = { rx = -40 } } },\n}";
    folder.write("main.poses.lua", old);
    let before = folder.sample(&["main.lua"], &[0.0])[0].at("arm.wrist_L");
    let window = Window::on(folder, &["main.lua"]);
    window.send("key j End");
    window.pull("handle pelvis", [0, -40]);
    assert_says(
        &window.keep("main.poses.lua"),
        &["version = 2, -- mine", "arm_L = { rx = -40, ry = 0, rz = 0 }", "lift = 0."],
    );
    assert_at(window.kept_joint("arm.wrist_L", 0.0), before, 1e-5);
}
