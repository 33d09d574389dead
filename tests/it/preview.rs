//! Viewing: the window itself, and the overlays that it shares with `render`.

use std::time::Duration;

use image::RgbaImage;

use crate::preview_support::{CENTER, FRONT, HALF_HEIGHT, Window, patch, pixel};
use crate::reload_support::{Running, limber};
use crate::support::{Folder, assert_near, assert_says, still};

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const ALARM: [u8; 3] = [0xff, 0x5c, 0x72];
const BEFORE: [u8; 3] = [0xff, 0x4d, 0x6d];
const AFTER: [u8; 3] = [0x19, 0xb3, 0x6b];
const GHOST: [u8; 3] = [0xff, 0x95, 0x00];

/// A ball that goes from x = -1 to 1 in two seconds.
fn ball(name: &str, color: &str, height: &str) -> String {
    format!(
        "shot {{ name = '{name}', style = 'flat', {FRONT}, prop {{ shape = sphere {{ radius = 0.25, color = '{color}' }},
           position = {{ {{ 0, {{ -1, {height}, 0 }} }}, {{ 2, {{ 1, {height}, 0 }} }} }} }} }}\n"
    )
}

fn is_at(picture: &RgbaImage, color: [u8; 3], [x, y]: [i32; 2]) -> bool {
    let (_, found) = patch(picture, color);
    (found[0] - f64::from(x)).abs() < 2.0 && (found[1] - f64::from(y)).abs() < 2.0
}

/// The box around the opaque pixels of a color in a 512-pixel front view, in meters: left, right, bottom, top.
fn extent(picture: &RgbaImage, color: [u8; 3]) -> [f64; 4] {
    let found = || picture.enumerate_pixels().filter(|(.., pixel)| pixel.0[..3] == color && pixel.0[3] > 100);
    let (xs, ys) = (|| found().map(|(x, ..)| x), || found().map(|(_, y, _)| 511 - y));
    [xs().min(), xs().max(), ys().min(), ys().max()].map(|edge| (f64::from(edge.expect("the color")) - 255.5) / 128.0)
}

