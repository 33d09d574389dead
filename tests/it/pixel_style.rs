//! The pixel style: its lines, its small features, and what holds still. A pixel is 0.05 across.

use image::RgbaImage;

use crate::plan_support::PLAN;
use crate::support::*;

const STYLE: &str = "size = 40, style = 'pixel', outline = { color = 'black' },
  palette = { 'black', 'white', '#ff0000', '#a00020', '#0000ff' }";
const FACE: &str = "box { size = { 1.6, 1.6, 0.2 }, color = 'white', unlit = true }";

fn is_ink(picture: &RgbaImage, x: u32, y: u32) -> bool {
    picture.get_pixel_checked(x, y).is_some_and(|pixel| pixel.0 == [0, 0, 0, 255])
}

fn sprite(fields: &str, time: f64) -> RgbaImage {
    still(&format!("shot {{ {STYLE}, {PLAN}, {fields} }}"), &["--at", &time.to_string()])
}

fn frames(fields: &str) -> Vec<RgbaImage> {
    let folder = Folder::with_script(&format!("shot {{ fps = 25, {STYLE}, {fields} }}"));
    folder.ok(&["render", "main.lua", "-o", "frames/"]);
    let mut files: Vec<_> = folder.path("frames").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files.iter().map(|file| image::open(file).unwrap().into_rgba8()).collect()
}

/// The ink well inside [`FACE`], counted from the first of its pixels.
fn marks(picture: &RgbaImage) -> Vec<[i64; 2]> {
    let inside = (8..32).flat_map(|y| (8..32).map(move |x| [x, y])).filter(|&[x, y]| is_ink(picture, x, y));
    let marks: Vec<[i64; 2]> = inside.map(|place| place.map(i64::from)).collect();
    marks.iter().map(|[x, y]| [x - marks[0][0], y - marks[0][1]]).collect()
}

