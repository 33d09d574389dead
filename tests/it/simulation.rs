//! Each kind of simulation against the mathematics of what it stands for.

use glam::DVec3;

use crate::support::*;

const G: f64 = 9.81;

pub fn points(sample: &Sample, thing: &str) -> Vec<DVec3> {
    sample.0[thing]["points"].as_array().unwrap().iter().map(point).collect()
}

fn most(values: impl IntoIterator<Item = f64>) -> f64 {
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
fn particles_number_rate_times_life_stay_in_their_cone_and_reach_the_wind() {
    let script = "shot { duration = 4, particles { name = 'p', rate = 200, life = 1, spread = 15, gravity = 0 },
        particles { name = 'blown', bursts = { { 0, 1 } }, life = 9, wind = { 3, 0, 0 }, drag = 5 } }";
    let samples = sample(script, &[3.0, 4.0]);
    let cloud = points(&samples[0], "p");
    assert_near(cloud.len() as f64, 200.0, 1.0);
    assert_near(most(cloud.iter().filter(|p| p.y > 0.01).map(|p| p.angle_between(DVec3::Y).to_degrees())), 14.75, 0.26);
    assert_at(points(&samples[1], "blown")[0] - points(&samples[0], "blown")[0], [3.0, -G / 5.0, 0.0], 1e-3);
}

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

/// The most that any link between neighbours has lengthened, as a share.
fn worst_stretch(points: &[DVec3], columns: usize, cell: f64) -> f64 {
    let across = (0..points.len()).filter(|mass| (mass + 1) % columns != 0).map(|mass| (mass, mass + 1));
    let down = (0..points.len() - columns).map(|mass| (mass, mass + columns));
    most(across.chain(down).map(|(a, b)| points[a].distance(points[b]) / cell - 1.0))
}

#[test]
fn no_link_of_a_hanging_cloth_stretches_over_one_percent() {
    for (pin, side, solver) in [
        ("top", 33, "xpbd"),
        ("top_corners", 33, "xpbd"),
        ("left", 21, "xpbd"),
        ("top_left", 21, "xpbd"),
        ("top", 13, "implicit"),
    ] {
        let script = format!(
            "shot {{ duration = 1, cloth {{ name = 'c', grid = {{ {side}, {side} }}, pin = '{pin}', solver = '{solver}' }} }}"
        );
        for sample in sample(&script, &[0.0, 0.5, 1.0]) {
            let stretch = worst_stretch(&points(&sample, "c"), side, 1.0 / (side - 1) as f64);
            assert!(stretch < 0.01, "{pin}, {solver}: {stretch}");
        }
    }
}

#[test]
fn stretchy_cloth_hangs_alike_by_every_solver() {
    for solver in ["xpbd", "explicit", "implicit"] {
        let script = format!(
            "shot {{ cloth {{ name = 'c', grid = {{ 11, 11 }}, pin = 'top', solver = '{solver}', stretch = 0.05, stiffness = 0, damping = 8, settle = 3 }} }}"
        );
        // The top lengthens by 5% and the hem by nothing, so the whole by about half that.
        assert_near(points(&sample(&script, &[0.0])[0], "c")[115].y, -0.525, 0.005);
    }
}

#[test]
fn springs_too_stiff_to_step_are_refused_with_the_bound() {
    let message = error_of("shot { cloth { grid = { 200, 200 }, solver = 'explicit', stretch = 0.00001 } }");
    assert_says(&message, &["main.lua:1", "stable only in steps under", "implicit"]);
}

#[test]
fn cloth_starts_upright_and_its_pins_follow_points_and_joints() {
    let script = "shot { duration = 1,
        prop { name = 'peg', shape = sphere { radius = 0.01 }, position = { { 0, { 0.4, 2.3, 0 } }, { 1, { 0.2, 2.5, 0.3 } } } },
        cloth { name = 'loose', size = { 1, 0.6 }, grid = { 5, 3 }, position = { 0, 5, 0 } },
        cloth { name = 'c', size = { 1, 0.6 }, grid = { 9, 6 }, position = { 0, 2, 0 }, pin = { 'top_left', { 9, 1, to = 'peg' } } } }";
    let samples = sample(script, &[0.0, 0.77]);
    assert_at(points(&samples[0], "loose")[0], [-0.5, 5.3, 0.0], 0.004);
    assert_at(points(&samples[0], "loose")[14], [0.5, 4.7, 0.0], 0.004);
    assert_at(points(&samples[1], "c")[0], [-0.5, 2.3, 0.0], 1e-4);
    assert_at(points(&samples[1], "c")[8], samples[1].at("peg"), 1e-4);
}

