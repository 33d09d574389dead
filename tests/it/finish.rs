//! Finishes, on shapes whose areas and colors are known. The picture is 2 m across, so a share of 0.05 is 0.1 m.

use std::f64::consts::PI;

use crate::formats_support::play;
use crate::plan_support::*;
use crate::support::*;

const DISC: &str = "prop { shape = sphere { radius = 0.4, color = 'red' } }";

fn finished(finish: &str) -> Plan {
    Plan::of(&format!("finish = {{ {finish} }}, {DISC}"))
}

#[test]
fn a_border_grows_a_square_by_a_disc() {
    // The widest is worked out on larger cells.
    for width in [0.01, 0.05, 0.2] {
        let plan = Plan::of(&format!(
            "finish = {{ border = {width} }}, prop {{ shape = box {{ size = 0.6, color = 'red' }}, rz = 20 }}"
        ));
        let radius = 2.0 * width;
        // A third of a pixel, all the way round.
        let tolerance = (2.4 + 2.0 * PI * radius) * 0.005 / 3.0;
        assert_near(plan.area(), 0.36 + 4.0 * 0.6 * radius + PI * radius * radius, tolerance);
        assert_eq!([plan.at(0.0, 0.0), plan.at(0.0, 0.32 + radius / 2.0)], [RED, WHITE]);
    }
}

#[test]
fn a_border_takes_the_same_share_at_any_size_and_has_room_in_the_frame() {
    let script = format!(
        "shot {{ style = 'flat', camera = {{ margin = 0, projection = 'orthographic' }}, finish = {{ border = 0.1 }}, {DISC} }}"
    );
    for side in [32, 128, 600] {
        let picture = still(&script, &["--size", &side.to_string()]);
        let area: f64 = picture.pixels().map(|pixel| f64::from(pixel[3]) / 255.0).sum();
        assert_near(area / f64::from(side * side), PI / 4.0, 0.02);
    }
}

#[test]
fn a_border_follows_a_slow_move_by_fractions_of_a_pixel() {
    let moving = "finish = { border = 0.05 }, prop { shape = box { size = 0.6 }, position = { { 0, { 0, 0, 0 } }, { 1, { 0.005, 0, 0 } } } }";
    let areas = [0.0, 0.25, 0.5, 0.75].map(|time| Plan::of_shot(&format!("{PLAN}, {moving}"), time).area());
    for area in areas {
        // A whole pixel along one side would be 0.004.
        assert_near(area, areas[0], 0.001);
    }
}

#[test]
fn hue_saturation_and_brightness_are_those_of_css() {
    // The first column of the specification's matrices, times 255.
    assert_eq!(finished("hue = 90").at(0.0, 0.0), [0, 91, 0, 255]);
    assert_eq!(finished("hue = 180").at(0.0, 0.0), [0, 109, 109, 255]);
    assert_eq!(finished("saturation = 0").at(0.0, 0.0), [54, 54, 54, 255]);
    assert_eq!(finished("brightness = 0.4").at(0.0, 0.0), [102, 0, 0, 255]);
}

#[test]
fn a_finish_is_animated_and_leaves_the_background_alone() {
    let fields = format!(
        "{PLAN}, style = 'flat', background = 'blue', duration = 1, finish = {{ hue = function(t) return 360 * t end }}, {DISC}"
    );
    let plan = Plan::of_shot(&fields, 0.5);
    assert_eq!([plan.at(0.0, 0.0), plan.at(0.9, 0.9)], [[0, 109, 109, 255], BLUE]);
}

#[test]
fn a_blurred_edge_follows_the_normal_distribution_and_keeps_its_color() {
    let plan = Plan::of("finish = { blur = 0.04 }, prop { shape = box { size = { 1, 5, 1 }, color = 'red' } }");
    for (deviations, share) in [(-1.0, 0.841), (0.0, 0.5), (1.0, 0.159)] {
        let pixel = plan.at(0.5 + 0.08 * deviations, 0.0);
        assert_near(f64::from(pixel[3]) / 255.0, share, 0.03);
        assert_eq!(pixel[..3], RED[..3]);
    }
}

#[test]
fn a_drop_shadow_is_the_silhouette_moved() {
    let plan = finished("shadow = { offset = { 0.1, -0.05 }, blur = 0, color = 'blue' }");
    plan.assert_extent([-0.4, -0.5, 0.6, 0.4], 0.01);
    assert_eq!([plan.at(0.0, 0.0), plan.at(0.5, -0.1)], [RED, BLUE]);
}

#[test]
fn a_glow_fades_out_within_its_width_and_has_no_other_color_at_a_gifs_edge() {
    let plan = finished("glow = { width = 0.1, color = 'lime' }");
    let alphas = [0.42, 0.47, 0.52, 0.57, 0.62].map(|x| plan.at(x, 0.0)[3]);
    assert!(alphas.is_sorted_by(|a, b| a > b) && alphas[0] > 220 && alphas[4] == 0, "{alphas:?}");

    let folder = Folder::with_script(&format!("shot {{ {PLAN}, size = 100, finish = {{ glow = 'lime' }}, {DISC} }}"));
    folder.ok(&["render", "main.lua", "-o", "a.gif"]);
    let frame = &play(&folder, "a.gif").pictures[0];
    let outermost = (0..100).map(|x| frame[(x, 50)].0).find(|pixel| pixel[3] > 0).unwrap();
    assert!(outermost[1] > 245 && outermost[0] < 12 && outermost[2] < 12, "{outermost:?}");
}