fn painted(at: [f64; 2], size: [f64; 2], color: &str) -> String {
    let ([x, y], [width, height]) = (at, size);
    format!(
        "box {{ at = {{ {x}, {y}, 0.1 }}, size = {{ {width}, {height}, 0.01 }}, color = '{color}', unlit = true, outline = false }}"
    )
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

#[test]
fn a_mark_has_one_shape_wherever_it_falls() {
    for shift in [0.0, 0.012, 0.025, 0.04] {
        let eye = painted([shift, 0.7 * shift], [0.15, 0.1], "black");
        let picture = sprite(&format!("prop {{ shape = {{ {FACE}, {eye} }} }}"), 0.0);
        assert_eq!(marks(&picture), [[0, 0], [1, 0], [2, 0], [0, 1], [1, 1], [2, 1]], "at {shift}");
    }
}

#[test]
fn two_marks_under_a_pixel_apart_do_not_run_together() {
    for shift in [0.0, 0.012, 0.025, 0.04] {
        let [left, right] = [-0.0625, 0.0625].map(|x| painted([x + shift, 0.0], [0.1, 0.1], "black"));
        let marks = marks(&sprite(&format!("prop {{ shape = {{ {FACE}, {left}, {right} }} }}"), 0.0));
        assert_eq!(marks.len(), 8, "at {shift}");
        assert!(marks.iter().all(|mark| mark[0] != 2), "at {shift}: {marks:?}");
    }
}

#[test]
fn a_line_runs_between_two_legs_that_touch() {
    let leg = |x: f64| {
        format!(
            "capsule {{ from = {{ {x}, -0.5, 0 }}, to = {{ {x}, 0.5, 0 }}, radius = 0.2, color = 'white', unlit = true }}"
        )
    };
    let picture = sprite(&format!("prop {{ shape = {{ {}, {} }} }}", leg(-0.17), leg(0.21)), 0.0);
    for y in 14..26 {
        assert_eq!((15..26).filter(|&x| is_ink(&picture, x, y)).collect::<Vec<_>>(), [20], "in row {y}");
    }
}

#[test]
fn a_sprite_that_trembles_in_a_later_pose_holds_still_too() {
    let keys: String = (0..10).map(|key| format!("{{ {}, {} }},", 0.3 + f64::from(key) / 10.0, 60 + key % 2)).collect();
    let frames = frames(&format!(
        "{PLAN}, prop {{ shape = box {{ size = 0.9, color = 'red' }}, rz = {{ {{ 0, 20 }}, {keys} }} }}"
    ));
    assert!(frames[0] != frames[12]);
    assert!(frames[12..].iter().all(|frame| *frame == frames[12]));
}

#[test]
fn a_slow_turn_keeps_each_drawing_for_two_frames_and_a_fast_one_for_one() {
    let turning = |degrees: u32| {
        frames(&format!(
            "{PLAN}, prop {{ shape = box {{ size = 0.9, color = 'red' }}, rz = {{ {{ 0, 0 }}, {{ 1, {degrees} }}, ease = 'linear' }} }}"
        ))
    };
    // A corner is 15.6 pixels from the middle, so 60 degrees a second is 1.4 pixels in a twelfth of one.
    let slow = turning(60);
    assert!(slow.windows(3).all(|run| run[0] == run[1] || run[1] == run[2]));
    assert!(slow.windows(2).filter(|pair| pair[0] != pair[1]).count() >= 10);
    assert!(turning(300).windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn a_sprite_that_the_camera_follows_keeps_its_pixels() {
    let frames = frames(
        "camera = { follow = 'cart', projection = 'orthographic', height = 2 },
      prop { name = 'cart', shape = box { size = 0.9, color = 'red' }, rz = { { 0, 20 }, { 1, 23 } },
        position = { { 0, { 0, 0, 0 } }, { 1, { 3, 0, 0 } }, ease = 'linear' } }",
    );
    assert!(frames[0].pixels().filter(|pixel| pixel[3] > 0).count() > 300);
    assert!(frames[8..18].iter().all(|frame| *frame == frames[8]));
}

#[test]
fn a_long_thing_in_a_small_hand_is_never_far_from_where_it_belongs() {
    // The hand reaches 2.4 pixels, and the pole 16.
    let script = "local humanoid = require 'limber.humanoid'
      local pole = box { joint = 'wrist_L', at = { 0, 0, 0.4 }, size = { 0.08, 0.08, 0.8 }, color = '#0000ff', unlit = true }
      local play = clip { tracks = { wrist_L = { rx = { { 0, 0 }, { 2, -30 }, ease = 'linear' } } } }
      local camera = { view = 'left', projection = 'orthographic', height = 2, target = { 0, 0.6, 0 } }
      shot { camera = camera, STYLE, actor { figure = humanoid { items = pole, colors = { bottom = 'red', eyes = 'red', hair = 'red' } }, play = play } }";
    let tip = |style: &str, time: &str| {
        let picture = still(&script.replace("STYLE", style), &["--at", time]);
        let blue = picture.enumerate_pixels().filter(|pixel| pixel.2[3] >= 128 && pixel.2[0] < 50 && pixel.2[2] > 200);
        f64::from(blue.min_by_key(|pixel| pixel.0).unwrap().1)
    };
    for time in ["0.6", "1.2", "1.8"] {
        assert_near(tip(STYLE, time), tip("size = 40, style = 'flat'", time), 2.1);
    }
}

#[test]
fn a_pose_at_rest_has_one_picture_however_it_was_reached() {
    let turns = "rz = { { 0, 0 }, { 0.5, 20 }, { 0.6, 2.5 }, { 0.8, 2.5 }, { 1, 0 } }";
    let frames =
        frames(&format!("duration = 2, {PLAN}, prop {{ shape = box {{ size = 0.9, color = 'red' }}, {turns} }}"));
    assert!(frames[0] != frames[12] && frames[0] == frames[45]);
}

#[test]
fn a_stretched_thing_is_drawn_again_as_its_far_end_moves() {
    let bar = "shape = box { size = 0.15, color = 'red' }, scale = { 12, 1, 1 }, rz = { { 0, 0 }, { 2, 40 }, ease = 'linear' }";
    // Its end goes 12.6 pixels.
    let changes = frames(&format!("{PLAN}, prop {{ {bar} }}")).windows(2).filter(|pair| pair[0] != pair[1]).count();
    assert!(changes >= 10, "{changes}");
}

#[test]
fn a_cut_to_a_deeper_target_leaves_a_sprite_its_size() {
    let camera = |depth: i32| format!("{{ eye = {{ 0, 0, 4 }}, target = {{ 0, 0, {depth} }}, fov = 35 }}");
    let cuts = format!("camera = {{ {{ 0, {} }}, {{ 0.51, {} }} }}", camera(0), camera(-2));
    let frames = frames(&format!("duration = 1, {cuts}, prop {{ shape = box {{ size = 0.9, color = 'red' }} }}"));
    assert!(frames.iter().all(|frame| *frame == frames[0]));
}

#[test]
fn a_camera_shake_moves_a_sprite() {
    let frames = frames("duration = 1, camera = { shake = 0.1 }, prop { shape = box { size = 0.9, color = 'red' } }");
    assert!(frames.windows(2).filter(|pair| pair[0] != pair[1]).count() >= 20);
}

#[test]
fn a_drawing_keeps_its_eyes_at_any_small_size() {
    let folder = Folder::new();
    let eyes = "<circle cx='84' cy='100' r='4'/><circle cx='116' cy='100' r='4'/>";
    let face = format!("<rect width='200' height='200' fill='#ffd6b3'/>{eyes}");
    folder.write("face.svg", format!("<svg xmlns='http://www.w3.org/2000/svg' width='200' height='200'>{face}</svg>"));
    for size in (20..=40).step_by(2) {
        folder.ok(&[
            "render",
            "face.svg",
            "--style",
            "pixel",
            "--view",
            "canvas",
            "--size",
            &size.to_string(),
            "-o",
            "a.png",
        ]);
        let picture = folder.picture("a.png");
        let dark = Vec::from_iter(picture.enumerate_pixels().filter(|pixel| pixel.2[0] < 160).map(|pixel| pixel.0));
        assert!(dark.iter().any(|&x| x < size / 2) && dark.iter().any(|&x| x >= size / 2), "at {size}");
    }
}

#[test]
fn a_drawings_own_thin_outline_stays_closed() {
    let folder = Folder::new();
    let ball = "<circle cx='100' cy='100' r='80' fill='#ffd6b3' stroke='black' stroke-width='2'/>";
    folder.write("ball.svg", format!("<svg xmlns='http://www.w3.org/2000/svg' width='200' height='200'>{ball}</svg>"));
    folder.ok(&["render", "ball.svg", "--style", "pixel", "--view", "canvas", "--size", "32", "-o", "a.png"]);
    let picture = folder.picture("a.png");
    let skin = Vec::from_iter(picture.enumerate_pixels().filter(|pixel| pixel.2[0] > 200));
    assert!(skin.len() > 350);
    for (x, y, _) in skin {
        assert!(
            [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].iter().all(|&beside| picture[beside][3] == 255),
            "at {x}, {y}"
        );
    }
}

#[test]
fn a_black_thing_has_a_highlight() {
    let style = "size = 40, style = 'pixel', palette = { 'black', '#484848', 'white' }";
    let picture = still(
        &format!("shot {{ {style}, {PLAN}, prop {{ shape = sphere {{ radius = 0.8, color = 'black' }} }} }}"),
        &[],
    );
    assert_eq!([picture[(15, 8)].0, picture[(26, 28)].0], [[72, 72, 72, 255], [0, 0, 0, 255]]);
}
