//! Outlines, and the pixel style.

use image::RgbaImage;

use crate::plan_support::PLAN;
use crate::support::*;

const INK: &str = "outline = { color = 'black' }";

fn is_ink(picture: &RgbaImage, x: u32, y: u32) -> bool {
    picture
        .get_pixel_checked(x, y)
        .is_some_and(|pixel| pixel[3] >= 128 && pixel.0[..3].iter().all(|&level| level < 100))
}

fn ink_in_row(picture: &RgbaImage, y: u32) -> usize {
    (0..picture.width()).filter(|&x| is_ink(picture, x, y)).count()
}

fn flat(fields: &str) -> RgbaImage {
    still(&format!("shot {{ size = 800, style = 'flat', {PLAN}, {fields} }}"), &["--at", "0"])
}

#[test]
fn the_line_round_a_melted_ball_is_even_and_unbroken() {
    let picture = flat(&format!("{INK}, prop {{ shape = skin {{ color = 'white', sphere {{ radius = 0.7 }} }} }}"));
    let width_at = |degrees: u32| {
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        let is_inked = |step: &u32| {
            let radius = 260.0 + f64::from(*step) / 4.0;
            is_ink(&picture, (400.0 + radius * cos) as u32, (400.0 + radius * sin) as u32)
        };
        (0..160).filter(is_inked).count() as f64 / 4.0
    };
    let widths: Vec<f64> = (0..360).map(width_at).collect();
    let mean = widths.iter().sum::<f64>() / 360.0;
    assert!(mean > 3.0);
    widths.iter().for_each(|&width| assert_near(width, mean, 1.5));
}

#[test]
fn a_line_is_thinner_where_one_thing_lies_close_on_another() {
    let widths = [0.012, 0.5].map(|gap| {
        let ball = format!("prop {{ shape = ellipsoid {{ radius = {{ 0.4, 0.4, 0.005 }}, color = 'white' }}, position = {{ 0, 0, {gap} }} }}");
        ink_in_row(&flat(&format!("{INK}, {ball}, prop {{ shape = box {{ size = {{ 3, 3, 0.001 }}, color = 'white' }} }}")), 400)
    });
    assert!(0 < widths[0] && widths[0] < widths[1], "{widths:?}");
}

#[test]
fn creases_and_borders_are_marked_when_asked() {
    let cube = "prop { shape = box { size = 0.8, color = 'white' }, ry = 45 }";
    let painted = "prop { shape = skin { color = 'white', sphere { radius = 0.6 }, box { at = { 1, 0, 0 }, size = 2, paint = true, color = 'red' } } }";
    for (option, thing) in [("creases", cube), ("borders", painted)] {
        let is_marked = [false, true].map(|on| {
            let picture = flat(&format!("outline = {{ color = 'black', width = 2, {option} = {on} }}, {thing}"));
            (396..404).any(|x| is_ink(&picture, x, 400))
        });
        assert_eq!(is_marked, [false, true], "{option}");
    }
}

fn sprite(fields: &str, time: f64) -> RgbaImage {
    let style = "style = 'pixel', palette = { 'black', 'white', '#ff0000', '#a00020', '#0000ff' }";
    still(&format!("shot {{ size = 40, {style}, {INK}, {PLAN}, {fields} }}"), &["--at", &time.to_string()])
}

#[test]
fn a_sprites_outline_is_a_closed_line_one_pixel_wide() {
    let picture = sprite("prop { shape = sphere { radius = 0.73, color = 'white', unlit = true } }", 0.0);
    let inked: Vec<_> = picture.enumerate_pixels().filter(|(x, y, _)| is_ink(&picture, *x, *y)).collect();
    assert!(inked.len() > 70);
    for (x, y, _) in inked {
        let around = (y - 1..=y + 1).flat_map(|y| (x - 1..=x + 1).map(move |x| (x, y)));
        assert_eq!(around.filter(|&(x, y)| is_ink(&picture, x, y)).count(), 3, "at {x}, {y}");
    }
}

#[test]
fn a_sprite_is_shaded_from_its_colors_own_ramp() {
    let picture =
        sprite("light = { from = { 1, 0, 0 } }, prop { shape = sphere { radius = 0.8, color = 'red' } }", 0.0);
    assert_eq!([picture[(28, 20)].0, picture[(12, 20)].0], [[255, 0, 0, 255], [160, 0, 32, 255]]);
}

#[test]
fn an_eye_smaller_than_a_pixel_is_kept_wherever_it_falls() {
    // A pixel is 0.05 across.
    for x in [0.0, 0.012, 0.025, 0.04] {
        let eye = format!("sphere {{ radius = 0.024, at = {{ {x}, 0.025, 0.8 }}, color = 'black', outline = false }}");
        let picture = sprite(
            &format!("prop {{ shape = {{ sphere {{ radius = 0.8, color = 'white', unlit = true }}, {eye} }} }}"),
            0.0,
        );
        let dark = (15..25).flat_map(|y| (15..25).map(move |x| (x, y))).filter(|&(x, y)| is_ink(&picture, x, y));
        assert!((1..=2).contains(&dark.count()), "at {x}");
    }
}

#[test]
fn a_sprite_that_trembles_by_less_than_a_pixel_holds_still() {
    let thing =
        "prop { shape = box { size = 0.9, round = 0.2, color = 'red' }, rz = { { 0, 20 }, { 1, 22 }, { 2, 60 } },
      position = { { 0, { 0, 0, 0 } }, { 1, { 0.03, -0.02, 0 } } } }";
    assert!(sprite(thing, 0.0) == sprite(thing, 1.0));
    assert!(sprite(thing, 0.0) != sprite(thing, 2.0));
}
