//! The examples and scripts of a release, as they were, still move as they did. Users have scripts like them, so
//! nothing in `tests/released` is ever written again.
//!
//! `joints/NAME.txt` is what that release's `limber sample` said of `NAME.lua`. Each paragraph is a shot and some
//! times, then a line for each thing or joint: its position in meters at each time, or once if it stays there. The
//! built-in character's inner joints are left out, since those beyond them follow.

use std::path::Path;

use glam::DVec3;

use crate::support::{Folder, project_file, project_files};

/// Meters. The stored numbers are rounded to a fifth of this.
const TOLERANCE: f64 = 5e-4;
/// The built-in character's surface has been remodelled since. What rests on it or keeps clear of it moves by up to this.
const REMODELLED: [(&str, f64); 3] = [("cast", 0.003), ("hair", 0.001), ("emote_pack", 0.015)];
/// Shots of `rigid.lua` in which that surface sets things tumbling, to end somewhere else. Only their first time counts.
const TUMBLING: [&str; 3] = ["ragdoll", "push", "throw"];

fn numbers(text: &str) -> Vec<f64> {
    text.split_whitespace().map(|number| number.parse().unwrap()).collect()
}

fn assert_moves_as_it_did(script: &Path, joints: &str) {
    let name = script.file_stem().unwrap();
    let tolerance = REMODELLED.iter().find(|entry| name == entry.0).map_or(TOLERANCE, |entry| entry.1);
    for paragraph in joints.split("\n\n") {
        let (heading, lines) = paragraph.split_once('\n').unwrap();
        let (shot, times) = heading.split_once(" at ").unwrap();
        let mut times = numbers(times);
        if name == "rigid" && TUMBLING.contains(&shot) {
            times.truncate(1);
        }
        let samples = Folder::new().sample(&[script.to_str().unwrap(), "--shot", shot], &times);
        assert_eq!(samples.len(), times.len());
        for line in lines.lines() {
            let (name, positions) = line.split_once(':').unwrap();
            let positions = positions.split('|').map(|position| DVec3::from_slice(&numbers(position)));
            for ((sample, time), wanted) in samples.iter().zip(&times).zip(positions.cycle()) {
                let (got, script) = (sample.at(name), script.display());
                assert!(got.distance(wanted) < tolerance, "{script}, {shot}, {time} s: {name} is {got}, not {wanted}");
            }
        }
    }
}

fn assert_all_move_as_they_did(release: &str, folder: &str, count: usize) {
    let scripts = project_files(&format!("tests/released/{release}/{folder}"), "lua");
    assert_eq!(scripts.len(), count);
    for script in scripts {
        let name = script.file_stem().unwrap().display();
        let joints = std::fs::read_to_string(project_file(&format!("tests/released/{release}/joints/{name}.txt")));
        assert_moves_as_it_did(&script, &joints.unwrap());
    }
}

#[test]
fn the_examples_of_f11efe6_move_as_they_did() {
    assert_all_move_as_they_did("f11efe6", "examples", 27);
}

#[test]
fn the_scripts_of_f11efe6_move_as_they_did() {
    assert_all_move_as_they_did("f11efe6", "scripts", 2);
}
