//! Removing a background, from pictures whose true figure is known from geometry.

use glam::{Vec2, Vec3, vec2, vec3};
use image::codecs::gif::GifEncoder;
use image::{DynamicImage, Frame, RgbImage, RgbaImage};

use crate::support::{Folder, assert_says, project_file};

const SIDE: u32 = 240;
const WHITE: Vec3 = Vec3::splat(255.0);
const BLACK: Vec3 = Vec3::ZERO;
const RED: Vec3 = vec3(190.0, 30.0, 40.0);
const SKY: Vec3 = vec3(120.0, 190.0, 230.0);
const MIDDLE: Vec2 = vec2(120.0, 120.0);

/// Each pixel is the mean of 16 samples.
fn paint(color_at: impl Fn(Vec2) -> Vec3) -> RgbImage {
    RgbImage::from_fn(SIDE, SIDE, |x, y| {
        let points = (0..16).map(|at| vec2(x as f32, y as f32) + (vec2((at % 4) as f32, (at / 4) as f32) + 0.5) / 4.0);
        (points.map(&color_at).sum::<Vec3>() / 16.0).to_array().map(|level| level.round() as u8).into()
    })
}

fn noise(point: Vec2) -> f32 {
    let hash = (point.x as u32 * 7919 + point.y as u32 * 104_729).wrapping_mul(2_654_435_761);
    ((hash ^ hash >> 15).wrapping_mul(2_246_822_519) >> 24) as f32 / 255.0
}

/// Whether a point is within a distance of a line through some others.
fn is_near(point: Vec2, line: &[[f32; 2]], distance: f32) -> bool {
    line.windows(2).any(|ends| {
        let (from, along) = (Vec2::from(ends[0]), Vec2::from(ends[1]) - Vec2::from(ends[0]));
        let share = ((point - from).dot(along) / along.length_squared()).clamp(0.0, 1.0);
        point.distance(from + along * share) < distance
    })
}

fn in_disc(point: Vec2) -> bool {
    point.distance(MIDDLE) < 70.0
}

fn disc_on(background: impl Fn(Vec2) -> Vec3) -> RgbImage {
    paint(|point| if in_disc(point) { RED } else { background(point) })
}

fn folder_with(name: &str, picture: &RgbImage) -> Folder {
    let folder = Folder::new();
    picture.save(folder.path(name)).unwrap();
    folder
}

fn canvas(folder: &Folder, arguments: &[&str]) -> RgbaImage {
    folder.ok(&[&["render", "--view", "canvas", "--at", "0", "-o", "cut.png"], arguments].concat());
    folder.picture("cut.png")
}

fn cut(name: &str, picture: &RgbImage) -> RgbaImage {
    canvas(&folder_with(name, picture), &[name, "--cutout"])
}

/// Only pixels within `slack` of the shape's edge may be other than solid inside it and clear outside.
#[track_caller]
fn assert_shape(picture: &RgbaImage, is_in: impl Fn(Vec2) -> bool, slack: f32) {
    assert_eq!(picture.dimensions(), (SIDE, SIDE));
    for (x, y, pixel) in picture.enumerate_pixels() {
        let point = vec2(x as f32, y as f32) + 0.5;
        let mut around =
            (0..16).map(|turn| point + slack * Vec2::from_angle(turn as f32 * std::f32::consts::FRAC_PI_8));
        if around.all(|near| is_in(near) == is_in(point)) {
            let wanted = if is_in(point) { 255 } else { 0 };
            assert!(pixel[3].abs_diff(wanted) <= 40, "alpha is {} at {x}, {y}", pixel[3]);
        }
    }
}

#[test]
fn an_edge_has_the_figures_color_and_its_true_coverage() {
    let coverage = paint(|point| if in_disc(point) { WHITE } else { BLACK });
    for (x, y, pixel) in cut("a.png", &disc_on(|_| WHITE)).enumerate_pixels() {
        let wanted = coverage[(x, y)][0];
        // The faintest pixels pass for noise.
        assert!(pixel[3].abs_diff(wanted) <= if wanted < 64 { wanted } else { 20 }, "{pixel:?} at {x}, {y}");
        assert!(pixel[3] < 32 || pixel[1] < 50, "{pixel:?} at {x}, {y} is mixed with white");
    }
}

#[test]
fn plain_backgrounds_go_even_from_a_jpeg() {
    let checker = |point: Vec2| if (point / 12.5).as_ivec2().element_sum() % 2 == 0 { WHITE } else { WHITE * 0.8 };
    assert_shape(&cut("flat.jpg", &disc_on(|_| SKY)), in_disc, 2.5);
    assert_shape(&cut("shaded.jpg", &disc_on(|point| SKY.lerp(WHITE, point.y / 300.0))), in_disc, 2.5);
    assert_shape(&cut("checker.jpg", &disc_on(checker)), in_disc, 2.5);
}

