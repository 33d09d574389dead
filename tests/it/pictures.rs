//! Every example, style and overlay looks as it did, to the pixel.
//!
//! `LIMBER_UPDATE=1 cargo test --release --test it pictures` writes `tests/pictures` again. Look before committing it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::support::{Folder, decode, project_file, project_files};

/// An example, one of its shots, a time at which it shows its point, and a size.
const EXAMPLES: [(&str, &str, &str, &str); 45] = [
    ("angles", "angles", "0.5", "216x114"),
    ("blend_shapes", "blend_shapes", "0.75", "112"),
    ("capture", "capture", "0.3", "192x120"),
    ("cast", "cast", "0.9", "320x100"),
    ("cloth", "cape", "0.7", "112"),
    ("cloth", "drape", "1.2", "112"),
    ("cloth", "flag", "0.7", "112"),
    ("cloth", "skirt", "0.7", "112"),
    ("dog", "trot", "0.3", "112"),
    ("dog", "walk", "0.3", "112"),
    ("drivers", "drivers", "1", "192x108"),
    ("easing", "easing", "0.45", "192x132"),
    ("frozen_foot", "frozen_foot", "1.3", "112"),
    ("hair", "fur", "0.4", "112"),
    ("hair", "shake", "0.55", "112"),
    ("hair", "wind", "1", "112"),
    ("hello", "hello", "0.7", "112"),
    ("hills", "hills", "2.5", "112"),
    ("idle_walk_run", "idle_walk_run", "3.5", "112"),
    ("integrators", "integrators", "9", "192x120"),
    ("keys", "keys", "1.3", "192x132"),
    ("layers", "layers", "1", "112"),
    ("particles", "confetti", "0.6", "112"),
    ("particles", "hearts", "1", "112"),
    ("particles", "rain", "1", "112"),
    ("particles", "smoke", "1", "112"),
    ("particles", "sparks", "1", "112"),
    ("performer", "performer", "1.2", "112"),
    ("props", "props", "1.8", "112"),
    ("puppet", "puppet", "0.7", "112"),
    ("reaching", "reaching", "0.8", "112"),
    ("rigid", "chain", "0.6", "112"),
    ("rigid", "push", "1.8", "112"),
    ("rigid", "ragdoll", "1.1", "112"),
    ("rigid", "throw", "1.3", "112"),
    ("rotations", "rotations", "0.7", "216x108"),
    ("skinning", "skinning", "2.4", "216x96"),
    ("spline", "spline", "0.75", "112"),
    ("springs", "springs", "0.4", "112"),
    ("states", "states", "3.2", "112"),
    ("tentacle", "tentacle", "0.8", "160x120"),
    ("two_hands", "two_hands", "0.5", "112"),
    ("wardrobe", "me", "0.7", "112"),
    ("whole_body", "whole_body", "1.1", "112"),
    ("wobble", "wobble", "0.25", "112"),
];
const STYLES: [&str; 4] = ["toon", "smooth", "flat", "pixel"];
/// Each with an example that gives it something to show, and a time. `ghost` needs an earlier save.
const OVERLAYS: [(&str, &str, &str); 7] = [
    ("bones", "hello", "0.7"),
    ("reach", "frozen_foot", "1.3"),
    ("targets", "tentacle", "0.8"),
    ("contacts", "layers", "1"),
    ("trails", "hello", "0.7"),
    ("onion", "angles", "0.5"),
    ("curves", "hello", "0.7"),
];

fn is_updating() -> bool {
    std::env::var_os("LIMBER_UPDATE").is_some()
}

fn example(name: &str) -> String {
    project_file(&format!("examples/{name}.lua"))
}

fn reference(name: &str) -> PathBuf {
    project_file(&format!("tests/pictures/{name}")).into()
}

fn picture_name(example: &str, shot: &str) -> String {
    if example == shot { format!("{example}.png") } else { format!("{example}-{shot}.png") }
}

