//! Takes: playing them back, and performing them in the window.

use glam::DVec3;
use serde_json::{Value, json};

use crate::preview_support::Window;
use crate::support::{Folder, Sample, assert_at, assert_near, assert_says, times};

fn file(samples: Value) -> String {
    json!({ "format": "limber-take", "version": 1, "rate": 30, "humanoid": true, "samples": samples }).to_string()
}

fn script(options: &str, play: &str) -> String {
    format!("shot {{ actor {{ name = 'pip', figure = require 'limber.humanoid' {{ {options} }}, play = {play} }} }}")
}

/// One second in which the figure goes two leg lengths and raises a straight left arm sideways by 90 degrees.
fn raising() -> String {
    let sample = |index: i32| {
        let (sine, cosine) = (f64::from(index) * 1.5).to_radians().sin_cos();
        let arm = json!({ "rotation": [0, 0, sine, cosine], "stretch": 1, "reach": 1 });
        json!({ "placement": { "position": [0, 0, f64::from(index) / 15.0] }, "limbs": { "arm_L": arm } })
    };
    file((0..=30).map(sample).collect())
}

fn length(sample: &Sample, [a, b, c]: [&str; 3]) -> f64 {
    let at = |joint: &str| sample.at(&format!("pip.{joint}"));
    at(a).distance(at(b)) + at(b).distance(at(c))
}

#[test]
fn a_take_plays_on_any_proportions_and_at_any_speed() {
    for (options, speed) in [("", 1.0), ("legs = 2, arms = 0.6, girth = 1.5", 1.0), ("legs = 0.5", 0.4)] {
        let folder =
            Folder::with_script(&script(options, &format!("clip {{ import 'a.take.json', speed = {speed} }}")));
        folder.write("a.take.json", raising());
        let shares = [0.0, 0.41, 1.0];
        for (sample, share) in folder.sample(&["main.lua"], &shares.map(|share| share / speed)).iter().zip(shares) {
            let (sine, cosine) = f64::to_radians(90.0 * share).sin_cos();
            let arm = DVec3::new(sine, -cosine, 0.0) * length(sample, ["shoulder_L", "elbow_L", "wrist_L"]);
            assert_at(sample.at("pip.wrist_L") - sample.at("pip.shoulder_L"), arm, 1e-4);
            assert_near(sample.at("pip").z, 2.0 * share * length(sample, ["hip_L", "knee_L", "ankle_L"]), 1e-4);
        }
    }
}

#[test]
fn a_bad_take_says_what_is_wrong() {
    let folder = Folder::with_script(&script("", "import 'a.take.json'"));
    let cases = [
        (raising().replace("\"version\":1", "\"version\":2"), "version 2"),
        (raising().replace("\"rate\":30", "\"rate\":24"), "30 samples a second"),
        (raising()[..200].to_owned(), "line 1 column 200"),
        ("{}".to_owned(), "limber-take"),
        (file(json!([])), "no samples"),
        (file(json!([{}, { "body": { "tlit": 1 } }])), "sample 2"),
        (file(json!([{ "placement": { "heading": 1e30 } }])), "not within"),
    ];
    for (text, message) in cases {
        folder.write("a.take.json", text);
        assert_says(&folder.fails(&["info", "main.lua"]), &["main.lua:1", "a.take.json", message]);
    }
    folder.write("a.take.json", raising());
    folder.write("main.lua", "shot { actor { figure = skeleton { { 'bone' } }, play = import 'a.take.json' } }");
    assert_says(&folder.fails(&["info", "main.lua"]), &["performed by a humanoid"]);
}

/// An arm that goes out sideways and back in two seconds.
const RAISE: &str =
    "emote { owns = { 'arm_L' }, poses = { { 0, {} }, { 1, { arm_L = { rz = 90, stretch = 1 } } }, { 2, {} } } }";

impl Window {
    fn record_until(&self, time: f64) -> f64 {
        self.until("the recording", |state| state["recording"] == true && state["t"].as_f64() >= Some(time))["t"]
            .as_f64()
            .unwrap()
    }

    /// Sends keys, and records on for some seconds.
    fn record(&self, keys: &str, seconds: f64) {
        self.send(keys);
        self.run.out.during(std::time::Duration::ZERO);
        self.record_until(self.record_until(0.0) + seconds);
    }

    /// Stops recording, and returns the samples.
    fn save(&self, number: u32) -> Vec<Value> {
        self.send("key r");
        self.run.err.saying(&format!("takes/pip_{number:03}.take.json"));
        let take: Value =
            serde_json::from_slice(&self.folder.read(&format!("takes/pip_{number:03}.take.json"))).unwrap();
        assert_eq!((&take["version"], &take["rate"]), (&json!(1), &json!(30)));
        take["samples"].as_array().unwrap().clone()
    }

    fn play(&self, number: u32, options: &str, times: &[f64]) -> Vec<Sample> {
        self.folder.write("play.lua", script(options, &format!("import 'takes/pip_{number:03}.take.json'")));
        self.folder.sample(&["play.lua"], times)
    }

    fn findings(&self, rules: &[&str]) -> Vec<Value> {
        let report: Value = serde_json::from_slice(&self.folder.run(&["check", "play.lua", "--json"]).stdout).unwrap();
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|finding| rules.iter().any(|rule| finding["rule"] == *rule))
            .cloned()
            .collect()
    }
}

