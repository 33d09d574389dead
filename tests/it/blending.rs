//! Blend trees and state machines.

use serde_json::Value;

use crate::support::{Folder, assert_at, assert_near, assert_says, error_of, sample, times};

/// A script in which one joint plays something. `at(x)` holds it at x, and `ramp(seconds)` moves it from 0 to 1.
fn dot(play: &str) -> String {
    format!(
        "local function at(x) return clip {{ duration = 1, tracks = {{ dot = {{ x = x }} }} }} end
         local function ramp(seconds) return clip {{ tracks = {{ dot = {{ x = {{ {{ 0, 0 }}, {{ seconds, 1 }} }} }} }} }} end
         shot {{ actor {{ name = 'a', figure = skeleton {{ {{ 'dot' }} }}, play = {play} }} }}"
    )
}

#[track_caller]
fn assert_path(play: &str, path: &[(f64, f64)]) {
    let samples = sample(&dot(play), &path.iter().map(|point| point.0).collect::<Vec<_>>());
    samples.iter().zip(path).for_each(|(sample, point)| assert_near(sample.at("a.dot").x, point.1, 1e-4));
}

fn walker(play: &str) -> String {
    format!(
        "local gait = require 'limber.gait'
         shot {{ duration = 6, actor {{ name = 'a', figure = require('limber.humanoid') {{}}, play = {play} }} }}"
    )
}

fn events(script: &str, prefix: &str) -> Vec<(f64, String)> {
    let info = Folder::with_script(script).json(&["info", "main.lua", "--json"]);
    let event = |event: &Value| Some((event["t"].as_f64()?, event["name"].as_str()?.strip_prefix(prefix)?.to_owned()));
    info["shots"][0]["events"].as_array().unwrap().iter().filter_map(event).collect()
}

#[test]
fn a_line_mixes_neighbors_and_holds_its_ends() {
    let play = "blend { x = { { 0, -1 }, { 5, 4 } }, { 3, at(100) }, { 0, at(0) }, { 1, at(10) } }";
    assert_path(play, &[(0.0, 0.0), (1.25, 2.5), (2.0, 10.0), (3.0, 55.0), (5.0, 100.0)]);
}

#[test]
fn a_plane_is_exact_at_its_clips_and_even_between_them() {
    let corners = "{ { 0, 0 }, at(0) }, { { 1, 0 }, at(4) }, { { 0, 1 }, at(8) }, { { 1, 1 }, at(20) }";
    let play = format!(
        "blend {{ x = {{ {{ 0, 0 }}, {{ 2, 1 }} }}, y = {{ {{ 0, 0 }}, {{ 2, 1 }}, {{ 4, 0 }} }}, {corners} }}"
    );
    assert_path(&play, &[(0.0, 0.0), (1.0, 8.0), (2.0, 20.0), (3.0, 12.0), (4.0, 4.0)]);
}

#[test]
fn cycles_share_a_phase_and_a_mean_length() {
    assert_path("blend { x = 0.5, { 0, ramp(1) }, { 1, ramp(3) } }", &[(0.5, 0.25), (1.5, 0.75), (2.5, 0.25)]);
    // The phase is the integral of 1 / (1 + t).
    assert_path("blend { x = { { 0, 0 }, { 2, 1 } }, { 0, ramp(1) }, { 1, ramp(3) } }", &[(1.0, 2f64.ln())]);
    assert_path("blend { x = 1, { 0, ramp(1), phase = 0 }, { 1, ramp(1), phase = 0.25 } }", &[(0.5, 0.75)]);
}