#[test]
fn a_mask_keeps_its_shape_or_the_rest_and_the_border_goes_round_what_is_left() {
    let wall = "prop { shape = box { size = 5, color = 'red' } }";
    let area = |finish: &str| Plan::of(&format!("finish = {{ {finish} }}, {wall}")).area();
    assert_near(area("mask = 'circle'"), PI, 0.005);
    assert_near(area("mask = { 'circle', size = { 0.5, 0.25 }, invert = true }"), 4.0 - PI * 0.125, 0.005);
    assert_near(area("mask = { 'box', size = 0.5, round = 0.1, at = { 0.2, 0.1 } }"), 1.0 - (4.0 - PI) * 0.04, 0.005);
    assert_near(area("mask = { 'circle', size = 0.5 }, border = 0.05"), PI * 0.36, 0.01);
    let triangle = r#"drawing { svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0H9L0 9Z"/></svg>' }"#;
    let plan = Plan::of(&format!("finish = {{ mask = {triangle} }}, {wall}"));
    assert_eq!([plan.at(-0.5, 0.3), plan.at(0.5, -0.3)], [RED, CLEAR]);
}

#[test]
fn an_actors_finish_is_its_own_and_it_keeps_its_place_in_depth() {
    let plan = Plan::of(
        "prop { shape = box { size = 0.4, color = 'lime' }, position = { 0.45, 0, 2 } },
        prop { shape = sphere { radius = 0.4, color = 'red' }, finish = { border = 0.05, brightness = 0 } },
        prop { shape = box { size = 0.4, color = 'blue' }, position = { -0.45, 0, -2 } }",
    );
    assert_eq!([-0.6, -0.45, 0.0, 0.45, 0.7].map(|x| plan.at(x, 0.0)), [BLUE, WHITE, BLACK, LIME, CLEAR]);
}

#[test]
fn what_an_actor_holds_is_inside_its_finish() {
    let plan = Plan::of(
        "prop { name = 'ball', shape = sphere { radius = 0.2, color = 'red' } },
        actor { figure = skeleton { { 'hand', shape = sphere { radius = 0.1 } } }, finish = { border = 0.05 },
          hold = { { 'ball', at = 'hand', offset = { 0.5, 0, 0 } } } }",
    );
    assert_eq!([plan.at(0.5, 0.0), plan.at(0.75, 0.0)], [RED, WHITE]);
}

#[test]
fn only_a_fast_thing_smears_and_only_behind_it() {
    let extent = |speed: f64| {
        let path = format!("{{ {{ 0, {{ {}, 0, 0 }} }}, {{ 1, {{ {}, 0, 0 }} }} }}", -speed / 2.0, speed / 2.0);
        let ball =
            format!("prop {{ shape = sphere {{ radius = 0.2 }}, position = {path}, finish = {{ smear = true }} }}");
        Plan::of_shot(&format!("{PLAN}, {ball}"), 0.5).extent()
    };
    assert_near(extent(0.5)[0], -0.2, 0.01);
    // It has come 0.4 m in the last 25th of a second.
    let [left, bottom, right, top] = extent(10.0);
    assert!((-0.61..-0.4).contains(&left), "{left}");
    for side in [-bottom, right, top] {
        assert_near(side, 0.2, 0.01);
    }
}

#[test]
fn a_sprite_has_room_for_its_border() {
    let folder = Folder::with_script(&format!("shot {{ style = 'flat', finish = {{ border = 0.15 }}, {DISC} }}"));
    for sizing in [["--size", "64"], ["--pixels-per-meter", "50"]] {
        folder.ok(&[&["sheet", "main.lua", "-o", "a.png"][..], &sizing].concat());
        let sheet = folder.picture("a.png");
        let middle: Vec<_> = (0..sheet.width()).map(|x| sheet[(x, sheet.height() / 2)].0).collect();
        assert!(middle[0][3] < 255 && middle[4] == WHITE, "{middle:?}");
    }
}

#[test]
fn a_wrong_finish_is_an_error_that_names_the_field() {
    assert_says(&error_of("shot { finish = { boarder = true } }"), &["main.lua:1", "did you mean 'border'"]);
    assert_says(&error_of("shot { finish = { border = 4 } }"), &["finish.border", "0 to 0.5"]);
    assert_says(&error_of("shot { finish = { mask = { 'circle', round = 0.1 } } }"), &["round", "is for a box"]);
}

#[test]
fn a_mask_never_shrinks_to_nothing_unasked() {
    assert_eq!(finished("mask = 'circle', border = 0.3, glow = 0.3").at(0.0, 0.0), RED);
    assert_says(&error_of("shot { finish = { mask = { 'circle', size = -1 } } }"), &["size", "0 or more"]);
}
