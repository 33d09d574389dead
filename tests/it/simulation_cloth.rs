//! Cloth and hair: their lengths, their pins and what they rest on.

use glam::DVec3;

use crate::simulation::{most, points};
use crate::support::*;

/// The most that any link between neighbors has lengthened, as a share.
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
fn a_cape_is_cut_to_its_wearer_and_lies_on_the_floor_when_it_sits() {
    for legs in [0.6, 2.5] {
        let script = format!(
            "shot {{ actor {{ name = 'a', figure = require 'limber.humanoid' {{ legs = {legs} }}, wear = require('limber.effects').cape {{}},
               play = require('limber.emotes').sit }} }}"
        );
        let samples = sample(&script, &[0.0, 1.1]);
        let ([hem, collar], shoulder) = (samples[0].bounds("a.cape"), samples[0].at("a.shoulder_L").y);
        assert!(collar.y > shoulder && collar.y < shoulder + 0.1 && hem.y < 0.4 * shoulder && hem.y > 0.0);
        assert!(samples[1].bounds("a.cape")[0].y > 0.0);
    }
}

#[test]
fn a_cloth_shows_its_own_color_where_its_picture_is_clear() {
    let folder = Folder::with_script(
        "shot { size = 64, style = 'flat', camera = 'front', cloth { picture = import 'logo.svg', color = 'yellow', pin = 'top' } }",
    );
    let logo = "<svg xmlns='http://www.w3.org/2000/svg' width='40' height='40'><path d='M20 0 40 20 20 40 0 20' fill='red'/></svg>";
    folder.write("logo.svg", logo);
    folder.ok(&["render", "main.lua", "--at", "0", "-o", "a.png"]);
    let picture = folder.picture("a.png");
    assert_eq!([picture[(32, 32)].0, picture[(16, 16)].0], [[255, 0, 0, 255], [255, 255, 0, 255]]);
}
