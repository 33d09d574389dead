//! Poses in the side file, and dragging them there.

use glam::DVec3;

use crate::preview_support::{FRONT, Window, pixel};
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
    folder.write("main.poses.lua", "return { version = 2, layers = {} }");
    assert_says(&folder.fails(&["info", "main.lua"]), &["main.poses.lua:1", "version 1"]);
}

impl Window {
    /// Does something that changes the side file, and waits for the reload.
    fn storing(&self, change: impl FnOnce()) {
        let before = self.state()["loads"].as_u64();
        change();
        self.until("the reload", |state| state["loads"].as_u64() > before && state["error"].is_null());
    }

    fn joint_at(&self, joint: &str, time: f64) -> DVec3 {
        self.folder.sample(&["main.lua"], &[time])[0].at(joint)
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_dragged_tip_is_stored_for_its_frame_and_can_be_undone() {
    let script = arm(LIMB, "");
    let window = Window::open(&script);
    window.send("key j");
    window.scrub(0.5);
    window.storing(|| window.drag(pixel(1.8, 0.0), pixel(0.6, 1.0)));
    // A pixel is 8 mm.
    assert_at(window.joint_at("arm.hand", 1.0), [0.6, 1.0, 0.0], 0.01);
    assert_at(window.joint_at("arm.hand", 0.5), [1.8, 0.0, 0.0], 1e-4);
    let text = String::from_utf8(window.folder.read("main.poses.lua")).unwrap();
    assert_says(&text, &["version = 1", "time = 1,", "limb = { rx = ", "stretch = 0.44"]);

    window.storing(|| window.drag(pixel(0.6, 1.0), pixel(-1.0, -0.5)));
    assert_at(window.joint_at("arm.hand", 1.0), [-1.0, -0.5, 0.0], 0.015);
    window.storing(|| window.send("key ctrl+z"));
    assert_eq!(window.folder.read("main.poses.lua"), text.as_bytes());
    window.storing(|| window.send("key ctrl+z"));
    assert_at(window.joint_at("arm.hand", 1.0), [1.8, 0.0, 0.0], 1e-4);
    window.storing(|| window.send("key ctrl+shift+z"));
    assert_eq!(window.folder.read("main.poses.lua"), text.as_bytes());
    window.storing(|| window.send("key Delete"));
    assert_at(window.joint_at("arm.hand", 1.0), [1.8, 0.0, 0.0], 1e-4);
    assert_eq!(window.folder.read("main.lua"), script.as_bytes());
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_dragged_joint_turns_its_bone_whatever_its_name() {
    let name = r#"'end "]\\ 1'"#;
    let window = Window::open(&arm("", "").replace("'elbow'", name).replace("'one'", name));
    window.send("key j Home");
    window.storing(|| window.drag(pixel(1.8, 0.0), pixel(1.0, 1.5)));
    assert_at(window.joint_at("arm.hand", 0.0), [1.0, 0.8, 0.0], 0.01);

    // What the window could not read, it does not write over.
    window.folder.write("main.poses.lua", "return { half written");
    window.until("the error", |state| state["error"].is_string());
    window.drag(pixel(1.0, 0.8), pixel(1.5, 0.0));
    assert_says(window.state()["notice"].as_str().unwrap(), &["until the error is mended"]);
    assert_eq!(window.folder.read("main.poses.lua"), b"return { half written");
}
