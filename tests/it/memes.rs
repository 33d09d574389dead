//! Memes, and the stages that they are made of.

use image::{Rgba, RgbaImage};

use crate::formats_support::play;
use crate::plan_support::*;
use crate::support::*;

const NAMED: [&str; 14] = [
    "petpet",
    "bonk",
    "party",
    "intensifies",
    "deal_with_it",
    "spin",
    "jam",
    "zoom",
    "peek",
    "melt",
    "explode",
    "fire",
    "rain",
    "sparkle",
];
const EYES: [[f32; 2]; 2] = [[70.0, 70.0], [130.0, 70.0]];

/// An orange face of 200 pixels, with blue eyes high in it, and a wide grin that is darker than they are.
fn with_face() -> Folder {
    with_eyes(10.0)
}

fn with_eyes(radius: f32) -> Folder {
    let folder = Folder::new();
    let within = |x: u32, y: u32, [cx, cy]: [f32; 2], radius: f32| (x as f32 - cx).hypot(y as f32 - cy) < radius;
    let is_grin = |x: u32, y: u32| within(x, y, [100.0, 80.0], 70.0) && !within(x, y, [100.0, 5.0], 122.0);
    let face = RgbaImage::from_fn(200, 200, |x, y| match () {
        () if EYES.iter().any(|&eye| within(x, y, eye, radius)) => Rgba([0, 0, 160, 255]),
        () if is_grin(x, y) => Rgba([20, 0, 0, 255]),
        () if within(x, y, [100.0, 100.0], 98.0) => Rgba([255, 160, 40, 255]),
        () => Rgba([0; 4]),
    });
    face.save(folder.path("face.png")).unwrap();
    folder
}

fn difference(a: &RgbaImage, b: &RgbaImage) -> u64 {
    a.as_raw().iter().zip(b.as_raw()).map(|(a, b)| u64::from(a.abs_diff(*b))).sum()
}

#[test]
fn every_meme_moves_loops_without_a_seam_and_is_on_the_page() {
    let folder = with_face();
    // Twitch refuses what flashes.
    folder.ok(&["render", "face.png", "--meme", "*", "--for", "twitch", "--size", "56", "-o", "out/"]);
    let page = String::from_utf8(folder.read("out/memes.html")).unwrap();
    let names = printed("for name in pairs(require 'limber.memes') do print(name) end");
    let names: Vec<&str> = names.lines().collect();
    assert!(names.len() >= 20 && NAMED.iter().all(|name| names.contains(name)), "{names:?}");
    for name in names {
        assert!(page.contains(&format!("src=\"{name}.gif\"")), "{name}");
        let frames = play(&folder, &format!("out/{name}.gif")).pictures;
        let largest_step = frames.windows(2).map(|pair| difference(&pair[0], &pair[1])).max().unwrap();
        let seam = difference(&frames[frames.len() - 1], &frames[0]);
        assert!(largest_step > 0 && seam <= largest_step * 5 / 4, "{name}: a seam of {seam}, steps of {largest_step}");
        assert!(frames[0].pixels().filter(|pixel| pixel[3] > 0).count() > 56 * 56 / 8, "{name} starts nearly empty");
    }
}

#[test]
fn every_meme_passes_check_on_the_built_in_character() {
    let folder = Folder::with_script("shot { actor { figure = require 'limber.humanoid' { preset = 'miso' } } }");
    folder.ok(&["check", "main.lua", "--meme", "*"]);
}

#[test]
fn the_glasses_land_on_eyes_small_and_large() {
    for radius in [10.0, 16.0] {
        let folder = with_eyes(radius);
        let eye_pixels = |time: &str| {
            folder.ok(&["render", "face.png", "--meme", "deal with it", "--size", "128", "--at", time, "-o", "a.png"]);
            folder.picture("a.png").pixels().filter(|pixel| pixel[2] > 120 && pixel[0] < 40).count()
        };
        let [bare, covered] = ["0", "1.5"].map(eye_pixels);
        // Two discs, each of a radius of about 4 pixels or more.
        assert!(bare > 80 && covered < 20, "{radius}: {covered} of {bare}");
    }
}

#[test]
fn a_meme_plays_in_a_script_under_the_shots_finish() {
    let folder = with_face();
    folder.write(
        "main.lua",
        "shot {
          finish = { border = { width = 0.04, color = 'white' }, glow = { width = 0.08, color = 'gold' }, hue = function(t) return 360 * t end },
          actor { figure = import 'face.png', play = require('limber.memes').jam },
        }",
    );
    folder.ok(&["render", "main.lua", "--size", "64", "-o", "a.gif"]);
    let frames = play(&folder, "a.gif").pictures;
    assert_eq!(frames.len(), 24);
    assert!(frames.iter().all(|frame| frame.pixels().any(|pixel| pixel.0.iter().all(|&part| part > 245))));
}

