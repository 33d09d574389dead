//! Emotes, layers and props, in numbers.

use glam::DVec3;

use crate::support::*;

const PRELUDE: &str =
    "local gait, emotes, humanoid = require 'limber.gait', require 'limber.emotes', require 'limber.humanoid'
    local pip, walk = humanoid {}, gait.walk { speed = 0.8 }
    local kick = emote { owns = { 'leg_R' }, poses = { { 0, {} },
      { 0.2, { leg_R = { rx = 25, stretch = 0.4 }, body = { tilt = 6 } }, ease = 'out_cubic' },
      { 0.35, { leg_R = { rx = -80, stretch = 1 }, body = { tilt = -12, lift = 0.05 } } }, { 0.8, {} } } }
    local function held(pose, owns) return emote { owns = owns, poses = { { 0, pose }, { 2, pose } } } end\n";

/// Actors by name, each with its fields; the figure is Pip unless they say.
fn cast(actors: &[(&str, &str)], times: &[f64]) -> Vec<Sample> {
    let figure = |fields: &str| if fields.contains("figure =") { "" } else { "figure = pip," };
    let actors: String = actors
        .iter()
        .map(|(name, fields)| format!("actor {{ name = '{name}', {} {fields} }},", figure(fields)))
        .collect();
    sample(&format!("{PRELUDE}shot {{ duration = 4, {actors} }}"), times)
}

fn between(sample: &Sample, actor: &str, from: &str, to: &str) -> DVec3 {
    sample.at(&format!("{actor}.{to}")) - sample.at(&format!("{actor}.{from}"))
}

/// A vector in the axes of the pelvis.
fn in_pelvis(sample: &Sample, actor: &str, vector: DVec3) -> DVec3 {
    let (left, up) =
        (between(sample, actor, "hip_R", "hip_L").normalize(), between(sample, actor, "pelvis", "spine").normalize());
    DVec3::new(vector.dot(left), vector.dot(up), vector.dot(left.cross(up)))
}

fn tilt(sample: &Sample, actor: &str) -> f64 {
    let up = between(sample, actor, "pelvis", "spine");
    up.z.atan2(up.y).to_degrees()
}

#[test]
fn body_motion_stacks_and_an_owned_leg_plays_alone() {
    let actors = [
        ("both", "play = walk, layers = { { kick, start = 1 } }"),
        ("walk", "play = walk"),
        ("kick", "layers = { { kick, start = 1 } }"),
    ];
    for (sample, lean) in cast(&actors, &[1.2, 1.35]).iter().zip([6.0, -12.0]) {
        assert_near(tilt(sample, "kick"), lean, 1e-3);
        assert_near(tilt(sample, "both"), tilt(sample, "walk") + lean, 0.2);
        for joint in ["knee_R", "ankle_R"] {
            let limb = |actor| in_pelvis(sample, actor, between(sample, actor, "hip_R", joint));
            assert_at(limb("both"), limb("kick"), 1e-4);
        }
        assert_at(sample.at("both.ankle_L").with_y(0.0), sample.at("walk.ankle_L").with_y(0.0), 1e-4);
        assert_at(sample.at("both"), sample.at("walk"), 0.0);
    }
}

#[test]
fn a_limb_that_is_not_owned_adds_to_what_is_below() {
    let below = "play = held { arm_L = { rz = 50 } }";
    let over = |layer: &str| format!("{below}, layers = {{ {{ {layer} }} }}");
    let raise = "held { arm_L = { rz = 70 } }";
    let sample = &cast(
        &[
            ("still", ""),
            ("added", &over(raise)),
            ("half", &over(&format!("{raise}, weight = 0.5"))),
            ("masked", &over(&format!("{raise}, mask = 'arm_R'"))),
        ],
        &[1.0],
    )[0];
    let raised = |actor| between(sample, actor, "shoulder_L", "wrist_L").angle_between(DVec3::NEG_Y).to_degrees();
    for (actor, share) in [("added", 1.0), ("half", 0.5), ("masked", 0.0)] {
        assert_near(raised(actor), 50.0 + share * (70.0 - raised("still")), 1e-3);
    }
}

