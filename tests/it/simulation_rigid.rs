//! Rigid bodies and ragdolls against mechanics.

use crate::simulation::{G, points};
use crate::support::*;

/// The height of each bounce, until they are too low to tell.
fn peaks(heights: &[f64]) -> Vec<f64> {
    heights.windows(3).filter(|three| three[1] > three[0] && three[1] >= three[2]).map(|three| three[1]).collect()
}

#[test]
fn a_dropped_ball_peaks_at_even_powers_of_its_restitution_and_then_rests() {
    let script = "shot { duration = 6, ground {},
        rigid { name = 'ball', shape = sphere { radius = 0.1 }, position = { 1, 1.1, 0 }, restitution = 0.8 },
        particles { name = 'p', bursts = { { 0, 1 } }, position = { 0, 1.1, 0 }, velocity = { 0, 0, 0 }, radius = 0.1, bounce = 0.8, life = 9 } }";
    let samples = sample(script, &times(6.0, 200.0));
    let ball: Vec<f64> = samples.iter().map(|sample| sample.at("ball").y - 0.1).collect();
    let particle: Vec<f64> = samples[1..].iter().map(|sample| points(sample, "p")[0].y - 0.1).collect();
    for heights in [ball, particle] {
        for bounce in 0..4 {
            assert_near(peaks(&heights)[bounce], 0.64f64.powi(bounce as i32 + 1), 0.012);
        }
        let late = &heights[1050..];
        assert!(late.iter().all(|height| (height - late[0]).abs() < 5e-5 && height.abs() < 1e-3), "{late:?}");
    }
}

#[test]
fn a_stack_of_ten_boxes_neither_sinks_nor_jitters() {
    for sleep in [true, false] {
        let script = format!(
            "local boxes = {{}}
             for i = 1, 10 do
               boxes[i] = rigid {{ name = 'b' .. i, shape = box {{ size = 0.2 }}, position = {{ 0, 0.2 * i - 0.1, 0 }}, sleep = {sleep} }}
             end
             shot {{ duration = 6, ground {{}}, boxes }}"
        );
        let samples = sample(&script, &times(6.0, 30.0));
        for (index, sample) in samples.iter().enumerate() {
            assert_at(sample.at("b10"), [0.0, 1.9, 0.0], 0.004);
            if index > 30 {
                assert_at(sample.at("b10"), samples[index - 1].at("b10"), 2e-5);
            }
        }
    }
}

#[test]
fn a_box_dropped_on_a_corner_spins_and_one_dropped_flat_does_not() {
    let script = "local cube = box { size = 0.3 }
        shot { duration = 3, ground {},
          rigid { name = 'tilted', shape = cube, position = { 0, 1, 0 }, rotation = { 20, 0, 30 } },
          rigid { name = 'flat', shape = cube, position = { 2, 1, 0 } } }";
    let samples = sample(script, &[0.0, 0.35, 0.55, 3.0]);
    let size = |sample: usize, name: &str| samples[sample].bounds(name)[1] - samples[sample].bounds(name)[0];
    assert_at(size(1, "tilted"), size(0, "tilted"), 1e-4);
    assert!(size(2, "tilted").distance(size(0, "tilted")) > 0.02);
    assert_near(size(3, "tilted").y, 0.3, 1e-3);
    assert_at(size(2, "flat"), [0.3; 3], 1e-3);
}

#[test]
fn a_pendulum_keeps_its_length_and_its_period() {
    let script = "shot { duration = 3, rigid { name = 'bob', shape = sphere { radius = 0.02 }, position = { math.sin(0.1), -math.cos(0.1), 0 },
        sleep = false, joints = { { kind = 'hinge', at = { 0, 0, 0 } } } } }";
    let period = std::f64::consts::TAU / G.sqrt() * (1.0 + 0.01 / 16.0);
    for (sample, x) in sample(script, &[period / 4.0, period / 2.0, period]).iter().zip([0.0, -1.0, 1.0]) {
        assert_near(sample.at("bob").x, x * 0.1f64.sin(), 2e-3);
        assert_near(sample.at("bob").length(), 1.0, 1e-3);
    }
}