fn progress(sample: &Value) -> Option<f64> {
    sample["emotes"][0]["progress"].as_f64()
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_recorded_emote_plays_back_as_the_emote_itself() {
    let emote = "require('limber.emotes').facepalm";
    let window = Window::open(&script("", &format!("nil, emotes = {{ oops = {emote} }}")));
    window.record("key p r", 0.2);
    window.record("key 1", 2.2);
    let samples = window.save(1);
    let start = samples.iter().position(|sample| sample["emotes"][0]["name"] == "oops").unwrap() - 1;
    let (own, shift) = (times(2.0, 10.0), start as f64 / 30.0);
    for options in ["", "legs = 1.6, arms = 1.3, head = 0.8"] {
        let played = window.play(1, options, &own.iter().map(|time| time + shift).collect::<Vec<_>>());
        let written = crate::support::sample(
            &script(options, &format!("require('limber.gait').walk {{ speed = 0 }}, layers = {{ {emote} }}")),
            &own,
        );
        for (played, written) in played.iter().zip(&written) {
            for joint in ["pip.wrist_L", "pip.wrist_R", "pip.head", "pip.ankle_L"] {
                assert_at(played.at(joint), written.at(joint), if options.is_empty() { 1e-3 } else { 0.03 });
            }
        }
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn keys_walk_and_turn_a_figure_whose_feet_stay_planted() {
    let window = Window::open(&script("", "nil"));
    window.record("key p r keydown w", 1.2);
    window.record("keydown a", 0.6);
    window.record("keyup a", 0.6);
    window.record("keyup w", 1.2);
    let samples = window.save(1);
    let (end, duration) = (&samples[samples.len() - 1]["placement"], (samples.len() - 1) as f64 / 30.0);
    assert!(
        end["heading"].as_f64() > Some(45.0) && end["position"][0].as_f64() > Some(0.5),
        "it turned to its left: {end}"
    );
    for options in ["", "legs = 2"] {
        let last = &window.play(1, options, &[duration])[0];
        assert!(last.at("pip").length() > 3.0 * length(last, ["hip_L", "knee_L", "ankle_L"]));
        assert_eq!(window.findings(&["foot_slide", "ground_penetration", "jump", "bone_length"]), [Value::Null; 0]);
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn punching_in_keeps_the_start_finishes_the_emote_and_spares_the_earlier_take() {
    let window = Window::open(&script("", &format!("nil, emotes = {{ raise = {RAISE} }}")));
    window.record("key p r keydown w key 1", 1.6);
    let first = window.save(1);
    let earlier = window.folder.read("takes/pip_001.take.json");
    window.mouse("keyup w");
    window.send("key space");
    // Well before the corner in the emote, at one second.
    window.scrub(20.0 / (first.len() - 1) as f64);
    let punch = (window.state()["t"].as_f64().unwrap() * 30.0).round() as usize;
    window.record("key r", 2.0);
    let second = window.save(2);
    assert_eq!(window.folder.read("takes/pip_001.take.json"), earlier);
    assert_eq!(first[..=punch], second[..=punch]);
    assert_ne!(first[punch + 10]["placement"], second[punch + 10]["placement"], "with no key down, it stops");

    let rest: Vec<f64> = second[punch..].iter().map_while(progress).collect();
    assert!(rest[0] < 0.7 && rest[rest.len() - 1] > 0.98);
    rest.windows(2).for_each(|pair| assert_near(pair[1] - pair[0], 1.0 / 60.0, 1e-5));
    // Over the join, no joint changes its speed by more than the walk itself makes it do.
    let [walked, joined] =
        [(1, 7), (2, 4)].map(|(take, past)| window.play(take, "", &times((punch + past) as f64 / 30.0, 30.0)));
    for joint in ["pip.wrist_L", "pip.wrist_R", "pip.ankle_L", "pip.ankle_R", "pip.head"] {
        let jerk = |three: &[Sample]| (three[0].at(joint) - 2.0 * three[1].at(joint) + three[2].at(joint)).length();
        let [before, after] =
            [&walked[..], &joined[punch - 1..]].map(|played| played.windows(3).map(jerk).fold(0.0, f64::max));
        assert!(after < 1.5 * before, "{joint}: {after} after {before}");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_held_key_drives_a_state_machine_and_quitting_keeps_the_take() {
    let machine = "states {
      clips = { idle = emote { duration = 1, loop = true }, walk = require('limber.gait').walk {} },
      first = 'idle', inputs = { speed = 0 },
      { from = 'idle', to = 'walk', when = { speed = { above = 0.1 } } },
      { from = 'walk', to = 'idle', when = { speed = { below = 0.1 } } },
    }";
    let window = Window::open(&script("", machine));
    window.record("key p r", 0.3);
    window.record("keydown 1", 1.0);
    window.record("keyup 1", 1.0);
    window.send("key ctrl+q");
    window.run.err.saying("takes/pip_001.take.json");
    let take: Value = serde_json::from_slice(&window.folder.read("takes/pip_001.take.json")).unwrap();
    let samples = take["samples"].as_array().unwrap();
    let mut states: Vec<&str> = samples.iter().map(|sample| sample["cueing"]["state"].as_str().unwrap()).collect();
    assert!(states.iter().filter(|&&state| state == "walk").count() >= 25);
    states.dedup();
    assert_eq!(states, ["idle", "walk", "idle"]);
    assert!(samples[samples.len() - 1]["placement"]["position"][2].as_f64() > Some(1.0));
}
