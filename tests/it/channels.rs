//! Channels of limbs and of the body, lag, tangents and noise.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec3;

use crate::support::*;

/// The built-in character's leg, in meters.
const LEG: f64 = 0.42;

fn performing(play: &str) -> Sample {
    let script = format!("shot {{ actor {{ name = 'a', figure = require 'limber.humanoid' {{}}, play = {play} }} }}");
    sample(&script, &[0.0]).remove(0)
}

/// The values of something animated, read off a joint that it slides along x.
fn values(animated: &str, times: &[f64]) -> Vec<f64> {
    let script = format!(
        "shot {{ actor {{ name = 'a', figure = skeleton {{ {{ 'root' }} }},
           play = clip {{ duration = 8, tracks = {{ root = {{ x = {animated} }} }} }} }} }}"
    );
    sample(&script, times).iter().map(|sample| sample.at("a.root").x).collect()
}

#[test]
fn swivel_turns_elbows_and_knees_outward_about_the_limbs_line() {
    let limbs = "{ rz = 0, stretch = 0.5, swivel = 30 }";
    let pose = performing(&format!("emote {{ tracks = {{ arm_LR = {limbs}, leg_LR = {limbs} }} }}"));
    let (sine, cosine) = 30f64.to_radians().sin_cos();
    for (side, out) in [("L", 1.0), ("R", -1.0)] {
        for (joints, forward) in [(["shoulder", "elbow", "wrist"], -1.0), (["hip", "knee", "ankle"], 1.0)] {
            let [root, middle, tip] = joints.map(|joint| pose.at(&format!("a.{joint}_{side}")));
            assert_at((tip - root).normalize(), DVec3::NEG_Y, 1e-4);
            // Folded to a right angle, the upper bone is 45 degrees off the line.
            assert_at(
                (middle - root).normalize(),
                DVec3::new(out * sine, -1.0, forward * cosine) * FRAC_1_SQRT_2,
                1e-4,
            );
        }
    }
}

#[test]
fn sway_and_lunge_move_the_hips_by_leg_lengths_over_planted_feet() {
    let rest = performing("emote { duration = 1, tracks = { body = { sway = 0 } } }");
    for (channel, way) in [("sway", DVec3::X), ("lunge", DVec3::Z)] {
        let moved = performing(&format!("emote {{ tracks = {{ body = {{ {channel} = 0.25 }} }} }}"));
        assert_at((moved.at("a.pelvis") - rest.at("a.pelvis")).with_y(0.0), way * 0.25 * LEG, 1e-5);
        for foot in ["a.toe_L", "a.toe_R"] {
            assert_at(moved.at(foot), rest.at(foot), 1e-4);
        }
    }
}

#[test]
fn a_foot_that_is_not_planted_goes_with_the_body() {
    let ankle = |lunge: f64, plant: &str| {
        let tracks = format!("body = {{ lunge = {lunge} }}, leg_L = {{ plant = {plant} }}");
        performing(&format!("emote {{ tracks = {{ {tracks} }} }}")).at("a.ankle_L")
    };
    let rest = ankle(0.0, "true");
    assert_at(ankle(0.25, "true"), rest, 1e-4);
    assert_near(ankle(0.25, "false").z - rest.z, 0.25 * LEG, 1e-4);
}

#[test]
fn lag_delays_one_target_and_not_the_others() {
    let script = "local ramp = { x = { { 0, 0 }, { 2, 2 } } }
        local pair = skeleton { { 'root' }, { 'early', parent = 'root' }, { 'late', parent = 'root' } }
        local play = clip { tracks = { early = ramp, late = ramp }, lag = { late = 0.1 } }
        shot { actor { name = 'a', figure = pair, play = play } }";
    let times = [0.75, 1.0, 1.25];
    for (sample, time) in sample(script, &times).iter().zip(times) {
        assert_near(sample.at("a.early").x, time, 1e-5);
        assert_near(sample.at("a.late").x, time - 0.1, 1e-5);
    }
}

#[test]
fn an_optional_clip_skips_what_a_humanoid_lacks_and_plays_the_rest() {
    let play = |optional: bool| {
        format!("clip {{ optional = {optional}, tracks = {{ wing = {{ rz = 90 }}, pelvis = {{ x = 0.5 }} }} }}")
    };
    assert_near(performing(&play(true)).at("a.pelvis").x, 0.5, 1e-6);
    let strict = format!("shot {{ actor {{ figure = require 'limber.humanoid' {{}}, play = {} }} }}", play(false));
    assert_says(&error_of(&strict), &["wing"]);
}

