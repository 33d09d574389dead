//! BVH as it is really written, and its clean-up. Expected values are worked out by hand.

use std::f64::consts::TAU;

use crate::support::{Folder, Sample, assert_at, assert_near, assert_says, times};

/// A root with six channels, an arm with three, and a hand one unit further along x.
fn arm(order: &str, step: f64, frames: &[String]) -> String {
    let turns: Vec<String> = order.chars().map(|axis| format!("{axis}rotation")).collect();
    format!(
        "HIERARCHY\nROOT base\n{{\n OFFSET 7 7 7\n CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n\
         JOINT upper arm\n{{\n OFFSET 0 0 0\n CHANNELS 3 {}\nJOINT hand\n{{\n OFFSET 1 0 0\n CHANNELS 0\n\
         End Site\n{{\n OFFSET 1 0 0\n}}\n}}\n}}\n}}\nMOTION\nFrames: {}\nFrame Time: {step}\n{}\n",
        turns.join(" "),
        frames.len(),
        frames.join("\n")
    )
}

fn folder_with(text: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write("a.bvh", text);
    folder
}

#[test]
fn rotations_apply_in_the_order_listed_and_positions_replace_the_offset() {
    for (order, hand) in
        [("XYZ", [1.0, 3.0, 3.0]), ("YXZ", [1.0, 2.0, 2.0]), ("ZYX", [1.0, 2.0, 2.0]), ("ZXY", [1.0, 3.0, 3.0])]
    {
        let sample = &folder_with(arm(order, 0.1, &["1 2 3 0 0 0 90 90 0".to_owned()])).sample(&["a.bvh"], &[0.0])[0];
        assert_at(sample.at("a.hand"), hand, 1e-5);
        assert_at(sample.at("a.upper arm"), [1.0, 2.0, 3.0], 1e-6);
        assert_eq!(sample.0["a"]["joints"].as_object().unwrap().len(), 3);
    }
}

#[test]
fn line_ends_marks_and_encodings_make_no_difference() {
    let plain =
        arm("ZYX", 0.5, &["0 0 0 0 0 0 0 0 0".to_owned(), "0 0 0 0 0 0 90 0 0".to_owned()]).replace("hand", "händ");
    let utf16: Vec<u8> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        format!("\u{feff}{}", plain.replacen('\n', "\r\n", 9).replace("0 0", "0\t0")).into_bytes(),
        plain.replace('\n', "\r").into_bytes(),
        plain.replace("\n{", " {").replace("0.5", ".5").replace("Frames: ", "frames:").into_bytes(),
        plain.chars().map(|letter| letter as u8).collect(),
        utf16,
    ];
    for text in variants {
        let half = 0.5f64.sqrt();
        assert_at(folder_with(text).sample(&["a.bvh"], &[0.25])[0].at("a.händ"), [half, half, 0.0], 1e-5);
    }
}

#[test]
fn rows_beyond_the_stated_number_are_played() {
    let rows = [0, 2, 6].map(|x| format!("{x} 0 0 0 0 0 0 0 0"));
    for stated in ["0", "2"] {
        let folder = folder_with(arm("ZYX", 0.5, &rows).replace("Frames: 3", &format!("Frames: {stated}")));
        assert_at(folder.sample(&["a.bvh"], &[0.75])[0].at("a.base"), [4.0, 0.0, 0.0], 1e-5);
        let said = String::from_utf8(folder.run(&["info", "a.bvh"]).stderr).unwrap();
        assert_says(&said, &["note: a.bvh: line 22", &format!("says {stated} frames, but there are 3")]);
    }
}

#[test]
fn scale_channels_scale_before_the_joint_turns() {
    let rows = [1, 3].map(|x| format!("0 0 0 0 0 0 {x} 1 1 90 0 0"));
    let text = arm("ZYX", 1.0, &rows).replace("CHANNELS 3", "CHANNELS 6 Xscale Yscale Zscale");
    assert_at(folder_with(text).sample(&["a.bvh"], &[0.5])[0].at("a.hand"), [0.0, 2.0, 0.0], 1e-5);
}

#[test]
fn faults_give_their_line() {
    let good = arm("ZYX", 0.1, &["0 0 0 0 0 0 0 0 1".to_owned(), "0 0 0 0 0 0 0 0 2".to_owned()]);
    let cases = [
        ("Frames: 2", "Frames: 3", ["line 22", "ends after 2"]),
        (" 0 2\n", " 0 2\n0 0\n", ["line 26", "expected 9 values"]),
        ("Frames: 2", "Frames: 99999999999", ["line 22", "over the limit"]),
        (" 0 2\n", " 0\n", ["line 25", "expected 9 values"]),
        (" 0 1\n", " 0 nan\n", ["line 24", "'nan'"]),
        ("Time: 0.1", "Time: 0", ["line 23", "frame time"]),
        ("3 Zrotation", "3 Wrotation", ["line 9", "'Wrotation'"]),
        ("}\nMOTION", "MOTION", ["line 20", "'MOTION'"]),
    ];
    for (right, wrong, message) in cases {
        assert_says(&folder_with(good.replace(right, wrong)).fails(&["info", "a.bvh"]), &message);
    }
}

