//! `fix` and `limber fix`. What they mend is measured on joints' positions, and not by `check` alone.

use glam::DVec3;

use crate::support::*;

fn script(play: &str, shot: &str) -> String {
    format!(
        "local person, gait = {PERSON}, require 'limber.gait'
         local function moving(tracks) return clip {{ duration = 2, tracks = tracks }} end
         shot {{ {shot} actor {{ name = 'a', figure = person, play = {play} }} }}"
    )
}

/// The clip at some times, as it is and once it is fixed. It must fail `check` before, and have no finding after.
#[track_caller]
fn before_and_after(clip: &str, shot: &str, times: &[f64]) -> [Vec<Sample>; 2] {
    let [broken, fixed] =
        [clip.to_owned(), format!("fix {{ {clip} }}")].map(|play| Folder::with_script(&script(&play, shot)));
    broken.fails(&["check", "main.lua"]);
    assert_eq!(String::from_utf8(fixed.run(&["check", "main.lua"]).stdout).unwrap(), "");
    [broken, fixed].map(|folder| folder.sample(&["main.lua"], times))
}

#[test]
fn a_sound_clip_is_left_exactly_as_it_is() {
    let times = [0.0, 0.313, 1.7];
    for clip in ["gait.walk { speed = 1 }", "require('limber.emotes').nod"] {
        let [own, fixed] =
            [clip.to_owned(), format!("fix {{ {clip} }}")].map(|play| sample(&script(&play, "duration = 2,"), &times));
        assert!(own.iter().zip(fixed).all(|(own, fixed)| own.0 == fixed.0), "{clip}");
    }
}

#[test]
fn feet_that_skate_are_pinned() {
    let [_, after] =
        before_and_after("moving { pelvis = { z = { { 0.5, 0 }, { 1.5, 0.3 } } } }", "", &times(2.0, 10.0));
    after.iter().for_each(|sample| assert_at(sample.at("a.toe_L"), after[0].at("a.toe_L"), 0.01));
}

#[test]
fn a_foot_that_creeps_is_pinned_and_the_rest_stays() {
    let creeping =
        "emote { duration = 2, tracks = { leg_L = { z = { { 0.5, 0 }, { 1.5, 0.12 } } }, body = { lift = -0.05 } } }";
    let [before, after] = before_and_after(creeping, "", &[0.0, 1.0, 2.0]);
    assert_at(after[2].at("a.ankle_L"), after[0].at("a.ankle_L"), 0.005);
    for joint in ["a.ankle_R", "a.head"] {
        assert_at(after[1].at(joint), before[1].at(joint), 0.005);
    }
}

#[test]
fn a_body_is_lifted_out_of_the_floor() {
    let sinking = "moving { pelvis = { y = { interpolate = 'bezier', { 0.5, 0 }, { 1, -0.15 }, { 1.5, 0 } } } }";
    let [before, after] = before_and_after(sinking, "", &[0.0, 1.0]);
    assert_at(after[1].at("a.head"), before[0].at("a.head"), 0.005);
}

#[test]
fn a_glitch_is_taken_out_and_nothing_else_moves() {
    let glitch =
        "moving { shoulder_L = { rz = function(t) return 30 * t + (math.abs(t - 1) < 0.015 and 50 or 0) end } }";
    let times = [0.5, 0.95, 1.0, 1.05];
    let [_, after] = before_and_after(glitch, "", &times);
    let clean = sample(&script("moving { shoulder_L = { rz = function(t) return 30 * t end } }", ""), &times);
    after.iter().zip(clean).for_each(|(after, clean)| assert_at(after.at("a.wrist_L"), clean.at("a.wrist_L"), 1e-3));
}

#[test]
fn jitter_is_smoothed_and_the_swing_under_it_is_kept() {
    let swing = |jitter| {
        format!(
            "moving {{ shoulder_L = {{ rz = function(t) return 45 + 30 * math.sin(6 * t) + {jitter} * math.sin(85 * t) end }} }}"
        )
    };
    let times = [0.5, 0.77, 1.0, 1.31];
    let [_, after] = before_and_after(&swing(4), "", &times);
    let clean = sample(&script(&swing(0), ""), &times);
    after.iter().zip(clean).for_each(|(after, clean)| assert_at(after.at("a.wrist_L"), clean.at("a.wrist_L"), 0.005));
}

#[test]
fn a_clip_that_fills_a_looping_shot_is_closed() {
    let open = "moving { shoulder_L = { rz = function(t) return 40 + 25 * math.sin(math.pi * t) + 8 * t end } }";
    let [_, after] = before_and_after(open, "loop = true, duration = 2,", &[0.0, 1.9999]);
    assert_at(after[1].at("a.wrist_L"), after[0].at("a.wrist_L"), 1e-3);
}