#[test]
fn an_animated_picture_keeps_playing_in_a_meme() {
    let folder = Folder::with_script(
        "shot { duration = 0.8, loop = true, style = 'flat', size = 40, camera = 'front',
          prop { shape = sphere { radius = 1 }, color = { interpolate = 'step', { 0, 'red' }, { 0.4, 'blue' } } } }",
    );
    folder.ok(&["render", "main.lua", "-o", "ball.gif"]);
    folder.ok(&["render", "ball.gif", "--meme", "petpet", "--size", "40", "-o", "a.gif"]);
    let middles: Vec<_> = play(&folder, "a.gif").pictures.iter().map(|frame| frame[(22, 33)].0).collect();
    // Two strokes of the hand make up the picture's own 0.8 s.
    assert_eq!(middles.len(), 20);
    assert!(middles[4][0] > 240 && middles[15][2] > 240, "{middles:?}");
}

/// A box of 0.4 m about the origin, on a stage.
fn staged(stage: &str, actor: &str, time: f64) -> Plan {
    let clip = format!("clip {{ duration = 1, loop = true, stage = function(subject) return {{ {stage} }} end }}");
    let actor = format!("actor {{ figure = box {{ size = 0.4, color = 'red' }}, play = {clip}, {actor} }}");
    Plan::of_shot(&format!("{PLAN}, style = 'flat', duration = 3, {actor}"), time)
}

#[test]
fn a_stage_is_measured_by_its_figure_lies_in_the_actors_box_and_repeats() {
    let stage = "scale = 0.5, position = { { 0, { 0, 0, 0 } }, { 1, { 2, 0, 0 } } },
        prop { shape = box { size = 0.25, color = 'blue' }, position = { -1, 0, 0 } }";
    let plan = staged(stage, "position = { 0.2, 0.4, 0 }, scale = 2", 2.25);
    // The stage's square is 0.8 m across, and the figure shrinks toward its bottom edge.
    for (color, wanted) in [(RED, [0.4, 0.0, 0.8, 0.4]), (BLUE, [-0.7, 0.3, -0.5, 0.5])] {
        for (got, wanted) in plan.extent_of(|pixel| pixel == color).into_iter().zip(wanted) {
            assert_near(got, wanted, 0.011);
        }
    }
}

#[test]
fn a_warp_says_where_each_point_takes_its_color_from() {
    staged("warp = function(x, y, t) return 2 * x, y - t / 2 end", "", 0.5)
        .assert_extent([-0.1, -0.1, 0.1, 0.3], 0.011);
}

#[test]
fn what_cannot_be_done_with_a_meme_is_an_error() {
    let layered = "shot { actor { figure = sphere { radius = 1 }, layers = { require('limber.memes').jam } } }";
    assert_says(&error_of(layered), &["main.lua:1", "can only be an actor's play"]);
    assert_says(&with_face().fails(&["render", "face.png", "--meme", "petpat"]), &["meme", "did you mean 'petpet'"]);
    let no_point = "shot { prop { shape = sphere { radius = 1 }, play = clip { duration = 1, stage = function() return { warp = function() end } end } } }";
    assert_says(&error_of(no_point), &["main.lua:1", "two numbers"]);
}

#[test]
fn the_page_of_memes_does_not_replace_a_page_of_the_users() {
    let folder = with_face();
    folder.write("out/memes.html", "mine");
    folder.ok(&["render", "face.png", "--meme", "jam,spin", "--size", "32"]);
    assert_eq!(folder.read("out/memes.html"), b"mine");
    assert!(String::from_utf8(folder.read("out/limber-memes.html")).unwrap().contains("spin.gif"));
}

#[test]
fn a_script_lends_its_figure_as_it_shows_it_and_not_its_floor() {
    let emote = |things: &str| {
        let figure = "require 'limber.humanoid' { hat = 'crown' }";
        still(&format!("shot {{ {} }}", things.replace("FIGURE", figure)), &["--emote", "wave", "--size", "48"])
    };
    let plain = emote("actor { figure = FIGURE }");
    assert!(emote("prop { shape = box { size = 1 } }, actor { figure = FIGURE }") == plain);
    assert!(emote("actor { figure = FIGURE, hide = 'hat' }") != plain);
}

#[test]
fn the_words_and_the_warp_of_a_stage_repeat_only_if_it_loops() {
    for staged in [
        "text { { { 0, 'A' }, { 0.5, 'B' } }, position = { 0, 0, 1 } }",
        "warp = function(x, y, t) return x + 0.3 * t, y end",
    ] {
        let repeats = |loops: bool| {
            let clip = format!("clip {{ duration = 1, loop = {loops}, stage = function() return {{ {staged} }} end }}");
            let script =
                format!("shot {{ duration = 3, prop {{ shape = sphere {{ radius = 0.1 }}, play = {clip} }} }}");
            let [first, later] = ["0.25", "1.25"].map(|time| still(&script, &["--at", time, "--size", "64"]));
            first == later
        };
        assert_eq!([repeats(true), repeats(false)], [true, false], "{staged}");
    }
}
