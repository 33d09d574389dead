//! IK along a spline, with the whole body, and to a thing that is held.

use glam::DVec3;

use crate::support::*;

/// Ten bones of 0.2 up y, each with a mark beside it that shows its twist.
const TAIL: &str = "local joints = {}
    for index = 0, 10 do
      joints[#joints + 1] = { 'j' .. index, parent = index > 0 and 'j' .. index - 1 or nil, offset = { 0, index > 0 and 0.2 or 0, 0 } }
      joints[#joints + 1] = { 'mark' .. index, parent = 'j' .. index, offset = { 0.1, 0, 0 } }
    end";

fn tail(ik: &str, times: &[f64]) -> Vec<Sample> {
    let ik = format!("from = 'j0', to = 'j10', solver = 'spline', {ik}");
    sample(
        &format!(
            "{TAIL} shot {{ duration = 4, actor {{ name = 'a', figure = skeleton(joints), ik = {{ {{ {ik} }} }} }} }}"
        ),
        times,
    )
}

fn link(sample: &Sample, index: usize) -> DVec3 {
    sample.at(&format!("a.j{index}"))
}

fn mark(sample: &Sample, index: usize) -> DVec3 {
    (sample.at(&format!("a.mark{index}")) - link(sample, index)).normalize()
}

#[test]
fn a_spline_through_points_of_a_circle_lies_on_it_with_its_bones_whole() {
    let points: Vec<String> = (1..=8)
        .map(|step| f64::from(step) * 0.3)
        .map(|angle| format!("{{ 0, {}, {} }}", angle.sin(), 1.0 - angle.cos()))
        .collect();
    let sample = &tail(&format!("through = {{ {} }}", points.join(", ")), &[0.0])[0];
    for index in 1..=10 {
        assert_near(link(sample, index).distance(DVec3::Z), 1.0, 5e-3);
        assert_near(link(sample, index).distance(link(sample, index - 1)), 0.2, 1e-4);
        // A curve in a plane leaves what points out of that plane as it is.
        assert_at(mark(sample, index), DVec3::X, 1e-3);
    }
}

#[test]
fn a_chain_slides_along_a_spline_and_twists_evenly() {
    let sample = &tail("through = { { 1, 0, 0 }, { 1, 1, 0 } }, along = 0.5, twist = 180", &[0.0])[0];
    assert_at(link(sample, 0), [1.0, 0.5, 0.0], 1e-4);
    assert_at(link(sample, 10), [1.0, 2.5, 0.0], 1e-4);
    assert_at(mark(sample, 4), DVec3::NEG_Z, 1e-3);
    assert_at(mark(sample, 10), DVec3::NEG_X, 1e-3);
}

#[test]
fn a_spline_that_swings_past_the_reverse_of_its_rest_does_not_flip() {
    let sweep = "through = { function(t) return { 2 * math.sin(t + 1), 2 * math.cos(t + 1), 0.01 } end }";
    for pair in tail(sweep, &times(4.0, 60.0)).windows(2) {
        assert!(mark(&pair[0], 5).angle_between(mark(&pair[1], 5)).to_degrees() < 6.0);
    }
}

/// A person 1.7 tall, who faces +z.
fn reaching(ik: &str, times: &[f64]) -> Vec<Sample> {
    sample(&format!("shot {{ duration = 4, actor {{ name = 'a', figure = {PERSON}, ik = {{ {ik} }} }} }}"), times)
}

/// By de Leva's segments, which are not the figures that the solver uses.
fn center_of_mass(sample: &Sample) -> DVec3 {
    let at = |joint: &str| sample.at(&format!("a.{joint}"));
    let mut sum = at("head") * 0.0694 + at("neck").lerp(at("pelvis"), 0.5) * 0.4346;
    for side in ["_L", "_R"] {
        for (from, to, share, along) in [
            ("shoulder", "elbow", 0.0271, 0.577),
            ("elbow", "wrist", 0.0162, 0.457),
            ("wrist", "wrist", 0.0061, 0.0),
            ("hip", "knee", 0.1416, 0.41),
            ("knee", "ankle", 0.0433, 0.44),
            ("ankle", "toe", 0.0137, 0.44),
        ] {
            sum += at(&format!("{from}{side}")).lerp(at(&format!("{to}{side}")), along) * share;
        }
    }
    sum
}

#[track_caller]
fn assert_stands(sample: &Sample, rest: &Sample) {
    for joint in ["a.ankle_L", "a.ankle_R", "a.toe_L", "a.toe_R"] {
        assert_at(sample.at(joint), rest.at(joint), 3e-3);
    }
    let center = center_of_mass(sample);
    assert!(center.x.abs() < rest.at("a.ankle_L").x + 0.03, "{center}");
    assert!((rest.at("a.ankle_L").z - 0.06..rest.at("a.toe_L").z).contains(&center.z), "{center}");
    assert!(sample.at("a.head").y > sample.at("a.knee_L").y);
}

#[test]
fn the_whole_body_reaches_with_its_feet_planted_and_its_weight_over_them() {
    let rest = &reaching("", &[0.0])[0];
    for target in [[-0.3, 0.08, 0.4], [-0.2, 1.2, 0.85], [-0.9, 1.1, 0.0], [0.5, 0.9, 0.5], [-0.4, 0.4, -0.3]] {
        let [x, y, z] = target;
        let sample =
            &reaching(&format!("{{ limb = 'arm_R', target = {{ {x}, {y}, {z} }}, whole_body = true }}"), &[0.0])[0];
        assert_at(sample.at("a.wrist_R"), target, 5e-3);
        assert_stands(sample, rest);
    }
    let far = &reaching("{ from = 'pelvis', to = 'wrist_R', target = { 0, -9, 30 }, whole_body = true }", &[0.0])[0];
    assert_stands(far, rest);
    let near = &reaching("{ limb = 'arm_R', target = { -0.2, 1.2, 0.3 }, whole_body = true }", &[0.0])[0];
    assert_at(near.at("a.head"), rest.at("a.head"), 1e-4);
}

#[test]
fn two_hands_reach_at_once() {
    let both = "{ limb = 'arm_R', target = { -0.25, 0.2, 0.4 }, whole_body = true },
        { limb = 'arm_L', target = { 0.3, 0.5, 0.55 }, whole_body = true }";
    let sample = &reaching(both, &[0.0])[0];
    assert_at(sample.at("a.wrist_R"), [-0.25, 0.2, 0.4], 5e-3);
    assert_at(sample.at("a.wrist_L"), [0.3, 0.5, 0.55], 5e-3);
    assert_stands(sample, &reaching("", &[0.0])[0]);
}

#[test]
fn a_foot_that_reaches_puts_the_weight_over_the_other() {
    let sample = &reaching("{ limb = 'leg_R', target = { -0.3, 0.4, 0.6 }, whole_body = true }", &[0.0])[0];
    assert_at(sample.at("a.ankle_R"), [-0.3, 0.4, 0.6], 5e-3);
    assert_near(center_of_mass(sample).x, sample.at("a.ankle_L").x, 0.04);
}

#[test]
fn the_body_does_not_pop_as_a_target_goes_all_the_way_round_it() {
    let circling = "{ limb = 'arm_R', whole_body = true,
        target = function(t) return { 0.9 * math.sin(t * math.pi / 2), 0.9 + 0.6 * math.sin(t * 2), 0.9 * math.cos(t * math.pi / 2) } end }";
    let samples = reaching(circling, &times(4.0, 60.0));
    for joint in ["a.head", "a.pelvis", "a.knee_L", "a.shoulder_L"] {
        let steps = samples.windows(2).map(|pair| pair[0].at(joint).distance(pair[1].at(joint)));
        let largest = steps.fold(0.0, f64::max);
        assert!(largest < 0.065, "{joint} moves {largest} in a frame");
    }
    // Any time by itself is as it is in the run.
    assert_eq!(reaching(circling, &[2.0])[0].0, samples[120].0);
}

#[test]
fn the_other_hand_follows_a_thing_that_is_held() {
    let script = |hold: &str| {
        format!(
            "shot {{ prop {{ name = 'staff', shape = cylinder {{ length = 1, radius = 0.02 }} }},
               actor {{ name = 'a', figure = {PERSON}, {hold} ik = {{
                 {{ limb = 'arm_L', target = {{ 'staff', held = true, offset = {{ 0, 0.3, 0 }} }} }},
                 {{ limb = 'arm_R', target = {{ -0.1, 1.1, 0.3 }}, rotation = {{ {{ 0, {{ 0, 0, 0 }} }}, {{ 1, {{ 0, 0, -90 }} }} }} }} }} }} }}"
        )
    };
    let samples = sample(&script("hold = { { 'staff', at = 'wrist_R' } },"), &[0.0, 1.0]);
    assert_at(samples[0].at("a.wrist_L"), [-0.1, 1.4, 0.3], 1e-3);
    assert_at(samples[1].at("a.wrist_L"), [0.2, 1.1, 0.3], 1e-3);
    assert_says(&error_of(&script("")), &["nobody holds 'staff'"]);
}

#[test]
fn a_hand_near_the_floor_keeps_its_fingers_out_of_it() {
    let script = "shot { actor { name = 'a', figure = require 'limber.humanoid' {},
        ik = { { limb = 'arm_R', target = { -0.2, 0.08, 0.3 }, whole_body = true }, { limb = 'arm_L', target = 'a.knee_L', whole_body = true } } } }";
    assert!(sample(script, &[0.0])[0].bounds("a")[0].y > -0.008);
}