#[test]
fn one_emote_aims_alike_on_any_proportions_and_mirrors() {
    let pose = "held { arm_L = { rx = 0, rz = 90, stretch = 1 } }";
    let actors = [
        ("long", &format!("figure = humanoid {{ arms = 1.6, torso = 0.8 }}, play = {pose}")[..]),
        ("mirrored", &format!("play = clip {{ {pose}, mirror = true }}")),
    ];
    let sample = &cast(&actors, &[1.0])[0];
    assert_at(between(sample, "long", "shoulder_L", "wrist_L").normalize(), DVec3::X, 1e-5);
    assert_at(between(sample, "mirrored", "shoulder_R", "wrist_R").normalize(), DVec3::NEG_X, 1e-5);
}

#[test]
fn feet_stay_planted_until_lift_takes_them_out_of_range() {
    let actors = [
        ("still", ""),
        ("low", "play = held { body = { lift = -0.3, tilt = 20, roll = 15, squash = 0.2 } }"),
        ("high", "play = held { body = { lift = 0.5 } }"),
    ];
    let sample = &cast(&actors, &[1.0])[0];
    for joint in ["ankle_L", "ankle_R"] {
        let still = sample.at(&format!("still.{joint}"));
        assert_at(sample.at(&format!("low.{joint}")), still, 1e-5);
        assert_at(sample.at(&format!("high.{joint}")), still + DVec3::Y * 0.21, 1e-5);
    }
}

#[test]
fn the_actors_box_changes_nothing_inside_it() {
    let placed = "play = emotes.cheer, position = { 3, 1, 2 }, rotation = { 0, 90, 0 }, scale = 2, flip = true";
    for sample in cast(&[("plain", "play = emotes.cheer"), ("placed", placed)], &[0.3, 0.9]) {
        for joint in ["wrist_L", "knee_R", "head"] {
            let plain = sample.at(&format!("plain.{joint}")) * 2.0;
            assert_at(sample.at(&format!("placed.{joint}")), [3.0 + plain.z, 1.0 + plain.y, 2.0 + plain.x], 1e-5);
        }
    }
}

#[test]
fn a_touch_stays_on_its_socket_between_keys() {
    let script = "local figure = skeleton { { 'chest' }, { 'head', parent = 'chest', offset = { 0, 0.5, 0 } }, { 'nose', parent = 'head', offset = { 0, 0.1, 0.3 } },
          { 'a', parent = 'chest', offset = { 0.3, 0.3, 0 } }, { 'b', parent = 'a', offset = { 0, -0.4, 0 } }, { 'c', parent = 'b', offset = { 0, -0.4, 0 } },
          limbs = { arm = { 'a', 'b', 'c' } }, sockets = { snout = { 'head', at = { 0, 0.1, 0.3 } } } }
        local poses = { { 0, { arm = { touch = 'snout' }, head = { ry = -60 } } }, { 1, { arm = { touch = 'snout' }, head = { ry = 60, rx = 30 } } } }
        shot { actor { name = 'x', figure = figure, play = emote { poses = poses } } }";
    sample(script, &times(1.0, 7.0)).iter().for_each(|sample| assert_at(sample.at("x.c"), sample.at("x.nose"), 1e-5));
}

const STICK: &str = "local stick = skeleton { { 'a' } }
    local function x(keys, more) more = more or {}; more.tracks = { a = { x = keys } }; return clip(more) end\n";

fn stick(actor: &str, times: &[f64]) -> Vec<f64> {
    sample(&format!("{STICK}shot {{ actor {{ name = 's', figure = stick, {actor} }} }}"), times)
        .iter()
        .map(|sample| sample.at("s.a").x)
        .collect()
}

#[test]
fn layers_override_or_add_on_any_skeleton() {
    assert_eq!(stick("play = x(1), layers = { { x(4) } }", &[1.0]), [4.0]);
    assert_eq!(stick("play = x(1), layers = { { x(4), mode = 'additive' } }", &[1.0]), [5.0]);
    assert_eq!(
        stick("play = x(1), layers = { { x(5), start = 1, stop = 4, fade = { 1, 2 } } }", &[0.9, 1.5, 2.0, 3.0, 4.0]),
        [1.0, 3.0, 5.0, 3.0, 1.0]
    );
}

