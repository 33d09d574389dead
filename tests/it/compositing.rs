//! Groups, masks, clipping and blend modes, on layers that move. Expected colors are worked out from the CSS formulas.

use image::RgbaImage;

use crate::puppet_support::*;
use crate::support::*;

#[track_caller]
fn assert_color(picture: &RgbaImage, at: (u32, u32), wanted: [u8; 4]) {
    let got = picture[at].0;
    assert!(
        got.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= 2),
        "at {at:?}: {got:?}, not {wanted:?}"
    );
}

#[test]
fn each_blend_mode_follows_its_formula() {
    // Under is (0.8, 0.4, 0.2), and on top is (0.2, 0.6, 1).
    let layers = rect("under", "#cc6633", [0, 0, 100, 100]) + &rect("top", "#3399ff", [0, 0, 100, 100]);
    for (mode, wanted) in [
        ("multiply", [0.16, 0.24, 0.2]),
        ("screen", [0.84, 0.76, 1.0]),
        ("overlay", [0.68, 0.48, 0.4]),
        ("darken", [0.2, 0.4, 0.2]),
        ("lighten", [0.8, 0.6, 1.0]),
        ("color_dodge", [1.0, 1.0, 1.0]),
        ("color_burn", [0.0, 0.0, 0.2]),
        ("hard_light", [0.32, 0.52, 1.0]),
        ("soft_light", [0.704, 0.4465, 0.448]),
        ("difference", [0.6, 0.2, 0.8]),
        ("exclusion", [0.68, 0.52, 0.8]),
        ("add", [1.0, 1.0, 1.0]),
        // Their luminosities are 0.498 and 0.524, and their saturations 0.6 and 0.8.
        ("luminosity", [0.826, 0.426, 0.226]),
        ("color", [0.174, 0.574, 0.974]),
        ("hue", [0.255, 0.555, 0.855]),
        ("saturation", [0.9007, 0.3673, 0.1007]),
    ] {
        let [red, green, blue] = wanted.map(|channel: f64| (255.0 * channel).round() as u8);
        println!("{mode}");
        let picture = canvas(&layers, &format!("layers = {{ top = {{ blend = '{mode}' }} }}"), "", 0.0);
        assert_color(&picture, (50, 50), [red, green, blue, 255]);
    }
}

#[test]
fn a_blended_layer_mixes_where_it_has_moved_to_and_never_with_the_background() {
    let layers = rect("under", "#ff8000", [0, 0, 50, 100]) + &rect("shade", "#808080", [0, 0, 100, 20]);
    let options = "joints = { { 'root', pivot = { 0, 0 } }, { 'shade', parent = 'root', pivot = { 0, 0 } } },
        layers = { shade = { blend = 'multiply' } }";
    let script = script(&layers, options, "play = clip { tracks = { shade = { position = { 0, -0.5, 0 } } } }");
    let picture = still(&script, &["--background", "blue"]);
    assert_color(&picture, (25, 10), [255, 128, 0, 255]);
    assert_color(&picture, (25, 60), [128, 64, 0, 255]);
    assert_color(&picture, (75, 60), [128, 128, 128, 255]);
}

#[test]
fn a_faint_group_does_not_show_its_layers_through_each_other() {
    let layers = group("pair", &(rect("red", "red", [0, 0, 60, 100]) + &rect("blue", "blue", [40, 0, 100, 100])));
    let picture = canvas(&layers, "layers = { pair = { opacity = 0.5 } }", "", 0.0);
    assert_color(&picture, (20, 50), [255, 0, 0, 128]);
    assert_color(&picture, (50, 50), [0, 0, 255, 128]);
}

#[test]
fn an_iris_stays_inside_the_eye_that_clips_it() {
    let layers = rect("white", "white", [20, 20, 60, 60]) + &rect("iris", "blue", [30, 30, 50, 50]);
    let options = "joints = { { 'root', pivot = { 0, 0 } }, { 'iris', parent = 'root', pivot = { 40, 40 } } },
        layers = { iris = { clip = 'white' } }";
    let picture = canvas(&layers, options, "play = clip { tracks = { iris = { position = { 0.2, 0, 0 } } } }", 0.0);
    assert_eq!([picture[(40, 40)].0, picture[(55, 40)].0, picture[(65, 40)].0], [WHITE, BLUE, CLEAR]);
}

