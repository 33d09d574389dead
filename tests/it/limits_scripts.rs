//! What counts toward a script's work and memory, and what does not.

use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::{Folder, assert_says, error_of, printed, project_file};

/// Asks for more steps than a script may take, and so is refused before it starts.
const TOO_MUCH: &str = "table.move({}, 1, 4e9, 1)";

/// The message of a script that must be refused with 4 GB of address space.
#[track_caller]
fn capped_error(folder: &Folder) -> String {
    let output = folder.run_in_4_gb(&["info", "main.lua"]);
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{said:.400}");
    said
}

#[test]
fn the_limit_of_steps_cannot_be_caught() {
    for script in [
        format!("while true do pcall(function() {TOO_MUCH} end) end"),
        format!("while true do xpcall(function() {TOO_MUCH} end, function() while true do end end) end"),
        format!("while true do coroutine.resume(coroutine.create(function() {TOO_MUCH} end)) end"),
        "table.move({}, math.mininteger, math.maxinteger, 1)".to_owned(),
    ] {
        assert_says(&error_of(&format!("\n{script}")), &["main.lua:2:", "endless loop"]);
    }
    assert_eq!(printed("print(#(''):rep(math.maxinteger))"), "0");
    assert_eq!(printed("print(xpcall(error, function(word) return word .. '!' end, 'no', 0))"), "false\tno!");
}

#[test]
#[ignore = "runs each script to the limit"]
fn endless_loops_and_runaway_patterns_end_with_their_line() {
    for script in ["while true do end", "string.rep('a', 5000):find('.-.-.-.-.-.-.-b')"] {
        assert_says(&error_of(&format!("\n{script}")), &["main.lua:2:", "3000 million steps", "endless loop"]);
    }
}

#[test]
fn searches_give_what_lua_gives() {
    let script = r#"
        print(("hello world"):find("o w"))
        print(("a.b"):find(".", 1, true))
        print(("key = 12"):match("^(%a+)%s*=%s*(%d+)$", -8))
        print(("abc"):gsub("%w*", "<%0>"))
        print(("abc"):gsub("", "-", 2))
        print(string.find(12345, 34), ("abc"):find("b", 9))
        for word, at in ("one ^two"):gmatch("^(%a+)()", 2) do print(word, at) end
        print(select(2, pcall(string.find, "a", "[a")):match("malformed pattern"))
    "#;
    let wanted = "5\t7\n2\t2\nkey\t12\n<abc>\t1\n-a-bc\t2\n3\tnil\ntwo\t9\nmalformed pattern";
    assert_eq!(printed(script), wanted);
}

#[test]
fn a_search_that_is_never_reached_costs_nothing() {
    let script = "local text, runaway = 'b' .. ('a'):rep(200), ('a*'):rep(40) .. 'b'
        print(text:gmatch(runaway)(), text:match(runaway), select(2, text:gsub(runaway, '', 1)))";
    assert_eq!(printed(script), "b\tb\t1");
}

#[test]
#[ignore = "waits for 12 s"]
fn a_pause_is_not_work() {
    let folder = Folder::with_script("print 'started' for _ = 1, 2e8 do end shot {}");
    let mut run = Command::new(env!("CARGO_BIN_EXE_limber"));
    let mut run =
        run.arg("info").arg(folder.path("main.lua")).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(run.stderr.as_mut().unwrap(), &mut [0; 7]).unwrap();
    let signal = |name: &str| Command::new("sh").args(["-c", &format!("kill -{name} {}", run.id())]).status().unwrap();
    assert!(signal("STOP").success());
    std::thread::sleep(Duration::from_secs(12));
    assert!(signal("CONT").success());
    assert!(run.wait().unwrap().success());
}

#[test]
#[ignore = "fills 2 GB"]
fn whatever_is_built_counts_as_memory() {
    let setup = "local name, sway = ('x'):rep(1 << 20), spring { { { 0, 1 }, { 1, 2 } } }";
    let folder = Folder::new();
    // Each is 64 MB once it is read.
    image::RgbaImage::from_pixel(4096, 4096, [255; 4].into()).save(folder.path("0.png")).unwrap();
    for number in 1..40 {
        folder.write(&format!("{number}.png"), folder.read("0.png"));
    }
    for kept in [
        "prop { shape = sphere { radius = i } }",
        "spring { { { 0, name } } }",
        "clip { duration = 3600, tracks = { a = { rz = sway } } }",
        "shot { duration = 3600, circle { center = { 0, 0, 0 }, radius = sway } }",
        "import(i .. '.png')",
    ] {
        folder.write("main.lua", format!("{setup}\nlocal all = {{}} for i = 1, 1e9 do all[i] = {kept} end"));
        assert_says(&capped_error(&folder), &["main.lua:", "2048 MB"]);
    }
}

#[test]
fn what_is_dropped_does_not_count() {
    // Three gigabytes of copies, in a process that may hold half of that.
    let folder = Folder::with_script(
        "local name = ('x'):rep(1 << 20) for _ = 1, 3000 do spring { { { 0, name } } } end shot {}",
    );
    let output = folder.run_capped(&["info", "main.lua"]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
#[ignore = "fills 2 GB"]
fn a_batch_outlives_a_script_that_fills_the_memory() {
    let folder = Folder::new();
    folder.write("in/a.lua", "local all = {} for i = 1, 1e9 do all[i] = prop { shape = sphere { radius = i } } end");
    folder.write("in/b.lua", "shot { size = 16, prop { shape = box { size = 1 } } }");
    assert_eq!(folder.run_in_4_gb(&["batch", "in", "-o", "out"]).status.code(), Some(1));
    assert_says(&String::from_utf8(folder.read("out/report.json")).unwrap(), &["2048 MB", "b.gif"]);
}

#[test]
fn equal_characters_share_their_meshes() {
    // Each takes 3 MB by itself.
    let script = "local all = {} for i = 1, 80 do all[i] = require 'limber.humanoid' {} end shot {}";
    let output = Folder::with_script(script).run_after("ulimit -d 160000", &["info", "main.lua", "--jobs", "1"]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn an_instant_is_checked_like_any_shot() {
    for duration in ["1e-300", "1e-9", "1e-6", "1e-5", "2e-5", "1e-3"] {
        let script = format!(
            "shot {{ duration = {duration}, particles {{}}, actor {{ figure = require 'limber.humanoid' {{}},
              visible = {{ {{ 0, true }}, {{ 0.5, false }} }}, play = require('limber.emotes').wave }} }}"
        );
        let output = Folder::with_script(&script).run_capped(&["check", "main.lua"]);
        assert!(output.status.success(), "{duration}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn the_scripts_of_the_growth_benchmark_run() {
    let script = project_file("benches/peers/crowding.lua");
    for quantity in ["trail", "emitters", "props", "joints", "mascots", "layers", "next"] {
        let report = Folder::new().ok(&["info", &script, "--set", &format!("{quantity}=3")]);
        assert_says(&report, &["crowding"]);
    }
}
