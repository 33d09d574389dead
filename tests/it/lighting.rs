//! Light, shade and highlights on a ball, whose normal is known at each pixel.

use crate::plan_support::*;

/// A ball of radius 0.8.
fn ball(light: &str, shape: &str) -> Plan {
    let things = format!("light = {{ {light} }}, prop {{ shape = sphere {{ radius = 0.8, {shape} }} }}");
    Plan::of_shot(&format!("{PLAN}, {things}"), 0.0)
}

#[test]
fn the_side_toward_the_light_is_lit() {
    for [x, y] in [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.6, -0.8]] {
        let plan = ball(&format!("from = {{ {x}, {y}, 0 }}, shade = 'black'"), "color = 'white'");
        for aside in [-0.5, 0.0, 0.5] {
            let at = |toward: f64| plan.at(toward * x - aside * y, toward * y + aside * x);
            assert_eq!([at(0.15), at(-0.15)], [WHITE, BLACK], "from {x}, {y}");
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