#[test]
fn a_thrown_prop_leaves_with_the_hands_velocity() {
    let script = "local arm = skeleton { { 'hand' } }
        shot { duration = 2,
          rigid { name = 'ball', shape = sphere { radius = 0.1 } },
          actor { figure = arm, position = { { 0, { 0, 0, 0 } }, { 1, { 2, 3, 0 } } }, hold = { { 'ball', at = 'hand', stop = 0.5 } } } }";
    let samples = sample(script, &[0.25, 1.5]);
    assert_at(samples[0].at("ball"), [0.5, 0.75, 0.0], 1e-4);
    assert_at(samples[1].at("ball"), [3.0, 4.5 - G / 2.0, 0.0], 0.06);
    let flicked = script.replace("name = 'ball',", "name = 'ball', velocity = { 0, 0, 2 },");
    assert_at(sample(&flicked, &[1.5])[0].at("ball"), [3.0, 4.5 - G / 2.0, 2.0], 0.06);
}

#[test]
fn a_walking_figure_pushes_a_box_and_a_ghost_does_not() {
    let travelled = |solid: bool| {
        let script = format!(
            "shot {{ duration = 3, ground {{}}, rigid {{ name = 'box', shape = box {{ size = 0.6 }}, position = {{ 0, 0.3, 0.8 }} }},
               actor {{ figure = require 'limber.humanoid' {{}}, play = require('limber.gait').walk {{}}, solid = {solid} }} }}"
        );
        sample(&script, &[3.0])[0].at("box").z - 0.8
    };
    assert!(travelled(true) > 0.4 && travelled(false).abs() < 1e-3);
}

#[test]
fn a_ragdoll_falls_to_the_ground_with_its_bones_whole() {
    let script = "shot { duration = 4, ground {},
        actor { name = 'a', figure = require 'limber.humanoid' {}, ragdoll = { start = 0.5, push = { 0, 0, 1.5 } } } }";
    let samples = sample(script, &[0.0, 0.5, 0.51, 4.0]);
    assert_at(samples[1].at("a.head"), samples[0].at("a.head"), 1e-5);
    assert_at(samples[2].at("a.wrist_L"), samples[1].at("a.wrist_L"), 0.03);
    assert!(samples[3].at("a.head").y < 0.4 && samples[3].bounds("a")[0].y > -0.06, "{:?}", samples[3].bounds("a"));
    let shin = |sample: &Sample| sample.at("a.knee_L").distance(sample.at("a.ankle_L"));
    assert_near(shin(&samples[3]), shin(&samples[0]), 1e-4);
}

#[test]
fn a_ragdoll_is_not_pushed_by_what_it_holds() {
    let script = "shot { duration = 3, ground {}, prop { name = 'club', shape = sphere { radius = 0.15 } },
        actor { name = 'a', figure = require 'limber.humanoid' {}, ragdoll = { start = 0.3, push = { 0, 0, -1 } }, hold = { { 'club', at = 'palm_R' } } } }";
    let end = &sample(script, &[3.0])[0];
    assert!(end.at("a.pelvis").length() < 1.0 && end.at("a.pelvis").y < 0.3);
}

#[test]
fn bodies_meet_props_as_they_are_shown() {
    let script = "local ball = sphere { radius = 0.1 }
        shot { duration = 3, ground {},
          prop { shape = box { size = { 2, 0.2, 2 } }, position = { 0, 1, 0 }, scale = spring { 1, from = 0 } },
          prop { shape = box { name = 'lid', size = { 2, 0.2, 2 } }, position = { 5, 1, 0 }, hide = 'lid' },
          rigid { name = 'caught', shape = ball, position = { 0, 1.5, 0 }, start = 1, scale = spring { 1, from = 0 } },
          rigid { name = 'missed', shape = ball, position = { 5, 1.5, 0 } },
          rigid { name = 'cut', shape = ball, position = { { 0, { 9, 1, 0 }, ease = 'step' }, { 1, { 12, 1, 0 } } }, start = 1 } }";
    let end = &sample(script, &[3.0])[0];
    assert_at(end.at("caught"), [0.0, 1.2, 0.0], 0.005);
    assert_at(end.at("missed"), [5.0, 0.1, 0.0], 0.005);
    assert_at(end.at("cut"), [12.0, 0.1, 0.0], 0.005);
}

#[test]
fn a_ball_rolls_straight_down_a_slope_at_five_sevenths_of_sliding_and_stays_on_the_ground() {
    let script = "shot { duration = 5, ground { height = function(x) return -0.1 * x end },
        rigid { name = 'ball', shape = sphere { radius = 0.5 }, position = { 0, 0.5025, 0 }, restitution = 0, sleep = false } }";
    let samples = sample(script, &[1.0, 5.0]);
    assert_near(samples[0].at("ball").x, 0.5 * 5.0 / 7.0 * G * 0.1 / 1.01, 0.02);
    assert!(samples[1].at("ball").z.abs() < 0.05 && samples[1].at("ball").y > -1.0, "{}", samples[1].at("ball"));
}
