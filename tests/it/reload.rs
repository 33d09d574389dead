//! Reloading, through `render --watch`. Each version of a script has its own background, so a picture says which it is of.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use image::RgbaImage;

use crate::reload_support::{Running, limber};
use crate::support::{Folder, assert_says, still};

const A_WHILE: Duration = Duration::from_millis(600);

fn version(number: u8) -> String {
    format!("shot {{ background = '#{number:02x}0000' }}")
}

struct Watch {
    run: Running,
    folder: Folder,
}

impl Watch {
    fn start(folder: Folder) -> Self {
        let arguments = ["render", "main.lua", "--watch", "--size", "32", "-o", "still.png"];
        Self { run: Running::start(&mut limber(&folder, &arguments)), folder }
    }

    fn started() -> Self {
        let watch = Self::start(Folder::with_script(&version(0)));
        watch.shows(0);
        watch
    }

    fn shown(&self) -> u8 {
        self.folder.picture("still.png")[(0, 0)][0]
    }

    #[track_caller]
    fn shows(&self, number: u8) {
        self.run.out.until(&format!("version {number}"), |_| (self.shown() == number).then_some(()));
    }

    #[track_caller]
    fn reloads(&self, number: u8) {
        self.folder.write("main.lua", version(number));
        self.shows(number);
    }

    /// Saves a script, and returns the picture once it is that of a render with nothing to reuse.
    #[track_caller]
    fn matches_a_fresh_render(&self, script: &str) -> RgbaImage {
        self.folder.write("main.lua", script);
        let fresh = still(script, &["--size", "32"]);
        self.run.out.until("the same picture", |_| (self.folder.picture("still.png") == fresh).then_some(()));
        fresh
    }
}

#[test]
fn ten_saves_of_each_kind_all_reload() {
    let watch = Watch::started();
    let (script, draft) = (watch.folder.path("main.lua"), watch.folder.path("main.lua~"));
    for number in 1..=30 {
        match (number - 1) / 10 {
            0 => fs::write(&script, version(number)),
            1 => fs::write(&draft, version(number)).and_then(|()| fs::rename(&draft, &script)),
            _ => fs::remove_file(&script).and_then(|()| fs::write(&script, version(number))),
        }
        .unwrap();
        watch.shows(number);
    }
}

#[test]
fn an_empty_file_never_blanks_the_picture() {
    let watch = Watch::started();
    watch.folder.write("main.lua", "");
    watch.run.err.saying("declares no shot");
    assert_eq!(watch.folder.picture("still.png")[(0, 0)].0, [0, 0, 0, 255]);
    watch.reloads(1);
}

#[test]
fn a_module_that_is_empty_for_a_moment_is_not_loaded() {
    let folder = Folder::with_script(
        "RED = 0; require 'part'; print('red', RED); shot { background = ('#%02x0000'):format(RED) }",
    );
    folder.write("part.lua", "RED = 1");
    let watch = Watch::start(folder);
    watch.shows(1);
    watch.folder.write("part.lua", "");
    std::thread::sleep(Duration::from_millis(30));
    watch.folder.write("part.lua", "RED = 2");
    watch.run.err.until("the new module", |line| {
        assert_ne!(line, "red\t0");
        (line == "red\t2").then_some(())
    });
}

#[test]
fn other_files_neither_trigger_nor_hold_up_a_reload() {
    let (watch, done) = (Watch::started(), AtomicBool::new(false));
    watch.run.out.during(A_WHILE);
    let log = watch.folder.path("build.lua");
    std::thread::scope(|scope| {
        // The writes go on until the reload has been seen, so one that waited for quiet would never come.
        scope.spawn(|| {
            let started = std::time::Instant::now();
            while !done.load(Ordering::Relaxed) && started.elapsed() < 2 * crate::reload_support::PATIENCE {
                fs::write(&log, "noise").unwrap();
                std::thread::sleep(Duration::from_micros(300));
            }
        });
        assert_eq!(watch.run.out.during(A_WHILE), [""; 0]);
        watch.reloads(1);
        done.store(true, Ordering::Relaxed);
    });
}

#[test]
fn a_script_that_starts_broken_or_missing_recovers() {
    let broken = Watch::start(Folder::with_script("\nshot { ] }"));
    assert_says(&broken.run.err.saying("error"), &["main.lua:2"]);
    broken.reloads(1);
    let missing = Watch::start(Folder::new());
    missing.run.err.saying("cannot read main.lua");
    missing.reloads(2);
}

// Under Wine, replacing a folder that is watched never returns.
#[cfg(unix)]
#[test]
fn a_required_file_is_watched_while_missing_or_broken_and_after_its_folder_is_replaced() {
    let watch = Watch::start(Folder::with_script("require 'deep.down.scene'"));
    watch.run.err.saying("cannot read");
    watch.folder.write("deep/down/scene.lua", "shot { ] }");
    watch.run.err.saying("scene.lua:1");
    watch.folder.write("deep/down/scene.lua", version(1));
    watch.shows(1);
    fs::remove_dir_all(watch.folder.path("deep")).unwrap();
    for number in [2, 3] {
        watch.folder.write("deep/down/scene.lua", version(number));
        watch.shows(number);
    }
}

#[test]
fn a_file_that_is_no_longer_required_is_no_longer_watched() {
    let folder = Folder::with_script("require 'scene'");
    folder.write("scene.lua", version(1));
    let watch = Watch::start(folder);
    watch.shows(1);
    watch.reloads(2);
    watch.run.out.during(A_WHILE);
    watch.folder.write("scene.lua", version(3));
    assert_eq!(watch.run.out.during(A_WHILE), [""; 0]);
}

