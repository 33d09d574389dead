//! Rigging one flat picture: its joints, its layers and weights, and the `rig` command.

use glam::{Vec2, vec2};
use image::RgbaImage;

use crate::flat_support::*;
use crate::support::{Folder, assert_says, project_file};

fn found_joints(folder: &Folder, arguments: &[&str]) -> impl Fn(&str) -> Vec2 + use<> {
    let report = folder.json(&[&["rig", "--json"], arguments].concat());
    move |role| Vec2::from([0, 1].map(|axis| report["joints"][role][axis].as_f64().unwrap() as f32))
}

#[test]
fn joints_are_found_within_a_twentieth_of_the_height() {
    for doll in [SPREAD, AT_SIDES, RAISED] {
        let found = found_joints(&doll.folder(""), &["doll.png"]);
        let errors: Vec<f32> = doll.joints().iter().map(|(role, point)| found(role).distance(*point) / 290.0).collect();
        assert!(errors.iter().sum::<f32>() / 12.0 < 0.05, "{errors:?}");
    }
}

#[test]
fn the_rest_pose_is_the_picture() {
    for doll in [SPREAD, AT_SIDES, RAISED] {
        let rendered = frame(&doll.folder(""), 0.0);
        for (got, wanted) in rendered.pixels().zip(doll.picture().pixels()) {
            let shown = |pixel: &image::Rgba<u8>| pixel.0.map(|value| u32::from(value) * u32::from(pixel[3]) / 255);
            assert!(
                shown(got).iter().zip(shown(wanted)).all(|(got, wanted)| got.abs_diff(wanted) <= 2),
                "{got:?} {wanted:?}"
            );
        }
    }
}

#[test]
fn an_arm_is_cut_free_and_what_it_covered_is_filled() {
    let raise = "play = clip { duration = 1, tracks = { shoulder_L = { rz = 90 } } }";
    let picture = frame(&AT_SIDES.folder(raise), 0.0);
    // A quarter turn about the shoulder at (148, 100) takes the elbow at (153, 140) to (188, 95).
    let sleeve = points_of(&picture, SLEEVES[0]);
    assert!(sleeve.iter().all(|point| point.y < 100.0 + 1.5 * ARM_RADIUS), "some of the arm stayed behind");
    let across = sleeve.iter().filter(|point| point.x == 188.5).count() as f32;
    assert!((across - 2.0 * ARM_RADIUS).abs() <= 2.0, "{across}");
    assert_eq!(picture.get_pixel(143, 150).0, SHIRT);
    assert!(points_of(&picture, SHIRT).iter().all(|point| point.x < 160.0), "the arm took some of the shirt");
}

#[test]
fn a_bent_limb_keeps_its_thickness() {
    let area = |degrees: i32| {
        let bend = format!("play = clip {{ duration = 1, tracks = {{ elbow_L = {{ rz = {degrees} }} }} }}");
        points_of(&frame(&SPREAD.folder(&bend), 0.0), SLEEVES[0]).len() as f32
    };
    // What a bent band gains outside it loses inside.
    assert!((area(-80) / area(0) - 1.0).abs() < 0.06);
}

#[test]
fn the_face_stays_rigid() {
    let tilt = "play = clip { duration = 1, tracks = { head = { rz = 30 }, chest = { rz = -10 } } }";
    let picture = frame(&SPREAD.folder(tilt), 0.0);
    let eyes = points_of(&picture, EYE);
    let middle = middle_of(&picture, EYE);
    let right: Vec<Vec2> = eyes.into_iter().filter(|point| point.x > middle.x).collect();
    let half = right.iter().sum::<Vec2>() / right.len() as f32 - middle;
    assert!((half.length() - 12.0).abs() < 0.5, "{half}");
    assert!((half.to_angle().to_degrees() + 20.0).abs() < 2.0, "{half}");
}