/// Three seconds at 100 frames a second of the root's z and the arm's degrees about z, played through `clean`.
fn cleaned(motion: impl Fn(f64) -> (f64, f64), options: &str) -> Folder {
    let frames: Vec<String> =
        times(3.0, 100.0).into_iter().map(motion).map(|(z, angle)| format!("0 0 {z} 0 0 0 {angle} 0 0")).collect();
    let folder = folder_with(arm("ZYX", 0.01, &frames));
    let play = format!("play = clean {{ take.clips[1], {options} }}, in_place = param('in_place', false)");
    folder.write(
        "main.lua",
        format!("local take = import 'a.bvh'\nshot {{ actor {{ name = 'a', figure = take, {play} }} }}"),
    );
    folder
}

fn angle(sample: &Sample) -> f64 {
    let arm = sample.at("a.hand") - sample.at("a.base");
    arm.y.atan2(arm.x).to_degrees()
}

fn duration(folder: &Folder) -> f64 {
    folder.json(&["info", "main.lua", "--json"])["shots"][0]["duration"].as_f64().unwrap()
}

#[test]
fn smoothing_has_a_gaussians_gain_and_no_lag() {
    let folder = cleaned(|t| (0.0, 20.0 * (TAU * t).sin() + 3.0 * (TAU * 25.0 * t).sin()), "smooth = 0.04");
    let gain = (-0.5 * (TAU * 0.04f64).powi(2)).exp();
    for (sample, time) in folder.sample(&["main.lua"], &times(3.0, 100.0)).iter().zip(times(3.0, 100.0)) {
        assert_near(angle(sample), 20.0 * gain * (TAU * time).sin(), 0.05);
    }
}

#[test]
fn reduction_uses_its_tolerance_and_keeps_to_it() {
    let wave = |time: f64| 40.0 * (TAU * time).sin();
    let samples = cleaned(|t| (0.0, wave(t)), "reduce = 2").sample(&["main.lua"], &times(3.0, 100.0));
    let worst = samples
        .iter()
        .zip(times(3.0, 100.0))
        .map(|(sample, time)| (angle(sample) - wave(time)).abs())
        .fold(0.0, f64::max);
    assert!((0.5..2.001).contains(&worst), "{worst}");
}

#[test]
fn trimming_and_root_motion() {
    let folder = cleaned(|t| (5.0 + 2.0 * t, 10.0 * t), "trim = { start = 1, stop = 2.5 }, root_motion = true");
    assert_near(duration(&folder), 1.5, 1e-6);
    let sample = &folder.sample(&["main.lua"], &[1.0])[0];
    assert_near(angle(sample), 20.0, 1e-3);
    assert_at(sample.at("a"), [0.0, 0.0, 2.0], 1e-3);
    assert_near(folder.sample(&["main.lua", "--set", "in_place=true"], &[1.0])[0].at("a.base").z, 0.0, 1e-3);
}

#[test]
fn a_loop_is_found_and_goes_on_travelling() {
    let folder = cleaned(|t| (2.0 * t, 30.0 * (TAU * t / 0.8).sin() + 0.3 * t), "loop = 'find'");
    assert_near(duration(&folder), 0.8, 0.011);
    let samples = folder.sample(&["main.lua"], &[0.1, 0.1 + 10.0 * duration(&folder)]);
    assert_near(angle(&samples[1]), angle(&samples[0]), 1e-2);
    assert_near(samples[1].at("a.base").z - samples[0].at("a.base").z, 20.0 * duration(&folder), 1e-3);
}

#[test]
fn a_closed_loop_has_no_seam_in_position_or_velocity() {
    let samples = cleaned(|t| (0.0, 8.0 * t * t), "loop = true").sample(&["main.lua"], &[2.99, 3.0, 3.01]);
    let [before, at, after] = [0, 1, 2].map(|index| angle(&samples[index]));
    assert_near(at, 0.0, 1e-3);
    // Left alone, the steps on either side would be 0.24 and -0.24 degrees.
    assert_near(at - before, after - at, 0.05);
}

#[test]
fn single_channels_are_replaced_or_offset() {
    let folder = cleaned(
        |t| (t, 10.0 * t),
        "offset = { ['upper arm'] = { rz = { { 0, 0 }, { 2, 30 } } } }, replace = { base = { y = -3 } }",
    );
    let sample = &folder.sample(&["main.lua"], &[1.0])[0];
    assert_near(angle(sample), 25.0, 1e-3);
    assert_at(sample.at("a.base"), [0.0, 4.0, 1.0], 1e-5);
    let misspelt = cleaned(|_| (0.0, 0.0), "replace = { hnad = { rx = 0 } }").fails(&["info", "main.lua"]);
    assert_says(&misspelt, &["main.lua:2", "did you mean 'hand'"]);
}