#[track_caller]
fn assert_extent(got: [f64; 4], wanted: [f64; 4]) {
    got.into_iter().zip(wanted).for_each(|(got, wanted)| assert_near(got, wanted, 0.02));
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_message_points_to_watch() {
    let folder = Folder::with_script(&ball("one", "red", "0"));
    let mut command = limber(&folder, &["preview", "main.lua"]);
    let output =
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("XDG_RUNTIME_DIR").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_says(&String::from_utf8_lossy(&output.stderr), &["no display", "limber render main.lua --watch"]);
}

#[test]
fn the_onion_skin_outlines_the_moments_before_and_after() {
    let picture = still(&ball("one", "blue", "0"), &["--at", "1", "--overlay", "onion"]);
    assert_near(extent(&picture, BEFORE)[0], -0.12 - 0.25, 0.02);
    assert_near(extent(&picture, AFTER)[1], 0.12 + 0.25, 0.02);
}

#[test]
fn the_ghost_outlines_the_version_before_the_last_save() {
    let folder = Folder::with_script(&ball("one", "blue", "1"));
    assert_says(&folder.fails(&["render", "main.lua", "--overlay", "ghost"]), &["--watch"]);
    let run = Running::start(&mut limber(
        &folder,
        &["render", "main.lua", "--watch", "--at=1", "--overlay=ghost", "-oa.png"],
    ));
    run.out.saying("a.png");
    // By rename, which is one event and so one load.
    folder.write("next", ball("one", "blue", "-1"));
    std::fs::rename(folder.path("next"), folder.path("main.lua")).unwrap();
    run.out.saying("a.png");
    assert_extent(extent(&folder.picture("a.png"), GHOST), [-0.25, 0.25, 0.75, 1.25]);
}

#[test]
fn the_curves_overlay_plots_the_busiest_joint() {
    let script = format!(
        "local arm = skeleton {{ {{ 'a' }}, {{ 'b', parent = 'a', offset = {{ 0, 0.5, 0 }} }} }}
         local tracks = {{ a = {{ ry = {{ {{ 0, 0 }}, {{ 1, 5 }} }} }}, b = {{ rx = {{ {{ 0, 0 }}, {{ 1, 300 }} }} }} }}
         shot {{ {FRONT}, actor {{ figure = arm, play = clip {{ tracks = tracks }} }} }}"
    );
    let picture = still(&script, &["--at", "0", "--overlay", "curves"]);
    // The flat plots of the other two angles cover its start.
    let [left, right, _, top] = extent(&picture, BEFORE);
    assert_near(left, -1.84, 0.08);
    assert_extent([0.0, right, 0.0, top], [0.0, 1.84, 0.0, -1.08]);
    // A steady turn is a straight line, with no break at 180 degrees.
    for (x, y, _) in picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 == [0xff, 0x4d, 0x6d, 255]) {
        assert_near((496.6 - f64::from(y)) / 102.4, (f64::from(x) - 20.5) / 471.0, 0.03);
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_window_follows_an_edit_a_break_and_a_mend() {
    let window = Window::open(&ball("one", "red", "0"));
    window.send("key End");
    window.shows("the red ball", |picture| is_at(picture, RED, pixel(1.0, 0.0)));
    window.folder.write("main.lua", ball("one", "blue", "0"));
    window.shows("the blue ball", |picture| is_at(picture, BLUE, pixel(1.0, 0.0)) && patch(picture, ALARM).0 == 0);

    window.folder.write("main.lua", "\n\nshot { colour = 1 }");
    let broken = window.until("the error", |state| state["error"].is_string());
    assert_says(broken["error"].as_str().unwrap(), &["main.lua:3", "colour"]);
    window.send("key Home");
    window.shows("the message over the ball", |picture| {
        is_at(picture, BLUE, pixel(-1.0, 0.0)) && patch(picture, ALARM).0 > 0
    });
    window.send("key space");
    window
        .until("the last good scene to play on", |state| state["t"].as_f64() > Some(0.2) && state["error"].is_string());

    window.send("key End");
    window.folder.write("main.lua", ball("one", "red", "1"));
    window.shows("the mended script", |picture| is_at(picture, RED, pixel(1.0, 1.0)) && patch(picture, ALARM).0 == 0);
    window.send("key g");
    window.shows("the ghost of the last good version", |picture| {
        let (count, [_, y]) = patch(picture, GHOST);
        count > 0 && (y - f64::from(CENTER[1])).abs() < 33.0
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_window_lives_through_a_broken_start_and_endless_loops() {
    let window = Window::open("shot { ] }");
    window.shows("the message", |picture| patch(picture, ALARM).0 > 0);
    window.folder.write("main.lua", ball("one", "red", "0"));
    window.until("a good load", |state| state["shot"] == "one");
    for (endless, key, time) in
        [("while true do end", "End", 2.0), ("(('a'):rep(200)):find(('a*'):rep(40) .. 'b')", "Home", 0.0)]
    {
        window.folder.write("main.lua", "shot { ] }");
        window.until("the error", |state| state["error"].is_string());
        window.folder.write("main.lua", format!("print 'looping'; {endless}"));
        window.run.err.saying("looping");
        window.until("the error to go while it runs", |state| state["error"].is_null());
        window.send(&format!("key {key}"));
        window.until("the key", |state| state["t"] == time && state["playing"] == false);
    }
    window.folder.write("main.lua", ball("one", "blue", "0"));
    window.shows("the next save", |picture| is_at(picture, BLUE, pixel(-1.0, 0.0)));
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_playhead_camera_shot_and_parameters_outlast_a_save() {
    let script =
        |color: &str| ball("one", "green", "0") + &ball("two", color, "param('height', 0, { min = -1, max = 1 })");
    let window = Window::open(&script("red"));
    window.send("key Down");
    window.scrub(0.8);
    assert_near(window.state()["t"].as_f64().unwrap(), 1.6, 1e-9);
    window.shows("the scrubbed frame", |picture| is_at(picture, RED, pixel(0.6, 0.0)));
    window.send("key Right Right Left");
    assert_near(window.state()["t"].as_f64().unwrap(), 1.64, 1e-9);

    window.pull("slider height", [103, 0]);
    window.send("key F9");
    window.until("the slider's end", |state| state["params"]["height"] == "1");
    window.press("param height");
    window.send("key 0 period 5 Return");
    window.shows("the typed height", |picture| is_at(picture, RED, pixel(0.64, 0.5)));

    window.send("keydown shift");
    window.drag([100, 400], [60, 430]);
    window.mouse("keyup shift");
    let [x, y] = pixel(0.64, 0.5);
    window.shows("the pan", |picture| is_at(picture, RED, [x - 40, y + 30]));
    window.folder.write("main.lua", ball("new", "green", "0") + &script("blue"));
    window.shows("the same view of the new version", |picture| is_at(picture, BLUE, [x - 40, y + 30]));

    // A value that the script no longer has a place for is no error.
    window.folder.write("main.lua", ball("two", "red", "0"));
    window.send("key 0");
    window.shows("the shot's own camera", |picture| {
        is_at(picture, RED, pixel(0.64, 0.0)) && patch(picture, ALARM).0 == 0
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_window_turns_zooms_resizes_exports_and_rests() {
    let window = Window::open(&ball("one", "red", "0"));
    window.send("key End");
    let area = |zoom: f64| std::f64::consts::PI * (0.125 * HALF_HEIGHT * zoom).powi(2);
    let has_area = |picture: &RgbaImage, zoom: f64| (patch(picture, RED).0 as f64 / area(zoom) - 1.0).abs() < 0.06;
    window.shows("the ball", |picture| has_area(picture, 1.0));
    window.send("key 3");
    window.shows("the back view", |picture| is_at(picture, RED, pixel(-1.0, 0.0)));
    window.drag([50, 500], [500, 500]);
    window.shows("half a turn", |picture| is_at(picture, RED, pixel(1.0, 0.0)));
    window.mouse("click 4");
    window.shows("one notch of zoom", |picture| has_area(picture, 1.12));

    window.send("key c");
    window.shows("both chat cards", |picture| {
        [[0x31, 0x33, 0x38], [255; 3]].iter().all(|&ground| patch(picture, ground).0 > 25_000)
    });
    window.send("key c 0 e");
    window.until("the export", |state| state["notice"].as_str().is_some_and(|notice| notice.starts_with("wrote")));
    window.folder.ok(&["render", "main.lua", "-o", "rendered.gif"]);
    assert_eq!(window.folder.read("out/one.gif"), window.folder.read("rendered.gif"));

    window.until("the notice to go", |state| state["notice"].is_null());
    assert_eq!(window.run.out.during(Duration::from_secs(1)), [""; 0], "paused, it draws nothing");
    for size in ["1 1", "300 100", "800 600"] {
        window.send(&format!("search --name Limber windowsize {size}"));
        window.until("a picture at the new size", |_| true);
    }
    window.send("key 0");
    let stage = |picture: &RgbaImage| image::imageops::crop_imm(picture, 0, 0, 584, 466).to_image();
    window.shows("the ball in a smaller stage", |picture| is_at(&stage(picture), RED, [292 + 102, 253]));
}