#[test]
fn cloth_rests_on_a_ball_and_folds_without_passing_through_itself() {
    let nearest_strangers = |self_collide: bool| {
        let script = format!(
            "shot {{ duration = 2, ground {{}}, prop {{ shape = sphere {{ radius = 0.25 }}, position = {{ 3, 0.25, 0 }} }},
               cloth {{ name = 'draped', grid = {{ 21, 21 }}, position = {{ 3, 0.7, 0 }}, rotation = {{ -90, 0, 0 }} }},
               cloth {{ name = 'heap', grid = {{ 21, 21 }}, position = {{ 0, 0.6, 0 }}, rotation = {{ 2, 0, 30 }}, stiffness = 0, weight = 5, self_collide = {self_collide} }} }}"
        );
        let end = &sample(&script, &[2.0])[0];
        let (draped, heap) = (points(end, "draped"), points(end, "heap"));
        assert!(draped.iter().all(|point| point.distance(DVec3::new(3.0, 0.25, 0.0)) > 0.25 && point.y > 0.0));
        assert_near(most(draped.iter().map(|point| point.y)), 0.512, 0.005);
        let strangers =
            |a: usize| (0..a).filter(move |b| (a % 21).abs_diff(b % 21) > 2 || (a / 21).abs_diff(b / 21) > 2);
        -most((0..heap.len()).flat_map(|a| strangers(a).map(move |b| (a, b))).map(|(a, b)| -heap[a].distance(heap[b])))
    };
    assert!(nearest_strangers(true) > 0.04 && nearest_strangers(false) < 0.02);
}

#[test]
fn a_cape_on_the_spot_feels_the_travel() {
    let cape = |in_place: bool| {
        let script = format!(
            "shot {{ duration = 1, loop = false, actor {{ name = 'a', figure = require 'limber.humanoid' {{ preset = 'nova' }},
               play = require('limber.gait').run {{}}, in_place = {in_place} }} }}"
        );
        let sample = &sample(&script, &[0.2])[0];
        points(sample, "a.cape").iter().sum::<DVec3>() / points(sample, "a.cape").len() as f64 - sample.at("a.neck")
    };
    assert!(cape(true).z < -0.15);
    assert_at(cape(true), cape(false), 0.02);
}

#[test]
fn every_link_of_hair_keeps_its_length_and_stays_out_of_the_head() {
    let script = "local function shake(t) return { 0.3 * math.sin(12 * t), 0, 0 } end
        shot { duration = 1, hair { name = 'h', radius = 0.1, guides = 40, links = 8, length = 0.4, position = shake } }";
    // On the ticks; between them, positions are blended.
    let ticks = times(1.0, 20.0);
    let samples = sample(script, &ticks);
    let lengths = |sample: &Sample| {
        let all = points(sample, "h");
        all.chunks(9).flat_map(|strand| strand.windows(2).map(|link| link[0].distance(link[1]))).collect::<Vec<_>>()
    };
    // Each strand is cut a little short of the length asked for, into equal links.
    assert_near(most(lengths(&samples[0])), 0.048, 0.002);
    for sample in &samples {
        lengths(sample).iter().zip(lengths(&samples[0])).for_each(|(now, first)| assert_near(*now, first, 2e-6));
        assert!(points(sample, "h").iter().all(|point| point.distance(sample.at("h")) > 0.0995));
    }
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
        ("hair { guides = 1000000 }", "links of hair"),
        ("fur {}", "fur needs on"),
        ("rigid { shape = box { size = 1 }, joints = { { to = 'nothing' } } }", "nothing"),
        ("rigid { shape = box { size = 1 }, position = { { 0, { 0, 0, 0 } }, { 1, { 1, 0, 0 } } } }", "start"),
        ("prop { shape = box { size = 1 }, visible = spring { true } }", "gradually"),
        ("prop { shape = box { size = 1 }, wear = ground {} }", "are worn"),
    ] {
        assert_says(&error_of(&format!("shot {{\n{thing} }}")), &["main.lua:2", says]);
    }
}