#[test]
fn pixel_art_stays_on_its_grid() {
    let folder = Folder::new();
    let sprite =
        RgbaImage::from_fn(240, 320, |x, y| SPREAD.color_at(vec2((x / 5 * 5) as f32, (y / 5 * 5) as f32) + 2.5).into());
    sprite.save(folder.path("sprite.png")).unwrap();
    folder.ok(&["render", "sprite.png", "--emote", "wave", "--view", "canvas", "--at", "0.8", "-o", "a.png"]);
    let picture = folder.picture("a.png");
    assert!(middle_of(&picture, SLEEVES[1]).y < 100.0, "it does not wave");
    for (x, y, pixel) in picture.enumerate_pixels() {
        assert_eq!(pixel, picture.get_pixel(x / 5 * 5 + 2, y / 5 * 5 + 2), "at {x}, {y}");
    }
}

#[test]
fn a_branching_bend_measures_its_weights_inside_the_shape() {
    // The prongs are 20 apart, and each is nearer to the other than to the handle.
    let fork = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 200 200'>\
        <g id='fork'><path d='M80 180V150H120V180Z' fill='blue'/><path d='M80 40H90V150H80Z' fill='red'/>\
        <path d='M110 40H120V150H110Z' fill='lime'/></g></svg>";
    let folder = Folder::with_script(&format!(
        "local joints = {{ {{ 'handle', pivot = {{ 100, 170 }} }}, {{ 'a', parent = 'handle', pivot = {{ 85, 140 }} }},
           {{ 'b', parent = 'handle', pivot = {{ 115, 140 }} }} }}
         local fork = drawing {{ svg = [[{fork}]], joints = joints, layers = {{ fork = {{ bend = {{ 'handle', 'a', 'b' }} }} }} }}
         shot {{ camera = 'canvas', actor {{ figure = fork, play = clip {{ duration = 1, tracks = {{ a = {{ rz = 30 }} }} }} }} }}"
    ));
    let picture = frame(&folder, 0.0);
    let scale = picture.width() as f32 / 200.0;
    let [red, green] = [[255, 0, 0, 255], [0, 255, 0, 255]].map(|color| middle_of(&picture, color) / scale);
    // The middle of a prong is 45 above its joint.
    assert!(red.distance(vec2(85.0 - 22.5, 140.0 - 39.0)) < 4.0, "{red}");
    assert!(green.distance(vec2(115.0, 95.0)) < 1.0, "{green}");
}

#[test]
fn a_picture_with_no_limbs_gets_no_skeleton_and_acts_every_emote() {
    let folder = Folder::new();
    let in_disk = |x: u32, y: u32| vec2(x as f32, y as f32).distance(Vec2::splat(100.0)) < 90.0;
    RgbaImage::from_fn(200, 200, |x, y| if in_disk(x, y) { SKIN } else { [0; 4] }.into())
        .save(folder.path("ball.png"))
        .unwrap();
    assert_eq!(folder.json(&["rig", "ball.png", "--json"])["joints"], serde_json::json!({}));
    let emotes = folder.json(&["info", "ball.png", "--emote", "*", "--json"]);
    assert_eq!(emotes["shots"].as_array().unwrap().len(), 29);
    for shot in emotes["shots"].as_array().unwrap() {
        let samples =
            folder.sample(&["ball.png", "--emote", shot["name"].as_str().unwrap()], &[0.0, 0.3, 0.5, 0.7, 0.9]);
        let moved = |corner: usize| {
            samples
                .iter()
                .map(|each| each.bounds("ball")[corner].distance(samples[0].bounds("ball")[corner]))
                .fold(0.0, f64::max)
        };
        assert!(moved(0).max(moved(1)) > 0.015, "{}", shot["name"]);
    }
}

