//! Springs and particles against their mathematics, and mistakes in any simulation.

use glam::DVec3;

use crate::support::*;

pub const G: f64 = 9.81;

pub fn points(sample: &Sample, thing: &str) -> Vec<DVec3> {
    sample.0[thing]["points"].as_array().unwrap().iter().map(point).collect()
}

pub fn most(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::MIN, f64::max)
}

/// x'' = -x from x = 1 at rest, sampled after every step.
fn oscillator(options: &str, step: f64, steps: u32) -> Vec<f64> {
    let script = format!(
        "shot {{ duration = {}, prop {{ name = 'p', shape = sphere {{ radius = 1 }}, position = spring {{
           {{ 0, 0, 0 }}, from = {{ 1, 0, 0 }}, frequency = 1 / (2 * math.pi), step = {step}, {options} }} }} }}",
        step * f64::from(steps)
    );
    let times: Vec<f64> = (0..=steps).map(|count| f64::from(count) * step).collect();
    sample(&script, &times).iter().map(|sample| sample.at("p").x).collect()
}

#[test]
fn semi_implicit_euler_keeps_its_energy_within_bounds() {
    let x = oscillator("damping = 0", 0.1, 3000);
    // A step moves by the velocity that it ends with.
    let energies: Vec<f64> = x.windows(2).map(|pair| pair[1].powi(2) + ((pair[1] - pair[0]) / 0.1).powi(2)).collect();
    assert_near(most(energies.iter().copied()), 1.053, 1e-3);
    assert_near(-most(energies.iter().map(|energy| -energy)), 0.952, 1e-3);
}

#[test]
fn explicit_euler_gains_a_hundredth_in_every_step() {
    let x = oscillator("damping = 0, integrator = 'explicit'", 0.1, 1001);
    // A step moves by the velocity that it starts with.
    let energy = |step: usize| x[step].powi(2) + ((x[step + 1] - x[step]) / 0.1).powi(2);
    assert_near(energy(100), 2.705, 1e-3);
    assert_near(energy(1000), 20_959.0, 5.0);
}

#[test]
fn a_step_past_the_stability_bound_is_refused_with_the_bound() {
    // 2(sqrt(1 + 0.75^2) - 0.75) is 1.
    assert!(oscillator("damping = 0.75", 0.98, 400)[400].abs() < 1e-3);
    let script = |step| {
        format!(
            "shot {{ duration = 9, prop {{ shape = box {{ size = 1 }},
               rx = spring {{ 0, from = 1, frequency = 1 / (2 * math.pi), damping = 0.75, step = {step} }} }} }}"
        )
    };
    assert_says(&error_of(&script(1.02)), &["main.lua:2", "unstable", "under 1.0000 s"]);
}

#[test]
fn a_spring_follows_the_closed_form_however_stiff() {
    for (frequency, damping) in [(1.0, 0.2), (3.0, 0.7), (900.0, 0.5)] {
        let script = format!(
            "shot {{ duration = 2, prop {{ name = 'p', shape = box {{ size = 1 }},
               position = spring {{ {{ 0, 0, 0 }}, from = {{ 1, 0, 0 }}, frequency = {frequency}, damping = {damping} }} }} }}"
        );
        let omega: f64 = std::f64::consts::TAU * frequency;
        let (decay, swing) = (damping * omega, omega * f64::sqrt(1.0 - damping * damping));
        for (time, sample) in times(2.0, 10.0).iter().zip(sample(&script, &times(2.0, 10.0))) {
            let exact = (-decay * time).exp() * ((swing * time).cos() + decay / swing * (swing * time).sin());
            assert_near(sample.at("p").x, exact, 0.006);
        }
    }
}

#[test]
fn a_half_life_is_the_time_to_get_half_way() {
    let script = "shot { prop { name = 'p', shape = box { size = 1 }, position = spring { { 4, 0, 0 }, from = { 0, 0, 0 }, half_life = 0.3 } } }";
    assert_near(sample(script, &[0.3])[0].at("p").x, 2.0, 0.02);
}

#[test]
fn a_spring_bone_lags_keeps_its_length_and_comes_back() {
    let script = "local stalk = skeleton { { 'base' }, { 'stalk', parent = 'base' }, { 'tip', parent = 'stalk', offset = { 0, 0.5, 0 } }, springs = { 'stalk' } }
        shot { duration = 4, actor { name = 'a', figure = stalk, position = { { 0.5, { 0, 0, 0 } }, { 0.7, { 0.4, 0, 0 } } } } }";
    let samples = sample(script, &[0.4, 0.55, 4.0]);
    let bones: Vec<DVec3> = samples.iter().map(|sample| sample.at("a.tip") - sample.at("a.stalk")).collect();
    assert_at(bones[0], [0.0, 0.5, 0.0], 1e-4);
    assert!(bones[1].x < -0.03, "{}", bones[1]);
    assert_near(bones[1].length(), 0.5, 1e-5);
    assert_at(bones[2], [0.0, 0.5, 0.0], 1e-3);
}

