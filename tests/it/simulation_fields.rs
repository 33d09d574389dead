//! How particles leave, how cloth is cut and colored, and the axes of rigid joints.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use crate::plan_support::*;
use crate::simulation;
use crate::support::*;

/// The points of a simulated thing named `s`.
fn points(things: &str, time: f64) -> Vec<DVec3> {
    simulation::points(&sample(&format!("shot {{ duration = 2, {things} }}"), &[time])[0], "s")
}

fn particles(fields: &str) -> String {
    format!("particles {{ name = 's', life = 10, gravity = 0, {fields} }}")
}

#[test]
fn particles_inherit_a_share_of_the_emitters_velocity() {
    for share in [0.0, 0.5, 1.0] {
        let fields = format!(
            "position = {{ {{ 0, {{ 0, 0, 0 }} }}, {{ 2, {{ 4, 0, 0 }} }} }}, bursts = {{ {{ 0.5, 1 }} }},
             velocity = {{ 0, 1, 0 }}, spread = 0, vary = 0, inherit = {share}"
        );
        assert_at(points(&particles(&fields), 1.5)[0], [1.0 + 2.0 * share, 1.0, 0.0], 1e-3);
    }
}

/// How far each of 400 has gone in a second, at up to 1 m/s.
fn distances(fields: &str) -> Vec<f64> {
    let things = particles(&format!("bursts = {{ {{ 0, 400 }} }}, velocity = {{ 0, 1, 0 }}, spread = 0, {fields}"));
    points(&things, 1.0).iter().map(|point| point.y).collect()
}

#[test]
fn speeds_fall_short_evenly_by_up_to_vary() {
    for vary in [0.0, 0.6] {
        let mut distances = distances(&format!("vary = {vary}"));
        distances.sort_by(f64::total_cmp);
        assert_near(distances[0], 1.0 - vary, 0.01);
        assert_near(distances[200], 1.0 - vary / 2.0, 0.05);
        assert_near(distances[399], 1.0, 0.01);
    }
}

#[test]
fn a_seed_repeats_its_particles_and_another_is_unrelated() {
    let seeded = |seed: u32| distances(&format!("vary = 0.6, seed = {seed}"));
    assert_eq!(seeded(1), seeded(1));
    // Two independent even draws are on average a third of their range apart.
    let apart: f64 = seeded(1).iter().zip(seeded(2)).map(|(first, second)| (first - second).abs()).sum();
    assert_near(apart / 400.0, 0.2, 0.025);
}

#[test]
fn what_does_not_collide_falls_through_the_ground() {
    let height = |collide: bool| {
        let things = format!(
            "gravity = {{ 0, -2, 0 }}, ground {{}}, particles {{ name = 's', position = {{ 0, 1, 0 }}, life = 10,
               bursts = {{ {{ 0, 1 }} }}, velocity = {{ 0, 0, 0 }}, radius = 0.1, bounce = 0, collide = {collide} }}"
        );
        points(&things, 2.0)[0].y
    };
    assert_near(height(true), 0.1, 1e-3);
    assert_near(height(false), 1.0 - 4.0, 0.02);
}

#[test]
fn a_particle_faces_the_camera_or_its_way_or_tumbles() {
    let card = |facing: &str, count: u32| {
        let fields = format!(
            "shape = box {{ size = {{ 0.25, 1, 0.001 }} }}, size = 0.8, ease = false, vary = 0, spin = 0, spread = 0,
             position = {{ -1, 0, 0 }}, velocity = {{ 1, 0, 0 }}, bursts = {{ {{ 0, {count} }} }}, facing = '{facing}'"
        );
        Plan::of_shot(&format!("duration = 2, {PLAN}, {}", particles(&fields)), 1.0)
    };
    card("camera", 1).assert_extent([-0.1, -0.4, 0.1, 0.4], 2.0 * PIXEL);
    card("travel", 1).assert_extent([-0.4, -0.1, 0.4, 0.1], 2.0 * PIXEL);
    // Many, turned every way, fill the ball through their corners.
    assert_near(card("tumble", 500).area(), PI * (0.4 * 0.4 + 0.1 * 0.1), 0.04);
}

