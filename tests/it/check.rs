//! Each rule, on a clip that is broken in that way and on one that is sound.

use serde_json::Value;

use crate::support::*;

const PRELUDE: &str = "local gait, pip = require 'limber.gait', require 'limber.humanoid' {}
    local arm = skeleton { { 'a' }, { 'b', parent = 'a', offset = { 1, 0, 0 } }, { 'c', parent = 'b', offset = { 1, 0, 0 } } }
    local function posed(figure, tracks) return actor { figure = figure, play = clip { duration = 1, tracks = tracks } } end\n";

fn findings(shot: &str) -> Vec<Value> {
    let output =
        Folder::with_script(&format!("{PRELUDE}shot {{ name = 's', {shot} }}")).run(&["check", "main.lua", "--json"]);
    let report: Value = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    let findings = report["findings"].as_array().unwrap().clone();
    assert_eq!(output.status.code(), Some(i32::from(!findings.is_empty())));
    findings
}

/// Returns the broken shot's finding.
#[track_caller]
fn assert_tells(rule: &str, broken: &str, sound: &str) -> Value {
    assert_eq!(findings(sound), [] as [Value; 0]);
    let all = findings(broken);
    let finding =
        all.iter().find(|finding| finding["rule"] == rule).unwrap_or_else(|| panic!("no {rule} in {all:?}")).clone();
    assert!(finding["value"].as_f64() > finding["limit"].as_f64() && finding["shot"] == "s");
    finding
}

#[test]
fn bone_length() {
    let finding = assert_tells(
        "bone_length",
        "posed(arm, { c = { x = { { 0, 0 }, { 1, 0.2 } } } })",
        "posed(arm, { b = { rz = { { 0, 0 }, { 1, 90 } } } })",
    );
    assert_eq!((&finding["joint"], &finding["value"], &finding["t"]), (&"c".into(), &0.2.into(), &1.0.into()));
}

#[test]
fn foot_slide() {
    let walk = "actor { figure = pip, play = gait.walk { speed = 0.8 }";
    let carried = |speed: f64| {
        format!(
            "duration = 2, {walk}, in_place = true, position = {{ {{ 0, {{ 0, 0, 0 }} }}, {{ 2, {{ 0, 0, {} }} }} }} }}",
            2.0 * speed
        )
    };
    assert_tells("foot_slide", &carried(1.1), &carried(0.8));
    let dragged = "actor { figure = pip, position = { { 0, { 0, 0, 0 } }, { 1, { 0, 0, 0.1 } } } }";
    let finding = assert_tells("foot_slide", dragged, &format!("duration = 2, {walk}, in_place = true }}"));
    assert_near(finding["value"].as_f64().unwrap(), 0.1 / 0.42, 1e-3);
}

#[test]
fn ground_penetration_and_floating() {
    let at = |height: f64| format!("duration = 1, actor {{ figure = pip, position = {{ 0, {height}, 0 }} }}");
    assert_near(assert_tells("ground_penetration", &at(-0.042), &at(0.0))["value"].as_f64().unwrap(), 0.1, 2e-3);
    assert_tells("floating", &at(0.1), "actor { figure = pip, play = gait.jump { height = 0.5 } }");
}

#[test]
fn a_jump_unless_it_is_a_step() {
    let sound = "posed(arm, { a = { rz = { { 0, 0, ease = 'step' }, { 0.5, 40 } } } })";
    let finding = assert_tells("jump", "posed(arm, { a = { rz = { { 0.5, 0 }, { 0.51, 40 } } } })", sound);
    assert_near(finding["t"].as_f64().unwrap(), 0.5, 0.05);
    let glitch = "posed(arm, { a = { rz = function(t) return 20 * t + (math.abs(t - 0.5) < 0.015 and 30 or 0) end } })";
    assert_tells("jump", glitch, "posed(arm, { a = { rz = { { 0.3, 0, ease = 'out_cubic' }, { 0.55, 120 } } } })");
}

#[test]
fn loop_seam_in_position_and_in_velocity() {
    let looped = |angle: &str| format!("loop = true, posed(arm, {{ a = {{ rz = function(t) return {angle} end }} }})");
    let sound = looped("40 * math.sin(2 * math.pi * t)");
    assert_eq!(assert_tells("loop_seam", &looped("40 * t"), &sound)["unit"], "leg lengths");
    assert_eq!(
        assert_tells("loop_seam", &looped("40 * math.sin(math.pi * t)"), &looped("360 * t"))["unit"],
        "leg lengths a second"
    );
}

#[test]
fn knees_and_elbows() {
    let sound = "posed(pip, { knee_L = { rx = 90 }, elbow_R = { rx = -90 } })";
    let finding = assert_tells("off_hinge", "posed(pip, { knee_L = { rz = 40 } })", sound);
    assert_near(finding["value"].as_f64().unwrap(), 40.0, 0.01);
    assert_eq!(assert_tells("bent_backward", "posed(pip, { knee_R = { rx = -30 } })", sound)["joint"], "knee_R");
}

#[test]
fn sidestep() {
    let swing = "function(t) return 30 * math.sin(2 * math.pi * t) end";
    assert_tells(
        "sidestep",
        &format!("posed(pip, {{ leg_LR = {{ rz = {swing} }} }})"),
        "actor { figure = pip, play = gait.run {}, ry = 90 }",
    );
}

#[test]
fn hand_inside() {
    let pose = |avoid| {
        format!(
            "actor {{ figure = pip, play = emote {{ avoid = {avoid}, tracks = {{ arm_L = {{ rx = -165, rz = 0, stretch = 0.8 }} }} }} }}"
        )
    };
    assert_eq!(assert_tells("hand_inside", &pose(false), &pose(true))["joint"], "wrist_L");
}

#[test]
fn out_of_reach() {
    let reaching =
        |x| format!("actor {{ figure = arm, ik = {{ {{ from = 'a', to = 'c', target = {{ {x}, 0, 0 }} }} }} }}");
    assert_eq!(assert_tells("out_of_reach", &reaching(3.0), &reaching(1.5))["value"], 0.5);
}

#[test]
fn out_of_frame() {
    let filmed =
        |height| format!("camera = {{ view = 'front', target = {{ 0, 0, 0 }}, height = {height} }}, posed(arm, {{}})");
    assert_eq!(assert_tells("out_of_frame", &filmed(3), &filmed(5))["joint"], "c");
}

#[test]
fn flashing() {
    let blinking = |rate| {
        format!(
            "duration = 2, posed(arm, {{}}), background = function(t) return t * {rate} % 1 < 0.5 and 'black' or 'white' end"
        )
    };
    assert_eq!(assert_tells("flashing", &blinking(5), &blinking(2))["value"], 5.0);
}

#[test]
fn a_shot_can_waive_a_rule_by_its_right_name() {
    assert!(findings("waive = { 'floating' }, actor { figure = pip, position = { 0, 1, 0 } }").is_empty());
    assert_says(&error_of("shot { waive = { 'foot_slid' } }"), &["did you mean 'foot_slide'"]);
}
