//! `limber batch`.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::formats_support::play;
use crate::support::{Folder, assert_says};

const BALLS: &str = r#"
local ball = sphere { radius = require "radius", color = param("color", "red", { choices = { "red", "blue" } }) }
for _, name in ipairs { "rise", "climb" } do
  shot { name = name, size = 32, fps = 5, prop { shape = ball, position = { { 0, { 0, 0, 0 } }, { 1, { 0, #name, 0 } } } } }
end"#;
const CUBE: &str = "shot { size = 32, prop { shape = box { size = 1 } } }";

fn studio() -> Folder {
    let folder = Folder::new();
    folder.write("in/balls.lua", BALLS);
    folder.write("in/radius.lua", "return 1");
    folder.write("in/more/cube.lua", CUBE);
    folder
}

fn report(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&folder.read(name)).unwrap()
}

/// The numbers written and unchanged.
fn batch(folder: &Folder, arguments: &[&str]) -> [u64; 2] {
    folder.ok(&[&["batch", "in", "-o", "out"], arguments].concat());
    ["written", "unchanged"].map(|count| report(folder, "out/report.json")[count].as_u64().unwrap())
}

/// The pictures under a folder, by their paths from it.
fn pictures(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut found = BTreeMap::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.is_dir() {
            found.extend(pictures(&path).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)));
        } else if name.ends_with(".gif") || name.ends_with(".webp") {
            found.insert(name.to_owned(), std::fs::read(&path).unwrap());
        }
    }
    found
}

#[test]
fn it_makes_every_combination_as_render_would() {
    let folder = studio();
    assert_eq!(batch(&folder, &["--vary", "color", "--for", "discord", "--format", "webp"]), [10, 0]);
    assert_eq!(play(&folder, "out/more/cube/cube_discord.gif").pictures[0].dimensions(), (128, 128));
    folder.ok(&["render", "in/balls.lua", "--shot", "climb", "--set", "color=blue", "-o", "a.webp"]);
    assert!(folder.read("a.webp") == folder.read("out/balls/climb_color=blue.webp"));
    assert!(folder.read("a.webp") != folder.read("out/balls/climb_color=red.webp"));

    folder.ok(&["batch", "in/balls.lua", "--vary", "color=blue", "-o", "pack/{color}/{shot}_{size}.gif"]);
    assert!(pictures(&folder.path("pack")).keys().eq(["blue/climb_32.gif", "blue/rise_32.gif"]));
    assert_says(&folder.fails(&["batch", "in", "--vary", "colour"]), &["'color'"]);
}

#[test]
fn it_makes_a_sheet_of_each_variant_as_sheet_would() {
    let folder = studio();
    let layout = ["--directions", "2", "--max-page", "128", "--godot"];
    let sheets =
        |more: &[&str]| batch(&folder, &[&["--format", "sheet", "--vary", "color"], &layout[..], more].concat());
    assert_eq!(sheets(&[]), [3, 0]);
    folder.ok(&[&["sheet", "in/balls.lua", "--set", "color=blue", "-o", "sheet_color=blue.png"], &layout[..]].concat());
    let companions = ["-1.png", "-1.json", ".json", ".tres"].map(|ending| format!("balls/sheet_color=blue{ending}"));
    assert_eq!(report(&folder, "out/report.json")["results"][1]["companions"], serde_json::json!(companions));
    for name in companions.iter().map(|name| &name["balls/".len()..]).chain(["sheet_color=blue.png"]) {
        assert!(folder.read(name) == folder.read(&format!("out/balls/{name}")), "{name}");
    }

    assert_eq!(sheets(&[]), [0, 3]);
    std::fs::remove_file(folder.path("out/balls/sheet_color=red-1.json")).unwrap();
    assert_eq!(sheets(&[]), [1, 2]);
    assert_eq!(sheets(&["--pitch", "10"]), [3, 0]);
    assert_says(&folder.fails(&["batch", "in", "--pack"]), &["--format sheet"]);
    assert_says(&folder.fails(&["batch", "in", "--format", "sheet", "--colors", "8"]), &["exact"]);
}

#[test]
fn a_further_page_does_not_replace_another_sheet() {
    let folder = studio();
    let command = ["batch", "in", "--format", "sheet", "--max-page", "96", "--jobs", "1", "-o", "out/{file}.png"];
    folder.ok(&command);
    folder.write("in/z/balls-1.lua", CUBE);
    let said = folder.fails(&[&["batch", "in/balls.lua", "in/z"], &command[2..]].concat());
    assert_says(&said, &["two results", "balls-1.png", "1 failed; 1 written"]);
    assert_eq!(folder.picture("out/balls-1.png").dimensions(), (32, 32));

    let said = folder.run(&["sheet", "in/balls.lua", "-o", "out/balls.png"]).stderr;
    assert_says(&String::from_utf8(said).unwrap(), &["balls-1.png", "not of this sheet"]);
}

#[test]
fn a_bad_script_fails_alone() {
    let folder = studio();
    folder.write("in/bad.lua", "\nshot { duraton = 1 }");
    assert_says(&folder.fails(&["batch", "in", "-o", "out"]), &["bad.lua:2", "1 failed; 3 written"]);
    assert_says(report(&folder, "out/report.json")["results"][0]["error"].as_str().unwrap(), &["'duration'"]);
    assert_eq!(pictures(&folder.path("out")).len(), 3);
}

#[test]
fn only_what_has_changed_is_made_again() {
    let folder = studio();
    assert_eq!(batch(&folder, &[]), [3, 0]);
    folder.write("in/balls.lua", BALLS);
    assert_eq!(batch(&folder, &[]), [0, 3]);
    folder.write("in/radius.lua", "return 2");
    assert_eq!(batch(&folder, &[]), [2, 1]);
    let whole = pictures(&folder.path("out"));
    std::fs::remove_file(folder.path("out/balls/rise.gif")).unwrap();
    folder.write("out/more/cube/cube.gif", "damaged");
    assert_eq!(batch(&folder, &[]), [2, 1]);
    assert!(pictures(&folder.path("out")) == whole);
    for option in ["--force", "--background=teal", "--once"] {
        assert_eq!(batch(&folder, &[option]), [3, 0], "{option}");
    }
}

#[test]
fn names_stay_text_and_stay_in_the_folder() {
    let folder = Folder::new();
    let shot = |name: &str| CUBE.replace("size = 32", &format!("name = [[{name}]], size = 32"));
    let names = ["../../up", "<script>alert(1)</script>", "{size}#\"", "a/b", "A_b"];
    folder.write("in/odd.lua", names.map(shot).join("\n"));
    folder.write("in/more/odd.lua", CUBE);
    let said = folder.fails(&["batch", "in/odd.lua", "in/more/odd.lua", "-o", "out"]);
    assert_says(&said, &["two results would be written", "1 failed; 5 written"]);
    let made = pictures(&folder.path(""));
    assert!(made.len() == 5 && made.keys().all(|path| path.starts_with("out/odd")), "{:?}", made.keys());
    let page = String::from_utf8(folder.read("out/index.html")).unwrap();
    assert!(!page.contains("<script"));
    assert_says(&page, &["&lt;script&gt;alert(1)", "src=\"odd/%7Bsize%7D%23_.gif\""]);
}

#[test]
fn the_gallery_shows_limits_and_findings() {
    let folder = Folder::new();
    let camera = "camera = { eye = { 0, 0, 3 }, target = { 0, 0, 0 } }, size = 32,";
    folder.write("in/balls.lua", BALLS.replace("require \"radius\"", "0.2").replace("size = 32,", camera));
    for _ in 0..2 {
        batch(&folder, &["--for", "slack"]);
        let bytes = folder.read("out/balls/rise_slack.gif").len();
        let page = String::from_utf8(folder.read("out/index.html")).unwrap();
        assert_says(&page, &[&format!("{bytes} of 128000 bytes"), "128 × 128", "out_of_frame"]);
    }
}

fn assert_shards_make_the_whole(folder: &Folder) {
    let [whole, _] = batch(folder, &["--vary", "color", "--format", "gif,webp"]);
    let written = |shard| report(folder, &format!("shared/report-{shard}-of-3.json"))["written"].as_u64().unwrap();
    assert!((1..=3).all(|shard| written(shard) > 0));
    assert_eq!((1..=3).map(written).sum::<u64>(), whole);
    assert!(pictures(&folder.path("shared")) == pictures(&folder.path("out")));
}

const SHARD: [&str; 10] =
    ["batch", "in", "-o", "shared", "--vary", "color", "--format", "gif,webp", "--force", "--shard"];

#[test]
fn shards_share_the_work() {
    let folder = studio();
    ["3/3", "1/3", "2/3"].iter().for_each(|shard| _ = folder.ok(&[&SHARD[..], &[shard]].concat()));
    assert_shards_make_the_whole(&folder);
    assert_eq!(folder.run(&[&SHARD[..], &["0/3"]].concat()).status.code(), Some(2));
}

#[test]
#[ignore = "needs GNU parallel"]
fn shards_run_side_by_side_under_gnu_parallel() {
    let folder = studio();
    let mut parallel = Command::new("parallel");
    parallel.args(["-q", "-j3", env!("CARGO_BIN_EXE_limber")]).args(SHARD).args(["{}/3", ":::", "1", "2", "3"]);
    assert!(parallel.current_dir(folder.path("")).output().unwrap().status.success());
    assert_shards_make_the_whole(&folder);
}
