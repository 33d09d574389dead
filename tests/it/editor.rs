//! Editing keys, parameters, the camera and rigs in the window, and what Ctrl+S then writes.

use std::io::Cursor;
use std::time::Duration;

use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;
use proptest::prelude::*;

use crate::preview_support::{FRONT, Window};
use crate::support::{Folder, assert_near, assert_says};

/// A ball whose turn has keys at 0, 1 and 2 seconds.
const KEYS: &str = "{ { 0, 0 }, { 1, 40 }, { 2, 0 } }";

fn ball(keys: &str) -> String {
    format!(
        "-- Café: 1, 40\nlocal size = param('size', 0.5, {{ min = 0, max = 2 }})\nshot {{ name = 'one', {FRONT},\n  \
         prop {{ name = 'ball', shape = sphere {{ radius = size, color = param('tint', 'red') }},\n    rz = {keys}, -- mine\n}} }}\n"
    )
}

impl Window {
    /// The pixels across the lanes of a share of the shot.
    fn across(&self, share: f64) -> i32 {
        self.ruler(share)[0] - self.ruler(0.0)[0]
    }

    fn exported(&self) -> Vec<u8> {
        self.mouse("key e");
        self.says("wrote");
        self.folder.read("out/one.gif")
    }

    fn rendered(&self) -> Vec<u8> {
        self.folder.ok(&["render", "main.lua", "-o", "rendered.gif"]);
        self.folder.read("rendered.gif")
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_dragged_key_changes_its_number_and_no_other_byte() {
    let utf16 =
        |text: String| Vec::from_iter("\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes));
    let latin = |text: String| Vec::from_iter(text.chars().map(|letter| letter as u8));
    for encode in [&utf16 as &dyn Fn(String) -> Vec<u8>, &latin] {
        let saved = |keys: &str| encode(ball(keys).replace('\n', "\r\n"));
        let folder = Folder::with_script("");
        folder.write("main.lua", saved(KEYS));
        let window = Window::on(folder, &["main.lua"]);
        window.pull("key 2 of all", [window.across(0.1) + 3, 0]);
        assert_eq!(window.state()["edited"], true);
        assert_eq!(window.folder.read("main.lua"), saved(KEYS));
        window.keep("main.lua");
        assert_eq!(window.folder.read("main.lua"), saved(&KEYS.replace("{ 1,", "{ 1.2,")));
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn keys_are_added_eased_scaled_and_deleted_and_stay_in_order() {
    let window = Window::open(&ball(KEYS));
    window.scrub(0.2);
    window.send("key Insert");
    assert_eq!(window.keep("main.lua"), ball("{ { 0, 0 }, { 0.4, 16 }, { 1, 40 }, { 2, 0 } }"));
    window.pull("key 2 of all", [window.across(0.7), 0]);
    window.press("ease of the keys");
    window.press("in_out");
    assert_eq!(window.keep("main.lua"), ball("{ { 0, 0 }, { 0.96, 16, ease = \"in_out\" }, { 1, 40 }, { 2, 0 } }"));
    window.press("key 2 of all");
    window.send("key Delete");
    assert_eq!(window.keep("main.lua"), ball(KEYS));
    window.send("key d ctrl+a");
    window.pull("last end", [-window.across(0.4), 0]);
    assert_eq!(window.keep("main.lua"), ball("{ { 0, 0 }, { 0.6, 40 }, { 1.2, 0 } }"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_dragged_handle_becomes_an_ease_or_a_tangent() {
    let window = Window::open(&ball(KEYS));
    window.send("key u");
    window.press("dot 1 of rz");
    // To halfway between the keys, and level with the first.
    let [[left, low], [right, high]] = ["dot 1 of rz", "dot 2 of rz"].map(|dot| window.place(dot));
    window.drag(window.place("out handle"), [(left + right) / 2, low]);
    window.mouse("mouseup 1");
    let text = window.keep("main.lua");
    let numbers = |text: &str, field: &str| -> Vec<f64> {
        let list = text.split(field).nth(1).unwrap().split('}').next().unwrap();
        list.split(',').map(|number| number.trim().parse().unwrap()).collect()
    };
    numbers(&text, "{ 0, 0, ease = {")
        .into_iter()
        .zip([0.5, 0.0, 0.67, 0.67])
        .for_each(|(got, wanted)| assert_near(got, wanted, 0.015));

    window.folder.write("main.lua", ball(&KEYS.replacen("{ ", "{ interpolate = 'bezier', ", 1)));
    window.until("the load", |state| state["places"]["out handle"].is_null());
    window.press("dot 2 of rz");
    window.drag(window.place("out handle"), [right + (right - left) / 2, (low + high) / 2]);
    window.mouse("mouseup 1");
    let handle = numbers(&window.keep("main.lua"), "{ 1, 40, handle = {");
    assert_near(handle[0], 0.5, 0.01);
    assert_near(handle[1], -20.0, 0.7);
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn an_edit_by_hand_outlasts_saving_and_undoing() {
    let window = Window::open(&ball(KEYS));
    window.pull("key 2 of all", [window.across(0.1), 0]);
    window.pull("key 3 of all", [-window.across(0.1), 0]);
    let by_hand = |keys: &str| format!("-- by hand\n{}", ball(keys));
    window.folder.write("main.lua", by_hand("{ { 0, 0 }, { 1, 40 }, { 3, 0 } }"));
    assert_says(&window.says("no longer apply"), &["2 to 1.8", "main.lua:5"]);
    assert_eq!(window.keep("main.lua"), by_hand("{ { 0, 0 }, { 1.2, 40 }, { 3, 0 } }"));
    window.send("key ctrl+z ctrl+z");
    assert_eq!(window.keep("main.lua"), by_hand("{ { 0, 0 }, { 1, 40 }, { 3, 0 } }"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_computed_key_and_a_stock_one_are_locked_and_say_where_they_are() {
    let window = Window::open(&ball("{ { 0, 0 }, { 0.5 * 2, 40 }, { 2, 0 } }"));
    let tip = |share: f64| {
        window.mouse(&format!("mousemove {} {}", window.ruler(share)[0], window.ruler(0.0)[1] + 19));
        window.state()["tip"].as_str().unwrap_or_default().to_owned()
    };
    assert_says(&tip(0.5), &["locked", "main.lua:5"]);
    assert!(window.state()["places"]["key 2 of all"].is_null());
    window.folder.write(
        "main.lua",
        "shot { name = 'two', actor { figure = require 'limber.humanoid' {}, play = require('limber.emotes').wave } }",
    );
    window.until("the load", |state| state["shot"] == "two");
    assert_says(&tip(0.0), &["locked", "limber/emotes", ".lua:"]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn parameters_and_the_view_are_kept_and_quitting_asks_first() {
    let mut window =
        Window::on(Folder::with_script(&ball(KEYS)), &["main.lua", "--set", "size=0.75", "--set", "tint=teal"]);
    window.press("reset tint");
    window.send("key ctrl+q");
    window.press("Cancel");
    assert_eq!(window.keep("main.lua"), ball(KEYS).replace("0.5,", "0.75,"));

    // From behind.
    window.drag([50, 500], [500, 500]);
    window.mouse("mouseup 1");
    let through_view = window.exported();
    window.send("key v ctrl+q");
    window.press("Cancel");
    assert_says(&window.keep("main.lua"), &["camera = { eye = { 0, 0, -", "height = 4 }"]);
    assert_eq!(through_view.len() / 100, window.rendered().len() / 100);

    window.pull("slider size", [200, 0]);
    window.send("key ctrl+q");
    let [x, y] = window.place("Keep and quit");
    window.send(&format!("mousemove {x} {y} click 1"));
    assert!(window.run.child.wait().unwrap().success());
    assert_says(&String::from_utf8_lossy(&window.folder.read("main.lua")), &["param('size', 2, "]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_click_of_no_length_counts_even_in_a_narrow_window() {
    let window = Window::open(&ball(KEYS));
    window.send("search --name Limber windowsize 400 500");
    window.until("the narrow layout", |state| state["places"]["Panel"].is_array());
    let [x, y] = window.place("play");
    window.mouse(&format!("mousemove {x} {y}"));
    for is_playing in [false, true, false] {
        window.run.out.during(Duration::from_millis(100));
        window.send("click --delay 0 1");
        window.until("the click", |state| state["playing"] == is_playing);
    }
    let places = window.state()["places"].take();
    assert!(places.as_object().unwrap().values().all(|at| (0..400).contains(&at[0].as_i64().unwrap())), "{places}");
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_picture_opens_with_joints_to_drag_and_its_script_is_written() {
    let folder = Folder::with_script(
        "shot { size = 256, camera = 'front', actor { figure = require 'limber.humanoid' {}, play = emote { poses = { { 0, { arm_LR = { rz = 60 } } } } } } }",
    );
    folder.ok(&["render", "main.lua", "-o", "hero.png"]);
    let found: serde_json::Value = serde_json::from_slice(&folder.run(&["rig", "hero.png", "--json"]).stdout).unwrap();
    let point = |role: &str| [0, 1].map(|axis| found["joints"][role][axis].as_f64().unwrap());
    let window = Window::on(folder, &["hero.png"]);
    let [wrist, head] = ["wrist_L", "head"].map(|role| window.place(&format!("joint {role}")));
    let scale = (point("wrist_L")[0] - point("head")[0]) / f64::from(wrist[0] - head[0]);
    window.pull("joint wrist_L", [-12, -9]);
    assert!(!window.folder.path("hero.lua").exists());
    let text = window.keep("hero.lua");
    let written = text.split("wrist_L = { ").nth(1).unwrap().split(" }").next().unwrap();
    for ((written, before), pixels) in written.split(", ").zip(point("wrist_L")).zip([-12.0, -9.0]) {
        assert_near(written.parse().unwrap(), before + pixels * scale, 0.3);
    }
    assert_says(&text, &[&format!("head = {{ {}, {} }}", point("head")[0], point("head")[1])]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn an_export_has_the_platform_the_hidden_parts_and_the_take_that_were_chosen() {
    let script = |fields: &str| {
        format!(
            "require('limber.reuse').coarseness = 1
            shot {{ name = 'one', size = 48, duration = 0.2, actor {{ figure = require 'limber.humanoid' {{}}, {fields} }} }}"
        )
    };
    let window = Window::open(&script(""));
    window.press("Outliner");
    let places = window.state()["places"].take();
    let part = places.as_object().unwrap().keys().find_map(|name| name.strip_prefix("part ")).unwrap();
    for name in [&format!("part {part}"), "Controls", "Export", "discord", "Write the file"] {
        window.press(name);
    }
    assert_says(&window.says("wrote"), &["of 262 kB"]);
    window.folder.write("hidden.lua", script(&format!("hide = '{part}'")));
    window.folder.ok(&["render", "hidden.lua", "--for", "discord", "-o", "hidden.gif"]);
    assert!(window.folder.read("out/one.gif") == window.folder.read("hidden.gif"));

    window.send("key Escape p r keydown w sleep 1 keyup w key r");
    window.press("actor_001.take.json");
    let gif = window.exported();
    let frames = GifDecoder::new(Cursor::new(gif)).unwrap().into_frames().count();
    assert!(frames > 15, "a second of walking has more frames than the shot's five: {frames}");
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn playing_stays_inside_a_looped_range() {
    let window = Window::open(&ball(KEYS));
    window.mouse("keydown shift");
    window.drag(window.ruler(0.5), window.ruler(0.6));
    window.mouse("mouseup 1 keyup shift");
    for _ in 0..8 {
        assert_near(window.state()["t"].as_f64().unwrap(), 1.1, 0.11);
    }
}

const BUSY: &str = "
local arm = skeleton { limbs = { limb = { 'a', 'b', 'c' } }, { 'a' }, { 'b', parent = 'a', offset = { 1, 0, 0 } },
  { 'c', parent = 'b', offset = { 0.8, 0, 0 } }, { 'd', parent = 'c', offset = { 0.3, 0, 0 } } }
local bent = { limb = { rz = 40, stretch = 0.5 } } -- used twice
local wave = emote { poses = { { 0, {} }, { 0.3, bent, ease = 'out' }; { .6, { c = { rz = -3e1 } } }, { 0.9, bent } } }
local sway = clip { speed = 2, tracks = { c = { rz = { interpolate = 'bezier',
  { 0, 0 }, -- {
  { 1, 25 }, { 1 + 1, -10 }
} } } }
shot { name = 'one', size = 64, overlays = { 'bones' }, actor { figure = arm, play = wave, layers = { { sway, start = 0.1 } },
  position = { { 0, { 0, 0, 0 } }, { 1, { param('far', 0.5), 0.2, 0 } } } } }";

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, max_shrink_iters: 0, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    #[ignore = "needs Xvfb, xdotool and ImageMagick"]
    fn after_any_edits_the_saved_script_gives_the_frames_that_were_on_screen(
        steps in prop::collection::vec((any::<prop::sample::Index>(), -60..60i32, -40..40i32, 0..10usize), 12),
    ) {
        let window = Window::open(BUSY);
        window.send("key j u");
        for (thing, right, down, key) in steps {
            let places = window.state()["places"].take();
            let is_dragged = |name: &&String| ["key ", "dot ", "handle", "slider", " end", "row "].iter().any(|kind| name.contains(kind));
            let names: Vec<&String> = places.as_object().unwrap().keys().filter(is_dragged).collect();
            let [x, y]: [i32; 2] = serde_json::from_value(places[thing.get(&names).as_str()].clone()).unwrap();
            window.drag([x, y], [(x + right).clamp(0, 959), (y + down).clamp(0, 719)]);
            window.mouse("mouseup 1");
            let keys = ["Delete", "Insert", "ctrl+z", "ctrl+m", "ctrl+a", "ctrl+c", "ctrl+v", "Right", "ctrl+s", "F9"];
            window.mouse(&format!("key {}", keys[key]));
        }
        window.send("key 0");
        let on_screen = window.exported();
        let text = window.keep("main.lua");
        prop_assert!(on_screen == window.rendered(), "{}", text);
        assert_says(&text, &["-- used twice", "-- {", "1 + 1"]);
    }
}
