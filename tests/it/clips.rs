//! Playing clips: poses, repeats, retiming, sequences and events.

use crate::support::*;

const RAMP: &str = "local dot = skeleton { { 'a' } }
    local ramp = clip { tracks = { a = { x = { { 0, 0 }, { 1, 1 } } } }, events = { { 0.25, 'tick' } } }";

fn script(play: &str, shot: &str) -> String {
    format!("{RAMP}\nshot {{ {shot} actor {{ name = 'd', figure = dot, play = {play} }} }}")
}

#[track_caller]
fn assert_plays(play: &str, wanted: &[(f64, f64)]) {
    let times: Vec<f64> = wanted.iter().map(|pair| pair.0).collect();
    for (sample, (_, x)) in sample(&script(play, ""), &times).iter().zip(wanted) {
        assert_near(sample.at("d.a").x, *x, 1e-5);
    }
}

fn info(play: &str, shot: &str) -> serde_json::Value {
    Folder::with_script(&script(play, shot)).json(&["info", "main.lua", "--json"])["shots"][0].clone()
}

#[test]
fn a_clip_holds_its_ends_unless_it_loops() {
    assert_plays("ramp", &[(-1.0, 0.0), (2.25, 1.0)]);
    assert_plays("clip { ramp, loop = true }", &[(2.25, 0.25)]);
    assert_plays("clip { ramp, times = 2 }", &[(1.25, 0.25), (3.0, 1.0)]);
}

#[test]
fn speed_reverse_and_trim() {
    assert_plays("clip { ramp, speed = 2 }", &[(0.2, 0.4)]);
    assert_plays("clip { ramp, reverse = true }", &[(0.2, 0.8)]);
    assert_plays("clip { ramp, trim = { start = 0.25, stop = 0.75 } }", &[(0.0, 0.25), (0.9, 0.75)]);
}

#[test]
fn ping_pong_shows_each_end_once() {
    assert_plays("clip { ramp, ping_pong = true }", &[(0.0, 0.0), (0.5, 0.5), (1.0, 1.0), (1.5, 0.5)]);
    assert_eq!(info("clip { ramp, ping_pong = true }", "fps = 2,")["frames"], 4);
}

#[test]
fn on_twos_each_pose_lasts_two_frames() {
    assert_plays("clip { ramp, step = 2 }", &[(0.04, 0.0), (0.08, 0.08), (0.12, 0.08), (0.16, 0.16)]);
}

#[test]
fn a_sequence_plays_in_turn_and_can_cross_fade() {
    assert_plays("sequence { ramp, clip { ramp, reverse = true } }", &[(0.5, 0.5), (1.25, 0.75)]);
    // Halfway through the overlap the first is at 0.9 and the second at 0.1.
    assert_plays("sequence { ramp, ramp, fade = 0.2 }", &[(0.9, 0.5), (1.3, 0.5)]);
}

#[test]
fn a_channel_left_out_of_a_pose_is_at_rest() {
    assert_plays("clip { poses = { { 0, { a = { x = 2 } } }, { 1, { a = { y = 1 } } } } }", &[(0.25, 1.5), (1.0, 0.0)]);
}

#[test]
fn a_shot_that_does_not_close_has_one_more_frame() {
    assert_eq!(info("ramp", "fps = 20,")["frames"], 21);
    assert_eq!(info("ramp", "fps = 20, loop = true,")["frames"], 20);
}

#[test]
fn events_are_retimed_with_their_clip() {
    let shot = info("clip { ramp, speed = 2, times = 3 }", "");
    let times: Vec<f64> = shot["events"].as_array().unwrap().iter().map(|event| event["t"].as_f64().unwrap()).collect();
    assert_eq!(times, [0.125, 0.625, 1.125]);
}

#[test]
fn channels_use_the_figures_axes_whatever_a_bones_roll() {
    let tip = |space: &str| {
        let script = format!(
            "local bone = skeleton {{ {{ 'a', rotation = {{ 90, 0, 0 }} }}, {{ 'b', parent = 'a', offset = {{ 1, 0, 0 }} }} }}
             shot {{ actor {{ name = 'x', figure = bone, play = clip {{ tracks = {{ a = {{ rz = 90, space = '{space}' }} }} }} }} }}"
        );
        sample(&script, &[0.0])[0].at("x.b")
    };
    assert_at(tip("figure"), [0.0, 1.0, 0.0], 1e-6);
    assert_at(tip("local"), [0.0, 0.0, 1.0], 1e-6);
}
