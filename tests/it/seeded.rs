//! `check` keeps quiet about sound clips and finds what is put into them, and `fix` takes it out again.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::gltf_support::corpus;
use crate::seeded_support::{Subject, shares};
use crate::support::*;

/// The corpus's files that have clips, and the frame rate of each.
const SHIPPED: [(&str, f64); 24] = [
    ("gltf/Knight.glb", 30.0),
    ("gltf/CesiumMan.glb", 24.0),
    ("gltf/Fox.glb", 24.0),
    ("gltf/RiggedFigure.glb", 24.0),
    ("gltf/RobotExpressive.glb", 24.0),
    ("gltf/BoxAnimated.glb", 24.0),
    ("gltf/RiggedSimple.glb", 24.0),
    ("rigs/fox-animations.glb", 24.0),
    ("rigs/godot_player.glb", 60.0),
    ("rigs/snake-animations.glb", 24.0),
    ("models/gltf/soldier_draco.glb", 30.0),
    ("models/fbx/kaykit_rogue.fbx", 30.0),
    ("models/fbx/max_skeleton_ascii.fbx", 30.0),
    ("models/fbx/maya_three_takes_ascii.fbx", 24.0),
    ("models/fbx/motionbuilder_run.fbx", 30.0),
    ("models/fbx/quaternius_skeleton.fbx", 24.0),
    ("bvh/blender_knight_run.bvh", 24.0),
    ("bvh/cmu_02_01_walk.bvh", 120.0),
    ("bvh/cmu_05_20_dance.bvh", 120.0),
    ("bvh/cmu_102_01_run_turn.bvh", 120.0),
    ("bvh/cmu_12_01_walk.bvh", 120.0),
    ("bvh/cmu_run.bvh", 30.0),
    ("bvh/fair_jumping.bvh", 60.0),
    ("bvh/sinusoidal.bvh", 30.0),
];

/// Each clip of the corpus, with its length if it passes `check`.
fn shipped() -> Vec<(Subject, Option<f64>)> {
    let folder = Folder::new();
    let mut clips = Vec::new();
    for (name, fps) in SHIPPED {
        let file = corpus(name);
        let report: Value =
            serde_json::from_slice(&folder.run(&["check", &file, "--json", "--fps", "1"]).stdout).unwrap();
        let faults = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == "fault");
        let failing: BTreeSet<&str> = faults.map(|finding| finding["shot"].as_str().unwrap()).collect();
        for (index, shot) in folder.json(&["info", &file, "--json"])["shots"].as_array().unwrap().iter().enumerate() {
            let duration = shot["duration"].as_f64().filter(|_| !failing.contains(shot["name"].as_str().unwrap()));
            clips.push((Subject { file: file.clone(), clip: index + 1, fps }, duration));
        }
    }
    clips
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_clips_mostly_pass_and_faults_seeded_into_them_are_found_and_mended() {
    let clips = shipped();
    let failing = clips.iter().filter(|(_, duration)| duration.is_none()).count();
    println!("{failing} of {} clips fail", clips.len());
    assert!(failing * 5 <= clips.len());

    let sound = clips.into_iter().filter(|(_, duration)| duration.is_some_and(|seconds| seconds > 0.6));
    let count = std::env::var("LIMBER_SEEDS").map_or(110, |count| count.parse().unwrap());
    let [found, cleared] = shares(&sound.map(|(subject, _)| subject).collect::<Vec<_>>(), count);
    assert!(found >= 0.95 && cleared >= 0.9);
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_captures_pass_once_fixed() {
    let folder = Folder::new();
    for (name, _) in SHIPPED.iter().filter(|(name, _)| name.ends_with(".bvh")) {
        folder.ok(&["fix", &corpus(name), "-o", "fixed.bvh"]);
        let output = folder.run(&["check", "fixed.bvh"]);
        assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stdout));
    }
}

#[test]
fn faults_seeded_into_a_persons_clips_are_found_and_mended() {
    let folder = Folder::with_script(&format!(
        "local person, gait = {PERSON}, require 'limber.gait'
         local function sway(degrees) return function(t) return degrees * math.sin(math.pi * t) end end
         local idle = emote {{ duration = 2, tracks = {{ chest = {{ ry = sway(15) }}, arm_L = {{ rx = sway(30), rz = 25 }}, head = {{ rx = sway(8) }} }} }}
         shot {{ name = 'idle', actor {{ figure = person, play = idle }} }}
         shot {{ name = 'walk', duration = 2, actor {{ figure = person, play = gait.walk {{ speed = 1.2 }} }} }}"
    ));
    folder.ok(&["export", "main.lua", "--fps", "30", "-o", "person.glb"]);
    let file = folder.path("person.glb").to_str().unwrap().to_owned();
    let [found, cleared] = shares(&[1, 2].map(|clip| Subject { file: file.clone(), clip, fps: 30.0 }), 44);
    assert!(found >= 0.95 && cleared >= 0.9);
}
