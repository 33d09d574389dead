//! A full disk, a closed pipe, Ctrl+C and a kill leave earlier results whole; and no result replaces an input.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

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

#[test]
fn ctrl_c_leaves_no_trace_and_a_kill_only_a_hidden_one() {
    // A background job ignores Ctrl+C, and its children would inherit that. They do not inherit a handler.
    ctrlc::set_handler(|| std::process::exit(130)).unwrap();
    for (signal, status) in [("-INT", Some(130)), ("-KILL", None)] {
        let folder = Folder::with_script(ORBIT);
        folder.ok(&["render", "main.lua", "-o", "out/a.apng"]);
        let (before, deadline) = (results(&folder), Instant::now() + PATIENCE);
        let mut run =
            Running::start(&mut limber(&folder, &["render", "main.lua", "-o", "out/a.apng", "--duration", "600"]));
        while folder.path("out").read_dir().unwrap().count() == 1 {
            assert!(Instant::now() < deadline, "it never began to write");
            std::thread::sleep(Duration::from_millis(5));
        }
        assert!(
            Command::new("sh").args(["-c", &format!("kill {signal} {}", run.child.id())]).status().unwrap().success()
        );
        assert_eq!(run.child.wait().unwrap().code(), status);
        let mut after = results(&folder);
        after.retain(|name, _| signal == "-INT" || !name.starts_with(".limber-"));
        assert!(after == before, "{signal}");
    }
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