#[test]
fn a_particle_thrown_up_peaks_at_v_squared_over_2g() {
    let script = "shot { particles { name = 'p', bursts = { { 0, 1 } }, velocity = { 0, 4, 0 } } }";
    let heights =
        sample(script, &[0.3, 4.0 / G, 0.5]).iter().map(|sample| points(sample, "p")[0].y).collect::<Vec<_>>();
    assert_near(heights[1], 16.0 / (2.0 * G), 1e-5);
    assert!(heights[0] < heights[1] && heights[2] < heights[1]);
}

#[test]
fn a_swarm_that_is_stepped_on_threads_and_half_as_often_flies_and_lands_alike() {
    let script = "shot { duration = 2, ground {}, particles { name = 'p', bursts = { { 0, 100001 } },
        position = { 0, 1, 0 }, velocity = { 0, 4, 0 }, radius = 0.01, bounce = 0, life = 9 } }";
    // Flight is exact; a rest is closed in on, to within a millimetre.
    let heights = [(1.0 + 4.0 * 0.41 - G / 2.0 * 0.41 * 0.41, 1e-5), (0.01, 1e-3)];
    for (sample, (height, tolerance)) in sample(script, &[0.41, 2.0]).iter().zip(heights) {
        let points = points(sample, "p");
        assert_eq!(points.len(), 100_001);
        assert_near(most(points.iter().map(|point| point.distance(DVec3::Y * height))), 0.0, tolerance);
    }
}

#[cfg(unix)]
#[test]
fn particles_are_the_same_with_the_plainest_vector_instructions() {
    let folder = Folder::with_script(
        "shot { duration = 2, ground {}, prop { shape = sphere { radius = 0.4 } },
           particles { name = 'p', position = { 0, 1, 0 }, rate = 99, spread = 40, drag = 2, flutter = 0.2, life = 2 } }",
    );
    let [best, plainest] = ["best", "baseline"].map(|level| {
        let output = folder.run_after(&format!("export LIMBER_SIMD={level}"), &["sample", "main.lua", "--at", "1.91"]);
        assert!(output.status.success());
        output.stdout
    });
    assert!(best == plainest);
}

#[test]
fn particles_number_rate_times_life_stay_in_their_cone_and_reach_the_wind() {
    let script = "shot { duration = 4, particles { name = 'p', rate = 200, life = 1, spread = 15, gravity = 0 },
        particles { name = 'blown', bursts = { { 0, 1 } }, life = 9, wind = { 3, 0, 0 }, drag = 5 } }";
    let samples = sample(script, &[3.0, 4.0]);
    let cloud = points(&samples[0], "p");
    assert_near(cloud.len() as f64, 200.0, 1.0);
    assert_near(most(cloud.iter().filter(|p| p.y > 0.01).map(|p| p.angle_between(DVec3::Y).to_degrees())), 14.75, 0.26);
    assert_at(points(&samples[1], "blown")[0] - points(&samples[0], "blown")[0], [3.0, -G / 5.0, 0.0], 1e-3);
}

#[test]
fn fast_things_do_not_pass_through_a_thin_wall() {
    let script = "shot { duration = 0.5, gravity = { 0, 0, 0 },
        prop { shape = box { size = { 0.01, 40, 40 } }, position = { 2, 0, 0 } },
        particles { name = 'p', bursts = { { 0, 300 } }, velocity = { 300, 0, 0 }, spread = 20, size = 0.01 },
        rigid { name = 'bullet', shape = sphere { radius = 0.02 }, position = { 0, 3, 0 }, velocity = { 200, 0, 0 } },
        cloth { name = 'rag', size = { 0.4, 0.4 }, grid = { 8, 8 }, position = { 0, -3, 0 }, gravity = { 400, 0, 0 }, weight = 50 } }";
    for sample in sample(script, &times(0.5, 50.0)) {
        let all = [points(&sample, "p"), points(&sample, "rag"), vec![sample.at("bullet")]].concat();
        assert!(most(all.iter().map(|point| point.x)) < 2.0);
    }
}

