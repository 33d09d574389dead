//! A full disk, a closed pipe, a signal and a kill leave earlier results whole; and no result replaces an input or a link.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::formats_support::ORBIT;
use crate::reload_support::{PATIENCE, Running, limber};
use crate::support::{Folder, assert_says};

/// Every file in `out`, by name.
fn results(folder: &Folder) -> BTreeMap<String, Vec<u8>> {
    let names = folder.path("out").read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.map(|name| (name.clone(), folder.read(&format!("out/{name}")))).collect()
}

#[test]
fn a_full_disk_leaves_earlier_results_whole_and_no_litter() {
    for command in [
        "render -o out/a.gif",
        "render -o out/a.apng",
        "render -o out/a.webp",
        "render -o out/",
        "sheet -o out/a.png --godot",
        "filmstrip -o out/a.png",
        "export -o out/a.glb",
    ] {
        let (folder, mut arguments) = (Folder::with_script(ORBIT), command.split(' ').collect::<Vec<_>>());
        arguments.push("main.lua");
        folder.ok(&[&arguments[..], &["--size", "16"]].concat());
        let before = results(&folder);
        // A limit on the size of files makes writing fail part of the way, as a full disk does.
        let output = folder.run_after("trap '' XFSZ; ulimit -f 1", &arguments);
        assert_eq!(output.status.code(), Some(1), "{command}");
        assert_says(&String::from_utf8_lossy(&output.stderr), &["out/", "too large"]);
        assert!(results(&folder) == before, "{command}");
    }
}

#[test]
fn closed_pipes_lose_no_work() {
    let folder = Folder::with_script(&format!("print 'hello'\n{ORBIT}\nshot {{ name = 'second', size = 8 }}"));
    for command in ["render main.lua", "info main.lua", "sample main.lua --shot orbit --at 0", "completions bash"] {
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        let status =
            limber(&folder, &command.split(' ').collect::<Vec<_>>()).stdout(closed()).stderr(closed()).status();
        assert_eq!(status.unwrap().code(), Some(0), "{command}");
    }
    assert_eq!(results(&folder).into_keys().collect::<Vec<_>>(), ["orbit.gif", "second.gif"]);
}

fn hidden_files(folder: &Folder) -> Vec<String> {
    let entries = folder.path("out").read_dir().into_iter().flatten();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(".tmp")).collect()
}

/// Starts a long run on `main.lua` from a shell that has first run `setup`, and waits until it has begun to write.
fn start_writing(folder: &Folder, setup: &str, command: &str) -> Running {
    let before = hidden_files(folder).len();
    let mut shell = Command::new("sh");
    let line = format!("{setup}; exec \"$0\" {command} main.lua --duration 120 --fps 90 --jobs 1");
    let run = Running::start(shell.args(["-c", &line, env!("CARGO_BIN_EXE_limber")]).current_dir(folder.path("")));
    let deadline = Instant::now() + PATIENCE;
    while hidden_files(folder).len() == before {
        assert!(Instant::now() < deadline, "it never began to write");
        std::thread::sleep(Duration::from_millis(5));
    }
    run
}

fn signal(run: &Running, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", run.child.id())]).status().unwrap().success());
}

#[test]
fn a_signal_leaves_no_trace_and_a_kill_only_a_hidden_one() {
    // A background job ignores Ctrl+C and `nohup` a hang-up, and children would inherit that, but not a handler.
    for number in [SIGINT, SIGHUP] {
        signal_hook::flag::register_conditional_default(number, Arc::new(true.into())).unwrap();
    }
    for command in ["render -o out/a.apng", "render -o out/"] {
        for (name, status) in [("INT", 130), ("TERM", 143), ("HUP", 129), ("KILL", 137)] {
            let folder = Folder::with_script(ORBIT);
            folder.ok(&command.split(' ').chain(["main.lua", "--size", "8"]).collect::<Vec<_>>());
            let before = results(&folder);
            let mut run = start_writing(&folder, ":", command);
            signal(&run, name);
            let ended = run.child.wait().unwrap();
            assert_eq!(ended.code().or(ended.signal().map(|number| 128 + number)), Some(status));
            let mut after = results(&folder);
            after.retain(|file, _| name != "KILL" || !file.starts_with(".limber-"));
            assert!(after == before, "{command} {name}");
        }
    }
}

