//! Drawings that rig themselves by their layers' names.

use crate::puppet_support::*;
use crate::support::*;

const GREEN: [u8; 4] = [0, 255, 0, 255];

fn head() -> String {
    let eyes =
        group("Eyes", "<path d='M41 16h5v8h-5zM54 16h5v8h-5z' fill='white'/><path d='M42 18h3v4h-3zM55 18h3v4h-3z'/>");
    rect("Hair_Back", "lime", [32, 4, 68, 46]) + &rect("Face", "yellow", [35, 5, 65, 35]) + &eyes
}

/// Its arms are named from the viewer's side, as many artists do.
fn figure() -> String {
    let legs = rect("leg_1", "gray", [41, 64, 48, 98]) + &rect("leg_2", "gray", [52, 64, 59, 98]);
    let arms = rect("LeftArm", "red", [32, 37, 39, 67]) + &rect("RightArm", "blue", [61, 37, 68, 67]);
    legs + &rect("Torso", "purple", [39, 35, 61, 67]) + &head() + &arms
}

fn folder_with(layers: &str) -> Folder {
    let folder = Folder::new();
    folder.write("art.svg", svg(layers));
    folder
}

#[test]
fn pivots_are_where_parts_meet_their_parents() {
    let at_rest = &sample(&script(&figure(), "rig = true, origin = { 0, 0 }", ""), &[0.0])[0];
    let pivots = [
        ("head", [50.0, 33.0]),
        ("shoulder_L", [64.5, 40.0]),
        ("shoulder_R", [35.5, 40.0]),
        ("elbow_L", [64.5, 51.0]),
        ("hip_L", [55.5, 67.0]),
        ("knee_R", [44.5, 80.0]),
    ];
    for (joint, [x, y]) in pivots {
        assert_at(at_rest.at(&format!("a.{joint}")), [x / 100.0, -y / 100.0, 0.0], 0.025);
    }
}

#[test]
fn rigging_changes_nothing_at_rest() {
    let [plain, rigged] = ["rig = false", "rig = true"].map(|rig| canvas(&figure(), rig, "", 0.0));
    let differences = plain.as_raw().iter().zip(rigged.as_raw()).map(|(a, b)| a.abs_diff(*b));
    assert!(differences.max() <= Some(2));
}

#[test]
fn a_file_waves_with_no_script() {
    let folder = folder_with(&figure());
    folder.ok(&["render", "art.svg", "--emote", "wave", "--view", "canvas", "-o", "wave.png"]);
    let picture = folder.picture("wave.png");
    let highest = [RED, BLUE].map(|arm| extent(&picture, arm)[1]).into_iter().min();
    assert!(highest < Some(30), "no arm is above its shoulder");
}

#[test]
fn eyes_with_no_shut_drawing_get_lids() {
    let picture = canvas(&head(), "rig = true", "play = clip { tracks = { morphs = { blink = 1 } } }", 0.0);
    assert!(!shows(&picture, WHITE));
    let is_lid = |x: u32| (18..25).any(|y| picture[(x, y)][0] < 160);
    assert_eq!([43, 50, 56].map(is_lid), [true, false, true]);
}

#[test]
fn a_hidden_drawing_of_a_state_answers_to_the_stock_expressions() {
    let layers =
        head() + &rect("mouth", "blue", [46, 28, 54, 31]) + &hidden(&rect("mouth_open", "red", [46, 27, 54, 33]));
    let colors = |face: &str| {
        let picture = canvas(&layers, "rig = true", &format!("play = clip {{ tracks = {{ face = '{face}' }} }}"), 0.0);
        [shows(&picture, BLUE), shows(&picture, RED)]
    };
    assert_eq!([colors("neutral"), colors("shout")], [[true, false], [false, true]]);
}

#[test]
fn features_slide_further_than_the_hair_behind_as_the_head_turns() {
    let left_edges = |turn: u32| {
        let layers = head() + &rect("nose", "red", [47, 24, 53, 30]);
        let picture =
            canvas(&layers, "rig = true", &format!("play = clip {{ tracks = {{ head = {{ ry = {turn} }} }} }}"), 0.0);
        [RED, GREEN].map(|color| i64::from(extent(&picture, color)[0]))
    };
    let (before, after) = (left_edges(0), left_edges(35));
    assert!(after[0] - before[0] >= 3 && (after[1] - before[1]).abs() <= 1, "{before:?} became {after:?}");
}

