//! Times the real window: from a save or a drag to new pixels, each frame with overlays on, and its use of CPU when paused.
//!
//! Run with `cargo bench --bench preview`, or with no display, `xvfb-run -s '-screen 0 1280x900x24'` before that.
//! The mouse is moved by xdotool.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::Value;

const SAVES: u32 = 30;
const FRAMES: usize = 600;
/// Between saves, as when somebody types.
const PAUSE: Duration = Duration::from_millis(400);

fn mascot(wave_start: f64, legs: f64) -> String {
    format!(
        r#"local humanoid, emotes, gait = require "limber.humanoid", require "limber.emotes", require "limber.gait"
        shot {{
          duration = 3,
          actor {{
            figure = humanoid {{ legs = {legs} }},
            play = gait.walk {{}},
            layers = {{ {{ emotes.wave, start = {wave_start} }} }},
          }},
        }}"#
    )
}

const JUMP: &str = r#"shot { actor { figure = require "limber.humanoid" {}, play = emote { poses = {
  { 0, {} },
  { 0.6, { body = { lift = -0.2, tilt = 12 }, arm_LR = { rx = 35 }, face = "determined" } },
  { 1.2, { body = { lift = 0.5 }, arm_LR = { rz = 115 }, leg_LR = { rz = 25 }, face = "joy" } },
  { 1.6, {} },
} } } }"#;

struct Preview {
    child: Child,
    /// Each picture's trace, with when it was on the display.
    pictures: Receiver<(Instant, Value)>,
}

impl Preview {
    fn open(script: &Path, text: &str, arguments: &[&str]) -> Self {
        std::fs::write(script, text).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_limber"));
        let mut child =
            command.args(["preview", "--trace"]).arg(script).args(arguments).stdout(Stdio::piped()).spawn().unwrap();
        let (lines, (sender, pictures)) = (BufReader::new(child.stdout.take().unwrap()).lines(), mpsc::channel());
        let timed = |line: String| (Instant::now(), serde_json::from_str(&line).unwrap());
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(timed(line))));
        let preview = Self { child, pictures };
        preview.load_after(0);
        std::thread::sleep(Duration::from_secs(1));
        preview
    }

    /// When the first picture of a later load was shown, and that load's number.
    fn load_after(&self, number: u64) -> (Instant, u64) {
        let (shown, trace) =
            self.pictures.iter().find(|(_, trace)| trace["loads"].as_u64() > Some(number)).expect("a window");
        assert!(trace["error"].is_null(), "{}", trace["error"]);
        (shown, trace["loads"].as_u64().unwrap())
    }

    /// Seconds of CPU so far, on Linux.
    fn cpu(&self) -> Option<f64> {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.child.id())).ok()?.flatten();
        let spent = |thread: std::fs::DirEntry| {
            std::fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse::<f64>().ok()
        };
        Some(threads.filter_map(spent).sum::<f64>() / 1e9)
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn report(what: &str, mut milliseconds: Vec<f64>, target: f64) {
    milliseconds.sort_by(f64::total_cmp);
    let [best, median, high] = [0, 50, 95].map(|percent| milliseconds[(milliseconds.len() - 1) * percent / 100]);
    println!("{what:<34} best {best:6.1}  median {median:6.1}  95th {high:6.1} ms   (target {target})");
}

fn saves(script: &Path, version: impl Fn(f64) -> String) -> Vec<f64> {
    let (preview, mut load) = (Preview::open(script, &version(0.0), &[]), 1);
    let save = |number: u32| {
        let (text, saved) = (version(f64::from(number) / 100.0), Instant::now());
        std::fs::write(script, text).unwrap();
        let shown;
        (shown, load) = preview.load_after(load);
        std::thread::sleep(PAUSE);
        (shown - saved).as_secs_f64() * 1e3
    };
    (1..=SAVES).map(save).collect()
}

fn frames(script: &Path, overlays: &str) -> Vec<f64> {
    let preview = Preview::open(script, &mascot(0.5, 1.0), &["--overlay", overlays]);
    // The ghost needs a version before.
    std::fs::write(script, mascot(0.7, 1.0)).unwrap();
    preview.load_after(1);
    std::thread::sleep(Duration::from_secs(1));
    preview.pictures.try_iter().for_each(drop);
    preview.pictures.iter().take(FRAMES).map(|(_, trace)| trace["milliseconds"].as_f64().unwrap()).collect()
}

fn xdotool(commands: &str) {
    assert!(Command::new("xdotool").args(commands.split(' ')).status().expect("xdotool").success());
}

/// From before the mouse is moved to the first picture in which what it holds has moved. `keys` are pressed first.
fn drags(script: &Path, keys: &str, thing: &str, way: [i64; 2]) -> Vec<f64> {
    let preview = Preview::open(script, JUMP, &[]);
    xdotool("search --name Limber mousemove --window %1 300 20");
    xdotool(&format!("key {keys}"));
    let latest = || {
        std::thread::sleep(PAUSE);
        preview.pictures.try_iter().last().map(|(_, trace)| trace["places"][thing].clone())
    };
    let mut place = latest().unwrap();
    xdotool(&format!("search --name Limber mousemove --window %1 {} {} sleep 0.1 mousedown 1", place[0], place[1]));
    let pull = |step: u32| {
        place = latest().unwrap_or(place.take());
        let (sign, moved) = (if step.is_multiple_of(2) { 1 } else { -1 }, Instant::now());
        xdotool(&format!("mousemove_relative -- {} {}", sign * way[0] + i64::from(step == 0) * way[0], sign * way[1]));
        let (shown, trace) = preview.pictures.iter().find(|(_, trace)| trace["places"][thing] != place).unwrap();
        place = trace["places"][thing].clone();
        (shown - moved).as_secs_f64() * 1e3
    };
    let times = (0..SAVES).map(pull).collect();
    xdotool("mouseup 1");
    times
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let script = &folder.path().join("main.lua");
    report("save to pixels, motion edited", saves(script, |edit| mascot(0.5 + edit, 1.0)), 50.0);
    report("save to pixels, body meshed again", saves(script, |edit| mascot(0.5, 1.0 + edit)), 50.0);
    report("drag to pixels, a key", drags(script, "space u", "key 2 of all", [30, 0]), 33.0);
    report("drag to pixels, the pelvis", drags(script, "Home j", "handle pelvis", [0, 20]), 33.0);
    report("frame, curve editor open", frames(script, "curves"), 16.0);
    report("frame, five overlays of lines", frames(script, "bones,reach,targets,contacts,trails"), 16.7);
    report("frame, all eight overlays", frames(script, "bones,reach,targets,contacts,trails,onion,ghost,curves"), 16.7);

    // A shot of no length has nothing to play, as one that is paused has not.
    let preview = Preview::open(script, "shot { actor { figure = require 'limber.humanoid' {} } }", &[]);
    std::thread::sleep(Duration::from_secs(2));
    let before = preview.cpu();
    std::thread::sleep(Duration::from_secs(5));
    if let Some((before, after)) = before.zip(preview.cpu()) {
        println!("{:<34} {:.2}% of a core", "idle", (after - before) / 5.0 * 100.0);
    }
    if let Ok(load) = std::fs::read_to_string("/proc/loadavg") {
        println!("{:<34} {}", "the machine's load", load.split(' ').next().unwrap_or_default());
    }
}