#[cfg(unix)]
#[test]
fn the_target_of_a_link_is_watched() {
    let folder = Folder::new();
    folder.write("real/scene.lua", version(1));
    std::os::unix::fs::symlink("real/scene.lua", folder.path("main.lua")).unwrap();
    let watch = Watch::start(folder);
    watch.shows(1);
    watch.folder.write("real/scene.lua", version(2));
    watch.shows(2);
}

#[test]
fn an_import_is_read_again_when_it_changes() {
    let capture = |frames: usize| {
        let joints = "ROOT hips { OFFSET 0 0 0 CHANNELS 1 Zrotation End Site { OFFSET 0 1 0 } }";
        format!("HIERARCHY\n{joints}\nMOTION\nFrames: {frames}\nFrame Time: 1\n{}", "0\n".repeat(frames))
    };
    let script = "shot { background = ('#%02x0000'):format(import('walk.bvh').clips[1].duration) }";
    let watch = Watch::start(Folder::with_script(script));
    watch.run.err.saying("walk.bvh");
    for seconds in [2, 3] {
        watch.folder.write("walk.bvh", capture(usize::from(seconds) + 1));
        watch.shows(seconds);
        // A second load, late enough for the model to be kept.
        watch.run.out.during(Duration::from_millis(100));
        watch.folder.write("main.lua", script);
        watch.shows(seconds);
    }
}

#[test]
fn a_skin_that_is_reused_or_melted_again_looks_as_it_does_in_a_fresh_render() {
    let script = |radius: f64, color: &str| {
        let shapes =
            format!("sphere {{ radius = 1 }}, sphere {{ radius = {radius}, at = {{ 1, 0, 0 }}, color = '{color}' }}");
        format!("print('ran', {radius}, '{color}'); shot {{ prop {{ shape = skin {{ {shapes} }} }} }}")
    };
    let watch = Watch::start(Folder::new());
    for (radius, color) in [(0.5, "red"), (0.8, "red"), (0.8, "blue"), (0.5, "red")] {
        watch.matches_a_fresh_render(&script(radius, color));
    }
}

#[test]
fn a_mascot_that_is_reused_or_built_again_looks_as_it_does_in_a_fresh_render() {
    let bald = "local head = require 'limber.humanoid.head'; local add = head.add; \
        head.add = function(figure, character) character.hair = 'none'; return add(figure, character) end";
    let (watch, mut last) = (Watch::start(Folder::new()), None);
    for (patch, options, yaw) in
        [("", "", 0), ("", "", 40), ("", "colors = { top = 'red' }", 40), ("", "", 0), (bald, "", 0)]
    {
        let script = format!(
            "{patch}\nlocal figure = require 'limber.humanoid' {{ {options} }}
            shot {{ camera = {{ yaw = {yaw} }}, actor {{ figure = figure }} }}"
        );
        let fresh = watch.matches_a_fresh_render(&script);
        assert!(last.replace(fresh.clone()) != Some(fresh), "the edit changes nothing");
    }
}

#[test]
fn stock_emotes_that_are_reused_or_built_again_look_as_they_do_in_a_fresh_render() {
    let slack = "require('limber.acting').with = function() return {} end";
    let (watch, mut last) = (Watch::start(Folder::new()), None);
    for (patch, name) in [("", "wave"), ("", "bow"), (slack, "wave"), ("", "wave")] {
        let script = format!(
            "{patch}\nlocal emote = require('limber.emotes').{name}
            shot {{ duration = emote.duration, actor {{ figure = require 'limber.humanoid' {{}}, play = emote }} }}"
        );
        let fresh = watch.matches_a_fresh_render(&script);
        assert!(last.replace(fresh.clone()) != Some(fresh), "the edit changes nothing");
    }
}

#[test]
fn the_save_after_an_endless_loop_works() {
    let watch = Watch::started();
    let loops = [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "string.find(('a'):rep(200), ('a*'):rep(40) .. 'b')",
    ];
    for (number, endless) in (1..).zip(loops) {
        watch.folder.write("main.lua", format!("print 'loop {number}'\n{endless}"));
        watch.run.err.saying(&format!("loop {number}"));
        watch.reloads(number);
    }
    // Had a load waited for the one before, that one would have run out of time and said so.
    assert!(watch.run.err.during(Duration::ZERO).iter().all(|line| !line.contains("endless loop")));
}

#[test]
fn a_newer_save_stops_the_script_that_is_running() {
    let watch = Watch::started();
    watch.folder.write("main.lua", "while true do pcall(function() for _ = 1, 1e6 do end print 'still here' end) end");
    watch.run.err.saying("still here");
    watch.reloads(1);
    watch.run.err.during(A_WHILE);
    assert_eq!(watch.run.err.during(A_WHILE), [""; 0]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_newer_save_stops_a_runaway_pattern() {
    let watch = Watch::started();
    let script_threads = || {
        let threads = fs::read_dir(format!("/proc/{}/task", watch.run.child.id())).unwrap();
        let names = threads.filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("comm")).ok());
        names.filter(|name| name.trim() == "script").count()
    };
    let searches = ["find(pattern)", "match(pattern)", "gsub(pattern, '')", "gmatch(pattern)()"];
    for (number, search) in (1..).zip(searches) {
        let setup = "local text, pattern = ('a'):rep(200), ('a*'):rep(40) .. 'b'";
        watch.folder.write("main.lua", format!("{setup} print 'search {number}' text:{search}"));
        watch.run.err.saying(&format!("search {number}"));
        assert!(script_threads() > 0);
        watch.reloads(number);
        watch.run.err.during(A_WHILE);
        assert_eq!(script_threads(), 0, "{search}");
    }
}
