//! Outlines.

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