/// Meters. Cloth starts a little rumpled.
const RUMPLE: f64 = 3e-3;

fn cloth(fields: &str) -> String {
    format!("cloth {{ name = 's', size = {{ 1, 1 }}, grid = {{ 9, 5 }}, gravity = 0, {fields} }}")
}

#[test]
fn flare_widens_cloth_evenly_toward_its_hem() {
    let masses = points(&cloth("flare = 1.8"), 0.0);
    assert_eq!(masses.len(), 45);
    for (row, masses) in masses.chunks(9).enumerate() {
        let down = row as f64 / 4.0;
        assert_at(masses[8], [0.5 + 0.4 * down, 0.5 - down, 0.0], RUMPLE);
        assert_at(masses[0], [-0.5 - 0.4 * down, 0.5 - down, 0.0], RUMPLE);
    }
}

#[test]
fn wrap_curves_cloth_about_y_and_keeps_its_width() {
    let half = points(&cloth("wrap = 180"), 0.0);
    assert_at(half[0], [-1.0 / PI, 0.5, 0.0], RUMPLE);
    assert_at(half[4], [0.0, 0.5, -1.0 / PI], RUMPLE);
    assert_at(half[8], [1.0 / PI, 0.5, 0.0], RUMPLE);
    let tube = points(&cloth("wrap = 360"), 0.0);
    tube.iter().for_each(|mass| assert_near(mass.with_y(0.0).length(), 1.0 / TAU, RUMPLE));
    assert_near(tube[8].distance(tube[0]), tube[0].distance(tube[1]), RUMPLE);
}

#[test]
fn the_lining_is_the_color_of_the_other_side() {
    for (turn, color) in [(0, RED), (180, BLUE)] {
        let plan = Plan::of(&cloth(&format!("color = 'red', lining = 'blue', rotation = {{ 0, {turn}, 0 }}")));
        assert_near(plan.area_of(color), 1.0, 0.02);
    }
}

#[test]
fn a_picture_is_printed_upright_over_the_whole_cloth() {
    let plan = Plan::of(&cloth(
        r#"picture = drawing { svg = [[<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2">
          <rect width="2" height="2" fill="blue"/><rect width="1" height="1" fill="red"/></svg>]] }"#,
    ));
    for out in [0.03, 0.47] {
        let corners = [[-out, out], [out, out], [-out, -out], [out, -out]];
        assert_eq!(corners.map(|[x, y]| plan.at(x, y)), [RED, BLUE, BLUE, BLUE]);
    }
}

fn jointed(position: &str, joint: &str, time: f64) -> DVec3 {
    let script = format!(
        "shot {{ duration = 2, gravity = {{ 0, -2, 0 }}, rigid {{ name = 'r', shape = sphere {{ radius = 0.02 }},
           position = {position}, drag = 0, joints = {{ {{ at = {{ 0, 0, 0 }}, friction = 0, {joint} }} }} }} }}"
    );
    sample(&script, &[time])[0].at("r")
}

#[test]
fn a_slider_takes_the_share_of_gravity_along_its_axis() {
    // 0.8 of gravity acts along it, for a second.
    let slid = jointed("{ 0, 0, 0 }", "kind = 'slider', axis = { 0, 4, 3 }", 1.0);
    assert_at(slid, DVec3::new(0.0, 0.8, 0.6) * -0.8, 0.01);
}

#[test]
fn a_hinge_swings_about_its_axis_alone() {
    // From level, a pendulum reaches the bottom in K(1/2) √(l / g).
    let quarter = 1.854_075 * 0.5f64.sqrt();
    assert_at(jointed("{ 0.5, 0, 1 }", "kind = 'hinge', axis = { 1, 0, 0 }", quarter), [0.5, -1.0, 0.0], 0.02);
    assert_at(jointed("{ 0.5, 0, 1 }", "kind = 'hinge', axis = { 0, 1, 0 }", quarter), [0.5, 0.0, 1.0], 0.02);
}