#[test]
fn a_key_has_a_tangent_for_each_side() {
    let keys = "{ interpolate = 'hermite', { 0, 0, out_tangent = 3 }, { 2, 1, in_tangent = -1, out_tangent = 2 },
        { 3, 0, in_tangent = 0.5 } }";
    // Halfway, a Hermite span is the mean of its ends plus an eighth of its length times the fall in its slope.
    let halfway = values(keys, &[1.0, 2.5]);
    assert_near(halfway[0], 0.5 + 2.0 * (3.0 + 1.0) / 8.0, 1e-5);
    assert_near(halfway[1], 0.5 + (2.0 - 0.5) / 8.0, 1e-5);
}

#[test]
fn a_handle_reaches_forward_and_is_mirrored_behind() {
    let keys = "{ interpolate = 'bezier', { 0, 0, handle = { 1, 0 } }, { 3, 0, handle = { 1, 2 } },
        { 6, 0, handle = { 1, 0 } } }";
    // Handles of a third of the span keep time even, and halfway each weighs 3/8.
    let halfway = values(keys, &[1.5, 4.5]);
    assert_near(halfway[0], -0.75, 1e-5);
    assert_near(halfway[1], 0.75, 1e-5);
}

fn noise(options: &str) -> Vec<f64> {
    values(&format!("noise {{ {options} }}"), &times(8.0, 40.0))
}

fn correlation(first: &[f64], second: &[f64]) -> f64 {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(first, second) / (dot(first, first) * dot(second, second)).sqrt()
}

#[test]
fn noise_is_scaled_by_its_amplitude() {
    let unit = noise("seed = 1");
    assert!(unit.iter().all(|value| value.abs() <= 1.0) && unit.iter().any(|value| value.abs() > 0.2));
    for (scaled, unit) in noise("seed = 1, amplitude = 3").into_iter().zip(unit) {
        assert_near(scaled, 3.0 * unit, 2e-3);
    }
}

#[test]
fn noise_repeats_after_its_period_and_no_sooner() {
    let values = noise("period = 4, frequency = 5, octaves = 2");
    for (early, late) in values.iter().zip(&values[160..]) {
        assert_near(*late, *early, 2e-3);
    }
    assert!(correlation(&values[..160], &values[80..240]) < 0.5);
}

#[test]
fn a_seed_repeats_its_noise_and_another_is_unrelated() {
    let first = noise("seed = 1, frequency = 10");
    assert_eq!(first, noise("seed = 1, frequency = 10"));
    // Over 80 features, chance gives about 1 / √80.
    assert_near(correlation(&first, &noise("seed = 2, frequency = 10")), 0.0, 0.35);
}

#[test]
fn octaves_add_fine_detail_to_the_same_broad_shape() {
    let (one, three) = (noise("seed = 1"), noise("seed = 1, octaves = 3"));
    assert!(correlation(&one, &three) > 0.7);
    // An octave is half as tall and twice as quick, so it curves twice as hard.
    let curvature = |values: &[f64]| values.windows(3).map(|at| (at[0] - 2.0 * at[1] + at[2]).abs()).sum::<f64>();
    assert!(curvature(&three) > 2.0 * curvature(&one));
}

#[test]
fn a_cycle_that_is_found_is_no_shorter_than_asked() {
    // It repeats every 0.8 s; the drift makes one cycle a better match than three.
    for (shortest, cycle) in [(0.5, 0.8), (2.0, 2.4)] {
        let folder = Folder::with_script(&format!(
            "local bone = skeleton {{ {{ 'a' }}, {{ 'b', parent = 'a' }},
               {{ 'c', parent = 'b', offset = {{ 1, 0, 0 }} }} }}
             local function angle(t) return 30 * math.sin(2 * math.pi * t / 0.8) + 0.3 * t end
             local take = clip {{ duration = 3, tracks = {{ b = {{ rz = angle }} }} }}
             shot {{ actor {{ figure = bone, play = clean {{ take, loop = 'find', shortest = {shortest} }} }} }}"
        ));
        let duration = folder.json(&["info", "main.lua", "--json"])["shots"][0]["duration"].as_f64().unwrap();
        assert_near(duration, cycle, 0.02);
    }
}