#[test]
fn a_groups_mask_goes_with_each_of_its_layers() {
    let inside = rect("still", "red", [0, 0, 100, 20]) + &rect("slider", "blue", [0, 40, 100, 60]);
    let layers = format!(
        "<clipPath id='c'><rect width='50' height='100'/></clipPath><g id='both' clip-path='url(#c)'>{inside}</g>"
    );
    let options = "joints = { { 'root', pivot = { 0, 0 } }, { 'slider', parent = 'root', pivot = { 0, 0 } } }";
    let picture = canvas(&layers, options, "play = clip { tracks = { slider = { position = { 0.3, 0, 0 } } } }", 0.0);
    assert_eq!([picture[(45, 10)].0, picture[(55, 10)].0], [RED, CLEAR]);
    assert_eq!([picture[(25, 50)].0, picture[(75, 50)].0, picture[(85, 50)].0], [CLEAR, BLUE, CLEAR]);
}

#[test]
fn a_fading_drawing_fades_as_one() {
    let layers = rect("back", "red", [0, 0, 100, 100]) + &rect("front", "blue", [20, 20, 80, 80]);
    assert_color(&canvas(&layers, "", "tint = '#ffffff40'", 0.0), (50, 50), [0, 0, 255, 64]);
}

#[test]
fn a_fading_solid_is_its_own_picture_made_faint_outline_and_all() {
    let picture = |tint: &str| {
        let script =
            format!("shot {{ size = 128, actor {{ figure = require 'limber.humanoid' {{}}, tint = '{tint}' }} }}");
        still(&script, &[])
    };
    let (whole, faded) = (picture("#ffffff"), picture("#ffffff80"));
    let solid: Vec<_> = whole.pixels().zip(faded.pixels()).filter(|(whole, _)| whole[3] == 255).collect();
    let is_same = |(whole, faded): &&(&image::Rgba<u8>, &image::Rgba<u8>)| {
        faded[3].abs_diff(128) <= 2 && (0..3).all(|channel| whole[channel].abs_diff(faded[channel]) <= 6)
    };
    let same = solid.iter().filter(is_same).count();
    assert!(solid.len() > 2000 && same * 100 >= solid.len() * 99, "{same} of {}", solid.len());
}

#[test]
fn color_replaces_a_drawings_colors_and_keeps_its_shape() {
    let picture = canvas(&rect("back", "red", [0, 0, 50, 100]), "", "color = 'blue'", 0.0);
    assert_eq!([picture[(25, 50)].0, picture[(52, 50)].0], [BLUE, CLEAR]);
}

#[test]
fn a_prop_beside_a_drawing_leaves_it_square_to_the_camera() {
    let figure = drawing(&rect("back", "red", [0, 0, 100, 100]), "");
    let prop = "prop { shape = sphere { radius = 0.1 }, position = { 0.7, 0.5, 0 } }";
    let picture = still(&format!("shot {{ size = 200, actor {{ figure = {figure} }}, {prop} }}"), &[]);
    let [left, top, right, bottom] = extent(&picture, RED);
    let area = picture.pixels().filter(|pixel| pixel.0 == RED).count() as u32;
    assert!((right - left).abs_diff(bottom - top) <= 1);
    assert_eq!(area, (right - left) * (bottom - top));
}

#[test]
fn the_canvas_view_takes_the_canvas_size_unless_one_is_given() {
    let folder = Folder::new();
    let art = rect("corner", "red", [0, 0, 30, 20]);
    folder.write("art.svg", format!("<svg xmlns='http://www.w3.org/2000/svg' width='120' height='80'>{art}</svg>"));
    for (size, scale) in [(&[][..], 1), (&["--size", "240x160"], 2)] {
        folder.ok(&[&["render", "art.svg", "--view", "canvas", "-o", "a.png"], size].concat());
        let picture = folder.picture("a.png");
        assert_eq!(picture.dimensions(), (120 * scale, 80 * scale));
        let edges = extent(&picture, RED).into_iter().zip([0, 0, 30, 20]);
        assert!(edges.into_iter().all(|(got, wanted)| got.abs_diff(wanted * scale) <= 1), "at {scale}x");
    }
    assert_says(
        &error_of("shot { camera = 'canvas', prop { shape = box { size = 1 } } }"),
        &["main.lua:1", "no drawing"],
    );
}
