//! Light, shade and highlights on a ball, whose normal is known at each pixel.

use crate::plan_support::*;
use crate::support::assert_near;

/// A ball of radius 0.8.
fn ball(light: &str, shape: &str) -> Plan {
    let things = format!("light = {{ {light} }}, prop {{ shape = sphere {{ radius = 0.8, {shape} }} }}");
    Plan::of_shot(&format!("{PLAN}, {things}"), 0.0)
}

#[test]
fn the_side_toward_the_light_is_lit() {
    // Shade begins where the cosine to the light is 0.2.
    for [x, y] in [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.6, -0.8]] {
        let plan = ball(&format!("from = {{ {x}, {y}, 0 }}, shade = 'black'"), "color = 'white'");
        for aside in [-0.5, 0.0, 0.5] {
            let at = |toward: f64| plan.at(toward * x - aside * y, toward * y + aside * x);
            assert_eq!([at(0.24), at(0.08)], [WHITE, BLACK], "from {x}, {y}");
        }
    }
}

#[test]
fn the_colors_of_light_and_shade_multiply_the_surface() {
    let plan = ball("from = { 1, 0, 0 }, color = 'cyan', shade = 'magenta'", "color = 'yellow'");
    assert_eq!([plan.at(0.4, 0.0), plan.at(-0.4, 0.0)], [LIME, RED]);
}

#[test]
fn a_shapes_own_shade_takes_the_place_of_the_lights() {
    let plan = ball("from = { 1, 0, 0 }, shade = 'black'", "color = 'red', shade = 'blue'");
    assert_eq!([plan.at(0.4, 0.0), plan.at(-0.4, 0.0)], [RED, BLUE]);
}

#[test]
fn a_highlight_lies_halfway_between_light_and_eye_and_is_as_white_as_its_shine() {
    let halfway = 0.8 * 45f64.to_radians().sin();
    for (shine, level) in [("false", 0), ("0.4", 102), ("1", 255)] {
        let plan = ball("from = { 1, 0, 0 }", &format!("color = 'black', shine = {shine}"));
        assert_eq!(plan.at(halfway, 0.0), [level, level, level, 255]);
        assert_eq!([plan.at(0.2, 0.0), plan.at(halfway, 0.4), plan.at(-halfway, 0.0)], [BLACK; 3]);
    }
}

const WALL: &str = "prop { shape = box { size = { 2, 2, 0.02 }, color = 'white' }, position = { 0, 0, -0.01 } }";

fn before_a_wall(fields: &str) -> Plan {
    let ball = "prop { shape = sphere { radius = 0.2, color = 'red', shade = 'red' }, position = { -0.4, 0, 0.8 } }";
    let light = "light = { from = { -1, 0, 1 }, shade = 'black' }, shadow = false";
    Plan::of_shot(&format!("{PLAN}, {light}, {fields}, {WALL}, {ball}"), 0.0)
}

#[test]
fn a_ball_casts_an_ellipse_on_a_wall_only_when_asked() {
    // Light at 45° moves the shadow as far as the ball is from the wall, and widens it by √2.
    let half = 0.2 * 2f64.sqrt();
    let shadow = before_a_wall("cast_shadows = true").extent_of(|pixel| pixel == BLACK);
    for (got, wanted) in shadow.into_iter().zip([0.4 - half, -0.2, 0.4 + half, 0.2]) {
        assert_near(got, wanted, 0.025);
    }
    assert_eq!(before_a_wall("cast_shadows = false").area_of(BLACK), 0.0);
}

#[test]
fn a_ball_does_not_shade_its_own_lit_side() {
    let things =
        "light = { from = { 1, 0, 0 }, shade = 'black' }, prop { shape = sphere { radius = 0.8, color = 'white' } }";
    let [plain, cast] =
        [false, true].map(|on| Plan::of_shot(&format!("{PLAN}, cast_shadows = {on}, shadow = false, {things}"), 0.0));
    assert_near(cast.area_of(WHITE), plain.area_of(WHITE), 0.02);
}

#[test]
fn more_lights_add_their_colors() {
    let lights = "light = { from = { 1, 0, 0 }, color = 'red', shade = 'black' }, lights = { { from = { 0, 1, 0 }, color = 'blue' } }";
    let plan =
        Plan::of_shot(&format!("{PLAN}, {lights}, prop {{ shape = sphere {{ radius = 0.8, color = 'white' }} }}"), 0.0);
    let corners = [[0.4, -0.4], [-0.4, 0.4], [0.4, 0.4], [-0.4, -0.4]].map(|[x, y]| plan.at(x, y));
    assert_eq!(corners, [RED, BLUE, [255, 0, 255, 255], BLACK]);
}

#[test]
fn the_key_light_takes_keys() {
    let things = "light = { from = { { 0, { 1, 0, 0 } }, { 1, { -1, 0, 0.001 } } }, shade = 'black' }, prop { shape = sphere { radius = 0.8, color = 'white' } }";
    let right = [0.0, 1.0].map(|time| Plan::of_shot(&format!("{PLAN}, duration = 1, {things}"), time).at(0.4, 0.0));
    assert_eq!(right, [WHITE, BLACK]);
}

#[test]
fn a_rim_covers_its_share_of_one_edge() {
    let rim = "rim = { from = { 1, 0, 0 }, color = 'white', width = 0.25 }";
    let plan =
        Plan::of_shot(&format!("{PLAN}, {rim}, prop {{ shape = sphere {{ radius = 0.8, color = 'black' }} }}"), 0.0);
    assert_eq!([0.66, 0.54, -0.7].map(|x| plan.at(x, 0.0)), [WHITE, BLACK, BLACK]);
}

#[test]
fn sheen_is_a_band_on_the_upper_half() {
    let is_bright = |pixel: Rgba| pixel[0] > 40 && pixel[3] == 255;
    let [left, bottom, right, top] = ball("", "color = 'black', sheen = 1").extent_of(is_bright);
    assert!(bottom > 0.2 && right - left > 2.0 * (top - bottom), "{left} {bottom} {right} {top}");
    assert!(ball("", "color = 'black'").places(is_bright).is_empty());
}
