//! The window on other keyboards, screens and window systems, and when its process is killed.

use std::process::Command;

use serde_json::Value;

use crate::preview_support::*;
use crate::reload_support::{Running, limber};
use crate::support::*;

const BALL: &str = "shot { duration = 2, camera = { view = 'front', height = 4, target = { 0, 0, 0 } }, style = 'flat',
  prop { shape = sphere { radius = param('size', 0.5, { min = 0.1, max = 2 }), color = 'red' } } }";
const WALKER: &str = "shot { actor { figure = require 'limber.humanoid' {} } }";
const RED: [u8; 3] = [255, 0, 0];

/// X11's codes for the keys that say P, Q, A and 3 on a US keyboard.
const KEY_P: u32 = 33;
const KEY_Q: u32 = 24;
const KEY_A: u32 = 38;
const KEY_3: u32 = 12;

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_russian_keyboard_goes_by_places() {
    let mut window = Window::open(WALKER);
    window.use_layout("ru");
    window.send(&format!("key {KEY_P}"));
    window.until("performing", |state| state["mode"] == "perform");
    window.send(&format!("key Control_L+{KEY_Q}"));
    assert!(window.run.child.wait().unwrap().success());
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_french_keyboard_goes_by_letters_and_has_its_digits() {
    let mut window = Window::open(&BALL.replace("prop { ", "prop { position = { 1, 0, 0 }, "));
    window.use_layout("fr");
    let before = patch(&window.shows("the ball", |picture| patch(picture, RED).0 > 0), RED).1;
    // The first says A here.
    window.mouse(&format!("key Control_L+{KEY_Q} {KEY_3}"));
    window.shows("another view", |picture| (patch(picture, RED).1[0] - before[0]).abs() > 20.0);
    window.send(&format!("key Control_L+{KEY_A}"));
    assert!(window.run.child.wait().unwrap().success());
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_dense_screen_has_larger_panels_and_a_finer_picture() {
    let window = Window::prepared(Folder::with_script(BALL), &["main.lua"], |command, _| {
        command.env("WINIT_X11_SCALE_FACTOR", "1.25");
    });
    let usual = Window::open(BALL);
    let [dense_place, place] = [&window, &usual].map(|window| window.place("ruler start"));
    assert_near(f64::from(dense_place[1]) / f64::from(place[1]), 1.25, 0.01);
    let [dense_area, area] =
        [&window, &usual].map(|window| patch(&window.shows("the ball", |picture| patch(picture, RED).0 > 0), RED).0);
    assert_near(dense_area as f64 / area as f64, 1.25 * 1.25, 0.03);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn edits_outlast_a_killed_process_until_they_are_kept() {
    let mut window = Window::open(BALL);
    window.pull("slider size", [200, 0]);
    window.run.child.kill().unwrap();
    assert_eq!(window.folder.read("main.lua"), BALL.as_bytes());

    let again = Folder::with_script(BALL);
    again.write(".main.lua.edits.json", window.folder.read(".main.lua.edits.json"));
    let window = Window::on(again, &["main.lua"]);
    window.says("are back");
    assert_eq!(window.keep("main.lua"), BALL.replace("0.5,", "2,"));
    assert!(!window.folder.path(".main.lua.edits.json").exists());
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_recording_outlasts_a_killed_process() {
    let mut window = Window::open(WALKER);
    window.send("key p r keydown w");
    window.until("three seconds", |state| state["recording"] == true && state["t"].as_f64() > Some(3.0));
    window.run.child.kill().unwrap();
    window.folder.write("play.lua", WALKER.replace("{} }", "{}, play = import 'takes/actor_001.take.json' }"));
    assert!(window.folder.json(&["info", "play.lua", "--json"])["shots"][0]["duration"].as_f64() >= Some(2.0));
}

#[test]
#[ignore = "needs Xvfb, xdotool and Weston"]
fn under_wayland_a_held_key_repeats_and_the_trace_is_all_json() {
    let server = ["-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp", "-terminate"];
    let server = Running::start(Command::new("Xvfb").args(server));
    let display = server.out.until("Xvfb", |number| Some(format!(":{number}")));
    let folder = Folder::with_script(BALL);
    let options =
        ["--backend=x11-backend.so", "--use-pixman", "--socket=own", "--width=1280", "--height=900", "--no-config"];
    let _weston = Running::start(
        Command::new("weston").args(options).env("DISPLAY", &display).env("XDG_RUNTIME_DIR", folder.path("")),
    );
    let deadline = std::time::Instant::now() + crate::reload_support::PATIENCE;
    while !folder.path("own").exists() {
        assert!(std::time::Instant::now() < deadline, "Weston did not start");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let mut command = limber(&folder, &["main.lua", "--trace"]);
    let run = Running::start(command.env_remove("DISPLAY").env("WAYLAND_DISPLAY", folder.path("own")));
    let until = |what: &str, test: &dyn Fn(&Value) -> bool| {
        run.out.until(what, |line| Some(serde_json::from_str::<Value>(line).expect(line)).filter(test))
    };
    let send = |commands: &str| {
        assert!(Command::new("xdotool").args(commands.split(' ')).env("DISPLAY", &display).status().unwrap().success())
    };
    until("playing", &|state| state["t"].as_f64() > Some(0.5));
    send("mousemove 640 450 key space Home");
    until("a pause", &|state| state["playing"] == false && state["t"] == 0.0);
    send("keydown Right");
    until("five steps", &|state| state["t"].as_f64() >= Some(0.2));
}
