//! Each rule, on a clip that is broken in that way and on one that is sound.

use serde_json::Value;

use crate::support::*;

const PRELUDE: &str = "local gait, pip = require 'limber.gait', require 'limber.humanoid' {}
    local arm = skeleton { { 'a' }, { 'b', parent = 'a', offset = { 1, 0, 0 } }, { 'c', parent = 'b', offset = { 1, 0, 0 } } }
    local function posed(figure, tracks) return actor { figure = figure, play = clip { duration = 1, tracks = tracks } } end\n";

fn findings(shot: &str) -> Vec<Value> {
    let script = format!("local person = {PERSON}\n{PRELUDE}shot {{ name = 's', {shot} }}");
    let output = Folder::with_script(&script).run(&["check", "main.lua", "--json"]);
    let report: Value = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    let findings = report["findings"].as_array().unwrap().clone();
    assert_eq!(output.status.code(), Some(i32::from(findings.iter().any(|finding| finding["severity"] == "fault"))));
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

#[test]
fn what_is_slight_is_minor_and_fails_only_a_strict_run() {
    let folder = Folder::with_script(&format!(
        "{PRELUDE}shot {{ actor {{ figure = pip, position = {{ 0, -0.03 * 0.42, 0 }} }} }}"
    ));
    assert_says(&folder.ok(&["check", "main.lua"]), &["ground_penetration (minor)", "sinks"]);
    assert_says(&folder.fails(&["check", "main.lua", "--strict"]), &["1 fault"]);
}

#[test]
fn joint_range() {
    let sound = "posed(person, { head = { ry = 70 }, wrist_L = { rx = 50 } })";
    let finding = assert_tells("joint_range", "posed(person, { head = { ry = 150 } })", sound);
    assert_eq!(finding["joint"], "head");
    assert_near(finding["value"].as_f64().unwrap(), 150.0, 0.1);
    assert_eq!(assert_tells("joint_range", "posed(person, { wrist_R = { rx = 150 } })", sound)["joint"], "wrist_R");
    assert_eq!(assert_tells("joint_range", "posed(person, { ankle_L = { ry = 120 } })", sound)["joint"], "ankle_L");
}

#[test]
fn a_spin_that_ends_where_it_began() {
    let broken = "posed(arm, { b = { rx = { { 0.5, 179 }, { 0.54, -179 } } } })";
    let finding = assert_tells("spin", broken, "posed(arm, { b = { rx = { { 0, 179 }, { 1, -179 } } } })");
    assert_eq!(finding["joint"], "b");
    assert_near(finding["t"].as_f64().unwrap(), 0.52, 0.03);
    assert!(findings(&format!("waive = {{ 'jump' }}, {broken}")).is_empty());
}

#[test]
fn jitter() {
    let shaking = |hertz| {
        format!(
            "posed(person, {{ elbow_L = {{ rx = function(t) return -30 + 5 * math.sin(2 * math.pi * {hertz} * t) end }} }})"
        )
    };
    assert_eq!(assert_tells("jitter", &shaking(13), &shaking(4))["joint"], "elbow_L");
}

#[test]
fn legs_that_cross_through_each_other_and_not_one_before_the_other() {
    let crossed = |forward| {
        format!(
            "waive = {{ 'floating' }}, posed(person, {{ hip_L = {{ rz = -22, rx = {forward} }}, hip_R = {{ rz = 4 }} }})"
        )
    };
    assert_eq!(assert_tells("crossed_legs", &crossed(0), &crossed(-35))["joint"], "knee_L");
}

#[test]
fn a_body_inside_another_or_inside_a_prop() {
    let pair = |x| {
        format!(
            "actor {{ name = 'a', figure = person }}, actor {{ name = 'b', figure = person, position = {{ {x}, 0, 0 }} }}"
        )
    };
    assert_says(
        assert_tells("intersection", &pair(0.05), &pair(0.8))["message"].as_str().unwrap(),
        &["of 'a' is inside 'b'"],
    );
    let wall = |fields| {
        format!(
            "actor {{ figure = person }}, prop {{ name = 'wall', shape = box {{ size = {{ 2, 4, 0.2 }} }}, {fields} }}"
        )
    };
    assert_eq!(assert_tells("intersection", &wall(""), &wall("position = { 0, 0, -0.4 }"))["severity"], "fault");
    assert!(findings(&wall("solid = false")).is_empty());
}

#[test]
fn the_air_between_the_walls_of_a_mesh_is_no_obstacle() {
    let corridor = |x: f64| {
        format!(
            "actor {{ figure = person, position = {{ {x}, 0, 0 }} }}, prop {{ shape = mesh {{ faces = {{ {{ 1, 2, 3, 4 }}, {{ 8, 7, 6, 5 }} }}, vertices = {{
               {{ -1, 0, -1 }}, {{ -1, 3, -1 }}, {{ -1, 3, 1 }}, {{ -1, 0, 1 }}, {{ 1, 0, -1 }}, {{ 1, 3, -1 }}, {{ 1, 3, 1 }}, {{ 1, 0, 1 }} }} }} }}"
        )
    };
    assert_tells("intersection", &corridor(1.0), &corridor(0.0));
}