#[test]
fn a_sustained_section_repeats_and_the_ending_still_plays() {
    let source = "x({ { 0, 0 }, { 1, 1 }, { 1.5, 2 }, { 2, 1 }, { 3, 0 } }, { sustain = { start = 1, stop = 2 } })";
    for longer in ["times = 3", "stop = 5"] {
        assert_eq!(
            stick(&format!("layers = {{ {{ {source}, {longer} }} }}"), &[0.5, 1.5, 2.5, 3.5, 4.5]),
            [0.5, 2.0, 2.0, 2.0, 0.5]
        );
    }
}

#[test]
fn an_interrupted_emote_fades_without_a_snap() {
    let samples =
        cast(&[("p", "layers = { { emotes.wave, stop = 0.7, fade = 0.25 } }"), ("still", "")], &times(1.0, 120.0));
    assert!(samples.windows(2).all(|pair| pair[0].at("p.wrist_R").distance(pair[1].at("p.wrist_R")) < 0.05));
    assert!(samples[54].at("p.wrist_R").y > 0.7);
    assert_at(samples[85].at("p.wrist_R"), samples[85].at("still.wrist_R"), 1e-5);
}

#[test]
fn acting_helpers_do_what_they_say() {
    let with = |keys: &str| format!("play = (function(acting) return x({keys}) end)(require 'limber.acting')");
    let range = |ease: &str| {
        let values = stick(&with(&format!("{{ {{ 0, 0, ease = {ease} }}, {{ 1, 1 }} }}")), &times(1.0, 20.0));
        [values.iter().copied().fold(0.0, f64::min), values.iter().copied().fold(0.0, f64::max)]
    };
    assert_near(range("acting.anticipate(0.2)")[0], -0.2, 1e-4);
    assert_near(range("acting.overshoot(0.3)")[1], 1.3, 1e-4);
    assert_near(stick(&with("acting.squash(0.36).x"), &[0.0])[0], 1.25, 1e-6);
    let trailing = "acting.follow_through { joints = { 'a', 'b', 'c' }, rz = function(t) return t end, delay = 0.1, gain = 2 }.c.rz(1)";
    assert_near(stick(&with(trailing), &[0.0])[0], 3.2, 1e-6);
}

#[test]
fn the_poster_is_the_pose_farthest_from_the_base() {
    let script = format!("{PRELUDE}shot {{ actor {{ figure = pip, play = kick }} }}");
    assert_near(
        Folder::with_script(&script).json(&["info", "main.lua", "--json"])["shots"][0]["poster"].as_f64().unwrap(),
        0.35,
        0.011,
    );
}

#[test]
fn a_prop_is_picked_up_carried_rigid_and_put_down() {
    let script = format!(
        "{PRELUDE}shot {{ duration = 4, prop {{ name = 'cup', shape = sphere {{ radius = 0.05 }}, position = {{ 0.25, 0.6, 0.2 }} }},
           actor {{ name = 'p', figure = pip, hold = {{ {{ 'cup', at = 'wrist_L', start = 1, stop = 3 }} }},
             ik = {{ {{ limb = 'arm_L', target = 'cup', stop = 1.5, fade = 0.4 }} }},
             layers = {{ {{ held {{ arm_L = {{ rx = -90, reach = 1.5 }}, body = {{ squash = 0.3 }} }}, start = 1.2 }} }} }} }}"
    );
    let at = sample(&script, &[0.9, 2.0, 3.0, 4.0]);
    assert_at(at[0].at("p.wrist_L"), [0.25, 0.6, 0.2], 1e-5);
    assert_at(at[1].at("cup"), at[1].at("p.wrist_L"), 1e-5);
    assert_at(at[1].bounds("cup")[1] - at[1].bounds("cup")[0], [0.1; 3], 1e-3);
    assert_at(at[3].at("cup"), at[2].at("p.wrist_L"), 1e-5);
    assert!(at[3].at("cup").distance(at[3].at("p.wrist_L")) > 0.2);
}