#[test]
fn a_signal_that_is_ignored_stays_ignored_and_the_others_still_clean_up() {
    let folder = Folder::with_script(ORBIT);
    let mut run = start_writing(&folder, "trap '' HUP INT", "render -o out/");
    ["HUP", "INT", "TERM"].iter().for_each(|name| signal(&run, name));
    assert_eq!(run.child.wait().unwrap().signal(), Some(SIGTERM));
    assert!(results(&folder).is_empty());
}

#[test]
fn the_next_run_sweeps_what_a_killed_one_left_and_nothing_else() {
    for command in ["batch -o out/{shot}.apng", "render -o out/"] {
        let folder = Folder::with_script(ORBIT);
        let again: Vec<&str> = command.split(' ').chain(["main.lua", "--size", "8"]).collect();
        folder.write("out/.limber-mine.tmp", "the user's");
        drop(start_writing(&folder, ":", "render -o out/other.apng"));
        let of_others = BTreeSet::from_iter(hidden_files(&folder));

        let run = start_writing(&folder, ":", command);
        signal(&run, "STOP");
        let in_use = hidden_files(&folder);
        folder.ok(&again);
        assert!(in_use.iter().all(|name| folder.path("out").join(name).exists()), "{command}");
        drop(run);
        folder.ok(&again);
        assert_eq!(BTreeSet::from_iter(hidden_files(&folder)), of_others, "{command}");
    }
}

#[test]
fn a_result_is_written_through_a_link() {
    let folder = Folder::with_script(ORBIT);
    let link = |target: &str, name: &str| std::os::unix::fs::symlink(target, folder.path(name)).unwrap();
    for (command, name, start) in
        [("render", "a.gif", &b"GIF"[..]), ("sheet", "b.png", b"\x89PNG"), ("export", "c.glb", b"glTF")]
    {
        folder.write(&format!("site/{name}"), "old");
        link(name, &format!("site/latest-{name}"));
        link(&format!("site/latest-{name}"), name);
        // The second time, the links lead to a file that is not there.
        for _ in 0..2 {
            folder.ok(&[command, "main.lua", "--size", "8", "-o", name]);
            assert!(folder.path(name).is_symlink() && folder.read(&format!("site/{name}")).starts_with(start));
            std::fs::remove_file(folder.path(&format!("site/{name}"))).unwrap();
        }
    }
    link("circle.gif", "circle.gif");
    assert_says(&folder.fails(&["render", "main.lua", "-o", "circle.gif"]), &["circle.gif", "lead in a circle"]);
    link("main.lua", "script.gif");
    assert_says(&folder.fails(&["render", "main.lua", "-o", "script.gif"]), &["one of the inputs"]);
    assert!(Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
    link("pipe", "pipe.gif");
    assert_says(&folder.fails(&["render", "main.lua", "-o", "pipe.gif"]), &["not a regular file"]);
}

#[test]
fn no_result_replaces_an_input() {
    let folder = Folder::with_script(ORBIT);
    folder.ok(&["render", "main.lua", "-o", "art/0001.png"]);
    std::os::unix::fs::symlink("art", folder.path("link")).unwrap();
    folder.write("main.lua", "shot { name = '0001', duration = 1, actor { figure = import 'art/0001.png' } }");
    let drawing = folder.read("art/0001.png");
    for command in [
        "render -o art/0001.png",
        "render -o new/../art/0001.png",
        "render -o link/0001.png",
        "render -o art/",
        "sheet -o art/0001.png",
        "filmstrip -o art/0001.png",
        "batch --format png -o art/{shot}.png",
    ] {
        assert_says(&folder.fails(&command.split(' ').chain(["main.lua"]).collect::<Vec<_>>()), &["one of the inputs"]);
        assert!(folder.read("art/0001.png") == drawing, "{command}");
    }
}