#[test]
fn a_fast_bat_does_not_pass_through_still_particles() {
    let script = "shot { duration = 0.2, gravity = { 0, 0, 0 },
        prop { name = 'bat', shape = box { size = { 0.02, 1, 1 } }, position = { { 0.05, { -2, 0, 0 } }, { 0.15, { 2, 0, 0 } } } },
        particles { name = 'p', bursts = { { 0, 50 } }, velocity = { 0, 0, 0 }, area = 0.5, size = 0.01 } }";
    assert!(points(&sample(script, &[0.15])[0], "p").iter().all(|point| point.x > 2.0));
}

#[test]
fn stock_emotes_call_for_tears_and_confetti_and_ears_spring() {
    let script = |emote: &str, extra: &str| {
        format!(
            "shot {{ actor {{ name = 'a', figure = require 'limber.humanoid' {{ preset = 'clover' }}, play = require('limber.emotes').{emote}, {extra} }} }}"
        )
    };
    assert!(!points(&sample(&script("cry", ""), &[1.0])[0], "a.tears_L").is_empty());
    assert!(points(&sample(&script("cheer", ""), &[0.8])[0], "a.confetti").len() > 30);
    assert_eq!(sample(&script("cheer", "wear = false"), &[0.8])[0].0.as_object().unwrap().len(), 1);
    let [sprung, stiff] = ["", "springs = false"].map(|extra| sample(&script("jump", extra), &times(1.5, 10.0)));
    assert!(most(sprung.iter().zip(&stiff).map(|(a, b)| a.bounds("a")[1].distance(b.bounds("a")[1]))) > 0.01);
}

#[test]
fn mistakes_say_where_they_are() {
    for (thing, says) in [
        ("cloth { pin = 'lft' }", "left"),
        ("cloth { grid = { 4, 4 }, pin = { 5, 1 } }", "pin"),
        ("cloth { grid = { 9999, 4 } }", "256"),
        ("particles { on = 'nobody' }", "nobody"),
        ("particles { rate = 1e8 }", "particles at once"),
        ("particles { bursts = { { 'step', 3 } } }", "needs on"),
        ("prop { shape = box { size = 1 }, wear = particles { bursts = { { 'step', 3 } } } }", "event 'step'"),
        ("prop { shape = box { size = 1 }, wear = cloth { fit = 'waist' } }", "humanoid"),
        ("hair { guides = 1000000 }", "links of hair"),
        ("hair { guides = 300000 }, hair { guides = 300000 }", "links of hair in a shot"),
        ("particles { bursts = { { 0, 3e6 } } }, particles { bursts = { { 0, 3e6 } } }", "at once in a shot"),
        ("fur {}", "fur needs on"),
        ("rigid { shape = box { size = 1 }, joints = { { to = 'nothing' } } }", "nothing"),
        ("rigid { shape = box { size = 1 }, position = { { 0, { 0, 0, 0 } }, { 1, { 1, 0, 0 } } } }", "start"),
        ("prop { shape = box { size = 1 }, visible = spring { true } }", "gradually"),
        ("prop { shape = box { size = 1 }, wear = ground {} }", "are worn"),
    ] {
        assert_says(&error_of(&format!("shot {{\n{thing} }}")), &["main.lua:2", says]);
    }
}

#[test]
fn particles_in_flight_do_not_flip_or_shrink_with_their_emitter() {
    let script = "shot { duration = 1,
        prop { name = 'gun', shape = box { size = 0.1 }, flip = { { 0, false }, { 0.3, true } }, scale = { { 0.4, 1 }, { 0.5, 0 } } },
        particles { name = 'p', on = 'gun', bursts = { { 0, 1 } }, velocity = { 2, 0, 0 }, gravity = 0, life = 2 } }";
    assert_at(points(&sample(script, &[0.8])[0], "p")[0], [1.6, 0.0, 0.0], 1e-4);
}

#[test]
fn a_spring_on_a_wheel_turns_steadily_through_the_seam() {
    let script = "shot { duration = 2, loop = true, actor { name = 'a', figure = skeleton { { 'hub' }, { 'rim', parent = 'hub', offset = { 1, 0, 0 } } },
        rz = spring { { { 0, 0, ease = 'linear' }, { 2, 360 } }, frequency = 2, damping = 0.5 } } }";
    for (time, sample) in times(2.0, 10.0).iter().zip(sample(script, &times(2.0, 10.0))) {
        // It trails a steady goal by twice its damping over its angular frequency.
        let angle = std::f64::consts::PI * (time - 1.0 / (4.0 * std::f64::consts::PI));
        assert_at(sample.at("a.rim"), [angle.cos(), angle.sin(), 0.0], 0.01);
    }
}