#[test]
fn feet_stay_planted_from_idle_to_walk_to_run() {
    let clips = "{ 0, emote {} }, { 0.7, gait.walk { speed = 0.7 } }, { 2, gait.run { speed = 2 } }";
    let script = walker(&format!("blend {{ x = {{ {{ 0.5, 0 }}, {{ 3, 2 }}, {{ 4, 2 }}, {{ 5.5, 0 }} }}, {clips} }}"));
    let samples = sample(&script, &times(6.0, 120.0));
    for toe in ["a.toe_L", "a.toe_R"] {
        let points: Vec<_> = samples.iter().map(|sample| sample.at(toe)).collect();
        let stances: Vec<_> =
            points.chunk_by(|a, b| a.y.abs() < 2e-4 && b.y.abs() < 2e-4).filter(|stance| stance.len() > 8).collect();
        assert!(stances.len() >= 7, "{} stances", stances.len());
        stances.iter().for_each(|stance| assert_at(stance[stance.len() - 2].with_y(0.0), stance[1].with_y(0.0), 2e-3));
    }
    assert_near(samples[480].at("a").z - samples[360].at("a").z, 2.0, 1e-3);
    let falls = events(&script, "footfall:");
    assert!(falls.len() > 12 && falls.windows(2).all(|pair| pair[0].1 != pair[1].1), "{falls:?}");
}

#[test]
fn transitions_wait_for_their_conditions_and_fade() {
    let play = "states { clips = { low = at(0), high = at(10), once = ramp(1) }, first = 'low', fade = 0.5,
        inputs = { level = { { 0, 0 }, { 2, 2 } }, mood = { { 0, 'calm' }, { 3, 'wild' }, { 3.1, 'calm' } } },
        { to = 'once', when = { mood = 'wild' }, fade = 0 },
        { from = 'low', to = 'high', when = { level = { above = 0.999 } } },
        { from = 'once', to = 'high', fade = 0 } }";
    // In any order: the history is planned.
    assert_path(play, &[(3.5, 0.5), (0.9, 0.0), (4.1, 10.0), (1.25, 5.0), (2.0, 10.0)]);
    let entered =
        [(0.0, "low"), (1.0, "high"), (3.0, "once"), (4.0, "high")].map(|(time, name)| (time, name.to_owned()));
    assert_eq!(events(&dot(play), "state:"), entered);
}

#[test]
fn states_may_take_turns_for_ever() {
    let play = "states { clips = { a = at(1), b = at(2) }, first = 'a', fade = 0, { from = 'a', to = 'b', after = 0.5 }, { from = 'b', to = 'a' } }";
    assert_path(play, &[(0.4, 1.0), (0.6, 2.0), (1500.4, 1.0), (1500.6, 2.0)]);
}

#[test]
fn a_run_takes_over_from_a_walk_in_step_and_in_place() {
    for switch in [1.0, 1.2, 1.4] {
        let script = walker(&format!(
            "states {{ clips = {{ walk = gait.walk {{ speed = 0.7 }}, run = gait.run {{ speed = 2 }} }}, first = 'walk',
               inputs = {{ hurry = {{ {{ 0, false }}, {{ {switch}, true }} }} }}, {{ to = 'run', when = {{ hurry = true }}, fade = 0.2 }} }}"
        ));
        assert_near(sample(&script, &[3.0])[0].at("a").z, 0.7 * (switch + 0.1) + 2.0 * (2.9 - switch), 1e-3);
        let falls = events(&script, "footfall:");
        assert!(falls.windows(2).all(|pair| pair[0].1 != pair[1].1 || pair[1].0 - pair[0].0 < 0.15), "{falls:?}");
    }
}

#[test]
fn mistakes_are_named() {
    let machine = |rest: &str| {
        format!(
            "states {{ clips = {{ idle = at(0), walk = at(1) }}, first = 'idle', inputs = {{ speed = 1 }}, {rest} }}"
        )
    };
    let cases = [
        ("blend { x = 0, { 1, at(0) }, { 1, at(1) } }".to_owned(), "same place"),
        ("blend { x = 0 }".to_owned(), "at least one clip"),
        (machine("{ to = 'wlak' }"), "did you mean 'walk'"),
        (machine("{ to = 'walk', when = { sped = 1 } }"), "did you mean 'speed'"),
        (machine("{ to = 'walk', when = { speed = true } }"), "true or false"),
        (
            machine("{ to = 'walk', when = { speed = 1 }, fade = 0 }, { to = 'idle', after = 0, fade = 0 }"),
            "never rest",
        ),
    ];
    for (play, message) in cases {
        assert_says(&error_of(&dot(&play)), &["main.lua:3", message]);
    }
}
