//! The fields that shape a gait, each by the measure that it names.

use glam::DVec3;

use crate::support::*;

const LEG: f64 = 0.8;
/// Its feet are points, so one is down just when its ankle is.
const BIPED: &str = "skeleton {
    { 'pelvis', offset = { 0, 0.8, 0 } },
    { 'spine', parent = 'pelvis', offset = { 0, 0.4, 0 } },
    { 'hip_L', parent = 'pelvis', offset = { 0.1, 0, 0 } },
    { 'hip_R', parent = 'pelvis', offset = { -0.1, 0, 0 } },
    { 'knee_L', parent = 'hip_L', offset = { 0, -0.4, 0 } },
    { 'knee_R', parent = 'hip_R', offset = { 0, -0.4, 0 } },
    { 'ankle_L', parent = 'knee_L', offset = { 0, -0.4, 0 } },
    { 'ankle_R', parent = 'knee_R', offset = { 0, -0.4, 0 } },
    limbs = { leg_L = { 'hip_L', 'knee_L', 'ankle_L' }, leg_R = { 'hip_R', 'knee_R', 'ankle_R' } } }";
const RATE: f64 = 120.0;

fn script(gait: &str) -> String {
    format!(
        "local gait = require 'limber.gait'
         shot {{ duration = 3, actor {{ name = 'a', figure = {BIPED}, play = gait.{gait} }} }}"
    )
}

fn going(gait: &str) -> Vec<Sample> {
    sample(&script(gait), &times(3.0, RATE))
}

fn is_down(sample: &Sample, side: &str) -> bool {
    sample.at(&format!("a.ankle_{side}")).y < 1e-4
}

/// The samples at which a foot lands, or leaves the ground.
fn changes(samples: &[Sample], side: &str, to_down: bool) -> Vec<usize> {
    let is_after = |index: usize| is_down(&samples[index], side) == to_down;
    (1..samples.len()).filter(|&index| is_after(index) && !is_after(index - 1)).collect()
}

fn highest(samples: &[Sample], measure: impl Fn(&Sample) -> f64) -> f64 {
    samples.iter().map(measure).fold(f64::MIN, f64::max)
}

fn clearance(sample: &Sample) -> f64 {
    sample.at("a.ankle_L").y
}

#[test]
fn duty_is_the_share_of_the_cycle_that_a_foot_is_down() {
    for (gait, duty) in [("walk", 0.55), ("walk", 0.7), ("run", 0.3)] {
        let samples = going(&format!("{gait} {{ duty = {duty} }}"));
        for side in ["L", "R"] {
            let landings = changes(&samples, side, true);
            let cycles = &samples[landings[0]..landings[landings.len() - 1]];
            let down = cycles.iter().filter(|sample| is_down(sample, side)).count();
            assert_near(down as f64 / cycles.len() as f64, duty, 0.025);
        }
    }
}

#[test]
fn stride_scales_the_distance_between_footprints_and_not_the_speed() {
    let length = |stride: f64| {
        let samples = going(&format!("walk {{ speed = 0.4, stride = {stride} }}"));
        assert_near(samples[360].at("a").z - samples[0].at("a").z, 1.2, 1e-4);
        let landings = changes(&samples, "L", true);
        samples[landings[1] + 2].at("a.ankle_L").z - samples[landings[0] + 2].at("a.ankle_L").z
    };
    let usual = length(1.0);
    assert_near(length(0.5) / usual, 0.5, 0.005);
    assert_near(length(0.8) / usual, 0.8, 0.005);
}

#[test]
fn lean_tips_the_trunk_forward_by_its_degrees() {
    for gait in ["walk { sway = 0, ", "jump { "] {
        let tilts = |lean: f64| {
            let samples = sample(&script(&format!("{gait}lean = {lean} }}")), &[0.2, 0.5, 0.7]);
            let trunks = samples.into_iter().map(|sample| sample.at("a.spine") - sample.at("a.pelvis"));
            trunks.map(|trunk| trunk.z.atan2(trunk.y).to_degrees())
        };
        tilts(15.0).zip(tilts(0.0)).for_each(|(leaning, upright)| assert_near(leaning - upright, 15.0, 0.01));
    }
}

#[test]
fn sway_scales_the_shift_and_the_turn_of_the_hips() {
    let swing = |sway: f64| {
        let samples = going(&format!("walk {{ sway = {sway} }}"));
        let turn = |sample: &Sample| (sample.at("a.hip_L") - sample.at("a.hip_R")).normalize().z.asin();
        [highest(&samples, |sample| sample.at("a.pelvis").x), highest(&samples, turn)]
    };
    for ((none, usual), double) in swing(0.0).into_iter().zip(swing(1.0)).zip(swing(2.0)) {
        assert_near(none, 0.0, 1e-5);
        assert_near(double / usual, 2.0, 0.02);
    }
}

#[test]
fn step_height_scales_the_lift_of_a_foot() {
    let lift = |factor: f64| highest(&going(&format!("walk {{ step_height = {factor} }}")), clearance);
    assert_near(lift(3.0) / lift(1.5), 2.0, 0.05);
}

#[test]
fn step_height_scales_the_tuck_of_a_jump() {
    let tuck =
        |factor: f64| highest(&going(&format!("jump {{ height = 0.3, step_height = {factor} }}")), clearance) - 0.3;
    assert_near(tuck(2.0) / tuck(1.0), 2.0, 0.05);
}

#[test]
fn a_jump_crouches_by_leg_lengths() {
    for crouch in [0.15, 0.4] {
        let samples = going(&format!("jump {{ crouch = {crouch} }}"));
        let standing = samples[0].at("a.pelvis").y;
        assert_near(highest(&samples, |sample| standing - sample.at("a.pelvis").y), crouch * LEG, 1e-3);
    }
}

#[test]
fn a_foot_is_in_the_air_for_its_own_swing_or_else_the_walks() {
    let samples = going(
        "steps { swing = 0.5, { 1, 'leg_L', { 0.08, 0, 0.2 } }, { 2, 'leg_R', { -0.08, 0, 0.3 }, swing = 0.25 } }",
    );
    for (side, landing, swing, place) in [("L", 1.0, 0.5, [0.08, 0.0, 0.2]), ("R", 2.0, 0.25, [-0.08, 0.0, 0.3])] {
        assert_near(changes(&samples, side, false)[0] as f64 / RATE, landing - swing, 0.02);
        assert_near(changes(&samples, side, true)[0] as f64 / RATE, landing, 0.02);
        assert_at(samples[360].at(&format!("a.ankle_{side}")), DVec3::from(place), 1e-4);
    }
}
