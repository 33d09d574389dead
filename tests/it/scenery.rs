//! Guides, captions and the ground, measured in pictures.

use crate::plan_support::*;
use crate::support::*;

#[test]
fn a_guide_behind_a_solid_shows_only_on_top() {
    for (on_top, color) in [(false, BLUE), (true, RED)] {
        let plan = Plan::of(&format!(
            "prop {{ shape = box {{ size = 1, color = 'blue' }} }},
             line {{ {{ -0.9, 0, -1 }}, {{ 0.9, 0, -1 }}, color = 'red', width = 8, on_top = {on_top} }}"
        ));
        assert_eq!([plan.at(0.0, 0.0), plan.at(0.7, 0.0)], [color, RED]);
    }
}

#[test]
fn a_circle_lies_about_its_center_and_across_its_normal() {
    let circle = |normal: &str| Plan::of(&format!("circle {{ center = {{ 0.2, -0.1, 0 }}, radius = 0.6, {normal} }}"));
    circle("").assert_extent([-0.4, -0.7, 0.8, 0.5], 2.0 * PIXEL);
    // Tipped by 60 degrees, it looks half as tall.
    circle("normal = { 0, math.sqrt(3), 1 }").assert_extent([-0.4, -0.4, 0.8, 0.2], 2.0 * PIXEL);
}

#[test]
fn a_trail_goes_back_by_its_seconds() {
    for seconds in [0.25, 1.0] {
        let things = format!(
            "prop {{ name = 'p', shape = sphere {{ radius = 0.001 }},
               position = {{ {{ 0, {{ -1, 0, 0 }} }}, {{ 2, {{ 1, 0, 0 }} }} }} }},
             trail {{ 'p', seconds = {seconds} }}"
        );
        let [left, _, right, _] = Plan::of_shot(&format!("{PLAN}, {things}"), 1.5).extent_of(|pixel| pixel[3] > 0);
        assert_near(left, 0.5 - seconds, 0.04);
        assert_near(right, 0.5, 2.0 * PIXEL);
    }
}

#[test]
fn the_reach_overlay_is_a_circle_as_long_as_the_limb() {
    let plan = Plan::of(
        "overlays = { 'reach' },
         actor { ik = { { from = 'a', to = 'c', target = { 0.3, 0.3, 0 } } }, figure = skeleton {
           { 'a' }, { 'b', parent = 'a', offset = { 0.4, 0, 0 } }, { 'c', parent = 'b', offset = { 0.3, 0, 0 } } } }",
    );
    for (got, wanted) in plan.extent_of(|pixel| pixel[3] > 0).into_iter().zip([-0.7, -0.7, 0.7, 0.7]) {
        assert_near(got, wanted, 3.0 * PIXEL);
    }
}

#[test]
fn a_caption_advances_as_its_font_says() {
    let folder = Folder::new();
    folder.write("mono.ttf", epaint_default_fonts::HACK_REGULAR);
    let width = |words: &str| {
        let caption = format!("text {{ '{words}', name = 't', font = 'mono.ttf', size = 0.5, outline = false }}");
        folder.write("main.lua", format!("shot {{ {caption} }}"));
        let [low, high] = folder.sample(&["main.lua"], &[0.0])[0].bounds("t");
        high.x - low.x
    };
    // Every letter of Hack is 1233 of the em's 2048 units wide.
    for letters in ["HiiiiH", "HWWWWH"] {
        assert_near(width(letters) - width("HH"), 4.0 * 0.5 * 1233.0 / 2048.0, 0.01);
    }
}

#[test]
fn the_grounds_squares_have_the_side_of_its_tile() {
    let borders = |tile: &str| -> Vec<f64> {
        let plan = Plan::of_shot(
            &format!(
                "style = 'flat', shadow = false, camera = {{ view = 'top', target = {{ 0, 0, 0 }}, height = 2 }},
                 ground {{ size = 4, color = 'white', tile = {tile} }}, prop {{ shape = sphere {{ radius = 0.01 }} }}"
            ),
            0.0,
        );
        let is_light = |x: f64| plan.at(x, 0.1)[0] > 245;
        let row = (-190..190).map(|column| f64::from(column) * PIXEL);
        row.filter(|x| is_light(x - PIXEL / 2.0) != is_light(x + PIXEL / 2.0)).collect()
    };
    for (tile, count) in [(0.25, 7), (0.4, 5)] {
        let borders = borders(&tile.to_string());
        assert_eq!(borders.len(), count);
        borders.windows(2).for_each(|pair| assert_near(pair[1] - pair[0], tile, 1.5 * PIXEL));
    }
    assert_eq!(borders("false"), [0.0; 0]);
}

#[test]
fn the_ground_keeps_only_the_ripples_that_its_detail_can_hold() {
    // The ripples are zero at each multiple of 0.25.
    let hills = |detail: f64| {
        Plan::of(&format!(
            "ground {{ size = 2, tile = 1, detail = {detail},
               height = function(x) return 0.2 * math.sin(4 * math.pi * x) end }},
             prop {{ shape = sphere {{ radius = 0.001 }} }}"
        ))
    };
    assert_near(hills(0.01).extent()[3], 0.2, 2.0 * PIXEL);
    assert_near(hills(0.25).extent()[3], 0.0, 2.0 * PIXEL);
}