#[test]
fn white_fill_stays_behind_a_broken_outline() {
    let is_break = |point: Vec2| point.x > 120.0 && (point.y - 120.0).abs() < 1.5;
    let is_line = |point: Vec2| in_disc(point) && point.distance(MIDDLE) > 67.0 && !is_break(point);
    let figure = cut("a.png", &paint(|point| if is_line(point) { BLACK } else { WHITE }));
    assert_shape(&figure, in_disc, 3.0);
    assert_eq!(figure[(120, 120)].0, [255; 4]);
}

#[test]
fn the_gap_in_a_bent_arm_goes_while_eyes_and_a_shirt_of_its_color_stay() {
    let in_body = |point: Vec2| {
        point.distance(vec2(120.0, 50.0)) < 32.0
            || is_near(point, &[[120.0, 100.0], [120.0, 200.0]], 26.0)
            || is_near(point, &[[140.0, 95.0], [190.0, 130.0], [140.0, 165.0]], 6.0)
    };
    let in_eye = |point: Vec2| [108.0, 132.0].iter().any(|&x| point.distance(vec2(x, 45.0)) < 6.0);
    let in_shirt = |point: Vec2| is_near(point, &[[120.0, 110.0], [120.0, 140.0]], 12.0);
    for background in [WHITE, SKY] {
        let picture =
            paint(|point| if in_body(point) && !in_eye(point) && !in_shirt(point) { RED } else { background });
        assert_shape(&cut("a.png", &picture), in_body, 2.0);
    }
}

#[test]
fn a_portrait_may_run_off_the_bottom() {
    let within = |point: Vec2, radius: f32| is_near(point, &[[120.0, 100.0], [120.0, 300.0]], radius);
    for fill in [RED, WHITE] {
        let color = |point| match [within(point, 57.0), within(point, 60.0)] {
            [true, _] => fill,
            [_, true] => BLACK,
            _ => WHITE,
        };
        assert_shape(&cut("a.png", &paint(color)), |point| within(point, 60.0), 2.0);
    }
}

#[test]
fn pixel_art_keeps_every_pixel_and_no_other() {
    let in_sprite = |point: Vec2| in_disc((point / 8.0).floor() * 8.0);
    let color = |point: Vec2| if ((point.y / 8.0) as u32).is_multiple_of(3) { BLACK } else { SKY * 0.9 };
    let picture = paint(|point| if in_sprite(point) { color(point) } else { SKY });
    for (x, y, pixel) in cut("a.png", &picture).enumerate_pixels() {
        let is_in = in_sprite(vec2(x as f32, y as f32));
        assert_eq!(pixel[3], if is_in { 255 } else { 0 }, "at {x}, {y}");
        assert!(!is_in || pixel.0[..3] == picture[(x, y)].0);
    }
}

/// Yellowish paper on a table, lit from the left, with a shadow across it. `ink` is the share of light reflected.
fn photo(ink: impl Fn(Vec2) -> Vec3) -> RgbImage {
    paint(|point| {
        let is_table = point.x < 10.0 + point.y / 30.0 || point.y < 12.0;
        let shadow = 1.0 - 0.25 * ((point.x + point.y - 260.0) / 12.0).clamp(0.0, 1.0);
        let paper = vec3(225.0, 210.0, 185.0) * (1.0 - point.x / 1200.0) * shadow;
        (if is_table { vec3(90.0, 55.0, 30.0) } else { paper * ink(point) }) + 8.0 * noise(point)
    })
}

#[test]
fn a_drawing_on_paper_is_white_inside_and_has_a_rim() {
    let in_head = |point: Vec2| point.distance(vec2(120.0, 100.0)) < 55.0;
    let in_stick = |point: Vec2| is_near(point, &[[120.0, 155.0], [135.0, 195.0]], 1.5);
    let in_line = |point: Vec2| in_stick(point) || in_head(point) && point.distance(vec2(120.0, 100.0)) > 52.0;
    let in_caption = |point: Vec2| point.y > 222.0 && point.y < 230.0 && point.x as u32 % 8 < 2 && point.x < 90.0;
    for is_ruled in [false, true] {
        let figure = cut(
            "a.png",
            &photo(|point| match point {
                _ if in_line(point) || in_caption(point) => vec3(0.2, 0.2, 0.5),
                _ if is_ruled && (point.y + point.x / 50.0) % 16.0 < 1.2 => vec3(0.75, 0.8, 0.9),
                _ => Vec3::ONE,
            }),
        );
        let in_figure = |point| in_head(point) || is_near(point, &[[120.0, 155.0], [135.0, 195.0]], 4.0);
        assert_shape(&figure, in_figure, 4.0);
        for y in 70..135 {
            assert!(figure[(140, y)].0.iter().all(|&level| level >= 245), "{:?} at {y}", figure[(140, y)]);
        }
        let across_stick: Vec<[u8; 4]> = (115..140).map(|x| figure[(x, 175)].0).collect();
        assert!(across_stick.iter().any(|&[red, _, blue, alpha]| red < 50 && blue > 90 && alpha == 255));
        assert!(across_stick.iter().filter(|pixel| pixel[0] > 220 && pixel[3] > 127).count() >= 2);
    }
}