/// Renders a still, and says how it differs from its reference, if it does.
fn difference(name: &str, script: &str, arguments: &[&str]) -> Option<String> {
    let (folder, kept) = (Folder::new(), reference(name));
    folder.ok(&[&["render", script, "-o", name], arguments].concat());
    let drawn = folder.picture(name);
    let fault = match kept.exists().then(|| decode(&kept)) {
        Some(wanted) if wanted == drawn => return None,
        Some(wanted) if wanted.dimensions() == drawn.dimensions() => {
            let changed = wanted.pixels().zip(drawn.pixels()).filter(|(wanted, drawn)| wanted != drawn);
            format!("{} pixels differ", changed.count())
        }
        _ => "there is no reference of this size".to_owned(),
    };
    let copy = if is_updating() { kept } else { Path::new(env!("CARGO_TARGET_TMPDIR")).join("pictures").join(name) };
    std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
    std::fs::write(&copy, folder.read(name)).unwrap();
    (!is_updating()).then(|| format!("{name}: {fault}; see {}", copy.display()))
}

#[track_caller]
fn assert_none(differences: impl IntoIterator<Item = Option<String>>) {
    let faults: Vec<String> = differences.into_iter().flatten().collect();
    assert!(faults.is_empty(), "{}\nIf that is meant, run this again with LIMBER_UPDATE=1", faults.join("\n"));
}

#[test]
fn every_example_looks_as_it_did() {
    assert_none(EXAMPLES.map(|(name, shot, time, size)| {
        difference(&picture_name(name, shot), &example(name), &["--shot", shot, "--at", time, "--size", size])
    }));
}

#[test]
fn a_drawing_that_rigs_itself_looks_as_it_did() {
    let arguments = ["--emote", "wave", "--size", "112"];
    assert_none([difference("wren-wave.png", &project_file("examples/art/wren.psd"), &arguments)]);
}

#[test]
fn every_style_looks_as_it_did() {
    assert_none(STYLES.map(|style| {
        let arguments = ["--style", style, "--at", "1.8", "--size", "96"];
        difference(&format!("style-{style}.png"), &example("props"), &arguments)
    }));
}

#[test]
fn every_overlay_looks_as_it_did() {
    assert_none(OVERLAYS.map(|(overlay, name, time)| {
        let arguments = ["--overlay", overlay, "--at", time, "--size", "128"];
        difference(&format!("overlay-{overlay}.png"), &example(name), &arguments)
    }));
}

#[test]
fn no_example_is_left_out() {
    let files = project_files("examples", "lua");
    let present: BTreeSet<&str> = files.iter().map(|file| file.file_stem().unwrap().to_str().unwrap()).collect();
    assert_eq!(present, EXAMPLES.iter().map(|row| row.0).collect());
}

/// Large pictures are not supersampled and have many tiles, so they take other paths than the references do.
#[test]
fn larger_frames_a_gif_and_a_sheet_have_the_hashes_that_they_had() {
    let commands = [
        "render examples/cast.lua --at 0.9 --size 1600x500 -o a.png",
        "render examples/hello.lua --at 0.7 --style smooth -o a.png",
        "render examples/hills.lua --at 2.5 -o a.png",
        "render examples/puppet.lua --at 0.7 -o a.png",
        "render examples/cloth.lua --shot drape --at 1.2 -o a.png",
        "render examples/hair.lua --shot shake --at 0.55 -o a.png",
        "render examples/hair.lua --shot fur --at 0.4 -o a.png",
        "render examples/particles.lua --shot smoke --at 1 -o a.png",
        "render examples/rigid.lua --shot push --at 2.8 -o a.png",
        "render examples/hello.lua --size 128 -o a.gif",
        "sheet scripts/game_sheets.lua --shot walk --directions 4 --size 64 --pack -o a.png",
    ];
    let line = |command: &str| {
        let (folder, mut arguments) = (Folder::new(), command.split(' ').collect::<Vec<_>>());
        let script = project_file(arguments[1]);
        arguments[1] = &script;
        folder.ok(&arguments);
        // A PNG's pixels, so that its compressor is free to change.
        let bytes = if command.ends_with(".png") { folder.picture("a.png").into_raw() } else { folder.read("a.gif") };
        format!("{}  {command}", &blake3::hash(&bytes).to_hex()[..16])
    };
    let lines = commands.map(line);
    if is_updating() {
        std::fs::write(reference("hashes.txt"), lines.join("\n") + "\n").unwrap();
    }
    let kept = std::fs::read_to_string(reference("hashes.txt")).unwrap();
    assert_none(lines.map(|line| (!kept.contains(&line)).then(|| format!("not in hashes.txt: {line}"))));
}