#[test]
fn a_hand_is_taken_out_of_the_head() {
    let pose = "emote { avoid = false, duration = 1, tracks = { arm_L = { rx = -165, rz = 0, stretch = 0.8 } } }";
    let played = |play: &str| {
        Folder::with_script(&format!("shot {{ actor {{ figure = require 'limber.humanoid' {{}}, play = {play} }} }}"))
    };
    played(pose).fails(&["check", "main.lua"]);
    assert_eq!(played(&format!("fix {{ {pose} }}")).ok(&["check", "main.lua"]), "");
}

#[test]
fn a_flight_is_put_on_a_parabola() {
    let jump = "moving { pelvis = { y = { { 0.5, 0 }, { 0.9, 0.8 }, { 1.3, 0 } } } }";
    let [_, after] = before_and_after(jump, "", &[0.6, 0.75, 0.9, 1.05, 1.2]);
    let hips: Vec<DVec3> = after.iter().map(|sample| sample.at("a.pelvis")).collect();
    let falls: Vec<f64> = hips.windows(3).map(|three| three[0].y - 2.0 * three[1].y + three[2].y).collect();
    assert!(falls[0] < -0.1);
    falls.iter().for_each(|&fall| assert_near(fall, falls[0], 2e-3));
}

#[test]
fn what_is_stepped_or_waived_stays_and_what_cannot_be_mended_is_said() {
    let clip = "moving { knee_L = { rx = -40 }, head = { ry = { { 0, 0, ease = 'step' }, { 1.003, 60 } } }, pelvis = { y = -0.1 } }";
    let folder = Folder::with_script(&script(&format!("fix {{ {clip} }}"), ""));
    assert_says(
        &crate::model_support::notes(&folder, "main.lua"),
        &["main.lua:", "fix could not mend bent_backward", "knee_L"],
    );
    let found = String::from_utf8(folder.run(&["check", "main.lua"]).stdout).unwrap();
    assert!(!found.contains("jump") && !found.contains("ground_penetration"), "{found}");
    let waived = sample(&script(&format!("fix {{ {clip}, waive = 'ground_penetration' }}"), ""), &[0.0]);
    assert_eq!(waived[0].0, sample(&script(clip, ""), &[0.0])[0].0);
}

#[test]
fn the_command_prints_each_size_before_and_after_and_spares_its_input() {
    let folder = Folder::with_script(&script(
        "moving { pelvis = { y = { interpolate = 'bezier', { 0.8, 0 }, { 1, -0.21 }, { 1.2, 0 } } } }",
        "name = 'dip',",
    ));
    folder.ok(&["export", "main.lua", "--fps", "30", "-o", "dip.glb"]);
    assert_says(
        &folder.ok(&["fix", "dip.glb", "-o", "fixed.glb"]),
        &["dip at 1.00 s: ground_penetration", "was 0.250, is under 0.08", "mended"],
    );
    assert_eq!(folder.ok(&["check", "fixed.glb"]), "");
    let changes = folder.json(&["fix", "main.lua", "-o", "fixed.bvh", "--json"]);
    assert!(changes["changes"][0]["before"]["value"] == 0.25 && changes["changes"][0]["after"].is_null(), "{changes}");
    folder.fails(&["fix", "dip.glb", "-o", "dip.glb"]);
}

#[test]
fn a_dash_keeps_its_way_and_a_cycle_stays_closed() {
    let dash = "moving { pelvis = { x = { interpolate = 'bezier', { 0.8, 0 }, { 1.1, 0.6 } } } }";
    let [before, after] = before_and_after(dash, "", &[0.95, 2.0]);
    assert!(after[0].at("a.toe_L").y > before[0].at("a.toe_L").y + 0.02);
    assert_at(after[1].at("a.head"), before[1].at("a.head"), 0.03);

    let swaying = "moving { pelvis = { x = function(t) return 0.08 * math.sin(math.pi * t + 1) end } }";
    let [_, after] = before_and_after(swaying, "", &[0.0, 2.0]);
    assert_at(after[1].at("a.knee_L"), after[0].at("a.knee_L"), 0.005);
}

#[test]
fn a_mended_jump_still_lifts_the_motion_under_it() {
    let jump = "emote { poses = { { 0.3, {} }, { 0.7, { body = { lift = 1 } } }, { 1.1, {} }, { 2, {} } } }";
    let layered =
        sample(&script(&format!("gait.walk {{}}, layers = {{ fix {{ {jump} }} }}"), "duration = 2,"), &[0.1, 0.7]);
    assert!(layered[1].at("a.pelvis").y > layered[0].at("a.pelvis").y + 0.5);
}
