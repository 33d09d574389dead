//! Gaits, measured at 120 Hz.

use glam::DVec3;

use crate::support::*;

const RATE: f64 = 120.0;
const BONES: [(&str, &str); 6] = [
    ("hip", "knee"),
    ("knee", "ankle"),
    ("ankle", "toe"),
    ("shoulder", "elbow"),
    ("elbow", "wrist"),
    ("index", "index_tip"),
];

fn walker(legs: f64, gait: &str, shot: &str, actor: &str) -> String {
    format!(
        "local gait = require 'limber.gait'
         shot {{ {shot} actor {{ name = 'p', figure = require 'limber.humanoid' {{ legs = {legs} }}, play = {gait}, {actor} }} }}"
    )
}

fn leg_length(sample: &Sample) -> f64 {
    sample.at("p.hip_L").distance(sample.at("p.knee_L")) + sample.at("p.knee_L").distance(sample.at("p.ankle_L"))
}

/// The widest that a joint wanders while it is within `near` of the ground, and the number of such stances.
fn drift(samples: &[Sample], joint: &str, near: f64, ground: impl Fn(DVec3) -> f64) -> (f64, usize) {
    let path: Vec<DVec3> = samples.iter().map(|sample| sample.at(joint)).collect();
    let stances: Vec<&[DVec3]> = path.split(|&at| at.y - ground(at) > near).filter(|stance| stance.len() > 3).collect();
    let wander = |stance: &&[DVec3]| stance.iter().map(|at| (at - stance[0]).with_y(0.0).length()).fold(0.0, f64::max);
    (stances.iter().map(wander).fold(0.0, f64::max), stances.len())
}

/// Planted feet, nothing under the floor, bones of one length, and no joint that jumps.
#[track_caller]
fn assert_sound(script: &str, duration: f64) -> Vec<Sample> {
    let samples = sample(script, &times(duration, RATE));
    let leg = leg_length(&samples[0]);
    for side in ["_L", "_R"] {
        for joint in ["ankle", "toe"] {
            let (wander, stances) = drift(&samples, &format!("p.{joint}{side}"), 1e-3 * leg, |_| 0.0);
            assert!(stances >= 1 && wander < 1e-3 * leg, "{joint}{side} drifts {} of a leg in {script}", wander / leg);
        }
        for (from, to) in BONES {
            let length =
                |sample: &Sample| sample.at(&format!("p.{from}{side}")).distance(sample.at(&format!("p.{to}{side}")));
            samples.iter().for_each(|sample| assert_near(length(sample) / length(&samples[0]), 1.0, 1e-4));
            // A jump is a step far longer than those on both sides of it.
            let steps: Vec<f64> = samples
                .windows(2)
                .map(|pair| pair[0].at(&format!("p.{to}{side}")).distance(pair[1].at(&format!("p.{to}{side}"))))
                .collect();
            let excess = steps.windows(3).map(|three| three[1] - 1.5 * three[0].max(three[2])).fold(0.0, f64::max);
            assert!(excess < 0.02 * leg, "{to}{side} jumps {} of a leg in {script}", excess / leg);
        }
    }
    let lowest = samples.iter().map(|sample| sample.bounds("p")[0].y).fold(0.0, f64::min);
    assert!(lowest > -1e-3 * leg, "something sinks {} of a leg in {script}", lowest / leg);
    samples
}

#[test]
fn feet_stay_planted_for_any_legs_at_any_speed() {
    for legs in [0.5, 1.0, 2.0] {
        for (gait, speed) in [("walk", 0.25), ("walk", 1.3), ("run", 1.5), ("run", 3.0)] {
            let samples =
                assert_sound(&walker(legs, &format!("gait.{gait} {{ speed = {speed} }}"), "duration = 2,", ""), 2.0);
            assert_at(samples[240].at("p"), [0.0, 0.0, 2.0 * speed], 1e-5);
        }
    }
}

