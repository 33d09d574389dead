//! What a batch remembers of its inputs, and what it does with the files that are in its folder already.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use image::RgbaImage;
use serde_json::{Value, json};

use crate::reload_support::limber;
use crate::support::{Folder, assert_says, project_file};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn square(color: &str) -> String {
    format!("shot {{ name = 's', size = 16, prop {{ shape = box {{ size = 1, unlit = true, color = {color} }} }} }}")
}

fn middle(folder: &Folder, name: &str) -> [u8; 4] {
    folder.picture(name)[(8, 8)].0
}

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

/// Each result's file and status. The counts must agree with them.
fn listed(folder: &Folder, name: &str) -> Value {
    let report: Value = serde_json::from_slice(&folder.read(name)).unwrap();
    let results = report["results"].as_array().unwrap();
    for status in ["written", "unchanged", "failed", "earlier"] {
        assert_eq!(report[status], results.iter().filter(|result| result["status"] == status).count());
    }
    results.iter().map(|result| json!([result["file"], result["status"]])).collect()
}

#[test]
fn an_edit_during_a_batch_is_remembered_as_what_was_rendered() {
    let arguments = ["batch", "a.lua", "z.lua", "--jobs", "1"];
    for (edit_is_undone, color, status) in [(true, RED, "written"), (false, BLUE, "unchanged")] {
        let folder = Folder::new();
        // It prints more than a pipe holds, so the batch waits in it until the test reads on.
        folder.write("a.lua", format!("print 'loading' print(('x'):rep(1 << 21)) {}", square("'lime'")));
        folder.write("z.lua", square("require 'color'"));
        folder.write("color.lua", "return 'red'");
        let mut batch = limber(&folder, &arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(batch.stderr.take().unwrap()).lines().map(Result::unwrap);
        // The second load comes after all files have been read for the plan.
        lines.by_ref().filter(|line| line == "loading").nth(1).unwrap();
        folder.write("color.lua", "return 'blue'");
        assert_eq!(lines.filter(|line| line.contains("changed while the batch ran")).count(), 1);
        assert!(batch.wait().unwrap().success());
        assert_eq!(middle(&folder, "out/z/s.gif"), BLUE);

        if edit_is_undone {
            folder.write("color.lua", "return 'red'");
        }
        folder.ok(&arguments);
        assert_eq!(middle(&folder, "out/z/s.gif"), color);
        assert_eq!(listed(&folder, "out/report.json"), json!([["a.lua", "unchanged"], ["z.lua", status]]));
    }
}

#[test]
fn the_listing_of_a_folder_of_layers_is_an_input() {
    let folder = Folder::with_script("shot { name = 's', size = 16, actor { figure = drawing { 'layers' } } }");
    let paint = |name: &str, color| RgbaImage::from_pixel(8, 8, image::Rgba(color)).save(folder.path(name)).unwrap();
    let expect = |status: &str, color| {
        folder.ok(&["batch", "main.lua"]);
        assert_eq!(listed(&folder, "out/report.json"), json!([["main.lua", status]]));
        assert_eq!(middle(&folder, "out/main/s.gif"), color);
    };
    std::fs::create_dir(folder.path("layers")).unwrap();
    paint("layers/1 body.png", RED);
    expect("written", RED);
    folder.write("layers/.DS_Store", "a file manager's");
    expect("unchanged", RED);
    paint("layers/2 coat.png", BLUE);
    expect("written", BLUE);
    // The same bytes in the same order, and only a name differs.
    std::fs::rename(folder.path("layers/2 coat.png"), folder.path("layers/2 cape.png")).unwrap();
    expect("written", BLUE);
    std::fs::remove_file(folder.path("layers/2 cape.png")).unwrap();
    expect("written", RED);
}

#[test]
fn a_users_own_page_and_report_are_kept() {
    let folder = Folder::with_script(&square("'red'"));
    let own = [("out/index.html", "<!doctype html><title>Mine</title>"), ("out/report.json", r#"{"results":[]}"#)];
    own.iter().for_each(|(name, contents)| folder.write(name, contents));
    for status in ["written", "unchanged"] {
        let output = folder.run(&["batch", "main.lua"]);
        assert!(output.status.success());
        assert_says(&String::from_utf8_lossy(&output.stdout), &["limber-report.json", "limber-index.html"]);
        assert_says(&String::from_utf8_lossy(&output.stderr), &["index.html is not Limber's own"]);
        assert_eq!(listed(&folder, "out/limber-report.json"), json!([["main.lua", status]]));
        assert_says(&text(&folder, "out/limber-index.html"), &["main/s.gif"]);
        own.iter().for_each(|(name, contents)| assert_eq!(text(&folder, name), *contents));
    }

    folder.write("out/limber-index.html", "mine too");
    folder.write("main.lua", square("'blue'"));
    assert_says(&folder.fails(&["batch", "main.lua"]), &["limber-index.html", "another folder"]);
    assert_eq!(text(&folder, "out/limber-index.html"), "mine too");
    assert_eq!(middle(&folder, "out/main/s.gif"), RED, "it stops before any work");
}

#[test]
fn a_report_keeps_earlier_batches_for_as_long_as_they_are_true() {
    let folder = Folder::new();
    folder.write("a.lua", square("'red'"));
    folder.write("b.lua", square("'blue'"));
    folder.write("bad.lua", "shot { duraton = 1 }");
    folder.fails(&["batch", "a.lua", "bad.lua"]);
    folder.ok(&["batch", "b.lua"]);
    let expected = json!([["b.lua", "written"], ["a.lua", "earlier"], ["bad.lua", "earlier"]]);
    assert_eq!(listed(&folder, "out/report.json"), expected);
    assert_says(&text(&folder, "out/index.html"), &["a/s.gif", "b/s.gif", "duraton", "2 made, 1 failed"]);

    folder.write("bad.lua", square("'lime'"));
    std::fs::remove_file(folder.path("out/b/s.gif")).unwrap();
    folder.ok(&["batch", "a.lua", "./bad.lua"]);
    assert_eq!(listed(&folder, "out/report.json"), json!([["a.lua", "unchanged"], ["./bad.lua", "written"]]));
}

#[test]
fn a_folder_of_version_1_is_taken_over() {
    let folder = Folder::with_script(&square("'red'"));
    for (kept, name) in [
        ("report.json", "report.json"),
        ("index.html", "index.html"),
        ("record.json", ".limber/0e6092ccb93cbf76960e0dd2f1199d45.json"),
    ] {
        let contents = std::fs::read(project_file(&format!("tests/stored/v1/batch/{kept}"))).unwrap();
        folder.write(&format!("out/{name}"), contents);
    }
    folder.write("out/cube/cube.gif", "an earlier picture");
    folder.ok(&["batch", "main.lua"]);
    assert_eq!(listed(&folder, "out/report.json"), json!([["main.lua", "written"], ["cube.lua", "earlier"]]));
    assert_says(&text(&folder, "out/index.html"), &["main/s.gif", "cube/cube.gif"]);

    folder.write("cube.lua", square("'blue'").replace("'s'", "'cube'"));
    folder.ok(&["batch", "cube.lua"]);
    assert_eq!(middle(&folder, "out/cube/cube.gif"), BLUE);
}