#[test]
fn a_picture_with_no_figure_is_an_error_that_asks_for_a_mask() {
    let busy = paint(|point| vec3(noise(point / 9.0), noise(point / 7.0), noise(point / 5.0)) * 255.0);
    let slivers = [(1, 1), (1, 600), (600, 2)].map(|(width, height)| RgbImage::new(width, height));
    for picture in [busy, photo(|_| Vec3::ONE), paint(|_| WHITE)].iter().chain(&slivers) {
        let message = folder_with("a.png", picture).fails(&["info", "a.png", "--cutout"]);
        assert_says(&message, &["a.png", "no figure", "--mask"]);
    }
}

#[test]
fn a_mask_keeps_what_is_white_or_opaque() {
    let folder = folder_with("a.png", &disc_on(|_| SKY));
    let is_left = |point: Vec2| point.x < 100.0;
    paint(|point| if is_left(point) { WHITE } else { BLACK }).save(folder.path("gray.jpg")).unwrap();
    let clear = RgbaImage::from_fn(SIDE, SIDE, |x, _| [0, 0, 0, if x < 100 { 255 } else { 0 }].into());
    clear.save(folder.path("clear.png")).unwrap();
    for mask in ["gray.jpg", "clear.png"] {
        assert_shape(&canvas(&folder, &["a.png", "--mask", mask]), is_left, 1.0);
    }
    RgbImage::new(20, 10).save(folder.path("small.png")).unwrap();
    assert_says(&folder.fails(&["info", "a.png", "--mask", "small.png"]), &["20x10", "240x240"]);
    assert_says(&folder.fails(&["info", "a.png", "--mask", "lost.png"]), &["lost.png", "no such file"]);
}

#[test]
fn scripts_cut_out_as_the_command_line_does() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("art")).unwrap();
    disc_on(|_| SKY).save(folder.path("art/a.png")).unwrap();
    paint(|point| if point.x < 100.0 { WHITE } else { BLACK }).save(folder.path("art/mask.png")).unwrap();
    let shown = |figure: &str| {
        // The whole picture is imported first, and must not be handed out again.
        folder.write("art/main.lua", format!("import('a.png') shot {{ actor {{ figure = {figure} }} }}"));
        canvas(&folder, &["art/main.lua"])
    };
    assert_shape(&shown("import('a.png', { cutout = true })"), in_disc, 1.5);
    assert_shape(&shown("drawing { 'a.png', cutout = true }"), in_disc, 1.5);
    assert_shape(&shown("import('a.png', { cutout = 'mask.png' })"), |point| point.x < 100.0, 1.0);
    assert_shape(&shown("drawing { 'a.png', cutout = false }"), |_| true, 1.0);
    assert_says(&folder.fails(&["info", "art/main.lua", "--cutout"]), &["cutout = true"]);
    folder.write("main.lua", "drawing { 'art/a.png', cutout = 1 }");
    assert_says(&folder.fails(&["info", "main.lua"]), &["main.lua:1", "true, false or"]);
}

#[test]
fn an_emote_cuts_out_an_opaque_picture_unless_told_not_to() {
    let folder = folder_with("head.png", &disc_on(|_| SKY));
    let has_sky = |arguments: &[&str]| {
        let picture = canvas(&folder, &[&["head.png", "--emote", "nod"], arguments].concat());
        picture.pixels().any(|pixel| pixel[2] > 200 && pixel[3] == 255)
    };
    assert!(!has_sky(&[]));
    assert!(has_sky(&["--cutout=false"]));

    let output = folder_with("head.png", &paint(|_| SKY)).run(&["info", "head.png", "--emote", "nod"]);
    assert!(output.status.success());
    assert_says(&String::from_utf8_lossy(&output.stderr), &["note: head.png", "whole picture", "--mask"]);
}

#[test]
fn each_frame_of_an_animation_is_cut_out() {
    let in_frame = |point: Vec2, frame: u8| in_disc(point - vec2(30.0 * f32::from(frame), 0.0));
    let frames = [0, 1].map(|frame| paint(|point| if in_frame(point, frame) { RED } else { SKY }));
    let mut bytes = Vec::new();
    GifEncoder::new(&mut bytes)
        .encode_frames(frames.map(|frame| Frame::new(DynamicImage::from(frame).into())))
        .unwrap();
    let folder = Folder::new();
    folder.write("a.gif", bytes);
    for (frame, time) in [(0, "0.05"), (1, "0.15")] {
        folder.ok(&["render", "a.gif", "--cutout", "--view", "canvas", "--at", time, "-o", "cut.png"]);
        assert_shape(&folder.picture("cut.png"), |point| in_frame(point, frame), 1.5);
    }
}

#[test]
fn a_layered_file_is_refused_with_advice() {
    let message = Folder::new().fails(&["info", &project_file("examples/art/wren.psd"), "--cutout"]);
    assert_says(&message, &["wren.psd", "hide its background layer"]);
}