#[test]
fn a_walk_is_upright_and_steps_across_the_shoulder_line() {
    let samples =
        sample(&walker(1.0, "gait.walk {}", "duration = 2, loop = true,", "in_place = true"), &times(2.0, RATE));
    let leg = leg_length(&samples[0]);
    let heights: Vec<f64> =
        samples.iter().map(|sample| (sample.at("p.hip_L").y + sample.at("p.hip_R").y) / (2.0 * leg)).collect();
    assert!(heights.iter().all(|&height| height > 0.86) && heights.iter().any(|&height| height > 0.975));
    let shoulders: DVec3 =
        samples[1..].iter().map(|sample| sample.at("p.shoulder_L") - sample.at("p.shoulder_R")).sum();
    let reach = |sample: &&Sample| sample.at("p.ankle_L").z;
    let [back, front] =
        [-1.0, 1.0].map(|way| samples.iter().max_by(|a, b| (way * reach(a)).total_cmp(&(way * reach(b)))).unwrap());
    assert_near(
        (front.at("p.ankle_L") - back.at("p.ankle_L")).with_y(0.0).angle_between(shoulders).to_degrees(),
        90.0,
        1.0,
    );
    assert!(front.at("p.wrist_L").z < front.at("p.wrist_R").z, "arms swing against legs");
    for sample in &samples {
        let hinge =
            (sample.at("p.knee_L") - sample.at("p.hip_L")).cross(sample.at("p.ankle_L") - sample.at("p.knee_L"));
        assert!(hinge.normalize().x > 0.97, "the knee hinges about the left-right axis");
    }
    assert_at(samples[240].at("p.toe_R"), samples[0].at("p.toe_R"), 1e-5);
}

#[test]
fn a_walk_starts_from_standing_and_stops_with_its_feet_together() {
    let samples = assert_sound(
        &walker(1.0, "gait.walk { speed = { { 0.5, 0 }, { 1.5, 1 }, { 2.5, 0 } } }", "duration = 4,", ""),
        4.0,
    );
    for (sample, z) in [(&samples[0], 0.0), (&samples[480], 1.0)] {
        assert_near(sample.at("p.ankle_L").z, z, 1e-3);
        assert_near(sample.at("p.ankle_R").z, z, 1e-3);
    }
}

#[test]
fn a_walk_follows_its_path_and_faces_along_it() {
    let circle = "local points = { closed = true }
        for i = 1, 16 do points[i] = { 1 - math.cos(math.pi * (i - 1) / 8), 0, math.sin(math.pi * (i - 1) / 8) } end\n";
    let samples =
        assert_sound(&(circle.to_owned() + &walker(1.0, "gait.walk { speed = 1, path = path(points) }", "", "")), 3.15);
    samples.iter().for_each(|sample| assert_near(sample.at("p").distance(DVec3::X), 1.0, 2e-3));
    assert!(samples[378].at("p.hip_L").x < samples[378].at("p.hip_R").x, "halfway round it faces back");
}

#[test]
fn feet_stand_on_hills() {
    let ground = "duration = 3, ground { height = function(x, z) return 0.15 * math.sin(2 * z) + 0.1 * x end },";
    let samples =
        sample(&walker(1.0, "gait.walk { speed = 0.8 }", ground, "position = { 0.5, 0, 0 }"), &times(3.0, RATE));
    let (leg, height) = (leg_length(&samples[0]), |at: DVec3| 0.15 * (2.0 * at.z).sin() + 0.1 * at.x);
    for joint in ["p.ankle_L", "p.toe_L", "p.ankle_R", "p.toe_R"] {
        let (wander, stances) = drift(&samples, joint, 4e-3 * leg, height);
        assert!(stances >= 3 && wander < 1e-3 * leg, "{joint}: {stances} stances, {}", wander / leg);
        assert!(samples.iter().all(|sample| sample.at(joint).y - height(sample.at(joint)) > -1e-3 * leg));
    }
}

#[test]
fn a_jump_flies_as_high_and_as_far_as_asked() {
    let samples = assert_sound(&walker(1.0, "gait.jump { height = 0.4, distance = 0.7 }", "", ""), 1.6);
    let peak = samples.iter().map(|sample| sample.at("p.pelvis").y).fold(0.0, f64::max);
    assert_near(peak - samples[0].at("p.pelvis").y, 0.4, 0.01);
    assert_at(samples[192].at("p.ankle_L") - samples[0].at("p.ankle_L"), [0.0, 0.0, 0.7], 1e-4);
}