#[test]
fn given_joints_are_kept_and_the_script_gives_them_back() {
    let folder = SPREAD.folder("");
    let given = ["doll.png", "--joint", "wrist_L=201.5,150"];
    let found = found_joints(&folder, &given);
    assert_eq!(found("wrist_L"), vec2(201.5, 150.0));
    folder.ok(&[&["rig", "-o", "new/hero.lua"], &given[..]].concat());
    let script = String::from_utf8(folder.read("new/hero.lua")).unwrap();
    assert_says(&script, &["\"../doll.png\"", "wrist_L = { 201.5, 150 }"]);

    // The canvas is 1 m, or 320 pixels, high.
    let sample = &folder.sample(&["new/hero.lua", "--shot", "joints"], &[0.0])[0];
    let reach = (sample.at("actor.wrist_L") - sample.at("actor.ankle_R")).as_vec3().truncate() * vec2(320.0, -320.0);
    assert!(reach.distance(found("wrist_L") - found("ankle_R")) < 0.05);
    assert_says(&folder.fails(&["rig", "doll.png", "-o", "new/hero.lua"]), &["is there already"]);
}

#[test]
fn the_joints_are_drawn_over_the_figure() {
    let folder = SPREAD.folder("");
    folder.ok(&["rig", "doll.png", "--joint", "wrist_L=208,156", "-o", "joints.png"]);
    let picture = folder.picture("joints.png");
    let scale = picture.height() as f32 / 320.0;
    assert_eq!(picture.get_pixel((208.0 * scale) as u32, (156.0 * scale) as u32).0, [0xff, 0x4d, 0x6d, 255]);
}

#[test]
fn mistakes_in_given_joints_are_named() {
    let folder = SPREAD.folder("");
    let error = |joints: &str| {
        folder.write("bad.lua", format!("\nrig {{ 'doll.png', joints = {{ {joints} }} }}"));
        folder.fails(&["info", "bad.lua"])
    };
    assert_says(&error("wirst_L = { 1, 2 }"), &["bad.lua:2", "wrist_L"]);
    assert_says(&error("wrist_L = { 9000, 2 }"), &["bad.lua:2", "outside the picture", "240 by 320"]);
    assert_says(&error("wrist_L = { 9, 2 }, elbow_L = { 9, 2 }"), &["bad.lua:2", "at one point"]);
    assert_says(&folder.fails(&["rig", "doll.png", "-o", "doll.png"]), &["one of the inputs"]);
}

#[test]
fn odd_pictures_and_odd_joints_never_crash() {
    let folder = Folder::new();
    let joints = "shoulder_L=1,0 elbow_L=2,1 wrist_L=0,1 hip_L=1,1 knee_L=0,0 ankle_L=1,2".split(' ');
    let joints: Vec<&str> = joints.flat_map(|joint| ["--joint", joint]).collect();
    for (width, height, alpha) in [(2, 2, 255), (2, 900, 255), (900, 2, 1), (40, 40, 0), (300, 300, 30)] {
        RgbaImage::from_pixel(width, height, [90, 20, 20, alpha].into()).save(folder.path("a.png")).unwrap();
        for arguments in
            [[&["rig", "a.png"], &joints[..]].concat(), vec!["render", "a.png", "--emote", "kick", "-o", "b.png"]]
        {
            let output = folder.run(&arguments);
            assert!(matches!(output.status.code(), Some(0 | 1)), "{width} by {height}: {output:?}");
        }
    }
}

#[test]
fn layers_with_telling_names_keep_their_own_rig_and_take_given_joints() {
    let folder = Folder::new();
    let wren = project_file("examples/art/wren.psd");
    assert_eq!(found_joints(&folder, &[&wren, "--joint", "elbow_L=250,300"])("elbow_L"), vec2(250.0, 300.0));
    assert_says(&folder.ok(&["info", &wren, "--emote", "nod"]), &["blink"]);
}

#[test]
fn legs_that_are_drawn_over_each_other_move_as_one() {
    let crossed = Doll { leg: [vec2(136.0, 190.0), vec2(124.0, 240.0), vec2(122.0, 290.0)], ..SPREAD };
    let folder = crossed.folder("play = emotes.dance");
    for time in [0.24, 0.72] {
        let picture = frame(&folder, time);
        let [left, right] = SHOES.map(|shoe| middle_of(&picture, shoe));
        assert!(left.distance(right) < 25.0, "{left} {right}");
    }
}