#[test]
fn hanging_hair_lags_behind_the_head() {
    let actor = "position = { { 0.1, { 0, 0, 0 } }, { 0.3, { 0.4, 0, 0 } } }";
    let moving = &sample(&script(&head(), "rig = true", actor), &[0.18])[0];
    assert!(moving.at("a.hair_1_tip").x < moving.at("a.hair_1_root").x - 0.01);
}

#[test]
fn a_bust_plays_every_stock_emote() {
    let folder = folder_with(&(rect("body", "purple", [25, 35, 75, 60]) + &head()));
    folder.ok(&["render", "art.svg", "--emote", "*", "--view", "face", "--size", "48", "-o", "{shot}.png"]);
    assert!(shows(&folder.picture("nod.png"), GREEN));
}

#[test]
fn an_svg_stays_in_one_piece_until_an_actor_needs_its_joints() {
    let joints = |actor: &str| {
        let report = Folder::with_script(&script(&figure(), "", actor)).json(&["info", "main.lua", "--json"]);
        report["shots"][0]["actors"][0]["joints"].as_array().unwrap().len()
    };
    assert_eq!(joints("play = emote { tracks = { body = { roll = 5 } } }"), 1);
    assert!(joints("play = require('limber.emotes').nod") > 15);
}

#[test]
fn layers_with_no_telling_names_are_rigged_as_one_picture() {
    let folder = folder_with(&rect("Layer_1", "red", [0, 0, 50, 50]));
    assert_says(&folder.ok(&["info", "art.svg", "--emote", "nod"]), &["whole_body"]);
    folder.write("main.lua", "drawing { 'art.svg', rig = true }");
    assert_says(&folder.fails(&["info", "main.lua"]), &["\"head\"", "rig { }"]);
}

#[test]
fn a_hand_that_is_drawn_behind_the_body_comes_in_front_of_it_to_clap() {
    let arms = rect("arm_R", "red", [32, 37, 39, 67]) + &rect("arm_L", "blue", [61, 37, 68, 67]);
    let folder = folder_with(&(arms + &rect("body", "purple", [39, 35, 61, 90]) + &head()));
    folder.ok(&["render", "art.svg", "--emote", "clap", "--view", "canvas", "-o", "clap.png"]);
    let picture = folder.picture("clap.png");
    assert!(extent(&picture, RED)[2] > 44 && extent(&picture, BLUE)[0] < 56);
}

#[test]
fn only_one_hidden_drawing_that_is_named_for_its_feature_stands_in() {
    let others = [("angry_mark", "blue", 8), ("mouth_angry", "red", 27), ("mouth_mad", "blue", 30)];
    let others: String =
        others.iter().map(|&(name, color, y)| hidden(&rect(name, color, [44, y, 56, y + 4]))).collect();
    let layers = group("head", &(head() + &rect("mouth", "black", [46, 28, 54, 31]) + &others));
    let picture = canvas(&layers, "rig = true", "play = clip { tracks = { face = 'angry' } }", 0.0);
    assert_eq!([[255, 255, 0, 255], RED, BLUE].map(|color| shows(&picture, color)), [true, true, false]);
}

#[test]
fn lids_go_with_the_eyes_that_are_hidden() {
    let actor = "hide = 'Eyes', play = clip { tracks = { morphs = { blink = 1 } } }";
    let picture = canvas(&head(), "rig = true", actor, 0.0);
    assert!((14..28).all(|y| picture[(43, y)].0 == [255, 255, 0, 255]));
}

#[test]
fn a_kick_toward_the_viewer_shows_to_the_side() {
    let folder = folder_with(&figure());
    folder.ok(&["render", "art.svg", "--emote", "kick", "--view", "canvas", "-o", "kick.png"]);
    let [left, _, right, _] = extent(&folder.picture("kick.png"), [128, 128, 128, 255]);
    assert!(right - left > 25, "the legs span {left} to {right}, and 18 at rest");
}