#[test]
fn a_flight_that_is_no_parabola() {
    let jump = |up, down| {
        format!(
            "duration = 1.4, actor {{ figure = person, position = {{ {{ 0.3, {{ 0, 0, 0 }}, ease = '{up}' }}, {{ 0.7, {{ 0, 0.8, 0 }}, ease = '{down}' }}, {{ 1.1, {{ 0, 0, 0 }} }} }} }}"
        )
    };
    let finding = assert_tells("flight", &jump("linear", "linear"), &jump("out_quad", "in_quad"));
    assert_eq!(finding["severity"], "fault");
    assert_near(finding["t"].as_f64().unwrap(), 0.7, 0.02);
}

#[test]
fn standing_on_a_prop_is_not_floating() {
    let on_box = "actor { figure = person, position = { 0, 0.5, 0 } }, prop { shape = box { size = 1 }, position = { X, 0, 0 } }";
    assert_tells("floating", &on_box.replace('X', "3"), &on_box.replace('X', "0"));
}

#[test]
fn an_animals_feet_slide_too() {
    let folder = Folder::new();
    folder.ok(&["export", &project_file("examples/dog.lua"), "--shot", "walk", "-o", "dog.glb"]);
    folder.write(
        "main.lua",
        "shot { actor { figure = import 'dog.glb', position = { { 0, { 0, 0, 0 } }, { 1, { 0.3, 0, 0 } } } } }",
    );
    assert_says(&String::from_utf8(folder.run(&["check", "main.lua"]).stdout).unwrap(), &["foot_slide: front_"]);
}

#[test]
fn a_bone_that_moves_nothing_and_a_steady_offset_are_not_blamed() {
    let rig = "skeleton { { 'a', shape = box { size = 0.5 } }, { 'b', parent = 'a', offset = { 1, 0, 0 }, shape = box { size = 0.5 } },
        { 'control', parent = 'a', offset = { 0, 2, 0 } } }";
    assert!(
        findings(&format!(
            "posed({rig}, {{ b = {{ x = 0.3 }}, control = {{ x = {{ {{ 0.5, 0 }}, {{ 0.51, 3 }} }} }} }})"
        ))
        .is_empty()
    );
}

#[test]
fn a_picture_of_a_finding_has_a_ring_round_its_joint() {
    let folder = Folder::with_script(&format!(
        "{PRELUDE}shot {{ size = 200, camera = {{ view = 'front', target = {{ 0, 0, 0 }}, height = 8 }}, posed(arm, {{ c = {{ x = {{ {{ 0, 0 }}, {{ 1, 1 }} }} }} }}) }}"
    ));
    let report: Value =
        serde_json::from_slice(&folder.run(&["check", "main.lua", "--json", "--pictures", "seen"]).stdout).unwrap();
    let picture = folder.picture(report["findings"][0]["picture"].as_str().unwrap());
    let red = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel[0] > 240 && pixel[1] < 90);
    let ring: Vec<glam::DVec2> = red.map(|(x, y, _)| glam::DVec2::new(x.into(), y.into()) + 0.5).collect();
    // The joint is then 3 to the right of the middle, at 25 pixels to the meter.
    let middle = ring.iter().sum::<glam::DVec2>() / ring.len() as f64
        - glam::DVec2::new(f64::from(picture.width()) / 2.0, 100.0);
    assert!(middle.distance(glam::DVec2::new(75.0, 0.0)) < 1.5, "{middle}");
}