#[test]
fn given_footsteps_land_where_and_when_they_say() {
    let steps = "gait.steps { { 0.6, 'leg_L', { 0.1, 0, 0.2 } }, { 1.2, 'leg_R', { -0.1, 0, 0.35 }, turn = -30 } }";
    let script = walker(1.0, steps, "", "");
    let end = assert_sound(&script, 1.5).pop().unwrap();
    assert_at(end.at("p.ankle_L"), [0.1, 0.0, 0.2], 1e-4);
    assert_at((end.at("p.toe_R") - end.at("p.ankle_R")).normalize(), [-0.5, 0.0, 0.75f64.sqrt()], 1e-3);
    let events = Folder::with_script(&script).json(&["info", "main.lua", "--json"])["shots"][0]["events"].clone();
    assert_eq!((&events[1]["t"], &events[1]["name"]), (&1.2.into(), &"footfall:leg_R".into()));
}

#[test]
fn a_toe_down_foot_lifts_its_ankle_and_a_shoe_sits_on_its_bone() {
    let script = "local figure = skeleton { { 'hip', offset = { 0, 2, 0 } }, { 'knee', parent = 'hip', offset = { 0, -1, 0 } },
          { 'ankle', parent = 'knee', offset = { 0, -1, 0 } }, { 'toe', parent = 'ankle', offset = { 0, 0, 0.3 } }, limbs = { leg = { 'hip', 'knee', 'ankle' } } }
        local bare = skeleton { { 'hip', offset = { 0, 2, 0 }, shape = sphere { radius = 0.1 } }, { 'knee', parent = 'hip', offset = { 0, -1, 0 } },
          { 'ankle', parent = 'knee', offset = { 0, -1, 0 } }, { 'toe', parent = 'ankle', offset = { 0, 0, 0.3 } }, limbs = { leg = { 'hip', 'knee', 'ankle' } } }
        local tiptoe = emote { tracks = { ankle = { rx = 34 } } }
        shot { actor { name = 'a', figure = figure, play = tiptoe }, actor { name = 'b', figure = bare, play = tiptoe },
          actor { name = 'p', figure = require 'limber.humanoid' {} } }";
    let sample = &sample(script, &[0.0])[0];
    for figure in ["a", "b"] {
        assert_near(sample.at(&format!("{figure}.ankle")).y, 0.168, 1e-3);
        assert_at(sample.at(&format!("{figure}.toe")), [0.0, 0.0, 0.3], 1e-5);
    }
    [sample.at("p.ankle_L").y, sample.at("p.toe_L").y, sample.bounds("p")[0].y]
        .into_iter()
        .for_each(|height| assert_near(height, 0.0, 1e-4));
}

#[test]
fn eight_legs_keep_their_phases_and_their_footing() {
    let script = "local spider = { { 'body', offset = { 0, 0.3, 0 } }, limbs = {} }
        for i = 1, 8 do
          local x, z = i % 2 * 2 - 1, (math.ceil(i / 2) - 2.5) * 0.15
          spider[#spider + 1] = { 'hip' .. i, parent = 'body', offset = { 0.1 * x, 0, z } }
          spider[#spider + 1] = { 'knee' .. i, parent = 'hip' .. i, offset = { 0.3 * x, 0.2, z } }
          spider[#spider + 1] = { 'foot' .. i, parent = 'knee' .. i, offset = { 0.25 * x, -0.5, z } }
          spider.limbs['leg' .. i] = { 'hip' .. i, 'knee' .. i, 'foot' .. i }
        end
        shot { actor { name = 's', figure = skeleton(spider), play = require('limber.gait').walk { speed = 0.6, phases = { leg1 = 0.125 } } } }";
    let samples = sample(script, &times(2.0, RATE));
    for leg in 1..=8 {
        let (wander, stances) = drift(&samples, &format!("s.foot{leg}"), 1e-4, |_| 0.0);
        assert!(stances >= 2 && wander < 1e-4, "leg {leg}: {stances} stances, {wander}");
    }
    let shot = Folder::with_script(script).json(&["info", "main.lua", "--json"])["shots"][0].clone();
    let landing =
        shot["events"].as_array().unwrap().iter().find(|event| event["name"] == "footfall:leg1").unwrap()["t"]
            .as_f64()
            .unwrap();
    assert_near(landing / shot["duration"].as_f64().unwrap(), 0.125, 1e-4);
}
